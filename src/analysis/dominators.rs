//! Dominators and post-dominators, by Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice").
//!
//! Each vertex of the tree knows the interval of its subtree, so a dominance test takes constant time, and a skew-binary
//! jump pointer (Myers, "An Applicative Random-Access Stack"), so a search among its ancestors takes logarithmic time.

use std::ops::{Deref, Range};
use std::sync::Arc;

use super::cfg::Cfg;
use super::lists::Lists;
use super::search::Search;
use crate::ir::{Analysis, Depends, Graph, Node};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Vertex {
    parent: u32,
    /// An ancestor, often a far one.
    jump: u32,
    depth: u32,
    /// Its place in the tree's preorder.
    first: u32,
    /// The size of its subtree; 0 if it is not in the tree.
    size: u32,
}

impl Vertex {
    const ABSENT: Vertex = Vertex { parent: NONE, jump: NONE, depth: 0, first: NONE, size: 0 };

    /// Is `other` in this one's subtree?
    fn covers(&self, other: &Vertex) -> bool {
        // A place before `first` wraps round to a large number.
        other.first.wrapping_sub(self.first) < self.size
    }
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
        let cfg = g.analysis::<Cfg>();
        Dominators(DominatorTree::new(Arc::clone(&cfg), &cfg.search, &cfg.predecessors))
    }
}

impl Analysis for PostDominators {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> PostDominators {
        let cfg = g.analysis::<Cfg>();
        let count = cfg.blocks().len();
        let search = match cfg.number(g.end_block()) {
            Some(end) => Search::from(end, count, |block| cfg.predecessors[block].iter().copied()),
            None => Search::default(),
        };
        let edges_into = |target: u32| cfg.predecessors[target].iter().map(move |&source| (source, target));
        let successors = Lists::group(count, (0..count as u32).flat_map(edges_into));
        PostDominators(DominatorTree::new(Arc::clone(&cfg), &search, &successors))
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

/// A shortcut from a vertex to an ancestor in the search's tree.
#[derive(Clone, Copy)]
struct Shortcut {
    ancestor: u32,
    /// The least semidominator on the way up to that ancestor, which is itself left out.
    least: u32,
}

/// The semidominator of each vertex. All numbers are places in `search.entered`.
fn semidominators(search: &Search, predecessors: &Lists<u32>) -> Vec<u32> {
    let count = search.entered.len();
    let mut places = vec![NONE; predecessors.len()];
    let mut shortcuts = Vec::with_capacity(count);
    for (entered, place) in search.entered.iter().zip(0..) {
        places[entered.vertex as usize] = place;
        shortcuts.push(Shortcut { ancestor: entered.parent, least: place });
    }
    let mut semi = vec![0; count];
    let mut path = Vec::with_capacity(count);
    for current in (1..count).rev() {
        let entered = search.entered[current];
        let mut least = entered.parent;
        for &predecessor in &predecessors[entered.vertex] {
            let place = places[predecessor as usize];
            if place as usize <= current {
                least = least.min(place);
            } else if place != NONE {
                compress(&mut shortcuts, place as usize, current, &mut path);
                least = least.min(shortcuts[place as usize].least);
            }
        }
        semi[current] = least;
        shortcuts[current].least = least;
    }
    semi
}

/// Lets the shortcuts on the way up from `start` skip every vertex after `current`. `path` is scratch space.
fn compress(shortcuts: &mut [Shortcut], start: usize, current: usize, path: &mut Vec<usize>) {
    let mut top = start;
    while top > current && shortcuts[top].ancestor as usize > current {
        path.push(top);
        top = shortcuts[top].ancestor as usize;
    }
    while let Some(below) = path.pop() {
        let least = shortcuts[below].least.min(shortcuts[top].least);
        shortcuts[below] = Shortcut { ancestor: shortcuts[top].ancestor, least };
        top = below;
    }
}

impl DominatorTree {
    fn new(cfg: Arc<Cfg>, search: &Search, predecessors: &Lists<u32>) -> DominatorTree {
        let mut tree = DominatorTree { cfg, vertices: vec![Vertex::ABSENT; predecessors.len()], preorder: Vec::new() };
        let Some(root) = search.entered.first().map(|entered| entered.vertex) else { return tree };
        // Until the subtrees are measured, `first` is the place in the search.
        tree.vertices[root as usize] = Vertex { parent: root, jump: root, depth: 0, first: 0, size: 1 };
        let semi = semidominators(search, predecessors);
        for (place, entered) in search.entered.iter().enumerate().skip(1) {
            // The immediate dominator is the lowest dominator of the search's parent that is not below the semidominator.
            let reached_from = search.entered[entered.parent as usize].vertex;
            let parent = tree.climb(reached_from, |ancestor| ancestor.first <= semi[place]);
            let depth = tree.vertices[parent as usize].depth + 1;
            let jump = tree.jump_for_child_of(parent);
            tree.vertices[entered.vertex as usize] = Vertex { parent, jump, depth, first: place as u32, size: 1 };
        }
        tree.number_subtrees(search);
        tree
    }

