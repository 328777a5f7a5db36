//! Lowers the casts on NVPTX, AMDGPU and SPIR-V, which can test a pointer's address space at run time.

use crate::device::origin::{cast_destination, origin};
use crate::emit::calls::{Action, replace_calls};
use crate::llvm::{Builder, Call, Convention, Family, Function, Opcode, Type, Value};
use crate::pass_api::{Result, Run};
use crate::signature::Space;

/// Returns whether the module changed.
pub fn lower_all(run: &Run) -> Result<bool> {
    let recognise = |function: Function| match cast_destination(&function.raw_name()) {
        Some(destination) => Action::Replace(destination),
        None => Action::Ignore,
    };
    let family = run.target.family;
    replace_calls(run, recognise, |&destination, builder, call| {
        Ok(Some(lower(builder, call, destination, family)))
    })
}

fn lower<'c>(builder: &Builder<'c>, call: Call<'c>, destination: Space, family: Family) -> Value<'c> {
    let pointer = call.arguments()[0];
    let cast = || builder.cast(Opcode::LLVMAddrSpaceCast, pointer, call.ty());
    // AMDGPU's null is not zero in every address space, but it is always what the generic null casts to.
    let null = match family {
        Family::Amdgpu => builder.cast(Opcode::LLVMAddrSpaceCast, pointer.ty().zero(), call.ty()),
        _ => call.ty().zero(),
    };
    if let Some(space) = origin(pointer) {
        return if space == destination { cast() } else { null };
    }

    let test = |intrinsic: &str| builder.intrinsic(intrinsic, &[], &[pointer]);
    let is_in_destination = match (family, destination) {
        (Family::Nvptx, Space::Global) => test("llvm.nvvm.isspacep.global"),
        (Family::Nvptx, Space::Local) => test("llvm.nvvm.isspacep.shared"),
        (Family::Nvptx, _) => test("llvm.nvvm.isspacep.local"),
        (Family::Amdgpu, Space::Local) => test("llvm.amdgcn.is.shared"),
        (Family::Amdgpu, Space::Private) => test("llvm.amdgcn.is.private"),
        (Family::Amdgpu, _) => {
            // There is no test for global memory, so a pointer is global if it is neither of the others.
            let is_local = test("llvm.amdgcn.is.shared");
            let is_private = test("llvm.amdgcn.is.private");
            let is_elsewhere = builder.binary(Opcode::LLVMOr, is_local, is_private);
            return builder.select(is_elsewhere, null, cast());
        }
        (Family::Spir, _) => return spirv_explicit_cast(builder, pointer, destination, call.ty()),
        (Family::Cpu, _) => unreachable!("a CPU's casts have a lowering of their own"),
    };
    builder.select(is_in_destination, cast(), null)
}

/// Calls the function that SPIR-V's producers translate to `OpGenericCastToPtrExplicit`.
fn spirv_explicit_cast<'c>(
    builder: &Builder<'c>,
    pointer: Value<'c>,
    destination: Space,
    result_type: Type<'c>,
) -> Value<'c> {
    // The numbers are SPIR-V's storage classes CrossWorkgroup, Workgroup and Function.
    let (suffix, storage_class) = match destination {
        Space::Global => ("Global", 5),
        Space::Local => ("Local", 4),
        _ => ("Private", 7),
    };
    let name = format!("__spirv_GenericCastToPtrExplicit_To{suffix}");
    // The parameters are `(generic void *, int)`.
    let symbol = format!("_Z{}{name}PU3AS4vi", name.len());
    let arguments = [pointer, builder.i32(storage_class)];
    let set_convention = |declaration: Function| declaration.set_convention(Convention::SPIR_FUNC);
    builder.call_external(&symbol, result_type, &arguments, set_convention).value()
}
