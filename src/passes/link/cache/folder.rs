//! The cache's folder: where it is, who may use it, and how large it may grow.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use tempfile::NamedTempFile;

const SUFFIX: &str = ".ocl-pieces";
const DEFAULT_LIMIT_IN_MIB: u64 = 256;

pub struct Folder(PathBuf);

impl Folder {
    /// `None` if the user has no cache folder.
    pub fn find() -> Option<Self> {
        match env::var_os("OCL_PASSES_CACHE_DIR") {
            Some(folder) if !folder.is_empty() => Some(Self(folder.into())),
            _ => Some(Self(dirs::cache_dir()?.join("ocl-passes"))),
        }
    }

    pub fn entry(&self, id: u64) -> PathBuf {
        self.0.join(format!("{id:016x}{SUFFIX}"))
    }

    /// The file is named like an entry, so that [`Self::trim`] removes it if the compiler is killed.
    pub fn temporary_entry(&self) -> io::Result<NamedTempFile> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.0)
    }

    /// Keeps the most recently used entries that fit the size limit, and removes the others.
    pub fn trim(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        // Another compiler may be trimming too, so it is no error if an entry has gone.
        for entry in fs::read_dir(&self.0)?.flatten() {
            if entry.file_name().to_string_lossy().ends_with(SUFFIX)
                && let Ok(status) = entry.metadata()
            {
                entries.push((entry.path(), status));
            }
        }
        entries.sort_by_key(|(_, status)| Reverse(last_use(status)));

        let mut bytes_left = limit_in_bytes();
        for (path, status) in entries {
            if status.len() <= bytes_left {
                bytes_left -= status.len();
            } else {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn last_use(status: &Metadata) -> Option<SystemTime> {
    status.accessed().ok().max(status.modified().ok())
}

fn limit_in_bytes() -> u64 {
    let setting = env::var("OCL_PASSES_CACHE_MIB").unwrap_or_default();
    setting.parse().unwrap_or(DEFAULT_LIMIT_IN_MIB).saturating_mul(1 << 20)
}

/// Opens an entry, unless another user could have written it: its contents become code in the program.
pub fn open_trusted(path: &Path, writable: bool) -> io::Result<File> {
    const WRITABLE_BY_GROUP_OR_OTHERS: u32 = 0o022;
    let file = OpenOptions::new().read(true).write(writable).open(path)?;
    let status = file.metadata()?;
    let is_owned_by_user = status.uid() == rustix::process::geteuid().as_raw();
    if !is_owned_by_user || status.mode() & WRITABLE_BY_GROUP_OR_OTHERS != 0 {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(file)
}
