//! The math functions.

use inkwell::module::Module;

use crate::llvm::{ModuleExt, Opcode, Type};
use crate::passes::builtins::expr::Expr;
use crate::passes::builtins::overload::Lowering::{Inline, Libm};
use crate::passes::builtins::overload::{Builtin, floats};
use crate::signature::Scalar;

pub const BUILTINS: &[Builtin] = &[
    Builtin { name: "fabs", result: floats::<1>, lowering: Inline(|x| x[0].intrinsic("llvm.fabs", &[])) },
    Builtin { name: "floor", result: floats::<1>, lowering: Inline(|x| x[0].intrinsic("llvm.floor", &[])) },
    Builtin { name: "sqrt", result: floats::<1>, lowering: Inline(|x| x[0].intrinsic("llvm.sqrt", &[])) },
    Builtin { name: "fma", result: floats::<3>, lowering: Inline(|x| x[0].intrinsic("llvm.fma", &x[1..])) },
    Builtin {
        name: "mad",
        result: floats::<3>,
        lowering: Inline(|x| x[0].intrinsic("llvm.fmuladd", &x[1..])),
    },
    Builtin { name: "atan", result: floats::<1>, lowering: Libm },
    Builtin { name: "cos", result: floats::<1>, lowering: Libm },
    Builtin { name: "erf", result: floats::<1>, lowering: Libm },
    Builtin { name: "exp", result: floats::<1>, lowering: Libm },
    Builtin { name: "log", result: floats::<1>, lowering: Libm },
    Builtin { name: "pow", result: floats::<2>, lowering: Libm },
    Builtin { name: "sin", result: floats::<1>, lowering: Libm },
    Builtin { name: "tanh", result: floats::<1>, lowering: Libm },
];

/// `half` is computed as `float`.
pub fn call_libm<'b, 'c>(module: &Module<'c>, name: &str, arguments: &[Expr<'b, 'c>]) -> Expr<'b, 'c> {
    let (first, builder) = (arguments[0], arguments[0].builder);
    let (name, bits) =
        if first.ty.scalar == Scalar::Double { (name.to_owned(), 64) } else { (format!("{name}f"), 32) };
    let wide = Type::float(builder.context(), bits);
    let callee = module.symbol(&name).and_then(|symbol| symbol.as_function());
    let callee =
        callee.unwrap_or_else(|| module.new_function(&name, wide.function(&vec![wide; arguments.len()])));
    let mut result = first.value.ty().poison();
    for lane in 0..first.ty.lanes {
        let operands: Vec<_> = arguments
            .iter()
            .map(|argument| builder.cast(Opcode::LLVMFPExt, argument.lane(lane).value, wide))
            .collect();
        let value =
            builder.cast(Opcode::LLVMFPTrunc, builder.call(callee, &operands).value(), result.ty().element());
        result =
            if first.ty.is_vector() { builder.insert_lane(result, value, builder.i32(lane)) } else { value };
    }
    first.with(result)
}
