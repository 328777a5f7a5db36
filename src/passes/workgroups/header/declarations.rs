//! The header's text for each kernel: its types, its two functions and its launcher.

use std::collections::{HashMap, HashSet};

use super::names::{Scope, identifier};
use super::parameters::{Kind, Parameter};
use super::types::CType;
use crate::llvm::Function;
use crate::signature::{Numeric, Scalar};

/// What follows a kernel's name in the names of its functions.
const SUFFIXES: [&str; 4] = ["scratch_size", "workgroups", "describe", "launch"];

pub struct Declarations {
    pub text: String,
    names: Scope,
    defined_records: HashSet<String>,
}

/// One kernel's typedefs, by the source's name and the unique name of a record.
type Typedefs = HashMap<(String, String), String>;

impl Declarations {
    pub fn new(kernels: &[Function]) -> Self {
        let mut names = Scope::default();
        for kernel in kernels {
            for suffix in SUFFIXES {
                names.claim(&format!("{}_{suffix}", kernel.name()));
            }
        }
        Self { text: String::new(), names, defined_records: HashSet::new() }
    }

    pub fn add_kernel(&mut self, kernel: Function, parameters: &[Parameter]) {
        let name = kernel.name();
        self.text += &format!("\n/* kernel {name} */\n");

        let (mut typedefs, mut scope) = (Typedefs::new(), Scope::default());
        let (mut declared, mut addresses) = (String::new(), Vec::new());
        for parameter in parameters {
            // The underscore keeps a name apart from keywords, users' macros and the launcher's own names.
            let variable = scope.claim(&format!("{}_", parameter.name));
            declared += &format!(",\n    {}", self.declare(&name, &parameter.kind, &variable, &mut typedefs));
            addresses.push(format!("&{variable}"));
        }
        // ISO C has no empty array.
        let addresses = if addresses.is_empty() { "NULL".to_owned() } else { addresses.join(", ") };

        let required = required_local_size(kernel);
        let is_uniform =
            kernel.string_attribute("uniform-work-group-size").is_some_and(|value| value != "false");
        let needs_whole_groups = u8::from(required.is_some() && is_uniform);
        let [x, y, z] = required.unwrap_or_default();
        self.text += &format!(
            "\
size_t {name}_scratch_size(void *const *args, const ocl_range *range);
void {name}_workgroups(void *const *args, const ocl_range *range, size_t first, size_t count, void *scratch);

static inline ocl_kernel {name}_describe(void) {{
  ocl_kernel kernel = {{{name}_scratch_size, {name}_workgroups, {{{x}, {y}, {z}}}, {needs_whole_groups}}};
  return kernel;
}}

static inline int {name}_launch(
    const ocl_range *range{declared}) {{
  void *args[] = {{{addresses}}};
  return ocl_run({name}_describe(), args, range);
}}
"
        );
    }

    fn declare(&mut self, kernel: &str, kind: &Kind, variable: &str, typedefs: &mut Typedefs) -> String {
        let mut declare = |ty: &CType, variable: &str| match self.name_record(kernel, ty, typedefs) {
            Some(typedef) => format!("{typedef} {variable}"),
            None => ty.declare(variable),
        };
        match kind {
            Kind::Value(ty) => declare(ty, variable),
            Kind::Buffer { qualifiers, element: Some(element) } if has_one_spelling(element) => {
                format!("{qualifiers}{}", declare(element, &format!("*{variable}")))
            }
            Kind::Buffer { qualifiers, element: Some(element) } => {
                format!("{qualifiers}void *{variable} /* {} */", declare(element, "*"))
            }
            Kind::Buffer { qualifiers, element: None } => format!("{qualifiers}void *{variable}"),
            Kind::LocalSize => format!("size_t {variable} /* bytes of local memory */"),
            Kind::Image => format!("const ocl_image *{variable}"),
            Kind::Sampler => format!("uint32_t {variable} /* sampler */"),
        }
    }

    /// If `ty` is a record, defines it and those in it, each with a typedef that starts with the kernel's name.
    fn name_record(&mut self, kernel: &str, ty: &CType, typedefs: &mut Typedefs) -> Option<String> {
        let (name, record) = ty.as_record()?;
        let key = (name.to_owned(), record.unique_name.clone());
        if let Some(typedef) = typedefs.get(&key) {
            return Some(typedef.clone());
        }
        let typedef = self.names.claim(&format!("{kernel}_{}", identifier(name, "unnamed")));
        for field_type in &record.field_types {
            self.name_record(kernel, field_type, typedefs);
        }
        if self.defined_records.insert(record.unique_name.clone()) {
            self.text += &record.definition;
        }
        self.text += &format!("typedef {} {typedef};\n", record.unique_name);
        typedefs.insert(key, typedef.clone());
        Some(typedef)
    }
}

/// Whether every caller would give a buffer of these elements the same type. Callers have their own types for
/// structs, vectors and halves, and two for a `char`, so those buffers are a `void *`, which needs no cast.
fn has_one_spelling(element: &CType) -> bool {
    matches!(element, CType::Numeric(Numeric { scalar, lanes: 1 }) if !matches!(scalar, Scalar::Char | Scalar::Half))
}

fn required_local_size(kernel: Function) -> Option<[u64; 3]> {
    let [x, y, z] = kernel.attachment("reqd_work_group_size")?.operands()[..] else { return None };
    Some([x.as_int()?, y.as_int()?, z.as_int()?])
}
