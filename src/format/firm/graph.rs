//! The nodes of one `irg` section.

use super::modes::FirmMode;
use super::signatures::{Use, signature};
use super::syntax::{list, string, volatility, word};
use super::tables::Tables;
use super::types::{Id, Member, Shape};
use crate::analysis::verify;
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::ir::{
    Access, Attr, Builtin, Case, Comparison, Conversion, Copying, Edit, Effect, Local, Map, Mode, Node, Op, OpFlags,
    Opaque, Slot, SwitchTable, ops,
};

/// The bit of a relation that says "unordered", which only floats can be.
const UNORDERED: u8 = 8;

/// A node with libFirm's mode for it.
#[derive(Clone, Copy)]
struct Known {
    node: Node,
    mode: FirmMode,
}

/// The number of a node that may be defined further on, and where it is named.
#[derive(Clone, Copy)]
struct Reference {
    id: Id,
    at: usize,
}

impl Reference {
    fn parse(s: &mut Scanner<'_>) -> Parsed<Reference> {
        Ok(Reference { at: s.at, id: s.number()? })
    }
}

/// What a record says beyond its block and operands.
struct Details {
    op: Op,
    mode: FirmMode,
    attr: Attr,
}

struct Reader<'r, 'e> {
    g: &'r mut Edit<'e>,
    s: Scanner<'r>,
    tables: &'r Tables<'r>,
    /// The type that owns the function's slots.
    frame: Id,
    slots: Vec<Slot>,
    nodes: Map<Id, Known>,
    /// The blocks that every graph of ours has from the start, by the numbers that the Anchor gives them.
    anchors: Map<Id, Node>,
    /// The operands of Blocks, Phis and End, which are added when all nodes exist.
    deferred: Vec<(Node, Vec<Reference>)>,
    /// The operands of the record that is being read.
    operands: Vec<Known>,
}

/// Builds a graph from its records, up to the closing brace.
pub(super) fn read(g: &mut Edit<'_>, s: Scanner<'_>, tables: &Tables<'_>, frame: Id) -> Parsed<()> {
    let mut slots = Vec::new();
    for member in tables.types.members_of(tables.types.get(frame)) {
        let ty = tables.types.get(member.ty);
        let Member { name, parameter, .. } = *member;
        slots.push(g.add_slot(Local { name, ty: ty.ours(g.context()), align: ty.layout.align, parameter }));
    }
    let mut reader = Reader {
        g,
        s,
        tables,
        frame,
        slots,
        nodes: Map::default(),
        anchors: Map::default(),
        deferred: Vec::new(),
        operands: Vec::new(),
    };
    while !reader.s.eat(b'}') {
        reader.record()?;
    }
    reader.add_deferred_operands()?;
    g.drop_unreachable();
    verify(g.view()).map_err(|violation| Fault::of_violation(g, &violation, |_| s.at))
}

impl Reader<'_, '_> {
    fn record(&mut self) -> Parsed<()> {
        let start = self.s;
        let kind = self.s.word();
        let id: Id = self.s.number()?;
        let known = match kind {
            b"Anchor" => return self.anchor(),
            b"Start" => Known { node: self.g.start(), mode: FirmMode::plain(Mode::T) },
            b"End" => self.defer_operands(self.g.end(), FirmMode::plain(Mode::X))?,
            b"Block" => self.block(id, Attr::None)?,
            b"BlockL" => {
                let label = self.tables.global(&mut self.s)?;
                self.block(id, Attr::Entity(label))?
            }
            _ => match self.g.context().op_named(&show(kind)) {
                // libFirm has none of these.
                None | Some(Op::DivMod | Op::Opaque | Op::Extract | Op::Insert) => {
                    return Err(start.expected("a kind of node"));
                }
                Some(op) => self.operation(op)?,
            },
        };
        Fault::check_graph(self.g, start.at)?;
        if self.nodes.insert(id, known).is_some() {
            return Err(start.fault("this number is defined twice"));
        }
        Ok(())
    }

