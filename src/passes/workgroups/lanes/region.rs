//! Widens one region, if that is possible and pays.
//!
//! It gets a *usual* version, for a full batch that meets the [assumptions](Assumptions), and a narrower
//! *general* one with a mask. The scalar function runs what both decline.

use std::cell::RefCell;
use std::collections::HashMap;

use super::batch::{Batch, Widened};
use super::choice::Choice;
use super::{control, cost, neighbours, obstacles, packing};
use crate::device::work_item::Primitive;
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::pass_api::Run;
use crate::passes::workgroups::divergence::analysis::{CANONICAL_FORM, Divergence};
use crate::passes::workgroups::divergence::assumptions::{Assumptions, Extent};
use crate::passes::workgroups::divergence::shape::{Rules, Shape};
use crate::passes::workgroups::flatten::new_function_like;
use crate::passes::workgroups::launcher::{Source, Stage, Version};

/// Gives the stage its versions for several work-items. If not, the reason completes "it stays scalar because".
pub fn widen(run: &Run, stage: &mut Stage, choice: &Choice) -> Result<(), &'static str> {
    let scalar = stage.scalar;
    run.analyses.run_passes(scalar, CANONICAL_FORM);
    let mut parameters = Vec::new();
    for (parameter, source) in scalar.parameters().zip(&stage.sources) {
        if matches!(source, Source::Geometry(geometry) if geometry.counts_lanes()) {
            parameters.push((parameter, Shape::CONSECUTIVE));
        }
    }
    let analyse = |lanes, is_masked| {
        let extent = match is_masked {
            false => Extent::Everything,
            true if needs_lanes(scalar) => Extent::Nothing,
            true => Extent::NoWrap,
        };
        Draft::new(run, scalar, &parameters, lanes, is_masked, extent)
            .ok_or("its control flow is too tangled")
    };

    let is_width_fixed = choice.is_demanded || needs_lanes(scalar);
    let one_register = (choice.register_bits / 32).clamp(2, choice.lanes);
    let mut general = analyse(if is_width_fixed { choice.lanes } else { one_register }, true)?;
    check_obstacles(run, scalar, &general.divergence)?;
    stage.has_gathers = cost::has_gathers(run, &general.divergence);

    let lanes = if is_width_fixed {
        choice.lanes
    } else {
        cost::best_width(run, &analyse(one_register, false)?.divergence, choice)
    };
    let mut usual = analyse(lanes, false)?;
    if !is_width_fixed && !cost::widening_pays(run, &usual.divergence, &general.divergence, choice, lanes) {
        return Err("vector code would be slower");
    }

    // Not sooner, since it can slow scalar code: a wide load must wait for a narrow store to the same bytes.
    if neighbours::join_accesses(run, scalar, &general.divergence) {
        (usual, general) = (analyse(lanes, false)?, analyse(general.lanes, true)?);
    }

    let has_half = choice.expects_half_batches && lanes == choice.lanes;
    let is_huge = cost::is_huge(run, &general.divergence);
    let mut drafts = vec![usual];
    if has_half {
        drafts.push(analyse(lanes / 2, false)?);
        general = analyse(general.lanes.min(lanes / 2), true)?;
    }
    // Groups may be one work-item wide, and a vector with one active lane is slower than a scalar.
    let most_left_over = if is_width_fixed { 0 } else { (general.lanes / 4).clamp(1, 2) };
    stage.most_left_over = (!needs_lanes(scalar)).then_some(most_left_over);
    if !is_huge || needs_lanes(scalar) {
        drafts.push(general);
    }
    for draft in drafts {
        stage.versions.push(draft.write(run, scalar, choice, stage.versions.is_empty()));
    }
    Ok(())
}

