//! For code that looks its case up once, as its function starts, and branches on the answer later.

use inkwell::llvm_sys::core::*;

use crate::llvm::{Builder, ModuleExt, Node, Opcode, Type, Value};

/// What decides the result of an instruction that has no effects and no flags.
#[derive(PartialEq, Eq, Hash)]
pub struct Computation<'c> {
    opcode: u32,
    ty: Type<'c>,
    operands: Vec<Value<'c>>,
    /// A comparison's predicate, or a shuffle's mask.
    immediates: Vec<i32>,
    indexed_type: Option<Type<'c>>,
}

impl<'c> Value<'c> {
    pub fn computation(self) -> Computation<'c> {
        let opcode = self.opcode().expect("only an instruction computes");
        // SAFETY: each query is made of the kind of instruction that has it.
        let (immediates, indexed_type) = unsafe {
            match opcode {
                Opcode::LLVMICmp => (vec![LLVMGetICmpPredicate(self.0) as i32], None),
                Opcode::LLVMFCmp => (vec![LLVMGetFCmpPredicate(self.0) as i32], None),
                Opcode::LLVMShuffleVector => {
                    let lanes = 0..LLVMGetNumMaskElements(self.0);
                    (lanes.map(|lane| LLVMGetMaskValue(self.0, lane)).collect(), None)
                }
                Opcode::LLVMGetElementPtr => (vec![], Some(Type::wrap(LLVMGetGEPSourceElementType(self.0)))),
                _ => (vec![], None),
            }
        };
        let operands = self.operands().collect();
        Computation { opcode: opcode as u32, ty: self.ty(), operands, immediates, indexed_type }
    }
}

impl<'c> Builder<'c> {
    /// Loads what never changes, so that no store keeps the load in a loop.
    pub fn invariant_load(&self, ty: Type<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        let (load, context) = (self.load(ty, pointer, alignment), self.context());
        // SAFETY: a load is never folded, so it is an instruction.
        unsafe {
            LLVMSetMetadata(load.0, context.get_kind_id("invariant.load"), Node::tuple(context, &[]).0.0)
        };
        load
    }

    /// The module's constant `name`, which is added with `contents` if it is not there yet.
    pub fn constant_table(
        &self,
        name: &str,
        address_space: u32,
        alignment: u32,
        contents: impl FnOnce() -> Vec<u8>,
    ) -> Value<'c> {
        let module = self.module();
        if let Some(table) = module.symbol(name).filter(|symbol| symbol.is_local()) {
            return table.value();
        }
        let bytes = contents();
        // SAFETY: LLVM copies the `bytes.len()` bytes.
        let initial = unsafe {
            #[allow(deprecated, reason = "LLVM 16 lacks LLVMConstStringInContext2")]
            LLVMConstStringInContext(self.context().raw(), bytes.as_ptr().cast(), bytes.len() as u32, 1)
        };
        let table = module.new_variable(name, Value::wrap(initial), address_space, alignment);
        table.global().set_constant(true);
        table.global().set_unnamed_addr(true);
        table.value()
    }

    /// Puts what `emit` builds, which must not branch, at the start of the function.
    pub fn on_entry<T>(&self, emit: impl FnOnce() -> T) -> T {
        // SAFETY: the marker, which keeps the builder's place, is erased once the builder has left it.
        unsafe {
            let location = LLVMGetCurrentDebugLocation2(self.raw());
            let marker = LLVMBuildUnreachable(self.raw());
            LLVMPositionBuilderBefore(self.raw(), self.function().first_statement().0);
            LLVMSetCurrentDebugLocation2(self.raw(), std::ptr::null_mut());
            let result = emit();
            LLVMPositionBuilder(self.raw(), LLVMGetInstructionParent(marker), LLVMGetNextInstruction(marker));
            LLVMSetCurrentDebugLocation2(self.raw(), location);
            LLVMInstructionEraseFromParent(marker);
            result
        }
    }
}
