//! A kernel library, which gives out its pieces from the cache if it can, and otherwise from its file.

use std::path::{Path, PathBuf};

use inkwell::context::ContextRef;
use inkwell::module::Module;

use super::cache::{Cache, Lookup, NamedBitcode, Stamp};
use super::libclc;
use super::piece::{HEADER, PieceExtractor};
use crate::llvm;
use crate::pass_api::{Error, Result};

pub struct Library {
    pub path: PathBuf,
    /// The file's status when the link began.
    stamp: Stamp,
    cache: Option<Cache>,
    /// The library's file, which is not read until the cache misses.
    extractor: Option<PieceExtractor>,
    /// The pieces that this link extracted. They are stored in the cache when the library is dropped.
    extracted: Vec<NamedBitcode>,
}

impl Library {
    pub fn open(path: &Path, use_cache: bool) -> Result<Self> {
        let stamp = Stamp::of(path).map_err(|cause| read_error(path, &cause.to_string()))?;
        let cache = if use_cache { Cache::open(&stamp) } else { None };
        Ok(Self { path: path.to_owned(), stamp, cache, extractor: None, extracted: Vec::new() })
    }

    /// The piece that defines `name`, if there is one. A piece that was just extracted is also read back
    /// from its bitcode, so a link gives the same result with and without the cache.
    pub fn piece<'c>(&mut self, context: ContextRef<'c>, name: &[u8]) -> Result<Option<Module<'c>>> {
        let cached = match &mut self.cache {
            Some(cache) => cache.get(name),
            None => Lookup::Unknown,
        };
        let bitcode = match &cached {
            Lookup::Piece(bitcode) => Some(bitcode.as_slice()),
            Lookup::Absent => None,
            Lookup::Unknown => self.extract(name)?,
        };
        let Some(bitcode) = bitcode else { return Ok(None) };
        let piece =
            llvm::read_bitcode(context, bitcode, "").map_err(|cause| read_error(&self.path, &cause))?;
        Ok(Some(piece))
    }

    /// The names of the definitions whose linkage is not local.
    pub fn exports(&mut self) -> Result<Vec<String>> {
        let exports = self.extractor()?.definitions().filter(|symbol| !symbol.is_local());
        Ok(exports.map(|symbol| symbol.name()).collect())
    }

    /// The bitcode of the piece that defines `name`, from the library's file.
    fn extract(&mut self, name: &[u8]) -> Result<Option<&[u8]>> {
        let bitcode = self.extractor()?.extract(name).map_err(|cause| read_error(&self.path, &cause))?;
        // Pieces from two versions of the file must be neither linked together nor cached.
        let is_unchanged = Stamp::of(&self.path).is_ok_and(|stamp| stamp == self.stamp);
        if !is_unchanged {
            self.cache = None;
            return Err(read_error(&self.path, "it changed during the link"));
        }
        let Some(bitcode) = bitcode else { return Ok(None) };
        self.extracted.push((name.to_vec(), bitcode));
        Ok(self.extracted.last().map(|(_, bitcode)| bitcode.as_slice()))
    }

    fn extractor(&mut self) -> Result<&PieceExtractor> {
        let extractor = match self.extractor.take() {
            Some(extractor) => extractor,
            None => {
                log::debug!("reading {}", self.path.display());
                PieceExtractor::open(&self.path).map_err(|cause| read_error(&self.path, &cause))?
            }
        };
        Ok(self.extractor.insert(extractor))
    }
}

/// The cache is written here so that the pieces of a failed link are kept too.
impl Drop for Library {
    fn drop(&mut self) {
        let Some(cache) = self.cache.take() else { return };
        let Some(extractor) = &self.extractor else { return };
        let all_keys = || {
            let mut keys: Vec<_> =
                extractor.definitions().map(|symbol| Cache::key(&symbol.raw_name())).collect();
            keys.push(Cache::key(HEADER));
            keys
        };
        if let Err(cause) = cache.store(all_keys, &self.extracted) {
            log::debug!("cannot cache {}: {cause}", self.path.display());
        }
    }
}

fn read_error(path: &Path, cause: &str) -> Error {
    let mut message = format!("cannot read library {}: {cause}", path.display());
    if libclc::is_system_copy(path) {
        message += &format!("; {}", libclc::installation_advice());
    }
    Error::from(message)
}
