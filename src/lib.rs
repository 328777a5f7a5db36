//! An LLVM plugin with the device-code passes of PoCL, clspv and Intel's graphics compiler.
//!
//! Each module imports only from those after it in this list: `plugin`, `pipeline`, `config`, `passes`,
//! `import`, `repairs`, `builtins`, `emit`, `pass_api`, `device`, `signature`, `llvm`. `docs/architecture.md` has their jobs.

mod builtins;
mod config;
mod device;
mod emit;
mod import;
#[allow(unsafe_code)]
mod llvm;
mod pass_api;
mod passes;
mod pipeline;
#[allow(unsafe_code)]
mod plugin;
mod repairs;
mod signature;
#[cfg(test)]
mod test_seed;
