//! Iterated dominance frontiers, in time about proportional to their size. Blocks are named by their places in the
//! preorder of the dominator tree.
//!
//! The frontier of a block `b` is where its dominance ends: the targets of those edges out of its subtree that lead no
//! deeper than `b` lies (Sreedhar and Gao, "A Linear Time Algorithm for Placing φ-Nodes"). With the edges sorted by the
//! places of their sources, those of a subtree are a range.
//!
//! Many edges of that range may have one target, such as a shared error exit. Only the first is needed, and an edge
//! is the first just if `b` does not dominate the source of the previous edge to its target. Both conditions say that
//! `b` lies deep enough. So each edge gets a *threshold*, the least depth of a block for which it counts, and a tree
//! of minima finds the edges of a range whose threshold is low enough.

use crate::analysis::Dominators;

/// An edge that ends the dominance of some block.
#[derive(Clone, Copy)]
struct Edge {
    target: u32,
    threshold: u32,
}

pub struct Frontiers<'d> {
    dom: &'d Dominators,
    /// By the places of their sources.
    edges: Vec<Edge>,
    /// For each place, and for the end, the number of edges from earlier places.
    edges_before: Vec<u32>,
    /// For each place, the last one from which a path may lead to it or to an earlier one.
    horizons: Vec<u32>,
    /// The thresholds of the edges that the running search has not taken yet.
    thresholds: Minima,
    taken: Vec<usize>,
    /// The number of edges that all further searches together may take.
    budget: usize,
}

/// A search may take so many edges even when the budget is spent.
const FREE_EDGES: usize = 64;

impl<'d> Frontiers<'d> {
    pub fn new(dom: &'d Dominators, budget: usize) -> Frontiers<'d> {
        let blocks = dom.preorder();
        let mut edges = Vec::with_capacity(blocks.len());
        let mut edges_before = Vec::with_capacity(blocks.len() + 1);
        let mut previous_source = vec![None; blocks.len()];
        for &source in blocks {
            edges_before.push(edges.len() as u32);
            for successor in dom.cfg().successors(source) {
                let mut threshold = dom.depth(successor.block);
                if threshold > dom.depth(source) {
                    continue;
                }
                let target = dom.subtree(successor.block).start;
                if let Some(previous) = previous_source[target].replace(source)
                    && let Some(above_both) = dom.common(previous, source)
                {
                    threshold = threshold.max(dom.depth(above_both) + 1);
                }
                edges.push(Edge { target: target as u32, threshold });
            }
        }
        edges_before.push(edges.len() as u32);
        let thresholds = Minima::new(edges.iter().map(|edge| edge.threshold));
        Frontiers { dom, edges, edges_before, horizons: horizons(dom), thresholds, taken: Vec::new(), budget }
    }

    /// Appends the iterated frontier of the places in `pending` to `found`, in any order and with repeats. It leaves
    /// out, and does not go on from, the blocks that lie no deeper than `floor` or cannot lead to `last` or before.
    ///
    /// Says whether the budget was enough.
    pub fn iterate(&mut self, pending: &mut Vec<u32>, floor: u32, last: u32, found: &mut Vec<u32>) -> bool {
        let horizon = self.horizons[last as usize];
        let limit = self.budget.max(FREE_EDGES);
        while let Some(place) = pending.pop() {
            let block = self.dom.preorder()[place as usize];
            let depth = self.dom.depth(block);
            if depth <= floor || place > horizon {
                continue;
            }
            let subtree = self.dom.subtree(block);
            let mut from = self.edges_before[subtree.start] as usize;
            let end = self.edges_before[subtree.end] as usize;
            while from < end
                && self.taken.len() <= limit
                && let Some(index) = self.thresholds.first_at_most(depth, from)
                && index < end
            {
                // Its target is found now, so no other block of this search needs the edge.
                self.thresholds.set(index, u32::MAX);
                self.taken.push(index);
                let target = self.edges[index].target;
                if target <= horizon && self.dom.depth(self.dom.preorder()[target as usize]) > floor {
                    found.push(target);
                    pending.push(target);
                }
                from = index + 1;
            }
        }
        let is_complete = self.taken.len() <= limit;
        self.budget = self.budget.saturating_sub(self.taken.len());
        for index in self.taken.drain(..) {
            self.thresholds.set(index, self.edges[index].threshold);
        }
        is_complete
    }
}

/// For each place, the first from there on that no edge passes on its way back.
fn horizons(dom: &Dominators) -> Vec<u32> {
    let blocks = dom.preorder();
    let mut horizons = vec![0; blocks.len()];
    let mut horizon = 0;
    // The earliest target of an edge from the places after the current one.
    let mut earliest_target = usize::MAX;
    for (place, &block) in blocks.iter().enumerate().rev() {
        if earliest_target > place {
            horizon = place as u32;
        }
        horizons[place] = horizon;
        for successor in dom.cfg().successors(block) {
            earliest_target = earliest_target.min(dom.subtree(successor.block).start);
        }
    }
    horizons
}

/// A list of numbers under a complete binary tree, each of whose vertices holds the least number below it.
struct Minima {
    /// The root is vertex 1, and the children of `v` are `2 * v` and `2 * v + 1`.
    vertices: Vec<u32>,
    first_leaf: usize,
}

impl Minima {
    fn new(numbers: impl ExactSizeIterator<Item = u32>) -> Minima {
        let first_leaf = numbers.len().next_power_of_two();
        let mut vertices = vec![u32::MAX; 2 * first_leaf];
        for (index, number) in numbers.enumerate() {
            vertices[first_leaf + index] = number;
        }
        for v in (1..first_leaf).rev() {
            vertices[v] = vertices[2 * v].min(vertices[2 * v + 1]);
        }
        Minima { vertices, first_leaf }
    }

    fn set(&mut self, index: usize, number: u32) {
        let mut v = self.first_leaf + index;
        self.vertices[v] = number;
        while v > 1 {
            v /= 2;
            self.vertices[v] = self.vertices[2 * v].min(self.vertices[2 * v + 1]);
        }
    }

    /// The first index from `from` on whose number is at most `limit`.
    fn first_at_most(&self, limit: u32, from: usize) -> Option<usize> {
        // Go to the right, over ever larger subtrees, until one has such a number.
        let mut v = self.first_leaf + from;
        while self.vertices[v] > limit {
            while v % 2 == 1 {
                v /= 2;
            }
            if v == 0 {
                return None;
            }
            v += 1;
        }
        // Then go down to its leftmost one.
        while v < self.first_leaf {
            v *= 2;
            if self.vertices[v] > limit {
                v += 1;
            }
        }
        Some(v - self.first_leaf)
    }
}
