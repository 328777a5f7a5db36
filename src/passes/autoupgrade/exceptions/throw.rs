//! Starts and continues unwinding, through the Itanium ABI's unwinder.

use inkwell::IntPredicate;
use inkwell::module::Module;

use super::caught;
use crate::llvm::{Builder, Function, ModuleExt, Symbol, Type, Value, legacy};
use crate::passes::autoupgrade::intrinsics::Site;

/// Unlike `_Unwind_Resume`, this works whether or not the exception was caught, and after inlining.
const RETHROW: &str = "_Unwind_Resume_or_Rethrow";

pub fn resume<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) {
    if x.landing.is_some_and(|landing| landing.can_resume) {
        legacy::resume_before(x.call, x[0], x[1]);
    } else {
        rethrow(b, x[0]);
    }
}

/// Passes on the exception that the function has landed on, or else unwinds to the nearest `invoke`.
pub fn unwind<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) {
    if x.landing.is_some() {
        let exception = caught(b, x, 0);
        b.if_then(b.icmp(IntPredicate::NE, exception, exception.ty().zero()), &[], || {
            rethrow(b, exception);
            Vec::new()
        });
    }
    // A forced unwind enters every landing pad, without first searching for a handler.
    let (exception, never_stop) = unwinder_operands(x.run.module, b);
    let arguments = [exception.value(), never_stop.value(), exception.ty().zero()];
    b.call_external("_Unwind_ForcedUnwind", b.int_type(32), &arguments, drop);
    b.intrinsic("llvm.trap", &[], &[]);
}

/// Traps if nothing catches the exception.
fn rethrow<'c>(b: &Builder<'c>, exception: Value<'c>) {
    b.call_external(RETHROW, b.int_type(32), &[exception], drop);
    b.intrinsic("llvm.trap", &[], &[]);
}

/// An exception object, and a stop function that lets the unwinder go on.
fn unwinder_operands<'c>(module: &Module<'c>, b: &Builder<'c>) -> (Symbol<'c>, Symbol<'c>) {
    const EXCEPTION: &str = "ocl.unwind.exception";
    const STOP: &str = "ocl.unwind.stop";
    // The largest `_Unwind_Exception`, that of ARM, takes 88 bytes.
    let exception = module
        .symbol(EXCEPTION)
        .unwrap_or_else(|| legacy::add_thread_local(module, EXCEPTION, b.int_type(64).vector(16), 16));
    let (int, pointer) = (b.int_type(32), Type::pointer(b.context(), 0));
    let ty = int.function(&[int, int, b.int_type(64), pointer, pointer, pointer]);
    let stop = module.symbol_or_declare(STOP, ty, |stop| {
        stop.internalize();
        Builder::in_new_body(stop).ret(int.zero());
    });
    (exception, stop)
}

/// Once inlined into the function that catches, `_Unwind_Resume` would enter its own pad for ever.
pub fn rethrow_in_place_of_resuming<'c>(module: &Module<'c>, function: Function<'c>) {
    let Some(resume) = module.symbol("_Unwind_Resume") else { return };
    for call in function.calls_made().filter(|call| call.callee() == resume.value()) {
        legacy::redirect(
            call,
            module.symbol_or_declare(RETHROW, call.called_type(), drop),
            call.called_type(),
        );
    }
}
