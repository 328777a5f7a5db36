//! Where an expansion goes: in place of its call, or in a function that many calls share.

use inkwell::attributes::AttributeLoc;

use crate::llvm::{Builder, Effects, Function, ModuleExt, back_ends};
use crate::passes::builtins::expr::Expr;
use crate::passes::builtins::site::{Argument, Site};

/// Up to this many calls of one overload are expanded in place, which compiles soonest and lets loops
/// be vectorised. More would make the module slow to compile.
const MAX_COPIES: usize = 8;

/// A caller's attributes that decide which instructions its callees may use, and whether they inline.
const INHERITED: [&str; 6] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "min-legal-vector-width",
];

pub fn expand<'a>(site: Site<'a>, expansion: impl for<'b> Fn(Site<'b>) -> Expr<'b>) -> Expr<'a> {
    let (module, caller) = (site.builder.module(), site.builder.function());
    let attributes = INHERITED.map(|key| caller.string_attribute(key));
    let name = format!("ocl.{}.{:x}", site.call.callee().name(), variant(site, &attributes));
    let existing =
        module.symbol(&name).filter(|symbol| symbol.is_local()).and_then(|symbol| symbol.as_function());
    let result = site.result_type().ir_type(site.builder.context());
    let is_rare = existing.is_none() && site.call.callee().users().nth(MAX_COPIES).is_none();
    if is_rare || !back_ends::can_return(site.platform.target, result) {
        return expansion(site);
    }

    let arguments: Vec<_> = (0..site.arguments.len()).map(|index| site.value(index)).collect();
    let function = existing.unwrap_or_else(|| {
        let function = module.new_function(&name, result.function_of(&arguments));
        for (key, value) in INHERITED.iter().zip(&attributes) {
            if let Some(value) = value {
                let attribute = site.builder.context().create_string_attribute(key, value);
                function.inkwell().add_attribute(AttributeLoc::Function, attribute);
            }
        }
        define(function, site, expansion);
        function
    });
    let call = site.builder.call(function, &arguments);
    call.ensure_debug_location();
    Expr::new(site.builder, call.value(), site.result_type())
}

/// Tells apart the calls of one overload that need different code.
fn variant(site: Site, attributes: &[Option<String>]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(format!("{attributes:?}{:?}", super::Mode::of(site)).as_bytes()) as u32
}

fn define(function: Function, site: Site, expansion: impl for<'b> Fn(Site<'b>) -> Expr<'b>) {
    function.internalize();
    function.set_convention(site.call.convention());
    // The inliner would copy nearly any vector code, though there a call costs little for each lane.
    let flags: &[_] = if site.result_type().is_vector() { &["nounwind", "noinline"] } else { &["nounwind"] };
    Effects { flags, memory: None }.give_to(function);
    let builder = Builder::in_new_body(function);
    // Branches need an instruction to stand before.
    builder.ret(function.value_type().parts()[0].poison());
    let end = function.instructions().next().expect("the body has its return");
    let builder = Builder::before(end);
    let parameters = function.parameters().zip(&site.signature.parameters);
    let arguments: Vec<_> = parameters.map(|(value, ty)| Argument::new(&builder, value, ty)).collect();
    end.set_operand(0, expansion(Site { builder: &builder, arguments: &arguments, ..site }).value);
}
