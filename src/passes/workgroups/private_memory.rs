//! A batch's private memory: its work-items' arrays, and their values that live across barriers.
//!
//! Each object has a copy for each lane, side by side, so that vector code loads a value with one instruction.

use super::interleaving::Array;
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
    alignment: u32,
}

/// The alignment of a cache line, and of the widest vector.
const LINE: u32 = 64;

impl<'a, 'c> PrivateMemory<'a, 'c> {
    pub fn new(work_item: Function<'c>, lanes: u32, target: Target<'a>) -> Self {
        Self { layout: Layout::new(work_item.has_flag("sanitize_address")), work_item, lanes, target }
    }

    pub fn has_one_lane(&self) -> bool {
        self.lanes == 1
    }

    pub fn add_value(&mut self, ty: Type) -> Field {
        self.add(self.target.size_of(ty), self.target.alignment_of(ty), Layout::add)
    }

    fn add(&mut self, size: u64, alignment: u32, place: fn(&mut Layout, u64, u32) -> u64) -> Field {
        let stride = round_up(size, alignment);
        // AddressSanitizer guards the padding after a single copy.
        let all_lanes = if self.has_one_lane() { size } else { stride.saturating_mul(self.lanes.into()) };
        let vector_alignment =
            if self.lanes > 1 { all_lanes.min(LINE.into()).next_power_of_two() } else { 1 };
        Field {
            offset: place(&mut self.layout, all_lanes, alignment.max(vector_alignment as u32)),
            stride,
            alignment,
        }
    }

    /// The address of this work-item's copy, in terms of the work-item function's parameters.
    fn address(&self, builder: &Builder<'c>, field: Field) -> Value<'c> {
        let size = builder.int_type(self.target.pointer_bits());
        let lane = builder.resize(Geometry::Lane.parameter_of(self.work_item), size, false);
        let from_first = builder.binary(Opcode::LLVMMul, lane, size.const_int(field.stride.into()));
        let batch = Geometry::BatchMemory.parameter_of(self.work_item);
        builder.offset_address(builder.offset_address(batch, size.const_int(field.offset.into())), from_first)
    }

    /// Loads this work-item's copy of a value.
    pub fn load(&self, builder: &Builder<'c>, field: Field, ty: Type<'c>) -> Value<'c> {
        mark_own(builder.load(ty, self.address(builder, field), field.alignment))
    }

    pub fn store(&self, builder: &Builder<'c>, field: Field, value: Value<'c>) {
        mark_own(builder.store(value, self.address(builder, field), field.alignment));
    }

    /// Moves the function's stack slots here.
    pub fn take_stack_slots(&mut self) {
        let markers = Vec::from_iter(self.work_item.calls_made().filter(|call| call.is_lifetime_marker()));
        for marker in markers {
            marker.erase();
        }
        for (slot, ty) in stack_slots(self.work_item) {
            let field = self.add(self.target.size_of(ty), slot.alignment(), Layout::add_guarded);
            let array = Array::of(slot, self.target).filter(|_| self.lanes > 1);
            let builder = Builder::before(slot);
            let address = match array.and_then(|array| Some((array.element_accesses()?, array.element_size)))
            {
                Some((accesses, element_size)) => self.interleave(&builder, field, &accesses, element_size),
                None => self.address(&builder, field),
            };
            if self.has_one_lane() {
                slot.move_variables_to(Geometry::BatchMemory.parameter_of(self.work_item), field.offset);
            }
            slot.replace_all_uses_with(address);
            slot.erase();
        }
    }

    /// Returns the address that stands for the array in all lanes. Each access turns its distance from that into
    /// the real address.
    fn interleave(
        &self,
        entry: &Builder<'c>,
        field: Field,
        accesses: &[(Value<'c>, usize)],
        element_size: u32,
    ) -> Value<'c> {
        let size = entry.int_type(self.target.pointer_bits());
        let start = entry.offset_address(
            Geometry::BatchMemory.parameter_of(self.work_item),
            size.const_int(field.offset.into()),
        );
        let own_first = self.address(entry, Field { stride: element_size.into(), ..field });
        for &(access, position) in accesses {
            let builder = Builder::before(access);
            let as_integer = |pointer| builder.cast(Opcode::LLVMPtrToInt, pointer, size);
            let pointer = access.operand(position).expect("it has an address");
            let distance = builder.binary(Opcode::LLVMSub, as_integer(pointer), as_integer(start));
            let spread = builder.binary(Opcode::LLVMMul, distance, size.const_int(self.lanes.into()));
            access.set_operand(position, builder.offset_address(own_first, spread));
            access.set_alignment(element_size);
            mark_own(access);
        }
        start
    }
}

/// The metadata of an access to an element beside which each lane of the batch has its own, active or not.
const OWN_ELEMENT: &str = "ocl.own_element";

fn mark_own(access: Value) -> Value {
    access.set_empty_metadata(OWN_ELEMENT);
    access
}

/// Whether vector code may make this access for inactive lanes too. No other thread can see that.
pub fn is_own_element(access: Value) -> bool {
    access.metadata(OWN_ELEMENT).is_some()
}

/// The `alloca`s of a fixed size, with their types.
pub fn stack_slots(function: Function) -> Vec<(Value, Type)> {
    function.instructions().filter_map(|instruction| Some((instruction, instruction.slot_type()?))).collect()
}
