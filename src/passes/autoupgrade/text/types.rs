//! The named types of a file, and questions about types that may go through those names.

use std::collections::HashMap;

use super::lexer::symbol_name;
use super::tree::{Kind, Node, Nodes, Piece, nodes};
use super::{MAX_NESTING, Result, fault, too_deep};

/// Whether a type can start with this text.
pub fn is_type(text: &str) -> bool {
    let is_integer = text.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
    is_integer
        || float_width(text).is_some()
        || text.starts_with('%')
        || matches!(text, "void" | "ptr" | "{" | "[" | "<" | "x86_mmx" | "metadata" | "token" | "target")
}

pub fn float_width(text: &str) -> Option<u32> {
    Some(match text {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        "x86_fp80" => 80,
        "fp128" | "ppc_fp128" => 128,
        _ => return None,
    })
}

struct Definition<'s> {
    name: Node<'s>,
    body: Vec<Node<'s>>,
}

#[derive(Default)]
pub struct Types<'s> {
    definitions: Vec<Definition<'s>>,
    /// By name, and by whether that is a bare number.
    indices: HashMap<(Vec<u8>, bool), usize>,
    numbered: usize,
}

fn key(name: &str) -> (Vec<u8>, bool) {
    (symbol_name(name), name[1..].parse::<u32>().is_ok())
}

/// How far the ordering of definitions has got with one of them.
#[derive(Clone, Copy)]
enum Visit {
    Pending,
    Entered,
    Done { depth: usize },
}

impl<'s> Types<'s> {
    /// Takes note of `statement` if it defines a type, and says whether it does.
    pub fn define(&mut self, statement: &[Node<'s>]) -> Result<bool> {
        let (name, body) = match statement {
            [name, _, keyword, body @ ..] if name.text().starts_with('%') && keyword.is("type") => {
                (name.clone(), body)
            }
            [keyword, body @ ..] if keyword.is("type") => {
                (Node { line: keyword.line, ..Node::atom(format!("%{}", self.numbered)) }, body)
            }
            _ => return Ok(false),
        };
        let key = key(name.text());
        self.numbered += usize::from(key.1);
        let index = *self.indices.entry(key).or_insert(self.definitions.len());
        match self.definitions.get_mut(index) {
            None => self.definitions.push(Definition { name, body: body.to_vec() }),
            // LLVM 2.x let a file repeat a type, or complete an opaque one.
            Some(earlier) if earlier.body.word(0) == "opaque" => earlier.body = body.to_vec(),
            Some(earlier) if earlier.body == body => {}
            Some(_) => return fault(name.line, format!("the type {} is defined twice", name.text())),
        }
        Ok(true)
    }

    fn index_of(&self, node: &Node) -> Option<usize> {
        node.text().starts_with('%').then(|| self.indices.get(&key(node.text())).copied()).flatten()
    }

    /// The definitions, each after those that it needs, as LLVM now demands of all but structs.
    pub fn in_order(&self) -> Result<Vec<Node<'s>>> {
        let (mut visits, mut ordered) = (vec![Visit::Pending; self.definitions.len()], Vec::new());
        for definition in &self.definitions {
            self.visit(&definition.name, 0, &mut visits, &mut ordered)?;
        }
        Ok(ordered)
    }

    /// Returns how deep `node` is, with its named types spelt out.
    fn visit(
        &self,
        node: &Node,
        above: usize,
        visits: &mut [Visit],
        ordered: &mut Vec<Node<'s>>,
    ) -> Result<usize> {
        let index = self.index_of(node);
        let inside = match index.map(|index| (index, visits[index])) {
            Some((_, Visit::Done { depth })) if above + depth <= MAX_NESTING => return Ok(depth),
            Some((_, Visit::Done { .. })) => return too_deep(node.line),
            Some((_, Visit::Entered)) => {
                return fault(node.line, format!("the type {} holds itself", node.text()));
            }
            Some((index, Visit::Pending)) => {
                visits[index] = Visit::Entered;
                &self.definitions[index].body
            }
            None => node.items(),
        };
        let mut depth = 0;
        for item in inside {
            if above == MAX_NESTING {
                return too_deep(item.line);
            }
            depth = depth.max(self.visit(item, above + 1, visits, ordered)? + 1);
        }
        if let Some(index) = index {
            visits[index] = Visit::Done { depth };
            let Definition { name, body } = &self.definitions[index];
            ordered.extend(match &body[..] {
                [only] if only.is("opaque") => nodes![name, "= type opaque"],
                [result, parameters, ..] if parameters.is("(") && !result.is("target") => {
                    nodes![name, "= type", result, parameters.without_attributes()]
                }
                _ => nodes![name, "= type", body],
            });
        }
        Ok(depth)
    }

    /// The type behind any names. [`Self::in_order`] has ruled out cycles.
    pub fn resolve<'a>(&'a self, mut ty: &'a [Node<'s>]) -> &'a [Node<'s>] {
        while let [name] = ty
            && let Some(index) = self.index_of(name)
        {
            ty = &self.definitions[index].body;
        }
        ty
    }

    /// The type of a vector's lanes, or else the type itself.
    pub fn lane<'a>(&'a self, ty: &'a Node<'s>) -> &'a [Node<'s>] {
        match self.resolve(std::slice::from_ref(ty)) {
            [vector] if vector.is("<") && vector.items().word(1) == "x" => {
                self.resolve(vector.items().skip(2))
            }
            other => other,
        }
    }

    /// What a typed pointer, or each in a vector of them, points to.
    pub fn pointee<'a>(&'a self, ty: &'a Node<'s>) -> Option<&'a [Node<'s>]> {
        match &self.lane(ty).first()?.kind {
            Kind::Pointer { pointee, .. } if !pointee.is_empty() => Some(pointee),
            _ => None,
        }
    }

    /// The pointee that must now precede operands such as `i32* %p`, unless one already does.
    pub fn implied_by<'a>(&'a self, operands: &'a [Node<'s>]) -> Option<&'a [Node<'s>]> {
        self.pointee(operands.first()?).filter(|_| operands.word(1) != ",")
    }

    /// The address space, if this is a pointer.
    pub fn space<'a>(&'a self, ty: &'a [Node<'s>]) -> Option<&'a str> {
        let Kind::Pointer { space, .. } = &self.resolve(ty).first()?.kind else { return None };
        Some(space.as_deref().unwrap_or("0"))
    }

    pub fn is_float(&self, ty: &Node<'s>) -> bool {
        float_width(self.lane(ty).word(0)).is_some()
    }

    pub fn is_aggregate(&self, ty: &Node<'s>) -> bool {
        let resolved = self.resolve(std::slice::from_ref(ty));
        resolved.first().is_some_and(|outer| outer.is("{") || outer.is("[") || outer.items().word(0) == "{")
    }
}
