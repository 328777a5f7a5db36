//! Finds the private and `local` objects of a kernel whose address escapes. A pointer that is loaded from
//! memory points into one of them, or else into global memory.

use crate::device::kernels::{self, is_work_group_variable};
use crate::device::pointer_uses::{Access, AccessCheck};
use crate::llvm::{Function, Opcode, Target, Type, Value};
use crate::signature::Space;

/// Each loaded pointer is compared with each escaped object, so their number must be bounded.
const MAX_ESCAPED_OBJECTS: usize = 64;

/// An `alloca` or a `local` variable.
pub struct EscapedObject<'c> {
    pub address: Value<'c>,
    pub size: u64,
    pub space: Space,
    ty: Type<'c>,
}

impl<'c> EscapedObject<'c> {
    /// `None` for an `alloca` that has an element count, or is outside the entry block.
    fn new(address: Value<'c>, target: Target) -> Option<Self> {
        let (ty, space) = match address.as_symbol() {
            Some(variable) => (variable.value_type(), Space::Local),
            None => (address.slot_type()?, Space::Private),
        };
        ty.is_sized().then(|| Self { address, size: target.size_of(ty), space, ty })
    }

    /// Makes the object one byte longer. A pointer just past its end then cannot also be the address of a
    /// buffer that happens to follow it.
    pub fn add_trailing_byte(&self) {
        let padded = self.ty.paired_with(Type::int(self.ty.context(), 8));
        match self.address.as_symbol() {
            Some(variable) => variable.replace_initializer(padded.undef()),
            None => self.address.set_slot_type(padded),
        }
    }
}

/// Returns `None` if the objects cannot all be listed with their sizes.
pub fn escaped_objects<'c>(kernel: Function<'c>, target: Target) -> Option<Vec<EscapedObject<'c>>> {
    // A function that has callers may also be given pointers to their objects.
    let parameters = kernels::parameters(kernel)?;
    if kernel.calls().next().is_some() {
        return None;
    }
    // The result of an `invoke` has no next instruction, at which its address could be compared.
    if kernel.instructions().any(|instruction| instruction.opcode() == Some(Opcode::LLVMInvoke)) {
        return None;
    }

    let mut does_not_escape = AccessCheck::at_most(Access::Write);
    // The size of a `local` argument is unknown, so no address can be compared with it.
    for parameter in parameters {
        let is_pointer = parameter.value.ty().address_space().is_some();
        let is_buffer = matches!(parameter.space, Space::Global | Space::Constant);
        if is_pointer && !is_buffer && !does_not_escape.holds_for(parameter.value) {
            return None;
        }
    }

    let mut candidates: Vec<_> = kernel
        .instructions()
        .filter(|instruction| instruction.opcode() == Some(Opcode::LLVMAlloca))
        .collect();
    for symbol in kernel.references() {
        if is_work_group_variable(symbol) {
            candidates.push(symbol.value());
        }
    }
    let mut objects = Vec::new();
    for address in candidates {
        if !does_not_escape.holds_for(address) {
            objects.push(EscapedObject::new(address, target)?);
        }
    }
    (objects.len() <= MAX_ESCAPED_OBJECTS).then_some(objects)
}
