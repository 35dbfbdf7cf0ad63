//! How values and blocks are named.

use super::printer::{ConstantAddress, Hole, LabelName, Print, Printer, put};
use crate::analysis::Pointer;
use crate::ir::{Effect, Graph, Mode, Node, Op, OpFlags, Value, ops, proj};

/// The name of a node's own value, or with a suffix that of a step on the way to it.
#[derive(Clone, Copy)]
pub(super) struct Own {
    node: Node,
    suffix: &'static str,
}

/// The name of the value that a node computes.
pub(super) fn own(node: Node) -> Own {
    Own { node, suffix: "" }
}

/// The name of a value on the way there.
pub(super) fn step(node: Node, suffix: &'static str) -> Own {
    Own { node, suffix }
}

impl Print for Own {
    #[inline(always)]
    fn print(self, p: &mut Printer<'_>) {
        print_name(p, self.node);
        if !self.suffix.is_empty() {
            put!(p, self.suffix);
        }
    }
}

#[inline(never)]
fn print_name(p: &mut Printer<'_>, n: Node) {
    put!(p, "%n", n.index());
}

/// The address of a global plus a constant, which is spelt wherever it is used.
#[inline]
pub(super) fn constant_address(g: &Graph, n: Node) -> Option<ConstantAddress> {
    // Most addresses start at a value, and that shows without working out any distance.
    let may_be_constant = |n: Node| g.op(n).is(OpFlags::MOVES_POINTER | OpFlags::LEAF);
    if !g.inputs(n).iter().all(|&input| may_be_constant(input)) {
        return None;
    }
    follow_steps(g, n)
}

fn follow_steps(g: &Graph, mut n: Node) -> Option<ConstantAddress> {
    const MOST_STEPS: usize = 4;
    let mut offset = 0i64;
    for _ in 0..MOST_STEPS {
        let (from, distance) = Pointer::step(g, n)?;
        offset = offset.wrapping_add(distance?);
        if let Some(entity) = g.addressed(from) {
            return Some(ConstantAddress { entity, offset });
        }
        n = from;
    }
    None
}

/// The value of a node, as an operand.
#[derive(Clone, Copy)]
pub(super) struct Use<'g>(pub &'g Graph, pub Node);

impl Print for Use<'_> {
    #[inline(never)]
    fn print(self, p: &mut Printer<'_>) {
        let Use(g, n) = self;
        match g.op(n) {
            Op::Proj if g.op(g.input(n, 0)) == Op::Load => put!(p, own(g.input(n, 0))),
            Op::Phi | Op::Cmp | Op::Conv => put!(p, own(n)),
            _ => print_other_use(p, g, n),
        }
    }
}

#[inline(never)]
fn print_other_use(p: &mut Printer<'_>, g: &Graph, n: Node) {
    match g.op(n) {
        Op::Proj => projection(p, g, n),
        Op::Const if let Some(value) = g.value(n) => put!(p, value),
        Op::Unknown | Op::Bad | Op::Offset | Op::Size | Op::Align => {
            put!(p, g.evaluate(n, &[]).unwrap_or(Value::zero(g.mode(n))));
        }
        Op::Address if let Some(entity) = g.addressed(n) => put!(p, entity),
        Op::Member if let Some(slot) = g.slot(n) => put!(p, "%s", slot.index()),
        Op::Add | Op::Member | Op::Sel if let Some(address) = constant_address(g, n) => put!(p, address),
        Op::Opaque
            if let Some(ops::Opaque { operands, opaque }) = g.parts(n)
                && opaque.effect == Effect::Constant =>
        {
            fill(p, g, &g.context()[opaque.text], operands, None);
        }
        _ => put!(p, own(n)),
    }
}

/// Most Projs go by the name of the node whose result they are.
fn projection(p: &mut Printer<'_>, g: &Graph, n: Node) {
    let ops::Proj { tuple, number } = g.unpack(n);
    let source = g.producer(tuple);
    match g.op(source) {
        Op::Start => put!(p, "%a", number),
        Op::Call if g.call_signature(source).is_some_and(|call| call.results.len() > 1) => put!(p, own(n)),
        Op::Tuple => put!(p, own(n)),
        Op::Bad => put!(p, Value::zero(g.mode(n))),
        Op::DivMod | Op::Builtin if number == proj::SECOND => put!(p, step(source, ".second")),
        _ => put!(p, own(source)),
    }
}

/// The type and the value of a node.
#[derive(Clone, Copy)]
pub(super) struct Typed<'g>(pub &'g Graph, pub Node);

impl Print for Typed<'_> {
    fn print(self, p: &mut Printer<'_>) {
        let Typed(g, n) = self;
        put!(p, g.mode(n), " ", Use(g, n));
    }
}

/// Prints carried text, with the operands in its holes. Its successors are those of `branch`.
pub(super) fn fill(p: &mut Printer<'_>, g: &Graph, text: &[u8], operands: &[Node], branch: Option<Node>) {
    p.carried(text, |p, hole| match hole {
        Hole::Operand(index) => {
            if let Some(&operand) = operands.get(index) {
                put!(p, Use(g, operand));
            }
        }
        Hole::Successor(index) => put!(p, Destination(g, branch.and_then(|n| g.proj(n, proj::NORMAL + index)))),
    });
}

/// The name of a block.
#[derive(Clone, Copy)]
pub(super) struct BlockName<'g>(pub &'g Graph, pub Node);

impl Print for BlockName<'_> {
    fn print(self, p: &mut Printer<'_>) {
        let BlockName(g, block) = self;
        match g.label(block) {
            Some(label) => put!(p, LabelName(label)),
            None => put!(p, own(block)),
        }
    }
}

/// Does this edge get a block of its own? LLVM's Phis name blocks where ours name edges, and one block may have many
/// edges to another.
#[inline]
pub(super) fn has_own_block(g: &Graph, edge: Node, target: Node) -> bool {
    g.inputs(target).len() > 1 && shares_target(g, edge, target)
}

fn shares_target(g: &Graph, edge: Node, target: Node) -> bool {
    let Some(ops::Proj { tuple: branch, .. }) = g.parts(edge) else { return false };
    let rejoins = |other: Node| other != edge && g.target(other).is_some_and(|(block, _)| block == target);
    let is_shared = match g.op(branch) {
        Op::Switch => true,
        Op::Cond => g.users(branch).any(rejoins),
        _ => false,
    };
    is_shared && g.phis(target).any(|phi| g.mode(phi) != Mode::M)
}

/// The block to which a control edge jumps.
#[derive(Clone, Copy)]
pub(super) struct Destination<'g>(pub &'g Graph, pub Option<Node>);

impl Print for Destination<'_> {
    fn print(self, p: &mut Printer<'_>) {
        let Destination(g, edge) = self;
        let (Some(edge), Some((target, _))) = (edge, edge.and_then(|edge| g.target(edge))) else {
            return put!(p, "%nowhere");
        };
        if has_own_block(g, edge, target) { put!(p, own(edge)) } else { put!(p, BlockName(g, target)) }
    }
}
