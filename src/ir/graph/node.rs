//! Node handles, and the side tables that they index.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use crate::ir::Graph;

/// A node of one graph, valid until that graph is compacted. It prints as `n12`.
///
/// The low bits are a dense index. The high bits are a tag of the graph and its generation, so that a stale or
/// foreign handle is caught by the bounds check that every access makes anyway.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(NonZeroU32);

impl Node {
    pub(in crate::ir) const INDEX_BITS: u32 = 25;
    /// Fills unused places inside a graph. No graph has its tag.
    pub(in crate::ir) const NONE: Node = Node(NonZeroU32::MAX);

    #[inline]
    pub(in crate::ir) fn from_raw(raw: NonZeroU32) -> Node {
        Node(raw)
    }

    #[inline]
    pub(in crate::ir) fn raw(self) -> u32 {
        self.0.get()
    }

    /// The dense index, below [`Graph::id_bound`].
    #[inline]
    pub fn index(self) -> usize {
        (self.raw() & ((1 << Node::INDEX_BITS) - 1)) as usize
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n{}", self.index())
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A value for every node of a graph, those made later included.
#[derive(Clone, Debug, Default)]
pub struct NodeMap<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Clone> NodeMap<T> {
    /// A table that holds `T::default()` everywhere.
    pub fn new(g: &Graph) -> NodeMap<T>
    where
        T: Default,
    {
        NodeMap::filled(g, T::default())
    }

    /// A table that holds `default` everywhere.
    pub fn filled(g: &Graph, default: T) -> NodeMap<T> {
        NodeMap { values: vec![default.clone(); g.id_bound()], default }
    }

    #[cold]
    fn grow(&mut self, n: Node) {
        self.values.resize(n.index() + 1 + self.values.len() / 4, self.default.clone());
    }
}

impl<T> Index<Node> for NodeMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, n: Node) -> &T {
        self.values.get(n.index()).unwrap_or(&self.default)
    }
}

impl<T: Clone> IndexMut<Node> for NodeMap<T> {
    #[inline]
    fn index_mut(&mut self, n: Node) -> &mut T {
        if n.index() >= self.values.len() {
            self.grow(n);
        }
        &mut self.values[n.index()]
    }
}

/// A set of nodes of one graph.
#[derive(Clone, Debug, Default)]
pub struct NodeSet(NodeMap<bool>);

impl NodeSet {
    /// The empty set.
    pub fn new(g: &Graph) -> NodeSet {
        NodeSet(NodeMap::new(g))
    }

    /// Adds a node, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, n: Node) -> bool {
        !std::mem::replace(&mut self.0[n], true)
    }

    /// By index, whether a node is in the set. Unlike the set, this never grows, so a loop keeps it in registers.
    #[inline]
    pub(in crate::ir) fn flags_mut(&mut self) -> &mut [bool] {
        &mut self.0.values
    }

    /// Takes a node out.
    #[inline]
    pub fn remove(&mut self, n: Node) {
        self.0[n] = false;
    }

    /// Is the node in the set?
    #[inline]
    pub fn contains(&self, n: Node) -> bool {
        self.0[n]
    }
}
