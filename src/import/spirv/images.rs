//! The image instructions.

use super::image_type::ImageType;
use super::name::Name;
use super::opencl::{self, Argument, Outcome};
use super::row::Row;
use super::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Call, Effects, Function, Type, Value};
use crate::signature::Numeric;
use crate::signature::Scalar::{self, Float, Half, Int, UInt};

pub const SAMPLED_IMAGE: &str = "SampledImage";

pub const ROWS: &[Row] = &[
    Row::new("ImageRead", |x| read(x, ImageType::of(x.call)?, x.pointer(0)?, None)),
    Row::new("ImageSampleExplicitLod", sample),
    Row::effect("ImageWrite", write),
    Row::new("ImageQuerySize ImageQuerySizeLod", size),
    Row::new("ImageQueryOrder", |x| Ok(query(x, "get_image_channel_order")? - CL_R)),
    Row::new("ImageQueryFormat", |x| Ok(query(x, "get_image_channel_data_type")? - CL_SNORM_INT8)),
    Row::new("ImageQueryLevels", |x| ask_runtime(x, "get_image_num_mip_levels")),
    Row::new("ImageQuerySamples", |x| ask_runtime(x, "get_image_num_samples")),
    Row::opaque("ConstantSampler", constant_sampler),
    Row::opaque(SAMPLED_IMAGE, |x| {
        if x.call.is_used() {
            return Err("its result goes elsewhere than into OpImageSampleExplicitLod".to_owned());
        }
        Ok(Some(x.call.ty().poison()))
    }),
];

// SPIR-V counts the channel orders and types from zero, and OpenCL from these.
const CL_R: u32 = 0x10B0;
const CL_SNORM_INT8: u32 = 0x10D0;
const CL_UNSIGNED_INT8: u32 = 0x10DA;

// The bits of SPIR-V's `ImageOperands`. A value follows the mask for each of the first two.
const LOD: u64 = 0x2;
const SAMPLE: u64 = 0x40;
const SIGN_EXTEND: u64 = 0x1000;
const ZERO_EXTEND: u64 = 0x2000;
const NONTEMPORAL: u64 = 0x4000;

/// The optional operands of a read or a write.
struct Options<'a> {
    mask: u64,
    /// A sample's index, or a level of detail other than 0. Only a runtime has builtins for these.
    level_or_sample: Option<Expr<'a>>,
}

impl<'a> Options<'a> {
    fn starting_at(site: Site<'a>, index: usize) -> Outcome<Self> {
        let mask = if index < site.operands.len() { site.constant(index)? } else { 0 };
        if mask & !(LOD | SAMPLE | SIGN_EXTEND | ZERO_EXTEND | NONTEMPORAL) != 0 {
            return Err(format!("OpenCL C has nothing for its image operands, {mask:#x}"));
        }
        let value = if mask & (LOD | SAMPLE) != 0 { Some(site.with_sign(index + 1, true)?) } else { None };
        let is_level_zero = |value: &Expr| mask & LOD != 0 && value.value == value.value.ty().zero();
        Ok(Self { mask, level_or_sample: value.filter(|value| !is_level_zero(value)) })
    }
}

/// `value` with as many lanes as `lanes`. New ones repeat its last.
fn resized(value: Expr, lanes: u32) -> Expr {
    if value.ty.is_vector() {
        value.swizzle((0..lanes).map(|lane| lane.min(value.ty.lanes - 1)))
    } else {
        value.spread(lanes)
    }
}

/// OpenCL C has four coordinates where SPIR-V may have three.
fn coordinates(site: Site, image: ImageType) -> Outcome<Argument> {
    let given = site.with_sign(1, true)?;
    let scalar = if given.ty.scalar.is_float() { Float } else { Int };
    Ok(resized(given.convert(scalar), image.coordinate_count().next_power_of_two()).into())
}

/// Lets `access` call the builtin that suits `texel`, given the end of its name and its colour's scalar. Returns
/// what that gave, whose types are those of `placeholders`.
fn with_colour_kind<'a>(
    site: Site<'a>,
    image: &Argument<'a>,
    texel: Scalar,
    options: &Options,
    placeholders: &[Value<'a>],
    access: impl Fn(&str, Scalar) -> Outcome<Vec<Value<'a>>>,
) -> Outcome<Vec<Value<'a>>> {
    match texel {
        Half => return access("h", Half),
        _ if texel.is_float() => return access("f", Float),
        _ if options.mask & ZERO_EXTEND != 0 => return access("ui", UInt),
        _ if options.mask & SIGN_EXTEND != 0 => return access("i", Int),
        _ => {}
    }
    // Before SPIR-V 1.4, only the image's format says whether its integers are signed.
    let format = site.call("get_image_channel_data_type", std::slice::from_ref(image))?.as_unsigned();
    let is_unsigned = (format - CL_UNSIGNED_INT8).lt(3);
    let (mut values, mut failure) = (placeholders.to_vec(), None);
    for (condition, suffix, scalar) in [(is_unsigned, "ui", UInt), (!is_unsigned, "i", Int)] {
        values = site.builder.if_then(condition.value, &values, || {
            access(suffix, scalar).unwrap_or_else(|cause| {
                failure = Some(cause);
                placeholders.to_vec()
            })
        });
    }
    failure.map_or(Ok(values), Err)
}

