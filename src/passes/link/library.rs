//! A kernel library, which hands out its pieces from the cache or else from its file.

use std::path::{Path, PathBuf};

use inkwell::context::ContextRef;
use inkwell::module::Module;

use super::cache::{Cache, Lookup, Stamp};
use super::libclc;
use super::piece::{HEADER, Source};
use crate::llvm;
use crate::pass_api::{Error, Result};

pub struct Library {
    pub path: PathBuf,
    stamp: Stamp,
    cache: Option<Cache>,
    source: Option<Source>,
    /// The pieces just cut, with their names, for the cache to keep.
    fresh: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Library {
    pub fn open(path: &Path, use_cache: bool) -> Result<Self> {
        let stamp = Stamp::of(path).map_err(|cause| unreadable(path, &cause.to_string()))?;
        let cache = use_cache.then(|| Cache::open(&stamp)).flatten();
        Ok(Self { path: path.to_owned(), stamp, cache, source: None, fresh: Vec::new() })
    }

    /// Even a piece that was just cut is read back from bitcode, so the cache cannot change a result.
    pub fn piece<'c>(&mut self, context: ContextRef<'c>, name: &[u8]) -> Result<Option<Module<'c>>> {
        let found = self.cache.as_mut().map_or(Lookup::Unknown, |cache| cache.get(name));
        let bitcode = match &found {
            Lookup::Piece(bitcode) => Some(bitcode),
            Lookup::Absent => None,
            Lookup::Unknown => self.cut(name)?,
        };
        let piece = bitcode.map(|bitcode| llvm::read_bitcode(context, bitcode, "")).transpose();
        piece.map_err(|cause| unreadable(&self.path, &cause))
    }

    /// The names that the library offers to others.
    pub fn exports(&mut self) -> Result<Vec<String>> {
        Ok(self
            .source()?
            .definitions()
            .filter(|symbol| !symbol.is_local())
            .map(|symbol| symbol.name())
            .collect())
    }

    fn cut(&mut self, name: &[u8]) -> Result<Option<&Vec<u8>>> {
        let bitcode = self.source()?.cut(name).map_err(|cause| unreadable(&self.path, &cause))?;
        if Stamp::of(&self.path).ok().as_ref() != Some(&self.stamp) {
            self.cache = None;
            return Err(unreadable(&self.path, "it changed during the link"));
        }
        let Some(bitcode) = bitcode else { return Ok(None) };
        self.fresh.push((name.to_vec(), bitcode));
        Ok(self.fresh.last().map(|(_, bitcode)| bitcode))
    }

    fn source(&mut self) -> Result<&Source> {
        let source = match self.source.take() {
            Some(source) => source,
            None => {
                log::debug!("reading {}", self.path.display());
                Source::open(&self.path).map_err(|cause| unreadable(&self.path, &cause))?
            }
        };
        Ok(self.source.insert(source))
    }
}

/// A link that fails has still cut pieces worth keeping.
impl Drop for Library {
    fn drop(&mut self) {
        if let (Some(cache), Some(source)) = (self.cache.take(), &self.source) {
            let keys = || {
                source
                    .definitions()
                    .map(|symbol| Cache::key(&symbol.raw_name()))
                    .chain([Cache::key(HEADER)])
                    .collect()
            };
            if let Err(cause) = cache.store(keys, &self.fresh) {
                log::debug!("cannot cache {}: {cause}", self.path.display());
            }
        }
    }
}

fn unreadable(path: &Path, cause: &str) -> Error {
    let advice = libclc::advice_for(path).map(|advice| format!("; {advice}")).unwrap_or_default();
    format!("cannot read library {}: {cause}{advice}", path.display()).into()
}
