//! The syntax of each instruction. Those on vectors and other opaque values keep their text.

use super::body::{Action, Operand, Source};
use super::function::{BodyParser, Outcome};
use super::{Parser, unsupported};
use crate::format::scan::{Fault, Parsed, show};
use crate::ir::{Access, Attr, Case, Comparison, Conversion, Effect, Map, Mode, Op, SwitchTable, Text, Type, TypeKind};

/// An operation that is both an instruction and a constant expression.
#[derive(Clone, Copy)]
pub(super) enum Arithmetic {
    /// The flag says that it is on floats.
    Binary(Op, Attr, bool),
    Cast(Op, Attr),
    /// A cast that we do not model.
    OtherCast,
}

#[inline]
pub(super) fn arithmetic(word: &[u8]) -> Option<Arithmetic> {
    let int = |op, attr| Arithmetic::Binary(op, attr, false);
    let float = |op, attr| Arithmetic::Binary(op, attr, true);
    let conv = |signed| Arithmetic::Cast(Op::Conv, Attr::Convert(Conversion { signed, saturating: false }));
    Some(match word {
        b"add" => int(Op::Add, Attr::None),
        b"sub" => int(Op::Sub, Attr::None),
        b"mul" => int(Op::Mul, Attr::None),
        b"and" => int(Op::And, Attr::None),
        b"or" => int(Op::Or, Attr::None),
        b"xor" => int(Op::Eor, Attr::None),
        b"shl" => int(Op::Shl, Attr::Shift(None)),
        b"lshr" => int(Op::Shr, Attr::Shift(None)),
        b"ashr" => int(Op::Shrs, Attr::Shift(None)),
        b"sdiv" | b"udiv" => int(Op::Div, Attr::Signed(word[0] == b's')),
        b"srem" | b"urem" => int(Op::Mod, Attr::Signed(word[0] == b's')),
        b"fadd" => float(Op::Add, Attr::None),
        b"fsub" => float(Op::Sub, Attr::None),
        b"fmul" => float(Op::Mul, Attr::None),
        b"fdiv" => float(Op::Div, Attr::Signed(false)),
        b"frem" => float(Op::Mod, Attr::Signed(false)),
        b"sext" | b"fptosi" | b"sitofp" => conv(true),
        b"zext" | b"trunc" | b"fptoui" | b"uitofp" | b"fpext" | b"fptrunc" | b"ptrtoint" | b"inttoptr" => conv(false),
        b"bitcast" => Arithmetic::Cast(Op::Bitcast, Attr::None),
        b"addrspacecast" | b"ptrtoaddr" => Arithmetic::OtherCast,
        _ => return None,
    })
}

fn predicate(word: &[u8], is_float: bool) -> Option<Comparison> {
    let relation =
        |name: &[u8]| [&b"eq"[..], b"lt", b"le", b"gt", b"ge", b"ne"].iter().position(|&known| known == name);
    let (relation, flags) = match (word, is_float) {
        (b"eq" | b"ne", false) => (relation(word)? + 1, 0),
        ([b'u', rest @ ..], false) | ([b'o', rest @ ..], true) if rest != b"rd" => (relation(rest)? + 1, 0),
        ([b's', rest @ ..], false) => return Some(Comparison::new(relation(rest)? as u8 + 1, true)),
        (b"false", true) => (0, 0),
        (b"ord", true) => (7, 0),
        (b"uno", true) => (0, 8),
        (b"true", true) => (7, 8),
        ([b'u', rest @ ..], true) => (relation(rest)? + 1, 8),
        _ => return None,
    };
    Some(Comparison::new(relation as u8 | flags, false))
}

impl Parser<'_, '_> {
    /// Skips the flags that promise something, and make poison if it is not so.
    #[inline]
    pub(super) fn skip_flags(&mut self) {
        while !self.s.peek_at(1).is_ascii_digit()
            && let word @ (b"nsw" | b"nuw" | b"inbounds" | b"nusw" | b"exact" | b"disjoint" | b"nneg" | b"samesign"
            | b"fast" | b"nnan" | b"ninf" | b"nsz" | b"arcp" | b"contract" | b"afn" | b"reassoc") =
                self.s.peek_word()
        {
            self.s.advance(word.len());
        }
    }
}

