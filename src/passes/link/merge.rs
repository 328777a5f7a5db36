//! Moves the pieces of a plan into the program.
//!
//! LLVM's `IRMover` matches symbols by name, but the plan may bind a declaration to a definition with another
//! name or with local linkage. So each definition first gets a unique temporary name and external linkage,
//! and its declarations get that name too. After the move, it gets its final name and linkage.

use inkwell::module::{Linkage, Module};

use super::plan::{Binding, LinkPlan};
use super::{adapters, piece};
use crate::llvm::{ModuleExt, Mover, Symbol};
use crate::pass_api::Result;

/// A library's definition while it has its temporary name.
struct RenamedDefinition {
    temporary_name: String,
    original_name: Vec<u8>,
    /// Its final linkage if it stays visible outside the program. Otherwise it becomes internal.
    exported_linkage: Option<Linkage>,
}

/// The stub that stands for an alias's target in a piece. Symbols are new values after the move, so this
/// holds their names.
struct Stub {
    name: Vec<u8>,
    definition_name: Vec<u8>,
}

/// Returns whether anything was linked.
pub fn merge<'c>(program: &Module<'c>, plan: LinkPlan<'c>) -> Result<bool> {
    if plan.link_order.is_empty() {
        return Ok(false);
    }
    for binding in &plan.bindings {
        adapters::adapt(declaring_module(program, &plan, binding), binding.declaration, binding.definition);
    }
    let mut definitions = rename_definitions(&plan);
    let stubs = rename_declarations(program, &plan);

    plan.metadata.apply_to(program);
    move_pieces(program, plan)?;

    for stub in &stubs {
        moved_symbol(program, &stub.name).merge_into(moved_symbol(program, &stub.definition_name));
    }
    // Exported symbols go first, because they must get their exact names. LLVM adds a suffix to the others.
    definitions.sort_by_key(|definition| definition.exported_linkage.is_none());
    for definition in &definitions {
        restore_name_and_linkage(program, definition);
    }
    Ok(true)
}

fn declaring_module<'m, 'c>(
    program: &'m Module<'c>,
    plan: &'m LinkPlan<'c>,
    binding: &Binding,
) -> &'m Module<'c> {
    match binding.declared_in {
        Some(piece) => &plan.pieces[piece].module,
        None => program,
    }
}

/// Gives each definition that will be linked its temporary name and external linkage.
fn rename_definitions(plan: &LinkPlan) -> Vec<RenamedDefinition> {
    let mut renamed = Vec::new();
    for piece in plan.pieces_to_link() {
        let Some(symbol) = piece.symbol else { continue };
        // The loader finds an externally initialized variable by its name.
        let stays_visible = piece.is_aux || (!symbol.is_local() && symbol.is_externally_initialized());
        let exported_linkage = if stays_visible {
            symbol.export();
            Some(symbol.global().get_linkage())
        } else {
            symbol.internalize();
            None
        };
        let original_name = symbol.raw_name();
        let temporary_name = format!("ocl.link.{}", renamed.len());
        symbol.set_name(&temporary_name);
        symbol.global().set_linkage(Linkage::External);
        renamed.push(RenamedDefinition { temporary_name, original_name, exported_linkage });
    }
    renamed
}

/// Gives each declaration the name of its definition. A stub would clash with the definition under that
/// name, so it gets a name of its own, and is returned to be replaced after the move.
fn rename_declarations<'c>(program: &Module<'c>, plan: &LinkPlan<'c>) -> Vec<Stub> {
    let mut stubs = Vec::new();
    for binding in &plan.bindings {
        let declaration = binding.declaration;
        let definition_name = binding.definition.raw_name();
        if declaration.is_defined_here() {
            declaration.set_name(format!("ocl.stub.{}", stubs.len()));
            stubs.push(Stub { name: declaration.raw_name(), definition_name });
            continue;
        }
        // Two declarations in one module may resolve to one definition, as `sin` and `_cl_sin` do.
        match declaring_module(program, plan, binding).symbol(&definition_name) {
            Some(existing) if existing != declaration => declaration.merge_into(existing),
            _ => declaration.set_name(definition_name),
        }
    }
    stubs
}

fn move_pieces<'c>(program: &Module<'c>, plan: LinkPlan<'c>) -> Result<()> {
    let mover = Mover::new(program);
    let mut modules: Vec<_> = plan.pieces.into_iter().map(|piece| Some(piece.module)).collect();
    for id in plan.link_order {
        let module = modules[id].take().expect("a piece is linked only once");
        if piece::is_plain(&module) {
            mover.absorb_plain(module)?;
        } else {
            mover.absorb(module)?;
        }
    }
    Ok(())
}

fn moved_symbol<'c>(program: &Module<'c>, name: &[u8]) -> Symbol<'c> {
    program.symbol(name).expect("the mover keeps the names of external symbols")
}

fn restore_name_and_linkage(program: &Module, definition: &RenamedDefinition) {
    let symbol = moved_symbol(program, definition.temporary_name.as_bytes());
    let name = &definition.original_name;
    match program.symbol(name) {
        Some(existing) if existing.is_declaration() && !existing.is_used() => {
            existing.erase();
            symbol.set_name(name);
        }
        // LLVM adds a suffix to whichever symbol is named second, and that must not be the exported one.
        Some(existing) if definition.exported_linkage.is_some() => {
            existing.set_name("");
            symbol.set_name(name);
            existing.set_name(name);
        }
        _ => symbol.set_name(name),
    }
    symbol.global().set_linkage(definition.exported_linkage.unwrap_or(Linkage::Internal));
}
