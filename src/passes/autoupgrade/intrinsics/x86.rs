//! MMX, SSE and AVX. Nearly all become plain IR, which any target can run.

use inkwell::IntPredicate;

use super::{Row, Site, renamed};
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Value, legacy};

const DOUBLES: &str = "<2 x double> (<2 x double>, <2 x double>)";
const QUADS: &str = "<2 x i64> (<2 x i64>, <2 x i64>)";
const HALF_LOAD: &str = "<2 x double> (<2 x double>, pointer)";

pub const ROWS: &[Row] = &[
    Row::value("x86.mmx.psll.w x86.mmx.psrl.w x86.mmx.psra.w", "mmx (mmx, mmx)", |b, x| shift(b, x, 16)),
    Row::value("x86.mmx.psll.d x86.mmx.psrl.d x86.mmx.psra.d", "mmx (mmx, mmx)", |b, x| shift(b, x, 32)),
    Row::value("x86.mmx.psll.q x86.mmx.psrl.q", "mmx (mmx, mmx)", |b, x| shift(b, x, 64)),
    Row::value("x86.ssse3.pshuf.w", "mmx (mmx, constant)", |b, x| {
        let order = b.resize(x[1], b.int_type(8), false);
        b.bitcast(renamed::reinterpreting(b, "llvm.x86.sse.pshuf.w", vec![x[0], order]), x.call.ty())
    }),
    //
    Row::value("x86.sse2.loadl.pd", HALF_LOAD, |b, x| load_lane(b, x, 0)),
    Row::value("x86.sse2.loadh.pd", HALF_LOAD, |b, x| load_lane(b, x, 1)),
    Row::value("x86.sse2.movl.dq", "<4 x i32> (<4 x i32>)", |b, x| {
        b.shuffle(x[0], x[0].ty().zero(), [0, 1, 4, 5])
    }),
    Row::value("x86.sse2.movs.d", DOUBLES, |b, x| b.shuffle(x[0], x[1], [2, 1])),
    Row::value("x86.sse2.shuf.pd", "<2 x double> (<2 x double>, <2 x double>, i32)", pick_one_of_each),
    Row::value("x86.sse2.unpckl.pd", DOUBLES, |b, x| b.shuffle(x[0], x[1], [0, 2])),
    Row::value("x86.sse2.unpckh.pd", DOUBLES, |b, x| b.shuffle(x[0], x[1], [1, 3])),
    Row::value("x86.sse2.punpckl.qdq", QUADS, |b, x| b.shuffle(x[0], x[1], [0, 2])),
    Row::value("x86.sse2.punpckh.qdq", QUADS, |b, x| b.shuffle(x[0], x[1], [1, 3])),
    Row::value("x86.ssse3.palign.r", "mmx (mmx, mmx, constant)", align_bytes),
    Row::value("x86.ssse3.palign.r.128", "<2 x i64> (<2 x i64>, <2 x i64>, constant)", align_bytes),
    //
    Row::value("x86.sse.loadu.ps", "<4 x float> (pointer)", load_unaligned),
    Row::value("x86.sse2.loadu.pd", "<2 x double> (pointer)", load_unaligned),
    Row::value("x86.sse2.loadu.dq", "<16 x i8> (pointer)", load_unaligned),
    Row::value("x86.avx.loadu.ps.256", "<8 x float> (pointer)", load_unaligned),
    Row::value("x86.avx.loadu.pd.256", "<4 x double> (pointer)", load_unaligned),
    Row::value("x86.avx.loadu.dq.256", "<32 x i8> (pointer)", load_unaligned),
    Row::value("x86.avx.vbroadcastss", "<4 x float> (pointer)", |b, x| broadcast(b, x, 4)),
    Row::value("x86.avx.vbroadcastss.256", "<8 x float> (pointer)", |b, x| broadcast(b, x, 8)),
    Row::effect("x86.sse.movnt.ps", "void (pointer, <4 x float>)", |b, x| {
        legacy::store_nontemporal(b, x[1], x[0], 16)
    }),
    Row::effect("x86.sse2.movnt.pd", "void (pointer, <2 x double>)", |b, x| {
        legacy::store_nontemporal(b, x[1], x[0], 16)
    }),
    Row::effect("x86.sse2.movnt.dq", "void (pointer, <2 x i64>)", |b, x| {
        legacy::store_nontemporal(b, x[1], x[0], 16)
    }),
    Row::effect("x86.sse2.movnt.i", "void (pointer, i32)", |b, x| {
        legacy::store_nontemporal(b, x[1], x[0], 1)
    }),
    //
    Row::value("x86.sse41.pextrb", "i32 (<16 x i8>, i32)", |b, x| {
        b.resize(extract(b, x), x.call.ty(), false)
    }),
    Row::value("x86.sse41.pextrd", "i32 (<4 x i32>, i32)", extract),
    Row::value("x86.sse41.pextrq", "i64 (<2 x i64>, i32)", extract),
    Row::value("x86.sse41.extractps", "i32 (<4 x float>, i32)", |b, x| b.bitcast(extract(b, x), x.call.ty())),
    Row::value("x86.sse41.pinsrb", "<16 x i8> (<16 x i8>, iN, i32)", insert),
    Row::value("x86.sse41.pinsrd", "<4 x i32> (<4 x i32>, i32, i32)", insert),
    Row::value("x86.sse41.pinsrq", "<2 x i64> (<2 x i64>, i64, i32)", insert),
    //
    Row::value("x86.sse41.pmulld", "<4 x i32> (<4 x i32>, <4 x i32>)", |b, x| b.binary(LLVMMul, x[0], x[1])),
    Row::value("x86.sse41.pcmpeqq", QUADS, |b, x| {
        b.resize(b.icmp(IntPredicate::EQ, x[0], x[1]), x.call.ty(), true)
    }),
    Row::value("x86.sse42.pcmpgtq", QUADS, |b, x| {
        b.resize(b.icmp(IntPredicate::SGT, x[0], x[1]), x.call.ty(), true)
    }),
    Row::value("x86.sse42.crc64.8", "i64 (i64, i8)", |b, x| {
        let sum =
            b.intrinsic("llvm.x86.sse42.crc32.32.8", &[], &[b.resize(x[0], b.int_type(32), false), x[1]]);
        b.resize(sum, x.call.ty(), false)
    }),
    Row::value("x86.fma4.vfmadd.ps", "<4 x float> (<4 x float>, <4 x float>, <4 x float>)", fuse),
    Row::value("x86.fma4.vfmadd.pd", "<2 x double> (<2 x double>, <2 x double>, <2 x double>)", fuse),
    Row::value("x86.fma4.vfmadd.ps.256", "<8 x float> (<8 x float>, <8 x float>, <8 x float>)", fuse),
    Row::value("x86.fma4.vfmadd.pd.256", "<4 x double> (<4 x double>, <4 x double>, <4 x double>)", fuse),
];

