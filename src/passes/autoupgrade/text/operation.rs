//! The changes of syntax that instructions and constant expressions share.

use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::types::NamedTypes;

/// An instruction or a constant expression, without the parentheses of the latter.
pub struct Operation<'s> {
    pub opcode_and_flags: Vec<Node<'s>>,
    pub operands: Vec<Node<'s>>,
}

impl<'s> Operation<'s> {
    /// Today's form of an operation.
    ///
    /// ```text
    /// load i32* %p              load i32, i32* %p
    /// add float %a, %b          fadd float %a, %b
    /// ```
    pub fn rewrite(opcode_and_flags: &[Node<'s>], operands: &[Node<'s>], types: &NamedTypes<'s>) -> Self {
        let opcode = opcode_and_flags.text_at(0);
        if let Some(first_type) = operands.first() {
            // Until LLVM 3.7 the type to load or to index was implied by the pointer's.
            let has_explicit_type = operands.text_at(1) == ",";
            if matches!(opcode, "getelementptr" | "load")
                && !has_explicit_type
                && let Some(pointee) = types.pointee(first_type)
            {
                return Self {
                    opcode_and_flags: opcode_and_flags.to_vec(),
                    operands: nodes![pointee, ",", operands],
                };
            }
            // Until LLVM 2.6 these opcodes served floating point too.
            if matches!(opcode, "add" | "sub" | "mul") && types.is_float(first_type) {
                return Self { opcode_and_flags: nodes![format!("f{opcode}")], operands: operands.to_vec() };
            }
        }
        Self { opcode_and_flags: opcode_and_flags.to_vec(), operands: operands.to_vec() }
    }

    pub fn opcode(&self) -> &str {
        self.opcode_and_flags.text_at(0)
    }

    pub fn to_instruction(&self) -> Vec<Node<'s>> {
        nodes![self.opcode_and_flags, self.operands]
    }
}

/// A `bitcast` between address spaces, which LLVM allowed until 3.3. It kept the pointer's bits, which an
/// `addrspacecast` need not do, so it becomes a `ptrtoint` and an `inttoptr`.
pub struct AddressSpaceBitcast<'s> {
    /// `TYPE VALUE to i64`
    pub ptrtoint_operands: Vec<Node<'s>>,
    /// `to TYPE`, which ends the `inttoptr`.
    pub destination: Vec<Node<'s>>,
}

impl<'s> AddressSpaceBitcast<'s> {
    /// Returns none unless the `operands` of a `bitcast` change a pointer's address space.
    pub fn recognise(operands: &[Node<'s>], types: &NamedTypes<'s>) -> Option<Self> {
        let (source, destination) = operands.split_at(operands.position_of("to")?);
        let source_space = types.address_space(source.get(..1)?)?;
        let destination_space = types.address_space(destination.starting_at(1))?;
        if source_space == destination_space {
            return None;
        }
        Some(Self { ptrtoint_operands: nodes![source, "to i64"], destination: destination.to_vec() })
    }
}
