//! What `inkwell` lacks, behind safe functions, and every difference between LLVM majors.
//!
//! `inkwell`'s value and type enums panic on kinds that they do not list, such as OpenCL's image
//! types, and its builder needs scalars and vectors told apart. [`Value`], [`Type`] and [`Builder`]
//! take any of them.
//!
//! # The rule for handles
//!
//! [`Value`], [`Type`], [`Block`] and their kin are copies of LLVM's pointers. Two things hold for each.
//!
//! - **It points to an object of the kind that its type names**: a [`Function`] to a function, an instruction
//!   to one that is in a block. This module sees to that. It wraps a raw pointer only where LLVM has just
//!   returned one of that kind, and narrows a handle only after asking LLVM what it is.
//! - **It is live**, which is the duty of whoever holds it, as in `inkwell`. The lifetime `'c` keeps the
//!   context alive, and with it every type and metadata string. It cannot tell that an instruction, block or
//!   symbol was erased or its module dropped, nor two contexts apart. So do not use a handle after that, or
//!   with those of another context. An iterator holds a handle to its next item, and [`Value::users`] one to
//!   the next use, so collect it first if the loop erases instructions or changes their operands.
//!
//! A function of LLVM or of `cpp/` that needs no more than this is declared `safe`, in `c_api` or `ffi`. Any
//! other precondition, such as the types of an instruction's operands, is asserted before an `unsafe` call, since
//! release builds of LLVM check nothing. `SAFETY` comments take the rule for granted, and give the rest.

mod c_api;
mod control_flow;
mod diagnostic;
mod ffi;
mod handle;
mod ir;
pub mod legacy;
mod linking;
mod target;
#[cfg(test)]
mod tests;

pub use control_flow::analyses::Analyses;
pub use control_flow::block::Block;
pub use control_flow::cloning::remove_from_used_lists;
pub use control_flow::flow_graph::{FlowGraph, FlowNode};
pub use diagnostic::{Location, Remark, Severity, demangle, diagnose, remark, remarks_wanted};
pub use ffi::{Bytes, VectorSupport};
pub use ir::atomic::Synchronization;
pub use ir::attributes::{AttributeKind, Effects, Memory};
pub use ir::builder::{Builder, FastMath, Opcode};
pub use ir::call::Call;
pub use ir::function::{Convention, Function};
pub use ir::hints::{add_to_list, keep_from_optimiser};
pub use ir::metadata::Node;
pub use ir::module::{COMPILE_UNITS, MODULE_FLAGS, ModuleExt, ModuleRef};
pub use ir::source_types::{DebugKind, DebugType};
pub use ir::symbol::{Symbol, SymbolKind};
pub use ir::types::Type;
pub use ir::value::Value;
pub use linking::mover::{Mover, is_plain};
pub use linking::transfer::{
    Copier, SourceFile, is_bitcode, read_bitcode, write_bitcode, write_lean_bitcode,
};
pub use target::architecture::{Architecture, Family, System};
pub use target::triple::{Processor, Target};
pub use target::{back_ends, retype};

#[cfg(test)]
#[link(name = "LLVM-for-tests")]
unsafe extern "C" {}

/// The major, minor and patch number of the LLVM in this process.
pub fn host_version() -> [u32; 3] {
    let [mut major, mut minor, mut patch] = [0; 3];
    c_api::LLVMGetVersion(&mut major, &mut minor, &mut patch);
    [major, minor, patch]
}

/// Walks one of LLVM's intrusive lists, which end in null. `next` is the C API's function for that list.
fn linked_list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let non_null = |item: *mut T| (!item.is_null()).then_some(item);
    // SAFETY: `item` is not null, and is in the list that `next` follows.
    std::iter::successors(non_null(first), move |&item| non_null(unsafe { next(item) }))
}
