//! Calls to the C math library, for the few `double` functions that need it.

use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Effects, ModuleExt, Type, Value};

/// `errno` is invisible to OpenCL C, so writing it counts as no effect. Without `nobuiltin`, LLVM
/// would swap in other functions of the library, whose names the program may have taken.
const PURE: Effects = Effects { flags: &["nounwind", "willreturn", "nobuiltin"], ..Effects::PURE };
/// For a function with a pointer to write through.
const WRITING: Effects = Effects { memory: None, ..PURE };

/// The symbol of the library's function `name`, of type `ty`. OpenCL C does not reserve those names, so a
/// program may define one. Then the library's goes by the name that C23 gives it for `_Float64`.
fn symbol<'a>(site: Site<'a>, name: &str, ty: Type<'a>) -> String {
    let module = site.builder.module();
    let is_taken =
        module.symbol(name).is_some_and(|symbol| !symbol.is_declaration() || symbol.value_type() != ty);
    if !is_taken {
        return name.to_owned();
    }
    match name.strip_suffix("_r") {
        Some(stem) => format!("{stem}f64_r"),
        None => format!("{name}f64"),
    }
}

/// Calls `name` once for each lane. `output` is a last argument for it to write through.
fn call_for_each_lane<'a>(site: Site<'a>, name: &str, output: Option<Value<'a>>) -> Expr<'a> {
    let effects = if output.is_some() { WRITING } else { PURE };
    let mut results = Vec::new();
    for lane in 0..site[0].ty.lanes {
        let operands: Vec<_> = site.numbers().map(|number| number.lane(lane)).collect();
        let mut arguments: Vec<_> = operands.iter().map(|operand| operand.value).collect();
        arguments.extend(output);
        let result_type = arguments[0].ty();
        let symbol = symbol(site, name, result_type.function_of(&arguments));
        let call = site.builder.call_external(&symbol, result_type, &arguments, |new| effects.give_to(new));
        results.push(operands[0].with(call.value()));
    }
    Expr::gather(results)
}

/// Applies `name` to each lane of the call's numbers.
pub fn call<'a>(site: Site<'a>, name: &str) -> Expr<'a> {
    call_for_each_lane(site, name, None)
}

/// Through `lgamma_r`, because `lgamma` writes `signgam`, which threads would race for.
pub fn lgamma(site: Site) -> Expr {
    let unused_sign = site.builder.alloca(site.builder.int_type(32));
    call_for_each_lane(site, "lgamma_r", Some(unused_sign))
}
