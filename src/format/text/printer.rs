//! Writing `.fir`: types, signatures, constants, attributes and source positions.

use std::fmt;
use std::io::{self, Write};

use bitflags::Flags;

use super::words::{CLEANUP, EFFECTS, UNROLLING, name};
use crate::format::scan::{write_name, write_string};
use crate::ir::{
    AliasTag, AliasType, Attr, Case, Context, Entity, Init, Layout, LoopHints, Map, Mode, Opaque, OpaqueFlags, Packing,
    Param, Position, Program, Scope, Signature, Snippet, SourceFile, SourceFunction, Text, Type, TypeKind, Unroll,
    Value, ValueFacts,
};

pub(super) struct Printer<'p> {
    /// The item that is being written.
    pub out: Vec<u8>,
    pub program: &'p Program,
    pub cx: &'p Context,
    /// The lines that go before that item: they define what it mentions first.
    definitions: Vec<u8>,
    types: Map<Type, usize>,
    sources: Map<SourceFunction, usize>,
    scopes: Map<Scope, usize>,
    alias_types: Map<AliasType, usize>,
}

impl<'p> Printer<'p> {
    pub fn new(program: &'p Program) -> Printer<'p> {
        Printer {
            out: Vec::new(),
            program,
            cx: program.context(),
            definitions: Vec::new(),
            types: Map::default(),
            sources: Map::default(),
            scopes: Map::default(),
            alias_types: Map::default(),
        }
    }

    /// Hands over the item, after its definitions.
    pub fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.definitions)?;
        out.write_all(&self.out)?;
        self.definitions.clear();
        self.out.clear();
        Ok(())
    }

    /// Lets `write!` print here, with no result to check.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        self.out.write_fmt(arguments).expect("a Vec takes any bytes");
    }

    /// This and `numbered` write what every line has, several times as fast as `write!` does.
    pub fn plain(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    pub fn numbered(&mut self, prefix: &str, number: impl itoa::Integer) {
        self.plain(prefix);
        self.plain(itoa::Buffer::new().format(number));
    }

    /// Writes items between two brackets, with commas between them.
    pub fn list<T>(&mut self, brackets: &str, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        let (open, close) = brackets.split_at(1);
        self.plain(open);
        for (index, each) in items.into_iter().enumerate() {
            if index > 0 {
                self.plain(", ");
            }
            item(self, each);
        }
        self.plain(close);
    }

    fn string(&mut self, text: Text) {
        write_string(&mut self.out, &self.cx[text]);
    }

    /// Writes ` key "text"`, unless the text is empty.
    pub fn text(&mut self, key: &str, text: Text) {
        if text != Text::EMPTY {
            write!(self, " {key} ");
            self.string(text);
        }
    }

    pub fn word_if(&mut self, holds: bool, word: &str) {
        if holds {
            write!(self, " {word}");
        }
    }

    pub fn flags(&mut self, flags: impl Flags) {
        for (name, _) in flags.iter_names() {
            self.out.push(b' ');
            self.out.extend(name.bytes().map(|byte| byte.to_ascii_lowercase()));
        }
    }

    pub fn entity(&mut self, entity: Entity) {
        write_name(&mut self.out, b'@', self.program.get(entity).map_or(b"(removed)", |global| global.name.as_bytes()));
    }

    /// Writes a line that goes before the current item.
    fn define(&mut self, line: impl FnOnce(&mut Self)) {
        let item = std::mem::take(&mut self.out);
        line(self);
        self.plain("\n");
        self.definitions.append(&mut self.out);
        self.out = item;
    }

    pub fn mode(&mut self, mode: Mode) {
        if mode.is_opaque() { self.ty(self.cx.type_of(mode)) } else { write!(self, "{mode}") }
    }

    pub fn ty(&mut self, ty: Type) {
        match self.cx[ty] {
            TypeKind::Void => self.plain("void"),
            TypeKind::Scalar(mode) => write!(self, "{mode}"),
            _ => {
                self.define_type(ty);
                self.numbered("%", self.types[&ty]);
            }
        }
    }

    fn needs_definition(&self, ty: Type) -> bool {
        ty != Type::VOID && ty.scalar().is_none() && !self.types.contains_key(&ty)
    }

    /// Defines a type after its parts, which may be nested to any depth.
    fn define_type(&mut self, root: Type) {
        let cx = self.cx;
        let mut pending = vec![root];
        while let Some(&ty) = pending.last() {
            if !self.needs_definition(ty) {
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            match &cx[ty] {
                &(TypeKind::Array(part, _) | TypeKind::Vector(part, _)) if self.needs_definition(part) => {
                    pending.push(part)
                }
                TypeKind::Struct { fields, .. } => {
                    pending
                        .extend(fields.iter().rev().map(|field| field.ty).filter(|&part| self.needs_definition(part)));
                }
                _ => {}
            }
            if pending.len() == waiting {
                let number = self.types.len();
                self.define(|p| {
                    write!(p, "type %{number} = ");
                    p.type_definition(&cx[ty]);
                });
                self.types.insert(ty, number);
            }
        }
    }

    fn type_definition(&mut self, kind: &TypeKind) {
        match *kind {
            TypeKind::Array(element, length) => {
                write!(self, "[{length} x ");
                self.ty(element);
                self.plain("]");
            }
            TypeKind::Vector(lane, lanes) => {
                write!(self, "<{lanes} x ");
                self.ty(lane);
                self.plain(">");
            }
            TypeKind::Struct { name, ref fields, packing } => {
                self.list("{}", fields, |p, field| {
                    p.ty(field.ty);
                    if let Packing::Explicit(_) = packing {
                        p.numbered(" at ", field.offset);
                    }
                });
                match packing {
                    Packing::Natural => {}
                    Packing::Packed => self.plain(" packed"),
                    Packing::Explicit(layout) => self.layout(layout),
                }
                self.text("named", name);
            }
            TypeKind::Foreign(text, layout) => {
                self.plain("foreign");
                self.layout(layout);
                self.text("named", text);
            }
            TypeKind::Void | TypeKind::Scalar(_) => {}
        }
    }

    fn layout(&mut self, layout: Layout) {
        write!(self, " size {} align {}", layout.size, layout.align);
    }

    fn param(&mut self, param: &Param) {
        self.mode(param.mode);
        if let Some(layout) = param.by_value {
            self.plain(" by_value");
            self.layout(layout);
        }
        if let Some(ty) = param.in_registers {
            self.plain(" in_registers ");
            self.ty(ty);
        }
        self.text("abi", param.abi);
        self.value_facts(param.facts);
    }

    /// Writes what is promised about a value. Its flags are in brackets, since those of a signature may follow.
    pub fn value_facts(&mut self, facts: ValueFacts) {
        if !facts.flags.is_empty() {
            self.plain(" promises ");
            self.list("[]", facts.flags.iter_names(), |p, (name, _)| p.plain(&name.to_lowercase()));
        }
        if facts.dereferenceable > 0 {
            self.numbered(" dereferenceable ", facts.dereferenceable);
        }
        if facts.align.is_power_of_two() {
            self.numbered(" aligned ", facts.align);
        }
        if let Some(bounds) = facts.bounds {
            write!(self, " within {} to {}", bounds.first, bounds.last);
        }
    }

    pub fn loop_hints(&mut self, hints: LoopHints) {
        self.word_if(hints.must_progress, "must_progress");
        match hints.unroll {
            Unroll::Unspecified => {}
            Unroll::Count(count) => self.numbered(" unroll ", count),
            unroll => write!(self, " unroll {}", name(&UNROLLING, unroll)),
        }
        self.text("hints", hints.carried);
    }

    pub fn alias_tag(&mut self, tag: AliasTag) {
        let scalar = self.alias_type_number(tag.scalar);
        self.numbered(" through ", scalar);
        if tag.object != tag.scalar || tag.offset != 0 {
            let object = self.alias_type_number(tag.object);
            self.numbered(" in ", object);
            self.numbered(" at ", tag.offset);
        }
    }

    /// The number of a type for aliasing, which is defined if it is new.
    fn alias_type_number(&mut self, root: AliasType) -> usize {
        let cx = self.cx;
        for ty in root.with_parts(cx, |ty| self.alias_types.contains_key(&ty)) {
            let number = self.alias_types.len();
            self.define(|p| {
                write!(p, "alias_type {number} = ");
                p.string(cx[ty].name);
                p.plain(" ");
                p.list("[]", &cx[ty].members, |p, member| {
                    p.numbered("", p.alias_types[&member.ty]);
                    p.numbered(" at ", member.offset);
                });
            });
            self.alias_types.insert(ty, number);
        }
        self.alias_types[&root]
    }

    pub fn signature(&mut self, signature: &Signature) {
        let mut params: Vec<Option<&Param>> = signature.params.iter().map(Some).collect();
        if let Some(fixed) = signature.fixed {
            params.insert(params.len().min(fixed as usize), None);
        }
        self.list("()", params, |p, param| match param {
            Some(param) => p.param(param),
            None => p.plain("..."),
        });
        for (index, result) in signature.results.iter().enumerate() {
            self.plain(if index == 0 { " -> " } else { ", " });
            self.param(result);
        }
        self.flags(signature.flags);
        self.text("convention", signature.convention);
        self.text("features", signature.features);
        self.text("attributes", signature.attributes);
    }

    pub fn snippet(&mut self, snippet: &Snippet) {
        self.string(snippet.text);
        self.plain(" ");
        self.list("()", &snippet.entities, |p, &entity| p.entity(entity));
    }

    pub fn init(&mut self, init: &Init) {
        match init {
            Init::Zero => self.plain("zero"),
            Init::Scalar(value) => write!(self, "{value}"),
            Init::Bytes(bytes) => write_string(&mut self.out, bytes),
            &Init::Address(entity, offset) => {
                self.entity(entity);
                if offset != 0 {
                    self.numbered(" + ", offset);
                }
            }
            Init::Elements(elements) => self.list("{}", elements, Printer::init),
            Init::Foreign(snippet) => {
                self.plain("foreign ");
                self.snippet(snippet);
            }
        }
    }

    /// Writes an attribute after a space, if it says anything.
    pub fn attr(&mut self, attr: Attr) {
        if !matches!(attr, Attr::None | Attr::Shift(None) | Attr::Signed(_) | Attr::Convert(_)) {
            self.plain(" ");
        }
        match attr {
            Attr::None | Attr::Shift(None) => {}
            Attr::Value(value) => write!(self, "{value}"),
            Attr::Entity(entity) => self.entity(entity),
            Attr::Number(number) => self.numbered("", number),
            Attr::Word(word) => self.numbered("", word),
            Attr::Signed(signed) => self.word_if(signed, "signed"),
            Attr::Shift(Some(modulus)) => self.numbered("modulo ", modulus),
            Attr::Compare(comparison) => self.plain(comparison.name()),
            Attr::Convert(how) => {
                self.word_if(how.signed, "signed");
                self.word_if(how.saturating, "saturating");
            }
            Attr::Slot(slot) => self.numbered("slot s", slot.index()),
            Attr::Field(owner, index) => {
                self.ty(owner);
                self.numbered(" field ", index);
            }
            Attr::Type(ty) => self.ty(ty),
            Attr::Access(access) => {
                self.mode(access.mode);
                self.numbered(" align ", access.align);
                self.word_if(access.volatile, "volatile");
            }
            Attr::Copy(copy) => {
                write!(self, "{} align {}", copy.size, copy.align);
                self.word_if(copy.volatile, "volatile");
            }
            Attr::Call(signature) => self.signature(&self.cx[signature]),
            Attr::Switch(table) => self.list("[]", self.cx[table].cases(), Printer::case),
            Attr::Builtin(builtin) => self.plain(builtin.name()),
            Attr::Opaque(opaque) => self.opaque(opaque),
        }
    }

    fn case(&mut self, case: &Case) {
        let bound = |bits| Value::from_bits(Mode::I128, bits);
        write!(self, "{}", bound(case.low));
        if case.high > case.low {
            write!(self, " to {}", bound(case.high));
        }
        self.numbered(": ", case.proj);
    }

    fn opaque(&mut self, opaque: Opaque) {
        self.plain(name(&EFFECTS, opaque.effect));
        self.flags(opaque.flags - OpaqueFlags::CLEANUP);
        if let Some(reason) = opaque.part_of_body {
            write!(self, " body {}", reason.name());
        }
        self.plain(" ");
        if opaque.flags.contains(OpaqueFlags::CLEANUP) {
            write_string(&mut self.out, [CLEANUP.as_bytes(), &self.cx[opaque.text]].join(&b' ').trim_ascii_end());
        } else {
            self.string(opaque.text);
        }
    }

    pub fn position(&mut self, position: Position) {
        if let Some(scope) = position.scope.filter(|scope| !self.scopes.contains_key(scope)) {
            self.define_scope(scope);
        }
        self.string(position.file);
        self.numbered(" ", position.line);
        self.numbered(" ", position.column);
        if let Some(scope) = position.scope {
            self.numbered(" in ", self.scopes[&scope]);
        }
    }

    /// Defines a scope after those of its inlined calls.
    fn define_scope(&mut self, innermost: Scope) {
        let cx = self.cx;
        let outer = |&scope: &Scope| cx[scope].inlined_at?.scope;
        let chain = std::iter::successors(Some(innermost), outer);
        let undefined: Vec<Scope> = chain.take_while(|scope| !self.scopes.contains_key(scope)).collect();
        for &scope in undefined.iter().rev() {
            let info = &cx[scope];
            let source = self.source_number(info.function);
            let number = self.scopes.len();
            self.define(|p| {
                write!(p, "scope {number} = {source}");
                p.text("directory", info.directory);
                if let Some(call) = info.inlined_at {
                    p.plain(" inlined_at ");
                    p.position(call);
                }
            });
            self.scopes.insert(scope, number);
        }
    }

    /// The number of a source function, which is defined if it is new.
    pub fn source_number(&mut self, function: SourceFunction) -> usize {
        if let Some(&number) = self.sources.get(&function) {
            return number;
        }
        let number = self.sources.len();
        self.define(|p| {
            write!(p, "source {number} = ");
            p.string(function.name);
            p.text("linked_as", function.symbol);
            p.source_file(function.file);
            write!(p, " {} {} unit", function.line, function.body_line);
            p.source_file(function.unit.file);
            p.text("language", function.unit.language);
            p.text("producer", function.unit.producer);
        });
        self.sources.insert(function, number);
        number
    }

    fn source_file(&mut self, file: SourceFile) {
        self.plain(" ");
        self.string(file.name);
        self.text("directory", file.directory);
    }
}
