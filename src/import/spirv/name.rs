//! The parts of a name such as `__spirv_ConvertFToU_Ruchar4_sat_rte` or `__spirv_ocl_vloadn_Rfloat4`.

use crate::signature::{Numeric, Space, split_symbol};

const PREFIX: &str = "__spirv_";
const INTRINSIC_PREFIX: &str = "llvm.spv.";

/// The intrinsics of LLVM's SPIR-V back end that clang's header makes of the built-in variables.
const INTRINSICS: [(&str, &str); 12] = [
    ("thread.id.in.group", "LocalInvocationId"),
    ("thread.id", "GlobalInvocationId"),
    ("group.id", "WorkgroupId"),
    ("num.workgroups", "NumWorkgroups"),
    ("workgroup.size", "WorkgroupSize"),
    ("global.size", "GlobalSize"),
    ("global.offset", "GlobalOffset"),
    ("subgroup.size", "SubgroupSize"),
    ("subgroup.max.size", "SubgroupMaxSize"),
    ("num.subgroups", "NumSubgroups"),
    ("subgroup.id", "SubgroupId"),
    ("subgroup.local.invocation.id", "SubgroupLocalInvocationId"),
];

/// By their numbers in SPIR-V's `FPRoundingMode`.
pub const ROUNDING_SUFFIXES: [&str; 4] = ["_rte", "_rtz", "_rtp", "_rtn"];

#[derive(Clone, Default, PartialEq, Debug)]
pub struct Name {
    /// Without the `Op`. An instruction of OpenCL.std keeps its `ocl_`.
    pub opcode: String,
    pub result: Option<Numeric>,
    pub saturates: bool,
    /// One of [`ROUNDING_SUFFIXES`], or empty.
    pub rounding: &'static str,
    /// The component of a built-in variable.
    pub axis: Option<u32>,
    /// What a generic pointer is cast to.
    pub space: Option<Space>,
}

pub fn is_spirv(symbol: &str) -> bool {
    split_symbol(symbol).0.starts_with(PREFIX) || symbol.starts_with(INTRINSIC_PREFIX)
}

/// LLVM appends `.1` and so on where a module declares one name with several types.
pub fn without_number(symbol: &str) -> &str {
    symbol.split_once('.').map_or(symbol, |(name, _)| name)
}

impl Name {
    /// None for a name that is not SPIR-V's, or has an unknown postfix.
    pub fn parse(symbol: &str) -> Option<Self> {
        if let Some(intrinsic) = symbol.strip_prefix(INTRINSIC_PREFIX) {
            let (_, variable) = INTRINSICS.iter().find(|(name, _)| intrinsic.starts_with(name))?;
            return Some(Self { opcode: variable.to_string(), ..Self::default() });
        }
        let text = split_symbol(without_number(symbol)).0.strip_prefix(PREFIX)?;
        // Only the names of OpenCL.std have underscores of their own, and those have no capitals.
        let end = if text.starts_with("ocl_") { text.find("_R") } else { text.find('_') };
        let (opcode, postfixes) = text.split_at(end.unwrap_or(text.len()));
        let mut name = Self { opcode: opcode.trim_end_matches('_').to_owned(), ..Self::default() };
        for postfix in postfixes.split('_').skip(1) {
            name.add_postfix(postfix)?;
        }
        Some(name)
    }

    fn add_postfix(&mut self, postfix: &str) -> Option<()> {
        match postfix {
            "sat" => self.saturates = true,
            "x" => self.axis = Some(0),
            "y" => self.axis = Some(1),
            "z" => self.axis = Some(2),
            "ToGlobal" => self.space = Some(Space::Global),
            "ToLocal" => self.space = Some(Space::Local),
            "ToPrivate" => self.space = Some(Space::Private),
            // Where OpenCL C has no name for the result, its IR type serves.
            _ if postfix.starts_with('R') => self.result = Numeric::parse(&postfix[1..]),
            _ => self.rounding = ROUNDING_SUFFIXES.into_iter().find(|suffix| &suffix[1..] == postfix)?,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_back_whatever_its_mangling() {
        let mut random = crate::test_seed::random(17);
        for _ in 0..2000 {
            let result = random.choice(["uchar4", "float", "half16", "long3"]).unwrap();
            let mut expected = Name { result: Numeric::parse(result), ..Name::default() };
            expected.opcode =
                random.choice(["ConvertFToU", "ocl_vload_halfn", "ocl_lgamma_r"]).unwrap().to_owned();
            let divider = if expected.opcode.starts_with("ocl_") && random.bool() { "__R" } else { "_R" };
            expected.saturates = random.bool();
            expected.rounding = random.choice(["", "_rte", "_rtn"]).unwrap();
            let saturation = if expected.saturates { "_sat" } else { "" };
            let plain =
                format!("__spirv_{}{divider}{result}{saturation}{}", expected.opcode, expected.rounding);
            let parameters = random.choice(["Dv4_f", "IiEvT_", "mPU3AS1KDh.12"]).unwrap();
            assert_eq!(Name::parse(&plain), Some(expected.clone()));
            assert_eq!(Name::parse(&format!("_Z{}{plain}{parameters}", plain.len())), Some(expected));
            assert_eq!(Name::parse(&format!("{plain}_other")), None);

            let mut damaged: Vec<char> = plain.chars().collect();
            let at = random.usize(..damaged.len());
            damaged[at] = random.choice(['_', 'R', '.', 'é', '9']).unwrap();
            if let Some(name) = Name::parse(&String::from_iter(&damaged)) {
                assert!(String::from_iter(&damaged).starts_with(&format!("__spirv_{}", name.opcode)));
            }
        }
    }
}
