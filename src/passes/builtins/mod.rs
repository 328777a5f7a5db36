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
//! A lowering never emits a call to a builtin that is not the runtime's, so `pocl-link` can rely on [`Pass::replaces`].

mod atomics;
mod bits;
mod clspv;
mod common;
mod conversions;
mod copies;
mod expr;
mod geometric;
pub mod gpu;
mod half;
mod half_routines;
mod integer;
mod kernel_bodies;
mod math;
mod media;
mod memory;
mod overload;
mod relational;
mod rounding;
mod scalars;
mod sharing;
mod shuffle;
mod site;
mod spir;
mod table;
mod x86;

use once_cell::sync::Lazy;

use super::{Kind, Pass, PassInfo, Result, Run, repairs};
use crate::llvm::{Family, Function};
use site::{MathMode, Platform};
use table::{Builtin, Table};

pub const INFO: PassInfo = PassInfo {
    name: c"replace-opencl-builtin",
    options: &[
        ("mode", Kind::Choice(&["portable", "clspv"])),
        ("f16-storage", Kind::Flag),
        ("math", Kind::Choice(&["auto", "libm", "keep"])),
    ],
    build: |options| {
        let math = match options.text("math") {
            Some("libm") => MathMode::Libm,
            Some("keep") => MathMode::Keep,
            _ => MathMode::Auto,
        };
        Ok(match options.text("mode") {
            Some("clspv") => Box::new(clspv::Clspv { f16_storage: options.flag("f16-storage") }),
            _ => Box::new(Portable { math }),
        })
    },
};

const FAMILIES: &[&[Builtin]] = &[
    atomics::BUILTINS,
    bits::BUILTINS,
    common::BUILTINS,
    conversions::BUILTINS,
    copies::BUILTINS,
    geometric::BUILTINS,
    integer::BUILTINS,
    media::BUILTINS,
    memory::BUILTINS,
    relational::BUILTINS,
    shuffle::BUILTINS,
];

static PORTABLE: Lazy<Table> = Lazy::new(|| Table::new(FAMILIES.iter().chain(math::FAMILIES).copied()));

struct Portable {
    math: MathMode,
}

impl Pass for Portable {
    fn run(&self, run: &Run) -> Result<bool> {
        // First, because clang runs the back end even after an error, and some abort on a `spir_kernel`.
        let mut changed = run.target.family == Family::Cpu && repairs::make_kernels_callable(run.module);
        changed |= PORTABLE.run(run, Platform::of(run, self.math))?;
        if changed && run.target.family == Family::Spir {
            spir::keep_types_legal(run.module);
        }
        changed |= repairs::apply(run)?;
        changed |= gpu::supply(run)?;
        changed |= half_routines::supply(run)?;
        changed |= run.target.family == Family::Cpu && kernel_bodies::compile_once(run.module);
        Ok(changed)
    }

    fn defers_to_library(&self) -> bool {
        self.math == MathMode::Auto
    }

    fn replaces(&self, declaration: Function, run: &Run) -> bool {
        PORTABLE.replaces(declaration, Platform::of(run, self.math))
    }
}