    /// Two jumps of one length after each other make up a longer one. Otherwise a jump is a single step.
    fn jump_for_child_of(&self, parent: u32) -> u32 {
        let near = self.vertices[parent as usize];
        let far = self.vertices[near.jump as usize];
        let farthest = self.vertices[far.jump as usize];
        if near.depth - far.depth == far.depth - farthest.depth { far.jump } else { parent }
    }

    /// Gives each subtree its interval. Siblings come in the reverse postorder of the search, so in the tree's preorder
    /// every block follows its predecessors, except around a loop.
    fn number_subtrees(&mut self, search: &Search) {
        let Some((&root, others)) = search.left.split_last() else { return };
        for &number in others {
            let Vertex { parent, size, .. } = self.vertices[number as usize];
            self.vertices[parent as usize].size += size;
        }
        self.preorder = vec![self.block(root); search.left.len()];
        // For each vertex, the place in the preorder for its next child.
        let mut next_free = vec![1; self.vertices.len()];
        for &number in others.iter().rev() {
            let Vertex { parent, size, .. } = self.vertices[number as usize];
            let first = next_free[parent as usize];
            next_free[parent as usize] += size;
            next_free[number as usize] = first + 1;
            self.vertices[number as usize].first = first;
            self.preorder[first as usize] = self.block(number);
        }
    }

    /// The lowest of a vertex and its ancestors that is high enough, as the root must be.
    fn climb(&self, mut number: u32, is_high_enough: impl Fn(&Vertex) -> bool) -> u32 {
        loop {
            let vertex = &self.vertices[number as usize];
            if is_high_enough(vertex) {
                return number;
            }
            let may_overshoot = is_high_enough(&self.vertices[vertex.jump as usize]);
            number = if may_overshoot { vertex.parent } else { vertex.jump };
        }
    }

    fn block(&self, number: u32) -> Node {
        self.cfg.blocks()[number as usize]
    }

    #[inline(always)]
    fn vertex_or_absent(&self, block: Node) -> &Vertex {
        self.vertices.get(self.cfg.number_or_more(block)).unwrap_or(&Vertex::ABSENT)
    }

    #[inline]
    fn vertex(&self, block: Node) -> Option<&Vertex> {
        Some(self.vertex_or_absent(block)).filter(|vertex| vertex.size > 0)
    }

    /// The control-flow graph that the tree was computed from.
    pub fn cfg(&self) -> &Arc<Cfg> {
        &self.cfg
    }

    /// Is `a` the block `b`, or above it in the tree?
    #[inline]
    pub fn dominates(&self, a: Node, b: Node) -> bool {
        self.vertex_or_absent(a).covers(self.vertex_or_absent(b))
    }

    /// Is `a` above `b` in the tree?
    #[inline]
    pub fn strictly_dominates(&self, a: Node, b: Node) -> bool {
        a != b && self.dominates(a, b)
    }

    /// The immediate dominator; `None` for the root.
    #[inline]
    pub fn parent(&self, block: Node) -> Option<Node> {
        let vertex = self.vertex(block)?;
        (vertex.depth > 0).then(|| self.block(vertex.parent))
    }

    /// The number of blocks above this one.
    #[inline]
    pub fn depth(&self, block: Node) -> u32 {
        self.vertex_or_absent(block).depth
    }

    /// The lowest block that dominates both.
    pub fn common(&self, a: Node, b: Node) -> Option<Node> {
        self.vertex(a)?;
        let b = self.vertex(b)?;
        let top = self.climb(self.cfg.number(a)?, |ancestor| ancestor.covers(b));
        Some(self.block(top))
    }

    /// The child of `above` that dominates `below`, if `above` strictly dominates that.
    pub fn child_towards(&self, above: Node, below: Node) -> Option<Node> {
        if !self.strictly_dominates(above, below) {
            return None;
        }
        let depth = self.depth(above) + 1;
        let child = self.climb(self.cfg.number(below)?, |ancestor| ancestor.depth <= depth);
        Some(self.block(child))
    }

    /// The blocks of the tree, each before those that it dominates and, except around a loop, after its predecessors.
    pub fn preorder(&self) -> &[Node] {
        &self.preorder
    }

    /// The places in [`preorder`](Self::preorder) of a block, which comes first, and of those that it dominates.
    #[inline]
    pub fn subtree(&self, block: Node) -> Range<usize> {
        match self.vertex(block) {
            Some(vertex) => vertex.first as usize..(vertex.first + vertex.size) as usize,
            None => 0..0,
        }
    }
}
