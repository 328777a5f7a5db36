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
    Builtin::effect("wait_group_events", waits, wait),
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

/// `(T *to, const T *from, size_t..., event_t)`, with exactly one of the pointers to local memory.
fn copies<const SIZES: usize>(signature: &Signature) -> Option<SourceType> {
    let [to, from, sizes @ .., event] = signature.parameters.as_slice() else { return None };
    let pointers_fit = pointee(to)? == pointee(from)? && is_local(to) != is_local(from);
    let sizes_fit = sizes.len() == SIZES && sizes.iter().all(|size| is_size(size) && *size == sizes[0]);
    (pointers_fit && sizes_fit && is_event(event)).then(|| event.clone())
}

/// `(int count, event_t *events)`.
fn waits(signature: &Signature) -> Option<SourceType> {
    let [count, events] = parameters(signature)?;
    (count.as_numeric()? == Int.with_lanes(1) && is_event(&pointer(events)?.pointee))
        .then_some(SourceType::Void)
}

/// `(const T *address, size_t count)`.
fn prefetches(signature: &Signature) -> Option<SourceType> {
    let [address, count] = parameters(signature)?;
    (pointee(address).is_some() && is_size(count)).then_some(SourceType::Void)
}

fn wait(site: Site) {
    let void = Type::void(site.builder.context());
    site.call_runtime("_Z7barrierj", void, &[site.builder.i32(ALL_MEMORY)], Effects::CONVERGENT);
}

/// This work-item's linear index in its group, and the size of the group, in the type of `model`.
fn place_in_group<'a>(site: Site<'a>, model: Expr<'a>) -> (Expr<'a>, Expr<'a>) {
    let query = |symbol, axis| {
        model.with(site.call_runtime(symbol, model.value.ty(), &[site.builder.i32(axis)], Effects::PURE))
    };
    let id = [0, 1, 2].map(|axis| query("_Z12get_local_idj", axis));
    let size = [0, 1, 2].map(|axis| query("_Z14get_local_sizej", axis));
    ((id[2] * size[1] + id[1]) * size[0] + id[0], size[0] * size[1] * size[2])
}

/// Work-item `i` of `n` copies the elements `i`, `i + n` and so on. Returns the event that it was given.
fn copy<'a>(site: Site<'a>) -> Value<'a> {
    let (builder, parameters) = (site.builder, &site.signature.parameters);
    let (count, stride) = (site[2], site.numbers().nth(1));
    // Three lanes are copied as four, and halves as integers, which every device has.
    let element = pointee(&parameters[0]).expect("the row accepted it");
    let scalar = if element.scalar == Half { UShort } else { element.scalar };
    let ty = scalar.with_lanes(element.lanes.next_power_of_two()).ir_type(builder.context());
    let alignment = site.alignment_of(element);

    // The stride applies only to the pointer that is not `local`.
    let address = |argument: usize, index: Expr<'a>| {
        let offset = match stride {
            Some(stride) if !is_local(&parameters[argument]) => index * stride,
            _ => index,
        };
        builder.element_address(ty, site.value(argument), offset.value)
    };
    let (first, group_size) = place_in_group(site, count);
    builder.if_then(first.lt(count).value, &[], || {
        builder.do_while(&[first.value], |phis| {
            let index = count.with(phis[0]);
            let (to, from) = (address(0, index), address(1, index));
            builder.store(builder.load(ty, from, alignment), to, alignment);
            let next = index + group_size;
            (vec![next.value], next.lt(count).value)
        })
    });
    site.value(parameters.len() - 1)
}
