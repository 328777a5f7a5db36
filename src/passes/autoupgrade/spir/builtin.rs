//! A function with a SPIR-era name: what it is called today, and how its arguments have changed.
//!
//! Besides the mangling, three things differ. Images and pipes now have their access qualifier in the name,
//! a sampler is a pointer where it was an `i32`, and the memory orders have other numbers.

use inkwell::module::Module;

use super::access::Access;
use crate::builtins::catalogue;
use crate::emit::expr::Expr;
use crate::llvm::{AttributeKind, Builder, Call, Convention, Family, Function, ModuleExt, Type};
use crate::signature::{Scalar, Signature, SourceType, spir, split_symbol};

/// The function that clang calls to turn a sampler's bits into a sampler.
const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

/// SPIR mangled `printf`. These are its parameters, without and with `restrict`.
const PRINTF_PARAMETERS: [&str; 2] = ["PKU3AS2cz", "PrKU3AS2cz"];

const MEMORY_ORDER_RELAXED: u32 = 0;
const MEMORY_ORDER_SEQ_CST: u32 = 5;

pub struct OldFunction<'c> {
    pub function: Function<'c>,
    signature: Signature,
    /// The IR index of the first source parameter: 1 after an `sret` parameter, and otherwise 0.
    first_parameter: usize,
    family: Family,
}

impl<'c> OldFunction<'c> {
    /// Returns none unless `function` needs an upgrade. Many old names could also come from C++ or from
    /// current OpenCL C, and those count as old only if the module `is_spir_era`.
    pub fn recognise(function: Function<'c>, is_spir_era: bool, family: Family) -> Option<Self> {
        let symbol = function.name();
        if !symbol.starts_with("_Z") {
            return None;
        }
        let (name, mangled_parameters) = split_symbol(&symbol);
        if name == "printf" && PRINTF_PARAMETERS.contains(&mangled_parameters) {
            let signature = Signature { name: name.to_owned(), parameters: Vec::new() };
            return Some(Self::new(function, signature, family));
        }

        let old = if let Some(signature) = spir::signature_if_legacy(&symbol) {
            Self::new(function, signature, family)
        } else if is_spir_era || mangled_parameters.contains("ocl_") {
            let candidate = Self::new(function, Signature::demangle_spir(&symbol)?, family);
            let is_builtin = catalogue::is_builtin(name) || is_address_space_cast(name);
            let is_old =
                is_spir_era || candidate.takes_integer_sampler() || demangles_with_two_images(&symbol);
            if !is_builtin || !is_old {
                return None;
            }
            candidate
        } else {
            return None;
        };

        let is_up_to_date = old.differs_only_in_name() && old.current_name() == symbol;
        let lacks_parameters =
            function.parameters().count() < old.first_parameter + old.signature.parameters.len();
        if is_up_to_date || lacks_parameters { None } else { Some(old) }
    }

    fn new(function: Function<'c>, signature: Signature, family: Family) -> Self {
        let has_sret = function.has_parameter_attribute(0, AttributeKind::named("sret"));
        Self { function, signature, family, first_parameter: usize::from(has_sret) }
    }

    /// Each source parameter's IR index and source type.
    fn parameters(&self) -> impl Iterator<Item = (usize, &SourceType)> {
        (self.first_parameter..).zip(&self.signature.parameters)
    }

    /// The IR indices of the parameters that have the source type `type_name`, and are passed as an `i32`.
    fn i32_parameters(&self, type_name: &str) -> Vec<usize> {
        let ir_types = &self.function.value_type().parts()[1..];
        let i32_type = Type::int(self.function.ty().context(), 32);
        let mut indices = Vec::new();
        for (index, source_type) in self.parameters() {
            if spir::is_named(source_type, type_name) && ir_types.get(index) == Some(&i32_type) {
                indices.push(index);
            }
        }
        indices
    }

    fn integer_samplers(&self) -> Vec<usize> {
        self.i32_parameters("ocl_sampler")
    }

    fn takes_integer_sampler(&self) -> bool {
        !self.integer_samplers().is_empty()
    }

    /// Only those of atomic builtins. A user's function passes the number on to one, and it is
    /// converted there.
    fn memory_orders(&self) -> Vec<usize> {
        if self.signature.name.starts_with("atomic_") {
            self.i32_parameters("memory_order")
        } else {
            Vec::new()
        }
    }

    /// Whether one new name serves all calls, and their arguments stay as they are.
    pub fn differs_only_in_name(&self) -> bool {
        let has_qualifier = |ty: &SourceType| spir::image_stem(ty).is_some() || spir::is_pipe(ty);
        !self.signature.parameters.iter().any(has_qualifier)
            && !self.takes_integer_sampler()
            && self.memory_orders().is_empty()
    }

    /// Today's name, where nothing is known of the arguments.
    pub fn current_name(&self) -> String {
        self.current_name_for(|_| None)
    }