    fn anchor(&mut self) -> Parsed<()> {
        let ids: Vec<Id> = list(&mut self.s, Scanner::number)?;
        self.anchors = ids.into_iter().zip([self.g.end_block(), self.g.start_block()]).collect();
        Ok(())
    }

    fn block(&mut self, id: Id, label: Attr) -> Parsed<Known> {
        let block = match self.anchors.get(&id) {
            Some(&block) => block,
            None => self.g.create(Op::Block, Mode::BB, &[], label),
        };
        self.defer_operands(block, FirmMode::plain(Mode::BB))
    }

    fn operation(&mut self, op: Op) -> Parsed<Known> {
        let info = self.g.program().context().op_info(op);
        if !info.flags.contains(OpFlags::LEAF) && op != Op::Proj {
            let block = self.node()?;
            self.g.in_block(block.node);
        }
        self.operands.clear();
        for _ in 0..info.arity {
            let operand = self.node()?;
            self.operands.push(operand);
        }
        let Details { op, mode, attr } = self.details(op)?;
        if op == Op::Phi {
            let phi = self.g.create(op, mode.mode, &[], attr);
            return self.defer_operands(phi, mode);
        }
        if info.flags.contains(OpFlags::VARIADIC) {
            for reference in list(&mut self.s, Reference::parse)? {
                self.operands.push(self.resolve(reference)?);
            }
        }
        let inputs: Vec<Node> = self.operands.iter().map(|operand| operand.node).collect();
        Ok(Known { node: self.g.create(op, mode.mode, &inputs, attr), mode })
    }

    /// Parses the number of a node that is defined already.
    fn node(&mut self) -> Parsed<Known> {
        let reference = Reference::parse(&mut self.s)?;
        self.resolve(reference)
    }

    fn resolve(&self, Reference { id, at }: Reference) -> Parsed<Known> {
        self.nodes.get(&id).copied().ok_or_else(|| Fault::new(at, "this node is not defined"))
    }

    /// Parses a list of operands that may be defined further on.
    fn defer_operands(&mut self, node: Node, mode: FirmMode) -> Parsed<Known> {
        self.deferred.push((node, list(&mut self.s, Reference::parse)?));
        Ok(Known { node, mode })
    }

    fn add_deferred_operands(&mut self) -> Parsed<()> {
        for (user, references) in std::mem::take(&mut self.deferred) {
            for reference in references {
                let input = self.resolve(reference)?;
                self.g.push_input(user, input.node);
                Fault::check_graph(self.g, reference.at)?;
            }
        }
        Ok(())
    }

    /// Skips fields that are hints, or that the graph's shape says too: whether a node is pinned or may throw,
    /// whether a Phi belongs to a loop, whether a division is exact, and which way a branch is likely to go.
    fn skip_fields(&mut self, names: &[&str]) -> Parsed<()> {
        for _ in names {
            word(&mut self.s)?;
        }
        Ok(())
    }

