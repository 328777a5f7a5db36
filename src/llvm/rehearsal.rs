//! LLVM's readers upgrade old intrinsics without checking their operands, and crash on wrong ones.
//! Nothing tells beforehand, so a user's file is first read in a copy of the process.

use std::ffi::{c_char, c_void};
use std::io;
use std::ptr::null_mut;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::LLVMContextSetDiagnosticHandler;
use inkwell::llvm_sys::error_handling::{LLVMInstallFatalErrorHandler, LLVMResetFatalErrorHandler};
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;

/// The copy could wait for ever for a lock that another thread of the host held.
const PATIENCE_IN_SECONDS: u32 = 60;

/// Fails if `read` would crash. With no verdict, as in a sandbox that forbids `fork`, it succeeds.
pub fn rehearse<T>(context: ContextRef, read: impl FnOnce() -> T) -> Result<(), String> {
    // SAFETY: the child only reads its own copy of the memory, and never returns to the host.
    let child = unsafe { libc::fork() };
    if child == 0 {
        leave_no_trace(context);
        drop(std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)));
        unsafe { libc::_exit(0) }
    }
    let mut status = 0;
    while child > 0
        && unsafe { libc::waitpid(child, &mut status, 0) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    if status != 0 && libc::WTERMSIG(status) != libc::SIGALRM {
        return Err(
            "LLVM crashes on it, as on an old intrinsic with unexpected operands, or on very deep nesting"
                .to_owned(),
        );
    }
    Ok(())
}

pub fn ignore_diagnostics(context: ContextRef) {
    extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore), null_mut()) }
}

/// The host's handlers would print a crash report, and delete its output files.
fn leave_no_trace(context: ContextRef) {
    extern "C" fn on_fatal_error(_: *const c_char) {
        unsafe { libc::_exit(1) }
    }

    ignore_diagnostics(context);
    unsafe {
        for signal in 1..=libc::SIGSYS {
            libc::signal(signal, libc::SIG_DFL);
        }
        LLVMResetFatalErrorHandler();
        LLVMInstallFatalErrorHandler(Some(on_fatal_error));
        libc::prctl(libc::PR_SET_DUMPABLE, 0_usize);
        libc::close(libc::STDERR_FILENO);
        libc::alarm(PATIENCE_IN_SECONDS);
    }
}
