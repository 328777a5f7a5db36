//! What a translation is given: a call that stands for one of SPIR-V's instructions.
//!
//! Nothing has checked the call, so each question about an operand may fail.

use super::name::{Name, without_number};
use super::opencl::{self, Argument, Outcome};
use crate::emit::expr::Expr;
use crate::llvm::{AttributeKind, Builder, Call, Family, FastMath, Target, Value};
use crate::signature::abi::{PassedArguments, SourceCall};
use crate::signature::{Numeric, Scalar, Signature, SourceType};

#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// It inserts before the call.
    pub builder: &'a Builder<'a>,
    pub call: Call<'a>,
    pub name: &'a Name,
    pub target: Target<'a>,
    pub operands: &'a [Value<'a>],
}

/// The `sret` argument.
pub fn result_slot(call: Call) -> Option<Value> {
    call.has_argument_attribute(0, AttributeKind::named("sret")).then(|| call.operand(0))?
}

/// None if the name is not mangled, or is a template's.
pub fn signature_of(call: Call) -> Option<Signature> {
    Signature::demangle_cpp(without_number(&call.callee().name()))
}

impl<'a> Site<'a> {
    /// The call's arguments, without what a CPU's ABI has made of them.
    pub fn unpack_operands(builder: &Builder<'a>, call: Call<'a>, target: Target) -> Vec<Value<'a>> {
        let first = usize::from(result_slot(call).is_some());
        let unpack = || {
            let mut arguments = PassedArguments::of(call, target);
            if first == 1 {
                arguments.next_scalar();
            }
            let mut passed = Vec::new();
            for parameter in &signature_of(call).filter(|_| target.family == Family::Cpu)?.parameters {
                passed.push(arguments.next(parameter)?);
            }
            arguments.next_scalar().is_none().then(|| passed.iter().map(|it| it.unpack(builder)).collect())
        };
        unpack().unwrap_or_else(|| call.arguments().split_off(first))
    }

    /// Hands `result` over as the call would have. Returns what replaces the call's value.
    pub fn deliver(self, mut result: Expr<'a>) -> Option<Value<'a>> {
        let declared = Numeric::of_ir_type(self.call.ty()).filter(|ty| ty.lanes == result.ty.lanes);
        // Where a producer has integers for truth values, true is 1 in a scalar and -1 in a vector.
        if result.ty.scalar == Scalar::Bool {
            let scalar = declared.map_or(Scalar::UChar, |ty| ty.scalar);
            if scalar.is_integer() {
                result = if result.ty.is_vector() { result.to_mask(scalar) } else { result.convert(scalar) };
            }
        }
        let result_type = SourceType::Numeric(result.ty);
        match signature_of(self.call)
            .and_then(|it| SourceCall::new(self.call, &it, &result_type, self.target))
        {
            Some(source) => source.deliver(self.builder, Some(result.value)),
            None => Some(result.value),
        }
    }

    pub fn opcode(self) -> &'a str {
        &self.name.opcode
    }

    /// That of an instruction which gives a number. Its sign means nothing.
    pub fn result_type(self) -> Outcome<Numeric> {
        let ty = self.name.result.or_else(|| Numeric::of_ir_type(self.call.ty()));
        ty.ok_or_else(|| format!("OpenCL C has no type for its result, {}", self.call.ty()))
    }

    pub fn value(self, index: usize) -> Outcome<Value<'a>> {
        self.operands.get(index).copied().ok_or_else(|| "it has too few operands".to_owned())
    }

    /// What `convert` makes of an operand. If that is nothing, the error says that the operand is not `what`.
    fn checked<T>(
        self,
        index: usize,
        what: &str,
        convert: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Outcome<T> {
        convert(self.value(index)?).ok_or_else(|| format!("operand {} is not {what}", index + 1))
    }

    fn expr(self, value: Value<'a>) -> Option<Expr<'a>> {
        Some(Expr::new(self.builder, value, Numeric::of_ir_type(value.ty())?))
    }

    /// Floats, truth values, or integers as unsigned ones.
    pub fn number(self, index: usize) -> Outcome<Expr<'a>> {
        self.checked(index, "of a type that OpenCL C has", |value| self.expr(value))
    }

    pub fn float(self, index: usize) -> Outcome<Expr<'a>> {
        self.checked(index, "a float", |value| self.expr(value).filter(|it| it.ty.scalar.is_float()))
    }

    pub fn unsigned(self, index: usize) -> Outcome<Expr<'a>> {
        self.checked(index, "an integer", |value| self.expr(value).filter(|it| it.ty.scalar.is_integer()))
    }

    pub fn signed(self, index: usize) -> Outcome<Expr<'a>> {
        Ok(self.unsigned(index)?.as_signed())
    }

    /// Floats, or integers of the given sign.
    pub fn with_sign(self, index: usize, is_signed: bool) -> Outcome<Expr<'a>> {
        let number = self.number(index)?;
        Ok(if is_signed && number.ty.scalar.is_integer() { number.as_signed() } else { number })
    }

    /// An id or a count, of any width, as a `uint`.
    pub fn uint(self, index: usize) -> Outcome<Expr<'a>> {
        Ok(self.unsigned(index)?.convert(Scalar::UInt))
    }

    /// Truth values, which a producer may pass as integers.
    pub fn condition(self, index: usize) -> Outcome<Expr<'a>> {
        let number = self.number(index)?;
        Ok(if number.ty.scalar == Scalar::Bool { number } else { number.ne(0) })
    }

    pub fn constant(self, index: usize) -> Outcome<u64> {
        self.checked(index, "a constant", Value::as_const_int)
    }

    pub fn pointer(self, index: usize) -> Outcome<Value<'a>> {
        self.checked(index, "a pointer", |value| value.ty().address_space().map(|_| value))
    }

    pub fn pointer_to(self, index: usize, pointee: Numeric) -> Outcome<Argument<'a>> {
        Ok(Argument::pointer(self.pointer(index)?, SourceType::Numeric(pointee)))
    }

    pub fn uint_constant(self, value: u32) -> Expr<'a> {
        Expr::from_ir(self.builder, self.builder.i32(value))
    }

    /// Calls the builtin `name`, with the fast-math flags of the instruction.
    pub fn call(self, name: &str, arguments: &[Argument<'a>]) -> Outcome<Expr<'a>> {
        self.builder.set_fast_math(self.call.fast_math());
        let result = opencl::call(self.builder, name, arguments);
        self.builder.set_fast_math(FastMath::default());
        result
    }

    /// The same, where all arguments are numbers.
    pub fn compute(self, name: &str, numbers: &[Expr<'a>]) -> Outcome<Expr<'a>> {
        self.call(name, &Vec::from_iter(numbers.iter().copied().map(Argument::from)))
    }

    pub fn perform(self, name: &str, arguments: &[Argument<'a>]) -> Outcome<()> {
        opencl::perform(self.builder, name, arguments)
    }

    /// Fails unless the two have as many lanes of the same kind and width.
    pub fn check_alike(self, first: Expr, second: Expr) -> Outcome<()> {
        if first.value.ty() == second.value.ty() {
            Ok(())
        } else {
            Err(format!("its operands are {} and {}, which differ", first.value.ty(), second.value.ty()))
        }
    }
}
