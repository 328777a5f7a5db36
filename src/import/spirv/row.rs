//! A row of a table of SPIR-V's instructions.

use super::name::Name;
use super::opencl::Outcome;
use super::site::Site;
use crate::emit::calls::Lowered;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Call, Target, Value};

pub struct Row {
    /// Separated by spaces.
    opcodes: &'static str,
    translation: Translation,
}

/// A function that emits an instruction's code, by the kind of result that it gives.
enum Translation {
    Number(fn(Site) -> Outcome<Expr>),
    Effect(fn(Site) -> Outcome<()>),
    Opaque(fn(Site) -> Outcome<Option<Value>>),
}

impl Row {
    /// An instruction that gives a number or a truth value.
    pub const fn new(opcodes: &'static str, translate: fn(Site) -> Outcome<Expr>) -> Self {
        Self { opcodes, translation: Translation::Number(translate) }
    }

    /// An instruction that gives nothing.
    pub const fn effect(opcodes: &'static str, translate: fn(Site) -> Outcome<()>) -> Self {
        Self { opcodes, translation: Translation::Effect(translate) }
    }

    /// An instruction whose translation itself makes what replaces the call's value.
    pub const fn opaque(opcodes: &'static str, translate: fn(Site) -> Outcome<Option<Value>>) -> Self {
        Self { opcodes, translation: Translation::Opaque(translate) }
    }

    pub fn has_opcode(&self, opcode: &str) -> bool {
        self.opcodes.split_ascii_whitespace().any(|own| own == opcode)
    }

    pub fn translate<'c>(
        &self,
        builder: &Builder<'c>,
        call: Call<'c>,
        name: &Name,
        target: Target,
    ) -> Lowered<'c> {
        let operands = Site::unpack_operands(builder, call, target);
        let site = Site { builder, call, name, target, operands: &operands };
        let value = match self.translation {
            Translation::Number(translate) => site.deliver(translate(site)?),
            Translation::Opaque(translate) => translate(site)?,
            Translation::Effect(translate) => {
                translate(site)?;
                None
            }
        };
        Ok(value.map(|value| builder.adopt(value)))
    }
}
