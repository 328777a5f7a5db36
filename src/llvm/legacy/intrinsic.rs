//! Which intrinsics this LLVM has, and calls that the shared builder cannot make.

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;
use inkwell::module::Module;

use crate::llvm::{Builder, Call, Function, ModuleExt, Node, Type, Value};

/// What this LLVM makes of a function whose name starts with `llvm.`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Current,
    /// An intrinsic has this name, but not this type.
    Mismatched,
    Unknown,
}

pub fn standing(function: Function) -> Standing {
    if unsafe { LLVMGetIntrinsicID(function.value().0) } == 0 {
        Standing::Unknown
    } else if unsafe { super::ocl_fits_its_intrinsic(function.value().0) } {
        Standing::Current
    } else {
        Standing::Mismatched
    }
}

/// LLVM 16's parser binds a call to `llvm.prefetch` with three operands to today's declaration, which
/// has four. This gives such calls a declaration of their own type again, named `name`.
pub fn unbind_old_prefetches(module: &Module, name: &str) {
    let Some(current) = module.symbol("llvm.prefetch.p0") else { return };
    for call in current.calls().filter(|call| call.called_type() != current.value_type()).collect::<Vec<_>>()
    {
        super::redirect(call, module.symbol_or_declare(name, call.called_type(), drop), call.called_type());
    }
}

/// The type of the intrinsic `name`, if there is one and it is not overloaded.
pub fn intrinsic_type<'c>(context: ContextRef<'c>, name: &str) -> Option<Type<'c>> {
    let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
    (id != 0 && unsafe { LLVMIntrinsicIsOverloaded(id) } == 0)
        .then(|| Type::wrap(unsafe { LLVMIntrinsicGetType(context.raw(), id, std::ptr::null_mut(), 0) }))
}

/// The width of a type that x86 intrinsics have used for an integer vector register.
pub fn register_bits(ty: Type) -> Option<u32> {
    match ty.lanes() {
        Some(_) => ty.is_int().then(|| ty.bits()),
        None => (super::HAS_MMX_TYPE && ty.to_string() == "x86_mmx").then_some(64),
    }
}

/// Calls an intrinsic that newer majors overload on the type of its first argument.
pub fn call_on_pointer<'c>(builder: &Builder<'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
    let is_overloaded = intrinsic_type(builder.context(), name).is_none();
    builder.intrinsic(name, &[arguments[0].ty()][..usize::from(is_overloaded)], arguments)
}

pub fn align_argument(call: Call, index: u32, alignment: u32) {
    assert!(alignment.is_power_of_two(), "an alignment of {alignment}");
    unsafe { LLVMSetInstrParamAlignment(call.value().0, index + 1, alignment) }
}

pub fn store_nontemporal<'c>(builder: &Builder<'c>, value: Value<'c>, pointer: Value<'c>, alignment: u32) {
    let (context, store) = (builder.context(), builder.store(value, pointer, alignment));
    let one = Node::tuple(context, &[Node(builder.i32(1))]);
    unsafe { LLVMSetMetadata(store.0, context.get_kind_id("nontemporal"), one.0.0) }
}
