//! AMDGPU's back end turns a `printf` into a record in the runtime's buffer, and asks `__printf_alloc` for the
//! room.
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

/// `caller` is a function that prints. A definition that the module has already stays.
pub fn define_allocator<'c>(module: &Module<'c>, caller: Function<'c>) {
    let context = module.get_context();
    let pointer = Type::pointer(context, GLOBAL_SPACE);
    let ty = pointer.function(&[Type::int(context, 32)]);
    let symbol = module.symbol_or_declare(ALLOCATOR, ty, drop);
    let Some(allocator) = symbol.as_function().filter(|it| it.is_declaration() && it.value_type() == ty)
    else {
        return;
    };
    // It has no caller yet, so the optimiser would drop an internal one.
    allocator.global().set_linkage(Linkage::WeakODR);
    allocator.global().set_visibility(GlobalVisibility::Hidden);
    allocator.add_flag("nounwind");
    allocator.inherit_target_from(caller);

    let builder = Builder::in_new_body(allocator);
    let hidden_printf_buffer = match Launch::of(module) {
        Launch::Hsa => 72,
        Launch::HsaBeforeV5 => 24,
        // Mesa passes no buffer, so `printf` fails as it does with a full one.
        Launch::Mesa => return builder.ret(pointer.zero()),
    };
    let hidden = builder.intrinsic("llvm.amdgcn.implicitarg.ptr", &[], &[]);
    let buffer = builder.load(pointer, at(&builder, hidden, builder.i32(hidden_printf_buffer)), 8);
    let size = allocator.parameters().next().expect("the type has one");
    builder.ret(reserve(&builder, buffer, size));
}

/// The back end leaves out the NUL of a string that fills its last word, and so misplaces all that follows. Such
/// a string gets one more character, and its `conversion` a precision that hides it.
pub fn pad_string<'c>(module: &Module<'c>, conversion: &mut Vec<u8>, string: &mut Value<'c>) {
    let Some(text) = string.constant_string().filter(|text| !text.is_empty() && text.len() % 4 == 0) else {
        return;
    };
    let space = string.ty().address_space().expect("a string is a pointer");
    *string = module.new_string(&[&text[..], b" "].concat(), space).value();

    let layout = String::from_utf8_lossy(&conversion[..conversion.len() - 1]);
    let (head, precision) = match layout.split_once('.') {
        Some((head, digits)) => (head, format!("0{digits}").parse().unwrap_or(usize::MAX)),
        None => (&*layout, usize::MAX),
    };
    *conversion = format!("{head}.{}s", precision.min(text.len())).into_bytes();
}

/// Null if the buffer is too full. `used` must never count a record that was not written.
fn reserve<'c>(builder: &Builder<'c>, buffer: Value<'c>, size: Value<'c>) -> Value<'c> {
    let (word, wide) = (builder.int_type(32), |value| builder.resize(value, builder.int_type(64), false));
    let sync = Synchronization { ordering: Monotonic, scope: "agent" };
    let capacity = builder.load(word, at(builder, buffer, builder.i32(4)), 4);
    let last = builder.do_while(&[builder.atomic_load(word, buffer, 4, sync)], |current| {
        let used = current[0];
        let end = builder.binary(Opcode::LLVMAdd, wide(used), wide(size));
        let fits = builder.icmp(ULE, end, wide(capacity));
        let exchange = || {
            vec![builder.compare_exchange(buffer, used, builder.resize(end, word, false), sync, Monotonic).0]
        };
        let seen = builder.if_then(fits, &[used], exchange)[0];
        (vec![seen, fits], builder.icmp(NE, seen, used))
    });
    let record = at(builder, at(builder, buffer, builder.i32(8)), wide(last[0]));
    builder.select(last[1], record, buffer.ty().zero())
}

fn at<'c>(builder: &Builder<'c>, base: Value<'c>, offset: Value<'c>) -> Value<'c> {
    builder.element_address(builder.int_type(8), base, offset)
}
