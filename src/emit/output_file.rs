//! Files that a pass writes beside its module.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes a temporary file first, so that `path` is never half-written.
pub fn write(path: &Path, contents: &[u8]) -> Result<(), String> {
    replace(path, contents).map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // The rename must replace the target of a symbolic link, and never the link or a device.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if fs::metadata(&path).is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().unwrap_or(&path);
    // Only the kind of an error is kept, because its text has the temporary file's random name.
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .map_err(|cause| cause.kind())?;
    file.as_file_mut().write_all(contents)?;
    file.persist(&path)?;
    Ok(())
}
