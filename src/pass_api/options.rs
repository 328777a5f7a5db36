//! A pass's options, already checked against its [`PassInfo`](super::PassInfo).

use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptionKind {
    Flag,
    Number,
    /// One of these words.
    Choice(&'static [&'static str]),
    Text,
    Path,
    /// Text that may be given several times.
    Texts,
    Paths,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Setting {
    Flag(bool),
    Number(u32),
    Texts(Vec<String>),
    Paths(Vec<PathBuf>),
}

#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Options(pub BTreeMap<&'static str, Setting>);

impl Options {
    pub fn flag(&self, key: &str) -> bool {
        self.0.get(key) == Some(&Setting::Flag(true))
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        if let Some(Setting::Number(number)) = self.0.get(key) { Some(*number) } else { None }
    }

    pub fn texts(&self, key: &str) -> &[String] {
        if let Some(Setting::Texts(texts)) = self.0.get(key) { texts } else { &[] }
    }

    pub fn paths(&self, key: &str) -> &[PathBuf] {
        if let Some(Setting::Paths(paths)) = self.0.get(key) { paths } else { &[] }
    }

    /// The value of a `Text` or a `Choice`.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.texts(key).first().map(String::as_str)
    }
}
