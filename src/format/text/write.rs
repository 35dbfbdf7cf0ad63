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
            None => put!(w, "\n"),
        }
        w.flush(&mut out)?;
    }
    Ok(out.flush()?)
}

/// Writes one function for people to read. Its nodes have the numbers that they have in dumps and events.
pub fn write_graph(g: View<'_>, mut out: impl Write) -> Result<()> {
    let mut w = Writer::new(g.program());
    put!(w, "function ");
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
        put!(self, "{}", &brackets[..1]);
        for (index, each) in items.into_iter().enumerate() {
            self.out.extend(if index > 0 { &b", "[..] } else { b"" });
            item(self, each);
        }
        put!(self, "{}", &brackets[1..]);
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
            put!(self, " ");
            self.list("[]", &target.vector_alignments, |w, (bits, align)| put!(w, "{bits} {align}"));
            put!(self, "\n");
            self.definitions.append(&mut self.out);
        }
        for info in cx.ops().filter(|op| op.built_in().is_none()).map(|op| cx.op_info(op)) {
            put!(self, "op {} {}", info.name, info.arity);
            info.flags.iter_names().for_each(|(flag, _)| put!(self, " {}", flag.to_lowercase()));
            put!(self, "\n");
        }
        if *preamble != Default::default() {
            put!(self, "llvm ");
            self.list("[]", &preamble.types, |w, &ty| w.ty(ty));
            self.text("header", preamble.header);
            self.text("metadata", preamble.metadata);
            put!(self, "\n");
        }
    }

    fn mode(&mut self, mode: Mode) {
        if mode.is_opaque() { self.ty(self.cx.type_of(mode)) } else { put!(self, "{mode}") }
    }

    fn ty(&mut self, ty: Type) {
        match self.cx[ty] {
            TypeKind::Void => put!(self, "void"),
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
            None => put!(w, "..."),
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
        put!(self, " ");
        self.list("()", &snippet.entities, |w, &entity| w.entity(entity));
    }

    fn init(&mut self, init: &Init) {
        match init {
            Init::Zero => put!(self, "zero"),
            Init::Scalar(value) => put!(self, "{value}"),
            Init::Bytes(bytes) => write_string(&mut self.out, bytes),
            Init::Address(entity, 0) => self.entity(*entity),
            Init::Address(entity, offset) => (self.entity(*entity), put!(self, " + {offset}")).1,
            Init::Elements(elements) => self.list("{}", elements, Writer::init),
            Init::Foreign(snippet) => (put!(self, "foreign "), self.snippet(snippet)).1,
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
                put!(self, " ");
                self.ty(variable.ty);
                variable.init.iter().for_each(|init| (put!(self, " = "), self.init(init)).1);
                variable.align.into_iter().for_each(|align| put!(self, " align {align}"));
            }
            Definition::Alias(entity) | Definition::Label(entity) => (put!(self, " of "), self.entity(*entity)).1,
            Definition::Foreign(snippet) => (put!(self, " "), self.snippet(snippet)).1,
        }
        self.word_if(global.linkage != Linkage::External, global.linkage.name());
        self.text("before", global.spelling.before);
        self.text("after", global.spelling.after);
        self.text("comdat", global.spelling.comdat);
        if global.spelling.tail.text != Text::EMPTY {
            put!(self, " tail ");
            self.snippet(&global.spelling.tail);
        }
    }

    /// With `renumbers`, nodes are numbered in the order in which they are written, which reading preserves.
    fn graph(&mut self, g: View<'_>, renumbers: bool) {
        put!(self, " {{\n");
        for slot in g.slots() {
            let local = g.local(slot);
            put!(self, "  slot s{} ", slot.index());
            self.ty(local.ty);
            put!(self, " align {}", local.align);
            local.parameter.into_iter().for_each(|index| put!(self, " parameter {index}"));
            self.text("named", local.name);
            put!(self, "\n");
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
            Some(anchor) => put!(w, "{anchor}"),
            None => put!(w, "n{}", numbers[n]),
        };
        for n in lines {
            self.out.extend(if g.op(n) == Op::Block { &b""[..] } else { b"  " });
            name(self, &n);
            match g.op(n) {
                Op::Block => put!(self, ":"),
                Op::End => {}
                _ => (put!(self, " = {} ", g.info(n).name), self.mode(g.mode(n))).1,
            }
            self.attr(g.attr(n));
            if !g.inputs(n).is_empty() {
                put!(self, " ");
                self.list("()", g.inputs(n), name);
            }
            if let Some(position) = g.position(n) {
                put!(self, " ! ");
                write_string(&mut self.out, &self.cx[position.file]);
                put!(self, " {} {}", position.line, position.column);
            }
            put!(self, "\n");
        }
        put!(self, "}}\n");
    }

    fn attr(&mut self, attr: Attr) {
        if !matches!(attr, Attr::None | Attr::Shift(None) | Attr::Signed(_) | Attr::Convert(_)) {
            put!(self, " ");
        }
        match attr {
            Attr::None | Attr::Shift(None) => {}
            Attr::Value(value) => put!(self, "{value}"),
            Attr::Entity(entity) => self.entity(entity),
            Attr::Number(number) => put!(self, "{number}"),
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
                put!(self, " align {}", access.align);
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
