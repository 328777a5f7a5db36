//! What one function with a SPIR-era name is called today, and how its arguments differ.

use inkwell::IntPredicate;
use inkwell::module::Module;

use super::access::Access;
use crate::builtins::catalogue;
use crate::llvm::{AttributeKind, Builder, Call, Convention, Family, Function, ModuleExt, Type};
use crate::signature::{Scalar, Signature, SourceType, spir, split_symbol};

const MAKE_SAMPLER: &str = "__translate_sampler_initializer";

pub struct OldFunction<'c> {
    pub function: Function<'c>,
    signature: Signature,
    /// The IR parameters before the first of the source: an `sret` or none.
    hidden: usize,
    family: Family,
}

impl<'c> OldFunction<'c> {
    /// Many old names could also be C++ or current OpenCL C. Only `is_spir_era` settles those.
    pub fn recognise(function: Function<'c>, is_spir_era: bool, family: Family) -> Option<Self> {
        if !function.raw_name().starts_with(b"_Z") {
            return None;
        }
        let symbol = function.name();
        let (name, parameters) = split_symbol(&symbol);
        let with = |signature| Self {
            function,
            signature,
            family,
            hidden: function.has_parameter_attribute(0, AttributeKind::named("sret")).into(),
        };
        if name == "printf" && ["PKU3AS2cz", "PrKU3AS2cz"].contains(&parameters) {
            return Some(with(Signature { name: name.to_owned(), parameters: Vec::new() }));
        }
        let old = match spir::unmistakable(&symbol) {
            Some(signature) => with(signature),
            None if is_spir_era || parameters.contains("ocl_") => {
                let old = with(Signature::demangle_spir(&symbol)?);
                let is_builtin = catalogue::is_builtin(name) || is_space_cast(name);
                let is_old =
                    is_spir_era || old.samplers().next().is_some() || misreads_as_two_images(&symbol);
                Some(old).filter(|_| is_builtin && is_old)?
            }
            None => return None,
        };
        let is_current = old.differs_only_in_name() && old.current_name(|_| None) == symbol;
        (!is_current && function.parameters().count() >= old.hidden + old.signature.parameters.len())
            .then_some(old)
    }

    /// The IR positions of the parameters whose source type passes `test`.
    fn operands(&self, test: impl Fn(&SourceType) -> bool) -> impl Iterator<Item = usize> {
        (self.hidden..)
            .zip(&self.signature.parameters)
            .filter(move |(_, ty)| test(ty))
            .map(|(operand, _)| operand)
    }

    /// Those of the type `name` that are passed as an `i32`.
    fn integers(&self, name: &'static str) -> impl Iterator<Item = usize> {
        let types = self.function.value_type().parts();
        let int = Type::int(self.function.ty().context(), 32);
        self.operands(move |ty| spir::is_named(ty, name))
            .filter(move |operand| types.get(operand + 1) == Some(&int))
    }

    fn samplers(&self) -> impl Iterator<Item = usize> {
        self.integers("ocl_sampler")
    }

    fn memory_orders(&self) -> impl Iterator<Item = usize> {
        // A function of the user's hands the number on to a builtin, and it is converted there.
        self.integers("memory_order").filter(|_| self.signature.name.starts_with("atomic_"))
    }

    pub fn differs_only_in_name(&self) -> bool {
        let needs_mode = |ty: &SourceType| spir::image_stem(ty).is_some() || spir::is_pipe(ty);
        self.operands(needs_mode).chain(self.samplers()).chain(self.memory_orders()).next().is_none()
    }

