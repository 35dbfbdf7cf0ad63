//! The nodes of one `irg` section.

use smallvec::SmallVec;

use super::records::{FirmMode, Tables};
use super::{list, string};
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::ir::{
    Access, Attr, Builtin, Case, Comparison, Conversion, Copying, Edit, Effect, Local, Map, Mode, Node, Op, Opaque,
    Slot, SwitchTable, Text,
};

/// A node with libFirm's mode for it.
type Known = (Node, FirmMode);

/// The number of a node that may be defined further on, and where it is named.
type Reference = (u64, usize);

struct Reader<'r, 'e, 't> {
    g: &'r mut Edit<'e>,
    s: Scanner<'t>,
    tables: &'r Tables,
    frame: u64,
    slots: Vec<Slot>,
    nodes: Map<u64, Known>,
    /// The numbers of the end block and the start block.
    anchors: Vec<u64>,
    /// The operands of Blocks, Phis and End.
    deferred: Vec<(Node, Vec<Reference>)>,
    inputs: SmallVec<[Node; 4]>,
    /// The modes of those operands.
    modes: SmallVec<[FirmMode; 4]>,
}

pub(super) fn read(g: &mut Edit<'_>, s: Scanner<'_>, tables: &Tables, frame: u64) -> Parsed<()> {
    let (start, members) = (s.at, tables.types.get(&frame).map_or(&[][..], |frame| &frame.members));
    let local = |member: &u64| {
        let (member, cx) = (&tables.members[member], g.context());
        let ty = &tables.types[&member.ty];
        g.add_slot(Local {
            name: member.name,
            ty: Tables::our_type(cx, ty),
            align: ty.layout.align,
            parameter: member.parameter,
        })
    };
    let slots = members.iter().map(local).collect();
    let (nodes, anchors, deferred, inputs, modes) = Default::default();
    let mut reader = Reader { g, s, tables, frame, slots, nodes, anchors, deferred, inputs, modes };
    while !reader.s.eat(b'}') {
        reader.record()?;
    }
    for (user, references) in std::mem::take(&mut reader.deferred) {
        for reference in references {
            let input = reader.node(reference)?.0;
            reader.g.push_input(user, input);
            Fault::check_graph(reader.g, reference.1)?;
        }
    }
    Fault::check_whole_graph(g, |_| start)
}

fn reference(s: &mut Scanner<'_>) -> Parsed<Reference> {
    let at = s.at;
    Ok((s.number()?, at))
}

