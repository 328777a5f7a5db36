//! The named types of a file, and the questions about a type that must see through its name.

use std::collections::HashMap;
use std::slice;

use super::error::{Result, SyntaxError};
use super::lexer::{is_number_after, symbol_name};
use super::limits::{MAX_NESTING, too_deep_error};
use super::node::{AppendNodes, Kind, Node, NodeSlice, nodes};

/// Whether a type can start with a node that has this text.
pub fn starts_type(text: &str) -> bool {
    is_number_after('i', text)
        || float_bits(text).is_some()
        || text.starts_with('%')
        || matches!(text, "void" | "ptr" | "{" | "[" | "<" | "x86_mmx" | "metadata" | "token" | "target")
}

/// The width of the floating-point type `name`, if it is one.
pub fn float_bits(name: &str) -> Option<u32> {
    Some(match name {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        "x86_fp80" => 80,
        "fp128" | "ppc_fp128" => 128,
        _ => return None,
    })
}

/// `%name = type body`
struct Definition<'s> {
    name: Node<'s>,
    body: Vec<Node<'s>>,
}

impl<'s> Definition<'s> {
    fn to_statement(&self) -> Vec<Node<'s>> {
        match &self.body[..] {
            // As one token with the keyword, because the output turns a lone `opaque` into `{}`.
            [only] if only.is("opaque") => nodes![self.name, "= type opaque"],
            // A function type, which may no longer have attributes.
            [result, parameters, ..] if parameters.is("(") && !result.is("target") => {
                nodes![self.name, "= type", result, parameters.without_parameter_attributes()]
            }
            body => nodes![self.name, "= type", body],
        }
    }
}

/// Identifies a type however its name is quoted: `%a` and `%"a"` are one type, but `%1` and `%"1"` are two.
#[derive(PartialEq, Eq, Hash)]
struct TypeKey {
    name: Vec<u8>,
    is_numbered: bool,
}

impl TypeKey {
    fn new(token: &str) -> Self {
        Self { name: symbol_name(token), is_numbered: is_number_after('%', token) }
    }
}

#[derive(Default)]
pub struct NamedTypes<'s> {
    /// In the order of the source.
    definitions: Vec<Definition<'s>>,
    indices: HashMap<TypeKey, usize>,
    /// The number that the next type without a name gets.
    next_number: usize,
}

impl<'s> NamedTypes<'s> {
    /// Records `statement` if it defines a type, and returns whether it does.
    pub fn add_if_definition(&mut self, statement: &[Node<'s>]) -> Result<bool> {
        let (name, body) = match statement {
            [name, _, keyword, body @ ..] if name.text().starts_with('%') && keyword.is("type") => {
                (name.clone(), body)
            }
            [keyword, body @ ..] if keyword.is("type") => {
                (Node::token_at(keyword.line, format!("%{}", self.next_number)), body)
            }
            _ => return Ok(false),
        };
        let key = TypeKey::new(name.text());
        if key.is_numbered {
            self.next_number += 1;
        }
        let Some(&index) = self.indices.get(&key) else {
            self.indices.insert(key, self.definitions.len());
            self.definitions.push(Definition { name, body: body.to_vec() });
            return Ok(true);
        };

        // LLVM 2.x let a file complete an opaque type, or repeat a definition.
        let earlier = &mut self.definitions[index];
        if earlier.body.text_at(0) == "opaque" {
            earlier.body = body.to_vec();
        } else if earlier.body != body {
            return Err(SyntaxError::new(name.line, format!("the type {} is defined twice", name.text())));
        }
        Ok(true)
    }

    /// The index of the definition that `node` names, if it names one.
    fn index_of(&self, node: &Node) -> Option<usize> {
        if !node.text().starts_with('%') {
            return None;
        }
        self.indices.get(&TypeKey::new(node.text())).copied()
    }

    /// The definitions as statements, each after those that it contains. LLVM now allows a forward reference
    /// only to a struct. Fails if a type contains itself, or is nested too deeply.
    ///
    /// ```text
    /// %pair = type [2 x %size]          %size = type i32
    /// %size = type i32                  %pair = type [2 x %size]
    /// ```
    pub fn sorted_definitions(&self) -> Result<Vec<Node<'s>>> {
        let states = vec![VisitState::Unvisited; self.definitions.len()];
        let mut sort = TopologicalSort { types: self, states, sorted: Vec::new() };
        for definition in &self.definitions {
            sort.visit(&definition.name, 0)?;
        }
        Ok(sort.sorted)
    }

