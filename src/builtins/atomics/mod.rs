//! The atomic functions of OpenCL C 1.x and of C11, and the fences.

mod object;
mod order;

use inkwell::AtomicOrdering::*;
use inkwell::AtomicRMWBinOp::*;

use super::copies::ALL_MEMORY;
use super::overload::{number, numbers, parameters, pointee, pointer, returns};
use super::site::Site;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::Scalar::*;
use crate::signature::{Numeric, Signature, SourceType};
use object::Object;
use order::order_argument;
pub use order::{Scope, fence};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or atomic_xor
         atom_add atom_sub atom_min atom_max atom_and atom_or atom_xor",
        plain::<1>,
        |x| update(plain_object(x)),
    ),
    Builtin::new("atomic_inc atom_inc", plain::<0>, |x| plain_object(x).update(Add, one(x))),
    Builtin::new("atomic_dec atom_dec", plain::<0>, |x| plain_object(x).update(Sub, one(x))),
    Builtin::new("atomic_xchg atom_xchg", plain::<1>, |x| plain_object(x).exchange(x[1])),
    Builtin::new("atomic_cmpxchg atom_cmpxchg", plain::<2>, |x| {
        plain_object(x).compare_exchange(x[1], x[2], Monotonic)[0]
    }),
    Builtin::effect("atomic_init", stores, |x| x.store(0, x[1])),
    Builtin::effect("atomic_store atomic_store_explicit", stores, |x| object(x).store(x[1])),
    Builtin::new("atomic_load atomic_load_explicit", loads, |x| object(x).load()),
    Builtin::new("atomic_exchange atomic_exchange_explicit", exchanges, |x| object(x).exchange(x[1])),
    Builtin::new(
        "atomic_fetch_add atomic_fetch_add_explicit atomic_fetch_sub atomic_fetch_sub_explicit
         atomic_fetch_min atomic_fetch_min_explicit atomic_fetch_max atomic_fetch_max_explicit",
        exchanges,
        |x| update(object(x)),
    ),
    Builtin::new(
        "atomic_fetch_and atomic_fetch_and_explicit atomic_fetch_or atomic_fetch_or_explicit
         atomic_fetch_xor atomic_fetch_xor_explicit",
        |signature| exchanges(signature).filter(|ty| number(ty).is_some_and(|ty| ty.scalar.is_integer())),
        |x| update(object(x)),
    ),
    // A strong exchange is a weak one that happens never to fail without cause.
    Builtin::new(
        "atomic_compare_exchange_strong atomic_compare_exchange_strong_explicit
         atomic_compare_exchange_weak atomic_compare_exchange_weak_explicit",
        comparisons,
        compare_exchange,
    ),
    Builtin::new(
        "atomic_flag_test_and_set atomic_flag_test_and_set_explicit",
        |signature| returns(Bool.with_lanes(1), is_flag(signature)),
        |x| object(x).exchange(x.constant(FLAG, 1)).ne(0),
    ),
    Builtin::effect(
        "atomic_flag_clear atomic_flag_clear_explicit",
        |signature| is_flag(signature).then_some(SourceType::Void),
        |x| object(x).store(x.constant(FLAG, 0)),
    ),
    // Each fence covers all memory, whatever its flags say.
    // `mem_fence` keeps even a load behind a store, which no weaker order does.
    Builtin::effect("mem_fence", flags, |x| fence(x, SequentiallyConsistent, Scope::WorkGroup)),
    Builtin::effect("read_mem_fence", flags, |x| fence(x, Acquire, Scope::WorkGroup)),
    Builtin::effect("write_mem_fence", flags, |x| fence(x, Release, Scope::WorkGroup)),
    Builtin::effect("atomic_work_item_fence", flags_order_and_scope, |x| {
        fence(x, order_argument(x, 1), Scope::argument(x, 2))
    }),
    Builtin::new("get_fence", any_pointer, |x| x.constant(FLAGS, ALL_MEMORY)),
];

/// `atomic_flag`
const FLAG: Numeric = Numeric { scalar: Int, lanes: 1 };
/// `cl_mem_fence_flags`
const FLAGS: Numeric = Numeric { scalar: UInt, lanes: 1 };

/// An OpenCL C 1.x function: a pointer to a plain number, and `OPERANDS` such numbers.
pub fn plain<const OPERANDS: usize>(signature: &Signature) -> Option<SourceType> {
    let (address, operands) = signature.parameters.split_first()?;
    let ty = pointee(address).filter(|ty| !ty.is_vector() && ty.scalar.bits() >= 32)?;
    let fits = operands.len() == OPERANDS && operands.iter().all(|operand| number(operand) == Some(ty));
    returns(ty, fits && (ty.scalar.is_integer() || signature.name.ends_with("_xchg")))
}

