//! `to_global`, `to_local` and `to_private`: the pointer in that space, or null if it points elsewhere.

use std::collections::HashSet;

use crate::llvm::{Builder, Call, Convention, Family, Function, Opcode, Type, Value};
use crate::passes::calls::{Verdict, replace_calls};
use crate::passes::kernels::is_work_group_variable;
use crate::passes::{Error, Result, Run};
use crate::signature::Space;

/// Keeps the search for a pointer's origin from growing with the size of the function.
const MAX_VALUES_TRACED: usize = 1000;

fn wanted_space(name: &str) -> Option<Space> {
    match name {
        "__to_global" => Some(Space::Global),
        "__to_local" => Some(Space::Local),
        "__to_private" => Some(Space::Private),
        _ => None,
    }
}

pub fn is_cast(name: &str) -> bool {
    wanted_space(name).is_some()
}

pub fn check(cast: Function) -> Result<()> {
    let ty = cast.value_type();
    let maps_pointers =
        matches!(&ty.parts()[..], [to, from] if to.address_space().and(from.address_space()).is_some());
    if !maps_pointers {
        return Err(
            format!("{} must take a pointer and return one, but is declared as {ty}", cast.name()).into()
        );
    }
    if cast.is_address_taken() || cast.calls().any(|call| call.called_type() != ty) {
        return Err(Error::from(format!("{} may only be called, and as it is declared", cast.name())));
    }
    Ok(())
}

pub fn resolve(run: &Run) -> Result<bool> {
    let recognise =
        |function: Function| wanted_space(&function.name()).map_or(Verdict::Unknown, Verdict::Replace);
    replace_calls(run, recognise, |&wanted, builder, call| Ok(Some(lower(run, wanted, builder, call))))
}

fn lower<'c>(run: &Run<'_, 'c>, wanted: Space, builder: &Builder<'c>, call: Call<'c>) -> Value<'c> {
    let pointer = call.arguments()[0];
    let cast = || builder.cast(Opcode::LLVMAddrSpaceCast, pointer, call.ty());
    let family = run.target.family;
    // AMDGPU's null is not zero in every space, but it is what the generic null casts to.
    let null = match family {
        Family::Amdgpu => builder.cast(Opcode::LLVMAddrSpaceCast, pointer.ty().zero(), call.ty()),
        _ => call.ty().zero(),
    };
    let test = |intrinsic: &str| builder.intrinsic(intrinsic, &[], &[pointer]);
    let is_in_space = match (origin(pointer), family, wanted) {
        (Some(space), _, _) => return if space == wanted { cast() } else { null },
        // One memory holds all spaces, so any pointer can be cast.
        (None, Family::Cpu, _) => return cast(),
        (None, Family::Spir, _) => return explicit_cast(wanted, builder, pointer, call.ty()),
        (None, Family::Nvptx, Space::Global) => test("llvm.nvvm.isspacep.global"),
        (None, Family::Nvptx, Space::Local) => test("llvm.nvvm.isspacep.shared"),
        (None, Family::Nvptx, _) => test("llvm.nvvm.isspacep.local"),
        (None, Family::Amdgpu, Space::Local) => test("llvm.amdgcn.is.shared"),
        (None, Family::Amdgpu, Space::Private) => test("llvm.amdgcn.is.private"),
        (None, Family::Amdgpu, _) => {
            let elsewhere =
                builder.binary(Opcode::LLVMOr, test("llvm.amdgcn.is.shared"), test("llvm.amdgcn.is.private"));
            return builder.select(elsewhere, null, cast());
        }
    };
    builder.select(is_in_space, cast(), null)
}

/// SPIR-V's own instruction for the job, as its back ends spell it.
fn explicit_cast<'c>(wanted: Space, builder: &Builder<'c>, pointer: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (suffix, storage_class) = match wanted {
        Space::Global => ("Global", 5),
        Space::Local => ("Local", 4),
        _ => ("Private", 7),
    };
    let name = format!("__spirv_GenericCastToPtrExplicit_To{suffix}");
    let name = format!("_Z{}{name}PU3AS4vi", name.len());
    let arguments = [pointer, builder.i32(storage_class)];
    builder.call_external(&name, to, &arguments, |new| new.set_convention(Convention::SPIR_FUNC)).value()
}

/// The space that a generic pointer is sure to point into.
fn origin(pointer: Value) -> Option<Space> {
    let (mut pending, mut seen, mut found) = (vec![pointer], HashSet::new(), None);
    while let Some(value) = pending.pop() {
        if seen.len() + pending.len() > MAX_VALUES_TRACED {
            return None;
        }
        if !seen.insert(value) {
            continue;
        }
        match space_of(value) {
            Some(space) if found.replace(space).is_some_and(|earlier| earlier != space) => return None,
            Some(_) => {}
            None => pending.extend(sources(value)?),
        }
    }
    found
}

fn space_of(pointer: Value) -> Option<Space> {
    // All targets that number the spaces, and `kernel_arg_addr_space`, agree on these two.
    let numbered = |number| match number {
        1 => Some(Space::Global),
        3 => Some(Space::Local),
        _ => None,
    };
    if pointer.opcode() == Some(Opcode::LLVMAlloca) {
        return Some(Space::Private);
    }
    if let Some(space) = numbered(pointer.ty().address_space()?.into()) {
        return Some(space);
    }
    if let Some(variable) = pointer.as_symbol() {
        return Some(if is_work_group_variable(variable) { Space::Local } else { Space::Global });
    }
    let kernel = pointer.parent_function()?;
    let index = kernel.parameters().position(|parameter| parameter == pointer)?;
    numbered(kernel.attachment("kernel_arg_addr_space")?.operands().get(index)?.as_int()?)
}

/// The pointers that `pointer` is derived from, if they are all known.
fn sources(pointer: Value) -> Option<Vec<Value>> {
    match pointer.opcode() {
        Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast | Opcode::LLVMBitCast) => {
            Some(vec![pointer.operand(0)?])
        }
        Some(Opcode::LLVMSelect) => Some(pointer.operands().skip(1).collect()),
        Some(Opcode::LLVMPHI) => Some(pointer.operands().collect()),
        Some(Opcode::LLVMLoad) => stored_values(pointer.operand(0)?),
        Some(_) => None,
        None => {
            let function = pointer
                .parent_function()
                .filter(|function| function.is_local() && !function.is_address_taken())?;
            let index = function.parameters().position(|parameter| parameter == pointer)?;
            function.calls().map(|call| call.arguments().get(index).copied()).collect()
        }
    }
}

/// All that is ever stored in a local variable whose address goes nowhere else.
fn stored_values(slot: Value) -> Option<Vec<Value>> {
    let mut stored = Vec::new();
    for user in Some(slot).filter(|slot| slot.opcode() == Some(Opcode::LLVMAlloca))?.users() {
        match user.opcode()? {
            Opcode::LLVMStore => stored.push(user.operand(0).filter(|&value| value != slot)?),
            Opcode::LLVMLoad => {}
            _ if user.as_call()?.callee().raw_name().starts_with(b"llvm.lifetime.") => {}
            _ => return None,
        }
    }
    Some(stored)
}
