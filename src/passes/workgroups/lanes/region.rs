//! Widens one region, if that is possible and pays.

use std::cell::RefCell;
use std::collections::HashMap;

use super::batch::{Batch, Widened};
use super::choice::Choice;
use super::{control, cost};
use crate::device::work_item::Primitive;
use crate::llvm::{Builder, Function, Type, Value};
use crate::pass_api::Run;
use crate::passes::workgroups::divergence::analysis::{CANONICAL_FORM, Divergence};
use crate::passes::workgroups::divergence::shape::{Rules, Shape};
use crate::passes::workgroups::flatten::new_function_like;
use crate::passes::workgroups::launcher::{Source, Stage};

/// Replaces the stage's function with one for a whole batch. If not, the reason completes "it stays scalar because".
pub fn widen(run: &Run, stage: &mut Stage, choice: &Choice) -> Result<(), &'static str> {
    let scalar = stage.function;
    run.analyses.run_passes(scalar, CANONICAL_FORM);
    let mut seeds = Vec::new();
    for (parameter, source) in scalar.parameters().zip(&stage.sources) {
        if matches!(source, Source::Geometry(geometry) if geometry.counts_lanes()) {
            seeds.push((parameter, Shape::CONSECUTIVE));
        }
    }
    let rules = Rules { target: run.target, lanes: choice.lanes };
    let divergence = Divergence::of(scalar, &seeds, rules).ok_or("its control flow is too tangled")?;
    if !cost::has_vector_types(run, &divergence) {
        return Err("it has a value that fits no vector");
    }
    if !needs_lanes(scalar) {
        if cost::may_wait(&divergence) {
            return Err("a loop may wait for another work-item");
        }
        if cost::has_plain_race(&divergence) {
            return Err("all work-items store to one address");
        }
        if !choice.is_demanded && !cost::widening_pays(run, &divergence, choice) {
            return Err("vector code would be slower");
        }
    }
    stage.function = write_function(run, scalar, &divergence, choice);
    stage.is_widened = true;
    scalar.symbol().erase();
    run.analyses.run_passes(stage.function, "sroa");
    Ok(())
}

/// Whether the work-items of a sub-group must run in step.
pub fn needs_lanes(function: Function) -> bool {
    function.instructions().any(Primitive::is_of_sub_group)
}

/// The new function takes the first lane's arguments, and a mask.
fn write_function<'c>(
    run: &Run,
    scalar: Function<'c>,
    divergence: &Divergence<'c>,
    choice: &Choice,
) -> Function<'c> {
    let (context, lanes) = (scalar.ty().context(), choice.lanes);
    let mut parameters = Vec::from_iter(scalar.parameters().map(Value::ty));
    parameters.push(Type::int(context, 1).vector(lanes));
    let function = new_function_like(scalar, Type::void(context).function(&parameters));
    let builder = Builder::in_new_body(function);
    let mask = function.parameters().last().expect("the mask is a parameter");
    let (values, buffers) = (HashMap::new(), RefCell::default());
    let mut batch = Batch { run, choice, divergence, builder: &builder, lanes, mask, values, buffers };
    for (old, new) in scalar.parameters().zip(function.parameters()) {
        let widened = match divergence.shape(old) {
            Shape::Uniform => Widened::Uniform(new),
            _ => Widened::Strided(batch.stride_from(new, 1)),
        };
        batch.values.insert(old, widened);
    }
    control::write_body(batch);
    function
}
