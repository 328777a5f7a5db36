//! Vector forms of a shared scalar function, which LLVM's vectorisers call in its place. They have the
//! scalar's formula, and so give the same bits.

use super::{Expansion, declare, define};
use crate::builtins::site::Site;
use crate::llvm::{Builder, Call, Function, Type, Value, back_ends, keep_from_optimiser};
use crate::signature::{Signature, SourceType};

/// One function that a vectoriser may call for several iterations.
#[derive(Clone, Copy)]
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
        let mut parts =
            Vec::from_iter(scalar.value_type().parts().into_iter().map(|ty| ty.vector(self.lanes)));
        if self.is_masked {
            parts.push(Type::int(scalar.ty().context(), 1).vector(self.lanes));
        }
        parts[0].function(&parts[1..])
    }
}

const VARIANTS: &str = "vector-function-abi-variant";

pub fn offer<'a>(site: Site<'a>, call: Call<'a>, expansion: Expansion) {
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

/// Returns the attribute's value. One variant fills a register. The others call it, and serve loops that
/// have wider elements too.
fn add_vector_variants<'a>(site: Site<'a>, scalar: Function<'a>, expansion: Expansion) -> String {
    // Halves are computed as floats.
    let widest = scalar.value_type().parts().into_iter().map(Type::bits).fold(32, u32::max);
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
    let whole = Variant { lanes, is_masked: false };
    let vector = declare(site, &whole.name(scalar), whole.ty(scalar));
    define(vector, Site { signature: &signature, result: &widen(site.result), ..site }, expansion);

    let is_masked = back_ends::vectoriser_masks_calls();
    let widths = [lanes, lanes / 2, lanes / 4].into_iter().filter(|&width| width >= 2);
    let others = widths.filter(|&width| is_masked || width < lanes).map(|lanes| Variant { lanes, is_masked });
    let (mut entries, mut kept) = (vec![whole.mangle(scalar)], vec![scalar.symbol(), vector.symbol()]);
    for variant in others {
        let forwarder = declare(site, &variant.name(scalar), variant.ty(scalar));
        forward(forwarder, vector);
        entries.push(variant.mangle(scalar));
        kept.push(forwarder.symbol());
    }
    // LLVM would otherwise delete the variants before it vectorises, or drop a parameter of the scalar.
    keep_from_optimiser(&site.builder.module(), &kept);
    entries.join(",")
}

/// Defines `narrow` as a call of `wide`, with its lanes repeated. An expansion has no effects, so no mask is needed.
fn forward<'a>(narrow: Function<'a>, wide: Function<'a>) {
    let builder = Builder::in_new_body(narrow);
    let lanes_of =
        |function: Function| function.value_type().parts()[0].lanes().expect("variants give vectors");
    let resize = |vector: Value<'a>, from: u32, to: u32| {
        builder.shuffle(vector, vector.ty().poison(), (0..to).map(|lane| lane % from))
    };
    let (few, many) = (lanes_of(narrow), lanes_of(wide));
    let parameters = narrow.parameters().take(wide.parameters().count());
    // A lane that is masked off may be poison, and some expansions branch.
    let arguments: Vec<_> = parameters.map(|vector| resize(builder.freeze(vector), few, many)).collect();
    builder.ret(resize(builder.call(wide, &arguments).value(), many, few));
}
