//! Steps that the expansions share. Every one works on `float` and `double`, scalar or vector, and is
//! right whether or not `mul_add` is fused.

use super::mode::{Accuracy, Mode};
use crate::builtins::rounding::Rounding;
use crate::device::features::Feature;
use crate::emit::expr::{Expr, Operand};
use crate::llvm::Architecture;
use crate::signature::Scalar;

/// A list of numbers for each precision that uses it.
pub struct Constants {
    pub coarse: &'static [f64],
    pub float: &'static [f64],
    pub double: &'static [f64],
}

impl Constants {
    pub fn like(&self, x: Expr) -> &'static [f64] {
        if x.is_double() { self.double } else { self.float }
    }

    /// The polynomial at `x`.
    pub fn at<'a>(&self, x: Expr<'a>, mode: Mode) -> Expr<'a> {
        polynomial(x, if mode.accuracy == Accuracy::Coarse { self.coarse } else { self.like(x) })
    }

    /// `x + x³ P(x²)`.
    pub fn odd_series<'a>(&self, x: Expr<'a>, square: Expr<'a>, mode: Mode) -> Expr<'a> {
        (x * square).mul_add(self.at(square, mode), x)
    }

    /// `x - count * constant`, for a constant in several parts.
    pub fn subtract<'a>(&self, x: Expr<'a>, count: Expr<'a>) -> Expr<'a> {
        self.like(x).iter().fold(x, |rest, part| count.mul_add(-part, rest))
    }
}

/// Horner's rule. A long one runs its small even and odd terms side by side, to halve the latency.
pub fn polynomial<'a>(x: Expr<'a>, coefficients: &[f64]) -> Expr<'a> {
    match coefficients {
        [only] => x.like(*only),
        [first, second, rest @ ..] if rest.len() >= 6 => {
            let (even, odd) = even_and_odd(x * x, rest);
            odd.mul_add(x, even).mul_add(x, *second).mul_add(x, *first)
        }
        _ => polynomial(x, &coefficients[1..]).mul_add(x, coefficients[0]),
    }
}

/// `E` and `O` of `P(x) = E(x²) + x O(x²)`.
pub fn even_and_odd<'a>(square: Expr<'a>, coefficients: &[f64]) -> (Expr<'a>, Expr<'a>) {
    let half = |first| polynomial(square, &Vec::from_iter(coefficients[first..].iter().copied().step_by(2)));
    (half(0), half(1))
}

/// A whole number, as a float and as an integer.
#[derive(Clone, Copy)]
pub struct Whole<'a> {
    pub value: Expr<'a>,
    /// Unsigned, and right only in as many low bits as the float's fraction has, less two.
    pub bits: Expr<'a>,
}

impl<'a> Whole<'a> {
    /// The nearest to `x * factor`, which must be below `x.rounder() / 3`.
    pub fn near(x: Expr<'a>, factor: f64) -> Self {
        let sum = x.mul_add(factor, x.rounder());
        Self { value: sum - x.rounder(), bits: sum.as_unsigned() }
    }

    /// `2^(self + offset)`, which must be normal.
    pub fn power_of_two(self, offset: i32) -> Expr<'a> {
        self.value.with_exponent_field(self.bits + (self.value.bias() + offset))
    }

    /// `x * 2^self` for `x` near 1, in two steps so that it can overflow or end up subnormal.
    pub fn scale(self, x: Expr<'a>) -> Expr<'a> {
        let both = self.bits + 2 * x.bias();
        let first = both >> 1;
        x * x.with_exponent_field(first) * x.with_exponent_field(both - first)
    }
}

impl<'a> Expr<'a> {
    pub(super) fn is_double(self) -> bool {
        self.ty.scalar == Scalar::Double
    }

    pub(super) fn fraction_bits(self) -> i32 {
        self.ty.scalar.precision() as i32 - 1
    }

    pub(super) fn bias(self) -> i32 {
        self.ty.scalar.max_exponent()
    }

    /// Adding this rounds a smaller number to a whole one, which lands in the low bits of the sum.
    pub(super) fn rounder(self) -> f64 {
        1.5 * 2f64.powi(self.fraction_bits())
    }

    /// The bits of `value` in this type.
    pub(super) fn bits_of(self, value: f64) -> Self {
        self.like(value).as_unsigned()
    }

    /// The power of two of this type whose exponent field is the low bits of `field`.
    pub(super) fn with_exponent_field(self, field: Self) -> Self {
        (field << self.fraction_bits()).bitcast(self.ty.scalar)
    }

    /// `1 / self` for a power of two, where both are normal.
    pub(super) fn inverse_power_of_two(self) -> Self {
        (self.bits_of(1.0) + self.bits_of(1.0) - self.as_unsigned()).bitcast(self.ty.scalar)
    }

    /// `value` where `condition` holds.
    pub(super) fn unless(self, condition: Self, value: impl Operand<'a>) -> Self {
        condition.select(self.like(value), self)
    }

    /// Unlike `at_most`, this keeps NaN.
    pub(super) fn capped(self, limit: f64) -> Self {
        self.unless(self.gt(limit), limit)
    }

    /// Keeps NaN.
    pub(super) fn within(self, low: f64, high: f64) -> Self {
        self.unless(self.lt(low), low).capped(high)
    }

    /// So small that only the first term of a series counts.
    pub(super) fn is_tiny(self) -> Self {
        self.abs().lt(2f64.powi(-self.fraction_bits() - 3))
    }

    /// Infinities count as whole.
    pub(super) fn is_whole(self) -> Self {
        self.round_to_whole(Rounding::NearestEven).eq(self)
    }

    /// Negates the lanes in which `source`, of the same width, has its top bit set.
    pub(super) fn flip_sign(self, source: Self) -> Self {
        (self.as_unsigned() ^ (source.as_unsigned() & self.bits_of(-0.0))).bitcast(self.ty.scalar)
    }

    /// NEON on 32-bit Arm takes a subnormal `float` for zero, but its integer and `double` operations do not.
    /// This makes such an operand zero for them too, for a formula that mixes the two.
    pub(super) fn flushed_as_by_neon(self) -> Self {
        let is_arm = self.builder.architecture() == Architecture::Arm;
        if !(self.ty.scalar == Scalar::Float
            && self.ty.is_vector()
            && is_arm
            && self.builder.has_feature(Feature::Neon))
        {
            return self;
        }
        let bits = self.as_unsigned();
        (bits & self.bits_of(f64::INFINITY))
            .eq(0)
            .select(bits & self.bits_of(-0.0), bits)
            .bitcast(Scalar::Float)
    }

    /// `self * factor + addend`, rounded once.
    pub(super) fn fused(self, factor: Self, addend: Self) -> Self {
        self.intrinsic("llvm.fma", &[factor, addend])
    }
}
