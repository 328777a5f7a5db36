//! The statements at the top level of a file.

use std::collections::HashMap;

use super::call::Prototype;
use super::instruction::{STAND_INS, is_modifier};
use super::lexer::symbol_name;
use super::output::{Output, is_node_number};
use super::tree::{Node, Nodes, Piece, nodes};
use super::types::Types;
use super::{
    LEGACY_PREFIX, MAX_METADATA_CHAIN, Result, Rewritten, constant, fault, function, global, statement,
};

/// What rewriting one statement needs to know of the others.
#[derive(Default)]
pub struct Survey<'s> {
    pub types: Types<'s>,
    /// Whether the file is from LLVM 3.7 or later, going by its loads and address computations.
    pub has_explicit_types: bool,
    pub has_old_debug_info: bool,
    /// Whether a root of type-based alias analysis has a null parent, which LLVM now rejects.
    pub has_old_alias_root: bool,
    /// Whether a label `1:` is the name that `%"1"` refers to, as it was before LLVM 9.
    pub has_numbers_as_names: bool,
    functions: HashMap<Vec<u8>, Declared<'s>>,
}

struct Declared<'s> {
    result: Vec<Node<'s>>,
    /// The index of the statement that counts. LLVM 2.x let a file declare a function again.
    statement: usize,
}

impl<'s> Survey<'s> {
    pub fn result_of(&self, callee: &str) -> Option<&[Node<'s>]> {
        let declared = callee.starts_with('@').then(|| self.functions.get(&symbol_name(callee))).flatten()?;
        Some(&declared.result)
    }

    fn note_function(&mut self, index: usize, prototype: &Prototype<'_, 's>) {
        let name = symbol_name(prototype.callee.word(0));
        if prototype.prefix.word(0) == "define" || !self.functions.contains_key(&name) {
            self.functions.insert(name, Declared { result: prototype.ty.to_vec(), statement: index });
        }
    }

    fn is_repeated(&self, index: usize, prototype: &Prototype) -> bool {
        let name = symbol_name(prototype.callee.word(0));
        prototype.prefix.word(0) == "declare" && !name.is_empty() && self.functions[&name].statement != index
    }
}

/// Whether `test` holds for the nodes from some place on, at any depth.
fn anywhere(nodes: &[Node], test: &impl Fn(&[Node]) -> bool) -> bool {
    (0..nodes.len()).any(|index| test(&nodes[index..]) || anywhere(nodes[index].items(), test))
}

fn has_explicit_type(nodes: &[Node]) -> bool {
    let operands = || match nodes.skip(nodes.span(1, is_modifier)) {
        [group, ..] if group.is("(") => group.items(),
        operands => operands,
    };
    matches!(nodes.word(0), "load" | "getelementptr") && operands().word(1) == ","
}

fn is_old_alias_root(nodes: &[Node]) -> bool {
    let operands = nodes.get(1).filter(|_| nodes.word(0) == "!").map_or(&[][..], Node::items);
    let operands = operands.skip(usize::from(operands.word(0) == "metadata"));
    operands.word(0).starts_with("!\"") && operands.word(2) == "null"
}

fn is_numbered_label(nodes: &[Node]) -> bool {
    nodes.word(0) == "label"
        && nodes.word(1).strip_prefix('%').is_some_and(|name| name.parse::<u32>().is_ok())
}

fn is_quoted_number(word: &str) -> bool {
    word.strip_prefix("%\"").is_some_and(|rest| rest.trim_end_matches('"').parse::<u32>().is_ok())
}

fn is_debug_name(word: &str) -> bool {
    word == "!dbg" || word.starts_with("!llvm.dbg.") || word.starts_with("@llvm.dbg.")
}

fn as_function<'n, 's>(statement: &'n [Node<'s>]) -> Option<Prototype<'n, 's>> {
    matches!(statement.word(0), "define" | "declare").then(|| Prototype::parse(statement)).flatten()
}

pub fn rewrite(nodes: &[Node], mut output: Output) -> Result<Rewritten> {
    let has_explicit_types = anywhere(nodes, &has_explicit_type);
    let mut survey = Survey {
        has_explicit_types,
        has_old_alias_root: anywhere(nodes, &is_old_alias_root),
        has_numbers_as_names: !has_explicit_types
            && (anywhere(nodes, &|nodes| is_quoted_number(nodes.word(0)))
                || !anywhere(nodes, &is_numbered_label)),
        has_old_debug_info: anywhere(nodes, &|nodes| is_debug_name(nodes.word(0)))
            && !anywhere(nodes, &|nodes| nodes.word(0).starts_with("!DI")),
        ..Survey::default()
    };
    output.result.dropped_debug_info = survey.has_old_debug_info;

    let (mut statements, mut metadata) = (Vec::new(), HashMap::<&str, Vec<_>>::new());
    for statement in statement::top_level(nodes) {
        if statement.word(0) == "target" || statement.word(0) == "source_filename" {
            write_target(statement, &mut output)?;
        } else if is_node_number(statement.word(0)) && statement.word(1) == "=" {
            metadata.entry(statement.word(0)).or_default().push(statement);
        } else if !survey.types.define(statement)? {
            if let Some(prototype) = as_function(statement) {
                survey.note_function(statements.len(), &prototype);
                shield_bit_count(&prototype, &mut output);
            }
            statements.push(statement);
        }
    }
    output.write(&survey.types.in_order()?)?;
    write_symbols(&statements, &survey, &mut output)?;

    write_metadata(metadata, &survey.types, &mut output)?;
    for (name, declaration) in STAND_INS {
        if output.stand_ins_in_use.contains(name) {
            output.write(&nodes![declaration])?;
        }
    }
    Ok(output.result)
}

