//! Walking up the memory chain along every path.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Graph, Node, Op};

/// What a node of the memory chain means to [`every_path_back`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The path goes on above it.
    Pass,
    /// The path has found what was sought.
    Arrive,
    /// The whole walk fails.
    Fail,
}

/// The most nodes that a walk looks at.
const MOST_STEPS: usize = 96;

/// Does every path up the chain from `memory` [arrive](Step::Arrive) somewhere, within 96 nodes in all?
///
/// `judge` sees the nodes that take memory, and Start. A path that passes Start has failed.
pub fn every_path_back(g: &Graph, memory: Node, mut judge: impl FnMut(Node) -> Step) -> bool {
    let mut pending: SmallVec<[Node; 8]> = smallvec![memory];
    let mut seen = SmallVec::<[Node; 32]>::new();
    while let Some(memory) = pending.pop() {
        let n = g.producer(memory);
        if seen.contains(&n) {
            continue;
        }
        seen.push(n);
        if seen.len() > MOST_STEPS {
            return false;
        }
        match g.op(n) {
            Op::Phi if g.inputs(n).len() <= MOST_STEPS => pending.extend_from_slice(g.inputs(n)),
            // The last two bundle several states of memory, so there is no one chain to follow.
            Op::Phi | Op::Sync | Op::Tuple => return false,
            _ => match (judge(n), g.memory_input(n)) {
                (Step::Arrive, _) => {}
                (Step::Pass, Some(before)) => pending.push(before),
                (Step::Pass, None) | (Step::Fail, _) => return false,
            },
        }
    }
    true
}
