//! The body of `NAME_workgroups`: the loops around a kernel's regions.
//!
//! ```text
//! for each group:
//!     next = 0
//!     while next != FINISHED:
//!         region = next; next = FINISHED
//!         for each work-item of the group:    // see `rows`
//!             region(...)                     // a work-item that comes to a barrier sets `next`
//! ```

use std::collections::HashMap;

use super::interface::Arguments;
use super::region_copy::FINISHED;
use crate::device::work_item::Geometry;
use crate::emit::expr::Expr;
use crate::llvm::{Block, Call, Function, Value};
use crate::signature::Scalar::UInt;

/// Merged groups are at most this wide together, so that a position in them fits 32 bits.
const MAX_MERGED_WIDTH: u64 = 1 << 20;

/// With more regions than this, the loops of each are a function of their own.
const MAX_REGIONS_IN_PLACE: usize = 24;

/// What the launcher passes for one of a region's parameters.
#[derive(Clone, Copy)]
pub enum Source<'c> {
    Geometry(Geometry),
    /// The number of the region that is running.
    CurrentRegion,
    /// What this variable held when the region began, before any work-item changed it.
    Variable(Value<'c>),
    /// A value of the launcher's own.
    Value(Value<'c>),
}

/// A region, as the launcher runs it.
pub struct Stage<'c> {
    /// It runs one work-item.
    pub scalar: Function<'c>,
    /// They are tried in turn, each no wider than the one before, and `scalar` runs what none of them does.
    pub versions: Vec<Version<'c>>,
    pub sources: Vec<Source<'c>>,
    pub successors: Vec<u32>,
    /// Some path leads to no barrier.
    pub may_finish: bool,
    /// Neighbours in x touch memory that is far apart.
    pub has_gathers: bool,
    /// A row's last work-items run one at a time, if they are at most this many. None if no work-item may run
    /// alone, and the last version takes any.
    pub most_left_over: Option<u32>,
}

/// A function for several work-items of a batch. It takes the first one's arguments, and returns whether it has
/// run them: it declines those that do not meet its assumptions.
pub struct Version<'c> {
    pub function: Function<'c>,
    pub lanes: u32,
    /// Its last parameter is a mask of the lanes that hold a work-item. Without one, all must.
    pub is_masked: bool,
}

/// Which work-items follow each other in a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// Those of one group with the same y and z.
    OfGroup,
    /// Those of neighbouring groups too, for a kernel that cannot tell where its group ends in x.
    AcrossGroups,
    /// Those of one group with the same x and z. The work-item function has its ids in x and y exchanged.
    Columns,
    /// All of a group, as sub-groups need. The work-item function finds its ids from its linear id.
    WholeGroup,
}

impl Rows {
    /// The axes, from that along a row to the slowest.
    pub fn axes(self) -> [usize; 3] {
        if self == Self::Columns { [1, 0, 2] } else { [0, 1, 2] }
    }
}

pub struct Launcher<'a> {
    pub arguments: Arguments<'a>,
    pub rows: Rows,
    pub lanes: u32,
    pub has_short_rows: bool,
    /// The variable in which work-items leave the number of the next region.
    pub next_region: Value<'a>,
    pub first_batch: Value<'a>,
    /// From one batch's memory to the next.
    pub batch_stride: u64,
    /// The values of [`Geometry`] that are known so far.
    pub geometry: HashMap<Geometry, Value<'a>>,
    /// The calls of the regions.
    pub calls: Vec<Call<'a>>,
    /// The calls of the functions that [`Self::outline`] has made.
    pub outlined: Vec<Call<'a>>,
}

