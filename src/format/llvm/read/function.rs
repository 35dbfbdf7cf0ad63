//! Parsing the body of one function: its blocks, the names of its values, and the operands of its instructions.

use super::body::{Action, Block, Body, Defined, Instruction, Locals, Meaning, Operand, Source, Target};
use super::constants::{Constant, Constants, Shape};
use super::copier::Cut;
use super::hints::Attached;
use super::module::FunctionText;
use super::names::Ident;
use super::parser::Parser;
use super::patterns::{Line, Patterns};
use super::positions::Positions;
use crate::format::llvm::attachments::{Hint, InstructionFate, on_instruction};
use crate::format::llvm::holes::{HOLE, LABEL_HOLE};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    AccessWord, Attr, CallFlags, Context, Effect, LoopHints, Mode, Opaque, OpaqueFlags, Position, Promises, Type,
    TypeKind, Unmodelled,
};

/// A constant with more parts than this stays text.
const MOST_PARTS: usize = 16;

/// What an instruction does, and the type of its value.
pub(super) struct Outcome {
    pub action: Action,
    pub ty: Type,
}

impl Action {
    pub(super) fn of_type(self, ty: Type) -> Outcome {
        Outcome { action: self, ty }
    }
}

pub(super) struct BodyParser<'t, 'm, 'a> {
    pub p: Parser<'t, 'm>,
    pub body: Body<'a>,
    pub locals: Locals<'t>,
    constants: Constants<'a>,
    positions: Positions<'t, 'm>,
    pub patterns: Patterns,
    /// The current instruction, if `has_pattern`.
    pub line: Line,
    pub has_pattern: bool,
    /// The function has source positions.
    pub has_positions: bool,
    /// Where the text of the current instruction starts, after its name.
    pub start: usize,
    /// Where its attachments start, if they have been parsed.
    pub attachments: Option<usize>,
    pub position: Option<Position>,
    /// What its flags promise.
    pub promises: Promises,
    /// Its operands are `noundef`.
    pub rejects_poison: bool,
    /// The function's result is `noundef`.
    pub has_defined_result: bool,
    pub is_always_inlined: bool,
    /// Its attachments that are promises or hints.
    attached: Vec<Attached>,
    /// The first instruction of the block that control never gets to. Those after it belong to no block.
    dead_end: Option<usize>,
    /// What the block's last instruction says about the loop that it closes.
    hints: LoopHints,
    /// Where those attachments stand that are carried.
    carried: Vec<usize>,
    /// One of them counts on any instruction, and not only on accesses and calls.
    has_strict_attachment: bool,
    /// The instruction is being parsed again, to be kept as text with those attachments.
    pub stays_text: bool,
    pub first_operand: usize,
    pub first_target: usize,
    /// It ends its block, though it may have no targets.
    pub ends_block: bool,
}

