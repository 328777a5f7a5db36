//! Calls to the C math library, for the few `double` functions that need it.

use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Effects, ModuleExt, Type, Value};

/// `errno` is invisible to OpenCL C, so writing it counts as no effect. Without `nobuiltin`, LLVM
/// would swap in other functions of the library, whose names the program may have taken.
const PURE: Effects = Effects { flags: &["nounwind", "willreturn", "nobuiltin"], ..Effects::PURE };
/// For a function with a pointer to write through.
const WRITING: Effects = Effects { memory: None, ..PURE };

/// The symbol of the library's function `name`. OpenCL C does not reserve those names, so a program may define
/// one. Then it goes by the name that C23 gives it for `_Float64`.
fn symbol<'a>(site: Site<'a>, name: &str, ty: Type<'a>) -> String {
    let module = site.builder.module();
    let (stem, suffix) = name.split_at(name.find('_').unwrap_or(name.len()));
    let is_the_programs = |name: &str| {
        module.symbol(name).is_some_and(|symbol| !symbol.is_declaration() || symbol.value_type() != ty)
    };
    if is_the_programs(name) { format!("{stem}f64{suffix}") } else { name.to_owned() }
}

fn per_lane<'a>(site: Site<'a>, name: &str, pointer: Option<Value<'a>>) -> Expr<'a> {
    Expr::gather((0..site[0].ty.lanes).map(|lane| {
        let numbers: Vec<_> = site.numbers().map(|number| number.lane(lane)).collect();
        let arguments: Vec<_> = numbers.iter().map(|number| number.value).chain(pointer).collect();
        let (result, effects) = (arguments[0].ty(), if pointer.is_some() { WRITING } else { PURE });
        let symbol = symbol(site, name, result.function_of(&arguments));
        numbers[0]
            .with(site.builder.call_external(&symbol, result, &arguments, |new| effects.give_to(new)).value())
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
