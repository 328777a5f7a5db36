//! The instructions of work-groups and sub-groups. The first operand of most is the execution scope.

use super::opencl::{self, Argument, Outcome, size_type};
use super::row::Row;
use super::site::{Site, signature_of};
use super::synchronization::execution_scope;
use crate::emit::expr::Expr;
use crate::llvm::Value;
use crate::signature::Scalar::{Bool, Int};
use crate::signature::{Numeric, SourceType};

pub const ROWS: &[Row] = &[
    Row::new("GroupAll", |x| vote(x, &format!("{}_all", execution_scope(x)?))),
    Row::new("GroupAny", |x| vote(x, &format!("{}_any", execution_scope(x)?))),
    Row::new("GroupBroadcast", broadcast),
    Row::new("GroupIAdd GroupFAdd GroupNonUniformIAdd GroupNonUniformFAdd", |x| combine(x, "add")),
    Row::new(
        "GroupSMin GroupUMin GroupFMin GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin",
        |x| combine(x, "min"),
    ),
    Row::new(
        "GroupSMax GroupUMax GroupFMax GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax",
        |x| combine(x, "max"),
    ),
    Row::new("GroupIMulKHR GroupFMulKHR GroupNonUniformIMul GroupNonUniformFMul", |x| combine(x, "mul")),
    Row::new("GroupBitwiseAndKHR GroupNonUniformBitwiseAnd", |x| combine(x, "and")),
    Row::new("GroupBitwiseOrKHR GroupNonUniformBitwiseOr", |x| combine(x, "or")),
    Row::new("GroupBitwiseXorKHR GroupNonUniformBitwiseXor", |x| combine(x, "xor")),
    Row::new("GroupLogicalAndKHR GroupNonUniformLogicalAnd", |x| combine(x, "logical_and")),
    Row::new("GroupLogicalOrKHR GroupNonUniformLogicalOr", |x| combine(x, "logical_or")),
    Row::new("GroupLogicalXorKHR GroupNonUniformLogicalXor", |x| combine(x, "logical_xor")),
    Row::opaque("GroupAsyncCopy", copy),
    Row::effect("GroupWaitEvents", |x| {
        let events = Argument::pointer(x.pointer(2)?, SourceType::Named("ocl_event".to_owned()));
        x.perform("wait_group_events", &[x.uint(1)?.as_signed().into(), events])
    }),
    // The rest have only the scope of a sub-group.
    Row::new("GroupNonUniformElect", |x| Ok(in_sub_group(x, "elect", &[])?.ne(0))),
    Row::new("GroupNonUniformAll", |x| vote(x, &sub_group_name(x, "non_uniform_all")?)),
    Row::new("GroupNonUniformAny", |x| vote(x, &sub_group_name(x, "non_uniform_any")?)),
    Row::new("GroupNonUniformAllEqual", |x| {
        let are_equal = each_lane(x.number(1)?, |lane| in_sub_group(x, "non_uniform_all_equal", &[lane]))?;
        Ok(are_equal.ne(0).all())
    }),
    Row::new("GroupNonUniformBroadcast", |x| exchange(x, "non_uniform_broadcast")),
    Row::new("GroupNonUniformBroadcastFirst", |x| {
        each_lane(x.number(1)?, |lane| in_sub_group(x, "broadcast_first", &[lane]))
    }),
    Row::new("GroupNonUniformShuffle", |x| exchange(x, "shuffle")),
    Row::new("GroupNonUniformShuffleXor", |x| exchange(x, "shuffle_xor")),
    Row::new("GroupNonUniformShuffleUp", |x| exchange(x, "shuffle_up")),
    Row::new("GroupNonUniformShuffleDown", |x| exchange(x, "shuffle_down")),
    Row::new("GroupNonUniformRotateKHR", rotate),
    Row::new("GroupNonUniformBallot", |x| in_sub_group(x, "ballot", &[x.condition(1)?.convert(Int)])),
    Row::new("GroupNonUniformInverseBallot", |x| {
        Ok(in_sub_group(x, "inverse_ballot", &[x.unsigned(1)?])?.ne(0))
    }),
    Row::new("GroupNonUniformBallotBitExtract", |x| {
        Ok(in_sub_group(x, "ballot_bit_extract", &[x.unsigned(1)?, x.uint(2)?])?.ne(0))
    }),
    Row::new("GroupNonUniformBallotBitCount", |x| {
        let form =
            group_operation(x, ["ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan"])?;
        in_sub_group(x, form, &[x.unsigned(2)?])
    }),
    Row::new("GroupNonUniformBallotFindLSB", |x| in_sub_group(x, "ballot_find_lsb", &[x.unsigned(1)?])),
    Row::new("GroupNonUniformBallotFindMSB", |x| in_sub_group(x, "ballot_find_msb", &[x.unsigned(1)?])),
    // Intel's extension, with which SYCL shuffles. These have no operand for the scope.
    Row::new("SubgroupShuffleINTEL", |x| shuffle(x, x.number(0)?, x.uint(1)?)),
    Row::new("SubgroupShuffleXorINTEL", |x| shuffle(x, x.number(0)?, own_lane(x)? ^ scalar_uint(x, 1)?)),
    Row::new("SubgroupShuffleDownINTEL", |x| shuffle_pair(x, own_lane(x)? + scalar_uint(x, 2)?)),
    Row::new("SubgroupShuffleUpINTEL", |x| shuffle_pair(x, own_lane(x)? + max_size(x)? - scalar_uint(x, 2)?)),
    Row::new("SubgroupBlockReadINTEL", block_read),
    Row::effect("SubgroupBlockWriteINTEL", |x| {
        let data = x.number(1)?;
        for (lane, address) in data.lanes().zip(block_addresses(x, data.ty)?) {
            x.builder.store(lane.value, address, lane.bits().div_ceil(8));
        }
        Ok(())
    }),
];

