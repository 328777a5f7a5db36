//! On a CPU, `printf` is the C library's. It knows no vectors, reads a `float` as a `double`, and returns
//! a count. So each call is rewritten as one call with C's formats.
//!
//! ```c
//! r = printf("%v2hlf", v);    // becomes:  r = printf("%f,%f", (double)v.x, (double)v.y) < 0 ? -1 : 0;
//! ```

mod amdgpu;
mod nvptx;

use std::mem::take;

use inkwell::IntPredicate::EQ;
use inkwell::module::Module;

use crate::device::kernels::describe;
use crate::device::printf_format::{self, Conversion, Directive, Length};
use crate::llvm::{Builder, Call, Family, Function, ModuleExt, Opcode, Symbol, System, Target, Type, Value};
use crate::pass_api::{Error, Result, Run};
use crate::signature::abi::PassedArguments;
use crate::signature::{Numeric, Scalar, SourceType, split_symbol};

/// The attribute of a call that has been rewritten.
const HAS_C_FORMAT: &str = "ocl-c-format";
/// Limits the product of the calls whose format is chosen at run time, and the strings that they may choose.
const MAX_FORMAT_CHOICES: usize = 100_000;

/// Older clangs mangle the name in C++ for OpenCL.
pub fn unmangle_printf(module: &Module) -> bool {
    let is_mangled = |function: &Function| {
        let symbol = function.name();
        let (name, parameters) = split_symbol(&symbol);
        name == "printf" && parameters.ends_with("Kcz") && function.is_declaration()
    };
    let Some(mangled) = module.functions().find(is_mangled) else { return false };
    match module.symbol("printf") {
        Some(plain) => mangled.merge_into(plain),
        None => mangled.set_name("printf"),
    }
    true
}

pub fn translate_printf(run: &Run) -> Result<bool> {
    let Some(printf) = run.module.symbol("printf").filter(|symbol| symbol.is_declaration()) else {
        return Ok(false);
    };
    let calls = run.module.definitions().flat_map(Function::calls_made);
    let calls: Vec<_> =
        calls.filter(|&call| call.callee() == printf.value() && is_from_opencl(call)).collect();

    let computed: Vec<_> =
        calls.iter().filter(|&&call| format_of(call).constant_string().is_none()).collect();
    let choices = if computed.is_empty() { Vec::new() } else { possible_formats(run) };
    if computed.len() * choices.len() > MAX_FORMAT_CHOICES {
        let message = format!(
            "{} calls of printf choose among {} formats at run time, and the limit on the product is \
             {MAX_FORMAT_CHOICES}; pass each format as a literal",
            computed.len(),
            choices.len()
        );
        return Err(Error::at(computed[0].value(), message));
    }

    if let (Family::Amdgpu, Some(call)) = (run.target.family, calls.first()) {
        amdgpu::define_allocator(run.module, call.caller());
    }
    // Last to first, so that splitting a block moves few instructions.
    let errors: Vec<_> =
        calls.iter().rev().filter_map(|&call| translate(run, call, &choices).err()).collect();
    Error::all(errors.into_iter().rev())?;
    if !calls.is_empty() && !printf.is_used() {
        printf.erase();
    }
    Ok(!calls.is_empty())
}

fn format_of(call: Call) -> Value {
    call.arguments()[0]
}

/// A library or a linked host program may hold C's own calls, which want C's result. Clang marks all of
/// OpenCL's `convergent`. Those from other producers are known by their format.
fn is_from_opencl(call: Call) -> bool {
    let signature = call.called_type();
    let is_printf = matches!(signature.parts()[..], [result, format]
        if signature.is_variadic() && result.is_int() && result.lanes().is_none() && format.address_space().is_some());
    if !is_printf || call.has_string_attribute(HAS_C_FORMAT) {
        return false;
    }
    let is_vector = |directive: &Directive| matches!(directive, Directive::Conversion(it) if it.lanes > 1);
    let format = format_of(call);
    call.has_flag("convergent")
        || format.ty().address_space() != Some(0)
        || format.constant_string().is_some_and(|text| printf_format::parse(&text).iter().any(is_vector))
}

