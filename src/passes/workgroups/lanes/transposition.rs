//! Between the order of memory, where a work-item's elements are side by side, and a vector for each element.
//!
//! One wide shuffle says it all, and serves most targets. From that, x86 before AVX-512 makes five times the
//! instructions that it needs, because its quick shuffles stay within chunks of 128 bits. There each register is
//! first filled with chunks that are a whole group of work-items apart, and then pairs of registers are unzipped:
//!
//! ```text
//! x0 y0 x1 y1 | x4 y4 x5 y5        x0 x1 x2 x3 | x4 x5 x6 x7
//! x2 y2 x3 y3 | x6 y6 x7 y7   ->   y0 y1 y2 y3 | y4 y5 y6 y7
//! ```
//!
//! Fences keep LLVM from merging the steps into the wide shuffle again.

use super::batch::Batch;
use crate::llvm::{Architecture, Type, Value};

const CHUNK_BITS: u32 = 128;

/// In elements.
#[derive(Clone, Copy)]
struct Widths {
    chunk: u32,
    register: u32,
}

impl<'c> Batch<'_, '_, 'c> {
    /// Each lane's elements side by side, `spacing` apart.
    pub fn interleave(&self, elements: &[Value<'c>], spacing: u32) -> Value<'c> {
        let last = elements.len() - 1;
        let Some(widths) = self.widths_for(elements[0].ty().element(), spacing) else {
            let source =
                |position: u32| (position % spacing).min(last as u32) * self.lanes + position / spacing;
            return self.pick(self.concatenate(elements), (0..self.lanes * spacing).map(source));
        };
        let mut chunks = Vec::new();
        for start in (0..self.lanes).step_by(widths.register as usize) {
            let own = |element: usize| self.pick(elements[element.min(last)], start..start + widths.register);
            let mut registers = Vec::from_iter((0..spacing as usize).map(own));
            for _ in 0..spacing.ilog2() {
                let (evens, odds) = registers.split_at(registers.len() / 2);
                let zip = |(&even, &odd)| [0, 1].map(|half| self.zip(even, odd, half, widths));
                registers = evens.iter().zip(odds).flat_map(zip).collect();
            }
            for from in (0..widths.register).step_by(widths.chunk as usize) {
                chunks
                    .extend(registers.iter().map(|&register| self.pick(register, from..from + widths.chunk)));
            }
        }
        self.concatenate(&chunks)
    }

    /// The first `count` elements of each lane, from `data` in which the lanes are `spacing` apart.
    pub fn deinterleave(&self, data: Value<'c>, count: u32, spacing: u32) -> Vec<Value<'c>> {
        let Some(widths) = self.widths_for(data.ty().element(), spacing) else {
            let element = |number: u32| self.pick(data, (0..self.lanes).map(|lane| lane * spacing + number));
            return (0..count).map(element).collect();
        };
        let mut pieces = vec![Vec::new(); count as usize];
        for start in (0..self.lanes * spacing).step_by((widths.register * spacing) as usize) {
            let fill = |register: u32| {
                let chunk_start =
                    |position: u32| (position / widths.chunk * spacing + register) * widths.chunk;
                let source = |position: u32| start + chunk_start(position) + position % widths.chunk;
                self.fenced(self.pick(data, (0..widths.register).map(source)))
            };
            let mut registers = Vec::from_iter((0..spacing).map(fill));
            for _ in 0..spacing.ilog2() {
                let unzip = |parity| registers.chunks(2).map(move |pair| self.unzip(pair, parity, widths));
                registers = unzip(0).chain(unzip(1)).collect();
            }
            pieces.iter_mut().zip(registers).for_each(|(own, register)| own.push(register));
        }
        pieces.iter().map(|own| self.concatenate(own)).collect()
    }

    /// None if one wide shuffle serves.
    fn widths_for(&self, element: Type, spacing: u32) -> Option<Widths> {
        let (bits, register_bits) = (element.bits(), self.choice.register_bits);
        let is_needed = self.builder.architecture() == Architecture::X86 && !self.choice.has_cheap_masks;
        let fits =
            matches!(bits, 32 | 64) && register_bits >= CHUNK_BITS && self.lanes * bits >= register_bits;
        let is_possible = fits && spacing > 1 && spacing.is_power_of_two();
        (is_needed && is_possible)
            .then(|| Widths { chunk: CHUNK_BITS / bits, register: register_bits / bits })
    }

    /// In each chunk: the even or the odd elements of the first register's, and then of the second's.
    fn unzip(&self, pair: &[Value<'c>], parity: u32, widths: Widths) -> Value<'c> {
        let source = |position: u32| {
            let within = 2 * (position % widths.chunk) + parity;
            within / widths.chunk * widths.register
                + position / widths.chunk * widths.chunk
                + within % widths.chunk
        };
        self.fenced(self.builder.shuffle(pair[0], pair[1], (0..widths.register).map(source)))
    }

    /// In each chunk: one `half` of the elements of both, in turn.
    fn zip(&self, even: Value<'c>, odd: Value<'c>, half: u32, widths: Widths) -> Value<'c> {
        let source = |position: u32| {
            let within = (half * widths.chunk + position % widths.chunk) / 2;
            position % 2 * widths.register + position / widths.chunk * widths.chunk + within
        };
        self.fenced(self.builder.shuffle(even, odd, (0..widths.register).map(source)))
    }
}
