//! Small steps on uses, Phis and edges. None repairs anything beyond what it says.

use smallvec::SmallVec;

use crate::analysis::{Cfg, Successor};
use crate::ir::{Attr, Edit, Graph, Mode, Node, Op, Value, proj};

/// Gives each use of `old` for which `wanted` holds the node `new` instead.
pub fn redirect(g: &mut Edit<'_>, old: Node, new: Node, wanted: impl Fn(&Edit<'_>, Node, usize) -> bool) {
    let uses: SmallVec<[_; 8]> = g.uses(old).filter(|&(user, index)| wanted(g, user, index)).collect();
    for (user, index) in uses {
        g.set_input(user, index, new);
    }
}

/// The edges out of a block. Unlike [`Cfg::successors`], it needs no analysis, and does not ask whether the block can run.
pub fn successors(g: &Graph, block: Node) -> SmallVec<[Successor; 2]> {
    let mut found = SmallVec::new();
    let Some(last) = g.terminator(block) else { return found };
    for edge in g.users(last).chain([last]).filter(|&edge| g.mode(edge) == Mode::X) {
        for (target, index) in g.uses(edge).filter(|&(user, _)| g.op(user) == Op::Block) {
            found.push(Successor { block: target, index: index as u32, edge });
        }
    }
    found
}

/// Adds `edge` to the predecessors of `block`. Each Phi gets `translate` of its operand `like`.
pub fn add_predecessor(
    g: &mut Edit<'_>,
    block: Node,
    edge: Node,
    like: usize,
    translate: impl Fn(&Edit<'_>, Node) -> Node,
) {
    let operands: SmallVec<[_; 8]> = g.phis(block).map(|phi| (phi, translate(g, g.input(phi, like)))).collect();
    g.push_input(block, edge);
    for (phi, value) in operands {
        g.push_input(phi, value);
    }
}

/// What `value` is on the way into `block` through predecessor `index`.
pub fn through_phi(g: &Graph, value: Node, block: Node, index: usize) -> Node {
    if g.op(value) == Op::Phi && g.block(value) == block { g.input(value, index) } else { value }
}

/// The value in `block` that is one of `values` for each predecessor: a new Phi, unless they are all the same.
///
/// # Panics
///
/// If there are no values.
pub fn merged(g: &mut Edit<'_>, block: Node, values: &[Node]) -> Node {
    let first = values[0];
    if values.iter().all(|&value| value == first) { first } else { g.new_phi(block, g.mode(first), values) }
}

/// The edge by which a Cond or Switch leaves for this value of its selector.
pub fn way_taken(g: &Graph, branch: Node, selector: Value) -> Option<Node> {
    let number = match g.table(branch) {
        Some(table) => table.lookup(selector),
        None if selector.is_zero() => proj::FALSE,
        None => proj::TRUE,
    };
    g.proj(branch, number)
}

/// Takes a control edge from the block that it enters, and drops it.
pub fn remove_edge(g: &mut Edit<'_>, edge: Node) {
    if let Some((block, index)) = g.target(edge) {
        g.remove_predecessor(block, index);
    }
    g.drop_node(edge);
}

/// Replaces a Cond or Switch by a jump along its edge `taken`.
pub fn keep_only(g: &mut Edit<'_>, branch: Node, taken: Node) {
    let others: SmallVec<[Node; 4]> = g.users(branch).filter(|&edge| edge != taken).collect();
    for edge in others {
        remove_edge(g, edge);
    }
    let jump = g.new_jump(g.block(branch));
    g.replace(taken, jump);
    g.drop_node(branch);
}

/// Removes the edges that are never taken, and what End keeps of blocks that cannot run. Nothing leads to those
/// blocks then, so they go with the next sweep. `cfg` must be current.
pub fn cut_unreachable(g: &mut Edit<'_>, cfg: &Cfg) {
    let is_dead = |g: &Graph, n: Node| g.op(n) == Op::Bad || !cfg.is_reachable(g.block(n));
    for user in cfg.body().chain([g.end_block(), g.end()]) {
        g.remove_predecessors_if(user, is_dead);
    }
}

/// Takes the label from a block, and gives the attribute that it had.
pub fn take_label(g: &mut Edit<'_>, block: Node) -> Attr {
    let label = g.attr(block);
    if label != Attr::None {
        g.set_attr(block, Attr::None);
    }
    label
}

/// The LandingPad of a block that unwinding enters.
pub fn landing_pad(g: &Graph, block: Node) -> Option<Node> {
    let first_edge = g.inputs(block).iter().find(|&&edge| g.op(edge) != Op::Bad)?;
    if g.proj_number(*first_edge) != Some(proj::UNWIND) || g.is_plain_edge(*first_edge) {
        return None;
    }
    g.members(block).find(|&n| g.op(n) == Op::LandingPad)
}

/// Does `edge` find `target` by its label, as a computed `goto` does? Then it goes wherever the label goes.
pub(super) fn goes_by_label(g: &Graph, edge: Node, target: Node) -> bool {
    g.label(target).is_some() && matches!(g.op(g.producer(edge)), Op::IJmp | Op::Opaque)
}
