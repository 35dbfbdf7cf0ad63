//! Choosing where promises are checked.
//!
//! A promise must hold once control gets to the end of its block: before that, a call may end the program. That of a
//! hoisted node must hold at the end of each block that uses its value.

use crate::analysis::Analyses;
use crate::ir::{Mode, Node, Op, Set, View};

/// The nodes whose promises must hold when the last node of `block` begins.
pub(super) fn due_in(g: View<'_>, block: Node) -> Vec<Node> {
    let Some(last) = g.terminator(block) else { return Vec::new() };
    // A call that ends its block may not return, and has no results yet.
    if g.memory_input(last).is_some() && g.op(last) != Op::Return {
        return Vec::new();
    }
    let mut due = Vec::new();
    let mut used = Vec::new();
    for n in g.members(block).filter(|&n| !g.is_hoisted(n) && g.mode(n) != Mode::M) {
        due.push(n);
        if g.op(n) != Op::Phi {
            used.extend_from_slice(g.inputs(n));
        }
    }
    if let [way] = g.cfg().successors(block) {
        used.extend(g.phis(way.block).map(|phi| g.input(phi, way.index as usize)));
    }
    let mut seen = Set::default();
    while let Some(n) = used.pop() {
        if g.is_hoisted(n) && seen.insert(n) {
            due.push(n);
            used.extend_from_slice(g.inputs(n));
        }
    }
    due.retain(|&n| g.mode(n) != Mode::X && (!g.promises_where_used(n).is_empty() || !g.value_facts(n).is_empty()));
    due
}
