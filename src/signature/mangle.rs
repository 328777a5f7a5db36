//! Writes a signature as clang would mangle it.

use super::types::{Pointer, Signature, SourceType, Space};

impl Signature {
    pub fn mangle(&self) -> String {
        let mut writer = Writer { text: format!("_Z{}", with_length(&self.name)), substitutions: Vec::new() };
        for parameter in &self.parameters {
            writer.source_type(parameter);
        }
        if self.parameters.is_empty() {
            writer.text.push('v');
        }
        writer.text
    }
}

/// An identifier as a mangled name has it: `3sin`.
fn with_length(identifier: &str) -> String {
    format!("{}{identifier}", identifier.len())
}

/// The reference to a substitution: `S_` for the first, then `S0_`, `S1_` and so on, in base 36.
fn substitution(slot: usize) -> String {
    match slot {
        0 => "S_".to_owned(),
        _ => format!("S{}_", base_36(slot - 1)),
    }
}

fn base_36(number: usize) -> String {
    const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let last = char::from(DIGITS[number % 36]);
    if number < 36 { last.to_string() } else { format!("{}{last}", base_36(number / 36)) }
}

struct Writer<'s> {
    text: String,
    /// The types that later parameters may refer to. None is the slot of a qualified pointee, which is never
    /// referred to.
    substitutions: Vec<Option<&'s SourceType>>,
}

impl<'s> Writer<'s> {
    fn source_type(&mut self, ty: &'s SourceType) {
        if let Some(slot) = self.substitutions.iter().position(|&earlier| earlier == Some(ty)) {
            self.text += &substitution(slot);
            return;
        }
        match ty {
            // The fundamental types take no slot.
            SourceType::Void => {
                self.text.push('v');
                return;
            }
            SourceType::Numeric(numeric) if !numeric.is_vector() => {
                self.text += numeric.scalar.mangling();
                return;
            }
            SourceType::Numeric(vector) => {
                self.text += &format!("Dv{}_{}", vector.lanes, vector.scalar.mangling())
            }
            SourceType::Atomic(scalar) => self.text += &format!("U7_Atomic{}", scalar.mangling()),
            SourceType::Named(name) => self.text += &with_length(name),
            SourceType::Pointer(pointer) => self.pointer(pointer),
        }
        self.substitutions.push(Some(ty));
    }

    fn pointer(&mut self, pointer: &'s Pointer) {
        self.text.push('P');
        let qualifier = match pointer.space {
            Space::Numbered(number) => Some(format!("AS{number}")),
            space => space.keyword().map(|keyword| format!("CL{keyword}")),
        };
        if let Some(qualifier) = qualifier {
            self.text += &format!("U{}", with_length(&qualifier));
        }
        if pointer.is_volatile {
            self.text.push('V');
        }
        if pointer.is_const {
            self.text.push('K');
        }
        self.source_type(&pointer.pointee);
        self.substitutions.push(None);
    }
}
