//! The overloads of the image functions. Those for mipmaps and for multiple samples are not among them.

use super::image::Shape;
use crate::builtins::overload::{number, parameters, returns};
use crate::llvm::{AttributeKind, Call, Type};
use crate::signature::Scalar::{self, Float, Int};
use crate::signature::{Signature, SourceType};

const SAMPLER: &str = "ocl_sampler";

pub fn read(signature: &Signature, channel: Scalar) -> Option<SourceType> {
    let (image, coordinates, may_be_float) = match signature.parameters.as_slice() {
        [image, coordinates] => (image, coordinates, false),
        [image, SourceType::Named(name), coordinates] if name == SAMPLER => (image, coordinates, true),
        _ => return None,
    };
    let (shape, coordinates) = (Shape::of(image)?, number(coordinates)?);
    let fits =
        coordinates == shape.coordinates(Int) || may_be_float && coordinates == shape.coordinates(Float);
    returns(shape.colour(channel), fits)
}

pub fn write(signature: &Signature, channel: Scalar) -> Option<SourceType> {
    let [image, coordinates, colour] = parameters(signature)?;
    let shape = Shape::of(image)?;
    let fits = number(coordinates)? == shape.coordinates(Int) && number(colour)? == shape.colour(channel);
    fits.then_some(SourceType::Void)
}

pub fn property(signature: &Signature) -> Option<SourceType> {
    returns(Int.with_lanes(1), only_image(signature).is_some())
}

pub fn dimensions(signature: &Signature) -> Option<SourceType> {
    let axes = only_image(signature)?.axes;
    returns(Int.with_lanes(axes.next_power_of_two()), axes > 1)
}

/// The width of the result is the target's, and so is known only from the call.
pub fn array_size(signature: &Signature) -> Option<SourceType> {
    only_image(signature)?.is_array.then(|| SourceType::Named("size_t".to_owned()))
}

pub fn sampler_initializer(signature: &Signature) -> Option<SourceType> {
    let [bits] = parameters(signature)?;
    (number(bits)? == Int.with_lanes(1)).then(|| SourceType::Named(SAMPLER.to_owned()))
}

fn only_image(signature: &Signature) -> Option<Shape> {
    let [image] = parameters(signature)?;
    Shape::of(image)
}

/// A mangled name does not say which IR types stand for images and samplers. They lead the arguments, and the
/// one function with a plain name returns a sampler.
pub fn has_pointers_for_handles(call: Call) -> bool {
    let is_pointer = |ty: Type| ty.address_space().is_some();
    let Some(signature) = Signature::demangle(&call.callee().name()) else { return is_pointer(call.ty()) };
    let handles = signature.parameters.iter().filter(|ty| matches!(ty, SourceType::Named(_))).count();
    let result_slots = usize::from(call.has_argument_attribute(0, AttributeKind::named("sret")));
    call.arguments().iter().take(result_slots + handles).all(|argument| is_pointer(argument.ty()))
}
