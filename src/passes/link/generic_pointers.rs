//! Older releases of libclc have no overloads for generic pointers. AMDGPU takes two such builtins from
//! libclc, `sincos` and `lgamma_r`, and this defines them through the overloads for private pointers:
//!
//! ```c
//! float sincos(float x, generic float *out) {
//!   float second;
//!   float first = sincos(x, &second);
//!   *out = second;
//!   return first;
//! }
//! ```

use crate::llvm::{Builder, Function, ModuleExt, Type};
use crate::pass_api::Run;
use crate::signature::{Signature, SourceType, Space};

// AMDGPU's address spaces.
const GENERIC_SPACE: u32 = 0;
const PRIVATE_SPACE: u32 = 5;

/// The overload that a builtin is forwarded to.
struct PrivateOverload<'c> {
    symbol: String,
    result_type: Type<'c>,
    /// The type of the second result, which is written through the pointer.
    pointee_type: Type<'c>,
}

/// Returns whether the module changed.
pub fn forward_to_private_overloads(run: &Run) -> bool {
    if run.target.alloca_address_space != PRIVATE_SPACE {
        return false;
    }
    let declarations: Vec<_> =
        run.module.functions().filter(|function| function.is_declaration() && function.is_used()).collect();
    let mut changed = false;
    for declaration in declarations {
        if let Some(overload) = private_overload(declaration) {
            replace_with_thunk(run, declaration, &overload);
            changed = true;
        }
    }
    changed
}

/// `None` unless `declaration` is one of the two builtins, with a generic pointer.
fn private_overload(declaration: Function) -> Option<PrivateOverload> {
    let mut signature = Signature::demangle(&declaration.name())?;
    if signature.name != "sincos" && signature.name != "lgamma_r" {
        return None;
    }
    let [_, SourceType::Pointer(pointer)] = &mut signature.parameters[..] else { return None };
    let [result_type, _, pointer_type] = declaration.value_type().parts()[..] else { return None };
    if pointer_type.address_space() != Some(GENERIC_SPACE) {
        return None;
    }
    let pointee_type = pointer.pointee.as_numeric()?.ir_type(result_type.context());
    pointer.space = Space::Numbered(PRIVATE_SPACE);
    Some(PrivateOverload { symbol: signature.mangle(), result_type, pointee_type })
}

fn replace_with_thunk<'c>(run: &Run<'_, 'c>, declaration: Function<'c>, overload: &PrivateOverload<'c>) {
    let thunk = run.module.new_function(&format!("ocl.{}", declaration.name()), declaration.value_type());
    thunk.internalize();
    thunk.inherit_target_from(declaration);
    declaration.merge_into(thunk.symbol());

    let parameters: Vec<_> = thunk.parameters().collect();
    let (operand, out) = (parameters[0], parameters[1]);
    let alignment = run.target.alignment_of(overload.pointee_type);
    let builder = Builder::in_new_body(thunk);
    let slot = builder.alloca(overload.pointee_type);
    let first = builder.call_external(&overload.symbol, overload.result_type, &[operand, slot], |_| {});
    let second = builder.load(overload.pointee_type, slot, alignment);
    builder.store(second, out, alignment);
    builder.ret(first.value());
}
