//! One module for each pass. No pass imports another.

pub mod autoupgrade;
pub mod cg_order;
pub mod cmcl;
pub mod extract_kernel;
pub mod link;
pub mod replace_builtins;
pub mod split_globals;
pub mod workgroups;
