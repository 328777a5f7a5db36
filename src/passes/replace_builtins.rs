//! `replace-opencl-builtin` turns calls to OpenCL C's builtins into plain IR.
//!
//!     opt -passes='replace-opencl-builtin<math=libm>'
//!
//! ```llvm
//! %y = call double @_Z4fabsDv2_f(double %x)   ; becomes:  %v = bitcast double %x to <2 x float>
//!                                             ;           %a = call <2 x float> @llvm.fabs.v2f32(%v)
//!                                             ;           %y = bitcast <2 x float> %a to double
//! ```
//!
//! With `mode=clspv` it prepares a module for clspv's back end instead.
//!
//! ```llvm
//! %y = call i32 @_Z5isnanf(float %x)   ; becomes:  %b = call i1 @__spirv_isnanf(float %x)
//!                                      ;           %y = select i1 %b, i32 1, i32 0
//! ```

use std::sync::Arc;

use crate::builtins::site::{MathMode, Platform};
use crate::builtins::table::lower_calls;
use crate::builtins::{catalogue, clspv, gpu, half_routines, images, spir};
use crate::llvm::Family;
use crate::pass_api::{OptionKind, Options, Pass, PassInfo, Phase, Result, Role, Run};
use crate::{import, repairs};

pub const INFO: PassInfo = PassInfo {
    name: c"replace-opencl-builtin",
    options: &[
        ("mode", OptionKind::Choice(&["portable", "clspv"])),
        ("f16-storage", OptionKind::Flag),
        ("math", OptionKind::Choice(&["auto", "libm", "keep"])),
        ("images", OptionKind::Choice(&["runtime", "software"])),
    ],
    build,
};

fn build(options: &Options) -> Result<Box<dyn Pass>> {
    if options.text("mode") == Some("clspv") {
        return Ok(Box::new(Clspv { f16_storage: options.flag("f16-storage") }));
    }
    let math = match options.text("math") {
        Some("libm") => MathMode::Libm,
        Some("keep") => MathMode::Keep,
        _ => MathMode::Auto,
    };
    Ok(Box::new(Portable { math, has_software_images: options.text("images") == Some("software") }))
}

struct Portable {
    math: MathMode,
    has_software_images: bool,
}

impl Pass for Portable {
    fn prepare(&self, run: &Run) -> Result<bool> {
        import::apply(run, run.plan.leaves_to_library)
    }

    fn run(&self, run: &Run) -> Result<bool> {
        let is_cpu = run.target.family == Family::Cpu;
        // First, because clang runs the back end even after an error, and some abort on a `spir_kernel`.
        let mut changed = is_cpu && repairs::make_kernels_callable(run.module);
        if self.has_software_images {
            changed |= images::lower(run)?;
        }
        changed |= lower_calls(run, Platform::of(run, self.math), catalogue::recognise)?;
        if run.plan.phase == Phase::AfterMiddle {
            // The rest was done before LLVM optimised, except for any halves in the new code.
            return Ok(half_routines::supply(run)? || changed);
        }
        if changed && run.target.family == Family::Spir {
            spir::keep_types_legal(run.module);
        }
        changed |= repairs::apply(run)?;
        changed |= gpu::supply(run)?;
        changed |= half_routines::supply(run)?;
        changed |= is_cpu && repairs::compile_kernel_bodies_once(run.module);
        Ok(changed)
    }

    fn role(&self) -> Role {
        let Self { math, has_software_images } = *self;
        Role {
            defers_to_library: math == MathMode::Auto,
            splits_around_middle: true,
            can_internalize: true,
            replaces: Some(Arc::new(move |declaration, run| {
                let platform = Platform::of(run, math);
                catalogue::recognise(declaration, platform).replaces()
                    || has_software_images && images::recognise(declaration, platform).replaces()
            })),
            ..Role::default()
        }
    }
}

struct Clspv {
    f16_storage: bool,
}

impl Pass for Clspv {
    fn run(&self, run: &Run) -> Result<bool> {
        lower_calls(run, Platform::of(run, MathMode::Keep), |declaration, platform| {
            clspv::recognise(declaration, platform, self.f16_storage)
        })
    }

    fn role(&self) -> Role {
        let f16_storage = self.f16_storage;
        Role {
            replaces: Some(Arc::new(move |declaration, run| {
                clspv::recognise(declaration, Platform::of(run, MathMode::Keep), f16_storage).replaces()
            })),
            ..Role::default()
        }
    }
}
