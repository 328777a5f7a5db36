//! Follows pointers through one function at run time, each with a byte beside it that names its space.
//!
//! ```llvm
//! %p = select i1 %c, ptr %buffer, ptr %slot    ; gains:  %p.tag = select i1 %c, i8 GLOBAL, i8 PRIVATE
//! ```
//!
//! A private array of pointers gets a twin that holds their tags. A pointer from any other memory is
//! compared with the private and local objects whose address has escaped, and is global if it is in none.

use std::collections::{HashMap, HashSet};

use inkwell::IntPredicate::{EQ, ULE};

use super::cpu::Cast;
use crate::device::kernels::{self, is_work_group_variable};
use crate::device::origin::{evident_space, origin};
use crate::device::pointer_uses::{Access, AccessCheck, PointerSlot, slot_at};
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Function, Target, Type, Value};
use crate::signature::Space;

/// Each pointer from memory is compared with each escaped object.
const MAX_ESCAPED_OBJECTS: usize = 64;

/// Where a pointer's tag comes from.
enum Source<'c> {
    Known(Space),
    /// Arithmetic on another pointer, a `select` or a `phi`.
    Operands(Vec<Value<'c>>),
    /// A load from this private array of pointers.
    Array(Value<'c>),
    /// Only its address can tell.
    Address,
}

/// Decides all of `casts`, which are those of `function`, or else none.
pub fn decide_by_tags<'c>(function: Function<'c>, casts: &[Cast<'c>], target: Target) {
    let trace = Trace::back_from(casts.iter().map(|cast| cast.pointer()).collect());
    let mut escaped = Vec::new();
    if trace.pointers.iter().any(|(_, source)| matches!(source, Source::Address)) {
        let Some(objects) = escaped_objects(function) else { return };
        escaped = objects;
    }
    let objects: Vec<_> = escaped.iter().map(|&value| Object::of(value, target)).collect();
    let tags = trace.emit_tags(function, &objects, target);

    // One cast may take the result of another, so all tags are read before any cast is replaced.
    let cast_tags: Vec<_> = casts.iter().map(|cast| tags[&cast.pointer()]).collect();
    for (cast, tag) in casts.iter().zip(cast_tags) {
        cast.decide(|builder| builder.icmp(EQ, tag, tag_of(builder, cast.wanted)));
    }
    escaped.into_iter().for_each(add_trailing_byte);
}

fn tag_of<'c>(builder: &Builder<'c>, space: Space) -> Value<'c> {
    builder.int_type(8).const_int(match space {
        Space::Private => 0,
        Space::Local => 3,
        _ => 1,
    })
}

/// The pointers that casts depend on.
struct Trace<'c> {
    pointers: Vec<(Value<'c>, Source<'c>)>,
    /// Each array that one of them is loaded from, with the stores to it.
    arrays: Vec<(Value<'c>, Vec<Value<'c>>)>,
}

impl<'c> Trace<'c> {
    fn back_from(mut pending: Vec<Value<'c>>) -> Self {
        let mut trace = Self { pointers: Vec::new(), arrays: Vec::new() };
        let (mut seen, mut is_array) = (HashSet::new(), HashMap::new());
        while let Some(pointer) = pending.pop() {
            if !seen.insert(pointer) {
                continue;
            }
            let mut source = source_of(pointer);
            match source {
                Source::Operands(ref operands) => pending.extend(operands),
                Source::Array(slot) => {
                    let holds_pointers = *is_array.entry(slot).or_insert_with(|| {
                        let Some(array) = PointerSlot::of(slot) else { return false };
                        pending.extend(array.contents());
                        trace.arrays.push((slot, array.stores));
                        true
                    });
                    if !holds_pointers {
                        source = Source::Address;
                    }
                }
                Source::Known(_) | Source::Address => {}
            }
            trace.pointers.push((pointer, source));
        }
        trace
    }

