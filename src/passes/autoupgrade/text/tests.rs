//! Tests the rewriter on text alone. `test/autoupgrade` has the tests in which LLVM parses the result.

use super::lexer::Lexer;
use super::limits::{MAX_BYTES, MAX_METADATA_CHAIN, MAX_NESTING, too_large_message};
use super::output::Host;
use super::rewrite;

const HOST: Host = Host { has_mmx_type: false };

/// Old statements of a function's body, and what each must become.
const INSTRUCTIONS: &[(&str, &str)] = &[
    ("%v = load i32* %p, align 4", "%v = load i32, ptr %p, align 4"),
    ("%v = load i32, i32* %p", "%v = load i32, ptr %p"),
    ("volatile load i8 addrspace(2)** @g", "load volatile ptr addrspace(2), ptr @g"),
    ("%v = load ptr addrspace(2), ptr @g", "%v = load ptr addrspace(2), ptr @g"),
    ("volatile store x86_mmx %a, x86_mmx* %p", "store volatile <1 x i64> %a, ptr %p"),
    (
        "%v = getelementptr inbounds { i8, \\2* }* %p, i32 0",
        "%v = getelementptr inbounds { i8, ptr }, ptr %p, i32 0",
    ),
    (
        "store i8* getelementptr ([2 x i8]* @s, i32 0), i8** %p",
        "store ptr getelementptr ([2 x i8], ptr @s, i32 0), ptr %p",
    ),
    ("%v = sub <4x float> %a, %b", "%v = fsub <4 x float> %a, %b"),
    (
        "%v = atomicrmw volatile add i32* %p, i32 1 monotonic",
        "%v = atomicrmw volatile add ptr %p, i32 1 monotonic",
    ),
    ("tail call i32 (i8*, ...)* %f(i8* %p) nounwind", "tail call i32 (ptr, ...) %f(ptr %p) nounwind"),
    ("%v = call i8 %f(i8 %a sext) zext", "%v = call zeroext i8 %f(i8 signext %a)"),
    ("invoke void ()* %f() to label %a unwind label %b", "invoke void () %f() to label %a unwind label %b"),
    ("%v = getresult { i8, i8 } %a, 1", "%v = extractvalue { i8, i8 } %a, 1"),
    ("load:", "load:"),
    ("br label %end", "br label %end"),
];

fn tokens(text: &str) -> Vec<&str> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(|| lexer.next_token().unwrap()).map(|(token, _)| token).collect()
}

fn rewritten(source: &str) -> String {
    String::from_utf8(rewrite(source.as_bytes(), HOST).unwrap().text).unwrap()
}

fn error_message(source: &str) -> String {
    rewrite(source.as_bytes(), HOST).err().expect("the source has an error").message
}

/// A function of random instructions, in the old syntax and the new.
fn random_function(random: &mut fastrand::Rng) -> (String, String) {
    // An indirect call counts as an old one only if no load in the file has today's form, so a function
    // gets instructions of one of the two kinds.
    let excluded: &[&str] = if random.bool() { &["* %f("] } else { &["load i32, ", "load ptr"] };
    let mut allowed = INSTRUCTIONS.to_vec();
    allowed.retain(|(old, _)| !excluded.iter().any(|text| old.contains(text)));

    let mut old_body = Vec::new();
    let mut new_body = Vec::new();
    for _ in 0..random.usize(..12) {
        let &(old, new) = random.choice(&allowed).unwrap();
        old_body.push(old);
        new_body.push(new);
    }
    let function = |body: Vec<&str>| format!("define void @f() {{ {} }}", body.join(" "));
    (function(old_body), function(new_body))
}

#[test]
fn neither_layout_nor_comments_matter_and_lines_are_kept() {
    let mut random = crate::test_seed::random(1);
    let gaps = [" ", " ", "\t", "\n", "\r\n", " ; load i32* \"( unwind\n", " /* } */ "];
    for _ in 0..500 {
        let (old, new) = random_function(&mut random);
        let source: String =
            tokens(&old).iter().flat_map(|token| [*token, random.choice(gaps).unwrap()]).collect();
        let result = rewrite(source.as_bytes(), HOST).unwrap();
        let text = String::from_utf8(result.text).unwrap();
        assert_eq!(tokens(&text), tokens(&new), "{source}");

        let source_lines: Vec<_> = source.split('\n').collect();
        assert_eq!(result.source_lines.len(), text.split('\n').count());
        for (line, source_line) in text.split('\n').zip(result.source_lines) {
            for name in tokens(line).into_iter().filter(|token| token.starts_with(['%', '@'])) {
                assert!(source_lines[source_line as usize - 1].contains(name), "{name} of {source}");
            }
        }
    }
}

#[test]
fn the_result_is_left_as_it_is() {
    let mut random = crate::test_seed::random(2);
    for _ in 0..200 {
        let once = rewritten(&random_function(&mut random).0);
        assert_eq!(tokens(&rewritten(&once)), tokens(&once));
    }
}

