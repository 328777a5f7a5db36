//! Finds the vectors that are better left *packed*: in the order of memory, each work-item's elements side by side.
//!
//! A `float4` is otherwise a vector for each of x, y, z and w, which takes a transposition at each load and store.
//! Code that treats all elements alike, such as `c[i] = a[i] * 2 + b[i]`, can do without. Its instructions form a
//! web, which is packed if that needs clearly fewer transpositions, at its edges, than its loads and stores would.

use std::collections::{HashMap, HashSet};

use super::access::Access;
use super::batch::{Batch, Widened};
use super::calls::is_lanewise_intrinsic;
use super::cost::frequency;
use crate::llvm::Opcode::*;
use crate::llvm::{Target, Type, Value};
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::{Shape, is_division};

/// The instructions that take and give packed vectors.
pub fn packed_instructions<'c>(divergence: &Divergence<'c>, target: Target) -> HashSet<Value<'c>> {
    let mut candidates = Vec::new();
    for (number, block) in divergence.blocks.iter().enumerate() {
        let can_be_packed =
            |&it: &Value<'c>| divergence.shape(it) == Shape::Varying && is_elementwise(it, target);
        candidates
            .extend(block.instructions().filter(can_be_packed).map(|it| (it, frequency(divergence, number))));
    }
    let frequencies: HashMap<_, _> = candidates.iter().copied().collect();
    let (mut packed, mut seen) = (HashSet::new(), HashSet::new());
    for (start, _) in candidates {
        let mut web = Vec::from_iter(seen.insert(start).then_some(start));
        let (mut next, mut gain, mut loss) = (0, 0, 0);
        let mut inputs = HashSet::new();
        while let Some(&member) = web.get(next) {
            next += 1;
            let vectors = Vec::from_iter(member.operands().filter(|operand| operand.ty().lanes().is_some()));
            let neighbours = vectors.iter().copied().chain(member.users());
            web.extend(neighbours.filter(|it| frequencies.contains_key(it) && seen.insert(*it)));

            let needs_packing = |&&operand: &&Value<'c>| {
                divergence.shape(operand) == Shape::Varying
                    && !frequencies.contains_key(&operand)
                    && splatted_scalar(operand).is_none()
                    && inputs.insert(operand)
            };
            let is_unpacked = member.users().any(|user| !frequencies.contains_key(&user));
            loss += frequencies[&member]
                * (vectors.iter().filter(needs_packing).count() as u64 + u64::from(is_unpacked));
            let access = Access::of(member, target);
            // A `uchar4` is moved as one integer, and shifts widen its bytes as cheaply as shuffles would.
            let is_transposed = access.is_some_and(|it| it.count > 1 || !is_converted(it));
            gain += frequencies[&member] * u64::from(is_transposed);
        }
        if 2 * gain > 3 * loss {
            packed.extend(web);
        }
    }
    packed
}

/// Whether `instruction` works on vectors of 4, 8 or 16 elements, and treats those alike.
fn is_elementwise(instruction: Value, target: Target) -> bool {
    let has_fitting_size = |ty: Type| matches!(ty.lanes(), Some(4 | 8 | 16));
    match instruction.opcode() {
        Some(LLVMLoad | LLVMStore) => {
            Access::of(instruction, target).is_some_and(|it| has_fitting_size(it.ty))
        }
        _ if !has_fitting_size(instruction.ty()) => false,
        Some(LLVMPHI | LLVMSelect | LLVMFreeze) => true,
        Some(LLVMCall) => is_lanewise_intrinsic(instruction),
        _ => instruction.is_lanewise() && !is_division(instruction),
    }
}

/// Whether what `access` moves is converted to another type at once, or has just been.
fn is_converted(access: Access) -> bool {
    let is_cast = |value: Value| value.is_lanewise() && value.operands().count() == 1;
    access
        .stored
        .map_or_else(|| access.instruction.users().all(is_cast), |it| it.block().is_some() && is_cast(it))
}

/// The scalar that is in all elements of `vector`, in the form that LLVM gives a splat.
fn splatted_scalar(vector: Value) -> Option<Value> {
    let is_splat =
        vector.opcode() == Some(LLVMShuffleVector) && vector.shuffle_mask().iter().all(|&it| it == Some(0));
    let source = vector.operand(0).filter(|source| is_splat && source.opcode() == Some(LLVMInsertElement))?;
    source.operand(1).filter(|_| source.operand(2).is_some_and(Value::is_null))
}

impl<'c> Batch<'_, '_, 'c> {
    pub fn is_packed(&self, instruction: Value<'c>) -> bool {
        self.packed_instructions.contains(&instruction)
    }

    /// The vectors that stand for `operand` in `user`: one if that is packed, and otherwise its [`Self::parts`].
    pub fn parts_for(&self, user: Value<'c>, operand: Value<'c>) -> Vec<Value<'c>> {
        if !self.is_packed(user) {
            return self.parts(operand);
        }
        let Some(count) = operand.ty().lanes() else {
            return vec![self.repeat_lanes(self.vector(operand), user.ty())];
        };
        vec![if let Some(Widened::Packed(vector)) = self.values.get(&operand) {
            *vector
        } else if let Some(uniform) = self.uniform(operand) {
            self.pick(uniform, (0..count * self.lanes).map(|position| position % count))
        } else if let Some(scalar) = splatted_scalar(operand) {
            self.repeat_lanes(self.vector(scalar), operand.ty())
        } else {
            self.interleave(&self.parts(operand), count)
        }]
    }

    /// Each lane of `vector`, once for each element of a packed `ty`.
    pub fn repeat_lanes(&self, vector: Value<'c>, ty: Type<'c>) -> Value<'c> {
        let count = ty.lanes().expect("only vectors are packed");
        self.pick(vector, (0..count * self.lanes).map(|position| position / count))
    }

    /// What stands for a varying `instruction` whose widened form has given `vectors`.
    pub fn varying(&self, instruction: Value<'c>, vectors: Vec<Value<'c>>) -> Widened<'c> {
        match vectors[..] {
            [vector] if self.is_packed(instruction) => Widened::Packed(vector),
            _ => Widened::Varying(vectors),
        }
    }
}
