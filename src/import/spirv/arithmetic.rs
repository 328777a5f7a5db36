//! The core instructions that compute, and that LLVM has no instruction for.

use inkwell::FloatPredicate::{self, *};

use super::opencl::Outcome;
use super::row::Row;
use super::site::{Site, result_slot};
use crate::emit::expr::Expr;
use crate::llvm::Value;
use crate::signature::Scalar::{Bool, Char, UChar};

pub const ROWS: &[Row] = &[
    Row::new("IsNan IsInf IsFinite IsNormal", |x| Ok(x.compute(&x.opcode().to_lowercase(), &[x.float(0)?])?.ne(0))),
    Row::new("SignBitSet", |x| Ok(x.compute("signbit", &[x.float(0)?])?.ne(0))),
    Row::new("LessOrGreater FOrdNotEqual", |x| compare(x, ONE)),
    Row::new("Ordered", |x| compare(x, ORD)),
    Row::new("Unordered", |x| compare(x, UNO)),
    Row::new("FOrdEqual", |x| compare(x, OEQ)),
    Row::new("FOrdLessThan", |x| compare(x, OLT)),
    Row::new("FOrdLessThanEqual", |x| compare(x, OLE)),
    Row::new("FOrdGreaterThan", |x| compare(x, OGT)),
    Row::new("FOrdGreaterThanEqual", |x| compare(x, OGE)),
    Row::new("FUnordEqual", |x| compare(x, UEQ)),
    Row::new("FUnordNotEqual", |x| compare(x, UNE)),
    Row::new("FUnordLessThan", |x| compare(x, ULT)),
    Row::new("FUnordLessThanEqual", |x| compare(x, ULE)),
    Row::new("FUnordGreaterThan", |x| compare(x, UGT)),
    Row::new("FUnordGreaterThanEqual", |x| compare(x, UGE)),
    Row::new("Any", |x| Ok(x.condition(0)?.any())),
    Row::new("All", |x| Ok(x.condition(0)?.all())),
    Row::new("Select", select),
    // Nothing specialises the module, so the constant has its default value.
    Row::opaque("SpecConstant", |x| Ok(Some(x.value(1)?))),
    Row::new("Dot", dot),
    Row::new("FmaKHR", |x| x.compute("fma", &[x.float(0)?, x.float(1)?, x.float(2)?])),
    Row::new("BitCount", |x| {
        let count = x.compute("popcount", &[x.unsigned(0)?])?;
        let declared = x.result_type()?;
        Ok(if declared.lanes == count.ty.lanes { count.convert(declared.scalar) } else { count })
    }),
    Row::new("BitReverse", |x| x.compute("bit_reverse", &[x.unsigned(0)?])),
    Row::new("BitFieldInsert", |x| {
        x.compute("bitfield_insert", &[x.unsigned(0)?, x.unsigned(1)?, x.uint(2)?, x.uint(3)?])
    }),
    Row::new("BitFieldSExtract", |x| x.compute("bitfield_extract_signed", &[x.signed(0)?, x.uint(1)?, x.uint(2)?])),
    Row::new("BitFieldUExtract", |x| {
        x.compute("bitfield_extract_unsigned", &[x.unsigned(0)?, x.uint(1)?, x.uint(2)?])
    }),
    Row::new(
        "SDot UDot SUDot SDotKHR UDotKHR SUDotKHR SDotAccSat UDotAccSat SUDotAccSat SDotAccSatKHR UDotAccSatKHR
         SUDotAccSatKHR",
        integer_dot,
    ),
    Row::opaque("IAddCarry", |x| {
        with_two_results(x, |a, b| {
            let sum = a + b;
            Ok([sum, sum.lt(a).convert(a.ty.scalar)])
        })
    }),
    Row::opaque("ISubBorrow", |x| with_two_results(x, |a, b| Ok([a - b, a.lt(b).convert(a.ty.scalar)]))),
    Row::opaque("UMulExtended", |x| with_two_results(x, |a, b| Ok([a * b, x.compute("mul_hi", &[a, b])?]))),
    Row::opaque("SMulExtended", |x| {
        with_two_results(x, |a, b| Ok([a * b, x.compute("mul_hi", &[a.as_signed(), b.as_signed()])?]))
    }),
];

