//! The settings that come from the host's command line, or else from the environment.

use std::env;
use std::ffi::{CStr, OsStr, OsString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::llvm::{Bytes, Processor};
use crate::pipeline::Overrides;

/// The twin of `CommandLine` in `options.cpp`.
#[repr(C)]
struct CommandLine {
    passes: *const c_char,
    config_file: *const c_char,
    workgroups: *const c_char,
    header: *const c_char,
}

/// The twin of `HostProcessor` in `options.cpp`.
#[repr(C)]
struct HostProcessor<'a> {
    name: Bytes<'a>,
    features: Bytes<'a>,
}

unsafe extern "C" {
    safe fn ocl_command_line() -> CommandLine;
    fn ocl_host_processor<'a>(pass_builder: *mut c_void) -> HostProcessor<'a>;
}

/// # Safety
/// `pass_builder` is an `llvm::PassBuilder`.
pub unsafe fn read_processor(pass_builder: *mut c_void) -> Processor {
    // SAFETY: the caller vouches for the builder, whose target machine holds the texts while they are copied.
    let HostProcessor { name, features } = unsafe { ocl_host_processor(pass_builder) };
    let text = |bytes: Bytes| String::from_utf8_lossy(bytes.as_slice()).into_owned();
    Processor { name: text(name), features: text(features) }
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
