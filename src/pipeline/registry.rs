//! Every pass of the plugin.

use crate::config::Registry;
use crate::passes::{
    autoupgrade, cg_order, cmcl, extract_kernel, link, replace_builtins, split_globals, workgroups,
};

pub const REGISTRY: Registry = Registry(&[
    autoupgrade::INFO,
    cmcl::INFO,
    replace_builtins::INFO,
    link::INFO,
    extract_kernel::INFO,
    split_globals::INFO,
    workgroups::INFO,
    cg_order::REORDER,
    cg_order::PRINT,
]);

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::config::Config;

    #[test]
    fn the_built_in_file_documents_every_option() {
        let manual = include_str!("../../passes.toml");
        for pass in REGISTRY.0.iter().filter(|pass| !pass.options.is_empty()) {
            let (_, rest) = manual.split_once(&format!("\n[{}]\n", pass.name())).unwrap();
            let table = rest.split("\n[").next().unwrap();
            for (key, _) in pass.options {
                assert!(table.contains(&format!("{key} = ")), "[{}] lacks {key}", pass.name());
            }
        }
    }

    #[test]
    fn a_damaged_file_is_applied_or_refused_at_one_of_its_lines() {
        let mut random = crate::test_seed::random(5);
        let manual: Vec<_> =
            include_str!("../../passes.toml").lines().filter(|line| !line.starts_with('#')).collect();
        for _ in 0..2000 {
            let mut letters: Vec<char> = manual.join("\n").chars().collect();
            let at = random.usize(..letters.len());
            letters[at] = random.choice(['"', '[', ']', '=', '\n', '<', '1', 'é', '.']).unwrap();
            let text = String::from_iter(letters);
            if let Err(message) = Config::built_in(REGISTRY).apply_text(&text, Path::new("f")) {
                let (line, cause) = message.strip_prefix("f:").unwrap().split_once(": ").unwrap();
                assert!(line.parse::<usize>().unwrap() <= text.lines().count() + 1 && !cause.is_empty());
            }
        }
    }
}