impl<'a> Launcher<'a> {
    /// Runs groups `first..first + count`, where `count` is not 0. `stages` has one element for each region, or a
    /// single one that is all regions merged. The builder stands at the end of a block, before and after.
    pub fn run_groups(&mut self, stages: &[Stage<'a>], first: Expr<'a>, count: Expr<'a>) {
        let (arguments, builder) = (self.arguments, self.arguments.builder);
        let (offset, global_size) = (arguments.global_offset(), arguments.global_size());
        let local_size = arguments.local_size();
        let group_count = [0, 1, 2].map(|axis| ((global_size[axis] - 1) / local_size[axis] + 1).max(1));
        self.geometry.insert(Geometry::Dimensions, arguments.dimensions());
        self.set_axes(Geometry::GlobalOffset, offset);
        self.set_axes(Geometry::GlobalSize, global_size);
        self.set_axes(Geometry::GroupCount, group_count);
        self.set_axes(Geometry::EnqueuedLocalSize, local_size.map(|size| size.convert(UInt)));
        // A kernel that gathers, such as a transposition, keeps more in the cache if it runs in tiles.
        let merged_width = if stages[0].has_gathers { self.lanes.into() } else { MAX_MERGED_WIDTH };
        let is_one_row = local_size[1].eq(1) & local_size[2].eq(1);
        let merged_width =
            is_one_row.select(arguments.constant(MAX_MERGED_WIDTH), arguments.constant(merged_width));
        let most_merged = (merged_width / local_size[0]).max(1);

        let row_of_groups = first / group_count[0];
        let plane = row_of_groups / group_count[1];
        let start = [first - row_of_groups * group_count[0], row_of_groups - plane * group_count[1], plane];
        let position = start.map(|id| builder.variable(id.value));
        let remaining = builder.variable(count.value);
        let [group_start, group_end, exit] = [(); 3].map(|()| builder.function().append_block());
        builder.branch(group_start);

        builder.move_to_end_of(group_start);
        let group = position.map(|variable| arguments.size(builder.read(variable)));
        let left = arguments.size(builder.read(remaining));
        let merged = match self.rows {
            Rows::AcrossGroups => left.min(group_count[0] - group[0]).min(most_merged),
            Rows::OfGroup | Rows::Columns | Rows::WholeGroup => arguments.constant(1),
        };
        let extent = [local_size[0] * merged, local_size[1], local_size[2]];
        let corner = [0, 1, 2].map(|axis| group[axis] * local_size[axis]);
        let size = [0, 1, 2].map(|axis| extent[axis].min(global_size[axis] - corner[axis]).convert(UInt));
        self.set_axes(Geometry::GroupId, group);
        self.set_axes(Geometry::LocalSize, size);
        let axes = self.rows.axes();
        self.run_regions(
            stages,
            axes.map(|axis| corner[axis] + offset[axis]),
            axes.map(|axis| size[axis]),
            group_end,
        );

        builder.move_to_end_of(group_end);
        let (x, ends_row) = step(group[0], merged, group_count[0]);
        let (y, ends_plane) = step(group[1], ends_row, group_count[1]);
        for (variable, id) in position.into_iter().zip([x, y, group[2] + ends_plane]) {
            builder.assign(variable, id.value);
        }
        builder.assign(remaining, (left - merged).value);
        builder.branch_if(left.ne(merged).value, group_start, exit);
        builder.move_to_end_of(exit);
    }

    pub fn set_axes(&mut self, geometry: fn(u32) -> Geometry, values: [Expr<'a>; 3]) {
        self.geometry.extend((0..3).map(geometry).zip(values.map(|expr| expr.value)));
    }

    fn run_regions(
        &mut self,
        stages: &[Stage<'a>],
        corner: [Expr<'a>; 3],
        size: [Expr<'a>; 3],
        done: Block<'a>,
    ) {
        let builder = self.arguments.builder;
        let blocks = Vec::from_iter(stages.iter().map(|_| builder.function().append_block()));
        builder.assign(self.next_region, builder.i32(0));
        builder.branch(blocks[0]);
        for (number, stage) in (0..).zip(stages) {
            builder.move_to_end_of(blocks[number as usize]);
            let is_merged = stages.len() == 1 && !stage.successors.is_empty();
            let current = if is_merged { builder.read(self.next_region) } else { builder.i32(number) };
            builder.assign(self.next_region, builder.i32(FINISHED));
            let mut sources = stage.sources.clone();
            for source in &mut sources {
                match *source {
                    Source::CurrentRegion => *source = Source::Value(current),
                    Source::Variable(variable) => *source = Source::Value(builder.read(variable)),
                    Source::Geometry(_) | Source::Value(_) => {}
                }
            }
            if stages.len() > MAX_REGIONS_IN_PLACE {
                self.outline(|launcher| launcher.run_rows(stage, &sources, corner, size));
            } else {
                self.run_rows(stage, &sources, corner, size);
            }

            let next = builder.read(self.next_region);
            if is_merged {
                builder.switch(next, blocks[0], &[(FINISHED, done)]);
            } else if let (&[successor], false) = (&stage.successors[..], stage.may_finish) {
                builder.branch(blocks[successor as usize]);
            } else {
                let cases = stage.successors.iter().map(|&successor| (successor, blocks[successor as usize]));
                builder.switch(next, done, &Vec::from_iter(cases));
            }
        }
    }
}

/// Adds `amount` to a counter that starts again at `limit`. The second result is 1 if it did, and 0 if not.
pub fn step<'a>(counter: Expr<'a>, amount: Expr<'a>, limit: Expr<'a>) -> (Expr<'a>, Expr<'a>) {
    let sum = counter + amount;
    let wraps = sum.eq(limit);
    (wraps.select(counter.like(0), sum), wraps.convert(counter.ty.scalar))
}
