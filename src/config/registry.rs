//! Every pass of the plugin.

use crate::passes::{PassInfo, autoupgrade, builtins, cg_order, cmcl, extract_kernel, link, split_globals};

pub const PASSES: &[PassInfo] = &[
    autoupgrade::INFO,
    cmcl::INFO,
    builtins::INFO,
    link::INFO,
    extract_kernel::INFO,
    split_globals::INFO,
    cg_order::REORDER,
    cg_order::PRINT,
];

pub fn find(name: &str) -> Option<&'static PassInfo> {
    PASSES.iter().find(|pass| pass.name() == name)
}

pub fn unknown_pass(name: &str) -> String {
    let names: Vec<_> = PASSES.iter().map(PassInfo::name).collect();
    format!("unknown pass '{name}'; the plugin's passes are {}", names.join(", "))
}
