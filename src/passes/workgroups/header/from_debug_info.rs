//! C types from debug info, which knows the names and signedness of fields.

use std::collections::HashMap;

use super::layout::{Field, Layout};
use super::types::{Arithmetic, CType};
use crate::llvm::{DebugKind, DebugType};

/// Deeper types are left undescribed, which also ends the cycles that malformed debug info can have.
const MAX_DEPTH: u32 = 200;

pub struct DebugTypes<'c> {
    pointer_size: u64,
    /// Records with the alignment that was asked of them.
    records: HashMap<(DebugType<'c>, Option<u64>), CType>,
    depth: u32,
}

impl<'c> DebugTypes<'c> {
    pub fn new(pointer_size: u64) -> Self {
        Self { pointer_size, records: HashMap::new(), depth: 0 }
    }

    /// Debug info only hints at the `alignment` of a record, so callers give it if they know it.
    pub fn convert(&mut self, ty: DebugType<'c>, alignment: Option<u64>) -> Option<CType> {
        let (ty, typedef) = unwrap(ty)?;
        match ty.kind() {
            DebugKind::Signed => CType::scalar(Arithmetic::Signed, ty.size()),
            DebugKind::Unsigned => CType::scalar(Arithmetic::Unsigned, ty.size()),
            DebugKind::Float => CType::scalar(Arithmetic::Float, ty.size()),
            DebugKind::Pointer => Some(CType::Pointer { size: self.pointer_size }),
            DebugKind::Vector => self.convert_base(ty)?.vector(ty.elements().first()?.length()),
            DebugKind::Array => {
                let lengths = ty.elements().into_iter().map(DebugType::length);
                Some(lengths.rev().fold(self.convert_base(ty)?, CType::array))
            }
            DebugKind::Struct | DebugKind::Union => {
                match (self.record(ty, typedef.clone(), alignment), typedef) {
                    (CType::Record { record, .. }, Some(name)) => Some(CType::Record { name, record }),
                    (record, _) => Some(record),
                }
            }
            _ => None,
        }
    }

    /// What `pointer` points to.
    pub fn pointee(&mut self, pointer: DebugType<'c>, alignment: Option<u64>) -> Option<CType> {
        let (pointer, _) = unwrap(pointer).filter(|(ty, _)| ty.kind() == DebugKind::Pointer)?;
        self.convert(pointer.base()?, alignment)
    }

    fn convert_base(&mut self, ty: DebugType<'c>) -> Option<CType> {
        let base = ty.base().filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let converted = self.convert(base, None);
        self.depth -= 1;
        converted
    }

    fn record(&mut self, ty: DebugType<'c>, typedef: Option<String>, alignment: Option<u64>) -> CType {
        if let Some(known) = self.records.get(&(ty, alignment)) {
            return known.clone();
        }
        let name = Some(ty.name()).filter(|tag| !tag.is_empty()).or(typedef).unwrap_or_default();
        let members = members(ty);
        let mut layout =
            Layout { name, is_union: ty.kind() == DebugKind::Union, size: ty.size(), fields: Vec::new() };
        let mut stated_alignment = ty.stated_alignment();
        for (member, offset) in members {
            let ty = self.convert_base(member).unwrap_or_else(|| CType::bytes(member.size()));
            layout.fields.push(Field { name: member.name(), offset, ty });
            stated_alignment = stated_alignment.max(member.stated_alignment());
        }
        let likely_alignment = stated_alignment.max(layout.apparent_alignment());
        let record = layout.define(alignment.unwrap_or(likely_alignment));
        self.records.insert((ty, alignment), record.clone());
        record
    }
}

/// The type under any typedefs, qualifiers and enums, and the name of the outermost typedef.
fn unwrap(mut ty: DebugType) -> Option<(DebugType, Option<String>)> {
    let mut typedef = None;
    for _ in 0..MAX_DEPTH {
        match ty.kind() {
            DebugKind::Typedef => typedef = typedef.or_else(|| Some(ty.name())),
            DebugKind::Wrapper => {}
            _ => return Some((ty, typedef)),
        }
        ty = ty.base()?;
    }
    None
}

/// The members of a record and of its base classes, in the order of their offsets.
fn members(record: DebugType) -> Vec<(DebugType, u64)> {
    let mut members = Vec::new();
    let mut pending = vec![(record, 0, 0)];
    while let Some((class, start, depth)) = pending.pop() {
        for element in class.elements() {
            let offset = start + element.offset();
            match (element.kind(), element.base().and_then(unwrap)) {
                (DebugKind::Member, _) => members.push((element, offset)),
                (DebugKind::BaseClass, Some((base, _))) if depth < MAX_DEPTH => {
                    pending.push((base, offset, depth + 1));
                }
                _ => {}
            }
        }
    }
    members.sort_by_key(|&(_, offset)| offset);
    members
}
