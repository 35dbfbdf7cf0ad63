//! Removing a loop whose run does not matter.

use super::body::LoopBody;
use super::closing::close;
use super::kept::{cut_off, memory_phi};
use super::memory;
use super::region::take_out_singletons;
use super::steps::add_predecessor;
use crate::ir::{Edit, Mode, Node};

/// Leads the entries of a loop to where `exit` does, with the memory that they had.
pub(super) fn skip(g: &mut Edit<'_>, body: &LoopBody, exit: Node) {
    let header = body.header();
    let after = g.target(exit).filter(|_| body.obstacle(g).is_none() && g.is_plain_edge(exit));
    let Some((target, like)) = after else {
        return g.fail(header, "a loop is skipped only along a plain exit, and if `obstacle` finds nothing against it");
    };
    body.secure_outer_cycles(g);
    take_out_singletons(g, &body.area);
    let closed = close(g, &body.area, body.blocks());
    let leaves_memory = |phi: Node| g.mode(phi) == Mode::M && body.contains(g, g.input(phi, like));
    // Without a Phi, the header does not tell which memory the effects of the loop have started from.
    let is_plain = memory_phi(g, header).is_some() || !g.phis(target).any(leaves_memory);

    // The last predecessor takes the place of one that is removed, so this goes backwards.
    for entry in body.entries(g).into_iter().rev() {
        let index = entry.index as usize;
        let before = memory_phi(g, header).map(|phi| g.input(phi, index));
        g.remove_predecessor(header, index);
        add_predecessor(g, target, entry.edge, like, |g, value| match before {
            Some(before) if g.mode(value) == Mode::M && body.contains(g, value) => before,
            _ => value,
        });
    }
    cut_off(g, &body.area);
    if is_plain {
        closed.reopen(g);
    } else {
        memory::repair(g);
    }
}
