//! Checks that a library was compiled for the program's target, and that a definition can be called as it
//! is declared. Each error completes the sentence "... does not fit: ".

use inkwell::context::ContextRef;
use inkwell::module::Module;
use once_cell::sync::Lazy;

use crate::llvm::{
    Architecture, AttributeKind, Convention, Family, Function, ModuleExt, Symbol, Target, Type,
};

/// The attributes that change how a parameter is passed.
static ABI_ATTRIBUTES: Lazy<[(&str, AttributeKind); 4]> =
    Lazy::new(|| ["byval", "byref", "sret", "inreg"].map(|name| (name, AttributeKind::named(name))));

/// The highest number that any target gives to one of OpenCL's address spaces.
const LAST_ADDRESS_SPACE: u32 = 5;
const SSE_REGISTER_BITS: u32 = 128;

pub fn check_target(program: &Module, library: &Module) -> Result<(), String> {
    let program_target = Target::of(program);
    let library_target = Target::of(library);
    if !triples_agree(program_target, library_target) {
        let program_triple = program.triple().unwrap_or_default();
        let library_triple = library.triple().unwrap_or_default();
        return Err(format!("its target triple is {library_triple}, but the module's is {program_triple}"));
    }

    let program_layout = program.layout().unwrap_or_default();
    let library_layout = library.layout().unwrap_or_default();
    if program_layout == library_layout || !is_specified(&program_layout) || !is_specified(&library_layout) {
        return Ok(());
    }
    let context = program.get_context();
    if OpenClLayout::of(program_target, context) != OpenClLayout::of(library_target, context) {
        return Err(format!("its data layout is {library_layout}, but the module's is {program_layout}"));
    }
    Ok(())
}

fn triples_agree(program: Target, library: Target) -> bool {
    let agree = |first: &str, second: &str| first == second || first == "unknown" || second == "unknown";
    let architectures_agree = if program.family == Family::Spir && library.family == Family::Spir {
        // SPIR and SPIR-V share their IR, so only the width of a pointer matters.
        program.architecture_name.ends_with("64") == library.architecture_name.ends_with("64")
    } else {
        agree(program.architecture_name, library.architecture_name)
    };
    // NVPTX code is the same under CUDA and OpenCL.
    let systems_agree = program.family == Family::Nvptx || agree(program.system_name, library.system_name);
    architectures_agree && systems_agree
}

/// Whether a module was written with a data layout. LLVM's readers add a few entries even to an empty
/// layout, but never the byte order.
fn is_specified(layout: &str) -> bool {
    layout.split('-').any(|entry| entry.eq_ignore_ascii_case("e"))
}

/// The part of a data layout that places OpenCL's data. Whole layouts cannot be compared, because each
/// release of LLVM adds entries to them.
#[derive(PartialEq)]
struct OpenClLayout {
    is_little_endian: bool,
    alloca_address_space: u32,
    /// Of each kind of pointer, of `long` and of `double`.
    sizes_and_alignments: Vec<(u64, u32)>,
}

impl OpenClLayout {
    fn of(target: Target, context: ContextRef) -> Self {
        let mut types: Vec<_> = (0..=LAST_ADDRESS_SPACE).map(|space| Type::pointer(context, space)).collect();
        types.extend([Type::int(context, 64), Type::float(context, 64)]);
        Self {
            is_little_endian: target.is_little_endian(),
            alloca_address_space: target.alloca_address_space,
            sizes_and_alignments: types
                .iter()
                .map(|&ty| (target.size_of(ty), target.alignment_of(ty)))
                .collect(),
        }
    }
}

pub fn check_symbol<'c>(
    target: Target,
    declaration: Symbol<'c>,
    definition: Symbol<'c>,
) -> Result<(), String> {
    if differ_in_format_space(declaration, definition) {
        return Ok(());
    }
    // A variable may be declared with another type, such as an array of unknown length.
    let declared_type = declaration.value_type();
    let defined_type = definition.value_type();
    if (declared_type.is_function() || defined_type.is_function()) && !declared_type.is_like(defined_type) {
        return Err(type_mismatch("signature", declared_type, defined_type));
    }
    if declaration.ty() != definition.ty() {
        return Err(type_mismatch("address", declaration.ty(), definition.ty()));
    }
    if declaration.is_thread_local() != definition.is_thread_local() {
        return Err("only one side has it thread-local".to_owned());
    }
    match (declaration.as_function(), definition.resolved().as_function()) {
        (Some(declaration), Some(definition)) => check_abi(target, declaration, definition),
        _ => Ok(()),
    }
}

