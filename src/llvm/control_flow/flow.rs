//! Branches and loops in the middle of a block.

use crate::llvm::{Block, Builder, Value, c_api};

impl<'c> Builder<'c> {
    /// Runs `then` only if `condition` holds. Returns as many of its values as `otherwise` has, or else those.
    ///
    /// ```text
    /// head: br condition, then, join
    /// then: ...; br join
    /// join: phi [then's, otherwise]
    /// ```
    pub fn if_then(
        &self,
        condition: Value<'c>,
        otherwise: &[Value<'c>],
        then: impl FnOnce() -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let (head, join) = self.split_at_insertion_point();
        let body = join.new_block_before(c"");
        self.branch_if(condition, body, join);

        self.move_to_end_of(body);
        let results = then();
        assert!(results.len() >= otherwise.len(), "the conditional code gives too few values");
        let body_end = self.insert_block();
        self.branch(join);

        self.move_to_start_of(join);
        let mut phis = Vec::new();
        for (&skipped, computed) in otherwise.iter().zip(results) {
            let phi = self.empty_phi(skipped.ty());
            phi.add_incoming(skipped, head);
            phi.add_incoming(computed, body_end);
            phis.push(phi);
        }
        phis
    }

    /// Runs one of two pieces of code, and returns its value if they have one.
    ///
    /// ```text
    /// head: br condition, then, else
    /// then: ...; br join
    /// else: ...; br join
    /// join: phi [then's, else's]
    /// ```
    pub fn if_else(
        &self,
        condition: Value<'c>,
        then: impl FnOnce() -> Option<Value<'c>>,
        otherwise: impl FnOnce() -> Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let (_, join) = self.split_at_insertion_point();
        let (then_start, else_start) = (join.new_block_before(c""), join.new_block_before(c""));
        self.branch_if(condition, then_start, else_start);

        self.move_to_end_of(then_start);
        let (if_true, then_end) = (then(), self.insert_block());
        self.branch(join);

        self.move_to_end_of(else_start);
        let (if_false, else_end) = (otherwise(), self.insert_block());
        self.branch(join);

        self.move_to_start_of(join);
        let (if_true, if_false) = if_true.zip(if_false)?;
        let phi = self.empty_phi(if_true.ty());
        phi.add_incoming(if_true, then_end);
        phi.add_incoming(if_false, else_end);
        Some(phi)
    }

    /// Runs `body` at least once. It maps the loop's values to the next ones, and says whether to
    /// go round again. Returns the last values that it gave.
    ///
    /// ```text
    /// head: br loop
    /// loop: phi [initial, next]; ...; br again, loop, exit
    /// ```
    pub fn do_while(
        &self,
        initial: &[Value<'c>],
        body: impl FnOnce(&[Value<'c>]) -> (Vec<Value<'c>>, Value<'c>),
    ) -> Vec<Value<'c>> {
        let (head, exit) = self.split_at_insertion_point();
        let header = exit.new_block_before(c"");
        self.branch(header);

        self.move_to_end_of(header);
        let mut phis = Vec::new();
        for &value in initial {
            let phi = self.empty_phi(value.ty());
            phi.add_incoming(value, head);
            phis.push(phi);
        }
        let (next, again) = body(&phis);
        assert!(next.len() >= phis.len(), "the loop's body gives too few values");
        let latch = self.insert_block();
        for (phi, &value) in phis.iter().zip(&next) {
            phi.add_incoming(value, latch);
        }
        self.branch_if(again, header, exit);

        self.move_to_start_of(exit);
        next
    }

    /// Returns both halves of the current block. The builder is left at the end of the first, which has no
    /// terminator.
    fn split_at_insertion_point(&self) -> (Block<'c>, Block<'c>) {
        let head = self.insert_block();
        // The C API cannot say which instruction a builder is before, so a temporary one marks the place.
        let marker = c_api::LLVMBuildUnreachable(self.handle());
        let tail = marker.split_off();
        marker.0.erase();
        self.move_to_end_of(head);
        (head, tail)
    }
}
