//! The cases, by chapter of the OpenCL C specification.

mod common;
mod conversions;
mod geometric;
mod integer;
mod math;
mod memory;
mod relational;
mod shuffle;

use crate::case::Case;

type Cases = fn() -> Vec<Case>;

pub const ALL: &[(&str, Cases)] = &[
    ("common", common::cases),
    ("conversions", conversions::cases),
    ("geometric", geometric::cases),
    ("integer", integer::cases),
    ("math", math::cases),
    ("memory", memory::cases),
    ("relational", relational::cases),
    ("shuffle", shuffle::cases),
];
