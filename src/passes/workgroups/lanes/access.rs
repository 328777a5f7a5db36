//! A load or a store, and how its lanes' data lie in memory.

use crate::llvm::Opcode::{LLVMLoad, LLVMStore};
use crate::llvm::{Target, Type, Value, VectorSupport};
use crate::passes::workgroups::divergence::shape::Shape;
use crate::passes::workgroups::local_memory::is_local_access;
use crate::passes::workgroups::private_memory::is_own_element;

/// Past this many elements from one lane's to the next's, a gather is quicker than shuffles.
const MAX_SPACING: u32 = 4;
/// What stays true of an access when several work-items make it together.
const KEPT_METADATA: [&str; 3] = ["tbaa", "alias.scope", "noalias"];

/// A plain load or store of `count` elements, each of which fills its bytes.
#[derive(Clone, Copy)]
pub struct Access<'c> {
    pub instruction: Value<'c>,
    pub pointer: Value<'c>,
    /// None for a load.
    pub stored: Option<Value<'c>>,
    pub ty: Type<'c>,
    /// A `uchar4` is moved as one integer.
    pub element: Type<'c>,
    pub element_size: u32,
    pub count: u32,
}

/// How the lanes' data lie in one stretch of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    /// All at one address.
    Shared,
    /// This many elements apart.
    Spaced(u32),
    Reversed,
}

impl Pattern {
    pub fn has_gaps(self, access: Access) -> bool {
        matches!(self, Self::Spaced(spacing) if spacing > access.count)
    }
}

impl<'c> Access<'c> {
    pub fn of(instruction: Value<'c>, target: Target) -> Option<Self> {
        let (stored, pointer) = match instruction.opcode()? {
            LLVMLoad => (None, instruction.operand(0)?),
            LLVMStore => (instruction.operand(0), instruction.operand(1)?),
            _ => return None,
        };
        let ty = stored.unwrap_or(instruction).ty();
        let is_packed = ty.lanes().is_some() && matches!(ty.bits(), 16 | 32) && target.is_little_endian();
        let (element, count) = if ty == Type::int(ty.context(), 1) {
            (Type::int(ty.context(), 8), 1)
        } else if is_packed {
            (Type::int(ty.context(), ty.bits()), 1)
        } else {
            (ty.element(), ty.lanes().unwrap_or(1))
        };
        let is_plain = element.address_space().is_some() || matches!(element.bits(), 8 | 16 | 32 | 64);
        // In local memory, `volatile` asks only that the lanes make each access in step.
        if !is_plain || instruction.is_atomic_or_volatile() && !is_local_access(instruction) {
            return None;
        }
        Some(Self {
            instruction,
            pointer,
            stored,
            ty,
            element,
            element_size: target.size_of(element) as u32,
            count,
        })
    }

    /// The [`Self::layout`], if the target can make the access so. A store can skip gaps only with a mask.
    pub fn pattern(self, address: Shape, support: VectorSupport) -> Option<Pattern> {
        let is_possible =
            |pattern: &Pattern| self.stored.is_none() || support.has_masked_access || !pattern.has_gaps(self);
        self.layout(address).filter(is_possible)
    }

    /// None if the lanes are too far apart for one wide access.
    pub fn layout(self, address: Shape) -> Option<Pattern> {
        let (stride, size) = (address.stride()?, i64::from(self.element_size));
        if stride == 0 {
            return Some(Pattern::Shared);
        }
        if stride == -size && self.count == 1 {
            return Some(Pattern::Reversed);
        }
        let spacing = u32::try_from(stride / size).ok().filter(|_| stride % size == 0)?;
        let is_dense = spacing <= MAX_SPACING.max(self.count.next_power_of_two());
        (is_dense && spacing >= self.count).then_some(Pattern::Spaced(spacing))
    }

    /// Whether it is known to be of local or private memory.
    pub fn is_in_scratch(self) -> bool {
        is_local_access(self.instruction) || is_own_element(self.instruction)
    }

    /// The first lane may be inactive, and then its address need not be more aligned than an element.
    pub fn alignment(self) -> u32 {
        self.instruction.alignment().min(self.element_size)
    }

    pub fn annotate(self, widened: Value<'c>) -> Value<'c> {
        KEPT_METADATA.iter().for_each(|kind| widened.copy_metadata_from(self.instruction, kind));
        widened
    }

    /// Whether the target has an instruction that gathers or scatters this.
    pub fn has_instruction(self, support: VectorSupport) -> bool {
        if self.stored.is_some() { support.has_scatter } else { support.has_gather }
    }
}
