//! Translates SPIR-V-friendly IR into calls of OpenCL C's builtins, which are then lowered like any others.
//!
//! ```llvm
//! %y = call i32 @_Z17__spirv_ocl_u_maxii(i32 %a, i32 %b)   ; becomes:  %y = call i32 @_Z3maxjj(i32 %a, i32 %b)
//! ```
//!
//! Producers mangle one instruction in many ways, or not at all, and SPIR-V's integers have no sign. So an
//! operand's type comes from the IR, and its sign from the instruction. The mangling is read only for what the IR
//! lacks: a vector that a CPU's ABI has disguised, the kind of an image, and the element of a copy.

mod arithmetic;
mod atomics;
mod conversions;
mod extended;
mod groups;
mod image_type;
mod images;
mod name;
mod opencl;
mod row;
mod site;
mod synchronization;
mod variables;

use std::collections::HashSet;

use inkwell::module::Module;

use crate::device::kernels::describe;
use crate::emit::calls::{Action, replace_calls};
use crate::llvm::{Call, Function, ModuleExt, Opcode, Symbol};
use crate::pass_api::{Error, Result, Run};
use crate::signature::display_symbol;
use name::Name;
use row::Row;

const FAMILIES: &[&[Row]] = &[
    arithmetic::ROWS,
    atomics::ROWS,
    conversions::ROWS,
    groups::ROWS,
    images::ROWS,
    synchronization::ROWS,
    extended::ROWS,
];

pub fn has_names(module: &Module) -> bool {
    module.symbols().any(is_spirv_import)
}

/// What the module defines is its own, whatever its name.
fn is_spirv_import(symbol: Symbol) -> bool {
    !symbol.is_defined_here() && name::is_spirv(&symbol.name())
}

/// An unknown name is left to a library if one follows, and is otherwise an error. Returns whether the module
/// changed.
pub fn translate(run: &Run, library_follows: bool) -> Result<bool> {
    extended::rename_imported_printf(run.module);
    if !library_follows {
        check_all_are_known(run.module)?;
    }
    promote_hidden_operands(run.module);
    let mut changed = variables::replace_loads(run.module)?;
    changed |= conversions::replace_decorated_casts(run.module)?;
    // The instructions that read through a sampled image go first, and leave it unused.
    changed |= translate_calls(run, |name| name.opcode != images::SAMPLED_IMAGE)?;
    changed |= translate_calls(run, |name| name.opcode == images::SAMPLED_IMAGE)?;
    Ok(changed)
}

fn recognise(symbol: &str) -> Option<(Name, &'static Row)> {
    let name = Name::parse(symbol)?;
    let listed = FAMILIES.iter().copied().flatten().find(|row| row.has_opcode(&name.opcode));
    let row = listed.or_else(|| extended::math_row(&name)).or_else(|| variables::call_row(&name))?;
    Some((name, row))
}

fn translate_calls(run: &Run, is_selected: fn(&Name) -> bool) -> Result<bool> {
    replace_calls(
        run,
        |declaration| match recognise(&declaration.name()) {
            Some((name, row)) if is_selected(&name) => Action::Replace((name, row)),
            _ => Action::Ignore,
        },
        |(name, row), builder, call| row.translate(builder, call, name, run.target),
    )
}

fn check_all_are_known(module: &Module) -> Result<()> {
    let mut unknown = HashSet::new();
    for symbol in module.symbols().filter(|&symbol| is_spirv_import(symbol)) {
        let is_known = match symbol.as_function() {
            Some(function) => recognise(&function.name()).is_some(),
            None => variables::is_known(symbol),
        };
        if !is_known && symbol.is_used() {
            unknown.insert(symbol);
        }
    }
    if unknown.is_empty() {
        return Ok(());
    }
    // Each name is reported once, with its first user in module order.
    let mut errors = Vec::new();
    for user in module.symbols() {
        for symbol in user.references().into_iter().filter(|symbol| unknown.remove(symbol)) {
            let (name, user_name) = (display_symbol(&symbol.name()), describe(user));
            let message = format!("{name}, which {user_name} uses, is no SPIR-V name that the plugin knows");
            let mut calls = user.as_function().into_iter().flat_map(Function::calls_made);
            errors.push(match calls.find(|call| call.callee() == symbol.value()) {
                Some(call) => Error::at(call.value(), message),
                None => Error::from(message),
            });
        }
    }
    Error::all(errors)
}

/// Unoptimised code keeps on the stack what must be known now: a sampled image, or the scope of a group.
fn promote_hidden_operands(module: &Module) {
    let mut callers = HashSet::new();
    for function in module.functions().filter(|function| function.is_declaration()) {
        let Some(name) = Name::parse(&function.name()) else { continue };
        if ["ImageSample", "Group", "ControlBarrier"].iter().any(|prefix| name.opcode.starts_with(prefix)) {
            let loads_first =
                |call: &Call| call.operand(0).and_then(|it| it.opcode()) == Some(Opcode::LLVMLoad);
            callers.extend(function.calls().filter(loads_first).map(Call::caller));
        }
    }
    for function in module.definitions().filter(|function| callers.contains(function)) {
        function.promote_stack_slots();
    }
}
