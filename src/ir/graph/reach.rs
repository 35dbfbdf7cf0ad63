//! Finding the nodes that End does not reach.

use super::{Graph, Node, NodeMap, NodeSet};
use crate::ir::Mode;

/// The most nodes that the search from one Phi looks at.
const MOST_SEEN: usize = 32;

/// A breadth-first search whose queue keeps every node that was reached.
struct Search<'s> {
    /// By index, whether a node was reached.
    is_reached: &'s mut [bool],
    queue: Vec<Node>,
    length: usize,
}

impl Search<'_> {
    /// A node is always written to the queue, and stays there only if it is new. That spares the processor a branch
    /// which it would often guess wrongly.
    fn reach(&mut self, n: Node) {
        let is_new = !std::mem::replace(&mut self.is_reached[n.index()], true);
        self.queue[self.length] = n;
        self.length += usize::from(is_new);
    }
}

impl Graph {
    /// The nodes that End reaches through operands and blocks, and Start.
    pub fn reachable(&self) -> NodeSet {
        let mut reached = NodeSet::new(self);
        self.mark(&mut reached);
        reached
    }

    /// The other live nodes, by index.
    pub(in crate::ir) fn unreachable_nodes(&self) -> Vec<Node> {
        let mut reached = NodeSet::new(self);
        if self.mark(&mut reached) == self.node_count() {
            return Vec::new();
        }
        self.nodes().filter(|&n| !reached.contains(n)).collect()
    }

    /// Puts the reachable nodes into an empty set, and says how many they are.
    fn mark(&self, reached: &mut NodeSet) -> usize {
        let queue = vec![self.end(); self.node_count() + 1];
        let mut search = Search { is_reached: reached.flags_mut(), queue, length: 0 };
        for anchor in self.anchors() {
            search.reach(anchor);
        }
        let mut done = 0;
        while done < search.length {
            let n = search.queue[done];
            let ([first, second], rest) = self.leading_inputs(n);
            search.reach(self.block(n));
            search.reach(first);
            search.reach(second);
            for &input in rest {
                search.reach(input);
            }
            done += 1;
        }
        search.length
    }

    /// May some values of a loop only serve each other? It is so unless a short search along users leads from each Phi
    /// of each loop to memory or control.
    pub(in crate::ir) fn may_have_dead_cycle(&self) -> bool {
        let mut met_by = None;
        let mut seen = Vec::new();
        for header in self.loop_headers() {
            for phi in self.phis(header).filter(|&phi| self.mode(phi) != Mode::M) {
                let met_by = met_by.get_or_insert_with(|| NodeMap::new(self));
                if !self.feeds_effect(phi, met_by, &mut seen) {
                    return true;
                }
            }
        }
        false
    }

    /// `met_by` has for each node the last Phi whose search has met it. A Phi that has met itself was searched before,
    /// with success, so whatever it uses is needed too. `seen` is scratch space.
    fn feeds_effect(&self, phi: Node, met_by: &mut NodeMap<Option<Node>>, seen: &mut Vec<Node>) -> bool {
        seen.clear();
        seen.push(phi);
        met_by[phi] = Some(phi);
        let mut next = 0;
        while let Some(&n) = seen.get(next) {
            for user in self.users(n).take(MOST_SEEN) {
                if met_by[user] == Some(phi) {
                    continue;
                }
                if met_by[user] == Some(user) || self.is_effect_or_control(user) {
                    return true;
                }
                if seen.len() < MOST_SEEN {
                    met_by[user] = Some(phi);
                    seen.push(user);
                }
            }
            next += 1;
        }
        false
    }

    fn is_effect_or_control(&self, n: Node) -> bool {
        !self.mode(n).is_data() && !self.floats(n) && !self.op(n).is_division()
    }
}
