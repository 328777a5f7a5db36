//! Reads a legacy file, text or bitcode, into a module of its own. Upgrades and verifies that module.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use inkwell::module::Module;
use xxhash_rust::xxh3::xxh3_128;

use super::merge::{self, PreparedModule};
use super::origin::Origin;
use super::text::{self, limits};
use super::upgrade::upgrade_module;
use crate::llvm::{self, ModuleExt, Symbol, Target, legacy};
use crate::pass_api::{Result, Run};

/// Returns the file's module, ready to merge, or none if the host's module has this file already.
pub fn load<'c>(run: &Run<'_, 'c>, path: &Path) -> Result<Option<PreparedModule<'c>>> {
    let mut origin = Origin::new(path);
    let contents = read_with_limit(path, &origin)?;
    let rewritten = if llvm::is_bitcode(&contents) { None } else { Some(rewrite_text(&contents, &origin)?) };

    // The digest is that of the rewritten text, so comments and the style of line ends make no difference.
    let hashed = match &rewritten {
        Some(rewritten) => &rewritten.text,
        None => &contents,
    };
    let digest = format!("{:032x}", xxh3_128(hashed));
    if merge::has_file(run.module, &digest) {
        return Ok(None);
    }

    let module = match rewritten {
        Some(rewritten) => parse_text(run, rewritten, &mut origin)?,
        None => parse_bitcode(run, &contents, &origin)?,
    };
    // The code will be compiled for the host's target. A host without a triple takes on the file's.
    let target = Target::of(&module);
    let family = if run.module.triple().is_some() { run.target.family } else { target.family };
    upgrade_module(&Run { module: &module, target, ..*run }, Some(&origin), family)?;
    if let Err(verifier_output) = module.check() {
        return Err(describe_verifier_failure(&module, &verifier_output, &origin).into());
    }
    Ok(Some(merge::prepare(run, module, &origin, digest)?))
}

fn read_with_limit(path: &Path, origin: &Origin) -> Result<Vec<u8>> {
    let cannot_read = |cause| format!("cannot read {}: {cause}", origin.path);
    let file = File::open(path).map_err(cannot_read)?;
    // One byte past the limit shows that the file is too large, even if it is a pipe and has no size.
    let mut contents = Vec::new();
    file.take(limits::MAX_BYTES as u64 + 1).read_to_end(&mut contents).map_err(cannot_read)?;
    if contents.len() > limits::MAX_BYTES {
        return Err(origin.in_file(&limits::too_large_message()).into());
    }
    Ok(contents)
}

fn rewrite_text(contents: &[u8], origin: &Origin) -> Result<text::Rewritten> {
    let host = text::Host { has_mmx_type: legacy::HAS_MMX_TYPE };
    text::rewrite(contents, host).map_err(|error| origin.at_line(error.line, &error.message).into())
}

fn parse_bitcode<'c>(run: &Run<'_, 'c>, contents: &[u8], origin: &Origin) -> Result<Module<'c>> {
    llvm::read_bitcode(run.module.get_context(), contents, &origin.path).map_err(|cause| {
        let message = format!(
            "this is bitcode that LLVM {} cannot read ({cause}); if it is from before LLVM 3.0, \
             turn it into text with the llvm-dis of its own release",
            llvm::host_version()[0]
        );
        origin.in_file(&message).into()
    })
}

/// Also tells `origin` the lines of the file's symbols.
fn parse_text<'c>(run: &Run<'_, 'c>, mut file: text::Rewritten, origin: &mut Origin) -> Result<Module<'c>> {
    origin.symbol_lines = file.symbol_lines;

    // Where a load or a store states no alignment, the parser takes one from the data layout. So the text
    // needs a layout. It goes on the first line, which leaves the line numbers as they are.
    if !file.has_data_layout {
        let layout = legacy::data_layout_for(&file.triple).or_else(|| run.module.layout());
        let statement = format!("target datalayout = \"{}\"", layout.unwrap_or_default());
        file.text.splice(..0, statement.into_bytes());
    }
    let module = legacy::parse_text(run.module.get_context(), &file.text, &origin.path).map_err(|error| {
        let source_line = file.source_lines.get(error.line.saturating_sub(1)).or(file.source_lines.last());
        origin.at_line(source_line.copied().unwrap_or(1), &error.message)
    })?;
    if file.dropped_debug_info {
        run.warn(&origin.in_file("dropped its debug info, whose format LLVM no longer reads"), None);
    }
    Ok(module)
}

/// The verifier's first error, at the line of the function or variable that it is about.
fn describe_verifier_failure(module: &Module, verifier_output: &str, origin: &Origin) -> String {
    // The verifier prints a message, and on the next line the value that it applies to.
    let first_error: Vec<_> = verifier_output.lines().take(2).map(str::trim).collect();
    let invalid_symbol = match module.functions().find(|&function| !legacy::is_valid(function)) {
        Some(function) => Some(function.symbol()),
        None => first_error.get(1).and_then(|value| symbol_at_end_of(value, module)),
    };
    let message = format!("not valid today: {}", first_error.join("\n  "));
    match invalid_symbol {
        Some(symbol) => origin.at_symbol(symbol, &format!("{} is {message}", symbol.name())),
        None => origin.in_file(&message),
    }
}

/// Finds the symbol in a line such as `ptr @name`.
fn symbol_at_end_of<'c>(line: &str, module: &Module<'c>) -> Option<Symbol<'c>> {
    let (_, name) = line.rsplit_once('@')?;
    module.symbol(name.trim_matches('"'))
}
