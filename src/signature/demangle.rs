//! Reads the part of the Itanium mangling that OpenCL C's free functions use.

use super::types::{Numeric, Pointer, Scalar, Signature, SourceType, Space};

/// Bounds the recursion. No builtin goes past two levels of pointers.
const MAX_POINTER_DEPTH: usize = 8;
/// Bounds the memory. Each substitution copies a type, whose name could be as long as the symbol.
pub const MAX_BYTES: usize = 4096;

/// A symbol's source name and its mangled parameters. An unmangled symbol is all name.
pub fn split_symbol(symbol: &str) -> (&str, &str) {
    let mut reader = Reader::new(symbol);
    if reader.consume("_Z")
        && let Some(name) = reader.identifier()
    {
        return (name, reader.rest);
    }
    (symbol, "")
}

impl Signature {
    /// None for a name that is not that of an overloadable OpenCL C function.
    pub fn demangle(symbol: &str) -> Option<Self> {
        Self::demangle_in(symbol, Dialect::Current)
    }

    /// Reads a name as the compilers of SPIR 1.2 and 2.0 wrote it. Many names are the same today.
    pub fn demangle_spir(symbol: &str) -> Option<Self> {
        Self::demangle_in(symbol, Dialect::Spir)
    }

    /// Also takes the scalars that C++ has beside OpenCL C's, as SYCL and HIP pass them to SPIR-V's instructions.
    pub fn demangle_cpp(symbol: &str) -> Option<Self> {
        Self::demangle_in(symbol, Dialect::Cpp)
    }

    fn demangle_in(symbol: &str, dialect: Dialect) -> Option<Self> {
        if symbol.len() > MAX_BYTES {
            return None;
        }
        let (name, mangled) = split_symbol(symbol);
        let parameters = Reader { dialect, ..Reader::new(mangled) }.parameters()?;
        Some(Self { name: name.to_owned(), parameters })
    }
}

/// Whose rules a name was mangled by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Current,
    /// `const` and `volatile` come before the address space. Neither OpenCL's opaque types nor a
    /// private pointee without qualifiers take a substitution slot.
    Spir,
    /// As today, with [`CPP_SCALARS`] too.
    Cpp,
}

/// `signed char`, `long long`, `unsigned long long` and `_Float16`.
const CPP_SCALARS: [(&str, Scalar); 4] =
    [("a", Scalar::Char), ("x", Scalar::Long), ("y", Scalar::ULong), ("DF16_", Scalar::Half)];

struct Reader<'s> {
    rest: &'s str,
    dialect: Dialect,
    /// What `S_`, `S0_` and so on stand for. A pointee with its qualifiers takes a slot too, but
    /// only a second pointer to it could name that, and the first pointer's slot serves instead.
    substitutions: Vec<Option<SourceType>>,
}

impl<'s> Reader<'s> {
    fn new(text: &'s str) -> Self {
        Self { rest: text, dialect: Dialect::Current, substitutions: Vec::new() }
    }

    /// Skips `prefix` if the text starts with it, and returns whether it did.
    fn consume(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    fn take(&mut self, length: usize) -> Option<&'s str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }

    fn number(&mut self) -> Option<u32> {
        let digit_count = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        self.take(digit_count)?.parse().ok()
    }

    /// A length and that many bytes, as in `3sin`.
    fn identifier(&mut self) -> Option<&'s str> {
        let length = self.number().filter(|&length| length > 0)?;
        self.take(length as usize)
    }

    fn scalar(&mut self) -> Option<Scalar> {
        if self.dialect == Dialect::Cpp
            && let Some((_, scalar)) = CPP_SCALARS.into_iter().find(|(mangling, _)| self.consume(mangling))
        {
            return Some(scalar);
        }
        Scalar::ALL.into_iter().find(|scalar| self.consume(scalar.mangling()))
    }

    /// All the rest of the text. It is one type or more, or a lone `v` for no parameters.
    fn parameters(&mut self) -> Option<Vec<SourceType>> {
        let mut parameters = Vec::new();
        if self.rest == "v" {
            return Some(parameters);
        }
        loop {
            match self.source_type(0)? {
                SourceType::Void => return None,
                parameter => parameters.push(parameter),
            }
            if self.rest.is_empty() {
                return Some(parameters);
            }
        }
    }

    /// What follows the `Dv` of a vector, as in `4_f`.
    fn vector(&mut self) -> Option<Numeric> {
        let lanes = self.number()?;
        if !Numeric::VECTOR_WIDTHS.contains(&lanes) || !self.consume("_") {
            return None;
        }
        Some(self.scalar()?.with_lanes(lanes))
    }

    /// `depth` is the number of pointers around this type.
    fn source_type(&mut self, depth: usize) -> Option<SourceType> {
        if self.consume("v") {
            return Some(SourceType::Void);
        }
        if let Some(scalar) = self.scalar() {
            return Some(SourceType::Numeric(scalar.with_lanes(1)));
        }
        if self.consume("S") {
            return self.substitution();
        }
        let compound = if self.consume("Dv") {
            SourceType::Numeric(self.vector()?)
        } else if self.consume("U7_Atomic") {
            SourceType::Atomic(self.scalar()?)
        } else if depth < MAX_POINTER_DEPTH && self.consume("P") {
            SourceType::Pointer(Box::new(self.pointer(depth)?))
        } else {
            SourceType::Named(self.identifier()?.to_owned())
        };
        let is_opaque = matches!(&compound, SourceType::Named(name) if name.starts_with("ocl_"));
        if self.dialect != Dialect::Spir || !is_opaque {
            self.substitutions.push(Some(compound.clone()));
        }
        Some(compound)
    }

    /// What follows an `S`: `_` for the first slot, then `0_`, `1_` and so on, in base 36.
    fn substitution(&mut self) -> Option<SourceType> {
        let digits = self.take(self.rest.find('_')?)?;
        self.consume("_");
        let index =
            if digits.is_empty() { 0 } else { usize::from_str_radix(digits, 36).ok()?.checked_add(1)? };
        self.substitutions.get(index)?.clone()
    }

    /// What follows a `P`: the qualifiers and the pointee.
    fn pointer(&mut self, depth: usize) -> Option<Pointer> {
        let mut space = Space::Unspelt;
        if self.dialect != Dialect::Spir {
            space = self.space()?;
        }
        let is_volatile = self.consume("V");
        let is_const = self.consume("K");
        if self.dialect == Dialect::Spir {
            space = self.space()?;
        }
        let pointee = self.source_type(depth + 1)?;
        // Today every OpenCL pointee has an address space, so it takes a slot even when none is spelt.
        if self.dialect != Dialect::Spir || is_volatile || is_const || space != Space::Unspelt {
            self.substitutions.push(None);
        }
        if self.dialect == Dialect::Spir && space == Space::Numbered(0) {
            space = Space::Unspelt;
        }
        Some(Pointer { space, is_const, is_volatile, pointee })
    }

    /// An address space, as in `U3AS1` or `U8CLglobal`, if one comes next. None for any other vendor
    /// qualifier.
    fn space(&mut self) -> Option<Space> {
        if self.rest.starts_with("U7_Atomic") || !self.consume("U") {
            return Some(Space::Unspelt);
        }
        let qualifier = self.identifier()?;
        if let Some(number) = qualifier.strip_prefix("AS") {
            return number.parse().ok().map(Space::Numbered);
        }
        let keyword = qualifier.strip_prefix("CL")?;
        let (space, _) = Space::NAMED.into_iter().find(|&(_, name)| name == keyword)?;
        Some(space)
    }
}
