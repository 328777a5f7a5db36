//! Widens loads and stores.
//!
//! | The address is | The access becomes |
//! |---|---|
//! | Uniform | One scalar access |
//! | Strided by a few elements, or backwards by one | One wide access, and shuffles |
//! | Likely to be so | A test, and then the same or the next row |
//! | Anything else | A gather or a scatter |
//!
//! No byte of a buffer is written that no active work-item writes, and none is read outside the span of their reads.

use super::access::{Access, Pattern};
use super::batch::Batch;
use crate::llvm::Opcode::*;
use crate::llvm::{Value, VectorSupport};
use crate::passes::workgroups::private_memory::is_own_element;

/// How a wide access leaves the inactive lanes alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Masking {
    /// It need not.
    None,
    Instruction,
    /// A store writes back what was there, which only private memory allows.
    Blend,
}

impl<'c> Batch<'_, '_, 'c> {
    /// None if it must run lane by lane.
    pub fn widen_access(&self, instruction: Value<'c>) -> Option<Vec<Value<'c>>> {
        let access = Access::of(instruction, self.run.target)?;
        let elements = self.access_elements(access);
        Some(self.loaded_value(access, elements))
    }

    /// Makes the access. For a load, this and its helpers return a vector for each of its elements, or one for all
    /// if it is packed.
    fn access_elements(&self, access: Access<'c>) -> Vec<Value<'c>> {
        let instruction = access.instruction;
        let support = self.choice.support(access.element_size);
        let shape = self.shape(access.pointer);
        let otherwise = || self.access_off_stride(access, support);
        if let Some(pattern) = access.pattern(shape, support) {
            let address = self.strided(access.pointer);
            self.prefetch_for_next_batch(access, pattern, address.first);
            let contiguous = || self.access_contiguous(access, pattern, address.first, support);
            return self.builder.if_likely(address.holds, contiguous, otherwise);
        }

        self.report(instruction, if access.stored.is_some() { "is a scatter" } else { "is a gather" });
        let Some(stride) =
            shape.stride().filter(|_| self.is_always_full() && !access.has_instruction(support))
        else {
            return self.access_scattered(access, support);
        };
        let address = self.strided(access.pointer);
        self.builder.if_likely(address.holds, || self.access_spread(access, address.first, stride), otherwise)
    }

    fn is_full(&self) -> Value<'c> {
        self.are_equal(self.mask, self.mask.ty().const_int(1))
    }

    pub fn is_always_full(&self) -> bool {
        self.is_full() == self.flag(true)
    }

    /// For a strided address whose stride does not hold. If that is rare, short code matters more than quick code.
    fn access_off_stride(&self, access: Access<'c>, support: VectorSupport) -> Vec<Value<'c>> {
        if self.strided(access.pointer).fails_often {
            self.access_scattered(access, support)
        } else {
            self.loaded_elements(access, self.run_for_each_lane(access.instruction))
        }
    }

    /// Chooses the cheapest way to leave the inactive lanes alone.
    fn access_contiguous(
        &self,
        access: Access<'c>,
        pattern: Pattern,
        first: Value<'c>,
        support: VectorSupport,
    ) -> Vec<Value<'c>> {
        let dense = |masking| self.access_dense(access, pattern, first, masking);
        let is_store = access.stored.is_some();
        let has_cheap_mask = support.has_masked_access && self.choice.has_cheap_masks;
        if pattern == Pattern::Shared || has_cheap_mask {
            return dense(Masking::Instruction);
        }
        if let Pattern::Spaced(spacing) = pattern
            && is_store
            && pattern.has_gaps(access)
        {
            // On AMD's CPUs, one masked store takes longer than a store for each of its lanes.
            let spread = || self.access_spread(access, first, (spacing * access.element_size).into());
            return self.builder.if_likely(self.is_full(), spread, || dense(Masking::Instruction));
        }
        if pattern == Pattern::Spaced(1) && is_own_element(access.instruction) {
            return dense(if self.mask == self.occupied { Masking::None } else { Masking::Blend });
        }
        let is_full = self.is_full();
        if !support.has_masked_access {
            self.builder.if_likely(
                is_full,
                || dense(Masking::None),
                || self.access_off_stride(access, support),
            )
        } else if is_store || is_full.is_constant() {
            // AVX2's masked stores are slow, and its masked loads are not.
            self.builder.if_likely(is_full, || dense(Masking::None), || dense(Masking::Instruction))
        } else {
            dense(Masking::Instruction)
        }
    }

    fn access_dense(
        &self,
        access: Access<'c>,
        pattern: Pattern,
        first: Value<'c>,
        masking: Masking,
    ) -> Vec<Value<'c>> {
        let (builder, lanes) = (self.builder, self.lanes);
        let (start, spacing) = match pattern {
            Pattern::Shared => return self.access_shared(access, first),
            Pattern::Spaced(spacing) => (first, spacing),
            Pattern::Reversed => (self.element_at(access, first, 1 - i128::from(lanes)), 1),
        };
        let in_order = |vector| if pattern == Pattern::Reversed { self.reverse(vector) } else { vector };
        let lane_of =
            |position: u32| if position % spacing < access.count { position / spacing } else { lanes };
        let mask = (masking != Masking::None).then(|| {
            builder.shuffle(in_order(self.mask), self.mask.ty().zero(), (0..lanes * spacing).map(lane_of))
        });

        if let Some(elements) = self.stored_elements(access) {
            let data = in_order(self.to_memory(access, &elements, spacing));
            access.annotate(match mask {
                Some(mask) if masking == Masking::Blend => {
                    let old = builder.load(data.ty(), start, access.alignment());
                    self.store_blended(access, builder.select(mask, data, old), start)
                }
                Some(mask) => builder.masked_store(data, start, access.alignment(), mask),
                None if access.stored.is_some_and(|it| it.opcode() == Some(LLVMSelect)) => {
                    self.store_blended(access, data, start)
                }
                None => builder.store(data, start, access.alignment()),
            });
            return Vec::new();
        }
        let ty = access.element.vector(lanes * spacing);
        let data = match mask.filter(|_| masking == Masking::Instruction) {
            Some(mask) => access.annotate(builder.masked_load(start, access.alignment(), mask, ty.zero())),
            None if pattern.has_gaps(access) => self.load_with_gaps(access, start, spacing),
            None => access.annotate(builder.load(ty, start, access.alignment())),
        };
        self.of_memory(access, in_order(data), spacing)
    }

