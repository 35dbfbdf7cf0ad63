//! Writing one function: its frame, its blocks, and how values are named.

use super::module::function_head;
use super::printer::{LabelName, Print, Printer, Results, put};
use crate::analysis::{Analyses, Cfg, Pointer};
use crate::format::llvm::{HOLE, LABEL_HOLE};
use crate::ir::{Attr, Comparison, Effect, Entity, Graph, Mode, Node, NodeSet, Op, Text, Value, View, proj};
use crate::{Error, Result};

/// The name of a node's own value, or with a suffix that of a step on the way to it.
#[derive(Clone, Copy)]
pub(super) struct Own(pub Node, pub &'static str);

impl Print for Own {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        put!(*p, "%n", self.0.index() as u32);
        if !self.1.is_empty() {
            self.1.print(p);
        }
    }
}

/// The address of a global plus a constant, which is spelt wherever it is used.
#[inline]
pub(super) fn constant_address(g: &Graph, mut n: Node) -> Option<(Entity, i64)> {
    let mut offset = 0i64;
    for _ in 0..4 {
        let (from, distance) = Pointer::step(g, n)?;
        (n, offset) = (from, offset.wrapping_add(distance?));
        if let Some(entity) = g.addressed(n) {
            return Some((entity, offset));
        }
    }
    None
}

/// The value of a node, as an operand.
#[derive(Clone, Copy)]
pub(super) struct Use<'g>(pub &'g Graph, pub Node);

impl Print for Use<'_> {
    fn print(self, p: &mut Printer<'_>) {
        let Use(g, n) = self;
        match g.op(n) {
            Op::Proj => {
                let (source, number) = (g.producer(n), g.proj_number(n).unwrap_or(0));
                match g.op(source) {
                    Op::Start => put!(*p, "%a", number),
                    Op::Call if g.call_signature(source).is_some_and(|call| call.results.len() > 1) => {
                        Own(n, "").print(p)
                    }
                    Op::Tuple => Own(n, "").print(p),
                    Op::Bad => Value::zero(g.mode(n)).print(p),
                    Op::DivMod | Op::Builtin if number == proj::SECOND => Own(source, ".second").print(p),
                    _ => Own(source, "").print(p),
                }
            }
            Op::Const | Op::Unknown | Op::Bad | Op::Offset | Op::Size | Op::Align => {
                g.evaluate(n, &[]).unwrap_or(Value::zero(g.mode(n))).print(p);
            }
            Op::Address => g.addressed(n).into_iter().for_each(|entity| entity.print(p)),
            Op::Member if let Some(slot) = g.slot(n) => put!(*p, "%s", slot.index()),
            Op::Add | Op::Member | Op::Sel if let Some(address) = constant_address(g, n) => address.print(p),
            Op::Opaque
                if let Attr::Opaque(opaque) = g.attr(n)
                    && opaque.effect == Effect::Constant =>
            {
                fill(p, g, opaque.text, g.inputs(n), |_, _| {});
            }
            _ => Own(n, "").print(p),
        }
    }
}

/// The type and the value of a node.
#[derive(Clone, Copy)]
pub(super) struct Typed<'g>(pub &'g Graph, pub Node);

impl Print for Typed<'_> {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        put!(*p, self.0.mode(self.1), " ", Use(self.0, self.1));
    }
}

/// Prints carried text, with the operands in its holes. `successor` prints successor `k`.
pub(super) fn fill(
    p: &mut Printer<'_>,
    g: &Graph,
    text: Text,
    operands: &[Node],
    successor: impl Fn(&mut Printer<'_>, u32),
) {
    let (mut operands, mut successors) = (operands.iter(), 0..);
    for &byte in &p.cx[text] {
        match byte {
            HOLE => operands.next().into_iter().for_each(|&operand| Use(g, operand).print(p)),
            LABEL_HOLE => successors.next().into_iter().for_each(|k| successor(p, k)),
            _ => p.out.push(byte),
        }
    }
}

/// The name of a block.
#[derive(Clone, Copy)]
struct BlockName<'g>(&'g Graph, Node);

