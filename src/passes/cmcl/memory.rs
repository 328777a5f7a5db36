//! `gather` and `scatter`, the same in both modes.

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::{Opcode, Type, Value};

/// LLVM keeps an address space in 24 bits.
const ADDRESS_SPACES: std::ops::Range<i32> = 0..1 << 24;

/// The pointers and their alignment, from the address space, addresses and alignment that start at `first`.
fn pointers<'c>(site: &Site<'_, 'c>, first: usize) -> Result<(Value<'c>, u32), String> {
    let (space, addresses, alignment) =
        (site.constant(first), site.operands[first + 1], site.constant(first + 2));
    if !ADDRESS_SPACES.contains(&space) {
        return Err(format!("there is no address space {space}"));
    }
    if alignment < 0 || alignment.count_ones() > 1 {
        return Err(format!("the alignment is {alignment}, but it must be 0 or a power of two"));
    }
    let ty = addresses.ty().with_element(Type::pointer(site.builder.context(), space as u32));
    Ok((site.builder.cast(Opcode::LLVMIntToPtr, addresses, ty), alignment.max(1) as u32))
}

pub fn gather<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (pointers, alignment) = pointers(site, 0)?;
    Ok(Some(site.builder.masked_gather(pointers, alignment, site.mask(3), site.operands[4])))
}

pub fn scatter<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let (pointers, alignment) = pointers(site, 1)?;
    site.builder.masked_scatter(site.operands[0], pointers, alignment, site.mask(4));
    Ok(None)
}
