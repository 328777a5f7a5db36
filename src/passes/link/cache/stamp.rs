//! Tells whether a library has changed, without reading it.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

/// Longer than the slowest tick of the clock that stamps files.
const TICK: Duration = Duration::from_millis(15);
/// The same for a file system that keeps whole or even seconds.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// Includes the inode's change time, which every write moves and no program can set back.
#[derive(PartialEq, Eq, Debug)]
pub struct Stamp {
    device_and_inode: (u64, u64),
    size: u64,
    modified: (i64, i64),
    changed: Duration,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let status = fs::metadata(path)?;
        if !status.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Self {
            device_and_inode: (status.dev(), status.ino()),
            size: status.size(),
            modified: (status.mtime(), status.mtime_nsec()),
            changed: Duration::new(status.ctime().unsigned_abs(), status.ctime_nsec() as u32),
        })
    }

    /// What stays the same when the file is rewritten in place.
    pub fn file(&self) -> (u64, u64) {
        self.device_and_inode
    }

    /// Whether any later write will give another stamp. One in the same tick as the last would not,
    /// so this waits for a short tick to end.
    pub fn settle(&self) -> bool {
        let Ok(age) = (SystemTime::UNIX_EPOCH + self.changed).elapsed() else { return false };
        if self.changed.subsec_nanos() == 0 && age < COARSE_TICK {
            return false;
        }
        thread::sleep(TICK.saturating_sub(age));
        true
    }
}
