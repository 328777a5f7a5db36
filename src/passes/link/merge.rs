//! Carries out a plan. LLVM's mover matches symbols by name, so for the move each definition and
//! the declarations bound to it share a name that nothing else has.

use std::collections::HashMap;

use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};

use super::compatibility::{differ_in_format_space, needs_thunk};
use super::piece;
use super::plan::{Binding, Plan};
use crate::llvm::{Builder, Function, ModuleExt, Mover, Opcode, Symbol};
use crate::pass_api::Result;

/// A definition on its way into the program.
struct Arrival {
    travel_name: String,
    name: Vec<u8>,
    /// Its linkage if it stays visible.
    exported_as: Option<Linkage>,
}

/// Returns whether anything was linked.
pub fn merge<'c>(program: &Module<'c>, plan: Plan<'c>) -> Result<bool> {
    if plan.reached.is_empty() {
        return Ok(false);
    }
    for binding in &plan.bindings {
        adapt(holder(program, &plan, binding), binding);
    }

    let mut arrivals = Vec::new();
    for piece in plan.reached.iter().map(|&index| &plan.pieces[index]) {
        arrivals.extend(piece.symbol.map(|symbol| depart(symbol, piece.is_aux, arrivals.len())));
    }
    // Each stub with the name of its definition.
    let mut stubs = HashMap::new();
    for binding in &plan.bindings {
        let (declaration, name) = (binding.declaration, binding.definition.raw_name());
        if declaration.is_defined_here() {
            declaration.set_name(format!("ocl.stub.{}", stubs.len()));
            stubs.insert(declaration.raw_name(), name);
        } else {
            match holder(program, &plan, binding).symbol(&name) {
                Some(twin) if twin != declaration => declaration.merge_into(twin),
                _ => declaration.set_name(name),
            }
        }
    }

    plan.metadata.apply_to(program);
    let mover = Mover::new(program);
    let mut modules: Vec<_> = plan.pieces.into_iter().map(|piece| Some(piece.module)).collect();
    plan.reached.iter().filter_map(|&index| modules[index].take()).try_for_each(|module| {
        if piece::is_plain(&module) { mover.absorb_plain(module) } else { mover.absorb(module) }
    })?;

    let moved = |name: &[u8]| program.symbol(name).expect("the mover keeps the names of external symbols");
    for (stub, definition) in &stubs {
        moved(stub).merge_into(moved(definition));
    }
    // Visible symbols must have their names, and the others take what is left.
    arrivals.sort_by_key(|arrival| arrival.exported_as.is_none());
    for arrival in &arrivals {
        arrive(program, moved(arrival.travel_name.as_bytes()), arrival);
    }
    Ok(true)
}

fn holder<'m, 'c>(program: &'m Module<'c>, plan: &'m Plan<'c>, binding: &Binding) -> &'m Module<'c> {
    binding.holder.map_or(program, |piece| &plan.pieces[piece].module)
}

fn depart(symbol: Symbol, is_aux: bool, number: usize) -> Arrival {
    let global = symbol.global();
    // The loader finds an externally initialized variable by its name.
    let stays_visible = is_aux || !symbol.is_local() && symbol.is_externally_initialized();
    if stays_visible {
        symbol.export()
    } else {
        symbol.internalize()
    }
    let exported_as = stays_visible.then(|| global.get_linkage());
    let arrival = Arrival { travel_name: format!("ocl.link.{number}"), name: symbol.raw_name(), exported_as };
    symbol.set_name(&arrival.travel_name);
    global.set_linkage(Linkage::External);
    arrival
}

fn arrive(program: &Module, symbol: Symbol, arrival: &Arrival) {
    let mut namesake = program.symbol(&arrival.name);
    if let Some(unused) = namesake.take_if(|namesake| namesake.is_declaration() && !namesake.is_used()) {
        unused.erase();
    }
    let displaced = namesake.filter(|_| arrival.exported_as.is_some());
    displaced.inspect(|displaced| displaced.set_name(""));
    symbol.set_name(&arrival.name);
    displaced.inspect(|displaced| displaced.set_name(&arrival.name));
    symbol.global().set_linkage(arrival.exported_as.unwrap_or(Linkage::Internal));
}

/// Bridges the differences that the plan lets through.
fn adapt<'c>(holder: &Module<'c>, &Binding { declaration, definition, .. }: &Binding<'c>) {
    if differ_in_format_space(declaration, definition) {
        for call in declaration.calls().collect::<Vec<_>>() {
            let ty = definition.value_type();
            // A call that could not be one of `printf` stays as it is, like any call of the wrong type.
            let Some(&format) = call.arguments().first() else { continue };
            if format.ty().address_space().is_none() || (call.ty() != ty.parts()[0] && call.is_used()) {
                continue;
            }
            call.set_operand(
                0,
                Builder::before(call.value()).cast(Opcode::LLVMAddrSpaceCast, format, ty.parts()[1]),
            );
            call.set_called_type(ty);
        }
    } else if let (true, Some(declaration)) =
        (needs_thunk(declaration, definition), declaration.as_function())
    {
        forward_through_thunk(holder, declaration);
    }
}

/// Replaces `declaration` with a function of the same convention, whose one call can then be repaired.
fn forward_through_thunk<'c>(holder: &Module<'c>, declaration: Function<'c>) {
    let thunk = holder.new_function(&format!("{}_thunk", declaration.name()), declaration.value_type());
    thunk.internalize();
    thunk.set_convention(declaration.convention());
    let parameters: Vec<_> = thunk.parameters().collect();
    for place in (0..parameters.len() as u32)
        .map(AttributeLoc::Param)
        .chain([AttributeLoc::Return, AttributeLoc::Function])
    {
        declaration
            .inkwell()
            .attributes(place)
            .into_iter()
            .for_each(|attribute| thunk.inkwell().add_attribute(place, attribute));
    }
    declaration.replace_all_uses_with(thunk.value());
    let builder = Builder::in_new_body(thunk);
    let call = builder.call(declaration, &parameters);
    call.copy_attributes_from(declaration);
    builder.ret(call.value());
}
