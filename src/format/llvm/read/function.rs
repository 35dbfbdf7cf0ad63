//! Parsing the body of one function: its blocks, the names of its values, and the operands of its instructions.

use super::body::{Action, Block, Body, Instruction, Locals, Meaning, Operand, Source};
use super::constants::{Constant, Constants, Shape};
use super::globals::FunctionText;
use super::template::Cut;
use super::{Ident, Parser, unsupported};
use crate::format::llvm::{HOLE, LABEL_HOLE};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{Attr, Effect, Map, Opaque, Position, Text, Type, TypeKind};

/// What an instruction does, unless it is dropped, and the type of its value.
pub(super) type Outcome = (Option<Action>, Type);

pub(super) struct BodyParser<'t, 'm, 'a> {
    pub p: Parser<'t, 'm>,
    pub body: Body<'a>,
    pub locals: Locals<'t>,
    constants: Constants<'a>,
    files: Map<usize, Text>,
    /// Where the text of the current instruction starts, after its name.
    pub start: usize,
    /// Where its attachments start, if they have been parsed.
    attachments: Option<usize>,
    position: Option<Position>,
    pub first_operand: usize,
    pub first_target: usize,
    /// It ends its block, though it may have no targets.
    pub ends_block: bool,
}

pub(super) fn parse<'t, 'a>(p: Parser<'t, '_>, text: &FunctionText<'t>, constants: Constants<'a>) -> Parsed<Body<'a>> {
    // Front ends write some 45 bytes for each instruction.
    let expected = text.body.len() / 36 + 4;
    let (instructions, operands) = (Vec::with_capacity(expected), Vec::with_capacity(expected * 2));
    let mut parser = BodyParser {
        p,
        body: Body { instructions, operands, attrs: vec![Attr::None], ..Body::default() },
        locals: Locals::with_capacity(expected * 2 + text.params.len()),
        constants,
        files: Map::default(),
        start: 0,
        attachments: None,
        position: None,
        first_operand: 0,
        first_target: 0,
        ends_block: false,
    };
    for (name, at) in &text.params {
        parser.locals.define(parser.locals.name_or_number(name.clone()), Meaning::Value, *at)?;
    }
    while parser.body.blocks.is_empty() || !parser.p.s.eat(b'}') {
        parser.block()?;
    }
    if parser.p.s.at != text.body.end {
        return Err(parser.p.s.expected("the next definition or declaration"));
    }
    parser.resolve_names(text)
}

