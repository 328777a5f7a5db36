//! Cuts a library into pieces: bitcode modules that each define one symbol, and declare what it uses.
//!
//! Most references are by name, and are resolved like the program's. One that must bind to the
//! library's own definition, because that is private or is an alias's target, is marked [`OWN`].
//! The piece named [`HEADER`] holds what belongs to the library as a whole.

use std::collections::HashSet;
use std::path::Path;

use inkwell::module::{Linkage, Module};

use crate::llvm::{self, Copier, ModuleExt, Node, SourceFile, Symbol, SymbolKind};

/// Raise this with any change to what a piece holds, so that older cache entries are misses.
pub const FORMAT: u32 = 1;
pub const HEADER: &[u8] = b"";
pub const OWN: &[u8] = b"ocl.own.";
pub const MODULE_FLAGS: &str = "llvm.module.flags";
const COMPILE_UNITS: &str = "llvm.dbg.cu";

pub struct Source {
    file: SourceFile,
    /// The entries of `llvm.used` and `llvm.compiler.used`.
    kept: [(&'static str, HashSet<Vec<u8>>); 2],
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = SourceFile::open(path)?;
        for (number, unnamed) in
            file.module().symbols().filter(|symbol| symbol.raw_name().is_empty()).enumerate()
        {
            unnamed.set_name(format!("__unnamed_{number}"));
        }
        let kept = ["llvm.used", "llvm.compiler.used"].map(|list| {
            let entries = file.module().symbol(list).into_iter().flat_map(Symbol::references);
            (list, entries.map(|entry| entry.raw_name().to_vec()).collect())
        });
        Ok(Self { file, kept })
    }

    /// The symbols that have a piece.
    pub fn definitions(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.file.module().symbols().filter(|&symbol| has_piece(symbol))
    }

    pub fn cut(&self, name: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let library = self.file.module();
        let piece = library.get_context().create_module("");
        let copier = Copier::new(library, &piece);
        if name == HEADER {
            cut_header(library, &piece, copier)?;
        } else if let Some(symbol) = library.symbol(name).filter(|&symbol| has_piece(symbol)) {
            let copy = copy_definitions(&copier, &[symbol])?[0];
            for (list, _) in self.kept.iter().filter(|(_, entries)| entries.contains(name)) {
                piece.start_used_list(list, copy);
            }
            copier.finish();
            keep_debug_info_readable(library, &piece);
        } else {
            return Ok(None);
        }
        piece.check().map_err(|faults| format!("invalid IR: {faults}"))?;
        Ok(Some(llvm::write_bitcode(&piece)))
    }
}

fn has_piece(symbol: Symbol) -> bool {
    symbol.is_defined_here() && !symbol.is_reserved()
}

/// Returns the copies.
fn copy_definitions<'c>(copier: &Copier<'_, 'c>, symbols: &[Symbol<'c>]) -> Result<Vec<Symbol<'c>>, String> {
    let copies = symbols.iter().map(|&symbol| copier.reserve(symbol)).collect();
    let mut declared: HashSet<_> = symbols.iter().copied().collect();
    for &symbol in symbols {
        symbol.materialize()?;
        for constant in symbol.constants() {
            if constant.is_block_address() && symbol.kind() != SymbolKind::Function {
                return Err(format!(
                    "{} holds the address of a label, which is not supported",
                    symbol.name()
                ));
            }
            if let Some(reference) = constant.as_symbol().filter(|&reference| declared.insert(reference)) {
                declare(copier, reference, symbol.kind() == SymbolKind::Indirect);
            }
        }
        copier.define(symbol);
    }
    Ok(copies)
}

fn declare<'c>(copier: &Copier<'_, 'c>, reference: Symbol<'c>, is_alias_target: bool) {
    let declaration = copier.declare(reference);
    if reference.is_local() || is_alias_target {
        declaration.set_name([OWN, reference.raw_name()].concat());
    }
    if is_alias_target {
        // An alias of a declaration is not valid IR.
        declaration.define_as_stub();
    } else if reference.global().get_linkage() == Linkage::ExternalWeak {
        declaration.global().set_linkage(Linkage::ExternalWeak);
    }
}

/// Readers drop debug info from a module that does not state its version.
fn keep_debug_info_readable<'c>(library: &Module<'c>, piece: &Module<'c>) {
    if !piece.named_metadata(COMPILE_UNITS).is_empty() {
        let mut flags = library.named_metadata(MODULE_FLAGS);
        flags.retain(|flag| {
            flag.operands().get(1).and_then(|key| key.as_string()) == Some(b"Debug Info Version")
        });
        piece.set_named_metadata(MODULE_FLAGS, &flags);
    }
}

fn cut_header<'c>(library: &Module<'c>, header: &Module<'c>, copier: Copier<'_, 'c>) -> Result<(), String> {
    let structors: Vec<_> =
        ["llvm.global_ctors", "llvm.global_dtors"].iter().filter_map(|list| library.symbol(list)).collect();
    copy_definitions(&copier, &structors)?;
    header.copy_inline_assembly_from(library);
    // Lists such as `nvvm.annotations` describe symbols, most of which will not be linked.
    let names_symbol = |node: &Node| {
        node.operands()
            .iter()
            .any(|operand| operand.as_constant().is_some_and(|value| value.as_symbol().is_some()))
    };
    for name in library.named_metadata_names().iter().filter(|&name| name != COMPILE_UNITS) {
        let mut seen = HashSet::new();
        let nodes = library
            .named_metadata(name)
            .into_iter()
            .filter(|&node| seen.insert(node) && !names_symbol(&node));
        header.set_named_metadata(name, &nodes.map(|node| copier.metadata(node)).collect::<Vec<_>>());
    }
    copier.finish();
    Ok(())
}
