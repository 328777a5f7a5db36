//! Tracks address spaces through one function at run time. Each pointer that a cast depends on gets a *tag*:
//! an `i8` that holds the pointer's address space.
//!
//! ```llvm
//! %p = select i1 %c, ptr %buffer, ptr %slot    ; gains:  %p.tag = select i1 %c, i8 GLOBAL, i8 PRIVATE
//! ```
//!
//! An `alloca` that holds only pointers gets a shadow `alloca`, with each pointer's tag at the same offset. A
//! pointer from any other memory is compared with the [escaped objects](super::escaped_objects).

use std::collections::{HashMap, HashSet};

use inkwell::IntPredicate::{EQ, ULE};

use super::call_site::Cast;
use super::escaped_objects::{EscapedObject, escaped_objects};
use crate::device::origin::{evident_space, origin};
use crate::device::pointer_slots::{PointerSlot, slot_at};
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Function, Target, Value};
use crate::signature::Space;

/// Lowers all of `casts`, which are those of `function`. Lowers none if some tag cannot be computed.
pub fn lower_with_tags<'c>(function: Function<'c>, casts: &[Cast<'c>], target: Target) {
    let slice = BackwardSlice::of(casts);
    let mut objects = Vec::new();
    if slice.needs_address_comparisons() {
        let Some(escaped) = escaped_objects(function, target) else { return };
        objects = escaped;
    }
    let tags = emit_tags(function, &slice, &objects, target);

    // One cast may take the result of another, so all tags are looked up before any cast is replaced.
    let cast_tags: Vec<_> = casts.iter().map(|cast| tags[&cast.pointer()]).collect();
    for (cast, tag) in casts.iter().zip(cast_tags) {
        cast.replace(|builder| builder.icmp(EQ, tag, constant_tag(builder, cast.destination)));
    }
    for object in &objects {
        object.add_trailing_byte();
    }
}

/// How a pointer's tag is computed.
enum TagSource<'c> {
    /// The address space is known at compile time.
    Constant(Space),
    /// From the tags of these operands. The pointer is a `phi`, a `select`, or derived from one other pointer.
    Operands(Vec<Value<'c>>),
    /// The pointer is loaded from this `alloca`, so its tag is loaded from the shadow.
    Slot(Value<'c>),
    /// By comparing the pointer with the addresses of the escaped objects.
    Address,
}

impl<'c> TagSource<'c> {
    fn of(pointer: Value<'c>) -> Self {
        if let Some(space) = evident_space(pointer) {
            return Self::Constant(space);
        }
        if pointer.is_constant() {
            // Null casts to null whatever its tag, and an integer can only be the address of a buffer.
            return Self::Constant(origin(pointer).unwrap_or(Space::Global));
        }
        match pointer.opcode() {
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMFreeze) => {
                Self::Operands(pointer.operands().take(1).collect())
            }
            // The first operand is the condition.
            Some(LLVMSelect) => Self::Operands(pointer.operands().skip(1).collect()),
            Some(LLVMPHI) => Self::Operands(pointer.operands().collect()),
            Some(LLVMLoad) => pointer.operand(0).and_then(slot_at).map_or(Self::Address, Self::Slot),
            _ => origin(pointer).map_or(Self::Address, Self::Constant),
        }
    }
}

/// The pointers that some casts depend on.
#[derive(Default)]
struct BackwardSlice<'c> {
    pointers: Vec<(Value<'c>, TagSource<'c>)>,
    /// Each `alloca` that one of the pointers is loaded from, with the stores to it.
    slots: Vec<(Value<'c>, Vec<Value<'c>>)>,
}

