//! Carrying a body whole.
//!
//! Its graph is a chain of opaque nodes. Each holds the text up to the next `!dbg`, has that source position, and takes
//! the addresses that its text names. So whoever asks what a function uses needs to know nothing of this.
//!
//! The first node also takes the arguments. Its text begins with a line for their names and one for the personality.

use super::copier::Copier;
use super::module::{FunctionText, Module};
use super::names::Ident;
use super::parser::Parser;
use super::positions::Positions;
use crate::format::llvm::attachments::{InstructionFate, on_instruction};
use crate::format::llvm::holes::NAME_SEPARATOR;
use crate::format::scan::{Fault, Parsed};
use crate::ir::{Attr, Edit, Effect, Make, Mode, Node, Op, Opaque, Position, Unmodelled, proj};

struct Carrier<'t, 'm, 'g, 'e> {
    g: &'g mut Edit<'e>,
    copier: Copier<'t, 'm>,
    positions: Positions<'t, 'm>,
    reason: Unmodelled,
    /// The operands of the next node, before the addresses.
    leading: Vec<Node>,
}

pub(super) fn build<'t>(
    g: &mut Edit<'_>,
    module: &Module<'t>,
    text: &FunctionText<'t>,
    reason: Unmodelled,
) -> Parsed<()> {
    let program = g.program();
    let mut leading = vec![g.initial_memory()];
    let mut copier = Parser::new(module, program, text.body.start).copier();
    for (index, param) in text.params.iter().enumerate() {
        leading.push(g.param(index));
        // The name is copied where it is written out, which escapes what looks like a hole.
        match param.name {
            Ident::Number(_) => copier.push(param.name.spelt(b'%')),
            Ident::Name(_) => copier.name(param.at)?,
        }
        copier.text.push(NAME_SEPARATOR);
    }
    copier.push("\n");
    copier.append(text.personality_span.clone())?;
    copier.push("\n");
    copier.p.s.at = text.body.start;

    let positions = Positions::new(module, program.context());
    let mut carrier = Carrier { g, copier, positions, reason, leading };
    carrier.copy_until(text.body.end)?;
    let last = carrier.end_stretch(None)?;

    let mut returned = carrier.leading;
    if let Some(result) = g.signature().results.first() {
        returned.push(g.new_proj(last, proj::RESULT, result.mode));
    }
    let exit = g.create(Op::Return, Mode::X, &returned, Attr::None);
    g.push_input(g.end_block(), exit);
    Fault::check_graph(g, text.body.start)
}

impl Carrier<'_, '_, '_, '_> {
    /// Copies the instructions and the closing brace.
    fn copy_until(&mut self, end: usize) -> Parsed<()> {
        while self.copier.p.s.at < end {
            let start = self.copier.p.s.at;
            if self.skip_dropped_line()? {
                continue;
            }
            if !self.attachment()? {
                self.copy_gap(start);
                self.copier.item()?;
            }
        }
        Ok(())
    }

    /// Adds a new line or a space, if the token at `at` has one before it.
    fn copy_gap(&mut self, at: usize) {
        let before = &self.copier.p.s.text[..at];
        let gap = &before[before.trim_ascii_end().len()..];
        match memchr::memrchr2(b'\n', b'\r', gap) {
            Some(end) if end + 1 < gap.len() => self.copier.push("\n  "),
            Some(_) => self.copier.push("\n"),
            None => self.copier.space(),
        }
    }

    /// Skips debug information on a variable, a hint on aliasing or the order of a use-list, if one comes.
    fn skip_dropped_line(&mut self) -> Parsed<bool> {
        let p = &mut self.copier.p;
        if p.s.rest().starts_with(b"#dbg_") {
            p.s.advance(1);
            p.s.word();
            p.s.skip()?;
            return Ok(true);
        }
        if p.s.eat_word("uselistorder") {
            p.skip_use_list_order()?;
            return Ok(true);
        }
        let mut ahead = p.s;
        ahead.eat_word("tail");
        let dropped: [&[u8]; 2] = [b"@llvm.dbg.", b"@llvm.experimental.noalias.scope.decl"];
        if !ahead.eat_word("call") || !ahead.eat_word("void") || !dropped.iter().any(|it| ahead.rest().starts_with(it))
        {
            return Ok(false);
        }
        p.s = ahead;
        Ident::parse(&mut p.s, b'@')?;
        p.s.skip()?;
        p.function_attributes()?;
        while p.s.eat(b',') {
            p.s.expect(b'!')?;
            p.s.metadata_name();
            p.s.skip_metadata()?;
        }
        Ok(true)
    }

    /// Takes `, !kind !12`, if it comes.
    fn attachment(&mut self) -> Parsed<bool> {
        let mut s = self.copier.p.s;
        if !s.eat(b',') || s.peek() != b'!' {
            return Ok(false);
        }
        let at = s.at;
        s.advance(1);
        let kind = s.word();
        let node = s;
        s.skip_metadata()?;
        let is_needed = self.copier.p.module.keeps_access_types && kind.starts_with(b"tbaa");
        match on_instruction(kind) {
            InstructionFate::Position => {
                let position = self.positions.read(node);
                self.end_stretch(position)?;
            }
            InstructionFate::Dropped | InstructionFate::Modelled(_) if !is_needed => {}
            _ => {
                self.copier.push(", ");
                self.copier.attachment(at)?;
            }
        }
        self.copier.p.s = s;
        Ok(true)
    }

    /// Makes the node for the text that has been copied since the last one.
    fn end_stretch(&mut self, position: Option<Position>) -> Parsed<Node> {
        let snippet = self.copier.finish()?;
        let mut inputs = std::mem::take(&mut self.leading);
        for &entity in &snippet.entities {
            inputs.push(self.g.address(entity));
        }
        let opaque = Opaque { part_of_body: Some(self.reason), ..Opaque::new(snippet.text, Effect::Any) };
        self.g.set_position(position);
        let n = self.g.create(Op::Opaque, Mode::T, &inputs, Attr::Opaque(opaque));
        self.leading = vec![self.g.new_proj(n, proj::MEMORY, Mode::M)];
        Fault::check_graph(self.g, self.copier.p.s.at)?;
        Ok(n)
    }
}
