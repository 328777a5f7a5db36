//! Finds the LLVM that the enabled feature names, and compiles the C++ glue against it.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs};

fn main() {
    let major = selected_major();
    let llvm = LlvmConfig::find(major);

    // `cfg(llvm_19)` means "19 or later".
    for known in 17..=22 {
        println!("cargo::rustc-check-cfg=cfg(llvm_{known})");
        if major >= known {
            println!("cargo::rustc-cfg=llvm_{known}");
        }
    }
    println!("cargo::rustc-env=OCL_LLVM_MAJOR={major}");

    // The host keeps pointers to the plugin's options until it exits.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    // Keeps the code of each pass together.
    println!("cargo::rustc-link-arg-cdylib=-Wl,--sort-section=name");

    compile_glue(&llvm, major);
    write_linker_scripts(&llvm, major);
}

fn fail(message: &str) -> ! {
    println!("cargo::error={message}");
    exit(0)
}

fn selected_major() -> u32 {
    let enabled = |major: &u32| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some();
    match (16..=22).filter(enabled).collect::<Vec<_>>()[..] {
        [major] => major,
        _ => fail("enable exactly one of the features llvm16 to llvm22, as `scripts/build MAJOR` does"),
    }
}

struct LlvmConfig(String);

impl LlvmConfig {
    fn find(major: u32) -> Self {
        println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
        let candidates = match env::var("LLVM_CONFIG") {
            Ok(chosen) => vec![chosen],
            Err(_) => vec![format!("llvm-config-{major}"), "llvm-config".to_owned()],
        };
        let is_right_major = |llvm: &Self| llvm.ask("--version").starts_with(&format!("{major}."));
        let found = candidates.iter().cloned().map(Self).find(is_right_major);
        found.unwrap_or_else(|| {
            fail(&format!(
                "found no llvm-config of LLVM {major} (tried {}); install llvm-{major}-dev or set LLVM_CONFIG",
                candidates.join(", ")
            ))
        })
    }

    /// The answer to one question, or nothing if the program does not run.
    fn ask(&self, flag: &str) -> String {
        let answer = Command::new(&self.0).arg(flag).output().map(|output| output.stdout);
        String::from_utf8_lossy(&answer.unwrap_or_default()).trim().to_owned()
    }
}

fn compile_glue(llvm: &LlvmConfig, major: u32) {
    println!("cargo::rerun-if-changed=src/llvm/cpp");
    println!("cargo::rerun-if-changed=src/plugin/cpp");
    let mut sources: Vec<PathBuf> = fs::read_dir("src/llvm/cpp")
        .expect("the C++ sources are part of the crate")
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "cpp"))
        .collect();
    sources.sort();
    sources.push("src/plugin/cpp/options.cpp".into());
    if major >= 18 {
        sources.push("src/plugin/cpp/adapter.cpp".into());
    }

    let mut build = cc::Build::new();
    for flag in llvm.ask("--cxxflags").split_whitespace().filter(|flag| !flag.starts_with("-I")) {
        build.flag(flag);
    }
    build
        .cpp(true)
        .debug(false)
        .flags(["-fno-rtti", "-isystem", &llvm.ask("--includedir")])
        .files(sources)
        .compile("ocl-glue");
}

fn write_linker_scripts(llvm: &LlvmConfig, major: u32) {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let write = |name: &str, text: &str| fs::write(out.join(name), text).expect("OUT_DIR is writable");
    // `llvm-plugin` asks for -lLLVM, but a plugin must use its host's copy and never load a second.
    write("libLLVM.so", "/* nothing */");
    // Unit tests have no host, so they link the real one under this name.
    let library = Path::new(&llvm.ask("--libdir")).join(format!("libLLVM-{major}.so"));
    write("libLLVM-for-tests.so", &format!("INPUT(\"{}\")", library.display()));
}