/// These must now come before anything else.
fn write_target(statement: &[Node], output: &mut Output) -> Result<()> {
    let value = statement.word(3).trim_matches('"');
    match statement.word(1) {
        "triple" => output.result.triple = value.to_owned(),
        "datalayout" if statement.word(3).starts_with('"') => {
            // Old parsers skipped empty entries, and took a stack alignment of 0 for none.
            let entries = value.split('-').map(str::trim).filter(|entry| !["", "S0"].contains(entry));
            let layout = entries.collect::<Vec<_>>().join("-");
            output.result.has_data_layout |= !layout.is_empty();
            let current =
                if layout.is_empty() { Vec::new() } else { nodes![statement[..3], format!("\"{layout}\"")] };
            return output.write(&nodes![current, statement[4..]]);
        }
        _ => {}
    }
    output.write(statement)
}

/// LLVM's parser would give these counts their operand's type, and leave their users as they are.
fn shield_bit_count(prototype: &Prototype, output: &mut Output) {
    let (name, parameters) = (symbol_name(prototype.callee.word(0)), prototype.parameters.items());
    let is_count = name.starts_with(b"llvm.ctlz") || name.starts_with(b"llvm.cttz");
    if is_count && parameters.find(",").is_none() && parameters.first() != prototype.ty.first() {
        let shielded = prototype.callee.word(0).replacen("llvm.", LEGACY_PREFIX, 1);
        output.renamed.insert(name, shielded);
    }
}

fn write_symbols<'s>(statements: &[&[Node<'s>]], survey: &Survey<'s>, output: &mut Output) -> Result<()> {
    let mut numbered = 0;
    let is_numbered =
        |name: &str| name == "@\"\"" || name.get(1..).is_some_and(|rest| rest.parse::<u32>().is_ok());
    for (index, &statement) in statements.iter().enumerate() {
        let (first, line) = (statement.word(0), statement[0].line);
        let (name, new) = if let Some(prototype) = as_function(statement) {
            let name = &prototype.callee[0];
            if survey.is_repeated(index, &prototype)
                || survey.has_old_debug_info && is_debug_name(name.text())
            {
                continue;
            }
            (name.clone(), function::rewrite(prototype, survey)?)
        } else if first.starts_with('@') && statement.word(1) == "=" {
            (statement[0].clone(), nodes![statement[..2], global::rewrite(&statement[2..], &survey.types)])
        } else if global::is_qualifier(first) || first == "global" || first == "constant" {
            let name = Node { line, ..Node::atom(format!("@{numbered}")) };
            (name.clone(), nodes![name, "=", global::rewrite(statement, &survey.types)])
        } else {
            if first != "deplibs" && !(survey.has_old_debug_info && is_debug_name(first)) {
                output.write(&constant::rewrite(statement, &survey.types, None))?;
            }
            continue;
        };
        numbered += usize::from(is_numbered(name.text()));
        output.result.symbol_lines.insert(symbol_name(output.spelling(name.text())), line);
        output.write(&new)?;
    }
    Ok(())
}

/// Only the nodes in use, which leaves out the old debug info.
fn write_metadata<'s>(
    mut definitions: HashMap<&str, Vec<&[Node<'s>]>>,
    types: &Types<'s>,
    output: &mut Output,
) -> Result<()> {
    let mut pending: Vec<_> = output.nodes_in_use.drain(..).map(|number| (number, 1)).collect();
    while let Some((number, depth)) = pending.pop() {
        for definition in definitions.remove(number.as_str()).unwrap_or_default() {
            if depth > MAX_METADATA_CHAIN {
                return fault(
                    definition[0].line,
                    format!("a chain of more than {MAX_METADATA_CHAIN} metadata nodes"),
                );
            }
            let body = definition.skip(if definition.word(2) == "metadata" { 3 } else { 2 });
            // LLVM 3.6 had this one kind of debug node, which a loop's metadata may mention.
            let body = if body.find("!MDLocation").is_some() { &nodes!["distinct !{}"] } else { body };
            output.write(&nodes![definition[..2], constant::rewrite(body, types, None)])?;
        }
        pending.extend(output.nodes_in_use.drain(..).map(|number| (number, depth + 1)));
    }
    Ok(())
}
