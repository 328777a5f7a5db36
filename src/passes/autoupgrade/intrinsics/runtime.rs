//! Memory, non-local jumps, trampolines and debug markers.

use super::{Row, Site};
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, System, Type, Value, legacy};

pub const ROWS: &[Row] = &[
    Row::effect("memcpy memmove", "void (pointer, pointer, iN, i32)", |b, x| {
        fill_or_copy(b, x, &[x[0], x[1]])
    }),
    Row::effect("memset", "void (pointer, i8, iN, i32)", |b, x| fill_or_copy(b, x, &[x[0]])),
    Row::effect("prefetch", "void (pointer, constant, constant)", |b, x| {
        let [access, locality] = [x[1], x[2]].map(|operand| b.resize(operand, b.int_type(32), false));
        let data_cache = b.i32(1);
        legacy::call_on_pointer(b, "llvm.prefetch", &[x[0], access, locality, data_cache]);
    }),
    // What the text rewriter makes of the instructions of these names.
    Row::value("instruction.malloc", "ptr (ptr, i32, constant)", allocate),
    Row::effect("instruction.free", "void (ptr)", |b, x| {
        b.call_external("free", x.call.ty(), &[x[0]], drop);
    }),
    Row::value("setjmp", "i32 (ptr)", |b, x| jump(b, x, "setjmp", "returns_twice")),
    Row::value("sigsetjmp", "i32 (ptr, i32)", |b, x| {
        // In glibc `sigsetjmp` is only a macro; musl has both names.
        let is_linux = matches!(x.run.target.system, System::Linux | System::Unknown);
        jump(b, x, if is_linux { "__sigsetjmp" } else { "sigsetjmp" }, "returns_twice")
    }),
    Row::effect("longjmp siglongjmp", "void (ptr, i32)", |b, x| {
        jump(b, x, x.name, "noreturn");
    }),
    Row::value("init.trampoline", "ptr (ptr, ptr, ptr)", |b, x| {
        legacy::call_on_pointer(b, "llvm.init.trampoline", &x.arguments);
        legacy::call_on_pointer(b, "llvm.adjust.trampoline", &[x[0]])
    }),
    Row::effect(
        "dbg.stoppoint dbg.func.start dbg.region.start dbg.region.end dbg.declare",
        "void (...)",
        |_, _| {},
    ),
];

/// The last operand is an alignment that holds for all the `pointers`; 0 promises nothing.
fn fill_or_copy<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, pointers: &[Value<'c>]) {
    let overloads: Vec<_> = pointers.iter().chain([&x[2]]).map(|value| value.ty()).collect();
    let is_volatile = b.int_type(1).zero();
    let call = b.intrinsic(&format!("llvm.{}", x.name), &overloads, &[x[0], x[1], x[2], is_volatile]);
    if let (Some(call), Some(alignment @ 2..)) = (call.as_call(), x[3].as_const_int()) {
        (0..pointers.len() as u32)
            .for_each(|index| legacy::align_argument(call, index, 1 << alignment.trailing_zeros()));
    }
}

/// The operands are the address of element 1 of an array at null, a count, and an alignment.
fn allocate<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    let pointer_size = x.run.target.size_of(x.call.ty());
    let size_t = Type::int(b.context(), pointer_size as u32 * 8);
    let size = b.binary(LLVMMul, b.cast(LLVMPtrToInt, x[0], size_t), b.resize(x[1], size_t, false));
    let call = |name, arguments: &[_]| b.call_external(name, x.call.ty(), arguments, drop).value();
    match x[2].as_const_int().filter(|&alignment| alignment > 2 * pointer_size).map(i128::from) {
        None => call("malloc", &[size]),
        Some(alignment) => {
            let padded = b.binary(LLVMAdd, size, size_t.const_int(alignment - 1));
            call(
                "aligned_alloc",
                &[size_t.const_int(alignment), b.binary(LLVMAnd, padded, size_t.const_int(-alignment))],
            )
        }
    }
}

fn jump<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, function: &str, attribute: &str) -> Value<'c> {
    let call = b.call_external(function, x.call.ty(), &x.arguments, drop);
    call.add_flag(attribute);
    call.value()
}
