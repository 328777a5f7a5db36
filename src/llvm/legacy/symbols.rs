//! Edits of functions and variables.

use inkwell::llvm_sys::LLVMLinkage;
use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyFunction};
use inkwell::llvm_sys::core::*;
use inkwell::module::Module;

use crate::llvm::ffi::Bytes;
use crate::llvm::{Call, Function, ModuleExt, Node, Symbol, SymbolKind, Type, Value};

/// Gives the entries of `llvm.global_ctors` or `llvm.global_dtors` their third field, if they lack it.
pub fn upgrade_structors(list: Symbol) -> bool {
    list.kind() == SymbolKind::Variable && unsafe { super::ocl_upgrade_structors(list.value().0) }
}

/// Attaches `!kind !{operands}`, beside any other attachment of that kind. An alias can have none.
pub fn add_attachment<'c>(symbol: Symbol<'c>, kind: &str, operands: &[Node<'c>]) {
    if symbol.is(LLVMIsAGlobalObject) {
        let node = Node::tuple(symbol.ty().context(), operands);
        unsafe { super::ocl_add_attachment(symbol.value().0, Bytes::of(kind), node.0.0) }
    }
}

pub fn is_alias(symbol: Symbol) -> bool {
    symbol.is(LLVMIsAGlobalAlias)
}

pub fn is_valid(function: Function) -> bool {
    let quietly = LLVMVerifierFailureAction::LLVMReturnStatusAction;
    function.is_declaration() || unsafe { LLVMVerifyFunction(function.value().0, quietly) } == 0
}

/// A declaration with the convention and attributes of `model`, where `ty` leaves them meaningful.
pub fn declare_like<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, model: Function<'c>) -> Function<'c> {
    let function = module.new_function(name, ty);
    unsafe { super::ocl_copy_function_properties(model.value().0, function.value().0) };
    forget_retyped_parameters(function.value(), model.value_type(), ty);
    function
}

/// Makes `call`, whose arguments have been made to fit `ty`, a call to `callee`.
pub fn redirect<'c>(call: Call<'c>, callee: Symbol<'c>, ty: Type<'c>) {
    forget_retyped_parameters(call.value(), call.called_type(), ty);
    call.set_called_type(ty);
    call.set_operand(call.operands().count() - 1, callee.value());
    callee.as_function().inspect(|callee| call.set_convention(callee.convention()));
}

fn forget_retyped_parameters(holder: Value, old: Type, new: Type) {
    for (index, (old, new)) in old.parts().into_iter().zip(new.parts()).skip(1).enumerate() {
        if old != new {
            unsafe { super::ocl_clear_parameter_attributes(holder.0, index as u32) }
        }
    }
}

/// Zeroed memory of which each thread has its own.
pub fn add_thread_local<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, alignment: u32) -> Symbol<'c> {
    let variable = Value::wrap(unsafe { LLVMAddGlobal(module.as_mut_ptr(), ty.0, c"".as_ptr()) });
    variable.set_name(name);
    unsafe {
        LLVMSetInitializer(variable.0, ty.zero().0);
        LLVMSetLinkage(variable.0, LLVMLinkage::LLVMInternalLinkage);
        LLVMSetThreadLocal(variable.0, 1);
        LLVMSetAlignment(variable.0, alignment);
    }
    Symbol(variable)
}

pub fn string_node<'c>(module: &Module<'c>, text: &str) -> Node<'c> {
    let context = module.get_context().raw();
    Node(Value::wrap(unsafe {
        LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len()))
    }))
}
