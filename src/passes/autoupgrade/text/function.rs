//! Rewrites the declaration or definition of a function: its header, and its body statement by statement.

use super::error::{Result, SyntaxError};
use super::file_info::FileInfo;
use super::instruction::InstructionRewriter;
use super::lexer::is_number;
use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::preamble::Preamble;
use super::prototype::Prototype;
use super::{constant, qualifiers, statement};

pub fn rewrite<'s>(prototype: Prototype<'_, 's>, info: &FileInfo<'s>) -> Result<Vec<Node<'s>>> {
    // Braces in the header belong to `prefix` or `prologue` data, so the body is the last pair.
    let last_braces = prototype.suffix.iter().rposition(|node| node.is("{"));
    let body_index = match last_braces {
        Some(index) if prototype.is_definition() => index,
        _ => return Ok(rewrite_header(prototype, info)),
    };
    let body = &prototype.suffix[body_index];
    let after_body = &prototype.suffix[body_index + 1..];
    let mut rewriter = BodyRewriter::new(info, &prototype.ty[0]);
    let header = rewrite_header(Prototype { suffix: &prototype.suffix[..body_index], ..prototype }, info);

    for statement in statement::split_body(body.items()) {
        rewriter.add_statement(statement)?;
    }
    let BodyRewriter { mut code, phi_preambles, personality, .. } = rewriter;
    let has_entry_label = body.items().first().is_some_and(statement::is_label);
    let entry_start = if has_entry_label { 1 } else { 0 };
    code.splice(entry_start..entry_start, phi_preambles);
    Ok(nodes![header, personality, body.with_items(code), after_body])
}

fn rewrite_header<'s>(header: Prototype<'_, 's>, info: &FileInfo<'s>) -> Vec<Node<'s>> {
    let (keyword, after_keyword) = header.prefix.split_at(1);
    let (old_qualifiers, rest) = qualifiers::split_leading(after_keyword);
    let prefix = nodes![keyword, qualifiers::rewrite(old_qualifiers), rest];
    let rewritten = Prototype { prefix: &prefix, ..header }.rewrite(&info.types);
    constant::rewrite(&rewritten, &info.types)
}

struct BodyRewriter<'a, 's> {
    info: &'a FileInfo<'s>,
    result_type: &'a Node<'s>,
    preamble: Preamble<'s>,
    /// The body so far.
    code: Vec<Node<'s>>,
    /// The instructions that compute the operands of phis. Nothing may precede a phi in its block, so these
    /// go to the start of the entry block.
    phi_preambles: Vec<Node<'s>>,
    /// `personality TYPE VALUE` for the header, once a `landingpad` has named one.
    personality: Vec<Node<'s>>,
}

impl<'a, 's> BodyRewriter<'a, 's> {
    fn new(info: &'a FileInfo<'s>, result_type: &'a Node<'s>) -> Self {
        Self {
            info,
            result_type,
            preamble: Preamble::default(),
            code: Vec::new(),
            phi_preambles: Vec::new(),
            personality: Vec::new(),
        }
    }

