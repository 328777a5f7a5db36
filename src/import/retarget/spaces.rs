//! SPIR's address spaces, and what each becomes.

use inkwell::module::Module;

use super::layout::types_in;
use crate::llvm::retype::SpaceMapping;
use crate::llvm::{Family, ModuleExt};
use crate::pass_api::Result;

// SPIR, NVPTX and AMDGPU agree on these two.
pub const GLOBAL: u32 = 1;
pub const LOCAL: u32 = 3;
// NVPTX and AMDGPU agree on these too. A CPU has only the first.
const GENERIC: u32 = 0;
pub const CONSTANT: u32 = 4;

const fn mapping(of_pointers: u32, of_variables: u32) -> SpaceMapping {
    SpaceMapping { of_pointers, of_variables }
}

/// By SPIR's number.
const FOR_GPUS: [SpaceMapping; 8] = [
    // Private. A variable that has it is an initial value for the stack.
    mapping(GENERIC, GLOBAL),
    mapping(GLOBAL, GLOBAL),
    mapping(CONSTANT, CONSTANT),
    mapping(GENERIC, LOCAL),
    // Generic.
    mapping(GENERIC, GLOBAL),
    // The parts of global memory that only the device, and only the host, allocates.
    mapping(GLOBAL, GLOBAL),
    mapping(GLOBAL, GLOBAL),
    // SPIR-V's built-in variables.
    mapping(GLOBAL, GLOBAL),
];

/// A `local` variable keeps its space, by which later passes know it.
const FOR_CPUS: [SpaceMapping; 8] = {
    let mut mappings = [mapping(GENERIC, GENERIC); 8];
    mappings[LOCAL as usize].of_variables = LOCAL;
    mappings
};

pub fn mappings(family: Family) -> &'static [SpaceMapping] {
    if family == Family::Cpu { &FOR_CPUS } else { &FOR_GPUS }
}

pub fn check_all_are_known(module: &Module) -> Result<()> {
    let of_data = types_in(module).into_iter().filter_map(|ty| ty.address_space());
    let of_code = module.functions().filter_map(|function| function.ty().address_space());
    let mut unknown =
        of_data.filter(|&space| space as usize >= FOR_GPUS.len()).chain(of_code.filter(|&space| space != 0));
    match unknown.next() {
        Some(space) => Err(format!("cannot retarget SPIR that uses address space {space}").into()),
        None => Ok(()),
    }
}
