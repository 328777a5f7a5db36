//! Finds out whether a pointer is only read through, is also written through, or escapes. This is like
//! LLVM's capture tracking, but it also follows the pointer through stack slots, calls and returns.

use std::collections::HashSet;

use super::origin::cast_destination;
pub use super::pointer_slots::{PointerSlot, slot_at};
use crate::llvm::{AttributeKind, Call, Memory, Opcode, Value};

/// Ordered from the weakest to the strongest. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
    /// The pointer goes where it cannot be followed, so anything may happen to what it points to.
    Escape,
}

/// Tests whether pointers are used for no more than one kind of [`Access`].
pub struct AccessCheck<'c> {
    limit: Access,
    /// The values that earlier queries found to be within the limit. A function that many pointers are
    /// passed to is therefore walked only once.
    known_within_limit: HashSet<Value<'c>>,
}

impl<'c> AccessCheck<'c> {
    pub fn at_most(limit: Access) -> Self {
        Self { limit, known_within_limit: HashSet::new() }
    }

    /// Whether every use of `pointer`, and of each pointer derived from it, is within the limit.
    pub fn holds_for(&mut self, pointer: Value<'c>) -> bool {
        let mut walk = UseWalk { worklist: vec![pointer], visited_slots: HashSet::new() };
        let mut visited = HashSet::new();
        while let Some(derived) = walk.worklist.pop() {
            if self.known_within_limit.contains(&derived) || !visited.insert(derived) {
                continue;
            }
            for user in derived.users() {
                if walk.visit_user(derived, user) > self.limit {
                    return false;
                }
            }
        }
        self.known_within_limit.extend(visited);
        true
    }
}

/// Each `visit` method returns the access that a user makes itself. If the user passes the pointer on, the
/// method adds the values that receive it to the worklist.
struct UseWalk<'c> {
    /// Values that may hold the pointer, and whose users are still to be visited.
    worklist: Vec<Value<'c>>,
    visited_slots: HashSet<Value<'c>>,
}

impl<'c> UseWalk<'c> {
    fn visit_user(&mut self, pointer: Value<'c>, user: Value<'c>) -> Access {
        use Opcode::*;
        match user.opcode() {
            // Such a load expects that something else writes the memory.
            Some(LLVMLoad) if user.is_atomic_or_volatile() => Access::Write,
            Some(LLVMLoad | LLVMICmp) => Access::Read,
            Some(LLVMStore) if user.operand(0) == Some(pointer) => self.visit_store_of_pointer(user),
            Some(LLVMStore) => Access::Write,
            Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) => {
                // The first operand is the address, and the others are values.
                let is_used_as_value = user.operands().skip(1).any(|operand| operand == pointer);
                if is_used_as_value { Access::Escape } else { Access::Write }
            }
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMPHI | LLVMSelect | LLVMFreeze) => {
                self.worklist.push(user);
                Access::Read
            }
            Some(LLVMRet) => self.visit_return(user),
            _ if is_only_in_llvm_lists(user) => Access::Read,
            _ => match user.as_call() {
                Some(call) => self.visit_call(pointer, call),
                None => Access::Escape,
            },
        }
    }

    /// A pointer that is stored to a [`PointerSlot`] may come back from any load of that slot.
    fn visit_store_of_pointer(&mut self, store: Value<'c>) -> Access {
        let Some(slot) = store.operand(1).and_then(slot_at) else { return Access::Escape };
        if self.visited_slots.insert(slot) {
            let Some(accesses) = PointerSlot::of(slot) else { return Access::Escape };
            self.worklist.extend(accesses.loads);
        }
        Access::Read
    }

    fn visit_return(&mut self, ret: Value<'c>) -> Access {
        let function = ret.parent_function().expect("a return is inside a function");
        if function.is_address_taken() {
            return Access::Escape;
        }
        self.worklist.extend(function.calls().map(Call::value));
        Access::Read
    }

    fn visit_call(&mut self, pointer: Value<'c>, call: Call<'c>) -> Access {
        let mut strongest = Access::Read;
        for (index, argument) in (0..).zip(call.arguments()) {
            if argument == pointer {
                strongest = strongest.max(self.visit_argument(call, index));
            }
        }
        strongest
    }

    fn visit_argument(&mut self, call: Call<'c>, index: u32) -> Access {
        let Some(callee) = call.target() else { return Access::Escape };
        let name = callee.raw_name();
        let is_copied = call.has_argument_attribute(index, AttributeKind::named("byval"));
        if is_copied || name.starts_with(b"llvm.lifetime.") || name == b"printf" {
            return Access::Read;
        }
        // `llvm.memcpy`, `llvm.memmove` and `llvm.memset` write only through their first argument.
        if name.starts_with(b"llvm.mem") {
            return if index == 0 { Access::Write } else { Access::Read };
        }
        // `to_global`, `to_local` and `to_private` return their argument.
        if cast_destination(&name).is_some() {
            self.worklist.push(call.value());
            return Access::Read;
        }
        if callee.is_declaration() {
            // A function that writes no memory can pass the pointer on only through its result.
            let returns_number = call.ty().bits() != 0;
            let may_write = call.memory() == Memory::ReadWrite;
            return if returns_number && !may_write { Access::Read } else { Access::Escape };
        }
        // A variadic argument has no parameter to follow.
        let Some(parameter) = callee.parameters().nth(index as usize) else { return Access::Escape };
        self.worklist.push(parameter);
        Access::Read
    }
}

/// Whether `user` is a constant that is used only by lists such as `llvm.compiler.used`.
fn is_only_in_llvm_lists(user: Value) -> bool {
    let is_list = |holder: Value| holder.as_symbol().is_some_and(|symbol| symbol.is_reserved());
    user.is_constant() && user.as_symbol().is_none() && user.final_users().all(is_list)
}
