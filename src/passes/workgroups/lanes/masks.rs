//! The form in which masks are combined, and kept from one block to the next.
//!
//! A target without mask registers holds a vector of `i1` in narrow lanes, and must pack and unpack it at each
//! use. There a mask has lanes of 32 bits, as a comparison of floats or ints gives them. A fence keeps InstCombine
//! from narrowing it again.

use inkwell::IntPredicate::SLT;

use super::batch::Batch;
use crate::llvm::{Opcode, Value};

/// A set of lanes. None of them is poison.
#[derive(Clone, Copy)]
pub struct Mask<'c>(pub Value<'c>);

impl<'c> Batch<'_, '_, 'c> {
    /// The lanes in which a vector of `i1` is true, or maybe those in which it is poison.
    pub fn mask_of(&self, flags: Value<'c>) -> Mask<'c> {
        let builder = self.builder;
        let ty =
            if self.choice.has_cheap_masks { flags.ty() } else { builder.int_type(32).vector(self.lanes) };
        let wide = builder.resize(flags, ty, true);
        Mask(if wide.integer_lanes().is_some() { wide } else { self.fence(builder.freeze(wide)) })
    }

    /// `operation` is `and`, `or` or `xor`.
    pub fn combine(&self, operation: Opcode, left: Mask<'c>, right: Mask<'c>) -> Mask<'c> {
        Mask(self.builder.binary(operation, left.0, right.0))
    }

    /// The mask as a vector of `i1`.
    pub fn flags_of(&self, mask: Mask<'c>) -> Value<'c> {
        if self.choice.has_cheap_masks { mask.0 } else { self.builder.icmp(SLT, mask.0, mask.0.ty().zero()) }
    }

    fn fence(&self, wide: Value<'c>) -> Value<'c> {
        if self.choice.has_cheap_masks { wide } else { self.fenced(wide) }
    }
}
