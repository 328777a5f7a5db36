//! A batch's private memory: its work-items' arrays, and their values that live across barriers.
//!
//! Each object has a copy for each lane, side by side, so that vector code loads a value with one instruction.

use super::layout::{Layout, round_up};
use crate::device::work_item::Geometry;
use crate::llvm::{Builder, Function, Opcode, Target, Type, Value};

pub struct PrivateMemory<'a, 'c> {
    pub layout: Layout,
    work_item: Function<'c>,
    lanes: u32,
    target: Target<'a>,
}

/// One object in [`PrivateMemory`].
#[derive(Clone, Copy)]
pub struct Field {
    offset: u64,
    /// From one lane's copy to the next.
    stride: u64,
    pub alignment: u32,
}

/// The alignment of a cache line, and of the widest vector.
const LINE: u32 = 64;

impl<'a, 'c> PrivateMemory<'a, 'c> {
    pub fn new(work_item: Function<'c>, lanes: u32, target: Target<'a>) -> Self {
        Self { layout: Layout::new(work_item.has_flag("sanitize_address")), work_item, lanes, target }
    }

    pub fn add_value(&mut self, ty: Type) -> Field {
        self.add(self.target.size_of(ty), self.target.alignment_of(ty), Layout::add)
    }

    fn add(&mut self, size: u64, alignment: u32, place: fn(&mut Layout, u64, u32) -> u64) -> Field {
        let stride = round_up(size, alignment);
        let all_lanes = stride.saturating_mul(self.lanes.into());
        let vector_alignment =
            if self.lanes > 1 { all_lanes.min(LINE.into()).next_power_of_two() } else { 1 };
        Field {
            offset: place(&mut self.layout, all_lanes, alignment.max(vector_alignment as u32)),
            stride,
            alignment,
        }
    }

    /// The address of this work-item's copy, in terms of the work-item function's parameters.
    pub fn address(&self, builder: &Builder<'c>, field: Field) -> Value<'c> {
        let size = builder.int_type(self.target.pointer_bits());
        let lane = builder.resize(Geometry::Lane.parameter_of(self.work_item), size, false);
        let from_first = builder.binary(Opcode::LLVMMul, lane, size.const_int(field.stride.into()));
        let batch = Geometry::BatchMemory.parameter_of(self.work_item);
        builder.offset_address(builder.offset_address(batch, size.const_int(field.offset.into())), from_first)
    }

    /// Moves the function's stack slots here.
    pub fn take_stack_slots(&mut self) {
        let markers = Vec::from_iter(self.work_item.calls_made().filter(|call| call.is_lifetime_marker()));
        for marker in markers {
            marker.erase();
        }
        let builder = Builder::before(self.work_item.instructions().next().expect("it has a body"));
        let slots = stack_slots(self.work_item);
        let mut addresses = Vec::new();
        for &(slot, ty) in &slots {
            let field = self.add(self.target.size_of(ty), slot.alignment(), Layout::add_guarded);
            addresses.push(self.address(&builder, field));
        }
        for ((slot, _), address) in slots.into_iter().zip(addresses) {
            slot.replace_all_uses_with(address);
            slot.erase();
        }
    }
}

/// The `alloca`s of a fixed size, with their types.
pub fn stack_slots(function: Function) -> Vec<(Value, Type)> {
    function.instructions().filter_map(|instruction| Some((instruction, instruction.slot_type()?))).collect()
}
