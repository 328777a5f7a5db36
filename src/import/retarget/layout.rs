//! Refuses a target on which SPIR's data would lie otherwise than its producer assumed.

use std::collections::HashSet;
use std::ffi::CStr;

use inkwell::module::Module;

use crate::builtins::catalogue;
use crate::device::producer::SPIRV_MEMORY_MODEL;
use crate::llvm::{Function, ModuleExt, Opcode, SymbolKind, Target, Type, Value, retype};
use crate::pass_api::Result;
use crate::signature::{Signature, SourceType};

/// SPIR aligns a vector to its size, which is LLVM's default.
const SPIR_32: &CStr = c"e-p:32:32-i64:64";
const SPIR_64: &CStr = c"e-i64:64";

/// `stated_bits` is the width of a pointer in the layout that the module had when the plugin first saw it, if any.
pub fn check_target(module: &Module, target: Target, stated_bits: Option<u32>) -> Result<()> {
    let name = target.architecture_name;
    if !target.is_little_endian() {
        return Err(format!("cannot retarget SPIR to {name}, which is big-endian").into());
    }
    let mut evidence = Vec::from_iter(stated_bits);
    evidence.extend(addressing_bits(module));
    evidence.extend(module.functions().filter_map(size_bits));
    let own_bits = target.pointer_bits();
    match evidence.into_iter().find(|&bits| bits != own_bits) {
        Some(bits) => Err(format!(
            "cannot retarget SPIR with {bits}-bit pointers to {name}, whose pointers have {own_bits} bits"
        )
        .into()),
        None => Ok(()),
    }
}

/// From SPIR-V's addressing model, which is `Physical32` or `Physical64`.
fn addressing_bits(module: &Module) -> Option<u32> {
    match module.named_metadata(SPIRV_MEMORY_MODEL).first()?.operands().first()?.as_int()? {
        1 => Some(32),
        2 => Some(64),
        _ => None,
    }
}

/// The width of `size_t`, if `function` is a builtin that shows it.
fn size_bits(function: Function) -> Option<u32> {
    let signature = Signature::demangle(&function.name())?;
    if signature.name.starts_with("vload") {
        return Some(signature.parameters.first()?.as_numeric()?.scalar.bits());
    }
    let returns_size = catalogue::result_type(&signature)? == SourceType::Named("size_t".to_owned());
    returns_size.then(|| function.value_type().parts()[0].bits())
}

/// Compares the layout of each type with SPIR's, once the pointers have their new address spaces.
pub fn check_types(module: &Module, target: Target) -> Result<()> {
    let spir =
        retype::module_with_layout(module, if target.pointer_bits() == 32 { SPIR_32 } else { SPIR_64 });
    for ty in types_in(module).into_iter().filter(|&ty| ty.is_aggregate() && target.has_fixed_size(ty)) {
        if target.size_of(ty) != Target::of(&spir).size_of(ty) || ty.as_struct(module) != ty.as_struct(&spir)
        {
            let name = target.architecture_name;
            return Err(format!("cannot retarget SPIR to {name}, which has another layout for {ty}").into());
        }
    }
    Ok(())
}

/// The types of the module's values and memory, with all their parts, in order of appearance.
pub fn types_in<'c>(module: &Module<'c>) -> Vec<Type<'c>> {
    let (mut types, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |outermost: Type<'c>| {
        let mut pending = vec![outermost];
        while let Some(ty) = pending.pop() {
            if seen.insert(ty) {
                types.push(ty);
                pending.extend(ty.parts());
            }
        }
    };
    for symbol in module.symbols() {
        add(symbol.value_type());
        if symbol.kind() == SymbolKind::Variable {
            add(symbol.ty());
        }
    }
    for function in module.definitions() {
        (0..function.parameters().count() as u32)
            .filter_map(|index| function.byval_type(index))
            .for_each(&mut add);
        for instruction in function.instructions() {
            add(instruction.ty());
            type_in_memory(instruction).into_iter().for_each(&mut add);
        }
    }
    types
}

fn type_in_memory(instruction: Value) -> Option<Type> {
    match instruction.opcode()? {
        Opcode::LLVMGetElementPtr => Some(instruction.indexed_type()),
        Opcode::LLVMStore => Some(instruction.operand(0)?.ty()),
        _ => instruction.slot_type(),
    }
}