/// The strings that C would misread, and whose address goes elsewhere than straight into `printf`. AMDGPU
/// needs every format as a literal.
fn possible_formats<'c>(run: &Run<'_, 'c>) -> Vec<(Symbol<'c>, Vec<u8>)> {
    let is_printf = |user: Value| user.as_call().is_some_and(|call| call.callee().raw_name() == b"printf");
    let differs = |directive: &Directive| match directive {
        Directive::Conversion(conversion) => {
            c_conversion(conversion, run.target) != conversion.spelling || conversion.lanes > 1
        }
        Directive::Text(_) => false,
    };
    let mut formats = Vec::new();
    for string in run.module.symbols() {
        if let Some(text) = string.constant_string()
            && (run.target.family == Family::Amdgpu || printf_format::parse(&text).iter().any(differs))
            && !string.final_users().all(is_printf)
        {
            formats.push((string, text));
        }
    }
    formats
}

fn translate<'c>(run: &Run<'_, 'c>, call: Call<'c>, choices: &[(Symbol<'c>, Vec<u8>)]) -> Result<()> {
    let call = call.without_unwinding();
    let site = Site { run, builder: Builder::before(call.value()), call };
    let count = match format_of(call).constant_string() {
        Some(text) => {
            let directives = printf_format::parse(&text);
            site.check(&directives).map_err(|cause| Error::at(call.value(), cause))?;
            site.print(&text, &directives)
        }
        None => site.print_chosen(choices),
    };
    if call.is_used() {
        let sign = call.ty().const_int((call.ty().bits() - 1).into());
        call.replace_all_uses_with(site.builder.binary(Opcode::LLVMAShr, count, sign));
    }
    call.erase();
    Ok(())
}

/// The type that a conversion prints.
fn source_type(conversion: &Conversion, target: Target) -> Numeric {
    let scalar = match (conversion.is_float(), conversion.length) {
        (true, Length::Short) => Scalar::Half,
        (true, Length::Long) => Scalar::Double,
        (true, _) => Scalar::Float,
        (false, Length::Char) => Scalar::Char,
        (false, Length::Short) => Scalar::Short,
        (false, Length::Long) => Scalar::Long,
        (false, Length::Size) if target.pointer_bits() == 64 => Scalar::Long,
        (false, Length::Int | Length::Size) => Scalar::Int,
    };
    scalar.with_lanes(conversion.lanes)
}

/// C's conversion for one lane. With a 64-bit `long` it is valid in OpenCL too, for a runtime's own `printf`.
fn c_conversion(conversion: &Conversion, target: Target) -> Vec<u8> {
    // CUDA formats on the host, whose `long` may have 32 bits.
    let is_cuda = target.family == Family::Nvptx;
    let has_long_of_64_bits = target.pointer_bits() == 64 && target.system != System::Windows && !is_cuda;
    let modifier = match source_type(conversion, target).scalar {
        _ if !conversion.is_integer() => "",
        Scalar::Char if target.family == Family::Cpu => "hh",
        Scalar::Short if target.family == Family::Cpu => "h",
        Scalar::Long if has_long_of_64_bits => "l",
        Scalar::Long => "ll",
        _ => "",
    };
    let specifier = match (conversion.specifier, target.family) {
        // CUDA's driver and AMDGPU's back end do not know these.
        (b'F', Family::Nvptx | Family::Amdgpu) => b'f',
        (b'A', Family::Amdgpu) => b'a',
        (other, _) => other,
    };
    [b"%", conversion.layout, modifier.as_bytes(), &[specifier]].concat()
}

struct Site<'a, 'c> {
    run: &'a Run<'a, 'c>,
    builder: Builder<'c>,
    call: Call<'c>,
}

impl<'c> Site<'_, 'c> {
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
        let (mut format, mut printed, mut arguments) = (Vec::new(), Vec::new(), self.arguments());
        let escape = |text: &[u8]| text.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
        let mut counts = Vec::new();
        for directive in directives {
            match directive {
                Directive::Text(text) => format.extend(escape(text)),
                Directive::Conversion(conversion) => match self.take_operands(conversion, &mut arguments) {
                    Some(mut operands) => {
                        if self.run.target.family == Family::Nvptx
                            && printed.len() + operands.len() > nvptx::MAX_OPERANDS
                        {
                            counts.push(self.print_part(text, &take(&mut format), &take(&mut printed)));
                        }
                        let mut lane = c_conversion(conversion, self.run.target);
                        if self.run.target.family == Family::Amdgpu && conversion.specifier == b's' {
                            amdgpu::pad_string(self.run.module, &mut lane, &mut operands[0]);
                        }
                        format.extend(vec![lane; conversion.lanes as usize].join(&b','));
                        printed.extend(operands);
                    }
                    // C's would read past the last argument.
                    None => format.extend(escape(conversion.spelling)),
                },
            }
        }
        let last = self.print_part(text, &format, &printed);
        // Only the sign counts.
        counts.into_iter().fold(last, |all, count| self.builder.binary(Opcode::LLVMOr, all, count))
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

    /// Prints by a format that is known only at run time, by comparing its address with each of `choices`.
    fn print_chosen(&self, choices: &[(Symbol<'c>, Vec<u8>)]) -> Value<'c> {
        let (builder, format) = (&self.builder, format_of(self.call));
        let (mut count, mut is_other) = (self.call.ty().zero(), builder.int_type(1).const_int(1));
        for (string, text) in choices {
            let directives = printf_format::parse(text);
            if string.ty() == format.ty() && self.check(&directives).is_ok() {
                let is_this =
                    builder.binary(Opcode::LLVMAnd, is_other, builder.icmp(EQ, format, string.value()));
                count = builder.if_then(is_this, &[count], || vec![self.print(text, &directives)])[0];
                is_other = builder.binary(Opcode::LLVMXor, is_other, is_this);
            }
        }
        let print_unchanged = || {
            if self.run.target.family == Family::Amdgpu {
                return vec![self.call.ty().const_int(-1)];
            }
            let arguments = self.call.arguments().into_iter().skip(1);
            vec![self.call_printf(format, &Vec::from_iter(arguments.map(|it| self.widen_float(it))))]
        };
        if is_other.is_constant() {
            print_unchanged()[0]
        } else {
            builder.if_then(is_other, &[count], print_unchanged)[0]
        }
    }

    /// What C's `printf` takes for all lanes of `conversion`. None if the call has too few arguments.
    fn take_operands(
        &self,
        conversion: &Conversion,
        arguments: &mut PassedArguments<'_, 'c>,
    ) -> Option<Vec<Value<'c>>> {
        let stars: Vec<_> =
            (0..conversion.stars()).map(|_| arguments.next_scalar()).collect::<Option<_>>()?;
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
            // A scalar need not have the width that the format says: `%d` of a `size_t` is common.
            operands.push(if conversion.is_integer() && lane.ty().is_int() && lane.ty().lanes().is_none() {
                let resize =
                    |value, bits| builder.resize(value, builder.int_type(bits), conversion.is_signed());
                resize(resize(lane, ty.scalar.bits()), ty.scalar.bits().max(32))
            } else {
                self.widen_float(lane)
            });
        }
        Some(operands)
    }

    /// Without `cl_khr_fp64`, clang passes a `float` as it is.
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
            return self.builder.resize(
                nvptx::call_vprintf(&self.builder, format, operands),
                self.call.ty(),
                true,
            );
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
