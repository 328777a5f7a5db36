//! Turns the conditional stores with which kernels sort a private array into `select`s, which are cheap in lanes.

use std::collections::HashMap;

use inkwell::IntPredicate::EQ;

use crate::llvm::Opcode::{LLVMGetElementPtr, LLVMLoad, LLVMStore};
use crate::llvm::{Block, Builder, Function, Target, Type, Value};

/// Past this many addresses, the blends cost more than a scatter.
const MAX_ADDRESSES: usize = 16;

/// Past this many instructions, it is quicker to skip a block in which no lane is active.
const MAX_SPECULATED: usize = 6;

/// Makes `if (a[k] > a[k + 1]) swap(...)` store in any case, if only the old values. In a batch that branch is
/// hard to predict. Returns whether there was one.
pub fn speculate_swaps(work_item: Function) -> bool {
    let mut edges_into = HashMap::new();
    for successor in work_item.blocks().flat_map(Block::successors) {
        *edges_into.entry(successor).or_insert(0) += 1;
    }
    let mut has_changed = false;
    for head in work_item.blocks() {
        let Some(condition) = head.terminator().branch_condition() else { continue };
        let arms = Vec::from_iter(head.successors());
        let Some(taken) =
            (0..2).find(|&arm| edges_into[&arms[arm]] == 1 && is_swap(arms[arm], head, arms[1 - arm]))
        else {
            continue;
        };
        let builder = Builder::before(head.terminator());
        let body = Vec::from_iter(arms[taken].instructions().filter(|&it| it != arms[taken].terminator()));
        for instruction in body {
            if let Some((new, address)) = stored_by(instruction) {
                let old = builder.load(new.ty(), address, instruction.alignment());
                let [if_true, if_false] = if taken == 0 { [new, old] } else { [old, new] };
                instruction.set_operand(0, builder.select(condition, if_true, if_false));
            }
            instruction.move_before(head.terminator());
            has_changed = true;
        }
    }
    has_changed
}

/// Whether `arm` lies between `head` and `join`, and does little but store to private memory.
fn is_swap<'c>(arm: Block<'c>, head: Block<'c>, join: Block<'c>) -> bool {
    let is_harmless = |instruction: Value<'c>| match stored_by(instruction) {
        Some((value, address)) => is_private_and_valid(address, value.ty(), head),
        None => {
            instruction == arm.terminator()
                || instruction.is_speculatable() && instruction.opcode() != Some(LLVMLoad)
        }
    };
    arm.successors().eq([join])
        && arm.instructions().count() <= MAX_SPECULATED
        && arm.instructions().any(|it| stored_by(it).is_some())
        && arm.instructions().all(is_harmless)
}

/// Whether a load in `block` shows that a `ty` at `address` lies within its stack slot. It may be of that address,
/// or of one just after it.
fn is_private_and_valid<'c>(address: Value<'c>, ty: Type<'c>, block: Block<'c>) -> bool {
    let is_read = |pointer: Value<'c>| {
        pointer.users().any(|it| it.opcode() == Some(LLVMLoad) && it.ty() == ty && it.block() == Some(block))
    };
    let is_just_after = |next: Value<'c>| {
        let offset = next.operand(1).and_then(Value::as_const_int);
        next.is_in_bounds() && next.operands().count() == 2 && offset.is_some_and(|offset| offset <= 64)
    };
    address.underlying_object().slot_type().is_some()
        && (is_read(address)
            || address.is_in_bounds() && address.users().any(|it| is_just_after(it) && is_read(it)))
}

/// The value and the address of a plain store.
fn stored_by(instruction: Value) -> Option<(Value, Value)> {
    let is_plain = instruction.opcode() == Some(LLVMStore) && !instruction.is_atomic_or_volatile();
    instruction.operand(0).zip(instruction.operand(1)).filter(|_| is_plain)
}

/// LLVM leaves a phi of addresses when it unrolls a loop that ends early, as that of an insertion sort does. A store
/// through it would be a scatter. With a `select` for each element, SROA can put the array in registers. Returns
/// whether there was such a store.
pub fn expand_stores_through_phis(work_item: Function, target: Target) -> bool {
    let phis =
        Vec::from_iter(work_item.blocks().flat_map(Block::phis).filter(|&phi| chooses_element(phi, target)));
    for &phi in &phis {
        let addresses = Vec::from_iter(phi.operands());
        let builder = Builder::before(phi);
        // A block that is listed twice must give the same number both times.
        let number_of = |address| addresses.iter().take_while(|&&other| other != address).count() as u32;
        let numbers = Vec::from_iter(addresses.iter().map(|&address| builder.i32(number_of(address))));
        let chosen = builder.phi_like(phi, &numbers);
        for store in Vec::from_iter(phi.users()) {
            let builder = Builder::before(store);
            let stored = store.operand(0).expect("a store has a value");
            for (&address, &number) in addresses.iter().zip(&numbers) {
                let address = match address.slot_type() {
                    Some(_) => address,
                    None => builder.copy_of(address, &Vec::from_iter(address.operands())),
                };
                let old = builder.load(stored.ty(), address, 1);
                builder.store(builder.select(builder.icmp(EQ, chosen, number), stored, old), address, 1);
            }
            store.erase();
        }
        phi.erase();
    }
    !phis.is_empty()
}

/// Whether `phi` chooses among fixed places in stack slots, and is used only to store there.
fn chooses_element(phi: Value, target: Target) -> bool {
    let is_store_within = |user: Value| {
        let fits = |stored: Value| {
            let size = target.size_of(stored.ty());
            stored != phi && phi.operands().all(|address| bytes_after(address, target) >= Some(size))
        };
        stored_by(user).is_some_and(|(value, _)| fits(value))
    };
    phi.operands().count() <= MAX_ADDRESSES && phi.is_used() && phi.users().all(is_store_within)
}

/// From `address` to the end of its stack slot. None unless it is the slot, or a fixed element of it.
fn bytes_after(address: Value, target: Target) -> Option<u64> {
    if let Some(ty) = address.slot_type() {
        return Some(target.size_of(ty));
    }
    if address.opcode() != Some(LLVMGetElementPtr) {
        return None;
    }
    let indexed = address.indexed_type();
    let (slot, element, index) = match Vec::from_iter(address.operands())[..] {
        [slot, index] => (slot, indexed, index),
        [slot, first, index] if first.is_null() && indexed.array_length().is_some() => {
            (slot, indexed.parts()[0], index)
        }
        _ => return None,
    };
    target.size_of(slot.slot_type()?).checked_sub(target.size_of(element).checked_mul(index.as_const_int()?)?)
}
