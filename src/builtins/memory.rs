//! `vload<n>` and `vstore<n>`, and their forms for halves.

use super::half::Codec;
use super::overload::{is_size, number, parameters, pointee, pointer};
use super::rounding::Rounding;
use super::site::{Platform, Site};
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::{Architecture, Value};
use crate::signature::Scalar::{self, *};
use crate::signature::{Numeric, Signature, SourceType, Space};

pub const BUILTINS: &[Builtin] = &Builtin::all_unless(may_overlay_array_in_spirv, ROWS);

/// The same rows without the exception for SPIR-V, which clspv's back end does not need.
pub const ROWS: [Builtin; 2] =
    [Builtin::new("vload*", loads, load), Builtin::effect("vstore*", stores, store)];

/// What follows `vload` or `vstore` in a name.
pub struct Access {
    pub lanes: u32,
    /// Memory holds halves, and the program wider floats.
    pub converts: bool,
    /// The address is aligned for the whole vector, and three lanes take the room of four.
    is_aligned: bool,
}

impl Access {
    pub fn parse(name: &str) -> Option<Self> {
        let (unrounded, rounding) = Rounding::split(name);
        let form = unrounded.strip_prefix("vstore").or_else(|| name.strip_prefix("vload"))?;
        let (width, converts, is_aligned) = if let Some(width) = form.strip_prefix("_half") {
            (width, true, false)
        } else if let Some(width) = form.strip_prefix("a_half") {
            (width, true, true)
        } else {
            (form, false, false)
        };
        let lanes = Numeric::parse_width(width)?;
        // Only the forms for halves have a scalar width, or a rounding mode.
        let exists = converts || (lanes > 1 && rounding.is_none());
        exists.then_some(Self { lanes, converts, is_aligned })
    }

    pub fn of(site: Site) -> Self {
        Self::parse(site.name()).expect("the row accepted the name")
    }

    /// The element in memory, if `offset` and `pointer` suit this access.
    fn element(&self, offset: &SourceType, pointer: &SourceType) -> Option<Scalar> {
        let element = pointee(pointer)?;
        let suits = is_size(offset) && !element.is_vector() && (!self.converts || element.scalar == Half);
        suits.then_some(element.scalar)
    }

    /// The elements from one offset to the next.
    pub fn stride(&self) -> u32 {
        if self.is_aligned { self.lanes.next_power_of_two() } else { self.lanes }
    }

    /// The address and its alignment.
    pub fn locate<'a>(
        &self,
        site: Site<'a>,
        element: Scalar,
        offset: Expr<'a>,
        base: Value<'a>,
    ) -> (Value<'a>, u32) {
        let element_type = element.with_lanes(1).ir_type(site.builder.context());
        let address = site.builder.element_address(element_type, base, (offset * self.stride()).value);
        let aligned_lanes = if self.is_aligned { self.stride() } else { 1 };
        (address, site.alignment_of(element.with_lanes(aligned_lanes)))
    }
}

/// `(size_t offset, const T *p)`.
pub fn loads(signature: &Signature) -> Option<SourceType> {
    let [offset, pointer] = parameters(signature)?;
    let access = Access::parse(&signature.name)?;
    let in_memory = access.element(offset, pointer)?;
    let loaded = if access.converts { Float } else { in_memory };
    Some(SourceType::Numeric(loaded.with_lanes(access.lanes)))
}

/// `(Tn data, size_t offset, T *p)`. Halves are stored from `float` or `double`.
pub fn stores(signature: &Signature) -> Option<SourceType> {
    let [data, offset, pointer] = parameters(signature)?;
    let access = Access::parse(&signature.name)?;
    let (data, in_memory) = (number(data)?, access.element(offset, pointer)?);
    let fits = if access.converts { matches!(data.scalar, Float | Double) } else { data.scalar == in_memory };
    (fits && data.lanes == access.lanes).then_some(SourceType::Void)
}

/// A vector access to a `private` or `local` array of scalars lets an optimiser retype or split the array.
/// LLVM's makes vectors and integers of odd sizes, and that of Intel's CPU runtime loses lanes.
fn may_overlay_array_in_spirv(signature: &Signature, platform: Platform) -> Option<&'static str> {
    const GLOBAL_AND_CONSTANT: [Space; 2] = [Space::Numbered(1), Space::Numbered(2)];
    let is_vector = Access::parse(&signature.name)?.lanes > 1;
    let space = pointer(signature.parameters.last()?)?.space;
    (platform.is_spirv() && is_vector && !GLOBAL_AND_CONSTANT.contains(&space))
        .then_some("SPIR-V's consumers mishandle a vector over an array")
}

fn load(site: Site) -> Expr {
    let (builder, access) = (site.builder, Access::of(site));
    let in_memory = if access.converts { UShort.with_lanes(access.lanes) } else { site.result_type() };
    let (address, alignment) = access.locate(site, in_memory.scalar, site[0], site.value(1));
    let value = builder.load(in_memory.ir_type(builder.context()), address, alignment);
    let loaded = Expr::new(builder, value, in_memory);
    if access.converts { Codec::for_storage(site).decode(loaded) } else { loaded }
}

fn store(site: Site) {
    let (builder, access) = (site.builder, Access::of(site));
    let mut data = site[0];
    if access.converts {
        data = Codec::for_storage(site).encode(data, Rounding::of_name(site.name()));
    }
    let (address, alignment) = access.locate(site, data.ty.scalar, site[1], site.value(2));

    // AArch64's back end stores the wrong bytes of three that were narrowed from `long`s. See
    // https://github.com/llvm/llvm-project/pull/202039.
    let is_three_bytes = data.ty.lanes == 3 && data.bits() == 8;
    if is_three_bytes && site.platform.target.architecture == Architecture::AArch64 {
        for lane in 0..3 {
            let byte = data.lane(lane).value;
            builder.store(byte, builder.element_address(byte.ty(), address, builder.i32(lane)), 1);
        }
    } else {
        builder.store(data.value, address, alignment);
    }
}
