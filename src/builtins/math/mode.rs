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
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub accuracy: Accuracy,
    /// Whether the hardware has a fused multiply-add. Even then, only `llvm.fma` is sure to use it.
    pub fused: bool,
    /// Whether a branch would cost more than it saves, by keeping a loop from being vectorised.
    pub branch_free: bool,
    /// Whether no operand or result is infinite or NaN.
    pub finite: bool,
    /// Whether a subnormal operand must count as more than zero.
    pub subnormals: bool,
}

impl Mode {
    pub fn of(site: Site) -> Self {
        let (name, flags, scalar) = (site.name(), site.fast_math(), site[0].ty.scalar);
        let is_rough = is_rough(name) || scalar == Scalar::Half;
        let accuracy = if name.starts_with("half_") {
            Accuracy::Coarse
        } else if is_rough || scalar == Scalar::Float && flags.allows(FastMath::APPROXIMATE) {
            Accuracy::Relaxed
        } else {
            Accuracy::Full
        };
        let is_soft_double =
            site.builder.has_feature(Feature::RiscVFloat) && !site.builder.has_feature(Feature::RiscVDouble);
        Self {
            accuracy,
            fused: has_fused_multiply_add(site, scalar),
            branch_free: site.is_scalar && !is_soft_double,
            finite: flags.allows(FastMath::NO_NANS.with(FastMath::NO_INFINITIES)),
            subnormals: !is_rough,
        }
    }

    /// For a step inside a formula, which may meet infinities, and whose error may grow.
    pub fn inner(self) -> Self {
        Self { finite: false, accuracy: self.accuracy.max(Accuracy::Relaxed), ..self }
    }
}

/// Halves are computed as floats.
fn has_fused_multiply_add(site: Site, scalar: Scalar) -> bool {
    site.family() != Family::Cpu
        || matches!(site.platform.target.architecture, Architecture::AArch64 | Architecture::SystemZ)
        || site.builder.has_any_feature(&[
            Feature::Fma,
            Feature::Fma4,
            Feature::RiscVDouble,
            Feature::Vfp4,
            Feature::Vfp4D16,
            Feature::Vsx,
        ])
        || scalar != Scalar::Double
            && site.builder.has_any_feature(&[Feature::RiscVFloat, Feature::Vfp4D16Sp])
}

/// Whether `name` is a variant that trades accuracy for speed.
pub fn is_rough(name: &str) -> bool {
    name.starts_with("half_") || name.starts_with("native_")
}
