//! The collective functions of work-groups and sub-groups.
//!
//! A sub-group scans by Sklansky's method: blocks of 2, 4, 8 and more lanes each pass the total of their lower
//! half to their upper half. On a GPU, a work-group scans each sub-group, and then combines their totals in
//! local memory. On a CPU its work-items run in order, so each adds its value to a running total.

use inkwell::AtomicOrdering::Monotonic;
use inkwell::AtomicRMWBinOp;

use super::device::{Device, library_may_define, linear};
use super::targets::device;
use super::work_items::SubGroup;
use crate::builtins::atomics::Scope;
use crate::builtins::overload::{is_size, number, numbers, returns};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::{Family, ModuleExt, Synchronization, Value};
use crate::signature::Scalar::{Int, UInt, ULong};
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &Builtin::all_unless(
    library_may_define,
    [
        Builtin::new("sub_group_all work_group_all", predicate, |x| vote(x, Operation::Min)),
        Builtin::new("sub_group_any work_group_any", predicate, |x| vote(x, Operation::Max)),
        Builtin::new("sub_group_reduce_* work_group_reduce_*", operand, |x| scan_operand(x).total),
        Builtin::new("sub_group_scan_inclusive_* work_group_scan_inclusive_*", operand, |x| {
            scan_operand(x).inclusive
        }),
        Builtin::new("sub_group_scan_exclusive_* work_group_scan_exclusive_*", operand, |x| {
            scan_operand(x).exclusive
        }),
        Builtin::new("sub_group_broadcast", value_and_lane, |x| {
            let device = device(x);
            let size = SubGroup::of(&*device).size;
            by_words(x[0], |word| device.read_lane(word, x[1], size))
        }),
        Builtin::new("work_group_broadcast", value_and_ids, work_group_broadcast),
    ],
);

/// Local memory with eight bytes for each sub-group. Between collectives it holds nothing.
const TOTALS: &str = "ocl.sub_group_totals";
/// No GPU has more than 1,024 work-items in a group, or fewer than 32 lanes.
const MAX_SUB_GROUPS: u32 = 32;
const MAX_LANES: u64 = 64;
const LOCAL_SPACE: u32 = 3;

fn predicate(signature: &Signature) -> Option<SourceType> {
    returns(Int.with_lanes(1), numbers(signature)? == [Int.with_lanes(1)])
}

fn operand(signature: &Signature) -> Option<SourceType> {
    let [ty] = numbers(signature)?;
    returns(ty, !ty.is_vector() && Operation::of(&signature.name).is_some())
}

fn value_and_lane(signature: &Signature) -> Option<SourceType> {
    let [ty, lane] = numbers(signature)?;
    returns(ty, lane == UInt.with_lanes(1))
}

fn value_and_ids(signature: &Signature) -> Option<SourceType> {
    let (value, ids) = signature.parameters.split_first()?;
    let ty = number(value)?;
    returns(ty, !ty.is_vector() && (1..=3).contains(&ids.len()) && ids.iter().all(is_size))
}

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Min,
    Max,
}

impl Operation {
    /// The one that a builtin's name ends in.
    fn of(name: &str) -> Option<Self> {
        match name.rsplit('_').next()? {
            "add" => Some(Self::Add),
            "min" => Some(Self::Min),
            "max" => Some(Self::Max),
            _ => None,
        }
    }

    fn apply<'a>(self, earlier: Expr<'a>, later: Expr<'a>) -> Expr<'a> {
        match self {
            Self::Add => earlier + later,
            Self::Min => earlier.min(later),
            Self::Max => earlier.max(later),
        }
    }

    /// What an exclusive scan gives the first work-item, in the type of `model`.
    fn identity(self, model: Expr) -> Expr {
        let scalar = model.ty.scalar;
        match self {
            Self::Add => model.like(0),
            Self::Min if scalar.is_float() => model.like(f64::INFINITY),
            Self::Max if scalar.is_float() => model.like(f64::NEG_INFINITY),
            Self::Min => model.like(scalar.greatest()),
            Self::Max => model.like(scalar.least()),
        }
    }
}

/// The operation over the work-items before this one, those up to it, and all. LLVM drops those that go unused.
struct Scan<'a> {
    exclusive: Expr<'a>,
    inclusive: Expr<'a>,
    total: Expr<'a>,
}

fn vote(site: Site, operation: Operation) -> Expr {
    scan(site, operation, site[0].ne(0).convert(Int)).total
}

fn scan_operand(site: Site) -> Scan {
    scan(site, Operation::of(site.name()).expect("the row accepted the name"), site[0])
}

fn scan<'a>(site: Site<'a>, operation: Operation, value: Expr<'a>) -> Scan<'a> {
    let device = device(site);
    let is_sub_group = site.name().starts_with("sub_group");
    if !is_sub_group && site.family() == Family::Cpu {
        return scan_in_order(site, &*device, operation, value);
    }
    let sub_group = SubGroup::of(&*device);
    let within = scan_sub_group(&*device, &sub_group, operation, value);
    if is_sub_group { within } else { join_sub_groups(site, &*device, &sub_group, operation, within) }
}

