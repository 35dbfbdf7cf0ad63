//! Writing `.fir`.

use std::io::{self, Write};

use super::VERSION;
use crate::Result;
use crate::analysis::{Analyses, Search};
use crate::format::scan::{write_name, write_string};
use crate::ir::Graph;
use crate::ir::{
    Attr, Context, Definition, Entity, Global, Init, Linkage, Map, Mode, Node, NodeSet, Op, Packing, Param, Program,
    Signature, Snippet, Target, Text, Type, TypeKind, Value, View,
};

struct Writer<'p> {
    out: Vec<u8>,
    program: &'p Program,
    cx: &'p Context,
    /// The number of each type that has been mentioned. Its definition goes before the item that mentions it.
    types: Map<Type, usize>,
    definitions: Vec<u8>,
}

macro_rules! put {
    ($writer:expr, $($format:tt)*) => {
        _ = write!($writer.out, $($format)*)
    };
}

/// Writes a program. Reading the text gives the same program, and writing that the same text.
pub fn write(program: &Program, mut out: impl Write) -> Result<()> {
    let mut w = Writer::new(program);
    w.head();
    w.flush(&mut out)?;
    for (entity, global) in program.globals() {
        w.global(global);
        match program.graph(entity) {
            Some(g) => w.graph(g, true),
            None => w.plain("\n"),
        }
        w.flush(&mut out)?;
    }
    Ok(out.flush()?)
}

/// Writes one function for people to read. Its nodes have the numbers that they have in dumps and events.
pub fn write_graph(g: View<'_>, mut out: impl Write) -> Result<()> {
    let mut w = Writer::new(g.program());
    w.plain("function ");
    w.entity(g.entity());
    w.signature(&Signature { features: Text::EMPTY, attributes: Text::EMPTY, ..g.signature().clone() });
    w.graph(g, false);
    Ok(w.flush(&mut out)?)
}

/// Reverse postorder, with the end block last. It does not depend on the numbers of the nodes, which reading changes.
fn block_order(g: &Graph) -> Vec<Node> {
    let cfg = g.cfg();
    let targets = |&block: &Node| {
        let mut ways = cfg.successors(block).to_vec();
        ways.sort_by_key(|way| (g.proj_number(way.edge), g.label(way.block)));
        ways.iter().filter_map(|way| cfg.number(way.block)).collect()
    };
    let targets: Vec<Vec<u32>> = cfg.blocks().iter().map(targets).collect();
    let search = Search::from(0, targets.len(), |block, k| targets[block as usize].get(k).copied());
    let reachable =
        search.left.iter().rev().map(|&block| cfg.blocks()[block as usize]).filter(|&block| block != g.end_block());
    reachable.chain(cfg.unreachable().iter().copied()).chain([g.end_block()]).collect()
}

impl<'p> Writer<'p> {
    fn new(program: &'p Program) -> Writer<'p> {
        Writer { out: Vec::new(), program, cx: program.context(), types: Map::default(), definitions: Vec::new() }
    }

    fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        [&mut self.definitions, &mut self.out].into_iter().try_for_each(|text| out.write_all(&std::mem::take(text)))
    }

    fn list<T>(&mut self, brackets: &str, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        self.plain(&brackets[..1]);
        for (index, each) in items.into_iter().enumerate() {
            if index > 0 {
                self.plain(", ");
            }
            item(self, each);
        }
        self.plain(&brackets[1..]);
    }

