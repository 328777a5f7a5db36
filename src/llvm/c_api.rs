//! The functions of LLVM's C API that need nothing but live handles, declared with the kinds that they take.

use inkwell::context::ContextRef;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::LLVMByteOrdering;
use inkwell::llvm_sys::{LLVMOpcode, LLVMTypeKind};

use super::ffi::{Buffer, Message};
use super::handle::{
    BuilderHandle, DataLayout, DebugLocation, Instruction, MdNode, ModuleHandle, OrNull, Variable,
};
use super::{Block, Call, Function, Symbol, Type, Value};

// SAFETY: each signature is that of `llvm-c/`, with a transparent handle or a reference in place of a pointer.
// Each function accepts every live object of the kinds named here, and returns one of the kind named.
unsafe extern "C" {
    pub safe fn LLVMGetVersion(major: &mut u32, minor: &mut u32, patch: &mut u32);
    pub safe fn LLVMContextShouldDiscardValueNames(context: ContextRef) -> LLVMBool;
    pub safe fn LLVMContextSetDiscardValueNames(context: ContextRef, discard: LLVMBool);

    // Types
    pub safe fn LLVMVoidTypeInContext(context: ContextRef) -> Type;
    pub safe fn LLVMHalfTypeInContext(context: ContextRef) -> Type;
    pub safe fn LLVMFloatTypeInContext(context: ContextRef) -> Type;
    pub safe fn LLVMDoubleTypeInContext(context: ContextRef) -> Type;
    pub safe fn LLVMPointerTypeInContext(context: ContextRef, address_space: u32) -> Type;
    pub safe fn LLVMGetTypeContext(ty: Type) -> ContextRef;
    pub safe fn LLVMGetTypeKind(ty: Type) -> LLVMTypeKind;
    pub safe fn LLVMTypeIsSized(ty: Type) -> LLVMBool;
    pub safe fn LLVMGetNumContainedTypes(ty: Type) -> u32;
    pub safe fn LLVMGetUndef(ty: Type) -> Value;
    pub safe fn LLVMGetPoison(ty: Type) -> Value;
    pub safe fn LLVMPrintTypeToString(ty: Type) -> Message;

    // Values
    pub safe fn LLVMTypeOf(value: Value) -> Type;
    pub safe fn LLVMGetFirstUse(value: Value) -> LLVMUseRef;

    // Instructions and blocks
    pub safe fn LLVMGetInstructionOpcode(instruction: Instruction) -> LLVMOpcode;
    pub safe fn LLVMGetInstructionParent(instruction: Instruction) -> Block;
    pub safe fn LLVMGetNextInstruction(instruction: Instruction) -> OrNull<Value>;
    pub safe fn LLVMInstructionGetDebugLoc(instruction: Instruction) -> DebugLocation;
    pub safe fn LLVMGetMetadata(instruction: Instruction, kind: u32) -> OrNull<Value>;
    pub safe fn LLVMSetMetadata<'c>(instruction: Instruction<'c>, kind: u32, node: MdNode<'c>);
    pub safe fn LLVMGetCalledValue(call: Call) -> Value;
    pub safe fn LLVMGetCalledFunctionType(call: Call) -> Type;
    pub safe fn LLVMGetNumArgOperands(call: Call) -> u32;
    pub safe fn LLVMGetBasicBlockParent(block: Block) -> Function;
    pub safe fn LLVMGetBasicBlockTerminator(block: Block) -> OrNull<Instruction>;
    pub safe fn LLVMGetPreviousBasicBlock(block: Block) -> OrNull<Block>;
    pub safe fn LLVMGetFirstInstruction(block: Block) -> LLVMValueRef;

    // Symbols
    pub safe fn LLVMGetGlobalParent(symbol: Symbol) -> ModuleHandle;
    pub safe fn LLVMGlobalGetValueType(symbol: Symbol) -> Type;
    pub safe fn LLVMGetFirstParam(function: Function) -> LLVMValueRef;
    pub safe fn LLVMGetFirstBasicBlock(function: Function) -> LLVMBasicBlockRef;
    pub safe fn LLVMGetIntrinsicID(function: Function) -> u32;
    pub safe fn LLVMSetThreadLocal(variable: Variable, is_thread_local: LLVMBool);

    // Modules
    pub safe fn LLVMGetFirstGlobal(module: ModuleHandle) -> LLVMValueRef;
    pub safe fn LLVMGetFirstFunction(module: ModuleHandle) -> LLVMValueRef;
    pub safe fn LLVMGetFirstGlobalAlias(module: ModuleHandle) -> LLVMValueRef;
    pub safe fn LLVMGetFirstGlobalIFunc(module: ModuleHandle) -> LLVMValueRef;
    pub safe fn LLVMGetFirstNamedMetadata(module: ModuleHandle) -> LLVMNamedMDNodeRef;
    pub safe fn LLVMGetModuleDataLayout(module: ModuleHandle) -> DataLayout;
    pub safe fn LLVMWriteBitcodeToMemoryBuffer(module: ModuleHandle) -> Buffer;
    pub safe fn LLVMByteOrder(layout: DataLayout) -> LLVMByteOrdering;
    pub safe fn LLVMPointerSize(layout: DataLayout) -> u32;
    pub safe fn LLVMCopyStringRepOfTargetData(layout: DataLayout) -> Message;

    // Metadata
    pub safe fn LLVMGetMDNodeNumOperands(node: MdNode) -> u32;

    // Builders
    pub safe fn LLVMGetInsertBlock(builder: BuilderHandle) -> OrNull<Block>;
    pub safe fn LLVMPositionBuilderAtEnd<'c>(builder: BuilderHandle<'c>, block: Block<'c>);
    pub safe fn LLVMPositionBuilderBefore<'c>(builder: BuilderHandle<'c>, next: Instruction<'c>);
    pub safe fn LLVMSetCurrentDebugLocation2<'c>(builder: BuilderHandle<'c>, location: DebugLocation<'c>);
    pub safe fn LLVMBuildBr<'c>(builder: BuilderHandle<'c>, target: Block<'c>) -> Instruction<'c>;
    pub safe fn LLVMBuildRetVoid(builder: BuilderHandle) -> Instruction;
    pub safe fn LLVMBuildUnreachable(builder: BuilderHandle) -> Instruction;
}
