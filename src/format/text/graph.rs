//! Reading `.fir`: the nodes of a function. They may stand in any order.

use std::borrow::Cow;

use super::read::Parser;
use crate::format::scan::{Fault, Parsed, show};
use crate::ir::{
    Access, Attr, AttrKind, Builtin, Case, Comparison, Conversion, Copying, Edit, Effect, Local, Map, Mode, Node,
    NodeMap, Op, Opaque, Position, Slot, SwitchTable,
};

type Ident<'t> = Cow<'t, [u8]>;

struct Line<'t> {
    at: usize,
    op: Op,
    mode: Mode,
    attr: Attr,
    /// The index of the line of its block.
    block: usize,
    operands: Vec<(Ident<'t>, usize)>,
    position: Option<Position>,
    node: Option<Node>,
    /// It waits for its operands to be made.
    is_open: bool,
}

impl Line<'_> {
    /// Does it get its operands after all nodes exist? Every cycle passes such a node.
    fn is_deferred(&self) -> bool {
        matches!(self.op, Op::Block | Op::Phi | Op::End)
    }
}

struct Reader<'t, 'p> {
    p: Parser<'t, 'p>,
    lines: Vec<Line<'t>>,
    names: Map<Ident<'t>, usize>,
    slots: Map<Ident<'t>, Slot>,
    ops: Map<&'t [u8], Op>,
}

pub(super) fn read(g: &mut Edit<'_>, p: Parser<'_, '_>) -> Parsed<()> {
    let at = p.s.at;
    let mut reader = Reader { p, lines: Vec::new(), names: Map::default(), slots: Map::default(), ops: Map::default() };
    for (name, n) in [("start", g.start_block()), ("end", g.end_block()), ("Start", g.start()), ("End", g.end())] {
        reader.names.insert(name.as_bytes().into(), reader.lines.len());
        let (operands, position) = Default::default();
        reader.lines.push(Line {
            at,
            op: g.op(n),
            mode: g.mode(n),
            attr: Attr::None,
            block: 0,
            operands,
            position,
            node: Some(n),
            is_open: false,
        });
    }
    let mut block = 0;
    while !reader.p.s.eat(b'}') {
        if reader.p.keyword("slot") { reader.slot(g) } else { reader.line(&mut block) }?;
    }
    (0..reader.lines.len()).try_for_each(|index| reader.make(g, index))?;
    let mut places = NodeMap::filled(g, at);
    for (line, n) in reader.lines.iter().filter_map(|line| Some((line, line.node?))) {
        places[n] = line.at;
        for operand in line.operands.iter().filter(|_| line.is_deferred()) {
            reader.lines[reader.find(operand)?].node.into_iter().for_each(|input| g.push_input(n, input));
            Fault::check_graph(g, operand.1)?;
        }
    }
    Fault::check_whole_graph(g, |n| places[n])
}

