//! Builds the tree of nodes from the tokens. It keeps its own stack, so deep nesting cannot overflow Rust's.
//!
//! It also replaces three spellings of LLVM 2.x that would hide the tree's structure:
//!
//! ```text
//! begin ... end         { ... }
//! "name" = add ...      %"name" = add ...
//! { i8, \2 }            { i8, i8* }
//! ```

use std::borrow::Cow;
use std::collections::HashSet;
use std::mem;
use std::rc::Rc;

use super::error::{Result, SyntaxError};
use super::lexer::Lexer;
use super::limits::{MAX_NESTING, too_deep_error};
use super::node::{Brackets, Kind, Node, NodeSlice};

pub fn parse(source: &str) -> Result<Vec<Node<'_>>> {
    let quoted_names = quoted_local_names(source)?;
    let mut lexer = Lexer::new(source);
    let mut current = NodeList::default();
    let mut open_groups: Vec<OpenGroup> = Vec::new();

    while let Some((token, line)) = lexer.next_token()? {
        let token = match token {
            "begin" => "{",
            "end" => "}",
            other => other,
        };
        if let Some(brackets) = Brackets::ALL.into_iter().find(|brackets| brackets.open() == token) {
            if open_groups.len() == MAX_NESTING {
                return Err(too_deep_error(line));
            }
            open_groups.push(OpenGroup { brackets, line, enclosing: mem::take(&mut current) });
        } else if Brackets::ALL.into_iter().any(|brackets| brackets.close() == token) {
            let Some(group) = open_groups.pop() else {
                return Err(SyntaxError::new(line, format!("this '{token}' closes nothing")));
            };
            current = group.close(current, token, line)?;
        } else if token.starts_with('"') && quoted_names.contains(token) && !current.expects_string() {
            current.push_token(line, format!("%{token}"));
        } else if token == "*" {
            current.make_pointer(line)?;
        } else if token.starts_with('\\') {
            // An up-reference names an enclosing type. A type can only contain itself through a pointer,
            // and pointers are now opaque, so any pointer type will do.
            current.push_token(line, "i8");
            current.make_pointer(line)?;
        } else {
            current.push_token(line, token);
        }
    }

    if let Some(group) = open_groups.last() {
        return Err(SyntaxError::new(
            group.line,
            format!("this '{}' is never closed", group.brackets.open()),
        ));
    }
    Ok(current.nodes)
}

/// The strings that the source defines as local names, as in `"name" = add ...`.
fn quoted_local_names(source: &str) -> Result<HashSet<&str>> {
    let mut lexer = Lexer::new(source);
    let mut names = HashSet::new();
    let (mut before_previous, mut previous) = ("", "");
    while let Some((token, _)) = lexer.next_token()? {
        // With a string on the right too, this is an attribute: `"key"="value"`.
        if previous == "=" && !token.starts_with('"') {
            let name = before_previous.trim_start_matches('%');
            if name.starts_with('"') {
                names.insert(name);
            }
        }
        (before_previous, previous) = (previous, token);
    }
    Ok(names)
}

/// A group whose closing bracket is still to come.
struct OpenGroup<'s> {
    brackets: Brackets,
    line: u32,
    /// The nodes before its opening bracket.
    enclosing: NodeList<'s>,
}

impl<'s> OpenGroup<'s> {
    /// Returns the enclosing list, with the finished group at its end.
    fn close(self, mut contents: NodeList<'s>, bracket: &str, line: u32) -> Result<NodeList<'s>> {
        if bracket != self.brackets.close() {
            let message =
                format!("this '{bracket}' meets the '{}' of line {}", self.brackets.open(), self.line);
            return Err(SyntaxError::new(line, message));
        }
        let (items, depth) = contents.pop(contents.nodes.len());
        let mut list = self.enclosing;
        list.push(Node { line: self.line, kind: Kind::Group(self.brackets, items.into()) }, depth + 1)?;
        list.join_opaque_pointer()?;
        Ok(list)
    }
}

/// The nodes read so far inside one pair of brackets, or at the top level.
#[derive(Default)]
struct NodeList<'s> {
    nodes: Vec<Node<'s>>,
    /// For each node, how many levels of groups and pointers it has. A token has none.
    depths: Vec<usize>,
}

impl<'s> NodeList<'s> {
    fn push_token(&mut self, line: u32, text: impl Into<Cow<'s, str>>) {
        self.nodes.push(Node::token_at(line, text));
        self.depths.push(0);
    }

    fn push(&mut self, node: Node<'s>, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(too_deep_error(node.line));
        }
        self.nodes.push(node);
        self.depths.push(depth);
        Ok(())
    }

    /// Removes up to `count` nodes from the end. Returns them, and the depth of the deepest.
    fn pop(&mut self, count: usize) -> (Vec<Node<'s>>, usize) {
        let start = self.nodes.len().saturating_sub(count);
        let depth = self.depths.drain(start..).max().unwrap_or(0);
        (self.nodes.split_off(start), depth)
    }

    /// Whether a quoted token that comes next is a string, even if a local name has the same spelling.
    fn expects_string(&self) -> bool {
        match self.nodes.text_from_end(1) {
            "c" | "asm" | "sideeffect" | "alignstack" | "section" | "gc" => true,
            "," | "=" => self.nodes.text_from_end(2).starts_with('"'),
            _ => false,
        }
    }

    /// If the list ends with `addrspace(N)`, removes that and returns N.
    fn pop_address_space(&mut self) -> Option<Cow<'s, str>> {
        let [.., keyword, group] = &self.nodes[..] else { return None };
        if !keyword.is("addrspace") || !group.is("(") {
            return None;
        }
        // Anything but a single token is left for LLVM to reject.
        let [Node { kind: Kind::Token(number), .. }] = group.items() else { return None };
        let number = number.clone();
        self.pop(2);
        Some(number)
    }

    /// Handles a `*`: replaces the type at the end of the list with a pointer to it.
    fn make_pointer(&mut self, line: u32) -> Result<()> {
        let address_space = self.pop_address_space();
        while is_function_type_attribute(self.nodes.text_from_end(1)) {
            self.pop(1);
        }
        let is_function_type = self.nodes.text_from_end(1) == "(";
        let (mut pointee, depth) = self.pop(if is_function_type { 2 } else { 1 });
        if let [_result, parameters] = &mut pointee[..] {
            *parameters = parameters.without_parameter_attributes();
        }
        let Some(first) = pointee.first() else {
            return Err(SyntaxError::new(line, "expected a type before '*'"));
        };
        let pointer =
            Node { line: first.line, kind: Kind::Pointer { pointee: pointee.into(), address_space } };
        self.push(pointer, depth + 1)
    }

    /// If the list ends with today's `ptr addrspace(N)`, makes one node of that.
    fn join_opaque_pointer(&mut self) -> Result<()> {
        let [.., first, _, _] = &self.nodes[..] else { return Ok(()) };
        if *first != Node::token("ptr") {
            return Ok(());
        }
        let line = first.line;
        let Some(number) = self.pop_address_space() else { return Ok(()) };
        self.pop(1);
        self.push(Node { line, kind: Kind::Pointer { pointee: Rc::new([]), address_space: Some(number) } }, 1)
    }
}

/// Until LLVM 2.3 these could be part of a function's type, as in `i8 () zext nounwind *`.
fn is_function_type_attribute(word: &str) -> bool {
    let is_about_result = matches!(word, "zeroext" | "signext" | "zext" | "sext" | "inreg");
    is_about_result || matches!(word, "nounwind" | "noreturn" | "readnone" | "readonly")
}
