//! Specialises a work-item function for its launcher: its sizes, its lanes, its rows and its memory.

use std::collections::HashSet;

use super::address_casts;
use super::barriers::is_barrier;
use super::interface::{Interface, Passing};
use super::interleaving::Array;
use super::launcher::Rows;
use super::layout::Layout;
use super::local_memory::{mark_accesses, place_variables};
use super::private_memory::{PrivateMemory, stack_slots};
use crate::device::work_item::{Geometry, Primitive};
use crate::llvm::Opcode::{LLVMAdd, LLVMMul, LLVMUDiv, LLVMURem};
use crate::llvm::{Builder, Function, Symbol, Value};

/// Larger private arrays go to scratch even where the stack would serve, because a pool's threads have little.
const MAX_STACK_BYTES: u64 = 32 * 1024;

pub fn is_used(geometry: Geometry, work_item: Function) -> bool {
    geometry.parameter_of(work_item).is_used()
}

/// Makes a parameter a constant.
pub fn fix(geometry: Geometry, work_item: Function, value: u64) {
    let parameter = geometry.parameter_of(work_item);
    parameter.replace_all_uses_with(parameter.ty().const_int(value.into()));
}

pub fn has_barriers(work_item: Function) -> bool {
    work_item.instructions().any(is_barrier)
}

pub fn has_sub_groups(work_item: Function) -> bool {
    is_used(Geometry::SubGroupSize, work_item) || work_item.instructions().any(Primitive::is_of_sub_group)
}

pub fn local_arguments<'c>(work_item: Function<'c>, interface: &Interface) -> Vec<Value<'c>> {
    let parameters = work_item.parameters().skip(Geometry::ALL.len()).zip(&interface.parameters);
    parameters.filter(|(_, passing)| matches!(passing, Passing::LocalSize)).map(|(value, _)| value).collect()
}

/// Returns the layout of the `local` variables.
pub fn place_local_memory<'c>(
    work_item: Function<'c>,
    variables: &HashSet<Symbol<'c>>,
    interface: &Interface,
) -> Layout {
    mark_accesses(work_item, &local_arguments(work_item, interface));
    place_variables(work_item, variables, interface.target)
}

/// The longest rows that the kernel allows. Its local memory must have been placed.
pub fn choose_rows(work_item: Function, interface: &Interface) -> Rows {
    use Geometry::*;
    let shows_group = [LocalId(0), GroupId(0), LocalSize(0), LocalLinearId, LocalMemory];
    if has_sub_groups(work_item) {
        Rows::WholeGroup
    } else if has_barriers(work_item)
        || shows_group.into_iter().any(|geometry| is_used(geometry, work_item))
        || local_arguments(work_item, interface).into_iter().any(Value::is_used)
    {
        Rows::OfGroup
    } else {
        Rows::AcrossGroups
    }
}

/// For [`Rows::WholeGroup`], where the launcher passes the linear id as the local id in x, and zero in y and z.
pub fn derive_ids_from_linear_id(work_item: Function) {
    let builder = Builder::before(work_item.first_statement());
    let parameter = |geometry: Geometry| geometry.parameter_of(work_item);
    let [width, height] = [0, 1].map(|axis| parameter(Geometry::LocalSize(axis)));
    let linear_id = parameter(Geometry::LocalLinearId);
    let row = builder.binary(LLVMUDiv, linear_id, width);
    let local_ids = [
        builder.binary(LLVMURem, linear_id, width),
        builder.binary(LLVMURem, row, height),
        builder.binary(LLVMUDiv, row, height),
    ];
    for (axis, local_id) in (0..).zip(local_ids) {
        let global_id = parameter(Geometry::GlobalId(axis));
        let to_size = |value| builder.resize(value, global_id.ty(), false);
        let group_size = to_size(parameter(Geometry::EnqueuedLocalSize(axis)));
        let corner = builder.binary(LLVMMul, parameter(Geometry::GroupId(axis)), group_size);
        let corner = builder.binary(LLVMAdd, corner, parameter(Geometry::GlobalOffset(axis)));
        global_id.replace_all_uses_with(builder.binary(LLVMAdd, corner, to_size(local_id)));
        parameter(Geometry::LocalId(axis)).replace_all_uses_with(local_id);
    }
}

/// In a sub-group of one, a work-item meets only itself.
pub fn dissolve_sub_groups(work_item: Function) {
    for call in Vec::from_iter(work_item.instructions().filter(|&call| Primitive::is_of_sub_group(call))) {
        let operand = call.operand(0).expect("a call has its callee at least");
        match Primitive::called_by(call) {
            Some(Primitive::Shuffle) => call.replace_all_uses_with(operand),
            Some(Primitive::Ballot) => {
                call.replace_all_uses_with(Builder::before(call).resize(operand, call.ty(), false))
            }
            _ => {}
        }
        call.erase();
    }
}

/// Moves the private arrays to scratch, unless one work-item at a time runs from start to end. The stack then
/// serves, and LLVM and debuggers understand it better.
pub fn place_private_memory<'a, 'c>(
    work_item: Function<'c>,
    lanes: u32,
    interface: &Interface<'a, 'c>,
) -> PrivateMemory<'a, 'c> {
    let target = interface.target;
    let mut private = PrivateMemory::new(work_item, lanes, target);
    let stack_bytes =
        stack_slots(work_item).iter().fold(0, |sum, &(_, ty)| target.size_of(ty).saturating_add(sum));
    let has_casts = !address_casts::casts_in(work_item).is_empty();
    if lanes > 1 || has_casts || has_barriers(work_item) || stack_bytes > MAX_STACK_BYTES {
        private.take_stack_slots();
    }
    address_casts::resolve(work_item, private.layout.size(), target);
    private
}

/// Lets the private arrays be interleaved, where their accesses allow it.
pub fn split_array_accesses(work_item: Function, interface: &Interface) {
    for (slot, _) in stack_slots(work_item) {
        if let Some(array) = Array::of(slot, interface.target) {
            array.split_accesses();
        }
    }
}

/// For [`Rows::Columns`], where the launcher passes the ids in y as those in x, and the other way round.
pub fn exchange_x_and_y(work_item: Function) {
    let builder = Builder::before(work_item.first_statement());
    for id in [Geometry::GlobalId, Geometry::LocalId] {
        let [x, y] = [0, 1].map(|axis| id(axis).parameter_of(work_item));
        let placeholder = builder.freeze(x.ty().poison());
        x.replace_all_uses_with(placeholder);
        y.replace_all_uses_with(x);
        placeholder.replace_all_uses_with(y);
        placeholder.erase();
    }
}
