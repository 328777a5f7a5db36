//! CUDA's driver supplies `vprintf`, which takes the operands in memory, each aligned to its size.

use crate::llvm::{Builder, Effects, ModuleExt, Opcode, Target, Type, Value};

/// How many operands one call may have. The driver ignores any further ones.
pub const MAX_OPERANDS: usize = 32;
const GLOBAL_SPACE: u32 = 1;

/// Returns a negative number on failure.
pub fn call_vprintf<'c>(builder: &Builder<'c>, format: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
    let module = builder.module();
    let mut placed = Vec::new();
    let mut end = 0u32;
    for &operand in operands {
        let is_pointer = operand.ty().address_space().is_some();
        let operand = if is_pointer { to_generic_pointer(builder, operand) } else { operand };
        let size = Target::of(&module).size_of(operand.ty()).max(1) as u32;
        let offset = end.next_multiple_of(size);
        placed.push((operand, offset));
        end = offset + size;
    }
    let buffer = builder.alloca(builder.int_type(64).array(end.div_ceil(8).max(1)));
    for (operand, offset) in placed {
        let address = builder.element_address(builder.int_type(8), buffer, builder.i32(offset));
        // The greatest power of two that divides the offset, up to the buffer's own alignment of 8.
        let alignment = 1 << offset.trailing_zeros().min(3);
        builder.store(operand, address, alignment);
    }
    let arguments = [to_generic_pointer(builder, format), to_generic_pointer(builder, buffer)];
    let call = builder
        .call_external("vprintf", builder.int_type(32), &arguments, |new| Effects::OPAQUE.give_to(new));
    call.ensure_debug_location();
    call.value()
}

/// The host reads the strings later, so a literal is first copied to where CUDA's own are: global memory.
fn to_generic_pointer<'c>(builder: &Builder<'c>, mut pointer: Value<'c>) -> Value<'c> {
    if pointer.ty().address_space() != Some(GLOBAL_SPACE)
        && let Some(text) = pointer.constant_string()
    {
        pointer = builder.module().new_string(&text, GLOBAL_SPACE).value();
    }
    builder.cast(Opcode::LLVMAddrSpaceCast, pointer, Type::pointer(builder.context(), 0))
}
