//! Works around a miscompile in LLVM's back end for POWER9. To convert an `i8` of a vector to a float, it
//! sign-extends from 16 bits and not from 8, so a negative byte is read as unsigned.

use inkwell::module::Module;

use crate::device::features::Feature;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, ModuleExt, Value};

pub fn avoid_signed_byte_conversions(module: &Module) -> bool {
    let mut conversions = Vec::new();
    for function in module.definitions().filter(|function| function.has_feature(Feature::Power9Vector)) {
        conversions.extend(function.instructions().filter(|&instruction| converts_signed_bytes(instruction)));
    }
    for &conversion in &conversions {
        convert_as_unsigned(conversion);
    }
    !conversions.is_empty()
}

fn converts_signed_bytes(instruction: Value) -> bool {
    instruction.opcode() == Some(LLVMSIToFP)
        && instruction.ty().is_float()
        && instruction.operand(0).is_some_and(|source| source.ty().element_bits() == 8)
}

/// Rewrites `sitofp x` as `uitofp (x + 128) - 128.0`. Every step is exact.
fn convert_as_unsigned(conversion: Value) {
    let builder = Builder::before(conversion);
    let bytes = conversion.operand(0).expect("a conversion has an operand");
    // Flipping a byte's sign bit adds 128.
    let biased_bytes = builder.binary(LLVMXor, bytes, bytes.ty().const_int(128));
    let biased_floats = builder.cast(LLVMUIToFP, biased_bytes, conversion.ty());
    let result = builder.binary(LLVMFSub, biased_floats, conversion.ty().const_float(128.0));
    conversion.replace_all_uses_with(result);
    conversion.erase();
}
