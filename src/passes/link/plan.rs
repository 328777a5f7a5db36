//! The result of symbol resolution: which pieces to link, and which definition each declaration gets.

use inkwell::module::Module;

use super::metadata::MergedMetadata;
use crate::llvm::Symbol;

/// A position in [`LinkPlan::pieces`].
pub type PieceId = usize;
/// A position in the list of libraries.
pub type LibraryId = usize;

#[derive(Default)]
pub struct LinkPlan<'c> {
    /// Every piece that was read, including those that were inspected and then not chosen.
    pub pieces: Vec<Piece<'c>>,
    /// The pieces to link, in the order in which they were first needed.
    pub link_order: Vec<PieceId>,
    pub bindings: Vec<Binding<'c>>,
    pub metadata: MergedMetadata<'c>,
}

impl<'c> LinkPlan<'c> {
    pub fn pieces_to_link(&self) -> impl Iterator<Item = &Piece<'c>> {
        self.link_order.iter().map(|&id| &self.pieces[id])
    }
}

pub struct Piece<'c> {
    pub module: Module<'c>,
    /// The symbol that the piece defines. A library's header has none.
    pub symbol: Option<Symbol<'c>>,
    pub library: LibraryId,
    /// Whether the `aux` option names the symbol, which then stays visible.
    pub is_aux: bool,
    /// Whether the piece is in [`LinkPlan::link_order`].
    pub is_linked: bool,
}

/// A declaration, and the definition that it resolves to. Each is in a piece or in the program.
pub struct Binding<'c> {
    pub declaration: Symbol<'c>,
    /// The piece that holds the declaration, or `None` if the program does.
    pub declared_in: Option<PieceId>,
    pub definition: Symbol<'c>,
}
