//! What the rewriting of one statement needs to know about the rest of the file.

use std::collections::HashMap;

use super::dialect::Dialect;
use super::lexer::symbol_name;
use super::node::{Node, NodeSlice};
use super::prototype::Prototype;
use super::types::NamedTypes;

pub struct FileInfo<'s> {
    pub dialect: Dialect,
    pub types: NamedTypes<'s>,
    functions: HashMap<Vec<u8>, FunctionInfo<'s>>,
}

/// LLVM 2.x let a file declare a function many times. This describes its definition, or else its first
/// declaration.
struct FunctionInfo<'s> {
    result_type: Vec<Node<'s>>,
    statement_index: usize,
}

impl<'s> FileInfo<'s> {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, types: NamedTypes::default(), functions: HashMap::new() }
    }

    pub fn add_function(&mut self, statement_index: usize, prototype: &Prototype<'_, 's>) {
        let name = symbol_name(prototype.name.text_at(0));
        if prototype.is_definition() || !self.functions.contains_key(&name) {
            self.functions.insert(name, FunctionInfo { result_type: prototype.ty.to_vec(), statement_index });
        }
    }

    /// Whether this statement, which was added before, declares a function that another statement provides.
    pub fn is_redundant_declaration(&self, statement_index: usize, prototype: &Prototype) -> bool {
        if prototype.is_definition() {
            return false;
        }
        // Each `@""` is a function of its own.
        let name = symbol_name(prototype.name.text_at(0));
        !name.is_empty() && self.functions[&name].statement_index != statement_index
    }

    /// The result type of the function that the token `callee` names, if it names one.
    pub fn result_type_of(&self, callee: &str) -> Option<&[Node<'s>]> {
        if !callee.starts_with('@') {
            return None;
        }
        let function = self.functions.get(&symbol_name(callee))?;
        Some(&function.result_type)
    }
}
