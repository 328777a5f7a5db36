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
pub fn speculate_swaps(work_item: Function, target: Target) -> bool {
    let mut edges_into = HashMap::new();
    for successor in work_item.blocks().flat_map(Block::successors) {
        *edges_into.entry(successor).or_insert(0) += 1;
    }
    let mut has_changed = false;
    for head in work_item.blocks() {
        let Some(condition) = head.terminator().branch_condition() else { continue };
        let arms = Vec::from_iter(head.successors());
        let is_lone_swap =
            |&arm: &usize| edges_into[&arms[arm]] == 1 && is_swap(arms[arm], arms[1 - arm], target);
        let Some(taken) = (0..2).find(is_lone_swap) else { continue };
        let builder = Builder::before(head.terminator());
        for instruction in
            Vec::from_iter(arms[taken].instructions().filter(|&it| it != arms[taken].terminator()))
        {
            if let Some((new, address)) = stored_by(instruction) {
                let address =
                    Element::at(address, target).expect("a swap stores elements").within_slot(&builder);
                let old = builder.load(new.ty(), address, instruction.alignment());
                let [if_true, if_false] = if taken == 0 { [new, old] } else { [old, new] };
                instruction.set_operand(0, builder.select(condition, if_true, if_false));
                instruction.set_operand(1, address);
            }
            instruction.move_before(head.terminator());
        }
        has_changed = true;
    }
    has_changed
}

/// Whether `arm` leads to `join`, and does little but store to two elements of private arrays.
fn is_swap<'c>(arm: Block<'c>, join: Block<'c>, target: Target) -> bool {
    let is_harmless = |instruction: Value<'c>| match stored_by(instruction) {
        Some((value, address)) => Element::at(address, target).is_some_and(|element| {
            element.size == target.size_of(value.ty()) && element.size >= instruction.alignment().into()
        }),
        None => {
            instruction == arm.terminator()
                || instruction.is_speculatable() && instruction.opcode() != Some(LLVMLoad)
        }
    };
    arm.successors().eq([join])
        && arm.instructions().count() <= MAX_SPECULATED
        && arm.instructions().filter_map(stored_by).count() == 2
        && arm.instructions().all(is_harmless)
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
    let element = Element::at(address, target)?;
    Some(element.count.checked_sub(element.index.as_const_int()?)? * element.size)
}

/// The address of an element in a stack slot.
struct Element<'c> {
    slot: Value<'c>,
    ty: Type<'c>,
    index: Value<'c>,
    size: u64,
    /// How many the slot has room for, which is at least one.
    count: u64,
}

impl<'c> Element<'c> {
    fn at(address: Value<'c>, target: Target) -> Option<Self> {
        let indexed = (address.opcode() == Some(LLVMGetElementPtr)).then(|| address.indexed_type())?;
        let (slot, ty, index) = match Vec::from_iter(address.operands())[..] {
            [slot, index] => (slot, indexed, index),
            [slot, first, index] if first.is_null() && indexed.array_length().is_some() => {
                (slot, indexed.parts()[0], index)
            }
            _ => return None,
        };
        let size = target.size_of(ty);
        let count = target.size_of(slot.slot_type()?).checked_div(size).filter(|&count| count > 0)?;
        (index.ty().bits() == target.pointer_bits()).then_some(Self { slot, ty, index, size, count })
    }

    /// The same address, or if that is outside the slot, one within it.
    fn within_slot(&self, builder: &Builder<'c>) -> Value<'c> {
        let ty = self.index.ty();
        let operands = [builder.freeze(self.index), ty.const_int((self.count - 1).into())];
        builder.element_address(self.ty, self.slot, builder.intrinsic("llvm.umin", &[ty], &operands))
    }
}