#[test]
fn a_number_as_a_label_is_a_name_unless_it_is_used_as_a_number() {
    for (body, label) in
        [("0: %0 = load i8* @g", "\"0\":"), ("br label %\"1\" 1:", "\"1\":"), ("br label %1 1:", "1:")]
    {
        assert!(tokens(&rewritten(&format!("define void @f() {{ {body} }}"))).contains(&label), "{body}");
    }
}

#[test]
fn strings_keep_every_byte() {
    let mut random = crate::test_seed::random(3);
    let pieces: [&[u8]; 10] =
        [b"load i32* ", b"metadata !{", b";", b"\n", b"\r", b"\\22", b"\\", b"\xE9", b"\xC3\xA9", b"end"];
    for _ in 0..500 {
        let contents: Vec<_> = (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect();
        let string = [b"\"", &contents.concat()[..], b"\""].concat();
        for before in [
            "@g = linker_private constant [1 x i8] c",
            "module asm ",
            "!n = !{!0} !0 = metadata !{metadata !",
        ] {
            let after = if before.ends_with('!') { "}" } else { "" };
            let text = rewrite(&[before.as_bytes(), &string, after.as_bytes()].concat(), HOST).unwrap().text;
            assert!(text.windows(string.len()).any(|window| window == string), "{}", string.escape_ascii());
        }
    }
}

#[test]
fn damaged_text_is_rewritten_or_refused_at_one_of_its_lines() {
    let mut random = crate::test_seed::random(4);
    let sample = "%T = type { %U* } %U = type %T \n type opaque \n @a = alias weak bitcast (i8* @g to i16 addrspace(1)*)
        internal global i32 0 addrspace(1), align 0 \n declare i32 @llvm.ctlz.i64(i64) \n target triple = \"é\"
        define { i8 } @f(%T* byval %t) comdat $c { e: \n \"q\" = malloc %T, i32 1, align 8 \n free %T* \"q\"
        %p = phi i32 [ zext (i1 icmp eq (i8* @g, i8* null) to i32), %e ] \n cmpxchg i8* @g, i8 0, i8 1 release
        vfcmp oeq <2 x float> %a, %a \n landingpad i8 personality i8* @g cleanup, !dbg !0
        call void asm \"\", \"=*m\"(i8* @g) \n volatile load %U* %t \n unwind \n ret i8 1, i8 2 }
        !n = !{!0} !0 = metadata !{metadata !\"a\", null}";
    let (words, mut accepted) = (tokens(sample), 0);
    for _ in 0..2000 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..damaged.len()), random.usize(..damaged.len()));
            match random.u8(..4) {
                0 => drop(damaged.drain(at..damaged.len().min(at + random.usize(1..4)))),
                1 => damaged.insert(at, words[random.usize(..words.len())]),
                2 => {
                    damaged[at] = random.choice(["", "%", "@", "!", "\\", "é", "()", "{}", ",", "="]).unwrap()
                }
                _ => damaged.swap(at, other),
            }
        }
        match rewrite(damaged.join("\n").as_bytes(), HOST) {
            Ok(_) => accepted += 1,
            Err(error) => assert!((1..=damaged.len() as u32).contains(&error.line), "{error:?}"),
        }
    }
    assert!(accepted > 500, "only {accepted} got past the brackets");
}

#[test]
fn nesting_has_a_limit() {
    let arrays =
        |depth: usize| format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    let pointers = |depth: usize| format!("@g = external global i8{}", "*".repeat(depth));
    let names = |depth: usize| {
        (0..depth).map(|index| format!("%t{index} = type %t{}\n", index + 1)).collect::<String>()
    };
    let names_backwards = |depth: usize| names(depth).lines().rev().collect::<Vec<_>>().join("\n");
    let shapes: [&dyn Fn(usize) -> String; 4] = [&arrays, &pointers, &names, &names_backwards];
    for shape in shapes {
        rewritten(&shape(MAX_NESTING));
        for depth in [MAX_NESTING + 1, 20_000] {
            assert_eq!(error_message(&shape(depth)), "nested more than 256 levels deep");
        }
    }
    assert_eq!(error_message("%a = type { %b } %b = type [1 x %a]"), "the type %a holds itself");
}

#[test]
fn chains_of_metadata_have_a_limit() {
    let chain = |length: usize| {
        (0..length).map(|index| format!("!{index} = !{{!{}}}\n", index + 1)).collect::<String>()
    };
    rewritten(&format!("!n = !{{!0}} {}", chain(MAX_METADATA_CHAIN)));
    let too_long = chain(MAX_METADATA_CHAIN + 1);
    assert_eq!(
        error_message(&format!("!n = !{{!0}} {too_long}")),
        "a chain of more than 10000 metadata nodes"
    );
    assert_eq!(rewritten(&too_long), "", "nothing uses these");
}

#[test]
fn size_has_a_limit() {
    let loads = "load %p null\n".repeat(2000);
    let source = format!("%p = type {{ %{} }}* define void @f() {{ {loads} }}", "n".repeat(100_000));
    assert_eq!(error_message(&source), "in today's syntax the file is over 32 times as large");
    assert_eq!(rewrite(&vec![0; MAX_BYTES + 1], HOST).err().unwrap().message, too_large_message());
}
