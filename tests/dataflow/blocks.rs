//! The block-wise solver, against the dominator trees and against plain searches.

use std::collections::BTreeSet;

use irscope::analysis::Successor;
use irscope::analysis::dataflow::{BlockAnalysis, Direction, Unsettled};
use irscope::prelude::*;
use irscope::random::{Flow, flows};
use proptest::prelude::*;

/// The blocks that lie on every path from the start, or on every path to a block without a successor.
struct OnEveryPath<const IS_FORWARD: bool>;

impl<const IS_FORWARD: bool> BlockAnalysis for OnEveryPath<IS_FORWARD> {
    type State = BTreeSet<Node>;
    const DIRECTION: Direction = if IS_FORWARD { Direction::Forward } else { Direction::Backward };

    fn initial(&self, g: &Graph) -> BTreeSet<Node> {
        g.cfg().blocks().iter().copied().collect()
    }

    fn boundary(&self, _: &Graph) -> BTreeSet<Node> {
        BTreeSet::new()
    }

    fn join(&self, state: &mut BTreeSet<Node>, other: &BTreeSet<Node>) {
        state.retain(|block| other.contains(block));
    }

    fn transfer(&self, _: &Graph, block: Node, state: &mut BTreeSet<Node>) {
        state.insert(block);
    }
}

/// The edges that may yet be taken.
struct EdgesAhead;

impl BlockAnalysis for EdgesAhead {
    type State = BTreeSet<Node>;
    const DIRECTION: Direction = Direction::Backward;

    fn initial(&self, _: &Graph) -> BTreeSet<Node> {
        BTreeSet::new()
    }

    fn join(&self, state: &mut BTreeSet<Node>, other: &BTreeSet<Node>) {
        state.extend(other);
    }

    fn transfer(&self, _: &Graph, _: Node, _: &mut BTreeSet<Node>) {}

    fn along(&self, g: &Graph, edge: Successor, state: &mut BTreeSet<Node>) {
        state.insert(g.input(edge.block, edge.index as usize));
    }
}

fn search_edges(g: &Graph, from: Node) -> BTreeSet<Node> {
    let cfg = g.cfg();
    let mut edges = BTreeSet::new();
    let mut pending = vec![from];
    while let Some(block) = pending.pop() {
        for successor in cfg.successors(block) {
            if edges.insert(successor.edge) {
                pending.push(successor.block);
            }
        }
    }
    edges
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn both_directions_agree_with_other_methods(flow in flows()) {
        let program = flow.build();
        let g = program.function("flow").unwrap();
        let cfg = g.cfg();
        let forward = g.solve_blocks(&OnEveryPath::<true>).unwrap();
        let backward = g.solve_blocks(&OnEveryPath::<false>).unwrap();
        let ahead = g.solve_blocks(&EdgesAhead).unwrap();
        for &block in cfg.blocks() {
            prop_assert_eq!(ahead.exit(block), &search_edges(&g, block));
            let can_end = g.post_dominators().dominates(g.end_block(), block);
            for &other in cfg.blocks() {
                prop_assert_eq!(forward.exit(block).contains(&other), g.dominators().dominates(other, block));
                let is_ahead = !can_end || g.post_dominators().dominates(other, block);
                prop_assert_eq!(backward.entry(block).contains(&other), is_ahead);
            }
        }
    }
}

/// The most blocks on a path from the start. Around a loop that grows for ever.
struct LongestPath {
    widens: bool,
}

impl BlockAnalysis for LongestPath {
    type State = u64;
    const DIRECTION: Direction = Direction::Forward;

    fn initial(&self, _: &Graph) -> u64 {
        0
    }

    fn join(&self, state: &mut u64, other: &u64) {
        *state = (*state).max(*other);
    }

    fn transfer(&self, _: &Graph, _: Node, state: &mut u64) {
        *state = state.saturating_add(1);
    }

    fn widen(&self, _: &u64, larger: &mut u64) {
        if self.widens {
            *larger = u64::MAX;
        }
    }
}

#[test]
fn an_endless_chain_needs_widening() {
    let longest = |successors: &[&[usize]], widens| {
        let program = Flow(successors.iter().map(|list| list.to_vec()).collect()).build();
        let g = program.function("flow").unwrap();
        g.solve_blocks(&LongestPath { widens }).map(|facts| *facts.entry(g.end_block()))
    };
    assert_eq!(longest(&[&[1, 2], &[2], &[]], true), Ok(4));
    assert_eq!(longest(&[&[0, 1], &[]], true), Ok(u64::MAX));
    assert_eq!(longest(&[&[0, 1], &[]], false), Err(Unsettled));
}
