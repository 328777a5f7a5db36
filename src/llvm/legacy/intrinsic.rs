//! Which intrinsics this LLVM has, and calls that the shared builder cannot make.

use inkwell::attributes::AttributeLoc;
use inkwell::context::ContextRef;
use inkwell::module::Module;

use crate::llvm::handle::Instruction;
use crate::llvm::ir::intrinsic::Intrinsic;
use crate::llvm::{Builder, Call, Function, ModuleExt, Node, Type, Value, c_api, ffi};

/// What this LLVM makes of a function whose name starts with `llvm.`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Current,
    /// An intrinsic has this name, but not this type.
    Mismatched,
    Unknown,
}

pub fn standing(function: Function) -> Standing {
    if c_api::LLVMGetIntrinsicID(function) == 0 {
        Standing::Unknown
    } else if ffi::ocl_fits_its_intrinsic(function) {
        Standing::Current
    } else {
        Standing::Mismatched
    }
}

/// LLVM 16's parser binds a call to `llvm.prefetch` with three operands to today's declaration, which
/// has four. This gives such calls a declaration of their own type again, named `name`.
pub fn unbind_old_prefetches(module: &Module, name: &str) {
    let Some(current) = module.symbol("llvm.prefetch.p0") else { return };
    let old_calls: Vec<_> =
        current.calls().filter(|call| call.called_type() != current.value_type()).collect();
    for call in old_calls {
        let ty = call.called_type();
        super::redirect(call, module.symbol_or_declare(name, ty, drop), ty);
    }
}

/// The type of the intrinsic `name`, if there is one and it is not overloaded.
pub fn intrinsic_type<'c>(context: ContextRef<'c>, name: &str) -> Option<Type<'c>> {
    Intrinsic::named(name)?.fixed_type(context)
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
    let overloads: &[Type] = if is_overloaded { &[arguments[0].ty()] } else { &[] };
    builder.intrinsic(name, overloads, arguments)
}

pub fn align_argument(call: Call, index: u32, alignment: u32) {
    call.call_site().set_alignment_attribute(AttributeLoc::Param(index), alignment);
}

pub fn store_nontemporal<'c>(builder: &Builder<'c>, value: Value<'c>, pointer: Value<'c>, alignment: u32) {
    let store = Instruction(builder.store(value, pointer, alignment));
    store.attach("nontemporal", Node::tuple(builder.context(), &[Node(builder.i32(1))]));
}