    fn add_statement(&mut self, statement: &[Node<'s>]) -> Result<()> {
        let dialect = self.info.dialect;
        let first = &statement[0];
        if dialect.has_numbers_as_label_names
            && let Some(label) = first.text().strip_suffix(':')
            && is_number(label)
        {
            self.code.extend(nodes![Node::line_marker(first.line), format!("\"{label}\":")]);
        } else if statement::is_label(first) || statement::is_debug_record(first.text()) {
            self.code.extend_from_slice(statement);
        } else if !(dialect.has_old_debug_info && is_debug_intrinsic_call(statement)) {
            self.add_instruction(statement)?;
        }
        Ok(())
    }

    /// `statement` is `%name = INSTRUCTION, !attachment !0`, where the name and the attachments are optional.
    fn add_instruction(&mut self, statement: &[Node<'s>]) -> Result<()> {
        let (name, rest) = statement.split_at(if statement::has_result_name(statement) { 2 } else { 0 });
        let (old, attachments) = split_attachments(rest);
        let is_phi = old.text_at(0) == "phi";
        self.preamble.is_speculative = is_phi;
        let new = self.rewrite_instruction(old)?;

        let line = Node::line_marker(statement[0].line);
        let preamble = self.preamble.take();
        if !preamble.is_empty() {
            let destination = if is_phi { &mut self.phi_preambles } else { &mut self.code };
            destination.extend(nodes![line, preamble]);
        }
        self.code.extend(nodes![line, name, new]);

        // An old `cmpxchg` now ends with an `extractvalue`, to which attachments about memory do not apply.
        let was_split_cmpxchg = old.text_at(0) == "cmpxchg" && new.text_at(0) != "cmpxchg";
        if !was_split_cmpxchg {
            self.add_attachments(attachments);
        }
        Ok(())
    }

    /// Each attachment starts with its comma: `, !kind !0`.
    fn add_attachments(&mut self, attachments: &[Node<'s>]) {
        for attachment in attachments.chunk_by(|_, next| !next.is(",")) {
            let is_dropped = match attachment.text_at(1) {
                "!dbg" => self.info.dialect.has_old_debug_info,
                "!tbaa" | "!tbaa.struct" => self.info.dialect.has_old_tbaa_root,
                _ => false,
            };
            if !is_dropped {
                self.code.extend(constant::rewrite(attachment, &self.info.types));
            }
        }
    }

    fn rewrite_instruction(&mut self, old: &[Node<'s>]) -> Result<Vec<Node<'s>>> {
        let types = &self.info.types;
        match old.text_at(0) {
            // Its clauses must stay constants.
            "landingpad" => self.take_personality(&constant::rewrite(old, types)),
            // Its `[value, label]` pairs look like array constants, but may hold the results of instructions.
            "phi" => {
                let mut new = Vec::new();
                for node in old {
                    let items = constant::rewrite_in_instruction(node.items(), types, &mut self.preamble);
                    new.push(node.with_items(items));
                }
                Ok(new)
            }
            _ => {
                let with_new_constants = constant::rewrite_in_instruction(old, types, &mut self.preamble);
                let mut rewriter = InstructionRewriter {
                    info: self.info,
                    result_type: self.result_type,
                    preamble: &mut self.preamble,
                };
                Ok(rewriter.rewrite(&with_new_constants).unwrap_or(with_new_constants))
            }
        }
    }

    /// Until LLVM 3.6 each `landingpad` named the personality, which is now the function's. Returns the
    /// instruction without it.
    fn take_personality(&mut self, landing_pad: &[Node<'s>]) -> Result<Vec<Node<'s>>> {
        let Some(start) = landing_pad.position_of("personality") else { return Ok(landing_pad.to_vec()) };
        let end = landing_pad.skip_while(start, |word| !matches!(word, "cleanup" | "catch" | "filter"));
        let personality = &landing_pad[start..end];
        if self.personality.is_empty() {
            self.personality = personality.to_vec();
        } else if first_symbol(&self.personality) != first_symbol(personality) {
            let line = landing_pad[start].line;
            return Err(SyntaxError::new(line, "this function has two different personalities"));
        }
        Ok(nodes![landing_pad[..start], landing_pad[end..]])
    }
}

/// Splits an instruction before the comma of its first metadata attachment.
fn split_attachments<'n, 's>(instruction: &'n [Node<'s>]) -> (&'n [Node<'s>], &'n [Node<'s>]) {
    let starts_attachment = |pair: &[Node]| pair[0].is(",") && pair[1].text().starts_with('!');
    let start = instruction.windows(2).position(starts_attachment);
    instruction.split_at(start.unwrap_or(instruction.len()))
}

/// The first `@name` at any depth, which looks through the casts around a personality.
fn first_symbol<'n>(nodes: &'n [Node]) -> Option<&'n str> {
    for node in nodes {
        if node.text().starts_with('@') {
            return Some(node.text());
        }
        if let Some(symbol) = first_symbol(node.items()) {
            return Some(symbol);
        }
    }
    None
}

fn is_debug_intrinsic_call(statement: &[Node]) -> bool {
    matches!(statement.text_at(0), "call" | "tail")
        && Prototype::parse(statement).is_some_and(|call| call.name.text_at(0).starts_with("@llvm.dbg."))
}
