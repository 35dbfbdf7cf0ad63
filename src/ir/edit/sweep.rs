//! Dropping dead nodes, and closing the gaps that they leave.

use crate::ir::graph::ANCHORS;
use crate::ir::graph::storage::{NO_USE, NodeData, Siblings};
use crate::ir::{Cause, Edit, Graph, Kind, Mode, Node, NodeMap, NodeSet, Op, ValueNumbers};

impl Graph {
    /// The nodes that End reaches through operands and blocks, and Start.
    pub fn reachable(&self) -> NodeSet {
        self.mark().0
    }

    fn mark(&self) -> (NodeSet, usize) {
        // A node is always written to the queue, and stays there only if it is new. So nearly no branch is in doubt.
        let (mut reached, mut queue, mut count) = (NodeSet::new(self), vec![Node::NONE; self.live + 1], 0);
        let flags = reached.flags_mut();
        let mut reach = |n: Node, queue: &mut [Node], count: &mut usize| {
            queue[*count] = n;
            *count += usize::from(!std::mem::replace(&mut flags[n.index()], true));
        };
        (0..ANCHORS.len()).for_each(|index| reach(self.handle(index), &mut queue, &mut count));
        let mut done = 0;
        while done < count {
            let (n, block) = (queue[done], self.block(queue[done]));
            let ([first, second], rest) = self.leading_inputs(n);
            for other in [block, first, second] {
                reach(other, &mut queue, &mut count);
            }
            rest.iter().for_each(|&other| reach(other, &mut queue, &mut count));
            done += 1;
        }
        (reached, count)
    }

    /// Does a short search along users lead from each Phi of a loop to memory or control?
    fn do_loops_feed_effects(&self) -> bool {
        const MOST_SEEN: usize = 32;
        let headers = self.inputs(self.end()).iter().filter(|&&kept| self.op(kept) == Op::Block);
        let mut phis =
            headers.flat_map(|&header| self.phis(header)).filter(|&phi| self.mode(phi) != Mode::M).peekable();
        if phis.peek().is_none() {
            return true;
        }
        // For each node, the Phi whose search has met it. A Phi that has met itself is known to be needed.
        let (mut met_by, mut seen) = (NodeMap::<Option<Node>>::new(self), Vec::with_capacity(MOST_SEEN));
        phis.all(|phi| {
            seen.clear();
            seen.push(phi);
            met_by[phi] = Some(phi);
            let mut next = 0;
            while let Some(&n) = seen.get(next) {
                for user in self.users(n).take(MOST_SEEN) {
                    let is_effect = || !self.mode(user).is_data() && !self.floats(user) && !self.op(user).is_division();
                    match met_by[user] {
                        Some(root) if root == phi => {}
                        Some(root) if root == user => return true,
                        _ if is_effect() => return true,
                        _ if seen.len() < MOST_SEEN => {
                            met_by[user] = Some(phi);
                            seen.push(user);
                        }
                        _ => {}
                    }
                }
                next += 1;
            }
            false
        })
    }

    fn compacted(&self) -> (Graph, NodeMap<Option<Node>>) {
        let mut to = Graph {
            cx: self.cx.clone(),
            tag: Graph::tag_after(self.tag.get() >> Node::INDEX_BITS),
            nodes: Vec::new(),
            siblings: Vec::new(),
            inputs: Vec::new(),
            uses: Vec::new(),
            frame: self.frame.clone(),
            leaves: ValueNumbers::with_capacity(self.live / 8),
            repeats_leaves: false,
            cache: self.cache.clone(),
            ..*self
        };
        to.reserve(self.live + self.live / 16);
        let mut new = NodeMap::new(self);
        let live = self.nodes_where(|_, _| true);
        for &n in &live {
            new[n] = Some(to.handle(to.nodes.len()));
            to.nodes.push(NodeData { first_use: NO_USE, ..*self.data(n) });
        }
        let map = |n: Node| new[n].unwrap_or(Node::NONE);
        for n in live {
            let (copy, first_input) = (map(n), to.inputs.len() as u32);
            let Siblings { previous, next } = self.siblings[n.index()];
            to.siblings.push(Siblings { previous: map(previous), next: map(next) });
            let data = to.data_mut(copy);
            (data.block, data.first_input) = (map(data.block), first_input);
            self.inputs(n).iter().for_each(|&input| to.push_use(copy, map(input)));
            if self.inputs(n).is_empty() && self.is_leaf(n) {
                to.remember_leaf(copy);
            }
        }
        to.cache.note_edit(true);
        to.cache.swept = to.cache.edits;
        (to, new)
    }
}

