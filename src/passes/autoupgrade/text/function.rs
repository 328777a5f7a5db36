//! Declarations and definitions of functions.

use super::call::Prototype;
use super::constant::{self, Preamble};
use super::instruction::Instructions;
use super::module::Survey;
use super::tree::{Node, Nodes, Piece, nodes};
use super::{Result, fault, global, statement};

pub fn rewrite<'s>(prototype: Prototype<'_, 's>, survey: &Survey<'s>) -> Result<Vec<Node<'s>>> {
    let (keyword, prefix) = prototype.prefix.split_at(1);
    let (qualifiers, prefix) = global::leading_qualifiers(prefix);
    let prefix = nodes![keyword, global::qualifiers(qualifiers), prefix];

    let body = prototype.suffix.iter().rposition(|node| node.is("{")).filter(|_| keyword.word(0) == "define");
    let (suffix, rest) = prototype.suffix.split_at(body.unwrap_or(prototype.suffix.len()));
    let header = Prototype { prefix: &prefix, suffix, ..prototype }.rewrite(&survey.types);
    let header = constant::rewrite(&header, &survey.types, None);
    let Some((body, rest)) = rest.split_first() else { return Ok(header) };

    let instructions = Instructions { survey, result: &prototype.ty[0], preamble: Preamble::default() };
    let mut new = Body { instructions, code: Vec::new(), for_entry: Vec::new(), personality: Vec::new() };
    for statement in statement::in_body(body.items()) {
        new.add(statement)?;
    }
    let entry = usize::from(body.items().first().is_some_and(statement::is_label));
    new.code.splice(entry..entry, new.for_entry);
    Ok(nodes![header, new.personality, body.with_items(new.code), rest])
}

struct Body<'a, 's> {
    instructions: Instructions<'a, 's>,
    code: Vec<Node<'s>>,
    /// What the operands of phis need, which cannot stand before them.
    for_entry: Vec<Node<'s>>,
    personality: Vec<Node<'s>>,
}

impl<'s> Body<'_, 's> {
    fn add(&mut self, statement: &[Node<'s>]) -> Result<()> {
        let survey = self.instructions.survey;
        if let Some(number) = statement.word(0).strip_suffix(':').filter(|name| name.parse::<u32>().is_ok())
            && survey.has_numbers_as_names
        {
            self.code.extend(nodes![Node::mark(statement[0].line), format!("\"{number}\":")]);
            return Ok(());
        }
        if statement::is_label(&statement[0]) || statement.word(0).starts_with("#dbg_") {
            self.code.extend_from_slice(statement);
            return Ok(());
        }
        if survey.has_old_debug_info && is_debug_call(statement) {
            return Ok(());
        }
        let (name, rest) = statement.split_at(if statement::has_name(statement) { 2 } else { 0 });
        let is_attachment = |pair: &[Node]| pair[0].is(",") && pair[1].text().starts_with('!');
        let (old, attachments) = rest.split_at(rest.windows(2).position(is_attachment).unwrap_or(rest.len()));

        let mark = Node::mark(statement[0].line);
        let new = self.instruction(old)?;
        let preamble = std::mem::take(&mut self.instructions.preamble.code);
        let place = if old.word(0) == "phi" { &mut self.for_entry } else { &mut self.code };
        if !preamble.is_empty() {
            place.extend(nodes![mark, preamble]);
        }
        self.code.extend(nodes![mark, name, new]);
        // The `extractvalue` that ends an old `cmpxchg` accesses no memory for them to describe.
        if old.word(0) != "cmpxchg" || new.word(0) == "cmpxchg" {
            let is_kept = |attachment: &&[Node]| match attachment.word(1) {
                "!dbg" => !survey.has_old_debug_info,
                "!tbaa" | "!tbaa.struct" => !survey.has_old_alias_root,
                _ => true,
            };
            for attachment in attachments.chunk_by(|_, next| !next.is(",")).filter(is_kept) {
                self.code.extend(constant::rewrite(attachment, &survey.types, None));
            }
        }
        Ok(())
    }

    fn instruction(&mut self, old: &[Node<'s>]) -> Result<Vec<Node<'s>>> {
        let (types, preamble) = (&self.instructions.survey.types, &mut self.instructions.preamble);
        preamble.is_speculative = old.word(0) == "phi";
        match old.word(0) {
            "landingpad" => self.landing_pad(&constant::rewrite(old, types, None)),
            "phi" => {
                let incoming =
                    |node: &Node<'s>| node.with_items(constant::rewrite(node.items(), types, Some(preamble)));
                Ok(old.iter().map(incoming).collect())
            }
            _ => {
                let old = constant::rewrite(old, types, Some(preamble));
                Ok(self.instructions.rewrite(&old).unwrap_or(old))
            }
        }
    }

    /// Until LLVM 3.6 each landing pad named the personality, which is now the function's.
    fn landing_pad(&mut self, old: &[Node<'s>]) -> Result<Vec<Node<'s>>> {
        let Some(start) = old.find("personality") else { return Ok(old.to_vec()) };
        let end = old.span(start, |word| !matches!(word, "cleanup" | "catch" | "filter"));
        let personality = &old[start..end];
        if self.personality.is_empty() {
            self.personality = personality.to_vec();
        } else if first_symbol(&self.personality) != first_symbol(personality) {
            return fault(old[start].line, "this function has two different personalities");
        }
        Ok(nodes![old[..start], old[end..]])
    }
}

fn first_symbol<'n>(nodes: &'n [Node]) -> Option<&'n str> {
    nodes.iter().find_map(|node| {
        Some(node.text()).filter(|text| text.starts_with('@')).or(first_symbol(node.items()))
    })
}

fn is_debug_call(statement: &[Node]) -> bool {
    matches!(statement.word(0), "call" | "tail")
        && Prototype::parse(statement).is_some_and(|call| call.callee.word(0).starts_with("@llvm.dbg."))
}
