//! `read_image*` and `write_image*`: which formats get their code in place, and the function for the rest.

use xxhash_rust::xxh3::xxh3_64;

use super::branches::{Case, Flag, dispatch, dispatch_number};
use super::formats::Class;
use super::image::{Image, Shape, format_row};
use super::prologue;
use super::sampler::{Sampler, constant_bits};
use super::texel::Format;
use crate::builtins::rounding::Rounding;
use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Effects, ModuleExt, Type, Value, back_ends};
use crate::signature::Scalar::{self, Float, Half, Int};

/// The classes that always get their code in place, in the order in which they are tried.
const COMMON: [Class; 4] = [Class::Word, Class::FourWords, Class::OneFloat, Class::Byte];
/// These do so only in a function that takes few texels, because all the code must be compiled.
const LESS_COMMON: [Class; 3] = [Class::FourHalves, Class::FourShorts, Class::Short];
const FEW_TEXELS: usize = 9;

pub fn read(site: Site) -> Expr {
    let (builder, handle, shape) = (site.builder, site.value(0), Shape::of_call(site));
    let scalar = working_type(site.result_type().scalar);
    let coordinates = site[site.arguments.len() - 1];
    let sampler = decode_sampler(site, builder, sampler_handle(site));
    let texels = if matches!(sampler.is_linear, Flag::Known(false)) { 1 } else { 1 << shape.axes };

    let (image, format, cases, is_in_place, pitches) = prologue::decode(builder, handle, || {
        let image = Image::decode(builder, handle, shape);
        let format = Format::decode(builder, format_row(builder, handle), scalar);
        let cases = cases_in_place(site, &format, texels);
        // A CPU gathers twice as many texels at a time by 32-bit offsets.
        let is_in_place = cases.iter().map(|case| case.1).reduce(|left, right| left | right);
        let is_in_place = is_in_place.expect("some classes are common") & image.is_small;
        let pitches = Vec::from_iter(image.pitches.iter().map(|pitch| pitch.convert(Int)));
        (image, format, cases, is_in_place, pitches)
    });
    let ((last, _), others) = cases.split_last().expect("some classes are common");
    let in_place = || {
        let positions = sampler.unnormalize(&image, coordinates);
        let filter = |is_linear| {
            let footprint = sampler.footprint(&image, &pitches, &positions, is_linear);
            let filter_as = |class| footprint.filter(&image, &format, class);
            dispatch_number(builder, format.colour_type(), others, *last, filter_as)
        };
        sampler.is_linear.branch(|| filter(true), || filter(false))
    };
    let colour = Flag::Computed(is_in_place).branch(in_place, || read_any(site, &format));
    let colour = if shape.is_depth { colour.lane(0) } else { colour };
    colour.convert_rounded(site.result_type().scalar, Rounding::NearestEven)
}

/// The whole read is one call, because a vectoriser must make each call once for each work-item.
fn read_any<'a>(site: Site<'a>, format: &Format<'a>) -> Expr<'a> {
    let (coordinates, colour_type) = (site[site.arguments.len() - 1], format.colour_type());
    let mut arguments = vec![site.value(0), format.row, coordinates.value];
    arguments.extend(sampler_handle(site).filter(|&sampler| constant_bits(sampler).is_none()));

    let result = colour_type.ir_type(site.builder.context());
    let colour = call_shared(site, result, &arguments, |builder, arguments| {
        let image = Image::decode(builder, arguments[0], Shape::of_call(site));
        let format = Format::decode(builder, arguments[1], colour_type.scalar);
        let constant = || sampler_handle(site).map(|sampler| builder.adopt(sampler));
        let sampler = decode_sampler(site, builder, arguments.get(3).copied().or_else(constant));
        let positions = sampler.unnormalize(&image, Expr::new(builder, arguments[2], coordinates.ty));
        let filter = |is_linear| {
            sampler.footprint(&image, &image.pitches, &positions, is_linear).filter(
                &image,
                &format,
                Class::Other,
            )
        };
        Some(sampler.is_linear.branch(|| filter(true), || filter(false)).value)
    });
    format.border.with(colour.expect("a read has a result"))
}

