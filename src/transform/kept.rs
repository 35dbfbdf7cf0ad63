//! What End keeps alive, changed one node at a time.
//!
//! End keeps a block of each cycle, and the memory there. A loop with effects has a memory Phi for that. A loop without
//! effects has none, so End keeps the memory of an effect somewhere before it, which [`blocks_served`] traces.

use super::area::Area;
use super::steps::successors;
use crate::ir::{Edit, Graph, Mode, Node, Op, OpFlags, Set};

/// The most blocks through which [`blocks_served`] follows a state of memory.
const MOST_FOLLOWED: usize = 32;

pub(super) fn is_kept(g: &Graph, n: Node) -> bool {
    g.users(n).any(|user| user == g.end())
}

/// Makes End keep `n`, unless it does.
pub(super) fn keep(g: &mut Edit<'_>, n: Node) {
    if !is_kept(g, n) {
        g.keep_alive(n);
    }
}

/// Makes End give up `n`.
pub(super) fn release(g: &mut Edit<'_>, n: Node) {
    loop {
        let Some((end, index)) = g.uses(n).find(|&(user, _)| user == g.end()) else { return };
        g.swap_remove_input(end, index);
    }
}

/// The first memory Phi of a block.
pub fn memory_phi(g: &Graph, block: Node) -> Option<Node> {
    g.phis(block).find(|&phi| g.mode(phi) == Mode::M)
}

/// Is this user of a state of memory the next on the chain, so that the state ends there?
pub(super) fn continues_chain(g: &Graph, user: Node) -> bool {
    let ends_chain = g.is(user, OpFlags::EXIT) || g.op(user) == Op::Unreachable;
    g.op(user) != Op::Phi && (ends_chain || g.memory_output(user).is_some())
}

/// The later blocks for whose sake End may keep `memory`: they begin with it, and End keeps them. Where the search
/// gives up, it names the blocks that it would have looked at next.
pub(super) fn blocks_served(g: &Graph, memory: Node) -> Vec<Node> {
    if !is_kept(g, memory) {
        return Vec::new();
    }
    let last_blocks: Set<Node> = g.users(memory).filter(|&it| continues_chain(g, it)).map(|it| g.block(it)).collect();
    let mut served = Vec::new();
    let mut reached = Area::from_iter([g.block(memory)]);
    let mut done = 0;
    while let Some(&block) = reached.blocks().get(done) {
        done += 1;
        if done > MOST_FOLLOWED || done > 1 && g.is_loop_header(block) {
            served.push(block);
        }
        if done > MOST_FOLLOWED || last_blocks.contains(&block) {
            continue;
        }
        for successor in successors(g, block) {
            if successor.block != g.end_block() && memory_phi(g, successor.block).is_none() {
                reached.add(successor.block);
            }
        }
    }
    served
}

/// Is there a path from `first` to the end of `last` on which End keeps no block after `first`?
pub(super) fn has_unkept_path(g: &Graph, first: Node, last: Node) -> bool {
    let mut seen = Set::default();
    let mut pending = vec![last];
    while let Some(block) = pending.pop() {
        if block == first {
            return true;
        }
        if !g.is_loop_header(block) && seen.insert(block) {
            pending.extend((0..g.inputs(block).len()).filter_map(|index| g.predecessor(block, index)));
        }
    }
    false
}

/// Removes the edges out of blocks that cannot run, and what End keeps of them. They go with the next sweep.
pub(super) fn cut_off(g: &mut Edit<'_>, dead: &Area) {
    for exit in dead.exits(g) {
        // Removing an edge moves another, so the place is looked up anew.
        let place = g.uses(exit.edge).find(|&(user, _)| user == exit.block);
        if let Some((block, index)) = place {
            g.remove_predecessor(block, index);
        }
    }
    for &block in dead.blocks() {
        let kept: Vec<Node> = g.members(block).chain([block]).filter(|&n| is_kept(g, n)).collect();
        for n in kept {
            release(g, n);
        }
    }
}
