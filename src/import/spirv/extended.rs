//! The extended instruction set OpenCL.std.

use inkwell::module::Module;

use super::name::{Name, ROUNDING_SUFFIXES};
use super::opencl::{Argument, Outcome, size_type};
use super::row::Row;
use super::site::{Site, signature_of};
use crate::builtins::catalogue;
use crate::emit::expr::Expr;
use crate::llvm::{Effects, ModuleExt, Opcode, Value};
use crate::signature::Scalar::{Float, Half, Int};
use crate::signature::{Numeric, Scalar, SourceType};

/// With [`math_row`], these are all.
pub const ROWS: &[Row] = &[
    Row::new(
        "ocl_degrees ocl_radians ocl_mix ocl_step ocl_smoothstep ocl_sign ocl_cross ocl_distance ocl_length
         ocl_normalize ocl_fast_distance ocl_fast_length ocl_fast_normalize ocl_bitselect ocl_select ocl_clz ocl_ctz
         ocl_popcount ocl_rotate ocl_shuffle ocl_shuffle2 ocl_nan",
        |x| forward(x, builtin_name(x), false),
    ),
    Row::new(
        "ocl_s_abs ocl_s_abs_diff ocl_s_add_sat ocl_s_sub_sat ocl_s_hadd ocl_s_rhadd ocl_s_clamp ocl_s_min ocl_s_max
         ocl_s_mul_hi ocl_s_mad_hi ocl_s_mad_sat ocl_s_mul24 ocl_s_mad24",
        |x| forward(x, &builtin_name(x)["s_".len()..], true),
    ),
    Row::new(
        "ocl_u_abs ocl_u_abs_diff ocl_u_add_sat ocl_u_sub_sat ocl_u_hadd ocl_u_rhadd ocl_u_clamp ocl_u_min ocl_u_max
         ocl_u_mul_hi ocl_u_mad_hi ocl_u_mad_sat ocl_u_mul24 ocl_u_mad24 ocl_u_upsample",
        |x| forward(x, &builtin_name(x)["u_".len()..], false),
    ),
    Row::new("ocl_s_upsample", |x| x.compute("upsample", &[x.signed(0)?, x.unsigned(1)?])),
    Row::new("ocl_fclamp", |x| x.compute("clamp", &[x.float(0)?, x.float(1)?, x.float(2)?])),
    Row::new("ocl_fmin_common", |x| x.compute("min", &[x.float(0)?, x.float(1)?])),
    Row::new("ocl_fmax_common", |x| x.compute("max", &[x.float(0)?, x.float(1)?])),
    Row::new("ocl_fract ocl_modf ocl_sincos", |x| with_second_result(x, x.float(0)?.ty.scalar)),
    Row::new("ocl_frexp ocl_lgamma_r ocl_remquo", |x| with_second_result(x, Int)),
    Row::new("ocl_vloadn ocl_vload_half ocl_vload_halfn ocl_vloada_halfn", load),
    Row::effect(
        "ocl_vstoren ocl_vstore_half ocl_vstore_half_r ocl_vstore_halfn ocl_vstore_halfn_r ocl_vstorea_halfn
         ocl_vstorea_halfn_r",
        store,
    ),
    // It is only a hint.
    Row::effect("ocl_prefetch", |_| Ok(())),
    Row::opaque("ocl_printf", printf),
];

/// The math functions have the names of their builtins.
pub fn math_row(name: &Name) -> Option<&'static Row> {
    static ROW: Row = Row::new("", math);
    catalogue::MATH.has_name(name.opcode.strip_prefix("ocl_")?).then_some(&ROW)
}

fn builtin_name(site: Site<'_>) -> &str {
    &site.opcode()["ocl_".len()..]
}

/// Passes all operands to `builtin`.
fn forward<'a>(site: Site<'a>, builtin: &str, is_signed: bool) -> Outcome<Expr<'a>> {
    let mut numbers = Vec::new();
    for index in 0..site.operands.len() {
        numbers.push(site.with_sign(index, is_signed)?);
    }
    site.compute(builtin, &numbers)
}

fn math(site: Site) -> Outcome<Expr> {
    let (name, operand) = (builtin_name(site), site.float(0)?);
    // OpenCL C has the `native_` functions only for `float`. For other types, the precise ones serve.
    match name.strip_prefix("native_").filter(|_| operand.ty.scalar != Float) {
        None => forward(site, name, true),
        Some("recip") => Ok(1 / operand),
        Some("divide") => {
            site.check_alike(operand, site.float(1)?)?;
            Ok(operand / site.float(1)?)
        }
        Some(precise) => forward(site, precise, true),
    }
}

