//! Private arrays whose elements are interleaved with those of the other lanes.
//!
//! ```text
//! a[0] of lane 0, a[0] of lane 1, ..., a[1] of lane 0, a[1] of lane 1, ...
//! ```
//!
//! Where all lanes use the same index, as they mostly do, an access is then one vector instruction and not a
//! gather. That needs every access to be in sight, and to be of one size.

use std::collections::HashSet;

use inkwell::IntPredicate::ULT;

use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Call, Target, Type, Value};

/// A stack slot that can be interleaved.
pub struct Array<'c> {
    /// The loads and stores, and the calls of `memset` and `memcpy`.
    accesses: Vec<Value<'c>>,
    pub element_size: u32,
}

impl<'c> Array<'c> {
    pub fn of(slot: Value<'c>, target: Target) -> Option<Self> {
        let (mut pointers, mut seen) = (vec![slot], HashSet::from([slot]));
        let (mut accesses, mut sizes) = (Vec::new(), HashSet::new());
        let mut next = 0;
        while let Some(&pointer) = pointers.get(next) {
            next += 1;
            for user in pointer.users() {
                match user.opcode()? {
                    LLVMGetElementPtr | LLVMPHI | LLVMSelect if user.ty().lanes().is_none() => {
                        pointers.extend(seen.insert(user).then_some(user));
                    }
                    LLVMLoad | LLVMStore if accessed(user).0 != pointer && !user.is_atomic_or_volatile() => {
                        sizes.insert(element_size(user, target)?);
                        accesses.push(user);
                    }
                    LLVMCall if user.as_call().is_some_and(Call::is_lifetime_marker) => {}
                    LLVMCall if is_block_operation(user) => {
                        accesses.extend(seen.insert(user).then_some(user))
                    }
                    LLVMICmp => {}
                    _ => return None,
                }
            }
        }
        // A phi or a select may also yield a pointer to something else.
        let mut sources = pointers[1..].iter().flat_map(|pointer| pointer.operands());
        let is_closed = sources.all(|source| source.ty().address_space().is_none() || seen.contains(&source));
        let element_size = sizes.iter().copied().next().filter(|_| sizes.len() == 1)?;
        let moves_whole_elements = |call: Call| {
            let arguments = call.arguments();
            let is_aligned = |position: u32| {
                !seen.contains(&arguments[position as usize])
                    || call.argument_alignment(position) >= element_size
            };
            let length = arguments[2].as_const_int();
            is_aligned(0)
                && is_aligned(1)
                && length.is_some_and(|length| length > 0 && length % u64::from(element_size) == 0)
        };
        let are_whole = accesses.iter().filter_map(|access| access.as_call()).all(moves_whole_elements);
        (is_closed && are_whole).then_some(Self { accesses, element_size })
    }

    /// Leaves only loads and stores of single elements.
    pub fn split_accesses(self) {
        for access in self.accesses {
            match access.as_call() {
                Some(call) => expand_block_operation(call, self.element_size),
                None if accessed(access).0.ty().lanes().is_some() => {
                    split_vector_access(access, self.element_size)
                }
                None => {}
            }
        }
    }

    /// The loads and stores, if they are all that is left, each with the position of its address.
    pub fn element_accesses(&self) -> Option<Vec<(Value<'c>, usize)>> {
        let with_position = |&access: &Value<'c>| {
            let (value, position) = accessed(access);
            (access.as_call().is_none() && value.ty().lanes().is_none()).then_some((access, position))
        };
        self.accesses.iter().map(with_position).collect()
    }
}

/// What a load or a store moves, and which of its operands is the address.
fn accessed(access: Value) -> (Value, usize) {
    match access.opcode() {
        Some(LLVMStore) => (access.operand(0).expect("a store has a value"), 1),
        _ => (access, 0),
    }
}

/// None unless the access is of numbers that are aligned to their size.
fn element_size(access: Value, target: Target) -> Option<u32> {
    let element = accessed(access).0.ty().element();
    let size = element.bits() / 8;
    let is_whole = matches!(element.bits(), 8 | 16 | 32 | 64) && u64::from(size) == target.size_of(element);
    (is_whole && access.alignment() >= size).then_some(size)
}

fn is_block_operation(call: Value) -> bool {
    let Some(call) = call.as_call() else { return false };
    let name = call.callee().name();
    let is_known = name.starts_with("llvm.memset.p") || name.starts_with("llvm.memcpy.p");
    is_known && call.arguments()[3].as_const_int() == Some(0)
}

fn split_vector_access(access: Value, element_size: u32) {
    let builder = Builder::before(access);
    let (value, position) = accessed(access);
    let start = access.operand(position).expect("it has an address");
    let count = value.ty().lanes().expect("it moves a vector");
    let mut loaded = value.ty().poison();
    for index in 0..count {
        let address =
            builder.offset_address(start, builder.int_type(64).const_int((index * element_size).into()));
        if value == access {
            let element = builder.load(value.ty().element(), address, element_size);
            loaded = builder.insert_lane(loaded, element, builder.i32(index));
        } else {
            builder.store(builder.extract_lane(value, builder.i32(index)), address, element_size);
        }
    }
    if value == access {
        access.replace_all_uses_with(loaded);
    }
    access.erase();
}

/// Replaces a `memset` or a `memcpy` with a loop over its elements.
fn expand_block_operation(call: Call, element_size: u32) {
    let builder = Builder::before(call.value());
    let [to, source, length, _] = call.arguments()[..] else { unreachable!("both have four arguments") };
    let element = Type::int(builder.context(), 8 * element_size);
    let [to_alignment, source_alignment] =
        [0, 1].map(|position| call.argument_alignment(position).min(element_size));
    builder.do_while(&[length.ty().zero()], |current| {
        let value = if source.ty().is_int() {
            let each_byte = element.const_int(0x0101_0101_0101_0101);
            builder.binary(LLVMMul, builder.resize(source, element, false), each_byte)
        } else {
            builder.load(element, builder.offset_address(source, current[0]), source_alignment)
        };
        builder.store(value, builder.offset_address(to, current[0]), to_alignment);
        let next = builder.binary(LLVMAdd, current[0], length.ty().const_int(element_size.into()));
        (vec![next], builder.icmp(ULT, next, length))
    });
    call.erase();
}
