//! OpenCL C's numeric types, and one lane of a value.

use std::fmt;

use half::f16;
use rug::Float;
use rug::float::Round;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Scalar {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

use Scalar::{Char, Double, Half, Int, Long, Short, Uchar, Uint, Ulong, Ushort};

pub const INTEGERS: [Scalar; 8] = [Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong];
pub const FLOATS: [Scalar; 3] = [Half, Scalar::Float, Double];
pub const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Char | Uchar => 8,
            Short | Ushort | Half => 16,
            Int | Uint | Self::Float => 32,
            Long | Ulong | Double => 64,
        }
    }

    pub fn is_float(self) -> bool {
        FLOATS.contains(&self)
    }

    pub fn is_signed_int(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    /// The integer type of the same size.
    pub fn integer(self, signed: bool) -> Self {
        let fits = |other: &Self| other.bits() == self.bits() && other.is_signed_int() == signed;
        INTEGERS.into_iter().find(fits).expect("every size has both integers")
    }

    /// The least and greatest values of an integer type.
    pub fn range(self) -> (i128, i128) {
        let count = 1 << self.bits();
        if self.is_signed_int() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    /// The significant bits of a floating-point type.
    pub fn precision(self) -> u32 {
        match self {
            Half => 11,
            Self::Float => 24,
            _ => 53,
        }
    }

    /// Finite values are below two to this power.
    pub fn exponent_limit(self) -> i32 {
        1 << (self.bits() - self.precision() - 1)
    }

    /// The power of two that separates the values of this type around `value`.
    pub fn ulp_exponent(self, value: &Float) -> i32 {
        let least = 3 - self.exponent_limit();
        value.get_exp().unwrap_or(least).clamp(least, self.exponent_limit()) - self.precision() as i32
    }

    /// The value of this floating-point type that `value` rounds to.
    pub fn round(self, value: &Float, mode: Round) -> f64 {
        let ulp = self.ulp_exponent(value);
        let mut units = value.clone() >> ulp;
        match mode {
            Round::Zero => units.trunc_mut(),
            Round::Up => units.ceil_mut(),
            Round::Down => units.floor_mut(),
            _ => units.round_even_mut(),
        }
        let rounded = units << ulp;
        if rounded.get_exp().is_none_or(|exponent| exponent <= self.exponent_limit()) {
            return rounded.to_f64();
        }
        let sign = if value.is_sign_negative() { -1.0 } else { 1.0 };
        let inwards = mode == Round::Zero || mode == if sign < 0.0 { Round::Up } else { Round::Down };
        sign * self.lane(self.float(f64::INFINITY).bits - u64::from(inwards)).f64()
    }

    /// A scalar for one lane, else a vector.
    pub fn vector(self, lanes: usize) -> Ty {
        Ty { scalar: self, lanes, is_array: false }
    }

    /// Elements in memory, which the code of a case sees as a `global` pointer to the first.
    pub fn array(self, length: usize) -> Ty {
        Ty { scalar: self, lanes: length, is_array: true }
    }

    /// The lane with the low bits of `bits`.
    pub fn lane(self, bits: u64) -> Lane {
        Lane { scalar: self, bits: bits & u64::MAX >> (64 - self.bits()) }
    }

    /// A lane of this floating-point type near `value`, and equal to it if that can be.
    pub fn float(self, value: f64) -> Lane {
        self.lane(match self {
            Half => f16::from_f64(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Ty {
    pub scalar: Scalar,
    pub lanes: usize,
    pub is_array: bool,
}

impl Ty {
    /// The elements from one value to the next in memory.
    pub fn stride(self) -> usize {
        if self.lanes == 3 && !self.is_array { 4 } else { self.lanes }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { scalar, lanes, is_array: true } => write!(out, "{scalar}[{lanes}]"),
            Self { scalar, lanes: 1, .. } => write!(out, "{scalar}"),
            Self { scalar, lanes, .. } => write!(out, "{scalar}{lanes}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lane {
    pub scalar: Scalar,
    pub bits: u64,
}

impl Lane {
    /// The value of an integer.
    pub fn int(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed_int() {
            ((self.bits << unused) as i64 >> unused).into()
        } else {
            self.bits.into()
        }
    }

    /// The value of a floating-point number.
    pub fn f64(self) -> f64 {
        match self.scalar {
            Half => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::Float => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub fn is_subnormal_float(self) -> bool {
        self.scalar == Scalar::Float && (self.f64() as f32).is_subnormal()
    }

    /// The exact value of either, with enough spare bits to compute a reference.
    pub fn real(self) -> Float {
        if self.scalar.is_float() {
            Float::with_val(if self.scalar == Double { 120 } else { 60 }, self.f64())
        } else {
            Float::with_val(120, self.int())
        }
    }
}

impl fmt::Debug for Lane {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.scalar.is_float() {
            write!(out, "{:e} ({:#x})", self.f64(), self.bits)
        } else {
            write!(out, "{}", self.int())
        }
    }
}