impl Print for BlockName<'_> {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        match self.0.label(self.1) {
            Some(label) => LabelName(b'%', label).print(p),
            None => Own(self.1, "").print(p),
        }
    }
}

/// Does this edge get a block of its own? LLVM's Phis name blocks where ours name edges, and one block may have many
/// edges to another.
#[inline]
fn has_own_block(g: &Graph, edge: Node, target: Node) -> bool {
    let is_shared = g.op(edge) == Op::Proj && {
        let branch = g.input(edge, 0);
        let rejoins = |other: Node| other != edge && g.target(other).is_some_and(|other| other.0 == target);
        g.op(branch) == Op::Switch || g.op(branch) == Op::Cond && g.users(branch).any(rejoins)
    };
    is_shared && g.phis(target).any(|phi| g.mode(phi) != Mode::M)
}

/// The block to which a control edge jumps.
#[derive(Clone, Copy)]
pub(super) struct Destination<'g>(pub &'g Graph, pub Option<Node>);

impl Print for Destination<'_> {
    #[inline]
    fn print(self, p: &mut Printer<'_>) {
        let Destination(g, edge) = self;
        match edge.and_then(|edge| Some((edge, g.target(edge)?.0))) {
            Some((edge, target)) if has_own_block(g, edge, target) => Own(edge, "").print(p),
            Some((_, target)) => BlockName(g, target).print(p),
            None => "%nowhere".print(p),
        }
    }
}

pub(super) struct FunctionWriter<'w, 'p> {
    pub p: &'w mut Printer<'p>,
    pub g: &'p Graph,
    pub view: View<'p>,
    /// Further allocas for the entry block.
    pub temporaries: String,
    /// The personality that a landing pad names.
    pub personality: Option<Node>,
}

pub(super) fn write<'p>(p: &mut Printer<'p>, view: View<'p>, labels: &[Entity]) -> Result<()> {
    view.prefetch();
    let (g, cfg) = (view.graph(), view.cfg());
    "\n".print(p);
    function_head(p, "define", g.entity(), g.signature());
    let head_end = p.out.len();
    put!(*p, " {\nn", g.start_block().index(), ":\n");
    let entry = p.out.len();
    let mut writer = FunctionWriter { p, g, view, temporaries: String::new(), personality: None };
    writer.frame()?;

    let (mut placed, mut nodes) = (NodeSet::new(g), Vec::new());
    for &block in cfg.blocks().iter().filter(|&&block| block != g.end_block()) {
        nodes.clear();
        g.order_block(block, &mut placed, &mut nodes);
        writer.block(block, &nodes, &cfg)?;
    }
    // LLVM wants every address-taken block, even one that cannot run.
    if !labels.is_empty() {
        let written: crate::ir::Set<Entity> = cfg.blocks().iter().filter_map(|&block| g.label(block)).collect();
        for &label in labels.iter().filter(|label| !written.contains(*label)) {
            writer.begin(LabelName(b'%', label));
            "  unreachable\n".print(writer.p);
        }
    }
    "}\n".print(writer.p);

    let FunctionWriter { p, temporaries, personality, .. } = writer;
    if !temporaries.is_empty() {
        p.out.splice(entry..entry, temporaries.bytes());
    }
    if let Some(personality) = personality {
        let text = format!(" personality {}", p.spell(Typed(g, personality)));
        p.out.splice(head_end..head_end, text.bytes());
    }
    Ok(())
}

impl FunctionWriter<'_, '_> {
    #[cold]
    pub fn unwritable(&self, n: Node, why: &str) -> Error {
        let (function, node) = (self.view.name(), self.view.describe(n));
        Error::Unwritable(format!("function `{function}`: {n} {node} cannot be written as LLVM: {why}"))
    }

