//! Bridges the two differences between a declaration and its definition that a link accepts: the address
//! space of `printf`'s format, and the calling convention of a function whose address is taken.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;

use super::compatibility::{differ_in_format_space, needs_thunk};
use crate::llvm::{Builder, Function, ModuleExt, Opcode, Symbol};

/// `module` is the one that holds `declaration`.
pub fn adapt<'c>(module: &Module<'c>, declaration: Symbol<'c>, definition: Symbol<'c>) {
    if differ_in_format_space(declaration, definition) {
        cast_format_arguments(declaration, definition);
    } else if needs_thunk(declaration, definition)
        && let Some(declaration) = declaration.as_function()
    {
        insert_thunk(module, declaration);
    }
}

/// Makes each call to `printf` pass its format in the address space that `definition` takes.
fn cast_format_arguments<'c>(printf: Symbol<'c>, definition: Symbol<'c>) {
    let function_type = definition.value_type();
    // The result's type comes first, and then the parameters'.
    let format_type = function_type.parts()[1];
    let calls: Vec<_> = printf.calls().collect();
    for call in calls {
        // A call that could not be one of `printf` stays as it is, like any call of the wrong type.
        let Some(&format) = call.arguments().first() else { continue };
        let has_wrong_result = call.ty() != function_type.parts()[0] && call.is_used();
        if format.ty().address_space().is_none() || has_wrong_result {
            continue;
        }
        let format = Builder::before(call.value()).cast(Opcode::LLVMAddrSpaceCast, format, format_type);
        call.set_operand(0, format);
        call.set_called_type(function_type);
    }
}

/// Points every use of `declaration` at a thunk with the declared calling convention. The thunk's own call
/// is direct, so it is later given the definition's convention like any other.
fn insert_thunk<'c>(module: &Module<'c>, declaration: Function<'c>) {
    let thunk = module.new_function(&format!("{}_thunk", declaration.name()), declaration.value_type());
    thunk.internalize();
    thunk.set_convention(declaration.convention());

    let parameters: Vec<_> = thunk.parameters().collect();
    let mut locations: Vec<_> = (0..parameters.len() as u32).map(AttributeLoc::Param).collect();
    locations.extend([AttributeLoc::Return, AttributeLoc::Function]);
    for location in locations {
        for attribute in declaration.inkwell().attributes(location) {
            thunk.inkwell().add_attribute(location, attribute);
        }
    }

    declaration.replace_all_uses_with(thunk.value());
    let builder = Builder::in_new_body(thunk);
    let call = builder.call(declaration, &parameters);
    call.copy_attributes_from(declaration);
    builder.ret(call.value());
}
