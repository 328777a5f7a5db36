//! The internal function that holds one copy of an expansion.

use xxhash_rust::xxh3::xxh3_64;

use crate::builtins::site::{Argument, Site};
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Effects, Family, Function, ModuleExt, Type};

/// Emits a builtin's code, wherever the site's builder stands.
pub type Expansion<'e> = &'e dyn for<'a> Fn(Site<'a>) -> Expr<'a>;

/// The function for the overload that `site` calls. It takes and returns the source's types, whatever the
/// ABI.
pub fn find_or_define<'a>(site: Site<'a>, expansion: Expansion) -> Function<'a> {
    // The hash tells apart the calls of one overload that need different code.
    let attributes = site.builder.function().target_attributes();
    let hash = xxh3_64(format!("{attributes:?}{:?}", site.fast_math()).as_bytes()) as u32;
    let name = format!("ocl.{}.{hash:x}", site.call.callee().name());
    if let Some(symbol) = site.builder.module().symbol(&name)
        && symbol.is_local()
        && let Some(function) = symbol.as_function()
    {
        return function;
    }

    let parameters: Vec<_> = (0..site.arguments.len()).map(|index| site.value(index).ty()).collect();
    let result = site.result_type().ir_type(site.builder.context());
    let function = declare(site, &name, result.function(&parameters));
    define(function, site, expansion);
    function
}

/// Whether the builtin has no pointer to store a second result through.
pub fn takes_only_numbers(site: Site) -> bool {
    site.numbers().count() == site.arguments.len()
}

/// An internal function, still without a body, for the CPU and features of the caller at `site`.
pub fn declare<'a>(site: Site<'a>, name: &str, ty: Type<'a>) -> Function<'a> {
    let function = site.builder.module().new_function(name, ty);
    function.internalize();
    function.set_convention(site.call.convention());
    function.inherit_target_from(site.builder.function());
    let effects = if takes_only_numbers(site) { Effects::PURE } else { Effects::OPAQUE };
    effects.give_to(function);
    // The inliner would copy it into every caller. That pays only on a GPU, where a call is slow.
    if site.family() == Family::Cpu || !site.is_scalar {
        function.add_flag("noinline");
    }
    function
}

/// Gives `function` a body that returns `expansion` of its parameters.
pub fn define(function: Function, site: Site, expansion: Expansion) {
    // An expansion may split its block, and so needs an instruction to stand before. The return comes first,
    // with poison in place of the result.
    let result_type = function.value_type().parts()[0];
    Builder::in_new_body(function).ret(result_type.poison());
    let ret = function.instructions().next().expect("the body has its return");

    let builder = Builder::before(ret);
    let mut arguments = Vec::new();
    for (parameter, ty) in function.parameters().zip(&site.signature.parameters) {
        arguments.push(Argument::new(&builder, parameter, ty));
    }
    let result = expansion(Site { builder: &builder, arguments: &arguments, ..site });
    ret.set_operand(0, result.value);
}
