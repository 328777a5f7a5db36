//! Emits instructions. Scalars and vectors take the same calls, and constant operands fold.

use std::cmp::Ordering;
use std::ffi::c_char;

use inkwell::attributes::AttributeLoc;
use inkwell::context::ContextRef;
pub use inkwell::llvm_sys::LLVMOpcode as Opcode;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::{FloatPredicate, IntPredicate};

use super::check::assert_valid;
use super::intrinsic::Intrinsic;
use crate::llvm::handle::BuilderHandle;
use crate::llvm::{
    Architecture, Block, Call, Family, Function, ModuleExt, ModuleRef, Symbol, Target, Type, Value, c_api,
    ffi,
};

pub(in crate::llvm) const UNNAMED: *const c_char = c"".as_ptr();

/// A set of LLVM's fast-math flags.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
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

/// It always has an insertion point. Its methods assert that their operands are valid.
pub struct Builder<'c> {
    inner: inkwell::builder::Builder<'c>,
    context: ContextRef<'c>,
}

impl<'c> Builder<'c> {
    /// The caller gives it an insertion point before any other use.
    pub(super) fn new(context: ContextRef<'c>) -> Self {
        Self { inner: context.create_builder(), context }
    }

    /// Inserts before `instruction`, with its debug location.
    pub fn before(instruction: Value<'c>) -> Self {
        let next = instruction.as_instruction().expect("inserting before a value that is no instruction");
        let builder = Self::new(instruction.ty().context());
        c_api::LLVMPositionBuilderBefore(builder.handle(), next);
        builder.locate_at(Some(instruction));
        builder
    }

    /// Starts the body of a function that has none.
    pub fn in_new_body(function: Function<'c>) -> Self {
        assert!(function.blocks().next().is_none(), "{} has a body already", function.name());
        let builder = Self::new(function.ty().context());
        builder.inner.position_at_end(builder.context.append_basic_block(function.inkwell(), ""));
        builder
    }

    pub(in crate::llvm) fn raw(&self) -> LLVMBuilderRef {
        self.inner.as_mut_ptr()
    }