pub fn write(site: Site) {
    let (builder, handle, coordinates) = (site.builder, site.value(0), site[1]);
    let colour = site[2].promoted().spread(4);
    let (image, format, cases) = prologue::decode(builder, handle, || {
        let format = Format::decode(builder, format_row(builder, handle), colour.ty.scalar);
        let cases = cases_in_place(site, &format, 1);
        (Image::decode(builder, handle, Shape::of_call(site)), format, cases)
    });
    let offset_type = image.offset_type();
    let offsets =
        (1..).zip(&image.pitches).map(|(axis, &pitch)| coordinates.lane(axis).convert(offset_type) * pitch);
    let (row, column) = (offsets.reduce(|left, right| left + right), coordinates.lane(0));

    dispatch(builder, &cases, Class::Other, &|class| {
        let texel = image.address(offset_type, row, column, format.texel_size(class));
        if class != Class::Other {
            format.store(class, texel, colour);
            return None;
        }
        call_shared(
            site,
            Type::void(builder.context()),
            &[format.row, texel, colour.value],
            |builder, arguments| {
                let format = Format::decode(builder, arguments[0], colour.ty.scalar);
                format.store(Class::Other, arguments[1], Expr::new(builder, arguments[2], colour.ty));
                None
            },
        )
    });
}

fn working_type(scalar: Scalar) -> Scalar {
    if scalar == Half { Float } else { scalar }
}

fn sampler_handle(site: Site) -> Option<Value> {
    let has_sampler = site.arguments.len() == 3 && site.numbers().count() == 1;
    has_sampler.then(|| site.value(1))
}

/// No sampler is the same as one with no bits set.
fn decode_sampler<'a>(site: Site, builder: &'a Builder<'a>, handle: Option<Value<'a>>) -> Sampler<'a> {
    let sampler = match handle.map(|handle| (handle, constant_bits(handle))) {
        None => Sampler::constant(0),
        Some((_, Some(bits))) => Sampler::constant(bits),
        Some((handle, None)) => prologue::decode(builder, handle, || Sampler::decode(builder, handle)),
    };
    let coordinates = site[site.arguments.len() - 1];
    sampler.restricted(coordinates.ty.scalar.is_float(), site.result_type().scalar.is_float())
}

/// For a call that accesses so many `texels`.
fn cases_in_place<'a>(site: Site, format: &Format<'a>, texels: usize) -> Vec<Case<'a, Class>> {
    let mut classes = COMMON.to_vec();
    if site.usage.in_function * texels <= FEW_TEXELS {
        classes.extend(LESS_COMMON);
    }
    if format.colour_type().scalar != Float {
        classes.retain(|class| !matches!(class, Class::OneFloat | Class::FourHalves));
    }
    classes.into_iter().map(|class| (class, format.class.eq(class as u32))).collect()
}

/// Calls a function with this `body`, which all calls of the overload with the same constant sampler share.
fn call_shared<'a>(
    site: Site<'a>,
    result: Type<'a>,
    arguments: &[Value<'a>],
    body: impl for<'b> FnOnce(&'b Builder<'b>, &[Value<'b>]) -> Option<Value<'b>>,
) -> Option<Value<'a>> {
    if !back_ends::can_return(site.platform.target, result) {
        return body(site.builder, arguments);
    }
    let (module, caller) = (site.builder.module(), site.builder.function());
    // The hash tells apart the calls of one overload that need different code.
    let variant = (caller.target_attributes(), sampler_handle(site).and_then(constant_bits));
    let name =
        format!("ocl.{}.{:x}", site.call.callee().name(), xxh3_64(format!("{variant:?}").as_bytes()) as u32);
    let existing = module.symbol(&name).filter(|symbol| symbol.is_local()).and_then(|it| it.as_function());
    let function = existing.unwrap_or_else(|| {
        let function = module.new_function(&name, result.function_of(arguments));
        function.internalize();
        function.inherit_target_from(caller);
        function.add_flag("noinline");
        let memory = if result.is_void() { None } else { Effects::READS.memory };
        Effects { memory, ..Effects::READS }.give_to(function);

        // Branches need an instruction to stand before.
        Builder::in_new_body(function).unreachable();
        let placeholder = function.first_statement();
        let builder = Builder::before(placeholder);
        builder.forbid_reordering();
        let value = body(&builder, &Vec::from_iter(function.parameters()));
        builder.ret(value.unwrap_or_else(|| result.poison()));
        placeholder.erase();
        function
    });
    let call = site.builder.call(function, arguments);
    call.ensure_debug_location();
    (!result.is_void()).then(|| call.value())
}
