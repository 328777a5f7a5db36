//! `vload<n>` and `vstore<n>`, and their forms for halves.

use super::half::Codec;
use super::overload::{is_size, number, parameters, pointee, returns};
use super::rounding::Rounding;
use super::site::Site;
use super::spir;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::{Architecture, Value};
use crate::signature::Scalar::{self, *};
use crate::signature::{Numeric, Signature, SourceType};

pub const BUILTINS: &[Builtin] = &Builtin::all_unless(spir::may_overlay_array, ROWS);

/// Without the reason_to_leave, which does not concern clspv.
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
        let (width, converts, is_aligned) = match (form.strip_prefix("_half"), form.strip_prefix("a_half")) {
            (Some(width), _) => (width, true, false),
            (_, Some(width)) => (width, true, true),
            _ => (form, false, false),
        };
        let lanes = Numeric::parse_width(width)?;
        (converts || lanes > 1 && rounding.is_none()).then_some(Self { lanes, converts, is_aligned })
    }

    pub fn of(x: Site) -> Self {
        Self::parse(x.name()).expect("the row accepted the name")
    }

    /// The element in memory, if `offset` and `pointer` suit this access.
    fn element(&self, offset: &SourceType, pointer: &SourceType) -> Option<Scalar> {
        let element = pointee(pointer).filter(|ty| is_size(offset) && !ty.is_vector())?.scalar;
        (!self.converts || element == Half).then_some(element)
    }

    /// The elements from one offset to the next.
    pub fn stride(&self) -> u32 {
        if self.is_aligned { self.lanes.next_power_of_two() } else { self.lanes }
    }

    /// The address and its alignment.
    pub fn locate<'a>(
        &self,
        x: Site<'a>,
        element: Scalar,
        offset: Expr<'a>,
        base: Value<'a>,
    ) -> (Value<'a>, u32) {
        let (builder, stride) = (x.builder, self.stride());
        let ty = element.with_lanes(1).ir_type(builder.context());
        let address = builder.element_address(ty, base, (offset * stride).value);
        (address, x.alignment_of(element.with_lanes(if self.is_aligned { stride } else { 1 })))
    }
}

pub fn loads(signature: &Signature) -> Option<SourceType> {
    let ([offset, pointer], access) = (parameters(signature)?, Access::parse(&signature.name)?);
    let element = access.element(offset, pointer)?;
    returns(if access.converts { Float } else { element }.with_lanes(access.lanes), true)
}

pub fn stores(signature: &Signature) -> Option<SourceType> {
    let ([data, offset, pointer], access) = (parameters(signature)?, Access::parse(&signature.name)?);
    let (data, element) = (number(data)?, access.element(offset, pointer)?);
    let fits = if access.converts { matches!(data.scalar, Float | Double) } else { data.scalar == element };
    (fits && data.lanes == access.lanes).then_some(SourceType::Void)
}

fn load(x: Site) -> Expr {
    let access = Access::of(x);
    let stored = if access.converts { UShort.with_lanes(access.lanes) } else { x.result_type() };
    let (address, alignment) = access.locate(x, stored.scalar, x[0], x.value(1));
    let loaded =
        Expr::new(x.builder, x.builder.load(stored.ir_type(x.builder.context()), address, alignment), stored);
    if access.converts { Codec::for_storage(x).decode(loaded) } else { loaded }
}

fn store(x: Site) {
    let access = Access::of(x);
    let stored =
        if access.converts { Codec::for_storage(x).encode(x[0], Rounding::of_name(x.name())) } else { x[0] };
    let (address, alignment) = access.locate(x, stored.ty.scalar, x[1], x.value(2));
    if stored.ty.lanes == 3 && stored.bits() == 8 && x.platform.target.architecture == Architecture::AArch64 {
        // That back end stores the wrong bytes of three that were narrowed from `long`s. See
        // https://github.com/llvm/llvm-project/pull/202039.
        for (lane, byte) in (0..).zip(stored.lanes()) {
            x.builder.store(
                byte.value,
                x.builder.element_address(byte.value.ty(), address, x.builder.i32(lane)),
                1,
            );
        }
    } else {
        x.builder.store(stored.value, address, alignment);
    }
}
