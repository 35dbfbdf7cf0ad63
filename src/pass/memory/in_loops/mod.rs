//! Memory in loops: Loads and Calls that give the same in every round move out, and a place that a loop updates lives in
//! an SSA value while it runs.
//!
//! Outer loops come first, so that a node leaves all the loops that it can in one step. Nothing that could trap is
//! added on any path, and no Store that another thread could notice.

mod calls;
mod invariant;
mod places;
mod rewrites;
mod round;

use self::round::Round;
use crate::analysis::{Aliasing, Analyses};
use crate::ir::{Edit, NodeSet, Op, Reason};
use crate::pass::{Pass, Settings};
use crate::transform::LoopBody;

const BLOCKS: usize = 200;
const ACCESSES: usize = 80;

pub(super) fn pass() -> Pass {
    Pass::with_settings("loop-memory", run)
        .making(rewrites::ALL, "Moves loads, stores and calls that only read out of loops.")
        .option("blocks", BLOCKS, "The most blocks of a loop that is looked at.")
        .option("accesses", ACCESSES, "The most loads, stores and calls of a loop that is looked at.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    if !g.has_loops() {
        return;
    }
    // The memory chain does not show the way from `longjmp` back to `setjmp`.
    if g.view().calls_returns_twice() {
        g.decline(g.start(), "returns-twice");
        return;
    }
    let most_blocks: usize = settings.option("blocks");
    let most_accesses: usize = settings.option("accesses");
    let loops = g.loops();
    let aliasing = Aliasing::of(g);
    let mut scratch = NodeSet::new(g);
    for &around in loops.all() {
        let blocks = loops.blocks(around).len();
        if blocks > most_blocks {
            let reason = Reason::new("too-many-blocks").measured(blocks, "blocks", most_blocks);
            g.decline(around.header, reason.admitted_by("loop-memory.blocks", blocks));
            continue;
        }
        let Some(round) = Round::of(g.view(), loops.cfg(), LoopBody::of(&loops, around), &mut scratch) else {
            continue;
        };
        let accesses = round.chain.len();
        if accesses > most_accesses {
            let reason = Reason::new("too-many-accesses").measured(accesses, "accesses", most_accesses);
            g.decline(around.header, reason.admitted_by("loop-memory.accesses", accesses));
            continue;
        }
        improve_loop(g, &aliasing, &round);
    }
}

/// The nodes are tried as they run, since one that has left the loop can make the address of the next invariant.
fn improve_loop(g: &mut Edit<'_>, aliasing: &Aliasing, round: &Round) {
    let mut tried = Vec::new();
    for &link in &round.chain {
        match g.op(link.node) {
            Op::Load | Op::Store if !tried.contains(&link.node) => {
                places::try_place(g, aliasing, round, link, &mut tried)
            }
            Op::Call => calls::try_call(g, aliasing, round, link),
            _ => {}
        }
    }
}
