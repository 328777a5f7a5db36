//! The address space that a generic pointer points into, where the code alone tells.

use std::collections::HashSet;

use super::kernels::{self, is_work_group_variable};
use super::pointer_uses::{PointerSlot, slot_at};
use crate::llvm::{AttributeKind, Opcode, Value};
use crate::signature::Space;

/// Keeps the search for a pointer's origin from growing with the size of the module.
const MAX_VALUES_TRACED: usize = 1000;

/// The space that `to_global`, `to_local` or `to_private` casts to, given the symbol that clang calls.
pub fn cast_destination(symbol: &[u8]) -> Option<Space> {
    match symbol {
        b"__to_global" => Some(Space::Global),
        b"__to_local" => Some(Space::Local),
        b"__to_private" => Some(Space::Private),
        _ => None,
    }
}

/// The space that `pointer` is sure to point into, unless it is null.
pub fn origin(pointer: Value) -> Option<Space> {
    let (mut pending, mut seen, mut found) = (vec![pointer], HashSet::new(), None);
    let mut traced = 0;
    while let Some(value) = pending.pop() {
        if !seen.insert(value) || value.is_null() || value.is_undefined() {
            continue;
        }
        match evident_space(value) {
            Some(space) if found.replace(space).is_some_and(|earlier| earlier != space) => return None,
            Some(_) => {}
            None => {
                let sources = sources(value)?;
                traced += sources.len();
                pending.extend(sources);
            }
        }
        if traced > MAX_VALUES_TRACED {
            return None;
        }
    }
    found
}

/// The space of a variable, a kernel's parameter, or a pointer whose type names one.
pub fn evident_space(pointer: Value) -> Option<Space> {
    if pointer.opcode() == Some(Opcode::LLVMAlloca) {
        return Some(Space::Private);
    }
    // All targets that number their spaces agree on these two.
    match pointer.ty().address_space()? {
        1 => return Some(Space::Global),
        3 => return Some(Space::Local),
        _ => {}
    }
    if let Some(variable) = pointer.as_symbol() {
        return Some(if is_work_group_variable(variable.resolved()) { Space::Local } else { Space::Global });
    }
    if let Some(call) = pointer.as_call() {
        return cast_destination(&call.callee().raw_name());
    }
    let (function, index) = pointer.as_parameter()?;
    if function.has_parameter_attribute(index, AttributeKind::named("byval")) {
        return Some(Space::Private);
    }
    Some(kernels::parameters(function)?[index as usize].space)
}

/// The pointers that `pointer` is derived from, if they are all known.
fn sources(pointer: Value) -> Option<Vec<Value>> {
    match pointer.opcode() {
        Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast | Opcode::LLVMBitCast) => {
            Some(vec![pointer.operand(0)?])
        }
        Some(Opcode::LLVMSelect) => Some(pointer.operands().skip(1).collect()),
        Some(Opcode::LLVMPHI) => Some(pointer.operands().collect()),
        Some(Opcode::LLVMLoad) => {
            let slot =
                slot_at(pointer.operand(0)?).filter(|slot| slot.users().nth(MAX_VALUES_TRACED).is_none())?;
            Some(PointerSlot::of(slot)?.contents())
        }
        Some(_) => None,
        None => arguments_for(pointer),
    }
}

/// What is passed for a parameter, if the module's own calls tell.
fn arguments_for(parameter: Value) -> Option<Vec<Value>> {
    let (function, index) = parameter.as_parameter()?;
    // A kernel takes no generic pointers, so unseen callers of its body pass the spaces that it does.
    let has_known_callers =
        function.is_local() && !function.is_address_taken() || kernels::is_kernel_body(function);
    if !has_known_callers || function.users().nth(MAX_VALUES_TRACED).is_some() {
        return None;
    }
    let arguments = function.calls().map(|call| call.arguments().get(index as usize).copied());
    arguments.collect::<Option<Vec<_>>>().filter(|arguments| !arguments.is_empty())
}
