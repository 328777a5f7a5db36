//! Vector forms of a shared scalar function, which LLVM's vectorisers call in its place. They have the
//! scalar's formula, and so give the same bits.

use super::function::{Expansion, declare, define};
use crate::builtins::site::Site;
use crate::llvm::{Builder, Call, Function, Type, Value, back_ends, keep_from_optimiser};
use crate::signature::{Signature, SourceType};

/// One function that a vectoriser may call for several iterations.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Variant {
    lanes: u32,
    /// It takes a mask too, as a call under a condition needs. LLVM uses it for other calls as well.
    is_masked: bool,
}

impl Variant {
    fn name(self, scalar: Function) -> String {
        format!("{}.{}{}", scalar.name(), if self.is_masked { "masked" } else { "lanes" }, self.lanes)
    }

    /// Its entry in the attribute, as the LangRef's "vector-function-abi-variant" describes it.
    fn mangle(self, scalar: Function) -> String {
        let mask = if self.is_masked { 'M' } else { 'N' };
        let parameters = "v".repeat(scalar.parameters().count());
        format!("_ZGV_LLVM_{mask}{}{parameters}_{}({})", self.lanes, scalar.name(), self.name(scalar))
    }

    fn ty(self, scalar: Function) -> Type {
        // The result, and then the parameters.
        let mut parts: Vec<_> =
            scalar.value_type().parts().into_iter().map(|ty| ty.vector(self.lanes)).collect();
        if self.is_masked {
            parts.push(Type::int(scalar.ty().context(), 1).vector(self.lanes));
        }
        parts[0].function(&parts[1..])
    }
}

const VARIANTS: &str = "vector-function-abi-variant";

/// Lists the variants on `call`, which is one of a shared scalar function. The first such call defines them.
pub fn attach<'a>(site: Site<'a>, call: Call<'a>, expansion: Expansion) {
    let scalar = call.target().expect("the call is direct");
    // Vectorisers read the attribute from the call. The function keeps it for the next one.
    let variants = scalar.string_attribute(VARIANTS).unwrap_or_else(|| {
        let variants = add_vector_variants(site, scalar, expansion);
        scalar.set_string_attribute(VARIANTS, &variants);
        variants
    });
    if !variants.is_empty() {
        call.add_string_attribute(VARIANTS, &variants);
    }
}

/// Defines the variants, and returns the attribute's value. The main one fills a register and holds the
/// expansion. The others call it: they are masked, or narrower, for loops that have wider elements too.
fn add_vector_variants<'a>(site: Site<'a>, scalar: Function<'a>, expansion: Expansion) -> String {
    // Halves are computed as floats.
    let mut widest = 32;
    for ty in scalar.value_type().parts() {
        widest = widest.max(ty.bits());
    }
    let lanes = site.builder.function().vector_register_bits() / widest;
    if lanes < 2 {
        return String::new();
    }

    let widen = |ty: &SourceType| match ty {
        SourceType::Numeric(numeric) => SourceType::Numeric(numeric.scalar.with_lanes(lanes)),
        other => other.clone(),
    };
    let signature = Signature {
        name: site.signature.name.clone(),
        parameters: site.signature.parameters.iter().map(widen).collect(),
    };
    let main = Variant { lanes, is_masked: false };
    let main_function = declare(site, &main.name(scalar), main.ty(scalar));
    define(main_function, Site { signature: &signature, result: &widen(site.result), ..site }, expansion);

    let mut entries = vec![main.mangle(scalar)];
    let mut kept = vec![scalar.symbol(), main_function.symbol()];
    for width in [lanes, lanes / 2, lanes / 4] {
        let variant = Variant { lanes: width, is_masked: back_ends::vectoriser_masks_calls() };
        if width < 2 || variant == main {
            continue;
        }
        let forwarder = declare(site, &variant.name(scalar), variant.ty(scalar));
        forward(forwarder, main_function);
        entries.push(variant.mangle(scalar));
        kept.push(forwarder.symbol());
    }
    // LLVM would otherwise delete the variants before it vectorises, or drop a parameter of the scalar.
    keep_from_optimiser(&site.builder.module(), &kept);
    entries.join(",")
}

/// Defines `narrow` as a call of `wide`, with its lanes repeated. An expansion has no effects, so no mask is
/// needed.
fn forward<'a>(narrow: Function<'a>, wide: Function<'a>) {
    let builder = Builder::in_new_body(narrow);
    let lanes_of =
        |function: Function| function.value_type().parts()[0].lanes().expect("variants give vectors");
    let resize = |vector: Value<'a>, from: u32, to: u32| {
        builder.shuffle(vector, vector.ty().poison(), (0..to).map(|lane| lane % from))
    };
    let (narrow_lanes, wide_lanes) = (lanes_of(narrow), lanes_of(wide));
    let mut arguments = Vec::new();
    for parameter in narrow.parameters().take(wide.parameters().count()) {
        // A lane that is masked off may be poison, and some expansions branch.
        arguments.push(resize(builder.freeze(parameter), narrow_lanes, wide_lanes));
    }
    let result = builder.call(wide, &arguments).value();
    builder.ret(resize(result, wide_lanes, narrow_lanes));
}
