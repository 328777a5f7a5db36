//! A case is one overload: the OpenCL C that calls it, and its reference.

use std::fmt::{self, Write};

use crate::expect::Expect;
use crate::types::{Lane, Scalar, Ty};

/// The driver passes this many buffers to each case.
pub const BUFFERS: usize = 6;
pub const INPUT_NAMES: [&str; 4] = ["a", "b", "c", "d"];
const OUTPUT_NAMES: [&str; 2] = ["r", "s"];

type Reference = dyn Fn(&[&[Lane]]) -> Vec<Expect> + Send + Sync;
type Restriction = dyn Fn(Lane) -> Lane + Send + Sync;

pub struct Case {
    /// With the element types it names a group, from each of which a sample takes some cases.
    pub name: String,
    pub inputs: Vec<Ty>,
    pub outputs: Vec<Ty>,
    pub code: String,
    /// More arguments for clang, such as `-cl-std=CL3.0`.
    pub flags: &'static [&'static str],
    pub reference: Box<Reference>,
    pub restrictions: Vec<(usize, Box<Restriction>)>,
    /// The operand that the code reaches through [`in_space`], and that address space.
    pub placed: Option<(usize, &'static str)>,
}

impl Case {
    /// `r = name(a, b, ...)`. The reference maps the lanes of each input to every lane of the first
    /// output, followed by those of the second.
    pub fn new(
        name: &str,
        inputs: &[Ty],
        outputs: &[Ty],
        reference: impl Fn(&[&[Lane]]) -> Vec<Expect> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            inputs: inputs.to_vec(),
            outputs: outputs.to_vec(),
            code: format!("r = {name}({});", INPUT_NAMES[..inputs.len()].join(", ")),
            flags: &[],
            reference: Box::new(reference),
            restrictions: Vec::new(),
            placed: None,
        }
    }

    /// The reference maps one lane of each input to that lane of the output. Scalar inputs repeat.
    pub fn lanewise(
        name: &str,
        inputs: &[Ty],
        output: Ty,
        reference: impl Fn(&[Lane]) -> Expect + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, inputs, &[output], move |values| {
            let operands =
                |lane: usize| values.iter().map(|value| value[lane % value.len()]).collect::<Vec<_>>();
            (0..output.lanes).map(|lane| reference(&operands(lane))).collect()
        })
    }

    /// Statements in place of the plain call. They read `a` to `d`, and write `r` and `s`.
    pub fn code(self, code: impl Into<String>) -> Self {
        Self { code: code.into(), ..self }
    }

    pub fn flags(self, flags: &'static [&'static str]) -> Self {
        Self { flags, ..self }
    }

    pub fn place(self, operand: usize, space: &'static str) -> Self {
        Self { placed: Some((operand, space)), ..self }
    }

    /// Maps every lane of an input into the builtin's domain.
    pub fn restrict(mut self, input: usize, map: impl Fn(Lane) -> Lane + Send + Sync + 'static) -> Self {
        self.restrictions.push((input, Box::new(map)));
        self
    }

    pub fn operands(&self) -> impl Iterator<Item = Ty> {
        self.inputs.iter().chain(&self.outputs).copied()
    }

    pub fn reads_constant_memory(&self) -> bool {
        self.placed.is_some_and(|(_, space)| space == "constant")
    }

    /// `vload_half` and its kin need no extension, and neither do the `half_` functions.
    pub fn needs_fp16(&self) -> bool {
        let only_stores_halves = self.name.starts_with('v') && self.name.contains("_half");
        let code_has_halves = self.code.replace("half_", "").contains("half");
        !only_stores_halves && (code_has_halves || self.operands().any(|ty| ty.scalar == Scalar::Half))
    }

    /// Equal for the cases that can share a source file, whichever device it is for.
    pub fn batch_key(&self) -> (&'static [&'static str], bool, bool) {
        (self.flags, self.reads_constant_memory(), self.needs_fp16())
    }

    pub fn group(&self) -> (String, Vec<Scalar>, &'static [&'static str]) {
        (self.name.clone(), self.operands().map(|ty| ty.scalar).collect(), self.flags)
    }

    /// A function that runs the code once for each sample, in a loop that LLVM may vectorise.
    pub fn source(&self, number: usize) -> Result<String, fmt::Error> {
        let buffers: Vec<_> = (0..BUFFERS).map(|index| format!("global void *restrict p{index}")).collect();
        let mut text = format!("void case_{number}(ulong samples, {}) {{\n", buffers.join(", "));
        text += "  for (ulong i = 0; i < samples; i++) {\n";
        Ok(format!("{text}{}  }}\n}}\n", self.statements(None)?))
    }

    /// Runs the code on sample `i` of the buffers. The operand `omitted` is neither read nor written.
    pub fn statements(&self, omitted: Option<usize>) -> Result<String, fmt::Error> {
        let (mut text, mut stores) = (String::new(), String::new());
        let names = INPUT_NAMES[..self.inputs.len()].iter().chain(&OUTPUT_NAMES);
        for (index, (ty, name)) in self.operands().zip(names).enumerate() {
            if omitted == Some(index) {
                continue;
            }
            if ty.is_array {
                writeln!(
                    text,
                    "    global {0} *{name} = (global {0} *)p{index} + i * {1};",
                    ty.scalar, ty.lanes
                )?;
            } else if index < self.inputs.len() {
                writeln!(text, "    {ty} {name} = ((global {ty} *)p{index})[i];")?;
            } else {
                writeln!(text, "    {ty} {name};")?;
                writeln!(stores, "    ((global {ty} *)p{index})[i] = {name};")?;
            }
        }
        Ok(format!("{text}    {}\n{stores}", self.code))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let inputs: Vec<_> = self.inputs.iter().map(Ty::to_string).collect();
        write!(out, "{}({})", self.name, inputs.join(","))?;
        self.flags.iter().try_for_each(|flag| write!(out, " {flag}"))
    }
}

/// The `pointer` to a case's placed operand, as a pointer to `pointee` in another address space. On a CPU
/// that is the same memory, and for a device `PLACE` names a copy.
pub fn in_space(space: &str, pointee: impl fmt::Display, pointer: &str) -> String {
    format!("({space} {pointee} *)PLACE({pointer})")
}
