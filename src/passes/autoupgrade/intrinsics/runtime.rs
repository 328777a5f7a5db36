//! Memory, non-local jumps, trampolines and debug markers.

use super::row::{Row, Site};
use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::{Opcode, System, Value, legacy};

const DEBUG_MARKERS: &str = "dbg.stoppoint dbg.func.start dbg.region.start dbg.region.end dbg.declare";

pub const ROWS: &[Row] = &[
    Row::void("memcpy memmove", "void (pointer, pointer, iN, i32)", |x| memory_intrinsic(x, 2)),
    Row::void("memset", "void (pointer, i8, iN, i32)", |x| memory_intrinsic(x, 1)),
    Row::void("prefetch", "void (pointer, constant, constant)", prefetch),
    // The text rewriter turns the `malloc` and `free` instructions into calls to these placeholders.
    Row::value("instruction.malloc", "ptr (ptr, i32, constant)", malloc),
    Row::void("instruction.free", "void (ptr)", free),
    Row::value("setjmp", "i32 (ptr)", |x| call_with_attribute(x, "setjmp", "returns_twice")),
    Row::value("sigsetjmp", "i32 (ptr, i32)", sigsetjmp),
    Row::void("longjmp siglongjmp", "void (ptr, i32)", longjmp),
    Row::value("init.trampoline", "ptr (ptr, ptr, ptr)", init_trampoline),
    // The debug info that these refer to is dropped, so they become nothing.
    Row::void(DEBUG_MARKERS, "void (...)", |_| {}),
];

/// `memcpy`, `memmove` and `memset`, whose first `pointer_count` arguments are pointers. Their alignment was
/// an argument, and is now an attribute:
///
/// ```text
/// @llvm.memcpy.i32(ptr %to, ptr %from, i32 %size, i32 4)
/// @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 %size, i1 false)
/// ```
fn memory_intrinsic(site: &Site, pointer_count: usize) {
    let size = site[2];
    let mut overloads: Vec<_> = site.arguments[..pointer_count].iter().map(|pointer| pointer.ty()).collect();
    overloads.push(size.ty());
    let is_volatile = site.builder.int_type(1).zero();
    let name = format!("llvm.{}", site.name);
    let call = site.builder.intrinsic(&name, &overloads, &[site[0], site[1], size, is_volatile]);

    // An alignment of 0 or 1 promises nothing.
    if let Some(call) = call.as_call()
        && let Some(alignment @ 2..) = site[3].as_const_int()
    {
        // The attribute must be a power of two, so it gets the largest that divides the old alignment.
        let power_of_two = 1 << alignment.trailing_zeros();
        for index in 0..pointer_count as u32 {
            legacy::align_argument(call, index, power_of_two);
        }
    }
}

/// Today's intrinsic has a fourth argument, which chooses between the instruction and data caches.
fn prefetch(site: &Site) {
    let i32_type = site.builder.int_type(32);
    let is_write = site.ir_expr(1).zext_or_trunc(i32_type).value;
    let locality = site.ir_expr(2).zext_or_trunc(i32_type).value;
    let data_cache = site.builder.i32(1);
    legacy::call_on_pointer(site.builder, "llvm.prefetch", &[site[0], is_write, locality, data_cache]);
}

/// The arguments are an element's size, a count of elements, and an alignment. The size comes as a pointer,
/// `getelementptr (T, ptr null, i32 1)`, because the text rewriter does not know the sizes of types.
fn malloc<'a>(site: &Site<'a>) -> Value<'a> {
    let builder = site.builder;
    let pointer_type = site.result_type();
    let pointer_size = site.target.size_of(pointer_type);
    let size_t = builder.int_type(pointer_size as u32 * 8);
    let element_size = IrExpr::new(builder, builder.cast(Opcode::LLVMPtrToInt, site[0], size_t));
    let size = element_size * site.ir_expr(1).zext_or_trunc(size_t);

    // C's `malloc` aligns to twice the size of a pointer.
    let alignment = site[2].as_const_int().unwrap_or(0);
    if alignment <= 2 * pointer_size {
        return site.call_library("malloc", pointer_type, &[size.value]).value();
    }
    // `aligned_alloc` needs a size that is a multiple of the alignment.
    let alignment = i128::from(alignment);
    let rounded_up = (size + size.const_int(alignment - 1)) & size.const_int(-alignment);
    site.call_library("aligned_alloc", pointer_type, &[size_t.const_int(alignment), rounded_up.value]).value()
}

fn free(site: &Site) {
    site.call_library("free", site.result_type(), &site.arguments);
}

fn sigsetjmp<'a>(site: &Site<'a>) -> Value<'a> {
    // In glibc, `sigsetjmp` is only a macro for `__sigsetjmp`. musl has both names.
    let is_linux = matches!(site.target.system, System::Linux | System::Unknown);
    let function = if is_linux { "__sigsetjmp" } else { "sigsetjmp" };
    call_with_attribute(site, function, "returns_twice")
}

fn longjmp(site: &Site) {
    call_with_attribute(site, site.name, "noreturn");
}

/// Calls the C library's `function` with the intrinsic's arguments, and gives the call `attribute`.
fn call_with_attribute<'a>(site: &Site<'a>, function: &str, attribute: &str) -> Value<'a> {
    let call = site.call_library(function, site.result_type(), &site.arguments);
    call.add_flag(attribute);
    call.value()
}

/// The old intrinsic also returned the address to call, which now takes a second intrinsic.
fn init_trampoline<'a>(site: &Site<'a>) -> Value<'a> {
    legacy::call_on_pointer(site.builder, "llvm.init.trampoline", &site.arguments);
    legacy::call_on_pointer(site.builder, "llvm.adjust.trampoline", &[site[0]])
}
