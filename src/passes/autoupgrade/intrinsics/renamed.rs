//! Intrinsics that live on, under another name or with other types for the same registers.

use crate::llvm::{Builder, Call, Function, Type, Value, legacy};

const NAMES: [(&str, &str); 8] = [
    ("frameescape", "localescape"),
    ("framerecover", "localrecover"),
    ("bitset.test", "type.test"),
    ("x86.sse42.crc32.8", "x86.sse42.crc32.32.8"),
    ("x86.sse42.crc32.16", "x86.sse42.crc32.32.16"),
    ("x86.sse42.crc32.32", "x86.sse42.crc32.32.32"),
    ("x86.sse42.crc32.64", "x86.sse42.crc32.64.64"),
    ("x86.sse42.crc64.64", "x86.sse42.crc32.64.64"),
];

pub struct Successor<'c> {
    pub name: String,
    pub ty: Type<'c>,
}

/// `name` is that of `function`, without `llvm.`.
pub fn successor<'c>(function: Function<'c>, name: &str) -> Option<Successor<'c>> {
    let name = match (NAMES.iter().find(|(old, _)| *old == name), name.strip_prefix("ptx.read.")) {
        (Some((_, new)), _) => format!("llvm.{new}"),
        (_, Some(register)) => format!("llvm.nvvm.read.ptx.sreg.{register}"),
        _ => format!("llvm.{name}"),
    };
    legacy::intrinsic_type(function.ty().context(), &name).map(|ty| Successor { name, ty })
}

impl Successor<'_> {
    pub fn accepts(&self, old: Type) -> bool {
        let is_same_register = |old: Type, new: Type| match self.name.strip_prefix("llvm.x86.") {
            // The masks of these were floating-point vectors.
            Some(name) if name.starts_with("avx.mask") => old.lanes().is_some() && old.bits() == new.bits(),
            Some(_) => {
                legacy::register_bits(old).is_some_and(|bits| legacy::register_bits(new) == Some(bits))
            }
            // PTX 1.x had special registers of 16 bits.
            None => self.name.contains(".sreg.") && old.is_int() && old.lanes().is_none() && old.bits() == 16,
        };
        let (old_parts, new_parts) = (old.parts(), self.ty.parts());
        (old_parts.len(), old.is_variadic()) == (new_parts.len(), self.ty.is_variadic())
            && old_parts.into_iter().zip(new_parts).all(|(old, new)| old == new || is_same_register(old, new))
    }
}

/// Calls the intrinsic `name`, with `arguments` reinterpreted as the types that it has today.
pub fn reinterpreting<'c>(builder: &Builder<'c>, name: &str, mut arguments: Vec<Value<'c>>) -> Value<'c> {
    let ty = legacy::intrinsic_type(builder.context(), name).expect("the intrinsic was looked up before");
    for (argument, &parameter) in arguments.iter_mut().zip(&ty.parts()[1..]) {
        *argument = builder.bitcast(*argument, parameter);
    }
    builder.intrinsic(name, &[], &arguments)
}

pub fn call<'c>(builder: &Builder<'c>, name: &str, old: Call<'c>) -> Option<Value<'c>> {
    let result = reinterpreting(builder, name, old.arguments());
    match old.ty() {
        ty if ty.is_void() => None,
        ty if ty.is_int() && ty.lanes().is_none() => Some(builder.resize(result, ty, false)),
        ty => Some(builder.bitcast(result, ty)),
    }
}
