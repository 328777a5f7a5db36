//! Defines a kernel's two C functions, `NAME_workgroups` and `NAME_scratch_size`.

use std::collections::HashMap;

use super::check::error_in;
use super::flatten::new_function_like;
use super::interface::{Arguments, Interface};
use super::kernel::{Kernel, Prepared};
use super::lanes::choice::Choice;
use super::lanes::{math, region};
use super::launcher::{Launcher, Stage};
use super::layout::Layout;
use super::local_memory::lower_narrow_atomics;
use super::regions::RegionFormer;
use super::scratch::ScratchPlan;
use crate::device::work_item::Geometry;
use crate::llvm::{self, Builder, Call, Function, Location, Remark, Type};
use crate::pass_api::{Result, Run};

/// They do not have their names yet.
pub struct EntryPoints<'c> {
    pub workgroups: Function<'c>,
    pub scratch_size: Function<'c>,
}

/// Consumes the kernel's work-item function.
pub fn define<'c>(
    run: &Run<'_, 'c>,
    kernel: &Kernel<'c>,
    prepared: Prepared<'_, 'c>,
) -> Result<EntryPoints<'c>> {
    let Prepared { interface, barriers, regions, rows, choice, scratch: plan, mut private } = prepared;
    let size = interface.size_type().ir_type(run.module.get_context());
    let pointer = Type::pointer(size.context(), 0);
    let ty = Type::void(size.context()).function(&[pointer, pointer, size, size, pointer]);
    let workgroups = new_function_like(kernel.work_item, ty);
    choice.allow_registers(workgroups);

    let builder = Builder::in_new_body(workgroups);
    let arguments = Arguments { builder: &builder, interface: &interface };
    let [first, count] = [2, 3].map(|position| arguments.size(arguments.parameter(position)));
    let [has_groups, exit] = [(); 2].map(|()| workgroups.append_block());
    builder.branch_if(count.ne(0).value, has_groups, exit);
    builder.move_to_end_of(has_groups);
    let scratch = plan.aligned_start(arguments, arguments.parameter(4));
    let local = plan.local_part(arguments);

    let next_region = builder.variable(builder.i32(0));
    let former = RegionFormer { work_item: kernel.work_item, barriers: &barriers, arguments, next_region };
    let mut stages = former.form(regions, &mut private, scratch, &local);
    for stage in &mut stages {
        run.analyses.run_passes(stage.scalar, "sroa");
        kernel.optimise(run, stage.scalar, "early-cse,instsimplify,simplifycfg,adce");
        if choice.lanes > 1 {
            widen(run, kernel.source, stage, &choice)?;
        }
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
        has_short_rows: choice.has_short_rows,
        next_region,
        first_batch: builder.offset_address(scratch, local.first_batch.value),
        batch_stride: if plan.keeps_all_batches { batch.size() } else { 0 },
        geometry: HashMap::from([(Geometry::LocalMemory, scratch), (Geometry::LocalBytes, local.end.value)]),
        calls: Vec::new(),
        outlined: Vec::new(),
    };
    launcher.run_groups(&stages, first, count);
    if is_sanitized {
        plan.unpoison(arguments, scratch, &local, &batch);
    }
    builder.branch(exit);
    builder.move_to_end_of(exit);
    builder.ret_void();

    let name = format!("{}_workgroups", kernel.source.name());
    let parts = Vec::from_iter(launcher.outlined.iter().filter_map(|call| call.target()));
    for (number, part) in parts.iter().enumerate() {
        part.set_name(format!("{name}.part{number}"));
        part.describe_as_caller_of(kernel.source, &part.name());
    }
    // A debugger sets a breakpoint in every copy of a line only if each is an inlined call of its own.
    workgroups.describe_as_caller_of(kernel.source, &name);
    for call in launcher.calls.iter().chain(&launcher.outlined) {
        call.ensure_debug_location();
    }
    inline_regions(launcher.calls, stages);
    for function in parts.into_iter().chain([workgroups]) {
        tidy(run, kernel, function);
    }
    Ok(EntryPoints {
        workgroups,
        scratch_size: define_scratch_size(kernel.source, &interface, &plan, &batch),
    })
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

/// The host's inliner has run already.
fn inline_regions(calls: Vec<Call>, stages: Vec<Stage>) {
    for call in calls.into_iter().rev() {
        assert!(call.inline(), "a region can be inlined");
    }
    for stage in stages {
        stage.scalar.symbol().erase();
        stage.versions.iter().for_each(|version| version.function.symbol().erase());
    }
}

fn tidy(run: &Run, kernel: &Kernel, function: Function) {
    lower_narrow_atomics(function);
    run.analyses.run_passes(function, "sroa");
    kernel.optimise(run, function, "sccp,early-cse,instcombine,simplifycfg,adce,loop-mssa(licm),sink");
    math::pair_sines_and_cosines(run, function);
    if kernel.source.has_flag("optnone") {
        function.add_flag("noinline");
        function.add_flag("optnone");
    }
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
