//! What upgrading old IR needs.

mod intrinsic;
mod symbols;
mod text;
mod unwind;

pub use intrinsic::*;
pub use symbols::*;
pub use text::*;
pub use unwind::*;

use inkwell::llvm_sys::prelude::*;

use super::ffi::Bytes;

// legacy.cpp
unsafe extern "C" {
    fn ocl_fits_its_intrinsic(function: LLVMValueRef) -> bool;
    fn ocl_upgrade_structors(list: LLVMValueRef) -> bool;
    fn ocl_reroute_phis(
        block: LLVMBasicBlockRef,
        from: *const LLVMBasicBlockRef,
        to: *const LLVMBasicBlockRef,
        count: usize,
    );
    fn ocl_add_attachment(object: LLVMValueRef, kind: Bytes, node: LLVMValueRef);
    fn ocl_copy_function_properties(from: LLVMValueRef, to: LLVMValueRef);
    fn ocl_clear_parameter_attributes(function_or_call: LLVMValueRef, index: u32);
}