    /// Writes an alloca for each slot that is used, and fills those that hold arguments.
    fn frame(&mut self) -> Result<()> {
        let g = self.g;
        let mut is_used = vec![false; g.slots().len()];
        for user in g.frame_users() {
            is_used[g.slot(user).ok_or_else(|| self.unwritable(user, "it uses the bare frame pointer"))?.index()] =
                true;
        }
        for slot in g.slots().filter(|slot| is_used[slot.index()]) {
            let local = g.local(slot);
            put!(*self.p, "  %s", slot.index(), " = alloca ", local.ty, ", align ", local.align, "\n");
            let Some((index, param)) = local.parameter.and_then(|i| Some((i, g.signature().params.get(i as usize)?)))
            else {
                continue;
            };
            let mut value = format!("{} %a{index}", self.p.spell(param.mode));
            if let Some(layout) = param.by_value {
                put!(
                    *self.p,
                    "  %s",
                    slot.index(),
                    ".in = load [",
                    layout.size,
                    " x i8], ",
                    value.as_str(),
                    ", align 1\n"
                );
                value = format!("[{} x i8] %s{}.in", layout.size, slot.index());
            }
            put!(*self.p, "  store ", value.as_str(), ", ptr %s", slot.index(), ", align 1\n");
        }
        Ok(())
    }

    /// Starts the block of this name.
    #[inline]
    fn begin(&mut self, name: impl Print) {
        let sigil = self.p.out.len();
        put!(*self.p, name, ":\n");
        self.p.out[sigil] = b'\n';
    }

    fn block(&mut self, block: Node, nodes: &[Node], cfg: &Cfg) -> Result<()> {
        let g = self.g;
        if block != g.start_block() {
            self.begin(BlockName(g, block));
        }
        let (phis, others) = nodes.split_at(nodes.iter().take_while(|&&n| g.op(n) == Op::Phi).count());
        for &phi in phis.iter().filter(|&&phi| g.mode(phi) != Mode::M) {
            put!(*self.p, "  ", Own(phi, ""), " = phi ", g.mode(phi), " ");
            let edges = g.inputs(block).iter().zip(g.inputs(phi));
            let taken = edges.filter(|&(&edge, _)| g.op(edge) != Op::Bad && cfg.is_reachable(g.block(edge)));
            self.p.list(taken, |p, (&edge, &value)| match has_own_block(g, edge, block) {
                true => put!(*p, "[ ", Use(g, value), ", ", Own(edge, ""), " ]"),
                false => put!(*p, "[ ", Use(g, value), ", ", BlockName(g, g.block(edge)), " ]"),
            });
            "\n".print(self.p);
        }
        let may_be_pad = g.inputs(block).first().is_some_and(|&edge| g.proj_number(edge) == Some(proj::UNWIND));
        let pad = may_be_pad.then(|| others.iter().find(|&&n| g.op(n) == Op::LandingPad)).flatten();
        pad.into_iter().chain(others.iter().filter(|&n| Some(n) != pad)).try_for_each(|&n| self.node(n))?;
        if g.terminator(block).is_none() {
            "  unreachable\n".print(self.p);
        }
        for successor in cfg.successors(block).iter().filter(|way| has_own_block(g, way.edge, way.block)) {
            self.begin(Own(successor.edge, ""));
            put!(*self.p, "  br label ", BlockName(g, successor.block), "\n");
        }
        Ok(())
    }