/// A C11 function's object and operands. An explicit form goes on with `orders` orders and maybe a scope.
fn c11(signature: &Signature, orders: usize) -> Option<(Numeric, &[SourceType])> {
    let (address, rest) = signature.parameters.split_first()?;
    let SourceType::Atomic(scalar) = pointer(address)?.pointee else { return None };
    let (operands, options) = rest.split_at(rest.iter().take_while(|ty| !ty.is_enumeration()).count());
    let fits = if signature.name.ends_with("_explicit") { orders..=orders + 1 } else { 0..=0 };
    let expected = std::iter::repeat_n("memory_order", orders).chain(["memory_scope"]);
    let is_member = fits.contains(&options.len()) && are_named(options, expected) && scalar.bits() >= 16;
    is_member.then_some((scalar.with_lanes(1), operands))
}

fn are_named<'n>(types: &[SourceType], names: impl IntoIterator<Item = &'n str>) -> bool {
    types.iter().zip(names).all(|(ty, expected)| matches!(ty, SourceType::Named(name) if name == expected))
}

fn loads(signature: &Signature) -> Option<SourceType> {
    c11(signature, 1).and_then(|(ty, operands)| returns(ty, operands.is_empty()))
}

/// An `atomic_uintptr_t` takes a `ptrdiff_t`, so an operand's sign may differ.
fn exchanges(signature: &Signature) -> Option<SourceType> {
    let (ty, [operand]) = c11(signature, 1)? else { return None };
    let operand = number(operand).filter(|operand| !operand.is_vector())?.scalar;
    returns(ty, operand.bits() == ty.scalar.bits() && operand.is_float() == ty.scalar.is_float())
}

fn stores(signature: &Signature) -> Option<SourceType> {
    exchanges(signature).map(|_| SourceType::Void)
}

fn comparisons(signature: &Signature) -> Option<SourceType> {
    let (ty, [expected, new]) = c11(signature, 2)? else { return None };
    returns(Bool.with_lanes(1), pointee(expected)? == ty && number(new)? == ty)
}

fn is_flag(signature: &Signature) -> bool {
    loads(signature) == Some(SourceType::Numeric(FLAG))
}

pub fn flags(signature: &Signature) -> Option<SourceType> {
    (numbers(signature)? == [FLAGS]).then_some(SourceType::Void)
}

fn flags_order_and_scope(signature: &Signature) -> Option<SourceType> {
    let [flags, options @ ..] = parameters::<3>(signature)?;
    (number(flags)? == FLAGS && are_named(options, ["memory_order", "memory_scope"]))
        .then_some(SourceType::Void)
}

fn any_pointer(signature: &Signature) -> Option<SourceType> {
    returns(FLAGS, pointer(&parameters::<1>(signature)?[0])?.pointee == SourceType::Void)
}

fn one(x: Site) -> Expr {
    x.constant(x.result_type(), 1)
}

/// The 1.x functions order nothing, and programs rely on them across work-groups.
fn plain_object(site: Site) -> Object {
    Object { site, ty: site.result_type(), order: Monotonic, scope: Scope::Device }
}

fn object(site: Site) -> Object {
    let orders = if site.name().starts_with("atomic_compare") { 2 } else { 1 };
    let (ty, operands) = c11(site.signature, orders).expect("the row accepted it");
    let first = 1 + operands.len();
    Object { site, ty, order: order_argument(site, first), scope: Scope::argument(site, first + orders) }
}

/// The operation that the builtin's name ends in.
fn update(object: Object) -> Expr {
    let (x, operand) = (object.site, object.site[1].bitcast(object.ty.scalar));
    let operation = match x.name().trim_end_matches("_explicit").rsplit('_').next() {
        Some("add") => operand.by_kind(FAdd, Add, Add),
        Some("sub") => operand.by_kind(FSub, Sub, Sub),
        Some("min") => operand.by_kind(FMin, Min, UMin),
        Some("max") => operand.by_kind(FMax, Max, UMax),
        Some("and") => And,
        Some("or") => Or,
        _ => Xor,
    };
    object.update(operation, operand)
}

fn compare_exchange(x: Site) -> Expr {
    let (new, slot) = (x[2], x.value(1));
    let expected = new.with(x.builder.load(new.value.ty(), slot, x.alignment_of(new.ty)));
    let [old, succeeded] = object(x).compare_exchange(expected, new, order_argument(x, 4));
    // After a success, another work-item may already own the memory that held `expected`.
    x.builder.if_then((!succeeded).value, &[], || {
        x.store(1, old);
        Vec::new()
    });
    succeeded
}
