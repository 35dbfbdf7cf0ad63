//! A guess at how often a block runs, from where it stands.

use std::sync::Arc;

use crate::analysis::{Analyses, Cfg, Loops, Successor};
use crate::ir::{Graph, Node, NodeSet, Op};

/// Code is probably cold if it is no more likely than this: three branches lie before it.
pub(super) const UNLIKELY: f32 = 1.0 / 8.0;

/// Where a block stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heat {
    /// The number of loops around it.
    pub loop_depth: u32,
    /// It runs only on the way to a failure.
    pub is_rare: bool,
    /// The share of runs that get there, if each branch takes its usual ways equally often.
    pub likelihood: f32,
}

impl Heat {
    /// The heat of something that has the heat `inner` in a body, when that body is inlined here.
    pub fn around(self, inner: Heat) -> Heat {
        Heat {
            loop_depth: self.loop_depth + inner.loop_depth,
            is_rare: self.is_rare || inner.is_rare,
            likelihood: self.likelihood * inner.likelihood,
        }
    }
}

/// The heat of each block of a function.
pub(super) struct HeatMap {
    loops: Option<Arc<Loops>>,
    rare: NodeSet,
    cfg: Arc<Cfg>,
    /// By the numbers of the blocks.
    likelihoods: Vec<f32>,
}

impl HeatMap {
    pub fn of(g: &Graph) -> HeatMap {
        let has_loops = g.has_loops();
        let mut ends = g.kept_alive().iter().chain(g.inputs(g.end_block()));
        let may_fail = ends.any(|&end| is_failure(g, end));
        let cfg = g.cfg();
        let rare = if may_fail { rare_blocks(g, &cfg) } else { NodeSet::default() };
        HeatMap { loops: has_loops.then(|| g.loops()), likelihoods: likelihoods(g, &cfg, &rare), rare, cfg }
    }

    pub fn at(&self, block: Node) -> Heat {
        let loop_depth = self.loops.as_ref().map_or(0, |loops| loops.depth(block));
        let likelihood = self.cfg.number(block).map_or(0.0, |number| self.likelihoods[number as usize]);
        Heat { loop_depth, is_rare: self.rare.contains(block), likelihood }
    }
}

/// Does this node end a run of its function in another way than by returning?
fn is_failure(g: &Graph, n: Node) -> bool {
    matches!(g.op(n), Op::Unreachable | Op::Resume | Op::Raise)
}

/// The blocks from which every path fails, without passing a loop.
fn rare_blocks(g: &Graph, cfg: &Cfg) -> NodeSet {
    let mut rare = NodeSet::new(g);
    for block in cfg.body().rev() {
        let fails = g.terminator(block).is_some_and(|end| is_failure(g, end));
        if fails || cfg.successors(block).iter().all(|successor| rare.contains(successor.block)) {
            rare.insert(block);
        }
    }
    rare
}

/// For each block, the share of runs that enter it, if each branch takes its usual ways equally often.
fn likelihoods(g: &Graph, cfg: &Cfg, rare: &NodeSet) -> Vec<f32> {
    let mut shares = vec![0f32; cfg.blocks().len()];
    shares[0] = 1.0;
    for (number, &block) in cfg.blocks().iter().enumerate() {
        let usual_target = |way: &Successor| {
            let target = cfg.number(way.block)? as usize;
            (target > number && !rare.contains(way.block) && !g.is_unlikely(way.edge)).then_some(target)
        };
        let targets = cfg.successors(block).iter().filter_map(usual_target);
        // A loop is taken to be both entered and left.
        let ways = if g.is_loop_header(block) { 1 } else { targets.clone().count() };
        for target in targets {
            shares[target] = (shares[target] + shares[number] / ways as f32).min(1.0);
        }
    }
    shares
}
