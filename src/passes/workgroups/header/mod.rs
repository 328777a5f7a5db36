//! The C and C++ header of a module's work-group functions.
//!
//! `launcher.h` is its fixed part, with all the logic. Each kernel adds its types, and a `NAME_launch` that
//! gathers the arguments.

mod declarations;
mod from_debug_info;
mod from_ir;
mod layout;
mod names;
mod parameters;
mod types;

use xxhash_rust::xxh3::xxh3_64;

use self::declarations::Declarations;
use self::parameters::Reader;
use crate::llvm::Function;
use crate::pass_api::Run;

const LAUNCHER: &str = include_str!("launcher.h");

/// `kernels` must still have their source's parameters.
pub fn text<'c>(run: &Run<'_, 'c>, kernels: &[Function<'c>]) -> String {
    let mut reader = Reader::new(run);
    let mut declarations = Declarations::new(kernels);
    for &kernel in kernels {
        let name = kernel.name();
        if names::is_identifier(&name) {
            declarations.add_kernel(kernel, &reader.parameters(kernel));
        } else {
            run.warn(&format!("the header leaves out kernel {name}, whose name is no identifier in C"), None);
        }
    }

    let declarations = declarations.text;
    let guard = format!("OCL_KERNELS_{:016X}_H", xxh3_64(declarations.as_bytes()));
    format!(
        r#"/* Written by ocl-workgroups. Edit the kernels instead. */

{LAUNCHER}
#ifndef {guard}
#define {guard}
#ifdef __cplusplus
extern "C" {{
#endif
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wpacked-not-aligned" /* Structs are packed because the kernel's are. */
#endif
{declarations}
#pragma GCC diagnostic pop
#ifdef __cplusplus
}}
#endif
#endif
"#
    )
}
