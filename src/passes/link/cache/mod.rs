//! Keeps a library's pieces on disk, in one [`table`] file for each library. Nothing here can fail a
//! link: whatever goes wrong, the answer is [`Lookup::Unknown`] and the library itself is read.

mod folder;
mod stamp;
mod table;

use std::io;
use std::path::PathBuf;

use rustix::process::{Resource, getrlimit};
use xxhash_rust::xxh3::xxh3_64;

use folder::Folder;
pub use stamp::Stamp;
pub use table::Lookup;
use table::Table;

pub struct Cache {
    folder: Folder,
    path: PathBuf,
    /// Seeds every checksum, so a file for other contents or from another version reads as damaged.
    seed: u64,
    /// None if the file is missing or damaged.
    table: Option<Table>,
}

impl Cache {
    pub fn open(library: &Stamp) -> Option<Self> {
        let folder = Folder::find().filter(|_| library.settle())?;
        let reader = format!(
            "{} {} {:?}",
            env!("CARGO_PKG_VERSION"),
            super::piece::FORMAT,
            crate::llvm::host_version()
        );
        let path = folder.entry(xxh3_64(format!("{reader} {:?}", library.file()).as_bytes()));
        let seed = xxh3_64(format!("{reader} {library:?}").as_bytes());
        let table = folder::open_own(&path, false).and_then(|file| Table::open(file, seed)).ok();
        Some(Self { folder, path, seed, table })
    }

    pub fn key(name: &[u8]) -> u64 {
        table::key(name)
    }

    pub fn get(&mut self, name: &[u8]) -> Lookup {
        let found = self.table.as_ref().map(|table| table.get(name));
        found.and_then(io::Result::ok).unwrap_or_else(|| {
            self.table = None;
            Lookup::Unknown
        })
    }

    /// `all_keys` gives the key of every piece that the library has, cut or not.
    pub fn store(self, all_keys: impl FnOnce() -> Vec<u64>, pieces: &[(Vec<u8>, Vec<u8>)]) -> io::Result<()> {
        // To write past `ulimit -f` would kill the host.
        if getrlimit(Resource::Fsize).current.is_some() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if self.table.is_none() {
            let file = self.folder.temporary_entry()?;
            Table::create(file.as_file().try_clone()?, self.seed, &all_keys())?.append(pieces)?;
            file.persist(&self.path)?;
        } else {
            let file = folder::open_own(&self.path, true)?;
            // Waiting could last for ever; the next link will store these pieces.
            file.try_lock()?;
            Table::open(file, self.seed)?.append(pieces)?;
        }
        self.folder.trim()
    }
}