fn type_mismatch(what: &str, declared: Type, defined: Type) -> String {
    format!("its {what} is {defined} where it is defined, but {declared} where it is used")
}

/// Checks what decides how arguments are passed, beside the function's type.
fn check_abi(target: Target, declaration: Function, definition: Function) -> Result<(), String> {
    for index in 0..declaration.parameters().count() as u32 {
        for &(name, kind) in ABI_ATTRIBUTES.iter() {
            if declaration.has_parameter_attribute(index, kind)
                != definition.has_parameter_attribute(index, kind)
            {
                return Err(format!("only one side's signature passes parameter {} as {name}", index + 1));
            }
        }
    }
    // A thunk cannot forward variadic arguments.
    if declaration.value_type().is_variadic() && needs_thunk(declaration.symbol(), definition.symbol()) {
        return Err("its address is taken under another calling convention".to_owned());
    }
    if target.architecture == Architecture::X86 {
        check_x86_vector_abi(declaration, definition)?;
    }
    Ok(())
}

/// x86 passes a vector in the widest registers that the function's target features allow. So a caller with
/// SSE and a callee with AVX disagree about `<8 x float>`, although the IR type is the same.
fn check_x86_vector_abi(declaration: Function, definition: Function) -> Result<(), String> {
    let vector_bits = declaration.value_type().parts().into_iter().map(Type::bits).max().unwrap_or(0);
    if vector_bits <= SSE_REGISTER_BITS {
        return Ok(());
    }
    let bits_used_by = |function| x86_register_bits(function).map(|bits| bits.min(vector_bits));
    let Some(callee_bits) = bits_used_by(definition) else { return Ok(()) };
    let callers_bits = declaration.calls().filter_map(|call| bits_used_by(call.caller()));
    // The narrowest is reported, so that the message does not depend on the order of the use list.
    match callers_bits.filter(|&bits| bits != callee_bits).min() {
        None => Ok(()),
        Some(caller_bits) => Err(format!(
            "the vector ABIs differ: it uses {callee_bits}-bit registers, and its caller {caller_bits}-bit ones"
        )),
    }
}

/// The width of the function's vector registers, or `None` if it states no target features.
fn x86_register_bits(function: Function) -> Option<u32> {
    let features = function.string_attribute("target-features")?;
    let has_feature = |wanted| features.split(',').any(|feature| feature == wanted);
    if has_feature("+avx512f") {
        Some(512)
    } else if has_feature("+avx") {
        Some(256)
    } else {
        Some(SSE_REGISTER_BITS)
    }
}

/// PoCL's `printf` takes its format in SPIR's constant address space even on a CPU, where clang passes it
/// in address space 0. The link accepts this, and casts the format at each call.
pub fn differ_in_format_space(declaration: Symbol, definition: Symbol) -> bool {
    declaration.raw_name() == b"printf"
        && format_address_space(declaration) == Some(0)
        && format_address_space(definition).is_some_and(|space| space != 0)
}

/// The `N` of a function whose type is `i32 (ptr addrspace(N), ...)`.
fn format_address_space(printf: Symbol) -> Option<u32> {
    let ty = printf.value_type();
    let [result, format] = ty.parts()[..] else { return None };
    if ty.is_variadic() && result.bits() == 32 { format.address_space() } else { None }
}

/// The link gives each direct call its callee's calling convention, but it cannot find indirect calls. So a
/// function that is declared with another convention needs a thunk if its address is taken.
pub fn needs_thunk(declaration: Symbol, definition: Symbol) -> bool {
    let Some(declared) = calling_convention(declaration) else { return false };
    let Some(defined) = calling_convention(definition) else { return false };
    declared != defined && !defined.is_kernel() && declaration.is_address_taken()
}

pub fn have_same_convention(declaration: Symbol, definition: Symbol) -> bool {
    calling_convention(declaration) == calling_convention(definition)
}

/// Looks through aliases. A variable has none.
fn calling_convention(symbol: Symbol) -> Option<Convention> {
    symbol.resolved().as_function().map(Function::convention)
}
