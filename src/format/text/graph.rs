//! Reading `.fir`: the nodes of a function. They may stand in any order.

use std::borrow::Cow;

use super::parser::Parser;
use super::words::ANCHORS;
use crate::format::scan::{Fault, Parsed, show};
use crate::ir::{Attr, AttrKind, Edit, Local, Map, Mode, Node, NodeMap, Op, OpFlags, Position, Slot};

type Ident<'t> = Cow<'t, [u8]>;

/// The index of the start block's line.
const START_BLOCK: usize = 0;

struct Operand<'t> {
    name: Ident<'t>,
    at: usize,
}

struct Line<'t> {
    at: usize,
    op: Op,
    mode: Mode,
    attr: Attr,
    /// The index of the line of its block.
    block: usize,
    operands: Vec<Operand<'t>>,
    position: Option<Position>,
    node: Option<Node>,
    /// It waits for its operands to be made.
    is_open: bool,
}

impl Line<'_> {
    fn new(at: usize, op: Op, mode: Mode) -> Self {
        Line {
            at,
            op,
            mode,
            attr: Attr::None,
            block: START_BLOCK,
            operands: Vec::new(),
            position: None,
            node: None,
            is_open: false,
        }
    }

    /// Does it get its operands after all nodes exist? Every cycle passes such a node.
    fn is_deferred(&self) -> bool {
        self.op.is(OpFlags::RESIZABLE) && self.op != Op::Sync
    }
}

struct Reader<'t, 'p> {
    p: Parser<'t, 'p>,
    lines: Vec<Line<'t>>,
    /// The index of the line of the block that is being read.
    block: usize,
    names: Map<Ident<'t>, usize>,
    slots: Map<Ident<'t>, Slot>,
    ops: Map<&'t [u8], Op>,
}

pub(super) fn read(g: &mut Edit<'_>, p: Parser<'_, '_>) -> Parsed<()> {
    let at = p.s.at;
    let mut reader = Reader {
        p,
        lines: Vec::new(),
        block: START_BLOCK,
        names: Map::default(),
        slots: Map::default(),
        ops: Map::default(),
    };
    for (name, n) in ANCHORS.into_iter().zip([g.start_block(), g.end_block(), g.start(), g.end()]) {
        reader.names.insert(name.as_bytes().into(), reader.lines.len());
        reader.lines.push(Line { node: Some(n), ..Line::new(at, g.op(n), g.mode(n)) });
    }
    while !reader.p.s.eat(b'}') {
        if reader.p.keyword("slot") {
            reader.slot(g)?;
        } else {
            reader.line()?;
        }
    }
    for index in 0..reader.lines.len() {
        reader.make(g, index)?;
    }
    let mut places = NodeMap::filled(g, at);
    for line in &reader.lines {
        let Some(n) = line.node else { continue };
        places[n] = line.at;
        if line.is_deferred() {
            reader.add_operands(g, n, line)?;
        }
    }
    Fault::check_whole_graph(g, |n| places[n])
}

