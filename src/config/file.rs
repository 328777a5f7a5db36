//! `passes.toml`: the built-in one, with a user's laid over it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use once_cell::sync::Lazy;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{options, registry, syntax};
use crate::passes::{Options, PassInfo};

const MAX_BYTES: u64 = 1 << 20;

static BUILT_IN: Lazy<Config> = Lazy::new(|| {
    let mut config = Config::default();
    config
        .apply(include_str!("../../passes.toml"), Path::new(""))
        .expect("the built-in passes.toml is valid");
    config
});

/// A pass with the options given beside its name.
#[derive(Clone)]
pub struct Invocation {
    pub pass: &'static PassInfo,
    pub options: Options,
}

impl Invocation {
    /// None if `text` names no pass of the plugin. An error comes with the pass's name.
    pub fn parse(text: &str, folder: &Path) -> Option<Result<Self, String>> {
        let (name, options) =
            if registry::find(text).is_some() { (text, Some("")) } else { syntax::split_pass(text) };
        let pass = registry::find(name)?;
        let options = options.ok_or_else(|| "its options lack a closing '>'".to_owned());
        let options = options.and_then(|options| options::parse(pass, options, folder));
        Some(options.map(|options| Self { pass, options }).map_err(|cause| format!("{name}: {cause}")))
    }

    pub fn parse_all<'t>(
        texts: impl IntoIterator<Item = &'t str>,
        folder: &Path,
    ) -> Result<Vec<Self>, String> {
        let parse = |text| Self::parse(text, folder).unwrap_or_else(|| Err(registry::unknown_pass(text)));
        texts.into_iter().map(parse).collect()
    }
}

#[derive(Clone, Default)]
pub struct Config {
    pub start: Vec<Invocation>,
    pub end: Vec<Invocation>,
    options: BTreeMap<&'static str, Options>,
}

/// What is wrong, and at which bytes of the file.
type Fault = (Range<usize>, String);

impl Config {
    pub fn load(user_file: Option<&Path>) -> Result<Self, String> {
        let mut config = BUILT_IN.clone();
        if let Some(path) = user_file {
            let text = read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
            config.apply(&text, path.parent().unwrap_or(path)).map_err(|(span, cause)| {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                format!("{}:{line}: {cause}", path.display())
            })?;
        }
        Ok(config)
    }

    /// The pass's table, overridden key by key with the options given beside its name.
    pub fn options_for(&self, invocation: &Invocation) -> Options {
        let mut options = self.options.get(invocation.pass.name()).cloned().unwrap_or_default();
        options.0.extend(invocation.options.0.clone());
        options
    }

    fn apply(&mut self, text: &str, folder: &Path) -> Result<(), Fault> {
        let document = DeTable::parse(text)
            .map_err(|fault| (fault.span().unwrap_or(0..0), fault.message().to_owned()))?;
        for (name, table) in document.get_ref() {
            let pass = registry::find(name.get_ref());
            let table = table.get_ref().as_table().filter(|_| pass.is_some() || name.get_ref() == "pipeline");
            let unknown = || format!("'{name}' is neither [pipeline] nor the table of a pass");
            for (key, value) in table.ok_or_else(|| (name.span(), unknown()))? {
                let applied = words(value).and_then(|words| match pass {
                    Some(pass) => self.set_option(pass, key.get_ref(), &words, folder),
                    None => self.set_stage(key.get_ref(), &words, folder),
                });
                applied.map_err(|cause| (key.span(), format!("[{name}] {cause}")))?;
            }
        }
        Ok(())
    }

    fn set_option(
        &mut self,
        pass: &PassInfo,
        key: &str,
        words: &[&str],
        folder: &Path,
    ) -> Result<(), String> {
        let (key, kind) = options::find_option(pass, key)?;
        self.options
            .entry(pass.name())
            .or_default()
            .0
            .insert(key, options::setting(key, kind, words, folder)?);
        Ok(())
    }

    fn set_stage(&mut self, key: &str, passes: &[&str], folder: &Path) -> Result<(), String> {
        let stage = match key {
            "start" => &mut self.start,
            "end" => &mut self.end,
            _ => return Err(format!("unknown key '{key}'; valid ones are start, end")),
        };
        *stage = Invocation::parse_all(passes.iter().copied(), folder)?;
        Ok(())
    }
}

fn read(path: &Path) -> io::Result<String> {
    let text = io::read_to_string(File::open(path)?.take(MAX_BYTES + 1))?;
    if text.len() as u64 > MAX_BYTES { Err(io::Error::other("it is larger than 1 MiB")) } else { Ok(text) }
}

/// A value, or each value of an array, as a pipeline string would spell it.
fn words<'v>(value: &'v Spanned<DeValue>) -> Result<Vec<&'v str>, String> {
    let word = |value: &'v Spanned<DeValue>| match value.get_ref() {
        DeValue::String(text) => Ok(text.as_ref()),
        DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str()),
        DeValue::Boolean(flag) => Ok(if *flag { "true" } else { "false" }),
        other => Err(format!(
            "expected a string, a decimal number, true or false, but found this {}",
            other.type_str()
        )),
    };
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |values| values).iter().map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_file_documents_every_option() {
        let manual = include_str!("../../passes.toml");
        for pass in registry::PASSES.iter().filter(|pass| !pass.options.is_empty()) {
            let (_, rest) = manual.split_once(&format!("\n[{}]\n", pass.name())).unwrap();
            let table = rest.split("\n[").next().unwrap();
            for (key, _) in pass.options {
                assert!(table.contains(&format!("{key} = ")), "[{}] lacks {key}", pass.name());
            }
        }
    }

    #[test]
    fn a_damaged_file_is_applied_or_faulted_within_its_bounds() {
        let mut random = fastrand::Rng::with_seed(5);
        let manual: Vec<_> =
            include_str!("../../passes.toml").lines().filter(|line| !line.starts_with('#')).collect();
        for _ in 0..2000 {
            let mut letters: Vec<char> = manual.join("\n").chars().collect();
            let at = random.usize(..letters.len());
            letters[at] = random.choice(['"', '[', ']', '=', '\n', '<', '1', 'é', '.']).unwrap();
            let text = String::from_iter(letters);
            if let Err((span, cause)) = Config::default().apply(&text, Path::new("")) {
                assert!(span.start <= text.len() && !cause.is_empty());
            }
        }
    }
}
