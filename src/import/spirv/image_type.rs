//! The kind of image that a call takes. An image is a plain pointer by now, so only the callee's name tells.

use super::opencl::Outcome;
use crate::llvm::Call;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct ImageType {
    pub axes: u32,
    pub is_array: bool,
    is_buffer: bool,
    is_depth: bool,
    is_multisampled: bool,
    /// `ro`, `wo` or `rw`.
    access: &'static str,
}

/// In the order of SPIR-V's `AccessQualifier`.
const ACCESSES: [&str; 3] = ["ro", "wo", "rw"];

impl ImageType {
    pub fn of(call: Call) -> Outcome<Self> {
        Self::in_symbol(&call.callee().name())
            .ok_or_else(|| "its name gives no image type of OpenCL's".to_owned())
    }

    fn in_symbol(symbol: &str) -> Option<Self> {
        if let Some((_, rest)) = symbol.split_once("__spirv_Image__") {
            return Self::from_spirv(rest);
        }
        Self::from_opencl(symbol.split_once("ocl_image")?.1)
    }

    /// `text` starts with the operands of `OpTypeImage`, as in `void_1_0_0_0_0_0_0`.
    fn from_spirv(text: &str) -> Option<Self> {
        // The length of the next type's name may follow the last digit.
        let digits =
            Vec::from_iter(text.split('_').skip(1).take(7).map(|field| field.chars().next()?.to_digit(10)));
        let [dimension, depth, arrayed, multisampled, _sampled, _format, access] = digits[..] else {
            return None;
        };
        let (axes, is_buffer) = match dimension? {
            dimension @ 0..=2 => (dimension + 1, false),
            5 => (1, true),
            _ => return None,
        };
        Some(Self {
            axes,
            is_buffer,
            is_array: arrayed? == 1,
            is_depth: depth? == 1,
            is_multisampled: multisampled? == 1,
            access: ACCESSES.get(access? as usize)?,
        })
    }

    /// `text` starts as in `2d_array_ro`.
    fn from_opencl(text: &str) -> Option<Self> {
        let axes = ["1d", "2d", "3d"].iter().position(|start| text.starts_with(start))? as u32 + 1;
        let mut rest = &text["2d".len()..];
        let mut has = |word| rest.strip_prefix(word).map(|after| rest = after).is_some();
        let [is_buffer, is_array, is_multisampled, is_depth] =
            ["_buffer", "_array", "_msaa", "_depth"].map(&mut has);
        let access = ACCESSES.into_iter().find(|access| rest.starts_with(&format!("_{access}")))?;
        Some(Self { axes, is_array, is_buffer, is_depth, is_multisampled, access })
    }

    /// As clang mangles it.
    pub fn opencl_name(self) -> String {
        let mut name = format!("ocl_image{}d", self.axes);
        let words = [
            (self.is_buffer, "_buffer"),
            (self.is_array, "_array"),
            (self.is_multisampled, "_msaa"),
            (self.is_depth, "_depth"),
        ];
        name.extend(words.iter().filter(|(is_present, _)| *is_present).map(|(_, word)| *word));
        format!("{name}_{}", self.access)
    }

    pub fn coordinate_count(self) -> u32 {
        self.axes + u32::from(self.is_array)
    }

    pub fn channel_count(self) -> u32 {
        if self.is_depth { 1 } else { 4 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_give_clangs_name() {
        for (operands, name) in [
            ("void_0_0_0_0_0_0_0", "ocl_image1d_ro"),
            ("void_5_0_0_0_0_0_1", "ocl_image1d_buffer_wo"),
            ("float_1_1_1_0_0_0_2", "ocl_image2d_array_depth_rw"),
            ("void_1_1_1_1_0_0_0", "ocl_image2d_array_msaa_depth_ro"),
            ("void_2_0_0_0_0_0_1", "ocl_image3d_wo"),
        ] {
            for symbol in
                [format!("_Z1fPU3AS133__spirv_Image__{operands}11ocl_sampler"), format!("_Z1fI9{name}Dv2_i")]
            {
                assert_eq!(ImageType::in_symbol(&symbol).unwrap().opencl_name(), name);
                for end in 0..symbol.len() {
                    let cut = ImageType::in_symbol(&symbol[..end]);
                    assert!(cut.is_none_or(|ty| ty.opencl_name() == name), "{}", &symbol[..end]);
                }
            }
        }
    }
}
