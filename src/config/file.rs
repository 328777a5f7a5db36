//! `passes.toml`: the built-in one, with a user's laid over it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::invocation::{Invocation, Registry};
use super::options;
use crate::pass_api::{OptionKind, Options, PassInfo, Setting};

const BUILT_IN: &str = include_str!("../../passes.toml");
const MAX_BYTES: u64 = 1 << 20;

pub struct Config {
    /// The passes of each stage of a default pipeline.
    pub start: Vec<Invocation>,
    pub middle: Vec<Invocation>,
    pub end: Vec<Invocation>,
    /// Whether `ocl-workgroups` joins the middle stage.
    pub workgroups: bool,
    /// Each pass's table, by the pass's name.
    options: BTreeMap<&'static str, Options>,
    registry: Registry,
}

/// What is wrong, and at which bytes of the file.
struct Mistake {
    span: Range<usize>,
    cause: String,
}

impl Config {
    pub fn built_in(registry: Registry) -> Self {
        let mut config = Self {
            start: Vec::new(),
            middle: Vec::new(),
            end: Vec::new(),
            workgroups: false,
            options: BTreeMap::new(),
            registry,
        };
        config.apply_text(BUILT_IN, Path::new("passes.toml")).expect("the built-in passes.toml is valid");
        config
    }

    /// Lays a user's file over this configuration, key by key.
    pub fn apply_file(&mut self, path: &Path) -> Result<(), String> {
        let text = read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        self.apply_text(&text, path)
    }

    /// The same for `text`, which was read from `path`.
    pub fn apply_text(&mut self, text: &str, path: &Path) -> Result<(), String> {
        let folder = path.parent().unwrap_or(path);
        self.apply_document(text, folder).map_err(|mistake| {
            let line = 1 + text.bytes().take(mistake.span.start).filter(|&byte| byte == b'\n').count();
            format!("{}:{line}: {}", path.display(), mistake.cause)
        })
    }

    /// Replaces one key of a pass's table.
    pub fn set(&mut self, pass: &PassInfo, key: &'static str, setting: Setting) {
        self.options.entry(pass.name()).or_default().0.insert(key, setting);
    }

    /// The pass's table, overridden key by key with the options given beside its name.
    pub fn options_for(&self, invocation: &Invocation) -> Options {
        let mut options = self.options.get(invocation.pass.name()).cloned().unwrap_or_default();
        options.0.extend(invocation.options.0.clone());
        options
    }

    fn apply_document(&mut self, text: &str, folder: &Path) -> Result<(), Mistake> {
        let document = DeTable::parse(text).map_err(|error| Mistake {
            span: error.span().unwrap_or(0..0),
            cause: error.message().to_owned(),
        })?;
        for (name, value) in document.get_ref() {
            let pass = self.registry.find(name.get_ref());
            let is_known = pass.is_some() || name.get_ref() == "pipeline";
            let Some(table) = value.get_ref().as_table().filter(|_| is_known) else {
                let cause = format!("'{name}' is neither [pipeline] nor the table of a pass");
                return Err(Mistake { span: name.span(), cause });
            };
            for (key, value) in table {
                if let Err(cause) = self.apply_key(pass, key.get_ref(), value, folder) {
                    return Err(Mistake { span: key.span(), cause: format!("[{name}] {cause}") });
                }
            }
        }
        Ok(())
    }

    /// Applies one key of the table of `pass`, or of `[pipeline]` if there is no pass.
    fn apply_key(
        &mut self,
        pass: Option<&PassInfo>,
        key: &str,
        value: &Spanned<DeValue>,
        folder: &Path,
    ) -> Result<(), String> {
        let words = words(value)?;
        let Some(pass) = pass else { return self.set_pipeline_key(key, &words, folder) };
        let (key, kind) = options::find_option(pass, key)?;
        self.set(pass, key, options::setting(key, kind, &words, folder)?);
        Ok(())
    }

    fn set_pipeline_key(&mut self, key: &str, words: &[&str], folder: &Path) -> Result<(), String> {
        let stage = match key {
            "start" => &mut self.start,
            "middle" => &mut self.middle,
            "end" => &mut self.end,
            "workgroups" => {
                self.workgroups =
                    options::setting(key, OptionKind::Flag, words, folder)? == Setting::Flag(true);
                return Ok(());
            }
            _ => return Err(format!("unknown key '{key}'; valid ones are start, middle, end, workgroups")),
        };
        *stage = self.registry.parse_all(words.iter().copied(), folder)?;
        Ok(())
    }
}

fn read(path: &Path) -> io::Result<String> {
    let text = io::read_to_string(File::open(path)?.take(MAX_BYTES + 1))?;
    if text.len() as u64 > MAX_BYTES { Err(io::Error::other("it is larger than 1 MiB")) } else { Ok(text) }
}

/// A value, or each value of an array, as a pipeline string would spell it.
fn words<'v>(value: &'v Spanned<DeValue>) -> Result<Vec<&'v str>, String> {
    match value.get_ref().as_array() {
        Some(values) => values.iter().map(word).collect(),
        None => Ok(vec![word(value)?]),
    }
}

fn word<'v>(value: &'v Spanned<DeValue>) -> Result<&'v str, String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.as_ref()),
        DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str()),
        DeValue::Boolean(flag) => Ok(if *flag { "true" } else { "false" }),
        other => {
            let found = other.type_str();
            Err(format!("expected a string, a decimal number, true or false, but found this {found}"))
        }
    }
}
