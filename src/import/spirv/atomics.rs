//! The atomic instructions. Their operands are a pointer, a scope, memory semantics, and then any values.

use super::opencl::{Argument, Outcome};
use super::row::Row;
use super::site::Site;
use super::synchronization::{Order, Scope};
use crate::emit::expr::Expr;
use crate::signature::{Scalar, SourceType};

pub const ROWS: &[Row] = &[
    Row::new("AtomicLoad", |x| x.call("atomic_load_explicit", &arguments(x, x.result_type()?.scalar, &[])?)),
    Row::effect("AtomicStore", |x| {
        let value = x.number(3)?;
        x.perform("atomic_store_explicit", &arguments(x, value.ty.scalar, &[value.into()])?)
    }),
    Row::new("AtomicExchange", |x| update(x, "exchange", x.number(3)?)),
    Row::new("AtomicIAdd AtomicFAddEXT", |x| update(x, "fetch_add", x.number(3)?)),
    Row::new("AtomicISub", |x| update(x, "fetch_sub", x.unsigned(3)?)),
    Row::new("AtomicIIncrement", |x| update(x, "fetch_add", one(x)?)),
    Row::new("AtomicIDecrement", |x| update(x, "fetch_sub", one(x)?)),
    Row::new("AtomicSMin", |x| update(x, "fetch_min", x.signed(3)?)),
    Row::new("AtomicSMax", |x| update(x, "fetch_max", x.signed(3)?)),
    Row::new("AtomicUMin AtomicFMinEXT", |x| update(x, "fetch_min", x.number(3)?)),
    Row::new("AtomicUMax AtomicFMaxEXT", |x| update(x, "fetch_max", x.number(3)?)),
    Row::new("AtomicAnd", |x| update(x, "fetch_and", x.unsigned(3)?)),
    Row::new("AtomicOr", |x| update(x, "fetch_or", x.unsigned(3)?)),
    Row::new("AtomicXor", |x| update(x, "fetch_xor", x.unsigned(3)?)),
    Row::new("AtomicCompareExchange AtomicCompareExchangeWeak", compare_exchange),
    Row::new("AtomicFlagTestAndSet", |x| {
        x.call("atomic_flag_test_and_set_explicit", &arguments(x, Scalar::Int, &[])?)
    }),
    Row::effect("AtomicFlagClear", |x| {
        x.perform("atomic_flag_clear_explicit", &arguments(x, Scalar::Int, &[])?)
    }),
];

/// Those of a C11 function: the object, `values`, the order and the scope.
fn arguments<'a>(site: Site<'a>, object: Scalar, values: &[Argument<'a>]) -> Outcome<Vec<Argument<'a>>> {
    let mut scope = Scope::of_operand(site, 1)?;
    // The translator gives this scope to the atomics of OpenCL C 1.x, on which programs rely across work-groups.
    if scope == Scope::WorkGroup {
        scope = Scope::Device;
    }
    let mut arguments = vec![Argument::pointer(site.pointer(0)?, SourceType::Atomic(object))];
    arguments.extend_from_slice(values);
    arguments.extend([Order::of_operand(site, 2)?.argument(site), scope.argument(site)]);
    Ok(arguments)
}

fn one(site: Site) -> Outcome<Expr> {
    let ty = site.result_type()?;
    Ok(site.uint_constant(1).convert(ty.scalar))
}

fn update<'a>(site: Site<'a>, operation: &str, operand: Expr<'a>) -> Outcome<Expr<'a>> {
    site.call(
        &format!("atomic_{operation}_explicit"),
        &arguments(site, operand.ty.scalar, &[operand.into()])?,
    )
}

/// The semantics for a failure, the new value and the expected one follow. It gives the old value, which C11's
/// function leaves where the expected one was.
fn compare_exchange(site: Site) -> Outcome<Expr> {
    let (builder, new, expected) = (site.builder, site.number(4)?, site.number(5)?);
    site.check_alike(new, expected)?;
    let (ty, slot) = (expected.ty, builder.alloca(expected.value.ty()));
    let mut arguments =
        arguments(site, ty.scalar, &[Argument::pointer(slot, SourceType::Numeric(ty)), new.into()])?;
    arguments.insert(arguments.len() - 1, Order::of_operand(site, 3)?.argument(site));

    builder.store(expected.value, slot, slot.alignment());
    site.call("atomic_compare_exchange_strong_explicit", &arguments)?;
    Ok(expected.with(builder.load(expected.value.ty(), slot, slot.alignment())))
}
