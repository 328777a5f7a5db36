//! To convert a signed byte of a vector to a float, the back end for POWER9 extends it from 16 bits, and so
//! reads a negative one as unsigned.

use inkwell::module::Module;

use crate::device::features::Feature;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Function, ModuleExt, Value};

/// Converts the byte plus 128 as an unsigned number, and subtracts 128 again, which is exact.
pub fn avoid_signed_byte_conversions(module: &Module) -> bool {
    let converts_bytes = |instruction: &Value| {
        instruction.opcode() == Some(LLVMSIToFP)
            && instruction.operands().all(|it| it.ty().element_bits() == 8)
    };
    let instructions = module.definitions().flat_map(Function::instructions);
    let mut changed = false;
    for conversion in Vec::from_iter(instructions.filter(converts_bytes)) {
        let builder = Builder::before(conversion);
        if builder.has_feature(Feature::Power9Vector) && conversion.ty().is_float() {
            let bytes = conversion.operand(0).expect("a conversion has an operand");
            let biased = builder.binary(LLVMXor, bytes, bytes.ty().const_int(128));
            let float = builder.cast(LLVMUIToFP, biased, conversion.ty());
            conversion.replace_all_uses_with(builder.binary(LLVMFSub, float, float.ty().const_float(128.0)));
            conversion.erase();
            changed = true;
        }
    }
    changed
}
