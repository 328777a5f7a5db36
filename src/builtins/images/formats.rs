//! The table of image formats, with a row for each channel order and channel type.
//!
//! A texel of 1, 2 or 4 bytes is accessed as one integer, and its channels are bit fields. In any other, each
//! channel is an integer of its own. Either integer is called a unit.

use ChannelType::*;
use Encoding::*;

pub const FIRST_ORDER: u32 = 0x10B0;
pub const FIRST_TYPE: u32 = 0x10D0;

/// By `cl_channel_order`, the channels as they lie in memory. `I` is intensity, and `L` luminance. The last
/// stands for all unknown values.
pub const ORDERS: [&str; 21] = [
    "R",
    "A",
    "RG",
    "RA",
    "RGB",
    "RGBA",
    "BGRA",
    "ARGB",
    "I",
    "L",
    "Rx",
    "RGx",
    "RGBx",
    DEPTH,
    DEPTH_STENCIL,
    "sRGB",
    "sRGBx",
    "sRGBA",
    "sBGRA",
    "ABGR",
    "",
];
const DEPTH: &str = "R";
const DEPTH_STENCIL: &str = "";

/// By `cl_channel_type`. The last stands for all unknown values.
pub const TYPES: [ChannelType; 18] = [
    Bytes(1, Snorm),
    Bytes(2, Snorm),
    Bytes(1, Unorm),
    Bytes(2, Unorm),
    Packed { size: 2, widths: &[5, 6, 5] },
    Packed { size: 2, widths: &[5, 5, 5] },
    Packed { size: 4, widths: &[10, 10, 10] },
    // Signed, then unsigned. The function that reads or writes them says which.
    Bytes(1, Integer),
    Bytes(2, Integer),
    Bytes(4, Integer),
    Bytes(1, Integer),
    Bytes(2, Integer),
    Bytes(4, Integer),
    Bytes(2, Half),
    Bytes(4, Float),
    // `CL_UNORM_INT24`, of an extension.
    Unknown,
    Packed { size: 4, widths: &[10, 10, 10, 2] },
    Unknown,
];

#[derive(Clone, Copy)]
pub enum ChannelType {
    /// Each channel has so many bytes.
    Bytes(u8, Encoding),
    /// R, G, B and perhaps A share `size` bytes, with the last in the lowest bits.
    Packed {
        size: u8,
        widths: &'static [u8],
    },
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    #[default]
    Unorm,
    Snorm,
    Srgb,
    Integer,
    Half,
    Float,
}

/// Formats that the same few instructions read and write.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Class {
    #[default]
    Other,
    /// Bit fields, which are integers or unsigned and normalised.
    Byte,
    Short,
    Word,
    /// One `float`, whichever channels it stands for.
    OneFloat,
    /// RGBA, as integers or unsigned and normalised.
    FourShorts,
    FourHalves,
    /// RGBA, as integers or floats.
    FourWords,
}

impl Class {
    /// The bytes in a texel, unless they depend on the format.
    pub fn size(self) -> Option<u32> {
        match self {
            Self::Other => None,
            Self::Byte => Some(1),
            Self::Short => Some(2),
            Self::Word | Self::OneFloat => Some(4),
            Self::FourShorts | Self::FourHalves => Some(8),
            Self::FourWords => Some(16),
        }
    }
}

/// Where a row keeps each part. The first three have a byte for each of R, G, B and A, and the rest one byte.
#[derive(Clone, Copy)]
pub enum Column {
    /// The channel's unit, in bytes from the start of the texel.
    Offsets = 0,
    /// The channel's lowest bit in its unit.
    Shifts = 4,
    /// The channel's bits, or 0 if the format lacks it.
    Widths = 8,
    TexelSize = 12,
    UnitSize,
    Class,
    Encoding,
    /// Whether one value stands for several channels. Then a write stores R.
    IsReplicated,
    /// Whether the border's alpha is 1 rather than 0.
    HasOpaqueBorder,
}

pub const ROW_SIZE: usize = 20;

