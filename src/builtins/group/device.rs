//! The primitives that each kind of device provides.

use crate::builtins::atomics::Scope;
use crate::builtins::site::{Platform, Site};
use crate::emit::expr::Expr;
use crate::signature::Scalar::{UInt, ULong};
use crate::signature::Signature;

pub fn library_may_define(_: &Signature, platform: Platform) -> Option<&'static str> {
    platform.leaves_to_library.then_some("a library may define it")
}

/// An axis is 0, 1 or 2. Local ids and sizes are of type `uint`, and global ones of type `ulong`.
pub trait Device<'a> {
    fn local_id(&self, axis: u32) -> Expr<'a>;
    fn group_id(&self, axis: u32) -> Expr<'a>;
    /// Of this group, which may be smaller than the others if it is the last.
    fn local_size(&self, axis: u32) -> Expr<'a>;
    fn enqueued_local_size(&self, axis: u32) -> Expr<'a>;
    fn group_count(&self, axis: u32) -> Expr<'a>;
    fn global_size(&self, axis: u32) -> Expr<'a>;
    fn global_offset(&self, axis: u32) -> Expr<'a>;
    fn dimensions(&self) -> Expr<'a>;

    fn global_id(&self, axis: u32) -> Expr<'a> {
        let first_of_group =
            self.group_id(axis).convert(ULong) * self.enqueued_local_size(axis).convert(ULong);
        first_of_group + self.local_id(axis).convert(ULong) + self.global_offset(axis)
    }

    fn local_linear_id(&self) -> Expr<'a> {
        linear(|axis| self.local_id(axis), |axis| self.local_size(axis))
    }

    /// Waits for the group. With a scope, each work-item then sees what the others wrote before.
    fn barrier(&self, scope: Option<Scope>);
    /// The same for a sub-group of `size` work-items.
    fn sub_group_barrier(&self, scope: Option<Scope>, size: Expr<'a>);

    /// The work-items of a full sub-group, which is a warp, a wavefront or a batch. They have consecutive linear ids.
    fn lanes(&self) -> Expr<'a>;
    /// The `word` of the work-item in `lane`, which is the same for all `size` of them.
    fn read_lane(&self, word: Expr<'a>, lane: Expr<'a>, size: Expr<'a>) -> Expr<'a>;
    /// With the sub-group cut into blocks of `2 * half` lanes: the `word` of the last lane in the lower half of
    /// this `lane`'s block.
    fn read_lower_half(&self, word: Expr<'a>, lane: Expr<'a>, half: u32, size: Expr<'a>) -> Expr<'a>;
}

/// The number of a point in a box, with x fastest.
pub fn linear<'a>(id: impl Fn(u32) -> Expr<'a>, size: impl Fn(u32) -> Expr<'a>) -> Expr<'a> {
    (id(2) * size(1) + id(1)) * size(0) + id(0)
}

/// The lane that [`Device::read_lower_half`] reads.
pub fn end_of_lower_half(lane: Expr, half: u32) -> Expr {
    (lane & !(2 * half - 1)) | (half - 1)
}

pub fn uint(site: Site, value: u32) -> Expr {
    site.constant(UInt.with_lanes(1), value)
}

/// Calls one of the target's intrinsics that gives 32 bits.
pub fn intrinsic<'a>(site: Site<'a>, name: &str, arguments: &[Expr<'a>]) -> Expr<'a> {
    let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.value));
    uint(site, 0).with(site.builder.intrinsic(name, &[], &arguments))
}

pub const AXES: [char; 3] = ['x', 'y', 'z'];