fn read<'a>(
    site: Site<'a>,
    ty: ImageType,
    image: Value<'a>,
    sampler: Option<Value<'a>>,
) -> Outcome<Expr<'a>> {
    let (result, options) = (site.result_type()?, Options::starting_at(site, 2)?);
    let mut arguments = vec![Argument::named(image, &ty.opencl_name())];
    arguments.extend(sampler.map(|sampler| Argument::named(sampler, "ocl_sampler")));
    arguments.push(coordinates(site, ty)?);
    arguments.extend(options.level_or_sample.map(Argument::from));

    let placeholder = result.ir_type(site.builder.context()).poison();
    let texel =
        with_colour_kind(site, &arguments[0], result.scalar, &options, &[placeholder], |suffix, scalar| {
            let builtin = format!("read_image{suffix}");
            let colour = match options.level_or_sample {
                None => site.call(&builtin, &arguments)?,
                Some(_) => call_runtime(site, &builtin, &arguments, scalar.with_lanes(ty.channel_count())),
            };
            Ok(vec![resized(colour, result.lanes).convert(result.scalar).value])
        })?;
    Ok(Expr::new(site.builder, texel[0], result))
}

fn call_runtime<'a>(site: Site<'a>, builtin: &str, arguments: &[Argument<'a>], result: Numeric) -> Expr<'a> {
    let value =
        opencl::call_unchecked(site.builder, builtin, arguments, result.ir_type(site.builder.context()));
    Expr::new(site.builder, value, result)
}

fn sample(site: Site) -> Outcome<Expr> {
    let is_sampled_image =
        |call: &Call| Name::parse(&call.callee().name()).is_some_and(|it| it.opcode == SAMPLED_IMAGE);
    let pair = site.value(0)?.as_call().filter(is_sampled_image);
    let pair = pair.ok_or("its first operand is not the result of OpSampledImage")?;
    let [image, sampler] = pair.arguments()[..] else {
        return Err("OpSampledImage takes two operands".to_owned());
    };
    read(site, ImageType::of(pair)?, image, Some(sampler))
}

fn write(site: Site) -> Outcome<()> {
    let (ty, options) = (ImageType::of(site.call)?, Options::starting_at(site, 3)?);
    let mut leading = vec![Argument::named(site.pointer(0)?, &ty.opencl_name()), coordinates(site, ty)?];
    leading.extend(options.level_or_sample.map(Argument::from));

    with_colour_kind(site, &leading[0], site.number(2)?.ty.scalar, &options, &[], |suffix, scalar| {
        let colour = resized(site.with_sign(2, scalar == Int)?.convert(scalar), ty.channel_count());
        let (builtin, arguments) =
            (format!("write_image{suffix}"), [&leading[..], &[colour.into()]].concat());
        if options.level_or_sample.is_none() {
            site.perform(&builtin, &arguments)?;
        } else {
            opencl::call_unchecked(site.builder, &builtin, &arguments, Type::void(site.builder.context()));
        }
        Ok(Vec::new())
    })?;
    Ok(())
}

fn image_argument(site: Site) -> Outcome<[Argument; 1]> {
    Ok([Argument::named(site.pointer(0)?, &ImageType::of(site.call)?.opencl_name())])
}

fn query<'a>(site: Site<'a>, builtin: &str) -> Outcome<Expr<'a>> {
    site.call(builtin, &image_argument(site)?)
}

fn ask_runtime<'a>(site: Site<'a>, builtin: &str) -> Outcome<Expr<'a>> {
    Ok(call_runtime(site, builtin, &image_argument(site)?, Int.with_lanes(1)))
}

/// The size along each axis, and then the number of an array's layers.
fn size(site: Site) -> Outcome<Expr> {
    let (ty, result) = (ImageType::of(site.call)?, site.result_type()?);
    if site.operands.len() > 1 && site.constant(1) != Ok(0) {
        return Err("OpenCL C gives only the size of level 0".to_owned());
    }
    let mut builtins =
        ["get_image_width", "get_image_height", "get_image_depth"][..ty.axes as usize].to_vec();
    if ty.is_array {
        builtins.push("get_image_array_size");
    }
    let mut sizes = Vec::new();
    for builtin in builtins {
        sizes.push(query(site, builtin)?.convert(result.scalar));
    }
    Ok(resized(Expr::gather(sizes), result.lanes))
}

/// The operands are the addressing mode, whether coordinates are normalised, and the filter.
fn constant_sampler(site: Site) -> Outcome<Option<Value>> {
    let (addressing, is_normalized, filter) =
        (site.constant(0)? & 7, site.constant(1)? & 1, site.constant(2)? & 1);
    let bits = site.builder.i32((is_normalized | addressing << 1 | 0x10 << filter) as u32);
    let describe = |declaration: Function| Effects::PURE.give_to(declaration);
    Ok(Some(
        site.builder
            .call_external("__translate_sampler_initializer", site.call.ty(), &[bits], describe)
            .value(),
    ))
}