    /// Parses what stands between a record's named operands and its list of further ones.
    fn details(&mut self, op: Op) -> Parsed<Details> {
        let tables = self.tables;
        let cx = self.g.program().context();
        let tuple = FirmMode::plain(Mode::T);
        let pointer = FirmMode::plain(cx.target().pointer);
        let first = self.operands.first().map_or(tuple, |operand| operand.mode);
        let pointers = self.operands.iter().filter(|operand| operand.mode.mode.is_pointer()).count();
        let s = &mut self.s;
        let (mode, attr) = match op {
            Op::Const => {
                let (value, mode) = tables.modes.value(s)?;
                (mode, Attr::Value(value))
            }
            Op::Address => (pointer, Attr::Entity(tables.global(s)?)),
            Op::Offset => (tables.modes.mode(s)?, self.field()?),
            Op::Size | Op::Align => (tables.modes.mode(s)?, Attr::Type(tables.types.ty(s)?.ours(cx))),
            Op::Bad | Op::Unknown | Op::Dummy | Op::Bitcast => (tables.modes.mode(s)?, Attr::None),
            Op::Proj => (tables.modes.mode(s)?, Attr::Number(s.number()?)),
            Op::Phi => {
                let mode = tables.modes.mode(s)?;
                self.skip_fields(&["loop"])?;
                (mode, Attr::None)
            }
            Op::Add if pointers > 0 && !first.mode.is_pointer() => (self.operands[ops::Add::RIGHT].mode, Attr::None),
            Op::Sub if pointers == 2 => {
                (FirmMode { signed: true, ..FirmMode::plain(cx.target().offset()) }, Attr::None)
            }
            Op::Mulh => (first, Attr::Signed(first.signed)),
            Op::Shl | Op::Shr | Op::Shrs => (first, Attr::Shift(first.modulus)),
            Op::Conv => {
                let to = tables.modes.mode(s)?;
                (to, Attr::Convert(conversion(first, to)))
            }
            Op::Cmp => (FirmMode::plain(Mode::B), self.relation(first)?),
            Op::Confirm => (first, self.relation(first)?),
            Op::Mux => (self.operands[ops::Mux::IF_TRUE].mode, Attr::None),
            Op::Div | Op::Mod => {
                let signed = tables.modes.mode(s)?.signed;
                self.skip_fields(if op == Op::Div { &["exact", "pinned", "throws"] } else { &["pinned", "throws"] })?;
                (tuple, Attr::Signed(signed))
            }
            Op::Member => (pointer, self.slot_or_field()?),
            Op::Sel => (pointer, self.element_type()?),
            Op::Load => {
                let loaded = tables.modes.mode(s)?;
                (tuple, self.access(loaded.mode)?)
            }
            Op::Store => (tuple, self.access(self.operands[ops::Store::VALUE].mode.mode)?),
            Op::CopyB => {
                let size = tables.types.ty(s)?.layout.size as u32;
                (FirmMode::plain(Mode::M), Attr::Copy(Copying { size, align: 1, volatile: volatility(s)? }))
            }
            Op::Alloc => (tuple, Attr::Number(s.number()?)),
            Op::Call => (tuple, self.call()?),
            Op::Builtin => return self.builtin(),
            Op::ASM => (tuple, self.assembly()?),
            Op::Cond => {
                self.skip_fields(&["prediction"])?;
                (tuple, Attr::None)
            }
            Op::Switch => (tuple, self.switch()?),
            Op::Tuple | Op::Raise => (tuple, Attr::None),
            Op::NoMem | Op::Free | Op::Sync => (FirmMode::plain(Mode::M), Attr::None),
            Op::Jmp | Op::IJmp | Op::Return => (FirmMode::plain(Mode::X), Attr::None),
            _ => (first, Attr::None),
        };
        Ok(Details { op, mode, attr })
    }

    fn relation(&mut self, operands: FirmMode) -> Parsed<Attr> {
        let mut relation: u8 = self.s.number()?;
        if !operands.mode.is_float() {
            relation &= !UNORDERED;
        }
        Ok(Attr::Compare(Comparison::new(relation, operands.signed)))
    }

    fn field(&mut self) -> Parsed<Attr> {
        let member = self.tables.types.member(&mut self.s)?;
        Ok(Attr::Field(self.tables.types.owner_of(member), member.index))
    }

    fn slot_or_field(&mut self) -> Parsed<Attr> {
        let member = self.tables.types.member(&mut self.s)?;
        if member.owner == self.frame {
            return Ok(Attr::Slot(self.slots[member.index as usize]));
        }
        Ok(Attr::Field(self.tables.types.owner_of(member), member.index))
    }

    fn element_type(&mut self) -> Parsed<Attr> {
        let at = self.s.at;
        let Shape::Array(element) = self.tables.types.ty(&mut self.s)?.shape else {
            return Err(Fault::new(at, "mismatched types: this is no array type"));
        };
        Ok(Attr::Type(self.tables.types.get(element).ours(self.g.context())))
    }