/// The whole second register is the count. Past the lane's width, only zeros or signs are left.
fn shift<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, width: u32) -> Value<'c> {
    let (lanes, quad) = (64 / width, b.int_type(64));
    let (value, count) = (b.bitcast(x[0], b.int_type(width).vector(lanes)), b.bitcast(x[1], quad));
    let last = quad.const_int((width - 1).into());
    let is_past = b.icmp(IntPredicate::UGT, count, last);
    let count = b.splat(b.resize(b.select(is_past, last, count), b.int_type(width), false), lanes);
    let shifted = if x.name.contains("psra") {
        b.binary(LLVMAShr, value, count)
    } else {
        let direction = if x.name.contains("psll") { LLVMShl } else { LLVMLShr };
        b.select(is_past, value.ty().zero(), b.binary(direction, value, count))
    };
    b.bitcast(shifted, x.call.ty())
}

fn load_lane<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, lane: u32) -> Value<'c> {
    b.insert_lane(x[0], b.load(x[0].ty().element(), x[1], 1), b.i32(lane))
}

fn pick_one_of_each<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    if let Some(bits) = x[2].as_const_int() {
        return b.shuffle(x[0], x[1], [bits as u32 & 1, 2 + (bits as u32 >> 1 & 1)]);
    }
    [0, 1].into_iter().fold(x[0], |result, lane| {
        let bit = b.binary(LLVMAnd, b.binary(LLVMLShr, x[2], b.i32(lane)), b.i32(1));
        b.insert_lane(result, b.extract_lane(x[lane as usize], bit), b.i32(lane))
    })
}

/// A register's worth of bytes from the second operand, the first, and zeros, laid end to end.
fn align_bytes<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    let size = legacy::register_bits(x[0].ty()).expect("the signature says so") / 8;
    let bytes = b.int_type(8).vector(size);
    let offset = u32::from(x[2].as_const_int().expect("the signature says so") as u8);
    let register =
        |index| [x[1], x[0]].get(index as usize).map_or(bytes.zero(), |&value| b.bitcast(value, bytes));
    let (first, start) = (offset / size, offset % size);
    b.bitcast(b.shuffle(register(first), register(first + 1), start..start + size), x.call.ty())
}

fn load_unaligned<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    b.load(x.call.ty(), x[0], 1)
}

fn broadcast<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, lanes: u32) -> Value<'c> {
    b.splat(b.load(x.call.ty().element(), x[0], 1), lanes)
}

/// The instructions ignore the high bits of an index.
fn lane_of<'c>(b: &Builder<'c>, vector: Value<'c>, index: Value<'c>) -> Value<'c> {
    b.binary(LLVMAnd, index, b.i32(vector.ty().lanes().unwrap_or(1) - 1))
}

fn extract<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    b.extract_lane(x[0], lane_of(b, x[0], x[1]))
}

fn insert<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    b.insert_lane(x[0], b.resize(x[1], x[0].ty().element(), false), lane_of(b, x[0], x[2]))
}

fn fuse<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) -> Value<'c> {
    b.intrinsic("llvm.fma", &[x[0].ty()], &x.arguments)
}
