//! An LLVM plugin with the device-code passes of PoCL, clspv and Intel's graphics compiler.
//!
//! Imports point one way: `plugin`, `config`, `passes`, `device`, `signature`, `llvm`.

mod config;
mod device;
#[allow(unsafe_code)]
mod llvm;
mod passes;
#[allow(unsafe_code)]
mod plugin;
mod signature;
