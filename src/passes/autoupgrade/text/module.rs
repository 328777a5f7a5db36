//! Rewrites the top level of a file.
//!
//! A first pass over the statements collects what the others need to know. The output then has, in this
//! order: the `target` statements, the types, the functions and variables, the numbered metadata, and the
//! declarations of placeholders.

use super::dialect::Dialect;
use super::error::Result;
use super::file_info::FileInfo;
use super::lexer::{is_number, symbol_name};
use super::metadata::{self, MetadataNodes};
use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::output::{Output, Rewritten};
use super::placeholders::{LEGACY_PREFIX, PLACEHOLDERS};
use super::prototype::Prototype;
use super::{constant, function, global, statement};

pub fn rewrite(file: &[Node], mut output: Output) -> Result<Rewritten> {
    let mut info = FileInfo::new(Dialect::detect(file));
    output.result.dropped_debug_info = info.dialect.has_old_debug_info;

    let mut metadata_nodes = MetadataNodes::default();
    let mut other_statements = Vec::new();
    for statement in statement::split_file(file) {
        if matches!(statement.text_at(0), "target" | "source_filename") {
            write_target(statement, &mut output)?;
        } else if metadata::is_definition(statement) {
            metadata_nodes.add(statement);
        } else if !info.types.add_if_definition(statement)? {
            if let Some(prototype) = Prototype::of_function(statement) {
                info.add_function(other_statements.len(), &prototype);
                hide_old_bit_count(&prototype, &mut output);
            }
            other_statements.push(statement);
        }
    }

    output.write(&info.types.sorted_definitions()?)?;
    write_statements(&other_statements, &info, &mut output)?;
    metadata_nodes.write_referenced(&info.types, &mut output)?;
    for placeholder in PLACEHOLDERS {
        if output.referenced_placeholders.contains(placeholder.name) {
            output.write(&nodes![placeholder.declaration])?;
        }
    }
    Ok(output.result)
}

/// Writes a statement such as `target triple = "..."`, which must now come before anything else.
fn write_target(statement: &[Node], output: &mut Output) -> Result<()> {
    let string = statement.text_at(3);
    match statement.text_at(1) {
        "triple" => output.result.triple = string.trim_matches('"').to_owned(),
        "datalayout" if string.starts_with('"') => {
            let layout = clean_data_layout(string.trim_matches('"'));
            // An empty layout is left out, so that the file gets the default for its triple.
            if !layout.is_empty() {
                output.result.has_data_layout = true;
                output.write(&nodes![statement[..3], format!("\"{layout}\"")])?;
            }
            return output.write(&statement[4..]);
        }
        _ => {}
    }
    output.write(statement)
}

/// Old parsers skipped spaces and empty entries, and took a stack alignment of 0 to mean none.
fn clean_data_layout(layout: &str) -> String {
    let mut entries: Vec<_> = layout.split('-').map(str::trim).collect();
    entries.retain(|&entry| !entry.is_empty() && entry != "S0");
    entries.join("-")
}

/// Renames an old `llvm.ctlz` or `llvm.cttz` whose result type is not that of its operand. LLVM's parser
/// would upgrade the calls to return the operand's type, and leave their users invalid.
fn hide_old_bit_count(prototype: &Prototype, output: &mut Output) {
    let token = prototype.name.text_at(0);
    let name = symbol_name(token);
    let parameters = prototype.parameters.items();
    let is_bit_count = name.starts_with(b"llvm.ctlz") || name.starts_with(b"llvm.cttz");
    let has_one_parameter = parameters.position_of(",").is_none();
    if is_bit_count && has_one_parameter && parameters.first() != prototype.ty.first() {
        output.renamed_symbols.insert(name, token.replacen("llvm.", LEGACY_PREFIX, 1));
    }
}

/// Writes the functions, variables and aliases, and any other statements between them, in the source's order.
fn write_statements<'s>(statements: &[&[Node<'s>]], info: &FileInfo<'s>, output: &mut Output) -> Result<()> {
    // The number that the next variable without a name gets.
    let mut next_number = 0;
    for (index, &statement) in statements.iter().enumerate() {
        let first_word = statement.text_at(0);
        let line = statement[0].line;
        let name: Node;
        let rewritten;
        if let Some(prototype) = Prototype::of_function(statement) {
            name = prototype.name[0].clone();
            if info.is_redundant_declaration(index, &prototype) || info.dialect.drops(name.text()) {
                continue;
            }
            rewritten = function::rewrite(prototype, info)?;
        } else if first_word.starts_with('@') && statement.text_at(1) == "=" {
            name = statement[0].clone();
            rewritten = nodes![statement[..2], global::rewrite(&statement[2..], &info.types)];
        } else if statement::can_start_unnamed_variable(first_word) {
            name = Node::token_at(line, format!("@{next_number}"));
            rewritten = nodes![name, "=", global::rewrite(statement, &info.types)];
        } else {
            // `deplibs` listed the libraries to link with, and has no successor.
            if first_word != "deplibs" && !info.dialect.drops(first_word) {
                output.write(&constant::rewrite(statement, &info.types))?;
            }
            continue;
        }

        if takes_a_number(name.text()) {
            next_number += 1;
        }
        let final_name = symbol_name(output.current_spelling(name.text()));
        output.result.symbol_lines.insert(final_name, line);
        output.write(&rewritten)?;
    }
    Ok(())
}

/// Whether the symbol is unnamed, and so uses up a number: `@3` or `@""`.
fn takes_a_number(token: &str) -> bool {
    token == "@\"\"" || token.get(1..).is_some_and(is_number)
}
