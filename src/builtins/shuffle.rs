//! `shuffle` and `shuffle2`.

use super::overload::{numbers, returns};
use super::site::Site;
use super::table::Builtin;
use super::x86;
use crate::emit::expr::Expr;
use crate::llvm::Family;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("shuffle", sources_and_mask::<2>, |x| look_up(x, x[0], x[1])),
    Builtin::new("shuffle2", sources_and_mask::<3>, shuffle2),
];

fn sources_and_mask<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let types = numbers::<COUNT>(signature)?;
    let (source, mask) = (types[0], types[COUNT - 1]);
    let is_member = types.iter().all(|ty| ty.is_vector() && ty.lanes != 3)
        && types[COUNT - 2] == source
        && mask.scalar == source.scalar.unsigned();
    returns(source.scalar.with_lanes(mask.lanes), is_member)
}

fn look_up<'a>(x: Site<'a>, table: Expr<'a>, mask: Expr<'a>) -> Expr<'a> {
    let in_range = |index: Expr<'a>| index & (table.ty.lanes - 1);
    // As integers, which unlike halves every target can move about.
    let (builder, bits, indices) = (x.builder, table.as_unsigned(), in_range(mask));
    let lane_by_lane = || {
        if x.family() != Family::Cpu || indices.value.is_constant() {
            return Expr::gather(
                indices.lanes().map(|index| index.with(builder.extract_lane(bits.value, index.value))),
            );
        }
        // The back end would write the table to the stack anew for each lane.
        let (element, size) = (bits.value.ty().element(), bits.bits() / 8);
        builder.with_stack_array(element, bits.ty.lanes, 16, |slot| {
            builder.store(bits.value, slot, 16);
            let pick = |index: Expr<'a>| {
                index.with(builder.load(element, builder.element_address(element, slot, index.value), size))
            };
            // Masked as scalars, the indices can be loaded one by one.
            Expr::gather(mask.lanes().map(in_range).map(pick))
        })
    };
    x86::look_up(bits, indices).unwrap_or_else(lane_by_lane).bitcast(table.ty.scalar)
}

fn shuffle2(x: Site) -> Expr {
    let (first, second, mask) = (x[0], x[1], x[2]);
    // SPIR has no vectors of 32 lanes.
    if x.family() == Family::Spir {
        return (mask & first.ty.lanes).eq(0).select(look_up(x, first, mask), look_up(x, second, mask));
    }
    look_up(x, Expr::concatenate(vec![first, second]), mask)
}
