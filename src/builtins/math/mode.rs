//! What an expansion may assume, and how accurate it must be.

use crate::builtins::site::Site;
use crate::device::features::Feature;
use crate::llvm::{Architecture, Family, FastMath};
use crate::signature::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Accuracy {
    /// 8,192 ULP, for the `half_` functions.
    Coarse,
    /// What the specification asks of `float` under `-cl-unsafe-math-optimizations`. It also serves
    /// the `native_` functions, and results of type `half`.
    Relaxed,
    /// The limits of the full profile.
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub accuracy: Accuracy,
    /// Whether the hardware has a fused multiply-add. Even then, only `llvm.fma` is sure to use it.
    pub has_fma: bool,
    /// Whether a branch would cost more than it saves, by keeping a loop from being vectorised.
    pub avoids_branches: bool,
    /// Whether no operand or result is infinite or NaN.
    pub assumes_finite: bool,
    /// Whether a subnormal operand must count as more than zero.
    pub keeps_subnormals: bool,
}

impl Mode {
    pub fn of(site: Site) -> Self {
        let (flags, scalar) = (site.fast_math(), site[0].ty.scalar);
        let needs_few_bits = is_fast_variant(site.name()) || scalar == Scalar::Half;
        let is_unsafe_math = scalar == Scalar::Float && flags.allows(FastMath::APPROXIMATE);
        let accuracy = if site.name().starts_with("half_") {
            Accuracy::Coarse
        } else if needs_few_bits || is_unsafe_math {
            Accuracy::Relaxed
        } else {
            Accuracy::Full
        };
        // The branch-free routines for `float` compute in `double`, which is slow where it is emulated.
        let emulates_double =
            site.builder.has_feature(Feature::RiscVFloat) && !site.builder.has_feature(Feature::RiscVDouble);
        Self {
            accuracy,
            has_fma: has_fma(site, scalar),
            // A work-item must get the same bits whether it runs alone or in a lane of a vector.
            avoids_branches: site.is_scalar && !emulates_double && !site.platform.forms_work_groups,
            assumes_finite: flags.allows(FastMath::NO_NANS.with(FastMath::NO_INFINITIES)),
            keeps_subnormals: !needs_few_bits,
        }
    }

    /// The mode for a step inside a formula. Such a step may meet infinities although the call does not, and
    /// the later steps may magnify its error.
    pub fn for_inner_step(self) -> Self {
        Self { assumes_finite: false, accuracy: self.accuracy.max(Accuracy::Relaxed), ..self }
    }
}

/// `half` counts as `float`, in which it is computed.
fn has_fma(site: Site, scalar: Scalar) -> bool {
    const FOR_BOTH_TYPES: [Feature; 6] =
        [Feature::Fma, Feature::Fma4, Feature::RiscVDouble, Feature::Vfp4, Feature::Vfp4D16, Feature::Vsx];
    const FOR_FLOAT_ONLY: [Feature; 2] = [Feature::RiscVFloat, Feature::Vfp4D16Sp];
    let always_has_it = site.family() != Family::Cpu
        || matches!(site.platform.target.architecture, Architecture::AArch64 | Architecture::SystemZ);
    always_has_it
        || site.builder.has_any_feature(&FOR_BOTH_TYPES)
        || (scalar != Scalar::Double && site.builder.has_any_feature(&FOR_FLOAT_ONLY))
}

/// Whether `name` is a `half_` or `native_` function, which trades accuracy for speed.
pub fn is_fast_variant(name: &str) -> bool {
    name.starts_with("half_") || name.starts_with("native_")
}