    pub(in crate::llvm) fn handle(&self) -> BuilderHandle<'c> {
        BuilderHandle::of(&self.inner)
    }

    pub(in crate::llvm) fn insert_block(&self) -> Block<'c> {
        c_api::LLVMGetInsertBlock(self.handle()).get().expect("a builder has an insertion point")
    }

    /// Keeps the debug location.
    pub fn move_to_end_of(&self, block: Block<'c>) {
        c_api::LLVMPositionBuilderAtEnd(self.handle(), block);
    }

    /// Keeps the debug location.
    pub(in crate::llvm) fn move_to_start_of(&self, block: Block<'c>) {
        // SAFETY: the instruction is in `block`, or is null for the end of an empty one. The location is the
        // builder's own.
        unsafe {
            let location = LLVMGetCurrentDebugLocation2(self.raw());
            LLVMPositionBuilder(self.raw(), block.0, c_api::LLVMGetFirstInstruction(block));
            LLVMSetCurrentDebugLocation2(self.raw(), location);
        }
    }

    pub fn context(&self) -> ContextRef<'c> {
        self.context
    }

    pub fn function(&self) -> Function<'c> {
        c_api::LLVMGetBasicBlockParent(self.insert_block())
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

    /// Removes the function's `unsafe-fp-math`. Before LLVM 22, that attribute lets back ends reorder any
    /// floating-point operation, whatever its fast-math flags.
    pub fn forbid_reordering(&self) {
        self.function().inkwell().remove_string_attribute(AttributeLoc::Function, "unsafe-fp-math");
    }

    /// Gives a value of this builder's context the lifetime of that context, which the assertion shows to be its own.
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
        ffi::ocl_set_builder_fast_math(self.handle(), flags.0);
    }

    pub fn binary(&self, operation: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        use Opcode::*;
        let ty = left.ty();
        let takes_type = match operation {
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem => ty.is_int(),
            LLVMShl | LLVMLShr | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor => ty.is_int(),
            LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem => ty.is_any_float(),
            _ => false,
        };
        assert_valid(takes_type && right.ty() == ty, format_args!("{operation:?}"), &[ty, right.ty()]);
        // SAFETY: the opcode is a binary operator's, and both operands have one type that it takes.
        Value::wrap(unsafe { LLVMBuildBinOp(self.raw(), operation, left.0, right.0, UNNAMED) })
    }

    pub fn fneg(&self, value: Value<'c>) -> Value<'c> {
        assert_valid(value.ty().is_any_float(), "fneg", &[value.ty()]);
        // SAFETY: the operand is floating-point.
        Value::wrap(unsafe { LLVMBuildFNeg(self.raw(), value.0, UNNAMED) })
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        assert_valid(value.ty().is_data(), "freeze", &[value.ty()]);
        // SAFETY: the operand is data.
        Value::wrap(unsafe { LLVMBuildFreeze(self.raw(), value.0, UNNAMED) })
    }

    pub fn icmp(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let ty = left.ty();
        let is_comparable = ty.is_int() || ty.element().is_pointer();
        assert_valid(is_comparable && right.ty() == ty, "icmp", &[ty, right.ty()]);
        // SAFETY: the operands are integers or pointers of one type.
        Value::wrap(unsafe { LLVMBuildICmp(self.raw(), predicate.into(), left.0, right.0, UNNAMED) })
    }

    pub fn fcmp(&self, predicate: FloatPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let ty = left.ty();
        assert_valid(ty.is_any_float() && right.ty() == ty, "fcmp", &[ty, right.ty()]);
        // SAFETY: the operands have one floating-point type.
        Value::wrap(unsafe { LLVMBuildFCmp(self.raw(), predicate.into(), left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value<'c>, if_true: Value<'c>, if_false: Value<'c>) -> Value<'c> {
        let (mask, ty) = (condition.ty(), if_true.ty());
        let is_condition = mask.is_bool() || (mask.element().is_bool() && mask.lanes() == ty.lanes());
        let is_valid = is_condition && ty.is_data() && if_false.ty() == ty;
        assert_valid(is_valid, "select", &[mask, ty, if_false.ty()]);
        // SAFETY: the choices have one type, and the condition is one `i1` or has one for each lane.
        Value::wrap(unsafe { LLVMBuildSelect(self.raw(), condition.0, if_true.0, if_false.0, UNNAMED) })
    }

    /// Emits nothing if `value` has the type already.
    pub fn cast(&self, operation: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let from = value.ty();
        if from == to {
            return value;
        }
        assert_valid(ffi::ocl_is_valid_cast(operation, from, to), format_args!("{operation:?}"), &[from, to]);
        // SAFETY: `CastInst::castIsValid` accepts the opcode and the types.
        Value::wrap(unsafe { LLVMBuildCast(self.raw(), operation, value.0, to.0, UNNAMED) })
    }

    pub fn bitcast(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.cast(Opcode::LLVMBitCast, value, to)
    }

    /// Truncates or extends integer lanes.
    pub fn resize(&self, value: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        let operation = match to.element_bits().cmp(&value.ty().element_bits()) {
            Ordering::Less => Opcode::LLVMTrunc,
            Ordering::Equal => Opcode::LLVMBitCast,
            Ordering::Greater if signed => Opcode::LLVMSExt,
            Ordering::Greater => Opcode::LLVMZExt,
        };
        self.cast(operation, value, to)
    }

    pub fn extract_lane(&self, vector: Value<'c>, lane: Value<'c>) -> Value<'c> {
        let is_valid = vector.ty().lanes().is_some() && lane.ty().is_scalar_int();
        assert_valid(is_valid, "extractelement", &[vector.ty(), lane.ty()]);
        // SAFETY: the operands are a vector and an integer.
        Value::wrap(unsafe { LLVMBuildExtractElement(self.raw(), vector.0, lane.0, UNNAMED) })
    }

    pub fn insert_lane(&self, vector: Value<'c>, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
        let ty = vector.ty();
        let is_valid = ty.lanes().is_some() && value.ty() == ty.element() && lane.ty().is_scalar_int();
        assert_valid(is_valid, "insertelement", &[ty, value.ty(), lane.ty()]);
        // SAFETY: the operands are a vector, a value of its element type and an integer.
        Value::wrap(unsafe { LLVMBuildInsertElement(self.raw(), vector.0, value.0, lane.0, UNNAMED) })
    }

    /// Picks `lanes` from `first` and `second` laid end to end.
    pub fn shuffle(
        &self,
        first: Value<'c>,
        second: Value<'c>,
        lanes: impl IntoIterator<Item = u32>,
    ) -> Value<'c> {
        let ty = first.ty();
        assert_valid(ty.lanes().is_some() && second.ty() == ty, "shufflevector", &[ty, second.ty()]);
        let available = 2 * ty.lanes().unwrap_or(0);
        let mut mask = Vec::new();
        for lane in lanes {
            assert_valid(lane < available, format_args!("shufflevector of lane {lane}"), &[ty, ty]);
            mask.push(self.i32(lane));
        }
        let mask = Value::const_vector(&mask);
        // SAFETY: the operands are vectors of one type, and the mask is a constant that names only their lanes.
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
        signature.assert_accepts(arguments);
        let (list, count) = (arguments.as_ptr().cast_mut().cast(), arguments.len() as u32);
        // SAFETY: `signature` is a function type that takes these arguments, and `Value` is transparent.
        let call = unsafe { LLVMBuildCall2(self.raw(), signature.0, callee.value().0, list, count, UNNAMED) };
        let call = Call(Value::wrap(call));
        if let Some(target) = call.target() {
            call.set_convention(target.convention());
        }
        call
    }

    /// Calls one of LLVM's intrinsics; `overloads` are the types in the suffix of its full name.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>]) -> Value<'c> {
        let intrinsic = Intrinsic::named(name).unwrap_or_else(|| panic!("this LLVM has no intrinsic {name}"));
        self.call(intrinsic.declare(&self.module(), overloads), arguments).value()
    }

    /// Returns `value`, or nothing if its type is void.
    pub fn ret(&self, value: Value<'c>) {
        let expected = self.function().value_type().return_type();
        assert_valid(value.ty() == expected, "ret", &[expected, value.ty()]);
        if expected.is_void() {
            c_api::LLVMBuildRetVoid(self.handle());
        } else {
            // SAFETY: the value has the function's return type.
            unsafe { LLVMBuildRet(self.raw(), value.0) };
        }
    }

    pub fn unreachable(&self) {
        c_api::LLVMBuildUnreachable(self.handle());
    }
}
