//! Between the value of a load or a store, the vectors of its elements, and their order in memory.

use super::access::Access;
use super::batch::Batch;
use crate::llvm::{Type, Value};

impl<'c> Batch<'_, '_, 'c> {
    /// The result of an access that has read `elements`.
    pub fn loaded_value(&self, access: Access<'c>, elements: Vec<Value<'c>>) -> Vec<Value<'c>> {
        // As for `run_for_each_lane`, a load that is unused has no result.
        if !access.instruction.is_used() {
            Vec::new()
        } else if self.is_packed(access.instruction) {
            let count = access.ty.lanes().expect("only vectors are packed");
            vec![self.builder.bitcast(elements[0], access.ty.element().vector(count * self.lanes))]
        } else {
            self.retype(elements, access.element, access.ty)
        }
    }

    /// What a store writes, as vectors of the access's elements.
    pub fn stored_elements(&self, access: Access<'c>) -> Option<Vec<Value<'c>>> {
        let parts = self.parts_for(access.instruction, access.stored?);
        Some(if self.is_packed(access.instruction) {
            // The fourth element of a `uchar3` is poison, and must not spread to the others.
            vec![
                self.builder
                    .bitcast(self.builder.freeze(parts[0]), access.element.vector(access.count * self.lanes)),
            ]
        } else {
            self.retype(parts, access.ty, access.element)
        })
    }

    /// The same for the `parts` of what a load has read.
    pub fn loaded_elements(&self, access: Access<'c>, parts: Vec<Value<'c>>) -> Vec<Value<'c>> {
        let elements = self.retype(parts, access.ty, access.element);
        if self.is_transposed(access) || elements.is_empty() {
            elements
        } else {
            vec![self.interleave(&elements, access.count)]
        }
    }

    fn is_transposed(&self, access: Access<'c>) -> bool {
        access.count == 1 || !self.is_packed(access.instruction)
    }

    /// From an access's elements to the order of memory, where lanes are `spacing` apart.
    pub fn to_memory(&self, access: Access<'c>, elements: &[Value<'c>], spacing: u32) -> Value<'c> {
        if self.is_transposed(access) { self.interleave(elements, spacing) } else { elements[0] }
    }

    pub fn of_memory(&self, access: Access<'c>, data: Value<'c>, spacing: u32) -> Vec<Value<'c>> {
        if self.is_transposed(access) { self.deinterleave(data, access.count, spacing) } else { vec![data] }
    }

    /// Between a value's own parts and the elements that hold it in memory.
    fn retype(&self, parts: Vec<Value<'c>>, from: Type<'c>, to: Type<'c>) -> Vec<Value<'c>> {
        if parts.is_empty() || from.element() == to.element() {
            parts
        } else if from.bits() == to.bits() {
            self.regroup(parts, to).expect("one is an integer that holds all of the other")
        } else {
            vec![self.builder.resize(parts[0], to.vector(self.lanes), false)]
        }
    }
}
