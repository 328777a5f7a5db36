//! Writes cases as a program for a device, in the format that `test/devices/suite.py` describes.
//!
//! One kernel serves a whole batch, because a runtime takes long to compile each. A work-item runs one sample.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::Options;
use crate::case::{BUFFERS, Case};
use crate::expect::Expect;
use crate::trial::Trial;
use crate::types::Ty;

/// A case may set its pointer back by so many elements, and must stay inside a copy of its operand.
const LEAD: usize = 16;

pub fn write(cases: &[Case], number: usize, folder: &Path, options: &Options) -> Result<()> {
    let name = format!("conformance-{number}");
    let source = folder.join(format!("{name}.cl"));
    std::fs::write(&source, kernel(cases)?)?;
    let flags = [&["-cl-std=CL1.2"], cases[0].flags].concat();
    let extensions = Vec::from_iter(cases[0].needs_fp16().then_some("cl_khr_fp16"));
    let launches = Vec::from_iter(cases.iter().enumerate().map(|(index, case)| launch(case, index, options)));
    let program = format!(
        r#"{{"name": {name:?}, "source": {source:?}, "flags": {flags:?}, "extensions": {extensions:?},
        "is_separable": true, "launches": [{}]}}"#,
        launches.join(",\n")
    );
    Ok(std::fs::write(folder.join(format!("{name}.json")), program)?)
}

fn kernel(cases: &[Case]) -> Result<String> {
    let space = |index| if index == 0 && cases[0].reads_constant_memory() { "constant" } else { "global" };
    let parameters = Vec::from_iter((0..BUFFERS).map(|index| format!("{} uchar *p{index}", space(index))));
    let parameters = parameters.join(", ");
    let arguments = Vec::from_iter((0..BUFFERS).map(|index| format!("p{index}"))).join(", ");

    let mut text =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define PLACE(pointer) placed\n".to_owned();
    let mut calls = String::new();
    for (index, case) in cases.iter().enumerate() {
        writeln!(text, "#ifndef OMIT_{index}")?;
        writeln!(text, "__attribute__((noinline))")?;
        writeln!(text, "static void case_{index}(size_t i, local long16 *scratch, {parameters}) {{")?;
        writeln!(text, "{}}}\n#endif", body(case)?)?;
        writeln!(calls, "#ifndef OMIT_{index}")?;
        writeln!(calls, "  if (number == {index}) case_{index}(i, scratch, {arguments});\n#endif")?;
    }
    writeln!(text, "kernel void run(uint number, {parameters}) {{")?;
    writeln!(text, "  local long16 scratch[4];\n  size_t i = get_global_id(0);\n{calls}}}")?;
    Ok(text)
}

/// A device's address spaces are apart, so an operand for private or local memory is copied there and back.
fn body(case: &Case) -> Result<String> {
    let Some((operand, space)) = case.placed else { return Ok(case.statements(None)?) };
    let ty = case.operands().nth(operand).expect("the case has the operand that it places");
    let (element, count) = (ty.scalar.integer(false), ty.stride());
    let buffer = if space == "constant" { "constant" } else { "global" };
    let home = format!("    {buffer} {element} *home = ({buffer} {element} *)p{operand} + i * {count};\n");
    let statements = case.statements(Some(operand))?;
    let storage = match space {
        "private" => format!("{element} storage[{LEAD} + {count}] __attribute__((aligned(128)));"),
        "local" => format!("local {element} *storage = (local {element} *)scratch;"),
        _ => return Ok(format!("{home}    {buffer} {element} *placed = home;\n{statements}")),
    };
    let each = format!("    for (int j = 0; j < {count}; j++)");
    Ok(format!(
        "{home}    {storage}\n    {space} {element} *placed = storage + {LEAD};\n\
         {each} placed[j] = home[j];\n{statements}{each} home[j] = placed[j];\n"
    ))
}

fn launch(case: &Case, index: usize, options: &Options) -> String {
    let trial = Trial::new(case, options);
    let mut arguments = vec![argument("uint", 4, &(index as u32).to_le_bytes(), &[])];
    let mut first_lane = 0;
    for (position, (ty, bytes)) in case.operands().zip(trial.buffers()).enumerate() {
        let mut allowed = Vec::new();
        if position >= case.inputs.len() {
            for sample in &trial.expected {
                allowed.extend(sample[first_lane..][..ty.lanes].iter().map(|expect| allowance(expect, ty)));
                allowed.extend((ty.lanes..ty.stride()).map(|_| "null".to_owned()));
            }
            first_lane += ty.lanes;
        }
        arguments.push(argument("buffer", ty.scalar.bits() / 8, &bytes, &allowed));
    }
    arguments.resize(1 + BUFFERS, argument("buffer", 1, &[0], &[]));
    let name = format!("{case}: {}", case.code.replace("\n    ", " "));
    format!(
        r#"{{"name": {name:?}, "kernel": "run", "range": [1, {}, 1, 1, 1, 1, 1, 0, 0, 0], "arguments": [{}]}}"#,
        trial.samples,
        arguments.join(", ")
    )
}

fn argument(ty: &str, element_size: u32, bytes: &[u8], allowed: &[String]) -> String {
    let mut hex = String::new();
    for byte in bytes {
        _ = write!(hex, "{byte:02x}");
    }
    let allowed = allowed.join(",");
    format!(r#"{{"type": {ty:?}, "element_size": {element_size}, "bytes": "{hex}", "allowed": [{allowed}]}}"#)
}

fn allowance(expect: &Expect, ty: Ty) -> String {
    match &expect.ranges(ty.scalar)[..] {
        _ if matches!(expect, Expect::Any) => "null".to_owned(),
        [[low, high]] if low == high => low.to_string(),
        ranges => format!("{ranges:?}"),
    }
}
