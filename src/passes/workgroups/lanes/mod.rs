//! Runs the work-items of a batch in SIMD lanes.
//!
//! A region's function is written anew for a whole batch. What the [analysis](super::divergence) finds uniform
//! stays scalar, and every other value becomes one vector for each scalar in it.
//!
//! | Module | Job |
//! |---|---|
//! | [`axis`], [`choice`], [`obstacles`], [`cost`], [`row_walks`] | How many lanes a kernel gets, and which regions stay scalar |
//! | [`control`], [`masks`] | Blocks, masks and phis |
//! | [`operations`], [`calls`], [`math`], [`atomics`] | Instructions |
//! | [`access`], [`memory`], [`gathers`], [`neighbours`], [`prefetch`] | Loads and stores |
//! | [`elements`], [`transposition`], [`packing`] | Small vectors, between memory and registers |
//! | [`strides`], [`extensions`] | The first lane of a strided value, and the test that its stride holds |
//! | [`each_lane`] | What has no vector form |

mod access;
mod atomics;
pub mod axis;
mod batch;
mod calls;
pub mod choice;
mod control;
mod cost;
mod each_lane;
mod elements;
mod extensions;
mod gathers;
mod masks;
pub mod math;
mod memory;
mod neighbours;
mod obstacles;
mod operations;
mod packing;
mod prefetch;
pub mod region;
mod row_walks;
mod strides;
mod transposition;
