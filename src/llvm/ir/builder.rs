//! Emits instructions. Scalars and vectors take the same calls, and constant operands fold.

use std::ffi::c_char;

use inkwell::attributes::AttributeLoc;
use inkwell::context::ContextRef;
pub use inkwell::llvm_sys::LLVMOpcode as Opcode;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use inkwell::llvm_sys::prelude::*;
use inkwell::{FloatPredicate, IntPredicate};

use crate::llvm::{
    Architecture, Call, Family, Function, ModuleExt, ModuleRef, Symbol, Target, Type, Value, ffi,
};

pub(in crate::llvm) const UNNAMED: *const c_char = c"".as_ptr();

/// A set of LLVM's fast-math flags.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct FastMath(pub(in crate::llvm) u32);

impl FastMath {
    pub const REASSOCIATE: Self = Self(1);
    pub const NO_NANS: Self = Self(2);
    pub const NO_INFINITIES: Self = Self(4);
    pub const NO_SIGNED_ZEROS: Self = Self(8);
    pub const RECIPROCAL: Self = Self(16);
    pub const CONTRACT: Self = Self(32);
    pub const APPROXIMATE: Self = Self(64);
    /// What IR spells `fast`.
    pub const ALL: Self = Self(127);

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether all of `flags` are set.
    pub fn allows(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

pub struct Builder<'c> {
    inner: inkwell::builder::Builder<'c>,
    context: ContextRef<'c>,
}

impl<'c> Builder<'c> {
    fn new(context: ContextRef<'c>) -> Self {
        Self { inner: context.create_builder(), context }
    }

    /// Inserts before `instruction`, with its debug location.
    pub fn before(instruction: Value<'c>) -> Self {
        assert!(instruction.is(LLVMIsAInstruction), "inserting before a value that is no instruction");
        let builder = Self::new(instruction.ty().context());
        unsafe {
            LLVMPositionBuilderBefore(builder.raw(), instruction.0);
            LLVMSetCurrentDebugLocation2(builder.raw(), LLVMInstructionGetDebugLoc(instruction.0));
        }
        builder
    }

    /// Starts the body of a function that has none.
    pub fn in_new_body(function: Function<'c>) -> Self {
        let builder = Self::new(function.ty().context());
        builder.inner.position_at_end(builder.context.append_basic_block(function.inkwell(), ""));
        builder
    }

    pub(in crate::llvm) fn raw(&self) -> LLVMBuilderRef {
        self.inner.as_mut_ptr()
    }

    pub fn context(&self) -> ContextRef<'c> {
        self.context
    }

