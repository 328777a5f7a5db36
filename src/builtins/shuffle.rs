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

/// One or two vectors of one type, then unsigned indices as wide as their lanes. No vector has three lanes.
fn sources_and_mask<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let types = numbers::<COUNT>(signature)?;
    let (source, mask) = (types[0], types[COUNT - 1]);
    let is_member = types.iter().all(|ty| ty.is_vector() && ty.lanes != 3)
        && types[COUNT - 2] == source
        && mask.scalar == source.scalar.unsigned();
    returns(source.scalar.with_lanes(mask.lanes), is_member)
}

/// The lanes of `table` that `mask` names. Only the low bits of each index count.
fn look_up<'a>(site: Site<'a>, table: Expr<'a>, mask: Expr<'a>) -> Expr<'a> {
    // As integers, which unlike halves every target can move about.
    let bits = table.as_unsigned();
    let indices = mask & (table.ty.lanes - 1);
    let found = if site.platform.is_widened_later() && table.ty.lanes <= 8 && !indices.value.is_constant() {
        select_each_lane(bits, indices)
    } else if !site.has_cpu_vectors() {
        extract_each_lane(bits, indices)
    } else if let Some(found) = x86::look_up(bits, indices) {
        found
    } else if indices.value.is_constant() {
        extract_each_lane(bits, indices)
    } else {
        look_up_on_stack(bits, mask)
    };
    found.bitcast(table.ty.scalar)
}

fn extract_each_lane<'a>(table: Expr<'a>, indices: Expr<'a>) -> Expr<'a> {
    let extract = |index: Expr<'a>| index.with(table.builder.extract_lane(table.value, index.value));
    Expr::gather(indices.lanes().map(extract))
}

/// Widening makes these selects of a variable `extractelement` anyway. In code that stays scalar, LLVM 22's x86
/// back end would make `vpermilps` of that, and crashes where it joins two of those.
fn select_each_lane<'a>(table: Expr<'a>, indices: Expr<'a>) -> Expr<'a> {
    let mut found = table.lane(0).spread(indices.ty.lanes);
    for lane in 1..table.ty.lanes {
        found = indices.eq(lane).select(found.like(table.lane(lane)), found);
    }
    found
}

/// Stores the table once. Given an `extractelement` with a variable index, a CPU's back end would store it
/// anew for each lane.
fn look_up_on_stack<'a>(table: Expr<'a>, mask: Expr<'a>) -> Expr<'a> {
    const ALIGNMENT: u32 = 16;
    let (builder, element) = (table.builder, table.value.ty().element());
    builder.with_stack_array(element, table.ty.lanes, ALIGNMENT, |array| {
        builder.store(table.value, array, ALIGNMENT);
        let mut found = Vec::new();
        for lane in mask.lanes() {
            // Masking each index as a scalar lets the back end load them one by one.
            let index = lane & (table.ty.lanes - 1);
            let address = builder.element_address(element, array, index.value);
            found.push(index.with(builder.load(element, address, table.bits() / 8)));
        }
        Expr::gather(found)
    })
}

fn shuffle2(site: Site) -> Expr {
    let (first, second, mask) = (site[0], site[1], site[2]);
    // SPIR has no vectors of 32 lanes, so there the two are not joined.
    if site.family() == Family::Spir {
        let is_in_first = (mask & first.ty.lanes).eq(0);
        return is_in_first.select(look_up(site, first, mask), look_up(site, second, mask));
    }
    look_up(site, Expr::concatenate(vec![first, second]), mask)
}
