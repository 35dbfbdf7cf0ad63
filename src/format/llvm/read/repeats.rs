//! Parsing each [pattern](super::patterns) of instructions only once.

use smallvec::SmallVec;

use super::body::{Action, Defined, Meaning, Operand, Source};
use super::function::BodyParser;
use super::names::Ident;
use super::patterns::{Known, KnownOperand, eight_at};
use crate::digits;
use crate::format::scan::Parsed;
use crate::ir::{AccessWord, Attr, Op};

/// How an instruction begins.
struct Head {
    /// The number that it gives to its value.
    number: Option<u32>,
    /// Where its pattern begins.
    start: usize,
}

impl Head {
    /// `None` for a branch, which has no pattern, and for a value with a name, since those make lines differ.
    #[inline(always)]
    fn at(text: &[u8], at: usize) -> Option<Head> {
        match text.get(at)? {
            b'%' => {
                let (number, length) = digits::read(eight_at(text, at + 1)?)?;
                let end = at + 1 + length;
                text[end..].starts_with(b" = ").then_some(Head { number: Some(number), start: end + 3 })
            }
            b'b' => None,
            _ => Some(Head { number: None, start: at }),
        }
    }
}

impl BodyParser<'_, '_, '_> {
    /// Takes the next instruction if its pattern is known, and says whether it did.
    #[inline(always)]
    pub(super) fn repeat(&mut self) -> Parsed<bool> {
        let text = self.p.s.text;
        let at = self.p.s.at;
        self.has_pattern = false;
        let Some(Head { number, start }) = Head::at(text, at) else { return Ok(false) };
        self.has_pattern = self.line.split(text, start, self.has_positions).is_some();
        if !self.has_pattern {
            return Ok(false);
        }
        self.begin_instruction();
        let Some((&known, operands)) = self.patterns.find(&self.line) else { return Ok(false) };
        // From here on, a line that is parsed after all adds no pattern.
        self.has_pattern = false;
        if number.is_some() != known.result.is_some() {
            return Ok(false);
        }
        for &KnownOperand { mut source, mode } in operands {
            let mut at = start;
            if let Source::Local(index) = source {
                let hole = self.line.holes()[index as usize];
                at = hole.at;
                source = Source::Local(self.locals.mention(Ident::Number(hole.number), at));
            }
            self.body.operands.push(Operand { source, mode, at, end: at });
        }

        let Known { mut action, mut access, .. } = known;
        self.p.s.at = self.line.end;
        if self.has_positions && self.p.s.peek() == b',' {
            let Some(promised) = self.plain_attachments(action)? else {
                self.p.s.at = at;
                self.body.operands.truncate(self.first_operand);
                return Ok(false);
            };
            access = promised;
        }
        if let Action::Pure(op, _) = action {
            action = self.pure(op, known.attr);
        }
        let mut result = None;
        if let (Some(number), Some(mode)) = (number, known.result) {
            result = Some(Defined { id: self.locals.define(Ident::Number(number), Meaning::Value, at)?, mode });
        }
        self.promises = known.promises;
        self.rejects_poison = known.rejects_poison;
        self.end_instruction(action, result, access, at);
        Ok(true)
    }

    /// Remembers the instruction that was just parsed, if it would mean the same in any function.
    pub(super) fn remember(&mut self, action: Action, result: Option<Defined>, access: AccessWord) {
        if !self.has_pattern || !leaves_no_other_trace(action) || self.ends_block || self.p.unmodelled.is_some() {
            return;
        }
        let ends_with_pattern = if self.p.s.text[self.line.end] == b',' {
            self.attachments == Some(self.line.end)
        } else {
            self.p.s.at == self.line.end && self.position.is_none()
        };
        if ends_with_pattern && let Some(operands) = self.known_operands() {
            let attr = if let Action::Pure(_, attr) = action { self.body.attrs[attr as usize] } else { Attr::None };
            let result = result.map(|result| result.mode);
            let BodyParser { promises, rejects_poison, .. } = *self;
            self.patterns.add(&self.line, Known { action, attr, result, promises, access, rejects_poison }, &operands);
        }
    }

    /// The operands of that instruction, if the holes of its pattern are just the local ones.
    fn known_operands(&self) -> Option<SmallVec<[KnownOperand; 8]>> {
        let holes = self.line.holes();
        let mut operands = SmallVec::new();
        let mut locals = 0;
        for &Operand { source, mode, at, .. } in self.operands() {
            let source = match source {
                Source::Local(_) => {
                    locals += 1;
                    Source::Local(holes.iter().position(|hole| hole.at == at)? as u32)
                }
                Source::Bits(bits) => Source::Bits(bits),
                Source::Global(entity) => Source::Global(entity),
                Source::Constant(_) | Source::Text(_) => return None,
            };
            operands.push(KnownOperand { source, mode });
        }
        (locals == holes.len()).then_some(operands)
    }
}

/// Does parsing such an instruction yield nothing but what a [`Known`] holds?
fn leaves_no_other_trace(action: Action) -> bool {
    match action {
        Action::Pure(op, _) => op != Op::Mux,
        Action::Load(_) | Action::Store(_) | Action::Address(_) | Action::Alloca { .. } => true,
        Action::Call(_) | Action::Lifetime { .. } | Action::Builtin(_) | Action::Copy(_) => true,
        _ => false,
    }
}
