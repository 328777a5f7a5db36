//! Reads of memory that does not change: the `ocl_image`, and the module's constant tables.

use crate::emit::expr::Expr;
use crate::llvm::{Builder, Family, Value};
use crate::signature::Numeric;

/// Where texels and tables are. Both GPUs give global memory the same number.
pub fn global_space(builder: &Builder) -> u32 {
    if builder.family() == Family::Cpu { 0 } else { 1 }
}

/// The module's table `name`, which is aligned for words.
pub fn table<'a>(builder: &Builder<'a>, name: &str, contents: impl FnOnce() -> Vec<u8>) -> Value<'a> {
    builder.constant_table(name, global_space(builder), 4, contents)
}

pub fn byte_address<'a>(builder: &Builder<'a>, base: Value<'a>, offset: Value<'a>) -> Value<'a> {
    builder.element_address(builder.int_type(8), base, offset)
}

/// The `ty` at `offset` bytes from `base`, which is aligned to its size.
pub fn look_up<'a>(builder: &'a Builder<'a>, ty: Numeric, base: Value<'a>, offset: Value<'a>) -> Expr<'a> {
    let address = byte_address(builder, base, offset);
    Expr::new(builder, builder.invariant_load(ty.ir_type(builder.context()), address, ty.size()), ty)
}
