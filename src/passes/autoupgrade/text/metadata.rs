//! Writes the numbered metadata nodes that the rest of the output refers to, and no others.
//!
//! ```text
//! !0 = metadata !{metadata !"x", metadata !1}          !0 = !{!"x", !1}
//! ```
//!
//! This is how old debug info is dropped: once its attachments and calls are gone, nothing refers to it.

use std::collections::HashMap;

use super::constant;
use super::error::{Result, SyntaxError};
use super::lexer::is_number_after;
use super::limits::MAX_METADATA_CHAIN;
use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::output::Output;
use super::types::NamedTypes;

/// Whether `statement` starts like `!12 =`.
pub fn is_definition(statement: &[Node]) -> bool {
    is_number_after('!', statement.text_at(0)) && statement.text_at(1) == "="
}

#[derive(Default)]
pub struct MetadataNodes<'n, 's> {
    /// The statements that define each number. If there are several, all are written, for LLVM to reject.
    definitions: HashMap<&'n str, Vec<&'n [Node<'s>]>>,
}

impl<'n, 's> MetadataNodes<'n, 's> {
    pub fn add(&mut self, definition: &'n [Node<'s>]) {
        self.definitions.entry(definition.text_at(0)).or_default().push(definition);
    }

    /// Writes the nodes that `output` refers to, then those that they refer to, and so on.
    pub fn write_referenced(mut self, types: &NamedTypes<'s>, output: &mut Output) -> Result<()> {
        // Each entry is a node's number, and the length of the chain of references that led to it.
        let mut worklist: Vec<_> = output.referenced_metadata.drain(..).map(|number| (number, 1)).collect();
        while let Some((number, chain_length)) = worklist.pop() {
            // A node that has been written is no longer in the map.
            let Some(definitions) = self.definitions.remove(number.as_str()) else { continue };
            for definition in definitions {
                if chain_length > MAX_METADATA_CHAIN {
                    let message = format!("a chain of more than {MAX_METADATA_CHAIN} metadata nodes");
                    return Err(SyntaxError::new(definition[0].line, message));
                }
                output.write(&rewrite_definition(definition, types))?;
            }
            for referenced in output.referenced_metadata.drain(..) {
                worklist.push((referenced, chain_length + 1));
            }
        }
        Ok(())
    }
}

fn rewrite_definition<'s>(definition: &[Node<'s>], types: &NamedTypes<'s>) -> Vec<Node<'s>> {
    let (number_and_equals, mut body) = definition.split_at(2);
    if body.text_at(0) == "metadata" {
        body = &body[1..];
    }
    // LLVM 3.6 had this one kind of debug node. A loop's metadata may refer to it, so it needs a replacement.
    if body.position_of("!MDLocation").is_some() {
        return nodes![number_and_equals, "distinct !{}"];
    }
    nodes![number_and_equals, constant::rewrite(body, types)]
}
