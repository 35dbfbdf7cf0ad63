//! Which blocks of a function need a counter, after Knuth and Stevenson, "Optimal measurement points for program
//! frequency counts".
//!
//! Blocks meet at junctions: the end of a block and the beginnings of its successors are one junction. As much flows
//! into a junction as out of it. So if the blocks are seen as edges between junctions, the counts on any spanning tree
//! follow from those of the other blocks. We put the blocks that probably run most often into the tree.
//!
//! A call may end the process, unwind, or return twice. The end of a block with a call therefore belongs to the
//! junction that stands for everything outside of the function, whose balance is never used.

use petgraph::unionfind::UnionFind;

use crate::analysis::{Analyses, Cfg};
use crate::ir::{Builtin, Graph, Node, NodeMap, Op};

/// A block, as an edge between two junctions.
#[derive(Clone, Copy, Debug)]
struct Link {
    block: Node,
    from: usize,
    to: usize,
}

/// A block whose count is what is missing from the balance of a junction.
#[derive(Clone, Copy, Debug)]
struct Derived {
    link: Link,
    junction: usize,
}

/// The blocks of one function that get counters, and how the counts of the others follow.
#[derive(Clone, Debug)]
pub(super) struct Flow {
    /// The most frequent first.
    counted: Vec<Link>,
    /// From the leaves of the tree to its root.
    derived: Vec<Derived>,
    junctions: usize,
}

impl Flow {
    pub fn of(g: &Graph) -> Flow {
        let cfg = g.cfg();
        let junctions = 2 * cfg.blocks().len() + 1;
        let (mut links, outside) = links(g, &cfg, junctions);
        sort_by_frequency(g, &mut links);

        let mut components = UnionFind::new(junctions);
        let mut counted = Vec::new();
        let mut tree = vec![Vec::new(); junctions];
        for link in links {
            if components.union(link.from, link.to) {
                tree[link.from].push(link);
                tree[link.to].push(link);
            } else {
                counted.push(link);
            }
        }
        Flow { counted, derived: leaves_first(&tree, outside), junctions }
    }

    /// The blocks that need a counter, the most frequent first.
    pub fn counted(&self) -> impl ExactSizeIterator<Item = Node> {
        self.counted.iter().map(|link| link.block)
    }

    /// How often each block was entered, given the counts of the [`counted`](Self::counted) ones.
    pub fn solve(&self, counts: &[u64]) -> Vec<(Node, u64)> {
        // What has flowed into each junction, less what has flowed out.
        let mut surplus = vec![0i128; self.junctions];
        let mut entered = Vec::new();
        for (link, &count) in self.counted.iter().zip(counts) {
            surplus[link.from] -= i128::from(count);
            surplus[link.to] += i128::from(count);
            entered.push((link.block, count));
        }
        for &Derived { link, junction } in &self.derived {
            let count = if junction == link.from { surplus[junction] } else { -surplus[junction] };
            surplus[link.from] -= count;
            surplus[link.to] += count;
            // It is negative only if a signal has cut a block short.
            entered.push((link.block, u64::try_from(count).unwrap_or(0)));
        }
        entered.sort_unstable();
        entered
    }
}

/// May control leave the block other than at its end, or reach its end more often than its beginning?
pub(super) fn may_leak(g: &Graph, block: Node) -> bool {
    g.members(block).any(|n| match g.op(n) {
        Op::Call | Op::ASM => true,
        Op::Opaque => g.memory_input(n).is_some(),
        _ => g.builtin(n) == Some(Builtin::Trap),
    })
}

/// The blocks as links, and the junction of the outside.
fn links(g: &Graph, cfg: &Cfg, junctions: usize) -> (Vec<Link>, usize) {
    let outside = junctions - 1;
    let beginning = |block: Node| 2 * cfg.number(block).expect("the block can run") as usize;
    let end = |block: Node| beginning(block) + 1;
    let mut joined = UnionFind::new(junctions);
    joined.union(outside, beginning(g.start_block()));
    for block in cfg.body() {
        let successors = cfg.successors(block);
        if successors.is_empty() || may_leak(g, block) {
            joined.union(end(block), outside);
        }
        for successor in successors {
            let next = if successor.block == g.end_block() { outside } else { beginning(successor.block) };
            joined.union(end(block), next);
        }
    }
    let junction = joined.into_labeling();
    let link = |block| Link { block, from: junction[beginning(block)], to: junction[end(block)] };
    (cfg.body().map(link).collect(), junction[outside])
}

/// Puts deeper loops first, and within a depth the blocks that fewer branches can avoid.
fn sort_by_frequency(g: &Graph, links: &mut [Link]) {
    let cfg = g.cfg();
    let loops = g.loops();
    let mut share = NodeMap::<f64>::new(g);
    share[g.start_block()] = 1.0;
    for block in cfg.body() {
        let successors = cfg.successors(block);
        for successor in successors.iter().filter(|successor| cfg.number(successor.block) > cfg.number(block)) {
            share[successor.block] += share[block] / successors.len() as f64;
        }
    }
    links.sort_by(|a, b| {
        let by_depth = loops.depth(b.block).cmp(&loops.depth(a.block));
        by_depth.then(share[b.block].total_cmp(&share[a.block]))
    });
}

/// The links of a tree, each after all that lie further from the root. `tree` has the links at each junction.
fn leaves_first(tree: &[Vec<Link>], root: usize) -> Vec<Derived> {
    let mut order = Vec::new();
    let mut is_reached = vec![false; tree.len()];
    is_reached[root] = true;
    let mut pending = vec![root];
    while let Some(near) = pending.pop() {
        for &link in &tree[near] {
            let junction = if link.from == near { link.to } else { link.from };
            if !is_reached[junction] {
                is_reached[junction] = true;
                order.push(Derived { link, junction });
                pending.push(junction);
            }
        }
    }
    order.reverse();
    order
}