fn compare(site: Site, predicate: FloatPredicate) -> Outcome<Expr> {
    let (left, right) = (site.float(0)?, site.float(1)?);
    site.check_alike(left, right)?;
    Ok(left.compare_floats(predicate, right))
}

fn select(site: Site) -> Outcome<Expr> {
    let (condition, if_true, if_false) = (site.condition(0)?, site.number(1)?, site.number(2)?);
    site.check_alike(if_true, if_false)?;
    if condition.ty != Bool.with_lanes(1) && condition.ty.lanes != if_true.ty.lanes {
        return Err("its condition has another number of lanes than its choices".to_owned());
    }
    Ok(condition.select(if_true, if_false))
}

/// OpenCL C's `dot` takes at most four lanes.
fn dot(site: Site) -> Outcome<Expr> {
    let (left, right) = (site.float(0)?, site.float(1)?);
    site.check_alike(left, right)?;
    if left.ty.lanes <= 4 {
        return site.compute("dot", &[left, right]);
    }
    let mut parts = Vec::new();
    for (left, right) in left.chunks(4).zip(right.chunks(4)) {
        parts.push(site.compute("dot", &[left, right])?);
    }
    Ok(Expr::gather(parts).sum())
}

/// A factor is a vector of integers, or four bytes that are packed into a word.
fn integer_dot(site: Site) -> Outcome<Expr> {
    let opcode = site.opcode();
    let (is_signed, is_second_signed) = (opcode.starts_with('S'), opcode.starts_with("SDot"));
    let (left, right) = (site.with_sign(0, is_signed)?, site.with_sign(1, is_second_signed)?);
    site.check_alike(site.unsigned(0)?, right)?;
    let declared = site.result_type()?.scalar;
    let result = if is_signed { declared.signed() } else { declared.unsigned() };

    let sum = if !left.ty.is_vector() {
        let signs = if is_second_signed {
            "ss_int"
        } else if is_signed {
            "su_int"
        } else {
            "uu_uint"
        };
        site.compute(&format!("dot_4x8packed_{signs}"), &[left.as_unsigned(), right.as_unsigned()])?
    } else if left.ty.lanes == 4 && matches!(left.ty.scalar, Char | UChar) {
        site.compute("dot", &[left, right])?
    } else {
        (left.convert(result) * right.convert(result)).sum()
    };
    let sum = sum.convert(result);
    if opcode.contains("AccSat") {
        site.compute("add_sat", &[sum, site.with_sign(2, is_signed)?])
    } else {
        Ok(sum)
    }
}

/// The result is a struct of two members, each of the operands' type.
fn with_two_results<'a>(
    site: Site<'a>,
    compute: impl FnOnce(Expr<'a>, Expr<'a>) -> Outcome<[Expr<'a>; 2]>,
) -> Outcome<Option<Value<'a>>> {
    let (builder, left, right) = (site.builder, site.unsigned(0)?, site.unsigned(1)?);
    site.check_alike(left, right)?;
    let (member, members) = (left.value.ty(), compute(left, right)?);
    let store_members = |slot| {
        for (index, value) in (0..).zip(members) {
            builder.store(
                value.value,
                builder.element_address(member, slot, builder.i32(index)),
                left.bits() / 8,
            );
        }
    };
    if let Some(slot) = result_slot(site.call) {
        store_members(slot);
        return Ok(None);
    }
    // It goes through memory, because a CPU returns a small struct as another type of its size.
    let (declared, target) = (site.call.ty(), site.target);
    if !target.has_fixed_size(declared) || target.size_of(declared) != 2 * target.size_of(member) {
        return Err(format!("it is declared to return {declared}, not two of {member}"));
    }
    let slot = builder.alloca(member.array(2));
    store_members(slot);
    Ok(Some(builder.load(declared, slot, 1)))
}
