//! Emits calls of OpenCL C's builtins, declared as clang would declare them.

use crate::builtins::catalogue;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Effects, Function, Memory, ModuleExt, Target, Type, Value};
use crate::signature::{Numeric, Pointer, Scalar, Signature, SourceType, Space};

/// The error completes "cannot lower NAME: ...".
pub type Outcome<T> = Result<T, String>;

/// An argument of a builtin, with the type that its name spells.
#[derive(Clone)]
pub struct Argument<'a> {
    pub value: Value<'a>,
    pub ty: SourceType,
}

impl<'a> From<Expr<'a>> for Argument<'a> {
    fn from(number: Expr<'a>) -> Self {
        Self { value: number.value, ty: SourceType::Numeric(number.ty) }
    }
}

impl<'a> Argument<'a> {
    /// An enumerator, an image, a sampler or an event.
    pub fn named(value: Value<'a>, type_name: &str) -> Self {
        Self { value, ty: SourceType::Named(type_name.to_owned()) }
    }

    pub fn pointer(value: Value<'a>, pointee: SourceType) -> Self {
        let space = Space::with_number(value.ty().address_space().unwrap_or(0));
        let pointer = Pointer { space, is_const: false, is_volatile: false, pointee };
        Self { value, ty: SourceType::Pointer(Box::new(pointer)) }
    }
}

pub fn size_type(builder: &Builder) -> Numeric {
    let is_wide = Target::of(&builder.module()).pointer_bits() == 64;
    (if is_wide { Scalar::ULong } else { Scalar::UInt }).with_lanes(1)
}

/// Calls a builtin that gives a number.
pub fn call<'a>(builder: &'a Builder<'a>, name: &str, arguments: &[Argument<'a>]) -> Outcome<Expr<'a>> {
    let ty = result_type(name, arguments)?.as_numeric().unwrap_or_else(|| size_type(builder));
    Ok(Expr::new(builder, call_unchecked(builder, name, arguments, ty.ir_type(builder.context())), ty))
}

/// Calls a builtin that gives nothing.
pub fn perform<'a>(builder: &Builder<'a>, name: &str, arguments: &[Argument<'a>]) -> Outcome<()> {
    result_type(name, arguments)?;
    call_unchecked(builder, name, arguments, Type::void(builder.context()));
    Ok(())
}

/// Fails unless the overload is one that the plugin can lower.
pub fn result_type(name: &str, arguments: &[Argument]) -> Outcome<SourceType> {
    let signature = signature_of(name, arguments);
    catalogue::result_type(&signature).ok_or_else(|| format!("OpenCL C has no {signature}"))
}

/// Calls any builtin, even one that only a runtime can supply.
pub fn call_unchecked<'a>(
    builder: &Builder<'a>,
    name: &str,
    arguments: &[Argument<'a>],
    result: Type<'a>,
) -> Value<'a> {
    let signature = signature_of(name, arguments);
    let symbol = signature.mangle();
    // A program may define `sin` by SPIR-V's instruction, which must not then call that definition.
    if let Some(own) = builder.module().symbol(&symbol).filter(|own| !own.is_declaration())
        && !catalogue::belongs_to_runtime(name)
    {
        own.set_name(format!("{symbol}.own"));
    }
    let values = Vec::from_iter(arguments.iter().map(|argument| argument.value));
    builder.call_external(&symbol, result, &values, |declaration| describe(declaration, &signature)).value()
}

fn signature_of(name: &str, arguments: &[Argument]) -> Signature {
    let parameters = arguments.iter().map(|argument| argument.ty.clone()).collect();
    Signature { name: name.to_owned(), parameters }
}

fn describe(declaration: Function, signature: &Signature) {
    let name = signature.name.as_str();
    let takes_pointer = signature.parameters.iter().any(|ty| matches!(ty, SourceType::Pointer(_)));
    let memory = if name.starts_with("read_image") || name.starts_with("vload") {
        Some(Memory::Read)
    } else if takes_pointer || catalogue::may_synchronize(name) || name.starts_with("write_image") {
        None
    } else {
        Some(Memory::None)
    };
    Effects { flags: &["convergent", "nounwind", "willreturn"], memory }.give_to(declaration);
    for (index, parameter) in (0..).zip(&signature.parameters) {
        if let Some(Numeric { scalar, lanes: 1 }) = parameter.as_numeric()
            && scalar.is_integer()
            && scalar.bits() < 32
        {
            declaration.add_parameter_flag(index, if scalar.is_signed_int() { "signext" } else { "zeroext" });
        }
    }
}
