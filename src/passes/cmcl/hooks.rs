//! Portable mode's calls to the runtime. Hooks take and return only scalars, so that C can define them.

use super::intel::Emitted;
use super::site::Site;
use crate::llvm::{Effects, Opcode, Type, Value};

/// Each holds the hook's name, without the prefix.
#[derive(Clone, Copy)]
pub enum Hook {
    /// Returns a fact about the calling thread.
    Query(&'static str),
    /// The same for one dimension, which it takes as its argument.
    Dimension(&'static str, u32),
    /// One call for each of x, y and z.
    AllDimensions(&'static str),
    Barrier(&'static str),
    FormatIndex,
}

impl Hook {
    pub fn lower<'c>(self, site: &Site<'_, 'c>) -> Emitted<'c> {
        let builder = site.builder;
        let call = |name: &str, arguments: &[Value<'c>], effects| {
            let hook = site.declare(&format!("__cmcl_{name}"), site.call.ty().element(), arguments, effects);
            hook.map(|hook| builder.call(hook, arguments).value())
        };
        // Not pure: a runtime may run one thread after another, and keep their ids in a variable.
        let dimension = |name, index| call(name, &[builder.i32(index)], Effects::READS);
        match self {
            Self::Query(name) => call(name, &[], Effects::READS),
            Self::Dimension(name, index) => dimension(name, index),
            Self::AllDimensions(name) => (0..3).try_fold(site.call.ty().poison(), |vector, index| {
                Ok(builder.insert_lane(vector, dimension(name, index)?, builder.i32(index)))
            }),
            Self::Barrier(name) => {
                // How a byte is passed depends on the ABI.
                let signal =
                    site.operands.first().map(|&byte| builder.resize(byte, builder.int_type(32), false));
                call(name, signal.as_slice(), Effects::CONVERGENT)
            }
            Self::FormatIndex => {
                let plain = Type::pointer(builder.context(), 0);
                let format = builder.cast(Opcode::LLVMAddrSpaceCast, site.operands[0], plain);
                call("printf_format_index", &[format], Effects::OPAQUE)
            }
        }
    }
}
