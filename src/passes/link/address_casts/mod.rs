//! `to_global`, `to_local` and `to_private`: the pointer in that space, or null if it points elsewhere.

mod cpu;
mod tags;

use crate::device::origin::{cast_destination, origin};
use crate::emit::calls::{Action, replace_calls};
use crate::llvm::{Builder, Call, Convention, Family, Function, Opcode, Type, Value};
use crate::pass_api::{Error, Result, Run};
use crate::signature::Space;

pub fn is_cast(name: &str) -> bool {
    cast_destination(name.as_bytes()).is_some()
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
    if run.target.family == Family::Cpu {
        return Ok(cpu::resolve(run));
    }
    let recognise =
        |function: Function| cast_destination(&function.raw_name()).map_or(Action::Ignore, Action::Replace);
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
        (None, Family::Cpu, _) => unreachable!("a CPU's casts are resolved apart"),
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
