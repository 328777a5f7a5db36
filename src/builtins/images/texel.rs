//! Loads and stores of one texel, with the conversions between its channels and a colour.
//!
//! A format gives the same colour by its own class's code as by that for [`Class::Other`].

use super::branches::{Case, dispatch, dispatch_number};
use super::formats::{Class, Column, Encoding};
use super::srgb;
use super::tables::{byte_address, look_up};
use crate::builtins::half::Codec;
use crate::builtins::rounding::Rounding;
use crate::emit::expr::{Expr, Operand};
use crate::llvm::{Builder, Family, Value};
use crate::signature::Numeric;
use crate::signature::Scalar::{self, Float, Int, UChar, UInt, UShort};

/// A row of the table of formats, made ready for colours of one type. Vectors have lanes R, G, B and A.
pub struct Format<'a> {
    builder: &'a Builder<'a>,
    pub row: Value<'a>,
    pub class: Expr<'a>,
    texel_size: Expr<'a>,
    shifts: Expr<'a>,
    /// All ones in a channel's low bits, or 0 if the format lacks it.
    masks: Expr<'a>,
    /// The same, for the channels that a write stores.
    stored_masks: Expr<'a>,
    is_present: Expr<'a>,
    /// The top bit of a signed channel, or 0.
    sign_bits: Expr<'a>,
    /// A channel's greatest value, in the colour's type.
    greatest: Expr<'a>,
    /// What a normalised channel's 1 is worth.
    step: Expr<'a>,
    /// The values of the channels that the format lacks, and 0 for the others.
    defaults: Expr<'a>,
    pub border: Expr<'a>,
}

impl<'a> Format<'a> {
    /// `scalar` is `float`, `int` or `uint`.
    pub fn decode(builder: &'a Builder<'a>, row: Value<'a>, scalar: Scalar) -> Self {
        let column = |column| read_column(builder, row, column);
        let widths = column(Column::Widths);
        let is_present = widths.ne(0);
        let masks = is_present.select(widths.like(-1) >> ((32 - widths) & 31), 0);
        let only_lane = |lane| Expr::gather((0..4).map(|it| widths.lane(0).like(u32::from(it == lane))));
        let (red, alpha) = (only_lane(0), only_lane(3));

        let top_bits = masks ^ (masks >> 1);
        let sign_bits = match scalar {
            Int => top_bits,
            UInt => masks.like(0),
            _ => column(Column::Encoding).eq(Encoding::Snorm as u32).select(top_bits, 0),
        };
        let greatest = (masks - sign_bits).as_signed();
        Self {
            builder,
            row,
            class: column(Column::Class),
            texel_size: column(Column::TexelSize),
            shifts: column(Column::Shifts),
            masks,
            stored_masks: column(Column::IsReplicated).ne(0).select(masks & -red, masks),
            is_present,
            sign_bits,
            greatest: greatest.convert(scalar),
            step: 1.0 / greatest.max(1).convert(Float),
            defaults: is_present.select(alpha.convert(scalar).like(0), alpha.convert(scalar)),
            border: column(Column::HasOpaqueBorder).ne(0).select(alpha.convert(scalar), 0),
        }
    }

    pub fn colour_type(&self) -> Numeric {
        self.border.ty
    }