impl<'c> BackwardSlice<'c> {
    fn of(casts: &[Cast<'c>]) -> Self {
        let mut slice = Self::default();
        let mut worklist: Vec<_> = casts.iter().map(|cast| cast.pointer()).collect();
        let mut visited = HashSet::new();
        // For each `alloca` seen so far, whether it holds only pointers and does not escape.
        let mut can_have_shadow = HashMap::new();
        while let Some(pointer) = worklist.pop() {
            if !visited.insert(pointer) {
                continue;
            }
            let mut source = TagSource::of(pointer);
            match source {
                TagSource::Operands(ref operands) => worklist.extend(operands),
                TagSource::Slot(slot) => {
                    let has_shadow =
                        *can_have_shadow.entry(slot).or_insert_with(|| slice.add_slot(slot, &mut worklist));
                    if !has_shadow {
                        source = TagSource::Address;
                    }
                }
                TagSource::Constant(_) | TagSource::Address => {}
            }
            slice.pointers.push((pointer, source));
        }
        slice
    }

    /// Adds `slot`, and queues the pointers that are stored to it. Returns false if it cannot have a shadow.
    fn add_slot(&mut self, slot: Value<'c>, worklist: &mut Vec<Value<'c>>) -> bool {
        let Some(accesses) = PointerSlot::of(slot) else { return false };
        worklist.extend(accesses.contents());
        self.slots.push((slot, accesses.stores));
        true
    }

    fn needs_address_comparisons(&self) -> bool {
        self.pointers.iter().any(|(_, source)| matches!(source, TagSource::Address))
    }
}

/// Returns the tag of each pointer in `slice`.
fn emit_tags<'c>(
    function: Function<'c>,
    slice: &BackwardSlice<'c>,
    objects: &[EscapedObject<'c>],
    target: Target,
) -> HashMap<Value<'c>, Value<'c>> {
    let entry = Builder::before(function.first_statement());
    let tag_type = entry.int_type(8);
    // Tags can depend on each other in cycles through phis, so each has a placeholder until all are built.
    let mut placeholders = HashMap::new();
    for &(pointer, _) in &slice.pointers {
        placeholders.insert(pointer, entry.freeze(tag_type.poison()));
    }

    let mut shadows = HashMap::new();
    for &(slot, ref stores) in &slice.slots {
        let shadow = Shadow { slot, tags: entry.alloca(slot.slot_type().expect("a slot is an alloca")) };
        for &store in stores {
            let pointer = store.operand(0).expect("a store has a value");
            let address = store.operand(1).expect("a store has an address");
            let builder = Builder::before(store);
            let tag_address = shadow.tag_address(&builder, address, target);
            builder.store(placeholders[&pointer], tag_address, 1);
        }
        shadows.insert(slot, shadow);
    }

    let mut tags = HashMap::new();
    for &(pointer, ref source) in &slice.pointers {
        let tag = match source {
            TagSource::Constant(space) => constant_tag(&entry, *space),
            TagSource::Operands(operands) => {
                let operand_tags: Vec<_> = operands.iter().map(|operand| placeholders[operand]).collect();
                tag_from_operands(pointer, &operand_tags)
            }
            TagSource::Slot(slot) => {
                let address = pointer.operand(0).expect("a load has an address");
                let builder = Builder::before(pointer);
                let tag_address = shadows[slot].tag_address(&builder, address, target);
                builder.load(tag_type, tag_address, 1)
            }
            TagSource::Address => tag_from_address(pointer, objects, target),
        };
        tags.insert(pointer, tag);
    }

    for (pointer, _) in &slice.pointers {
        let placeholder = placeholders[pointer];
        placeholder.replace_all_uses_with(tags[pointer]);
        placeholder.erase();
    }
    tags
}

/// Tags have SPIR's numbers for the address spaces.
fn constant_tag<'c>(builder: &Builder<'c>, space: Space) -> Value<'c> {
    let number = match space {
        Space::Private => 0,
        Space::Local => 3,
        _ => 1,
    };
    builder.int_type(8).const_int(number)
}

fn tag_from_operands<'c>(pointer: Value<'c>, operand_tags: &[Value<'c>]) -> Value<'c> {
    let builder = Builder::before(pointer);
    match pointer.opcode() {
        Some(LLVMPHI) => builder.phi_like(pointer, operand_tags),
        Some(LLVMSelect) => {
            let condition = pointer.operand(0).expect("a select has a condition");
            builder.select(condition, operand_tags[0], operand_tags[1])
        }
        // The `freeze` serves as a copy, because the operand's placeholder will be erased.
        _ => builder.freeze(operand_tags[0]),
    }
}

/// The tag of the object that `pointer` points into, or that of global memory if there is none.
fn tag_from_address<'c>(pointer: Value<'c>, objects: &[EscapedObject<'c>], target: Target) -> Value<'c> {
    let builder =
        Builder::before(pointer.next_instruction().expect("the pointer is not a terminator's result"));
    let mut tag = constant_tag(&builder, Space::Global);
    for object in objects {
        let offset = byte_offset(&builder, pointer, object.address, target);
        // A pointer just past the end belongs to the object too. One before the start wraps round.
        let is_inside = builder.icmp(ULE, offset, offset.ty().const_int(object.size.into()));
        tag = builder.select(is_inside, constant_tag(&builder, object.space), tag);
    }
    tag
}

/// An `alloca` of pointers, and the `alloca` of the same type that holds their tags.
struct Shadow<'c> {
    slot: Value<'c>,
    tags: Value<'c>,
}

impl<'c> Shadow<'c> {
    /// The address of the tag for the pointer that is stored at `address`, inside the slot.
    fn tag_address(&self, builder: &Builder<'c>, address: Value<'c>, target: Target) -> Value<'c> {
        let offset = byte_offset(builder, address, self.slot, target);
        builder.element_address(builder.int_type(8), self.tags, offset)
    }
}

/// `address - base`, as an integer.
fn byte_offset<'c>(builder: &Builder<'c>, address: Value<'c>, base: Value<'c>, target: Target) -> Value<'c> {
    let integer_type = builder.int_type(target.pointer_bits());
    let address = builder.cast(LLVMPtrToInt, address, integer_type);
    let base = builder.cast(LLVMPtrToInt, base, integer_type);
    builder.binary(LLVMSub, address, base)
}
