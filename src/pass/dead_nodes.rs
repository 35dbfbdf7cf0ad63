//! Dead-node elimination. Unreachable nodes are dropped after every pass; this one also closes the gaps they leave.

use crate::ir::Edit;
use crate::pass::Pass;

pub(super) fn pass() -> Pass {
    Pass::new("dead-nodes", run).making(&[], "Drops what is unreachable, and renumbers the nodes without gaps.")
}

pub(super) fn run(g: &mut Edit<'_>) {
    g.drop_unreachable();
    if g.node_count() < g.id_bound() {
        g.compact();
    }
}
