//! Code that several ways have in common is kept once: before they part, or after they meet.
//!
//! No path does more than before, so this gains size. It may also empty the ways, which `control-flow` then removes.

mod hoist;
mod pads;
mod rewrites;
mod sink;

use self::rewrites::ALL;
use crate::ir::{Edit, Op};
use crate::pass::Pass;

pub(super) fn pass() -> Pass {
    Pass::new("common-code", run)
        .making(ALL, "Keeps once what several ways begin or end with, and merges landing pads.")
}

fn run(g: &mut Edit<'_>) {
    for cond in g.walk_op(Op::Cond) {
        hoist::common_accesses(g, cond);
    }
    sink::all(g);
    pads::simplify(g);
}