/// Most builtins take only scalars, and none takes a `bool`.
fn each_lane<'a>(value: Expr<'a>, apply: impl Fn(Expr<'a>) -> Outcome<Expr<'a>>) -> Outcome<Expr<'a>> {
    let is_bool = value.ty.scalar == Bool;
    let mut lanes = Vec::new();
    for lane in (if is_bool { value.convert(Int) } else { value }).lanes() {
        lanes.push(apply(lane)?);
    }
    let result = Expr::gather(lanes);
    Ok(if is_bool { result.ne(0) } else { result })
}

fn sub_group_name(site: Site, operation: &str) -> Outcome<String> {
    match execution_scope(site)? {
        "sub_group" => Ok(format!("sub_group_{operation}")),
        _ => Err("OpenCL has it only for a sub-group".to_owned()),
    }
}

fn in_sub_group<'a>(site: Site<'a>, operation: &str, numbers: &[Expr<'a>]) -> Outcome<Expr<'a>> {
    site.compute(&sub_group_name(site, operation)?, numbers)
}

fn vote<'a>(site: Site<'a>, builtin: &str) -> Outcome<Expr<'a>> {
    Ok(site.compute(builtin, &[site.condition(1)?.convert(Int)])?.ne(0))
}

fn broadcast(site: Site) -> Outcome<Expr> {
    if execution_scope(site)? == "sub_group" {
        return exchange(site, "broadcast");
    }
    // The source's local id has one component for each dimension.
    let ids = Vec::from_iter(site.unsigned(2)?.convert(size_type(site.builder).scalar).lanes());
    each_lane(site.number(1)?, |lane| site.compute("work_group_broadcast", &[&[lane], &ids[..]].concat()))
}

/// A value, and a number that says whose to take.
fn exchange<'a>(site: Site<'a>, operation: &str) -> Outcome<Expr<'a>> {
    let source = site.uint(2)?;
    each_lane(site.number(1)?, |lane| in_sub_group(site, operation, &[lane, source]))
}

/// Picks by the second operand, which is `Reduce`, `InclusiveScan`, `ExclusiveScan` or `ClusteredReduce`.
fn group_operation<const COUNT: usize>(site: Site, forms: [&'static str; COUNT]) -> Outcome<&'static str> {
    let number = site.constant(1)?;
    forms.get(number as usize).copied().ok_or_else(|| format!("{number} is no group operation for it"))
}

/// A reduction or a scan. The plugin lowers only some, and leaves the others to a runtime, as from source.
fn combine<'a>(site: Site<'a>, operation: &str) -> Outcome<Expr<'a>> {
    let form = group_operation(site, ["reduce", "scan_inclusive", "scan_exclusive", "clustered_reduce"])?;
    let cluster_size = if form == "clustered_reduce" { Some(site.uint(3)?) } else { None };
    let is_non_uniform = site.opcode().contains("NonUniform") && cluster_size.is_none();
    let kind = if is_non_uniform { "_non_uniform" } else { "" };
    let builtin = format!("{}{kind}_{form}_{operation}", execution_scope(site)?);
    let is_unsigned = site.opcode().ends_with("UMin") || site.opcode().ends_with("UMax");
    each_lane(site.with_sign(2, !is_unsigned)?, |lane| {
        let arguments = Vec::from_iter([lane].into_iter().chain(cluster_size).map(Argument::from));
        Ok(lane.with(opencl::call_unchecked(site.builder, &builtin, &arguments, lane.value.ty())))
    })
}

