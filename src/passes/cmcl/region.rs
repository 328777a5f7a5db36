//! Regions: lanes of a vector that lie in evenly spaced rows, with evenly spaced columns.
//!
//! With a constant offset, a region is read or written by shuffles. Otherwise the vector goes to the
//! stack, and the same shuffles work on a window that is loaded from there. That takes a fixed number
//! of instructions, and the optimiser removes the stack slot if the offset later becomes constant.

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::{Builder, Opcode, Type, Value};

/// What CPUs give the stack anyway. A long vector's own alignment is its whole size.
const STACK_ALIGNMENT: u32 = 16;

/// Everything is counted in lanes of the whole vector.
pub struct Region {
    rows: u32,
    width: u32,
    vstride: u32,
    stride: u32,
    /// From the region's first lane to its last, but no more than the vector has.
    span: u32,
    /// The first lane, if that is known.
    start: Option<u32>,
}

fn lanes(vector: Type) -> u32 {
    vector.lanes().expect("the table allows only vectors")
}

fn lane_bytes(vector: Type) -> u32 {
    vector.element_bits() / 8
}

impl Region {
    /// The region of type `part` in the call's first operand, which its last four describe.
    pub fn of(site: &Site, part: Type) -> Result<Self, String> {
        let (whole, last) = (site.operands[0].ty(), site.operands.len() - 1);
        let (count, room) = (lanes(part), u64::from(lanes(whole)));
        let [vstride, width, stride] = [3, 2, 1].map(|back| site.constant(last - back));
        if width <= 0 || !count.is_multiple_of(width as u32) {
            return Err(format!("the width is {width}, but it must divide the region's {count} lanes"));
        }
        if vstride.min(stride) < 0 {
            return Err(format!("the strides are {vstride} and {stride}, but neither may be negative"));
        }
        let [vstride, width, stride] = [vstride, width, stride].map(i32::unsigned_abs);
        let rows = count / width;
        let span = u64::from(rows - 1) * u64::from(vstride) + u64::from(width - 1) * u64::from(stride) + 1;

        let (offset, size) = (site.operands[last].as_const_int(), u64::from(lane_bytes(whole)));
        if let Some(offset) = offset.filter(|offset| offset % size != 0) {
            return Err(format!("the offset is {offset} bytes, but it must be a multiple of {size}"));
        }
        let start = offset.map(|offset| offset / size);
        let last_lane = start.unwrap_or(0) + span - 1;
        if last_lane >= room {
            let overrun = format!("the region reaches lane {last_lane}, which {whole} does not have");
            // Intel's own library has such regions, all with offsets that vary, and must translate.
            if start.is_some() {
                return Err(overrun);
            }
            site.warn(&overrun);
        }
        let (span, start) = (span.min(room) as u32, start.map(|start| start as u32));
        Ok(Self { rows, width, vstride, stride, span, start })
    }

    /// Where each lane of the region lies; nowhere if no offset brings it inside the vector.
    fn positions(&self, start: u32) -> impl Iterator<Item = Option<u32>> {
        (0..u64::from(self.rows * self.width)).map(move |lane| {
            let (row, column) = (lane / u64::from(self.width), lane % u64::from(self.width));
            let distance = row * u64::from(self.vstride) + column * u64::from(self.stride);
            (distance < self.span.into()).then(|| start + distance as u32)
        })
    }

    fn pick<'c>(&self, builder: &Builder<'c>, from: Value<'c>, start: u32) -> Value<'c> {
        builder.shuffle(from, from.ty().poison(), self.positions(start).map(Option::unwrap_or_default))
    }

    /// Where positions repeat, the later lane of `part` wins.
    fn blend<'c>(&self, builder: &Builder<'c>, into: Value<'c>, start: u32, part: Value<'c>) -> Value<'c> {
        let count = lanes(into.ty());
        let mut sources = vec![None; count as usize];
        for (lane, position) in (0..).zip(self.positions(start)) {
            if let Some(position) = position {
                sources[position as usize] = Some(lane);
            }
        }
        let spread = builder.shuffle(part, part.ty().poison(), sources.iter().map(|lane| lane.unwrap_or(0)));
        let choices = (0..).zip(&sources).map(|(lane, source)| source.map_or(lane, |_| count + lane));
        builder.shuffle(into, spread, choices)
    }

    /// Copies the first operand to the stack, and gives `body` that copy's window.
    fn with_window<'c>(&self, site: &Site<'_, 'c>, body: impl FnOnce(Window<'c>) -> Value<'c>) -> Value<'c> {
        let (builder, whole) = (site.builder, site.operands[0]);
        let (element, size, count) = (whole.ty().element(), lane_bytes(whole.ty()), lanes(whole.ty()));
        let offset = builder.resize(site.operands[site.operands.len() - 1], builder.int_type(32), false);
        let start = builder.binary(Opcode::LLVMLShr, offset, builder.i32(size.ilog2()));
        // The limit and the spare lanes keep a wild offset from the rest of the stack.
        let start = builder.intrinsic("llvm.umin", &[start.ty()], &[start, builder.i32(count)]);
        builder.with_stack_array(element, count + self.span, STACK_ALIGNMENT, |copy| {
            builder.store(whole, copy, STACK_ALIGNMENT);
            let address = builder.element_address(element, copy, start);
            body(Window { copy, address, lanes: builder.load(element.vector(self.span), address, size) })
        })
    }
}

/// The lanes that a region spans, at `address` in the `copy` of its vector.
struct Window<'c> {
    copy: Value<'c>,
    address: Value<'c>,
    lanes: Value<'c>,
}

pub fn read<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (region, builder) = (Region::of(site, site.call.ty())?, site.builder);
    Ok(Some(match region.start {
        Some(start) => region.pick(builder, site.operands[0], start),
        None => region.with_window(site, |window| region.pick(builder, window.lanes, 0)),
    }))
}

pub fn write<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (builder, whole, part) = (site.builder, site.operands[0], site.operands[1]);
    let region = Region::of(site, part.ty())?;
    Ok(Some(match region.start {
        Some(start) => region.blend(builder, whole, start, part),
        None => region.with_window(site, |window| {
            builder.store(
                region.blend(builder, window.lanes, 0, part),
                window.address,
                lane_bytes(whole.ty()),
            );
            builder.load(whole.ty(), window.copy, STACK_ALIGNMENT)
        }),
    }))
}
