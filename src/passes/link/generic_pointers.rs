//! Older libclcs have no overloads for generic pointers. `sincos` and `lgamma_r` are the two such builtins that
//! AMDGPU takes from there.

use crate::llvm::{Builder, Function, ModuleExt};
use crate::pass_api::Run;
use crate::signature::{Signature, SourceType, Space};

const PRIVATE_SPACE: u32 = 5;

/// Defines each by way of the overload for a private pointer. Returns whether there were any.
pub fn forward_to_private(run: &Run) -> bool {
    let needed = run.module.functions().filter(|function| function.is_declaration() && function.is_used());
    let needed: Vec<_> = needed.collect();
    needed.into_iter().filter_map(|declaration| forward(run, declaration)).count() > 0
}

fn forward<'c>(run: &Run<'_, 'c>, declaration: Function<'c>) -> Option<()> {
    let mut signature = Signature::demangle(&declaration.name())?;
    let ("sincos" | "lgamma_r", [_, SourceType::Pointer(pointer)]) =
        (&*signature.name, &mut signature.parameters[..])
    else {
        return None;
    };
    let [result, _, address] = declaration.value_type().parts()[..] else { return None };
    let second_type = pointer.pointee.as_numeric()?.ir_type(run.module.get_context());
    if address.address_space() != Some(0) || run.target.alloca_address_space != PRIVATE_SPACE {
        return None;
    }
    pointer.space = Space::Numbered(PRIVATE_SPACE);

    let thunk = run.module.new_function(&format!("ocl.{}", declaration.name()), declaration.value_type());
    thunk.internalize();
    thunk.inherit_target_from(declaration);
    declaration.merge_into(thunk.symbol());
    let (builder, parameters) = (Builder::in_new_body(thunk), Vec::from_iter(thunk.parameters()));
    let (operand, address) = (parameters[0], parameters[1]);
    let (slot, alignment) = (builder.alloca(second_type), run.target.alignment_of(second_type));
    let first = builder.call_external(&signature.mangle(), result, &[operand, slot], drop);
    builder.store(builder.load(second_type, slot, alignment), address, alignment);
    builder.ret(first.value());
    Some(())
}