impl<'t> Reader<'t, '_> {
    /// The index of the line that defines an operand.
    fn find(&self, operand: &Operand<'t>) -> Parsed<usize> {
        let undefined = || Fault::new(operand.at, format!("`{}` is not defined", show(&operand.name)));
        self.names.get(&operand.name).copied().ok_or_else(undefined)
    }

    /// The lines of the block and of the operands that must exist before the node of `line`.
    fn needs(&self, line: &Line<'t>) -> Parsed<Vec<usize>> {
        let mut needed = vec![line.block];
        if !line.is_deferred() {
            for operand in &line.operands {
                needed.push(self.find(operand)?);
            }
        }
        Ok(needed)
    }

    /// Makes the node of a line, after its block and its operands.
    fn make(&mut self, g: &mut Edit<'_>, index: usize) -> Parsed<()> {
        let mut pending = vec![index];
        while let Some(&index) = pending.last() {
            let line = &self.lines[index];
            if line.node.is_some() {
                pending.pop();
                continue;
            }
            let needed = self.needs(line)?;
            let nodes: Option<Vec<Node>> = needed.iter().map(|&other| self.lines[other].node).collect();
            if let Some([block, inputs @ ..]) = nodes.as_deref() {
                g.in_block(*block).set_position(line.position);
                let n = g.create(line.op, line.mode, inputs, line.attr);
                Fault::check_graph(g, line.at)?;
                self.lines[index].node = Some(n);
            } else if line.is_open {
                return Err(Fault::new(line.at, "this node needs its own value, without a Phi between"));
            } else {
                self.lines[index].is_open = true;
                pending.extend(needed.into_iter().rev());
            }
        }
        Ok(())
    }

    fn add_operands(&self, g: &mut Edit<'_>, n: Node, line: &Line<'t>) -> Parsed<()> {
        for operand in &line.operands {
            if let Some(input) = self.lines[self.find(operand)?].node {
                g.push_input(n, input);
            }
            Fault::check_graph(g, operand.at)?;
        }
        Ok(())
    }

    fn slot(&mut self, g: &mut Edit<'_>) -> Parsed<()> {
        let p = &mut self.p;
        let at = p.s.at;
        let name = p.s.name()?;
        let ty = p.ty()?;
        let align = p.alignment()?.unwrap_or(p.cx.layout(ty).align);
        let parameter = p.optional("parameter", |p| p.s.number())?;
        let slot = g.add_slot(Local { ty, align, parameter, name: p.text("named")? });
        match self.slots.insert(name, slot) {
            Some(_) => Err(Fault::new(at, "this slot is defined twice")),
            None => Ok(()),
        }
    }

    fn line(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let name = self.p.s.name()?;
        let mut line = if *name == *b"End" {
            Line::new(at, Op::End, Mode::X)
        } else if self.p.s.eat(b':') {
            Line::new(at, Op::Block, Mode::BB)
        } else {
            self.p.s.expect(b'=')?;
            Line { block: self.block, ..Line::new(at, self.op()?, self.p.mode()?) }
        };
        line.attr = self.attr(line.op, line.mode)?;
        if self.p.s.peek() == b'(' {
            line.operands = self.p.list(b"()", |p| Ok(Operand { at: p.s.at, name: p.s.name()? }))?;
        }
        if self.p.s.eat(b'!') {
            line.position = Some(self.p.position()?);
        }

        let index = *self.names.entry(name).or_insert(self.lines.len());
        if line.op == Op::Block {
            self.block = index;
        }
        match self.lines.get_mut(index) {
            None => self.lines.push(line),
            // The anchors exist already, and get their operands here.
            Some(anchor) if index < ANCHORS.len() && anchor.op == line.op && anchor.operands.is_empty() => {
                anchor.operands = line.operands;
                anchor.at = at;
            }
            Some(_) => return Err(Fault::new(at, "this name is defined twice")),
        }
        Ok(())
    }

    fn op(&mut self) -> Parsed<Op> {
        let before = self.p.s;
        let word = self.p.s.word();
        if let Some(&op) = self.ops.get(word) {
            return Ok(op);
        }
        let op = self.p.cx.op_named(&show(word)).filter(|&op| op != Op::Block && op != Op::End);
        let op = op.ok_or_else(|| before.expected("an op"))?;
        self.ops.insert(word, op);
        Ok(op)
    }

    fn attr(&mut self, op: Op, mode: Mode) -> Parsed<Attr> {
        let at = self.p.s.at;
        if self.p.cx.op_info(op).attr != AttrKind::Member || !self.p.keyword("slot") {
            return self.p.attr(op, mode);
        }
        match self.slots.get(&self.p.s.name()?) {
            Some(&slot) => Ok(Attr::Slot(slot)),
            None => Err(Fault::new(at, "this slot is not defined")),
        }
    }
}
