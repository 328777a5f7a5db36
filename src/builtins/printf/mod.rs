//! On a CPU, `printf` is the C library's. It knows no vectors, reads a `float` as a `double`, and returns a
//! count. So each call is rewritten as one call with C's formats. NVPTX and AMDGPU take much the same
//! formats.
//!
//! ```c
//! r = printf("%v2hlf", v);    // becomes:  r = printf("%f,%f", (double)v.x, (double)v.y) < 0 ? -1 : 0;
//! ```

mod amdgpu;
mod c_format;
mod nvptx;
mod rewrite;

use inkwell::module::Module;

use crate::device::printf_format::{self, Directive};
use crate::llvm::{Call, Family, Function, ModuleExt, Value};
use crate::pass_api::{Error, Result, Run};
use crate::signature::split_symbol;
use rewrite::{HAS_C_FORMAT, PossibleFormat, format_of, rewrite_call};

/// Limits the product of the calls whose format is chosen at run time, and the strings that they may choose.
const MAX_FORMAT_CHOICES: usize = 100_000;

/// Gives `printf` its C name, which older clangs mangle in C++ for OpenCL. Returns whether the module
/// changed.
pub fn unmangle_printf(module: &Module) -> bool {
    let is_mangled = |function: &Function| {
        let symbol = function.name();
        let (name, parameters) = split_symbol(&symbol);
        // The parameters are `const char *, ...`.
        name == "printf" && parameters.ends_with("Kcz") && function.is_declaration()
    };
    let Some(mangled) = module.functions().find(is_mangled) else { return false };
    match module.symbol("printf") {
        Some(plain) => mangled.merge_into(plain),
        None => mangled.set_name("printf"),
    }
    true
}

/// Rewrites every call of OpenCL C's `printf`. Returns whether the module changed.
pub fn translate_printf(run: &Run) -> Result<bool> {
    let Some(printf) = run.module.symbol("printf").filter(|symbol| symbol.is_declaration()) else {
        return Ok(false);
    };
    let mut calls = Vec::new();
    for call in run.module.definitions().flat_map(Function::calls_made) {
        if call.callee() == printf.value() && is_from_opencl(call) {
            calls.push(call);
        }
    }
    if calls.is_empty() {
        return Ok(false);
    }
    let possible_formats = formats_to_choose_from(run, &calls)?;
    if run.target.family == Family::Amdgpu {
        amdgpu::define_allocator(run.module, calls[0].caller());
    }

    // Last to first, so that splitting a block moves few instructions.
    let mut errors = Vec::new();
    for &call in calls.iter().rev() {
        if let Err(error) = rewrite_call(run, call, &possible_formats) {
            errors.push(error);
        }
    }
    Error::all(errors.into_iter().rev())?;
    if !printf.is_used() {
        printf.erase();
    }
    Ok(true)
}

/// A library or a linked host program may hold C's own calls, which want C's result. Clang marks all of
/// OpenCL's `convergent`. Those from other producers are known by their format: it is in another address
/// space than 0, or it prints a vector.
fn is_from_opencl(call: Call) -> bool {
    if !has_type_of_printf(call) || call.has_string_attribute(HAS_C_FORMAT) {
        return false;
    }
    let format = format_of(call);
    call.has_flag("convergent")
        || format.ty().address_space() != Some(0)
        || format.constant_string().is_some_and(|text| prints_vector(&text))
}

fn has_type_of_printf(call: Call) -> bool {
    let ty = call.called_type();
    let [result, format] = ty.parts()[..] else { return false };
    ty.is_variadic() && result.is_int() && result.lanes().is_none() && format.address_space().is_some()
}

fn prints_vector(format: &[u8]) -> bool {
    let is_vector = |directive: &Directive| matches!(directive, Directive::Conversion(conversion) if conversion.lanes > 1);
    printf_format::parse(format).iter().any(is_vector)
}

/// What those of `calls` whose format is not a literal must compare it with. Each comparison brings a copy of
/// the call, so too many are an error.
fn formats_to_choose_from<'c>(run: &Run<'_, 'c>, calls: &[Call<'c>]) -> Result<Vec<PossibleFormat<'c>>> {
    let choosing_calls: Vec<_> =
        calls.iter().filter(|&&call| format_of(call).constant_string().is_none()).collect();
    if choosing_calls.is_empty() {
        return Ok(Vec::new());
    }
    let formats = possible_formats(run);
    if choosing_calls.len() * formats.len() > MAX_FORMAT_CHOICES {
        let message = format!(
            "{} calls of printf choose among {} formats at run time, and the limit on the product is \
             {MAX_FORMAT_CHOICES}; pass each format as a literal",
            choosing_calls.len(),
            formats.len()
        );
        return Err(Error::at(choosing_calls[0].value(), message));
    }
    Ok(formats)
}

/// The strings that the target would misread as a format, and whose address goes elsewhere than straight into
/// `printf`. AMDGPU needs every format as a literal, so there the text does not matter.
fn possible_formats<'c>(run: &Run<'_, 'c>) -> Vec<PossibleFormat<'c>> {
    let is_printf = |user: Value| user.as_call().is_some_and(|call| call.callee().raw_name() == b"printf");
    let needs_translation = |directive: &Directive| c_format::needs_translation(directive, run.target);
    let mut formats = Vec::new();
    for string in run.module.symbols() {
        let Some(text) = string.constant_string() else { continue };
        let is_misread =
            run.target.family == Family::Amdgpu || printf_format::parse(&text).iter().any(needs_translation);
        if is_misread && !string.final_users().all(is_printf) {
            formats.push(PossibleFormat { string, text });
        }
    }
    formats
}
