//! Regions, which `rdregion` reads and `wrregion` writes: lanes of a vector that form a strided matrix.
//!
//! A region has rows of `width` lanes. Its lane at `(row, column)` is lane
//! `start + row * vstride + column * stride` of the whole vector.
//!
//! With a constant offset, a region is read or written by shuffles:
//!
//! ```text
//! rdregion(<8 x i32> %v, vstride 4, width 2, stride 1, offset 4 bytes) -> <4 x i32>
//!   becomes   shufflevector <8 x i32> %v, poison, <1, 2, 5, 6>
//! ```
//!
//! Otherwise the vector goes to the stack, and the same shuffles work on a window of it:
//!
//! ```text
//! store <8 x i32> %v, ptr %copy
//! %window = load <6 x i32>, ptr (%copy + %start lanes)
//! shufflevector <6 x i32> %window, poison, <0, 1, 4, 5>
//! ```
//!
//! That takes a fixed number of instructions, and the optimiser removes the stack slot if the offset
//! later becomes constant.

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Type, Value};
use crate::signature::Scalar;

/// CPUs align the stack this far anyway. A long vector's own alignment is its whole size, which would
/// make the function realign its stack.
const STACK_ALIGNMENT: u32 = 16;

/// `rdregion(whole, vstride, width, stride, offset)`
pub fn read<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let builder = site.builder;
    let whole = site.operands[0];
    let region = Region::from_operands(site, site.call.ty())?;
    let part = match region.start {
        Some(start) => region.extract(builder, whole, start),
        None => region.with_window(site, |window| region.extract(builder, window.contents, 0)),
    };
    Ok(Some(part))
}

/// `wrregion(whole, part, vstride, width, stride, offset)` returns `whole` with `part` in the region.
pub fn write<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let builder = site.builder;
    let (whole, part) = (site.operands[0], site.operands[1]);
    let region = Region::from_operands(site, part.ty())?;
    let updated = match region.start {
        Some(start) => region.insert(builder, whole, start, part),
        None => region.with_window(site, |window| {
            let new_contents = region.insert(builder, window.contents, 0, part);
            builder.store(new_contents, window.address, lane_bytes(whole.ty()));
            builder.load(whole.ty(), window.stack_copy, STACK_ALIGNMENT)
        }),
    };
    Ok(Some(updated))
}

/// All distances are in lanes of the whole vector.
pub struct Region {
    rows: u32,
    width: u32,
    /// From the start of one row to that of the next.
    vstride: u32,
    /// From one column to the next.
    stride: u32,
    /// The lanes from the region's first to its last, but no more than the whole vector has.
    span: u32,
    /// The first lane, if the offset is constant.
    start: Option<u32>,
}

/// The lanes that a region spans, in a copy of the whole vector on the stack.
struct Window<'c> {
    stack_copy: Value<'c>,
    /// The address of the region's first lane, inside `stack_copy`.
    address: Value<'c>,
    /// The vector that was loaded from `address`.
    contents: Value<'c>,
}

impl Region {
    /// Reads and checks the call's last four operands, which describe a region of type `part` in its first.
    pub fn from_operands(site: &Site, part: Type) -> Result<Self, String> {
        let whole = site.operands[0].ty();
        let last = site.operands.len() - 1;
        let vstride = site.constant(last - 3);
        let width = site.constant(last - 2);
        let stride = site.constant(last - 1);
        let offset = site.operands[last].as_const_int();

        let part_lanes = lane_count(part);
        if width <= 0 || !part_lanes.is_multiple_of(width as u32) {
            return Err(format!("the width is {width}, but it must divide the region's {part_lanes} lanes"));
        }
        if vstride < 0 || stride < 0 {
            return Err(format!("the strides are {vstride} and {stride}, but neither may be negative"));
        }
        let lane_size = u64::from(lane_bytes(whole));
        if let Some(offset) = offset
            && offset % lane_size != 0
        {
            return Err(format!("the offset is {offset} bytes, but it must be a multiple of {lane_size}"));
        }

        let (vstride, width, stride) = (vstride as u32, width as u32, stride as u32);
        let rows = part_lanes / width;
        let span = u64::from(rows - 1) * u64::from(vstride) + u64::from(width - 1) * u64::from(stride) + 1;
        let start = offset.map(|offset| offset / lane_size);
        let last_lane = start.unwrap_or(0) + span - 1;
        let whole_lanes = u64::from(lane_count(whole));
        if last_lane >= whole_lanes {
            let message = format!("the region reaches lane {last_lane}, which {whole} does not have");
            if start.is_some() {
                return Err(message);
            }
            // Intel's own library has such regions, all with variable offsets, and it must translate.
            site.warn(&message);
        }
        let span = span.min(whole_lanes) as u32;
        Ok(Self { rows, width, vstride, stride, span, start: start.map(|start| start as u32) })
    }

