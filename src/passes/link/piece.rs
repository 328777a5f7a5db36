//! Extracts pieces from a library. A piece is a bitcode module that defines one of the library's symbols
//! and declares those that it uses, much like the output of `llvm-extract`.
//!
//! Most of those declarations are resolved by name, like the program's. Two kinds must bind to the same
//! library's definition: a symbol with local linkage, and the target of an alias. Their names get
//! [`SAME_LIBRARY_PREFIX`].
//!
//! One more piece, the [`HEADER`], holds what belongs to the library as a whole: its target, module flags,
//! named metadata, inline assembly and lists of constructors and destructors.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use inkwell::module::{FlagBehavior, Module};
use inkwell::targets::{TargetData, TargetTriple};

use crate::emit::module_flags::{self, DEBUG_INFO_VERSION};
use crate::emit::subset::{self, STRUCTOR_LISTS};
use crate::llvm::{self, COMPILE_UNITS, Copier, MODULE_FLAGS, ModuleExt, SourceFile, Symbol, SymbolKind};

/// Raise this with any change to what a piece holds, so that older cache entries are misses.
pub const FORMAT_VERSION: u32 = 2;
/// The name of the header piece. No definition has it, because unnamed ones are given names.
pub const HEADER: &[u8] = b"";
pub const SAME_LIBRARY_PREFIX: &[u8] = b"ocl.own.";

/// The source file name of a piece for which [`llvm::is_plain`] holds. Such a piece can be moved into the
/// program without LLVM's `IRMover`. Storing the answer saves every link from walking the piece.
const PLAIN_MARKER: &str = "plain";

pub fn is_plain(piece: &Module) -> bool {
    piece.get_source_file_name().to_bytes() == PLAIN_MARKER.as_bytes()
}

/// Also clears the triple and data layout, which take time to parse and which the header has.
fn mark_plain(piece: &Module) {
    piece.set_source_file_name(PLAIN_MARKER);
    piece.set_triple(&TargetTriple::create(""));
    piece.set_data_layout(&TargetData::create("").get_data_layout());
}

pub struct PieceExtractor {
    file: SourceFile,
    /// By the name of the symbol that the entry refers to.
    used_list_entries: HashMap<Vec<u8>, UsedListEntry>,
    debug_info_version: Option<u64>,
}

/// An entry of `llvm.used` or `llvm.compiler.used`.
struct UsedListEntry {
    list: &'static str,
    index: usize,
}

impl PieceExtractor {
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = SourceFile::open(path)?;
        name_unnamed_symbols(file.module());
        let used_list_entries = index_used_lists(file.module());
        let debug_info_version = debug_info_version(file.module());
        Ok(Self { file, used_list_entries, debug_info_version })
    }

    /// The symbols that have a piece.
    pub fn definitions(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.file.module().symbols().filter(|&symbol| has_piece(symbol))
    }

    /// The bitcode of the piece called `name`, if the library has one.
    pub fn extract(&self, name: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let library = self.file.module();
        let piece = library.get_context().create_module("");
        let copier = Copier::new(library, &piece);
        if name == HEADER {
            copy_header(copier)?;
        } else if let Some(symbol) = library.symbol(name)
            && has_piece(symbol)
        {
            copy_definitions(&copier, &[symbol])?;
            self.copy_used_list_entry(&copier, name);
            copier.finish();
            self.add_debug_info_version(&piece);
        } else {
            return Ok(None);
        }
        piece.check().map_err(|faults| format!("invalid IR: {faults}"))?;
        if name != HEADER && llvm::is_plain(&piece) {
            mark_plain(&piece);
        }
        Ok(Some(llvm::write_lean_bitcode(piece)))
    }

    /// If the library lists `name` as used, gives the piece a list with that one entry.
    fn copy_used_list_entry(&self, copier: &Copier, name: &[u8]) {
        if let Some(entry) = self.used_list_entries.get(name)
            && let Some(list) = copier.from.symbol(entry.list)
            && let Some(initializer) = list.operand(0)
        {
            copier.list(list, initializer.operand(entry.index).as_slice());
        }
    }

    /// LLVM's reader strips the debug info of a module that does not state its version.
    fn add_debug_info_version(&self, piece: &Module) {
        let Some(version) = self.debug_info_version else { return };
        if !piece.named_metadata(COMPILE_UNITS).is_empty() {
            let version = piece.get_context().i32_type().const_int(version, false);
            piece.add_basic_value_flag(DEBUG_INFO_VERSION, FlagBehavior::Warning, version);
        }
    }
}

