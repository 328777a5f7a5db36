//! Correctly rounded conversions, in any mode: from any number to a float, and from a float to an integral
//! one.

use super::half::Codec;
use super::rounding::{Rounding, Side};
use super::site::Site;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::Architecture;
use crate::signature::Scalar::{self, *};

impl Expr<'_> {
    /// Converts numbers of any type to the float type `to`, rounding once. A directed mode rounds to nearest,
    /// converts back to see which way that went, and applies [`Rounding::correct`].
    pub fn convert_rounded(self, to: Scalar, rounding: Rounding) -> Self {
        let from = self.ty.scalar;
        if from == to {
            self
        } else if from == Half {
            self.promoted().convert(to)
        } else if to == Half {
            Codec::for_halves(self.builder).encode(self, rounding).bitcast(Half)
        } else if from.precision() <= to.precision() {
            self.convert(to)
        } else if rounding == Rounding::NearestEven {
            convert_to_nearest(self, to)
        } else if from.is_float() {
            let nearest = convert_to_nearest(self, to);
            rounding.correct_narrowed(nearest.as_signed(), nearest.convert(from), self).bitcast(to)
        } else {
            convert_integer_directed(self, to, rounding)
        }
    }

    /// Rounds any floats to integral values of the same type. The sign of a zero result is not always kept.
    pub fn round_to_whole(self, rounding: Rounding) -> Self {
        // There the intrinsics would be a call for each lane.
        if self.builder.is_x86_without(Feature::Sse41) {
            return round_by_adding(self, rounding);
        }
        let intrinsic = match rounding {
            Rounding::NearestEven => "llvm.rint",
            Rounding::TowardZero => "llvm.trunc",
            Rounding::Up => "llvm.ceil",
            Rounding::Down => "llvm.floor",
        };
        self.intrinsic(intrinsic, &[])
    }
}

/// LLVM's own cast, except where that would round twice.
///
/// Before LLVM 21, NEON code goes from `long` to `float` through `double`. So does QEMU 7.2 for PowerPC's own
/// instruction. An integer that a `double` cannot hold is then first rounded to odd, to one that it can.
fn convert_to_nearest(number: Expr, to: Scalar) -> Expr {
    let builder = number.builder;
    let is_long_to_float = number.ty.scalar.is_integer() && number.bits() == 64 && to == Float;
    let rounds_twice = is_long_to_float
        && (builder.has_feature(Feature::Neon) || builder.architecture() == Architecture::PowerPc);
    if !rounds_twice {
        return number.convert(to);
    }
    let excess_bits = 64 - Double.precision();
    let exceeds_double = number.abs().as_unsigned().ge(1u64 << Double.precision());
    exceeds_double.select(number.round_to_odd(excess_bits), number).convert(to)
}

/// Converts an integer that has more bits than the float `to`. The nearest float is integral, so converting
/// it back is exact, and the comparison is one of integers.
fn convert_integer_directed(integer: Expr, to: Scalar, rounding: Rounding) -> Expr {
    let from = integer.ty.scalar;
    let nearest = convert_to_nearest(integer, to);
    // The greatest integers round up to a power of two that their own type cannot hold.
    let converts_back = nearest.lt(from.greatest() + 1);
    let round_trip = nearest.convert(from);
    let fell = |side| match side {
        Side::Below => converts_back.select(round_trip.lt(integer), 0),
        Side::Above => converts_back.select(round_trip.gt(integer), 1),
    };
    rounding.correct(nearest.as_signed(), integer.lt(0), fell).bitcast(to)
}

/// Rounds to an integral value without an instruction for it.
///
/// From 2^(precision - 1) up, the last place of a float is 1. So adding that power to the magnitude rounds it
/// to nearest even, and subtracting it again is exact. Larger floats are integral already, and get zero
/// added. A directed mode then steps by 1 if the result is on the wrong side.
fn round_by_adding<'a>(x: Expr<'a>, rounding: Rounding) -> Expr<'a> {
    let least_without_fraction = x.like(1i64 << (x.ty.scalar.precision() - 1));
    let may_have_fraction = x.abs().lt(least_without_fraction);
    let addend = may_have_fraction.select(least_without_fraction.copysign(x), 0);
    let nearest = (x + addend) - addend;
    let one_if = |condition: Expr<'a>| condition.select(x.like(1), 0);
    match rounding {
        Rounding::NearestEven => nearest,
        Rounding::TowardZero => nearest - one_if(nearest.abs().gt(x.abs())).copysign(x),
        Rounding::Up => nearest + one_if(nearest.lt(x)),
        Rounding::Down => nearest - one_if(nearest.gt(x)),
    }
}

impl<'a> Site<'a> {
    /// Applies `formula` to the first `COUNT` arguments, with halves extended to floats and scalars spread
    /// over the lanes. Its result is rounded once to the call's type.
    pub fn in_float<const COUNT: usize>(
        self,
        formula: impl FnOnce([Expr<'a>; COUNT]) -> Expr<'a>,
    ) -> Expr<'a> {
        let lanes = self.numbers().map(|number| number.ty.lanes).max().unwrap_or(1);
        let operands = std::array::from_fn(|index| self[index].promoted().spread(lanes));
        formula(operands).convert_rounded(self.result_type().scalar, Rounding::NearestEven)
    }
}
