//! Checks options against a pass's table, for pipeline strings and `passes.toml` alike.

use std::path::Path;

use super::syntax;
use crate::pass_api::{OptionKind, Options, PassInfo, Setting};

pub fn find_option(pass: &PassInfo, key: &str) -> Result<(&'static str, OptionKind), String> {
    pass.options.iter().copied().find(|option| option.0 == key).ok_or_else(|| {
        let keys: Vec<_> = pass.options.iter().map(|option| option.0).collect();
        let valid = if keys.is_empty() {
            "it takes none".to_owned()
        } else {
            format!("valid ones are {}", keys.join(", "))
        };
        format!("unknown option '{key}'; {valid}")
    })
}

/// The setting made of every value given for `key`. Relative paths start in `folder`.
pub fn setting(key: &str, kind: OptionKind, values: &[&str], folder: &Path) -> Result<Setting, String> {
    let wrong = |expected: &str| format!("option '{key}' takes {expected}, not '{}'", values.join(" "));
    match (kind, values) {
        (_, values) if values.contains(&"") => Err(format!("option '{key}' needs a value")),
        (OptionKind::Texts, _) | (OptionKind::Text, [_]) => {
            Ok(Setting::Texts(values.iter().map(|&text| text.to_owned()).collect()))
        }
        (OptionKind::Paths, _) | (OptionKind::Path, [_]) => {
            Ok(Setting::Paths(values.iter().map(|path| folder.join(path)).collect()))
        }
        (OptionKind::Flag, [value]) => value.parse().map(Setting::Flag).map_err(|_| wrong("true or false")),
        (OptionKind::Number, [value]) => {
            value.parse().map(Setting::Number).map_err(|_| wrong("a whole number"))
        }
        (OptionKind::Choice(words), [word]) if words.contains(word) => {
            setting(key, OptionKind::Text, values, folder)
        }
        (OptionKind::Choice(words), [_]) => Err(wrong(&format!("one of {}", words.join(", ")))),
        _ => Err(format!("option '{key}' takes exactly one value")),
    }
}

/// Reads the `key=value;flag` between a pass's brackets.
pub fn parse(pass: &PassInfo, text: &str, folder: &Path) -> Result<Options, String> {
    let mut options = Options::default();
    for (key, _) in syntax::split_options(text) {
        let (key, kind) = find_option(pass, key)?;
        if !options.0.contains_key(key) {
            let implied = if kind == OptionKind::Flag { "true" } else { "" };
            let given = syntax::split_options(text).filter(|option| option.0 == key);
            let values: Vec<_> = given.map(|(_, value)| value.unwrap_or(implied)).collect();
            options.0.insert(key, setting(key, kind, &values, folder)?);
        }
    }
    Ok(options)
}
