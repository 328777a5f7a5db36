//! What a kernel's launcher takes for each of its parameters.

use super::from_debug_info::DebugTypes;
use super::from_ir::IrTypes;
use super::layout::Layout;
use super::names::identifier;
use super::types::CType;
use crate::llvm::{Function, Node, Value};
use crate::pass_api::Run;

/// SPIR's number for the `local` address space, which the metadata uses on every target.
const LOCAL: u64 = 3;

pub struct Parameter {
    pub name: String,
    pub kind: Kind,
}

pub enum Kind {
    Value(CType),
    Buffer {
        /// Such as `const `.
        qualifiers: String,
        /// None if it is `void` or unknown.
        element: Option<CType>,
    },
    LocalSize,
    Image,
    Sampler,
}

/// Reads parameters, and converts each type once for all kernels.
pub struct Reader<'a, 'c> {
    debug_types: DebugTypes<'c>,
    ir_types: IrTypes<'a, 'c>,
}

/// A parameter, with clang's `kernel_arg_*` metadata. What is missing is empty.
struct Description<'c> {
    kernel: Function<'c>,
    index: u32,
    value: Value<'c>,
    /// That of a struct, or of a buffer's elements.
    alignment: Option<u64>,
    is_local: bool,
    access: String,
    spelled_type: String,
    base_type: String,
    qualifiers: String,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(run: &'a Run<'a, 'c>) -> Self {
        let pointer_size = u64::from(run.target.pointer_bits() / 8);
        Self { debug_types: DebugTypes::new(pointer_size), ir_types: IrTypes::new(run) }
    }

    pub fn parameters(&mut self, kernel: Function<'c>) -> Vec<Parameter> {
        let list = |kind| kernel.attachment(&format!("kernel_arg_{kind}")).map_or(Vec::new(), Node::operands);
        let [spaces, accesses, types, base_types, qualifiers, names] =
            ["addr_space", "access_qual", "type", "base_type", "type_qual", "name"].map(list);
        let mut parameters = Vec::new();
        for (index, value) in (0..).zip(kernel.parameters()) {
            let text = |list: &[Node]| {
                let bytes = list.get(index as usize).and_then(|node| node.as_string());
                String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned()
            };
            let description = Description {
                kernel,
                index,
                value,
                alignment: kernel.parameter_alignment(index).map(u64::from),
                is_local: spaces.get(index as usize).and_then(|space| space.as_int()) == Some(LOCAL),
                access: text(&accesses),
                spelled_type: text(&types),
                base_type: text(&base_types),
                qualifiers: text(&qualifiers),
            };
            let candidates = [text(&names), kernel.debug_parameter_name(index), value.name()];
            let name = candidates.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
            parameters.push(Parameter {
                name: identifier(name.trim_matches('_'), &format!("arg{index}")),
                kind: self.kind(&description),
            });
        }
        parameters
    }

    fn kind(&mut self, parameter: &Description<'c>) -> Kind {
        let is_pointer = parameter.value.ty().address_space().is_some();
        if !matches!(parameter.access.as_str(), "" | "none") {
            Kind::Image
        } else if parameter.base_type == "sampler_t" {
            Kind::Sampler
        } else if parameter.is_local {
            Kind::LocalSize
        } else if is_pointer && parameter.kernel.byval_type(parameter.index).is_none() {
            self.buffer(parameter)
        } else {
            Kind::Value(self.value_type(parameter))
        }
    }

    fn buffer(&mut self, parameter: &Description<'c>) -> Kind {
        let qualifiers = parameter.qualifiers.split(' ').filter(|word| matches!(*word, "const" | "volatile"));
        let debug_type = parameter.kernel.debug_parameter_type(parameter.index);
        let numeric = parameter.base_type.strip_suffix('*').and_then(parse_numeric);
        // Of the other types only records count, so that debug info never changes the launcher's type.
        let record = || {
            self.debug_types
                .pointee(debug_type?, parameter.alignment)
                .filter(|pointee| pointee.as_record().is_some())
        };
        Kind::Buffer {
            qualifiers: qualifiers.map(|word| format!("{word} ")).collect(),
            element: numeric.or_else(record),
        }
    }

    fn value_type(&mut self, parameter: &Description<'c>) -> CType {
        let ty = parameter.kernel.byval_type(parameter.index).unwrap_or(parameter.value.ty());
        let alignment = parameter.alignment;
        let from_ir = self.ir_types.convert(ty, alignment);
        let debug_type = parameter.kernel.debug_parameter_type(parameter.index);
        let described =
            parse_numeric(&parameter.base_type).or_else(|| self.debug_types.convert(debug_type?, alignment));
        // The IR decides how many bytes the kernel reads.
        match described.filter(|described| described.size() == from_ir.size()).unwrap_or(from_ir) {
            CType::Record { name, record } => {
                let spelled =
                    parameter.spelled_type.trim_start_matches("struct ").trim_start_matches("union ");
                CType::Record { name: identifier(spelled, &name), record }
            }
            // C would pass a pointer instead.
            array @ CType::Array { .. } => Layout::opaque("array".to_owned(), array.size())
                .define(alignment.unwrap_or(array.alignment())),
            plain => plain,
        }
    }
}

/// Reads `uint`, clang's `uint __attribute__((ext_vector_type(4)))` or SPIR's `uint4`.
fn parse_numeric(name: &str) -> Option<CType> {
    let name = name.trim_end_matches(')').replace(" __attribute__((ext_vector_type(", "");
    let scalar_name = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let scalar = CType::scalar_named(scalar_name)?;
    match &name[scalar_name.len()..] {
        "" => Some(scalar),
        lanes => scalar.vector(lanes.parse().ok()?),
    }
}