impl Reader<'_, '_, '_> {
    fn node(&self, (number, at): Reference) -> Parsed<Known> {
        self.nodes.get(&number).copied().ok_or_else(|| Fault::new(at, "this node is not defined"))
    }

    fn add_operand(&mut self, reference: Reference) -> Parsed<()> {
        let (n, mode) = self.node(reference)?;
        self.inputs.push(n);
        self.modes.push(mode);
        Ok(())
    }

    fn operands(&mut self, count: usize) -> Parsed<()> {
        (0..count).try_for_each(|_| reference(&mut self.s).and_then(|reference| self.add_operand(reference)))
    }

    fn operand_list(&mut self) -> Parsed<()> {
        list(&mut self.s, reference)?.into_iter().try_for_each(|reference| self.add_operand(reference))
    }

    fn skip_words(&mut self, count: usize) -> Parsed<()> {
        (0..count).try_for_each(|_| self.s.known_word("a word", |word| word.first().map(drop)))
    }

    fn is_volatile(&mut self) -> Parsed<bool> {
        self.s
            .known_word("a volatility", |word| word.starts_with(b"volatility_").then(|| word.ends_with(b"is_volatile")))
    }

    fn record(&mut self) -> Parsed<()> {
        let before = self.s;
        let (kind, number) = (self.s.word(), self.s.number::<u64>()?);
        let n = match kind {
            b"Anchor" => return list(&mut self.s, Scanner::number).map(|anchors| self.anchors = anchors),
            b"Start" => (self.g.start(), FirmMode::plain(Mode::T)),
            b"End" | b"Block" | b"BlockL" => {
                let label = if kind == b"BlockL" { Attr::Entity(self.tables.global(&mut self.s)?) } else { Attr::None };
                let n = match self.anchors.iter().position(|&anchor| anchor == number) {
                    _ if kind == b"End" => self.g.end(),
                    Some(0) => self.g.end_block(),
                    Some(1) => self.g.start_block(),
                    _ => self.g.create(Op::Block, Mode::BB, &[], label),
                };
                self.deferred.push((n, list(&mut self.s, reference)?));
                (n, FirmMode::plain(Mode::BB))
            }
            _ => {
                let op = self
                    .g
                    .context()
                    .op_named(&show(kind))
                    .filter(|op| !matches!(*op, Op::DivMod | Op::Opaque | Op::Extract | Op::Insert));
                self.operation(op.ok_or_else(|| before.expected("a kind of node"))?)?
            }
        };
        Fault::check_graph(self.g, before.at)?;
        self.nodes.insert(number, n).map_or(Ok(()), |_| Err(before.fault("this number is defined twice")))
    }

    fn operation(&mut self, mut op: Op) -> Parsed<Known> {
        let info = self.g.program().context().op_info(op);
        if !info.flags.contains(crate::ir::OpFlags::LEAF) && op != Op::Proj {
            let block = reference(&mut self.s).and_then(|block| self.node(block))?.0;
            self.g.in_block(block);
        }
        self.inputs.clear();
        self.modes.clear();
        self.operands(info.arity)?;
        let (mode, attr) = self.details(&mut op)?;
        let n = self.g.create(op, mode.mode.unwrap_or(Mode::T), &self.inputs, attr);
        if op == Op::Phi {
            self.deferred.push((n, list(&mut self.s, reference)?));
        }
        Ok((n, mode))
    }

    /// Parses what follows the operands.
    fn details(&mut self, op: &mut Op) -> Parsed<(FirmMode, Attr)> {
        let (tables, cx, at) = (self.tables, self.g.program().context(), self.s.at);
        let [tuple, memory, control, pointer] = [Mode::T, Mode::M, Mode::X, cx.target().pointer].map(FirmMode::plain);
        let first = self.modes.first().copied().unwrap_or(tuple);
        let is_pointer = |mode: &FirmMode| mode.mode.is_some_and(Mode::is_pointer);
        let field = |member: &super::records::Member| {
            tables.compounds.get(&member.owner).map_or(Attr::None, |&owner| Attr::Field(owner, member.index))
        };
        Ok(match *op {
            Op::Const => tables.value(&mut self.s).map(|(value, mode)| (mode, Attr::Value(value)))?,
            Op::Address => (pointer, Attr::Entity(tables.global(&mut self.s)?)),
            Op::Offset => (tables.mode(&mut self.s)?.1, field(tables.member(&mut self.s)?)),
            Op::Size | Op::Align => {
                (tables.mode(&mut self.s)?.1, Attr::Type(Tables::our_type(cx, tables.ty(&mut self.s)?)))
            }
            Op::Bad | Op::Unknown | Op::Dummy | Op::Bitcast => (tables.mode(&mut self.s)?.1, Attr::None),
            Op::Proj => (tables.mode(&mut self.s)?.1, Attr::Number(self.s.number()?)),
            Op::Phi => (tables.mode(&mut self.s)?.1, self.skip_words(1).map(|()| Attr::None)?),
            Op::Add => (self.modes.iter().copied().find(is_pointer).unwrap_or(first), Attr::None),
            Op::Sub if self.modes.iter().all(is_pointer) => {
                (FirmMode { signed: true, ..FirmMode::plain(cx.target().offset()) }, Attr::None)
            }
            Op::Mulh => (first, Attr::Signed(first.signed)),
            Op::Shl | Op::Shr | Op::Shrs => (first, Attr::Shift(first.modulus)),
            Op::Conv => {
                let ((to, mode), from) = (tables.mode(&mut self.s)?, first.mode.unwrap_or(Mode::T));
                let signed = if from.is_float() {
                    mode.signed
                } else {
                    first.signed && (to.is_float() || from.bits() < to.bits())
                };
                (mode, Attr::Convert(Conversion { signed, saturating: first.saturates && to.is_int() }))
            }
            Op::Cmp | Op::Confirm => {
                let relation = self.s.number::<u8>()? & if first.mode.is_some_and(Mode::is_float) { 15 } else { 7 };
                (
                    if *op == Op::Cmp { FirmMode::plain(Mode::B) } else { first },
                    Attr::Compare(Comparison::new(relation, first.signed)),
                )
            }
            Op::Mux => (self.modes[2], Attr::None),
            Op::Div | Op::Mod => {
                let signed = tables.mode(&mut self.s)?.1.signed;
                (tuple, self.skip_words(if *op == Op::Div { 3 } else { 2 }).map(|()| Attr::Signed(signed))?)
            }
            Op::Member => match tables.member(&mut self.s)? {
                member if member.owner == self.frame => (pointer, Attr::Slot(self.slots[member.index as usize])),
                member => (pointer, field(member)),
            },
            Op::Sel => match tables.ty(&mut self.s)?.shape {
                super::records::Shape::Array(element) => {
                    (pointer, Attr::Type(Tables::our_type(cx, &tables.types[&element])))
                }
                _ => return Err(Fault::new(at, "mismatched types: this is no array type")),
            },
            Op::Load | Op::Store => {
                let mode = if *op == Op::Load { tables.mode(&mut self.s)?.0 } else { self.g.mode(self.inputs[2]) };
                let (align, volatile) =
                    (tables.ty(&mut self.s)?.layout.align.min(cx.target().align_of(mode)), self.is_volatile()?);
                let align = if self.s.word() == b"align_is_aligned" { align } else { 1 };
                (tuple, self.skip_words(2).map(|()| Attr::Access(Access { mode, align, volatile }))?)
            }
            Op::CopyB => {
                let layout = tables.ty(&mut self.s)?.layout;
                (memory, Attr::Copy(Copying { size: layout.size as u32, align: 1, volatile: self.is_volatile()? }))
            }
            Op::Alloc => (tuple, Attr::Number(self.s.number()?)),
            Op::Call => {
                let declared =
                    self.g.addressed(self.inputs[1]).and_then(|callee| cx[self.g.program()[callee].signature()?].fixed);
                let signature = tables.signature(cx, tables.ty(&mut self.s)?, declared, at)?;
                self.skip_words(2).and_then(|()| self.operand_list())?;
                (tuple, Attr::Call(cx.signature(&signature)))
            }
            Op::Builtin => (tuple, self.builtin(op)?),
            Op::ASM => (tuple, self.assembly()?),
            Op::Sync => (memory, self.operand_list().map(|()| Attr::None)?),
            Op::Tuple => (tuple, self.operand_list().map(|()| Attr::None)?),
            Op::Return => (control, self.operand_list().map(|()| Attr::None)?),
            Op::Cond => (tuple, self.skip_words(1).map(|()| Attr::None)?),
            Op::Switch => (tuple, self.switch()?),
            Op::NoMem | Op::Free => (memory, Attr::None),
            Op::Jmp | Op::IJmp => (control, Attr::None),
            Op::Raise => (tuple, Attr::None),
            _ => (first, Attr::None),
        })
    }

    /// A builtin that we do not model is carried as an ASM node of its name, which nothing can run or write.
    fn builtin(&mut self, op: &mut Op) -> Parsed<Attr> {
        let name = self.s.known_word("a builtin", |word| word.strip_prefix(b"ir_bk_"))?;
        self.tables.ty(&mut self.s)?;
        self.skip_words(1).and_then(|()| self.operand_list())?;
        Ok(Builtin::ALL
            .iter()
            .find(|builtin| builtin.name().as_bytes() == name)
            .map(|&builtin| Attr::Builtin(builtin))
            .unwrap_or_else(|| {
                *op = Op::ASM;
                Attr::Opaque(Opaque::new(self.g.context().text(name), Effect::Any))
            }))
    }

    fn assembly(&mut self) -> Parsed<Attr> {
        let text: Text = self.g.context().text(string(&mut self.s)?);
        for _ in ["constraints", "clobbers"] {
            list(&mut self.s, |s| {
                if s.peek() == b'"' {
                    string(s).map(drop)
                } else {
                    s.known_word("a word", |word| word.first().map(drop))
                }
            })?;
        }
        self.skip_words(2).and_then(|()| self.operand_list())?;
        Ok(Attr::Opaque(Opaque::new(text, Effect::Any)))
    }

    fn switch(&mut self) -> Parsed<Attr> {
        let (at, _, count) = (self.s.at, self.s.number::<u32>()?, self.s.number::<u32>()?);
        let mut cases = Vec::new();
        for _ in 0..count {
            let (proj, low, high) =
                (self.s.number()?, self.tables.value(&mut self.s)?.0, self.tables.value(&mut self.s)?.0);
            // Our ranges are unsigned, so one that crosses zero is two.
            match low.bits() > high.bits() {
                true => cases.extend([
                    Case { low: low.bits(), high: (low | -1).bits(), proj },
                    Case { low: 0, high: high.bits(), proj },
                ]),
                false => cases.push(Case { low: low.bits(), high: high.bits(), proj }),
            }
        }
        let table = SwitchTable::new(cases).ok_or_else(|| Fault::new(at, "the cases of this Switch overlap"))?;
        Ok(Attr::Switch(self.g.context().table(&table)))
    }
}
