//! Calls to the C math library, for the few `double` functions that need it.

use crate::llvm::ModuleExt;
use crate::llvm::attributes::Effects;
use crate::llvm::{Function, Type, Value};
use crate::passes::builtins::expr::Expr;
use crate::passes::builtins::site::Site;

/// `errno` is invisible to OpenCL C, so writing it counts as no effect. Without `nobuiltin`, LLVM
/// would swap in other functions of the library, whose names the program may have taken.
const PURE: Effects = Effects { flags: &["nounwind", "willreturn", "nobuiltin"], ..Effects::PURE };
/// For a function with a pointer to write through.
const WRITING: Effects = Effects { memory: None, ..PURE };

/// The library's function `name`. OpenCL C does not reserve those names, so a program may define
/// one. Then it goes by the name that C23 gives it for `_Float64`.
fn function<'a>(site: Site<'a>, name: &str, ty: Type<'a>, effects: Effects) -> Function<'a> {
    let module = site.builder.module();
    let (stem, suffix) = name.split_at(name.find('_').unwrap_or(name.len()));
    let is_the_programs = |name: &str| {
        module.symbol(name).is_some_and(|symbol| !symbol.is_declaration() || symbol.value_type() != ty)
    };
    let name = if is_the_programs(name) { format!("{stem}f64{suffix}") } else { name.to_owned() };
    module.symbol(&name).and_then(|symbol| symbol.as_function()).unwrap_or_else(|| {
        let declaration = module.new_function(&name, ty);
        effects.give_to(declaration);
        declaration
    })
}

fn per_lane<'a>(site: Site<'a>, name: &str, pointer: Option<Value<'a>>) -> Expr<'a> {
    Expr::gather((0..site[0].ty.lanes).map(|lane| {
        let numbers: Vec<_> = site.numbers().map(|number| number.lane(lane)).collect();
        let arguments: Vec<_> = numbers.iter().map(|number| number.value).chain(pointer).collect();
        let ty = arguments[0].ty().function(&Vec::from_iter(arguments.iter().map(|argument| argument.ty())));
        let callee = function(site, name, ty, if pointer.is_some() { WRITING } else { PURE });
        numbers[0].with(site.builder.call_as(ty, callee, &arguments).value())
    }))
}

/// Applies `name` to each lane of the call's numbers.
pub fn call<'a>(site: Site<'a>, name: &str) -> Expr<'a> {
    per_lane(site, name, None)
}

/// Through `lgamma_r`, because `lgamma` writes `signgam`, which threads would race for.
pub fn lgamma(site: Site) -> Expr {
    per_lane(site, "lgamma_r", Some(site.builder.alloca(site.builder.int_type(32))))
}
