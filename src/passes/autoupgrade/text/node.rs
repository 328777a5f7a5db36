//! The tree that the rewriter works on: tokens, grouped by their brackets.
//!
//! A pointer type is grouped too, so that the type of any value is one node. This store has six:
//!
//! ```text
//! store   { i8, i8 }   undef   ,       { i8, i8 } addrspace(1)*   %p
//! Token   Group        Token   Token   Pointer                    Token
//! ```

use std::borrow::Cow;
use std::rc::Rc;

/// Cheap to clone, whatever it holds.
#[derive(Clone)]
pub struct Node<'s> {
    /// The source line that it starts on, or [`NO_LINE`].
    pub line: u32,
    pub kind: Kind<'s>,
}

/// The line of a node that the rewriter made. In the output, it stays on the line of the node before it.
pub const NO_LINE: u32 = 0;

#[derive(Clone, PartialEq)]
pub enum Kind<'s> {
    /// One token of the source, or any text that the rewriter inserts.
    Token(Cow<'s, str>),
    Group(Brackets, Rc<[Node<'s>]>),
    Pointer {
        /// Usually one node. A function type has two, its result and its parameters, and `ptr` has none.
        pointee: Rc<[Node<'s>]>,
        address_space: Option<Cow<'s, str>>,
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
    pub const ALL: [Self; 4] = [Self::Round, Self::Square, Self::Curly, Self::Angle];

    pub fn open(self) -> &'static str {
        match self {
            Self::Round => "(",
            Self::Square => "[",
            Self::Curly => "{",
            Self::Angle => "<",
        }
    }

    pub fn close(self) -> &'static str {
        match self {
            Self::Round => ")",
            Self::Square => "]",
            Self::Curly => "}",
            Self::Angle => ">",
        }
    }
}

/// Ignores the line, so that a type equals itself wherever it is written.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl<'s> Node<'s> {
    pub fn token(text: impl Into<Cow<'s, str>>) -> Self {
        Self::token_at(NO_LINE, text)
    }

    pub fn token_at(line: u32, text: impl Into<Cow<'s, str>>) -> Self {
        Self { line, kind: Kind::Token(text.into()) }
    }

    /// An empty token, which gives `line` to the new nodes that follow it.
    pub fn line_marker(line: u32) -> Self {
        Self::token_at(line, "")
    }

    pub fn parenthesised(items: Vec<Self>) -> Self {
        Self { line: NO_LINE, kind: Kind::Group(Brackets::Round, items.into()) }
    }

    /// A token's text, a group's opening bracket, or `ptr` for any pointer.
    pub fn text(&self) -> &str {
        match &self.kind {
            Kind::Token(text) => text,
            Kind::Group(brackets, _) => brackets.open(),
            Kind::Pointer { .. } => "ptr",
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == text
    }

    /// What a group holds. Any other node holds nothing.
    pub fn items(&self) -> &[Self] {
        if let Kind::Group(_, items) = &self.kind { items } else { &[] }
    }

    /// This group with other contents. Any other node stays as it is.
    pub fn with_items(&self, items: Vec<Self>) -> Self {
        let Kind::Group(brackets, _) = self.kind else { return self.clone() };
        Self { line: self.line, kind: Kind::Group(brackets, items.into()) }
    }

    /// Reduces the parameter list of a function type to its types: `(i8 zext, i32)` becomes `(i8, i32)`.
    pub fn without_parameter_attributes(&self) -> Self {
        let mut types = Vec::new();
        for parameter in self.items().split_at_commas() {
            types.push(parameter.iter().take(1).cloned().collect());
        }
        self.with_items(join_with_commas(&types))
    }
}

/// Accessors that tolerate an index past the end, because the source may be malformed.
pub trait NodeSlice<'s> {
    /// The text of a node, or the empty string past the end.
    fn text_at(&self, index: usize) -> &str;

    /// The text of the node at `distance` from the end, where 1 is the last; or the empty string.
    fn text_from_end(&self, distance: usize) -> &str;

    /// The nodes from `index` on.
    fn starting_at(&self, index: usize) -> &[Node<'s>];

    /// The operands of a comma-separated list.
    fn split_at_commas(&self) -> Vec<&[Node<'s>]>;

    /// The index of the first node with this text.
    fn position_of(&self, text: &str) -> Option<usize>;

    /// The index of the first node from `start` on whose text fails `test`, or else the length.
    fn skip_while(&self, start: usize, test: impl Fn(&str) -> bool) -> usize;
}

impl<'s> NodeSlice<'s> for [Node<'s>] {
    fn text_at(&self, index: usize) -> &str {
        self.get(index).map_or("", Node::text)
    }

    fn text_from_end(&self, distance: usize) -> &str {
        self.len().checked_sub(distance).map_or("", |index| self.text_at(index))
    }

    fn starting_at(&self, index: usize) -> &[Node<'s>] {
        self.get(index..).unwrap_or_default()
    }

    fn split_at_commas(&self) -> Vec<&[Node<'s>]> {
        if self.is_empty() { Vec::new() } else { self.split(|node| node.is(",")).collect() }
    }

    fn position_of(&self, text: &str) -> Option<usize> {
        self.iter().position(|node| node.is(text))
    }

    fn skip_while(&self, start: usize, test: impl Fn(&str) -> bool) -> usize {
        let mut index = start.min(self.len());
        while index < self.len() && test(self[index].text()) {
            index += 1;
        }
        index
    }
}

/// The inverse of [`NodeSlice::split_at_commas`].
pub fn join_with_commas<'s>(operands: &[Vec<Node<'s>>]) -> Vec<Node<'s>> {
    operands.join(&Node::token(","))
}

/// What [`nodes!`] takes as an argument. The trait must be in scope where the macro is used.
pub trait AppendNodes<'s> {
    fn append_to(&self, list: &mut Vec<Node<'s>>);
}

impl<'s> AppendNodes<'s> for &'s str {
    fn append_to(&self, list: &mut Vec<Node<'s>>) {
        list.push(Node::token(*self));
    }
}

impl<'s> AppendNodes<'s> for String {
    fn append_to(&self, list: &mut Vec<Node<'s>>) {
        list.push(Node::token(self.clone()));
    }
}

impl<'s> AppendNodes<'s> for Node<'s> {
    fn append_to(&self, list: &mut Vec<Node<'s>>) {
        list.push(self.clone());
    }
}

impl<'s> AppendNodes<'s> for [Node<'s>] {
    fn append_to(&self, list: &mut Vec<Node<'s>>) {
        list.extend_from_slice(self);
    }
}

/// Concatenates text, nodes and slices of nodes into a `Vec<Node>`: `nodes!["ret", ty, value]`.
macro_rules! nodes {
    ($($part:expr),*) => {{
        let mut list = Vec::new();
        $($part.append_to(&mut list);)*
        list
    }};
}
pub(super) use nodes;
