//! Writes a signature as clang would mangle it.

use super::{Pointer, Signature, SourceType, Space};

impl Signature {
    pub fn mangle(&self) -> String {
        let mut writer = Writer { text: format!("_Z{}", counted(&self.name)), substitutions: Vec::new() };
        for parameter in &self.parameters {
            writer.source_type(parameter);
        }
        if self.parameters.is_empty() {
            writer.text.push('v');
        }
        writer.text
    }
}

fn counted(identifier: &str) -> String {
    format!("{}{identifier}", identifier.len())
}

/// The number of a substitution, in base 36.
fn sequence_id(number: usize) -> String {
    let last =
        char::from_digit((number % 36) as u32, 36).expect("a digit is below its base").to_ascii_uppercase();
    if number < 36 { last.to_string() } else { format!("{}{last}", sequence_id(number / 36)) }
}

struct Writer<'s> {
    text: String,
    /// Slots as the reader counts them.
    substitutions: Vec<Option<&'s SourceType>>,
}

impl<'s> Writer<'s> {
    fn source_type(&mut self, ty: &'s SourceType) {
        if let Some(slot) = self.substitutions.iter().position(|&earlier| earlier == Some(ty)) {
            return self.text += &format!("S{}_", slot.checked_sub(1).map(sequence_id).unwrap_or_default());
        }
        match ty {
            SourceType::Void => return self.text.push('v'),
            SourceType::Numeric(numeric) if !numeric.is_vector() => {
                return self.text += numeric.scalar.code();
            }
            SourceType::Numeric(vector) => {
                self.text += &format!("Dv{}_{}", vector.lanes, vector.scalar.code())
            }
            SourceType::Atomic(scalar) => self.text += &format!("U7_Atomic{}", scalar.code()),
            SourceType::Named(name) => self.text += &counted(name),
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
        self.text.extend(qualifier.map(|qualifier| format!("U{}", counted(&qualifier))));
        self.text.extend(pointer.is_volatile.then_some('V'));
        self.text.extend(pointer.is_const.then_some('K'));
        self.source_type(&pointer.pointee);
        self.substitutions.push(None);
    }
}
