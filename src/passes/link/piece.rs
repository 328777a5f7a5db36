//! Cuts a library into pieces: bitcode modules that each define one symbol, and declare what it uses.
//!
//! Most references are by name, and are resolved like the program's. One that must bind to the
//! library's own definition, because that is private or is an alias's target, is marked [`OWN`].
//! The piece named [`HEADER`] holds what belongs to the library as a whole.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use inkwell::module::{FlagBehavior, Module};
use inkwell::targets::{TargetData, TargetTriple};

use crate::emit::module_flags::{self, DEBUG_INFO_VERSION};
use crate::emit::subset::{self, STRUCTOR_LISTS};
use crate::llvm::{
    self, COMPILE_UNITS, Copier, MODULE_FLAGS, ModuleExt, SourceFile, Symbol, SymbolKind, Value,
};

/// Raise this with any change to what a piece holds, so that older cache entries are misses.
pub const FORMAT: u32 = 2;
pub const HEADER: &[u8] = b"";
pub const OWN: &[u8] = b"ocl.own.";
/// As a piece's source file name, records what [`llvm::is_plain`] would take a while to find out.
const PLAIN: &str = "plain";

pub fn is_plain(piece: &Module) -> bool {
    piece.get_source_file_name().to_bytes() == PLAIN.as_bytes()
}

/// Also drops the target, which the header has and which takes time to parse.
fn mark_plain(piece: &Module) {
    piece.set_source_file_name(PLAIN);
    piece.set_triple(&TargetTriple::create(""));
    piece.set_data_layout(&TargetData::create("").get_data_layout());
}

pub struct Source {
    file: SourceFile,
    /// For each symbol in `llvm.used` or `llvm.compiler.used`: the list's name, and its place there.
    kept: HashMap<Vec<u8>, (&'static str, usize)>,
    debug_info_version: Option<u64>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = SourceFile::open(path)?;
        for (number, unnamed) in
            file.module().symbols().filter(|symbol| symbol.raw_name().is_empty()).enumerate()
        {
            unnamed.set_name(format!("__unnamed_{number}"));
        }
        let mut kept = HashMap::new();
        // The stronger list goes last, and wins.
        for list in ["llvm.compiler.used", "llvm.used"] {
            let entries = file
                .module()
                .symbol(list)
                .into_iter()
                .flat_map(|list| list.operands().flat_map(Value::operands));
            for (place, entry) in entries.enumerate() {
                kept.extend(entry.symbols_within().first().map(|symbol| (symbol.raw_name(), (list, place))));
            }
        }
        let flags = file.module().named_metadata(MODULE_FLAGS);
        let version =
            flags.into_iter().find(|&flag| module_flags::key(flag) == DEBUG_INFO_VERSION.as_bytes());
        let debug_info_version = version.and_then(|flag| flag.operands().get(2)?.as_int());
        Ok(Self { file, kept, debug_info_version })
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
            cut_header(copier)?;
        } else if let Some(symbol) = library.symbol(name).filter(|&symbol| has_piece(symbol)) {
            copy_definitions(&copier, &[symbol])?;
            if let Some((list, place)) =
                self.kept.get(name).and_then(|&(list, place)| Some((library.symbol(list)?, place)))
            {
                copier
                    .list(list, &Vec::from_iter(list.operand(0).and_then(|entries| entries.operand(place))));
            }
            copier.finish();
            self.keep_debug_info_readable(&piece);
        } else {
            return Ok(None);
        }
        piece.check().map_err(|faults| format!("invalid IR: {faults}"))?;
        if name != HEADER && llvm::is_plain(&piece) {
            mark_plain(&piece);
        }
        Ok(Some(llvm::write_lean_bitcode(piece)))
    }

    /// Readers drop debug info from a module that does not state its version.
    fn keep_debug_info_readable(&self, piece: &Module) {
        if let Some(version) =
            self.debug_info_version.filter(|_| !piece.named_metadata(COMPILE_UNITS).is_empty())
        {
            let version = piece.get_context().i32_type().const_int(version, false);
            piece.add_basic_value_flag(DEBUG_INFO_VERSION, FlagBehavior::Warning, version);
        }
    }
}

fn has_piece(symbol: Symbol) -> bool {
    symbol.is_defined_here() && !symbol.is_reserved()
}

fn copy_definitions<'c>(copier: &Copier<'_, 'c>, symbols: &[Symbol<'c>]) -> Result<(), String> {
    for &symbol in symbols {
        copier.reserve(symbol);
    }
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
    Ok(())
}

fn declare<'c>(copier: &Copier<'_, 'c>, reference: Symbol<'c>, is_alias_target: bool) {
    let declaration = copier.declare(reference);
    if reference.is_local() || is_alias_target {
        declaration.set_name([OWN, &reference.raw_name()].concat());
    }
    if is_alias_target {
        // An alias of a declaration is not valid IR.
        declaration.define_as_stub();
    }
}

fn cut_header(copier: Copier) -> Result<(), String> {
    copy_definitions(
        &copier,
        &Vec::from_iter(STRUCTOR_LISTS.iter().filter_map(|list| copier.from.symbol(list))),
    )?;
    copier.to.copy_inline_assembly_from(copier.from);
    // Lists such as `nvvm.annotations` describe symbols, most of which will not be linked.
    subset::copy_named_metadata(&copier, |_| false);
    copier.finish();
    Ok(())
}
