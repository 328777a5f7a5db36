//! Infers the address space that a generic pointer points into, by tracing the pointer back to the objects
//! that it is derived from. That address space is the pointer's *origin*.

use std::collections::HashSet;

use super::kernels::{self, is_work_group_variable};
use super::pointer_slots::{PointerSlot, slot_at};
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

/// The address space that `pointer` is sure to point into, unless it is null. `None` if that is unknown, or
/// if it depends on the path that the program takes.
pub fn origin(pointer: Value) -> Option<Space> {
    let mut found = None;
    let mut worklist = vec![pointer];
    let mut visited = HashSet::new();
    let mut values_traced = 0;
    while let Some(value) = worklist.pop() {
        if !visited.insert(value) || value.is_null() || value.is_undefined() {
            continue;
        }
        if let Some(space) = evident_space(value) {
            if found.is_some_and(|earlier| earlier != space) {
                return None;
            }
            found = Some(space);
        } else {
            let sources = sources(value)?;
            values_traced += sources.len();
            if values_traced > MAX_VALUES_TRACED {
                return None;
            }
            worklist.extend(sources);
        }
    }
    found
}

/// The address space of a pointer that needs no tracing: a variable, a kernel's parameter, the result of
/// `to_global` and the like, or a pointer whose type has the address space.
pub fn evident_space(pointer: Value) -> Option<Space> {
    if pointer.opcode() == Some(Opcode::LLVMAlloca) {
        return Some(Space::Private);
    }
    // All targets that number their address spaces agree on these two.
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
    let kernel_parameters = kernels::parameters(function)?;
    Some(kernel_parameters[index as usize].space)
}

/// The pointers that `pointer` is directly derived from, if they are all known.
fn sources(pointer: Value) -> Option<Vec<Value>> {
    match pointer.opcode() {
        Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast | Opcode::LLVMBitCast) => {
            Some(vec![pointer.operand(0)?])
        }
        // The first operand is the condition.
        Some(Opcode::LLVMSelect) => Some(pointer.operands().skip(1).collect()),
        Some(Opcode::LLVMPHI) => Some(pointer.operands().collect()),
        Some(Opcode::LLVMLoad) => {
            let slot = slot_at(pointer.operand(0)?)?;
            if has_too_many_users(slot) {
                return None;
            }
            Some(PointerSlot::of(slot)?.contents())
        }
        Some(_) => None,
        None => arguments_for(pointer),
    }
}

/// The argument that each call passes for `parameter`, if there are calls and they are all known.
fn arguments_for(parameter: Value) -> Option<Vec<Value>> {
    let (function, index) = parameter.as_parameter()?;
    let are_all_calls_visible = function.is_local() && !function.is_address_taken();
    // A kernel's body may have callers in other modules. But a kernel takes no generic pointers, so they pass
    // the same address spaces as the kernel itself does.
    if !are_all_calls_visible && !kernels::is_kernel_body(function) {
        return None;
    }
    if has_too_many_users(function.value()) {
        return None;
    }
    let mut arguments = Vec::new();
    for call in function.calls() {
        arguments.push(*call.arguments().get(index as usize)?);
    }
    if arguments.is_empty() { None } else { Some(arguments) }
}

/// Takes bounded time, however many users there are.
fn has_too_many_users(value: Value) -> bool {
    value.users().nth(MAX_VALUES_TRACED).is_some()
}
