//! A kernel on its way through the pass: the decisions about it, up to the point where it is cut into regions.

use std::collections::HashSet;

use super::barriers::Barriers;
use super::check::error_in;
use super::divergence::analysis::CANONICAL_FORM;
use super::interface::Interface;
use super::lanes::axis;
use super::lanes::choice::Choice;
use super::launcher::Rows;
use super::layout::SCRATCH_ALIGNMENT;
use super::private_memory::PrivateMemory;
use super::scratch::ScratchPlan;
use super::{address_casts, phis, prepare, small_arrays};
use crate::device::kernels::attribute_numbers;
use crate::device::work_item::Geometry;
use crate::llvm::{Block, Function, Symbol};
use crate::pass_api::{Result, Run};

/// Each region gets loops and versions of its own, which take some 15 ms to compile. More regions than this are
/// merged, unless that would cost the kernel its sub-groups.
const MAX_REGIONS: usize = 256;

pub struct Kernel<'c> {
    /// As clang made it. It stays for its attributes and its debug info.
    pub source: Function<'c>,
    pub work_item: Function<'c>,
    pub demanded_lanes: Option<u32>,
}

/// A kernel whose work-item function is ready to be cut.
pub struct Prepared<'a, 'c> {
    pub interface: Interface<'a, 'c>,
    pub barriers: Barriers<'c>,
    /// The blocks of each region. None if all are to be merged.
    pub regions: Option<Vec<Vec<Block<'c>>>>,
    pub rows: Rows,
    pub choice: Choice,
    pub scratch: ScratchPlan,
    pub private: PrivateMemory<'a, 'c>,
}

impl<'c> Kernel<'c> {
    /// Runs function passes, except at -O0. The host's own simplifications came before this pass.
    pub fn optimise(&self, run: &Run, function: Function, passes: &str) {
        if !self.source.has_flag("optnone") {
            run.analyses.run_passes(function, passes);
        }
    }

    pub fn prepare<'a>(
        &self,
        run: &Run<'a, 'c>,
        group_variables: &HashSet<Symbol<'c>>,
    ) -> Result<Prepared<'a, 'c>> {
        let (work_item, interface) = (self.work_item, Interface::of(self.source, run.target));
        self.simplify(run, &interface);
        let has_gaps =
            work_item.has_flag("sanitize_address") || !address_casts::casts_in(work_item).is_empty();
        let variables = prepare::place_local_memory(work_item, group_variables, &interface);

        let mut rows = prepare::choose_rows(work_item, &interface);
        let barriers = Barriers::split_at(work_item);
        if self.demanded_lanes != Some(1) {
            phis::split_inductions(work_item, &barriers, run.target);
        }
        let regions =
            barriers.regions(work_item).filter(|all| all.len() <= MAX_REGIONS || rows == Rows::WholeGroup);
        let choice = if regions.is_some() {
            if rows != Rows::WholeGroup
                && self.demanded_lanes != Some(1)
                && axis::prefers_y(work_item, run.target)
            {
                rows = Rows::Columns;
            }
            let width = interface.required_size.map(|sizes| sizes[rows.axes()[0]]);
            Choice::make(run, work_item, rows, width, self.demanded_lanes)
        } else if rows == Rows::WholeGroup && self.requires_sub_group_size() {
            let cause = "has too many conditional barriers to have sub-groups of more than one work-item";
            return Err(error_in(self.source, cause.to_owned()));
        } else {
            Choice::SCALAR
        };

        prepare::fix(Geometry::SubGroupSize, work_item, choice.lanes.into());
        if choice.lanes == 1 {
            prepare::dissolve_sub_groups(work_item);
            rows = prepare::choose_rows(work_item, &interface);
        } else if rows == Rows::WholeGroup {
            prepare::derive_ids_from_linear_id(work_item);
        } else if rows == Rows::Columns {
            prepare::exchange_x_and_y(work_item);
        }
        let private = prepare::place_private_memory(work_item, choice.lanes, &interface);
        let scratch = ScratchPlan {
            alignment: SCRATCH_ALIGNMENT.max(variables.alignment).max(private.layout.alignment),
            variables,
            has_gaps,
            lanes: choice.lanes,
            axes: rows.axes(),
            keeps_all_batches: !barriers.is_empty(),
        };
        Ok(Prepared { interface, barriers, regions, rows, choice, scratch, private })
    }

    /// After this, the control flow stays as it is.
    fn simplify(&self, run: &Run, interface: &Interface) {
        for (axis, size) in (0..).zip(interface.required_size.into_iter().flatten()) {
            prepare::fix(Geometry::EnqueuedLocalSize(axis), self.work_item, size);
        }
        self.optimise(run, self.work_item, "early-cse,instcombine,simplifycfg");
        if self.demanded_lanes != Some(1) {
            if small_arrays::speculate_swaps(self.work_item, run.target) {
                self.optimise(run, self.work_item, "early-cse,simplifycfg");
            }
            if small_arrays::expand_stores_through_phis(self.work_item, run.target) {
                self.optimise(run, self.work_item, "sroa,instcombine");
            }
            phis::merge_equal_incoming(self.work_item);
            phis::drop_extensions_in_steps(self.work_item);
            prepare::split_array_accesses(self.work_item, interface);
        }
        self.work_item.erase_unreachable_blocks();
        run.analyses.run_passes(self.work_item, CANONICAL_FORM);
    }

    fn requires_sub_group_size(&self) -> bool {
        attribute_numbers(self.source, "intel_reqd_sub_group_size").iter().any(|&size| size > 1)
    }
}
