//! Dominators and post-dominators, by Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice").
//!
//! Each vertex of the tree knows the interval of its subtree, so a dominance test takes constant time, and a skew-binary
//! jump pointer (Myers, "An Applicative Random-Access Stack"), so a search among its ancestors takes logarithmic time.

use std::ops::Deref;
use std::sync::Arc;

use super::lists::{Lists, Search};
use super::{Analyses, Cfg};
use crate::ir::{Analysis, Depends, Graph, Node};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Vertex {
    parent: u32,
    jump: u32,
    depth: u32,
    /// Its place in the tree's preorder.
    first: u32,
    /// The size of its subtree; 0 if it is not in the tree.
    size: u32,
}

/// A tree over the blocks that can run. A block that is not in it dominates nothing and has no dominator.
#[derive(Debug)]
pub struct DominatorTree {
    cfg: Arc<Cfg>,
    vertices: Vec<Vertex>,
    preorder: Vec<Node>,
}

/// The tree of blocks that lie on every path from the start block to a block.
#[derive(Debug)]
pub struct Dominators(DominatorTree);

/// The tree of blocks that lie on every path from a block to the end block. It has only blocks with such a path.
#[derive(Debug)]
pub struct PostDominators(DominatorTree);

impl Analysis for Dominators {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> Dominators {
        let cfg = g.cfg();
        Dominators(DominatorTree::new(Arc::clone(&cfg), &cfg.search, &cfg.predecessors))
    }
}

impl Analysis for PostDominators {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> PostDominators {
        let cfg = g.cfg();
        let (count, forward) = (cfg.blocks().len(), &cfg.predecessors);
        let search = match cfg.number(g.end_block()) {
            Some(end) => Search::from(end, count, |v, k| forward[v].get(k).copied()),
            None => Search { entered: Vec::new(), left: Vec::new() },
        };
        let reversed = (0..count as u32).flat_map(|target| forward[target].iter().map(move |&source| (source, target)));
        PostDominators(DominatorTree::new(Arc::clone(&cfg), &search, &Lists::group(count, reversed)))
    }
}

impl Deref for Dominators {
    type Target = DominatorTree;
    fn deref(&self) -> &DominatorTree {
        &self.0
    }
}

impl Deref for PostDominators {
    type Target = DominatorTree;
    fn deref(&self) -> &DominatorTree {
        &self.0
    }
}

/// The semidominator of each vertex. All numbers are places in `search.entered`.
fn semidominators(search: &Search, predecessors: &Lists<u32>) -> Vec<u32> {
    let count = search.entered.len() as u32;
    let mut place = vec![NONE; predecessors.len()];
    search.entered.iter().zip(0..).for_each(|(&(vertex, _), at)| place[vertex as usize] = at);
    // For each vertex: an ancestor, and the least semidominator on the way up to it, that ancestor left out.
    let mut links: Vec<(u32, u32)> = search.entered.iter().zip(0..).map(|(&(_, parent), at)| (parent, at)).collect();
    let (mut semi, mut path) = (vec![0; count as usize], Vec::new());
    for w in (1..count).rev() {
        let mut least = search.entered[w as usize].1;
        for v in predecessors[search.entered[w as usize].0].iter().map(|&v| place[v as usize]).filter(|&v| v != NONE) {
            let mut top = v as usize;
            while top as u32 > w && links[top].0 > w {
                path.push(top);
                top = links[top].0 as usize;
            }
            while let Some(below) = path.pop() {
                links[below] = (links[top].0, links[below].1.min(links[top].1));
                top = below;
            }
            least = least.min(links[v as usize].1);
        }
        (semi[w as usize], links[w as usize].1) = (least, least);
    }
    semi
}

impl DominatorTree {
    fn new(cfg: Arc<Cfg>, search: &Search, predecessors: &Lists<u32>) -> DominatorTree {
        let absent = Vertex { parent: NONE, jump: NONE, depth: 0, first: NONE, size: 0 };
        let mut tree = DominatorTree { vertices: vec![absent; predecessors.len()], preorder: Vec::new(), cfg };
        let Some(&(root, _)) = search.entered.first() else { return tree };
        // Until the subtrees are measured, `first` is the place in the search.
        tree.vertices[root as usize] = Vertex { parent: root, jump: root, depth: 0, first: 0, size: 1 };
        let semi = semidominators(search, predecessors);
        for (&(w, search_parent), first) in search.entered.iter().zip(0u32..).skip(1) {
            let from = search.entered[search_parent as usize].0;
            let parent = tree.climb(from, |v| v.first <= semi[first as usize]);
            let near = tree.vertices[parent as usize];
            let far = tree.vertices[near.jump as usize];
            let is_even = near.depth - far.depth == far.depth - tree.vertices[far.jump as usize].depth;
            let jump = if is_even { far.jump } else { parent };
            tree.vertices[w as usize] = Vertex { parent, jump, depth: near.depth + 1, first, size: 1 };
        }
        tree.number_subtrees(search);
        tree
    }

