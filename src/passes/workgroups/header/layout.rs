//! Defines a C struct or union whose fields lie where the kernel's do.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::names::{Scope, identifier};
use super::types::{CType, Record};

/// A struct or union as the kernel lays it out. A name may be any text.
pub struct Layout {
    pub name: String,
    pub is_union: bool,
    pub size: u64,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub offset: u64,
    pub ty: CType,
}

impl Layout {
    /// For a type that C cannot spell, such as an integer of 128 bits.
    pub fn opaque(name: String, size: u64) -> Self {
        let bytes = Field { name: "bytes".to_owned(), offset: 0, ty: CType::bytes(size) };
        Self { name, is_union: false, size, fields: vec![bytes] }
    }

    /// The alignment that the fields ask for.
    fn natural_alignment(&self) -> u64 {
        self.fields.iter().map(|field| field.ty.alignment()).max().unwrap_or(1)
    }

    /// The same, but lower where the offsets or the size show that the record is packed.
    pub fn apparent_alignment(&self) -> u64 {
        let misaligned = self.fields.iter().filter(|field| field.offset % field.ty.alignment() != 0);
        let limits = misaligned.map(|field| field.offset).chain([self.size]);
        limits.fold(self.natural_alignment(), greatest_dividing)
    }

    pub fn define(mut self, alignment: u64) -> CType {
        // ISO C has no empty struct, and a size is a multiple of the alignment.
        self.size = self.size.max(1);
        let alignment = greatest_dividing(alignment, self.size);
        let is_packed = alignment.min(self.apparent_alignment()) < self.natural_alignment();

        let keyword = if self.is_union { "union" } else { "struct" };
        let packed = if is_packed { " OCL_PACKED" } else { "" };
        let body =
            format!("{keyword}{packed} OCL_ALIGNED({alignment}) {{\n{}}}", self.declare_fields(alignment));
        let name = identifier(&self.name, "unnamed");
        let unique_name = format!("ocl_{name}_{:016x}", xxh3_64(body.as_bytes()));
        let size = self.size;
        let definition = format!(
            "#ifndef OCL_DEFINED_{unique_name}\n\
             #define OCL_DEFINED_{unique_name}\n\
             typedef {body} {unique_name};\n\
             OCL_CHECK_LAYOUT({unique_name}, {size}, {alignment});\n\
             #endif\n"
        );
        let field_types = self.fields.into_iter().map(|field| field.ty).collect();
        CType::Record {
            name,
            record: Rc::new(Record { unique_name, definition, size, alignment, field_types }),
        }
    }

    /// A gap is made by alignment where it can be, since a field of padding would take an initializer.
    fn declare_fields(&self, alignment: u64) -> String {
        let mut names = Scope::default();
        let mut lines = Vec::new();
        let mut end = 0;
        for (index, field) in self.fields.iter().enumerate() {
            let start = if self.is_union { 0 } else { end };
            let field_end = field.offset.saturating_add(field.ty.size());
            if field.ty.size() == 0 || field.offset < start || field_end > self.size {
                continue;
            }
            let mut line = field.ty.declare(&names.claim(&identifier(&field.name, &format!("f{index}"))));
            let gap = field.offset - start;
            let field_alignment = greatest_dividing(alignment, field.offset);
            if gap >= field_alignment {
                lines.push(CType::bytes(gap).declare(&names.claim("padding")));
            } else if gap > 0 {
                line += &format!(" OCL_ALIGNED({field_alignment})");
            }
            lines.push(line);
            end = end.max(field_end);
        }
        if end.next_multiple_of(alignment) < self.size {
            let padding = if self.is_union { self.size } else { self.size - end };
            lines.push(CType::bytes(padding).declare(&names.claim("padding")));
        }
        lines.iter().map(|line| format!("  {line};\n")).collect()
    }
}

/// The greatest power of two that divides both.
fn greatest_dividing(alignment: u64, bytes: u64) -> u64 {
    1 << (alignment | bytes).trailing_zeros()
}
