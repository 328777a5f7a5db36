//! The values of a whole batch, while its function is being written.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use inkwell::IntPredicate::{EQ, NE};

use super::choice::Choice;
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::pass_api::Run;
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::Shape;

/// What stands for a value of the scalar function.
#[derive(Clone)]
pub enum Widened<'c> {
    Uniform(Value<'c>),
    Strided(Strided<'c>),
    /// A vector for each of its [`leaves`].
    Varying(Vec<Value<'c>>),
    /// One vector with each lane's elements side by side. See [`packing`](super::packing).
    Packed(Value<'c>),
}

/// LLVM deletes the forms that nothing uses, and sinks those that only a rare path does.
#[derive(Clone, Copy)]
pub struct Strided<'c> {
    /// What the stride gives for lane 0, even if that is not active. It is poison only if all lanes are.
    pub first: Value<'c>,
    /// Whether each active lane has `first + lane * stride`.
    pub holds: Value<'c>,
    /// Each lane's real distance from `first`. Adding a uniform value keeps it, so it need not go round a loop.
    pub offsets: Value<'c>,
    pub vector: Value<'c>,
    /// The stride may fail for every batch, as that of `i ^ j` does for a small `j`, and not only at an edge.
    pub fails_often: bool,
}

pub struct Batch<'a, 'm, 'c> {
    pub run: &'a Run<'a, 'm>,
    pub choice: &'a Choice,
    pub divergence: &'a Divergence<'c>,
    pub builder: &'a Builder<'c>,
    pub lanes: u32,
    /// Only the usual version of a region makes remarks.
    pub reports: bool,
    /// This version runs only the work-items that another has declined.
    pub is_rare: bool,
    /// The block that is being written is in a loop of the region.
    pub is_in_loop: bool,
    /// The active lanes. There is always one, and no lane of the mask is poison. In other vectors an inactive
    /// lane may be.
    pub mask: Value<'c>,
    /// The lanes that hold a work-item at all.
    pub occupied: Value<'c>,
    pub values: HashMap<Value<'c>, Widened<'c>>,
    pub packed_instructions: HashSet<Value<'c>>,
    /// For the strided values whose `sext` to a pointer's width is known to keep its stride, the first lane of that.
    pub extended: HashMap<Value<'c>, Value<'c>>,
    /// The addresses of the scalar function that have their prefetches.
    pub prefetched: RefCell<HashSet<Value<'c>>>,
    /// Stack slots for a few instructions' use, by type and number.
    pub buffers: RefCell<HashMap<(Type<'c>, usize), Value<'c>>>,
}

/// The scalar types in `ty`, in order.
pub fn leaves(ty: Type) -> Vec<Type> {
    if ty.is_aggregate() {
        ty.fields().into_iter().flat_map(leaves).collect()
    } else if ty.is_void() {
        Vec::new()
    } else {
        vec![ty.element(); ty.lanes().unwrap_or(1) as usize]
    }
}

impl<'c> Batch<'_, '_, 'c> {
    pub fn shape(&self, value: Value<'c>) -> Shape {
        self.divergence.shape(value)
    }

    /// The value of the new function, if `value` is uniform.
    pub fn uniform(&self, value: Value<'c>) -> Option<Value<'c>> {
        match self.values.get(&value) {
            None => Some(value),
            Some(Widened::Uniform(scalar)) => Some(*scalar),
            Some(_) => None,
        }
    }

    /// A vector for each of the value's [`leaves`].
    pub fn parts(&self, value: Value<'c>) -> Vec<Value<'c>> {
        let splat = |scalar| self.split(scalar).into_iter().map(|leaf| self.splat(leaf)).collect();
        match self.values.get(&value) {
            None => splat(value),
            Some(Widened::Uniform(scalar)) => splat(*scalar),
            Some(Widened::Strided(strided)) => vec![strided.vector],
            Some(Widened::Varying(parts)) => parts.clone(),
            Some(Widened::Packed(vector)) => {
                let count = value.ty().lanes().expect("only vectors are packed");
                self.deinterleave(*vector, count, count)
            }
        }
    }

    /// The vector of a value that is a scalar.
    pub fn vector(&self, value: Value<'c>) -> Value<'c> {
        self.parts(value)[0]
    }

    pub fn splat(&self, scalar: Value<'c>) -> Value<'c> {
        self.builder.splat(scalar, self.lanes)
    }

    /// One work-item's value as its [`leaves`].
    pub fn split(&self, value: Value<'c>) -> Vec<Value<'c>> {
        let (builder, ty) = (self.builder, value.ty());
        if ty.is_aggregate() {
            (0..ty.fields().len() as u32)
                .flat_map(|index| self.split(builder.extract_field(value, index)))
                .collect()
        } else if let Some(count) = ty.lanes() {
            (0..count).map(|index| builder.extract_lane(value, builder.i32(index))).collect()
        } else {
            Vec::from_iter((!ty.is_void()).then_some(value))
        }
    }

    /// The reverse of [`Self::split`].
    pub fn assemble(&self, ty: Type<'c>, scalars: &mut dyn Iterator<Item = Value<'c>>) -> Value<'c> {
        let mut whole = ty.poison();
        if ty.is_aggregate() {
            for (index, field) in (0..).zip(ty.fields()) {
                whole = self.builder.insert_field(whole, self.assemble(field, scalars), index);
            }
        } else if let Some(count) = ty.lanes() {
            for (index, scalar) in (0..count).zip(scalars) {
                whole = self.builder.insert_lane(whole, scalar, self.builder.i32(index));
            }
        } else {
            whole = scalars.next().expect("there is a scalar for each leaf");
        }
        whole
    }

    /// An integer with a bit for each lane of a vector of `i1`. Lane 0 has the lowest.
    pub fn to_bits(&self, flags: Value<'c>) -> Value<'c> {
        let in_order = if self.run.target.is_little_endian() { flags } else { self.reverse(flags) };
        self.builder.bitcast(in_order, self.builder.int_type(self.lanes))
    }

    pub fn reverse(&self, vector: Value<'c>) -> Value<'c> {
        self.pick(vector, (0..self.lanes).rev())
    }

    /// The vector of these `lanes` of `vector`.
    pub fn pick(&self, vector: Value<'c>, lanes: impl IntoIterator<Item = u32>) -> Value<'c> {
        self.builder.shuffle(vector, vector.ty().poison(), lanes)
    }

    /// Joins vectors of one type, end to end. If their number is no power of two, poison follows them.
    pub fn concatenate(&self, vectors: &[Value<'c>]) -> Value<'c> {
        let mut vectors = vectors.to_vec();
        vectors.resize(vectors.len().next_power_of_two(), vectors[0].ty().poison());
        while vectors.len() > 1 {
            let lanes = 2 * vectors[0].ty().lanes().expect("they are vectors");
            vectors =
                vectors.chunks(2).map(|pair| self.builder.shuffle(pair[0], pair[1], 0..lanes)).collect();
        }
        vectors[0]
    }

    /// The same vector of 32-bit or 64-bit lanes, in a form that LLVM cannot see through. That costs nothing.
    pub fn fenced(&self, vector: Value<'c>) -> Value<'c> {
        let (builder, ty) = (self.builder, vector.ty());
        let floats = ty.with_element(Type::float(builder.context(), ty.element_bits()));
        let fenced =
            builder.intrinsic("llvm.arithmetic.fence", &[floats], &[builder.bitcast(vector, floats)]);
        builder.bitcast(fenced, ty)
    }

    pub fn any(&self, mask: Value<'c>) -> Value<'c> {
        let bits = self.to_bits(mask);
        self.builder.icmp(NE, bits, bits.ty().zero())
    }

    pub fn are_equal(&self, mask: Value<'c>, other: Value<'c>) -> Value<'c> {
        if mask == other {
            return self.flag(true);
        }
        self.builder.icmp(EQ, self.to_bits(mask), self.to_bits(other))
    }

    /// The active lanes in which `condition` holds. Unlike an `and`, a `select` keeps out the poison of the others.
    pub fn active_where(&self, condition: Value<'c>) -> Value<'c> {
        self.builder.select(self.mask, condition, self.mask.ty().zero())
    }

    pub fn flag(&self, holds: bool) -> Value<'c> {
        self.builder.int_type(1).const_int(holds.into())
    }

    /// `first && second`, where `second` may be poison if `first` is false.
    pub fn both(&self, first: Value<'c>, second: Value<'c>) -> Value<'c> {
        match (first.as_const_int(), second.as_const_int()) {
            (Some(1), _) => second,
            (_, Some(1)) => first,
            _ => self.builder.select(first, second, self.flag(false)),
        }
    }

    /// A stack slot. Different `number`s give different slots.
    pub fn buffer(&self, ty: Type<'c>, number: usize) -> Value<'c> {
        *self.buffers.borrow_mut().entry((ty, number)).or_insert_with(|| self.builder.alloca(ty))
    }

    /// `value` with `operation` and a constant second operand.
    pub fn with_constant(&self, operation: Opcode, value: Value<'c>, constant: impl Into<i128>) -> Value<'c> {
        self.builder.binary(operation, value, value.ty().const_int(constant.into()))
    }
}
