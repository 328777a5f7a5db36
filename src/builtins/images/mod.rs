//! Images in software: an image points to an `ocl_image`, and a sampler holds its `CLK_` bits.
//!
//! A function decodes each image and sampler that it is passed once, in its [`prologue`]. A read or a write then
//! branches only on what was found there, so all work-items go the same way. The common formats get their own
//! code in place, and the rest a call to code that the format's row in a [table](formats) steers.

mod access;
mod branches;
mod formats;
mod image;
mod overloads;
mod prologue;
mod sampler;
mod srgb;
mod tables;
mod texel;

use std::collections::HashSet;

use once_cell::sync::Lazy;

use super::site::{MathMode, Platform, Site};
use super::table::{Builtin, Rule, Table};
use super::usage;
use crate::emit::calls::{Action, replace_calls};
use crate::emit::expr::Expr;
use crate::llvm::{Call, Function, ModuleExt, Opcode};
use crate::pass_api::{Result, Run};
use crate::signature::Scalar::{Float, Half, Int, UInt};
use crate::signature::{Signature, SourceType};
use image::{Field, Shape};
use overloads::{read, write};
use prologue::Prologue;

/// Clang calls this, by its plain name, for each use of a constant sampler.
const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

pub const BUILTINS: &[Builtin] = &Builtin::all_unless(
    |_, platform| platform.is_spirv().then_some("SPIR has images of its own"),
    [
        Builtin::new("read_imagef", |it| read(it, Float), access::read),
        Builtin::new("read_imageh", |it| read(it, Half), access::read),
        Builtin::new("read_imagei", |it| read(it, Int), access::read),
        Builtin::new("read_imageui", |it| read(it, UInt), access::read),
        Builtin::effect("write_imagef", |it| write(it, Float), access::write),
        Builtin::effect("write_imageh", |it| write(it, Half), access::write),
        Builtin::effect("write_imagei", |it| write(it, Int), access::write),
        Builtin::effect("write_imageui", |it| write(it, UInt), access::write),
        Builtin::new("get_image_width", overloads::property, |x| query(x, Field::Width).convert(Int)),
        Builtin::new("get_image_height", overloads::property, |x| query(x, Field::Height).convert(Int)),
        Builtin::new("get_image_depth", overloads::property, |x| query(x, Field::Depth).convert(Int)),
        Builtin::new("get_image_channel_order", overloads::property, |x| query(x, Field::Order)),
        Builtin::new("get_image_channel_data_type", overloads::property, |x| query(x, Field::Type)),
        Builtin::new("get_image_dim", overloads::dimensions, dimensions),
        Builtin::opaque("get_image_array_size", overloads::array_size, |x| query(x, Field::ArraySize).value),
        Builtin::opaque(SAMPLER_INITIALIZER, overloads::sampler_initializer, |x| {
            x.builder.cast(Opcode::LLVMIntToPtr, x[0].value, x.call.ty())
        }),
    ],
);

static TABLE: Lazy<Table> = Lazy::new(|| Table::new([BUILTINS]));

/// What [`lower`] does with the calls to `declaration`.
pub fn recognise(declaration: Function, platform: Platform) -> Action<Rule> {
    if !is_sampler_initializer(declaration) {
        return TABLE.recognise(declaration, platform);
    }
    let parameters = vec![SourceType::Numeric(Int.with_lanes(1))];
    TABLE.action_for(Signature { name: SAMPLER_INITIALIZER.to_owned(), parameters }, platform)
}

/// Lowers the calls to the image functions. Returns whether the module changed.
pub fn lower(run: &Run) -> Result<bool> {
    let platform = Platform::of(run, MathMode::Auto);
    let is_lowered =
        |function: &Function| function.is_declaration() && recognise(*function, platform).replaces();
    let builtins: HashSet<_> = run.module.functions().filter(is_lowered).collect();
    if builtins.is_empty() {
        return Ok(false);
    }
    let callers: HashSet<_> = builtins.iter().flat_map(|builtin| builtin.calls()).map(Call::caller).collect();
    let mut prologues = Vec::new();
    for caller in run.module.definitions().filter(|function| callers.contains(function)) {
        // Clang copies each parameter to the stack, where a read would not know it for one.
        if !caller.has_flag("optnone") {
            caller.promote_stack_slots();
        }
        prologues.push(Prologue::open(caller));
    }

    // The samplers go first, so that a read sees which of them are constant.
    let lowered = lower_selected(run, is_sampler_initializer)
        .and_then(|_| lower_selected(run, |declaration| !is_sampler_initializer(declaration)));
    prologues.into_iter().for_each(Prologue::close);
    lowered.map(|_| true)
}

fn lower_selected(run: &Run, is_selected: fn(Function) -> bool) -> Result<bool> {
    let (platform, usages) = (Platform::of(run, MathMode::Auto), usage::survey(run.module));
    replace_calls(
        run,
        |declaration| {
            if is_selected(declaration) { recognise(declaration, platform) } else { Action::Ignore }
        },
        |rule, builder, call| {
            if !overloads::has_pointers_for_handles(call) {
                return Err("its images and samplers are not pointers".to_owned());
            }
            rule.lower(builder, call, platform, usages.get(&call).copied().unwrap_or_default())
        },
    )
}

fn is_sampler_initializer(declaration: Function) -> bool {
    declaration.raw_name() == SAMPLER_INITIALIZER.as_bytes()
}

fn query(site: Site, field: Field) -> Expr {
    let image = site.value(0);
    prologue::decode(site.builder, image, || field.load(site.builder, image))
}

fn dimensions(site: Site) -> Expr {
    let shape = Shape::of_call(site);
    let mut sizes = Vec::from_iter(shape.size_fields().iter().map(|&field| query(site, field).convert(Int)));
    sizes.resize(site.result_type().lanes as usize, sizes[0].like(0));
    Expr::gather(sizes)
}
