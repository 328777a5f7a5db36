//! The entry point that `opt` and `clang` look for.

#[cfg_attr(not(llvm_18), path = "llvm_plugin_adapter.rs")]
mod adapter;

use std::env;
use std::ffi::{CStr, OsStr, OsString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Once;

use crate::pipeline::{Overrides, Pipeline};

unsafe extern "C" {
    safe fn ocl_host_major() -> u32;
    safe fn ocl_plugin_api_version() -> u32;
    fn ocl_option_passes() -> *const c_char;
    fn ocl_option_config_file() -> *const c_char;
}

/// The twin of `llvm::PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(pass_builder: *mut c_void),
    #[cfg(llvm_22)]
    before_code_generation: *const c_void,
}

#[unsafe(no_mangle)]
pub extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    refuse_foreign_host();
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        // Both reach only this library's copy of Rust's runtime. Steps report their own panics.
        std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
        if env::var_os("OCL_PASSES_LOG").is_some() {
            let _ = env_logger::try_init_from_env("OCL_PASSES_LOG");
        }
    });
    PluginInfo {
        api_version: ocl_plugin_api_version(),
        name: c"ocl-passes".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        #[cfg(llvm_22)]
        before_code_generation: std::ptr::null(),
    }
}

/// Exits, because some hosts would go on without a plugin that merely declined to load, and because
/// not even the size of [`PluginInfo`] is safe to assume.
fn refuse_foreign_host() {
    let (built_for, host) = (env!("OCL_LLVM_MAJOR"), ocl_host_major());
    if host.to_string() != built_for {
        let host = if host == 0 { "15 or older".to_owned() } else { host.to_string() };
        eprintln!(
            "error: ocl-passes: this plugin was built for LLVM {built_for}, but its host is LLVM {host}"
        );
        std::process::exit(1);
    }
}

unsafe extern "C" fn register(pass_builder: *mut c_void) {
    // SAFETY: the host's major was checked, so the options exist; they outlive these reads.
    let (passes, config_file) = unsafe {
        (setting(ocl_option_passes(), "OCL_PASSES"), setting(ocl_option_config_file(), "OCL_PASSES_CONFIG"))
    };
    let overrides = Overrides {
        passes: passes.map(|text| text.to_string_lossy().into_owned()),
        config_file: config_file.filter(|path| !path.is_empty()).map(|path| Path::new(&path).into()),
    };
    // SAFETY: the host passes its `llvm::PassBuilder`.
    unsafe { adapter::register(pass_builder, Pipeline::new(overrides)) }
}

/// # Safety
/// `option` is a C string, or null if the option was not given.
unsafe fn setting(option: *const c_char, variable: &str) -> Option<OsString> {
    let given = (!option.is_null()).then(|| OsStr::from_bytes(unsafe { CStr::from_ptr(option) }.to_bytes()));
    given.map(OsStr::to_owned).or_else(|| env::var_os(variable))
}
