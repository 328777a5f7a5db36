//! Checks options against a pass's table, for pipeline strings and `passes.toml` alike.

use std::path::Path;

use super::syntax;
use crate::pass_api::{OptionKind, Options, PassInfo, Setting};

/// The entry for `key` in the pass's table of options.
pub fn find_option(pass: &PassInfo, key: &str) -> Result<(&'static str, OptionKind), String> {
    if let Some(&option) = pass.options.iter().find(|&&(name, _)| name == key) {
        return Ok(option);
    }
    if pass.options.is_empty() {
        return Err(format!("unknown option '{key}'; it takes none"));
    }
    let names: Vec<_> = pass.options.iter().map(|&(name, _)| name).collect();
    Err(format!("unknown option '{key}'; valid ones are {}", names.join(", ")))
}

/// Checks and converts all the values that were given for `key`. Relative paths start in `folder`.
pub fn setting(key: &str, kind: OptionKind, values: &[&str], folder: &Path) -> Result<Setting, String> {
    if values.contains(&"") {
        return Err(format!("option '{key}' needs a value"));
    }
    let may_repeat = matches!(kind, OptionKind::Texts | OptionKind::Paths);
    if !may_repeat && values.len() != 1 {
        return Err(format!("option '{key}' takes exactly one value"));
    }

    let wrong_value = |expected: &str| format!("option '{key}' takes {expected}, not '{}'", values[0]);
    match kind {
        OptionKind::Flag => values[0].parse().map(Setting::Flag).map_err(|_| wrong_value("true or false")),
        OptionKind::Number => {
            values[0].parse().map(Setting::Number).map_err(|_| wrong_value("a whole number"))
        }
        OptionKind::Choice(words) if !words.contains(&values[0]) => {
            Err(wrong_value(&format!("one of {}", words.join(", "))))
        }
        OptionKind::Choice(_) | OptionKind::Text | OptionKind::Texts => {
            Ok(Setting::Texts(values.iter().map(|&text| text.to_owned()).collect()))
        }
        OptionKind::Path | OptionKind::Paths => {
            Ok(Setting::Paths(values.iter().map(|path| folder.join(path)).collect()))
        }
    }
}

/// Reads the `key=value;flag` between a pass's brackets.
pub fn parse(pass: &PassInfo, text: &str, folder: &Path) -> Result<Options, String> {
    let mut options = Options::default();
    for (key, _) in syntax::split_options(text) {
        let (key, kind) = find_option(pass, key)?;
        // All the values of a repeated key are read where it first appears.
        if options.0.contains_key(key) {
            continue;
        }
        // A bare key turns a flag on. For any other option, `setting` reports the empty value.
        let implied_value = if kind == OptionKind::Flag { "true" } else { "" };
        let mut values = Vec::new();
        for (other_key, value) in syntax::split_options(text) {
            if other_key == key {
                values.push(value.unwrap_or(implied_value));
            }
        }
        options.0.insert(key, setting(key, kind, &values, folder)?);
    }
    Ok(options)
}
