//! Offsets in a block of memory.

use std::ops::Range;

/// The alignment that callers give scratch. It suits `long16`, the most aligned of OpenCL's types.
pub const SCRATCH_ALIGNMENT: u32 = 128;
/// The bytes before and after each array that AddressSanitizer guards.
pub const REDZONE: u32 = 128;

/// Sizes saturate, and `NAME_scratch_size` then says that no scratch is large enough.
pub struct Layout {
    end: u64,
    pub alignment: u32,
    has_redzones: bool,
    /// The bytes between the redzones, if there are any.
    pub accessible: Vec<Range<u64>>,
}

impl Layout {
    pub fn new(has_redzones: bool) -> Self {
        let end = if has_redzones { REDZONE.into() } else { 0 };
        Self { end, alignment: if has_redzones { 8 } else { 1 }, has_redzones, accessible: Vec::new() }
    }

    /// Returns the offset of a new object.
    pub fn add(&mut self, size: u64, alignment: u32) -> u64 {
        let (start, offset) = (self.end, round_up(self.end, alignment));
        self.end = offset.saturating_add(size);
        self.alignment = self.alignment.max(alignment);
        match self.accessible.last_mut() {
            Some(last) if last.end == start => last.end = self.end,
            _ if self.has_redzones => self.accessible.push(offset..self.end),
            _ => {}
        }
        offset
    }

    /// The same for an object that the kernel's own code indexes, and so may overrun. These come first.
    pub fn add_guarded(&mut self, size: u64, alignment: u32) -> u64 {
        if !self.has_redzones {
            return self.add(size, alignment);
        }
        // The sanitizer tracks memory in units of eight bytes.
        let offset = self.add(size, alignment.max(8));
        self.end = round_up(self.end.saturating_add(REDZONE.into()), 8);
        offset
    }

    /// The distance between the elements of an array of such blocks.
    pub fn size(&self) -> u64 {
        round_up(self.end, self.alignment)
    }
}

pub fn round_up(size: u64, alignment: u32) -> u64 {
    size.checked_next_multiple_of(alignment.into()).unwrap_or(u64::MAX)
}
