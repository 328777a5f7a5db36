//! Edits of functions and variables.

use inkwell::llvm_sys::core::LLVMIsAGlobalAlias;
use inkwell::module::Module;

use crate::llvm::ffi::{self, Bytes};
use crate::llvm::handle::Variable;
use crate::llvm::{Call, Function, ModuleExt, Node, Symbol, Type, Value, c_api};

/// Gives the entries of `llvm.global_ctors` or `llvm.global_dtors` their third field, if they lack it.
pub fn upgrade_structors(list: Symbol) -> bool {
    list.as_variable().is_some_and(|list| ffi::ocl_upgrade_structors(list))
}

/// Attaches `!kind !{operands}`, beside any other attachment of that kind. An alias can have none.
pub fn add_attachment<'c>(symbol: Symbol<'c>, kind: &str, operands: &[Node<'c>]) {
    let node = Node::tuple(symbol.ty().context(), operands);
    ffi::ocl_add_attachment(symbol, Bytes::of(kind), node.expect_md_node());
}

pub fn is_alias(symbol: Symbol) -> bool {
    symbol.is(LLVMIsAGlobalAlias)
}

pub fn is_valid(function: Function) -> bool {
    let print_faults = false;
    function.is_declaration() || function.inkwell().verify(print_faults)
}

/// A declaration with the convention and attributes of `model`, where `ty` leaves them meaningful.
pub fn declare_like<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, model: Function<'c>) -> Function<'c> {
    let function = module.new_function(name, ty);
    ffi::ocl_copy_function_properties(model, function);
    clear_attributes_of_retyped_parameters(function.value(), model.value_type(), ty);
    function
}

/// Makes `call`, whose arguments have been made to fit `ty`, a call to `callee`.
pub fn redirect<'c>(call: Call<'c>, callee: Symbol<'c>, ty: Type<'c>) {
    clear_attributes_of_retyped_parameters(call.value(), call.called_type(), ty);
    call.set_called_type(ty);
    call.set_operand(call.operands().count() - 1, callee.value());
    if let Some(callee) = callee.as_function() {
        call.set_convention(callee.convention());
    }
}

fn clear_attributes_of_retyped_parameters(function_or_call: Value, old: Type, new: Type) {
    for (index, (old, new)) in old.parts().into_iter().zip(new.parts()).skip(1).enumerate() {
        if old != new {
            ffi::ocl_clear_parameter_attributes(function_or_call, index as u32);
        }
    }
}

/// Zeroed memory of which each thread has its own.
pub fn add_thread_local<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, alignment: u32) -> Symbol<'c> {
    let variable = module.new_variable(name, ty.zero(), 0, alignment);
    c_api::LLVMSetThreadLocal(Variable(variable), 1);
    variable
}

pub fn string_node<'c>(module: &Module<'c>, text: &str) -> Node<'c> {
    Node::string(module.get_context(), text)
}
