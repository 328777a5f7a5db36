//! AMDGPU's back end turns a `printf` into a record in the runtime's buffer, and asks `__printf_alloc` for
//! the room.
//!
//! ```c
//! struct buffer { uint32_t used, capacity; char records[]; };
//! ```

use inkwell::AtomicOrdering::Monotonic;
use inkwell::GlobalVisibility;
use inkwell::IntPredicate::{NE, ULE};
use inkwell::module::{Linkage, Module};

use crate::device::amdgpu::Launch;
use crate::llvm::{Builder, Function, ModuleExt, Opcode, Synchronization, Type, Value};

const ALLOCATOR: &str = "__printf_alloc";
const GLOBAL_SPACE: u32 = 1;
// Offsets in the buffer. `used` is at its start.
const CAPACITY_OFFSET: u32 = 4;
const RECORDS_OFFSET: u32 = 8;

/// Defines `__printf_alloc`, for the CPU of `caller`, which is a function that prints.
/// A definition that the module has already stays.
pub fn define_allocator<'c>(module: &Module<'c>, caller: Function<'c>) {
    let context = module.get_context();
    let pointer = Type::pointer(context, GLOBAL_SPACE);
    let ty = pointer.function(&[Type::int(context, 32)]);
    let symbol = module.symbol_or_declare(ALLOCATOR, ty, drop);
    let Some(allocator) = symbol.as_function() else { return };
    if !allocator.is_declaration() || allocator.value_type() != ty {
        return;
    }
    // It has no caller yet, so the optimiser would drop an internal one.
    allocator.global().set_linkage(Linkage::WeakODR);
    allocator.global().set_visibility(GlobalVisibility::Hidden);
    allocator.add_flag("nounwind");
    allocator.inherit_target_from(caller);

    let builder = Builder::in_new_body(allocator);
    // Where the pointer to the buffer is among the kernel's implicit arguments.
    let offset = match Launch::of(module) {
        Launch::Hsa => 72,
        Launch::HsaBeforeV5 => 24,
        // Mesa passes no buffer, so `printf` fails as it does with a full one.
        Launch::Mesa => return builder.ret(pointer.zero()),
    };
    let implicit_arguments = builder.intrinsic("llvm.amdgcn.implicitarg.ptr", &[], &[]);
    let buffer = builder.load(pointer, byte_address(&builder, implicit_arguments, builder.i32(offset)), 8);
    let size = allocator.parameters().next().expect("the type has one");
    builder.ret(reserve(&builder, buffer, size));
}

/// The back end leaves out the NUL of a string that fills its last word, and so misplaces all that follows.
/// Such a string gets one more character, and its `conversion` a precision that hides it.
pub fn pad_string<'c>(module: &Module<'c>, conversion: &mut Vec<u8>, string: &mut Value<'c>) {
    let Some(text) = string.constant_string().filter(|text| !text.is_empty() && text.len() % 4 == 0) else {
        return;
    };
    let space = string.ty().address_space().expect("a string is a pointer");
    *string = module.new_string(&[&text[..], b" "].concat(), space).value();

    let without_specifier = String::from_utf8_lossy(&conversion[..conversion.len() - 1]);
    let (head, precision) = match without_specifier.split_once('.') {
        // A lone point means a precision of zero.
        Some((head, digits)) => (head, format!("0{digits}").parse().unwrap_or(usize::MAX)),
        None => (&*without_specifier, usize::MAX),
    };
    *conversion = format!("{head}.{}s", precision.min(text.len())).into_bytes();
}

/// The address of `size` new bytes, or null if the buffer is too full.
///
/// `used` must never count a record that was not written. So it grows by a compare-and-exchange loop, which
/// changes it only if the record fits, and not by an atomic addition.
fn reserve<'c>(builder: &Builder<'c>, buffer: Value<'c>, size: Value<'c>) -> Value<'c> {
    let word = builder.int_type(32);
    let extend = |value| builder.resize(value, builder.int_type(64), false);
    let sync = Synchronization { ordering: Monotonic, scope: "agent" };
    let capacity = builder.load(word, byte_address(builder, buffer, builder.i32(CAPACITY_OFFSET)), 4);
    let first_used = builder.atomic_load(word, buffer, 4, sync);
    let last = builder.do_while(&[first_used], |phis| {
        let used = phis[0];
        let end = builder.binary(Opcode::LLVMAdd, extend(used), extend(size));
        let fits = builder.icmp(ULE, end, extend(capacity));
        let seen = builder.if_then(fits, &[used], || {
            let new_used = builder.resize(end, word, false);
            vec![builder.compare_exchange(buffer, used, new_used, sync, Monotonic).0]
        })[0];
        let lost_race = builder.icmp(NE, seen, used);
        (vec![seen, fits], lost_race)
    });
    let (start, fits) = (last[0], last[1]);
    let records = byte_address(builder, buffer, builder.i32(RECORDS_OFFSET));
    builder.select(fits, byte_address(builder, records, extend(start)), buffer.ty().zero())
}

fn byte_address<'c>(builder: &Builder<'c>, base: Value<'c>, offset: Value<'c>) -> Value<'c> {
    builder.element_address(builder.int_type(8), base, offset)
}
