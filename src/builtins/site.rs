//! What a lowering is given: a call with its source-level arguments, and the platform around it.

use std::ops::Index;

use super::usage::Usage;
use crate::emit::expr::{Expr, Operand};
use crate::llvm::{Architecture, Builder, Call, Effects, Family, FastMath, Target, Type, Value};
use crate::pass_api::{Phase, Run};
use crate::signature::abi::memory_alignment;
use crate::signature::{Numeric, Scalar, Signature, SourceType};

/// The `math` option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MathMode {
    Auto,
    Libm,
    Keep,
}

/// What is the same for every call in a module.
#[derive(Clone, Copy)]
pub struct Platform<'a> {
    pub target: Target<'a>,
    pub math: MathMode,
    /// Whether a kernel library of the user's is still to be linked.
    pub leaves_to_library: bool,
    pub phase: Phase,
    /// Whether `ocl-workgroups` is in the pipeline.
    pub forms_work_groups: bool,
}

impl<'a> Platform<'a> {
    pub fn of(run: &Run<'a, '_>, math: MathMode) -> Self {
        Self {
            target: run.target,
            math,
            leaves_to_library: run.plan.leaves_to_library,
            phase: run.plan.phase,
            forms_work_groups: run.plan.forms_work_groups,
        }
    }

    /// Whether the `math` option comes to `libm` here.
    pub fn uses_libm(self) -> bool {
        match self.math {
            MathMode::Auto => self.target.family == Family::Cpu && !self.leaves_to_library,
            MathMode::Libm => true,
            MathMode::Keep => false,
        }
    }

    /// Whether the module becomes SPIR-V: in LLVM's back end, or later from SPIR.
    pub fn is_spirv(self) -> bool {
        self.target.family == Family::Spir
    }

    /// Whether the middle stage may still run this code for many work-items at once, one in each SIMD lane.
    ///
    /// It splits a work-item's vector into elements, and widens each. So the best code is then element-wise
    /// and plain. A target's intrinsic or a call would run lane by lane, a stack slot would need gathers, and
    /// a vector that is packed into an integer would have to be unpacked again.
    pub fn is_widened_later(self) -> bool {
        self.phase == Phase::BeforeMiddle && self.target.family == Family::Cpu
    }

    pub fn is_x86(self) -> bool {
        self.target.architecture == Architecture::X86
    }
}

/// An argument as the source passed it, whatever the ABI made of it.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A number, or an enumeration as an `int`.
    Number(Expr<'a>),
    /// A pointer or an opaque handle.
    Other(Value<'a>),
}

impl<'a> Argument<'a> {
    pub fn new(builder: &'a Builder<'a>, value: Value<'a>, ty: &SourceType) -> Self {
        match ty {
            SourceType::Numeric(ty) => Self::Number(Expr::new(builder, value, *ty)),
            SourceType::Named(_) if ty.is_enumeration() => {
                let value = builder.resize(value, builder.int_type(32), true);
                Self::Number(Expr::new(builder, value, Scalar::Int.with_lanes(1)))
            }
            _ => Self::Other(value),
        }
    }
}

/// A call that is being lowered. `site[n]` is its argument `n`, which must be a number.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// It inserts before the call, and sets no fast-math flags.
    pub builder: &'a Builder<'a>,
    pub call: Call<'a>,
    pub platform: Platform<'a>,
    pub signature: &'a Signature,
    pub result: &'a SourceType,
    pub arguments: &'a [Argument<'a>],
    /// How often the overload is called, which decides whether its code is shared.
    pub usage: Usage,
    /// Whether the program passes scalars. A vector variant's `arguments` are wider all the same.
    pub is_scalar: bool,
}

impl<'a> Index<usize> for Site<'a> {
    type Output = Expr<'a>;

    fn index(&self, index: usize) -> &Expr<'a> {
        match &self.arguments[index] {
            Argument::Number(number) => number,
            Argument::Other(_) => panic!("argument {index} of {} is no number", self.signature),
        }
    }
}

impl<'a> Site<'a> {
    pub fn name(self) -> &'a str {
        &self.signature.name
    }

    pub fn family(self) -> Family {
        self.platform.target.family
    }

    /// Whether the code is for a CPU that holds a work-item's vector in a register. Only then do the forms pay
    /// that are tuned to one short vector.
    pub fn has_cpu_vectors(self) -> bool {
        self.family() == Family::Cpu && !self.platform.is_widened_later()
    }

    /// The type of a result that is a number.
    pub fn result_type(self) -> Numeric {
        self.result.as_numeric().expect("the row returns a number")
    }

    /// An argument of any type.
    pub fn value(self, index: usize) -> Value<'a> {
        match self.arguments[index] {
            Argument::Number(number) => number.value,
            Argument::Other(value) => value,
        }
    }

    /// The arguments that are numbers.
    pub fn numbers(self) -> impl Iterator<Item = Expr<'a>> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Number(number) => Some(*number),
            Argument::Other(_) => None,
        })
    }

    pub fn constant(self, ty: Numeric, literal: impl Operand<'a>) -> Expr<'a> {
        literal.typed(self.builder, ty)
    }

    /// Writes `value` through the pointer that is argument `index`.
    pub fn store(self, index: usize, value: Expr<'a>) {
        self.builder.store(value.value, self.value(index), self.alignment_of(value.ty));
    }

    /// What a pointer to `ty` is sure to be aligned to. OpenCL promises the type's size, but on some CPUs
    /// clang gives less. There the element's alignment costs nothing.
    pub fn alignment_of(self, ty: Numeric) -> u32 {
        if self.family() == Family::Cpu {
            memory_alignment(self.platform.target, ty.ir_type(self.builder.context()))
        } else {
            ty.size()
        }
    }

    /// What the user's `-cl-fast-relaxed-math` and its kin allow at this call.
    pub fn fast_math(self) -> FastMath {
        self.call.fast_math()
    }

    /// Gives the call's fast-math flags to what `emit` builds. That suits a formula which users could
    /// have written; it breaks a sequence that relies on exact rounding, or on an infinity or NaN inside.
    pub fn relaxed<T>(self, emit: impl FnOnce() -> T) -> T {
        self.builder.set_fast_math(self.fast_math());
        let result = emit();
        self.builder.set_fast_math(FastMath::default());
        result
    }

    /// Calls a function that the runtime or the back end provides, declaring it if need be.
    pub fn call_runtime(
        self,
        symbol: &str,
        result: Type<'a>,
        arguments: &[Value<'a>],
        effects: Effects,
    ) -> Value<'a> {
        let call = self.builder.call_external(symbol, result, arguments, |declaration| {
            declaration.set_convention(self.call.convention());
            effects.give_to(declaration);
        });
        call.ensure_debug_location();
        call.value()
    }
}
