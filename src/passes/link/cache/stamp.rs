//! Tells whether a library has changed, without reading it.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

/// An upper bound on the resolution of the kernel's clock for file times.
const TICK: Duration = Duration::from_millis(15);
/// The same for a file system that rounds times to one or two seconds.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// A file's identity, size and times. They include the inode's change time, which every write advances and
/// no program can set back.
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

    /// The device and inode, which stay the same when the file is rewritten in place.
    pub fn file_id(&self) -> (u64, u64) {
        self.device_and_inode
    }

    /// Returns whether every later write is sure to change the stamp. A write in the same clock tick as the
    /// last one would not, so this waits for a short tick to end. It does not wait for a coarse one.
    pub fn wait_until_reliable(&self) -> bool {
        // A change time in the future means that the file system has a clock of its own.
        let Ok(age) = (SystemTime::UNIX_EPOCH + self.changed).elapsed() else { return false };
        let has_coarse_times = self.changed.subsec_nanos() == 0;
        if has_coarse_times && age < COARSE_TICK {
            return false;
        }
        thread::sleep(TICK.saturating_sub(age));
        true
    }
}
