//! Lets a debugger print a kernel's variables at -O0.
//!
//! Without optimisation, LLVM's back ends follow only the variables whose addresses come from the stack frame. So
//! each stays in memory, and the frame holds the addresses of the parts of scratch in which the others are.

use super::private_memory::stack_slots;
use crate::device::work_item::Geometry;
use crate::llvm::{Builder, Function, Opcode, Value};

pub fn is_debuggable(kernel: Function) -> bool {
    kernel.has_flag("optnone") && kernel.debug_name().is_some()
}

/// SROA leaves a slot alone once its address has become a number.
pub fn keep_variables_in_memory(work_item: Function) {
    for (slot, _) in stack_slots(work_item).into_iter().filter(|(slot, _)| slot.is_described()) {
        let builder = Builder::before(slot.next_instruction().expect("an alloca does not end its block"));
        builder.cast(Opcode::LLVMPtrToInt, slot, builder.int_type(64));
    }
}

/// Slots in the frame of the work-group function, each with the parameter of the work-item function that it holds.
#[derive(Default)]
pub struct ScratchAddresses<'c>(Vec<(Value<'c>, Value<'c>)>);

impl<'c> ScratchAddresses<'c> {
    /// Makes the debug info of `work_item` look in the slots.
    pub fn new(work_item: Function<'c>, launcher: &Builder<'c>) -> Self {
        let mut slots = Vec::new();
        for part in [Geometry::LocalMemory, Geometry::BatchMemory] {
            let address = part.parameter_of(work_item);
            let slot = launcher.alloca(address.ty());
            address.find_variables_through(slot);
            slots.push((slot, address));
        }
        Self(slots)
    }

    /// Each region does this first.
    pub fn store_before(&self, position: Value<'c>) {
        for &(slot, address) in &self.0 {
            Builder::before(position).store_for_debugger(address, slot);
        }
    }
}
