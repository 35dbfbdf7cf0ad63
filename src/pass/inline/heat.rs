//! A guess at how often a call runs, from where it stands.

use std::sync::Arc;

use crate::analysis::{Analyses, Cfg, Loops};
use crate::ir::{Graph, Node, NodeSet, Op};

/// Where a call stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heat {
    /// The number of loops around it.
    pub loop_depth: u32,
    /// It runs only on the way to a failure.
    pub is_rare: bool,
}

impl Heat {
    /// The heat of something that has the heat `inner` in a body, when that body is inlined here.
    pub fn around(self, inner: Heat) -> Heat {
        Heat { loop_depth: self.loop_depth + inner.loop_depth, is_rare: self.is_rare || inner.is_rare }
    }
}

/// The heat of each block of a function.
pub(super) struct HeatMap {
    loops: Option<Arc<Loops>>,
    rare: NodeSet,
}

impl HeatMap {
    pub fn of(g: &Graph) -> HeatMap {
        let has_loops = g.loop_headers().next().is_some();
        let mut ends = g.kept_alive().iter().chain(g.inputs(g.end_block()));
        let may_fail = ends.any(|&end| is_failure(g, end));
        let rare = if may_fail { rare_blocks(g, &g.cfg()) } else { NodeSet::default() };
        HeatMap { loops: has_loops.then(|| g.loops()), rare }
    }

    pub fn at(&self, block: Node) -> Heat {
        let loop_depth = self.loops.as_ref().map_or(0, |loops| loops.depth(block));
        Heat { loop_depth, is_rare: self.rare.contains(block) }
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
