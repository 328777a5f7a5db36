//! Stack slots that hold pointers. Unoptimised code keeps every pointer variable in an `alloca`, so an
//! analysis of pointers must follow them from the stores to the loads.

use crate::llvm::{Call, Opcode, Value};

/// The `alloca` that `address` points into, looking through `getelementptr` and `addrspacecast`.
pub fn slot_at(mut address: Value) -> Option<Value> {
    // On AMDGPU, clang casts each `alloca` to the generic address space.
    while matches!(address.opcode()?, Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast) {
        let base = address.operand(0)?;
        // Unreachable code may compute an address from itself.
        if base == address {
            return None;
        }
        address = base;
    }
    address.slot_type().is_some().then_some(address)
}

/// The accesses to an `alloca` that holds only pointers, and whose address does not escape. It is a pointer
/// variable, or a private array of pointers.
pub struct PointerSlot<'c> {
    pub stores: Vec<Value<'c>>,
    pub loads: Vec<Value<'c>>,
}

impl<'c> PointerSlot<'c> {
    /// `None` if `slot` has any other use.
    pub fn of(slot: Value<'c>) -> Option<Self> {
        let mut accesses = Self { stores: Vec::new(), loads: Vec::new() };
        let mut worklist = vec![slot];
        while let Some(address) = worklist.pop() {
            for user in address.users() {
                match user.opcode()? {
                    Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast => worklist.push(user),
                    Opcode::LLVMLoad if is_pointer(user) => accesses.loads.push(user),
                    Opcode::LLVMStore => {
                        let stored = user.operand(0)?;
                        // If the address itself is stored, it escapes.
                        if stored == address || !is_pointer(stored) {
                            return None;
                        }
                        accesses.stores.push(user);
                    }
                    _ => {
                        let call = user.as_call()?;
                        if !call.is_lifetime_marker() && !is_zeroing_memset(call) {
                            return None;
                        }
                    }
                }
            }
        }
        Some(accesses)
    }

    /// Every pointer that the slot may hold, other than null.
    pub fn contents(&self) -> Vec<Value<'c>> {
        self.stores.iter().filter_map(|store| store.operand(0)).collect()
    }
}

fn is_pointer(value: Value) -> bool {
    value.ty().address_space().is_some()
}

fn is_zeroing_memset(call: Call) -> bool {
    call.callee().raw_name().starts_with(b"llvm.memset") && call.arguments()[1].as_const_int() == Some(0)
}
