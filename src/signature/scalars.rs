//! The range and format of each scalar type, and the types of the same or twice the width.

use super::types::Numeric;
use super::types::Scalar::{self, *};

impl Numeric {
    /// The type that a name such as `uchar4` stands for.
    pub fn parse(name: &str) -> Option<Self> {
        for scalar in [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double] {
            if let Some(width) = name.strip_prefix(scalar.name()) {
                return Some(scalar.with_lanes(Self::parse_width(width)?));
            }
        }
        None
    }

    /// The lanes that the end of a name stands for: the `4` of `vload4`, or nothing for one.
    pub fn parse_width(digits: &str) -> Option<u32> {
        match digits {
            "" => Some(1),
            "2" | "3" | "4" | "8" | "16" => digits.parse().ok(),
            _ => None,
        }
    }
}

impl Scalar {
    /// The signed integer of the same width.
    pub fn signed(self) -> Self {
        match self.bits() {
            8 => Char,
            16 => Short,
            32 => Int,
            _ => Long,
        }
    }

    /// The unsigned integer of the same width.
    pub fn unsigned(self) -> Self {
        match self.bits() {
            8 => UChar,
            16 => UShort,
            32 => UInt,
            _ => ULong,
        }
    }

    /// The type of the same kind and twice the width.
    pub fn wider(self) -> Option<Self> {
        Some(match self {
            Char => Short,
            UChar => UShort,
            Short => Int,
            UShort => UInt,
            Int => Long,
            UInt => ULong,
            Half => Float,
            Float => Double,
            Bool | Long | ULong | Double => return None,
        })
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Bool
    }

    /// An integer's least value.
    pub fn least(self) -> i128 {
        if self.is_signed_int() { -1 - self.greatest() } else { 0 }
    }

    /// An integer's greatest value.
    pub fn greatest(self) -> i128 {
        (1 << self.precision()) - 1
    }

    /// The significant bits: a float's include the hidden one, and an integer's exclude the sign.
    pub fn precision(self) -> u32 {
        match self {
            Half => 11,
            Float => 24,
            Double => 53,
            _ => self.bits() - u32::from(self.is_signed_int()),
        }
    }

    /// The exponent of a float's greatest value, which is also the bias.
    pub fn max_exponent(self) -> i32 {
        // The sign takes the bit that the hidden one saves.
        let exponent_bits = self.bits() - self.precision();
        (1 << (exponent_bits - 1)) - 1
    }

    /// A float's least positive normal value.
    pub fn least_normal(self) -> f64 {
        2f64.powi(1 - self.max_exponent())
    }
}