    /// Writes a Jmp, Cond, Switch, IJmp or Return.
    pub fn terminator(&mut self, n: Node) {
        let (g, p) = (self.g, &mut *self.p);
        match (g.op(n), g.inputs(n)) {
            (Op::Cond, &[selector]) => {
                let (yes, no) = (Destination(g, g.proj(n, proj::TRUE)), Destination(g, g.proj(n, proj::FALSE)));
                put!(*p, "  br i1 ", Use(g, selector), ", label ", yes, ", label ", no);
            }
            (Op::Switch, &[selector]) => self.switch(n, selector),
            (Op::IJmp, &[target]) => {
                put!(*p, "  indirectbr ", Typed(g, target), ", [");
                let mut targets: Vec<Node> = g.users(n).filter(|&user| g.op(user) == Op::Block).collect();
                targets.sort_unstable();
                p.list(targets, |p, target| put!(*p, "label ", BlockName(g, target)));
                "]".print(p);
            }
            (Op::Return, &[_, ref values @ ..]) => {
                let results = Results(&g.signature().results);
                match (values, results.0) {
                    ([], _) => "  ret void".print(p),
                    (&[value], [result]) if result.by_value.is_none() => put!(*p, "  ret ", Typed(g, value)),
                    (&[object], _) => {
                        put!(*p, "  ", Own(n, ""), " = load ", results, ", ", Typed(g, object), ", align 1\n");
                        put!(*p, "  ret ", results, " ", Own(n, ""));
                    }
                    _ => {
                        let mut so_far = "zeroinitializer".to_owned();
                        for (index, &value) in values.iter().enumerate() {
                            put!(*p, "  ", Own(n, "."), index, " = insertvalue ", results, " ", so_far.as_str());
                            put!(*p, ", ", Typed(g, value), ", ", index, "\n");
                            so_far = format!("%n{}.{index}", n.index());
                        }
                        put!(*p, "  ret ", results, " ", so_far.as_str());
                    }
                }
            }
            _ => put!(*p, "  br label ", Destination(g, Some(n))),
        }
        "\n".print(self.p);
    }

    fn switch(&mut self, n: Node, selector: Node) {
        let (g, p, mode) = (self.g, &mut *self.p, self.g.mode(selector));
        let cases = g.table(n).map_or(&[][..], |table| table.cases());
        let edges: crate::ir::Map<u32, Node> =
            g.users(n).filter_map(|edge| Some((g.proj_number(edge)?, edge))).collect();
        let (value, way) = (|bits| Value::from_bits(mode, bits), |number| Destination(g, edges.get(&number).copied()));
        // LLVM has no ranges, so each is first mapped to its lowest value.
        let mut chosen = p.spell(Use(g, selector));
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.low < case.high) {
            let step = format!("%n{}.{index}", n.index());
            let step = step.as_str();
            put!(*p, "  ", step, ".from = sub ", Typed(g, selector), ", ", value(case.low), "\n");
            put!(*p, "  ", step, ".in = icmp ule ", mode, " ", step, ".from, ", value(case.high - case.low), "\n");
            put!(
                *p,
                "  ",
                step,
                " = select i1 ",
                step,
                ".in, ",
                mode,
                " ",
                value(case.low),
                ", ",
                mode,
                " ",
                chosen.as_str(),
                "\n"
            );
            chosen = step.to_owned();
        }
        put!(*p, "  switch ", mode, " ", chosen.as_str(), ", label ", way(proj::DEFAULT), " [\n");
        for case in cases {
            put!(*p, "    ", mode, " ", value(case.low), ", label ", way(case.proj), "\n");
        }
        "  ]".print(p);
    }
}

/// The instruction and predicate for a comparison; `None` if integers always or never satisfy it.
pub(super) fn predicate(comparison: Comparison, mode: Mode) -> Option<(&'static str, &'static str)> {
    const FLOAT: [&str; 16] = [
        "false", "oeq", "olt", "ole", "ogt", "oge", "one", "ord", "uno", "ueq", "ult", "ule", "ugt", "uge", "une",
        "true",
    ];
    const UNSIGNED: [&str; 6] = ["eq", "ult", "ule", "ugt", "uge", "ne"];
    const SIGNED: [&str; 6] = ["eq", "slt", "sle", "sgt", "sge", "ne"];
    let relation = usize::from(comparison.relation());
    match mode.is_float() {
        true => Some(("fcmp ", FLOAT[relation])),
        false => {
            Some(("icmp ", if comparison.is_signed() { SIGNED } else { UNSIGNED }.get((relation & 7).checked_sub(1)?)?))
        }
    }
}