/// All rows, by order and then by type. That of an invalid format is zeros, so that no memory is accessed.
pub fn rows(is_little_endian: bool) -> Vec<u8> {
    let formats = ORDERS.into_iter().flat_map(|order| TYPES.map(|ty| (order, ty)));
    let rows = formats.map(|(order, ty)| Layout::of(order, ty, is_little_endian).map(|it| it.row(order)));
    rows.flat_map(Option::unwrap_or_default).collect()
}

#[derive(Default)]
struct Layout {
    offsets: [u8; 4],
    shifts: [u8; 4],
    widths: [u8; 4],
    texel_size: u8,
    unit_size: u8,
    encoding: Encoding,
}

impl Layout {
    fn of(order: &str, ty: ChannelType, is_little_endian: bool) -> Option<Self> {
        match (order.strip_prefix('s'), ty) {
            _ if order.is_empty() => None,
            (None, Bytes(size, encoding)) => Some(Self::plain(order, size, encoding, is_little_endian)),
            (Some(channels), Bytes(1, Unorm)) => Some(Self::plain(channels, 1, Srgb, is_little_endian)),
            (None, Packed { size, widths }) if order.trim_end_matches('x') == &"RGBA"[..widths.len()] => {
                Some(Self::packed(size, widths))
            }
            _ => None,
        }
    }

    fn plain(channels: &str, channel_size: u8, encoding: Encoding, is_little_endian: bool) -> Self {
        let texel_size = channels.len() as u8 * channel_size;
        let is_one_unit = matches!(texel_size, 1 | 2 | 4);
        let unit_size = if is_one_unit { texel_size } else { channel_size };
        let mut layout = Self { texel_size, unit_size, encoding, ..Self::default() };
        for (lane, sources) in ["RIL", "GIL", "BIL", "AI"].into_iter().enumerate() {
            let Some(position) = channels.find(|channel| sources.contains(channel)) else { continue };
            let offset = position as u8 * channel_size;
            layout.widths[lane] = 8 * channel_size;
            match (is_one_unit, is_little_endian) {
                (false, _) => layout.offsets[lane] = offset,
                (true, true) => layout.shifts[lane] = 8 * offset,
                (true, false) => layout.shifts[lane] = 8 * (texel_size - channel_size - offset),
            }
        }
        layout
    }

    fn packed(size: u8, widths: &[u8]) -> Self {
        let mut layout = Self { texel_size: size, unit_size: size, ..Self::default() };
        for (lane, &width) in widths.iter().enumerate() {
            layout.widths[lane] = width;
            layout.shifts[lane] = widths[lane + 1..].iter().sum();
        }
        layout
    }

    fn class(&self, order: &str) -> Class {
        match (self.encoding, self.texel_size, order) {
            (Unorm | Integer, 1, _) => Class::Byte,
            (Unorm | Integer, 2, _) => Class::Short,
            (Unorm | Integer, 4, _) => Class::Word,
            (Float, 4, _) => Class::OneFloat,
            (Unorm | Integer, 8, "RGBA") => Class::FourShorts,
            (Half, _, "RGBA") => Class::FourHalves,
            (Integer | Float, 16, "RGBA") => Class::FourWords,
            _ => Class::Other,
        }
    }

    fn row(&self, order: &str) -> [u8; ROW_SIZE] {
        let mut row = [0; ROW_SIZE];
        let mut set =
            |column: Column, bytes: &[u8]| row[column as usize..][..bytes.len()].copy_from_slice(bytes);
        set(Column::Offsets, &self.offsets);
        set(Column::Shifts, &self.shifts);
        set(Column::Widths, &self.widths);
        set(Column::TexelSize, &[self.texel_size]);
        set(Column::UnitSize, &[self.unit_size]);
        set(Column::Class, &[self.class(order) as u8]);
        set(Column::Encoding, &[self.encoding as u8]);
        set(Column::IsReplicated, &[matches!(order, "I" | "L").into()]);
        set(Column::HasOpaqueBorder, &[(!order.contains(['A', 'I', 'x'])).into()]);
        row
    }
}