impl<'t, 'm, 'a> BodyParser<'t, 'm, 'a> {
    pub fn new(
        p: Parser<'t, 'm>,
        text: &FunctionText<'t>,
        constants: Constants<'a>,
        patterns: Patterns,
    ) -> BodyParser<'t, 'm, 'a> {
        // Front ends write some 45 bytes for each instruction.
        let expected = text.body.len() / 36 + 4;
        let mut body = Body {
            instructions: Vec::with_capacity(expected),
            operands: Vec::with_capacity(expected * 2),
            blocks: Vec::with_capacity(expected / 6),
            targets: Vec::with_capacity(expected / 3),
            attrs: Vec::with_capacity(expected / 4),
            ..Body::default()
        };
        body.attrs.push(Attr::None);
        let flags = p.program.signature(text.function).map(|signature| signature.flags).unwrap_or_default();
        BodyParser {
            is_always_inlined: flags.contains(CallFlags::ALWAYS_INLINE),
            positions: Positions::new(p.module, p.cx),
            has_positions: p.program[text.function].spelling.source.is_some(),
            patterns,
            has_pattern: false,
            line: Line::default(),
            p,
            body,
            locals: Locals::with_capacity(expected * 2 + text.params.len()),
            constants,
            start: 0,
            attachments: None,
            position: None,
            promises: Promises::empty(),
            rejects_poison: false,
            has_defined_result: text.has_defined_result,
            attached: Vec::new(),
            dead_end: None,
            hints: LoopHints::default(),
            carried: Vec::new(),
            has_strict_attachment: false,
            stays_text: false,
            first_operand: 0,
            first_target: 0,
            ends_block: false,
        }
    }

    pub fn parse(&mut self, text: &FunctionText<'t>) -> Parsed<()> {
        for param in &text.params {
            self.locals.define(param.name.clone(), Meaning::Value, param.at)?;
        }
        while self.body.blocks.is_empty() || !self.p.s.eat(b'}') {
            self.block()?;
        }
        if self.p.s.at != text.body.end {
            return Err(self.p.s.expected("the next definition or declaration"));
        }
        self.resolve_names()?;
        self.place_labels(text);
        Ok(())
    }

    fn resolve_names(&mut self) -> Parsed<()> {
        let locals = &self.locals.all;
        if let Some(undefined) = locals.iter().find(|local| local.meaning == Meaning::Undefined) {
            return Err(Fault::new(undefined.first_mention, "this name is not defined"));
        }
        for target in &mut self.body.targets {
            let Meaning::Block(block) = locals[target.block as usize].meaning else {
                return Err(Fault::new(target.span.start, "mismatched types: this is a value, not a block"));
            };
            target.block = block;
        }
        self.body.locals = locals.len();
        Ok(())
    }

    fn place_labels(&mut self, text: &FunctionText<'t>) {
        for (name, &label) in self.p.module.labels.get(&text.function).into_iter().flatten() {
            // A name that is no block was mentioned in a comment or a string, or is left to LLVM to reject.
            let id = self.locals.mention(name.clone(), 0);
            if let Meaning::Block(block @ 1..) = self.locals.all[id as usize].meaning {
                self.body.blocks[block as usize].label = Some(label);
            }
        }
    }

    /// Parses `name:`, if it comes.
    fn block_label(&mut self) -> Option<Ident<'t>> {
        if self.p.s.peek() == b'%' {
            return None;
        }
        let mut ahead = self.p.s;
        let name = Ident::bare(&mut ahead).ok()?;
        if !ahead.eat(b':') {
            return None;
        }
        self.p.s = ahead;
        Some(name)
    }

    fn block(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let name = self.block_label();
        self.locals.define(self.locals.name_or_number(name), Meaning::Block(self.body.blocks.len() as u32), at)?;
        let first = self.body.instructions.len();
        self.ends_block = false;
        while !self.ends_block {
            if self.p.s.eat(b'#') {
                self.p.s.known_word("a debug record", |word| word.strip_prefix(b"dbg_"))?;
                self.p.s.skip()?;
            } else if !self.repeat()? {
                self.instruction()?;
            }
        }
        let hints = std::mem::take(&mut self.hints);
        let end = self.dead_end.take().map_or(self.body.instructions.len(), |last| last + 1);
        self.body.blocks.push(Block { instructions: first..end, label: None, hints });
        while self.p.s.eat_word("uselistorder") {
            self.p.skip_use_list_order()?;
        }
        Ok(())
    }

    /// Parses an instruction token by token.
    #[inline(never)]
    fn instruction(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let mut name = None;
        if self.p.s.peek() == b'%' {
            name = Some(Ident::parse(&mut self.p.s, b'%')?);
            self.p.s.expect(b'=')?;
        }
        let start = self.p.s.at;
        self.begin_instruction();
        self.promises = Promises::empty();
        self.rejects_poison = false;
        let mut outcome = self.operation_and_attachments()?;
        let is_plain = self.carried.is_empty();
        if !is_plain {
            outcome = self.respect_attachments(outcome, start)?;
        }
        let Outcome { action, ty } = outcome;
        let result = self.define_result(name, action, ty, at)?;
        let access = self.use_attached(action);
        if is_plain {
            self.remember(action, result, access);
        }
        match action {
            Action::Nothing => {
                self.body.operands.truncate(self.first_operand);
                return Ok(());
            }
            Action::Unreachable => self.dead_end = self.dead_end.or(Some(self.body.instructions.len())),
            Action::Expect(_) => self.body.expectations.push(self.body.instructions.len()),
            _ => {}
        }
        self.end_instruction(action, result, access, at);
        Ok(())
    }

    #[inline(always)]
    pub fn begin_instruction(&mut self) {
        self.position = None;
        self.first_operand = self.body.operands.len();
        self.first_target = self.body.targets.len();
    }

    #[inline(always)]
    pub fn end_instruction(&mut self, action: Action, result: Option<Defined>, access: AccessWord, at: usize) {
        if matches!(action, Action::Lifetime { .. }) {
            self.body.markers.push(self.body.instructions.len());
        }
        let operands = self.first_operand as u32..self.body.operands.len() as u32;
        let targets = self.first_target as u32..self.body.targets.len() as u32;
        let BodyParser { position, promises, rejects_poison, .. } = *self;
        let instruction =
            Instruction { action, result, operands, targets, position, promises, access, rejects_poison, at };
        self.body.instructions.push(instruction);
    }

    /// Parses the attachments after a known instruction, and gives what they promise. `None` if one is carried.
    pub fn plain_attachments(&mut self, action: Action) -> Parsed<Option<AccessWord>> {
        self.attached.clear();
        self.end_of_attachments()?;
        let is_plain = self.carried.is_empty();
        self.carried.clear();
        Ok(is_plain.then(|| self.use_attached(action)))
    }

    /// Notes what the attachments say about a loop, and gives what they promise about an access.
    fn use_attached(&mut self, action: Action) -> AccessWord {
        if self.attached.is_empty() {
            return AccessWord::default();
        }
        if matches!(action, Action::Load(_) | Action::Store(_) | Action::Copy(_)) {
            return self.p.access_word(&self.attached, action);
        }
        if let Some(hints) = self.attached.iter().find(|it| it.hint == Hint::Loop) {
            self.hints = self.p.loop_hints(hints.at);
        }
        AccessWord::default()
    }

    /// Parses the attachments of a branch, and marks its rare targets. `ways` has the index of the target for each
    /// label in its text.
    pub fn weigh_targets(&mut self, ways: &[u32]) -> Parsed<()> {
        self.end_of_attachments()?;
        if let Some(weights) = self.attached.iter().find(|it| it.hint == Hint::Weights) {
            self.p.weigh(weights.at, ways, &mut self.body.targets[self.first_target..]);
        }
        Ok(())
    }

    #[inline(always)]
    fn end_of_attachments(&mut self) -> Parsed<()> {
        if self.more()? { Err(self.p.s.expected("metadata")) } else { Ok(()) }
    }

    #[inline(always)]
    fn operation_and_attachments(&mut self) -> Parsed<Outcome> {
        self.start = self.p.s.at;
        self.attachments = None;
        self.attached.clear();
        let outcome = self.operation()?;
        self.end_of_attachments()?;
        Ok(outcome)
    }

    /// The instruction at `start` has metadata that is carried. Where that matters, it is parsed again as text.
    #[cold]
    fn respect_attachments(&mut self, outcome: Outcome, start: usize) -> Parsed<Outcome> {
        let is_strict = std::mem::take(&mut self.has_strict_attachment);
        self.carried.clear();
        match outcome.action {
            Action::Load(_) | Action::Store(_) | Action::Call(_) | Action::Copy(_) | Action::Opaque(_) => {}
            Action::Builtin(builtin) if !builtin.is_pure() => {}
            _ if is_strict => return Err(self.p.give_up(Unmodelled::Metadata)),
            _ => return Ok(outcome),
        }
        self.p.s.at = start;
        self.body.operands.truncate(self.first_operand);
        self.body.targets.truncate(self.first_target);
        self.stays_text = true;
        let outcome = self.operation_and_attachments()?;
        self.stays_text = false;
        self.has_strict_attachment = false;
        self.carried.clear();
        Ok(outcome)
    }

    #[inline(always)]
    fn define_result(
        &mut self,
        name: Option<Ident<'t>>,
        action: Action,
        ty: Type,
        at: usize,
    ) -> Parsed<Option<Defined>> {
        if ty == Type::VOID {
            return match name {
                Some(_) => Err(Fault::new(at, "mismatched types: this instruction has no value")),
                None => Ok(None),
            };
        }
        let slot_name = match (&name, action) {
            (Some(Ident::Name(name)), Action::Alloca { .. }) => Some(self.p.cx.text(name)),
            _ => None,
        };
        let id = self.locals.define(self.locals.name_or_number(name), Meaning::Value, at)?;
        if let Some(slot_name) = slot_name {
            self.body.slot_names.insert(id, slot_name);
        }
        Ok(Some(Defined { id, mode: self.p.mode_of(ty, at)? }))
    }

    /// Takes a comma, and says whether more of the instruction proper follows. Otherwise it parses the attachments.
    #[inline(always)]
    pub fn more(&mut self) -> Parsed<bool> {
        if self.p.s.peek() == b',' { self.after_comma() } else { Ok(false) }
    }

    fn after_comma(&mut self) -> Parsed<bool> {
        let comma = self.p.s.at;
        loop {
            if self.usual_tag() {
                self.attachments.get_or_insert(comma);
            } else if !self.p.s.eat(b',') {
                return Ok(false);
            } else if self.p.s.peek() == b'!' {
                self.attachments.get_or_insert(comma);
                self.attachment()?;
            } else {
                return Ok(true);
            }
        }
    }

    /// Takes `, !tbaa !12`, if it comes.
    #[inline(always)]
    fn usual_tag(&mut self) -> bool {
        const USUAL: &str = ", !tbaa !";
        let start = self.p.s.at;
        if self.p.s.eat_up_to_digit(USUAL)
            && let Some(number) = self.p.s.small_number()
        {
            self.attached.push(Attached { hint: Hint::AliasTag, at: start + USUAL.len() - 1, number: Some(number) });
            return true;
        }
        self.p.s.at = start;
        false
    }

    /// Parses `!kind !12`.
    #[inline(never)]
    fn attachment(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        self.p.s.advance(1);
        match on_instruction(self.p.s.metadata_name()) {
            InstructionFate::Position => self.position = self.positions.read(self.p.s),
            InstructionFate::Modelled(hint) => self.attached.push(Attached { hint, at: self.p.s.at, number: None }),
            InstructionFate::Dropped => {}
            InstructionFate::CarriedOnEffects => self.carried.push(at),
            InstructionFate::Carried => {
                self.carried.push(at);
                self.has_strict_attachment = true;
            }
        }
        self.p.s.skip_metadata()
    }

    /// Parses a value of a known type, and adds it to the operands.
    #[inline(always)]
    pub fn value(&mut self, ty: Type) -> Parsed<()> {
        let at = self.p.s.at;
        if let Some(mode) = ty.scalar()
            && let Some(number) = self.local_number()
        {
            self.add_local(number, mode, at);
            return Ok(());
        }
        self.any_value(ty)
    }

    /// Adds the operand that has just been parsed.
    #[inline(always)]
    fn add_local(&mut self, number: u32, mode: Mode, at: usize) {
        let source = Source::Local(self.locals.mention(Ident::Number(number), at));
        self.body.operands.push(Operand { source, mode, at, end: self.p.s.at });
    }

    /// Takes a name like `%12`, as most operands are.
    #[inline(always)]
    fn local_number(&mut self) -> Option<u32> {
        let mut ahead = self.p.s;
        if !ahead.eat_up_to_digit("%") {
            return None;
        }
        let number = ahead.small_number()?;
        self.p.s.at = ahead.at;
        Some(number)
    }

    #[inline(never)]
    fn any_value(&mut self, ty: Type) -> Parsed<()> {
        let at = self.p.s.at;
        let mode = self.p.mode_of(ty, at)?;
        let source = match self.p.s.peek() {
            b'%' => Source::Local(self.locals.mention(Ident::parse(&mut self.p.s, b'%')?, at)),
            b'@' if mode.is_pointer() => Source::Global(self.p.global()?),
            _ if mode.bits() <= 64
                && let Some(value) = self.p.plain_scalar(mode) =>
            {
                Source::Bits(value.bits() as u64)
            }
            _ => self.constant(ty)?,
        };
        self.body.operands.push(Operand { source, mode, at, end: self.p.s.at });
        Ok(())
    }

    fn constant(&mut self, ty: Type) -> Parsed<Source<'a>> {
        let constant = self.p.constant(ty, self.constants)?;
        if has_nodes(self.p.cx, &constant) {
            Ok(Source::Constant(self.constants.alloc(constant)))
        } else {
            self.as_text(&constant)
        }
    }

    fn as_text(&mut self, constant: &Constant<'_>) -> Parsed<Source<'a>> {
        self.body.snippets.push(self.p.snippet(constant.span.clone())?);
        Ok(Source::Text(self.body.snippets.len() as u32 - 1))
    }

    /// Parses a type and a value of it.
    pub fn typed(&mut self) -> Parsed<Type> {
        let ty = self.p.ty()?;
        self.value(ty)?;
        Ok(ty)
    }

    /// Parses a comma, a type and a value of it.
    pub fn next_typed(&mut self) -> Parsed<Type> {
        self.p.s.expect(b',')?;
        self.typed()
    }

    /// Parses `%block`, and adds it to the targets.
    pub fn block_name(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let block = self.locals.mention(Ident::parse(&mut self.p.s, b'%')?, at);
        self.body.targets.push(Target { block, span: at..self.p.s.at, is_unlikely: false });
        Ok(())
    }

    /// Parses `label %block`.
    pub fn label(&mut self) -> Parsed<()> {
        self.ends_block = true;
        self.p.s.expect_word("label")?;
        self.block_name()
    }

    /// Parses `[label %a, label %b]`.
    pub fn labels(&mut self) -> Parsed<()> {
        self.p.s.expect(b'[')?;
        let mut is_first = true;
        while self.p.s.next_item(b']', &mut is_first)? {
            self.label()?;
        }
        Ok(())
    }

    pub fn operands(&self) -> &[Operand<'a>] {
        &self.body.operands[self.first_operand..]
    }

    /// Keeps the instruction as an opaque node. All of it but its attachments has been parsed.
    pub fn opaque(&mut self, effect: Effect, flags: OpaqueFlags, ty: Type) -> Parsed<Outcome> {
        Ok(Action::Opaque(self.text(effect, flags)?).of_type(ty))
    }

    /// The text of the instruction, with a hole for each operand and successor.
    pub fn text(&mut self, effect: Effect, flags: OpaqueFlags) -> Parsed<Opaque> {
        for index in self.first_operand..self.body.operands.len() {
            // The text may need a constant here, and Inserts or a Conv would not be one.
            if let Source::Constant(constant) = self.body.operands[index].source
                && matches!(constant.shape, Shape::Elements(_) | Shape::Operation(..))
            {
                self.body.operands[index].source = self.as_text(constant)?;
            }
        }
        let mut cuts: Vec<Cut> = self.operands().iter().map(|it| Cut { span: it.at..it.end, hole: HOLE }).collect();
        for target in &self.body.targets[self.first_target..] {
            cuts.push(Cut { span: target.span.clone(), hole: LABEL_HOLE });
        }
        let mut copier = self.p.copier();
        copier.copy_with_holes(self.start..self.attachments.unwrap_or(self.p.s.at), &cuts)?;
        if !copier.entities.is_empty() {
            // A global in metadata would have its hole among those of the operands.
            return Err(self.p.give_up(Unmodelled::Metadata));
        }
        if self.stays_text {
            self.more()?;
            for &at in &self.carried {
                copier.push(", ");
                copier.attachment(at)?;
            }
        }
        let snippet = copier.finish()?;
        for entity in snippet.entities {
            let mode = self.p.cx.target().pointer;
            self.body.operands.push(Operand { source: Source::Global(entity), mode, at: self.start, end: self.start });
        }
        Ok(Opaque { flags, ..Opaque::new(snippet.text, effect) })
    }
}

/// Is the constant worth building from nodes?
fn has_nodes(cx: &Context, constant: &Constant<'_>) -> bool {
    match constant.shape {
        Shape::Zero | Shape::Scalar(_) | Shape::Address(..) => true,
        Shape::Elements(_) if matches!(cx[constant.ty], TypeKind::Vector(..)) => false,
        Shape::Elements(parts) | Shape::Operation(_, _, parts) => {
            parts.len() <= MOST_PARTS && parts.iter().all(|part| has_nodes(cx, part))
        }
        Shape::Bytes(_) | Shape::Foreign => false,
    }
}
