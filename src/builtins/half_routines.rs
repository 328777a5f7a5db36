//! Where a CPU cannot convert `half`, its back end calls routines such as `__extendhfsf2`. GCC's support
//! library has them only for x86 and, in part, for Arm. A module that computes with halves gets its own.

use inkwell::GlobalVisibility;
use inkwell::module::Linkage;

use super::half::Codec;
use super::rounding::Rounding;
use crate::emit::expr::Expr;
use crate::llvm::back_ends::{self, HalfRoutines};
use crate::llvm::{Builder, Function, ModuleExt, Symbol, Value, keep_from_optimiser};
use crate::pass_api::{Error, Result, Run};
use crate::signature::Scalar::{self, *};

/// Each routine with the type that it takes and the type that it gives. `Half` stands for its 16 bits.
const ROUTINES: [(&str, Scalar, Scalar); 6] = [
    ("__extendhfsf2", Half, Float),
    ("__extendhfdf2", Half, Double),
    ("__truncsfhf2", Float, Half),
    ("__truncdfhf2", Double, Half),
    // Older LLVMs call these instead.
    ("__gnu_h2f_ieee", Half, Float),
    ("__gnu_f2h_ieee", Float, Half),
];
/// The one that Arm lacks. It takes its `double` in integer registers.
const ARM_ROUTINE: (&str, Scalar, Scalar) = ("__aeabi_d2h", ULong, Half);

/// Returns whether the module changed.
pub fn supply(run: &Run) -> Result<bool> {
    let Some(convention) = back_ends::half_routines(run.target) else { return Ok(false) };
    let is_half = |value: Value| value.ty().is_float() && value.ty().element_bits() == 16;
    let mut instructions = run.module.definitions().flat_map(Function::instructions);
    let Some(user) = instructions.find(|&it| is_half(it) || it.operands().any(is_half)) else {
        return Ok(false);
    };

    let (routines, carrier) = match convention {
        HalfRoutines::InFloatRegisters => (&ROUTINES[..], Half),
        HalfRoutines::InIntegerRegisters => (&ROUTINES[..], UShort),
        HalfRoutines::Arm => (&[ARM_ROUTINE][..], UShort),
        HalfRoutines::Unsupported => {
            let cpu = run.target.architecture_name;
            return Err(Error::at(
                user,
                format!(
                    "this LLVM's back end for {cpu} has no half; vload_half and vstore_half work without it"
                ),
            ));
        }
    };
    let model = user.parent_function().expect("an instruction is inside a function");
    let missing = routines.iter().filter(|(name, _, _)| run.module.symbol(name).is_none());
    let defined: Vec<_> = missing.map(|&routine| define(run, routine, carrier, model)).collect();
    // The back end makes the calls, so the optimiser sees none.
    keep_from_optimiser(run.module, &defined);
    Ok(!defined.is_empty())
}

fn define<'c>(
    run: &Run<'_, 'c>,
    (name, from, to): (&str, Scalar, Scalar),
    carrier: Scalar,
    model: Function,
) -> Symbol<'c> {
    let passed = |scalar| if scalar == Half { carrier } else { scalar }.with_lanes(1);
    let [parameter, result] = [from, to].map(|scalar| passed(scalar).ir_type(run.module.get_context()));
    let routine = run.module.new_function(name, result.function(&[parameter]));
    // Each object may have a copy, and none is exported.
    routine.global().set_linkage(Linkage::WeakODR);
    routine.global().set_visibility(GlobalVisibility::Hidden);
    routine.add_flag("nounwind");
    routine.inherit_target_from(model);

    let builder = Builder::in_new_body(routine);
    let operand = Expr::new(&builder, routine.parameters().next().expect("it has a parameter"), passed(from));
    let converted = match from {
        Half => Codec::Bits.decode(operand).convert(to),
        ULong => Codec::Bits.encode(operand.bitcast(Double), Rounding::NearestEven),
        _ => Codec::Bits.encode(operand, Rounding::NearestEven).bitcast(carrier),
    };
    builder.ret(builder.adopt(converted.value));
    routine.symbol()
}
