//! Lowers `to_global`, `to_local` and `to_private`. Each returns its generic pointer as a pointer into that
//! address space, or null if it points elsewhere. In this folder, a *cast* is a call to one of the three.

mod call_site;
mod cpu;
mod escaped_objects;
mod gpu;
mod inlining;
mod tags;

use crate::device::origin::cast_destination;
use crate::llvm::{Family, Function};
use crate::pass_api::{Result, Run};

pub fn is_cast(symbol: &str) -> bool {
    cast_destination(symbol.as_bytes()).is_some()
}

/// Checks what the lowerings assume of a cast's declaration and of its uses.
pub fn check_declaration(cast: Function) -> Result<()> {
    let name = cast.name();
    let ty = cast.value_type();
    let maps_pointer_to_pointer = match ty.parts()[..] {
        [result, parameter] => result.address_space().is_some() && parameter.address_space().is_some(),
        _ => false,
    };
    if !maps_pointer_to_pointer {
        return Err(format!("{name} must take a pointer and return one, but is declared as {ty}").into());
    }
    if cast.is_address_taken() || cast.calls().any(|call| call.called_type() != ty) {
        return Err(format!("{name} may only be called, and as it is declared").into());
    }
    Ok(())
}

/// Returns whether the module changed.
pub fn lower_all(run: &Run) -> Result<bool> {
    if run.target.family == Family::Cpu { Ok(cpu::lower_all(run)) } else { gpu::lower_all(run) }
}