    fn lane_count(&self) -> u32 {
        self.rows * self.width
    }

    /// How far lane `lane` of the region is from its first. None if it is outside the vector at any offset.
    fn distance_from_start(&self, lane: u32) -> Option<u32> {
        let row = u64::from(lane / self.width);
        let column = u64::from(lane % self.width);
        let distance = row * u64::from(self.vstride) + column * u64::from(self.stride);
        (distance < u64::from(self.span)).then_some(distance as u32)
    }

    /// Shuffles the region that starts at lane `start` out of `vector`.
    fn extract<'c>(&self, builder: &Builder<'c>, vector: Value<'c>, start: u32) -> Value<'c> {
        let mask = (0..self.lane_count()).map(|lane| match self.distance_from_start(lane) {
            Some(distance) => start + distance,
            None => 0,
        });
        builder.shuffle(vector, vector.ty().poison(), mask)
    }

    /// Shuffles `part` into the region that starts at lane `start` of `vector`. Where two lanes of `part`
    /// go to one place, the later wins.
    ///
    /// The operands of a shuffle must have one type. So a first shuffle moves each lane of `part` to its
    /// place in a vector of the full length, and a second chooses between that and `vector`.
    fn insert<'c>(&self, builder: &Builder<'c>, vector: Value<'c>, start: u32, part: Value<'c>) -> Value<'c> {
        let vector_lanes = lane_count(vector.ty());
        let mut move_mask = vec![0; vector_lanes as usize];
        let mut blend_mask: Vec<u32> = (0..vector_lanes).collect();
        for lane in 0..self.lane_count() {
            if let Some(distance) = self.distance_from_start(lane) {
                let destination = start + distance;
                move_mask[destination as usize] = lane;
                blend_mask[destination as usize] = vector_lanes + destination;
            }
        }
        let moved = builder.shuffle(part, part.ty().poison(), move_mask);
        builder.shuffle(vector, moved, blend_mask)
    }

    /// Copies the whole vector to the stack, and lets `body` work on the window at the call's offset.
    fn with_window<'c>(&self, site: &Site<'_, 'c>, body: impl FnOnce(Window<'c>) -> Value<'c>) -> Value<'c> {
        let builder = site.builder;
        let whole = site.operands[0];
        let element = whole.ty().element();
        let whole_lanes = lane_count(whole.ty());
        let lane_size = lane_bytes(whole.ty());

        // An offset may be out of range. With the start clamped, and room for one more window after the
        // vector, it still cannot reach the rest of the stack.
        let offset = Expr::from_ir(builder, site.operands[site.operands.len() - 1]).cast(Scalar::UInt);
        let start = (offset >> lane_size.ilog2()).min(whole_lanes);
        let start = builder.adopt(start.value);
        builder.with_stack_array(element, whole_lanes + self.span, STACK_ALIGNMENT, |stack_copy| {
            builder.store(whole, stack_copy, STACK_ALIGNMENT);
            let address = builder.element_address(element, stack_copy, start);
            let contents = builder.load(element.vector(self.span), address, lane_size);
            body(Window { stack_copy, address, contents })
        })
    }
}

fn lane_count(vector: Type) -> u32 {
    vector.lanes().expect("the table allows only vectors")
}

fn lane_bytes(vector: Type) -> u32 {
    vector.element_bits() / 8
}
