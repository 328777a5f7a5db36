//! Finds the pieces that a program reaches, and checks them, without changing the program.

use std::collections::HashMap;

use inkwell::module::{Linkage, Module};

use super::library::Library;
use super::metadata::Merged;
use super::missing::{Missing, may_stay_undefined};
use super::piece::{HEADER, OWN};
use super::printf::DEVICE_PRINTF;
use super::uses::Uses;
use super::{Link, POCL_PREFIX, address_casts, compatibility, libclc};
use crate::builtins::catalogue;
use crate::llvm::{Family, Function, MODULE_FLAGS, ModuleExt, Symbol};
use crate::pass_api::{Error, Result, Run};
use crate::signature::{display_symbol, split_symbol};

pub struct Piece<'c> {
    pub module: Module<'c>,
    /// What the piece defines; none for a library's header.
    pub symbol: Option<Symbol<'c>>,
    pub is_aux: bool,
    library: usize,
    is_reached: bool,
}

/// A declaration, and what will define it.
pub struct Binding<'c> {
    pub declaration: Symbol<'c>,
    /// The piece that holds the declaration; none for the program.
    pub holder: Option<usize>,
    /// In a piece or in the program.
    pub definition: Symbol<'c>,
}

#[derive(Default)]
pub struct Plan<'c> {
    /// Also those that were read only to be turned down.
    pub pieces: Vec<Piece<'c>>,
    /// The pieces to link, in the order in which they were first needed.
    pub reached: Vec<usize>,
    pub bindings: Vec<Binding<'c>>,
    pub metadata: Merged<'c>,
}

impl<'c> Plan<'c> {
    pub fn make(link: &Link, run: &Run<'_, 'c>, libraries: &mut [Library]) -> Result<Self> {
        let (plan, read, errors, missing) = Default::default();
        let mut planner =
            Planner { link, run, libraries, plan, read, errors, missing, uses: Uses::new(run.module) };
        planner.check_libraries()?;
        for declaration in needs(run.module) {
            planner.resolve(declaration, None)?;
        }
        for name in &link.aux {
            planner.resolve_aux(name)?;
        }
        let mut next = 0;
        while let Some(&piece) = planner.plan.reached.get(next) {
            for declaration in needs(&planner.plan.pieces[piece].module) {
                planner.resolve(declaration, Some(piece))?;
            }
            next += 1;
        }
        planner.errors.extend(planner.missing.report(planner.libraries, &planner.uses)?);
        Error::all(planner.errors).map(|()| planner.plan)
    }
}

/// The symbols that `module` uses and does not provide.
fn needs<'c>(module: &Module<'c>) -> Vec<Symbol<'c>> {
    let is_foreign = |symbol: &Symbol| !symbol.is_defined_here() || symbol.raw_name().starts_with(OWN);
    let is_named = |symbol: &Symbol| !symbol.raw_name().is_empty() && !symbol.is_reserved();
    module.symbols().filter(|symbol| is_foreign(symbol) && is_named(symbol) && symbol.is_used()).collect()
}

struct Planner<'a, 'c> {
    link: &'a Link,
    run: &'a Run<'a, 'c>,
    libraries: &'a mut [Library],
    plan: Plan<'c>,
    /// Each library and name asked for so far, with the piece if there is one.
    read: HashMap<(usize, Vec<u8>), Option<usize>>,
    errors: Vec<Error>,
    missing: Missing<'c>,
    uses: Uses<'a, 'c>,
}