    /// `traced` gives the access mode of an operand, where that is known.
    pub fn current_name(&self, traced: impl Fn(usize) -> Option<Access>) -> String {
        let Signature { name, parameters } = &self.signature;
        let access = |operand| match traced(operand) {
            Some(Access::ReadWrite) if self.samplers().next().is_none() => Access::ReadWrite,
            _ if name.contains("write") => Access::WriteOnly,
            _ if name.contains("read") => Access::ReadOnly,
            mode => mode.unwrap_or(Access::ReadOnly),
        };
        // Each builtin on a pipe ends with the size and alignment of a packet.
        let size = SourceType::Numeric(Scalar::UInt.with_lanes(1));
        let is_on_pipe =
            parameters.first().is_some_and(spir::is_pipe) && parameters.ends_with(&[size.clone(), size]);
        match name.as_str() {
            "printf" if parameters.is_empty() => name.clone(),
            "read_pipe" | "write_pipe" if is_on_pipe => format!("__{name}_{}", parameters.len() - 2),
            _ if is_on_pipe && name.starts_with("get_pipe_") => {
                format!("__{name}_{}", access(self.hidden).suffix())
            }
            _ if is_on_pipe && catalogue::is_builtin(&format!("__{name}")) || is_space_cast(name) => {
                format!("__{name}")
            }
            _ => {
                let with_mode = |(operand, ty): (usize, &SourceType)| match spir::image_stem(ty) {
                    Some(stem) => SourceType::Named(format!("{stem}_{}", access(operand).suffix())),
                    None if spir::is_pipe(ty) => SourceType::Named("ocl_pipe".to_owned()),
                    None => ty.clone(),
                };
                Signature {
                    name: name.clone(),
                    parameters: (self.hidden..).zip(parameters).map(with_mode).collect(),
                }
                .mangle()
            }
        }
    }

    pub fn current_type(&self, module: &Module<'c>) -> Type<'c> {
        let mut types = self.function.value_type().parts();
        self.samplers().for_each(|operand| types[operand + 1] = self.sampler_type(module));
        if self.function.value_type().is_variadic() {
            self.function.value_type()
        } else {
            types[0].function(&types[1..])
        }
    }

    /// A pointer to constant memory, unless the module makes its samplers in another way already.
    fn sampler_type(&self, module: &Module<'c>) -> Type<'c> {
        let space = match self.family {
            // The libraries that run SPIR on a CPU take a pointer to global memory.
            Family::Cpu => u32::from(self.function.convention() == Convention::SPIR_FUNC),
            Family::Spir => 2,
            Family::Nvptx | Family::Amdgpu => 4,
        };
        match module.symbol(MAKE_SAMPLER).and_then(|symbol| symbol.as_function()) {
            Some(maker) => maker.value_type().parts()[0],
            None => Type::pointer(module.get_context(), space),
        }
    }

    pub fn convert_arguments(&self, module: &Module<'c>, call: Call<'c>) {
        let (b, arguments) = (Builder::before(call.value()), call.arguments());
        for operand in self.samplers() {
            let sampler =
                b.call_external(MAKE_SAMPLER, self.sampler_type(module), &[arguments[operand]], |new| {
                    new.set_convention(self.function.convention());
                });
            call.set_operand(operand, sampler.value());
        }
        // SPIR numbers the orders 0 to 4, and today's clang 0 and 2 to 5. Producers of both numberings
        // have used the old names, and only `relaxed` and the strongest order are right under either.
        for operand in self.memory_orders() {
            let (relaxed, sequential) = (b.i32(0), b.i32(5));
            call.set_operand(
                operand,
                b.select(b.icmp(IntPredicate::EQ, arguments[operand], relaxed), relaxed, sequential),
            );
        }
    }
}

fn is_space_cast(name: &str) -> bool {
    matches!(name, "to_global" | "to_local" | "to_private")
}

/// clang 3.9 named images as today, but did not count them as substitutions.
fn misreads_as_two_images(symbol: &str) -> bool {
    let is_image = |ty: &&SourceType| matches!(ty, SourceType::Named(name) if name.starts_with("ocl_image"));
    Signature::demangle(symbol)
        .is_some_and(|signature| signature.parameters.iter().filter(is_image).count() > 1)
}
