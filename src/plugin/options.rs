//! The settings that come from the host's command line, or else from the environment.

use std::env;
use std::ffi::{CStr, OsStr, OsString, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::pipeline::Overrides;

/// The twin of `CommandLine` in `options.cpp`.
#[repr(C)]
struct CommandLine {
    passes: *const c_char,
    config_file: *const c_char,
    workgroups: *const c_char,
    header: *const c_char,
}

unsafe extern "C" {
    safe fn ocl_command_line() -> CommandLine;
}

pub fn read() -> Overrides {
    let setting = |option: *const c_char, variable: &str| {
        if option.is_null() {
            return env::var_os(variable);
        }
        // SAFETY: `ocl_command_line` gives C strings of options that are never destroyed.
        Some(OsStr::from_bytes(unsafe { CStr::from_ptr(option) }.to_bytes()).to_owned())
    };
    let text = |value: OsString| value.to_string_lossy().into_owned();
    let is_given = |value: &OsString| !value.is_empty();
    let options = ocl_command_line();
    Overrides {
        passes: setting(options.passes, "OCL_PASSES").map(text),
        config_file: setting(options.config_file, "OCL_PASSES_CONFIG").filter(is_given).map(PathBuf::from),
        workgroups: setting(options.workgroups, "OCL_PASSES_WORKGROUPS").filter(is_given).map(text),
        header: setting(options.header, "OCL_PASSES_HEADER").filter(is_given).map(PathBuf::from),
    }
}
