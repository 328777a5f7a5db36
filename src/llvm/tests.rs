//! That invalid operands are refused, and that half-built IR can be erased.

use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::{AtomicOrdering, IntPredicate};

use super::*;

const MODULE: &str = r#"
$shared = comdat any
@table = linkonce_odr global [1 x ptr] [ptr getelementptr (i8, ptr @f, i64 1)], comdat($shared)
@other_name = alias i32 (i32, float, ptr, <2 x i32>), ptr @f
declare i32 @printf(ptr, ...)
define i32 @f(i32 %int, float %float, ptr %pointer, <2 x i32> %pair) comdat($shared) {
  %length = call i32 (ptr, ...) @printf(ptr @table)
  ret i32 %length
}
"#;

fn parse(context: &Context) -> Module<'_> {
    let context = context.create_module("").get_context();
    legacy::parse_text(context, MODULE.as_bytes(), "test").unwrap_or_else(|error| panic!("{}", error.message))
}

fn function<'c>(module: &Module<'c>, name: &str) -> Function<'c> {
    module.symbol(name).unwrap().as_function().unwrap()
}

/// Builds at the start of `@f`, with its parameters.
type Edit = for<'c> fn(&Builder<'c>, [Value<'c>; 4]);

/// Returns the message if `edit` panics. Either way, it must leave the module valid.
fn refusal(edit: Edit) -> Option<String> {
    let context = Context::create();
    let module = parse(&context);
    let f = function(&module, "f");
    let parameters: Vec<_> = f.parameters().collect();
    let builder = Builder::before(f.first_statement());
    let run = || edit(&builder, parameters[..].try_into().unwrap());
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    assert_eq!(module.check(), Ok(()));
    outcome.err().map(|payload| *payload.downcast::<String>().unwrap())
}

#[track_caller]
fn assert_refused(message: &str, edit: Edit) {
    assert_eq!(refusal(edit).as_deref(), Some(message));
}

#[test]
fn calls_must_fit_the_function_type() {
    assert_refused("invalid arguments for i32 (i32, float, ptr, <2 x i32>): (i32)", |b, [int, ..]| {
        b.call(b.function(), &[int]);
    });
    assert_refused("invalid arguments for i32 (ptr, ...): (i32, float)", |b, [int, float, ..]| {
        b.call(function(&b.module(), "printf"), &[int, float]);
    });
    assert_refused("invalid arguments for i32 (): (ptr)", |b, _| {
        b.function().calls_made().next().unwrap().set_called_type(b.int_type(32).function(&[]));
    });
    let variadic: Edit = |b, [int, _, pointer, _]| {
        b.call(function(&b.module(), "printf"), &[pointer, int, int]);
    };
    assert_eq!(refusal(variadic), None);
}

#[test]
fn intrinsics_must_get_their_overloads() {
    assert_refused("invalid overloads of llvm.fabs: ()", |b, [_, float, ..]| {
        b.intrinsic("llvm.fabs", &[], &[float]);
    });
    assert_refused("invalid overloads of llvm.fabs: (i32)", |b, [int, ..]| {
        b.intrinsic("llvm.fabs", &[int.ty()], &[int]);
    });
    assert_refused("invalid overloads of llvm.trap: (i32)", |b, [int, ..]| {
        b.intrinsic("llvm.trap", &[int.ty()], &[]);
    });
    assert_refused("invalid arguments for float (float): (i32)", |b, [int, float, ..]| {
        b.intrinsic("llvm.fabs", &[float.ty()], &[int]);
    });
}

#[test]
fn instructions_must_get_operands_of_their_types() {
    assert_refused("invalid LLVMFAdd: (i32, i32)", |b, [int, ..]| {
        b.binary(Opcode::LLVMFAdd, int, int);
    });
    assert_refused("invalid LLVMBitCast: (<2 x i32>, float)", |b, [_, float, _, pair]| {
        b.bitcast(pair, float.ty());
    });
    assert_refused("invalid icmp: (float, float)", |b, [_, float, ..]| {
        b.icmp(IntPredicate::EQ, float, float);
    });
    assert_refused("invalid select: (i32, float, float)", |b, [int, float, ..]| {
        b.select(int, float, float);
    });
    assert_refused("invalid insertelement: (<2 x i32>, float, i32)", |b, [int, float, _, pair]| {
        b.insert_lane(pair, float, int);
    });
    assert_refused("invalid shufflevector of lane 4: (<2 x i32>, <2 x i32>)", |b, [.., pair]| {
        b.shuffle(pair, pair, [0, 4]);
    });
    assert_refused("invalid load: (float, i32)", |b, [int, float, ..]| {
        b.load(float.ty(), int, 4);
    });
    assert_refused("invalid atomic load: Release", |b, [int, _, pointer, _]| {
        b.atomic_load(int.ty(), pointer, 4, Synchronization { ordering: AtomicOrdering::Release, scope: "" });
    });
    assert_refused("invalid ret: (i32, float)", |b, [_, float, ..]| b.ret(float));
    assert_refused("invalid replacement of an operand: (i32, float)", |b, [_, float, ..]| {
        b.function().instructions().last().unwrap().set_operand(0, float);
    });
}

#[test]
fn erasing_all_symbols_copes_with_half_built_ir() {
    let context = Context::create();
    let (module, other_module) = (parse(&context), parse(&context));
    let f = function(&module, "f");
    let void = Type::void(module.get_context());

    // A later function has no terminator, and uses an instruction and a parameter of `@f`.
    let builder = Builder::in_new_body(module.new_function("later", void.function(&[])));
    builder.binary(Opcode::LLVMAdd, f.first_statement(), f.parameters().next().unwrap());
    // Another module uses an instruction and a symbol of this one.
    let outside = Builder::before(function(&other_module, "f").first_statement());
    let store = outside.store(f.first_statement(), module.symbol("table").unwrap().value(), 4);

    module.erase_all_symbols();
    assert_eq!(module.symbols().count(), 0);
    assert_eq!(module.check(), Ok(()));
    assert!(store.operands().all(Value::is_undefined));
    assert_eq!(other_module.check(), Ok(()));
}
