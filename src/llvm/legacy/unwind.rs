//! Blocks, unwind edges and landing pads.

use std::marker::PhantomData;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::{Builder, Call, Function, Type, Value, ffi, linked_list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'c>(LLVMBasicBlockRef, PhantomData<&'c ()>);

impl<'c> Block<'c> {
    fn wrap(raw: LLVMBasicBlockRef) -> Self {
        Self(raw, PhantomData)
    }

    /// The entry block comes first.
    pub fn all_of(function: Function<'c>) -> impl Iterator<Item = Self> {
        linked_list(unsafe { LLVMGetFirstBasicBlock(function.value().0) }, LLVMGetNextBasicBlock)
            .map(Self::wrap)
    }

    pub fn holding(call: Call<'c>) -> Self {
        Self::wrap(unsafe { LLVMGetInstructionParent(call.value().0) })
    }

    fn terminator(self) -> Option<Value<'c>> {
        Value::optional(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    /// Where the `invoke` that ends this block unwinds to, if one does.
    pub fn unwind_target(self) -> Option<Self> {
        let invoke = self.terminator().filter(|terminator| terminator.is(LLVMIsAInvokeInst))?;
        Some(Self::wrap(unsafe { LLVMGetUnwindDest(invoke.0) }))
    }

    /// The successors without [`Self::unwind_target`].
    pub fn normal_successors(self) -> Vec<Self> {
        let Some(terminator) = self.terminator() else { return Vec::new() };
        let count =
            if self.unwind_target().is_some() { 1 } else { unsafe { LLVMGetNumSuccessors(terminator.0) } };
        (0..count).map(|index| Self::wrap(unsafe { LLVMGetSuccessor(terminator.0, index) })).collect()
    }

    /// Whether the block starts as today's unwind targets must.
    pub fn is_pad(self) -> bool {
        let instructions = linked_list(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction);
        instructions.map(Value::wrap).find(|instruction| !instruction.is(LLVMIsAPHINode)).is_some_and(
            |first| {
                first.is(LLVMIsALandingPadInst)
                    || first.is(LLVMIsAFuncletPadInst)
                    || first.is(LLVMIsACatchSwitchInst)
            },
        )
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Clause<'c> {
    Catch(Value<'c>),
    Filter(Vec<Value<'c>>),
    Cleanup,
}

/// `{ ptr, i32 }`: an exception and its selector.
pub fn landing_type(context: ContextRef) -> Type {
    Type::pointer(context, 0).paired_with(Type::int(context, 32))
}

pub fn personality(function: Function) -> Option<Value> {
    let raw = function.value().0;
    (unsafe { LLVMHasPersonalityFn(raw) } != 0).then(|| Value::wrap(unsafe { LLVMGetPersonalityFn(raw) }))
}

pub fn set_personality<'c>(function: Function<'c>, personality: Value<'c>) {
    assert!(personality.is_constant(), "a personality that is no constant");
    unsafe { LLVMSetPersonalityFn(function.value().0, personality.0) }
}

/// Puts a block on the unwind edge from each of `sources` to `target`. It holds a `landingpad`, whose
/// value goes to `slot`. The clauses' values are constants of type `ptr`.
pub fn insert_landing_pads<'c>(
    sources: &[Block<'c>],
    target: Block<'c>,
    clauses: &[Clause<'c>],
    slot: Value<'c>,
) {
    let context = slot.ty().context();
    let insert = |source: &Block| unsafe {
        let invoke = LLVMGetBasicBlockTerminator(source.0);
        let block = LLVMInsertBasicBlockInContext(context.raw(), target.0, c"landing".as_ptr());
        LLVMSetUnwindDest(invoke, block);
        // Standing before the `invoke` first gives the new instructions its debug location.
        let builder = Builder::before(Value::wrap(invoke));
        LLVMPositionBuilderAtEnd(builder.raw(), block);
        let pad =
            LLVMBuildLandingPad(builder.raw(), landing_type(context).0, std::ptr::null_mut(), 0, UNNAMED);
        clauses.iter().for_each(|clause| add_clause(Value::wrap(pad), clause));
        LLVMBuildStore(builder.raw(), pad, slot.0);
        LLVMBuildBr(builder.raw(), target.0);
        block
    };
    let (from, to): (Vec<_>, Vec<_>) = sources.iter().map(|source| (source.0, insert(source))).unzip();
    unsafe { super::ocl_reroute_phis(target.0, from.as_ptr(), to.as_ptr(), from.len()) }
}

#[allow(deprecated, reason = "LLVM 16 has no replacement for `LLVMConstArray`")]
fn add_clause(pad: Value, clause: &Clause) {
    match clause {
        Clause::Catch(ty) => unsafe { LLVMAddClause(pad.0, ty.0) },
        Clause::Filter(types) => unsafe {
            let pointer = Type::pointer(pad.ty().context(), 0);
            LLVMAddClause(
                pad.0,
                LLVMConstArray(pointer.0, types.as_ptr().cast_mut().cast(), types.len() as u32),
            )
        },
        Clause::Cleanup => unsafe { LLVMSetCleanup(pad.0, 1) },
    }
}

/// Ends the block before `call` with a `resume`, which leaves the call unreachable.
pub fn resume_before<'c>(call: Call<'c>, exception: Value<'c>, selector: Value<'c>) {
    let (builder, head) = (Builder::before(call.value()), Block::holding(call));
    let empty = landing_type(builder.context()).poison();
    unsafe {
        let half = LLVMBuildInsertValue(builder.raw(), empty.0, exception.0, 0, UNNAMED);
        let pair = LLVMBuildInsertValue(builder.raw(), half, selector.0, 1, UNNAMED);
        ffi::ocl_split_block(call.value().0);
        LLVMPositionBuilderAtEnd(builder.raw(), head.0);
        LLVMBuildResume(builder.raw(), pair);
    }
}
