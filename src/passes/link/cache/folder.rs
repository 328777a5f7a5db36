//! The cache's folder: where it is, who may use it, and how large it may grow.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use tempfile::NamedTempFile;

const SUFFIX: &str = ".ocl-pieces";
const DEFAULT_LIMIT_IN_MIB: u64 = 256;

pub struct Folder(PathBuf);

impl Folder {
    pub fn find() -> Option<Self> {
        let chosen = env::var_os("OCL_PASSES_CACHE_DIR").filter(|folder| !folder.is_empty());
        chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("ocl-passes"))).map(Self)
    }

    pub fn entry(&self, id: u64) -> PathBuf {
        self.0.join(format!("{id:016x}{SUFFIX}"))
    }

    /// Named like an entry, so that [`Self::trim`] removes one that a killed compiler left.
    pub fn temporary_entry(&self) -> io::Result<NamedTempFile> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.0)
    }

    /// Removes the entries used longest ago, until the rest fit the limit.
    pub fn trim(&self) -> io::Result<()> {
        let limit = env::var("OCL_PASSES_CACHE_MIB").ok().and_then(|limit| limit.parse().ok());
        let mut room = limit.unwrap_or(DEFAULT_LIMIT_IN_MIB).saturating_mul(1 << 20);
        let mut entries: Vec<_> = fs::read_dir(&self.0)?
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX))
            .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
            .collect();
        entries.sort_by_key(|(_, status)| Reverse(status.accessed().ok().max(status.modified().ok())));
        for (path, status) in entries {
            match room.checked_sub(status.len()) {
                Some(left) => room = left,
                // Another compiler may have been quicker.
                None => drop(fs::remove_file(path)),
            }
        }
        Ok(())
    }
}

/// An entry becomes code in the user's program, so one that someone else could write is refused.
pub fn open_own(path: &Path, writable: bool) -> io::Result<File> {
    let file = OpenOptions::new().read(true).write(writable).open(path)?;
    let status = file.metadata()?;
    let is_private = status.uid() == rustix::process::geteuid().as_raw() && status.mode() & 0o022 == 0;
    if is_private { Ok(file) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}