/// The last operand points to as many lanes of `stored` as the others have.
fn with_second_result(site: Site, stored: Scalar) -> Outcome<Expr> {
    let lanes = site.float(0)?.ty.lanes;
    let last = site.operands.len() - 1;
    let mut arguments = Vec::new();
    for index in 0..last {
        arguments.push(site.float(index)?.into());
    }
    arguments.push(site.pointer_to(last, stored.with_lanes(lanes))?);
    site.call(builtin_name(site), &arguments)
}

/// The builtin for `lanes`, where the instruction's name has an `n`: `vload_half4` for `vload_halfn`.
fn name_with_width(site: Site, lanes: u32) -> String {
    let stem = builtin_name(site).trim_end_matches("_r").trim_end_matches('n');
    if lanes == 1 { stem.to_owned() } else { format!("{stem}{lanes}") }
}

/// The offset that is operand `index`, and the pointer that follows it, for an access to `data`.
fn offset_and_pointer(site: Site, index: usize, data: Scalar) -> Outcome<[Argument; 2]> {
    let element = if site.opcode().contains("half") { Half } else { data };
    let offset = site.unsigned(index)?.convert(size_type(site.builder).scalar);
    Ok([offset.into(), site.pointer_to(index + 1, element.with_lanes(1))?])
}

fn load(site: Site) -> Outcome<Expr> {
    let ty = loaded_type(site)?;
    site.call(&name_with_width(site, ty.lanes), &offset_and_pointer(site, 0, ty.scalar)?)
}

/// Without a postfix that names the result, a CPU's ABI may have disguised it. The operands then tell.
fn loaded_type(site: Site) -> Outcome<Numeric> {
    let from_operands = || {
        let SourceType::Pointer(pointer) = signature_of(site.call)?.parameters.get(1)?.clone() else {
            return None;
        };
        let lanes = site.operands.get(2)?.as_const_int()?.try_into().ok()?;
        let element = pointer.pointee.as_numeric()?.scalar;
        Numeric::VECTOR_WIDTHS.contains(&lanes).then_some(element.with_lanes(lanes))
    };
    match from_operands() {
        Some(ty) if site.name.result.is_none() && site.call.ty().lanes() != Some(ty.lanes) => Ok(ty),
        _ => site.result_type(),
    }
}

fn store(site: Site) -> Outcome<()> {
    let data = site.number(0)?;
    let mut name = name_with_width(site, data.ty.lanes);
    if site.opcode().ends_with("_r") {
        let mode = site.constant(3)?;
        name += ROUNDING_SUFFIXES.get(mode as usize).ok_or_else(|| format!("{mode} is no rounding mode"))?;
    }
    let [offset, pointer] = offset_and_pointer(site, 1, data.ty.scalar)?;
    site.perform(&name, &[data.into(), offset, pointer])
}

/// SPIR-V has no `...`, so a `printf` that a module imports comes back without it. It then counts as the instruction.
pub fn rename_imported_printf(module: &Module) {
    let Some(printf) = module.symbol("printf").and_then(|symbol| symbol.as_function()) else { return };
    if printf.is_declaration() && !printf.value_type().is_variadic() {
        printf.set_name("__spirv_ocl_printf.imported");
    }
}

/// Producers declare it with `...`, or once for each list of operands.
fn printf(site: Site) -> Outcome<Option<Value>> {
    let (builder, format) = (site.builder, site.pointer(0)?);
    let ty = builder.int_type(32).variadic_function(&[format.ty()]);
    let module = builder.module();
    let printf =
        module.symbol_or_declare("printf", ty, |declaration| Effects::CONVERGENT.give_to(declaration));
    let declared_format = match printf.value_type().parts()[..] {
        [_, declared] if printf.value_type().is_variadic() && declared.address_space().is_some() => declared,
        _ => return Err(format!("the module declares printf as {}", printf.value_type())),
    };
    // The rewriting of `printf` undoes the ABI itself, by the format.
    let mut arguments = site.call.arguments();
    arguments[0] = builder.cast(Opcode::LLVMAddrSpaceCast, format, declared_format);
    let call = builder.call(printf.as_function().ok_or("printf is no function")?, &arguments);
    // By this, a call is known to have OpenCL C's formats.
    call.add_flag("convergent");
    Ok(Some(call.value()))
}
