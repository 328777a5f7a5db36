//! Rewrites the instructions whose syntax has changed, or that LLVM no longer has.

use super::file_info::FileInfo;
use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::opcodes::is_instruction_flag;
use super::operation::{AddressSpaceBitcast, Operation};
use super::placeholders::{FREE, MALLOC, UNWIND};
use super::preamble::Preamble;
use super::prototype::Prototype;
use super::types::float_bits;

pub struct InstructionRewriter<'a, 's> {
    pub info: &'a FileInfo<'s>,
    /// That of the function which the instruction is in.
    pub result_type: &'a Node<'s>,
    /// Where one instruction becomes several, this gets all but the last.
    pub preamble: &'a mut Preamble<'s>,
}

impl<'s> InstructionRewriter<'_, 's> {
    /// `old` has no result name and no attachments. Returns none if it should stay as it is: either it needs
    /// no change, or it is malformed and LLVM's parser will say how.
    pub fn rewrite(&mut self, old: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let operands = old.starting_at(1);
        match old.text_at(0) {
            // `volatile load` is now `load volatile`.
            "volatile" if matches!(old.text_at(1), "load" | "store") => {
                let swapped = nodes![old[1], old[0], old[2..]];
                Some(self.rewrite(&swapped).unwrap_or(swapped))
            }
            "load" | "getelementptr" | "add" | "sub" | "mul" => {
                let (opcode_and_flags, operands) = old.split_at(old.skip_while(1, is_instruction_flag));
                Some(Operation::rewrite(opcode_and_flags, operands, &self.info.types).to_instruction())
            }
            "call" | "tail" | "musttail" | "notail" | "invoke" => self.rewrite_call(old),
            "bitcast" => self.rewrite_bitcast(operands),
            "cmpxchg" => self.rewrite_cmpxchg(old),
            "ret" => self.rewrite_ret(operands),
            "getresult" => Some(nodes!["extractvalue", operands]),
            "vicmp" => self.rewrite_vector_compare("icmp", operands),
            "vfcmp" => self.rewrite_vector_compare("fcmp", operands),
            "malloc" => rewrite_malloc(operands),
            "free" => Some(nodes!["call void", FREE, Node::parenthesised(operands.to_vec())]),
            // `unwind` was a terminator, and a call is not.
            "unwind" => Some(nodes!["call void", UNWIND, "() unreachable", operands]),
            _ => None,
        }
    }

    /// Until LLVM 3.6 a call gave its callee's type as a pointer, where it now gives the function type:
    ///
    /// ```text
    /// call i32 (i8*, ...)* @printf(i8* %s)          call i32 (ptr, ...) @printf(ptr %s)
    /// ```
    fn rewrite_call(&self, old: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let types = &self.info.types;
        let mut call = Prototype::parse(old)?;
        if let [ty] = call.ty
            && let Some(pointee) = types.pointee(ty)
            && types.resolve(pointee).text_at(1) == "("
            && !self.returns_function_pointer(&call)
        {
            call.ty = pointee;
        }
        Some(call.rewrite(types))
    }

    /// For a call whose type is a pointer to a function: whether that is the result's type, and not
    /// the callee's.
    fn returns_function_pointer(&self, call: &Prototype<'_, 's>) -> bool {
        let types = &self.info.types;
        match self.info.result_type_of(call.name.text_at(0)) {
            Some(declared_result) => types.resolve(declared_result) == types.resolve(call.ty),
            // An indirect call has no declaration to go by, so the age of the file decides.
            None => self.info.dialect.has_explicit_types,
        }
    }

    fn rewrite_bitcast(&mut self, operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let cast = AddressSpaceBitcast::recognise(operands, &self.info.types)?;
        let integer = self.preamble.add(nodes!["ptrtoint", cast.ptrtoint_operands]);
        Some(nodes!["inttoptr i64", integer, cast.destination])
    }

    /// Until LLVM 3.4 `cmpxchg` had one ordering, and returned only the old value:
    ///
    /// ```text
    /// cmpxchg i8* %p, i8 0, i8 1 acq_rel          %pair = cmpxchg ptr %p, i8 0, i8 1 acq_rel acquire
    ///                                             extractvalue { i8, i1 } %pair, 0
    /// ```
    fn rewrite_cmpxchg(&mut self, old: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let failure_orderings: Vec<_> = old.iter().filter_map(|node| failure_ordering(node.text())).collect();
        // With two orderings, it is today's instruction already.
        let [on_failure] = failure_orderings[..] else { return None };
        let expected_operand = *old.split_at_commas().get(1)?;
        let value_type = expected_operand.first()?;
        let pair = self.preamble.add(nodes![old, on_failure]);
        Some(nodes!["extractvalue {", value_type, ", i1 }", pair, ", 0"])
    }

    /// LLVM 2.3 returned a struct by listing its fields:
    ///
    /// ```text
    /// ret i8 1, i8 2          %first = insertvalue { i8, i8 } undef, i8 1, 0
    ///                         %both = insertvalue { i8, i8 } %first, i8 2, 1
    ///                         ret { i8, i8 } %both
    /// ```
    fn rewrite_ret(&mut self, operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let types = &self.info.types;
        let first_type = operands.first()?;
        let fields = operands.split_at_commas();
        let returns_whole_value =
            fields.len() == 1 && (first_type.is("void") || types.is_aggregate(first_type));
        if returns_whole_value || !types.is_aggregate(self.result_type) {
            return None;
        }
        let mut aggregate = Node::token("undef");
        for (index, field) in fields.into_iter().enumerate() {
            let insertion =
                nodes!["insertvalue", self.result_type, aggregate, ",", field, format!(", {index}")];
            aggregate = self.preamble.add(insertion);
        }
        Some(nodes!["ret", self.result_type, aggregate])
    }

    /// `vicmp` and `vfcmp` returned integer lanes as wide as those of their operands:
    ///
    /// ```text
    /// vfcmp oeq <2 x float> %a, %b          %mask = fcmp oeq <2 x float> %a, %b
    ///                                       sext <2 x i1> %mask to <2 x i32>
    /// ```
    fn rewrite_vector_compare(&mut self, opcode: &'s str, operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
        let types = &self.info.types;
        // The predicate comes first, and then the type.
        let vector_type = types.resolve(operands.get(1..2)?).first()?;
        let lane_count = vector_type.items().first()?;
        let operand_lane = types.scalar_type(&operands[1]);
        let result_lane = match float_bits(operand_lane.text_at(0)) {
            Some(bits) => nodes![format!("i{bits}")],
            None => operand_lane.to_vec(),
        };
        let mask = self.preamble.add(nodes![opcode, operands]);
        Some(nodes!["sext <", lane_count, "x i1 >", mask, "to <", lane_count, "x", result_lane, ">"])
    }
}