impl BodyParser<'_, '_, '_> {
    /// `action` if the result and all operands are scalars; otherwise the instruction stays text.
    #[inline]
    fn if_scalar(&mut self, action: Action, ty: Type, effect: Effect) -> Parsed<Outcome> {
        let is_scalar = ty.scalar().is_some() && self.operands().iter().all(|operand| operand.mode.is_scalar());
        if is_scalar { Ok((Some(action), ty)) } else { self.opaque(effect, ty) }
    }

    pub fn opaque(&mut self, effect: Effect, ty: Type) -> Parsed<Outcome> {
        Ok((Some(Action::Opaque(self.text(effect)?)), ty))
    }

    #[inline]
    pub fn pure(&mut self, op: Op, attr: Attr) -> Action {
        if attr == Attr::None {
            return Action::Pure(op, 0);
        }
        self.body.attrs.push(attr);
        Action::Pure(op, self.body.attrs.len() as u32 - 1)
    }

    fn mismatch(&self, what: &str) -> Fault {
        Fault::new(self.start, format!("mismatched types: {what}"))
    }

    /// The type of as many `lane`s as the vector `like` has; `lane` itself if that is no vector.
    fn lanes_of(&self, lane: Type, like: Type) -> Parsed<Type> {
        match self.p.cx[like] {
            TypeKind::Vector(_, lanes) => self.p.sized(self.p.cx.intern_type(TypeKind::Vector(lane, lanes))),
            _ => Ok(lane),
        }
    }

    #[inline]
    pub fn operation(&mut self) -> Parsed<Outcome> {
        let before = self.p.s;
        match self.p.s.word() {
            b"load" => self.access(true),
            b"store" => self.access(false),
            b"br" => self.branch(),
            b"getelementptr" => self.address(),
            word @ (b"call" | b"invoke" | b"callbr" | b"tail" | b"notail" | b"musttail") => self.call(word),
            word @ (b"icmp" | b"fcmp") => self.compare(word == b"fcmp"),
            b"alloca" => self.alloca(),
            b"phi" => self.phi(),
            b"switch" => self.switch(),
            b"ret" => {
                let ty = self.p.ty()?;
                if ty != Type::VOID {
                    self.value(ty)?;
                }
                self.end_block(Action::Return)
            }
            word if let Some(arithmetic) = arithmetic(word) => self.arithmetic(arithmetic),
            word => self.rare_operation(word).unwrap_or_else(|| Err(before.expected("an instruction"))),
        }
    }

    fn end_block(&mut self, action: Action) -> Parsed<Outcome> {
        self.ends_block = true;
        Ok((Some(action), Type::VOID))
    }

    fn rare_operation(&mut self, word: &[u8]) -> Option<Parsed<Outcome>> {
        self.p.skip_flags();
        Some(match word {
            b"unreachable" => self.end_block(Action::Unreachable),
            b"resume" => self.typed().and_then(|_| self.end_block(Action::Resume)),
            b"indirectbr" => self.indirect_branch(),
            b"freeze" => self.typed().map(|ty| (Some(Action::Same), ty)),
            b"fneg" => self.typed().and_then(|ty| self.if_scalar(Action::Pure(Op::Minus, 0), ty, Effect::Pure)),
            b"select" => self.select(),
            b"extractvalue" => self.element(Op::Extract),
            b"insertvalue" => self.element(Op::Insert),
            b"extractelement" | b"insertelement" | b"shufflevector" => self.lane_operation(word),
            b"fence" | b"cmpxchg" | b"atomicrmw" | b"va_arg" => self.effect(word),
            b"landingpad" => self.landing_pad(),
            b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
                Err(unsupported(self.start, &format!("Windows exception handling (`{}`)", show(word))))
            }
            _ => return None,
        })
    }

    #[inline]
    fn arithmetic(&mut self, arithmetic: Arithmetic) -> Parsed<Outcome> {
        self.p.skip_flags();
        let from = self.typed()?;
        let Arithmetic::Binary(op, attr, is_float) = arithmetic else {
            self.p.s.expect_word("to")?;
            let to = self.p.element_type()?;
            return match arithmetic {
                Arithmetic::Cast(Op::Bitcast, _) if from == to => Ok((Some(Action::Same), to)),
                Arithmetic::Cast(op, attr) => {
                    let action = self.pure(op, attr);
                    self.if_scalar(action, to, Effect::Pure)
                }
                _ => self.opaque(Effect::Pure, to),
            };
        };
        self.p.s.expect(b',')?;
        self.value(from)?;
        if from.scalar().is_some_and(|mode| mode.is_float() != is_float || mode.is_pointer()) {
            return Err(self.mismatch("this operation is not for this type"));
        }
        match attr {
            Attr::Signed(signed) => {
                self.if_scalar(Action::Divide(op, signed), from, if is_float { Effect::Pure } else { Effect::Any })
            }
            _ => {
                let action = self.pure(op, attr);
                self.if_scalar(action, from, Effect::Pure)
            }
        }
    }

    #[inline]
    fn compare(&mut self, is_float: bool) -> Parsed<Outcome> {
        self.p.skip_flags();
        let comparison = self.p.s.known_word("a predicate", |word| predicate(word, is_float))?;
        let ty = self.typed()?;
        self.p.s.expect(b',')?;
        self.value(ty)?;
        match ty.scalar() {
            Some(mode) if mode.is_float() != is_float => Err(self.mismatch("this comparison is not for this type")),
            Some(_) => Ok((Some(self.pure(Op::Cmp, Attr::Compare(comparison))), Type::of(Mode::B))),
            None => self.opaque(Effect::Pure, self.lanes_of(Type::of(Mode::B), ty)?),
        }
    }

    fn select(&mut self) -> Parsed<Outcome> {
        let (selector, ty, _) = (self.typed()?, self.next_typed()?, self.next_typed()?);
        if selector.scalar().is_none() {
            return self.opaque(Effect::Pure, ty);
        }
        self.body.operands.swap(self.first_operand + 1, self.first_operand + 2);
        Ok((Some(Action::Pure(Op::Mux, 0)), ty))
    }

    /// Skips the scope and the orderings of an atomic operation.
    fn skip_ordering(&mut self) -> Parsed<()> {
        if self.p.s.eat_word("syncscope") {
            self.p.s.skip()?;
        }
        while let b"unordered" | b"monotonic" | b"acquire" | b"release" | b"acq_rel" | b"seq_cst" = self.p.s.peek_word()
        {
            self.p.s.word();
        }
        Ok(())
    }

    /// Parses `, align N`; without it, the type is aligned as usual.
    #[inline]
    fn alignment(&mut self, ty: Type) -> Parsed<u32> {
        if !self.more()? {
            return Ok(self.p.cx.layout(ty).align);
        }
        self.p.s.expect_word("align")?;
        self.p.s.alignment()
    }

    #[inline]
    fn access(&mut self, is_load: bool) -> Parsed<Outcome> {
        let is_atomic = self.p.s.eat_word("atomic");
        let volatile = self.p.s.eat_word("volatile");
        let ty = if is_load { self.p.ty() } else { self.typed() }?;
        let pointer = self.next_typed()?;
        if is_atomic {
            self.skip_ordering()?;
        }
        let access = Access { mode: self.p.mode_of(ty, self.start)?, align: self.alignment(ty)?, volatile };
        let result = if is_load { ty } else { Type::VOID };
        if is_atomic || pointer.scalar().is_none() {
            return self.opaque(Effect::Any, result);
        }
        Ok((Some(if is_load { Action::Load(access) } else { Action::Store(access) }), result))
    }

    fn alloca(&mut self) -> Parsed<Outcome> {
        if let word @ (b"inalloca" | b"swifterror") = self.p.s.peek_word() {
            return Err(unsupported(self.p.s.at, &format!("`{}`", show(word))));
        }
        let ty = self.p.element_type()?;
        let mut align = self.p.cx.layout(ty).align;
        while self.more()? {
            match self.p.address_space()? {
                Some(0) => {}
                Some(_) => return Err(unsupported(self.start, "stacks in another address space")),
                None if self.p.s.eat_word("align") => align = self.p.s.alignment()?,
                None => _ = self.typed()?,
            }
        }
        Ok((Some(Action::Alloca(ty, align)), Type::of(self.p.cx.target().pointer)))
    }

    #[inline]
    fn address(&mut self) -> Parsed<Outcome> {
        self.p.skip_flags();
        let root = self.p.ty()?;
        let (mut result, mut indexed) = (self.next_typed()?, root);
        while self.more()? {
            let ty = self.typed()?;
            let (index, is_first) = (self.operands()[self.operands().len() - 1], self.operands().len() == 2);
            match index.source {
                _ if ty.scalar().is_none() && result.scalar().is_some() => result = self.lanes_of(result, ty)?,
                _ if result.scalar().is_none() => {}
                Source::Bits(bits) => indexed = self.p.index_step(indexed, is_first, Some(bits as i64), index.at)?.0,
                _ => indexed = self.p.index_step(indexed, is_first, None, index.at)?.0,
            }
        }
        self.if_scalar(Action::Address(root), result, Effect::Pure)
    }

    fn element(&mut self, op: Op) -> Parsed<Outcome> {
        let aggregate = self.typed()?;
        let inserted = if op == Op::Insert { Some(self.next_typed()?) } else { None };
        let mut ty = aggregate;
        while self.more()? {
            let (at, index) = (self.p.s.at, self.p.s.number::<u32>()?);
            let field = self.p.cx.element(ty, index.into()).filter(|_| !matches!(self.p.cx[ty], TypeKind::Vector(..)));
            ty = field.ok_or_else(|| self.mismatch("an index selects no element"))?.ty;
            self.body.operands.push(Operand {
                source: Source::Bits(index.into()),
                mode: self.p.mode_of(ty, at)?,
                at,
                end: at,
            });
        }
        match inserted {
            _ if ty == aggregate => Err(self.p.s.expected("an index")),
            Some(_) => Ok((Some(Action::Element(op)), aggregate)),
            None => Ok((Some(Action::Element(op)), ty)),
        }
    }

    fn lane_operation(&mut self, word: &[u8]) -> Parsed<Outcome> {
        let (vector, _) = (self.typed()?, self.next_typed()?);
        let TypeKind::Vector(lane, _) = self.p.cx[vector] else { return Err(self.mismatch("this needs a vector")) };
        let ty = match word {
            b"extractelement" => lane,
            b"insertelement" => self.next_typed().map(|_| vector)?,
            _ => self.next_typed().and_then(|mask| self.lanes_of(lane, mask))?,
        };
        self.opaque(Effect::Pure, ty)
    }

    /// Parses a fence, an atomic update or a `va_arg`.
    fn effect(&mut self, word: &[u8]) -> Parsed<Outcome> {
        self.p.s.eat_word("weak");
        self.p.s.eat_word("volatile");
        let ty = match word {
            b"fence" => Type::VOID,
            b"va_arg" => self.typed().and_then(|_| self.p.s.expect(b',')).and_then(|()| self.p.element_type())?,
            b"atomicrmw" => (self.p.s.word(), self.typed()?, self.next_typed()?).2,
            _ => {
                let (_, ty, _) = (self.typed()?, self.next_typed()?, self.next_typed()?);
                self.p.sized(self.p.cx.structure(Text::EMPTY, &[ty, Type::of(Mode::B)], false))?
            }
        };
        self.skip_ordering()?;
        self.alignment(ty)?;
        self.opaque(Effect::Any, ty)
    }

    fn landing_pad(&mut self) -> Parsed<Outcome> {
        let ty = self.p.element_type()?;
        // Only the clauses are kept as text, so that the inliner can join those of two pads.
        self.start = self.p.s.at;
        self.p.s.eat_word("cleanup");
        while self.p.s.eat_word("catch") || self.p.s.eat_word("filter") {
            self.typed()?;
        }
        Ok((Some(Action::LandingPad(self.text(Effect::Any)?)), ty))
    }

    fn phi(&mut self) -> Parsed<Outcome> {
        self.p.skip_flags();
        let ty = self.p.element_type()?;
        let mut has_more = self.p.s.peek() == b'[';
        while has_more {
            self.p.s.expect(b'[')?;
            self.value(ty)?;
            self.p.s.expect(b',')?;
            self.block_name()?;
            self.p.s.expect(b']')?;
            has_more = self.more()?;
        }
        Ok((Some(Action::Phi), ty))
    }

    #[inline]
    fn branch(&mut self) -> Parsed<Outcome> {
        if self.p.s.peek() == b'l' {
            return self.label().map(|()| (Some(Action::Jump), Type::VOID));
        }
        self.typed()?;
        for _ in 0..2 {
            self.p.s.expect(b',')?;
            self.label()?;
        }
        self.body.targets.swap(self.first_target, self.first_target + 1);
        Ok((Some(Action::Branch), Type::VOID))
    }

    /// The place of the last target among the instruction's. If an earlier one is the same block, that one serves.
    fn unique_target(&mut self, places: &mut Map<u32, u32>) -> u32 {
        let last = self.body.targets.len() - 1;
        let place = *places.entry(self.body.targets[last].0).or_insert((last - self.first_target) as u32);
        self.body.targets.truncate(self.first_target + places.len());
        place
    }

    fn switch(&mut self) -> Parsed<Outcome> {
        let ty = self.typed()?;
        let mode = ty.scalar().ok_or_else(|| unsupported(self.start, "a switch on more than 128 bits"))?;
        let (mut cases, mut places) = (Vec::new(), Map::default());
        self.p.s.expect(b',')?;
        self.label()?;
        self.unique_target(&mut places);
        self.p.s.expect(b'[')?;
        while !self.p.s.eat(b']') {
            let value = (self.p.ty()? == ty).then(|| self.p.plain_scalar(mode)).flatten();
            let value = value.ok_or_else(|| self.p.s.expected("an integer of the selector's type"))?.bits();
            self.p.s.expect(b',')?;
            self.label()?;
            cases.push(Case { low: value, high: value, proj: self.unique_target(&mut places) });
        }
        let table = SwitchTable::new(cases).ok_or_else(|| Fault::new(self.start, "this switch has a case twice"))?;
        Ok((Some(Action::Switch(self.p.cx.table(&table))), Type::VOID))
    }

    fn indirect_branch(&mut self) -> Parsed<Outcome> {
        self.typed()?;
        self.p.s.expect(b',')?;
        self.labels()?;
        let (mut seen, all) = (crate::ir::Set::default(), self.body.targets.split_off(self.first_target));
        self.body.targets.extend(all.into_iter().filter(|target| seen.insert(target.0)));
        self.end_block(if seen.is_empty() { Action::Unreachable } else { Action::IndirectJump })
    }
}
