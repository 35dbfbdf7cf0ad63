//! Reading `.fir`: the nodes of a function. They may stand in any order.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::parser::Parser;
use super::promises::Promised;
use super::words::ANCHORS;
use crate::analysis::{missing_keep_alives, verify_structure};
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::ir::{Attr, AttrKind, Edit, Local, Make, Map, Mode, Node, Op, OpFlags, Position, Slot};

type Ident<'t> = Cow<'t, [u8]>;

/// The number of a name, in the order of first mention. The anchors come first.
type Id = usize;

const START_BLOCK: Id = 0;

/// About so many bytes make a line, if it has no source position.
const USUAL_LINE: usize = 30;

#[derive(Clone, Copy)]
struct Operand {
    id: Id,
    at: usize,
}

/// A node that cannot be finished as soon as it is read.
#[derive(Clone)]
struct Line {
    id: Id,
    op: Op,
    mode: Mode,
    attr: Attr,
    block: Id,
    operands: Range<usize>,
    position: Option<Position>,
}

impl Line {
    /// Does it get its operands after all nodes exist? Every cycle passes such a node.
    fn is_deferred(&self) -> bool {
        self.op.is(OpFlags::RESIZABLE) && self.op != Op::Sync
    }
}

#[derive(Clone, Copy)]
enum State {
    Undefined,
    /// Its line, which has this index among the waiting ones, names a node further on.
    Waiting(usize),
    /// So it does, and its operands are being made.
    Open(usize),
    Made(Node),
}

#[derive(Clone, Copy)]
struct Name {
    state: State,
    /// Where it is defined, or until then where it was first mentioned.
    at: usize,
}

/// The names of the nodes and blocks.
#[derive(Default)]
struct Names<'t> {
    all: Vec<Name>,
    /// One more than the id of each name like `n12`, by its number.
    numbered: Vec<u32>,
    others: Map<Ident<'t>, Id>,
}

impl<'t> Names<'t> {
    /// Parses a name.
    #[inline(always)]
    fn mention(&mut self, s: &mut Scanner<'t>) -> Parsed<Id> {
        let at = s.at;
        let fresh = self.all.len();
        let id = match take_numbered(s, self.numbered.len()) {
            Some(number) => self.id_of_number(number, fresh),
            None => self.id_of_name(s.name()?, fresh),
        };
        if id == fresh {
            self.all.push(Name { state: State::Undefined, at });
        }
        Ok(id)
    }

    #[inline(always)]
    fn id_of_number(&mut self, number: usize, fresh: Id) -> Id {
        if self.numbered[number] == 0 {
            self.numbered[number] = fresh as u32 + 1;
        }
        self.numbered[number] as usize - 1
    }

    fn id_of_name(&mut self, name: Ident<'t>, fresh: Id) -> Id {
        // A name is the same in quotes.
        let mut bare = Scanner::new(&name);
        match take_numbered(&mut bare, self.numbered.len()).filter(|_| name.iter().all(u8::is_ascii_alphanumeric)) {
            Some(number) => self.id_of_number(number, fresh),
            None => *self.others.entry(name).or_insert(fresh),
        }
    }

    fn node(&self, id: Id) -> Option<Node> {
        if let State::Made(n) = self.all[id].state { Some(n) } else { None }
    }
}

/// Takes a name like `n12` whose number is below `bound`, and gives the number.
#[inline(always)]
fn take_numbered(s: &mut Scanner<'_>, bound: usize) -> Option<usize> {
    if s.peek() != b'n' || s.peek_at(1) == b'0' {
        return None;
    }
    let mut ahead = *s;
    ahead.at += 1;
    let number = ahead.small_number().map(|number| number as usize).filter(|&number| number < bound)?;
    *s = ahead;
    Some(number)
}

struct Reader<'t, 'p, 'g, 'e> {
    g: &'g mut Edit<'e>,
    p: Parser<'t, 'p>,
    names: Names<'t>,
    /// The operands of the lines in the next two lists.
    operands: Vec<Operand>,
    waiting: Vec<Line>,
    deferred: Vec<Line>,
    promised: Vec<(Id, Promised)>,
    /// The block that is being read.
    block: Id,
    position: Option<Position>,
    slots: Map<Ident<'t>, Slot>,
}

