//! Clang gives `inline` its C99 meaning, under which another file must hold the external definition. OpenCL
//! programs have no such file, and drivers accept them all the same. So the inline definition must be kept.

use inkwell::module::Linkage;

use crate::llvm::Function;

pub fn keep_definitions(functions: &[Function]) -> bool {
    let mut changed = false;
    for function in functions {
        match function.global().get_linkage() {
            // LLVM would drop the body, and leave undefined each call that it chose not to inline.
            Linkage::AvailableExternally => function.internalize(),
            // With `-fgnu89-inline`, every file that includes the function defines it, so they must merge.
            Linkage::External if function.has_flag("inlinehint") => {
                function.global().set_linkage(Linkage::WeakODR)
            }
            _ => continue,
        }
        changed = true;
    }
    changed
}