impl<'c> Planner<'_, 'c> {
    fn check_libraries(&mut self) -> Result<()> {
        for library in 0..self.libraries.len() {
            if let Some(header) = self.read(library, HEADER)? {
                let fit = compatibility::check_target(self.run.module, &self.plan.pieces[header].module);
                fit.map_err(|cause| self.misfit(library, &cause))?;
            }
        }
        Ok(())
    }

    fn misfit(&self, library: usize, cause: &str) -> String {
        format!("library {} does not fit: {cause}", self.libraries[library].path.display())
    }

    fn read(&mut self, library: usize, name: &[u8]) -> Result<Option<usize>> {
        let key = (library, name.to_vec());
        if let Some(&known) = self.read.get(&key) {
            return Ok(known);
        }
        let index = self.libraries[library].piece(self.run.module.get_context(), name)?.map(|module| {
            self.plan.pieces.push(Piece {
                symbol: module.symbol(name),
                module,
                is_aux: false,
                library,
                is_reached: false,
            });
            self.plan.pieces.len() - 1
        });
        self.read.insert(key, index);
        Ok(index)
    }

    /// The piece and symbol, if the library defines `name`.
    fn definition(&mut self, library: usize, name: &[u8]) -> Result<Option<(usize, Symbol<'c>)>> {
        Ok(self.read(library, name)?.and_then(|piece| Some((piece, self.plan.pieces[piece].symbol?))))
    }

    fn export(&mut self, library: usize, name: &[u8]) -> Result<Option<(usize, Symbol<'c>)>> {
        Ok(self.definition(library, name)?.filter(|(_, symbol)| !symbol.is_local()))
    }

    fn reach(&mut self, index: usize) -> Result<()> {
        let piece = &mut self.plan.pieces[index];
        if std::mem::replace(&mut piece.is_reached, true) {
            return Ok(());
        }
        self.plan.reached.push(index);
        let library = piece.library;
        if piece.symbol.is_none() {
            let merged = self.plan.metadata.add(self.run.module, &piece.module);
            return merged.map_err(|cause| self.misfit(library, &cause).into());
        }
        // The header has all the flags.
        piece.module.set_named_metadata(MODULE_FLAGS, &[]);
        self.read(library, HEADER)?.map_or(Ok(()), |header| self.reach(header))
    }

    fn program_export(&self, name: &[u8]) -> Option<Symbol<'c>> {
        self.run.module.symbol(name).filter(|symbol| symbol.is_defined_here() && !symbol.is_local())
    }

    fn resolve_aux(&mut self, name: &str) -> Result<()> {
        if self.program_export(name.as_bytes()).is_some() {
            return Ok(());
        }
        for library in 0..self.libraries.len() {
            if let Some((piece, _)) = self.export(library, name.as_bytes())? {
                self.plan.pieces[piece].is_aux = true;
                return self.reach(piece);
            }
        }
        self.missing.add(name, "the aux option".to_owned());
        Ok(())
    }

    fn resolve(&mut self, declaration: Symbol<'c>, holder: Option<usize>) -> Result<()> {
        let home = holder.map(|piece| self.plan.pieces[piece].library);
        let found = match (declaration.raw_name().strip_prefix(OWN), home) {
            (Some(name), Some(library)) => self.definition(library, name)?,
            _ => match self.program_export(&declaration.raw_name()) {
                Some(definition) => return self.bind(Binding { declaration, holder, definition }, None),
                None => self.search(declaration, holder.is_none())?,
            },
        };
        match found {
            Some((piece, definition)) => self.bind(Binding { declaration, holder, definition }, Some(piece)),
            None => {
                self.leave_undefined(declaration, holder);
                Ok(())
            }
        }
    }

    /// The first library's definition for a declaration of the program or of a library.
    fn search(&mut self, declaration: Symbol<'c>, in_program: bool) -> Result<Option<(usize, Symbol<'c>)>> {
        let name = declaration.name();
        let printf_is_asked_for = self.link.device_printf || self.link.aux.iter().any(|aux| aux == "printf");
        if name == "printf" && self.run.target.family == Family::Cpu && !printf_is_asked_for {
            return Ok(None);
        }
        if self.link.libraries.is_empty() && libclc::is_passed_over(&name, self.run.target) {
            return Ok(None);
        }
        let convention = |symbol: Symbol| symbol.resolved().as_function().map(Function::convention);
        for library in 0..self.libraries.len() {
            let exact = self.export(library, &declaration.raw_name())?;
            let fits = exact.is_some_and(|(_, exact)| {
                compatibility::check_symbol(self.run.target, declaration, exact).is_ok()
            });
            // PoCL's function of a builtin's own name is a wrapper for SPIR modules.
            let is_native =
                fits && exact.is_some_and(|(_, exact)| convention(exact) == convention(declaration));
            let native = match (in_program && !is_native).then(|| self.pocl_name(&name)).flatten() {
                Some(renamed) => self.export(library, renamed.as_bytes())?,
                None => None,
            };
            // PoCL's `__to_global` is for SPIR's address spaces. The pass has one for any.
            let exact = exact.filter(|_| fits || !address_casts::is_cast(&name));
            if let Some(found) = native.or(exact) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// What PoCL calls its own form of a builtin.
    fn pocl_name(&self, symbol: &str) -> Option<String> {
        match split_symbol(symbol) {
            ("printf", "") => self.link.device_printf.then(|| DEVICE_PRINTF.to_owned()),
            (name, parameters) => (!parameters.is_empty() && catalogue::is_builtin(name))
                .then(|| format!("_Z{}{POCL_PREFIX}{name}{parameters}", POCL_PREFIX.len() + name.len())),
        }
    }

    /// `piece` holds the definition, unless the program does.
    fn bind(&mut self, binding: Binding<'c>, piece: Option<usize>) -> Result<()> {
        if let Err(cause) =
            compatibility::check_symbol(self.run.target, binding.declaration, binding.definition)
        {
            let library =
                piece.or(binding.holder).map(|piece| &self.libraries[self.plan.pieces[piece].library]);
            let library = library.expect("a library is on one side of every binding").path.display();
            let message = format!(
                "{} does not fit library {library}: {cause}",
                display_symbol(&binding.declaration.name())
            );
            self.errors.push(self.uses.error(Some(binding.declaration), message));
            return Ok(());
        }
        self.plan.bindings.push(binding);
        piece.map_or(Ok(()), |piece| self.reach(piece))
    }

    fn leave_undefined(&mut self, declaration: Symbol<'c>, holder: Option<usize>) {
        // Variables are the runtime's to supply, and weak or inline functions can do without.
        let is_required = declaration.global().get_linkage() == Linkage::External;
        let Some(function) = declaration.as_function().filter(|_| is_required) else { return };
        if address_casts::is_cast(&function.name()) {
            self.errors.extend(address_casts::check(function).err());
        } else if !may_stay_undefined(function, self.link, self.run) {
            match holder.map(|piece| &self.plan.pieces[piece]) {
                None => self.missing.add_from_program(function),
                Some(piece) => {
                    let user = piece
                        .symbol
                        .map_or("a constructor list".to_owned(), |user| display_symbol(&user.name()));
                    self.missing.add(
                        &function.name(),
                        format!("{user} in {}", self.libraries[piece.library].path.display()),
                    );
                }
            }
        }
    }
}
