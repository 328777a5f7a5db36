//! Prefetches for the loops that GPU programmers write for coalescing, such as `sum += a[k * n + id]`.
//!
//! A batch runs such a loop to its end before the next batch starts, and so touches a few cache lines of each of
//! many rows. No hardware prefetcher follows that. But the next batch will want the lines beside these.
//! The same goes for a group that is a tile of an image, and the next group.

use super::access::{Access, Pattern};
use super::batch::Batch;
use crate::llvm::Value;

const LINE_BYTES: u32 = 64;
/// `llvm.prefetch` of data, to be read, into the second level of cache.
const PREFETCH_OPERANDS: [u32; 3] = [0, 2, 1];

impl<'c> Batch<'_, '_, 'c> {
    /// `first` is the address of the first lane. A prefetch past the end of a buffer is harmless.
    pub fn prefetch_for_next_batch(&self, access: Access<'c>, pattern: Pattern, first: Value<'c>) {
        let Pattern::Spaced(spacing) = pattern else { return };
        if self.is_rare || !(self.is_in_loop || self.choice.runs_tiles) || access.is_in_scratch() {
            return;
        }
        if !self.prefetched.borrow_mut().insert(access.pointer) {
            return;
        }
        let (builder, bytes) = (self.builder, self.lanes * spacing * access.element_size);
        for line in (0..bytes).step_by(LINE_BYTES as usize) {
            let distance = self.offset_type(first).const_int((bytes.max(LINE_BYTES) + line).into());
            let mut operands = vec![builder.offset_address(first, distance)];
            operands.extend(PREFETCH_OPERANDS.map(|operand| builder.i32(operand)));
            builder.intrinsic("llvm.prefetch", &[first.ty()], &operands);
        }
    }
}