fn check_obstacles(run: &Run, scalar: Function, divergence: &Divergence) -> Result<(), &'static str> {
    if !obstacles::has_vector_types(run, divergence) {
        Err("it has a value that fits no vector")
    } else if needs_lanes(scalar) {
        Ok(())
    } else if obstacles::may_wait(divergence) {
        Err("a loop may wait for another work-item")
    } else if obstacles::has_plain_race(divergence) {
        Err("all work-items store to one address")
    } else {
        Ok(())
    }
}

/// Whether the work-items of a sub-group must run in step.
pub fn needs_lanes(function: Function) -> bool {
    function.instructions().any(Primitive::is_of_sub_group)
}

/// A [`Version`] that has been analysed.
struct Draft<'c> {
    lanes: u32,
    is_masked: bool,
    assumptions: Assumptions<'c>,
    divergence: Divergence<'c>,
}

impl<'c> Draft<'c> {
    fn new(
        run: &Run,
        scalar: Function<'c>,
        parameters: &[(Value<'c>, Shape)],
        lanes: u32,
        is_masked: bool,
        extent: Extent,
    ) -> Option<Self> {
        let rules = Rules { target: run.target, lanes };
        let assumptions = Assumptions::of(scalar, parameters, rules, extent);
        let mut seeds = parameters.to_vec();
        seeds.extend(assumptions.early.iter().map(|early| (early.instruction, early.shape)));
        Some(Self { lanes, is_masked, assumptions, divergence: Divergence::of(scalar, &seeds, rules)? })
    }

    fn write(&self, run: &Run, scalar: Function<'c>, choice: &Choice, is_first: bool) -> Version<'c> {
        let Self { lanes, is_masked, ref divergence, .. } = *self;
        let flag = Type::int(scalar.ty().context(), 1);
        let mut parameters = Vec::from_iter(scalar.parameters().map(Value::ty));
        parameters.extend(is_masked.then_some(flag.vector(lanes)));
        let function = new_function_like(scalar, flag.function(&parameters));
        let builder = Builder::in_new_body(function);
        let mask =
            function.parameters().last().filter(|_| is_masked).unwrap_or(flag.vector(lanes).const_int(1));
        let (values, buffers) = (HashMap::new(), RefCell::default());
        let mut batch = Batch {
            run,
            choice,
            divergence,
            builder: &builder,
            lanes,
            reports: is_first,
            is_rare: is_masked,
            is_in_loop: false,
            mask,
            occupied: mask,
            values,
            packed_instructions: packing::packed_instructions(divergence, run.target),
            extended: HashMap::new(),
            prefetched: RefCell::default(),
            buffers,
        };
        for (old, new) in scalar.parameters().zip(function.parameters()) {
            let widened = match divergence.shape(old) {
                Shape::Uniform => Widened::Uniform(new),
                _ => Widened::Strided(batch.stride_from(new, 1)),
            };
            batch.values.insert(old, widened);
            // These are positions in a group.
            if divergence.shape(old) != Shape::Uniform
                && old.ty().bits() == 32
                && run.target.pointer_bits() == 64
            {
                batch.extended.insert(old, builder.resize(new, builder.int_type(64), true));
            }
        }

        let mut all_hold = batch.flag(true);
        for &early in &self.assumptions.early {
            let (widened, mut holds) = batch.widen_early(early);
            batch.values.insert(early.instruction, widened);
            if early.shape != Shape::Uniform {
                let is_extensible = batch.extend_early(early.instruction);
                holds = batch.both(holds, is_extensible);
            }
            // A value may be poison if the region would not have computed it.
            if holds != batch.flag(true) {
                all_hold = builder.binary(Opcode::LLVMAnd, all_hold, builder.freeze(holds));
            }
        }
        let decline = || {
            builder.ret(flag.zero());
            builder.move_to_end_of(function.append_block());
            Vec::new()
        };
        builder.if_likely(all_hold, Vec::new, decline);
        control::write_body(batch);
        function.erase_unreachable_blocks();
        run.analyses.run_passes(function, "sroa");
        Version { function, lanes, is_masked }
    }
}
