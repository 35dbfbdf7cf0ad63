//! The block-wise solver, after Kildall, "A Unified Approach to Global Program Optimization".

use super::worklist::Worklist;
use crate::analysis::{Analyses, Cfg, Successor};
use crate::ir::{Graph, Node, NodeMap, Op};

/// The solver gives up after so many visits for each block.
const VISITS_PER_BLOCK: usize = 256;

/// The way in which states flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the start block along the edges.
    Forward,
    /// From the blocks without a successor against the edges.
    Backward,
}

/// An analysis that has one state at each end of each block. Its value may hold parameters, or the program.
pub trait BlockAnalysis {
    /// What is known at one place.
    type State: Clone + PartialEq;

    /// The way in which states flow.
    const DIRECTION: Direction;

    /// The state of a place that nothing has flowed to. Joining it to another state changes nothing.
    fn initial(&self, g: &Graph) -> Self::State;

    /// The state where the flow begins: on entry to the function, or backward, wherever it is left.
    fn boundary(&self, g: &Graph) -> Self::State {
        self.initial(g)
    }

    /// Merges `other` into `state`, where paths meet.
    fn join(&self, state: &mut Self::State, other: &Self::State);

    /// Takes `state` through a block, from one end to the other.
    fn transfer(&self, g: &Graph, block: Node, state: &mut Self::State);

    /// Takes `state` over an edge. This is the place for the operands of Phis, and for what a branch has tested.
    fn along(&self, _g: &Graph, _edge: Successor, _state: &mut Self::State) {}

    /// Lets a state that has grown around a loop leap ahead. Only a lattice with long chains needs this.
    fn widen(&self, _old: &Self::State, _larger: &mut Self::State) {}
}

/// The states of a [`BlockAnalysis`] kept changing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the analysis has not settled after {VISITS_PER_BLOCK} visits for each block; does it need `widen`?")]
pub struct Unsettled;

/// The states that [`solve_blocks`](super::Solve::solve_blocks) has found. A block that the start block does not
/// reach has the [initial](BlockAnalysis::initial) one.
#[derive(Clone, Debug)]
pub struct BlockFacts<S> {
    /// For each block, its place in the lists. They end with the state for any other.
    places: NodeMap<usize>,
    entries: Vec<S>,
    exits: Vec<S>,
}

impl<S> BlockFacts<S> {
    /// The state where a block begins.
    pub fn entry(&self, block: Node) -> &S {
        &self.entries[self.places[block]]
    }

    /// The state where a block ends.
    pub fn exit(&self, block: Node) -> &S {
        &self.exits[self.places[block]]
    }
}

/// An edge, and the block to which a state flows over it.
struct Flow {
    edge: Successor,
    to: Node,
}

pub(super) fn solve<A: BlockAnalysis>(g: &Graph, analysis: &A) -> Result<BlockFacts<A::State>, Unsettled> {
    let cfg = g.cfg();
    let mut blocks = cfg.blocks().to_vec();
    if A::DIRECTION == Direction::Backward {
        blocks.reverse();
    }
    let mut places = NodeMap::filled(g, blocks.len());
    let mut inputs = vec![analysis.initial(g); blocks.len() + 1];
    let mut outputs = inputs.clone();
    let mut worklist = Worklist::new(blocks.len());
    for (place, &block) in blocks.iter().enumerate() {
        places[block] = place;
        worklist.push(place);
        if is_boundary(g, &cfg, block, A::DIRECTION) {
            inputs[place] = analysis.boundary(g);
        }
    }

    let mut visits_left = VISITS_PER_BLOCK * blocks.len();
    while let Some(place) = worklist.pop() {
        visits_left = visits_left.checked_sub(1).ok_or(Unsettled)?;
        outputs[place].clone_from(&inputs[place]);
        analysis.transfer(g, blocks[place], &mut outputs[place]);
        for Flow { edge, to } in flows_from(g, &cfg, blocks[place], A::DIRECTION) {
            let next = places[to];
            let mut state = outputs[place].clone();
            analysis.along(g, edge, &mut state);
            analysis.join(&mut state, &inputs[next]);
            if state != inputs[next] {
                let closes_a_cycle = next <= place;
                if closes_a_cycle {
                    analysis.widen(&inputs[next], &mut state);
                }
                inputs[next] = state;
                worklist.push(next);
            }
        }
    }
    Ok(match A::DIRECTION {
        Direction::Forward => BlockFacts { places, entries: inputs, exits: outputs },
        Direction::Backward => BlockFacts { places, entries: outputs, exits: inputs },
    })
}

fn is_boundary(g: &Graph, cfg: &Cfg, block: Node, direction: Direction) -> bool {
    match direction {
        Direction::Forward => block == g.start_block(),
        Direction::Backward => cfg.successors(block).is_empty(),
    }
}

fn flows_from(g: &Graph, cfg: &Cfg, block: Node, direction: Direction) -> Vec<Flow> {
    if direction == Direction::Forward {
        return cfg.successors(block).iter().map(|&edge| Flow { edge, to: edge.block }).collect();
    }
    let mut flows = Vec::new();
    for (&edge, index) in g.inputs(block).iter().zip(0..) {
        if g.op(edge) != Op::Bad && cfg.is_reachable(g.block(edge)) {
            flows.push(Flow { edge: Successor { block, index, edge }, to: g.block(edge) });
        }
    }
    flows
}
