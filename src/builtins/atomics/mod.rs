//! The atomic functions of OpenCL C 1.x and of C11, and the fences.

mod object;
mod order;
mod overload;

use inkwell::AtomicOrdering::*;
use inkwell::AtomicRMWBinOp::*;

use super::copies::ALL_MEMORY;
use super::site::Site;
use super::table::Builtin;
use crate::emit::expr::Expr;
use object::Object;
use order::order_argument;
pub use order::{Scope, fence};
use overload::*;
pub use overload::{flags, plain};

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
    Builtin::new("atomic_cmpxchg atom_cmpxchg", plain::<2>, cmpxchg),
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
        integer_exchanges,
        |x| update(object(x)),
    ),
    // A weak exchange may fail spuriously but need not, so the strong one serves for both.
    Builtin::new(
        "atomic_compare_exchange_strong atomic_compare_exchange_strong_explicit
         atomic_compare_exchange_weak atomic_compare_exchange_weak_explicit",
        compare_exchanges,
        compare_exchange,
    ),
    Builtin::new("atomic_flag_test_and_set atomic_flag_test_and_set_explicit", flag_tests, |x| {
        object(x).exchange(x.constant(ATOMIC_FLAG, 1)).ne(0)
    }),
    Builtin::effect("atomic_flag_clear atomic_flag_clear_explicit", flag_clears, |x| {
        object(x).store(x.constant(ATOMIC_FLAG, 0))
    }),
    // Each fence covers all memory, whatever its flags say.
    // `mem_fence` keeps even a load behind a store, which no weaker order does.
    Builtin::effect("mem_fence", flags, |x| fence(x, SequentiallyConsistent, Scope::WorkGroup)),
    Builtin::effect("read_mem_fence", flags, |x| fence(x, Acquire, Scope::WorkGroup)),
    Builtin::effect("write_mem_fence", flags, |x| fence(x, Release, Scope::WorkGroup)),
    Builtin::effect("atomic_work_item_fence", flags_order_and_scope, |x| {
        fence(x, order_argument(x, 1), Scope::argument(x, 2))
    }),
    Builtin::new("get_fence", any_pointer, |x| x.constant(FENCE_FLAGS, ALL_MEMORY)),
];

fn one(site: Site) -> Expr {
    site.constant(site.result_type(), 1)
}

/// The object of an OpenCL C 1.x function. Those order nothing, and programs rely on them across work-groups.
fn plain_object(site: Site) -> Object {
    Object { site, ty: site.result_type(), order: Monotonic, scope: Scope::Device }
}

/// The object of a C11 function, with the order and scope that the call asks for.
fn object(site: Site) -> Object {
    let orders = if site.name().starts_with("atomic_compare") { 2 } else { 1 };
    let (ty, operands) = c11_object_and_operands(site.signature, orders).expect("the row accepted it");
    let first_order = 1 + operands.len();
    Object {
        site,
        ty,
        order: order_argument(site, first_order),
        scope: Scope::argument(site, first_order + orders),
    }
}

/// Applies the operation that the builtin's name ends in, and returns the old value.
fn update(object: Object) -> Expr {
    let operand = object.site[1].bitcast(object.ty.scalar);
    let name = object.site.name().trim_end_matches("_explicit");
    let operation = match name.rsplit('_').next() {
        Some("add") => operand.by_kind(FAdd, Add, Add),
        Some("sub") => operand.by_kind(FSub, Sub, Sub),
        Some("min") => operand.by_kind(FMin, Min, UMin),
        Some("max") => operand.by_kind(FMax, Max, UMax),
        Some("and") => And,
        Some("or") => Or,
        Some("xor") => Xor,
        _ => unreachable!("{name} is no read-modify-write operation"),
    };
    object.update(operation, operand)
}

/// OpenCL C 1.x's form, which takes the expected value and returns the old one.
fn cmpxchg(site: Site) -> Expr {
    let [old, _] = plain_object(site).compare_exchange(site[1], site[2], Monotonic);
    old
}

/// C11's form, which takes a pointer to the expected value and returns whether it succeeded.
fn compare_exchange(site: Site) -> Expr {
    let (expected_address, new) = (site.value(1), site[2]);
    let expected = new.with(site.builder.load(new.value.ty(), expected_address, site.alignment_of(new.ty)));
    let order_on_failure = order_argument(site, 4);
    let [old, succeeded] = object(site).compare_exchange(expected, new, order_on_failure);
    // Only a failure writes back. After a success, another work-item may already own the memory that held
    // `expected`.
    site.builder.if_then((!succeeded).value, &[], || {
        site.store(1, old);
        Vec::new()
    });
    succeeded
}