/// Reads a body of about `length` bytes.
pub(super) fn read(g: &mut Edit<'_>, p: Parser<'_, '_>, length: usize) -> Parsed<()> {
    let lines = length / USUAL_LINE + ANCHORS.len();
    let mut names = Names { all: Vec::with_capacity(lines), numbered: vec![0; lines * 2], ..Names::default() };
    for (name, n) in ANCHORS.into_iter().zip(g.anchors()) {
        names.others.insert(name.as_bytes().into(), names.all.len());
        names.all.push(Name { state: State::Made(n), at: p.s.at });
    }
    g.reserve(length / USUAL_LINE);
    let mut reader = Reader {
        g,
        p,
        names,
        operands: Vec::new(),
        waiting: Vec::new(),
        deferred: Vec::new(),
        promised: Vec::with_capacity(lines / 4),
        block: START_BLOCK,
        position: None,
        slots: Map::default(),
    };
    while !reader.p.s.eat(b'}') {
        if reader.p.s.peek() == b's' && reader.p.keyword("slot") {
            reader.slot()?;
        } else {
            reader.line()?;
        }
    }
    reader.finish()
}

impl Reader<'_, '_, '_, '_> {
    fn finish(mut self) -> Parsed<()> {
        if let Some(name) = self.names.all.iter().find(|name| matches!(name.state, State::Undefined)) {
            let spelt = Scanner::within(self.p.s.text, name.at).name()?;
            return Err(Fault::new(name.at, format!("`{}` is not defined", show(&spelt))));
        }
        for index in 0..self.waiting.len() {
            self.make_after_operands(self.waiting[index].id)?;
        }
        for line in std::mem::take(&mut self.deferred) {
            self.add_operands(&line)?;
        }
        for &(id, promised) in &self.promised {
            if let Some(n) = self.names.node(id) {
                promised.give_to(self.g, n);
            }
        }
        let names = &self.names.all;
        let is_of = |name: &Name, n: Node| matches!(name.state, State::Made(own) if own == n);
        let place = |n| names.iter().find(|name| is_of(name, n)).unwrap_or(&names[START_BLOCK]).at;
        self.g.drop_unreachable();
        // Each node was checked when it was made.
        verify_structure(self.g.view()).map_err(|violation| Fault::of_violation(self.g, &violation, place))?;
        if missing_keep_alives(self.g.view()).is_empty() {
            self.g.vouch();
        }
        Ok(())
    }

    /// Makes the node of a line, and says whether it could: its operands must exist.
    #[inline(always)]
    fn make(&mut self, line: &Line) -> Parsed<bool> {
        let mut inputs: SmallVec<[Node; 8]> = SmallVec::new();
        if !line.is_deferred() {
            for operand in &self.operands[line.operands.clone()] {
                let Some(input) = self.names.node(operand.id) else { return Ok(false) };
                inputs.push(input);
            }
        }
        // A block waits for nothing, so it was made when its line was read.
        self.g.in_block(self.names.node(line.block).unwrap_or(self.g.start_block()));
        self.go_to(line.position);
        let n = self.g.create(line.op, line.mode, &inputs, line.attr);
        let name = &mut self.names.all[line.id];
        name.state = State::Made(n);
        Fault::check_graph(self.g, name.at)?;
        Ok(true)
    }

    fn make_after_operands(&mut self, id: Id) -> Parsed<()> {
        let mut pending = vec![id];
        while let Some(&id) = pending.last() {
            let Name { state, at } = self.names.all[id];
            let (State::Waiting(index) | State::Open(index)) = state else {
                pending.pop();
                continue;
            };
            let line = self.waiting[index].clone();
            if self.make(&line)? {
                continue;
            }
            if matches!(state, State::Open(_)) {
                return Err(Fault::new(at, "this node needs its own value, without a Phi between"));
            }
            self.names.all[id].state = State::Open(index);
            pending.extend(self.operands[line.operands].iter().rev().map(|operand| operand.id));
        }
        Ok(())
    }

    fn add_operands(&mut self, line: &Line) -> Parsed<()> {
        for operand in &self.operands[line.operands.clone()] {
            if let (Some(n), Some(input)) = (self.names.node(line.id), self.names.node(operand.id)) {
                self.g.push_input(n, input);
            }
            Fault::check_graph(self.g, operand.at)?;
        }
        Ok(())
    }

    fn slot(&mut self) -> Parsed<()> {
        let p = &mut self.p;
        let at = p.s.at;
        let name = p.s.name()?;
        let ty = p.ty()?;
        let align = p.alignment()?.unwrap_or(p.cx.layout(ty).align);
        let parameter = p.optional("parameter", |p| p.s.number())?;
        let slot = self.g.add_slot(Local { ty, align, parameter, name: p.text("named")? });
        match self.slots.insert(name, slot) {
            Some(_) => Err(Fault::new(at, "this slot is defined twice")),
            None => Ok(()),
        }
    }

