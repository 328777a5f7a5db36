//! Scalar atomics and fences, as LLVM's instructions. The two modes differ only in the `syncscope`.

use inkwell::AtomicOrdering::{self, *};
use inkwell::AtomicRMWBinOp::{self, *};

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::Synchronization;

// CM-CL's number for a memory order or a scope is its index here.
const ORDERS: [AtomicOrdering; 5] = [Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent];
const SCOPES: [&str; 5] = ["workitem", "workgroup", "device", "all_devices", "subgroup"];

/// LLVM's default scope, which spans all threads.
const SYSTEM_SCOPE: &str = "";

/// `atomicrmw(pointer, operation, value, order, scope)`
pub fn read_modify_write<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let pointer = site.operands[0];
    let number = site.constant(1);
    let value = site.operands[2];
    let Some(operation) = decode_operation(number) else {
        return Err(format!("there is no read-modify-write operation {number}"));
    };
    let applies_to_type = match operation {
        Xchg => true,
        _ if is_floating_point(operation) => value.ty().is_float(),
        _ => value.ty().is_int(),
    };
    if !applies_to_type {
        return Err(format!("operation {number} does not apply to {}", value.ty()));
    }
    Ok(Some(site.builder.atomic_update(operation, pointer, value, synchronization(site, 3)?)))
}

/// `cmpxchg(pointer, expected, new, success order, failure order, scope)` returns only the old value.
pub fn compare_exchange<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let on_success = synchronization(site, 3)?;
    let on_failure = synchronization(site, 4)?.ordering;
    if matches!(on_failure, Release | AcquireRelease) {
        let number = site.constant(4);
        return Err(format!("the failure order is {number}, but a failure stores nothing to release"));
    }
    let (pointer, expected, new) = (site.operands[0], site.operands[1], site.operands[2]);
    let (old, succeeded) = site.builder.compare_exchange(pointer, expected, new, on_success, on_failure);
    succeeded.erase();
    Ok(Some(old))
}

/// `fence(order, scope)`
pub fn fence<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let synchronization = synchronization(site, 0)?;
    if synchronization.ordering == Monotonic {
        return Err("the memory order is 0, but a relaxed fence orders nothing".into());
    }
    site.builder.fence(synchronization);
    Ok(None)
}

pub fn is_floating_point(operation: AtomicRMWBinOp) -> bool {
    matches!(operation, FAdd | FSub | FMax | FMin)
}

fn decode_operation(number: i32) -> Option<AtomicRMWBinOp> {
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
        // 10 to 12 are load, store and compare-exchange, which CM-CL's headers never pass to this builtin.
        13 => FAdd,
        14 => FSub,
        15 => FMax,
        16 => FMin,
        _ => return None,
    })
}

/// Reads the memory order from operand `order_index`, and the scope from the last operand.
fn synchronization(site: &Site, order_index: usize) -> Result<Synchronization<'static>, String> {
    let ordering = decode_operand(site, order_index, "memory order", &ORDERS)?;
    let scope = decode_operand(site, site.operands.len() - 1, "memory scope", &SCOPES)?;
    // A CPU's back end treats a scope that it does not know as a single thread, and drops the fence.
    Ok(Synchronization { ordering, scope: if site.portable { SYSTEM_SCOPE } else { scope } })
}

/// The entry of `meanings` that a constant operand selects. `description` names the operand in an error.
fn decode_operand<T: Copy>(
    site: &Site,
    index: usize,
    description: &str,
    meanings: &[T],
) -> Result<T, String> {
    let number = site.constant(index);
    match meanings.get(number as usize) {
        Some(&meaning) => Ok(meaning),
        None => Err(format!("the {description} is {number}, but it must be 0 to {}", meanings.len() - 1)),
    }
}
