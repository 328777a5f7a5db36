//! Rounding in a chosen direction, with only the default floating-point environment.
//!
//! A directed conversion rounds to nearest, compares that with the exact value, and moves one step
//! if it fell on the wrong side.

use super::half;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::Architecture;
use crate::signature::Scalar::{self, *};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

impl Rounding {
    const SUFFIXES: [(&str, Self); 4] =
        [("_rte", Self::NearestEven), ("_rtz", Self::TowardZero), ("_rtp", Self::Up), ("_rtn", Self::Down)];

    /// A builtin's name without its rounding suffix, and the mode if it has one.
    pub fn split(name: &str) -> (&str, Option<Self>) {
        let strip = |(suffix, mode)| Some((name.strip_suffix(suffix)?, Some(mode)));
        Self::SUFFIXES.into_iter().find_map(strip).unwrap_or((name, None))
    }

    /// The mode of a builtin that gives floats.
    pub fn of_name(name: &str) -> Self {
        Self::split(name).1.unwrap_or(Self::NearestEven)
    }

    /// Corrects `nearest`, the bits of a rounded float. `beyond` says whether that float is above
    /// (`true`) or below (`false`) the exact value, which is `negative` or not.
    fn correct<'a>(
        self,
        nearest: Expr<'a>,
        negative: Expr<'a>,
        beyond: impl Fn(bool) -> Expr<'a>,
    ) -> Expr<'a> {
        let scalar = nearest.ty.scalar;
        let upward_step = || negative.to_mask(scalar) | 1;
        match self {
            Self::NearestEven => nearest,
            Self::TowardZero => nearest + negative.select(beyond(false), beyond(true)).to_mask(scalar),
            Self::Up => nearest + (upward_step() & beyond(false).to_mask(scalar)),
            Self::Down => nearest - (upward_step() & beyond(true).to_mask(scalar)),
        }
    }

    /// Likewise, given the rounded `value` in the type of the `exact` one.
    pub fn correct_narrowed<'a>(self, nearest: Expr<'a>, value: Expr<'a>, exact: Expr<'a>) -> Expr<'a> {
        if self == Self::TowardZero {
            return nearest + value.abs().gt(exact.abs()).to_mask(nearest.ty.scalar);
        }
        self.correct(nearest, exact.sign_bit(), |above| if above { value.gt(exact) } else { value.lt(exact) })
    }
}

impl Expr<'_> {
    /// Converts numbers of any type to the float type `to`, rounding once.
    pub fn convert_rounded(self, to: Scalar, rounding: Rounding) -> Self {
        let from = self.ty.scalar;
        match to {
            _ if from == to => self,
            _ if from == Half => self.promoted().convert(to),
            Half => half::Codec::for_halves(self.builder).encode(self, rounding).bitcast(Half),
            _ if from.precision() <= to.precision() => self.convert(to),
            _ if rounding == Rounding::NearestEven => self.nearest(to),
            _ if from.is_float() => {
                let nearest = self.nearest(to);
                rounding.correct_narrowed(nearest.as_signed(), nearest.convert(from), self).bitcast(to)
            }
            _ => self.integer_to_float(to, rounding),
        }
    }

    fn nearest(self, to: Scalar) -> Self {
        // Before LLVM 21, NEON code goes from `long` to `float` through `double`, and rounds twice. So
        // does QEMU 7.2 for PowerPC's own instruction.
        let rounds_twice = self.ty.scalar.is_integer() && self.bits() == 64 && to == Float;
        if rounds_twice
            && (self.builder.has_feature(Feature::Neon)
                || self.builder.architecture() == Architecture::PowerPc)
        {
            let spare_bits = 64 - Double.precision();
            let is_inexact = self.abs().as_unsigned().ge(1u64 << Double.precision());
            return is_inexact.select(self.round_to_odd(spare_bits), self).convert(to);
        }
        self.convert(to)
    }

    fn integer_to_float(self, to: Scalar, rounding: Rounding) -> Self {
        let from = self.ty.scalar;
        let nearest = self.nearest(to);
        // The greatest integers round to a power of two that their type cannot hold.
        let fits = nearest.lt(from.greatest() + 1);
        let back = nearest.convert(from);
        let beyond = |above| fits.select(if above { back.gt(self) } else { back.lt(self) }, i32::from(above));
        rounding.correct(nearest.as_signed(), self.lt(0), beyond).bitcast(to)
    }

    /// Clears the `count` low bits of an integer, and sets the next if any was set. Rounding the
    /// result by at least two more bits gives what rounding the original would.
    pub fn round_to_odd(self, count: u32) -> Self {
        let low = (1i64 << count) - 1;
        (self | ((self & low) + low)) & !low
    }

    /// Rounds floats to whole numbers. The sign of a zero is not kept.
    pub fn round_to_whole(self, rounding: Rounding) -> Self {
        let intrinsic = match rounding {
            Rounding::NearestEven => "llvm.rint",
            Rounding::TowardZero => "llvm.trunc",
            Rounding::Up => "llvm.ceil",
            Rounding::Down => "llvm.floor",
        };
        if !self.builder.is_x86_without(Feature::Sse41) {
            return self.intrinsic(intrinsic, &[]);
        }
        // There the intrinsics are a call for each lane. Floats from `whole` up have no fraction.
        let whole = self.like(1i64 << (self.ty.scalar.precision() - 1));
        let shift = self.abs().lt(whole).select(whole.copysign(self), 0);
        let nearest = (self + shift) - shift;
        let one_if = |condition: Self| condition.select(self.like(1), 0);
        match rounding {
            Rounding::NearestEven => nearest,
            Rounding::TowardZero => nearest - one_if(nearest.abs().gt(self.abs())).copysign(self),
            Rounding::Up => nearest + one_if(nearest.lt(self)),
            Rounding::Down => nearest - one_if(nearest.gt(self)),
        }
    }
}
