//! What transformations ask of single instructions.

use inkwell::llvm_sys::core::*;

use crate::llvm::Opcode::*;
use crate::llvm::handle::{Instruction, MdNode};
use crate::llvm::{AttributeKind, Function, Node, Type, Value, c_api, ffi};

impl<'c> Value<'c> {
    #[track_caller]
    pub(in crate::llvm) fn expect_instruction(self) -> Instruction<'c> {
        self.as_instruction().expect("the value is an instruction")
    }

    /// Whether this is an operation that computes each lane of its result from the same lane of its operands.
    pub fn is_lanewise(self) -> bool {
        match self.opcode() {
            Some(LLVMBitCast) => self.operands().all(|operand| operand.ty().lanes() == self.ty().lanes()),
            Some(LLVMSelect | LLVMFreeze) => !self.ty().is_aggregate(),
            Some(LLVMICmp | LLVMFCmp | LLVMFNeg | LLVMGetElementPtr) => true,
            _ => self.is(LLVMIsABinaryOperator) || self.is(LLVMIsACastInst),
        }
    }

    /// Whether this is an instruction that has no effect and cannot trap, wherever it runs.
    pub fn is_speculatable(self) -> bool {
        self.as_instruction().is_some_and(|instruction| ffi::ocl_is_speculatable(instruction))
    }

    /// Whether this operation has `nsw`, or `nuw`. An `or disjoint` is an addition with both.
    pub fn has_no_wrap(self, is_signed: bool) -> bool {
        ffi::ocl_has_no_wrap(self, is_signed)
    }

    /// Whether this is a `sext`, or a `zext nneg`, which gives the same.
    pub fn is_sign_extension(self) -> bool {
        ffi::ocl_is_sign_extension(self)
    }

    /// The pointer from which this one is an offset.
    pub fn underlying_object(self) -> Self {
        ffi::ocl_underlying_object(self)
    }

    /// Removes `nsw`, `inbounds` and their kin from an instruction.
    pub fn drop_poison_flags(self) {
        ffi::ocl_drop_poison_flags(self.expect_instruction());
    }

    /// Replaces an `atomicrmw` or a `cmpxchg` with a plain load and store, and erases it.
    pub fn lower_atomic(self) {
        let was_atomic = ffi::ocl_lower_atomic(self);
        assert!(was_atomic, "lowering a value that is no atomic operation");
    }

    /// Whether this is an `atomicrmw` or a `cmpxchg`.
    pub fn is_atomic_update(self) -> bool {
        self.is(LLVMIsAAtomicRMWInst) || self.is(LLVMIsAAtomicCmpXchgInst)
    }

    /// Gives an `atomicrmw` or a `cmpxchg` the scope `singlethread`.
    pub fn limit_to_single_thread(self) {
        assert!(self.is_atomic_update());
        // SAFETY: these kinds have a scope.
        unsafe { LLVMSetAtomicSingleThread(self.0, 1) }
    }

    /// Whether this is an `atomicrmw` or a `cmpxchg` with that scope.
    pub fn is_single_threaded(self) -> bool {
        // SAFETY: these kinds have a scope.
        self.is_atomic_update() && unsafe { LLVMIsAtomicSingleThread(self.0) } != 0
    }

    fn has_alignment(self) -> bool {
        self.is(LLVMIsALoadInst) || self.is(LLVMIsAStoreInst) || self.is(LLVMIsAAllocaInst)
    }

    /// That of a load, a store or an `alloca`.
    pub fn alignment(self) -> u32 {
        assert!(self.has_alignment());
        // SAFETY: these kinds have an alignment.
        unsafe { LLVMGetAlignment(self.0) }
    }

    pub fn set_alignment(self, alignment: u32) {
        assert!(self.has_alignment() && alignment.is_power_of_two());
        // SAFETY: these kinds have an alignment.
        unsafe { LLVMSetAlignment(self.0, alignment) }
    }

    pub fn set_volatile(self, is_volatile: bool) {
        assert!(matches!(self.opcode(), Some(LLVMLoad | LLVMStore)));
        // SAFETY: it is a load or a store.
        unsafe { LLVMSetVolatile(self.0, is_volatile.into()) }
    }

    /// The type that a `getelementptr` indexes.
    pub fn indexed_type(self) -> Type<'c> {
        assert!(self.opcode() == Some(LLVMGetElementPtr));
        // SAFETY: it is a `getelementptr`.
        Type::wrap(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// The lanes that a `shufflevector` picks. None stands for poison.
    pub fn shuffle_mask(self) -> Vec<Option<usize>> {
        assert!(self.is(LLVMIsAShuffleVectorInst));
        let lanes = 0..self.ty().lanes().expect("a shuffle gives a vector");
        // SAFETY: it is a shuffle, whose mask has an element for each lane of its result.
        lanes.map(|lane| usize::try_from(unsafe { LLVMGetMaskValue(self.0, lane) }).ok()).collect()
    }

    /// The constant indices of an `extractvalue` or an `insertvalue`.
    pub fn field_path(self) -> Vec<u32> {
        assert!(self.is(LLVMIsAExtractValueInst) || self.is(LLVMIsAInsertValueInst));
        // SAFETY: these kinds have that many indices.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize) }
            .to_vec()
    }

    /// The metadata attached to an instruction as `!kind`.
    pub fn metadata(self, kind: &str) -> Option<Node<'c>> {
        let kind = self.ty().context().get_kind_id(kind);
        c_api::LLVMGetMetadata(self.expect_instruction(), kind).get().map(Node)
    }

    /// Gives an instruction `!kind !{}`.
    pub fn set_empty_metadata(self, kind: &str) {
        self.set_metadata(kind, Node::tuple(self.ty().context(), &[]));
    }

    pub fn remove_metadata(self, kind: &str) {
        assert!(self.is(LLVMIsAInstruction));
        // SAFETY: it is an instruction.
        unsafe { LLVMSetMetadata(self.0, self.ty().context().get_kind_id(kind), std::ptr::null_mut()) }
    }

    /// Gives an instruction the `!kind` of `model`, if that has one.
    pub fn copy_metadata_from(self, model: Self, kind: &str) {
        if let Some(node) = model.metadata(kind) {
            self.set_metadata(kind, node);
        }
    }

    /// `node` is one with operands, as each attachment is.
    fn set_metadata(self, kind: &str, node: Node<'c>) {
        let kind = self.ty().context().get_kind_id(kind);
        c_api::LLVMSetMetadata(self.expect_instruction(), kind, MdNode(node.0));
    }
}

impl<'c> Function<'c> {
    /// The type of the object that parameter `index` points to, if it is `byval`.
    pub fn byval_type(self, index: u32) -> Option<Type<'c>> {
        let location = inkwell::attributes::AttributeLoc::Param(index);
        let attribute = self.inkwell().get_enum_attribute(location, AttributeKind::named("byval").0)?;
        // SAFETY: `byval` is an attribute with a type.
        Some(Type::wrap(unsafe { LLVMGetTypeAttributeValue(attribute.as_mut_ptr()) }))
    }

    /// The `align` attribute of parameter `index`.
    pub fn parameter_alignment(self, index: u32) -> Option<u32> {
        let location = inkwell::attributes::AttributeLoc::Param(index);
        let attribute = self.inkwell().get_enum_attribute(location, AttributeKind::named("align").0)?;
        Some(attribute.get_enum_value() as u32)
    }
}
