//! Puts a small private array in registers where only a phi of its addresses keeps it in memory.
//!
//! LLVM leaves such a phi when it unrolls a loop that ends early, as that of an insertion sort does. A store through
//! it would be a scatter. With a `select` for each element it is a few blends, and SROA can take the array apart.

use inkwell::IntPredicate::EQ;

use crate::llvm::Opcode::{LLVMGetElementPtr, LLVMStore};
use crate::llvm::{Block, Builder, Function, Target, Value};

/// Past this many addresses, the blends cost more than a scatter.
const MAX_ADDRESSES: usize = 16;

/// Returns whether there was such a store.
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
        user.opcode() == Some(LLVMStore) && !user.is_atomic_or_volatile() && user.operand(0).is_some_and(fits)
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
