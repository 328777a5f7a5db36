//! Small operations on floats and their bit fields, which the math routines share.

use crate::builtins::rounding::Rounding;
use crate::device::features::Feature;
use crate::emit::expr::{Expr, Operand};
use crate::llvm::Architecture;
use crate::signature::Scalar;

impl<'a> Expr<'a> {
    pub(super) fn is_double(self) -> bool {
        self.ty.scalar == Scalar::Double
    }

    /// The width of the fraction field: 23 or 52.
    pub(super) fn fraction_bits(self) -> i32 {
        self.ty.scalar.precision() as i32 - 1
    }

    /// The bias of the exponent field: 127 or 1023.
    pub(super) fn bias(self) -> i32 {
        self.ty.scalar.max_exponent()
    }

    /// The bits that `value` has in this type, as an unsigned integer.
    pub(super) fn bits_of(self, value: f64) -> Self {
        self.like(value).as_unsigned()
    }

    pub(super) fn sign_mask(self) -> Self {
        self.bits_of(-0.0)
    }

    pub(super) fn exponent_mask(self) -> Self {
        self.bits_of(f64::INFINITY)
    }

    /// The power of two of this type whose exponent field is the low bits of `field`.
    pub(super) fn with_exponent_field(self, field: Self) -> Self {
        (field << self.fraction_bits()).bitcast(self.ty.scalar)
    }

    /// `1 / self` for a power of two, by negating the exponent. Both numbers must be normal.
    pub(super) fn inverse_power_of_two(self) -> Self {
        let twice_the_bias = self.bits_of(1.0) + self.bits_of(1.0);
        (twice_the_bias - self.as_unsigned()).bitcast(self.ty.scalar)
    }

    /// `condition ? replacement : self`. In a chain of these, the last condition that holds wins.
    pub(super) fn replace_if(self, condition: Self, replacement: impl Operand<'a>) -> Self {
        condition.select(self.like(replacement), self)
    }

    /// Lowers what is above `high` to `high`. Unlike `at_most`, this keeps NaN.
    pub(super) fn clamp_above(self, high: f64) -> Self {
        self.replace_if(self.gt(high), high)
    }

    /// Clamps to the range from `low` to `high`, and keeps NaN.
    pub(super) fn clamp_between(self, low: f64, high: f64) -> Self {
        self.replace_if(self.lt(low), low).clamp_above(high)
    }

    /// Whether the magnitude is below an eighth of the last place of 1. Then only the first term of a Taylor
    /// series around zero affects the rounded result.
    pub(super) fn is_tiny(self) -> Self {
        self.abs().lt(2f64.powi(-self.fraction_bits() - 3))
    }

    /// Whether there is no fraction. That holds for infinities too, but not for NaN.
    pub(super) fn is_integral(self) -> Self {
        self.round_to_whole(Rounding::NearestEven).eq(self)
    }

    /// Negates the lanes in which `source`, a float or an integer of the same width, has its top bit set.
    pub(super) fn xor_sign(self, source: Self) -> Self {
        (self.as_unsigned() ^ (source.as_unsigned() & self.sign_mask())).bitcast(self.ty.scalar)
    }

    /// NEON on 32-bit Arm takes a subnormal `float` for zero, but its integer and `double` operations do not.
    /// This flushes such an operand to zero for them too, for a formula that mixes the two.
    pub(super) fn flush_subnormals_on_neon(self) -> Self {
        let is_float_vector = self.ty.scalar == Scalar::Float && self.ty.is_vector();
        let is_neon =
            self.builder.architecture() == Architecture::Arm && self.builder.has_feature(Feature::Neon);
        if !(is_float_vector && is_neon) {
            return self;
        }
        let bits = self.as_unsigned();
        let is_subnormal_or_zero = (bits & self.exponent_mask()).eq(0);
        is_subnormal_or_zero.select(bits & self.sign_mask(), bits).bitcast(Scalar::Float)
    }

    /// `self * factor + addend`, always rounded once. `mul_add` leaves that choice to the back end.
    pub(super) fn fma(self, factor: Self, addend: Self) -> Self {
        self.intrinsic("llvm.fma", &[factor, addend])
    }
}
