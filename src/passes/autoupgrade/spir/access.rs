//! Follows each image and pipe from its kernel's parameter, whose metadata gives its access mode.

use std::collections::HashMap;

use inkwell::module::Module;

use crate::llvm::Opcode::*;
use crate::llvm::{ModuleExt, Value};

/// Where a helper function is given several, the last here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    WriteOnly,
    ReadOnly,
    ReadWrite,
}

impl Access {
    fn named(qualifier: &[u8]) -> Option<Self> {
        match qualifier {
            b"read_only" => Some(Self::ReadOnly),
            b"write_only" => Some(Self::WriteOnly),
            b"read_write" => Some(Self::ReadWrite),
            _ => None,
        }
    }

    pub fn suffix(self) -> &'static str {
        ["wo", "ro", "rw"][self as usize]
    }
}

/// A stack slot has the mode of what is stored in it.
pub struct Accesses<'c>(HashMap<Value<'c>, Access>);

impl<'c> Accesses<'c> {
    pub fn trace(module: &Module<'c>) -> Self {
        let mut pending = Vec::new();
        for kernel in module.functions() {
            let qualifiers =
                kernel.attachment("kernel_arg_access_qual").map(|node| node.operands()).unwrap_or_default();
            let modes = qualifiers.iter().map(|qualifier| Access::named(qualifier.as_string()?));
            pending.extend(
                kernel.parameters().zip(modes).filter_map(|(parameter, mode)| Some((parameter, mode?))),
            );
        }
        let mut known = HashMap::new();
        while let Some((value, access)) = pending.pop() {
            if known.get(&value).is_none_or(|&earlier| earlier < access) {
                known.insert(value, access);
                pending
                    .extend(value.users().flat_map(|user| receivers(value, user)).map(|next| (next, access)));
            }
        }
        Self(known)
    }

    pub fn of(&self, value: Value<'c>) -> Option<Access> {
        self.0.get(&value).copied()
    }
}

/// The values that `user` hands `value` on to.
fn receivers<'c>(value: Value<'c>, user: Value<'c>) -> Vec<Value<'c>> {
    if let Some(call) = user.as_call() {
        let parameters = call.target().into_iter().flat_map(|callee| callee.parameters());
        return parameters
            .zip(call.arguments())
            .filter(|&(_, argument)| argument == value)
            .map(|pair| pair.0)
            .collect();
    }
    match user.opcode() {
        Some(LLVMStore) => user.operand(1).into_iter().filter(|slot| !slot.is_constant()).collect(),
        Some(LLVMLoad | LLVMBitCast | LLVMAddrSpaceCast | LLVMPHI | LLVMSelect) => vec![user],
        _ => Vec::new(),
    }
}
