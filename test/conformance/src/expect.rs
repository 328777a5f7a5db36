//! What a reference allows in one lane of a result.

use rug::Float;

use crate::types::{Lane, Scalar};

/// Every byte of an output starts as this.
pub const FILLER: u8 = 0xa5;

#[derive(Clone, Debug)]
pub enum Expect {
    /// The specification leaves it open.
    Any,
    /// These bits, cut to the size of the lane: an integer, or a float down to its NaN payload.
    Bits(i128),
    /// This number, with the sign of its zero. Any NaN matches NaN.
    Exactly(f64),
    /// Within so many units in the last place of the true value. A true zero, infinity or NaN is exact.
    Ulps(Float, f64),
    /// Within this distance of the true value.
    Absolute(f64, f64),
    OneOf(Vec<Expect>),
    /// An element of an output array that nothing may write.
    Untouched,
}

impl Expect {
    pub fn allows(&self, got: Lane) -> bool {
        match self {
            Self::Any => true,
            Self::Bits(bits) => got == got.scalar.lane(*bits as u64),
            Self::Exactly(value) => {
                value.to_bits() == got.f64().to_bits() || value.is_nan() && got.f64().is_nan()
            }
            Self::Ulps(truth, _) if !truth.is_normal() => Self::Exactly(truth.to_f64()).allows(got),
            Self::Ulps(truth, limit) => ulps(truth, got) <= *limit,
            Self::Absolute(truth, limit) => {
                (got.f64() - truth).abs() <= *limit || Self::Exactly(*truth).allows(got)
            }
            Self::OneOf(choices) => choices.iter().any(|choice| choice.allows(got)),
            Self::Untouched => got == got.scalar.lane(u64::from_le_bytes([FILLER; 8])),
        }
    }

    /// The bits that it allows in a lane, as inclusive ranges.
    pub fn ranges(&self, scalar: Scalar) -> Vec<[u64; 2]> {
        let only = |bits: u64| vec![[scalar.lane(bits).bits; 2]];
        match self {
            Self::Any => vec![[0, scalar.lane(u64::MAX).bits]],
            Self::Bits(bits) => only(*bits as u64),
            Self::Untouched => only(u64::from_le_bytes([FILLER; 8])),
            Self::OneOf(choices) => choices.iter().flat_map(|choice| choice.ranges(scalar)).collect(),
            Self::Exactly(truth) | Self::Absolute(truth, _) => self.ranges_around(scalar.float(*truth)),
            Self::Ulps(truth, _) => self.ranges_around(scalar.float(truth.to_f64())),
        }
    }

    /// The floats of one sign that it allows are consecutive, so their ends can be searched for. They
    /// include a neighbour of the true value, or for the other sign zero.
    fn ranges_around(&self, truth: Lane) -> Vec<[u64; 2]> {
        let scalar = truth.scalar;
        let [infinity, sign] = [f64::INFINITY, -0.0].map(|value| scalar.float(value).bits);
        let size = (truth.bits & !sign).min(infinity);
        let mut ranges = Vec::new();
        for zero in [0, sign] {
            let allows = |size: u64| self.allows(scalar.lane(zero | size));
            let starts = [size, size.saturating_sub(1), infinity.min(size + 1), 0];
            if let Some(start) = starts.into_iter().find(|&start| allows(start)) {
                ranges.push([0, infinity].map(|end| zero | furthest(start, end, allows)));
            }
            if allows(infinity + 1) {
                ranges.push([zero | (infinity + 1), zero | (sign - 1)]);
            }
        }
        ranges
    }

    /// Whether it allows a `float` below the least normal one, in size.
    pub fn may_be_subnormal_float(&self) -> bool {
        let least = f64::from(f32::MIN_POSITIVE);
        match self {
            // The least normal one may have been rounded up.
            Self::Exactly(value) => value.abs() <= least,
            Self::Bits(bits) => (*bits as u32) & 0x7fff_ffff < 0x0080_0000,
            Self::Ulps(truth, limit) => {
                truth.to_f64().abs() < least * (1.0 + limit * f64::from(f32::EPSILON))
            }
            Self::Absolute(truth, limit) => truth.abs() - limit < least,
            Self::OneOf(choices) => choices.iter().any(Self::may_be_subnormal_float),
            Self::Any | Self::Untouched => false,
        }
    }

    /// Whether `got` is less than `distance` from a true value.
    pub fn is_within(&self, distance: f64, got: Lane) -> bool {
        match self {
            Self::Exactly(value) => (value - got.f64()).abs() < distance,
            Self::Ulps(truth, _) => (truth.to_f64() - got.f64()).abs() < distance,
            Self::OneOf(choices) => choices.iter().any(|choice| choice.is_within(distance, got)),
            _ => false,
        }
    }

    /// The error of `got`, if this counts in ULP.
    pub fn error(&self, got: Lane) -> Option<f64> {
        match self {
            Self::Ulps(truth, _) if truth.is_normal() => Some(ulps(truth, got)),
            _ => None,
        }
    }
}

/// The last number on the way from `start` to `end` for which `holds`.
fn furthest(start: u64, end: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let (mut last, mut step) = (start, 1);
    while last != end && step > 0 {
        let distance = step.min(last.abs_diff(end));
        let next = if end > start { last + distance } else { last - distance };
        (last, step) = if holds(next) { (next, 2 * distance) } else { (last, distance / 2) };
    }
    last
}

/// Infinity counts as the number after the greatest finite one.
fn ulps(truth: &Float, got: Lane) -> f64 {
    let top = Float::with_val(2, 1) << got.scalar.exponent_limit();
    let bottom = -top.clone();
    let distance = truth.clone().clamp(&bottom, &top) - got.real().clamp(&bottom, &top);
    (distance >> got.scalar.ulp_exponent(truth)).to_f64().abs()
}
