//! Asynchronous copies and `prefetch`.
//!
//! Every work-item of a group makes the same call, so each copies its share at once, and waiting is
//! a barrier. An event holds nothing.

use super::overload::{is_size, parameters, pointee, pointer};
use super::site::Site;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::{Effects, Type, Value};
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType, Space};

pub const BUILTINS: &[Builtin] = &[
    Builtin::opaque("async_work_group_copy", copies::<1>, copy),
    Builtin::opaque("async_work_group_strided_copy", copies::<2>, copy),
    Builtin::effect("wait_group_events", waits, |x| {
        let void = Type::void(x.builder.context());
        x.call_runtime("_Z7barrierj", void, &[x.builder.i32(ALL_MEMORY)], Effects::CONVERGENT);
    }),
    // It is only a hint.
    Builtin::effect("prefetch", prefetches, |_| {}),
];

/// `CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE`
pub const ALL_MEMORY: u32 = 3;

fn is_event(ty: &SourceType) -> bool {
    matches!(ty, SourceType::Named(name) if name == "ocl_event")
}

/// Every target that numbers its address spaces has local memory at 3.
fn is_local(ty: &SourceType) -> bool {
    pointer(ty).is_some_and(|pointer| matches!(pointer.space, Space::Local | Space::Numbered(3)))
}

fn copies<const SIZES: usize>(signature: &Signature) -> Option<SourceType> {
    let [to, from, sizes @ .., event] = signature.parameters.as_slice() else { return None };
    let is_member = pointee(to)? == pointee(from)? && is_local(to) != is_local(from) && is_event(event);
    (is_member && sizes.len() == SIZES && sizes.iter().all(|size| is_size(size) && *size == sizes[0]))
        .then(|| event.clone())
}

fn waits(signature: &Signature) -> Option<SourceType> {
    let [count, events] = parameters(signature)?;
    (count.as_numeric()? == Int.with_lanes(1) && is_event(&pointer(events)?.pointee))
        .then_some(SourceType::Void)
}

fn prefetches(signature: &Signature) -> Option<SourceType> {
    let [address, count] = parameters(signature)?;
    (pointee(address).is_some() && is_size(count)).then_some(SourceType::Void)
}

/// This work-item's linear index in its group, and the size of the group, as values like `size`.
fn place_in_group<'a>(x: Site<'a>, size: Expr<'a>) -> (Expr<'a>, Expr<'a>) {
    let ask = |symbol| {
        [0, 1, 2].map(|axis| {
            size.with(x.call_runtime(symbol, size.value.ty(), &[x.builder.i32(axis)], Effects::PURE))
        })
    };
    let (id, extent) = (ask("_Z12get_local_idj"), ask("_Z14get_local_sizej"));
    ((id[2] * extent[1] + id[1]) * extent[0] + id[0], extent[0] * extent[1] * extent[2])
}

fn copy(x: Site) -> Value {
    let (builder, count, parameters) = (x.builder, x[2], &x.signature.parameters);
    // Three lanes are copied as four, and halves as integers, which every device has.
    let element = pointee(&parameters[0]).expect("the row accepted it");
    let scalar = if element.scalar == Half { UShort } else { element.scalar };
    let ty = scalar.with_lanes(element.lanes.next_power_of_two()).ir_type(builder.context());
    let stride = x.numbers().nth(1);
    let (first, step) = place_in_group(x, count);
    builder.if_then(first.lt(count).value, &[], || {
        builder.do_while(&[first.value], |current| {
            let index = count.with(current[0]);
            let [to, from] = [0, 1].map(|side| {
                let strided = stride.filter(|_| !is_local(&parameters[side])).map(|stride| index * stride);
                builder.element_address(ty, x.value(side), strided.unwrap_or(index).value)
            });
            let alignment = x.alignment_of(element);
            builder.store(builder.load(ty, from, alignment), to, alignment);
            let next = index + step;
            (vec![next.value], next.lt(count).value)
        })
    });
    x.value(parameters.len() - 1)
}