    /// Where `data` is partly what was there already, LLVM 22 would make a masked store, which is slow on AMD's CPUs.
    fn store_blended(&self, access: Access<'c>, data: Value<'c>, start: Value<'c>) -> Value<'c> {
        let needs_fence = !self.choice.has_cheap_masks && matches!(access.element.bits(), 32 | 64);
        self.builder.store(if needs_fence { self.fenced(data) } else { data }, start, access.alignment())
    }

    /// Reads the gaps between the lanes too, but not the one after the last, which may be past the buffer's end.
    /// So the second half of the data comes from a load that starts that much earlier.
    fn load_with_gaps(&self, access: Access<'c>, start: Value<'c>, spacing: u32) -> Value<'c> {
        let (half, gap) = (self.lanes / 2 * spacing, spacing - access.count);
        let [low, high] = [0, half - gap].map(|element| {
            let address = self.element_at(access, start, element.into());
            self.builder.load(access.element.vector(half), address, access.alignment())
        });
        let source =
            |position: u32| if position < half { position } else { (position + gap).min(2 * half - 1) };
        self.builder.shuffle(low, high, (0..2 * half).map(source))
    }

    /// The address, or the addresses, that many elements on.
    pub fn element_at(&self, access: Access<'c>, start: Value<'c>, element: i128) -> Value<'c> {
        let offset = self.offset_type(access.pointer).const_int(element * i128::from(access.element_size));
        if element == 0 { start } else { self.builder.offset_address(start, offset) }
    }

    /// Of several stores to one address, the last active lane's stays.
    fn access_shared(&self, access: Access<'c>, address: Value<'c>) -> Vec<Value<'c>> {
        let builder = self.builder;
        let Some(stored) = access.stored else {
            let loaded = builder.copy_of(access.instruction, &[address]);
            let parts = self.split(loaded).into_iter().map(|leaf| self.splat(leaf));
            return self.loaded_elements(access, parts.collect());
        };
        let bits = self.to_bits(self.mask);
        let after_last = builder.intrinsic("llvm.ctlz", &[bits.ty()], &[bits, self.flag(true)]);
        let last = self.with_constant(LLVMXor, after_last, self.lanes - 1);
        let mut scalars = self.parts(stored).into_iter().map(|part| builder.extract_lane(part, last));
        builder.copy_of(access.instruction, &[self.assemble(access.ty, &mut scalars), address]);
        Vec::new()
    }
}