    /// Today's name for one call. `qualifier_of` gives an argument's access qualifier, if that is known.
    pub fn current_name_for(&self, qualifier_of: impl Fn(usize) -> Option<Access>) -> String {
        let name = self.signature.name.as_str();
        let parameter_count = self.signature.parameters.len();
        let suffix_of = |index| self.choose_access(qualifier_of(index)).suffix();

        // Today's clang does not mangle `printf`, the pipe builtins or the address space casts.
        if name == "printf" && parameter_count == 0 {
            return name.to_owned();
        }
        if self.has_pipe_builtin_parameters() {
            if matches!(name, "read_pipe" | "write_pipe") {
                // The suffix counts the arguments in the source, which lack the packet's size and alignment.
                return format!("__{name}_{}", parameter_count - 2);
            }
            if name.starts_with("get_pipe_") {
                return format!("__{name}_{}", suffix_of(self.first_parameter));
            }
            if catalogue::is_builtin(&format!("__{name}")) {
                return format!("__{name}");
            }
        }
        if is_address_space_cast(name) {
            return format!("__{name}");
        }

        let mut parameters = Vec::new();
        for (index, ty) in self.parameters() {
            parameters.push(match spir::image_stem(ty) {
                Some(image) => SourceType::Named(format!("{image}_{}", suffix_of(index))),
                None if spir::is_pipe(ty) => SourceType::Named("ocl_pipe".to_owned()),
                None => ty.clone(),
            });
        }
        Signature { name: name.to_owned(), parameters }.mangle()
    }

    /// A pipe builtin starts with the pipe, and ends with the size and the alignment of a packet.
    fn has_pipe_builtin_parameters(&self) -> bool {
        let parameters = &self.signature.parameters;
        let uint = SourceType::Numeric(Scalar::UInt.with_lanes(1));
        parameters.first().is_some_and(spir::is_pipe) && parameters.ends_with(&[uint.clone(), uint])
    }

    /// Picks an overload that exists: `write_imagef` has none for `read_only`, `read_imagef` has none for
    /// `write_only`, and a builtin with a sampler has none for `read_write`.
    fn choose_access(&self, of_argument: Option<Access>) -> Access {
        let name = &self.signature.name;
        if of_argument == Some(Access::ReadWrite) && !self.takes_integer_sampler() {
            Access::ReadWrite
        } else if name.contains("write") {
            Access::WriteOnly
        } else if name.contains("read") {
            Access::ReadOnly
        } else {
            of_argument.unwrap_or(Access::ReadOnly)
        }
    }

    /// Today's function type, in which samplers are pointers.
    pub fn current_type(&self, module: &Module<'c>) -> Type<'c> {
        let old_type = self.function.value_type();
        if old_type.is_variadic() {
            return old_type;
        }
        let mut parameters = old_type.parts();
        let result = parameters.remove(0);
        for index in self.integer_samplers() {
            parameters[index] = self.sampler_type(module);
        }
        result.function(&parameters)
    }

    /// The type of the module's own samplers if it has any, and otherwise a pointer to constant memory.
    fn sampler_type(&self, module: &Module<'c>) -> Type<'c> {
        if let Some(initializer) = module.symbol(SAMPLER_INITIALIZER).and_then(|symbol| symbol.as_function())
        {
            return initializer.value_type().parts()[0];
        }
        let address_space = match self.family {
            // The libraries that run SPIR on a CPU take a pointer to global memory.
            Family::Cpu if self.function.convention() == Convention::SPIR_FUNC => 1,
            Family::Cpu => 0,
            Family::Spir => 2,
            Family::Nvptx | Family::Amdgpu => 4,
        };
        Type::pointer(module.get_context(), address_space)
    }

    /// Replaces the samplers and memory orders that `call` passes with today's.
    pub fn convert_arguments(&self, module: &Module<'c>, call: Call<'c>) {
        let builder = Builder::before(call.value());
        let arguments = call.arguments();
        for index in self.integer_samplers() {
            let sampler_type = self.sampler_type(module);
            let sampler =
                builder.call_external(SAMPLER_INITIALIZER, sampler_type, &[arguments[index]], |new| {
                    new.set_convention(self.function.convention());
                });
            call.set_operand(index, sampler.value());
        }
        // SPIR numbers the orders 0 to 4, and today's clang numbers them 0 and 2 to 5. Compilers of both
        // kinds have used the old names, so a number other than 0 is ambiguous. `seq_cst` is right for any.
        for index in self.memory_orders() {
            let order = Expr::from_ir(&builder, arguments[index]);
            let relaxed = order.like(MEMORY_ORDER_RELAXED);
            let new_order = order.eq(relaxed).select(relaxed, MEMORY_ORDER_SEQ_CST);
            call.set_operand(index, builder.adopt(new_order.value));
        }
    }
}

fn is_address_space_cast(name: &str) -> bool {
    matches!(name, "to_global" | "to_local" | "to_private")
}

/// Detects the names of clang 3.9, which spelt images as today but did not count them as substitutions.
/// By today's rules a later substitution in such a name refers to the image, and no builtin takes two images.
fn demangles_with_two_images(symbol: &str) -> bool {
    let Some(signature) = Signature::demangle(symbol) else { return false };
    let is_image = |ty: &&SourceType| matches!(ty, SourceType::Named(name) if name.starts_with("ocl_image"));
    signature.parameters.iter().filter(is_image).count() > 1
}
