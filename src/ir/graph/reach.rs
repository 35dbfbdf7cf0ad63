//! Finding the nodes that End does not reach.

use smallvec::SmallVec;

use super::{Graph, Node, NodeSet};
use crate::ir::Op;

/// The most nodes that the search from one Phi looks at.
const MOST_SEEN: usize = 32;
/// The most nodes on the one path that is tried before it.
const MOST_STEPS: usize = 8;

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
    ///
    /// Most operands are older than their users, so one sweep from the newest node to the oldest finds nearly all.
    fn mark(&self, reached: &mut NodeSet) -> usize {
        let nodes = &self.nodes[..];
        let is_reached = &mut reached.flags_mut(self)[..nodes.len()];
        for anchor in self.anchors() {
            is_reached[anchor.index()] = true;
        }
        let mut count = 0;
        // The nodes that were reached after the sweep had passed them.
        let mut late = Vec::with_capacity(64);
        for swept in (0..nodes.len()).rev() {
            let mut next = is_reached[swept].then_some(swept);
            while let Some(index) = next {
                let mut reach = |n: Node| {
                    let is_new = !std::mem::replace(&mut is_reached[n.index()], true);
                    if is_new & (n.index() > swept) {
                        late.push(n.index());
                    }
                };
                reach(nodes[index].block);
                for &input in &self.inputs[nodes[index].inputs()] {
                    reach(input);
                }
                count += 1;
                next = late.pop();
            }
        }
        count
    }

    /// The nodes that `phi` leads to, with itself, if a short search along users shows that they only serve each other.
    ///
    /// `kept` has nodes at which earlier searches have found no such cycle. That spares the many Phis of one large web a
    /// search each.
    pub(in crate::ir) fn dead_cycle_at(&self, phi: Node, kept: &mut NodeSet) -> Option<Vec<Node>> {
        if self.soon_reaches_effect(phi) {
            return None;
        }
        let mut seen = SmallVec::<[Node; MOST_SEEN]>::new();
        seen.push(phi);
        let mut next = 0;
        let mut uses_left = 4 * MOST_SEEN;
        while let Some(&n) = seen.get(next) {
            for user in self.users(n) {
                let gives_up = uses_left == 0 || seen.len() == MOST_SEEN;
                if gives_up || self.is_effect_or_control(user) || kept.contains(user) {
                    kept.insert(n);
                    kept.insert(phi);
                    return None;
                }
                uses_left -= 1;
                if !seen.contains(&user) {
                    seen.push(user);
                }
            }
            next += 1;
        }
        Some(seen.into_vec())
    }

    /// Follows one user after another, and a Phi only if there is no other. That settles most cases without a search.
    fn soon_reaches_effect(&self, mut n: Node) -> bool {
        for _ in 0..MOST_STEPS {
            let mut users = self.users(n);
            let Some(first) = users.next() else { return false };
            n = if self.op(first) == Op::Phi { users.next().unwrap_or(first) } else { first };
            if self.is_effect_or_control(n) {
                return true;
            }
        }
        false
    }

    #[inline]
    fn is_effect_or_control(&self, n: Node) -> bool {
        !self.mode(n).is_data() && !self.floats(n) && !self.op(n).is_division()
    }
}
