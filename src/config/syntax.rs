//! LLVM's notation for passes: `first,second<key=value;flag>`.

/// The passes of a comma-separated list. A comma between angle brackets is text.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |letter| {
        match letter {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|pass| !pass.is_empty())
}

/// A pass's name, and the text of its options unless the closing bracket is missing.
pub fn split_pass(text: &str) -> (&str, Option<&str>) {
    text.split_once('<').map_or((text, Some("")), |(name, rest)| (name, rest.strip_suffix('>')))
}

/// Each key, with its value if it has one.
pub fn split_options(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let split =
        |option| str::split_once(option, '=').map_or((option, None), |(key, value)| (key, Some(value)));
    text.split(';').filter(|option| !option.is_empty()).map(split)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(random: &mut fastrand::Rng, letters: &str) -> String {
        let letters: Vec<_> = letters.chars().collect();
        (0..random.u32(1..6)).map(|_| *random.choice(&letters).unwrap()).collect()
    }

    #[test]
    fn random_lists_come_apart_as_they_were_joined() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..1000 {
            let mut option =
                |_| (word(&mut random, "ab-"), random.bool().then(|| word(&mut random, "é =,/*")));
            let passes: Vec<Vec<_>> = (0..3).map(|count| (0..count).map(&mut option).collect()).collect();
            let spell = |(key, value): &(String, Option<String>)| match value {
                Some(value) => format!("{key}={value}"),
                None => key.clone(),
            };
            let spell_pass =
                |options: &Vec<_>| format!("p<{}>", Vec::from_iter(options.iter().map(spell)).join(";"));
            let text = Vec::from_iter(passes.iter().map(spell_pass)).join(" , ");

            let own = |(key, value): (&str, Option<&str>)| (key.to_owned(), value.map(str::to_owned));
            let read = |pass| Vec::from_iter(split_options(split_pass(pass).1.unwrap()).map(own));
            assert_eq!(Vec::from_iter(split_list(&text).map(read)), passes, "{text}");
        }
    }
}
