//! Finds a builtin's name in a symbol, which C++ has usually mangled.
//!
//! ```text
//! _ZN2cm6detail12__cm_cl_sqrtIfEET_S2_b   is cm::detail::__cm_cl_sqrt<float>, the builtin `sqrt`
//! ```

pub const PREFIX: &str = "__cm_cl_";

pub struct BuiltinName<'s> {
    /// What follows the prefix, whether or not CM-CL has such a builtin.
    pub builtin: &'s [u8],
    /// The template arguments and parameters of a mangled symbol.
    mangled_types: &'s [u8],
}

impl<'s> BuiltinName<'s> {
    /// None unless the function's own name, in any namespace, starts with the prefix.
    pub fn parse(symbol: &'s [u8]) -> Option<Self> {
        // LLVM tells symbols of one name apart with a suffix after a dot.
        let symbol = symbol.split(|&byte| byte == b'.').next()?;
        let (name, mangled_types) = match symbol {
            [b'_', b'Z', b'N', qualified @ ..] => split_last_identifier(qualified)?,
            [b'_', b'Z', unqualified @ ..] => split_identifier(unqualified)?,
            unmangled => (unmangled, &[][..]),
        };
        Some(Self { builtin: name.strip_prefix(PREFIX.as_bytes())?, mangled_types })
    }

    /// Whether the source has a vector among the types. A vector's mangling starts with `Dv`.
    pub fn mentions_vectors(&self) -> bool {
        self.mangled_types.windows(2).any(|pair| pair == b"Dv")
    }
}

/// Skips the namespaces, and returns the function's own name and what follows it.
fn split_last_identifier(mangled: &[u8]) -> Option<(&[u8], &[u8])> {
    let (mut identifier, mut rest) = split_identifier(mangled)?;
    while let Some(next) = split_identifier(rest) {
        (identifier, rest) = next;
    }
    Some((identifier, rest))
}

/// Splits `3fooRest` into `foo` and `Rest`. An `L` before the length marks a `static` function.
fn split_identifier(mangled: &[u8]) -> Option<(&[u8], &[u8])> {
    let mangled = mangled.strip_prefix(b"L").unwrap_or(mangled);
    let digit_count = mangled.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = mangled.split_at(digit_count);
    let length = str::from_utf8(digits).ok()?.parse().ok()?;
    rest.split_at_checked(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn builtin(symbol: &str) -> Option<&str> {
        BuiltinName::parse(symbol.as_bytes()).map(|name| str::from_utf8(name.builtin).unwrap())
    }

    #[test]
    fn reads_whole_names() {
        assert_eq!(builtin("_ZN2cm6detail18__cm_cl_group_id_xEv"), Some("group_id_x"));
        assert_eq!(builtin("_ZN2cm6detail12__cm_cl_sqrtIfEET_S2_b"), Some("sqrt"));
        assert_eq!(builtin("_ZN2cm6detailL12__cm_cl_sinhEf"), Some("sinh"));
        assert_eq!(builtin("_Z11__cm_cl_lzdj"), Some("lzd"));
        assert_eq!(builtin("__cm_cl_mrsqrt.2"), Some("mrsqrt"));
        for other in
            ["my__cm_cl_sin", "_ZN11__cm_cl_sin3fooEv", "_Z3foo11__cm_cl_sin", "_ZN99__cm_cl_sinE", ""]
        {
            assert_eq!(builtin(other), None, "{other}");
        }
    }

    #[test]
    fn finds_the_name_in_any_namespace_and_survives_damage() {
        let mut random = crate::test_seed::random(4);
        for _ in 0..5000 {
            let mut word = || {
                let tail: String = (0..random.usize(..14)).map(|_| random.alphanumeric()).collect();
                format!("n{tail}")
            };
            let (outer, inner, name) = (word(), word(), word());
            let parts = [outer, inner, format!("{PREFIX}{name}")].map(|part| format!("{}{part}", part.len()));
            let symbol = format!("_ZN{}IfEET_S2_b", parts.concat());
            assert_eq!(builtin(&symbol), Some(&*name));

            let mut damaged = symbol.into_bytes();
            let position = random.usize(..damaged.len());
            damaged[position] = random.u8(..);
            damaged.truncate(random.usize(position..=damaged.len()));
            if let Some(found) = BuiltinName::parse(&damaged) {
                let whole = [PREFIX.as_bytes(), found.builtin].concat();
                assert!(damaged.windows(whole.len()).any(|window| window == whole));
            }
        }
    }
}
