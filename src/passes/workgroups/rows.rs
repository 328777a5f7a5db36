//! Runs one region for all work-items of a group.
//!
//! Each version of the region has a loop with a constant step, which runs what the version before has declined.
//!
//! ```text
//! for each row:
//!     for each batch of the row:
//!         if it is not whole, or the usual version declines it:
//!             for each part of the batch:
//!                 if it is nearly empty, or the masked version declines it:
//!                     for each work-item of the part: the scalar version
//! ```
//!
//! Where a row is mostly a single batch, the first two loops are exchanged. The inner one then has many
//! iterations, and what depends only on x is computed once for all of them.

use inkwell::IntPredicate::SLT;

use super::launcher::{Launcher, Rows, Source, Stage, step};
use crate::device::work_item::Geometry;
use crate::emit::expr::Expr;
use crate::llvm::Value;

/// In instructions. A smaller masked version is not outlined, since a guard may send it a batch of each row.
const MAX_MASKED_SIZE_IN_PLACE: usize = 600;

impl<'a> Launcher<'a> {
    /// `corner` is the global id of the group's first work-item.
    pub fn run_rows(
        &mut self,
        stage: &Stage<'a>,
        sources: &[Source<'a>],
        corner: [Expr<'a>; 3],
        size: [Expr<'a>; 3],
    ) {
        let (zero, one) = (size[0].like(0), size[0].like(1));
        let size = if self.rows == Rows::WholeGroup { [size[0] * size[1] * size[2], one, one] } else { size };
        let first_row = Row { stage, sources, number: zero, y: zero, z: zero, width: size[0], corner };
        if self.has_short_rows && !stage.versions.is_empty() {
            for_each_part(&first_row, 0, zero, |x| {
                for_each_row(first_row, size, |row| self.run_part(row, 0, x))
            });
        } else {
            for_each_row(first_row, size, |row| for_each_part(row, 0, zero, |x| self.run_part(row, 0, x)));
        }
    }

    /// Runs as many of the row's work-items from `x` on as version number `level` has lanes.
    fn run_part(&mut self, row: &Row<'_, 'a>, level: usize, x: Expr<'a>) {
        let (builder, stage) = (self.arguments.builder, row.stage);
        let Some(version) = stage.versions.get(level) else {
            let call = builder.call(stage.scalar, &self.arguments_at(row, x));
            return self.calls.push(call);
        };
        let remaining = row.width - x;
        let fewest = if version.is_masked { stage.most_left_over.unwrap_or(0) + 1 } else { version.lanes };
        let attempt = || {
            let mut arguments = self.arguments_at(row, x);
            arguments.extend(version.is_masked.then(|| lanes_below(remaining, version.lanes)));
            let call = builder.call(version.function, &arguments);
            self.calls.push(call);
            vec![call.value()]
        };
        let fits = remaining.ge(fewest);
        let no = fits.value.ty().zero();
        let is_declined = !fits.with(builder.if_then(fits.value, &[no], attempt)[0]);
        if level + 1 == stage.versions.len() && stage.most_left_over.is_none() {
            return;
        }
        let next = stage.versions.get(level + 1);
        let is_in_place = next.is_some_and(|next| {
            !next.is_masked || next.function.instructions().count() <= MAX_MASKED_SIZE_IN_PLACE
        });
        let run_declined =
            |launcher: &mut Self| for_each_part(row, level + 1, x, |x| launcher.run_part(row, level + 1, x));
        let run_next_version = || {
            if is_in_place {
                run_declined(self)
            } else {
                self.outline(run_declined)
            }
            Vec::new()
        };
        if next.is_some_and(|next| !next.is_masked) {
            builder.if_then(is_declined.value, &[], run_next_version);
        } else {
            builder.if_rarely(is_declined.value, &[], run_next_version);
        }
    }

    /// A region's arguments for the work-item at `x`.
    fn arguments_at(&mut self, row: &Row<'_, 'a>, x: Expr<'a>) -> Vec<Value<'a>> {
        let to_size = |number: Expr<'a>| number.convert(row.corner[0].ty.scalar);
        let batches_in_row = (row.width + (self.lanes - 1)) / self.lanes;
        let batch = to_size(row.number * batches_in_row + x / self.lanes);
        let batch_offset = batch * self.arguments.constant(self.batch_stride);
        let local_id = [x, row.y, row.z];
        self.set_axes(Geometry::LocalId, local_id);
        self.set_axes(Geometry::GlobalId, [0, 1, 2].map(|axis| row.corner[axis] + to_size(local_id[axis])));
        // Where all batches share their memory, the first lanes serve whichever work-items are running.
        let lane = if self.batch_stride == 0 { x.like(0) } else { x & (self.lanes - 1) };
        self.geometry.extend([
            (Geometry::LocalLinearId, (row.number * row.width + x).value),
            (Geometry::Lane, lane.value),
            (Geometry::BatchMemory, x.builder.offset_address(self.first_batch, batch_offset.value)),
        ]);
        let value_of = |source: &Source<'a>| match source {
            Source::Geometry(geometry) => self.geometry[geometry],
            Source::Value(value) => *value,
            Source::CurrentRegion | Source::Variable(_) => unreachable!("those are read before the loops"),
        };
        row.sources.iter().map(value_of).collect()
    }
}

fn for_each_row<'s, 'a>(first: Row<'s, 'a>, size: [Expr<'a>; 3], body: impl FnOnce(&Row<'s, 'a>)) {
    let (zero, [_, height, depth]) = (first.number, size);
    zero.builder.do_while(&[zero.value; 3], |current| {
        let [number, y, z] = [0, 1, 2].map(|index| zero.with(current[index]));
        body(&Row { number, y, z, ..first });
        let (y, ends_plane) = step(y, y.like(1), height);
        (vec![(number + 1).value, y.value, (z + ends_plane).value], (number + 1).lt(height * depth).value)
    });
    zero.builder.keep_last_loop_small();
}

/// Steps by the lanes of version number `level`, from `start` on. The first version goes to the end of the row, and
/// any other through the work-items that the one before it has declined.
fn for_each_part<'a>(row: &Row<'_, 'a>, level: usize, start: Expr<'a>, body: impl FnOnce(Expr<'a>)) {
    let lanes_at = |level: usize| row.stage.versions.get(level).map_or(1, |version| version.lanes);
    if level > 0 && lanes_at(level - 1) == lanes_at(level) {
        return body(start);
    }
    start.builder.do_while(&[start.value], |current| {
        let x = start.with(current[0]);
        body(x);
        let next = x + lanes_at(level);
        let mut goes_on = next.lt(row.width);
        if level > 0 {
            goes_on = goes_on & (next & (lanes_at(level - 1) - 1)).ne(0);
        }
        (vec![next.value], goes_on.value)
    });
    start.builder.keep_last_loop_small();
}

/// The work-items with one y and z.
#[derive(Clone, Copy)]
struct Row<'s, 'a> {
    stage: &'s Stage<'a>,
    sources: &'s [Source<'a>],
    number: Expr<'a>,
    y: Expr<'a>,
    z: Expr<'a>,
    width: Expr<'a>,
    /// The global id of the group's first work-item.
    corner: [Expr<'a>; 3],
}

/// The mask of the first `count` of `lanes` lanes.
fn lanes_below(count: Expr, lanes: u32) -> Value {
    let builder = count.builder;
    let numbers = Value::const_vector(&Vec::from_iter((0..lanes).map(|lane| builder.i32(lane))));
    builder.icmp(SLT, numbers, builder.splat(count.value, lanes))
}
