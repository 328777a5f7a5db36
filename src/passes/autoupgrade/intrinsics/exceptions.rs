//! The `llvm.eh.*` intrinsics from before LLVM 3.0, and the `unwind` instruction.
//!
//! By now each function has its landing pads, which store what they catch in its exception slot. Unwinding
//! is started and continued by calls to the unwinder of the Itanium ABI.

use inkwell::IntPredicate;

use super::row::{Row, Site};
use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::{Builder, ModuleExt, Symbol, Type, Value, legacy};
use crate::passes::autoupgrade::exception_slot::ExceptionSlot;

pub const EH_EXCEPTION: &str = "eh.exception";
pub const EH_SELECTOR: &str = "eh.selector";

/// Unlike `_Unwind_Resume`, this works whether or not the exception was caught, and also after inlining.
pub const RETHROW_FUNCTION: &str = "_Unwind_Resume_or_Rethrow";

pub const ROWS: &[Row] = &[
    Row::value(EH_EXCEPTION, "ptr ()", |x| slot_of(x).load_exception(x.builder)),
    Row::value(EH_SELECTOR, "iN (ptr, ptr, ...)", selector),
    Row::value("eh.typeid.for", "iN (ptr)", type_id),
    Row::void("eh.resume", "void (ptr, i32)", resume),
    // The text rewriter turns the `unwind` instruction into a call to this placeholder.
    Row::void("instruction.unwind", "void ()", unwind),
];

fn slot_of<'a>(site: &Site<'a>) -> ExceptionSlot<'a> {
    site.exception_slot.expect("a function that reads an exception has a slot")
}

fn selector<'a>(site: &Site<'a>) -> Value<'a> {
    to_result_width(site, slot_of(site).load_selector(site.builder))
}

fn type_id<'a>(site: &Site<'a>) -> Value<'a> {
    to_result_width(site, legacy::call_on_pointer(site.builder, "llvm.eh.typeid.for", &[site[0]]))
}

/// Selectors are now always `i32`, but could be wider. They are signed, because a filter's is negative.
fn to_result_width<'a>(site: &Site<'a>, selector: Value<'a>) -> Value<'a> {
    IrExpr::new(site.builder, selector).sext_or_trunc(site.result_type()).value
}

fn resume(site: &Site) {
    let (exception, selector) = (site[0], site[1]);
    if site.exception_slot.is_some_and(|slot| slot.can_resume) {
        legacy::resume_before(site.call, exception, selector);
    } else {
        rethrow(site, exception);
    }
}

/// Passes on the exception that the function has caught, or else starts to unwind to the nearest `invoke`:
///
/// ```text
/// if the slot holds an exception:
///     _Unwind_Resume_or_Rethrow(exception); trap
/// _Unwind_ForcedUnwind(@ocl.unwind.exception, @ocl.unwind.stop, null); trap
/// ```
fn unwind(site: &Site) {
    let builder = site.builder;
    if let Some(slot) = site.exception_slot {
        let exception = slot.load_exception(builder);
        let has_exception = builder.icmp(IntPredicate::NE, exception, exception.ty().zero());
        builder.if_then(has_exception, &[], || {
            rethrow(site, exception);
            Vec::new()
        });
    }
    // A forced unwind enters every landing pad, without first searching for a handler.
    let exception = exception_object(builder);
    let stop = stop_function(builder);
    let stop_parameter = exception.ty().zero();
    call_unwinder(site, "_Unwind_ForcedUnwind", &[exception.value(), stop.value(), stop_parameter]);
}

fn rethrow<'a>(site: &Site<'a>, exception: Value<'a>) {
    call_unwinder(site, RETHROW_FUNCTION, &[exception]);
}

/// The unwinder returns only if nothing catches the exception, and then the program traps.
fn call_unwinder<'a>(site: &Site<'a>, function: &str, arguments: &[Value<'a>]) {
    site.call_library(function, site.builder.int_type(32), arguments);
    site.builder.intrinsic("llvm.trap", &[], &[]);
}

/// A thread-local `_Unwind_Exception` for the unwinder to work with.
fn exception_object<'a>(builder: &Builder<'a>) -> Symbol<'a> {
    const NAME: &str = "ocl.unwind.exception";
    // 128 bytes are enough: the largest `_Unwind_Exception`, that of ARM, takes 88.
    let storage = builder.int_type(64).vector(16);
    let module = builder.module();
    module.symbol(NAME).unwrap_or_else(|| legacy::add_thread_local(&module, NAME, storage, 16))
}

/// An `_Unwind_Stop_Fn` that always returns `_URC_NO_REASON`, so that the unwinder goes on.
fn stop_function<'a>(builder: &Builder<'a>) -> Symbol<'a> {
    let int = builder.int_type(32);
    let pointer = Type::pointer(builder.context(), 0);
    let ty = int.function(&[int, int, builder.int_type(64), pointer, pointer, pointer]);
    builder.module().symbol_or_declare("ocl.unwind.stop", ty, |stop| {
        stop.internalize();
        Builder::in_new_body(stop).ret(int.zero());
    })
}