    /// This and `numbered` write what every line has, several times as fast as `put!` does.
    #[inline]
    fn plain(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn numbered(&mut self, prefix: &str, number: impl itoa::Integer) {
        self.plain(prefix);
        self.plain(itoa::Buffer::new().format(number));
    }

    /// Writes ` key "text"`, unless the text is empty.
    fn text(&mut self, key: &str, text: Text) {
        if text != Text::EMPTY {
            put!(self, " {key} ");
            write_string(&mut self.out, &self.cx[text]);
        }
    }

    fn word_if(&mut self, holds: bool, word: &str) {
        if holds {
            put!(self, " {word}");
        }
    }

    fn entity(&mut self, entity: Entity) {
        write_name(&mut self.out, b'@', self.program.get(entity).map_or(b"(removed)", |global| global.name.as_bytes()));
    }

    fn head(&mut self) {
        let (cx, target, preamble) = (self.cx, self.cx.target(), &self.program.preamble);
        _ = writeln!(self.definitions, "fir {VERSION}");
        if *target != Target::default() {
            put!(self, "target {} {} ", if target.big_endian { "big" } else { "little" }, target.pointer);
            self.list("[]", &target.alignments, |w, (mode, align)| put!(w, "{mode} {align}"));
            self.plain(" ");
            self.list("[]", &target.vector_alignments, |w, (bits, align)| put!(w, "{bits} {align}"));
            self.plain("\n");
            self.definitions.append(&mut self.out);
        }
        for info in cx.ops().filter(|op| op.built_in().is_none()).map(|op| cx.op_info(op)) {
            put!(self, "op {} {}", info.name, info.arity);
            info.flags.iter_names().for_each(|(flag, _)| put!(self, " {}", flag.to_lowercase()));
            self.plain("\n");
        }
        if *preamble != Default::default() {
            self.plain("llvm ");
            self.list("[]", &preamble.types, |w, &ty| w.ty(ty));
            self.text("header", preamble.header);
            self.text("metadata", preamble.metadata);
            self.plain("\n");
        }
    }

    fn mode(&mut self, mode: Mode) {
        if mode.is_opaque() { self.ty(self.cx.type_of(mode)) } else { put!(self, "{mode}") }
    }

    fn ty(&mut self, ty: Type) {
        match self.cx[ty] {
            TypeKind::Void => self.plain("void"),
            TypeKind::Scalar(mode) => put!(self, "{mode}"),
            _ => {
                self.define_type(ty);
                put!(self, "%{}", self.types[&ty]);
            }
        }
    }

    /// Defines a type after its parts, which may be nested to any depth.
    fn define_type(&mut self, root: Type) {
        let (cx, mut pending) = (self.cx, vec![(root, false)]);
        while let Some((ty, has_parts)) = pending.pop() {
            match &cx[ty] {
                _ if self.types.contains_key(&ty) || ty == Type::VOID || ty.scalar().is_some() => {}
                TypeKind::Array(part, _) | TypeKind::Vector(part, _) if !has_parts => {
                    pending.extend([(ty, true), (*part, false)])
                }
                TypeKind::Struct { fields, .. } if !has_parts => {
                    pending.extend([(ty, true)].into_iter().chain(fields.iter().rev().map(|field| (field.ty, false))));
                }
                kind => {
                    let item = std::mem::take(&mut self.out);
                    put!(self, "type %{} = ", self.types.len());
                    self.type_definition(kind);
                    self.types.insert(ty, self.types.len());
                    self.definitions.extend(std::mem::replace(&mut self.out, item).into_iter().chain([b'\n']));
                }
            }
        }
    }

    fn type_definition(&mut self, kind: &TypeKind) {
        match *kind {
            TypeKind::Array(element, length) => {
                self.list("[]", [element], |w, ty| (put!(w, "{length} x "), w.ty(ty)).1)
            }
            TypeKind::Vector(lane, lanes) => self.list("<>", [lane], |w, ty| (put!(w, "{lanes} x "), w.ty(ty)).1),
            TypeKind::Struct { name, ref fields, packing } => {
                self.list("{}", fields, |w, field| {
                    w.ty(field.ty);
                    if let Packing::Explicit(_) = packing {
                        put!(w, " at {}", field.offset);
                    }
                });
                self.word_if(packing == Packing::Packed, "packed");
                if let Packing::Explicit(layout) = packing {
                    put!(self, " size {} align {}", layout.size, layout.align);
                }
                self.text("named", name);
            }
            TypeKind::Foreign(text, layout) => {
                put!(self, "foreign size {} align {}", layout.size, layout.align);
                self.text("named", text);
            }
            TypeKind::Void | TypeKind::Scalar(_) => {}
        }
    }

    fn param(&mut self, param: &Param) {
        self.mode(param.mode);
        if let Some(layout) = param.by_value {
            put!(self, " by_value size {} align {}", layout.size, layout.align);
        }
        self.text("abi", param.abi);
    }

    fn signature(&mut self, signature: &Signature) {
        let mut params: Vec<Option<&Param>> = signature.params.iter().map(Some).collect();
        signature.fixed.into_iter().for_each(|fixed| params.insert(params.len().min(fixed as usize), None));
        self.list("()", params, |w, param| match param {
            Some(param) => w.param(param),
            None => w.plain("..."),
        });
        for (index, result) in signature.results.iter().enumerate() {
            put!(self, "{}", if index == 0 { " -> " } else { ", " });
            self.param(result);
        }
        signature.flags.iter_names().for_each(|(flag, _)| put!(self, " {}", flag.to_lowercase()));
        self.text("convention", signature.convention);
        self.text("features", signature.features);
        self.text("attributes", signature.attributes);
    }

    fn snippet(&mut self, snippet: &Snippet) {
        write_string(&mut self.out, &self.cx[snippet.text]);
        self.plain(" ");
        self.list("()", &snippet.entities, |w, &entity| w.entity(entity));
    }

    fn init(&mut self, init: &Init) {
        match init {
            Init::Zero => self.plain("zero"),
            Init::Scalar(value) => put!(self, "{value}"),
            Init::Bytes(bytes) => write_string(&mut self.out, bytes),
            Init::Address(entity, 0) => self.entity(*entity),
            Init::Address(entity, offset) => (self.entity(*entity), put!(self, " + {offset}")).1,
            Init::Elements(elements) => self.list("{}", elements, Writer::init),
            Init::Foreign(snippet) => (self.plain("foreign "), self.snippet(snippet)).1,
        }
    }

    fn global(&mut self, global: &Global) {
        let keyword = match &global.definition {
            Definition::Function(_) => "\nfunction",
            Definition::Variable(variable) => {
                if variable.constant {
                    "constant"
                } else {
                    "variable"
                }
            }
            Definition::Alias(_) => "alias",
            Definition::Label(_) => "label",
            Definition::Foreign(_) => "symbol",
        };
        put!(self, "{keyword} ");
        write_name(&mut self.out, b'@', global.name.as_bytes());
        match &global.definition {
            Definition::Function(signature) => self.signature(&self.cx[*signature]),
            Definition::Variable(variable) => {
                self.plain(" ");
                self.ty(variable.ty);
                variable.init.iter().for_each(|init| (self.plain(" = "), self.init(init)).1);
                variable.align.into_iter().for_each(|align| put!(self, " align {align}"));
            }
            Definition::Alias(entity) | Definition::Label(entity) => (self.plain(" of "), self.entity(*entity)).1,
            Definition::Foreign(snippet) => (self.plain(" "), self.snippet(snippet)).1,
        }
        self.word_if(global.linkage != Linkage::External, global.linkage.name());
        global.flags.iter_names().for_each(|(flag, _)| put!(self, " {}", flag.to_lowercase()));
        self.text("before", global.spelling.before);
        self.text("after", global.spelling.after);
        self.text("comdat", global.spelling.comdat);
        if global.spelling.tail.text != Text::EMPTY {
            self.plain(" tail ");
            self.snippet(&global.spelling.tail);
        }
    }

    /// With `renumbers`, nodes are numbered in the order in which they are written, which reading preserves.
    fn graph(&mut self, g: View<'_>, renumbers: bool) {
        self.out.reserve(g.node_count() * 40);
        put!(self, " {{\n");
        for slot in g.slots() {
            let local = g.local(slot);
            put!(self, "  slot s{} ", slot.index());
            self.ty(local.ty);
            put!(self, " align {}", local.align);
            local.parameter.into_iter().for_each(|index| put!(self, " parameter {index}"));
            self.text("named", local.name);
            self.plain("\n");
        }
        let (mut placed, mut lines) = (NodeSet::new(&g), Vec::new());
        for block in block_order(&g) {
            let first = lines.len() + 1;
            lines.push(block);
            g.order_block(block, &mut placed, &mut lines);
            // A new Phi goes before the others of its block.
            lines[first..first + g.phis(block).count()].reverse();
        }
        lines.retain(|&n| n != g.start() && (n != g.end() || !g.inputs(n).is_empty()));
        let mut numbers = crate::ir::NodeMap::<usize>::new(&g);
        lines.iter().enumerate().for_each(|(line, &n)| numbers[n] = if renumbers { line } else { n.index() });
        let name = |w: &mut Self, &n: &Node| match ["start", "end", "Start", "End"].get(n.index()) {
            Some(anchor) => w.plain(anchor),
            None => w.numbered("n", numbers[n]),
        };
        for n in lines {
            if g.op(n) != Op::Block {
                self.plain("  ");
            }
            name(self, &n);
            match g.op(n) {
                Op::Block => self.plain(":"),
                Op::End => {}
                _ => {
                    [" = ", &g.info(n).name, " "].into_iter().for_each(|part| self.plain(part));
                    self.mode(g.mode(n));
                }
            }
            self.attr(g.attr(n));
            if !g.inputs(n).is_empty() {
                self.plain(" ");
                self.list("()", g.inputs(n), name);
            }
            if let Some(position) = g.position(n) {
                self.plain(" ! ");
                write_string(&mut self.out, &self.cx[position.file]);
                put!(self, " {} {}", position.line, position.column);
            }
            self.plain("\n");
        }
        put!(self, "}}\n");
    }

    fn attr(&mut self, attr: Attr) {
        if !matches!(attr, Attr::None | Attr::Shift(None) | Attr::Signed(_) | Attr::Convert(_)) {
            self.plain(" ");
        }
        match attr {
            Attr::None | Attr::Shift(None) => {}
            Attr::Value(value) => put!(self, "{value}"),
            Attr::Entity(entity) => self.entity(entity),
            Attr::Number(number) => self.numbered("", number),
            Attr::Word(word) => put!(self, "{word}"),
            Attr::Signed(signed) => self.word_if(signed, "signed"),
            Attr::Shift(Some(modulus)) => put!(self, "modulo {modulus}"),
            Attr::Compare(comparison) => put!(self, "{}", comparison.name()),
            Attr::Convert(how) => (self.word_if(how.signed, "signed"), self.word_if(how.saturating, "saturating")).1,
            Attr::Slot(slot) => put!(self, "slot s{}", slot.index()),
            Attr::Field(owner, index) => (self.ty(owner), put!(self, " field {index}")).1,
            Attr::Type(ty) => self.ty(ty),
            Attr::Access(access) => {
                self.mode(access.mode);
                self.numbered(" align ", access.align);
                self.word_if(access.volatile, "volatile");
            }
            Attr::Copy(copy) => {
                (put!(self, "{} align {}", copy.size, copy.align), self.word_if(copy.volatile, "volatile")).1
            }
            Attr::Call(signature) => self.signature(&self.cx[signature]),
            Attr::Switch(table) => self.list("[]", self.cx[table].cases(), |w, case| {
                let bound = |bits| Value::from_bits(Mode::I128, bits);
                put!(w, "{}", bound(case.low));
                (case.high > case.low).then(|| put!(w, " to {}", bound(case.high)));
                put!(w, ": {}", case.proj);
            }),
            Attr::Builtin(builtin) => put!(self, "{}", builtin.name()),
            Attr::Opaque(opaque) => {
                put!(self, "{} ", format!("{:?}", opaque.effect).to_lowercase());
                write_string(&mut self.out, &self.cx[opaque.text]);
            }
        }
    }
}
