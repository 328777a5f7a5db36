//! Moves `local` variables from the module into the group's part of scratch.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::layout::Layout;
use crate::device::kernels::is_work_group_variable;
use crate::device::work_item::Geometry;
use crate::llvm::{Builder, Function, ModuleExt, Opcode, Symbol, SymbolKind, Target, Value};

/// The `local` variables, and the constants that hold their addresses. Clang makes such a constant to initialise
/// a private array of pointers. Each group needs its own copy of it too.
pub fn group_variables<'c>(module: &Module<'c>) -> Vec<Symbol<'c>> {
    let mut variables = Vec::from_iter(module.symbols().filter(|&symbol| is_work_group_variable(symbol)));
    let mut seen: HashSet<_> = variables.iter().copied().collect();
    let mut next = 0;
    while let Some(variable) = variables.get(next).copied() {
        next += 1;
        for holder in variable.final_users().filter_map(Value::as_symbol) {
            if holder.kind() == SymbolKind::Variable && !holder.is_reserved() && seen.insert(holder) {
                variables.push(holder);
            }
        }
    }
    variables
}

/// The metadata of a load or a store in local memory.
const LOCAL_ACCESS: &str = "ocl.local";

/// Marks the accesses to local memory, which only the one thread that runs a group can see.
pub fn mark_accesses<'c>(work_item: Function<'c>, local_arguments: &[Value<'c>]) {
    let is_local = |pointer: Option<Value<'c>>| {
        let object = pointer.expect("it has an address").underlying_object();
        local_arguments.contains(&object) || object.as_symbol().is_some_and(is_work_group_variable)
    };
    for instruction in work_item.instructions() {
        if instruction.is_atomic_update() && is_local(instruction.operand(0)) {
            instruction.limit_to_single_thread();
        } else if matches!(instruction.opcode(), Some(Opcode::LLVMLoad | Opcode::LLVMStore))
            && is_local(instruction.operands().last())
        {
            instruction.set_empty_metadata(LOCAL_ACCESS);
        }
    }
}

pub fn is_local_access(access: Value) -> bool {
    access.metadata(LOCAL_ACCESS).is_some()
}

/// A scan with local atomics, or a sum of floats, needs the work-items to run in their order.
pub fn needs_order(work_item: Function) -> bool {
    let mut updates = work_item.instructions().filter(|instruction| instruction.is_single_threaded());
    updates.any(|update| update.is_used() || update.ty().is_float())
}

/// Turns the updates that [`mark_accesses`] marked into plain loads and stores. Until they run lane by lane,
/// they must stay atomic.
pub fn lower_narrow_atomics(function: Function) {
    for update in
        Vec::from_iter(function.instructions().filter(|instruction| instruction.is_single_threaded()))
    {
        update.lower_atomic();
    }
}

/// Replaces the `variables` that `work_item` uses with offsets from [`Geometry::LocalMemory`].
pub fn place_variables<'c>(
    work_item: Function<'c>,
    variables: &HashSet<Symbol<'c>>,
    target: Target,
) -> Layout {
    let instructions = Vec::from_iter(work_item.instructions());
    let mut placer = Placer {
        builder: Builder::before(work_item.first_statement()),
        variables,
        target,
        layout: Layout::new(work_item.has_flag("sanitize_address")),
        replacements: HashMap::new(),
    };
    for instruction in instructions {
        for (index, operand) in instruction.operands().enumerate() {
            let replacement = placer.replace(operand);
            if replacement != operand {
                instruction.set_operand(index, replacement);
            }
        }
    }
    placer.layout
}

struct Placer<'a, 'c> {
    /// It stands in the entry block, so what it builds serves every use.
    builder: Builder<'c>,
    variables: &'a HashSet<Symbol<'c>>,
    target: Target<'a>,
    layout: Layout,
    replacements: HashMap<Value<'c>, Value<'c>>,
}

impl<'c> Placer<'_, 'c> {
    /// `value`, or instructions that compute it if it is a constant with a variable's address in it.
    fn replace(&mut self, value: Value<'c>) -> Value<'c> {
        if !value.is_constant() || value.operand(0).is_none() {
            return value;
        }
        if let Some(&replacement) = self.replacements.get(&value) {
            return replacement;
        }
        let replacement = match value.as_symbol() {
            Some(variable) if self.variables.contains(&variable) => self.place(variable),
            Some(_) => value,
            None => self.replace_within(value),
        };
        self.replacements.insert(value, replacement);
        replacement
    }

    fn place(&mut self, variable: Symbol<'c>) -> Value<'c> {
        let ty = variable.value_type();
        // LLVM assumes the preferred alignment of a variable that states none, and that is at most this.
        let alignment = match variable.global().get_alignment() {
            0 => self.target.alignment_of(ty).max(16),
            stated => stated,
        };
        let offset = self.layout.add_guarded(self.target.size_of(ty), alignment);
        let work_item = self.builder.function();
        let memory = Geometry::LocalMemory.parameter_of(work_item);
        work_item.describe_as_automatic(variable, memory, offset);
        let offset = self.builder.int_type(self.target.pointer_bits()).const_int(offset.into());
        let address = self.builder.offset_address(memory, offset);
        let address = self.builder.cast(Opcode::LLVMAddrSpaceCast, address, variable.ty());
        self.replacements.insert(variable.value(), address);
        if let Some(contents) = variable.operand(0).filter(|contents| !contents.is_undefined()) {
            let contents = self.replace(contents);
            self.builder.store(contents, address, alignment);
        }
        address
    }

    fn replace_within(&mut self, constant: Value<'c>) -> Value<'c> {
        let operands = Vec::from_iter(constant.operands().map(|operand| self.replace(operand)));
        if constant.operands().eq(operands.iter().copied()) {
            return constant;
        }
        if constant.opcode().is_some() {
            return self.builder.copy_of(constant, &operands);
        }
        let mut whole = constant.ty().poison();
        for (index, part) in (0..).zip(operands) {
            whole = match constant.ty().lanes() {
                Some(_) => self.builder.insert_lane(whole, part, self.builder.i32(index)),
                None => self.builder.insert_field(whole, part, index),
            };
        }
        whole
    }
}
