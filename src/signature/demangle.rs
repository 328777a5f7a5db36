//! Reads the part of the Itanium mangling that OpenCL C's free functions use.

use super::{Numeric, Pointer, Scalar, Signature, SourceType, Space};

/// No builtin goes past two levels of pointers.
const MAX_POINTER_DEPTH: usize = 8;
/// Each substitution copies a type, whose name could be as long as the symbol.
pub const MAX_BYTES: usize = 4096;

/// A symbol's source name and its mangled parameters. An unmangled symbol is all name.
pub fn split_symbol(symbol: &str) -> (&str, &str) {
    let mut reader = Reader::new(symbol);
    let name = reader.eat("_Z").then(|| reader.identifier()).flatten();
    name.map_or((symbol, ""), |name| (name, reader.rest))
}

impl Signature {
    /// None for a name that is not that of an overloadable OpenCL C function.
    pub fn demangle(symbol: &str) -> Option<Self> {
        Self::demangle_in(symbol, Era::Current)
    }

    /// Reads a name as the compilers of SPIR 1.2 and 2.0 wrote it. Many names are the same today.
    pub fn demangle_spir(symbol: &str) -> Option<Self> {
        Self::demangle_in(symbol, Era::Spir)
    }

    fn demangle_in(symbol: &str, era: Era) -> Option<Self> {
        let (name, mangled) = split_symbol(Some(symbol).filter(|symbol| symbol.len() <= MAX_BYTES)?);
        let mut reader = Reader { era, ..Reader::new(mangled) };
        let mut parameters = Vec::new();
        while mangled != "v" && (parameters.is_empty() || !reader.rest.is_empty()) {
            parameters.push(reader.source_type(0).filter(|parameter| *parameter != SourceType::Void)?);
        }
        Some(Self { name: name.to_owned(), parameters })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Era {
    Current,
    /// `const` and `volatile` come before the address space. Neither OpenCL's opaque types nor a
    /// private pointee without qualifiers take a substitution slot.
    Spir,
}

struct Reader<'s> {
    rest: &'s str,
    era: Era,
    /// What `S_`, `S0_` and so on stand for. A pointee with its qualifiers takes a slot too, but
    /// only a second pointer to it could name that, and the first pointer's slot serves instead.
    substitutions: Vec<Option<SourceType>>,
}

impl<'s> Reader<'s> {
    fn new(text: &'s str) -> Self {
        Self { rest: text, era: Era::Current, substitutions: Vec::new() }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> Option<&'s str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length)?;
        Some(taken)
    }

    fn number(&mut self) -> Option<u32> {
        self.take(self.rest.bytes().take_while(u8::is_ascii_digit).count())?.parse().ok()
    }

    fn identifier(&mut self) -> Option<&'s str> {
        let length = self.number().filter(|&length| length > 0)?;
        self.take(length as usize)
    }

    fn scalar(&mut self) -> Option<Scalar> {
        Scalar::TABLE.iter().find(|(_, _, code, _)| self.eat(code)).map(|row| row.0)
    }

    fn source_type(&mut self, depth: usize) -> Option<SourceType> {
        if self.eat("v") {
            return Some(SourceType::Void);
        }
        if let Some(scalar) = self.scalar() {
            return Some(SourceType::Numeric(scalar.with_lanes(1)));
        }
        if self.eat("S") {
            return self.substitution();
        }
        let compound = if self.eat("Dv") {
            let lanes =
                self.number().filter(|lanes| Numeric::VECTOR_WIDTHS.contains(lanes) && self.eat("_"))?;
            SourceType::Numeric(self.scalar()?.with_lanes(lanes))
        } else if self.eat("U7_Atomic") {
            SourceType::Atomic(self.scalar()?)
        } else if depth < MAX_POINTER_DEPTH && self.eat("P") {
            SourceType::Pointer(Box::new(self.pointer(depth)?))
        } else {
            SourceType::Named(self.identifier()?.to_owned())
        };
        let is_opaque = matches!(&compound, SourceType::Named(name) if name.starts_with("ocl_"));
        if self.era == Era::Current || !is_opaque {
            self.substitutions.push(Some(compound.clone()));
        }
        Some(compound)
    }

    fn substitution(&mut self) -> Option<SourceType> {
        let digits = self.take(self.rest.find('_')?)?;
        self.eat("_");
        let index =
            if digits.is_empty() { 0 } else { usize::from_str_radix(digits, 36).ok()?.checked_add(1)? };
        self.substitutions.get(index)?.clone()
    }

    fn pointer(&mut self, depth: usize) -> Option<Pointer> {
        let leading_space = if self.era == Era::Current { Some(self.space()?) } else { None };
        let (is_volatile, is_const) = (self.eat("V"), self.eat("K"));
        let space = leading_space.or_else(|| self.space())?;
        let pointee = self.source_type(depth + 1)?;
        // Today every OpenCL pointee has an address space, so it takes a slot even when none is spelt.
        if self.era == Era::Current || is_volatile || is_const || space != Space::Unspelt {
            self.substitutions.push(None);
        }
        let space = if (self.era, space) == (Era::Spir, Space::Numbered(0)) { Space::Unspelt } else { space };
        Some(Pointer { space, is_const, is_volatile, pointee })
    }

    fn space(&mut self) -> Option<Space> {
        if self.rest.starts_with("U7_Atomic") || !self.eat("U") {
            return Some(Space::Unspelt);
        }
        let qualifier = self.identifier()?;
        if let Some(number) = qualifier.strip_prefix("AS") {
            return number.parse().ok().map(Space::Numbered);
        }
        let keyword = qualifier.strip_prefix("CL")?;
        Space::NAMED.iter().find(|named| named.1 == keyword).map(|named| named.0)
    }
}