    /// The tag of each pointer.
    fn emit_tags(
        &self,
        function: Function<'c>,
        objects: &[Object<'c>],
        target: Target,
    ) -> HashMap<Value<'c>, Value<'c>> {
        let entry = Builder::before(function.first_statement());
        let byte = entry.int_type(8);
        // Phis make cycles, so each tag has a stand-in until all are built.
        let stand_ins: HashMap<_, _> =
            self.pointers.iter().map(|&(pointer, _)| (pointer, entry.freeze(byte.poison()))).collect();

        let mut twins = HashMap::new();
        for (array, stores) in &self.arrays {
            let twin = entry.alloca(array.slot_type().expect("an array is a stack slot"));
            twins.insert(*array, twin);
            for &store in stores {
                let (builder, operands) = (Builder::before(store), Vec::from_iter(store.operands()));
                builder.store(
                    stand_ins[&operands[0]],
                    same_place(&builder, operands[1], *array, twin, target),
                    1,
                );
            }
        }

        let mut tags = HashMap::new();
        for &(pointer, ref source) in &self.pointers {
            let tag = match source {
                Source::Known(space) => tag_of(&entry, *space),
                Source::Operands(operands) => {
                    let (builder, tags) =
                        (Builder::before(pointer), Vec::from_iter(operands.iter().map(|it| stand_ins[it])));
                    match pointer.opcode() {
                        Some(LLVMPHI) => builder.phi_like(pointer, &tags),
                        Some(LLVMSelect) => builder.select(
                            pointer.operand(0).expect("a select has a condition"),
                            tags[0],
                            tags[1],
                        ),
                        _ => builder.freeze(tags[0]),
                    }
                }
                Source::Array(array) => {
                    let (builder, address) =
                        (Builder::before(pointer), pointer.operand(0).expect("a load has an address"));
                    builder.load(byte, same_place(&builder, address, *array, twins[array], target), 1)
                }
                Source::Address => {
                    let next = pointer.next_instruction().expect("the pointer is no terminator's result");
                    tag_by_address(&Builder::before(next), pointer, objects, target)
                }
            };
            tags.insert(pointer, tag);
        }
        for (pointer, _) in &self.pointers {
            stand_ins[pointer].replace_all_uses_with(tags[pointer]);
            stand_ins[pointer].erase();
        }
        tags
    }
}

fn source_of(pointer: Value) -> Source {
    if let Some(space) = evident_space(pointer) {
        return Source::Known(space);
    }
    if pointer.is_constant() {
        // Null casts to null whatever its tag, and a plain number can only be the address of a buffer.
        return Source::Known(origin(pointer).unwrap_or(Space::Global));
    }
    match pointer.opcode() {
        Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMFreeze) => {
            Source::Operands(pointer.operands().take(1).collect())
        }
        Some(LLVMSelect) => Source::Operands(pointer.operands().skip(1).collect()),
        Some(LLVMPHI) => Source::Operands(pointer.operands().collect()),
        Some(LLVMLoad) => pointer.operand(0).and_then(slot_at).map_or(Source::Address, Source::Array),
        _ => origin(pointer).map_or(Source::Address, Source::Known),
    }
}

/// The bytes from `start` to `address`.
fn offset<'c>(builder: &Builder<'c>, address: Value<'c>, start: Value<'c>, target: Target) -> Value<'c> {
    let as_integer = |pointer| builder.cast(LLVMPtrToInt, pointer, builder.int_type(target.pointer_bits()));
    builder.binary(LLVMSub, as_integer(address), as_integer(start))
}

/// The address that is to `twin` what `address` is to `array`.
fn same_place<'c>(
    builder: &Builder<'c>,
    address: Value<'c>,
    array: Value<'c>,
    twin: Value<'c>,
    target: Target,
) -> Value<'c> {
    builder.element_address(builder.int_type(8), twin, offset(builder, address, array, target))
}

/// A stack slot or a `local` variable.
struct Object<'c> {
    start: Value<'c>,
    size: u64,
    space: Space,
}

impl<'c> Object<'c> {
    fn of(start: Value<'c>, target: Target) -> Self {
        let space = if start.as_symbol().is_some() { Space::Local } else { Space::Private };
        Self { start, size: target.size_of(contents(start)), space }
    }
}

fn contents(object: Value) -> Type {
    object.as_symbol().map(|variable| variable.value_type()).or(object.slot_type()).expect("it is an object")
}

/// The private and local objects that a pointer from memory may point into. None if some are out of sight,
/// as a helper's caller's are, or of unknown size, as a `local` argument is.
fn escaped_objects(kernel: Function) -> Option<Vec<Value>> {
    let mut stays = AccessCheck::at_most(Access::Write);
    let parameters = kernels::parameters(kernel).filter(|_| kernel.calls().next().is_none())?;
    for parameter in parameters {
        let is_bounded = matches!(parameter.space, Space::Global | Space::Constant);
        if !is_bounded && parameter.value.ty().address_space().is_some() && !stays.holds_for(parameter.value)
        {
            return None;
        }
    }
    let slots = kernel.instructions().filter(|instruction| instruction.opcode() == Some(LLVMAlloca));
    let variables = kernel.references().into_iter().filter(|&symbol| is_work_group_variable(symbol));
    let mut objects: Vec<_> = slots.chain(variables.map(|variable| variable.value())).collect();
    objects.retain(|&object| !stays.holds_for(object));
    let all_have_sizes = objects.iter().all(|object| match object.as_symbol() {
        Some(variable) => variable.value_type().is_sized(),
        None => object.slot_type().is_some(),
    });
    let has_invokes = kernel.instructions().any(|instruction| instruction.opcode() == Some(LLVMInvoke));
    (all_have_sizes && !has_invokes && objects.len() <= MAX_ESCAPED_OBJECTS).then_some(objects)
}

fn tag_by_address<'c>(
    builder: &Builder<'c>,
    pointer: Value<'c>,
    objects: &[Object<'c>],
    target: Target,
) -> Value<'c> {
    let mut tag = tag_of(builder, Space::Global);
    for object in objects {
        let offset = offset(builder, pointer, object.start, target);
        // A pointer just past the end belongs to the object too.
        let is_inside = builder.icmp(ULE, offset, offset.ty().const_int(object.size.into()));
        tag = builder.select(is_inside, tag_of(builder, object.space), tag);
    }
    tag
}

/// Keeps the address just past an object from being that of a buffer that happens to follow it.
fn add_trailing_byte(object: Value) {
    let ty = contents(object);
    let padded = ty.paired_with(Type::int(ty.context(), 8));
    match object.as_symbol() {
        Some(variable) => variable.replace_initializer(padded.undef()),
        None => object.set_slot_type(padded),
    }
}
