//! Keeps the versions of a region that seldom run out of the work-group function.
//!
//! Inlined, they would slow the usual version down: LLVM hoists their invariants into the loops around it, however
//! cold they are. They would also make one large function, on which LLVM takes more than linear time.

use super::flatten::new_function_like;
use super::launcher::RegionCall;
use crate::llvm::{Builder, Call, Function, Opcode, Value};

/// In instructions. A smaller masked version is inlined, since a guard may send a batch of each row to it.
const MAX_INLINED_SIZE: usize = 600;

/// Inlines the region, into its caller or into a new function, which is then returned.
pub fn place<'c>(region: RegionCall<'c>, kernel: Function<'c>) -> Option<Function<'c>> {
    let RegionCall { call, is_rare } = region;
    let version = call.target().expect("the call is direct");
    let is_scalar = call.ty().is_void();
    if !is_rare || !is_scalar && version.instructions().count() <= MAX_INLINED_SIZE {
        inline(call);
        return None;
    }

    // The version's debug locations are the kernel's, so it cannot be a function as it is.
    let outlined = new_function_like(call.caller(), call.called_type());
    let name = format!("{}.{}", kernel.name(), if is_scalar { "scalar" } else { "masked" });
    outlined.set_name(&name);
    outlined.add_flag("noinline");
    let builder = Builder::in_new_body(outlined);
    let inner = builder.call(version, &Vec::from_iter(outlined.parameters()));
    if is_scalar {
        builder.ret_void();
    } else {
        builder.ret(inner.value());
    }
    outlined.internalize();
    outlined.describe_as_caller_of(kernel, &name);
    inline(inner);
    call_with_copies(call, outlined);
    Some(outlined)
}

fn inline(call: Call) {
    call.ensure_debug_location();
    assert!(call.inline(), "a region can be inlined");
}

/// Replaces `call` with one of `callee`, which gets copies of the launcher's variables so that those can still
/// become registers.
fn call_with_copies<'c>(call: Call<'c>, callee: Function<'c>) {
    let builder = Builder::before(call.value());
    let is_variable = |argument: Value| argument.opcode() == Some(Opcode::LLVMAlloca);
    let mut arguments = call.arguments();
    let mut copies = Vec::new();
    for argument in arguments.iter_mut().filter(|argument| is_variable(**argument)) {
        let copy = builder.variable(builder.read(*argument));
        copies.push((*argument, copy));
        *argument = copy;
    }
    let replacement = builder.call(callee, &arguments);
    replacement.ensure_debug_location();
    for (variable, copy) in copies {
        builder.assign(variable, builder.read(copy));
    }
    call.replace_all_uses_with(replacement.value());
    call.erase();
}