impl<'t, 'a> BodyParser<'t, '_, 'a> {
    fn resolve_names(mut self, text: &FunctionText<'t>) -> Parsed<Body<'a>> {
        for (name, label) in self.p.module.labels.get(&text.function).into_iter().flatten() {
            // A name that is no block was mentioned in a comment or a string, or is left to LLVM to reject.
            let count = self.locals.meanings.len();
            let id = self.locals.mention(name.clone(), 0);
            if let Meaning::Block(block @ 1..) = self.locals.meanings[id as usize].0 {
                self.body.blocks[block as usize].label = Some(*label);
            }
            self.locals.meanings.truncate(count);
        }
        let meanings = &self.locals.meanings;
        if let Some(&(_, at)) = meanings.iter().find(|local| local.0 == Meaning::Undefined) {
            return Err(Fault::new(at, "this name is not defined"));
        }
        for (target, span) in &mut self.body.targets {
            let Meaning::Block(block) = meanings[*target as usize].0 else {
                return Err(Fault::new(span.start, "mismatched types: this is a value, not a block"));
            };
            *target = block;
        }
        Ok(Body { locals: meanings.len(), ..self.body })
    }

    fn block(&mut self) -> Parsed<()> {
        let (at, mut ahead) = (self.p.s.at, self.p.s);
        let name =
            (self.p.s.peek() != b'%').then(|| Ident::bare(&mut ahead).ok()).flatten().filter(|_| ahead.eat(b':'));
        if name.is_some() {
            self.p.s = ahead;
        }
        self.locals.define(self.locals.name_or_number(name), Meaning::Block(self.body.blocks.len() as u32), at)?;
        let first = self.body.instructions.len();
        self.ends_block = false;
        while !self.ends_block {
            if self.p.s.eat(b'#') {
                self.p.s.known_word("a debug record", |word| word.starts_with(b"dbg_").then_some(()))?;
                self.p.s.skip()?;
            } else {
                self.instruction()?;
            }
        }
        self.body.blocks.push(Block { instructions: first..self.body.instructions.len(), label: None });
        while self.p.s.eat_word("uselistorder") {
            while self.p.s.peek() != b'{' {
                self.p.s.skip()?;
            }
            self.p.s.skip()?;
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let mut name = None;
        if self.p.s.peek() == b'%' {
            name = Some(Ident::parse(&mut self.p.s, b'%')?);
            self.p.s.expect(b'=')?;
        }
        (self.start, self.attachments, self.position) = (self.p.s.at, None, None);
        (self.first_operand, self.first_target) = (self.body.operands.len(), self.body.targets.len());
        let (action, ty) = self.operation()?;
        if self.more()? {
            return Err(self.p.s.expected("metadata"));
        }
        let result = match ty {
            Type::VOID if name.is_some() => {
                return Err(Fault::new(at, "mismatched types: this instruction has no value"));
            }
            Type::VOID => None,
            _ => {
                let slot_name = match (&name, action) {
                    (Some(Ident::Name(name)), Some(Action::Alloca(..))) => Some(self.p.cx.text(name)),
                    _ => None,
                };
                let id = self.locals.define(self.locals.name_or_number(name), Meaning::Value, at)?;
                if let Some(slot_name) = slot_name {
                    self.body.slot_names.insert(id, slot_name);
                }
                Some((id, self.p.mode_of(ty, at)?))
            }
        };
        let operands = self.first_operand as u32..self.body.operands.len() as u32;
        let targets = self.first_target as u32..self.body.targets.len() as u32;
        match action {
            Some(action) => self.body.instructions.push(Instruction {
                action,
                result,
                operands,
                targets,
                position: self.position,
                at,
            }),
            None => self.body.operands.truncate(self.first_operand),
        }
        Ok(())
    }

    /// Takes a comma, and says whether more of the instruction proper follows. Otherwise it parses the attachments.
    #[inline]
    pub fn more(&mut self) -> Parsed<bool> {
        let comma = self.p.s.at;
        while self.p.s.eat(b',') {
            if !self.p.s.eat(b'!') {
                return Ok(true);
            }
            self.attachments.get_or_insert(comma);
            if self.p.s.word() == b"dbg" {
                self.position = self.p.position(&mut self.files);
            }
            self.p.skip_metadata()?;
        }
        Ok(false)
    }

    /// Parses a value of a known type, and adds it to the operands.
    #[inline]
    pub fn value(&mut self, ty: Type) -> Parsed<()> {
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
        fn has_nodes(constant: &Constant<'_>, p: &Parser<'_, '_>) -> bool {
            match constant.shape {
                Shape::Zero | Shape::Scalar(_) | Shape::Address(..) => true,
                Shape::Elements(_) if matches!(p.cx[constant.ty], TypeKind::Vector(..)) => false,
                Shape::Elements(parts) | Shape::Operation(_, _, parts) => {
                    parts.len() <= 16 && parts.iter().all(|part| has_nodes(part, p))
                }
                Shape::Bytes(_) | Shape::Foreign => false,
            }
        }
        let constant = self.p.constant(ty, self.constants)?;
        if has_nodes(&constant, &self.p) {
            Ok(Source::Constant(self.constants.alloc(constant)))
        } else {
            self.as_text(&constant)
        }
    }

    fn as_text(&mut self, constant: &Constant<'_>) -> Parsed<Source<'a>> {
        self.body.snippets.push(self.p.snippet(constant.span.clone(), &[])?);
        Ok(Source::Text(self.body.snippets.len() as u32 - 1))
    }

    /// Parses a type and a value of it.
    #[inline]
    pub fn typed(&mut self) -> Parsed<Type> {
        let ty = self.p.ty()?;
        self.value(ty).map(|()| ty)
    }

    /// Parses a comma, a type and a value of it.
    #[inline]
    pub fn next_typed(&mut self) -> Parsed<Type> {
        self.p.s.expect(b',')?;
        self.typed()
    }

    /// Parses `%block`, and adds it to the targets.
    #[inline]
    pub fn block_name(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let id = self.locals.mention(Ident::parse(&mut self.p.s, b'%')?, at);
        self.body.targets.push((id, at..self.p.s.at));
        Ok(())
    }

    /// Parses `label %block`.
    #[inline]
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

    #[inline]
    pub fn operands(&self) -> &[Operand<'a>] {
        &self.body.operands[self.first_operand..]
    }

    /// Keeps the instruction, which has been parsed to its end, as text.
    pub fn text(&mut self, effect: Effect) -> Parsed<Opaque> {
        for index in self.first_operand..self.body.operands.len() {
            // The text may need a constant here, and Inserts or a Conv would not be one.
            if let Source::Constant(constant) = self.body.operands[index].source
                && matches!(constant.shape, Shape::Elements(_) | Shape::Operation(..))
            {
                self.body.operands[index].source = self.as_text(constant)?;
            }
        }
        let values = self.operands().iter().map(|operand| (operand.at..operand.end, HOLE));
        let labels = self.body.targets[self.first_target..].iter().map(|target| (target.1.clone(), LABEL_HOLE));
        let cuts: Vec<Cut> = values.chain(labels).collect();
        let snippet = self.p.snippet(self.start..self.attachments.unwrap_or(self.p.s.at), &cuts)?;
        match snippet.entities.is_empty() {
            true => Ok(Opaque::new(snippet.text, effect)),
            false => Err(unsupported(self.start, "a global in this place")),
        }
    }
}
