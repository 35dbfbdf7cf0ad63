//! Parsing `call`, `invoke` and `callbr`. Inline assembly and the intrinsics that we do not model keep their text.

use super::body::{Action, Source};
use super::function::{BodyParser, Outcome};
use super::module::AttributeSet;
use crate::format::llvm::attributes::guarantees_tail_calls;
use crate::format::llvm::intrinsics::{Intrinsic, ORDINARY, is_portable_bundle, meaning};
use crate::format::scan::Parsed;
use crate::ir::{
    Attr, Builtin, CallFlags, Conversion, Copying, Effect, Entity, Op, OpaqueFlags, Signature, Text, Type, Unmodelled,
};

#[derive(Clone, Copy)]
enum Callee {
    /// A function, if the call names it directly, or any other pointer.
    Pointer(Option<Entity>),
    /// An intrinsic, and its declaration if it has one.
    Intrinsic(Intrinsic, Option<Entity>),
    Assembly {
        may_unwind: bool,
    },
}

/// A call, while it is being parsed. Its callee, if that is a value, and its arguments are the parser's operands.
struct Call {
    signature: Signature,
    /// The type of its result.
    ty: Type,
    callee: Callee,
    attributes: AttributeSet,
    /// The least alignment that the pointers among the arguments state.
    align: Option<u32>,
    /// An argument is metadata, or there are operand bundles.
    needs_text: bool,
    /// One of those bundles ties it to its frame.
    has_bound_bundle: bool,
}

