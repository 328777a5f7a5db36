//! Replaces one call of OpenCL C's `printf` with calls of the target's.

use std::mem::take;

use inkwell::IntPredicate::EQ;

use super::c_format::{c_conversion, escape, source_type};
use super::{amdgpu, nvptx};
use crate::device::kernels::describe;
use crate::device::printf_format::{self, Conversion, Directive};
use crate::llvm::{Builder, Call, Family, ModuleExt, Opcode, Symbol, Type, Value};
use crate::pass_api::{Error, Result, Run};
use crate::signature::SourceType;
use crate::signature::abi::PassedArguments;

/// The attribute of a call that has been rewritten.
pub const HAS_C_FORMAT: &str = "ocl-c-format";

/// A constant string that a format which is chosen at run time may turn out to be.
pub struct PossibleFormat<'c> {
    pub string: Symbol<'c>,
    pub text: Vec<u8>,
}

pub fn format_of(call: Call) -> Value {
    call.arguments()[0]
}

pub fn rewrite_call<'c>(
    run: &Run<'_, 'c>,
    call: Call<'c>,
    possible_formats: &[PossibleFormat<'c>],
) -> Result<()> {
    let call = call.without_unwinding();
    let rewriter = Rewriter { run, builder: Builder::before(call.value()), call };
    let count = match format_of(call).constant_string() {
        Some(text) => {
            let directives = printf_format::parse(&text);
            rewriter.check(&directives).map_err(|cause| Error::at(call.value(), cause))?;
            rewriter.print(&text, &directives)
        }
        None => rewriter.print_by_computed_format(possible_formats),
    };
    if call.is_used() {
        // C returns a count, which is negative on failure. Spreading its sign bit gives OpenCL's 0 or -1.
        let sign_bit = call.ty().const_int((call.ty().bits() - 1).into());
        call.replace_all_uses_with(rewriter.builder.binary(Opcode::LLVMAShr, count, sign_bit));
    }
    call.erase();
    Ok(())
}

/// The methods that print return a value that is negative on failure.
struct Rewriter<'a, 'c> {
    run: &'a Run<'a, 'c>,
    builder: Builder<'c>,
    call: Call<'c>,
}

