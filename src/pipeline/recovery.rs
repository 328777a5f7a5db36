//! Keeps a panic from reaching the host, and from leaving it broken IR.

use std::panic::{self, AssertUnwindSafe};

use inkwell::module::Module;

use crate::llvm::ModuleExt;
use crate::pass_api::Result;

/// Turns a panic into the text of an error.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        format!("internal error: {}", formatted.or(literal).unwrap_or("unknown cause"))
    })
}

/// Runs `transform`, and empties the module if it panics. Clang and JITs go on to optimise and compile a module
/// after an error, and a transformation that was cut short may have left it invalid.
pub fn transform_or_empty(module: &Module, transform: impl FnOnce() -> Result<bool>) -> Result<bool> {
    catch_panic(transform).unwrap_or_else(|cause| {
        module.erase_all_symbols();
        for name in module.named_metadata_names() {
            module.set_named_metadata(&name, &[]);
        }
        Err(cause.into())
    })
}

#[cfg(test)]
mod tests {
    use inkwell::context::Context;

    use super::*;
    use crate::llvm::{Builder, Type};

    #[test]
    fn a_panic_leaves_a_valid_module() {
        let context = Context::create();
        let module = context.create_module("test");
        let outcome = transform_or_empty(&module, || {
            let function = module.new_function("f", Type::void(module.get_context()).function(&[]));
            Builder::in_new_body(function).call(function, &[]);
            assert!(module.check().is_err(), "the block has no terminator");
            panic!("halfway through {}", function.name());
        });
        assert_eq!(outcome.unwrap_err().message, "internal error: halfway through f");
        assert_eq!(module.check(), Ok(()));
        assert_eq!(module.symbols().count(), 0);
    }
}
