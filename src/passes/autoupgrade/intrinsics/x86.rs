//! MMX, SSE and AVX. Nearly all become plain IR, which any target can run.

use inkwell::IntPredicate;

use super::renamed;
use super::row::{Row, Site};
use crate::emit::expr::Expr;
use crate::llvm::{Value, legacy};
use crate::signature::Scalar;

const TWO_MMX: &str = "mmx (mmx, mmx)";
const TWO_F64X2: &str = "<2 x double> (<2 x double>, <2 x double>)";
const TWO_I64X2: &str = "<2 x i64> (<2 x i64>, <2 x i64>)";
const LOAD_LANE: &str = "<2 x double> (<2 x double>, pointer)";

pub const ROWS: &[Row] = &[
    // MMX.
    Row::value("x86.mmx.psll.w x86.mmx.psrl.w x86.mmx.psra.w", TWO_MMX, |x| shift_mmx(x, 16)),
    Row::value("x86.mmx.psll.d x86.mmx.psrl.d x86.mmx.psra.d", TWO_MMX, |x| shift_mmx(x, 32)),
    Row::value("x86.mmx.psll.q x86.mmx.psrl.q", TWO_MMX, |x| shift_mmx(x, 64)),
    Row::value("x86.ssse3.pshuf.w", "mmx (mmx, constant)", shuffle_mmx_words),
    // Shuffles.
    Row::value("x86.sse2.movl.dq", "<4 x i32> (<4 x i32>)", clear_high_half),
    Row::value("x86.sse2.movs.d", TWO_F64X2, |x| shuffle(x, [2, 1])),
    Row::value("x86.sse2.shuf.pd", "<2 x double> (<2 x double>, <2 x double>, i32)", shuffle_by_bits),
    Row::value("x86.sse2.unpckl.pd", TWO_F64X2, |x| shuffle(x, [0, 2])),
    Row::value("x86.sse2.unpckh.pd", TWO_F64X2, |x| shuffle(x, [1, 3])),
    Row::value("x86.sse2.punpckl.qdq", TWO_I64X2, |x| shuffle(x, [0, 2])),
    Row::value("x86.sse2.punpckh.qdq", TWO_I64X2, |x| shuffle(x, [1, 3])),
    Row::value("x86.ssse3.palign.r", "mmx (mmx, mmx, constant)", align_right),
    Row::value("x86.ssse3.palign.r.128", "<2 x i64> (<2 x i64>, <2 x i64>, constant)", align_right),
    // Loads and stores.
    Row::value("x86.sse2.loadl.pd", LOAD_LANE, |x| load_lane(x, 0)),
    Row::value("x86.sse2.loadh.pd", LOAD_LANE, |x| load_lane(x, 1)),
    Row::value("x86.sse.loadu.ps", "<4 x float> (pointer)", load_unaligned),
    Row::value("x86.sse2.loadu.pd", "<2 x double> (pointer)", load_unaligned),
    Row::value("x86.sse2.loadu.dq", "<16 x i8> (pointer)", load_unaligned),
    Row::value("x86.avx.loadu.ps.256", "<8 x float> (pointer)", load_unaligned),
    Row::value("x86.avx.loadu.pd.256", "<4 x double> (pointer)", load_unaligned),
    Row::value("x86.avx.loadu.dq.256", "<32 x i8> (pointer)", load_unaligned),
    Row::value("x86.avx.vbroadcastss", "<4 x float> (pointer)", |x| load_and_broadcast(x, 4)),
    Row::value("x86.avx.vbroadcastss.256", "<8 x float> (pointer)", |x| load_and_broadcast(x, 8)),
    Row::void("x86.sse.movnt.ps", "void (pointer, <4 x float>)", |x| store_nontemporal(x, 16)),
    Row::void("x86.sse2.movnt.pd", "void (pointer, <2 x double>)", |x| store_nontemporal(x, 16)),
    Row::void("x86.sse2.movnt.dq", "void (pointer, <2 x i64>)", |x| store_nontemporal(x, 16)),
    Row::void("x86.sse2.movnt.i", "void (pointer, i32)", |x| store_nontemporal(x, 1)),
    // Single lanes.
    Row::value("x86.sse41.pextrb", "i32 (<16 x i8>, i32)", |x| extract_lane(x).cast(Scalar::UInt).value),
    Row::value("x86.sse41.pextrd", "i32 (<4 x i32>, i32)", |x| extract_lane(x).value),
    Row::value("x86.sse41.pextrq", "i64 (<2 x i64>, i32)", |x| extract_lane(x).value),
    Row::value("x86.sse41.extractps", "i32 (<4 x float>, i32)", |x| extract_lane(x).as_unsigned().value),
    Row::value("x86.sse41.pinsrb", "<16 x i8> (<16 x i8>, iN, i32)", insert_lane),
    Row::value("x86.sse41.pinsrd", "<4 x i32> (<4 x i32>, i32, i32)", insert_lane),
    Row::value("x86.sse41.pinsrq", "<2 x i64> (<2 x i64>, i64, i32)", insert_lane),
    // Arithmetic.
    Row::value("x86.sse41.pmulld", "<4 x i32> (<4 x i32>, <4 x i32>)", |x| (x.expr(0) * x.expr(1)).value),
    Row::value("x86.sse41.pcmpeqq", TWO_I64X2, |x| x.expr(0).eq(x.expr(1)).to_mask(Scalar::Long).value),
    Row::value("x86.sse42.pcmpgtq", TWO_I64X2, compare_greater),
    Row::value("x86.sse42.crc64.8", "i64 (i64, i8)", crc32_of_byte),
    Row::value("x86.fma4.vfmadd.ps", "<4 x float> (<4 x float>, <4 x float>, <4 x float>)", fma),
    Row::value("x86.fma4.vfmadd.pd", "<2 x double> (<2 x double>, <2 x double>, <2 x double>)", fma),
    Row::value("x86.fma4.vfmadd.ps.256", "<8 x float> (<8 x float>, <8 x float>, <8 x float>)", fma),
    Row::value("x86.fma4.vfmadd.pd.256", "<4 x double> (<4 x double>, <4 x double>, <4 x double>)", fma),
];

