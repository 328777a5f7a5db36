//! The types that a builtin's operands and result may have.

use crate::llvm::{Type, Value};

/// A region's byte offset has 16 bits, so it could not reach more.
const MAX_LANES: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub enum Element {
    Void,
    Pointer,
    Int(u32),
    /// One type throughout the call, from the set that the words describe and the function accepts.
    Shared(&'static str, fn(Type) -> bool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    Scalar,
    Exactly(u32),
    /// A vector, of one length throughout the call.
    N,
    /// Like `N`, but it may be a scalar throughout.
    NOrScalar,
    /// A second length, independent of `N`.
    S,
}

#[derive(Clone, Copy)]
pub struct Shape {
    element: Element,
    lanes: Lanes,
    constant: bool,
}

impl Element {
    pub const fn by(self, lanes: Lanes) -> Shape {
        Shape { element: self, lanes, constant: false }
    }

    pub const fn constant(self) -> Shape {
        Shape { constant: true, ..self.by(Lanes::Scalar) }
    }
}

/// What the earlier operands of a call have settled.
#[derive(Default)]
struct Bindings<'c> {
    element: Option<Type<'c>>,
    n: Option<Option<u32>>,
    s: Option<Option<u32>>,
}

impl<'c> Bindings<'c> {
    /// Fails with words that complete "it must ...".
    fn bind(&mut self, shape: Shape, ty: Type<'c>) -> Result<(), String> {
        let lanes = ty.lanes();
        let expected = match shape.lanes {
            Lanes::Scalar => None,
            Lanes::Exactly(count) => Some(count),
            _ if lanes > Some(MAX_LANES) => return Err(format!("have at most {MAX_LANES} lanes")),
            Lanes::N | Lanes::S if lanes.is_none() => return Err("be a vector".into()),
            Lanes::N | Lanes::NOrScalar => *self.n.get_or_insert(lanes),
            Lanes::S => *self.s.get_or_insert(lanes),
        };
        if lanes != expected {
            return Err(expected.map_or("be a scalar".into(), |count| format!("have {count} lanes")));
        }

        let element = ty.element();
        let expected = match shape.element {
            Element::Void => Type::void(ty.context()),
            Element::Int(bits) => Type::int(ty.context(), bits),
            Element::Pointer if element.address_space().is_some() => element,
            Element::Pointer => return Err("be a pointer".into()),
            Element::Shared(_, accepts) if self.element.is_some() || accepts(element) => {
                *self.element.get_or_insert(element)
            }
            Element::Shared(set, _) => return Err(format!("hold {set}")),
        };
        if element == expected { Ok(()) } else { Err(format!("be {}", ty.with_element(expected))) }
    }
}

pub fn check_types<'c>(
    shapes: &[Shape],
    result_shape: Shape,
    operands: &[Value<'c>],
    result: Type<'c>,
) -> Result<(), String> {
    if operands.len() != shapes.len() {
        return Err(format!("the number of operands is {}, but it must be {}", operands.len(), shapes.len()));
    }
    let mut bindings = Bindings::default();
    for (position, (&shape, operand)) in (1..).zip(shapes.iter().zip(operands)) {
        let ty = operand.ty();
        bindings.bind(shape, ty).map_err(|need| format!("operand {position} is {ty}, but it must {need}"))?;
    }
    bindings.bind(result_shape, result).map_err(|need| format!("the result is {result}, but it must {need}"))
}

pub fn check_constants(shapes: &[Shape], operands: &[Value]) -> Result<(), String> {
    let varies = |(shape, operand): (&Shape, &Value)| shape.constant && operand.as_const_int().is_none();
    let index = shapes.iter().zip(operands).position(varies);
    index.map_or(Ok(()), |index| Err(format!("operand {} must be an integer constant", index + 1)))
}