    fn access(&mut self, mode: Mode) -> Parsed<Attr> {
        let ty = self.tables.types.ty(&mut self.s)?;
        let volatile = volatility(&mut self.s)?;
        let is_aligned = word(&mut self.s)? == b"align_is_aligned";
        self.skip_fields(&["pinned", "throws"])?;
        let align = if is_aligned { ty.layout.align.min(self.g.context().target().align_of(mode)) } else { 1 };
        Ok(Attr::Access(Access { mode, align, volatile }))
    }

    fn call(&mut self) -> Parsed<Attr> {
        let program = self.g.program();
        let cx = program.context();
        let callee = self.g.addressed(self.operands[ops::Call::CALLEE].node);
        let declared = callee.and_then(|callee| program[callee].signature());
        let fixed = declared.and_then(|declared| cx[declared].fixed);
        let at = self.s.at;
        let ty = self.tables.types.ty(&mut self.s)?;
        let signature = signature(cx, &self.tables.types, ty, Use::Call { fixed }, at)?;
        self.skip_fields(&["pinned", "throws"])?;
        Ok(Attr::Call(cx.signature(&signature)))
    }

    /// A builtin that we do not model is carried as an ASM node of its name, which nothing can run or write.
    fn builtin(&mut self) -> Parsed<Details> {
        let name = self.s.known_word("a builtin", |word| word.strip_prefix(b"ir_bk_"))?;
        self.tables.types.ty(&mut self.s)?;
        self.skip_fields(&["pinned"])?;
        let mode = FirmMode::plain(Mode::T);
        Ok(match Builtin::ALL.iter().find(|builtin| builtin.name().as_bytes() == name) {
            Some(&builtin) => Details { op: Op::Builtin, mode, attr: Attr::Builtin(builtin) },
            None => Details { op: Op::ASM, mode, attr: self.opaque(name) },
        })
    }

    fn assembly(&mut self) -> Parsed<Attr> {
        let text = string(&mut self.s)?;
        let token = |s: &mut Scanner<'_>| if s.peek() == b'"' { string(s) } else { word(s).map(<[u8]>::to_vec) };
        let _constraints = list(&mut self.s, token)?;
        let _clobbers = list(&mut self.s, token)?;
        self.skip_fields(&["pinned", "throws"])?;
        Ok(self.opaque(&text))
    }

    fn opaque(&self, text: &[u8]) -> Attr {
        Attr::Opaque(Opaque::new(self.g.context().text(text), Effect::Any))
    }

    fn switch(&mut self) -> Parsed<Attr> {
        let at = self.s.at;
        let _ways: u32 = self.s.number()?;
        let count: u32 = self.s.number()?;
        let mut cases = Vec::new();
        for _ in 0..count {
            let proj = self.s.number()?;
            let (low, _) = self.tables.modes.value(&mut self.s)?;
            let (high, _) = self.tables.modes.value(&mut self.s)?;
            if low.bits() <= high.bits() {
                cases.push(Case { low: low.bits(), high: high.bits(), proj });
            } else {
                // Our ranges are unsigned, so one that crosses zero is two.
                cases.push(Case { low: low.bits(), high: (low | -1).bits(), proj });
                cases.push(Case { low: 0, high: high.bits(), proj });
            }
        }
        let table = SwitchTable::new(cases).ok_or_else(|| Fault::new(at, "the cases of this Switch overlap"))?;
        Ok(Attr::Switch(self.g.context().table(&table)))
    }
}

/// In libFirm the modes say how a Conv converts.
fn conversion(from: FirmMode, to: FirmMode) -> Conversion {
    let signed = if from.mode.is_float() {
        to.signed
    } else {
        // The sign of an integer matters only if it gets wider, or becomes a float.
        from.signed && (to.mode.is_float() || from.mode.bits() < to.mode.bits())
    };
    Conversion { signed, saturating: from.saturates && to.mode.is_int() }
}
