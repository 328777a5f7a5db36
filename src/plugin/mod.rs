//! The entry point that `opt` and `clang` look for.

#[cfg_attr(not(llvm_18), path = "llvm_plugin_adapter.rs")]
mod adapter;
mod options;

use std::env;
use std::ffi::{c_char, c_void};
use std::sync::Once;

use crate::pipeline::Pipeline;

unsafe extern "C" {
    safe fn ocl_host_major() -> u32;
    safe fn ocl_plugin_api_version() -> u32;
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
    SET_UP.call_once(set_up_logging);
    PluginInfo {
        api_version: ocl_plugin_api_version(),
        name: c"ocl-passes".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        #[cfg(llvm_22)]
        before_code_generation: std::ptr::null(),
    }
}

/// The panic hook and the logger belong to this library's copy of Rust's runtime, so a host in Rust keeps its own.
fn set_up_logging() {
    // A step reports its panic as a diagnostic, so the hook only logs it.
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    if env::var_os("OCL_PASSES_LOG").is_some() {
        let _ = env_logger::try_init_from_env("OCL_PASSES_LOG");
    }
}

/// Exits if the host is of another LLVM major. It must exit, because some hosts would go on without a plugin
/// that merely declined to load, and because not even the size of [`PluginInfo`] is safe to assume.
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
    // SAFETY: the host passes its `llvm::PassBuilder`.
    unsafe {
        let pipeline = Pipeline::new(options::read(), options::read_processor(pass_builder));
        adapter::register(pass_builder, pipeline);
    }
}
