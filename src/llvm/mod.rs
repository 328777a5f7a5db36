//! What `inkwell` lacks, behind safe functions, and every difference between LLVM majors.
//!
//! `inkwell`'s value and type enums panic on kinds that they do not list, such as OpenCL's image
//! types, and its builder needs scalars and vectors told apart. [`Value`], [`Type`] and [`Builder`]
//! take any of them.
//!
//! # Safety
//!
//! An `unsafe` block with no comment of its own passes only live handles, of the kind that the
//! wrapping type guarantees. As in `inkwell`, a handle must not be used after its object is erased.

mod control_flow;
mod diagnostic;
mod ffi;
mod ir;
pub mod legacy;
mod linking;
mod target;

pub use control_flow::analyses::{Analyses, VectorSupport};
pub use control_flow::block::Block;
pub use control_flow::cloning::remove_from_used_lists;
pub use control_flow::flow_graph::{FlowGraph, FlowNode};
pub use diagnostic::{Location, Remark, Severity, demangle, diagnose, remark, remarks_wanted};
#[cfg(llvm_18)]
pub use ffi::Bytes;
pub use ir::atomic::Synchronization;
pub use ir::attributes::{AttributeKind, Effects, Memory};
pub use ir::builder::{Builder, FastMath, Opcode};
pub use ir::call::Call;
pub use ir::function::{Convention, Function};
pub use ir::hints::{add_to_list, keep_from_optimiser};
pub use ir::metadata::Node;
pub use ir::module::{COMPILE_UNITS, MODULE_FLAGS, ModuleExt, ModuleRef};
pub use ir::symbol::{Symbol, SymbolKind};
pub use ir::types::Type;
pub use ir::value::Value;
pub use linking::mover::{Mover, is_plain};
pub use linking::transfer::{
    Copier, SourceFile, is_bitcode, read_bitcode, write_bitcode, write_lean_bitcode,
};
pub use target::architecture::{Architecture, Family, System};
pub use target::back_ends;
pub use target::triple::Target;

use inkwell::llvm_sys::core::LLVMGetVersion;

#[cfg(test)]
#[link(name = "LLVM-for-tests")]
unsafe extern "C" {}

/// The major, minor and patch number of the LLVM in this process.
pub fn host_version() -> [u32; 3] {
    let [mut major, mut minor, mut patch] = [0; 3];
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    [major, minor, patch]
}

/// Walks one of LLVM's intrusive lists, which end in null.
fn linked_list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), move |&item| present(unsafe { next(item) }))
}