/// The destination, the source, the count, the stride and an event follow the scope.
fn copy(site: Site) -> Outcome<Option<Value>> {
    if execution_scope(site)? != "work_group" {
        return Err("OpenCL has it only for a work-group".to_owned());
    }
    // Only the name says what is copied, and which pointer is `local`.
    let parameters = signature_of(site.call).map(|signature| signature.parameters).unwrap_or_default();
    let [_, to, from, ..] = &parameters[..] else {
        return Err("its name does not give the type of the elements".to_owned());
    };
    let size = size_type(site.builder).scalar;
    let arguments = [
        Argument { value: site.pointer(1)?, ty: to.clone() },
        Argument { value: site.pointer(2)?, ty: from.clone() },
        site.unsigned(3)?.convert(size).into(),
        site.unsigned(4)?.convert(size).into(),
        Argument::named(site.value(5)?, "ocl_event"),
    ];
    let builtin = "async_work_group_strided_copy";
    opencl::result_type(builtin, &arguments)?;
    Ok(Some(opencl::call_unchecked(site.builder, builtin, &arguments, site.value(5)?.ty())))
}

fn scalar_uint(site: Site, index: usize) -> Outcome<Expr> {
    let number = site.uint(index)?;
    if number.ty.is_vector() { Err(format!("operand {} is not a scalar", index + 1)) } else { Ok(number) }
}

fn own_lane(site: Site) -> Outcome<Expr> {
    site.call("get_sub_group_local_id", &[])
}

fn max_size(site: Site) -> Outcome<Expr> {
    site.call("get_max_sub_group_size", &[])
}

fn shuffle<'a>(site: Site<'a>, value: Expr<'a>, source: Expr<'a>) -> Outcome<Expr<'a>> {
    each_lane(value, |lane| site.compute("sub_group_shuffle", &[lane, source]))
}

/// Reads at `position` in two rows of values that lie end to end: the first operand's, and the second's.
fn shuffle_pair<'a>(site: Site<'a>, position: Expr<'a>) -> Outcome<Expr<'a>> {
    let (first, second, size) = (site.number(0)?, site.number(1)?, max_size(site)?);
    site.check_alike(first, second)?;
    let is_in_first = position.lt(size);
    let source = is_in_first.select(position, position - size);
    Ok(is_in_first.select(shuffle(site, first, source)?, shuffle(site, second, source)?))
}

/// Where this work-item's lanes of a `ty` are. Memory holds the first lane of each work-item, then the second of each,
/// and so on.
fn block_addresses(site: Site, ty: Numeric) -> Outcome<Vec<Value>> {
    let (block, first, stride) = (site.pointer(0)?, own_lane(site)?, max_size(site)?);
    let element = ty.scalar.with_lanes(1).ir_type(site.builder.context());
    Ok((0..ty.lanes)
        .map(|lane| site.builder.element_address(element, block, (first + stride * lane).value))
        .collect())
}

fn block_read(site: Site) -> Outcome<Expr> {
    let ty = site.result_type()?;
    let element = ty.scalar.with_lanes(1).ir_type(site.builder.context());
    let load = |address| {
        Expr::from_ir(site.builder, site.builder.load(element, address, ty.scalar.bits().div_ceil(8)))
    };
    Ok(Expr::gather(block_addresses(site, ty)?.into_iter().map(load)))
}

/// It rotates within clusters if it has their size, and otherwise within the largest sub-group.
fn rotate(site: Site) -> Outcome<Expr> {
    sub_group_name(site, "rotate")?;
    let size = if site.operands.len() > 3 { scalar_uint(site, 3)? } else { max_size(site)? };
    let (lane, within) = (own_lane(site)?, size - 1);
    shuffle(site, site.number(1)?, ((lane + scalar_uint(site, 2)?) & within) + (lane & !within))
}
