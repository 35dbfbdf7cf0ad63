//! The check that the memory chain tells the truth about what happens.
//!
//! A node runs whenever its block does, but passes know of an effect only by following memory. So the memory that a
//! function leaves with must come after every effect on the way there. The check goes through the blocks in order and
//! tracks the *loose* effects: those that have run, and whose memory no later effect has taken yet. In a plain chain
//! that is the last one alone. Independent effects make several, until a Sync gathers them.

use std::collections::BTreeSet;

use super::breach::{Breach, Checked, require};
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Builtin, CallFlags, Graph, Map, Mode, Node, NodeMap, Op, OpFlags, View, ops};

const ORDERED: &str = "the memory after an effect reaches all that can follow it";

/// A set of effects. In a plain chain it has one, and then takes no memory of its own.
#[derive(Clone, Default)]
struct Effects {
    one: Option<Node>,
    others: BTreeSet<Node>,
}

impl Effects {
    fn contains(&self, n: Node) -> bool {
        self.one == Some(n) || self.others.contains(&n)
    }

    fn insert(&mut self, n: Node) {
        if self.contains(n) {
            return;
        }
        if let Some(earlier) = self.one.replace(n) {
            self.others.insert(earlier);
        }
    }

    fn remove(&mut self, n: Node) {
        if self.one == Some(n) {
            self.one = None;
        } else {
            self.others.remove(&n);
        }
    }

    fn iter(&self) -> impl Iterator<Item = Node> + '_ {
        self.others.iter().copied().chain(self.one)
    }
}

/// The loose effects of a graph, block by block.
pub struct LooseEffects<'g> {
    g: View<'g>,
    /// For each node that yields memory, the last effect that this memory comes after. A Phi that joins different ones
    /// counts as an effect, and so does a Sync.
    last_effect: NodeMap<Option<Node>>,
    after_phis: Map<Node, Effects>,
    at_end: Map<Node, Effects>,
    /// An effect that is still loose where the function is left.
    lost: Option<Node>,
}

pub fn check_order_of_effects(g: View<'_>) -> Checked {
    for n in g.nodes_of_class(OpFlags::MEMORY) {
        let memories = g.users(n).filter(|&user| g.mode(user) == Mode::M && g.op(user) == Op::Proj);
        require(memories.count() <= 1, n, "a node has at most one Proj of memory")?;
    }
    let cfg = g.cfg();
    let loose = LooseEffects::of(g);
    match loose.lost.or_else(|| loose.lost_around_a_loop(&cfg)) {
        Some(node) => Err(Breach { node, rule: ORDERED }),
        None => Ok(()),
    }
}

