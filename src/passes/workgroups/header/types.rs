//! The C types that stand for a kernel's.

use std::rc::Rc;

use crate::signature::{Numeric, Scalar};

/// Each scalar of OpenCL C, with the C type of the same size and signedness.
const SCALARS: [(Scalar, &str); 11] = [
    (Scalar::Char, "int8_t"),
    (Scalar::UChar, "uint8_t"),
    (Scalar::Short, "int16_t"),
    (Scalar::UShort, "uint16_t"),
    (Scalar::Int, "int32_t"),
    (Scalar::UInt, "uint32_t"),
    (Scalar::Long, "int64_t"),
    (Scalar::ULong, "uint64_t"),
    (Scalar::Half, "ocl_half"),
    (Scalar::Float, "float"),
    (Scalar::Double, "double"),
];

#[derive(Clone)]
pub enum CType {
    Numeric(Numeric),
    /// A `void *`, so no type leads back to itself.
    Pointer {
        size: u64,
    },
    Array {
        element: Box<CType>,
        length: u64,
    },
    /// A struct or union, under the name by which the kernel's source refers to it here.
    Record {
        name: String,
        record: Rc<Record>,
    },
}

/// A struct or union, as the header defines it.
pub struct Record {
    /// It holds a hash of the definition, so headers share equal records and keep others apart.
    pub unique_name: String,
    pub definition: String,
    pub size: u64,
    pub alignment: u64,
    pub field_types: Vec<CType>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Signed,
    Unsigned,
    Float,
}

impl CType {
    pub fn scalar(arithmetic: Arithmetic, size: u64) -> Option<Self> {
        let arithmetic_of = |scalar: Scalar| match (scalar.is_float(), scalar.is_signed_int()) {
            (true, _) => Arithmetic::Float,
            (_, true) => Arithmetic::Signed,
            _ => Arithmetic::Unsigned,
        };
        Self::find_scalar(|scalar| {
            arithmetic_of(scalar) == arithmetic && u64::from(scalar.bits() / 8) == size
        })
    }

    /// The scalar that OpenCL C calls `name`.
    pub fn scalar_named(name: &str) -> Option<Self> {
        Self::find_scalar(|scalar| scalar.name() == name)
    }

    fn find_scalar(is_wanted: impl Fn(Scalar) -> bool) -> Option<Self> {
        let (scalar, _) = SCALARS.into_iter().find(|&(scalar, _)| is_wanted(scalar))?;
        Some(Self::Numeric(scalar.with_lanes(1)))
    }

    /// None if OpenCL C has no such vector.
    pub fn vector(self, lanes: u64) -> Option<Self> {
        let Self::Numeric(Numeric { scalar, lanes: 1 }) = self else { return None };
        let lanes = Numeric::VECTOR_WIDTHS.into_iter().find(|&width| u64::from(width) == lanes)?;
        Some(Self::Numeric(scalar.with_lanes(lanes)))
    }

    pub fn array(self, length: u64) -> Self {
        Self::Array { element: Box::new(self), length }
    }

    pub fn bytes(count: u64) -> Self {
        Self::Numeric(Scalar::UChar.with_lanes(1)).array(count)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Numeric(numeric) => (numeric.scalar.bits() / 8 * numeric.lanes.next_power_of_two()).into(),
            Self::Pointer { size } => *size,
            Self::Array { element, length } => element.size().saturating_mul(*length),
            Self::Record { record, .. } => record.size,
        }
    }

    pub fn alignment(&self) -> u64 {
        match self {
            Self::Numeric(_) | Self::Pointer { .. } => self.size(),
            Self::Array { element, .. } => element.alignment(),
            Self::Record { record, .. } => record.alignment,
        }
    }

    /// The record that this is, or is an array of, with its name.
    pub fn as_record(&self) -> Option<(&str, &Record)> {
        match self {
            Self::Array { element, .. } => element.as_record(),
            Self::Record { name, record } => Some((name, record)),
            _ => None,
        }
    }

    /// A declaration of `name`, without the semicolon.
    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Numeric(numeric) if numeric.is_vector() => {
                format!("ocl_{}{} {name}", numeric.scalar.name(), numeric.lanes)
            }
            Self::Numeric(numeric) => {
                let row = SCALARS.iter().find(|(scalar, _)| *scalar == numeric.scalar);
                format!("{} {name}", row.expect("every scalar came from the table").1)
            }
            Self::Pointer { .. } => format!("void *{name}"),
            Self::Array { element, length } => element.declare(&format!("{name}[{length}]")),
            Self::Record { record, .. } => format!("{} {name}", record.unique_name),
        }
    }
}
