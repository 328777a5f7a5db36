//! The intrinsics that still exist, but under another name or with other types for the same registers.
//!
//! Their calls go to the successor, with a cast for each operand and for the result where the types differ.

use inkwell::context::ContextRef;

use crate::llvm::{Builder, Call, Type, Value, legacy};

/// Old names and today's, without `llvm.`.
const NEW_NAMES: [(&str, &str); 8] = [
    ("frameescape", "localescape"),
    ("framerecover", "localrecover"),
    ("bitset.test", "type.test"),
    ("x86.sse42.crc32.8", "x86.sse42.crc32.32.8"),
    ("x86.sse42.crc32.16", "x86.sse42.crc32.32.16"),
    ("x86.sse42.crc32.32", "x86.sse42.crc32.32.32"),
    ("x86.sse42.crc32.64", "x86.sse42.crc32.64.64"),
    ("x86.sse42.crc64.64", "x86.sse42.crc32.64.64"),
];

/// Today's intrinsic that takes the place of an old one.
pub struct Successor<'c> {
    pub name: String,
    pub ty: Type<'c>,
}

impl<'c> Successor<'c> {
    /// `old_name` lacks `llvm.`. The successor may have the same name.
    pub fn find(context: ContextRef<'c>, old_name: &str) -> Option<Self> {
        let name = if let Some((_, new_name)) = NEW_NAMES.iter().find(|(listed, _)| *listed == old_name) {
            format!("llvm.{new_name}")
        } else if let Some(register) = old_name.strip_prefix("ptx.read.") {
            format!("llvm.nvvm.read.ptx.sreg.{register}")
        } else {
            format!("llvm.{old_name}")
        };
        let ty = legacy::intrinsic_type(context, &name)?;
        Some(Self { name, ty })
    }

    /// Whether casts can turn a call with the function type `old` into a call to this intrinsic.
    pub fn accepts(&self, old: Type) -> bool {
        let old_types = old.parts();
        let new_types = self.ty.parts();
        if old_types.len() != new_types.len() || old.is_variadic() != self.ty.is_variadic() {
            return false;
        }
        old_types.into_iter().zip(new_types).all(|(old, new)| old == new || self.is_same_register(old, new))
    }

    /// Whether two types of an operand, or of the result, are old and new ways to describe one register.
    fn is_same_register(&self, old: Type, new: Type) -> bool {
        if self.name.starts_with("llvm.x86.avx.mask") {
            // The masks of these loads and stores were floating-point vectors, and are now integer vectors.
            old.lanes().is_some() && old.bits() == new.bits()
        } else if self.name.starts_with("llvm.x86.") {
            let old_bits = legacy::register_bits(old);
            old_bits.is_some() && old_bits == legacy::register_bits(new)
        } else {
            // PTX 1.x had special registers of 16 bits.
            self.name.contains(".sreg.") && old.is_int() && old.lanes().is_none() && old.bits() == 16
        }
    }
}

/// Calls the intrinsic `name` with the arguments of `old_call`. Returns the result in the old type,
/// unless void.
pub fn replace_call<'c>(builder: &Builder<'c>, name: &str, old_call: Call<'c>) -> Option<Value<'c>> {
    let result = call_with_bitcasts(builder, name, old_call.arguments());
    let old_type = old_call.ty();
    if old_type.is_void() {
        None
    } else if old_type.is_int() && old_type.lanes().is_none() {
        Some(builder.resize(result, old_type, false))
    } else {
        Some(builder.bitcast(result, old_type))
    }
}

/// Calls the intrinsic `name`, after a bitcast of each argument to the type that the parameter has today.
pub fn call_with_bitcasts<'c>(builder: &Builder<'c>, name: &str, mut arguments: Vec<Value<'c>>) -> Value<'c> {
    let ty = legacy::intrinsic_type(builder.context(), name).expect("the intrinsic was looked up before");
    for (argument, &parameter_type) in arguments.iter_mut().zip(&ty.parts()[1..]) {
        *argument = builder.bitcast(*argument, parameter_type);
    }
    builder.intrinsic(name, &[], &arguments)
}
