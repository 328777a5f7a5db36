//! LLVM's notation for passes: `first,second<key=value;flag>`.

/// The passes of a comma-separated list. A comma between angle brackets does not separate passes.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut passes = Vec::new();
    let mut start = 0;
    let mut bracket_depth = 0_usize;
    for (position, character) in text.char_indices() {
        match character {
            '<' => bracket_depth += 1,
            '>' => bracket_depth = bracket_depth.saturating_sub(1),
            ',' if bracket_depth == 0 => {
                passes.push(&text[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    passes.push(&text[start..]);
    passes.into_iter().map(str::trim).filter(|pass| !pass.is_empty())
}

/// A pass's name, and the text between its brackets. That text is empty if the pass has no brackets, and
/// `None` if the closing one is missing.
pub fn split_pass(text: &str) -> (&str, Option<&str>) {
    match text.split_once('<') {
        Some((name, rest)) => (name, rest.strip_suffix('>')),
        None => (text, Some("")),
    }
}

/// Each key, with its value if it has one.
pub fn split_options(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let options = text.split(';').filter(|option| !option.is_empty());
    options.map(|option| match option.split_once('=') {
        Some((key, value)) => (key, Some(value)),
        None => (option, None),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    type KeyAndValue = (String, Option<String>);

    fn random_word(random: &mut fastrand::Rng, letters: &str) -> String {
        let letters: Vec<_> = letters.chars().collect();
        (0..random.u32(1..6)).map(|_| *random.choice(&letters).unwrap()).collect()
    }

    fn random_option(random: &mut fastrand::Rng) -> KeyAndValue {
        let key = random_word(random, "ab-");
        let value = random.bool().then(|| random_word(random, "é =,/*"));
        (key, value)
    }

    fn spell_pass(options: &[KeyAndValue]) -> String {
        let mut spellings = Vec::new();
        for (key, value) in options {
            spellings.push(match value {
                Some(value) => format!("{key}={value}"),
                None => key.clone(),
            });
        }
        format!("p<{}>", spellings.join(";"))
    }

    fn read_pass(text: &str) -> Vec<KeyAndValue> {
        let (_, options) = split_pass(text);
        split_options(options.unwrap())
            .map(|(key, value)| (key.to_owned(), value.map(str::to_owned)))
            .collect()
    }

    #[test]
    fn random_lists_come_apart_as_they_were_joined() {
        let mut random = crate::test_seed::random(4);
        for _ in 0..1000 {
            let mut passes: Vec<Vec<_>> = Vec::new();
            for option_count in 0..3 {
                passes.push((0..option_count).map(|_| random_option(&mut random)).collect());
            }
            let spellings: Vec<_> = passes.iter().map(|options| spell_pass(options)).collect();
            let text = spellings.join(" , ");

            let read_back: Vec<_> = split_list(&text).map(read_pass).collect();
            assert_eq!(read_back, passes, "{text}");
        }
    }
}
