//! The loads and stores whose lanes are too far apart for one wide access.

use super::access::Access;
use super::batch::Batch;
use crate::llvm::Opcode::*;
use crate::llvm::{Value, VectorSupport};

/// How many of the instructions behind an address may be repeated for each lane.
const MAX_REPEATED_STEPS: u32 = 4;

impl<'c> Batch<'_, '_, 'c> {
    /// One scalar access for each lane, all of which are active.
    pub fn access_spread(&self, access: Access<'c>, first: Value<'c>, stride: i64) -> Vec<Value<'c>> {
        let offset = |lane: u32| self.offset_type(first).const_int(i128::from(lane) * i128::from(stride));
        let pointers = (0..self.lanes).map(|lane| self.builder.offset_address(first, offset(lane)));
        self.access_each_vector(access, pointers.collect())
    }

    pub fn access_scattered(&self, access: Access<'c>, support: VectorSupport) -> Vec<Value<'c>> {
        let (builder, alignment) = (self.builder, access.alignment());
        let (mut pointers, mut mask) = (self.vector(access.pointer), self.mask);
        let moves_whole_vectors = access.count >= 4 && access.count.is_power_of_two();
        if moves_whole_vectors || !access.has_instruction(support) {
            if self.is_always_full() && access.count.is_power_of_two() {
                return self
                    .access_each_vector(access, self.lane_addresses(access.pointer, MAX_REPEATED_STEPS));
            }
            // The back end would branch around each lane's access. Inactive lanes use a spare slot instead.
            let spare = self.buffer(access.element.vector(access.count), usize::MAX);
            let spare = builder.cast(LLVMAddrSpaceCast, spare, access.pointer.ty());
            pointers = builder.select(mask, pointers, self.splat(spare));
            mask = mask.ty().const_int(1);
        }
        if moves_whole_vectors {
            return self.access_each_vector(access, self.split(pointers));
        }
        let addresses_of = |element: u32| self.element_at(access, pointers, element.into());
        if let Some(elements) = self.stored_elements(access) {
            for (element, data) in (0..).zip(elements) {
                builder.masked_scatter(data, addresses_of(element), alignment, mask);
            }
            return Vec::new();
        }
        let zero = access.element.vector(self.lanes).zero();
        let gather = |element| builder.masked_gather(addresses_of(element), alignment, mask, zero);
        (0..access.count).map(gather).collect()
    }

    /// Each lane's address as a scalar.
    ///
    /// The last steps of the address are repeated for each lane, where they cost nothing as an addressing mode.
    /// What they start from is narrower than the address, or the same in each iteration of a loop.
    fn lane_addresses(&self, value: Value<'c>, steps: u32) -> Vec<Value<'c>> {
        let builder = self.builder;
        let varying = Vec::from_iter(value.operands().filter(|&operand| self.uniform(operand).is_none()));
        if let (Some(LLVMGetElementPtr | LLVMSExt | LLVMZExt), &[source]) = (value.opcode(), &varying[..])
            && steps > 0
        {
            let repeat = |lane| {
                let operands = value.operands().map(|operand| self.uniform(operand).unwrap_or(lane));
                builder.copy_of(value, &Vec::from_iter(operands))
            };
            return self.lane_addresses(source, steps - 1).into_iter().map(repeat).collect();
        }
        self.split(self.vector(value))
    }

    /// One access for each lane's vector, and a transposition.
    fn access_each_vector(&self, access: Access<'c>, pointers: Vec<Value<'c>>) -> Vec<Value<'c>> {
        let (builder, count) = (self.builder, access.count);
        if let Some(elements) = self.stored_elements(access) {
            let data = self.to_memory(access, &elements, count);
            for (lane, pointer) in (0..).zip(pointers) {
                let own = match count {
                    1 => builder.extract_lane(data, builder.i32(lane)),
                    _ => self.pick(data, lane * count..(lane + 1) * count),
                };
                access.annotate(builder.store(own, pointer, access.alignment()));
            }
            return Vec::new();
        }
        let ty = if count == 1 { access.element } else { access.element.vector(count) };
        let loads = pointers
            .into_iter()
            .map(|pointer| access.annotate(builder.load(ty, pointer, access.alignment())));
        let loads = Vec::from_iter(loads);
        let data = if count == 1 { builder.gather(&loads) } else { self.concatenate(&loads) };
        self.of_memory(access, data, count)
    }
}
