//! One conversion of OpenCL C's `printf`, in terms of C's.

use crate::device::printf_format::{Conversion, Directive, Length};
use crate::llvm::{Family, System, Target};
use crate::signature::{Numeric, Scalar};

/// The type that a conversion prints.
pub fn source_type(conversion: &Conversion, target: Target) -> Numeric {
    let scalar = match (conversion.is_float(), conversion.length) {
        (true, Length::Short) => Scalar::Half,
        (true, Length::Long) => Scalar::Double,
        (true, _) => Scalar::Float,
        (false, Length::Char) => Scalar::Char,
        (false, Length::Short) => Scalar::Short,
        (false, Length::Long) => Scalar::Long,
        (false, Length::Size) if target.pointer_bits() == 64 => Scalar::Long,
        (false, Length::Int | Length::Size) => Scalar::Int,
    };
    scalar.with_lanes(conversion.lanes)
}

/// C's conversion for one lane. With a 64-bit `long` it is valid in OpenCL too, for a runtime's own `printf`.
pub fn c_conversion(conversion: &Conversion, target: Target) -> Vec<u8> {
    // CUDA formats on the host, whose `long` may have 32 bits.
    let is_cuda = target.family == Family::Nvptx;
    let has_long_of_64_bits = target.pointer_bits() == 64 && target.system != System::Windows && !is_cuda;
    let modifier = match source_type(conversion, target).scalar {
        _ if !conversion.is_integer() => "",
        Scalar::Char if target.family == Family::Cpu => "hh",
        Scalar::Short if target.family == Family::Cpu => "h",
        Scalar::Long if has_long_of_64_bits => "l",
        Scalar::Long => "ll",
        _ => "",
    };
    let specifier = match (conversion.specifier, target.family) {
        // CUDA's driver and AMDGPU's back end do not know these.
        (b'F', Family::Nvptx | Family::Amdgpu) => b'f',
        (b'A', Family::Amdgpu) => b'a',
        (other, _) => other,
    };
    [b"%", conversion.layout, modifier.as_bytes(), &[specifier]].concat()
}

/// Whether the target's `printf` would not read `directive` as OpenCL C means it.
pub fn needs_translation(directive: &Directive, target: Target) -> bool {
    match directive {
        Directive::Conversion(conversion) => {
            conversion.lanes > 1 || c_conversion(conversion, target) != conversion.spelling
        }
        Directive::Text(_) => false,
    }
}

/// The format that prints `text` as it is.
pub fn escape(text: &[u8]) -> Vec<u8> {
    let mut format = Vec::new();
    for &byte in text {
        if byte == b'%' {
            format.push(b'%');
        }
        format.push(byte);
    }
    format
}