/// `psll`, `psrl` and `psra` shift each lane by the whole second register, read as one 64-bit count.
///
/// A count of the lane's width or more gives zero, or for `psra` copies of the sign bit. In IR such a shift
/// is poison, so the count is clamped, and a `select` supplies the zero.
fn shift_mmx<'a>(site: &Site<'a>, lane_bits: u32) -> Value<'a> {
    let lane_count = 64 / lane_bits;
    let lane_type = site.builder.int_type(lane_bits);
    let lanes = site.ir_expr(0).bitcast(lane_type.vector(lane_count));
    let count = site.ir_expr(1).bitcast(site.builder.int_type(64));

    let max_count = count.const_int(lane_bits - 1);
    let is_too_large = count.icmp(IntPredicate::UGT, max_count);
    let clamped = is_too_large.select(max_count, count).zext_or_trunc(lane_type).splat(lane_count);
    let shifted = if site.name.contains("psra") {
        lanes.ashr(clamped)
    } else {
        let in_range = if site.name.contains("psll") { lanes << clamped } else { lanes >> clamped };
        is_too_large.select(lanes.const_int(0), in_range)
    };
    shifted.bitcast(site.result_type()).value
}

/// `pshufw` still has an intrinsic, under another name and with an `i8` immediate.
fn shuffle_mmx_words<'a>(site: &Site<'a>) -> Value<'a> {
    let builder = site.builder;
    let immediate = site.ir_expr(1).zext_or_trunc(builder.int_type(8)).value;
    let shuffled = renamed::call_with_bitcasts(builder, "llvm.x86.sse.pshuf.w", vec![site[0], immediate]);
    builder.bitcast(shuffled, site.result_type())
}

fn clear_high_half<'a>(site: &Site<'a>) -> Value<'a> {
    let vector = site.expr(0);
    vector.shuffle(vector.like(0), [0, 1, 4, 5]).value
}

/// Picks `lanes` from the first two arguments, laid end to end.
fn shuffle<'a>(site: &Site<'a>, lanes: [u32; 2]) -> Value<'a> {
    site.expr(0).shuffle(site.expr(1), lanes).value
}

