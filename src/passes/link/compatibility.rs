//! Whether a library fits a program, and a definition fits a declaration. An error completes the
//! sentence "it does not fit: ...".

use inkwell::module::Module;
use once_cell::sync::Lazy;

use crate::llvm::{Architecture, AttributeKind, Family, Function, ModuleExt, Symbol, Target, Type};

/// The attributes that change how a parameter is passed.
static PASSING: Lazy<[(&str, AttributeKind); 4]> =
    Lazy::new(|| ["byval", "byref", "sret", "inreg"].map(|name| (name, AttributeKind::named(name))));

pub fn check_target(program: &Module, library: &Module) -> Result<(), String> {
    let (ours, theirs) = (Target::of(program), Target::of(library));
    let agree = |a: &str, b: &str| a == b || a == "unknown" || b == "unknown";
    // SPIR and SPIR-V share their IR, and NVPTX code is the same under CUDA and OpenCL.
    let same_architecture = match (ours.family, theirs.family) {
        (Family::Spir, Family::Spir) => {
            ours.architecture_name.ends_with("64") == theirs.architecture_name.ends_with("64")
        }
        _ => agree(ours.architecture_name, theirs.architecture_name),
    };
    if !same_architecture || ours.family != Family::Nvptx && !agree(ours.system_name, theirs.system_name) {
        let triple = |module: &Module| module.triple().unwrap_or_default();
        return Err(format!(
            "its target triple is {}, but the module's is {}",
            triple(library),
            triple(program)
        ));
    }

    // Layout strings grow with each LLVM, so only what places OpenCL's data is compared.
    let layout = |module: &Module| module.layout().unwrap_or_default();
    let essentials = |target: Target, context| {
        let pointers = (0..=5).map(|space| Type::pointer(context, space));
        let types = pointers.chain([Type::int(context, 64), Type::float(context, 64)]);
        let shapes: Vec<_> = types.map(|ty| (target.size_of(ty), target.alignment_of(ty))).collect();
        (target.is_little_endian(), target.alloca_address_space, shapes)
    };
    let (our_layout, their_layout, context) = (layout(program), layout(library), program.get_context());
    // Readers add a few entries even to a layout that is absent, but never the byte order.
    let is_stated = |layout: &str| layout.split('-').any(|entry| entry.eq_ignore_ascii_case("e"));
    let both_stated = is_stated(&our_layout) && is_stated(&their_layout);
    if both_stated && our_layout != their_layout && essentials(ours, context) != essentials(theirs, context) {
        return Err(format!("its data layout is {their_layout}, but the module's is {our_layout}"));
    }
    Ok(())
}

pub fn check_symbol<'c>(
    target: Target,
    declaration: Symbol<'c>,
    definition: Symbol<'c>,
) -> Result<(), String> {
    let (declared, defined) = (declaration.value_type(), definition.value_type());
    let differ = |what: &str, ours: &dyn std::fmt::Display, theirs: &dyn std::fmt::Display| {
        Err(format!("its {what} is {theirs} where it is defined, but {ours} where it is used"))
    };
    if differ_in_format_space(declaration, definition) {
        return Ok(());
    }
    if (declared.is_function() || defined.is_function()) && !declared.is_like(defined) {
        return differ("signature", &declared, &defined);
    }
    if declaration.ty() != definition.ty() {
        return differ("address", &declaration.ty(), &definition.ty());
    }
    if declaration.is_thread_local() != definition.is_thread_local() {
        return Err("only one side has it thread-local".to_owned());
    }
    let (Some(declaration), Some(definition)) =
        (declaration.as_function(), definition.resolved().as_function())
    else {
        return Ok(());
    };
    for index in 0..declaration.parameters().count() as u32 {
        let differs = |kind| {
            declaration.has_parameter_attribute(index, kind)
                != definition.has_parameter_attribute(index, kind)
        };
        if let Some((name, _)) = PASSING.iter().find(|passing| differs(passing.1)) {
            return Err(format!("only one side's signature passes parameter {} as {name}", index + 1));
        }
    }
    if declared.is_variadic() && needs_thunk(declaration.symbol(), definition.symbol()) {
        return Err("its address is taken under another calling convention".to_owned());
    }
    if target.architecture == Architecture::X86 {
        check_vector_registers(declaration, definition)?;
    }
    Ok(())
}

/// PoCL's `printf` takes its format in SPIR's constant space even on a CPU, where clang passes it
/// in space 0. A cast at each call bridges that.
pub fn differ_in_format_space(declaration: Symbol, definition: Symbol) -> bool {
    let format_space = |symbol: Symbol| match symbol.value_type().parts()[..] {
        [result, format] if symbol.value_type().is_variadic() && result.bits() == 32 => {
            format.address_space()
        }
        _ => None,
    };
    declaration.raw_name() == b"printf"
        && format_space(declaration) == Some(0)
        && format_space(definition).is_some_and(|space| space != 0)
}

/// A direct call can be given its callee's convention, but a call through a pointer cannot be found.
pub fn needs_thunk(declaration: Symbol, definition: Symbol) -> bool {
    let convention = |symbol: Symbol| symbol.resolved().as_function().map(Function::convention);
    let both = convention(declaration).zip(convention(definition));
    both.is_some_and(|(ours, theirs)| ours != theirs && !theirs.is_kernel()) && declaration.is_address_taken()
}

/// x86 passes a wide vector in the widest registers that each side has, under one and the same IR type.
fn check_vector_registers(declaration: Function, definition: Function) -> Result<(), String> {
    let widest = declaration.value_type().parts().into_iter().map(Type::bits).max().unwrap_or(0);
    let register_bits = |function: Function| {
        let features = function.string_attribute("target-features")?;
        let has = |wanted| features.split(',').any(|feature| feature == wanted);
        Some(widest.min(if has("+avx512f") {
            512
        } else if has("+avx") {
            256
        } else {
            128
        }))
    };
    let Some(theirs) = (widest > 128).then(|| register_bits(definition)).flatten() else { return Ok(()) };
    let clash = declaration
        .calls()
        .filter_map(|call| register_bits(call.caller()))
        .filter(|&ours| ours != theirs)
        .min();
    clash.map_or(Ok(()), |ours| {
        Err(format!("the vector ABIs differ: it uses {theirs}-bit registers, and its caller {ours}-bit ones"))
    })
}
