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

use inkwell::IntPredicate::SLT;

use super::launcher::{Launcher, RegionCall, Rows, Source, Stage, step};
use crate::device::work_item::Geometry;
use crate::emit::expr::Expr;
use crate::llvm::Value;

impl<'a> Launcher<'a> {
    /// `corner` is the global id of the group's first work-item.
    pub fn run_rows(
        &mut self,
        stage: &Stage<'a>,
        sources: &[Source<'a>],
        corner: [Expr<'a>; 3],
        size: [Expr<'a>; 3],
    ) {
        let builder = self.arguments.builder;
        let (zero, one) = (size[0].like(0), size[0].like(1));
        let [width, height, depth] =
            if self.rows == Rows::WholeGroup { [size[0] * size[1] * size[2], one, one] } else { size };
        builder.do_while(&[zero.value; 3], |current| {
            let [number, y, z] = [0, 1, 2].map(|index| zero.with(current[index]));
            let row = Row { stage, sources, number, y, z, width, corner };
            self.run_span(&row, 0, zero, width);
            let (y, ends_plane) = step(y, one, height);
            (vec![(number + 1).value, y.value, (z + ends_plane).value], (number + 1).lt(height * depth).value)
        });
        builder.keep_last_loop_small();
    }

    /// Runs the work-items from `start` up to `end`, with version number `level` and those after it.
    fn run_span(&mut self, row: &Row<'_, 'a>, level: usize, start: Expr<'a>, end: Expr<'a>) {
        let builder = self.arguments.builder;
        let lanes_at = |level: usize| row.stage.versions.get(level).map_or(1, |version| version.lanes);
        if level > 0 && lanes_at(level - 1) == lanes_at(level) {
            return self.run_part(row, level, start, end);
        }
        builder.do_while(&[start.value], |current| {
            let x = start.with(current[0]);
            self.run_part(row, level, x, end);
            let next = x + lanes_at(level);
            (vec![next.value], next.lt(end).value)
        });
        builder.keep_last_loop_small();
    }

    /// Runs as many work-items from `x` on as version number `level` has lanes, but none from `end` on.
    fn run_part(&mut self, row: &Row<'_, 'a>, level: usize, x: Expr<'a>, end: Expr<'a>) {
        let (builder, stage) = (self.arguments.builder, row.stage);
        let Some(version) = stage.versions.get(level) else {
            let call = builder.call(stage.scalar, &self.arguments_at(row, x));
            return self.calls.push(RegionCall { call, is_rare: level > 0 });
        };
        let remaining = end - x;
        let fewest = if version.is_masked { stage.most_left_over.unwrap_or(0) + 1 } else { version.lanes };
        let is_rare = |level: usize| level > 0 && stage.versions.get(level).is_none_or(|it| it.is_masked);
        let attempt = || {
            let mut arguments = self.arguments_at(row, x);
            arguments.extend(version.is_masked.then(|| lanes_below(remaining, version.lanes)));
            let call = builder.call(version.function, &arguments);
            self.calls.push(RegionCall { call, is_rare: is_rare(level) });
            vec![call.value()]
        };
        let fits = remaining.ge(fewest);
        let no = fits.value.ty().zero();
        let is_declined = !fits.with(builder.if_then(fits.value, &[no], attempt)[0]);
        if level + 1 == stage.versions.len() && stage.most_left_over.is_none() {
            return;
        }
        let run_next_version = || {
            self.run_span(row, level + 1, x, (x + version.lanes).min(end));
            Vec::new()
        };
        if is_rare(level + 1) {
            builder.if_rarely(is_declined.value, &[], run_next_version);
        } else {
            builder.if_then(is_declined.value, &[], run_next_version);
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

/// The work-items that the inner loops run through.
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