/// `shufpd`: bit 0 of the third argument picks a lane of the first, and bit 1 picks a lane of the second.
fn shuffle_by_bits<'a>(site: &Site<'a>) -> Value<'a> {
    if let Some(bits) = site[2].as_const_int() {
        let lane_of_first = bits as u32 & 1;
        let lane_of_second = (bits as u32 >> 1) & 1;
        return shuffle(site, [lane_of_first, 2 + lane_of_second]);
    }
    let builder = site.builder;
    let mut result = site[0];
    for lane in 0..2u32 {
        let source_lane = (site.expr(2) >> lane) & 1;
        let element = builder.extract_lane(site[lane as usize], source_lane.value);
        result = builder.insert_lane(result, element, builder.i32(lane));
    }
    result
}

/// `palignr` lays the second register, the first register and zeros end to end. It returns a register's
/// worth of those bytes, starting at the offset that the third argument gives.
fn align_right<'a>(site: &Site<'a>) -> Value<'a> {
    let builder = site.builder;
    let register_size = legacy::register_bits(site[0].ty()).expect("the signature asks for a register") / 8;
    let offset = site[2].as_const_int().expect("the signature asks for a constant");
    // The instruction's immediate is one byte.
    let offset = u32::from(offset as u8);

    let bytes_type = builder.int_type(8).vector(register_size);
    let register_at = |position: u32| match position {
        0 => builder.bitcast(site[1], bytes_type),
        1 => builder.bitcast(site[0], bytes_type),
        _ => bytes_type.zero(),
    };
    let low = register_at(offset / register_size);
    let high = register_at(offset / register_size + 1);
    let start = offset % register_size;
    builder.bitcast(builder.shuffle(low, high, start..start + register_size), site.result_type())
}

fn load_lane<'a>(site: &Site<'a>, lane: u32) -> Value<'a> {
    let (vector, pointer) = (site[0], site[1]);
    let element = site.builder.load(vector.ty().element(), pointer, 1);
    site.builder.insert_lane(vector, element, site.builder.i32(lane))
}

fn load_unaligned<'a>(site: &Site<'a>) -> Value<'a> {
    site.builder.load(site.result_type(), site[0], 1)
}

fn load_and_broadcast<'a>(site: &Site<'a>, lane_count: u32) -> Value<'a> {
    let element = site.builder.load(site.result_type().element(), site[0], 1);
    site.builder.splat(element, lane_count)
}

fn store_nontemporal(site: &Site, alignment: u32) {
    let (pointer, value) = (site[0], site[1]);
    legacy::store_nontemporal(site.builder, value, pointer, alignment);
}

/// The instructions ignore the high bits of a lane index, where IR would give poison.
fn wrap_index<'a>(index: Expr<'a>, vector: Expr<'a>) -> Value<'a> {
    (index & (vector.ty.lanes - 1)).value
}

fn extract_lane<'a>(site: &Site<'a>) -> Expr<'a> {
    let vector = site.expr(0);
    let index = wrap_index(site.expr(1), vector);
    Expr::from_ir(site.builder, site.builder.extract_lane(vector.value, index))
}

fn insert_lane<'a>(site: &Site<'a>) -> Value<'a> {
    let vector = site.expr(0);
    let element = site.ir_expr(1).zext_or_trunc(vector.value.ty().element());
    let index = wrap_index(site.expr(2), vector);
    site.builder.insert_lane(vector.value, element.value, index)
}

fn compare_greater<'a>(site: &Site<'a>) -> Value<'a> {
    let is_greater = site.expr(0).as_signed().gt(site.expr(1));
    is_greater.to_mask(Scalar::Long).value
}

/// The 64-bit form of `crc32` uses only the low half of its register, so the 32-bit form gives the same.
fn crc32_of_byte<'a>(site: &Site<'a>) -> Value<'a> {
    let previous = site.expr(0).cast(Scalar::UInt);
    let checksum = site.builder.intrinsic("llvm.x86.sse42.crc32.32.8", &[], &[previous.value, site[1]]);
    previous.with(checksum).cast(Scalar::ULong).value
}

fn fma<'a>(site: &Site<'a>) -> Value<'a> {
    site.expr(0).intrinsic("llvm.fma", &[site.expr(1), site.expr(2)]).value
}
