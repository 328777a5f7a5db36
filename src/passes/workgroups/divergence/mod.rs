//! Which values and branches differ between work-items that run together.
//!
//! The two depend on each other. A branch on a varying value parts the work-items, and a phi varies where they
//! meet again. [`analysis`] alternates between [`shape`] and [`schedule`] until neither changes.

pub mod analysis;
pub mod assumptions;
pub mod order;
pub mod schedule;
pub mod shape;
#[cfg(test)]
mod tests;
