//! Where a long expansion goes: in place of its call, or in a function that many calls share.
//!
//! A few copies in place give the best code. Many would make the module slow to compile, and LLVM's time
//! grows faster than a function does. So that sharing does not keep a loop from being vectorised, a scalar
//! function that loops call comes with [`vector_variants`].

mod function;
mod policy;
mod vector_variants;

use super::site::Site;
use crate::emit::expr::Expr;

/// Emits `expansion` at the call, or emits a call to the shared function that holds it.
pub fn expand<'a>(site: Site<'a>, expansion: impl for<'b> Fn(Site<'b>) -> Expr<'b>) -> Expr<'a> {
    if policy::expands_in_place(site) {
        return expansion(site);
    }
    let function = function::find_or_define(site, &expansion);
    let arguments: Vec<_> = (0..site.arguments.len()).map(|index| site.value(index)).collect();
    let call = site.builder.call(function, &arguments);
    call.ensure_debug_location();
    if site.usage.is_in_loop && policy::may_be_vectorised(site) {
        vector_variants::attach(site, call, &expansion);
    }
    Expr::new(site.builder, call.value(), site.result_type())
}

/// The same for an expansion that costs little more than a call does, but whose branch slows the compiler
/// down. It is shared only when there are very many calls.
pub fn expand_short<'a>(site: Site<'a>, expansion: impl for<'b> Fn(Site<'b>) -> Expr<'b>) -> Expr<'a> {
    if policy::has_too_many_short_copies(site) { expand(site, expansion) } else { expansion(site) }
}
