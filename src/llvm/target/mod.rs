//! Triples, data layouts, and the differences between back ends.

pub mod architecture;
pub mod back_ends;
pub mod retype;
pub mod triple;
