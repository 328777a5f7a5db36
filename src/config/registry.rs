//! Every pass of the plugin.

use crate::passes::{PassInfo, builtins, cg_order, link};

pub const PASSES: &[PassInfo] = &[builtins::INFO, link::INFO, cg_order::REORDER, cg_order::PRINT];

pub fn find(name: &str) -> Option<&'static PassInfo> {
    PASSES.iter().find(|pass| pass.name() == name)
}

pub fn unknown_pass(name: &str) -> String {
    let names: Vec<_> = PASSES.iter().map(PassInfo::name).collect();
    format!("unknown pass '{name}'; the plugin's passes are {}", names.join(", "))
}
