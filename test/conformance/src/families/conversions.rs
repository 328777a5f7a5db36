//! `convert_<type>[_sat][_<rounding>]`.

use rug::float::Round;

use crate::case::Case;
use crate::expect::Expect;
use crate::types::{FLOATS, INTEGERS, Lane, Scalar, Ty, WIDTHS};

/// Each suffix, and its mode unless that is the default.
pub const ROUNDINGS: [(&str, Option<Round>); 5] = [
    ("", None),
    ("_rte", Some(Round::Nearest)),
    ("_rtz", Some(Round::Zero)),
    ("_rtp", Some(Round::Up)),
    ("_rtn", Some(Round::Down)),
];

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let scalars = || INTEGERS.into_iter().chain(FLOATS);
    for (from, to) in scalars().flat_map(|from| scalars().map(move |to| (from, to))) {
        for (lanes, rounding) in
            WIDTHS.into_iter().flat_map(|lanes| ROUNDINGS.map(|rounding| (lanes, rounding)))
        {
            let (from, to) = (from.vector(lanes), to.vector(lanes));
            cases.push(conversion(from, to, "", rounding));
            if !to.scalar.is_float() {
                cases.push(conversion(from, to, "_sat", rounding));
            }
            // Relaxed math gives conversions no freedom.
            if from.scalar.is_float() && matches!(to.scalar, Scalar::Long | Scalar::Half | Scalar::Float) {
                let case = conversion(from, to, "", rounding).flags(&["-cl-fast-relaxed-math"]);
                cases.push(case.restrict(0, moderate));
            }
        }
    }
    cases
}

/// Relaxed math has no infinities or NaNs, and ignores the sign of zero.
fn moderate(lane: Lane) -> Lane {
    if (1e-4..6e4).contains(&lane.f64().abs()) { lane } else { lane.scalar.float(0.3) }
}

fn conversion(from: Ty, to: Ty, saturation: &str, (suffix, mode): (&str, Option<Round>)) -> Case {
    // Where nothing can need rounding, a sample takes one suffix for all.
    let may_round = from.scalar.is_float() != to.scalar.is_float() || from.scalar > to.scalar;
    let may_round = may_round
        && (from.scalar.is_float() || to.scalar.is_float() && from.scalar.bits() > to.scalar.precision());
    let name = format!("convert_{}{saturation}{}", to.scalar, if may_round { suffix } else { "" });
    let saturates = !saturation.is_empty();
    let reference = move |x: &[Lane]| match to.scalar {
        to if to.is_float() => to_float(x[0], to, mode),
        to => to_integer(x[0], to, saturates, mode),
    };
    Case::lanewise(&name, &[from], to, reference).code(format!("r = convert_{to}{saturation}{suffix}(a);"))
}

pub fn to_float(x: Lane, to: Scalar, mode: Option<Round>) -> Expect {
    Expect::Exactly(to.round(&x.real(), mode.unwrap_or(Round::Nearest)))
}

fn to_integer(x: Lane, to: Scalar, saturates: bool, mode: Option<Round>) -> Expect {
    let (least, greatest) = to.range();
    if !x.scalar.is_float() {
        return Expect::Bits(if saturates { x.int().clamp(least, greatest) } else { x.int() });
    }
    let whole = match mode {
        Some(Round::Nearest) => x.f64().round_ties_even(),
        Some(Round::Up) => x.f64().ceil(),
        Some(Round::Down) => x.f64().floor(),
        _ => x.f64().trunc(),
    };
    // Rust's cast saturates, and gives 0 for NaN.
    if saturates || !whole.is_nan() && (least..=greatest).contains(&(whole as i128)) {
        Expect::Bits((whole as i128).clamp(least, greatest))
    } else {
        Expect::Any
    }
}