impl<'c> Rewriter<'_, 'c> {
    /// The arguments after the format.
    fn arguments(&self) -> PassedArguments<'_, 'c> {
        let mut arguments = PassedArguments::of(self.call, self.run.target);
        arguments.next_scalar();
        arguments
    }

    /// Fails if an argument cannot be the vector that the format says, or the target cannot print it.
    fn check(&self, directives: &[Directive]) -> std::result::Result<(), String> {
        let mut arguments = self.arguments();
        for directive in directives {
            let Directive::Conversion(conversion) = directive else { continue };
            let fail = |cause: &str| {
                let spelling = String::from_utf8_lossy(conversion.spelling);
                Err(format!("printf's {spelling} in {} {cause}", describe(self.call.caller().symbol())))
            };
            if conversion.stars() > 0 && self.run.target.family == Family::Amdgpu {
                return fail("has a *, which OpenCL C lacks and AMDGPU cannot print");
            }
            for _ in 0..conversion.stars() {
                arguments.next_scalar();
            }
            let ty = source_type(conversion, self.run.target);
            if !ty.is_vector() {
                arguments.next_scalar();
            } else if arguments.next(&SourceType::Numeric(ty)).is_none() {
                return fail(&format!("needs an argument of type {ty}"));
            }
        }
        Ok(())
    }

    /// Prints by a format that has passed [`Self::check`].
    fn print(&self, text: &[u8], directives: &[Directive]) -> Value<'c> {
        let family = self.run.target.family;
        let mut arguments = self.arguments();
        // The format and operands of the call that is being put together.
        let (mut format, mut operands) = (Vec::new(), Vec::new());
        let mut earlier_counts = Vec::new();
        for directive in directives {
            let conversion = match directive {
                Directive::Conversion(conversion) => conversion,
                Directive::Text(text) => {
                    format.extend(escape(text));
                    continue;
                }
            };
            let Some(mut new_operands) = self.take_operands(conversion, &mut arguments) else {
                // C's would read past the last argument, so the conversion is printed as text.
                format.extend(escape(conversion.spelling));
                continue;
            };
            if family == Family::Nvptx && operands.len() + new_operands.len() > nvptx::MAX_OPERANDS {
                earlier_counts.push(self.print_part(text, &take(&mut format), &take(&mut operands)));
            }
            let mut for_one_lane = c_conversion(conversion, self.run.target);
            if family == Family::Amdgpu && conversion.specifier == b's' {
                amdgpu::pad_string(self.run.module, &mut for_one_lane, &mut new_operands[0]);
            }
            format.extend(vec![for_one_lane; conversion.lanes as usize].join(&b','));
            operands.extend(new_operands);
        }

        // Only the sign matters, and an `or` is negative if any count is.
        let mut status = self.print_part(text, &format, &operands);
        for count in earlier_counts {
            status = self.builder.binary(Opcode::LLVMOr, status, count);
        }
        status
    }

    /// Prints by C's `format`, which stands for all or part of the call's `text`.
    fn print_part(&self, text: &[u8], format: &[u8], operands: &[Value<'c>]) -> Value<'c> {
        let original = format_of(self.call);
        if format == text && original.is_constant() {
            return self.call_printf(original, operands);
        }
        let space = original.ty().address_space().expect("the format is a pointer");
        self.call_printf(self.run.module.new_string(format, space).value(), operands)
    }

    /// Prints by a format that is known only at run time, by comparing its address with each possible one.
    fn print_by_computed_format(&self, possible_formats: &[PossibleFormat<'c>]) -> Value<'c> {
        let (builder, format) = (&self.builder, format_of(self.call));
        let mut count = self.call.ty().zero();
        let mut is_unmatched = builder.int_type(1).const_int(1);
        for PossibleFormat { string, text } in possible_formats {
            let directives = printf_format::parse(text);
            if string.ty() != format.ty() || self.check(&directives).is_err() {
                continue;
            }
            // Two strings may have been merged, so only the first match counts.
            let has_address = builder.icmp(EQ, format, string.value());
            let matches = builder.binary(Opcode::LLVMAnd, is_unmatched, has_address);
            count = builder.if_then(matches, &[count], || vec![self.print(text, &directives)])[0];
            is_unmatched = builder.binary(Opcode::LLVMXor, is_unmatched, matches);
        }
        if is_unmatched.is_constant() {
            self.print_untranslated()
        } else {
            builder.if_then(is_unmatched, &[count], || vec![self.print_untranslated()])[0]
        }
    }

    /// Passes the call's format on as it is. AMDGPU can print only by a literal, so there the call fails.
    fn print_untranslated(&self) -> Value<'c> {
        if self.run.target.family == Family::Amdgpu {
            return self.call.ty().const_int(-1);
        }
        let operands: Vec<_> =
            self.call.arguments()[1..].iter().map(|&value| self.widen_float(value)).collect();
        self.call_printf(format_of(self.call), &operands)
    }

    /// What C's `printf` takes for all lanes of `conversion`. None if the call has too few arguments.
    fn take_operands(
        &self,
        conversion: &Conversion,
        arguments: &mut PassedArguments<'_, 'c>,
    ) -> Option<Vec<Value<'c>>> {
        // A width or precision that is given as `*` is an argument, which each lane needs again.
        let mut stars = Vec::new();
        for _ in 0..conversion.stars() {
            stars.push(arguments.next_scalar()?);
        }
        let (builder, ty) = (&self.builder, source_type(conversion, self.run.target));
        let lanes = if ty.is_vector() {
            let vector = arguments.next(&SourceType::Numeric(ty))?.unpack(builder);
            (0..ty.lanes).map(|lane| builder.extract_lane(vector, builder.i32(lane))).collect()
        } else {
            vec![arguments.next_scalar()?]
        };

        let mut operands = Vec::new();
        for lane in lanes {
            operands.extend(&stars);
            let is_integer = conversion.is_integer() && lane.ty().is_int() && lane.ty().lanes().is_none();
            if is_integer {
                // A scalar need not have the width that the format says: `%d` of a `size_t` is common.
                let is_signed = conversion.is_signed();
                let as_format_says = builder.resize(lane, builder.int_type(ty.scalar.bits()), is_signed);
                let promoted_type = builder.int_type(ty.scalar.bits().max(32));
                operands.push(builder.resize(as_format_says, promoted_type, is_signed));
            } else {
                operands.push(self.widen_float(lane));
            }
        }
        Some(operands)
    }

    /// C's `printf` reads every float as a `double`. A lane of a vector is not one, and without `cl_khr_fp64`
    /// nor is a scalar.
    fn widen_float(&self, value: Value<'c>) -> Value<'c> {
        if value.ty().is_float() && value.ty().lanes().is_none() {
            self.builder.cast(Opcode::LLVMFPExt, value, Type::float(self.builder.context(), 64))
        } else {
            value
        }
    }

    fn call_printf(&self, format: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
        let family = self.run.target.family;
        if family == Family::Nvptx {
            let status = nvptx::call_vprintf(&self.builder, format, operands);
            return self.builder.resize(status, self.call.ty(), true);
        }
        let call = self.builder.call_again(self.call, &[&[format], operands].concat());
        // LLVM would otherwise call `puts` or `putchar`, and pass by a runtime's own `printf`.
        if family == Family::Cpu {
            call.add_flag("nobuiltin");
        }
        call.add_string_attribute(HAS_C_FORMAT, "");
        call.value()
    }
}
