//! C types from IR types, which have the layout but neither field names nor signedness.

use std::collections::HashMap;

use super::layout::{Field, Layout};
use super::types::{Arithmetic, CType};
use crate::llvm::Type;
use crate::pass_api::Run;

pub struct IrTypes<'a, 'c> {
    run: &'a Run<'a, 'c>,
    converted: HashMap<(Type<'c>, Option<u64>), CType>,
}

impl<'a, 'c> IrTypes<'a, 'c> {
    pub fn new(run: &'a Run<'a, 'c>) -> Self {
        Self { run, converted: HashMap::new() }
    }

    /// An IR struct does not record the `alignment` that the source asked for, so callers give it if they
    /// know it.
    pub fn convert(&mut self, ty: Type<'c>, alignment: Option<u64>) -> CType {
        if let Some(known) = self.converted.get(&(ty, alignment)) {
            return known.clone();
        }
        let converted = self.plain(ty).unwrap_or_else(|| {
            let alignment = alignment.unwrap_or(self.run.target.alignment_of(ty).into());
            self.layout(ty).define(alignment)
        });
        self.converted.insert((ty, alignment), converted.clone());
        converted
    }

    /// The type, unless it takes a struct to spell it.
    fn plain(&mut self, ty: Type<'c>) -> Option<CType> {
        let size = self.run.target.size_of(ty);
        if let Some(length) = ty.array_length() {
            Some(self.convert(ty.parts()[0], None).array(length.into()))
        } else if let Some(lanes) = ty.lanes() {
            self.plain(ty.element())?.vector(lanes.into()).filter(|vector| vector.size() == size)
        } else if ty.is_int() {
            CType::scalar(Arithmetic::Signed, size)
        } else if ty.is_float() {
            CType::scalar(Arithmetic::Float, size)
        } else {
            ty.address_space().map(|_| CType::Pointer { size })
        }
    }

    fn layout(&mut self, ty: Type<'c>) -> Layout {
        let size = self.run.target.size_of(ty);
        let Some((name, parts)) = ty.as_struct(self.run.module) else {
            return Layout::opaque(ty.to_string(), size);
        };
        // Clang's names have the form `struct.Particle`, and LLVM may add `.1`.
        let name = name.split('.').nth(1).unwrap_or(&name).to_owned();
        let field = |(ty, offset)| Field { name: String::new(), offset, ty: self.convert(ty, None) };
        Layout { name, is_union: false, size, fields: parts.into_iter().map(field).collect() }
    }
}
