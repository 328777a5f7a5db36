//! Moves between lanes. A scalar counts as a vector of one.

use super::value::Expr;
use crate::llvm::{Family, Value};

impl<'a> Expr<'a> {
    fn with_lanes(self, lanes: u32, value: Value<'a>) -> Self {
        Self::new(self.builder, value, self.ty.scalar.with_lanes(lanes))
    }

    /// A scalar in each of `lanes` lanes. A vector stays as it is.
    pub fn spread(self, lanes: u32) -> Self {
        if self.ty.is_vector() || lanes == 1 {
            return self;
        }
        self.with_lanes(lanes, self.builder.splat(self.value, lanes))
    }

    pub fn lane(self, index: u32) -> Self {
        if !self.ty.is_vector() {
            return self;
        }
        self.with_lanes(1, self.builder.extract_lane(self.value, self.builder.i32(index)))
    }

    /// Each lane as a scalar. It is extracted only when the iterator reaches it.
    pub fn lanes(self) -> impl Iterator<Item = Self> {
        (0..self.ty.lanes).map(move |index| self.lane(index))
    }

    /// The vector of these scalars, of which there is at least one.
    pub fn gather(scalars: impl IntoIterator<Item = Self>) -> Self {
        let scalars: Vec<_> = scalars.into_iter().collect();
        let values: Vec<_> = scalars.iter().map(|scalar| scalar.value).collect();
        scalars[0].with_lanes(values.len() as u32, scalars[0].builder.gather(&values))
    }

    /// Picks `lanes` from this vector and `second`, laid end to end.
    pub fn shuffle(self, second: Self, lanes: impl IntoIterator<Item = u32>) -> Self {
        let lanes: Vec<_> = lanes.into_iter().collect();
        let is_identity = lanes.iter().copied().eq(0..self.ty.lanes);
        match lanes[..] {
            [only] if only < self.ty.lanes => self.lane(only),
            [only] => second.lane(only - self.ty.lanes),
            _ if is_identity => self,
            _ => self.with_lanes(lanes.len() as u32, self.builder.shuffle(self.value, second.value, lanes)),
        }
    }

    /// Picks `lanes` from this vector.
    pub fn swizzle(self, lanes: impl IntoIterator<Item = u32>) -> Self {
        self.shuffle(self.with(self.value.ty().poison()), lanes)
    }

    /// Three lanes as four, of which the last repeats the first. Other widths stay.
    pub fn padded(self) -> Self {
        self.wrapping_range(0, self.ty.lanes.next_power_of_two())
    }

    /// `count` lanes from `first` on. After the last lane comes the first again.
    fn wrapping_range(self, first: u32, count: u32) -> Self {
        self.swizzle((first..first + count).map(|lane| lane % self.ty.lanes))
    }

    /// Splits a vector into vectors of `lanes` lanes. Lanes repeat to fill the last.
    pub fn chunks(self, lanes: u32) -> impl Iterator<Item = Self> {
        (0..self.ty.lanes).step_by(lanes as usize).map(move |first| self.wrapping_range(first, lanes))
    }

    /// Joins vectors of one type, whose number is a power of two.
    pub fn concatenate(mut parts: Vec<Self>) -> Self {
        while parts.len() > 1 {
            let joined_lanes = 2 * parts[0].ty.lanes;
            parts = parts.chunks(2).map(|pair| pair[0].shuffle(pair[1], 0..joined_lanes)).collect();
        }
        parts[0]
    }

    pub fn sum(self) -> Self {
        self.reduce(|left, right| left + right)
    }

    /// Whether this comparison holds in some lane.
    pub fn any(self) -> Self {
        self.reduce(|left, right| left | right)
    }

    /// Whether this comparison holds in every lane.
    pub fn all(self) -> Self {
        self.reduce(|left, right| left & right)
    }

    /// Combines the lanes as a tree, halving the vector at each step.
    pub fn reduce(self, combine: fn(Self, Self) -> Self) -> Self {
        // LLVM 22 would see a reduction in the shuffles, and turn one of `bool`s into an `i4` or the like,
        // which SPIR-V lacks. So there the lanes are combined one by one.
        if self.builder.family() == Family::Spir && !self.ty.scalar.is_float() {
            return self.lanes().reduce(combine).expect("there is a lane");
        }
        match self.ty.lanes {
            1 => self,
            3 => combine(combine(self.lane(0), self.lane(1)), self.lane(2)),
            _ => self.fold(combine).reduce(combine),
        }
    }

    /// Combines the two halves of an even number of lanes.
    pub fn fold(self, combine: fn(Self, Self) -> Self) -> Self {
        let lanes = self.ty.lanes;
        combine(self.swizzle(0..lanes / 2), self.swizzle(lanes / 2..lanes))
    }
}
