//! What one round of a loop does to memory.

use crate::analysis::{Cfg, Effects, always_continues};
use crate::ir::{Graph, Mode, Node, NodeSet, Op, OpFlags, Reason, View};
use crate::transform::{LoopBody, landing_pad};

/// A node of a loop's memory chain.
#[derive(Clone, Copy)]
pub struct Link {
    pub node: Node,
    /// It runs whenever the loop is entered.
    pub is_certain: bool,
}

pub struct Round {
    pub body: LoopBody,
    /// Each node comes after those that can run before it in the same round.
    pub chain: Vec<Link>,
    /// The nodes that may write, with those whose effects are unknown first: they most often decide a question.
    pub writers: Vec<Node>,
    /// A node after which control may not go on.
    pub stopper: Option<Node>,
}

impl Round {
    /// `None` if the loop has no single chain of memory. `scratch` is empty before and after.
    pub fn of(g: View<'_>, cfg: &Cfg, body: LoopBody, scratch: &mut NodeSet) -> Option<Round> {
        if memory_phis(&g, body.header()).count() != 1 {
            return None;
        }
        let mut blocks = body.blocks().to_vec();
        blocks.sort_unstable_by_key(|&block| cfg.number(block));
        let mut round = Round { body, chain: Vec::new(), writers: Vec::new(), stopper: None };

        // In reverse postorder, a block is sure to run if no edge of an earlier one leads past it, back or out.
        let mut furthest_target = None;
        let mut may_have_left = false;
        let mut members = Vec::new();
        for block in blocks {
            let number = cfg.number(block);
            let is_certain = !may_have_left && furthest_target <= number;
            chain_in_block(&g, block, scratch, &mut members);
            for &n in &members {
                if matches!(g.op(n), Op::Sync | Op::Tuple) {
                    return None;
                }
                round.add(g, n, is_certain);
            }
            for successor in cfg.successors(block) {
                let target = cfg.number(successor.block);
                furthest_target = furthest_target.max(target);
                may_have_left |= target <= number || !round.body.contains(&g, successor.block);
            }
        }
        round.writers.sort_by_key(|&n| g.op(n) == Op::Store);
        Some(round)
    }

    fn add(&mut self, g: View<'_>, node: Node, is_in_certain_block: bool) {
        self.chain.push(Link { node, is_certain: is_in_certain_block && self.stopper.is_none() });
        if !always_continues(g, node) {
            self.stopper.get_or_insert(node);
        }
        let may_write = match g.access(node) {
            Some(access) => access.volatile || g.op(node) == Op::Store,
            None => !matches!(Effects::of(g, node), Effects::Ranges { writes: None, .. } | Effects::ReadsEscaped),
        };
        if may_write {
            self.writers.push(node);
        }
    }

    /// The writers that are still in the loop.
    pub fn live_writers<'a>(&'a self, g: &'a Graph) -> impl Iterator<Item = Node> + 'a {
        self.writers.iter().copied().filter(|&n| g.is_live(n))
    }

    /// Can code go just before the loop?
    pub fn check_entry(&self, g: &Graph) -> Result<(), Reason> {
        let header = self.body.header();
        let is_special = g.label(header).is_some() || landing_pad(g, header).is_some();
        if is_special || self.memories_on_entry(g).is_empty() { Err("no-preheader".into()) } else { Ok(()) }
    }

    /// The state of memory on each edge by which the loop is entered.
    pub fn memories_on_entry(&self, g: &Graph) -> Vec<Node> {
        let Some(phi) = memory_phis(g, self.body.header()).next() else { return Vec::new() };
        self.body.entries(g).iter().map(|entry| g.input(phi, entry.index as usize)).collect()
    }
}

/// Sets `chain` to the nodes of a block that take memory, in the order in which they run.
fn chain_in_block(g: &Graph, block: Node, scratch: &mut NodeSet, chain: &mut Vec<Node>) {
    let takes_memory = |n: &Node| g.op(*n) != Op::Proj && !g.op(*n).is(OpFlags::PURE) && g.memory_input(*n).is_some();
    chain.clear();
    chain.extend(g.members(block).filter(takes_memory));
    // The members nearly always lie in that order already.
    let follows = |pair: &[Node]| g.memory_input(pair[1]).is_some_and(|memory| g.producer(memory) == pair[0]);
    if chain.windows(2).all(follows) {
        return;
    }
    chain.clear();
    g.order_block(block, scratch, chain);
    for &n in chain.iter() {
        scratch.remove(n);
    }
    chain.retain(takes_memory);
}

fn memory_phis(g: &Graph, block: Node) -> impl Iterator<Item = Node> {
    g.phis(block).filter(|&phi| g.mode(phi) == Mode::M)
}
