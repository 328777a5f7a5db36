//! The types of OpenCL C, as a mangled name records them.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub(super) const ALL: [Self; 12] = {
        use Scalar::*;
        [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    /// The name in OpenCL C, the code in a mangled name, and the width in bits.
    fn properties(self) -> (&'static str, &'static str, u32) {
        match self {
            Self::Bool => ("bool", "b", 1),
            Self::Char => ("char", "c", 8),
            Self::UChar => ("uchar", "h", 8),
            Self::Short => ("short", "s", 16),
            Self::UShort => ("ushort", "t", 16),
            Self::Int => ("int", "i", 32),
            Self::UInt => ("uint", "j", 32),
            Self::Long => ("long", "l", 64),
            Self::ULong => ("ulong", "m", 64),
            Self::Half => ("half", "Dh", 16),
            Self::Float => ("float", "f", 32),
            Self::Double => ("double", "d", 64),
        }
    }

    pub fn name(self) -> &'static str {
        let (name, _, _) = self.properties();
        name
    }

    pub(super) fn mangling(self) -> &'static str {
        let (_, mangling, _) = self.properties();
        mangling
    }

    pub fn bits(self) -> u32 {
        let (_, _, bits) = self.properties();
        bits
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub fn is_signed_int(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    pub fn with_lanes(self, lanes: u32) -> Numeric {
        Numeric { scalar: self, lanes }
    }
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Numeric {
    pub scalar: Scalar,
    pub lanes: u32,
}

impl Numeric {
    pub const VECTOR_WIDTHS: [u32; 5] = [2, 3, 4, 8, 16];

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }
}

/// An address space as a name spells it. CPUs use the language's names, other targets their own
/// numbers, and number 0 is not spelt at all.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Space {
    Unspelt,
    Numbered(u32),
    Global,
    Local,
    Constant,
    Private,
    Generic,
}

impl Space {
    pub(super) const NAMED: [(Self, &str); 5] = [
        (Self::Global, "global"),
        (Self::Local, "local"),
        (Self::Constant, "constant"),
        (Self::Private, "private"),
        (Self::Generic, "generic"),
    ];

    /// As a name spells the target's address space `number`.
    pub fn with_number(number: u32) -> Self {
        if number == 0 { Self::Unspelt } else { Self::Numbered(number) }
    }

    /// The qualifier in OpenCL C, for a space that is spelt by name.
    pub(super) fn keyword(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(space, _)| *space == self).map(|(_, keyword)| *keyword)
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Pointer {
    pub space: Space,
    pub is_const: bool,
    pub is_volatile: bool,
    pub pointee: SourceType,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum SourceType {
    Void,
    Numeric(Numeric),
    Atomic(Scalar),
    Pointer(Box<Pointer>),
    /// An enum, a struct or an opaque type: `memory_order`, `ocl_event`, `ocl_image2d_ro`.
    Named(String),
}

impl SourceType {
    pub fn as_numeric(&self) -> Option<Numeric> {
        match self {
            Self::Numeric(numeric) => Some(*numeric),
            _ => None,
        }
    }
}

/// A function's name and parameters. A mangled name does not record the result.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<SourceType>,
}

impl fmt::Display for Numeric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.scalar.name())?;
        if self.is_vector() { write!(out, "{}", self.lanes) } else { Ok(()) }
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_const {
            out.write_str("const ")?;
        }
        if self.is_volatile {
            out.write_str("volatile ")?;
        }
        if let Space::Numbered(number) = self.space {
            write!(out, "AS{number} ")?;
        } else if let Some(keyword) = self.space.keyword() {
            write!(out, "{keyword} ")?;
        }
        write!(out, "{}*", self.pointee)
    }
}

impl fmt::Display for SourceType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => out.write_str("void"),
            Self::Numeric(numeric) => numeric.fmt(out),
            Self::Atomic(scalar) => write!(out, "atomic_{}", scalar.name()),
            Self::Pointer(pointer) => pointer.fmt(out),
            Self::Named(name) => out.write_str(name),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(SourceType::to_string).collect();
        write!(out, "{}({})", self.name, parameters.join(", "))
    }
}
