//! Which texels a read takes, and how it blends them: the chapter "Image Addressing and Filtering" of the
//! OpenCL C specification.
//!
//! Whatever the coordinates and the sampler, each index ends up clamped to the image.

use super::branches::Flag;
use super::formats::Class;
use super::image::{Axis, Image};
use super::texel::Format;
use crate::builtins::rounding::Rounding;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Opcode, Value};
use crate::signature::Scalar::{Float, Int, UInt};

const NORMALIZED_COORDS: u64 = 1;
const ADDRESS_MODE: u64 = 0xe;
const ADDRESS_CLAMP: u64 = 4;
const ADDRESS_REPEAT: u64 = 6;
const ADDRESS_MIRRORED_REPEAT: u64 = 8;
const FILTER_LINEAR: u64 = 0x20;

/// The greatest `float` that an `int` can hold.
const MAX_POSITION: i32 = i32::MAX - 127;

#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    is_normalized: Flag<'a>,
    has_border: Flag<'a>,
    repeats: Flag<'a>,
    mirrors: Flag<'a>,
    pub is_linear: Flag<'a>,
}

/// The bits of a sampler that is a constant.
pub fn constant_bits(sampler: Value) -> Option<u64> {
    match sampler.opcode() {
        Some(Opcode::LLVMIntToPtr) => sampler.operand(0)?.as_const_int(),
        _ => sampler.is_null().then_some(0),
    }
}

impl<'a> Sampler<'a> {
    pub fn constant(bits: u64) -> Self {
        Self::from_test(|mask, wanted| Flag::Known(bits & mask == wanted))
    }

    pub fn decode(builder: &'a Builder<'a>, sampler: Value<'a>) -> Self {
        let bits = builder.cast(Opcode::LLVMPtrToInt, sampler, builder.int_type(32));
        let bits = Expr::new(builder, bits, UInt.with_lanes(1));
        Self::from_test(|mask, wanted| Flag::Computed((bits & mask).eq(wanted)))
    }

    fn from_test(has: impl Fn(u64, u64) -> Flag<'a>) -> Self {
        Self {
            is_normalized: has(NORMALIZED_COORDS, NORMALIZED_COORDS),
            has_border: has(ADDRESS_MODE, ADDRESS_CLAMP),
            repeats: has(ADDRESS_MODE, ADDRESS_REPEAT),
            mirrors: has(ADDRESS_MODE, ADDRESS_MIRRORED_REPEAT),
            is_linear: has(FILTER_LINEAR, FILTER_LINEAR),
        }
    }

    /// Without the modes that are undefined for these coordinates, or for this colour.
    pub fn restricted(mut self, has_float_coordinates: bool, has_float_colour: bool) -> Self {
        if !has_float_coordinates {
            self.repeats = Flag::Known(false);
        }
        if !has_float_coordinates || !has_float_colour {
            self.is_linear = Flag::Known(false);
        }
        self
    }

    /// Coordinates in texels, one for each of the image's axes.
    pub fn unnormalize(self, image: &Image<'a>, coordinates: Expr<'a>) -> Vec<Expr<'a>> {
        // Poison must not reach an address.
        let lane = |index: usize| coordinates.lane(index as u32).freeze();
        let mut positions = Vec::from_iter((0..image.axes.len()).map(lane));
        if coordinates.ty.scalar == Float {
            for (position, axis) in positions.iter_mut().zip(&image.axes).take(image.shape.axes as usize) {
                let folded = self.fold(*position);
                *position = self.is_normalized.select(|| folded * axis.float_size, folded);
            }
        }
        positions
    }

    /// Brings a normalised coordinate between 0 and 1, in the two modes that tile the image.
    fn fold(self, coordinate: Expr<'a>) -> Expr<'a> {
        let mirrored = || (coordinate - (coordinate * 0.5).round_to_whole(Rounding::NearestEven) * 2).abs();
        self.repeats
            .branch(|| coordinate - floor(coordinate), || self.mirrors.branch(mirrored, || coordinate))
    }

    /// The texels around `positions`. With `pitches`, which are the image's, offsets take on their type.
    pub fn footprint(
        self,
        image: &Image<'a>,
        pitches: &[Expr<'a>],
        positions: &[Expr<'a>],
        is_linear: bool,
    ) -> Footprint<'a> {
        let mut weights = Vec::new();
        let mut indices_by_axis = Vec::new();
        for (number, (&position, &axis)) in (0..).zip(positions.iter().zip(&image.axes)) {
            let indices = if number == image.shape.axes {
                let layer = whole(position, Rounding::NearestEven);
                vec![Index { clamped: clamp(layer, axis), is_outside: None }]
            } else if is_linear {
                let corner = within_int_range(position - 0.5);
                let before = floor(corner);
                weights.push(corner - before);
                let first = before.convert(Int);
                vec![self.address(first, axis), self.address(first + 1, axis)]
            } else {
                vec![self.address(whole(position, Rounding::Down), axis)]
            };
            indices_by_axis.push(indices);
        }

        let columns = indices_by_axis.remove(0);
        let mut taps = Vec::from_iter(columns.iter().map(|column| Tap::in_column(*column)));
        for (indices, &pitch) in indices_by_axis.iter().zip(pitches) {
            taps = indices.iter().flat_map(|index| Tap::moved(&taps, *index, pitch)).collect();
        }
        Footprint { taps, weights }
    }

    fn address(self, index: Expr<'a>, axis: Axis<'a>) -> Index<'a> {
        let wrap = || index.lt(0).select(axis.last, index.gt(axis.last).select(index - axis.size, index));
        let is_beyond = || index.as_unsigned().gt(axis.last);
        Index {
            clamped: clamp(self.repeats.select(wrap, index), axis),
            is_outside: match self.has_border {
                Flag::Known(has_border) => has_border.then(is_beyond),
                Flag::Computed(has_border) => Some(is_beyond() & has_border),
            },
        }
    }
}