    pub fn function(&self) -> Function<'c> {
        Function(Symbol(Value::wrap(unsafe { LLVMGetBasicBlockParent(LLVMGetInsertBlock(self.raw())) })))
    }

    /// The module that is being added to.
    pub fn module(&self) -> ModuleRef<'c> {
        self.function().module()
    }

    pub fn architecture(&self) -> Architecture {
        Target::of(&self.module()).architecture
    }

    pub fn family(&self) -> Family {
        self.architecture().family()
    }

    /// Makes fast-math flags the only licence to reorder this function's operations. Before LLVM 22,
    /// an attribute lets back ends reorder them all.
    pub fn forbid_reordering(&self) {
        self.function().inkwell().remove_string_attribute(AttributeLoc::Function, "unsafe-fp-math");
    }

    /// Gives a value of this builder's context the lifetime of that context.
    pub fn adopt(&self, value: Value) -> Value<'c> {
        assert!(value.ty().context().raw() == self.context.raw(), "a value of another context");
        Value::wrap(value.0)
    }

    pub fn int_type(&self, bits: u32) -> Type<'c> {
        Type::int(self.context, bits)
    }

    pub fn i32(&self, value: u32) -> Value<'c> {
        self.int_type(32).const_int(value.into())
    }

    /// Sets the flags of the floating-point operations that follow.
    pub fn set_fast_math(&self, flags: FastMath) {
        unsafe { ffi::ocl_set_builder_fast_math(self.raw(), flags.0) }
    }

    pub fn binary(&self, operation: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_same_type(left, right);
        Value::wrap(unsafe { LLVMBuildBinOp(self.raw(), operation, left.0, right.0, UNNAMED) })
    }

    pub fn fneg(&self, value: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildFNeg(self.raw(), value.0, UNNAMED) })
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildFreeze(self.raw(), value.0, UNNAMED) })
    }

    pub fn icmp(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_same_type(left, right);
        Value::wrap(unsafe { LLVMBuildICmp(self.raw(), predicate.into(), left.0, right.0, UNNAMED) })
    }

    pub fn fcmp(&self, predicate: FloatPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_same_type(left, right);
        Value::wrap(unsafe { LLVMBuildFCmp(self.raw(), predicate.into(), left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value<'c>, if_true: Value<'c>, if_false: Value<'c>) -> Value<'c> {
        assert_same_type(if_true, if_false);
        Value::wrap(unsafe { LLVMBuildSelect(self.raw(), condition.0, if_true.0, if_false.0, UNNAMED) })
    }

    /// Emits nothing if `value` has the type already.
    pub fn cast(&self, operation: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildCast(self.raw(), operation, value.0, to.0, UNNAMED) })
    }

    pub fn bitcast(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.cast(Opcode::LLVMBitCast, value, to)
    }

    /// Truncates or extends integer lanes.
    pub fn resize(&self, value: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildIntCast2(self.raw(), value.0, to.0, signed.into(), UNNAMED) })
    }

    pub fn extract_lane(&self, vector: Value<'c>, lane: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildExtractElement(self.raw(), vector.0, lane.0, UNNAMED) })
    }

    pub fn insert_lane(&self, vector: Value<'c>, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildInsertElement(self.raw(), vector.0, value.0, lane.0, UNNAMED) })
    }

    /// Picks `lanes` from `first` and `second` laid end to end.
    pub fn shuffle(
        &self,
        first: Value<'c>,
        second: Value<'c>,
        lanes: impl IntoIterator<Item = u32>,
    ) -> Value<'c> {
        assert_same_type(first, second);
        let mask = Value::const_vector(&lanes.into_iter().map(|lane| self.i32(lane)).collect::<Vec<_>>());
        Value::wrap(unsafe { LLVMBuildShuffleVector(self.raw(), first.0, second.0, mask.0, UNNAMED) })
    }

    /// The vector of these scalars, or the only one as it is.
    pub fn gather(&self, scalars: &[Value<'c>]) -> Value<'c> {
        if let [only] = scalars {
            return *only;
        }
        let mut vector = scalars[0].ty().vector(scalars.len() as u32).poison();
        for (index, &scalar) in (0..).zip(scalars) {
            vector = self.insert_lane(vector, scalar, self.i32(index));
        }
        vector
    }

    pub fn splat(&self, scalar: Value<'c>, lanes: u32) -> Value<'c> {
        let empty = scalar.ty().vector(lanes).poison();
        self.shuffle(self.insert_lane(empty, scalar, self.i32(0)), empty, (0..lanes).map(|_| 0))
    }

    /// A stack slot in the entry block, where the optimiser can promote it.
    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        let entry = Self::new(self.context);
        unsafe {
            let block = LLVMGetEntryBasicBlock(self.function().value().0);
            LLVMPositionBuilder(entry.raw(), block, LLVMGetFirstInstruction(block));
            Value::wrap(LLVMBuildAlloca(entry.raw(), ty.0, UNNAMED))
        }
    }

    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        aligned(unsafe { LLVMBuildLoad2(self.raw(), ty.0, pointer.0, UNNAMED) }, alignment)
    }

    pub fn store(&self, value: Value<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        aligned(unsafe { LLVMBuildStore(self.raw(), value.0, pointer.0) }, alignment)
    }

    /// The address of element `index` in an array of `element` that starts at `base`.
    pub fn element_address(&self, element: Type<'c>, base: Value<'c>, mut index: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildInBoundsGEP2(self.raw(), element.0, base.0, &mut index.0, 1, UNNAMED) })
    }

    /// Calls `callee` by its own convention.
    pub fn call(&self, callee: Function<'c>, arguments: &[Value<'c>]) -> Call<'c> {
        self.call_as(callee.value_type(), callee.symbol(), arguments)
    }

    /// Calls the module's symbol `name`, however that is declared. If there is none, `describe` gets
    /// a new declaration.
    pub fn call_external(
        &self,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        describe: impl FnOnce(Function<'c>),
    ) -> Call<'c> {
        let signature = result.function_of(arguments);
        self.call_as(signature, self.module().symbol_or_declare(name, signature, describe), arguments)
    }

    /// Calls what `model` calls, as it does, with other variadic arguments.
    pub fn call_again(&self, model: Call<'c>, arguments: &[Value<'c>]) -> Call<'c> {
        let callee = model.callee().as_symbol().expect("the model is a direct call");
        self.call_as(model.called_type(), callee, arguments)
    }

    fn call_as(&self, signature: Type<'c>, callee: Symbol<'c>, arguments: &[Value<'c>]) -> Call<'c> {
        let (list, count) = (arguments.as_ptr().cast_mut().cast(), arguments.len() as u32);
        let call = Call(Value::wrap(unsafe {
            LLVMBuildCall2(self.raw(), signature.0, callee.value().0, list, count, UNNAMED)
        }));
        call.target().inspect(|target| call.set_convention(target.convention()));
        call
    }

    /// Calls one of LLVM's intrinsics; `overloads` are the types in the suffix of its full name.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>]) -> Value<'c> {
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        assert!(id != 0, "this LLVM has no intrinsic {name}");
        let declaration = unsafe {
            let module = LLVMGetGlobalParent(self.function().value().0);
            LLVMGetIntrinsicDeclaration(module, id, overloads.as_ptr().cast_mut().cast(), overloads.len())
        };
        self.call(Function(Symbol(Value::wrap(declaration))), arguments).value()
    }

    /// Returns `value`, or nothing if its type is void.
    pub fn ret(&self, value: Value<'c>) {
        unsafe {
            if value.ty().is_void() {
                LLVMBuildRetVoid(self.raw())
            } else {
                LLVMBuildRet(self.raw(), value.0)
            }
        };
    }

    pub fn unreachable(&self) {
        unsafe { LLVMBuildUnreachable(self.raw()) };
    }
}

/// Release builds of LLVM would build the invalid instruction, and crash far from the cause.
#[track_caller]
fn assert_same_type(left: Value, right: Value) {
    assert!(left.ty() == right.ty(), "operands of types {} and {}", left.ty(), right.ty());
}

fn aligned<'c>(access: LLVMValueRef, alignment: u32) -> Value<'c> {
    unsafe { LLVMSetAlignment(access, alignment) };
    Value::wrap(access)
}
