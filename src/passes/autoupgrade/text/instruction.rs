//! The instructions whose syntax has changed, or that are gone.

use super::call::Prototype;
use super::constant::{self, Preamble};
use super::module::Survey;
use super::tree::{Node, Nodes, Piece, nodes};
use super::types::float_width;

/// The functions that stand for removed instructions, with their declarations.
pub const STAND_INS: [(&str, &str); 3] = [
    (MALLOC, "declare ptr @llvm.legacy.instruction.malloc(ptr, i32, i32)"),
    (FREE, "declare void @llvm.legacy.instruction.free(ptr)"),
    (UNWIND, "declare void @llvm.legacy.instruction.unwind()"),
];
const MALLOC: &str = "@llvm.legacy.instruction.malloc";
const FREE: &str = "@llvm.legacy.instruction.free";
const UNWIND: &str = "@llvm.legacy.instruction.unwind";

pub fn is_modifier(word: &str) -> bool {
    constant::is_flag(word) || matches!(word, "volatile" | "atomic")
}

pub struct Instructions<'a, 's> {
    pub survey: &'a Survey<'s>,
    /// The function's result type.
    pub result: &'a Node<'s>,
    pub preamble: Preamble<'s>,
}

impl<'s> Instructions<'_, 's> {
    /// `old` has no name and no attachments. Returns none if it is fine, or beyond understanding.
    pub fn rewrite(&mut self, old: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let operands = old.skip(1);
        match old.word(0) {
            "volatile" if matches!(old.word(1), "load" | "store") => {
                let swapped = nodes![old[1], old[0], old[2..]];
                self.rewrite(&swapped).or(Some(swapped))
            }
            "load" | "getelementptr" | "add" | "sub" | "mul" => {
                let (head, operands) = old.split_at(old.span(1, is_modifier));
                Some(constant::respell(head, operands, &self.survey.types).concat())
            }
            "call" | "tail" | "musttail" | "notail" | "invoke" => self.call(old),
            "bitcast" => {
                let [to_integer, rest] = constant::through_integer(operands, &self.survey.types)?;
                Some(nodes!["inttoptr i64", self.preamble.add(nodes!["ptrtoint", to_integer]), rest])
            }
            "cmpxchg" => self.compare_exchange(old),
            "ret" => self.return_several(operands),
            "getresult" => Some(nodes!["extractvalue", operands]),
            "vicmp" => self.compare_vectors("icmp", operands),
            "vfcmp" => self.compare_vectors("fcmp", operands),
            "malloc" => malloc(operands),
            "free" => Some(nodes!["call void", FREE, Node::round(operands.to_vec())]),
            "unwind" => Some(nodes!["call void", UNWIND, "() unreachable", operands]),
            _ => None,
        }
    }

    fn call(&self, old: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let types = &self.survey.types;
        let mut call = Prototype::parse(old)?;
        // Until LLVM 3.6 a pointer to a function stood for the callee's type, and not the result's.
        if let [ty] = call.ty
            && let Some(function) = types.pointee(ty).filter(|pointee| types.resolve(pointee).word(1) == "(")
        {
            let is_result = match self.survey.result_of(call.callee.word(0)) {
                Some(declared) => types.resolve(declared) == types.resolve(call.ty),
                None => self.survey.has_explicit_types,
            };
            if !is_result {
                call.ty = function;
            }
        }
        Some(call.rewrite(types))
    }

    /// Until LLVM 3.4 it had one ordering, and returned just the old value.
    fn compare_exchange(&mut self, old: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let on_failure = |ordering: &Node| match ordering.text() {
            "monotonic" | "release" => Some("monotonic"),
            "acquire" | "acq_rel" => Some("acquire"),
            "seq_cst" => Some("seq_cst"),
            _ => None,
        };
        let [failure] = old.iter().filter_map(on_failure).collect::<Vec<_>>()[..] else { return None };
        let ty = old.operands().get(1)?.first()?;
        let pair = self.preamble.add(nodes![old, failure]);
        Some(nodes!["extractvalue {", ty, ", i1 }", pair, ", 0"])
    }

    /// LLVM 2.3 returned a struct by listing its fields.
    fn return_several(&mut self, operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let (types, values) = (&self.survey.types, operands.operands());
        let is_whole =
            values.len() < 2 && operands.first().is_none_or(|ty| types.is_aggregate(ty) || ty.is("void"));
        if is_whole || !types.is_aggregate(self.result) {
            return None;
        }
        let mut whole = Node::atom("undef");
        for (index, value) in values.into_iter().enumerate() {
            whole = self.preamble.add(nodes![
                "insertvalue",
                self.result,
                whole,
                ",",
                value,
                format!(", {index}")
            ]);
        }
        Some(nodes!["ret", self.result, whole])
    }

    /// These gave lanes as wide as those of their operands.
    fn compare_vectors(&mut self, comparison: &'s str, operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let types = &self.survey.types;
        let lanes = types.resolve(operands.get(1..2)?).first()?.items().first()?;
        let lane = types.lane(&operands[1]);
        let lane =
            float_width(lane.word(0)).map_or_else(|| lane.to_vec(), |width| nodes![format!("i{width}")]);
        let mask = self.preamble.add(nodes![comparison, operands]);
        Some(nodes!["sext <", lanes, "x i1 >", mask, "to <", lanes, "x", lane, ">"])
    }
}

/// `malloc T, i32 COUNT, align N`; the size of `T` travels as the address of a second one.
fn malloc<'s>(operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
    let operands = operands.operands();
    let (ty, rest) = operands.split_first()?;
    let (mut count, mut alignment) = (nodes!["i32 1"], nodes!["0"]);
    for operand in rest {
        match operand.word(0) {
            "align" => alignment = operand[1..].to_vec(),
            _ => count = operand.to_vec(),
        }
    }
    Some(nodes![
        "call ptr",
        MALLOC,
        "(ptr getelementptr (",
        ty,
        ", ptr null, i32 1),",
        count,
        ", i32",
        alignment,
        ")"
    ])
}
