//! The math functions, against MPFR.

use crate::case::Case;
use crate::expect::Expect;
use crate::types::{FLOATS, WIDTHS};

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for ty in FLOATS.into_iter().flat_map(|scalar| WIDTHS.map(|lanes| scalar.vector(lanes))) {
        cases.push(Case::lanewise("floor", &[ty], ty, |x| Expect::Exactly(x[0].real().floor().to_f64())));
        cases.push(Case::lanewise("sin", &[ty], ty, |x| Expect::Ulps(x[0].real().sin(), 2.0)));
    }
    cases
}
