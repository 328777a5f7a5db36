//! Portable mode's calls to `__cmcl_*` hooks: functions of the runtime, for what plain IR cannot express.
//!
//! ```llvm
//! %id = call i32 @__cm_cl_group_id_y()   ; becomes:  %id = call i32 @__cmcl_group_id(i32 1)
//! ```
//!
//! Hooks take and return only scalars, so that C can define them.

use super::site::{Emitted, Site};
use crate::llvm::{Effects, Opcode, Type, Value};

/// The string in a variant is the hook's name, without `__cmcl_`.
#[derive(Clone, Copy)]
pub enum Hook {
    /// Takes no argument, and returns a property of the calling thread.
    Query(&'static str),
    /// Takes this dimension as its argument, and returns a property of the calling thread.
    Dimension(&'static str, u32),
    /// Like `Dimension`, but called for each of x, y and z to fill a vector.
    AllDimensions(&'static str),
    /// Takes the builtin's operand if it has one.
    Barrier(&'static str),
    /// Takes a format string of `printf`, and returns a number that identifies it.
    FormatIndex,
}

/// A query is not pure: a runtime may run one thread after another, and keep their ids in a variable.
const QUERY_EFFECTS: Effects = Effects::READS;

impl Hook {
    pub fn lower<'c>(self, site: &Site<'_, 'c>) -> Emitted<'c> {
        let builder = site.builder;
        match self {
            Self::Query(name) => call_hook(site, name, &[], QUERY_EFFECTS),
            Self::Dimension(name, dimension) => {
                call_hook(site, name, &[builder.i32(dimension)], QUERY_EFFECTS)
            }
            Self::AllDimensions(name) => {
                let mut vector = site.call.ty().poison();
                for dimension in 0..3 {
                    let answer = Self::Dimension(name, dimension).lower(site)?;
                    vector = builder.insert_lane(vector, answer, builder.i32(dimension));
                }
                Ok(vector)
            }
            Self::Barrier(name) if site.operands.is_empty() => {
                call_hook(site, name, &[], Effects::CONVERGENT)
            }
            Self::Barrier(name) => {
                // ABIs differ in who extends an `i8` argument, so the hook takes an `i32`.
                let signal = site.operand(0).zext_or_trunc(builder.int_type(32));
                call_hook(site, name, &[signal.value], Effects::CONVERGENT)
            }
            Self::FormatIndex => {
                let c_pointer = Type::pointer(builder.context(), 0);
                let format = builder.cast(Opcode::LLVMAddrSpaceCast, site.operands[0], c_pointer);
                call_hook(site, "printf_format_index", &[format], Effects::OPAQUE)
            }
        }
    }
}

/// The hook returns one lane of the builtin's result.
fn call_hook<'c>(site: &Site<'_, 'c>, name: &str, arguments: &[Value<'c>], effects: Effects) -> Emitted<'c> {
    let hook =
        site.get_or_declare(&format!("__cmcl_{name}"), site.call.ty().element(), arguments, effects)?;
    Ok(site.builder.call(hook, arguments).value())
}
