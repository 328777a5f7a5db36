//! Identifiers that mean the same in C and C++, and clash with nothing.

use std::collections::HashMap;

/// The keywords of C and C++, the macros that compilers and standard headers define under names that a
/// field might have, and the types that the header uses.
const RESERVED: &str = "
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline
    int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union
    unsigned using virtual void volatile wchar_t while xor xor_eq
    complex errno EOF I i386 imaginary linux mips noreturn NULL stderr stdin stdout unix
    BIG_ENDIAN BYTE_ORDER EXIT_FAILURE EXIT_SUCCESS LITTLE_ENDIAN RAND_MAX SIZE_MAX
    size_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

fn is_reserved(name: &str) -> bool {
    name.starts_with("ocl_")
        || name.starts_with("OCL_")
        || RESERVED.split_whitespace().any(|word| word == name)
}

fn is_letter_or_digit(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_identifier(name: &str) -> bool {
    let is_allowed = |character| is_letter_or_digit(character) || character == '$';
    name.chars().all(is_allowed) && name.starts_with(|first: char| !first.is_ascii_digit())
}

/// The words of `text` joined by underscores, or `fallback` if that is no identifier.
pub fn identifier(text: &str, fallback: &str) -> String {
    let words = text.split(|character| !is_letter_or_digit(character)).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if is_identifier(&name) { name } else { fallback.to_owned() }
}

/// The names that one scope has given out, each with the number of times that it was wanted.
#[derive(Default)]
pub struct Scope(HashMap<String, u32>);

impl Scope {
    /// `wanted`, followed by an underscore if it is reserved, and by a number from 2 on if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = if is_reserved(wanted) { format!("{wanted}_") } else { wanted.to_owned() };
        loop {
            let claims = self.0.entry(name.clone()).or_default();
            *claims += 1;
            if *claims == 1 {
                return name;
            }
            name += &claims.to_string();
        }
    }
}