impl<'g> LooseEffects<'g> {
    pub fn of(g: View<'g>) -> LooseEffects<'g> {
        let cfg = g.cfg();
        let blocks = cfg.blocks().len();
        let mut loose = LooseEffects {
            g,
            last_effect: NodeMap::new(&g),
            after_phis: Map::with_capacity_and_hasher(blocks, Default::default()),
            at_end: Map::with_capacity_and_hasher(blocks, Default::default()),
            lost: None,
        };
        let schedule = g.schedule();
        for &block in cfg.blocks().iter().filter(|&&block| block != g.end_block()) {
            let mut effects = loose.enter(&cfg, block);
            loose.after_phis.insert(block, effects.clone());
            for &n in schedule.of(block) {
                loose.pass(n, &mut effects);
            }
            loose.at_end.insert(block, effects);
        }
        loose
    }

    /// The loose effects at the start of a block that can run, after its Phis.
    pub fn at_start(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.after_phis.get(&block).into_iter().flat_map(Effects::iter)
    }

    /// What is loose after the Phis of `block`, as far as the blocks before it tell.
    fn enter(&mut self, cfg: &Cfg, block: Node) -> Effects {
        let g = self.g.graph();
        let mut effects = Effects::default();
        for phi in memory_phis(g, block) {
            let last = self.effect_of_phi(cfg, phi);
            self.last_effect[phi] = last;
            if last == Some(phi) {
                effects.insert(phi);
            }
        }
        for index in 0..g.inputs(block).len() {
            for effect in self.passing_the_phis(block, index).iter() {
                effects.insert(effect);
            }
        }
        effects
    }

    /// The Phi itself, unless the same effect comes last on each of its edges.
    fn effect_of_phi(&self, cfg: &Cfg, phi: Node) -> Option<Node> {
        let g = self.g;
        let mut common = None;
        for (index, &memory) in g.inputs(phi).iter().enumerate() {
            let Some(source) = self.source(g.block(phi), index) else { continue };
            if memory == phi || !cfg.is_reachable(source) {
                continue;
            }
            let is_known = self.at_end.contains_key(&g.block(memory));
            let last = self.last_effect[memory];
            if !is_known || *common.get_or_insert(last) != last {
                return Some(phi);
            }
        }
        common.flatten()
    }

    /// The block that an edge comes from. A graph that is being mended may have a Phi with too many operands.
    fn source(&self, block: Node, index: usize) -> Option<Node> {
        self.g.inputs(block).get(index)?;
        self.g.predecessor(block, index)
    }

    /// The effects that are loose on edge `index` into `block`, and that no Phi there takes.
    fn passing_the_phis(&self, block: Node, index: usize) -> Effects {
        let arriving = self.source(block, index).and_then(|source| self.at_end.get(&source));
        let mut effects = arriving.cloned().unwrap_or_default();
        for phi in memory_phis(&self.g, block).filter(|&phi| self.last_effect[phi] == Some(phi)) {
            if let Some(&memory) = self.g.inputs(phi).get(index) {
                self.take(memory, &mut effects);
            }
        }
        effects
    }

    fn take(&self, memory: Node, effects: &mut Effects) {
        if let Some(last) = self.last_effect[memory] {
            effects.remove(last);
        }
    }

    /// Updates the loose effects for running the node `n`.
    fn pass(&mut self, n: Node, effects: &mut Effects) {
        let g = self.g;
        if let Some(ops::Proj { tuple, number }) = g.parts(n) {
            let source = if g.op(tuple) == Op::Tuple { g.input(tuple, number as usize) } else { tuple };
            self.last_effect[n] = self.last_effect[source];
            return;
        }
        let Some(memory) = g.memory_input(n) else { return };
        if g.is(n, OpFlags::EXIT) || g.op(n) == Op::Unreachable {
            self.take(memory, effects);
            self.lost = self.lost.or(effects.iter().min());
        } else if self.is_effect(n, memory) {
            for &input in g.inputs(n).iter().filter(|&&input| g.mode(input) == Mode::M) {
                self.take(input, effects);
            }
            self.last_effect[n] = Some(n);
            effects.insert(n);
        } else {
            self.last_effect[n] = self.last_effect[memory];
        }
    }

    /// Must later effects wait for `n`, which takes `memory`?
    fn is_effect(&self, n: Node, memory: Node) -> bool {
        let g = self.g;
        match g.op(n) {
            Op::Sync => true,
            _ if g.op(memory) == Op::NoMem => false,
            Op::Div | Op::Mod | Op::DivMod | Op::Pin | Op::Tuple => false,
            Op::Builtin => !g.builtin(n).is_some_and(Builtin::is_pure),
            // libFirm takes a call that only reads off the chain.
            Op::Call if g.memory_output(n).is_none() => !g.call_flags(n).contains(CallFlags::READ_ONLY),
            _ => true,
        }
    }

    /// An effect that comes round to the start of a loop, although the memory there does not know of it.
    fn lost_around_a_loop(&self, cfg: &Cfg) -> Option<Node> {
        for &block in cfg.blocks().iter().filter(|&&block| cfg.is_loop_entry(block)) {
            for index in 0..self.g.inputs(block).len() {
                let passing = self.passing_the_phis(block, index);
                if let Some(effect) = passing.iter().filter(|&effect| !self.after_phis[&block].contains(effect)).min() {
                    return Some(effect);
                }
            }
        }
        None
    }
}

pub fn memory_phis(g: &Graph, block: Node) -> impl Iterator<Item = Node> + '_ {
    g.phis(block).filter(|&phi| g.mode(phi) == Mode::M)
}
