//! `gather` and `scatter`, which in both modes become `llvm.masked.gather` and `llvm.masked.scatter`.

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::{Opcode, Type, Value};

/// LLVM keeps an address space in 24 bits.
const ADDRESS_SPACES: std::ops::Range<i32> = 0..1 << 24;

/// `gather(address space, addresses, alignment, mask, passthru)`
pub fn gather<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (pointers, alignment) = pointers_and_alignment(site, 0)?;
    let passthru = site.operands[4];
    Ok(Some(site.builder.masked_gather(pointers, alignment, site.mask(3).value, passthru)))
}

/// `scatter(values, address space, addresses, alignment, mask)`
pub fn scatter<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (pointers, alignment) = pointers_and_alignment(site, 1)?;
    site.builder.masked_scatter(site.operands[0], pointers, alignment, site.mask(4).value);
    Ok(None)
}

/// Reads the three operands from `first` on: an address space, integer addresses, and their alignment.
fn pointers_and_alignment<'c>(site: &Site<'_, 'c>, first: usize) -> Result<(Value<'c>, u32), String> {
    let address_space = site.constant(first);
    let addresses = site.operands[first + 1];
    let alignment = site.constant(first + 2);
    if !ADDRESS_SPACES.contains(&address_space) {
        return Err(format!("there is no address space {address_space}"));
    }
    if alignment < 0 || alignment.count_ones() > 1 {
        return Err(format!("the alignment is {alignment}, but it must be 0 or a power of two"));
    }
    let pointer_type = Type::pointer(site.builder.context(), address_space as u32);
    let pointers =
        site.builder.cast(Opcode::LLVMIntToPtr, addresses, addresses.ty().with_element(pointer_type));
    Ok((pointers, alignment.max(1) as u32))
}
