//! Where a long expansion goes: in place of its call, or in a function that many calls share.
//!
//! A few copies in place give the best code. Many would make the module slow to compile, and LLVM's time grows
//! faster than a function does. So that sharing does not keep a loop from being vectorised, a scalar function
//! that loops call comes with [`vector_variants`].

mod usage;
mod vector_variants;

use xxhash_rust::xxh3::xxh3_64;

pub use usage::{Usage, survey};

use super::site::{Argument, Site};
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Effects, Family, Function, ModuleExt, Type, back_ends};

/// So many calls of one overload are expanded in place outside loops.
const MAX_COPIES: usize = 8;
/// On a CPU a call costs little beside the work on a whole vector, so fewer copies of that pay.
const MAX_VECTOR_COPIES: usize = 2;
/// So many more are expanded in place in loops.
const MAX_COPIES_IN_LOOPS: usize = 16;
/// The same as [`MAX_COPIES`], for a short expansion with a branch.
const MAX_SHORT_COPIES: usize = 32;

type Expansion<'e> = &'e dyn for<'a> Fn(Site<'a>) -> Expr<'a>;

pub fn expand<'a>(site: Site<'a>, expansion: impl for<'b> Fn(Site<'b>) -> Expr<'b>) -> Expr<'a> {
    if is_expanded_in_place(site) {
        return expansion(site);
    }
    let function = shared_function(site, &expansion);
    let arguments: Vec<_> = (0..site.arguments.len()).map(|index| site.value(index)).collect();
    let call = site.builder.call(function, &arguments);
    call.ensure_debug_location();
    if site.usage.is_in_loop && may_be_vectorised(site) {
        vector_variants::offer(site, call, &expansion);
    }
    Expr::new(site.builder, call.value(), site.result_type())
}

/// For an expansion that costs little more than a call does, but whose branch slows the compiler down.
pub fn expand_short<'a>(site: Site<'a>, expansion: impl for<'b> Fn(Site<'b>) -> Expr<'b>) -> Expr<'a> {
    let is_many = !site.usage.is_in_loop && site.usage.in_module > MAX_SHORT_COPIES;
    if is_many && site.family() == Family::Cpu && !site.is_scalar {
        expand(site, expansion)
    } else {
        expansion(site)
    }
}

fn is_expanded_in_place(site: Site) -> bool {
    let usage = site.usage;
    if !back_ends::can_return(site.platform.target, site.result_type().ir_type(site.builder.context())) {
        true
    } else if !usage.is_in_loop {
        usage.in_module
            <= if site.is_scalar || site.family() != Family::Cpu { MAX_COPIES } else { MAX_VECTOR_COPIES }
    } else if may_be_vectorised(site) {
        usage.in_module <= MAX_COPIES_IN_LOOPS && !usage.needs_small_helper
    } else if site.is_scalar && site.family() == Family::Cpu {
        // It stores a second result, which a vector variant cannot.
        usage.in_function <= MAX_COPIES_IN_LOOPS
    } else {
        usage.in_module <= MAX_COPIES_IN_LOOPS
    }
}

fn takes_only_numbers(site: Site) -> bool {
    site.numbers().count() == site.arguments.len()
}

fn may_be_vectorised(site: Site) -> bool {
    site.family() == Family::Cpu
        && site.is_scalar
        && takes_only_numbers(site)
        && !site.builder.function().has_flag("optnone")
}

fn shared_function<'a>(site: Site<'a>, expansion: Expansion) -> Function<'a> {
    // The hash tells apart the calls of one overload that need different code.
    let attributes = site.builder.function().target_attributes();
    let hash = xxh3_64(format!("{attributes:?}{:?}", site.fast_math()).as_bytes()) as u32;
    let name = format!("ocl.{}.{hash:x}", site.call.callee().name());
    existing(site, &name).unwrap_or_else(|| {
        let parameters = Vec::from_iter((0..site.arguments.len()).map(|index| site.value(index).ty()));
        let result = site.result_type().ir_type(site.builder.context());
        let function = declare(site, &name, result.function(&parameters));
        define(function, site, expansion);
        function
    })
}

fn existing<'a>(site: Site<'a>, name: &str) -> Option<Function<'a>> {
    site.builder.module().symbol(name).filter(|symbol| symbol.is_local())?.as_function()
}

fn declare<'a>(site: Site<'a>, name: &str, ty: Type<'a>) -> Function<'a> {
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

fn define(function: Function, site: Site, expansion: Expansion) {
    let builder = Builder::in_new_body(function);
    // Branches need an instruction to stand before.
    builder.ret(function.value_type().parts()[0].poison());
    let end = function.instructions().next().expect("the body has its return");
    let builder = Builder::before(end);
    let parameters = function.parameters().zip(&site.signature.parameters);
    let arguments: Vec<_> = parameters.map(|(value, ty)| Argument::new(&builder, value, ty)).collect();
    end.set_operand(0, expansion(Site { builder: &builder, arguments: &arguments, ..site }).value);
}