impl BodyParser<'_, '_, '_> {
    /// Parses what follows the first word of a call.
    pub(super) fn call(&mut self, word: &[u8]) -> Parsed<Outcome> {
        let ends_block = matches!(word, b"invoke" | b"callbr");
        let mut call = self.call_head(word)?;
        if !ends_block && call.ty == Type::VOID {
            match call.callee {
                Callee::Intrinsic(Intrinsic::Assume, _) if self.is_at_false() => {
                    self.dropped_call()?;
                    self.body.operands.truncate(self.first_operand);
                    return Ok(Action::Unreachable.of_type(Type::VOID));
                }
                Callee::Intrinsic(Intrinsic::Nothing | Intrinsic::Assume, _) => return self.dropped_call(),
                Callee::Intrinsic(Intrinsic::Lifetime(builtin), _) => return self.lifetime_marker(builtin),
                _ => {}
            }
        }
        self.arguments(&mut call)?;
        call.attributes = self.p.function_attributes()?;
        self.bundles(&mut call)?;
        if ends_block {
            self.successors(word)?;
        }
        if let Some(reason) = call.attributes.unmodelled {
            return Err(self.p.give_up(reason));
        }
        call.attributes.apply(&mut call.signature);
        if call.attributes.has_unknown {
            call.signature.flags |= CallFlags::OBSERVED_ENTRY;
        }

        let needs_text = call.needs_text || self.stays_text;
        match call.callee {
            Callee::Pointer(_) if !needs_text => {
                Ok(Action::Call(self.p.cx.signature(&call.signature)).of_type(call.ty))
            }
            Callee::Intrinsic(intrinsic, _)
                if !needs_text
                    && !ends_block
                    && let Some(action) = self.modelled_intrinsic(intrinsic, &call) =>
            {
                Ok(action.of_type(call.ty))
            }
            _ => self.opaque_call(&call, ends_block),
        }
    }

    /// Parses all up to the arguments.
    fn call_head(&mut self, word: &[u8]) -> Parsed<Call> {
        let mut signature = Signature::default();
        if word.ends_with(b"tail") {
            // In text that is carried, nobody could take the promise of `tail` back.
            if word == b"tail" {
                self.start = self.p.s.at;
            }
            self.p.s.expect_word("call")?;
        }
        self.promises = self.p.flags();
        signature.convention = self.p.convention()?;
        signature.flags = match word {
            b"musttail" => CallFlags::MUST_TAIL,
            b"notail" => CallFlags::NO_TAIL,
            b"tail" if guarantees_tail_calls(&self.p.cx[signature.convention]) => CallFlags::GUARANTEED_TAIL,
            b"tail" => CallFlags::MAY_TAIL,
            _ => CallFlags::empty(),
        };
        let result = self.p.param_attributes()?;
        if self.p.address_space()?.is_some_and(|space| space != 0) {
            return Err(self.p.give_up(Unmodelled::AddressSpace));
        }
        let at = self.p.s.at;
        let spelt = self.p.any_type()?;
        signature.fixed = spelt.function.filter(|function| function.is_variadic).map(|function| function.params);
        if spelt.ty != Type::VOID {
            signature.results.push(result.of(self.p.mode_of(spelt.ty, at)?));
        }
        let callee = self.callee()?;
        if let Callee::Intrinsic(Intrinsic::Unmodelled(reason), _) = callee {
            // This says more than a `token` in the result does.
            self.p.unmodelled = None;
            return Err(self.p.give_up(reason));
        }
        let attributes = AttributeSet::default();
        Ok(Call {
            signature,
            ty: spelt.ty,
            callee,
            attributes,
            align: None,
            needs_text: false,
            has_bound_bundle: false,
        })
    }

    fn callee(&mut self) -> Parsed<Callee> {
        if self.p.s.eat_word("asm") {
            let mut may_unwind = false;
            while self.p.s.peek() != b'"' {
                may_unwind |= self.p.s.some_word("assembly in quotes")? == b"unwind";
            }
            self.p.s.raw_string()?;
            self.p.s.expect(b',')?;
            self.p.s.raw_string()?;
            return Ok(Callee::Assembly { may_unwind });
        }
        if let Some(name) = self.p.undeclared_intrinsic() {
            return Ok(Callee::Intrinsic(meaning(name), None));
        }
        self.value(self.p.pointer())?;
        let Source::Global(entity) = self.operands()[0].source else { return Ok(Callee::Pointer(None)) };
        Ok(match self.p.program[entity].name.as_bytes().strip_prefix(b"llvm.") {
            Some(name) => Callee::Intrinsic(meaning(name), Some(entity)),
            None => Callee::Pointer(Some(entity)),
        })
    }

    /// Does `(i1 false` come? Rust says so where control never gets.
    fn is_at_false(&self) -> bool {
        let mut ahead = self.p.s;
        if !ahead.eat(b'(') || !ahead.eat_word("i1") {
            return false;
        }
        ahead.eat_word("noundef");
        ahead.eat_word("false")
    }

    /// Skips the rest of a call that makes no node.
    fn dropped_call(&mut self) -> Parsed<Outcome> {
        if self.p.s.peek() != b'(' {
            return Err(self.p.s.expected("`(`"));
        }
        self.p.s.skip_group()?;
        self.p.function_attributes()?;
        if self.p.s.peek() == b'[' {
            self.p.s.skip_group()?;
        }
        Ok(Action::Nothing.of_type(Type::VOID))
    }

    /// Parses `(ptr %slot)`, or as LLVM before 22 writes it, `(i64 4, ptr %slot)`.
    fn lifetime_marker(&mut self, builtin: Builtin) -> Parsed<Outcome> {
        let mut bytes = None;
        self.p.s.expect(b'(')?;
        loop {
            self.body.operands.truncate(self.first_operand);
            let ty = self.p.ty()?;
            self.p.param_attributes()?;
            self.value(ty)?;
            if !self.p.s.eat(b',') {
                break;
            }
            bytes = self.operands()[0].bits().and_then(|bits| u32::try_from(bits).ok());
        }
        self.p.s.expect(b')')?;
        self.p.function_attributes()?;
        Ok(Action::Lifetime { builtin, bytes }.of_type(Type::VOID))
    }

    fn arguments(&mut self, call: &mut Call) -> Parsed<()> {
        let mut is_first = true;
        self.rejects_poison = !call.needs_text;
        self.p.s.expect(b'(')?;
        while self.p.s.next_item(b')', &mut is_first)? {
            let at = self.p.s.at;
            if self.p.s.eat_word("...") {
                continue;
            }
            if self.p.s.eat_word("metadata") {
                call.needs_text = true;
                self.metadata_argument()?;
                continue;
            }
            let ty = self.p.ty()?;
            let attributes = self.p.param_attributes()?;
            self.value(ty)?;
            let mode = self.p.mode_of(ty, at)?;
            self.rejects_poison &= attributes.is_defined;
            // What holds for an argument is of little use, and would make most signatures differ.
            call.signature.params.push(attributes.without_facts(mode));
            if mode.is_pointer() {
                let align = attributes.align.unwrap_or(1);
                call.align = Some(call.align.map_or(align, |least| least.min(align)));
            }
        }
        Ok(())
    }

    fn metadata_argument(&mut self) -> Parsed<()> {
        if self.p.s.peek() == b'!' {
            return self.p.s.skip_metadata();
        }
        self.typed()?;
        Ok(())
    }

    /// Parses `[ "tag"(operands), .. ]`, if it comes.
    fn bundles(&mut self, call: &mut Call) -> Parsed<()> {
        if !self.p.s.eat(b'[') {
            return Ok(());
        }
        call.needs_text = true;
        let mut is_first = true;
        while self.p.s.next_item(b']', &mut is_first)? {
            call.has_bound_bundle |= !is_portable_bundle(self.p.s.raw_string()?);
            self.arguments(call)?;
        }
        Ok(())
    }

    /// Parses where an `invoke` or a `callbr` goes on.
    fn successors(&mut self, word: &[u8]) -> Parsed<()> {
        self.p.s.expect_word("to")?;
        self.label()?;
        if word == b"callbr" {
            return self.labels();
        }
        self.p.s.expect_word("unwind")?;
        self.label()
    }

    /// The action for an intrinsic that we model, unless it is on vectors or an attribute has a say in what it does. It
    /// trims the operands to fit.
    fn modelled_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<Action> {
        let first = self.body.operands.len() - call.signature.params.len();
        let arguments = &self.body.operands[first..];
        let special = CallFlags::STRICT_FP | CallFlags::OBSERVED_ENTRY | CallFlags::MUST_TAIL;
        let is_plain = !call.attributes.has_setting && !call.signature.flags.intersects(special);
        if !is_plain || !arguments.iter().all(|argument| argument.mode.is_scalar()) {
            return None;
        }
        let (action, count) = match intrinsic {
            Intrinsic::First => (Action::Same, 1),
            Intrinsic::Expect => (arguments.get(1)?.bits().map_or(Action::Same, Action::Expect), 1),
            // "No" is always a right answer. But code that must be inlined may count on a later "yes".
            Intrinsic::IsConstant if !self.is_always_inlined => (Action::Truth(arguments.first()?.bits().is_some()), 0),
            Intrinsic::Abs => (Action::Abs, 1),
            Intrinsic::Order { signed } if call.ty.scalar().is_some() => (Action::Order { signed }, 2),
            Intrinsic::Saturate { signed } if call.ty.scalar().is_some() => {
                (self.pure(Op::Conv, Attr::Convert(Conversion { signed, saturating: true })), 1)
            }
            Intrinsic::Builtin(builtin @ (Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet)) => {
                let [_, _, length, volatile] = arguments else { return None };
                let volatile = volatile.bits()? != 0;
                match length.bits().and_then(|size| u32::try_from(size).ok()) {
                    Some(size) if builtin == Builtin::MemCopy => {
                        (Action::Copy(Copying { size, align: call.align?, volatile }), 2)
                    }
                    _ if volatile => return None,
                    _ => (Action::Builtin(builtin), 3),
                }
            }
            // Traps that must stay apart, so that a debugger shows which check has failed.
            Intrinsic::Builtin(Builtin::Trap) if call.signature.attributes != Text::EMPTY => return None,
            Intrinsic::Builtin(builtin) => (Action::Builtin(builtin), builtin.arity()),
            _ => return None,
        };
        if call.signature.params.len() < count {
            return None;
        }
        self.body.operands.truncate(first + count);
        self.body.operands.drain(self.first_operand..first);
        Some(action)
    }

    fn opaque_call(&mut self, call: &Call, ends_block: bool) -> Parsed<Outcome> {
        let mut known = call.signature.flags;
        let (mut flags, callee) = match call.callee {
            Callee::Pointer(callee) => (OpaqueFlags::PORTABLE, callee),
            Callee::Intrinsic(Intrinsic::Opaque(flags), callee) => (flags, callee),
            Callee::Intrinsic(_, callee) => (ORDINARY, callee),
            Callee::Assembly { may_unwind: true } => (OpaqueFlags::ASSEMBLY | OpaqueFlags::PORTABLE, None),
            Callee::Assembly { may_unwind: false } => (OpaqueFlags::ASSEMBLY | ORDINARY, None),
        };
        if let Some(declared) = callee.and_then(|callee| self.p.program[callee].signature()) {
            known |= self.p.cx[declared].flags;
        }
        // Passes look for these on Calls only, and the writer puts a `freeze` after an opaque node.
        if known.intersects(CallFlags::MUST_TAIL | CallFlags::GUARANTEED_TAIL | CallFlags::RETURNS_TWICE) {
            return Err(self.p.give_up(Unmodelled::FixedPlace));
        }
        if known.contains(CallFlags::NO_UNWIND) {
            flags |= OpaqueFlags::NO_UNWIND;
        }
        if known.contains(CallFlags::NO_DUPLICATE) {
            flags |= OpaqueFlags::NO_DUPLICATE;
        }
        if known.contains(CallFlags::INSPECTS_STACK) || call.has_bound_bundle {
            flags -= OpaqueFlags::PORTABLE;
        }
        let is_speculatable =
            matches!(call.callee, Callee::Intrinsic(_, Some(it)) if self.p.module.speculatable.contains(&it));
        let may_move = !ends_block
            && !call.has_bound_bundle
            && !known.intersects(CallFlags::NO_DUPLICATE | CallFlags::STRICT_FP | CallFlags::INSPECTS_STACK);
        if is_speculatable && may_move && call.ty != Type::VOID {
            return self.opaque(Effect::Pure, OpaqueFlags::empty(), call.ty);
        }
        self.opaque(Effect::Any, flags, call.ty)
    }
}
