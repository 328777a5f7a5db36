//! The builtins: their types, and what each becomes in each mode.

use super::hooks::Hook::{self, *};
use super::intel::Suffix::{self, *};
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
    /// One of LLVM's intrinsics, with the same operands.
    Llvm(&'static str),
    /// The same, but for the last operand, which asks for the `fast` flag.
    LlvmMaybeFast(&'static str),
    Intel(Intrinsic, Adapter),
    Hook(Hook),
    Inline(for<'c> fn(&Site<'_, 'c>) -> Lowered<'c>),
    /// An error, for this reason.
    IntelOnly(&'static str),
}

fn is_integer(ty: Type) -> bool {
    ty.is_int() && matches!(ty.bits(), 8 | 16 | 32 | 64)
}

fn is_integer_or_pointer(ty: Type) -> bool {
    is_integer(ty) || ty.address_space().is_some()
}

const FLOAT: Element = Shared("half, float or double", |ty| ty.is_float());
const INTEGER: Element = Shared("integers of 8, 16, 32 or 64 bits", is_integer);
const UP_TO_32: Element = Shared("integers of 8, 16 or 32 bits", |ty| is_integer(ty) && ty.bits() <= 32);
const UP_TO_16: Element = Shared("integers of 8 or 16 bits", |ty| is_integer(ty) && ty.bits() <= 16);
const NUMBER: Element = Shared("numbers of 8, 16, 32 or 64 bits", |ty| is_integer(ty) || ty.is_float());

const VOID: Shape = Void.by(Scalar);
const POINTER: Shape = Pointer.by(Scalar);
const BOOL: Shape = Int(1).by(Scalar);
const I8: Shape = Int(8).by(Scalar);
const I16: Shape = Int(16).by(Scalar);
const I32: Shape = Int(32).by(Scalar);
const I64: Shape = Int(64).by(Scalar);
const K: Shape = Int(32).constant();
const FAST: Shape = Int(1).constant();
const XYZ: Shape = Int(32).by(Exactly(3));
// Scalars or vectors.
const F: Shape = FLOAT.by(NOrScalar);
const I: Shape = INTEGER.by(NOrScalar);
const W: Shape = Int(32).by(NOrScalar);
// Vectors.
const MASK: Shape = Int(8).by(N);
const WORDS: Shape = Int(32).by(N);
const ADDRESSES: Shape = Int(64).by(N);
const DATA: Shape = NUMBER.by(N);
const FLOATS: Shape = FLOAT.by(N);
const INTEGERS: Shape = INTEGER.by(N);
const WHOLE_FLOATS: Shape = FLOAT.by(S);
const WHOLE_INTEGERS: Shape = INTEGER.by(S);
// The values of atomics.
const UPDATED: Shape =
    Shared("a number or a pointer", |ty| is_integer_or_pointer(ty) || ty.is_float()).by(Scalar);
const COMPARED: Shape = Shared("an integer or a pointer", is_integer_or_pointer).by(Scalar);

/// Mask, opcode, address size, data size, cache controls, base, indices, scale, offset, two sources, passthru.
const fn lsc_operands(base: Shape, indices: Shape) -> [Shape; 12] {
    [MASK, I8, I8, I8, Int(8).by(S), base, indices, I16, I32, DATA, DATA, DATA]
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

const fn adapted(name: &'static str, suffixes: &'static [Suffix], adapter: Adapter) -> Lowering {
    Lowering::Intel(Intrinsic { name, suffixes, effects: Effects::PURE }, adapter)
}

const fn pure(name: &'static str, suffixes: &'static [Suffix]) -> Lowering {
    adapted(name, suffixes, intel::unchanged)
}

const fn read_region(name: &'static str) -> Lowering {
    adapted(name, &[Returned, Argument(0), Argument(4)], intel::read_region)
}

const fn write_region(name: &'static str) -> Lowering {
    adapted(name, &[Returned, Argument(1), Argument(5), Argument(7)], intel::write_region)
}

const fn pair(name: &'static str, adapter: Adapter) -> Lowering {
    adapted(name, &[Field(0), Field(1)], adapter)
}

const fn buffer(name: &'static str) -> Lowering {
    Lowering::Intel(Intrinsic { name, suffixes: &[], effects: Effects::READS }, intel::unchanged)
}

const fn barrier(name: &'static str) -> Lowering {
    let effects = Effects { flags: &["convergent", "nounwind", "willreturn"], memory: None };
    Lowering::Intel(Intrinsic { name, suffixes: &[], effects }, intel::unchanged)
}

const fn lsc(name: &'static str) -> Lowering {
    let effects = Effects { memory: Some(Memory::ReadWrite), ..Effects::OPAQUE };
    let suffixes = &[Returned, Argument(0), Argument(4), Argument(6)];
    Lowering::Intel(Intrinsic { name, suffixes, effects }, intel::masked)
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
    row("rdregion_int", &[WHOLE_INTEGERS, K, K, K, I16], INTEGERS,
        read_region("genx.rdregioni"), Inline(region::read)),
    row("rdregion_float", &[WHOLE_FLOATS, K, K, K, I16], FLOATS,
        read_region("genx.rdregionf"), Inline(region::read)),
    row("wrregion_int", &[WHOLE_INTEGERS, INTEGERS, K, K, K, I16], WHOLE_INTEGERS,
        write_region("genx.wrregioni"), Inline(region::write)),
    row("wrregion_float", &[WHOLE_FLOATS, FLOATS, K, K, K, I16], WHOLE_FLOATS,
        write_region("genx.wrregionf"), Inline(region::write)),

    // Integers.
    both("smin", &[I, I], I, Llvm("llvm.smin")),
    both("smax", &[I, I], I, Llvm("llvm.smax")),
    both("umin", &[I, I], I, Llvm("llvm.umin")),
    both("umax", &[I, I], I, Llvm("llvm.umax")),
    row("abs_int", &[I], I, pure("genx.absi", &[Returned]), Inline(arithmetic::absolute)),
    row("lzd", &[W], W, pure("genx.lzd", &[Returned]), Inline(arithmetic::leading_zeros)),
    row("bfrev", &[W], W, pure("genx.bfrev", &[Returned]), Llvm("llvm.bitreverse")),
    row("cbit", &[UP_TO_32.by(NOrScalar)], W,
        pure("genx.cbit", &[Returned, Argument(0)]), Inline(arithmetic::count_bits)),
    row("addc", &[POINTER, W, W], W, pair("genx.addc", intel::with_sum), Inline(arithmetic::add_with_carry)),
    row("packed_4bit_upconvert_lut", &[WORDS, UP_TO_16.by(N)], WORDS,
        adapted("vc.internal.packed.4bit.upconvert.lut", &[Returned, Argument(1)], intel::lookup),
        IntelOnly("only Intel's hardware defines the layout of its table")),

    // Floating point.
    both("abs_float", &[F], F, Llvm("llvm.fabs")),
    both("ceil", &[F], F, Llvm("llvm.ceil")),
    both("floor", &[F], F, Llvm("llvm.floor")),
    both("trunc", &[F], F, Llvm("llvm.trunc")),
    both("minnum", &[F, F], F, Llvm("llvm.minnum")),
    both("maxnum", &[F, F], F, Llvm("llvm.maxnum")),
    both("fma", &[F, F, F], F, Llvm("llvm.fma")),
    both("sqrt", &[F, FAST], F, LlvmMaybeFast("llvm.sqrt")),
    both("log2", &[F, FAST], F, LlvmMaybeFast("llvm.log2")),
    both("exp2", &[F, FAST], F, LlvmMaybeFast("llvm.exp2")),
    both("sin", &[F, FAST], F, LlvmMaybeFast("llvm.sin")),
    both("cos", &[F, FAST], F, LlvmMaybeFast("llvm.cos")),
    both("powr", &[F, F, FAST], F, LlvmMaybeFast("llvm.pow")),
    row("roundne", &[F], F, pure("genx.rnde", &[Returned]), Llvm("llvm.roundeven")),
    row("fdiv_ieee", &[F, F], F, pure("genx.ieee.div", &[Returned]), Inline(arithmetic::divide)),
    row("frcp", &[F], F, pure("genx.inv", &[Returned]), Inline(arithmetic::reciprocal)),
    row("rsqrt", &[F], F, pure("genx.rsqrt", &[Returned]), Inline(arithmetic::reciprocal_root)),
    row("invm", &[POINTER, FLOATS, FLOATS], FLOATS,
        pair("vc.internal.invm", intel::with_flags), Inline(arithmetic::flagged_divide)),
    row("mrsqrt", &[POINTER, FLOATS], FLOATS,
        pair("vc.internal.rsqrtm", intel::with_flags), Inline(arithmetic::flagged_reciprocal_root)),

    // Memory.
    both("gather", &[K, ADDRESSES, K, MASK, DATA], DATA, Inline(memory::gather)),
    both("scatter", &[DATA, K, ADDRESSES, K, MASK], VOID, Inline(memory::scatter)),
    both("atomicrmw", &[POINTER, K, UPDATED, K, K], UPDATED, Inline(atomics::update)),
    both("cmpxchg", &[POINTER, COMPARED, COMPARED, K, K, K], COMPARED, Inline(atomics::compare_exchange)),
    both("fence", &[K, K], VOID, Inline(atomics::fence)),
    row("vector_atomic_slm", &lsc_operands(I32, WORDS), DATA,
        lsc("vc.internal.lsc.atomic.slm"), Inline(|site| vector_atomic::lower(site, 3))),
    row("vector_atomic_ugm", &lsc_operands(I64, ADDRESSES), DATA,
        lsc("vc.internal.lsc.atomic.ugm"), Inline(|site| vector_atomic::lower(site, 1))),
    row("vector_atomic_bti", &lsc_operands(I32, WORDS), DATA,
        lsc("vc.internal.lsc.atomic.bti"), IntelOnly("only Intel's driver can bind a surface to an index")),

    // Threads.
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
    row("printf_buffer", &[], I64, buffer("vc.internal.print.buffer"), hook(Query("printf_buffer"))),
    row("assert_buffer", &[], I64, buffer("vc.internal.assert.buffer"), hook(Query("assert_buffer"))),
    row("sync_buffer", &[], I64, buffer("vc.internal.sync.buffer"), hook(Query("sync_buffer"))),
    row("printf_format_index", &[POINTER], I32,
        pure("vc.internal.print.format.index", &[Argument(0)]), hook(FormatIndex)),
];
