//! The nodes that one run looks at.

use super::copies::{self, BulkCopy};
use crate::analysis::Dominators;
use crate::ir::{Edit, Graph, Node, Op, OpFlags};

const ACCESSES: OpFlags = OpFlags::ACCESS.union(OpFlags::BULK_ACCESS);

pub struct Work {
    /// Loads, Stores and what may be a copy or fill, by the preorder of their blocks in the dominator tree.
    pub accesses: Vec<Node>,
    pub calls: Vec<Node>,
    /// No access that can run is missing.
    pub is_complete: bool,
}

impl Work {
    /// All of a function, once the Builtins that copy one word are spelt out.
    pub fn all(g: &mut Edit<'_>, dom: &Dominators, wants_calls: bool) -> Work {
        let mut accesses = g.walk_class_in(dom.preorder(), ACCESSES);
        if spell_out_words(g, &accesses) {
            accesses = g.walk_class_in(dom.preorder(), ACCESSES);
        }
        let calls = if wants_calls { g.walk_op(Op::Call) } else { Vec::new() };
        Work { accesses, calls, is_complete: true }
    }

    /// The nodes that have changed, the accesses whose address has, and the Loads at the top of a loop whose counter has.
    pub fn near(g: &mut Edit<'_>, dom: &Dominators, mut changed: Vec<Node>, wants_calls: bool) -> Work {
        let first_new = g.id_bound();
        spell_out_words(g, &changed);
        changed.extend((first_new..g.id_bound()).filter_map(|index| g.node(index)));

        let mut accesses = Vec::with_capacity(changed.len());
        let mut calls = Vec::new();
        let mut headers = Vec::new();
        for n in changed {
            if g.is(n, ACCESSES) {
                accesses.push(n);
            } else if g.op(n) == Op::Call && wants_calls {
                calls.push(n);
            } else if g.op(n).is(OpFlags::MOVES_POINTER) && g.mode(n).is_pointer() {
                accesses.extend(g.users(n).filter(|&user| g.is(user, ACCESSES)));
            } else if g.op(n) == Op::Phi && g.is_loop_header(g.block(n)) && g.mode(n).is_int() {
                headers.push(g.block(n));
            }
        }
        headers.sort_unstable();
        headers.dedup();
        accesses.extend(headers.iter().flat_map(|&header| g.members(header)).filter(|&n| g.op(n) == Op::Load));
        Work { accesses: in_preorder(g, dom, &accesses), calls, is_complete: false }
    }
}

/// Says whether there was such a copy among the nodes.
fn spell_out_words(g: &mut Edit<'_>, nodes: &[Node]) -> bool {
    let epoch = g.epoch();
    for &n in nodes {
        if g.op(n) == Op::Builtin
            && let Some(copy) = BulkCopy::of(g.view(), n)
        {
            copies::load_and_store(g, copy);
        }
    }
    g.epoch() != epoch
}

/// Those of the nodes that can run, each once.
fn in_preorder(g: &Graph, dom: &Dominators, nodes: &[Node]) -> Vec<Node> {
    let with_place = |&n: &Node| Some((dom.subtree(g.block(n)).next()?, n));
    let mut placed = Vec::with_capacity(nodes.len());
    placed.extend(nodes.iter().filter_map(with_place));
    placed.sort_unstable();
    placed.dedup();
    placed.into_iter().map(|(_, n)| n).collect()
}
