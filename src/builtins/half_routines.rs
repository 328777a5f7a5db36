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

/// A conversion that a back end may call. `Half` stands for the 16 bits of one.
struct Routine {
    name: &'static str,
    from: Scalar,
    to: Scalar,
}

const ROUTINES: &[Routine] = &[
    Routine { name: "__extendhfsf2", from: Half, to: Float },
    Routine { name: "__extendhfdf2", from: Half, to: Double },
    Routine { name: "__truncsfhf2", from: Float, to: Half },
    Routine { name: "__truncdfhf2", from: Double, to: Half },
    // Older LLVMs call these instead.
    Routine { name: "__gnu_h2f_ieee", from: Half, to: Float },
    Routine { name: "__gnu_f2h_ieee", from: Float, to: Half },
];
/// The one that Arm lacks. It takes its `double` in integer registers.
const ARM_ROUTINES: &[Routine] = &[Routine { name: "__aeabi_d2h", from: ULong, to: Half }];

/// Defines the routines that the module may need and does not have. Returns whether the module changed.
pub fn supply(run: &Run) -> Result<bool> {
    let Some(convention) = back_ends::half_routines(run.target) else { return Ok(false) };
    let mut instructions = run.module.definitions().flat_map(Function::instructions);
    let Some(user) = instructions.find(|&instruction| uses_half(instruction)) else { return Ok(false) };

    let (routines, half_passed_as) = match convention {
        HalfRoutines::InFloatRegisters => (ROUTINES, Half),
        HalfRoutines::InIntegerRegisters => (ROUTINES, UShort),
        HalfRoutines::Arm => (ARM_ROUTINES, UShort),
        HalfRoutines::Unsupported => {
            let cpu = run.target.architecture_name;
            let message = format!(
                "this LLVM's back end for {cpu} has no half; vload_half and vstore_half work without it"
            );
            return Err(Error::at(user, message));
        }
    };
    let caller = user.parent_function().expect("an instruction is inside a function");
    let mut defined = Vec::new();
    for routine in routines {
        if run.module.symbol(routine.name).is_none() {
            defined.push(define(run, routine, half_passed_as, caller));
        }
    }
    // The back end makes the calls, so the optimiser sees none, and would delete the routines.
    keep_from_optimiser(run.module, &defined);
    Ok(!defined.is_empty())
}

fn uses_half(instruction: Value) -> bool {
    let is_half = |value: Value| value.ty().is_float() && value.ty().element_bits() == 16;
    is_half(instruction) || instruction.operands().any(is_half)
}

/// The routine gets the CPU and features of `caller`.
fn define<'c>(run: &Run<'_, 'c>, routine: &Routine, half_passed_as: Scalar, caller: Function) -> Symbol<'c> {
    let &Routine { name, from, to } = routine;
    let passed = |scalar| if scalar == Half { half_passed_as } else { scalar }.with_lanes(1);
    let parameter = passed(from).ir_type(run.module.get_context());
    let result = passed(to).ir_type(run.module.get_context());
    let routine = run.module.new_function(name, result.function(&[parameter]));
    // Each object may have a copy, and none is exported.
    routine.global().set_linkage(Linkage::WeakODR);
    routine.global().set_visibility(GlobalVisibility::Hidden);
    routine.add_flag("nounwind");
    routine.inherit_target_from(caller);

    let builder = Builder::in_new_body(routine);
    let operand = Expr::new(&builder, routine.parameters().next().expect("it has a parameter"), passed(from));
    let converted = match from {
        Half => Codec::Bits.decode(operand).convert(to),
        ULong => Codec::Bits.encode(operand.bitcast(Double), Rounding::NearestEven),
        _ => Codec::Bits.encode(operand, Rounding::NearestEven).bitcast(half_passed_as),
    };
    builder.ret(builder.adopt(converted.value));
    routine.symbol()
}
