//! Variables, aliases and the heads of functions.

use typed_arena::Arena;

use super::constants::Shape;
use super::items::{Item, ItemKind};
use super::module::{FunctionText, ParamName};
use super::names::Ident;
use super::parser::Parser;
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    Definition, Entity, Global, GlobalFlags, Linkage, Signature, Snippet, Spelling, Text, Type, Unmodelled, Variable,
};

/// A `declare`, or a `define` up to its body.
pub(super) struct FunctionHead<'t> {
    pub global: Global,
    pub body: Option<FunctionText<'t>>,
    pub is_speculatable: bool,
}

/// What stands between the `=`, `declare` or `define` and the rest.
struct Prefix {
    linkage: Option<Linkage>,
    words: Text,
}

#[rustfmt::skip]
fn is_prefix_word(word: &[u8]) -> bool {
    matches!(
        word,
        | b"dso_local" | b"dso_preemptable" | b"default" | b"hidden" | b"protected" | b"dllimport" | b"dllexport"
        | b"thread_local" | b"unnamed_addr" | b"local_unnamed_addr" | b"addrspace" | b"externally_initialized"
    )
}

impl<'t> Parser<'t, '_> {
    fn prefix(&mut self) -> Parsed<Prefix> {
        let linkage = Linkage::named(self.s.peek_word());
        if linkage.is_some() {
            self.s.word();
        }
        let start = self.s.at;
        while is_prefix_word(self.s.peek_word()) {
            self.s.word();
            if self.s.peek() == b'(' {
                self.s.skip_group()?;
            }
        }
        Ok(Prefix { linkage, words: self.text_since(start)? })
    }

    /// The text from `start` up to here, after a space.
    fn text_since(&self, start: usize) -> Parsed<Text> {
        let mut copier = self.copier();
        copier.append(start..self.s.at)?;
        Ok(copier.take_text())
    }

    fn global_of(&self, entity: Entity, prefix: &Prefix, definition: Definition, spelling: Spelling) -> Global {
        Global {
            linkage: prefix.linkage.unwrap_or_default(),
            spelling: Spelling { before: prefix.words, ..spelling },
            ..Global::new(self.program[entity].name.clone(), definition)
        }
    }

    /// Parses what follows `comdat`, and gives the name of the group.
    fn comdat(&mut self, owner: Entity) -> Parsed<Text> {
        if !self.s.eat(b'(') {
            return Ok(self.cx.text(self.program[owner].name.as_bytes()));
        }
        self.s.expect(b'$')?;
        let name = self.s.name()?;
        self.s.expect(b')')?;
        Ok(self.cx.text(name))
    }

    /// Parses what follows `@name =`.
    pub(super) fn variable(&mut self, item: &Item<'t>, entity: Entity) -> Parsed<Global> {
        let prefix = self.prefix()?;
        let mut definition = match self.s.peek_word() {
            b"alias" | b"ifunc" => self.alias()?,
            b"global" | b"constant" => Definition::Variable(self.storage(prefix.linkage)?),
            _ => return Err(self.s.expected("`global`, `constant`, `alias` or `ifunc`")),
        };
        let mut spelling = Spelling::default();
        let mut after = self.copier();
        let mut attachments = self.no_attachments();
        while self.s.eat(b',') {
            let start = self.s.at;
            if let Definition::Variable(variable) = &mut definition
                && self.s.eat_word("align")
            {
                variable.align = Some(self.s.alignment()?);
            } else if self.s.peek() == b'!' {
                self.attachments(item, ", ", &mut attachments)?;
            } else if self.s.eat_word("comdat") {
                spelling.comdat = self.comdat(entity)?;
            } else {
                let word = self.s.some_word("a property of a global")?;
                if matches!(word, b"section" | b"partition" | b"code_model") {
                    self.s.raw_string()?;
                }
                after.push(",");
                after.append(start..self.s.at)?;
            }
        }
        spelling.after = after.take_text();
        spelling.metadata = attachments.carried.finish()?;

        let start = self.s.at;
        self.function_attributes()?;
        spelling.tail = self.snippet(start..self.s.at)?;
        self.expect_end(item)?;

        let mut global = self.global_of(entity, &prefix, definition, spelling);
        // No table names the attributes of variables, which choose their sections.
        global.flags.set(GlobalFlags::KEPT, global.spelling.tail.text != Text::EMPTY);
        Ok(global)
    }

    fn storage(&mut self, linkage: Option<Linkage>) -> Parsed<Variable> {
        let constant = self.s.word() == b"constant";
        let ty = self.element_type()?;
        let mut init = None;
        if !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak)) {
            let arena = Arena::with_capacity(1);
            let content = self.constant(ty, &arena)?;
            init = Some(self.initializer(&content)?);
        }
        Ok(Variable { ty, init, constant, align: None })
    }

    /// Parses an alias or an ifunc.
    fn alias(&mut self) -> Parsed<Definition> {
        let start = self.s.at;
        let is_alias = self.s.word() == b"alias";
        self.any_type()?;
        self.s.expect(b',')?;
        // The type of a constant expression is left out here, so we cannot tell its address space.
        if matches!(self.s.peek_word(), b"getelementptr" | b"inttoptr" | b"addrspacecast") {
            self.s.word();
            self.flags();
            self.s.skip()?;
            return Ok(Definition::Foreign(self.snippet(start..self.s.at)?));
        }
        let ty = if self.s.peek_word() == b"bitcast" { self.pointer() } else { self.ty()? };
        let arena = Arena::with_capacity(1);
        Ok(match self.constant(ty, &arena)?.shape {
            Shape::Address(target, 0) if is_alias => Definition::Alias(target),
            _ => Definition::Foreign(self.snippet(start..self.s.at)?),
        })
    }

    pub(super) fn function_head(&mut self, item: &Item<'t>, function: Entity) -> Parsed<FunctionHead<'t>> {
        let is_declaration = item.kind == ItemKind::Declare;
        let mut attachments = self.no_attachments();
        self.attachments(item, " ", &mut attachments)?;
        let prefix = self.prefix()?;
        let mut signature = Signature { convention: self.convention()?, ..Signature::default() };
        let has_defined_result = self.result(&mut signature)?;
        self.global()?;
        let params = self.parameters(&mut signature)?;

        let mut spelling = Spelling { after: self.words_after_parameters()?, ..Spelling::default() };
        let attributes = self.function_attributes()?;
        if is_declaration {
            attributes.apply_to_declaration(self.cx, &mut signature);
        } else {
            attributes.apply(&mut signature);
        }
        spelling.tail = self.function_tail(function, attributes.align, &mut spelling.comdat)?;
        let personality_start = self.s.at;
        let personality = self.personality()?;
        let personality_span = personality_start..self.s.at;
        self.attachments(item, " ", &mut attachments)?;
        spelling.metadata = attachments.carried.finish()?;

        let mut body = None;
        if is_declaration {
            self.expect_end(item)?;
        } else {
            self.s.expect(b'{')?;
            spelling.source = attachments.source;
            let unmodelled = attributes.unmodelled.or(self.unmodelled);
            let span = self.s.at..item.end;
            body = Some(FunctionText {
                function,
                params,
                has_defined_result,
                personality,
                personality_span,
                body: span,
                unmodelled,
            });
        }
        let definition = Definition::Function(self.cx.signature(&signature));
        Ok(FunctionHead {
            global: self.global_of(function, &prefix, definition, spelling),
            body,
            is_speculatable: is_declaration && attributes.is_speculatable(self.cx),
        })
    }

    /// Parses the result, and says whether it is `noundef`.
    fn result(&mut self, signature: &mut Signature) -> Parsed<bool> {
        let attributes = self.param_attributes()?;
        let at = self.s.at;
        let ty = self.ty()?;
        if ty != Type::VOID {
            signature.results.push(attributes.of(self.mode_of(ty, at)?));
        }
        Ok(attributes.is_defined)
    }

    fn parameters(&mut self, signature: &mut Signature) -> Parsed<Vec<ParamName<'t>>> {
        let mut names = Vec::new();
        let mut next_number = 0u32;
        let mut is_first = true;
        self.s.expect(b'(')?;
        while self.s.next_item(b')', &mut is_first)? {
            if self.s.eat_word("...") {
                signature.fixed = Some(names.len() as u32);
                self.s.expect(b')')?;
                break;
            }
            let type_at = self.s.at;
            let ty = self.ty()?;
            signature.params.push(self.param_attributes()?.of(self.mode_of(ty, type_at)?));
            let at = self.s.at;
            let name =
                if self.s.peek() == b'%' { Ident::parse(&mut self.s, b'%')? } else { Ident::Number(next_number) };
            if let Ident::Number(number) = name {
                next_number = number.wrapping_add(1);
            }
            names.push(ParamName { name, at });
        }
        Ok(names)
    }

    fn words_after_parameters(&mut self) -> Parsed<Text> {
        let start = self.s.at;
        if !self.s.eat_word("unnamed_addr") {
            self.s.eat_word("local_unnamed_addr");
        }
        if self.address_space()?.is_some_and(|space| space != 0) {
            self.note(Unmodelled::AddressSpace);
        }
        self.text_since(start)
    }

    /// Parses what stands between a function's attributes and its personality. `align` stood among the attributes.
    fn function_tail(&mut self, function: Entity, mut align: Option<u32>, comdat: &mut Text) -> Parsed<Snippet> {
        let mut tail = self.copier();
        let start = self.s.at;
        while self.s.eat_word("section") || self.s.eat_word("partition") {
            self.s.raw_string()?;
        }
        tail.append(start..self.s.at)?;
        if self.s.eat_word("comdat") {
            *comdat = self.comdat(function)?;
        }
        if self.s.eat_word("align") {
            align = Some(self.s.alignment()?);
        }
        if let Some(align) = align {
            tail.push(format!(" align {align}"));
        }
        let start = self.s.at;
        if self.s.eat_word("gc") {
            self.s.raw_string()?;
        }
        while self.s.eat_word("prefix") || self.s.eat_word("prologue") {
            self.typed_constant(&Arena::with_capacity(1))?;
        }
        tail.append(start..self.s.at)?;
        tail.text = tail.text.trim_ascii_start().to_vec();
        tail.finish()
    }

    fn personality(&mut self) -> Parsed<Option<Entity>> {
        if !self.s.eat_word("personality") {
            return Ok(None);
        }
        let arena = Arena::with_capacity(1);
        match self.typed_constant(&arena)?.shape {
            Shape::Address(entity, 0) => Ok(Some(entity)),
            _ => {
                self.note(Unmodelled::Operand);
                Ok(None)
            }
        }
    }

    /// The lines on the source file, the target, module-level assembly and comdats.
    pub(super) fn header(&mut self, items: &[&Item<'t>]) -> Parsed<Text> {
        let mut lines = self.copier();
        for item in items {
            self.s.at = item.rest;
            // `comdat` and its kind, or the rest of a keyword and a string.
            self.s.word();
            if item.name.is_some() {
                self.s.some_word("a kind of comdat")?;
            } else {
                self.s.eat(b'=');
                self.s.raw_string()?;
            }
            self.expect_end(item)?;
            lines.copy(item.start..item.end)?;
            if !lines.entities.is_empty() {
                return Err(Fault::new(item.start, "this line can name no global"));
            }
            lines.push("\n");
        }
        Ok(lines.take_text())
    }
}
