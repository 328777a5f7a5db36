//! Calls to `llvm.genx.*` and `llvm.vc.internal.*`. To stock LLVM they are declarations like any other.

use super::region::Region;
use super::site::Site;
use crate::llvm::{Effects, Type, Value};

/// Where a type in an intrinsic's full name comes from.
#[derive(Clone, Copy)]
pub enum Suffix {
    Returned,
    /// Of the struct that it returns.
    Field(usize),
    Argument(usize),
}

#[derive(Clone, Copy)]
pub struct Intrinsic {
    /// Without `llvm.` and the suffixes.
    pub name: &'static str,
    pub suffixes: &'static [Suffix],
    pub effects: Effects,
}

pub type Emitted<'c> = Result<Value<'c>, String>;

/// Fits a builtin's operands and results to its intrinsic.
pub type Adapter = for<'c> fn(&Site<'_, 'c>, &Intrinsic) -> Emitted<'c>;

impl Intrinsic {
    fn call<'c>(&self, site: &Site<'_, 'c>, result: Type<'c>, arguments: &[Value<'c>]) -> Emitted<'c> {
        let callee = match site.replacement.get() {
            Some(known) => known,
            None => site.declare(&self.full_name(result, arguments), result, arguments, self.effects)?,
        };
        site.replacement.set(Some(callee));
        Ok(site.builder.call(callee, arguments).value())
    }

    fn full_name(&self, result: Type, arguments: &[Value]) -> String {
        let mut name = format!("llvm.{}", self.name);
        for suffix in self.suffixes {
            let ty = match *suffix {
                Suffix::Returned => result,
                Suffix::Field(index) => result.parts()[index],
                Suffix::Argument(index) => arguments[index].ty(),
            };
            name.push('.');
            name.extend(ty.lanes().map(|lanes| format!("v{lanes}")));
            name += &match ty.address_space() {
                Some(space) => format!("p{space}"),
                None => format!("{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.element_bits()),
            };
        }
        name
    }

    /// Passes all operands but the first, which is for the second result.
    fn call_for_pair<'c>(&self, site: &Site<'_, 'c>, second: Type<'c>) -> Result<[Value<'c>; 2], String> {
        let pair = self.call(site, site.call.ty().paired_with(second), &site.operands[1..])?;
        Ok([0, 1].map(|field| site.builder.extract_field(pair, field)))
    }
}

pub fn unchanged<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    intrinsic.call(site, site.call.ty(), &site.operands)
}

pub fn with_sum<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    let [carry, sum] = intrinsic.call_for_pair(site, site.call.ty())?;
    site.store_output(sum);
    Ok(carry)
}

pub fn with_flags<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    let [estimate, flags] = intrinsic.call_for_pair(site, site.int_lanes(site.call.value(), 1))?;
    site.store_flags(flags);
    Ok(estimate)
}

pub fn masked<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    intrinsic.call(site, site.call.ty(), &[&[site.mask(0)], &site.operands[1..]].concat())
}

pub fn lookup<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    if !matches!(site.call.ty().lanes(), Some(16 | 32)) {
        return Err(format!("the table is {}, but it must have 16 or 32 lanes", site.call.ty()));
    }
    unchanged(site, intrinsic)
}

pub fn read_region<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    Region::of(site, site.call.ty())?;
    intrinsic.call(site, site.call.ty(), &[&site.operands[..], &[unknown_parent_width(site)]].concat())
}

pub fn write_region<'c>(site: &Site<'_, 'c>, intrinsic: &Intrinsic) -> Emitted<'c> {
    Region::of(site, site.operands[1].ty())?;
    let all_lanes = site.builder.int_type(1).const_int(1);
    let arguments = [&site.operands[..], &[unknown_parent_width(site), all_lanes]].concat();
    intrinsic.call(site, site.call.ty(), &arguments)
}

fn unknown_parent_width<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    site.builder.int_type(32).undef()
}