impl Edit<'_> {
    fn tell_dropped(&mut self, n: Node) {
        self.tell(|hooks, g, cause| {
            hooks.node_dropped(g, n, if cause.rule.is_empty() { Cause { kind: Kind::Dead, ..cause } } else { cause });
        });
    }

    /// Drops `n`, which must have no users.
    pub fn drop_node(&mut self, n: Node) {
        if !self.check_live(n) {
            return;
        }
        if self.is_used(n) || n.index() < ANCHORS.len() || self.members(n).next().is_some() {
            return self.fail(n, "a node is dropped only when nothing uses it or lies in it");
        }
        self.tell_dropped(n);
        self.delete(n, Node::NONE);
    }

    /// Drops the nodes that have no users any more, and in turn their operands. It takes time only for those, but
    /// leaves dead cycles and blocks to [`drop_unreachable`](Self::drop_unreachable).
    ///
    /// `weakened` hears of each operand of a dropped node, just before that node goes.
    pub fn drop_unused(&mut self, mut weakened: impl FnMut(&Graph, Node)) {
        let fresh = std::mem::replace(&mut self.first_fresh, self.graph.id_bound())..self.graph.id_bound();
        self.orphans.extend(fresh.map(|index| self.graph.handle(index)));
        while let Some(n) = self.orphans.pop() {
            if self.op(n) == Op::Block {
                self.has_lost_control |= self.terminator(n).is_none() && n != self.start_block();
            } else if !matches!(self.op(n), Op::Deleted | Op::Start | Op::End) && !self.is_used(n) {
                self.has_lost_control |= self.mode(n) == Mode::X;
                self.inputs(n).iter().for_each(|&input| weakened(self, input));
                self.tell_dropped(n);
                self.delete(n, Node::NONE);
            }
        }
    }

    /// Drops what a pass has left behind. Once the unused nodes are gone, only dead blocks and dead cycles can remain, so
    /// the whole graph is searched only on a sign of those. Any that gives no sign goes when the graph is put away.
    pub(in crate::ir) fn clean_up(&mut self) {
        if self.cache.swept != self.cache.edits {
            self.drop_unused(|_, _| {});
            if self.has_lost_control || !self.do_loops_feed_effects() {
                self.drop_unreachable();
            }
        }
    }

    /// Drops every node that End does not reach.
    pub fn drop_unreachable(&mut self) {
        if self.cache.swept != self.cache.edits {
            let (reached, count) = self.mark();
            if count < self.node_count() {
                let dead: Vec<Node> =
                    self.nodes_where(|_, _| true).into_iter().filter(|&n| !reached.contains(n)).collect();
                // All are reported first, so that an observer finds each with its operands intact.
                dead.iter().for_each(|&n| self.tell_dropped(n));
                dead.iter().for_each(|&n| self.delete(n, Node::NONE));
            }
            self.graph.cache.swept = self.cache.edits;
        }
        self.orphans.clear();
        self.has_lost_control = false;
        self.first_fresh = self.id_bound();
    }

    /// Drops what is unreachable and renumbers the rest, in the same order. Every older handle becomes stale.
    pub fn compact(&mut self) {
        self.drop_unreachable();
        let (compacted, new) = self.compacted();
        *self.graph = compacted;
        (self.first_fresh, self.cursor) = (self.id_bound(), self.start_block());
        (self.merged, self.rewired, self.subject) = Default::default();
        self.tell(|hooks, g, cause| hooks.graph_compacted(g, &new, cause));
    }
}
