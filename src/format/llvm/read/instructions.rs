//! The syntax of each instruction. Those on vectors and other opaque values keep their text.

use super::body::{Action, NO_ATTR, Operand, Source};
use super::function::{BodyParser, Outcome};
use crate::format::llvm::intrinsics::ORDINARY;
use crate::format::llvm::opcodes::{Arithmetic, arithmetic, float_predicate, integer_predicate};
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{
    Access, Attr, Case, Effect, Map, Mode, Op, OpaqueFlags, Promises, Set, SwitchTable, Text, Type, TypeKind,
    Unmodelled, proj,
};

const TRUTH: Type = Type::of(Mode::B);

impl BodyParser<'_, '_, '_> {
    #[inline(always)]
    pub(super) fn operation(&mut self) -> Parsed<Outcome> {
        // These four are most of a program.
        match self.p.s.peek() {
            b'l' if self.p.s.eat_word("load") => self.access(Op::Load),
            b's' if self.p.s.eat_word("store") => self.access(Op::Store),
            b'b' if self.p.s.eat_word("br") => self.branch(),
            b'g' if self.p.s.eat_word("getelementptr") => self.address(),
            _ => self.other_operation(),
        }
    }

    #[inline(never)]
    fn other_operation(&mut self) -> Parsed<Outcome> {
        let start = self.p.s.at;
        match self.p.s.word() {
            word @ (b"call" | b"invoke" | b"callbr" | b"tail" | b"notail" | b"musttail") => self.call(word),
            word @ (b"icmp" | b"fcmp") => self.compare(word == b"fcmp"),
            b"alloca" => self.alloca(),
            b"phi" => self.phi(),
            b"switch" => self.switch(),
            b"ret" => self.ret(),
            word => match arithmetic(word) {
                Some(Arithmetic::Binary { op, attr, is_float }) => self.binary(op, attr, is_float),
                Some(cast) => self.cast(cast),
                None => self.rare_operation(word, start),
            },
        }
    }

    fn rare_operation(&mut self, word: &[u8], start: usize) -> Parsed<Outcome> {
        self.promises = self.p.flags();
        match word {
            b"unreachable" => Ok(self.end_block(Action::Unreachable)),
            b"resume" => {
                self.typed()?;
                Ok(self.end_block(Action::Resume))
            }
            b"indirectbr" => self.indirect_branch(),
            b"freeze" => {
                self.body.may_ignore_poison = true;
                Ok(Action::Freeze.of_type(self.typed()?))
            }
            b"fneg" => {
                let ty = self.typed()?;
                self.if_scalar(Action::Pure(Op::Minus, NO_ATTR), ty)
            }
            b"select" => self.select(),
            b"extractvalue" => self.element(Op::Extract),
            b"insertvalue" => self.element(Op::Insert),
            b"extractelement" | b"insertelement" | b"shufflevector" => self.lane_operation(word),
            b"fence" | b"cmpxchg" | b"atomicrmw" | b"va_arg" => self.effect(word),
            b"landingpad" => self.landing_pad(),
            b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
                Err(self.p.give_up(Unmodelled::WindowsExceptions))
            }
            _ => Err(Scanner::within(self.p.s.text, start).expected("an instruction")),
        }
    }

    /// `action` if the result and all operands are scalars; otherwise the instruction, which is pure, stays text.
    fn if_scalar(&mut self, action: Action, ty: Type) -> Parsed<Outcome> {
        let is_scalar = ty.scalar().is_some() && self.operands().iter().all(|operand| operand.mode.is_scalar());
        if is_scalar { Ok(action.of_type(ty)) } else { self.pure_text(ty) }
    }

    fn pure_text(&mut self, ty: Type) -> Parsed<Outcome> {
        self.opaque(Effect::Pure, OpaqueFlags::empty(), ty)
    }

    pub(super) fn pure(&mut self, op: Op, attr: Attr) -> Action {
        if attr == Attr::None {
            return Action::Pure(op, NO_ATTR);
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

    fn end_block(&mut self, action: Action) -> Outcome {
        self.ends_block = true;
        action.of_type(Type::VOID)
    }

    fn ret(&mut self) -> Parsed<Outcome> {
        let ty = self.p.ty()?;
        if ty != Type::VOID {
            self.value(ty)?;
        }
        self.rejects_poison = self.has_defined_result;
        Ok(self.end_block(Action::Return))
    }

    /// Parses `type left, right`.
    fn pair(&mut self) -> Parsed<Type> {
        let ty = self.typed()?;
        self.p.s.expect(b',')?;
        self.value(ty)?;
        Ok(ty)
    }

    fn binary(&mut self, op: Op, attr: Attr, is_float: bool) -> Parsed<Outcome> {
        self.promises = self.p.flags();
        let ty = self.pair()?;
        // Any other count makes poison, as a broken flag does.
        if matches!(attr, Attr::Shift(_)) && self.operands()[1].bits().is_none() {
            self.promises |= Promises::SMALL_COUNT;
        }
        match (ty.scalar(), attr) {
            (Some(mode), _) if mode.is_float() != is_float || mode.is_pointer() => {
                Err(self.mismatch("this operation is not for this type"))
            }
            (Some(_), Attr::Signed(signed)) => Ok(Action::Divide { op, signed }.of_type(ty)),
            (Some(_), _) => Ok(self.pure(op, attr).of_type(ty)),
            // A division of integers may trap.
            (None, Attr::Signed(_)) if !is_float => self.opaque(Effect::Any, ORDINARY, ty),
            (None, _) => self.pure_text(ty),
        }
    }

    fn cast(&mut self, cast: Arithmetic) -> Parsed<Outcome> {
        self.promises = self.p.flags();
        let from = self.typed()?;
        self.p.s.expect_word("to")?;
        let to = self.p.element_type()?;
        match cast {
            Arithmetic::Cast { op: Op::Bitcast, .. } if from == to => Ok(Action::Same.of_type(to)),
            Arithmetic::Cast { op: Op::Bitcast, .. }
                if self.p.cx.can_bitcast(self.operands()[0].mode, self.p.mode_of(to, self.start)?) =>
            {
                Ok(Action::Pure(Op::Bitcast, NO_ATTR).of_type(to))
            }
            Arithmetic::Cast { op, attr } => {
                let action = self.pure(op, attr);
                self.if_scalar(action, to)
            }
            _ => self.pure_text(to),
        }
    }

    fn compare(&mut self, is_float: bool) -> Parsed<Outcome> {
        self.promises = self.p.flags();
        let predicate = |word| if is_float { float_predicate(word) } else { integer_predicate(word) };
        let comparison = self.p.s.known_word("a predicate", predicate)?;
        let ty = self.pair()?;
        match ty.scalar() {
            Some(mode) if mode.is_float() != is_float => Err(self.mismatch("this comparison is not for this type")),
            Some(_) => Ok(self.pure(Op::Cmp, Attr::Compare(comparison)).of_type(TRUTH)),
            None => self.pure_text(self.lanes_of(TRUTH, ty)?),
        }
    }

    fn select(&mut self) -> Parsed<Outcome> {
        let selector = self.typed()?;
        let ty = self.next_typed()?;
        self.next_typed()?;
        self.body.may_ignore_poison |= self.operands()[1..].iter().any(|arm| matches!(arm.source, Source::Local(_)));
        if selector.scalar().is_none() {
            return self.pure_text(ty);
        }
        // A Mux has the value for false first.
        self.body.operands.swap(self.first_operand + 1, self.first_operand + 2);
        Ok(Action::Pure(Op::Mux, NO_ATTR).of_type(ty))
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
    #[inline(always)]
    fn alignment(&mut self, ty: Type) -> Parsed<u32> {
        if self.p.s.eat_up_to_digit(", align ") {
            return self.p.s.alignment();
        }
        if !self.more()? {
            return Ok(self.p.cx.layout(ty).align);
        }
        self.p.s.expect_word("align")?;
        self.p.s.alignment()
    }

    /// Parses a load or a store.
    #[inline(always)]
    fn access(&mut self, op: Op) -> Parsed<Outcome> {
        let is_load = op == Op::Load;
        let is_atomic = self.p.s.peek() == b'a' && self.p.s.eat_word("atomic");
        let volatile = self.p.s.peek() == b'v' && self.p.s.eat_word("volatile");
        let ty = if is_load { self.p.ty()? } else { self.typed()? };
        let pointer = self.next_typed()?;
        if is_atomic {
            self.skip_ordering()?;
        }
        let access = Access { mode: self.p.mode_of(ty, self.start)?, align: self.alignment(ty)?, volatile };
        let result = if is_load { ty } else { Type::VOID };
        if is_atomic || pointer.scalar().is_none() || self.stays_text {
            let mut flags = ORDINARY;
            if is_atomic && pointer.scalar().is_some() {
                flags |= if is_load { OpaqueFlags::ATOMIC_LOAD } else { OpaqueFlags::ATOMIC_STORE };
            }
            return self.opaque(Effect::Any, flags, result);
        }
        let action = if is_load { Action::Load(access) } else { Action::Store(access) };
        Ok(action.of_type(result))
    }

    fn alloca(&mut self) -> Parsed<Outcome> {
        match self.p.s.peek_word() {
            b"inalloca" => return Err(self.p.give_up(Unmodelled::ArgumentMemory)),
            b"swifterror" => return Err(self.p.give_up(Unmodelled::SwiftError)),
            _ => {}
        }
        let ty = self.p.element_type()?;
        let mut align = self.p.cx.layout(ty).align;
        while self.more()? {
            match self.p.address_space()? {
                Some(0) => {}
                Some(_) => return Err(self.p.give_up(Unmodelled::AddressSpace)),
                None if self.p.s.eat_word("align") => align = self.p.s.alignment()?,
                None => {
                    let count = self.typed()?;
                    if count.scalar().is_none() {
                        return Err(self.p.give_up(Unmodelled::Operand));
                    }
                }
            }
        }
        Ok(Action::Alloca { ty, align }.of_type(self.p.pointer()))
    }

    fn address(&mut self) -> Parsed<Outcome> {
        self.promises = self.p.flags();
        let root = self.p.ty()?;
        let mut result = self.next_typed()?;
        let mut indexed = root;
        let mut is_first = true;
        while self.more()? {
            let ty = self.typed()?;
            let index = self.body.operands[self.body.operands.len() - 1];
            if ty.scalar().is_some() && result.scalar().is_some() {
                let number = index.bits().map(|bits| bits as i64);
                indexed = self.p.index_step(indexed, is_first, number, index.at)?.ty;
            } else if !matches!(self.p.cx[result], TypeKind::Vector(..)) {
                // A vector of indices makes a vector of pointers.
                result = self.lanes_of(result, ty)?;
                if result.scalar().is_some() {
                    return Err(self.p.give_up(Unmodelled::Operand));
                }
            }
            is_first = false;
        }
        self.if_scalar(Action::Address(root), result)
    }

    /// Parses an `extractvalue` or `insertvalue`. Each index becomes an operand with the mode of what it selects.
    fn element(&mut self, op: Op) -> Parsed<Outcome> {
        let aggregate = self.typed()?;
        if op == Op::Insert {
            self.next_typed()?;
        }
        let mut ty = aggregate;
        while self.more()? {
            let at = self.p.s.at;
            let index: u32 = self.p.s.number()?;
            let field = self.p.cx.element(ty, index.into()).filter(|_| !matches!(self.p.cx[ty], TypeKind::Vector(..)));
            ty = field.ok_or_else(|| self.mismatch("an index selects no element"))?.ty;
            let mode = self.p.mode_of(ty, at)?;
            self.body.operands.push(Operand { source: Source::Bits(index.into()), mode, at, end: at });
        }
        if ty == aggregate {
            return Err(self.p.s.expected("an index"));
        }
        Ok(Action::Element(op).of_type(if op == Op::Insert { aggregate } else { ty }))
    }

    fn lane_operation(&mut self, word: &[u8]) -> Parsed<Outcome> {
        let vector = self.typed()?;
        self.next_typed()?;
        let TypeKind::Vector(lane, _) = self.p.cx[vector] else { return Err(self.mismatch("this needs a vector")) };
        if word == b"extractelement" {
            return self.on_lane(Op::Extract, vector, lane);
        }
        let third = self.next_typed()?;
        if word == b"insertelement" {
            self.on_lane(Op::Insert, vector, vector)
        } else {
            self.pure_text(self.lanes_of(lane, third)?)
        }
    }

    /// An Extract or Insert, if the last operand is the constant index of a lane that has bytes of its own.
    fn on_lane(&mut self, op: Op, vector: Type, result: Type) -> Parsed<Outcome> {
        let last = self.body.operands.len() - 1;
        let index = self.body.operands[last].bits();
        let Some(lane) = index.and_then(|index| self.p.cx.element(vector, index)) else {
            return self.pure_text(result);
        };
        self.body.operands[last].mode = self.p.mode_of(lane.ty, self.start)?;
        Ok(Action::Element(op).of_type(result))
    }

    /// Parses a fence, an atomic update or a `va_arg`.
    fn effect(&mut self, word: &[u8]) -> Parsed<Outcome> {
        self.p.s.eat_word("weak");
        self.p.s.eat_word("volatile");
        let ty = match word {
            b"fence" => Type::VOID,
            b"va_arg" => {
                self.typed()?;
                self.p.s.expect(b',')?;
                self.p.element_type()?
            }
            b"atomicrmw" => {
                self.p.s.some_word("an operation")?;
                self.typed()?;
                self.next_typed()?
            }
            _ => {
                self.typed()?;
                let compared = self.next_typed()?;
                self.next_typed()?;
                self.p.sized(self.p.cx.structure(Text::EMPTY, &[compared, TRUTH], false))?
            }
        };
        self.skip_ordering()?;
        self.alignment(ty)?;
        self.opaque(Effect::Any, ORDINARY, ty)
    }

    fn landing_pad(&mut self) -> Parsed<Outcome> {
        let ty = self.p.element_type()?;
        let mut flags = OpaqueFlags::empty();
        flags.set(OpaqueFlags::CLEANUP, self.p.s.eat_word("cleanup"));
        // Only the clauses are kept as text, so that the inliner can join those of two pads.
        self.start = self.p.s.at;
        while self.p.s.eat_word("catch") || self.p.s.eat_word("filter") {
            self.typed()?;
        }
        Ok(Action::LandingPad(self.text(Effect::Any, flags)?).of_type(ty))
    }

    fn phi(&mut self) -> Parsed<Outcome> {
        self.promises = self.p.flags();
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
        Ok(Action::Phi.of_type(ty))
    }

    fn branch(&mut self) -> Parsed<Outcome> {
        if self.p.s.peek() == b'l' {
            self.label()?;
            return Ok(self.end_block(Action::Jump));
        }
        self.typed()?;
        for _ in 0..2 {
            self.p.s.expect(b',')?;
            self.label()?;
        }
        // A Cond has the edge for false first.
        self.body.targets.swap(self.first_target, self.first_target + 1);
        self.weigh_targets(&[proj::TRUE, proj::FALSE])?;
        Ok(self.end_block(Action::Branch))
    }

    /// Parses `, label %block` in a switch, and gives the number of its Proj. All cases of one block share it.
    fn switch_target(&mut self, projs: &mut Map<u32, u32>) -> Parsed<u32> {
        self.p.s.expect(b',')?;
        self.label()?;
        let next = projs.len() as u32;
        let block = self.body.targets[self.body.targets.len() - 1].block;
        let proj = *projs.entry(block).or_insert(next);
        if proj != next {
            self.body.targets.pop();
        }
        Ok(proj)
    }

    fn switch(&mut self) -> Parsed<Outcome> {
        let ty = self.typed()?;
        let Some(mode) = ty.scalar() else { return Err(self.p.give_up(Unmodelled::Operand)) };
        let mut cases = Vec::new();
        let mut projs = Map::default();
        self.switch_target(&mut projs)?;
        self.p.s.expect(b'[')?;
        while !self.p.s.eat(b']') {
            if self.p.ty()? != ty {
                return Err(self.mismatch("a case is not of the selector's type"));
            }
            let value = match self.p.plain_scalar(mode) {
                Some(value) => value.bits(),
                None if self.p.s.peek_at(1) == b'0' => return Err(self.p.give_up(Unmodelled::Operand)),
                None => return Err(self.p.s.expected("an integer of the selector's type")),
            };
            cases.push(Case { low: value, high: value, proj: self.switch_target(&mut projs)? });
        }
        let ways: Vec<u32> = [proj::DEFAULT].into_iter().chain(cases.iter().map(|case| case.proj)).collect();
        self.weigh_targets(&ways)?;
        let table = SwitchTable::new(cases).ok_or_else(|| Fault::new(self.start, "this switch has a case twice"))?;
        Ok(self.end_block(Action::Switch(self.p.cx.table(&table))))
    }

    fn indirect_branch(&mut self) -> Parsed<Outcome> {
        self.typed()?;
        self.p.s.expect(b',')?;
        self.labels()?;
        let mut seen = Set::default();
        for target in self.body.targets.split_off(self.first_target) {
            if seen.insert(target.block) {
                self.body.targets.push(target);
            }
        }
        Ok(self.end_block(if seen.is_empty() { Action::Unreachable } else { Action::IndirectJump }))
    }
}
