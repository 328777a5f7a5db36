//! The lowerings of OpenCL C's builtins, filed by family.
//!
//! A builtin is a row in its family's [`table`]: its names, its overloads, and a function from the arguments
//! to the result. [`catalogue`] gathers the rows. A lowering may call LLVM's intrinsics, libm and the
//! runtime, but no other builtin, because no link follows the last lowering.

mod atomics;
mod bits;
pub mod catalogue;
pub mod clspv;
mod common;
mod conversions;
mod copies;
pub mod cpu;
mod geometric;
pub mod gpu;
mod group;
mod half;
pub mod half_routines;
pub mod images;
mod integer;
mod math;
mod media;
mod memory;
mod overload;
pub mod printf;
mod relational;
mod rounded_casts;
mod rounding;
mod runtime;
mod sharing;
mod shuffle;
pub mod site;
pub mod spir;
pub mod table;
mod usage;
mod x86;
