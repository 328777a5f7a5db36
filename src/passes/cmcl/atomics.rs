//! Scalar atomics and fences. The modes differ only in the scope.

use inkwell::AtomicOrdering::{self, *};
use inkwell::AtomicRMWBinOp::{self, *};

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::Synchronization;

// Each list is in the order of CM-CL's numbers.
const ORDERS: [AtomicOrdering; 5] = [Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent];
const SCOPES: [&str; 5] = ["workitem", "workgroup", "device", "all_devices", "subgroup"];

fn lookup<T: Copy>(site: &Site, index: usize, what: &str, values: &[T]) -> Result<T, String> {
    let number = site.constant(index);
    let value = values.get(number as usize).copied();
    value.ok_or_else(|| format!("the {what} is {number}, but it must be 0 to {}", values.len() - 1))
}

/// From operand `order` and from the scope, which is always last.
fn synchronization(site: &Site, order: usize) -> Result<Synchronization<'static>, String> {
    let ordering = lookup(site, order, "memory order", &ORDERS)?;
    let scope = lookup(site, site.operands.len() - 1, "memory scope", &SCOPES)?;
    // A CPU's back end takes a scope that it does not know for one thread, and drops the fence.
    Ok(Synchronization { ordering, scope: if site.portable { "" } else { scope } })
}

fn operation(number: i32) -> Option<AtomicRMWBinOp> {
    Some(match number {
        0 => Add,
        1 => Sub,
        2 => UMin,
        3 => UMax,
        4 => Xchg,
        5 => And,
        6 => Or,
        7 => Xor,
        8 => Min,
        9 => Max,
        // 10 to 12 are load, store and compare-exchange, which the headers express otherwise.
        13 => FAdd,
        14 => FSub,
        15 => FMax,
        16 => FMin,
        _ => return None,
    })
}

pub fn is_floating(operation: AtomicRMWBinOp) -> bool {
    matches!(operation, FAdd | FSub | FMax | FMin)
}

pub fn update<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (pointer, number, value) = (site.operands[0], site.constant(1), site.operands[2]);
    let operation =
        operation(number).ok_or_else(|| format!("there is no read-modify-write operation {number}"))?;
    let fits = if is_floating(operation) { value.ty().is_float() } else { value.ty().is_int() };
    if !fits && operation != Xchg {
        return Err(format!("operation {number} does not apply to {}", value.ty()));
    }
    Ok(Some(site.builder.atomic_update(operation, pointer, value, synchronization(site, 3)?)))
}

pub fn compare_exchange<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (success, failure) = (synchronization(site, 3)?, synchronization(site, 4)?.ordering);
    if matches!(failure, Release | AcquireRelease) {
        return Err(format!(
            "the failure order is {}, but a failure stores nothing to release",
            site.constant(4)
        ));
    }
    let [pointer, expected, new] = [0, 1, 2].map(|index| site.operands[index]);
    let (old, succeeded) = site.builder.compare_exchange(pointer, expected, new, success, failure);
    succeeded.erase();
    Ok(Some(old))
}

pub fn fence<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let sync = synchronization(site, 0)?;
    if sync.ordering == Monotonic {
        return Err("the memory order is 0, but a relaxed fence orders nothing".into());
    }
    site.builder.fence(sync);
    Ok(None)
}
