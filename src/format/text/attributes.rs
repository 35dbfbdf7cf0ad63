//! Reading `.fir`: the attribute of a node.

use super::parser::Parser;
use super::words::{CLEANUP, EFFECTS, meaning};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    Access, Attr, AttrKind, Builtin, Case, Comparison, Conversion, Copying, Mode, Op, Opaque, OpaqueFlags, SwitchTable,
    Unmodelled,
};

impl Parser<'_, '_> {
    /// Parses the attribute of a node, unless that is a slot.
    pub(super) fn attr(&mut self, op: Op, mode: Mode) -> Parsed<Attr> {
        Ok(match self.cx.op_info(op).attr {
            AttrKind::None => Attr::None,
            AttrKind::Label if self.s.peek() != b'@' => Attr::None,
            AttrKind::Entity | AttrKind::Label => Attr::Entity(self.entity()?),
            AttrKind::Value => Attr::Value(self.value(mode)?),
            AttrKind::Number => Attr::Number(self.s.number()?),
            AttrKind::Word if self.s.peek().is_ascii_digit() => Attr::Word(self.s.number()?),
            AttrKind::Word => Attr::Word(0),
            AttrKind::Signed => Attr::Signed(self.keyword("signed")),
            AttrKind::Shift => Attr::Shift(self.optional("modulo", |p| p.s.number())?),
            AttrKind::Convert => {
                Attr::Convert(Conversion { signed: self.keyword("signed"), saturating: self.keyword("saturating") })
            }
            AttrKind::Compare => Attr::Compare(self.s.known_word("a comparison", comparison)?),
            AttrKind::Member => {
                let owner = self.ty()?;
                self.s.expect_word("field")?;
                Attr::Field(owner, self.s.number()?)
            }
            AttrKind::Type => Attr::Type(self.ty()?),
            AttrKind::Access => {
                let mode = self.mode()?;
                let align = self.alignment()?.unwrap_or(self.cx.layout(self.cx.type_of(mode)).align);
                Attr::Access(Access { mode, align, volatile: self.keyword("volatile") })
            }
            AttrKind::Copy => {
                let size = self.s.number()?;
                let align = self.alignment()?.unwrap_or(1);
                Attr::Copy(Copying { size, align, volatile: self.keyword("volatile") })
            }
            AttrKind::Call => Attr::Call(self.cx.signature(&self.signature()?)),
            AttrKind::Switch => {
                let at = self.s.at;
                let table = SwitchTable::new(self.list(b"[]", Parser::case)?);
                Attr::Switch(self.cx.table(&table.ok_or_else(|| Fault::new(at, "these cases overlap"))?))
            }
            AttrKind::Builtin => {
                let named = |word: &[u8]| Builtin::ALL.iter().copied().find(|it| it.name().as_bytes() == word);
                Attr::Builtin(self.s.known_word("a builtin", named)?)
            }
            AttrKind::Opaque => Attr::Opaque(self.opaque(op)?),
        })
    }

    fn case(&mut self) -> Parsed<Case> {
        let low = self.value(Mode::I128)?.bits();
        let high = if self.s.eat_word("to") { self.value(Mode::I128)?.bits() } else { low };
        self.s.expect(b':')?;
        Ok(Case { low, high, proj: self.s.number()? })
    }

    fn opaque(&mut self, op: Op) -> Parsed<Opaque> {
        let effect = self.s.known_word("`constant`, `pure` or `any`", |word| meaning(&EFFECTS, word))?;
        let mut flags: OpaqueFlags = self.flags();
        let named = |word: &[u8]| Unmodelled::ALL.iter().copied().find(|reason| reason.name().as_bytes() == word);
        let part_of_body = self.optional("body", |p| p.s.known_word("a reason to carry a body", named))?;
        let string = self.s.string()?;
        let mut text = &*string;
        if op == Op::LandingPad
            && let Some(clauses) = text.strip_prefix(CLEANUP.as_bytes())
        {
            flags |= OpaqueFlags::CLEANUP;
            text = clauses.trim_ascii_start();
        }
        Ok(Opaque { text: self.cx.text(text), effect, flags, part_of_body })
    }
}

fn comparison(word: &[u8]) -> Option<Comparison> {
    let unsigned = (0..16).map(|relation| Comparison::new(relation, false));
    unsigned.chain(Comparison::INTEGER).find(|comparison| comparison.name().as_bytes() == word)
}
