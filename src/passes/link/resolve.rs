//! Symbol resolution: finds a definition for each declaration that the program reaches, and checks that
//! the two agree. It does not change the program.
//!
//! As with a static linker, the program's own definition wins, and then that of the first library.

use std::collections::HashMap;

use inkwell::module::{Linkage, Module};

use super::library::Library;
use super::options::LinkOptions;
use super::piece::{HEADER, SAME_LIBRARY_PREFIX};
use super::plan::{Binding, LibraryId, LinkPlan, Piece, PieceId};
use super::pocl_names::{self, DEVICE_PRINTF};
use super::undefined::UndefinedFunctions;
use super::uses::Uses;
use super::{address_casts, compatibility, externals, libclc};
use crate::builtins::catalogue;
use crate::llvm::{Family, MODULE_FLAGS, ModuleExt, Symbol};
use crate::pass_api::{Error, Result, Run};
use crate::signature::{display_symbol, split_symbol};

/// Fails with every undefined or incompatible symbol at once.
pub fn plan_link<'c>(
    run: &Run<'_, 'c>,
    options: &LinkOptions,
    libraries: &mut [Library],
) -> Result<LinkPlan<'c>> {
    let mut resolver = Resolver {
        run,
        options,
        libraries,
        plan: LinkPlan::default(),
        loaded: HashMap::new(),
        errors: Vec::new(),
        undefined: UndefinedFunctions::default(),
        uses: Uses::new(run.module),
    };
    resolver.check_targets()?;
    for declaration in unresolved_symbols(run.module) {
        resolver.resolve(declaration, None)?;
    }
    for name in &options.aux {
        resolver.resolve_aux(name)?;
    }
    // `link_order` is also the worklist: resolving one piece's declarations appends the pieces that it needs.
    let mut next = 0;
    while let Some(&piece) = resolver.plan.link_order.get(next) {
        for declaration in unresolved_symbols(&resolver.plan.pieces[piece].module) {
            resolver.resolve(declaration, Some(piece))?;
        }
        next += 1;
    }

    let mut errors = resolver.errors;
    errors.extend(resolver.undefined.report(resolver.libraries, &resolver.uses)?);
    Error::all(errors)?;
    Ok(resolver.plan)
}

/// The symbols that `module` uses and another module must define.
fn unresolved_symbols<'c>(module: &Module<'c>) -> Vec<Symbol<'c>> {
    let mut unresolved = Vec::new();
    for symbol in module.symbols() {
        let name = symbol.raw_name();
        if name.is_empty() || name.starts_with(b"llvm.") {
            continue;
        }
        // A definition with this prefix is only a stub for the target of an alias.
        let is_external = !symbol.is_defined_here() || name.starts_with(SAME_LIBRARY_PREFIX);
        if is_external && symbol.is_used() {
            unresolved.push(symbol);
        }
    }
    unresolved
}

/// A definition in a library, and the piece that holds it.
#[derive(Clone, Copy)]
struct LibraryDefinition<'c> {
    symbol: Symbol<'c>,
    piece: PieceId,
}

struct Resolver<'a, 'c> {
    run: &'a Run<'a, 'c>,
    options: &'a LinkOptions,
    libraries: &'a mut [Library],
    plan: LinkPlan<'c>,
    /// The result of each lookup so far. `None` means that the library does not define the name.
    loaded: HashMap<(LibraryId, Vec<u8>), Option<PieceId>>,
    errors: Vec<Error>,
    undefined: UndefinedFunctions<'c>,
    uses: Uses<'a, 'c>,
}

