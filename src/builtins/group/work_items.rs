//! The work-item functions, those of sub-groups, and the barriers.

use super::device::{Device, library_may_define, linear};
use super::targets::device;
use crate::builtins::atomics::Scope;
use crate::builtins::overload::{number, numbers, returns};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::Value;
use crate::signature::Scalar::{UInt, ULong};
use crate::signature::{Signature, SourceType};

pub const QUERIES: &[Builtin] = &Builtin::all_unless(
    library_may_define,
    [
        Builtin::new("get_work_dim", count, |x| device(x).dimensions()),
        Builtin::opaque("get_global_size", of_axis, |x| {
            by_axis(x, 1, |device, axis| device.global_size(axis))
        }),
        Builtin::opaque("get_global_offset", of_axis, |x| {
            by_axis(x, 0, |device, axis| device.global_offset(axis))
        }),
        Builtin::opaque("get_global_id", of_axis, |x| by_axis(x, 0, |device, axis| device.global_id(axis))),
        Builtin::opaque("get_local_size", of_axis, |x| by_axis(x, 1, |device, axis| device.local_size(axis))),
        Builtin::opaque("get_enqueued_local_size", of_axis, |x| {
            by_axis(x, 1, |device, axis| device.enqueued_local_size(axis))
        }),
        Builtin::opaque("get_local_id", of_axis, |x| by_axis(x, 0, |device, axis| device.local_id(axis))),
        Builtin::opaque("get_num_groups", of_axis, |x| {
            by_axis(x, 1, |device, axis| device.group_count(axis))
        }),
        Builtin::opaque("get_group_id", of_axis, |x| by_axis(x, 0, |device, axis| device.group_id(axis))),
        Builtin::opaque("get_local_linear_id", size, |x| as_size(x, device(x).local_linear_id())),
        Builtin::opaque("get_global_linear_id", size, |x| {
            let device = device(x);
            as_size(
                x,
                linear(
                    |axis| device.global_id(axis) - device.global_offset(axis),
                    |axis| device.global_size(axis),
                ),
            )
        }),
        Builtin::new("get_sub_group_id", count, |x| SubGroup::of(&*device(x)).id),
        Builtin::new("get_sub_group_local_id", count, |x| SubGroup::of(&*device(x)).lane),
        Builtin::new("get_sub_group_size", count, |x| SubGroup::of(&*device(x)).size),
        Builtin::new("get_num_sub_groups", count, |x| SubGroup::of(&*device(x)).count),
        Builtin::new("get_max_sub_group_size", count, |x| {
            let device = device(x);
            volume(|axis| device.enqueued_local_size(axis)).min(device.lanes())
        }),
        Builtin::new("get_enqueued_num_sub_groups", count, |x| {
            let device = device(x);
            divide_up(volume(|axis| device.enqueued_local_size(axis)), device.lanes())
        }),
    ],
);

pub const BARRIERS: &[Builtin] = &Builtin::all_unless(
    library_may_define,
    [
        Builtin::effect("barrier work_group_barrier", barrier, |x| {
            device(x).barrier(fence_scope(x, Scope::WorkGroup))
        }),
        Builtin::effect("sub_group_barrier", barrier, |x| {
            let device = device(x);
            device.sub_group_barrier(fence_scope(x, Scope::SubGroup), SubGroup::of(&*device).size)
        }),
    ],
);

/// Its width is the target's, and so is known only from the call.
fn size_type() -> SourceType {
    SourceType::Named("size_t".to_owned())
}

fn count(signature: &Signature) -> Option<SourceType> {
    returns(UInt.with_lanes(1), signature.parameters.is_empty())
}

fn size(signature: &Signature) -> Option<SourceType> {
    signature.parameters.is_empty().then(size_type)
}

fn of_axis(signature: &Signature) -> Option<SourceType> {
    (numbers(signature)? == [UInt.with_lanes(1)]).then(size_type)
}

/// Flags, and maybe a scope.
fn barrier(signature: &Signature) -> Option<SourceType> {
    let (flags, rest) = signature.parameters.split_first()?;
    let fits = number(flags)? == UInt.with_lanes(1)
        && rest.len() <= 1
        && rest.iter().all(SourceType::is_enumeration);
    fits.then_some(SourceType::Void)
}

/// None if the flags are known to name no memory.
fn fence_scope(site: Site, default: Scope) -> Option<Scope> {
    let scope = if site.arguments.len() > 1 { Scope::argument(site, 1).max(default) } else { default };
    (site.value(0).as_const_int() != Some(0)).then_some(scope)
}

fn as_size<'a>(site: Site<'a>, number: Expr<'a>) -> Value<'a> {
    site.builder.resize(number.value, site.builder.int_type(site.platform.target.pointer_bits()), false)
}

/// What `ask` says of the axis that is the call's argument, or `beyond` if there is no such axis.
fn by_axis<'a>(site: Site<'a>, beyond: u32, ask: fn(&dyn Device<'a>, u32) -> Expr<'a>) -> Value<'a> {
    let (device, wanted) = (device(site), site.value(0).as_const_int());
    let mut answer = site.constant(ULong.with_lanes(1), beyond);
    for axis in (0..3).filter(|&axis| wanted.is_none_or(|wanted| wanted == u64::from(axis))) {
        let along_axis = ask(&*device, axis).convert(ULong);
        answer = if wanted.is_some() { along_axis } else { site[0].eq(axis).select(along_axis, answer) };
    }
    as_size(site, answer)
}

fn volume<'a>(size: impl Fn(u32) -> Expr<'a>) -> Expr<'a> {
    size(0) * size(1) * size(2)
}

fn divide_up<'a>(items: Expr<'a>, lanes: Expr<'a>) -> Expr<'a> {
    (items + lanes - 1) / lanes
}

/// This work-item's sub-group.
pub struct SubGroup<'a> {
    pub id: Expr<'a>,
    /// This work-item's place in it.
    pub lane: Expr<'a>,
    /// The last of a group may not be full.
    pub size: Expr<'a>,
    /// How many the group has.
    pub count: Expr<'a>,
}

impl<'a> SubGroup<'a> {
    pub fn of(device: &dyn Device<'a>) -> Self {
        let (item, items, lanes) =
            (device.local_linear_id(), volume(|axis| device.local_size(axis)), device.lanes());
        let id = item / lanes;
        Self {
            id,
            lane: item - id * lanes,
            size: (items - id * lanes).min(lanes),
            count: divide_up(items, lanes),
        }
    }
}
