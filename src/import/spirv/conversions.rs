//! Conversions of numbers, with their decorations, and of generic pointers.

use inkwell::module::Module;

use super::name::{Name, ROUNDING_SUFFIXES};
use super::opencl::{self, Argument, Outcome};
use super::row::Row;
use super::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Effects, Function, ModuleExt, Value};
use crate::pass_api::{Error, Result};
use crate::signature::{Numeric, Scalar, SourceType, Space};

pub const ROWS: &[Row] = &[
    Row::new(
        "ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert SatConvertSToU SatConvertUToS",
        convert_operand,
    ),
    Row::new("Bitcast", |x| {
        let (operand, to) = (x.number(0)?, x.result_type()?);
        if operand.value.ty().bits() != to.lanes * to.scalar.bits() {
            return Err(format!("{} and {to} differ in size", operand.value.ty()));
        }
        Ok(operand.reinterpret(to))
    }),
    Row::opaque("GenericCastToPtrExplicit", cast_if_in_space),
    Row::opaque("GenericCastToPtr PtrCastToGeneric", |x| {
        let is_pointer = x.call.ty().address_space().is_some();
        let pointer = x.pointer(0)?;
        Ok(Some(if is_pointer { x.builder.cast(LLVMAddrSpaceCast, pointer, x.call.ty()) } else { pointer }))
    }),
    // The bits of `cl_mem_fence_flags` are in the same order as those of the storage classes.
    Row::new("GenericPtrMemSemantics", |x| {
        Ok(x.call("get_fence", &[Argument::pointer(x.pointer(0)?, SourceType::Void)])? << 8)
    }),
];

// The numbers of SPIR-V's decorations.
const SATURATED_CONVERSION: u64 = 28;
const FP_ROUNDING_MODE: u64 = 39;

fn convert_operand(site: Site) -> Outcome<Expr> {
    let mut name = site.name.clone();
    add_decorations(site.call.value(), &mut name);
    convert(&name, site.number(0)?, site.result_type()?.scalar)
}

/// `name` decides the signs of both `operand` and `to`.
fn convert<'a>(name: &Name, operand: Expr<'a>, to: Scalar) -> Outcome<Expr<'a>> {
    let opcode = name.opcode.as_str();
    let is_from_signed = matches!(opcode, "ConvertSToF" | "SConvert" | "SatConvertSToU");
    let is_to_signed = matches!(opcode, "ConvertFToS" | "SConvert" | "SatConvertUToS");
    let operand =
        if is_from_signed && operand.ty.scalar.is_integer() { operand.as_signed() } else { operand };
    let to = match to {
        _ if !to.is_integer() => to,
        _ if is_to_signed => to.signed(),
        _ => to.unsigned(),
    };
    let saturation = if name.saturates || opcode.starts_with("Sat") { "_sat" } else { "" };
    let builtin = format!("convert_{}{saturation}{}", to.with_lanes(operand.ty.lanes), name.rounding);
    opencl::call(operand.builder, &builtin, &[operand.into()])
}

/// Adds what `!spirv.Decorations` says of a conversion.
fn add_decorations(instruction: Value, name: &mut Name) {
    for decoration in
        instruction.metadata("spirv.Decorations").map(|list| list.operands()).unwrap_or_default()
    {
        match Vec::from_iter(decoration.operands().iter().map(|operand| operand.as_int()))[..] {
            [Some(SATURATED_CONVERSION)] => name.saturates = true,
            [Some(FP_ROUNDING_MODE), Some(mode @ 0..4)] => name.rounding = ROUNDING_SUFFIXES[mode as usize],
            _ => {}
        }
    }
}

/// A producer may also put the decorations on LLVM's own casts. Returns whether there were any.
pub fn replace_decorated_casts(module: &Module) -> Result<bool> {
    let mut changed = false;
    for cast in Vec::from_iter(module.definitions().flat_map(Function::instructions)) {
        let opcode = match cast.opcode() {
            Some(LLVMFPToUI) => "ConvertFToU",
            Some(LLVMFPToSI) => "ConvertFToS",
            Some(LLVMSIToFP) => "ConvertSToF",
            Some(LLVMUIToFP) => "ConvertUToF",
            Some(LLVMFPTrunc) => "FConvert",
            // As the translator writes it.
            Some(LLVMTrunc) => "UConvert",
            _ => continue,
        };
        let mut name = Name::default();
        add_decorations(cast, &mut name);
        if name == Name::default() {
            continue;
        }
        name.opcode = opcode.to_owned();
        replace_cast(cast, &name)
            .map_err(|cause| Error::at(cast, format!("cannot lower Op{opcode}: {cause}")))?;
        changed = true;
    }
    Ok(changed)
}

fn replace_cast(cast: Value, name: &Name) -> Outcome<()> {
    let (builder, operand) = (Builder::before(cast), cast.operand(0).expect("a cast has an operand"));
    let (Some(from), Some(to)) = (Numeric::of_ir_type(operand.ty()), Numeric::of_ir_type(cast.ty())) else {
        return Err(format!("OpenCL C converts no {} to {}", operand.ty(), cast.ty()));
    };
    let converted = convert(name, Expr::new(&builder, operand, from), to.scalar)?;
    cast.replace_all_uses_with(builder.adopt(converted.value));
    cast.erase();
    Ok(())
}

fn cast_if_in_space(site: Site) -> Outcome<Option<Value>> {
    // The numbers are those of SPIR-V's storage classes.
    let builtin = match (site.name.space, site.constant(1)) {
        (Some(Space::Global), _) | (None, Ok(5)) => "__to_global",
        (Some(Space::Local), _) | (None, Ok(4)) => "__to_local",
        (Some(Space::Private), _) | (None, Ok(7)) => "__to_private",
        _ => return Err("it names no storage class that a generic pointer can point into".to_owned()),
    };
    let describe = |declaration: Function| Effects::PURE.give_to(declaration);
    Ok(Some(site.builder.call_external(builtin, site.call.ty(), &[site.pointer(0)?], describe).value()))
}