impl<'c> Resolver<'_, 'c> {
    /// Checks that each library was compiled for the program's target.
    fn check_targets(&mut self) -> Result<()> {
        for library in 0..self.libraries.len() {
            let Some(header) = self.load_piece(library, HEADER)? else { continue };
            compatibility::check_target(self.run.module, &self.plan.pieces[header].module)
                .map_err(|cause| self.incompatible_library(library, &cause))?;
        }
        Ok(())
    }

    /// Resolves a declaration of the piece `declared_in`, or of the program if that is `None`.
    fn resolve(&mut self, declaration: Symbol<'c>, declared_in: Option<PieceId>) -> Result<()> {
        let name = declaration.raw_name();
        let found = if let Some(piece) = declared_in
            && let Some(original_name) = name.strip_prefix(SAME_LIBRARY_PREFIX)
        {
            self.find_definition(self.plan.pieces[piece].library, original_name)?
        } else if let Some(definition) = self.find_program_export(&name) {
            return self.bind(Binding { declaration, declared_in, definition }, None);
        } else {
            self.search_libraries(declaration, &name, declared_in.is_none())?
        };

        let Some(found) = found else {
            self.record_undefined(declaration, declared_in);
            return Ok(());
        };
        self.bind(Binding { declaration, declared_in, definition: found.symbol }, Some(found.piece))
    }

    fn resolve_aux(&mut self, name: &str) -> Result<()> {
        if self.find_program_export(name.as_bytes()).is_some() {
            return Ok(());
        }
        for library in 0..self.libraries.len() {
            if let Some(found) = self.find_export(library, name.as_bytes())? {
                self.plan.pieces[found.piece].is_aux = true;
                return self.add_to_link(found.piece);
            }
        }
        self.undefined.add(name, "the aux option".to_owned());
        Ok(())
    }

    /// The definition for `declaration` in the first library that has one, under its own name or PoCL's.
    fn search_libraries(
        &mut self,
        declaration: Symbol<'c>,
        raw_name: &[u8],
        is_in_program: bool,
    ) -> Result<Option<LibraryDefinition<'c>>> {
        let name = String::from_utf8_lossy(raw_name);
        if self.is_never_linked(&name) {
            return Ok(None);
        }
        for library in 0..self.libraries.len() {
            let same_name = self.find_export(library, raw_name)?;
            let compatible = same_name.filter(|found| {
                compatibility::check_symbol(self.run.target, declaration, found.symbol).is_ok()
            });

            // Under a builtin's own name, PoCL has only a wrapper with SPIR's calling convention and address
            // spaces. A program that does not call it that way needs the function with PoCL's prefix.
            let is_exact_match = compatible
                .is_some_and(|found| compatibility::have_same_convention(declaration, found.symbol));
            if is_in_program
                && !is_exact_match
                && let Some(pocl_symbol) = self.pocl_symbol(&name)
                && let Some(found) = self.find_export(library, pocl_symbol.as_bytes())?
            {
                return Ok(Some(found));
            }

            // An incompatible definition is returned too, so that `bind` reports it. The exception is PoCL's
            // `__to_global` and the like, which are for SPIR's address spaces: the pass can lower those itself.
            if same_name.is_some() && (compatible.is_some() || !address_casts::is_cast(&name)) {
                return Ok(same_name);
            }
        }
        Ok(None)
    }

    /// Whether `symbol` is left to the C library or to the plugin, even if a library defines it.
    fn is_never_linked(&self, symbol: &str) -> bool {
        let name = pocl_names::source_name(symbol);
        if self.run.plan.forms_work_groups && name != "printf" && catalogue::belongs_to_runtime(name) {
            return true;
        }
        if symbol == "printf" && self.run.target.family == Family::Cpu {
            let is_requested =
                self.options.device_printf || self.options.aux.iter().any(|aux| aux == "printf");
            if !is_requested {
                return true;
            }
        }
        let uses_default_library = self.options.libraries.is_empty();
        uses_default_library && libclc::is_overridden(symbol, self.run.target)
    }

    /// The symbol under which PoCL defines a builtin.
    fn pocl_symbol(&self, symbol: &str) -> Option<String> {
        if split_symbol(symbol) == ("printf", "") {
            self.options.device_printf.then(|| DEVICE_PRINTF.to_owned())
        } else {
            pocl_names::prefixed_symbol(symbol)
        }
    }

    /// Records `binding`, or an error if its two sides disagree. `defined_in` is `None` for the program.
    fn bind(&mut self, binding: Binding<'c>, defined_in: Option<PieceId>) -> Result<()> {
        let declaration = binding.declaration;
        if let Err(cause) = compatibility::check_symbol(self.run.target, declaration, binding.definition) {
            let piece = defined_in.or(binding.declared_in).expect("one side of a binding is in a library");
            let library = self.libraries[self.plan.pieces[piece].library].path.display();
            let name = display_symbol(&declaration.name());
            let message = format!("{name} does not fit library {library}: {cause}");
            self.errors.push(self.uses.error_at_first_call(declaration, message));
            return Ok(());
        }
        self.plan.bindings.push(binding);
        match defined_in {
            Some(piece) => self.add_to_link(piece),
            None => Ok(()),
        }
    }

    /// Adds a piece to the link, and with the first piece of a library also its header.
    fn add_to_link(&mut self, id: PieceId) -> Result<()> {
        let piece = &mut self.plan.pieces[id];
        if piece.is_linked {
            return Ok(());
        }
        piece.is_linked = true;
        self.plan.link_order.push(id);

        let library = piece.library;
        let is_header = piece.symbol.is_none();
        if is_header {
            let merged = self.plan.metadata.take_from_header(self.run.module, &piece.module);
            return merged.map_err(|cause| self.incompatible_library(library, &cause));
        }
        // The piece's one module flag, the debug info version, is in the header too.
        piece.module.set_named_metadata(MODULE_FLAGS, &[]);
        match self.load_piece(library, HEADER)? {
            Some(header) => self.add_to_link(header),
            None => Ok(()),
        }
    }

    /// Notes a declaration that nothing defines, if that is an error.
    fn record_undefined(&mut self, declaration: Symbol<'c>, declared_in: Option<PieceId>) {
        // The runtime may define a variable.
        let Some(function) = declaration.as_function() else { return };
        // An `extern_weak` or `available_externally` function needs no definition.
        if function.global().get_linkage() != Linkage::External {
            return;
        }
        let name = function.name();
        if address_casts::is_cast(&name) {
            if let Err(error) = address_casts::check_declaration(function) {
                self.errors.push(error);
            }
            return;
        }
        if externals::may_stay_undefined(function, self.options, self.run) {
            return;
        }

        let Some(piece) = declared_in else {
            self.undefined.add_from_program(function);
            return;
        };
        let piece = &self.plan.pieces[piece];
        let user = match piece.symbol {
            Some(user) => display_symbol(&user.name()),
            None => "a constructor list".to_owned(),
        };
        let library = self.libraries[piece.library].path.display();
        self.undefined.add(&name, format!("{user} in {library}"));
    }

    /// The program's definition of `name`, unless its linkage is local.
    fn find_program_export(&self, name: &[u8]) -> Option<Symbol<'c>> {
        self.run.module.symbol(name).filter(|symbol| symbol.is_defined_here() && !symbol.is_local())
    }

    /// The library's definition of `name`, unless its linkage is local.
    fn find_export(&mut self, library: LibraryId, name: &[u8]) -> Result<Option<LibraryDefinition<'c>>> {
        let definition = self.find_definition(library, name)?;
        Ok(definition.filter(|definition| !definition.symbol.is_local()))
    }

    /// The library's definition of `name`, with any linkage.
    fn find_definition(&mut self, library: LibraryId, name: &[u8]) -> Result<Option<LibraryDefinition<'c>>> {
        let Some(piece) = self.load_piece(library, name)? else { return Ok(None) };
        let symbol = self.plan.pieces[piece].symbol;
        Ok(symbol.map(|symbol| LibraryDefinition { symbol, piece }))
    }

    /// Reads each piece only once, so that every declaration of a name binds to the same definition.
    fn load_piece(&mut self, library: LibraryId, name: &[u8]) -> Result<Option<PieceId>> {
        let key = (library, name.to_vec());
        if let Some(&known) = self.loaded.get(&key) {
            return Ok(known);
        }
        let mut id = None;
        if let Some(module) = self.libraries[library].piece(self.run.module.get_context(), name)? {
            id = Some(self.plan.pieces.len());
            let symbol = module.symbol(name);
            self.plan.pieces.push(Piece { module, symbol, library, is_aux: false, is_linked: false });
        }
        self.loaded.insert(key, id);
        Ok(id)
    }

    fn incompatible_library(&self, library: LibraryId, cause: &str) -> Error {
        format!("library {} does not fit: {cause}", self.libraries[library].path.display()).into()
    }
}
