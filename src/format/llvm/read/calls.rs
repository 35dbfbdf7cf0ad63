//! Parsing `call`, `invoke` and `callbr`. Inline assembly and the intrinsics that we do not model keep their text.

use super::body::{Action, Operand, Source};
use super::function::{BodyParser, Outcome};
use super::unsupported;
use crate::format::llvm::intrinsics::{Intrinsic, meaning};
use crate::format::scan::Parsed;
use crate::ir::{Attr, Builtin, CallFlags, Conversion, Copying, Effect, Entity, Op, Signature, Type, TypeKind};

/// What is left of a call's arguments when they are operands.
#[derive(Default)]
struct Arguments {
    /// The least alignment that the pointers among them state.
    align: Option<u32>,
    /// One is metadata, or there are operand bundles.
    needs_text: bool,
}

impl BodyParser<'_, '_, '_> {
    pub(super) fn call(&mut self, mut word: &[u8]) -> Parsed<Outcome> {
        let mut signature = Signature::default();
        if word.ends_with(b"tail") {
            // A `tail` call promises not to touch the caller's frame, which inlining would make untrue.
            signature.flags.set(CallFlags::MUST_TAIL, word == b"musttail");
            self.start = self.p.s.at;
            self.p.s.expect_word("call")?;
            word = b"call";
        }
        self.p.skip_flags();
        signature.convention = self.p.convention()?;
        let result = self.p.param_attributes()?;
        self.p.address_space()?;
        let (at, (ty, function)) = (self.p.s.at, self.p.ty_or_result()?);
        signature.fixed = function.filter(|function| function.is_variadic).map(|function| function.params);
        if ty != Type::VOID {
            self.refuse_tokens(ty, at)?;
            signature.results.push(result.of(self.p.mode_of(ty, at)?));
        }

        let is_assembly = self.callee()?;
        let intrinsic = match self.operands().first().map(|callee| callee.source) {
            Some(Source::Global(callee)) => {
                self.p.program[callee].name.as_bytes().strip_prefix(b"llvm.").zip(Some(callee))
            }
            _ => None,
        };
        let modelled = intrinsic.filter(|_| word == b"call").and_then(|(name, _)| meaning(name));
        if modelled == Some(Intrinsic::Nothing) && ty == Type::VOID && self.p.s.peek() == b'(' {
            self.p.s.skip_group()?;
            self.call_attributes(&mut Signature::default())?;
            if self.p.s.peek() == b'[' {
                self.p.s.skip_group()?;
            }
            return Ok((None, ty));
        }
        let mut arguments = self.arguments(&mut signature)?;
        self.call_attributes(&mut signature)?;
        arguments.needs_text |= self.bundles()?;
        if word != b"call" {
            self.p.s.expect_word("to").and_then(|()| self.label())?;
            if word == b"callbr" { self.labels() } else { self.p.s.expect_word("unwind").and_then(|()| self.label()) }?;
        }

        if let Some(action) = modelled.filter(|_| !arguments.needs_text).and_then(|it| self.intrinsic(it, &arguments)) {
            Ok((Some(action), ty))
        } else if !is_assembly && intrinsic.is_none() && !arguments.needs_text {
            Ok((Some(Action::Call(self.p.cx.signature(&signature))), ty))
        } else if signature.flags.contains(CallFlags::MUST_TAIL) {
            Err(unsupported(self.start, "this `musttail` call"))
        } else {
            let is_pure = |(_, callee): (_, Entity)| self.p.module.speculatable.contains(&callee);
            let is_pure = intrinsic.is_some_and(is_pure) && ty != Type::VOID && word == b"call";
            self.opaque(if is_pure { Effect::Pure } else { Effect::Any }, ty)
        }
    }

    fn refuse_tokens(&self, ty: Type, at: usize) -> Parsed<()> {
        match ty.scalar().is_none()
            && matches!(self.p.cx[ty], TypeKind::Foreign(text, _) if &self.p.cx[text] == b"token")
        {
            true => Err(unsupported(at, "values of type `token`, as coroutines have them")),
            false => Ok(()),
        }
    }

    /// Parses the callee as the first operand, or else inline assembly, which it says.
    fn callee(&mut self) -> Parsed<bool> {
        if !self.p.s.eat_word("asm") {
            return self.value(Type::of(self.p.cx.target().pointer)).map(|()| false);
        }
        while !self.p.s.word().is_empty() {}
        self.p.s.raw_string()?;
        self.p.s.expect(b',')?;
        self.p.s.raw_string().map(|_| true)
    }

    fn arguments(&mut self, signature: &mut Signature) -> Parsed<Arguments> {
        let (mut arguments, mut is_first) = (Arguments::default(), true);
        self.p.s.expect(b'(')?;
        while self.p.s.next_item(b')', &mut is_first)? {
            let at = self.p.s.at;
            if self.p.s.eat_word("...") {
                continue;
            }
            if self.p.s.eat_word("metadata") {
                arguments.needs_text = true;
                if self.p.s.peek() == b'!' { self.p.skip_metadata() } else { self.typed().map(drop) }?;
                continue;
            }
            let (ty, attributes) = (self.p.ty()?, self.p.param_attributes()?);
            self.refuse_tokens(ty, at)?;
            self.value(ty)?;
            let mode = self.p.mode_of(ty, at)?;
            signature.params.push(attributes.of(mode));
            if mode.is_pointer() {
                let align = attributes.align.unwrap_or(1);
                arguments.align = Some(arguments.align.map_or(align, |least| least.min(align)));
            }
        }
        Ok(arguments)
    }

    #[inline]
    fn call_attributes(&mut self, signature: &mut Signature) -> Parsed<()> {
        match self.p.s.peek() {
            b'%' | b',' => {}
            b'#' if self.p.s.peek_at(1).is_ascii_digit() => {
                let group = self.p.attribute_group()?;
                self.p.apply(group, signature, false);
                return self.p.function_attributes(false).map(|more| signature.flags |= more.flags());
            }
            _ => {
                let attributes = self.p.function_attributes(false)?;
                self.p.apply(&attributes, signature, false);
            }
        }
        Ok(())
    }

    /// Parses `[ "tag"(operands), .. ]`, and says whether it came.
    fn bundles(&mut self) -> Parsed<bool> {
        let has_bundles = self.p.s.eat(b'[');
        let mut is_first = true;
        while has_bundles && self.p.s.next_item(b']', &mut is_first)? {
            self.p.s.raw_string()?;
            self.arguments(&mut Signature::default())?;
        }
        Ok(has_bundles)
    }

    /// The action for a modelled intrinsic, unless it is on vectors or is volatile. It trims the operands to fit.
    fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &Arguments) -> Option<Action> {
        let operands = &self.operands()[1..];
        let bits =
            |operand: Option<&Operand<'_>>| if let Source::Bits(bits) = operand?.source { Some(bits) } else { None };
        if !operands.iter().all(|operand| operand.mode.is_scalar()) {
            return None;
        }
        let (action, count) = match intrinsic {
            Intrinsic::Nothing => return None,
            Intrinsic::First => (Action::Same, 1),
            Intrinsic::Abs => (Action::Abs, 1),
            Intrinsic::Saturate(signed) => {
                (self.pure(Op::Conv, Attr::Convert(Conversion { signed, saturating: true })), 1)
            }
            Intrinsic::Builtin(builtin @ (Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet)) => {
                let volatile = bits(operands.get(3))? != 0;
                match bits(operands.get(2)).and_then(|size| u32::try_from(size).ok()) {
                    Some(size) if builtin == Builtin::MemCopy => {
                        (Action::Copy(Copying { size, align: arguments.align?, volatile }), 2)
                    }
                    _ if volatile => return None,
                    _ => (Action::Builtin(builtin), 3),
                }
            }
            Intrinsic::Builtin(builtin) => (Action::Builtin(builtin), builtin.arity()),
        };
        (self.operands().len() > count).then(|| {
            self.body.operands.truncate(self.first_operand + 1 + count);
            self.body.operands.remove(self.first_operand);
            action
        })
    }
}
