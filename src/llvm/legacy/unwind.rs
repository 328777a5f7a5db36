//! Unwind edges and landing pads.

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;

use crate::llvm::ffi::{self, Slice};
use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::ir::check::assert_valid;
use crate::llvm::{Block, Builder, Call, Function, Type, Value};

impl<'c> Block<'c> {
    /// The entry block comes first.
    pub fn all_of(function: Function<'c>) -> impl Iterator<Item = Self> {
        function.blocks()
    }

    pub fn holding(call: Call<'c>) -> Self {
        call.instruction().block()
    }

    /// The `invoke` that ends this block, if one does.
    fn invoke(self) -> Option<Value<'c>> {
        let terminator = self.try_terminator()?.0;
        terminator.is(LLVMIsAInvokeInst).then_some(terminator)
    }

    /// Where the `invoke` that ends this block unwinds to, if one does. That is its second successor.
    pub fn unwind_target(self) -> Option<Self> {
        self.invoke().and_then(|_| self.successors().nth(1))
    }

    /// The successors without [`Self::unwind_target`].
    pub fn normal_successors(self) -> Vec<Self> {
        let mut successors: Vec<_> = self.successors().collect();
        if self.invoke().is_some() {
            successors.truncate(1);
        }
        successors
    }

    /// Whether the block starts as today's unwind targets must.
    pub fn is_pad(self) -> bool {
        let Some(first) = self.instructions().find(|instruction| !instruction.is(LLVMIsAPHINode)) else {
            return false;
        };
        first.is(LLVMIsALandingPadInst) || first.is(LLVMIsAFuncletPadInst) || first.is(LLVMIsACatchSwitchInst)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Clause<'c> {
    Catch(Value<'c>),
    Filter(Vec<Value<'c>>),
    Cleanup,
}

impl<'c> Clause<'c> {
    fn type_infos(&self) -> &[Value<'c>] {
        match self {
            Self::Catch(type_info) => std::slice::from_ref(type_info),
            Self::Filter(type_infos) => type_infos,
            Self::Cleanup => &[],
        }
    }
}

/// `{ ptr, i32 }`: an exception and its selector.
pub fn landing_type(context: ContextRef) -> Type {
    Type::pointer(context, 0).paired_with(Type::int(context, 32))
}

pub fn personality(function: Function) -> Option<Value> {
    if !function.inkwell().has_personality_function() {
        return None;
    }
    // SAFETY: the function has a personality.
    Some(Value::wrap(unsafe { LLVMGetPersonalityFn(function.value().0) }))
}

pub fn set_personality<'c>(function: Function<'c>, personality: Value<'c>) {
    assert!(personality.is_constant(), "a personality that is no constant");
    // SAFETY: the personality is a constant.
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
    let mut pads = Vec::new();
    for source in sources {
        let invoke = source.invoke().expect("an unwind edge starts at an `invoke`");
        let pad = target.new_block_before(c"landing");
        // SAFETY: this is an `invoke`.
        unsafe { LLVMSetUnwindDest(invoke.0, pad.0) };
        // Starting before the `invoke` gives the new instructions its debug location.
        let builder = Builder::before(invoke);
        builder.move_to_end_of(pad);
        builder.store_with_abi_alignment(landing_pad(&builder, clauses), slot);
        builder.branch(target);
        pads.push(pad);
    }
    ffi::ocl_reroute_phis(target, Slice::new(sources), Slice::new(&pads));
}

#[allow(deprecated, reason = "LLVM 16 lacks `LLVMConstArray2`")]
fn landing_pad<'c>(builder: &Builder<'c>, clauses: &[Clause<'c>]) -> Value<'c> {
    let (ty, pointer) = (landing_type(builder.context()), Type::pointer(builder.context(), 0));
    for type_info in clauses.iter().flat_map(Clause::type_infos) {
        let is_valid = type_info.is_constant() && type_info.ty() == pointer;
        assert_valid(is_valid, "clause of a landingpad", &[type_info.ty()]);
    }
    // SAFETY: the personality may be null, the clauses go to a `landingpad` and hold only constants of type `ptr`,
    // and `Value` is transparent.
    unsafe {
        let pad = LLVMBuildLandingPad(builder.raw(), ty.0, std::ptr::null_mut(), 0, UNNAMED);
        for clause in clauses {
            match clause {
                Clause::Catch(type_info) => LLVMAddClause(pad, type_info.0),
                Clause::Filter(type_infos) => {
                    let (list, count) = (type_infos.as_ptr().cast_mut().cast(), type_infos.len() as u32);
                    LLVMAddClause(pad, LLVMConstArray(pointer.0, list, count));
                }
                Clause::Cleanup => LLVMSetCleanup(pad, 1),
            }
        }
        Value::wrap(pad)
    }
}

/// Ends the block before `call` with a `resume`, which leaves the call unreachable.
pub fn resume_before<'c>(call: Call<'c>, exception: Value<'c>, selector: Value<'c>) {
    let (builder, head) = (Builder::before(call.value()), Block::holding(call));
    let mut pair = landing_type(builder.context()).poison();
    pair = builder.insert_field(pair, exception, 0);
    pair = builder.insert_field(pair, selector, 1);
    call.instruction().split_off();
    builder.move_to_end_of(head);
    // SAFETY: `pair` has the type of a landing pad's value.
    unsafe { LLVMBuildResume(builder.raw(), pair.0) };
}
