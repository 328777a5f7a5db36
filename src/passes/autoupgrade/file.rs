//! Reads a legacy file into a module of its own, upgraded and verified.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use inkwell::module::Module;
use xxhash_rust::xxh3::xxh3_128;

use super::merge::{self, Addition};
use super::{Upgrade, text};
use crate::llvm::{self, ModuleExt, Target, legacy};
use crate::pass_api::{Result, Run};

/// The file that a module came from.
pub struct Origin {
    path: String,
    symbol_lines: HashMap<Vec<u8>, u32>,
}

impl Origin {
    pub fn whole(&self, message: &str) -> String {
        format!("{}: {message}", self.path)
    }

    fn at(&self, line: u32, message: &str) -> String {
        format!("{}:{line}: {message}", self.path)
    }

    pub fn about(&self, symbol: &[u8], message: &str) -> String {
        self.symbol_lines.get(symbol).map_or_else(|| self.whole(message), |&line| self.at(line, message))
    }
}

/// None if the module has this file already.
pub fn load<'c>(run: &Run<'_, 'c>, path: &Path) -> Result<Option<Addition<'c>>> {
    let mut origin = Origin { path: path.display().to_string(), symbol_lines: HashMap::new() };
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| file.take(text::MAX_BYTES as u64 + 1).read_to_end(&mut contents))
        .map_err(|cause| format!("cannot read {}: {cause}", origin.path))?;
    if contents.len() > text::MAX_BYTES {
        return Err(origin.whole(&text::too_large()).into());
    }
    let host = text::Host { has_mmx_type: legacy::HAS_MMX_TYPE };
    let rewritten = (!llvm::is_bitcode(&contents)).then(|| text::rewrite(&contents, host)).transpose();
    let rewritten = rewritten.map_err(|fault| origin.at(fault.line, &fault.message))?;
    // Comments and line ends are no part of the rewritten text, and so make no difference.
    let digest = format!("{:032x}", xxh3_128(rewritten.as_ref().map_or(&contents, |file| &file.text)));
    if merge::has_file(run.module, &digest) {
        return Ok(None);
    }

    let module = match rewritten {
        Some(file) => parse(run, file, &mut origin)?,
        None => read_bitcode(run, &contents, &origin)?,
    };
    let target = Target::of(&module);
    let family = run.module.triple().map_or(target.family, |_| run.target.family);
    Upgrade { run: &Run { module: &module, target, ..*run }, origin: Some(&origin), family }.perform()?;
    module.check().map_err(|faults| describe_invalid(&module, &faults, &origin))?;
    merge::prepare(run, module, &origin, digest).map(Some)
}

fn read_bitcode<'c>(run: &Run<'_, 'c>, contents: &[u8], origin: &Origin) -> Result<Module<'c>> {
    llvm::read_bitcode(run.module.get_context(), contents, &origin.path).map_err(|cause| {
        let message = format!(
            "this is bitcode that LLVM {} cannot read ({cause}); if it is from before LLVM 3.0, \
             turn it into text with the llvm-dis of its own release",
            llvm::host_version()[0]
        );
        origin.whole(&message).into()
    })
}

fn parse<'c>(run: &Run<'_, 'c>, mut file: text::Rewritten, origin: &mut Origin) -> Result<Module<'c>> {
    origin.symbol_lines = file.symbol_lines;

    // The parser takes from the layout the alignments that the text leaves out.
    if !file.has_data_layout {
        let layout = legacy::data_layout_for(&file.triple).or_else(|| run.module.layout());
        file.text.splice(..0, format!("target datalayout = \"{}\"", layout.unwrap_or_default()).into_bytes());
    }
    let module = legacy::parse_text(run.module.get_context(), &file.text, &origin.path).map_err(|error| {
        let line = file.origins.get(error.line.saturating_sub(1)).or(file.origins.last());
        origin.at(line.copied().unwrap_or(1), &error.message)
    })?;
    if file.dropped_debug_info {
        run.warn(&origin.whole("dropped its debug info, whose format LLVM no longer reads"), None);
    }
    Ok(module)
}

/// The verifier's first complaint, at the function or variable that it is about.
fn describe_invalid(module: &Module, faults: &str, origin: &Origin) -> String {
    let complaint: Vec<_> = faults.lines().take(2).map(str::trim).collect();
    let mentioned = || module.symbol(complaint.get(1)?.rsplit_once('@')?.1.trim_matches('"'));
    let culprit =
        module.functions().find(|&function| !legacy::is_valid(function)).map(|function| function.symbol());
    match culprit.or_else(mentioned) {
        Some(symbol) => origin.about(
            &symbol.raw_name(),
            &format!("{} is not valid today: {}", symbol.name(), complaint.join("\n  ")),
        ),
        None => origin.whole(&format!("not valid today: {}", complaint.join("\n  "))),
    }
}
