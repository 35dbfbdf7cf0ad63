//! Finding the nodes that End does not reach.

use super::{Graph, Node, NodeSet};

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
        let mut search = Search { is_reached: reached.flags_mut(self), queue, length: 0 };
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

    /// Does a short search along users show that the nodes which `phi` leads to only serve each other? They are then
    /// in `seen`, with `phi` itself.
    pub(in crate::ir) fn is_in_dead_cycle(&self, phi: Node, seen: &mut Vec<Node>) -> bool {
        seen.clear();
        seen.push(phi);
        let mut next = 0;
        let mut uses_left = 4 * MOST_SEEN;
        while let Some(&n) = seen.get(next) {
            for user in self.users(n) {
                if uses_left == 0 || seen.len() == MOST_SEEN || self.is_effect_or_control(user) {
                    return false;
                }
                uses_left -= 1;
                if !seen.contains(&user) {
                    seen.push(user);
                }
            }
            next += 1;
        }
        true
    }

    fn is_effect_or_control(&self, n: Node) -> bool {
        !self.mode(n).is_data() && !self.floats(n) && !self.op(n).is_division()
    }
}
