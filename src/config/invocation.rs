//! A pass's name with its options, as in `pocl-link<lib=k.bc>`.

use std::path::Path;

use super::{options, syntax};
use crate::pass_api::{Options, PassInfo};

/// A pass with the options given beside its name.
#[derive(Clone)]
pub struct Invocation {
    pub pass: &'static PassInfo,
    pub options: Options,
}

/// The passes that users may name.
#[derive(Clone, Copy)]
pub struct Registry(pub &'static [PassInfo]);

impl Registry {
    pub fn find(self, name: &str) -> Option<&'static PassInfo> {
        self.0.iter().find(|pass| pass.name() == name)
    }

    /// None if `text` names no pass of the plugin. An error starts with the pass's name. Relative paths
    /// start in `folder`.
    pub fn parse(self, text: &str, folder: &Path) -> Option<Result<Invocation, String>> {
        // The brackets of `print<cg-order>` are part of its name.
        if let Some(pass) = self.find(text) {
            return Some(Ok(Invocation { pass, options: Options::default() }));
        }
        let (name, options) = syntax::split_pass(text);
        let pass = self.find(name)?;
        let options = match options {
            Some(options) => options::parse(pass, options, folder),
            None => Err("its options lack a closing '>'".to_owned()),
        };
        Some(match options {
            Ok(options) => Ok(Invocation { pass, options }),
            Err(cause) => Err(format!("{name}: {cause}")),
        })
    }

    /// Like [`Self::parse`], for a list that may hold only the plugin's passes.
    pub fn parse_all<'t>(
        self,
        texts: impl IntoIterator<Item = &'t str>,
        folder: &Path,
    ) -> Result<Vec<Invocation>, String> {
        let mut invocations = Vec::new();
        for text in texts {
            let Some(invocation) = self.parse(text, folder) else {
                let names: Vec<_> = self.0.iter().map(PassInfo::name).collect();
                return Err(format!("unknown pass '{text}'; the plugin's passes are {}", names.join(", ")));
            };
            invocations.push(invocation?);
        }
        Ok(invocations)
    }
}