/// If `word` is an ordering, the strongest that a failed `cmpxchg`, which stores nothing, can have with it.
fn failure_ordering(word: &str) -> Option<&'static str> {
    match word {
        "monotonic" | "release" => Some("monotonic"),
        "acquire" | "acq_rel" => Some("acquire"),
        "seq_cst" => Some("seq_cst"),
        _ => None,
    }
}

/// The size of a type is not known until the module is parsed, so it is passed as an offset from null:
///
/// ```text
/// malloc %T, i32 %n, align 8
/// call ptr @llvm.legacy.instruction.malloc(ptr getelementptr (%T, ptr null, i32 1), i32 %n, i32 8)
/// ```
fn rewrite_malloc<'s>(operands: &[Node<'s>]) -> Option<Vec<Node<'s>>> {
    let operands = operands.split_at_commas();
    let (element_type, optional_operands) = operands.split_first()?;
    let mut count = nodes!["i32 1"];
    let mut alignment = nodes!["0"];
    for operand in optional_operands {
        match operand.text_at(0) {
            "align" => alignment = operand[1..].to_vec(),
            _ => count = operand.to_vec(),
        }
    }
    let start = nodes!["call ptr", MALLOC, "(ptr getelementptr (", element_type, ", ptr null, i32 1),"];
    Some(nodes![start, count, ", i32", alignment, ")"])
}
