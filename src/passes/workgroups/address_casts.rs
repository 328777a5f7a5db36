//! Answers the calls of `to_global`, `to_local` and `to_private` whose pointer has no known origin. The ranges of
//! local and private memory are known here, so the address itself tells.

use inkwell::IntPredicate::ULE;

use crate::device::origin::cast_destination;
use crate::device::work_item::Geometry;
use crate::llvm::{Builder, Call, Function, Opcode, Target};
use crate::signature::Space;

pub fn casts_in(work_item: Function) -> Vec<(Call, Space)> {
    let with_destination = |call| Some((call, cast_destination(&Call::callee(call).raw_name())?));
    work_item.calls_made().filter_map(with_destination).collect()
}

/// `private_bytes` is the size of the batch's memory, which must hold all of the function's stack slots.
pub fn resolve(work_item: Function, private_bytes: u64, target: Target) {
    for (call, wanted) in casts_in(work_item) {
        let call = call.without_unwinding();
        let builder = Builder::before(call.value());
        let size = builder.int_type(target.pointer_bits());
        let pointer = call.arguments()[0];
        let address = |pointer| builder.cast(Opcode::LLVMPtrToInt, pointer, size);
        // The end counts too, since a pointer may be one past an array. A gap follows each range.
        let is_within = |start: Geometry, bytes| {
            let offset =
                builder.binary(Opcode::LLVMSub, address(pointer), address(start.parameter_of(work_item)));
            builder.icmp(ULE, offset, bytes)
        };
        let is_local = is_within(Geometry::LocalMemory, Geometry::LocalBytes.parameter_of(work_item));
        let is_private = is_within(Geometry::BatchMemory, size.const_int(private_bytes.into()));
        let (cast, null) = (builder.cast(Opcode::LLVMAddrSpaceCast, pointer, call.ty()), call.ty().zero());
        call.replace_all_uses_with(match wanted {
            Space::Local => builder.select(is_local, cast, null),
            Space::Private => builder.select(is_private, cast, null),
            _ => builder.select(builder.binary(Opcode::LLVMOr, is_local, is_private), null, cast),
        });
        call.erase();
    }
}