impl<'t> Reader<'t, '_> {
    fn find(&self, (name, at): &(Ident<'t>, usize)) -> Parsed<usize> {
        self.names.get(name).copied().ok_or_else(|| Fault::new(*at, format!("`{}` is not defined", show(name))))
    }

    /// Makes the node of a line, after its block and its operands.
    fn make(&mut self, g: &mut Edit<'_>, index: usize) -> Parsed<()> {
        let mut pending = vec![index];
        while let Some(&index) = pending.last() {
            let line = &self.lines[index];
            let needed = line.operands.iter().filter(|_| !line.is_deferred()).map(|operand| self.find(operand));
            let needed: Vec<usize> = [Ok(line.block)].into_iter().chain(needed).collect::<Parsed<_>>()?;
            match needed.iter().map(|&other| self.lines[other].node).collect::<Option<Vec<Node>>>() {
                _ if line.node.is_some() => drop(pending.pop()),
                Some(nodes) => {
                    g.in_block(nodes[0]).set_position(line.position);
                    let (n, at) = (g.create(line.op, line.mode, &nodes[1..], line.attr), line.at);
                    Fault::check_graph(g, at)?;
                    self.lines[index].node = Some(n);
                }
                None if line.is_open => {
                    return Err(Fault::new(line.at, "this node needs its own value, without a Phi between"));
                }
                None => {
                    self.lines[index].is_open = true;
                    pending.extend(needed.into_iter().rev());
                }
            }
        }
        Ok(())
    }

    fn slot(&mut self, g: &mut Edit<'_>) -> Parsed<()> {
        let (at, name, ty) = (self.p.s.at, self.p.s.name()?, self.p.ty()?);
        let align = self.alignment(self.p.cx.layout(ty).align)?;
        let parameter = self.p.keyword("parameter").then(|| self.p.s.number()).transpose()?;
        let slot = g.add_slot(Local { ty, align, parameter, name: self.p.text("named")? });
        self.slots.insert(name, slot).map_or(Ok(()), |_| Err(Fault::new(at, "this slot is defined twice")))
    }

    fn alignment(&mut self, default: u32) -> Parsed<u32> {
        if self.p.keyword("align") { self.p.s.alignment() } else { Ok(default) }
    }

    fn line(&mut self, block: &mut usize) -> Parsed<()> {
        let (at, name) = (self.p.s.at, self.p.s.name()?);
        let (op, mode) = match &*name {
            b"End" => (Op::End, Mode::X),
            _ if self.p.s.eat(b':') => (Op::Block, Mode::BB),
            _ => {
                let (cx, before, word) = (self.p.cx, self.p.s.expect(b'=').map(|()| self.p.s)?, self.p.s.word());
                let op = self
                    .ops
                    .get(word)
                    .copied()
                    .or_else(|| cx.op_named(&show(word)).filter(|&op| op != Op::Block && op != Op::End));
                (*self.ops.entry(word).or_insert(op.ok_or_else(|| before.expected("an op"))?), self.p.mode()?)
            }
        };
        let attr = self.attr(self.p.cx.op_info(op).attr, mode)?;
        let operand = |p: &mut Parser<'t, '_>| {
            let at = p.s.at;
            Ok((p.s.name()?, at))
        };
        let operands = if self.p.s.peek() == b'(' { self.p.list(b"()", operand)? } else { Vec::new() };
        let position = match self.p.s.eat(b'!') {
            true => Some(Position {
                scope: None,
                file: self.p.cx.text(self.p.s.string()?),
                line: self.p.s.number()?,
                column: self.p.s.number()?,
            }),
            false => None,
        };
        let mut line = Line {
            at,
            op,
            mode,
            attr,
            block: if op == Op::Block { 0 } else { *block },
            operands,
            position,
            node: None,
            is_open: false,
        };
        let index = *self.names.entry(name).or_insert(self.lines.len());
        match self.lines.get_mut(index) {
            None => self.lines.push(line),
            // The anchors exist already, and get their operands here.
            Some(anchor) if index < 4 && anchor.op == op && anchor.operands.is_empty() => {
                (anchor.operands, anchor.at) = (std::mem::take(&mut line.operands), at);
            }
            Some(_) => return Err(Fault::new(at, "this name is defined twice")),
        }
        *block = if op == Op::Block { index } else { *block };
        Ok(())
    }

    fn attr(&mut self, kind: AttrKind, mode: Mode) -> Parsed<Attr> {
        let (cx, at, p) = (self.p.cx, self.p.s.at, &mut self.p);
        Ok(match kind {
            AttrKind::Label if p.s.peek() != b'@' => Attr::None,
            AttrKind::None => Attr::None,
            AttrKind::Value => Attr::Value(p.value(mode)?),
            AttrKind::Entity | AttrKind::Label => Attr::Entity(p.entity()?),
            AttrKind::Number => Attr::Number(p.s.number()?),
            AttrKind::Word => Attr::Word(if p.s.peek().is_ascii_digit() { p.s.number()? } else { 0 }),
            AttrKind::Signed => Attr::Signed(p.keyword("signed")),
            AttrKind::Shift => Attr::Shift(p.keyword("modulo").then(|| p.s.number()).transpose()?),
            AttrKind::Convert => {
                Attr::Convert(Conversion { signed: p.keyword("signed"), saturating: p.keyword("saturating") })
            }
            AttrKind::Compare => {
                let mut all = (0..16).map(|relation| Comparison::new(relation, false)).chain(Comparison::INTEGER);
                Attr::Compare(p.s.known_word("a comparison", |word| all.find(|test| test.name().as_bytes() == word))?)
            }
            AttrKind::Member if p.keyword("slot") => {
                Attr::Slot(*self.slots.get(&p.s.name()?).ok_or_else(|| Fault::new(at, "this slot is not defined"))?)
            }
            AttrKind::Member => Attr::Field(p.ty()?, p.s.expect_word("field").and_then(|()| p.s.number())?),
            AttrKind::Type => Attr::Type(p.ty()?),
            AttrKind::Access => {
                let mode = p.mode()?;
                Attr::Access(Access {
                    mode,
                    align: self.alignment(cx.layout(cx.type_of(mode)).align)?,
                    volatile: self.p.keyword("volatile"),
                })
            }
            AttrKind::Copy => Attr::Copy(Copying {
                size: p.s.number()?,
                align: self.alignment(1)?,
                volatile: self.p.keyword("volatile"),
            }),
            AttrKind::Call => Attr::Call(cx.signature(&p.signature()?)),
            AttrKind::Switch => {
                let cases = p.list(b"[]", |p| {
                    let low = p.value(Mode::I128)?.bits();
                    let high = if p.s.eat_word("to") { p.value(Mode::I128)?.bits() } else { low };
                    Ok(Case { low, high, proj: p.s.expect(b':').and_then(|()| p.s.number())? })
                })?;
                Attr::Switch(cx.table(&SwitchTable::new(cases).ok_or_else(|| Fault::new(at, "these cases overlap"))?))
            }
            AttrKind::Builtin => Attr::Builtin(p.s.known_word("a builtin", |word| {
                Builtin::ALL.iter().copied().find(|it| it.name().as_bytes() == word)
            })?),
            AttrKind::Opaque => {
                let effects = [(&b"constant"[..], Effect::Constant), (b"pure", Effect::Pure), (b"any", Effect::Any)];
                let effect =
                    p.s.known_word("`constant`, `pure` or `any`", |word| {
                        effects.into_iter().find(|effect| effect.0 == word)
                    })?
                    .1;
                Attr::Opaque(Opaque::new(cx.text(p.s.string()?), effect))
            }
        })
    }
}
