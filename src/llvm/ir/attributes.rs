//! The attributes of functions and calls.

use inkwell::attributes::{Attribute, AttributeLoc};

use crate::llvm::{Call, Function, Value, ffi};

/// The argument of a `memory` attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    None,
    Read,
    ReadWrite,
}

impl Memory {
    fn of(function_or_call: Value) -> Self {
        if ffi::ocl_may_write(function_or_call) {
            Self::ReadWrite
        } else if ffi::ocl_may_read(function_or_call) {
            Self::Read
        } else {
            Self::None
        }
    }

    fn give_to(self, function_or_call: Value) {
        let (reads, writes) = (self != Self::None, self == Self::ReadWrite);
        ffi::ocl_set_memory_effects(function_or_call, reads, writes);
    }
}

/// A function's attributes.
#[derive(Clone, Copy)]
pub struct Effects {
    /// Attributes that take no argument, such as `nounwind`.
    pub flags: &'static [&'static str],
    pub memory: Option<Memory>,
}

impl Effects {
    pub const PURE: Self = Self { flags: &["nounwind", "willreturn"], memory: Some(Memory::None) };
    pub const READS: Self = Self { memory: Some(Memory::Read), ..Self::PURE };
    /// Touches any memory.
    pub const OPAQUE: Self = Self { flags: &["nounwind"], memory: None };
    /// Waits for other threads, so it must not be copied into branches.
    pub const CONVERGENT: Self = Self { flags: &["convergent", "nounwind"], memory: None };

    pub fn give_to(self, function: Function) {
        for flag in self.flags {
            function.add_flag(flag);
        }
        if let Some(memory) = self.memory {
            function.set_memory(memory);
        }
    }
}

/// One of the attributes that LLVM knows, such as `sret`, whatever its argument.
#[derive(Clone, Copy)]
pub struct AttributeKind(pub(in crate::llvm) u32);

impl AttributeKind {
    /// Compares `name` with each name in turn, so keep the result for use in a loop.
    pub fn named(name: &str) -> Self {
        let kind = Attribute::get_named_enum_kind_id(name);
        assert!(kind != 0, "this LLVM has no attribute {name}");
        Self(kind)
    }
}

/// The attribute `name`, which takes no argument.
fn flag(holder: Value, name: &str) -> Attribute {
    let kind = AttributeKind::named(name).0;
    assert!(ffi::ocl_is_flag_attribute(kind), "the attribute {name} takes an argument");
    holder.ty().context().create_enum_attribute(kind, 0)
}

/// The attributes that decide which instructions a function may use, and how it takes vectors.
const TARGET_ATTRIBUTES: [&str; 7] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "min-legal-vector-width",
    "prefer-vector-width",
];

