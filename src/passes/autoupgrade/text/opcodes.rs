//! Classifies the opcodes that can be both an instruction and a constant expression.

use super::node::{Node, NodeSlice};

pub fn is_integer_division(opcode: &str) -> bool {
    matches!(opcode, "udiv" | "sdiv" | "urem" | "srem")
}

/// Whether the instruction has two operands, and names their type only once.
pub fn is_binary(opcode: &str) -> bool {
    is_integer_division(opcode)
        || matches!(opcode, "add" | "sub" | "mul" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor")
        || matches!(opcode, "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "icmp" | "fcmp")
}

/// Whether every supported LLVM still allows this opcode in a constant expression.
pub fn is_still_constant_expression(opcode: &str) -> bool {
    matches!(opcode, "add" | "sub" | "xor" | "getelementptr")
        || matches!(opcode, "trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast")
        || matches!(opcode, "extractelement" | "insertelement" | "shufflevector")
}

/// Whether some version of LLVM allowed this opcode in a constant expression.
pub fn was_ever_constant_expression(opcode: &str) -> bool {
    is_binary(opcode)
        || is_still_constant_expression(opcode)
        || matches!(opcode, "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp")
        || matches!(opcode, "select" | "fneg" | "extractvalue" | "insertvalue")
}

/// Whether `word` is a flag that can follow the opcode of a constant expression.
fn is_expression_flag(word: &str) -> bool {
    matches!(word, "inbounds" | "nuw" | "nsw" | "nusw" | "exact")
}

/// Whether `word` is a flag that can follow the opcode of a load, a `getelementptr` or integer arithmetic.
pub fn is_instruction_flag(word: &str) -> bool {
    is_expression_flag(word) || matches!(word, "volatile" | "atomic")
}

/// If `nodes` start with a constant expression, returns how many of them it takes.
///
/// Unlike an instruction, a constant expression has its operands in parentheses: `add nsw (i32 1, i32 2)`.
pub fn constant_expression_length(nodes: &[Node]) -> Option<usize> {
    let opcode = nodes.text_at(0);
    if !was_ever_constant_expression(opcode) {
        return None;
    }
    // A comparison has a predicate where the others have flags.
    let mut operands_index =
        if opcode.ends_with("cmp") { 2 } else { nodes.skip_while(1, is_expression_flag) };
    if nodes.text_at(operands_index) == "inrange" {
        // `inrange(START, END)` has parentheses of its own.
        operands_index += 2;
    }
    if nodes.text_at(operands_index) == "(" { Some(operands_index + 1) } else { None }
}
