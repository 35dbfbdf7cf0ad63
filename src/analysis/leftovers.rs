//! Whether passes may have left nodes that End does not reach.
//!
//! After a pass no node is unused, so each dead one leads to a dead cycle. Every cycle of values passes a Phi at the entry
//! of a loop. So it is enough to look at those few Phis, which is much faster than a search of the whole graph.

use smallvec::SmallVec;

use super::questions::Analyses;
use crate::ir::{Graph, Mode, Node, NodeSet, Op};

/// May a graph in which every node is used, and End keeps every loop, have a dead node?
pub fn may_have_dead_nodes(g: &Graph) -> bool {
    let cfg = g.cfg();
    if !cfg.unreachable().is_empty() {
        return true;
    }
    if !g.has_loops() {
        return false;
    }
    let mut needed = NodeSet::new(g);
    let entries = cfg.blocks().iter().filter(|&&block| cfg.is_loop_entry(block));
    !entries.flat_map(|&block| g.phis(block)).all(|phi| is_surely_needed(g, phi, &mut needed))
}

/// The most nodes that the search from one Phi looks at.
const MOST_SEEN: usize = 64;

/// Does a short search along users lead to a node that steers, or that has an effect? `needed` gains the Phi then.
///
/// An effect is needed unless its memory leads to a dead Phi. That is found on its own turn, since a Phi of memory
/// counts as needed only if End keeps it.
fn is_surely_needed(g: &Graph, phi: Node, needed: &mut NodeSet) -> bool {
    if g.mode(phi) == Mode::M {
        return g.users(phi).any(|user| user == g.end());
    }
    let is_sure = |n: Node| match g.op(n) {
        Op::Cond | Op::Switch | Op::Return => true,
        _ => needed.contains(n) || g.mode(n) != Mode::M && g.memory_output(n).is_some(),
    };
    let mut seen = SmallVec::<[Node; MOST_SEEN]>::from_slice(&[phi]);
    let mut next = 0;
    while let Some(&n) = seen.get(next) {
        for user in g.users(n).take(MOST_SEEN) {
            if is_sure(user) {
                needed.insert(phi);
                return true;
            }
            if seen.len() < MOST_SEEN && !seen.contains(&user) {
                seen.push(user);
            }
        }
        next += 1;
    }
    false
}
