//! What code does with a pointer, followed through arithmetic, local variables and calls.

use std::collections::HashSet;

use super::origin::cast_destination;
use crate::llvm::{AttributeKind, Call, Memory, Opcode, Value};

/// In order: each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
    /// The pointer goes where it cannot be followed, so anything may happen to what it points to.
    Escape,
}

/// A stack slot that holds nothing but pointers, and whose address goes nowhere: a pointer variable in
/// unoptimised code, or a private array of them.
pub struct PointerSlot<'c> {
    pub stores: Vec<Value<'c>>,
    pub loads: Vec<Value<'c>>,
}

/// The stack slot that `address` is a place in, if it plainly is one.
pub fn slot_at(mut address: Value) -> Option<Value> {
    // AMDGPU casts each slot to the generic space.
    while matches!(address.opcode()?, Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) {
        // Unreachable code may compute an address from itself.
        address = address.operand(0).filter(|&base| base != address)?;
    }
    address.slot_type().map(|_| address)
}

impl<'c> PointerSlot<'c> {
    pub fn of(slot: Value<'c>) -> Option<Self> {
        let is_pointer = |value: Value| value.ty().address_space().is_some();
        let (mut stores, mut loads, mut pending) = (Vec::new(), Vec::new(), vec![slot]);
        while let Some(address) = pending.pop() {
            for user in address.users() {
                match user.opcode()? {
                    Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast => pending.push(user),
                    Opcode::LLVMLoad if is_pointer(user) => loads.push(user),
                    Opcode::LLVMStore
                        if user.operand(0).is_some_and(|it| it != address && is_pointer(it)) =>
                    {
                        stores.push(user)
                    }
                    _ if user
                        .as_call()
                        .is_some_and(|call| call.is_lifetime_marker() || writes_nulls(call)) => {}
                    _ => return None,
                }
            }
        }
        Some(Self { stores, loads })
    }

    /// All that the slot may hold, beside null.
    pub fn contents(&self) -> Vec<Value<'c>> {
        self.stores.iter().filter_map(|store| store.operand(0)).collect()
    }
}

fn writes_nulls(call: Call) -> bool {
    call.callee().raw_name().starts_with(b"llvm.memset") && call.arguments()[1].as_const_int() == Some(0)
}

/// Finds the pointers that are used for no more than some kind of access.
pub struct AccessCheck<'c> {
    limit: Access,
    /// What earlier queries found to be within the limit, so that shared helpers are read once.
    cleared: HashSet<Value<'c>>,
}

impl<'c> AccessCheck<'c> {
    pub fn at_most(limit: Access) -> Self {
        Self { limit, cleared: HashSet::new() }
    }

    pub fn holds_for(&mut self, pointer: Value<'c>) -> bool {
        let mut walk = Walk { pending: vec![pointer], seen: HashSet::new(), seen_slots: HashSet::new() };
        while let Some(pointer) = walk.pending.pop() {
            if self.cleared.contains(&pointer) || !walk.seen.insert(pointer) {
                continue;
            }
            if pointer.users().any(|user| walk.follow(pointer, user) > self.limit) {
                return false;
            }
        }
        self.cleared.extend(walk.seen);
        true
    }
}

struct Walk<'c> {
    /// Values that may hold the pointer, and whose users are still to be seen.
    pending: Vec<Value<'c>>,
    seen: HashSet<Value<'c>>,
    seen_slots: HashSet<Value<'c>>,
}

impl<'c> Walk<'c> {
    /// What `user` itself does with `pointer`. Where it passes the pointer on, that is queued.
    fn follow(&mut self, pointer: Value<'c>, user: Value<'c>) -> Access {
        use Opcode::*;
        match user.opcode() {
            // Such a load expects the memory to change.
            Some(LLVMLoad) if user.is_atomic_or_volatile() => Access::Write,
            Some(LLVMLoad | LLVMICmp) => Access::Read,
            Some(LLVMStore) if user.operand(0) == Some(pointer) => self.follow_store(user),
            Some(LLVMStore) => Access::Write,
            Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) if !user.operands().skip(1).any(|it| it == pointer) => {
                Access::Write
            }
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMPHI | LLVMSelect | LLVMFreeze) => {
                self.pending.push(user);
                Access::Read
            }
            Some(LLVMRet) => self.follow_return(user),
            _ if is_in_compiler_list(user) => Access::Read,
            _ => user.as_call().map_or(Access::Escape, |call| self.follow_call(pointer, call)),
        }
    }

    fn follow_store(&mut self, store: Value<'c>) -> Access {
        let Some(slot) = store.operand(1).and_then(slot_at) else { return Access::Escape };
        if self.seen_slots.insert(slot) {
            let Some(slot) = PointerSlot::of(slot) else { return Access::Escape };
            self.pending.extend(slot.loads);
        }
        Access::Read
    }

    fn follow_return(&mut self, ret: Value<'c>) -> Access {
        let function = ret.parent_function().expect("a return is inside a function");
        if function.is_address_taken() {
            return Access::Escape;
        }
        self.pending.extend(function.calls().map(Call::value));
        Access::Read
    }

    fn follow_call(&mut self, pointer: Value<'c>, call: Call<'c>) -> Access {
        let mut strongest = Access::Read;
        for (index, argument) in (0..).zip(call.arguments()) {
            if argument == pointer {
                strongest = strongest.max(self.follow_argument(call, index));
            }
        }
        strongest
    }

    fn follow_argument(&mut self, call: Call<'c>, index: u32) -> Access {
        let Some(callee) = call.target() else { return Access::Escape };
        let name = callee.raw_name();
        let is_copied = call.has_argument_attribute(index, AttributeKind::named("byval"));
        if is_copied || call.is_lifetime_marker() || name == b"printf" {
            Access::Read
        } else if name.starts_with(b"llvm.mem") {
            if index == 0 { Access::Write } else { Access::Read }
        } else if cast_destination(&name).is_some() {
            self.pending.push(call.value());
            Access::Read
        } else if callee.is_declaration() {
            let gives_number = call.ty().bits() != 0;
            if gives_number && call.memory() != Memory::ReadWrite { Access::Read } else { Access::Escape }
        } else if let Some(parameter) = callee.parameters().nth(index as usize) {
            self.pending.push(parameter);
            Access::Read
        } else {
            Access::Escape
        }
    }
}

/// Whether `user` is a constant that only a list such as `llvm.compiler.used` holds.
fn is_in_compiler_list(user: Value) -> bool {
    let is_list = |holder: Value| holder.as_symbol().is_some_and(|symbol| symbol.is_reserved());
    user.is_constant() && user.as_symbol().is_none() && user.final_users().all(is_list)
}
