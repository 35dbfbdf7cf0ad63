//! Dead-node elimination. Unreachable nodes are dropped after every pass; this one also closes the gaps they leave.

use crate::ir::{Edit, Graph};
use crate::pass::{Pass, Settings};

pub(super) fn pass() -> Pass {
    let run_as_set =
        |g: &mut Edit<'_>, settings: &Settings| if settings.option("quick") { run_quickly(g) } else { run(g) };
    Pass::with_settings("dead-nodes", run_as_set)
        .making(&[], "Drops what is unreachable, and renumbers the nodes without gaps.")
        .option("quick", false, "Do not search for large dead cycles, and renumber only if a quarter are gaps.")
}

fn run(g: &mut Edit<'_>) {
    g.drop_unreachable();
    if g.node_count() < g.id_bound() {
        g.compact();
    }
}

pub(super) fn run_quickly(g: &mut Edit<'_>) {
    if has_many_gaps(g) {
        g.close_gaps();
    }
}

pub(super) fn has_many_gaps(g: &Graph) -> bool {
    g.node_count() * 4 <= g.id_bound() * 3
}