/// The update is atomic so that work-items in SIMD lanes make it one after another.
fn scan_in_order<'a>(
    site: Site<'a>,
    device: &dyn Device<'a>,
    operation: Operation,
    value: Expr<'a>,
) -> Scan<'a> {
    use AtomicRMWBinOp::*;
    let update = match operation {
        Operation::Add => value.by_kind(FAdd, Add, Add),
        Operation::Min => value.by_kind(FMin, Min, UMin),
        Operation::Max => value.by_kind(FMax, Max, UMax),
    };
    let zero = site.constant(UInt.with_lanes(1), 0);
    let running_total = slot(site, zero);
    site.builder.store(operation.identity(value).value, running_total, 8);
    device.barrier(Some(Scope::WorkGroup));
    let relaxed = Synchronization { ordering: Monotonic, scope: "" };
    let exclusive = value.with(site.builder.atomic_update(update, running_total, value.value, relaxed));
    device.barrier(Some(Scope::WorkGroup));
    let total = load_total(site, zero, value);
    // The next collective must not write before all have read.
    device.barrier(Some(Scope::WorkGroup));
    Scan { exclusive, inclusive: operation.apply(exclusive, value), total }
}

fn scan_sub_group<'a>(
    device: &dyn Device<'a>,
    sub_group: &SubGroup<'a>,
    operation: Operation,
    value: Expr<'a>,
) -> Scan<'a> {
    let &SubGroup { lane, size, .. } = sub_group;
    let (mut exclusive, mut inclusive) = (operation.identity(value), value);
    let lanes = device.lanes().value.as_const_int().unwrap_or(MAX_LANES);
    for half in (0..lanes.ilog2()).map(|level| 1u32 << level) {
        let lower = by_words(inclusive, |word| device.read_lower_half(word, lane, half, size));
        let is_upper = (lane & half).ne(0);
        exclusive = is_upper.select(operation.apply(lower, exclusive), exclusive);
        inclusive = is_upper.select(operation.apply(lower, inclusive), inclusive);
    }
    Scan { exclusive, inclusive, total: by_words(inclusive, |word| device.read_lane(word, size - 1, size)) }
}

fn join_sub_groups<'a>(
    site: Site<'a>,
    device: &dyn Device<'a>,
    sub_group: &SubGroup<'a>,
    operation: Operation,
    within: Scan<'a>,
) -> Scan<'a> {
    let identity = operation.identity(within.total);
    let (before, total) = exchange(site, device, sub_group.lane.eq(0), sub_group.id, within.total, || {
        // Every work-item adds up all the totals in the same order, and so gets the same bits.
        let last =
            site.builder.do_while(&[sub_group.id.like(0).value, identity.value, identity.value], |current| {
                let (index, before, total) =
                    (sub_group.id.with(current[0]), identity.with(current[1]), identity.with(current[2]));
                let before = index.eq(sub_group.id).select(total, before);
                let total = operation.apply(total, load_total(site, index, identity));
                let next = index + 1;
                (vec![next.value, before.value, total.value], next.lt(sub_group.count).value)
            });
        site.builder.keep_last_loop_small();
        (identity.with(last[1]), identity.with(last[2]))
    });
    let [exclusive, inclusive] =
        [within.exclusive, within.inclusive].map(|partial| operation.apply(before, partial));
    Scan { exclusive, inclusive, total }
}

fn work_group_broadcast(site: Site) -> Expr {
    let (device, zero) = (device(site), site.constant(UInt.with_lanes(1), 0));
    let id = |axis: u32| site.numbers().nth(1 + axis as usize).map_or(zero, |id| id.convert(UInt));
    let is_source = device.local_linear_id().eq(linear(id, |axis| device.local_size(axis)));
    exchange(site, &*device, is_source, zero, site[0], || load_total(site, zero, site[0]))
}

/// The work-items for which `writes` holds put `value` in slot `index`, and then all of them `read`.
fn exchange<'a, T>(
    site: Site<'a>,
    device: &dyn Device<'a>,
    writes: Expr<'a>,
    index: Expr<'a>,
    value: Expr<'a>,
    read: impl FnOnce() -> T,
) -> T {
    site.builder.if_then(writes.value, &[], || {
        site.builder.store(value.value, slot(site, index), 8);
        Vec::new()
    });
    device.barrier(Some(Scope::WorkGroup));
    let result = read();
    // The next collective must not write before all have read.
    device.barrier(Some(Scope::WorkGroup));
    result
}

fn slot<'a>(site: Site<'a>, index: Expr<'a>) -> Value<'a> {
    let (module, ty) = (site.builder.module(), site.builder.int_type(64));
    let space = if site.family() == Family::Cpu { 0 } else { LOCAL_SPACE };
    let totals = module
        .symbol(TOTALS)
        .unwrap_or_else(|| module.new_variable(TOTALS, ty.array(MAX_SUB_GROUPS).undef(), space, 8));
    site.builder.element_address(ty, totals.value(), index.value)
}

fn load_total<'a>(site: Site<'a>, index: Expr<'a>, model: Expr<'a>) -> Expr<'a> {
    model.with(site.builder.load(model.value.ty(), slot(site, index), 8))
}

/// Applies `read` to each 32 bits of `value`, which is what the hardware moves between lanes.
pub fn by_words<'a>(value: Expr<'a>, read: impl Fn(Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    Expr::gather(value.lanes().map(|element| {
        let bits = element.as_unsigned();
        let mut moved = read(bits.convert(UInt)).convert(bits.ty.scalar);
        if bits.ty.scalar == ULong {
            moved = moved | read((bits >> 32).convert(UInt)).convert(ULong) << 32;
        }
        moved.bitcast(element.ty.scalar)
    }))
}
