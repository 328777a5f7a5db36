//! Keeps a library's pieces on disk, in one [`table`] file for each library. Nothing here can fail a
//! link: whatever goes wrong, the answer is [`Lookup::Unknown`] and the library itself is read.

mod folder;
mod stamp;
mod table;

use std::io;
use std::path::PathBuf;

use rustix::process::{Resource, getrlimit};
use xxhash_rust::xxh3::xxh3_64;

use super::piece::FORMAT_VERSION;
use crate::llvm;
use folder::Folder;
pub use stamp::Stamp;
use table::Table;
pub use table::{Lookup, NamedBitcode};

pub struct Cache {
    folder: Folder,
    path: PathBuf,
    /// Seeds every checksum, so a file for other contents or from another version reads as damaged.
    seed: u64,
    /// None if the file is missing or damaged.
    table: Option<Table>,
}

impl Cache {
    /// `None` if there is no cache folder, or if a change to the library could go unnoticed.
    pub fn open(library: &Stamp) -> Option<Self> {
        let folder = Folder::find()?;
        if !library.wait_until_reliable() {
            return None;
        }
        let versions = format!("{} {FORMAT_VERSION} {:?}", env!("CARGO_PKG_VERSION"), llvm::host_version());
        // The path leaves out the library's size and times, so a rebuilt library replaces its old entry.
        let path = folder.entry(xxh3_64(format!("{versions} {:?}", library.file_id()).as_bytes()));
        let seed = xxh3_64(format!("{versions} {library:?}").as_bytes());
        let table = folder::open_trusted(&path, false).and_then(|file| Table::open(file, seed)).ok();
        Some(Self { folder, path, seed, table })
    }

    /// The hash under which the piece called `name` is stored.
    pub fn key(name: &[u8]) -> u64 {
        table::key(name)
    }

    pub fn get(&mut self, name: &[u8]) -> Lookup {
        let Some(table) = &self.table else { return Lookup::Unknown };
        match table.get(name) {
            Ok(found) => found,
            Err(_) => {
                // The file is damaged. With no table, `store` replaces it.
                self.table = None;
                Lookup::Unknown
            }
        }
    }

    /// Adds `pieces` to the cache. `all_keys` gives the key of every piece that the library has, extracted
    /// or not. It is called only if the file must be created.
    pub fn store(self, all_keys: impl FnOnce() -> Vec<u64>, pieces: &[NamedBitcode]) -> io::Result<()> {
        // A write past `ulimit -f` would kill the host with SIGXFSZ.
        if getrlimit(Resource::Fsize).current.is_some() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if self.table.is_none() {
            let file = self.folder.temporary_entry()?;
            let table = Table::create(file.as_file().try_clone()?, self.seed, &all_keys())?;
            table.append(pieces)?;
            file.persist(&self.path)?;
        } else {
            let file = folder::open_trusted(&self.path, true)?;
            // A stopped compiler could hold the lock for ever, so do not wait. A later link stores the pieces.
            file.try_lock()?;
            Table::open(file, self.seed)?.append(pieces)?;
        }
        self.folder.trim()
    }
}
