//! The target features that lowerings ask about.

use crate::llvm::{Builder, Function};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Feature {
    Sse,
    Sse2,
    Ssse3,
    Sse41,
    Avx,
    Avx2,
    Avx512Cd,
    Avx512F,
    Avx512Fp16,
    F16c,
    Fma,
    Fma4,
    Lzcnt,
    Popcnt,
    X87,
    Neon,
    ArmFp16,
    ArmFullFp16,
    Vfp4,
    Vfp4D16,
    Vfp4D16Sp,
    RiscVFloat,
    RiscVDouble,
    RiscVZfhmin,
    Vsx,
    Power9Vector,
    Amdgpu16BitInstructions,
    Gfx8Instructions,
    Wavefront32,
    Wavefront64,
}

impl Feature {
    /// Its spelling in the `target-features` attribute.
    fn name(self) -> &'static str {
        match self {
            Self::Sse => "sse",
            Self::Sse2 => "sse2",
            Self::Ssse3 => "ssse3",
            Self::Sse41 => "sse4.1",
            Self::Avx => "avx",
            Self::Avx2 => "avx2",
            Self::Avx512Cd => "avx512cd",
            Self::Avx512F => "avx512f",
            Self::Avx512Fp16 => "avx512fp16",
            Self::F16c => "f16c",
            Self::Fma => "fma",
            Self::Fma4 => "fma4",
            Self::Lzcnt => "lzcnt",
            Self::Popcnt => "popcnt",
            Self::X87 => "x87",
            Self::Neon => "neon",
            Self::ArmFp16 => "fp16",
            Self::ArmFullFp16 => "fullfp16",
            Self::Vfp4 => "vfp4",
            Self::Vfp4D16 => "vfp4d16",
            Self::Vfp4D16Sp => "vfp4d16sp",
            Self::RiscVFloat => "f",
            Self::RiscVDouble => "d",
            Self::RiscVZfhmin => "zfhmin",
            Self::Vsx => "vsx",
            Self::Power9Vector => "power9-vector",
            Self::Amdgpu16BitInstructions => "16-bit-insts",
            Self::Gfx8Instructions => "gfx8-insts",
            Self::Wavefront32 => "wavefrontsize32",
            Self::Wavefront64 => "wavefrontsize64",
        }
    }
}

impl Function<'_> {
    pub fn has_feature(self, feature: Feature) -> bool {
        let features = self.string_attribute("target-features").unwrap_or_default();
        // Each entry is `+name` or `-name`, and the last one for a name decides.
        let last_mention = features.rsplit(',').find(|entry| entry.get(1..) == Some(feature.name()));
        last_mention.is_some_and(|entry| entry.starts_with('+'))
    }

    /// NVPTX's compute capability, such as 75 for `sm_75`, or 0.
    pub fn sm_version(self) -> u32 {
        self.highest_version("+sm_")
    }

    /// The version of PTX, such as 63 for 6.3, or 0.
    pub fn ptx_version(self) -> u32 {
        self.highest_version("+ptx")
    }

    fn highest_version(self, prefix: &str) -> u32 {
        let features = self.string_attribute("target-features").unwrap_or_default();
        let mut highest = 0;
        for version in features.split(',').filter_map(|entry| entry.strip_prefix(prefix)) {
            // A letter may follow the number, as in `sm_90a`.
            let number = version.trim_end_matches(char::is_alphabetic).parse().unwrap_or(0);
            highest = highest.max(number);
        }
        highest
    }
}

impl Builder<'_> {
    /// Whether the function that is being built is compiled with `feature`.
    pub fn has_feature(&self, feature: Feature) -> bool {
        self.function().has_feature(feature)
    }

    pub fn has_any_feature(&self, features: &[Feature]) -> bool {
        features.iter().any(|&feature| self.has_feature(feature))
    }
}
