//! Keeps lowered builtins from becoming what SPIR-V lacks, or what its translators get wrong.
//!
//! A call hides its operands from the optimiser. Once it is plain IR, the optimiser combines it with the
//! program around it, and knows nothing of SPIR-V's rules.

mod kept;
mod legal_types;

pub use kept::*;
pub use legal_types::keep_types_legal;