#[derive(Clone, Copy)]
struct Index<'a> {
    clamped: Expr<'a>,
    /// Whether the border stands in for the texel, if it ever does.
    is_outside: Option<Expr<'a>>,
}

/// One texel of a read.
#[derive(Clone, Copy)]
struct Tap<'a> {
    column: Expr<'a>,
    /// The offset of its row, in an image that has several.
    row: Option<Expr<'a>>,
    is_outside: Option<Expr<'a>>,
}

impl<'a> Tap<'a> {
    fn in_column(column: Index<'a>) -> Self {
        Self { column: column.clamped, row: None, is_outside: column.is_outside }
    }

    /// `taps`, at `index` along one more axis.
    fn moved(taps: &[Self], index: Index<'a>, pitch: Expr<'a>) -> Vec<Self> {
        let offset = index.clamped.convert(pitch.ty.scalar) * pitch;
        let move_tap = |tap: &Self| Self {
            column: tap.column,
            row: Some(tap.row.map_or(offset, |row| row + offset)),
            is_outside: tap.is_outside.into_iter().chain(index.is_outside).reduce(|left, right| left | right),
        };
        taps.iter().map(move_tap).collect()
    }
}

/// The texels of a read, with x changing fastest.
pub struct Footprint<'a> {
    taps: Vec<Tap<'a>>,
    /// For each axis along which there are two, the share of the second.
    weights: Vec<Expr<'a>>,
}

impl<'a> Footprint<'a> {
    pub fn filter(&self, image: &Image<'a>, format: &Format<'a>, class: Class) -> Expr<'a> {
        let offset_type = if class == Class::Other { image.offset_type() } else { Int };
        let fetch = |tap: &Tap<'a>| {
            let address = image.address(offset_type, tap.row, tap.column, format.texel_size(class));
            let colour = format.load(class, address);
            tap.is_outside.map_or(colour, |is_outside| is_outside.select(format.border, colour))
        };
        let mut colours: Vec<_> = self.taps.iter().map(fetch).collect();
        // One axis at a time, because each pair of shares then adds up to exactly 1.
        for &weight in &self.weights {
            let (first, second) = ((1.0 - weight).spread(4), weight.spread(4));
            colours = colours.chunks(2).map(|pair| pair[0].mul_add(first, pair[1] * second)).collect();
        }
        colours[0]
    }
}

fn floor(position: Expr) -> Expr {
    position.round_to_whole(Rounding::Down)
}

/// From -2 down, all texels of a read are outside the image. NaN goes there too.
fn within_int_range(position: Expr) -> Expr {
    position.at_least(-2).at_most(MAX_POSITION)
}

fn whole(position: Expr, rounding: Rounding) -> Expr {
    if position.ty.scalar == Int {
        return position;
    }
    within_int_range(position).round_to_whole(rounding).convert(Int)
}

fn clamp<'a>(index: Expr<'a>, axis: Axis<'a>) -> Expr<'a> {
    index.max(0).min(axis.last)
}
