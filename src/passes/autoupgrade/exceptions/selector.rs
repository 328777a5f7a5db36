//! The operands of `llvm.eh.selector`: the exception, the personality, and then the clauses.

use super::Fault;
use crate::llvm::legacy::Clause;
use crate::llvm::{Call, Value};

/// Variables that stand for their initializer, the language's way to catch everything.
pub const CATCH_ALL: [&str; 2] = ["llvm.eh.catch.all.value", ".llvm.eh.catch.all.value"];

pub fn personality(selector: Call) -> Result<Value, Fault> {
    Some(selector.arguments()[1])
        .filter(|personality| personality.is_constant())
        .ok_or((selector, "the personality of llvm.eh.selector is no constant"))
}

/// A pointer is a catch, 0 a cleanup, and any other number N a filter of the next N - 1 operands.
pub fn clauses(selector: Call) -> Result<Vec<Clause>, Fault> {
    let type_info =
        |operand| type_info(operand).ok_or((selector, "a type of llvm.eh.selector is no constant pointer"));
    let arguments = selector.arguments();
    let (mut clauses, mut rest) = (Vec::new(), &arguments[2..]);
    while let Some(&operand) = rest.split_off_first() {
        clauses.push(match operand.as_const_int() {
            None => Clause::Catch(type_info(operand)?),
            Some(0) => Clause::Cleanup,
            Some(length) => {
                let types = rest.split_off(..length as usize - 1);
                let types =
                    types.ok_or((selector, "a filter of llvm.eh.selector is longer than its operands"))?;
                Clause::Filter(types.iter().copied().map(type_info).collect::<Result<_, _>>()?)
            }
        });
    }
    if clauses.is_empty() {
        clauses.push(Clause::Cleanup);
    }
    Ok(clauses)
}

fn type_info(operand: Value) -> Option<Value> {
    let is_catch_all = operand.as_symbol().is_some_and(|symbol| CATCH_ALL.contains(&&*symbol.name()));
    let meant = if is_catch_all { operand.operand(0)? } else { operand };
    (meant.is_constant() && meant.ty().address_space() == Some(0)).then_some(meant)
}
