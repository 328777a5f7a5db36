//! `shuffle` and `shuffle2`.

use super::expr::Expr;
use super::overload::{numbers, returns};
use super::site::Site;
use super::table::Builtin;
use super::x86;
use crate::llvm::Family;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("shuffle", sources_and_mask::<2>, |x| look_up(x[0], x[1])),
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

fn look_up<'a>(table: Expr<'a>, mask: Expr<'a>) -> Expr<'a> {
    let indices = mask & (table.ty.lanes - 1);
    x86::look_up(table, indices).unwrap_or_else(|| {
        // As integers, which unlike halves every target can move about.
        let bits = table.as_unsigned();
        let pick = |index: Expr<'a>| index.with(table.builder.extract_lane(bits.value, index.value));
        Expr::gather(indices.lanes().map(pick)).bitcast(table.ty.scalar)
    })
}

fn shuffle2(x: Site) -> Expr {
    let (first, second, mask) = (x[0], x[1], x[2]);
    // SPIR has no vectors of 32 lanes.
    if x.family() == Family::Spir {
        return (mask & first.ty.lanes).eq(0).select(look_up(first, mask), look_up(second, mask));
    }
    look_up(Expr::concatenate(vec![first, second]), mask)
}