fn has_piece(symbol: Symbol) -> bool {
    symbol.is_defined_here() && !symbol.is_reserved()
}

/// Pieces refer to each other by name, so every symbol needs one.
fn name_unnamed_symbols(library: &Module) {
    let unnamed = library.symbols().filter(|symbol| symbol.raw_name().is_empty());
    for (number, symbol) in unnamed.enumerate() {
        symbol.set_name(format!("__unnamed_{number}"));
    }
}

fn index_used_lists(library: &Module) -> HashMap<Vec<u8>, UsedListEntry> {
    let mut entries = HashMap::new();
    // `llvm.used` promises more, so it comes last and wins for a symbol that is in both.
    for list in ["llvm.compiler.used", "llvm.used"] {
        let Some(initializer) = library.symbol(list).and_then(|list| list.operand(0)) else { continue };
        for (index, entry) in initializer.operands().enumerate() {
            if let Some(symbol) = entry.symbols_within().first() {
                entries.insert(symbol.raw_name(), UsedListEntry { list, index });
            }
        }
    }
    entries
}

fn debug_info_version(library: &Module) -> Option<u64> {
    let flags = library.named_metadata(MODULE_FLAGS);
    let flag = flags.into_iter().find(|&flag| module_flags::key(flag) == DEBUG_INFO_VERSION.as_bytes())?;
    let [_behaviour, _key, version] = flag.operands()[..] else { return None };
    version.as_int()
}

/// Copies the definitions of `symbols`, and declares everything else that they refer to.
fn copy_definitions<'c>(copier: &Copier<'_, 'c>, symbols: &[Symbol<'c>]) -> Result<(), String> {
    for &symbol in symbols {
        copier.reserve(symbol);
    }
    let mut in_piece: HashSet<_> = symbols.iter().copied().collect();
    for &symbol in symbols {
        symbol.materialize()?;
        for constant in symbol.constants() {
            // A `blockaddress` cannot refer to a function in another module.
            if constant.is_block_address() && symbol.kind() != SymbolKind::Function {
                let name = symbol.name();
                return Err(format!("{name} holds the address of a label, which is not supported"));
            }
            if let Some(reference) = constant.as_symbol()
                && in_piece.insert(reference)
            {
                declare_reference(copier, reference, symbol);
            }
        }
        copier.define(symbol);
    }
    Ok(())
}

fn declare_reference<'c>(copier: &Copier<'_, 'c>, reference: Symbol<'c>, user: Symbol<'c>) {
    let declaration = copier.declare(reference);
    let is_alias_target = user.kind() == SymbolKind::Indirect;
    if reference.is_local() || is_alias_target {
        declaration.set_name([SAME_LIBRARY_PREFIX, &reference.raw_name()].concat());
    }
    if is_alias_target {
        // An alias of a declaration is not valid IR, so the target gets a stub that the link replaces.
        declaration.define_as_stub();
    }
}

fn copy_header(copier: Copier) -> Result<(), String> {
    let structor_lists: Vec<_> = STRUCTOR_LISTS.iter().filter_map(|list| copier.from.symbol(list)).collect();
    copy_definitions(&copier, &structor_lists)?;
    copier.to.copy_inline_assembly_from(copier.from);
    // Nodes that refer to symbols, as in `nvvm.annotations`, are left out: most of those will not be linked.
    subset::copy_named_metadata(&copier, |_| false);
    copier.finish();
    Ok(())
}