    /// The type behind any names. [`Self::sorted_definitions`] must have ruled out cycles.
    pub fn resolve<'a>(&'a self, mut ty: &'a [Node<'s>]) -> &'a [Node<'s>] {
        while let [name] = ty
            && let Some(index) = self.index_of(name)
        {
            ty = &self.definitions[index].body;
        }
        ty
    }

    /// The element type of a vector, or else the type itself.
    pub fn scalar_type<'a>(&'a self, ty: &'a Node<'s>) -> &'a [Node<'s>] {
        match self.resolve(slice::from_ref(ty)) {
            // `<4 x i32>`, and not a packed struct.
            [vector] if vector.is("<") && vector.items().text_at(1) == "x" => {
                self.resolve(vector.items().starting_at(2))
            }
            other => other,
        }
    }

    /// What a typed pointer, or each in a vector of them, points to.
    pub fn pointee<'a>(&'a self, ty: &'a Node<'s>) -> Option<&'a [Node<'s>]> {
        match &self.scalar_type(ty).first()?.kind {
            Kind::Pointer { pointee, .. } if !pointee.is_empty() => Some(pointee),
            _ => None,
        }
    }

    /// The address space, if `ty` is a pointer.
    pub fn address_space<'a>(&'a self, ty: &'a [Node<'s>]) -> Option<&'a str> {
        let Kind::Pointer { address_space, .. } = &self.resolve(ty).first()?.kind else { return None };
        Some(address_space.as_deref().unwrap_or("0"))
    }

    /// Whether `ty` is a floating-point type, or a vector of one.
    pub fn is_float(&self, ty: &Node<'s>) -> bool {
        float_bits(self.scalar_type(ty).text_at(0)).is_some()
    }

    /// Whether `ty` is a struct or an array.
    pub fn is_aggregate(&self, ty: &Node<'s>) -> bool {
        let Some(resolved) = self.resolve(slice::from_ref(ty)).first() else { return false };
        let is_packed_struct = resolved.items().text_at(0) == "{";
        resolved.is("{") || resolved.is("[") || is_packed_struct
    }
}

/// A depth-first search that lists each definition once all the types in its body are listed.
/// It does not look through pointers, which no longer name their pointee.
struct TopologicalSort<'a, 's> {
    types: &'a NamedTypes<'s>,
    /// One for each definition.
    states: Vec<VisitState>,
    sorted: Vec<Node<'s>>,
}

#[derive(Clone, Copy)]
enum VisitState {
    Unvisited,
    InProgress,
    Done { height: usize },
}

impl TopologicalSort<'_, '_> {
    /// `depth` counts the levels around `node`. Returns its height: the levels inside it, with
    /// names expanded.
    fn visit(&mut self, node: &Node, depth: usize) -> Result<usize> {
        let Some(index) = self.types.index_of(node) else { return self.visit_children(node.items(), depth) };
        match self.states[index] {
            VisitState::Done { height } if depth + height > MAX_NESTING => Err(too_deep_error(node.line)),
            VisitState::Done { height } => Ok(height),
            VisitState::InProgress => {
                Err(SyntaxError::new(node.line, format!("the type {} holds itself", node.text())))
            }
            VisitState::Unvisited => {
                let definition = &self.types.definitions[index];
                self.states[index] = VisitState::InProgress;
                let height = self.visit_children(&definition.body, depth)?;
                self.states[index] = VisitState::Done { height };
                self.sorted.extend(definition.to_statement());
                Ok(height)
            }
        }
    }

    /// Returns the height of the node that has these children, and is at `depth`.
    fn visit_children(&mut self, children: &[Node], depth: usize) -> Result<usize> {
        let mut height = 0;
        for child in children {
            if depth == MAX_NESTING {
                return Err(too_deep_error(child.line));
            }
            height = height.max(self.visit(child, depth + 1)? + 1);
        }
        Ok(height)
    }
}
