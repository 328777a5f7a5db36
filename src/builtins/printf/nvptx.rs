//! CUDA's driver supplies `vprintf`, which takes the operands in memory, each aligned to its size.

use crate::llvm::{Builder, Effects, ModuleExt, Opcode, Target, Type, Value};

/// The driver ignores any further ones.
pub const MAX_OPERANDS: usize = 32;
const GLOBAL_SPACE: u32 = 1;

/// Returns a negative number on failure.
pub fn call_vprintf<'c>(builder: &Builder<'c>, format: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
    let module = builder.module();
    let (mut placed, mut end) = (Vec::new(), 0u32);
    for &operand in operands {
        let operand =
            if operand.ty().address_space().is_some() { generic(builder, operand) } else { operand };
        let size = Target::of(&module).size_of(operand.ty()).max(1) as u32;
        let offset = end.next_multiple_of(size);
        placed.push((operand, offset));
        end = offset + size;
    }
    let buffer = builder.alloca(builder.int_type(64).array(end.div_ceil(8).max(1)));
    for (operand, offset) in placed {
        let address = builder.element_address(builder.int_type(8), buffer, builder.i32(offset));
        builder.store(operand, address, 1 << (offset | 8).trailing_zeros());
    }
    let arguments = [generic(builder, format), generic(builder, buffer)];
    let call = builder
        .call_external("vprintf", builder.int_type(32), &arguments, |new| Effects::OPAQUE.give_to(new));
    call.ensure_debug_location();
    call.value()
}

/// The host reads the strings later, so a literal goes where CUDA's own are: in global memory.
fn generic<'c>(builder: &Builder<'c>, pointer: Value<'c>) -> Value<'c> {
    let literal = pointer.constant_string().filter(|_| pointer.ty().address_space() != Some(GLOBAL_SPACE));
    let pointer = literal.map_or(pointer, |text| builder.module().new_string(&text, GLOBAL_SPACE).value());
    builder.cast(Opcode::LLVMAddrSpaceCast, pointer, Type::pointer(builder.context(), 0))
}
