//! The kinds of image, and the `ocl_image` that describes one.

use super::formats::{self, FIRST_ORDER, FIRST_TYPE, ORDERS, ROW_SIZE, TYPES};
use super::tables::{byte_address, global_space, look_up, table};
use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Target, Type, Value};
use crate::signature::Scalar::{self, Float, Int, UInt, ULong};
use crate::signature::{Numeric, SourceType};

/// What an image's type says.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Without the index of an array's layer, which follows them in the coordinates.
    pub axes: u32,
    pub is_array: bool,
    pub is_depth: bool,
}

impl Shape {
    pub fn of(ty: &SourceType) -> Option<Self> {
        let SourceType::Named(name) = ty else { return None };
        let (kind, access) = name.strip_prefix("ocl_image")?.rsplit_once('_')?;
        let axes = match kind {
            "1d" | "1d_buffer" | "1d_array" => 1,
            "2d" | "2d_depth" | "2d_array" | "2d_array_depth" => 2,
            "3d" => 3,
            _ => return None,
        };
        let shape = Self { axes, is_array: kind.contains("array"), is_depth: kind.ends_with("depth") };
        matches!(access, "ro" | "wo" | "rw").then_some(shape)
    }

    pub fn of_call(site: Site) -> Self {
        Self::of(&site.signature.parameters[0]).expect("each overload starts with an image")
    }

    pub fn coordinates(self, scalar: Scalar) -> Numeric {
        scalar.with_lanes((self.axes + u32::from(self.is_array)).next_power_of_two())
    }

    pub fn colour(self, scalar: Scalar) -> Numeric {
        scalar.with_lanes(if self.is_depth { 1 } else { 4 })
    }

    pub fn size_fields(self) -> &'static [Field] {
        &[Field::Width, Field::Height, Field::Depth][..self.axes as usize]
    }
}

/// The members of `ocl_image` that follow its pointer. All but the last two are a `size_t`.
#[derive(Clone, Copy)]
pub enum Field {
    Width = 1,
    Height,
    Depth,
    ArraySize,
    RowPitch,
    SlicePitch,
    Order,
    Type,
}

impl Field {
    pub fn load<'a>(self, builder: &'a Builder<'a>, image: Value<'a>) -> Expr<'a> {
        let word = size_type(builder);
        let (ty, offset) = match self {
            Self::Order => (UInt.with_lanes(1), Self::Order as u32 * word.size()),
            Self::Type => (UInt.with_lanes(1), Self::Order as u32 * word.size() + 4),
            _ => (word, self as u32 * word.size()),
        };
        look_up(builder, ty, image, builder.i32(offset))
    }
}

fn size_type(builder: &Builder) -> Numeric {
    let is_wide = Target::of(&builder.module()).pointer_bits() == 64;
    (if is_wide { ULong } else { UInt }).with_lanes(1)
}

/// An image's extent along one coordinate.
#[derive(Clone, Copy)]
pub struct Axis<'a> {
    pub size: Expr<'a>,
    pub float_size: Expr<'a>,
    pub last: Expr<'a>,
}

/// Where an image's texels are.
pub struct Image<'a> {
    pub shape: Shape,
    data: Value<'a>,
    /// An array's layers come last.
    pub axes: Vec<Axis<'a>>,
    /// For the axes after the first, as `size_t`.
    pub pitches: Vec<Expr<'a>>,
    /// Whether every texel's offset fits an `int`.
    pub is_small: Expr<'a>,
}

impl<'a> Image<'a> {
    pub fn decode(builder: &'a Builder<'a>, image: Value<'a>, shape: Shape) -> Self {
        let mut sizes = shape.size_fields().to_vec();
        let mut pitches = [Field::RowPitch, Field::SlicePitch][..shape.axes as usize - 1].to_vec();
        if shape.is_array {
            sizes.push(Field::ArraySize);
            pitches.push(Field::SlicePitch);
        }
        let load_all = |fields: Vec<Field>| Vec::from_iter(fields.iter().map(|it| it.load(builder, image)));
        let (sizes, pitches) = (load_all(sizes), load_all(pitches));

        // A row is no longer than its pitch, nor a slice than its own. Texels have at most 16 bytes.
        let spans = sizes[1..].iter().zip(&pitches).map(|(&size, &pitch)| size * pitch);
        let bytes = spans.fold(sizes[0] * 16, Expr::max);
        let axes = sizes.iter().map(|size| {
            let size = size.convert(Int);
            Axis { size, float_size: size.convert(Float), last: size - 1 }
        });
        let pointer = Type::pointer(builder.context(), global_space(builder));
        let data = builder.invariant_load(pointer, image, size_type(builder).size());
        Self { shape, data, axes: axes.collect(), pitches, is_small: bytes.le(i32::MAX) }
    }

    /// The address of the texel in `column`, of the row that starts at byte `row` if there are several.
    pub fn address(
        &self,
        offset_type: Scalar,
        row: Option<Expr<'a>>,
        column: Expr<'a>,
        texel_size: Expr<'a>,
    ) -> Value<'a> {
        let in_row = column.convert(offset_type) * texel_size.convert(offset_type);
        byte_address(column.builder, self.data, row.map_or(in_row, |row| row + in_row).value)
    }

    /// The type of offsets that serves any image.
    pub fn offset_type(&self) -> Scalar {
        size_type(self.is_small.builder).scalar
    }
}

/// The address of the image's row in the table of formats.
pub fn format_row<'a>(builder: &'a Builder<'a>, image: Value<'a>) -> Value<'a> {
    let is_little_endian = Target::of(&builder.module()).is_little_endian();
    let rows = table(builder, "ocl.image.formats", || formats::rows(is_little_endian));
    let order = (Field::Order.load(builder, image) - FIRST_ORDER).min(ORDERS.len() as u32 - 1);
    let ty = (Field::Type.load(builder, image) - FIRST_TYPE).min(TYPES.len() as u32 - 1);
    byte_address(builder, rows, ((order * TYPES.len() as u32 + ty) * ROW_SIZE as u32).value)
}
