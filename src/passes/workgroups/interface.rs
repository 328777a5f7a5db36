//! Reads `args` and `range`, the first two parameters of both C functions.

use super::debugging::is_debuggable;
use crate::device::kernels;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Function, Opcode, Target, Type, Value};
use crate::signature::{Numeric, Scalar, Space};

/// What `args[i]` points to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing<'c> {
    /// The value of the kernel's IR parameter: a number, or a pointer to a buffer or an image.
    Value(Type<'c>),
    /// A struct or a union, which the kernel takes by its address.
    Aggregate { ty: Type<'c>, alignment: u32 },
    /// A `uint32_t` of `CLK_` bits, which the kernel takes as a pointer.
    Sampler(Type<'c>),
    /// A `size_t` count of bytes of local memory.
    LocalSize,
}

/// How a kernel is launched.
pub struct Interface<'a, 'c> {
    pub parameters: Vec<Passing<'c>>,
    /// From `reqd_work_group_size`.
    pub required_size: Option<[u64; 3]>,
    pub is_debuggable: bool,
    pub target: Target<'a>,
}

impl<'a, 'c> Interface<'a, 'c> {
    pub fn of(kernel: Function<'c>, target: Target<'a>) -> Self {
        let types = kernels::parameter_strings(kernel, "kernel_arg_base_type");
        let mut parameters = Vec::new();
        // Without clang's metadata, only a pointer's own address space can say that it is `local`.
        let described = kernels::parameters(kernel).unwrap_or_default();
        for (index, ty) in (0..).zip(kernel.parameters().map(Value::ty)) {
            let space = described.get(index as usize).map(|parameter| parameter.space);
            let is_sampler = types.get(index as usize).is_some_and(|name| name == "sampler_t");
            parameters.push(if let Some(ty) = kernel.byval_type(index) {
                let stated = kernel.parameter_alignment(index).unwrap_or(1);
                Passing::Aggregate { ty, alignment: stated.max(target.alignment_of(ty)) }
            } else if space == Some(Space::Local) || ty.address_space() == Some(3) {
                Passing::LocalSize
            } else if is_sampler && ty.address_space().is_some() {
                Passing::Sampler(ty)
            } else {
                Passing::Value(ty)
            });
        }
        let required_size = kernels::attribute_numbers(kernel, "reqd_work_group_size").try_into().ok();
        Self { parameters, required_size, is_debuggable: is_debuggable(kernel), target }
    }

    pub fn size_type(&self) -> Numeric {
        if self.target.pointer_bits() == 64 { Scalar::ULong } else { Scalar::UInt }.with_lanes(1)
    }
}

/// The parameters of the function in which `builder` stands.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub builder: &'a Builder<'a>,
    pub interface: &'a Interface<'a, 'a>,
}

impl<'a> Arguments<'a> {
    pub fn parameter(self, position: usize) -> Value<'a> {
        self.builder.function().parameters().nth(position).expect("the function has that parameter")
    }

    pub fn size(self, value: Value<'a>) -> Expr<'a> {
        Expr::new(self.builder, value, self.interface.size_type())
    }

    /// A constant of type `size_t`, which saturates.
    pub fn constant(self, value: u64) -> Expr<'a> {
        let ty = self.interface.size_type();
        self.size(ty.ir_type(self.builder.context()).const_int(ty.scalar.greatest().min(value.into())))
    }

    /// Word `index` of an array of words as wide as `size_t`.
    fn word(self, array: Value<'a>, index: u64, ty: Type<'a>) -> Value<'a> {
        let word_size = self.interface.size_type().size();
        let address = self.builder.offset_address(array, self.constant(index * u64::from(word_size)).value);
        self.builder.load(ty, address, word_size)
    }

    pub fn dimensions(self) -> Value<'a> {
        self.builder.load(self.builder.int_type(32), self.parameter(1), 4)
    }

    /// One of the three arrays that follow `dimensions` in `ocl_range`.
    fn range_array(self, position: u64) -> [Expr<'a>; 3] {
        let ty = self.constant(0).value.ty();
        [0, 1, 2].map(|axis| self.size(self.word(self.parameter(1), 1 + 3 * position + axis, ty)))
    }

    pub fn global_offset(self) -> [Expr<'a>; 3] {
        self.range_array(0)
    }

    pub fn global_size(self) -> [Expr<'a>; 3] {
        self.range_array(1)
    }

    pub fn local_size(self) -> [Expr<'a>; 3] {
        match self.interface.required_size {
            Some(sizes) => sizes.map(|size| self.constant(size)),
            None => self.range_array(2).map(|size| size.max(1)),
        }
    }

    /// `args[index]`. As for `clSetKernelArg`, it need not be aligned.
    fn address_of(self, index: usize) -> Value<'a> {
        self.word(self.parameter(0), index as u64, Type::pointer(self.builder.context(), 0))
    }

    /// What the kernel gets for parameter `index`, or for a `local` pointer the number of bytes.
    pub fn load(self, index: usize) -> Value<'a> {
        let (builder, address) = (self.builder, self.address_of(index));
        match self.interface.parameters[index] {
            Passing::Value(ty) => builder.load(ty, address, 1),
            Passing::LocalSize => builder.load(self.constant(0).value.ty(), address, 1),
            Passing::Sampler(ty) => {
                builder.cast(Opcode::LLVMIntToPtr, builder.load(builder.int_type(32), address, 1), ty)
            }
            Passing::Aggregate { ty, alignment } => {
                let copy = builder.alloca(ty);
                copy.set_alignment(alignment);
                builder.copy_bytes(copy, address, self.constant(self.interface.target.size_of(ty)).value);
                copy
            }
        }
    }
}
