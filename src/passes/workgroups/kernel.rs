//! Turns one work-item function into `NAME_workgroups` and `NAME_scratch_size`.

use std::collections::{HashMap, HashSet};

use super::barriers::Barriers;
use super::check::error_in;
use super::divergence::analysis::CANONICAL_FORM;
use super::flatten::new_function_like;
use super::interface::{Arguments, Interface};
use super::lanes::choice::Choice;
use super::lanes::region;
use super::launcher::{Launcher, Rows, Stage};
use super::layout::{Layout, SCRATCH_ALIGNMENT};
use super::local_memory::lower_narrow_atomics;
use super::regions::RegionFormer;
use super::scratch::ScratchPlan;
use super::{address_casts, prepare};
use crate::device::kernels::attribute_numbers;
use crate::device::work_item::Geometry;
use crate::llvm::{self, Builder, Function, Location, Remark, Symbol, Type};
use crate::pass_api::{Result, Run};

/// The host's simplifications ran before this pass, so it must tidy its own code.
const TIDY_WORK_ITEM: &str = "early-cse,instcombine,simplifycfg";
const TIDY_REGION: &str = "sroa,early-cse,instsimplify,simplifycfg,adce";
const TIDY_LAUNCHER: &str = "sroa,sccp,early-cse,instcombine,simplifycfg,adce,loop-mssa(licm),sink";

/// Each region gets loops of its own, and LLVM's time grows with the square of a function's loops. More regions
/// than this are merged, unless that would cost the kernel its sub-groups.
const MAX_REGIONS: usize = 256;

pub struct Kernel<'c> {
    /// As clang made it. It stays for its attributes and its debug info.
    pub source: Function<'c>,
    pub work_item: Function<'c>,
    pub demanded_lanes: Option<u32>,
}

/// The two C functions, still without their names.
pub struct EntryPoints<'c> {
    pub workgroups: Function<'c>,
    pub scratch_size: Function<'c>,
}