    fn line(&mut self) -> Parsed<()> {
        let at = self.p.s.at;
        let id = self.names.mention(&mut self.p.s)?;
        if self.usual_proj(id, at)? {
            return Ok(());
        }
        let line = self.parse_line(id)?;
        if line.op == Op::Block {
            self.block = line.id;
        }
        let name = &mut self.names.all[line.id];
        let is_anchor = line.id < ANCHORS.len();
        let is_new = match name.state {
            State::Undefined => true,
            // The anchors exist already, and get their operands here.
            State::Made(n) if is_anchor && self.g.op(n) == line.op && line.is_deferred() => {
                !self.deferred.iter().any(|earlier| earlier.id == line.id)
            }
            _ => false,
        };
        if !is_new {
            return Err(Fault::new(at, "this name is defined twice"));
        }
        name.at = at;
        if !is_anchor && !self.make(&line)? {
            self.names.all[line.id].state = State::Waiting(self.waiting.len());
            self.waiting.push(line);
        } else if line.is_deferred() && !line.operands.is_empty() {
            self.deferred.push(line);
        } else {
            self.operands.truncate(line.operands.start);
        }
        Ok(())
    }

    /// Nearly half of all lines are like `n8 = Proj M 0 (n7)`, just after their tuple. This makes the node of such a
    /// line without a [`Line`] between, and says whether it was one.
    #[inline(always)]
    fn usual_proj(&mut self, id: Id, at: usize) -> Parsed<bool> {
        let before = self.p.s;
        if !before.rest().starts_with(b"= Proj ") || !matches!(self.names.all[id].state, State::Undefined) {
            return Ok(false);
        }
        self.p.s.advance("= Proj".len());
        let mode = self.p.mode()?;
        if let Some(number) = self.p.s.small_number()
            && self.p.s.eat(b'(')
            && let tuple = self.names.mention(&mut self.p.s)?
            && let Some(tuple) = self.names.node(tuple)
            && self.p.s.eat(b')')
            && !self.p.is_at_keyword()
        {
            let position = self.optional_position()?;
            self.go_to(position);
            self.names.all[id] = Name { state: State::Made(self.g.new_proj(tuple, number, mode)), at };
            Fault::check_graph(self.g, at)?;
            return Ok(true);
        }
        self.p.s = before;
        Ok(false)
    }

    #[inline(always)]
    fn optional_position(&mut self) -> Parsed<Option<Position>> {
        if self.p.s.eat(b'!') { self.p.position().map(Some) } else { Ok(None) }
    }

    /// Lets the next nodes have this source position.
    #[inline(always)]
    fn go_to(&mut self, position: Option<Position>) {
        if position != self.position {
            self.position = position;
            self.g.set_position(position);
        }
    }

    #[inline(always)]
    fn parse_line(&mut self, id: Id) -> Parsed<Line> {
        let (op, mode) = if self.names.node(id) == Some(self.g.end()) {
            (Op::End, Mode::X)
        } else if self.p.s.eat(b':') {
            (Op::Block, Mode::BB)
        } else {
            self.p.s.expect(b'=')?;
            (self.p.op()?, self.p.mode()?)
        };
        let attr = self.attr(op, mode)?;
        let first = self.operands.len();
        if self.p.s.eat(b'(') {
            let mut is_first = true;
            while self.p.s.next_item(b')', &mut is_first)? {
                let at = self.p.s.at;
                self.operands.push(Operand { id: self.names.mention(&mut self.p.s)?, at });
            }
        }
        if self.p.is_at_keyword() {
            self.promised.push((id, self.p.promised(op)?));
        }
        let position = self.optional_position()?;
        Ok(Line { id, op, mode, attr, block: self.block, operands: first..self.operands.len(), position })
    }

    #[inline(always)]
    fn attr(&mut self, op: Op, mode: Mode) -> Parsed<Attr> {
        let at = self.p.s.at;
        match self.p.cx.op_info(op).attr {
            AttrKind::None => Ok(Attr::None),
            AttrKind::Number => Ok(Attr::Number(self.p.s.number()?)),
            AttrKind::Member if self.p.keyword("slot") => match self.slots.get(&self.p.s.name()?) {
                Some(&slot) => Ok(Attr::Slot(slot)),
                None => Err(Fault::new(at, "this slot is not defined")),
            },
            _ => self.p.attr(op, mode),
        }
    }
}
