//! The math functions. Exact ones are lowered for every target. Transcendental ones are expanded into
//! branch-free arithmetic on CPUs, and left to libclc or the back end elsewhere. `half` is computed as
//! `float`.
//!
//! [`rows`] lists the builtins, [`kept`] says which calls stay, and [`lowering`] takes a call to its routine.
//! A routine works on `float` and `double`, scalar or vector, and must be right whether or not the back end
//! fuses its `mul_add`s.
//!
//! Each routine states its method, its domain, and what keeps its error small. Those arguments explain the
//! design; unless they give a bound, it is measurement that shows the limit to be met. An error given as
//! "measured" is the worst over all 2^32 floats, from `scripts/sweep`. For `double`, and for functions of two
//! operands, `scripts/conformance` compares edge and random values with MPFR. A "limit" is the
//! specification's.

mod coefficients;
mod constants;
mod exact;
mod exponential;
mod float_ops;
mod inverse_trigonometry;
mod kept;
mod libm;
mod logarithm;
mod lowering;
mod mode;
mod native;
mod nearest_int;
pub mod nvptx;
mod overload;
mod pair;
mod power;
mod remainder;
mod rows;
mod special;
mod trig_reduction;
mod trigonometry;

pub use rows::FAMILIES;
