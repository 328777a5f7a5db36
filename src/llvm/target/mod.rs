//! Triples, data layouts, and the ways of each back end.

pub mod architecture;
pub mod back_ends;
pub mod triple;
