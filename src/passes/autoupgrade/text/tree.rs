//! Tokens grouped by their brackets, so that the type of any value is one node.

use std::borrow::Cow;
use std::rc::Rc;

use super::lexer::{Lexer, quoted_names};
use super::{MAX_NESTING, Result, fault, too_deep};

/// Cheap to clone, whatever it holds.
#[derive(Clone)]
pub struct Node<'s> {
    /// 0 for a node that is not from the source.
    pub line: u32,
    pub kind: Kind<'s>,
}

#[derive(Clone, PartialEq)]
pub enum Kind<'s> {
    Atom(Cow<'s, str>),
    Group(Brackets, Rc<[Node<'s>]>),
    /// A function type is two nodes, its result and its parameters. `ptr` points to none.
    Pointer {
        pointee: Rc<[Node<'s>]>,
        space: Option<Cow<'s, str>>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    Round,
    Square,
    Curly,
    Angle,
}

impl Brackets {
    const ALL: [Self; 4] = [Self::Round, Self::Square, Self::Curly, Self::Angle];

    pub fn open(self) -> &'static str {
        ["(", "[", "{", "<"][self as usize]
    }

    pub fn close(self) -> &'static str {
        [")", "]", "}", ">"][self as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl<'s> Node<'s> {
    pub fn atom(text: impl Into<Cow<'s, str>>) -> Self {
        Self { line: 0, kind: Kind::Atom(text.into()) }
    }

    /// Nothing to read, but what follows it counts as being from `line`.
    pub fn mark(line: u32) -> Self {
        Self { line, ..Self::atom("") }
    }

    pub fn round(items: Vec<Self>) -> Self {
        Self { line: 0, kind: Kind::Group(Brackets::Round, items.into()) }
    }

    /// An atom's token, a group's opening bracket, or `ptr`.
    pub fn text(&self) -> &str {
        match &self.kind {
            Kind::Atom(text) => text,
            Kind::Group(brackets, _) => brackets.open(),
            Kind::Pointer { .. } => "ptr",
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    /// What a group holds.
    pub fn items(&self) -> &[Self] {
        if let Kind::Group(_, items) = &self.kind { items } else { &[] }
    }

    /// These parameters of a function type, with just their types.
    pub fn without_attributes(&self) -> Self {
        self.with_items(with_commas(
            self.items().operands().into_iter().map(|all| all[..all.len().min(1)].to_vec()),
        ))
    }

    /// This group, holding something else.
    pub fn with_items(&self, items: Vec<Self>) -> Self {
        let Kind::Group(brackets, _) = self.kind else { return self.clone() };
        Self { line: self.line, kind: Kind::Group(brackets, items.into()) }
    }
}

/// Looking into a run of nodes, which may be shorter than its reader hopes.
pub trait Nodes<'s> {
    /// The text of a node, or nothing past the end.
    fn word(&self, index: usize) -> &str;

    /// The nodes from `index` on.
    fn skip(&self, index: usize) -> &[Node<'s>];

    /// The runs between commas.
    fn operands(&self) -> Vec<&[Node<'s>]>;

    fn find(&self, text: &str) -> Option<usize>;

    /// The index of the first node from `start` on that fails `test`.
    fn span(&self, start: usize, test: impl Fn(&str) -> bool) -> usize;
}

impl<'s> Nodes<'s> for [Node<'s>] {
    fn word(&self, index: usize) -> &str {
        self.get(index).map_or("", Node::text)
    }

    fn skip(&self, index: usize) -> &[Node<'s>] {
        self.get(index..).unwrap_or_default()
    }

    fn operands(&self) -> Vec<&[Node<'s>]> {
        if self.is_empty() { Vec::new() } else { self.split(|node| node.is(",")).collect() }
    }

    fn find(&self, text: &str) -> Option<usize> {
        self.iter().position(|node| node.is(text))
    }

    fn span(&self, start: usize, test: impl Fn(&str) -> bool) -> usize {
        start.min(self.len()) + self.skip(start).iter().take_while(|node| test(node.text())).count()
    }
}

/// The inverse of [`Nodes::operands`].
pub fn with_commas<'s>(operands: impl IntoIterator<Item = Vec<Node<'s>>>) -> Vec<Node<'s>> {
    operands.into_iter().collect::<Vec<_>>().join(&Node::atom(","))
}

/// What [`nodes!`] can put in a run.
pub trait Piece<'s> {
    fn append_to(&self, into: &mut Vec<Node<'s>>);
}

impl<'s> Piece<'s> for &'s str {
    fn append_to(&self, into: &mut Vec<Node<'s>>) {
        into.push(Node::atom(*self));
    }
}

impl<'s> Piece<'s> for String {
    fn append_to(&self, into: &mut Vec<Node<'s>>) {
        into.push(Node::atom(self.clone()));
    }
}

impl<'s> Piece<'s> for Node<'s> {
    fn append_to(&self, into: &mut Vec<Node<'s>>) {
        into.push(self.clone());
    }
}

impl<'s> Piece<'s> for [Node<'s>] {
    fn append_to(&self, into: &mut Vec<Node<'s>>) {
        into.extend_from_slice(self);
    }
}

/// Joins text, nodes and runs of nodes into one run.
macro_rules! nodes {
    ($($piece:expr),*) => {{
        let mut run = Vec::new();
        $($piece.append_to(&mut run);)*
        run
    }};
}
pub(super) use nodes;

/// The nodes so far inside one pair of brackets.
#[derive(Default)]
struct Level<'s> {
    nodes: Vec<Node<'s>>,
    /// How deep each of them is.
    depths: Vec<usize>,
}

impl<'s> Level<'s> {
    fn push(&mut self, node: Node<'s>, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return too_deep(node.line);
        }
        self.nodes.push(node);
        self.depths.push(depth);
        Ok(())
    }

    /// The text of the node that is `distance` from the end; 1 is the last.
    fn back(&self, distance: usize) -> &str {
        self.nodes.len().checked_sub(distance).map_or("", |index| self.nodes.word(index))
    }

    fn expects_string(&self) -> bool {
        let is_after_string = matches!(self.back(1), "," | "=") && self.back(2).starts_with('"');
        is_after_string
            || matches!(self.back(1), "c" | "asm" | "sideeffect" | "alignstack" | "section" | "gc")
    }

    /// Removes the last nodes, and says how deep a node that holds them is.
    fn pop(&mut self, count: usize) -> (Vec<Node<'s>>, usize) {
        let start = self.nodes.len().saturating_sub(count);
        (self.nodes.split_off(start), self.depths.drain(start..).max().unwrap_or(0) + 1)
    }

    fn pop_address_space(&mut self) -> Option<Cow<'s, str>> {
        let is_there = self.back(2) == "addrspace" && self.back(1) == "(";
        // Anything but a single token is left for LLVM to refuse.
        let number = self.nodes.last().filter(|_| is_there).and_then(|group| match group.items() {
            [Node { kind: Kind::Atom(number), .. }] => Some(number.clone()),
            _ => None,
        })?;
        self.pop(2);
        Some(number)
    }

    /// Turns the type before a `*` into a pointer to it.
    fn point(&mut self, line: u32) -> Result<()> {
        let space = self.pop_address_space();
        // Until LLVM 2.3 attributes were part of a function's type.
        while matches!(
            self.back(1),
            "zeroext"
                | "signext"
                | "zext"
                | "sext"
                | "inreg"
                | "nounwind"
                | "noreturn"
                | "readnone"
                | "readonly"
        ) {
            self.pop(1);
        }
        let (mut pointee, depth) = self.pop(if self.back(1) == "(" { 2 } else { 1 });
        if let [_, parameters] = &mut pointee[..] {
            *parameters = parameters.without_attributes();
        }
        let Some(first) = pointee.first() else { return fault(line, "expected a type before '*'") };
        self.push(Node { line: first.line, kind: Kind::Pointer { pointee: pointee.into(), space } }, depth)
    }

    /// Makes one node of today's `ptr addrspace(N)`.
    fn join_opaque_pointer(&mut self) -> Result<()> {
        let [.., start, _, _] = &self.nodes[..] else { return Ok(()) };
        let (line, is_opaque) = (start.line, *start == Node::atom("ptr"));
        let Some(space) = is_opaque.then(|| self.pop_address_space()).flatten() else { return Ok(()) };
        self.pop(1);
        self.push(Node { line, kind: Kind::Pointer { pointee: Rc::new([]), space: Some(space) } }, 1)
    }

    fn push_group(&mut self, line: u32, brackets: Brackets, mut inner: Self) -> Result<()> {
        let (items, depth) = inner.pop(usize::MAX);
        self.push(Node { line, kind: Kind::Group(brackets, items.into()) }, depth)
    }
}

pub fn parse(source: &str) -> Result<Vec<Node<'_>>> {
    let (mut lexer, quoted_names) = (Lexer::new(source), quoted_names(source)?);
    let mut level = Level::default();
    let mut outer: Vec<(Level, Brackets, u32)> = Vec::new();
    while let Some((token, line)) = lexer.token()? {
        let token = match token {
            "begin" => "{",
            "end" => "}",
            other => other,
        };
        if let Some(brackets) = Brackets::ALL.into_iter().find(|brackets| brackets.open() == token) {
            if outer.len() == MAX_NESTING {
                return too_deep(line);
            }
            outer.push((std::mem::take(&mut level), brackets, line));
        } else if Brackets::ALL.into_iter().any(|brackets| brackets.close() == token) {
            let Some((around, brackets, start)) = outer.pop() else {
                return fault(line, format!("this '{token}' closes nothing"));
            };
            if brackets.close() != token {
                return fault(
                    line,
                    format!("this '{token}' meets the '{}' of line {start}", brackets.open()),
                );
            }
            let inner = std::mem::replace(&mut level, around);
            level.push_group(start, brackets, inner)?;
            level.join_opaque_pointer()?;
        } else if token.starts_with('"') && quoted_names.contains(token) && !level.expects_string() {
            level.push(Node { line, ..Node::atom(format!("%{token}")) }, 0)?;
        } else if token == "*" {
            level.point(line)?;
        } else if token.starts_with('\\') {
            // An up-reference names a type around it, and a type can only hold itself by pointer.
            level.push(Node { line, ..Node::atom("i8") }, 0)?;
            level.point(line)?;
        } else {
            level.push(Node { line, ..Node::atom(token) }, 0)?;
        }
    }
    match outer.last() {
        Some((_, brackets, line)) => fault(*line, format!("this '{}' is never closed", brackets.open())),
        None => Ok(level.nodes),
    }
}
