//! The rounding modes, and how to get a directed one from rounding to nearest.
//!
//! Code runs in the default floating-point environment, so instructions round to nearest. That gives one of
//! the two floats around the exact value. A directed rounding compares it with the exact value, and takes the
//! other one if it is on the wrong side. Floats of one sign are ordered as their bits are, so the other one
//! is 1 away as an integer. That holds at zero and at infinity too, and so the result is always correctly
//! rounded.

use crate::emit::expr::Expr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

/// Where a rounded value lies, as seen from the exact one.
#[derive(Clone, Copy)]
pub enum Side {
    Below,
    Above,
}

impl Rounding {
    const SUFFIXES: [(&str, Self); 4] =
        [("_rte", Self::NearestEven), ("_rtz", Self::TowardZero), ("_rtp", Self::Up), ("_rtn", Self::Down)];

    /// A builtin's name without its rounding suffix, and the mode if it has one.
    pub fn split(name: &str) -> (&str, Option<Self>) {
        for (suffix, mode) in Self::SUFFIXES {
            if let Some(stem) = name.strip_suffix(suffix) {
                return (stem, Some(mode));
            }
        }
        (name, None)
    }

    /// The mode of a builtin that gives floats. Without a suffix, it rounds to nearest.
    pub fn of_name(name: &str) -> Self {
        let (_, mode) = Self::split(name);
        mode.unwrap_or(Self::NearestEven)
    }

    /// Turns the bits of a float that was rounded to nearest into those for this mode.
    ///
    /// `is_negative` is the sign of the exact value. `fell` emits the test of whether the rounded value is
    /// strictly on one side of it, and is called only for the sides that this mode needs.
    pub fn correct<'a>(
        self,
        nearest_bits: Expr<'a>,
        is_negative: Expr<'a>,
        fell: impl Fn(Side) -> Expr<'a>,
    ) -> Expr<'a> {
        let integer = nearest_bits.ty.scalar;
        // A mask is -1 or 0, so this is -1 or 1.
        let step_up = || is_negative.to_mask(integer) | 1;
        match self {
            Self::NearestEven => nearest_bits,
            Self::TowardZero => {
                let grew = is_negative.select(fell(Side::Below), fell(Side::Above));
                nearest_bits + grew.to_mask(integer)
            }
            Self::Up => nearest_bits + (step_up() & fell(Side::Below).to_mask(integer)),
            Self::Down => nearest_bits - (step_up() & fell(Side::Above).to_mask(integer)),
        }
    }

    /// [`Self::correct`] for a float that was narrowed. `nearest` is the result, extended to the type of
    /// `exact` again.
    pub fn correct_narrowed<'a>(
        self,
        nearest_bits: Expr<'a>,
        nearest: Expr<'a>,
        exact: Expr<'a>,
    ) -> Expr<'a> {
        if self == Self::TowardZero {
            let grew = nearest.abs().gt(exact.abs());
            return nearest_bits + grew.to_mask(nearest_bits.ty.scalar);
        }
        self.correct(nearest_bits, exact.sign_bit(), |side| match side {
            Side::Below => nearest.lt(exact),
            Side::Above => nearest.gt(exact),
        })
    }
}

impl Expr<'_> {
    /// Clears the `count` low bits of an integer, and sets the next bit if any of them was set.
    ///
    /// This is the cure for double rounding. That sticky bit keeps an inexact value off every tie and every
    /// exact value of a format with at least two bits fewer. So rounding on to such a format, in any mode,
    /// gives what rounding the original would.
    pub fn round_to_odd(self, count: u32) -> Self {
        let low_bits = (1i64 << count) - 1;
        let carry_if_any_set = (self & low_bits) + low_bits;
        (self | carry_if_any_set) & !low_bits
    }
}