    pub fn texel_size(&self, class: Class) -> Expr<'a> {
        class.size().map_or(self.texel_size, |size| self.texel_size.like(size))
    }

    pub fn load(&self, class: Class, texel: Value<'a>) -> Expr<'a> {
        let load = |scalar: Scalar, lanes| self.load_as(scalar.with_lanes(lanes), texel);
        let unpack = |unit: Scalar| self.to_colour(self.extract(load(unit, 1).convert(UInt).spread(4)));
        match class {
            Class::Byte => unpack(UChar),
            Class::Short => unpack(UShort),
            Class::Word => unpack(UInt),
            Class::OneFloat => self.or_defaults(load(Float, 1).spread(4)),
            Class::FourShorts => self.to_colour(load(UShort, 4).convert(UInt)),
            Class::FourHalves => Codec::for_halves(self.builder).decode(load(UShort, 4)),
            Class::FourWords => load(self.colour_type().scalar, 4),
            Class::Other => self.load_any(texel),
        }
    }

    pub fn store(&self, class: Class, texel: Value<'a>, colour: Expr<'a>) {
        let pack = |unit| self.pack(self.to_channels(colour)).convert(unit);
        let bits = match class {
            Class::Byte => pack(UChar),
            Class::Short => pack(UShort),
            Class::Word => pack(UInt),
            // The one channel is R, unless it is only A.
            Class::OneFloat => self.is_present.lane(0).select(colour.lane(0), colour.lane(3)),
            Class::FourShorts => self.to_channels(colour).convert(UShort),
            Class::FourHalves => self.to_halves(colour),
            Class::FourWords => colour,
            Class::Other => return self.store_any(texel, colour),
        };
        self.builder.store(bits.value, texel, self.alignment(bits.ty));
    }

    fn load_any(&self, texel: Value<'a>) -> Expr<'a> {
        let units = dispatch_number(self.builder, UInt.with_lanes(4), &self.unit_cases(), None, |unit| {
            let Some(unit) = unit else { return self.masks.like(0) };
            Expr::gather(self.unit_addresses(texel).map(|address| self.load_as(unit, address).convert(UInt)))
        });
        let channels = self.extract(units);
        if self.colour_type().scalar != Float {
            return self.to_colour(channels);
        }
        dispatch_number(
            self.builder,
            self.colour_type(),
            &self.encoding_cases(),
            Encoding::Snorm,
            |encoding| {
                match encoding {
                    Encoding::Float => self.or_defaults(channels.bitcast(Float)),
                    Encoding::Half => {
                        self.or_defaults(Codec::for_halves(self.builder).decode(channels.convert(UShort)))
                    }
                    Encoding::Srgb => with_srgb(channels, srgb::decode, self.to_colour(channels)),
                    // Without sign bits, this serves unsigned channels too.
                    _ => self.to_colour(self.extend_sign(channels)).at_least(-1),
                }
            },
        )
    }

    fn store_any(&self, texel: Value<'a>, colour: Expr<'a>) {
        let cases = if colour.ty.scalar == Float { self.encoding_cases() } else { Vec::new() };
        let channels =
            dispatch_number(self.builder, UInt.with_lanes(4), &cases, Encoding::Snorm, |encoding| {
                match encoding {
                    Encoding::Float => colour.as_unsigned(),
                    Encoding::Half => self.to_halves(colour).convert(UInt),
                    Encoding::Srgb => with_srgb(colour, srgb::encode, self.to_channels(colour)),
                    _ if colour.ty.scalar == Float => {
                        let least = -self.sign_bits.as_signed().convert(Float);
                        self.quantise(colour.is_nan().select(colour.like(0), colour), least)
                    }
                    _ => self.to_channels(colour),
                }
            });
        let is_one_unit = self.column(Column::UnitSize).eq(self.texel_size);
        let units = is_one_unit.select(self.pack(channels).spread(4), channels);
        dispatch(self.builder, &self.unit_cases(), None, &|unit| {
            let unit = unit?;
            for (lane, address) in (0..).zip(self.unit_addresses(texel)) {
                self.builder.if_then(self.stored_masks.lane(lane).ne(0).value, &[], || {
                    self.builder.store(
                        units.lane(lane).convert(unit.scalar).value,
                        address,
                        self.alignment(unit),
                    );
                    Vec::new()
                });
            }
            None
        });
    }

    /// An invalid format fits none of them.
    fn unit_cases(&self) -> [Case<'a, Option<Numeric>>; 3] {
        let size = self.column(Column::UnitSize);
        [UChar, UShort, UInt].map(|unit| (Some(unit.with_lanes(1)), size.eq(unit.bits() / 8)))
    }

    /// Those other than the normalised integers.
    fn encoding_cases(&self) -> Vec<Case<'a, Encoding>> {
        let actual = self.column(Column::Encoding);
        Vec::from([Encoding::Float, Encoding::Half, Encoding::Srgb].map(|it| (it, actual.eq(it as u32))))
    }

    fn unit_addresses(&self, texel: Value<'a>) -> impl Iterator<Item = Value<'a>> {
        let builder = self.builder;
        self.column(Column::Offsets).lanes().map(move |offset| byte_address(builder, texel, offset.value))
    }

    fn extract(&self, units: Expr<'a>) -> Expr<'a> {
        (units >> self.shifts) & self.masks
    }

    fn pack(&self, channels: Expr<'a>) -> Expr<'a> {
        ((channels & self.stored_masks) << self.shifts).reduce(|left, right| left | right)
    }

    fn extend_sign(&self, channels: Expr<'a>) -> Expr<'a> {
        (channels ^ self.sign_bits) - self.sign_bits
    }

    fn or_defaults(&self, colour: Expr<'a>) -> Expr<'a> {
        self.is_present.select(colour, self.defaults)
    }

    /// From channels that are integers, or unsigned and normalised.
    fn to_colour(&self, channels: Expr<'a>) -> Expr<'a> {
        match self.colour_type().scalar {
            Float => channels.as_signed().convert(Float).mul_add(self.step, self.defaults),
            Int => self.extend_sign(channels).as_signed() | self.defaults,
            _ => channels | self.defaults,
        }
    }

    /// The reverse, which saturates. The bits above a channel's own may be anything.
    fn to_channels(&self, colour: Expr<'a>) -> Expr<'a> {
        match colour.ty.scalar {
            Float => self.quantise(colour, 0),
            Int => colour.min(self.greatest).max(!self.greatest).as_unsigned(),
            _ => colour.min(self.greatest),
        }
    }

    /// Rounds to the nearest normalised integer, ties to even. NaN gives `least`.
    fn quantise(&self, colour: Expr<'a>, least: impl Operand<'a>) -> Expr<'a> {
        let scaled = (colour * self.greatest).at_least(least).at_most(self.greatest);
        // The sum has no room for a fraction, and its low bits are the integer's.
        (scaled + (3 << 22)).as_unsigned()
    }

    fn to_halves(&self, colour: Expr<'a>) -> Expr<'a> {
        Codec::for_halves(self.builder).encode(colour, Rounding::NearestEven)
    }

    fn column(&self, column: Column) -> Expr<'a> {
        read_column(self.builder, self.row, column)
    }

    fn load_as(&self, ty: Numeric, address: Value<'a>) -> Expr<'a> {
        let value = self.builder.load(ty.ir_type(self.builder.context()), address, self.alignment(ty));
        Expr::new(self.builder, value, ty)
    }

    /// A CPU takes texels wherever the caller has them. A GPU would move each byte on its own.
    fn alignment(&self, ty: Numeric) -> u32 {
        if self.builder.family() == Family::Cpu { 1 } else { ty.size() }
    }
}

fn read_column<'a>(builder: &'a Builder<'a>, row: Value<'a>, column: Column) -> Expr<'a> {
    let lanes = if matches!(column, Column::Offsets | Column::Shifts | Column::Widths) { 4 } else { 1 };
    look_up(builder, UChar.with_lanes(lanes), row, builder.i32(column as u32)).convert(UInt)
}

/// R, G and B of `source` through `convert`, with the A of `linear`.
fn with_srgb<'a>(source: Expr<'a>, convert: fn(Expr) -> Expr, linear: Expr<'a>) -> Expr<'a> {
    Expr::gather((0..3).map(|lane| convert(source.lane(lane))).chain([linear.lane(3)]))
}
