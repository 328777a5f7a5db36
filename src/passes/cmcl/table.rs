//! The builtins: their types, and what each becomes in each mode.
//!
//! `row(name, operands, result, genx, portable)` has a lowering for each mode, and
//! `both(name, operands, result, lowering)` has one that serves both.

use super::hooks::Hook::{self, *};
use super::intel::Overload::{self, *};
use super::intel::{self, Adapter, Intrinsic};
use super::shape::Element::{self, *};
use super::shape::Lanes::*;
use super::shape::Shape;
use super::site::Site;
use super::{arithmetic, atomics, memory, region, vector_atomic};
use crate::emit::calls::Lowered;
use crate::llvm::{Effects, Memory, Type};
use Lowering::{Inline, IntelOnly, Llvm, LlvmMaybeFast};

pub struct Builtin {
    /// Without `__cm_cl_`.
    pub name: &'static str,
    pub operands: &'static [Shape],
    pub result: Shape,
    pub genx: Lowering,
    pub portable: Lowering,
}

#[derive(Clone, Copy)]
pub enum Lowering {
    /// A call to this intrinsic of LLVM's, with the same operands.
    Llvm(&'static str),
    /// Like `Llvm`, but the builtin has one more operand, which asks for the `fast` flag.
    LlvmMaybeFast(&'static str),
    /// A call to one of Intel's intrinsics.
    Intel(Intrinsic, Adapter),
    /// A call to the runtime.
    Hook(Hook),
    /// The instructions that this function emits.
    Inline(for<'c> fn(&Site<'_, 'c>) -> Lowered<'c>),
    /// An error, because only Intel's hardware can run the builtin, for this reason.
    IntelOnly(&'static str),
}

fn is_integer(ty: Type) -> bool {
    ty.is_int() && matches!(ty.bits(), 8 | 16 | 32 | 64)
}

fn is_integer_or_pointer(ty: Type) -> bool {
    is_integer(ty) || ty.address_space().is_some()
}

const fn generic(description: &'static str, accepts: fn(Type) -> bool) -> Element {
    Generic { description, accepts }
}

// The sets of types that a builtin may be generic over.
const ANY_FLOAT: Element = generic("half, float or double", |ty| ty.is_float());
const ANY_INTEGER: Element = generic("integers of 8, 16, 32 or 64 bits", is_integer);
const ANY_NUMBER: Element = generic("numbers of 8, 16, 32 or 64 bits", |ty| is_integer(ty) || ty.is_float());
const UP_TO_32_BITS: Element =
    generic("integers of 8, 16 or 32 bits", |ty| is_integer(ty) && ty.bits() <= 32);
const UP_TO_16_BITS: Element = generic("integers of 8 or 16 bits", |ty| is_integer(ty) && ty.bits() <= 16);

// Fixed types.
const VOID: Shape = Void.with(Scalar);
const POINTER: Shape = Pointer.with(Scalar);
const BOOL: Shape = Int(1).with(Scalar);
const I8: Shape = Int(8).with(Scalar);
const I16: Shape = Int(16).with(Scalar);
const I32: Shape = Int(32).with(Scalar);
const I64: Shape = Int(64).with(Scalar);
const XYZ: Shape = Int(32).with(Exactly(3));
const CONST: Shape = Int(32).constant();
const FAST_FLAG: Shape = Int(1).constant();

// Scalars or vectors.
const FP: Shape = ANY_FLOAT.with(ScalarOrVector);
const INT: Shape = ANY_INTEGER.with(ScalarOrVector);
const INT32: Shape = Int(32).with(ScalarOrVector);

// Vectors.
const MASK: Shape = Int(8).with(Vector);
const I32_VECTOR: Shape = Int(32).with(Vector);
const I64_VECTOR: Shape = Int(64).with(Vector);
const FP_VECTOR: Shape = ANY_FLOAT.with(Vector);
const INT_VECTOR: Shape = ANY_INTEGER.with(Vector);
const DATA: Shape = ANY_NUMBER.with(Vector);

// The whole vector that a region is part of.
const WHOLE_FP: Shape = ANY_FLOAT.with(SecondVector);
const WHOLE_INT: Shape = ANY_INTEGER.with(SecondVector);

// The values of scalar atomics.
const RMW_VALUE: Shape =
    generic("a number or a pointer", |ty| is_integer_or_pointer(ty) || ty.is_float()).with(Scalar);
const CMPXCHG_VALUE: Shape = generic("an integer or a pointer", is_integer_or_pointer).with(Scalar);

/// The operands of an atomic message to the load/store cache (LSC): mask, opcode, address size, data size,
/// cache controls, base, indices, scale, offset, two sources, and passthru.
const fn lsc_operands(base: Shape, indices: Shape) -> [Shape; 12] {
    let cache_controls = Int(8).with(SecondVector);
    [MASK, I8, I8, I8, cache_controls, base, indices, I16, I32, DATA, DATA, DATA]
}

const fn row(
    name: &'static str,
    operands: &'static [Shape],
    result: Shape,
    genx: Lowering,
    portable: Lowering,
) -> Builtin {
    Builtin { name, operands, result, genx, portable }
}

const fn both(name: &'static str, operands: &'static [Shape], result: Shape, lowering: Lowering) -> Builtin {
    row(name, operands, result, lowering, lowering)
}

/// An intrinsic of Intel's that has no side effects, and has the builtin's signature.
const fn pure(name: &'static str, overloads: &'static [Overload]) -> Lowering {
    pure_with(name, overloads, intel::same_signature)
}

/// An intrinsic of Intel's that has no side effects, and is called through `adapter`.
const fn pure_with(name: &'static str, overloads: &'static [Overload], adapter: Adapter) -> Lowering {
    Lowering::Intel(Intrinsic { name, overloads, effects: Effects::PURE }, adapter)
}

const fn read_region(name: &'static str) -> Lowering {
    pure_with(name, &[Returned, Argument(0), Argument(4)], intel::read_region)
}

const fn write_region(name: &'static str) -> Lowering {
    pure_with(name, &[Returned, Argument(1), Argument(5), Argument(7)], intel::write_region)
}

const fn two_results(name: &'static str, adapter: Adapter) -> Lowering {
    pure_with(name, &[Field(0), Field(1)], adapter)
}

const fn reads_memory(name: &'static str) -> Lowering {
    Lowering::Intel(Intrinsic { name, overloads: &[], effects: Effects::READS }, intel::same_signature)
}

const fn barrier(name: &'static str) -> Lowering {
    let effects = Effects { flags: &["convergent", "nounwind", "willreturn"], memory: None };
    Lowering::Intel(Intrinsic { name, overloads: &[], effects }, intel::same_signature)
}

const fn lsc_atomic(name: &'static str) -> Lowering {
    let effects = Effects { memory: Some(Memory::ReadWrite), ..Effects::OPAQUE };
    let overloads = &[Returned, Argument(0), Argument(4), Argument(6)];
    Lowering::Intel(Intrinsic { name, overloads, effects }, intel::masked)
}

const fn hook(hook: Hook) -> Lowering {
    Lowering::Hook(hook)
}

#[rustfmt::skip]
pub const BUILTINS: &[Builtin; 59] = &[
    // Masks.
    both("select", &[MASK, DATA, DATA], DATA, Inline(arithmetic::select)),
    row("all", &[MASK], BOOL, pure("genx.all", &[Argument(0)]), Inline(arithmetic::all)),
    row("any", &[MASK], BOOL, pure("genx.any", &[Argument(0)]), Inline(arithmetic::any)),

    // Regions. The last four operands are vstride, width, stride and the offset in bytes.
    row("rdregion_int", &[WHOLE_INT, CONST, CONST, CONST, I16], INT_VECTOR,
        read_region("genx.rdregioni"), Inline(region::read)),
    row("rdregion_float", &[WHOLE_FP, CONST, CONST, CONST, I16], FP_VECTOR,
        read_region("genx.rdregionf"), Inline(region::read)),
    row("wrregion_int", &[WHOLE_INT, INT_VECTOR, CONST, CONST, CONST, I16], WHOLE_INT,
        write_region("genx.wrregioni"), Inline(region::write)),
    row("wrregion_float", &[WHOLE_FP, FP_VECTOR, CONST, CONST, CONST, I16], WHOLE_FP,
        write_region("genx.wrregionf"), Inline(region::write)),

    // Integers.
    both("smin", &[INT, INT], INT, Llvm("llvm.smin")),
    both("smax", &[INT, INT], INT, Llvm("llvm.smax")),
    both("umin", &[INT, INT], INT, Llvm("llvm.umin")),
    both("umax", &[INT, INT], INT, Llvm("llvm.umax")),
    row("abs_int", &[INT], INT, pure("genx.absi", &[Returned]), Inline(arithmetic::absolute)),
    row("lzd", &[INT32], INT32, pure("genx.lzd", &[Returned]), Inline(arithmetic::leading_zeros)),
    row("bfrev", &[INT32], INT32, pure("genx.bfrev", &[Returned]), Llvm("llvm.bitreverse")),
    row("cbit", &[UP_TO_32_BITS.with(ScalarOrVector)], INT32,
        pure("genx.cbit", &[Returned, Argument(0)]), Inline(arithmetic::count_bits)),
    row("addc", &[POINTER, INT32, INT32], INT32,
        two_results("genx.addc", intel::carry_and_sum), Inline(arithmetic::add_with_carry)),
    row("packed_4bit_upconvert_lut", &[I32_VECTOR, UP_TO_16_BITS.with(Vector)], I32_VECTOR,
        pure_with("vc.internal.packed.4bit.upconvert.lut", &[Returned, Argument(1)], intel::table_lookup),
        IntelOnly("only Intel's hardware defines the layout of its table")),

    // Floating point.
    both("abs_float", &[FP], FP, Llvm("llvm.fabs")),
    both("ceil", &[FP], FP, Llvm("llvm.ceil")),
    both("floor", &[FP], FP, Llvm("llvm.floor")),
    both("trunc", &[FP], FP, Llvm("llvm.trunc")),
    both("minnum", &[FP, FP], FP, Llvm("llvm.minnum")),
    both("maxnum", &[FP, FP], FP, Llvm("llvm.maxnum")),
    both("fma", &[FP, FP, FP], FP, Llvm("llvm.fma")),
    both("sqrt", &[FP, FAST_FLAG], FP, LlvmMaybeFast("llvm.sqrt")),
    both("log2", &[FP, FAST_FLAG], FP, LlvmMaybeFast("llvm.log2")),
    both("exp2", &[FP, FAST_FLAG], FP, LlvmMaybeFast("llvm.exp2")),
    both("sin", &[FP, FAST_FLAG], FP, LlvmMaybeFast("llvm.sin")),
    both("cos", &[FP, FAST_FLAG], FP, LlvmMaybeFast("llvm.cos")),
    both("powr", &[FP, FP, FAST_FLAG], FP, LlvmMaybeFast("llvm.pow")),
    row("roundne", &[FP], FP, pure("genx.rnde", &[Returned]), Llvm("llvm.roundeven")),
    row("fdiv_ieee", &[FP, FP], FP, pure("genx.ieee.div", &[Returned]), Inline(arithmetic::divide)),
    row("frcp", &[FP], FP, pure("genx.inv", &[Returned]), Inline(arithmetic::reciprocal)),
    row("rsqrt", &[FP], FP, pure("genx.rsqrt", &[Returned]), Inline(arithmetic::reciprocal_sqrt)),
    row("invm", &[POINTER, FP_VECTOR, FP_VECTOR], FP_VECTOR,
        two_results("vc.internal.invm", intel::estimate_and_flags), Inline(arithmetic::divide_with_flags)),
    row("mrsqrt", &[POINTER, FP_VECTOR], FP_VECTOR,
        two_results("vc.internal.rsqrtm", intel::estimate_and_flags),
        Inline(arithmetic::reciprocal_sqrt_with_flags)),

    // Memory.
    both("gather", &[CONST, I64_VECTOR, CONST, MASK, DATA], DATA, Inline(memory::gather)),
    both("scatter", &[DATA, CONST, I64_VECTOR, CONST, MASK], VOID, Inline(memory::scatter)),
    both("atomicrmw", &[POINTER, CONST, RMW_VALUE, CONST, CONST], RMW_VALUE,
        Inline(atomics::read_modify_write)),
    both("cmpxchg", &[POINTER, CMPXCHG_VALUE, CMPXCHG_VALUE, CONST, CONST, CONST], CMPXCHG_VALUE,
        Inline(atomics::compare_exchange)),
    both("fence", &[CONST, CONST], VOID, Inline(atomics::fence)),
    row("vector_atomic_slm", &lsc_operands(I32, I32_VECTOR), DATA,
        lsc_atomic("vc.internal.lsc.atomic.slm"), Inline(vector_atomic::in_local_memory)),
    row("vector_atomic_ugm", &lsc_operands(I64, I64_VECTOR), DATA,
        lsc_atomic("vc.internal.lsc.atomic.ugm"), Inline(vector_atomic::in_global_memory)),
    row("vector_atomic_bti", &lsc_operands(I32, I32_VECTOR), DATA,
        lsc_atomic("vc.internal.lsc.atomic.bti"),
        IntelOnly("only Intel's driver can bind a surface to an index")),

    // Threads, barriers and traps.
    row("local_id", &[], XYZ, pure("genx.local.id", &[Returned]), hook(AllDimensions("local_id"))),
    row("local_size", &[], XYZ, pure("genx.local.size", &[Returned]), hook(AllDimensions("local_size"))),
    row("group_count", &[], XYZ, pure("genx.group.count", &[Returned]), hook(AllDimensions("group_count"))),
    row("group_id_x", &[], I32, pure("genx.group.id.x", &[]), hook(Dimension("group_id", 0))),
    row("group_id_y", &[], I32, pure("genx.group.id.y", &[]), hook(Dimension("group_id", 1))),
    row("group_id_z", &[], I32, pure("genx.group.id.z", &[]), hook(Dimension("group_id", 2))),
    row("hw_thread_id", &[], I32, pure("genx.get.hwid", &[]), hook(Query("hw_thread_id"))),
    row("barrier", &[], VOID, barrier("genx.barrier"), hook(Barrier("barrier"))),
    row("sbarrier", &[I8], VOID, barrier("genx.sbarrier"), hook(Barrier("sbarrier"))),
    both("trap", &[], VOID, Llvm("llvm.trap")),
    both("debugtrap", &[], VOID, Llvm("llvm.debugtrap")),

    // The driver's buffers.
    row("printf_buffer", &[], I64, reads_memory("vc.internal.print.buffer"), hook(Query("printf_buffer"))),
    row("assert_buffer", &[], I64, reads_memory("vc.internal.assert.buffer"), hook(Query("assert_buffer"))),
    row("sync_buffer", &[], I64, reads_memory("vc.internal.sync.buffer"), hook(Query("sync_buffer"))),
    row("printf_format_index", &[POINTER], I32,
        pure("vc.internal.print.format.index", &[Argument(0)]), hook(FormatIndex)),
];