impl Function<'_> {
    pub fn target_attributes(self) -> Vec<(&'static str, String)> {
        TARGET_ATTRIBUTES.into_iter().filter_map(|key| Some((key, self.string_attribute(key)?))).collect()
    }

    /// Gives this function the processor and features of `model`.
    pub fn inherit_target_from(self, model: Function) {
        self.set_target_attributes(&model.target_attributes());
    }

    pub fn set_target_attributes(self, attributes: &[(&str, String)]) {
        for key in TARGET_ATTRIBUTES {
            self.inkwell().remove_string_attribute(AttributeLoc::Function, key);
        }
        for (key, value) in attributes {
            self.set_string_attribute(key, value);
        }
    }

    pub fn memory(self) -> Memory {
        Memory::of(self.value())
    }

    pub fn set_memory(self, memory: Memory) {
        memory.give_to(self.value());
    }

    pub fn has_flag(self, name: &str) -> bool {
        self.inkwell().get_enum_attribute(AttributeLoc::Function, AttributeKind::named(name).0).is_some()
    }

    /// Returns whether it is new.
    pub fn add_flag(self, name: &str) -> bool {
        let is_new = !self.has_flag(name);
        self.inkwell().add_attribute(AttributeLoc::Function, flag(self.value(), name));
        is_new
    }

    pub fn remove_flag(self, name: &str) {
        self.inkwell().remove_enum_attribute(AttributeLoc::Function, AttributeKind::named(name).0);
    }

    /// Makes the prologue align the stack to a power of two, up to 256.
    pub fn align_stack(self, bytes: u32) {
        assert!(bytes.is_power_of_two() && bytes <= 256);
        let kind = AttributeKind::named("alignstack").0;
        let attribute = self.ty().context().create_enum_attribute(kind, bytes.into());
        self.inkwell().add_attribute(AttributeLoc::Function, attribute);
    }

    pub fn string_attribute(self, key: &str) -> Option<String> {
        let attribute = self.inkwell().get_string_attribute(AttributeLoc::Function, key)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }

    pub fn set_string_attribute(self, key: &str, value: &str) {
        self.inkwell()
            .add_attribute(AttributeLoc::Function, self.ty().context().create_string_attribute(key, value));
    }

    pub fn has_parameter_attribute(self, index: u32, kind: AttributeKind) -> bool {
        self.inkwell().get_enum_attribute(AttributeLoc::Param(index), kind.0).is_some()
    }

    pub fn add_parameter_flag(self, index: u32, name: &str) {
        self.inkwell().add_attribute(AttributeLoc::Param(index), flag(self.value(), name));
    }

    pub fn remove_parameter_attribute(self, index: u32, kind: AttributeKind) {
        self.inkwell().remove_enum_attribute(AttributeLoc::Param(index), kind.0);
    }

    /// Whether both have the same type, calling convention and parameter attributes.
    pub fn has_interface_of(self, other: Self) -> bool {
        let attributes = |function: Self, index| function.inkwell().attributes(AttributeLoc::Param(index));
        self.value_type() == other.value_type()
            && self.convention() == other.convention()
            && (0..self.inkwell().count_params())
                .all(|index| attributes(self, index) == attributes(other, index))
    }
}

impl Call<'_> {
    /// The intersection of the memory effects of the call and of its callee.
    pub fn memory(self) -> Memory {
        Memory::of(self.0)
    }

    pub fn set_memory(self, memory: Memory) {
        memory.give_to(self.0);
    }

    /// Whether the call itself has the attribute, whatever its callee has.
    pub fn has_flag(self, name: &str) -> bool {
        self.call_site().get_enum_attribute(AttributeLoc::Function, AttributeKind::named(name).0).is_some()
    }

    pub fn has_string_attribute(self, key: &str) -> bool {
        self.call_site().get_string_attribute(AttributeLoc::Function, key).is_some()
    }

    pub fn add_string_attribute(self, key: &str, value: &str) {
        let attribute = self.ty().context().create_string_attribute(key, value);
        self.call_site().add_attribute(AttributeLoc::Function, attribute);
    }

    pub fn add_flag(self, name: &str) {
        self.call_site().add_attribute(AttributeLoc::Function, flag(self.0, name));
    }

    /// Returns whether it was there.
    pub fn remove_flag(self, name: &str) -> bool {
        let was_there = self.has_flag(name);
        self.call_site().remove_enum_attribute(AttributeLoc::Function, AttributeKind::named(name).0);
        was_there
    }

    /// The `align` that the call itself gives argument `index`, or 1.
    pub fn argument_alignment(self, index: u32) -> u32 {
        let attribute =
            self.call_site().get_enum_attribute(AttributeLoc::Param(index), AttributeKind::named("align").0);
        attribute.map_or(1, |attribute| attribute.get_enum_value() as u32)
    }

    /// Whether the call or its callee gives argument `index` the attribute.
    pub fn has_argument_attribute(self, index: u32, kind: AttributeKind) -> bool {
        self.call_site().get_enum_attribute(AttributeLoc::Param(index), kind.0).is_some()
            || self.target().is_some_and(|callee| callee.has_parameter_attribute(index, kind))
    }
}
