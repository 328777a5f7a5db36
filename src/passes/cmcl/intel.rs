//! Calls to `llvm.genx.*` and `llvm.vc.internal.*`, the intrinsics of Intel's vector compiler.
//!
//! Stock LLVM treats them as ordinary declarations, so this file mangles their names and sets their
//! attributes.

use super::region::Region;
use super::site::{Emitted, Site};
use crate::llvm::{Effects, Type, Value};

/// A type that an intrinsic is overloaded on, and that its full name therefore has as a suffix.
#[derive(Clone, Copy)]
pub enum Overload {
    /// The result's type.
    Returned,
    /// The type of this field of the struct that it returns.
    Field(usize),
    /// The type of this argument.
    Argument(usize),
}

#[derive(Clone, Copy)]
pub struct Intrinsic {
    /// Without `llvm.` and the type suffixes.
    pub name: &'static str,
    pub overloads: &'static [Overload],
    pub effects: Effects,
}

/// Calls an intrinsic in place of a builtin, converting the operands and results where the two differ.
pub type Adapter = for<'c> fn(&Site<'_, 'c>, &Intrinsic) -> Emitted<'c>;

impl Intrinsic {
    fn call<'c>(&self, site: &Site<'_, 'c>, result: Type<'c>, arguments: &[Value<'c>]) -> Emitted<'c> {
        let callee = match site.cached_intrinsic.get() {
            Some(cached) => cached,
            None => {
                site.get_or_declare(&self.full_name(result, arguments), result, arguments, self.effects)?
            }
        };
        site.cached_intrinsic.set(Some(callee));
        Ok(site.builder.call(callee, arguments).value())
    }

    fn full_name(&self, result: Type, arguments: &[Value]) -> String {
        let mut name = format!("llvm.{}", self.name);
        for overload in self.overloads {
            let ty = match *overload {
                Overload::Returned => result,
                Overload::Field(index) => result.parts()[index],
                Overload::Argument(index) => arguments[index].ty(),
            };
            name.push('.');
            name += &mangle_type(ty);
        }
        name
    }

    /// Calls an intrinsic that returns a struct of two results. The builtin returns the first, and stores
    /// the second through its first operand, which the intrinsic therefore does not take.
    fn call_with_two_results<'c>(
        &self,
        site: &Site<'_, 'c>,
        second_type: Type<'c>,
    ) -> Result<(Value<'c>, Value<'c>), String> {
        let results = self.call(site, site.call.ty().paired_with(second_type), &site.operands[1..])?;
        Ok((site.builder.extract_field(results, 0), site.builder.extract_field(results, 1)))
    }
}

/// LLVM's spelling of a type in an intrinsic's name, such as `v8f32`, `i16` or `p2`.
fn mangle_type(ty: Type) -> String {
    if let Some(address_space) = ty.address_space() {
        return format!("p{address_space}");
    }
    let kind = if ty.is_float() { 'f' } else { 'i' };
    match ty.lanes() {
        Some(lanes) => format!("v{lanes}{kind}{}", ty.element_bits()),
        None => format!("{kind}{}", ty.element_bits()),
    }
}

/// For an intrinsic that has the builtin's operands and result.
pub fn same_signature<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    intrinsic.call(site, site.call.ty(), &site.operands)
}

/// For an intrinsic that returns a carry and a sum.
pub fn carry_and_sum<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    let (carry, sum) = intrinsic.call_with_two_results(site, site.call.ty())?;
    site.store_second_result(sum);
    Ok(carry)
}

/// For an intrinsic that returns an estimate, and an `i1` flag for each of its lanes.
pub fn estimate_and_flags<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    let flags_type = site.int_lanes_like(site.call.ty(), 1);
    let (estimate, flags) = intrinsic.call_with_two_results(site, flags_type)?;
    site.store_flags(site.expr(flags));
    Ok(estimate)
}

/// For an intrinsic that takes its first operand, a mask, as `i1` lanes.
pub fn masked<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    let mut arguments = site.operands.clone();
    arguments[0] = site.mask(0).value;
    intrinsic.call(site, site.call.ty(), &arguments)
}

/// For an intrinsic that exists only for lookup tables of 16 and 32 lanes.
pub fn table_lookup<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    if !matches!(site.call.ty().lanes(), Some(16 | 32)) {
        return Err(format!("the table is {}, but it must have 16 or 32 lanes", site.call.ty()));
    }
    same_signature(site, intrinsic)
}

/// Checks the region. The intrinsic takes one more operand than the builtin.
pub fn read_region<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    Region::from_operands(site, site.call.ty())?;
    let arguments = [&site.operands[..], &[unknown_parent_width(site)]].concat();
    intrinsic.call(site, site.call.ty(), &arguments)
}

/// Checks the region. The intrinsic takes two more operands than the builtin, the last being a mask.
pub fn write_region<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    Region::from_operands(site, site.operands[1].ty())?;
    let all_lanes = site.builder.int_type(1).const_int(1);
    let arguments = [&site.operands[..], &[unknown_parent_width(site), all_lanes]].concat();
    intrinsic.call(site, site.call.ty(), &arguments)
}

/// The "parent width" operand is a hint to Intel's back end, and `undef` gives none.
fn unknown_parent_width<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    site.builder.int_type(32).undef()
}
