//! Checks the types of a call against its builtin's row of the table.
//!
//! Most builtins are templates, so a row has a [`Shape`] for each operand and for the result: a type that
//! may contain variables. The first operand that uses a variable binds it, and the others must agree.

use crate::llvm::{Type, Value};

/// A region's byte offset has 16 bits, so it could not reach more lanes than this.
const MAX_LANES: u32 = 1 << 16;

/// The type of a scalar, or of a vector's lanes.
#[derive(Clone, Copy)]
pub enum Element {
    Void,
    Pointer,
    Int(u32),
    /// The call's one type variable. `accepts` tests what it may be bound to, and `description`
    /// says that in words.
    Generic {
        description: &'static str,
        accepts: fn(Type) -> bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    Scalar,
    Exactly(u32),
    /// A vector of any length, the same throughout the call.
    Vector,
    /// Like `Vector`, and of the same length, but it may be a scalar throughout the call.
    ScalarOrVector,
    /// Like `Vector`, with a length of its own.
    SecondVector,
}

#[derive(Clone, Copy)]
pub struct Shape {
    element: Element,
    lanes: Lanes,
    must_be_constant: bool,
}

impl Element {
    pub const fn with(self, lanes: Lanes) -> Shape {
        Shape { element: self, lanes, must_be_constant: false }
    }

    /// A scalar that each call must give as a constant.
    pub const fn constant(self) -> Shape {
        Shape { element: self, lanes: Lanes::Scalar, must_be_constant: true }
    }
}

/// The length of a vector, or none for a scalar.
type LaneCount = Option<u32>;

/// The variables that the earlier operands of a call have bound.
#[derive(Default)]
struct Bindings<'c> {
    generic_element: Option<Type<'c>>,
    vector_lanes: Option<LaneCount>,
    second_vector_lanes: Option<LaneCount>,
}

impl<'c> Bindings<'c> {
    /// Matches `ty` against `shape`. An error is the end of a sentence that starts "it must".
    fn bind(&mut self, shape: Shape, ty: Type<'c>) -> Result<(), String> {
        self.bind_lanes(shape.lanes, ty.lanes())?;
        self.bind_element(shape.element, ty)
    }

    fn bind_lanes(&mut self, pattern: Lanes, actual: LaneCount) -> Result<(), String> {
        let is_too_long = actual.is_some_and(|count| count > MAX_LANES);
        let expected = match pattern {
            Lanes::Scalar => None,
            Lanes::Exactly(count) => Some(count),
            _ if is_too_long => return Err(format!("have at most {MAX_LANES} lanes")),
            Lanes::Vector | Lanes::SecondVector if actual.is_none() => return Err("be a vector".into()),
            Lanes::Vector | Lanes::ScalarOrVector => *self.vector_lanes.get_or_insert(actual),
            Lanes::SecondVector => *self.second_vector_lanes.get_or_insert(actual),
        };
        if actual == expected {
            return Ok(());
        }
        match expected {
            Some(count) => Err(format!("have {count} lanes")),
            None => Err("be a scalar".into()),
        }
    }

    fn bind_element(&mut self, pattern: Element, ty: Type<'c>) -> Result<(), String> {
        let actual = ty.element();
        let expected = match pattern {
            Element::Void => Type::void(ty.context()),
            Element::Int(bits) => Type::int(ty.context(), bits),
            Element::Pointer if actual.address_space().is_some() => actual,
            Element::Pointer => return Err("be a pointer".into()),
            Element::Generic { description, accepts } => {
                if self.generic_element.is_none() && !accepts(actual) {
                    return Err(format!("hold {description}"));
                }
                *self.generic_element.get_or_insert(actual)
            }
        };
        if actual == expected { Ok(()) } else { Err(format!("be {}", ty.with_element(expected))) }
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
    for (index, operand) in operands.iter().enumerate() {
        if let Err(requirement) = bindings.bind(shapes[index], operand.ty()) {
            return Err(format!("operand {} is {}, but it must {requirement}", index + 1, operand.ty()));
        }
    }
    if let Err(requirement) = bindings.bind(result_shape, result) {
        return Err(format!("the result is {result}, but it must {requirement}"));
    }
    Ok(())
}

/// Calls of one type share a [`check_types`], but each needs this check.
pub fn check_constants(shapes: &[Shape], operands: &[Value]) -> Result<(), String> {
    for (index, operand) in operands.iter().enumerate() {
        if shapes[index].must_be_constant && operand.as_const_int().is_none() {
            return Err(format!("operand {} must be an integer constant", index + 1));
        }
    }
    Ok(())
}
