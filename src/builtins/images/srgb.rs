//! Conversions between sRGB's 256 codes and linear intensity. Both use a table, so both are exact.

use super::tables::{look_up, table};
use crate::emit::expr::Expr;
use crate::llvm::Target;
use crate::signature::Scalar::{Float, UInt};

pub fn decode(code: Expr) -> Expr {
    entry("ocl.image.srgb_values", 0.0, code & 255)
}

/// The greatest code whose threshold `linear` reaches, found bit by bit. NaN reaches none.
pub fn encode(linear: Expr) -> Expr {
    let mut code = linear.with_as(linear.builder.i32(0), UInt);
    for bit in (0..8).rev() {
        let candidate = code | (1 << bit);
        code = linear.ge(entry("ocl.image.srgb_thresholds", -0.5, candidate)).select(candidate, code);
    }
    code
}

/// The intensity of `code + bias`, from the table `name` that has it for each code.
fn entry<'a>(name: &str, bias: f64, code: Expr<'a>) -> Expr<'a> {
    let builder = code.builder;
    let intensities = table(builder, name, || {
        let is_little_endian = Target::of(&builder.module()).is_little_endian();
        let to_bytes = if is_little_endian { f32::to_le_bytes } else { f32::to_be_bytes };
        (0..=255).flat_map(|code| to_bytes(intensity((f64::from(code) + bias) / 255.0) as f32)).collect()
    });
    look_up(builder, Float.with_lanes(1), intensities, (code * 4).value)
}

fn intensity(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}