/// Consumes the kernel's work-item function.
pub fn compile<'c>(
    run: &Run<'_, 'c>,
    kernel: &Kernel<'c>,
    group_variables: &HashSet<Symbol<'c>>,
) -> Result<EntryPoints<'c>> {
    let (work_item, interface) = (kernel.work_item, Interface::of(kernel.source, run.target));
    let optimise = |function: Function, passes: &str| {
        if !kernel.source.has_flag("optnone") {
            run.analyses.run_passes(function, passes);
        }
    };
    for (axis, size) in (0..).zip(interface.required_size.into_iter().flatten()) {
        prepare::fix(Geometry::EnqueuedLocalSize(axis), work_item, size);
    }
    optimise(work_item, TIDY_WORK_ITEM);
    if kernel.demanded_lanes != Some(1) {
        prepare::split_array_accesses(work_item, &interface);
    }
    work_item.erase_unreachable_blocks();
    run.analyses.run_passes(work_item, CANONICAL_FORM);

    let has_gaps = work_item.has_flag("sanitize_address") || !address_casts::casts_in(work_item).is_empty();
    let variables = prepare::place_local_memory(work_item, group_variables, &interface);
    let mut rows = prepare::choose_rows(work_item, &interface);
    let barriers = Barriers::split_at(work_item);
    let regions =
        barriers.regions(work_item).filter(|all| all.len() <= MAX_REGIONS || rows == Rows::WholeGroup);
    let choice = if regions.is_some() {
        let width = interface.required_size.map(|[width, ..]| width);
        Choice::make(run, work_item, rows, width, kernel.demanded_lanes)
    } else if rows == Rows::WholeGroup && requires_sub_group_size(kernel.source) {
        let cause = "has too many conditional barriers to have sub-groups of more than one work-item";
        return Err(error_in(kernel.source, cause.to_owned()));
    } else {
        Choice::SCALAR
    };
    prepare::fix(Geometry::SubGroupSize, work_item, choice.lanes.into());
    if choice.lanes == 1 {
        prepare::dissolve_sub_groups(work_item);
        rows = prepare::choose_rows(work_item, &interface);
    } else if rows == Rows::WholeGroup {
        prepare::derive_ids_from_linear_id(work_item);
    }
    let mut private = prepare::place_private_memory(work_item, choice.lanes, &interface);
    let plan = ScratchPlan {
        alignment: SCRATCH_ALIGNMENT.max(variables.alignment).max(private.layout.alignment),
        variables,
        has_gaps,
        lanes: choice.lanes,
        keeps_all_batches: !barriers.is_empty(),
    };

    let size = interface.size_type().ir_type(run.module.get_context());
    let pointer = Type::pointer(size.context(), 0);
    let workgroups = new_function_like(
        work_item,
        Type::void(size.context()).function(&[pointer, pointer, size, size, pointer]),
    );
    let builder = Builder::in_new_body(workgroups);
    let arguments = Arguments { builder: &builder, interface: &interface };
    let [first, count] = [2, 3].map(|position| arguments.size(arguments.parameter(position)));
    let [has_groups, exit] = [(); 2].map(|()| workgroups.append_block());
    builder.branch_if(count.ne(0).value, has_groups, exit);
    builder.move_to_end_of(has_groups);
    let scratch = plan.aligned_start(arguments, arguments.parameter(4));
    let local = plan.local_part(arguments);

    let next_region = builder.variable(builder.i32(0));
    let mut stages = Vec::new();
    let former = RegionFormer { work_item, barriers: &barriers, arguments, next_region };
    for mut stage in former.form(regions, &mut private, scratch, &local) {
        run.analyses.run_passes(stage.scalar, "sroa");
        optimise(stage.scalar, TIDY_REGION);
        if choice.lanes > 1 {
            widen(run, kernel.source, &mut stage, &choice)?;
        }
        stages.push(stage);
    }
    let batch = private.layout;

    let is_sanitized = workgroups.has_flag("sanitize_address");
    if is_sanitized {
        plan.poison(arguments, scratch, &local, &batch);
    }
    let mut launcher = Launcher {
        arguments,
        rows,
        lanes: choice.lanes,
        next_region,
        first_batch: builder.offset_address(scratch, local.first_batch.value),
        batch_stride: if plan.keeps_all_batches { batch.size() } else { 0 },
        geometry: HashMap::from([(Geometry::LocalMemory, scratch), (Geometry::LocalBytes, local.end.value)]),
        calls: Vec::new(),
    };
    launcher.run_groups(&stages, first, count);
    if is_sanitized {
        plan.unpoison(arguments, scratch, &local, &batch);
    }
    builder.branch(exit);
    builder.move_to_end_of(exit);
    builder.ret_void();

    // A debugger sets a breakpoint in every copy of a line only if each is an inlined call of its own.
    workgroups.describe_as_caller_of(kernel.source, &format!("{}_workgroups", kernel.source.name()));
    for call in launcher.calls.into_iter().rev() {
        call.ensure_debug_location();
        assert!(call.inline(), "a region can be inlined");
    }
    for stage in stages {
        stage.scalar.symbol().erase();
        stage.versions.iter().for_each(|version| version.function.symbol().erase());
    }
    lower_narrow_atomics(workgroups);
    choice.allow_registers(workgroups);
    run.analyses.run_passes(workgroups, "sroa");
    optimise(workgroups, TIDY_LAUNCHER);
    if kernel.source.has_flag("optnone") {
        workgroups.add_flag("noinline");
        workgroups.add_flag("optnone");
    }
    Ok(EntryPoints {
        workgroups,
        scratch_size: define_scratch_size(kernel.source, &interface, &plan, &batch),
    })
}

fn requires_sub_group_size(kernel: Function) -> bool {
    attribute_numbers(kernel, "intel_reqd_sub_group_size").iter().any(|&size| size > 1)
}

/// Widens a region if it can, and tells `-Rpass` or `-Rpass-missed`.
fn widen(run: &Run, kernel: Function, stage: &mut Stage, choice: &Choice) -> Result<()> {
    let outcome = region::widen(run, stage, choice);
    if let Err(reason) = outcome
        && region::needs_lanes(stage.scalar)
    {
        return Err(error_in(kernel, format!("cannot run in sub-groups, because {reason}; set lanes=1")));
    }
    if llvm::remarks_wanted(run.module.get_context(), run.name)
        && let Some(start) =
            stage.scalar.instructions().find(|&instruction| Location::of(instruction).is_some())
    {
        let (kind, text) = match outcome {
            Ok(()) => (Remark::Done, format!("runs in {} lanes", stage.versions[0].lanes)),
            Err(reason) => (Remark::Missed, format!("stays scalar, because {reason}")),
        };
        llvm::remark(run.name, kind, &format!("this part of kernel {} {text}", kernel.name()), start);
    }
    Ok(())
}

fn define_scratch_size<'c>(
    model: Function<'c>,
    interface: &Interface<'_, 'c>,
    plan: &ScratchPlan,
    batch: &Layout,
) -> Function<'c> {
    let size = interface.size_type().ir_type(model.ty().context());
    let function = new_function_like(model, size.function(&[Type::pointer(size.context(), 0); 2]));
    let builder = Builder::in_new_body(function);
    builder.ret(plan.total_size(Arguments { builder: &builder, interface }, batch).value);
    function
}
