//! Offsets in a block of memory.

/// The alignment that callers give scratch. It suits `long16`, the most aligned of OpenCL's types.
pub const SCRATCH_ALIGNMENT: u32 = 128;
/// The bytes after each array that AddressSanitizer guards.
pub const REDZONE: u32 = 128;

/// Sizes saturate, and `NAME_scratch_size` then says that no scratch is large enough.
pub struct Layout {
    end: u64,
    pub alignment: u32,
    has_redzones: bool,
    /// The offset of each redzone.
    pub redzones: Vec<u64>,
}

impl Layout {
    pub fn new(has_redzones: bool) -> Self {
        Self { end: 0, alignment: 1, has_redzones, redzones: Vec::new() }
    }

    /// Returns the offset of a new object.
    pub fn add(&mut self, size: u64, alignment: u32) -> u64 {
        let offset = round_up(self.end, alignment);
        self.end = offset.saturating_add(size);
        self.alignment = self.alignment.max(alignment);
        offset
    }

    /// The same for an object that the kernel's own code indexes, and so may overrun.
    pub fn add_guarded(&mut self, size: u64, alignment: u32) -> u64 {
        let offset = self.add(size, alignment);
        if self.has_redzones {
            self.redzones.push(self.end);
            // The sanitizer tracks memory in units of eight bytes.
            self.add(REDZONE.into(), 8);
        }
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
