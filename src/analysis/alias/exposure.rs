//! Whether an object of the function's own escapes, and from when on.
//!
//! Blocks are compared by their numbers in reverse postorder. A path leads to a lower number only around a cycle, so
//! each block has an *earliest* number that it can reach. Nothing below that runs after an escape in the block.

use std::sync::Arc;

use smallvec::SmallVec;

use super::escape::{AddressUse, UseKind, address_uses};
use super::objects::merged_values;
use super::pointer::Pointer;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Graph, Node, Op, View, ops};

/// With more escapes than this, an object counts as escaped from the start.
const MOST_ESCAPES: usize = 16;
/// So it does with more uses behind Phis and Muxes, which many objects may share.
const MOST_SHARED_USES: usize = 128;
/// The most nodes of the memory chain that are ordered in the block of the first escape.
const MOST_IN_BLOCK: usize = 64;

/// What the function does with the address of an object.
#[derive(Debug, Default)]
pub(super) struct Exposure {
    /// Something may read the object.
    pub is_read: bool,
    /// A Phi or Mux may yield a pointer into it.
    pub is_merged: bool,
    pub escape: Option<Escape>,
}

/// When an object first escapes.
#[derive(Debug, Default)]
pub(super) struct Escape {
    /// The number of the first block that may run afterwards.
    block: u32,
    /// Nodes of that block that run only before it.
    before: Vec<Node>,
}

impl Exposure {
    /// The exposure of an object about which nothing is known.
    pub fn total() -> Exposure {
        Exposure { is_read: true, is_merged: true, escape: Some(Escape::default()) }
    }

    /// Looks at every use of the pointers that are computed from the `addresses` of one object.
    pub fn of<'o>(g: View<'_>, addresses: &[Node], order: impl FnOnce() -> &'o Order) -> Exposure {
        let mut exposure = Exposure::default();
        let mut pointers = SmallVec::<[Node; 8]>::from_slice(addresses);
        let mut escapes = SmallVec::<[Node; 8]>::new();
        let mut shared_uses = 0;
        let mut searched = 0;
        while let Some(&pointer) = pointers.get(searched) {
            searched += 1;
            for found in address_uses(&g, pointer) {
                match outcome(g, &found) {
                    Outcome::Harmless => {}
                    Outcome::Read => exposure.is_read = true,
                    Outcome::Merged if pointers.contains(&found.user) => {}
                    Outcome::Merged => pointers.push(found.user),
                    Outcome::Escaped => escapes.push(found.user),
                }
                shared_uses += usize::from(searched > addresses.len());
                // So far from the address, `Pointer::of` no longer sees which object a pointer comes from.
                let is_out_of_sight = found.steps > Pointer::MOST_STEPS;
                let shared = shared_uses + pointers.len() - addresses.len();
                if is_out_of_sight || escapes.len() > MOST_ESCAPES || shared > MOST_SHARED_USES {
                    return Exposure::total();
                }
            }
        }
        exposure.is_merged = pointers.len() > addresses.len();
        if !escapes.is_empty() {
            exposure.is_read = true;
            exposure.escape = Some(order().first_of(&g, &escapes));
        }
        exposure
    }
}

/// What one use of a pointer means for its object.
enum Outcome {
    Harmless,
    Read,
    Merged,
    Escaped,
}

fn outcome(g: View<'_>, found: &AddressUse) -> Outcome {
    match found.kind {
        UseKind::Load(_) | UseKind::CopyFrom(_) => Outcome::Read,
        UseKind::Store(_) | UseKind::CopyTo(_) | UseKind::Fill(..) | UseKind::Lifetime | UseKind::Compare => {
            Outcome::Harmless
        }
        UseKind::Escape if !merged_values(&g, found.user).is_empty() => Outcome::Merged,
        UseKind::Escape if g.op(found.user) == Op::Call => {
            let Some(argument) = found.index.checked_sub(ops::Call::ARGUMENTS) else { return Outcome::Escaped };
            let summary = g.summary(found.user);
            let param = g.graph().call_signature(found.user).and_then(|signature| signature.params.get(argument));
            if param.is_some_and(|param| param.by_value.is_some()) {
                Outcome::Read
            } else if summary.captured.contains(argument) {
                Outcome::Escaped
            } else if summary.read.contains(argument) {
                Outcome::Read
            } else {
                Outcome::Harmless
            }
        }
        UseKind::Escape | UseKind::Volatile => Outcome::Escaped,
    }
}

/// Which blocks may run after which.
#[derive(Debug)]
pub(super) struct Order {
    cfg: Arc<Cfg>,
    /// By number: for a block that lies between the ends of a back edge, the earliest block that it may reach.
    cycle_starts: Vec<Option<u32>>,
}

impl Order {
    pub fn of(g: &Graph) -> Order {
        let cfg = g.cfg();
        let mut cycle_starts = vec![None; cfg.blocks().len()];
        let mut current = None;
        // The last block from which an edge leads back to the current one or before.
        let mut end = None;
        for (&block, number) in cfg.blocks().iter().zip(0..) {
            if end < Some(number) {
                current = None;
            }
            if cfg.is_loop_entry(block) {
                current = current.or(Some(number));
                end = end.max(cfg.predecessors(block).filter_map(|source| cfg.number(source)).max());
            }
            cycle_starts[number as usize] = current;
        }
        Order { cfg, cycle_starts }
    }

    /// The moment before which none of these nodes has run.
    fn first_of(&self, g: &Graph, escapes: &[Node]) -> Escape {
        let mut block = u32::MAX;
        for &escape in escapes {
            // A block without a number may be newer than the numbers.
            let Some(number) = self.cfg.number(g.block(escape)) else { return Escape::default() };
            block = block.min(self.cycle_starts[number as usize].unwrap_or(number));
        }
        if self.cycle_starts[block as usize].is_some() {
            return Escape { block, before: Vec::new() };
        }
        Escape { block, before: chain_before(g, self.cfg.blocks()[block as usize], escapes) }
    }

    /// May `n` be the escape, or run after it?
    pub fn may_follow(&self, g: &Graph, n: Node, escape: &Escape) -> bool {
        match self.cfg.number(g.block(n)) {
            Some(number) => number >= escape.block && !escape.before.contains(&n),
            None => true,
        }
    }
}

/// Nodes on the memory chain of a block that run before all of its `escapes`.
fn chain_before(g: &Graph, block: Node, escapes: &[Node]) -> Vec<Node> {
    let mut before = Vec::new();
    let here: SmallVec<[Node; 8]> = escapes.iter().copied().filter(|&escape| g.block(escape) == block).collect();
    // A node that is not on the chain may run at any time.
    if !here.iter().all(|&escape| g.memory_input(escape).is_some_and(|memory| g.op(memory) != Op::NoMem)) {
        return before;
    }
    let mut n = here[0];
    for _ in 0..MOST_IN_BLOCK {
        let Some(memory) = g.memory_input(n) else { return before };
        n = g.producer(memory);
        if g.block(n) != block {
            return before;
        }
        if here.contains(&n) {
            before.clear();
        } else if g.op(n) == Op::Sync {
            break;
        } else {
            before.push(n);
        }
    }
    Vec::new()
}