    /// Gives each subtree its interval. Siblings come in the reverse postorder of the search, so in the tree's preorder
    /// every block follows its predecessors, except around a loop.
    fn number_subtrees(&mut self, search: &Search) {
        let Some((&root, others)) = search.left.split_last() else { return };
        for &v in others {
            let Vertex { parent, size, .. } = self.vertices[v as usize];
            self.vertices[parent as usize].size += size;
        }
        self.preorder = vec![self.cfg.blocks()[root as usize]; search.left.len()];
        let mut next_free = vec![1; self.vertices.len()];
        for &v in others.iter().rev() {
            let vertex = &mut self.vertices[v as usize];
            vertex.first = next_free[vertex.parent as usize];
            next_free[vertex.parent as usize] += vertex.size;
            next_free[v as usize] = vertex.first + 1;
            self.preorder[vertex.first as usize] = self.cfg.blocks()[v as usize];
        }
    }

    /// The lowest of `v` and its ancestors that is `high_enough`, as the root must be.
    #[inline]
    fn climb(&self, mut v: u32, high_enough: impl Fn(&Vertex) -> bool) -> u32 {
        loop {
            let vertex = &self.vertices[v as usize];
            if high_enough(vertex) {
                return v;
            }
            v = if high_enough(&self.vertices[vertex.jump as usize]) { vertex.parent } else { vertex.jump };
        }
    }

    #[inline]
    fn vertex(&self, block: Node) -> Option<&Vertex> {
        Some(&self.vertices[self.cfg.number(block)? as usize]).filter(|vertex| vertex.size > 0)
    }

    /// The control-flow graph that the tree was computed from.
    pub fn cfg(&self) -> &Arc<Cfg> {
        &self.cfg
    }

    /// Is `a` the block `b`, or above it in the tree?
    #[inline]
    pub fn dominates(&self, a: Node, b: Node) -> bool {
        self.vertex(a).zip(self.vertex(b)).is_some_and(|(a, b)| b.first.wrapping_sub(a.first) < a.size)
    }

    /// Is `a` above `b` in the tree?
    #[inline]
    pub fn strictly_dominates(&self, a: Node, b: Node) -> bool {
        a != b && self.dominates(a, b)
    }

    /// The immediate dominator; `None` for the root.
    #[inline]
    pub fn parent(&self, block: Node) -> Option<Node> {
        self.vertex(block).filter(|vertex| vertex.depth > 0).map(|vertex| self.cfg.blocks()[vertex.parent as usize])
    }

    /// The number of blocks above this one.
    #[inline]
    pub fn depth(&self, block: Node) -> u32 {
        self.vertex(block).map_or(0, |vertex| vertex.depth)
    }

    /// The lowest block that dominates both.
    #[inline]
    pub fn common(&self, a: Node, b: Node) -> Option<Node> {
        let (_, b) = self.vertex(a).zip(self.vertex(b))?;
        let top = self.climb(self.cfg.number(a)?, |v| b.first.wrapping_sub(v.first) < v.size);
        Some(self.cfg.blocks()[top as usize])
    }

    /// The child of `above` that dominates `below`, if `above` strictly dominates that.
    pub fn child_towards(&self, above: Node, below: Node) -> Option<Node> {
        let depth = self.strictly_dominates(above, below).then(|| self.depth(above) + 1)?;
        Some(self.cfg.blocks()[self.climb(self.cfg.number(below)?, |v| v.depth <= depth) as usize])
    }

    /// The blocks of the tree, each before those that it dominates and, except around a loop, after its predecessors.
    #[inline]
    pub fn preorder(&self) -> &[Node] {
        &self.preorder
    }

    /// The places in [`preorder`](Self::preorder) of a block, which comes first, and of those that it dominates.
    #[inline]
    pub fn subtree(&self, block: Node) -> std::ops::Range<usize> {
        self.vertex(block).map_or(0..0, |vertex| vertex.first as usize..(vertex.first + vertex.size) as usize)
    }
}
