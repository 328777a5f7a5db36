//! Finds the access qualifier of each image and pipe value.
//!
//! SPIR's types do not carry the qualifier. Only a kernel's `!kernel_arg_access_qual` has it, so it is
//! propagated from the kernel's parameters through casts, phis, stack slots and calls:
//!
//! ```text
//! define spir_kernel void @k(ptr addrspace(1) %image) !kernel_arg_access_qual !{!"write_only"} {
//!   call void @helper(ptr addrspace(1) %image)        ; @helper's parameter is write_only too
//! ```

use std::collections::HashMap;

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{Call, ModuleExt, Value};

/// If several qualifiers reach one value, such as a helper's parameter, the one that comes last here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    WriteOnly,
    ReadOnly,
    ReadWrite,
}

impl Access {
    fn parse(qualifier: &[u8]) -> Option<Self> {
        match qualifier {
            b"read_only" => Some(Self::ReadOnly),
            b"write_only" => Some(Self::WriteOnly),
            b"read_write" => Some(Self::ReadWrite),
            _ => None,
        }
    }

    /// How today's names spell it, as in `ocl_image2d_ro`.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::WriteOnly => "wo",
            Self::ReadOnly => "ro",
            Self::ReadWrite => "rw",
        }
    }
}

/// The qualifier of each value that has one. A stack slot has that of the value stored in it.
pub struct AccessQualifiers<'c>(HashMap<Value<'c>, Access>);

impl<'c> AccessQualifiers<'c> {
    pub fn propagate(module: &Module<'c>) -> Self {
        let mut worklist = qualified_parameters(module);
        let mut known = HashMap::new();
        // A value's qualifier only ever rises, so each value is visited at most three times.
        while let Some((value, access)) = worklist.pop() {
            if known.get(&value).is_some_and(|&earlier| earlier >= access) {
                continue;
            }
            known.insert(value, access);
            for user in value.users() {
                for destination in flows_into(value, user) {
                    worklist.push((destination, access));
                }
            }
        }
        Self(known)
    }

    pub fn of(&self, value: Value<'c>) -> Option<Access> {
        self.0.get(&value).copied()
    }
}

/// The parameters of kernels whose metadata gives them a qualifier.
fn qualified_parameters<'c>(module: &Module<'c>) -> Vec<(Value<'c>, Access)> {
    let mut found = Vec::new();
    for kernel in module.functions() {
        let Some(qualifiers) = kernel.attachment("kernel_arg_access_qual") else { continue };
        for (parameter, qualifier) in kernel.parameters().zip(qualifiers.operands()) {
            if let Some(access) = qualifier.as_string().and_then(Access::parse) {
                found.push((parameter, access));
            }
        }
    }
    found
}

/// The values that `user` passes `value` on to.
fn flows_into<'c>(value: Value<'c>, user: Value<'c>) -> Vec<Value<'c>> {
    if let Some(call) = user.as_call() {
        return parameters_that_receive(value, call);
    }
    match (user.opcode(), user.operand(1)) {
        (Some(LLVMStore), Some(slot)) if !slot.is_constant() => vec![slot],
        (Some(LLVMLoad | LLVMBitCast | LLVMAddrSpaceCast | LLVMPHI | LLVMSelect), _) => vec![user],
        _ => Vec::new(),
    }
}

fn parameters_that_receive<'c>(value: Value<'c>, call: Call<'c>) -> Vec<Value<'c>> {
    let Some(callee) = call.target() else { return Vec::new() };
    let mut parameters = Vec::new();
    for (parameter, argument) in callee.parameters().zip(call.arguments()) {
        if argument == value {
            parameters.push(parameter);
        }
    }
    parameters
}
