//! What End must keep alive.
//!
//! Only what End reaches is alive. A loop whose last exit goes would be lost with all its effects, and so would the
//! effects before it. So End keeps one block of every cycle, and the memory at the start of that block. A graph that
//! lacks these edges still has a meaning, so a pipeline adds them instead of refusing it.

use super::memory::{LooseEffects, memory_phis};
use crate::Violation;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Graph, Node, NodeMap, View};

/// Checks that every cycle of control flow passes a block that End keeps alive.
pub fn verify_keep_alives(g: View<'_>) -> Result<(), Violation> {
    match unkept_loop_entries(&g, &g.cfg()).first() {
        Some(&block) => Err(g.violation(block, "End keeps a block of every loop alive")),
        None => Ok(()),
    }
}

/// The blocks and states of memory that End must keep alive, and does not.
pub fn missing_keep_alives(g: View<'_>) -> Vec<Node> {
    let cfg = g.cfg();
    let mut missing = unkept_loop_entries(&g, &cfg);
    let is_kept = |n: Node| g.users(n).any(|user| user == g.end());
    let mut headers = missing.clone();
    headers.extend(cfg.blocks().iter().filter(|&&block| cfg.is_loop_entry(block) && g.is_loop_header(block)));

    let mut loose = None;
    for header in headers {
        let mut memories: Vec<Node> = memory_phis(&g, header).collect();
        if memories.is_empty() {
            let loose = loose.get_or_insert_with(|| LooseEffects::of(g));
            memories.extend(loose.at_start(header).filter_map(|effect| g.memory_output(effect)));
            // Before a loop that can end, memory that nothing uses belongs to an effect that a pass has given up.
            if g.post_dominators().dominates(g.end_block(), header) {
                memories.retain(|&memory| g.is_used(memory));
            }
        }
        missing.extend(memories.into_iter().filter(|&memory| !is_kept(memory)));
    }
    missing.sort_unstable();
    missing.dedup();
    missing
}

/// Blocks that, once kept, leave no cycle without a kept block.
///
/// Blocks are taken away once they are kept or all their predecessors are taken away, as in a topological sort. If any
/// remain, they lie on or after a cycle without a kept block, and every cycle has a loop entry.
fn unkept_loop_entries(g: &Graph, cfg: &Cfg) -> Vec<Node> {
    let mut waits_for = NodeMap::<usize>::new(g);
    let mut ready = Vec::new();
    for &block in cfg.blocks() {
        if block == g.start_block() || g.is_loop_header(block) {
            ready.push(block);
        } else {
            waits_for[block] = cfg.predecessors(block).count();
        }
    }
    while let Some(block) = ready.pop() {
        for successor in cfg.successors(block) {
            if waits_for[successor.block] == 1 {
                ready.push(successor.block);
            }
            waits_for[successor.block] = waits_for[successor.block].saturating_sub(1);
        }
    }
    cfg.blocks().iter().copied().filter(|&block| waits_for[block] > 0 && cfg.is_loop_entry(block)).collect()
}
