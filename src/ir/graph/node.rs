//! Node handles, and the side tables that they index.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::Graph;

/// A node of one graph, valid until that graph is compacted. It prints as `n12`.
///
/// The low bits are a dense index. The high bits are a tag of the graph and its generation, so that a stale or
/// foreign handle is caught by the bounds check that every access makes anyway.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(NonZeroU32);

pub(super) const INDEX_BITS: u32 = 25;

/// The high bits that all current handles of a graph share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ir) struct Tag(NonZeroU32);

impl Tag {
    /// Tags run from 1 to 126: a handle is never 0, and 127 is that of `Node::NONE`.
    const COUNT: u32 = 126;
    /// The tag of no graph.
    const NONE: Tag = Tag(NonZeroU32::new(127 << INDEX_BITS).unwrap());

    pub fn from_seed(seed: u32) -> Tag {
        Tag(NonZeroU32::new((seed % Tag::COUNT + 1) << INDEX_BITS).expect("the number is from 1 to 126"))
    }

    /// The tag after a compaction. It is far from this one, since neighbouring functions have neighbouring tags.
    pub fn next(self) -> Tag {
        Tag::from_seed((self.0.get() >> INDEX_BITS) + 52)
    }

    #[inline]
    pub fn handle(self, index: usize) -> Node {
        Node(self.0 | index as u32)
    }

    /// The index of `n` if it has this tag, and else a number beyond every index.
    #[inline]
    pub fn place(self, n: Node) -> usize {
        (n.0.get() ^ self.0.get()) as usize
    }
}

impl Node {
    /// Fills unused places inside a graph.
    pub(in crate::ir) const NONE: Node = Node(NonZeroU32::MAX);

    /// The dense index, below [`Graph::id_bound`].
    #[inline]
    pub fn index(self) -> usize {
        (self.raw() & ((1 << INDEX_BITS) - 1)) as usize
    }

    #[inline]
    pub(super) fn raw(self) -> u32 {
        self.0.get()
    }

    fn tag(self) -> Tag {
        Tag(NonZeroU32::new(self.raw() >> INDEX_BITS << INDEX_BITS).expect("no tag is 0"))
    }
}

#[cold]
#[track_caller]
pub(super) fn stale_handle(n: Node) -> ! {
    panic!("stale handle: {n} belongs to another graph, or a compaction lies between it and what it is used with")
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
///
/// The default table takes no memory until it is written, and then belongs to the graph of that node.
///
/// # Panics
///
/// Indexing panics for a node of another graph, and across a compaction.
#[derive(Clone, Debug)]
pub struct NodeMap<T> {
    values: Vec<T>,
    default: T,
    tag: Tag,
}

impl<T: Default> Default for NodeMap<T> {
    fn default() -> NodeMap<T> {
        NodeMap { values: Vec::new(), default: T::default(), tag: Tag::NONE }
    }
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
        NodeMap { values: vec![default.clone(); g.id_bound()], default, tag: g.tag }
    }

    /// Makes room for `n` and for some more, and gives its value.
    #[cold]
    fn grow_for(&mut self, n: Node) -> &mut T {
        self.check_tag(n);
        self.tag = n.tag();
        self.values.resize(n.index() + 1 + self.values.len() / 4, self.default.clone());
        &mut self.values[n.index()]
    }
}

impl<T> NodeMap<T> {
    /// The values of the nodes that it has room for.
    pub(super) fn by_index(&self) -> &[T] {
        &self.values
    }

    #[inline]
    fn check_tag(&self, n: Node) {
        if self.tag != Tag::NONE && self.tag.place(n) != n.index() {
            stale_handle(n);
        }
    }
}

impl<T> Index<Node> for NodeMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, n: Node) -> &T {
        match self.values.get(self.tag.place(n)) {
            Some(value) => value,
            None => {
                self.check_tag(n);
                &self.default
            }
        }
    }
}

impl<T: Clone> IndexMut<Node> for NodeMap<T> {
    #[inline]
    fn index_mut(&mut self, n: Node) -> &mut T {
        let place = self.tag.place(n);
        if place < self.values.len() { &mut self.values[place] } else { self.grow_for(n) }
    }
}

/// A set of nodes of one graph. Like a [`NodeMap`], it panics on a stale handle.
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

    /// Takes a node out.
    pub fn remove(&mut self, n: Node) {
        self.0[n] = false;
    }

    /// Is the node in the set?
    #[inline]
    pub fn contains(&self, n: Node) -> bool {
        self.0[n]
    }

    /// By index, whether a node is in the set. Unlike the set, this never grows, so a loop keeps it in registers.
    pub(super) fn flags_mut(&mut self, g: &Graph) -> &mut [bool] {
        // Writing the place of the last node checks the tag, and makes room for all.
        let _ = &mut self.0[g.handle(g.id_bound() - 1)];
        &mut self.0.values
    }
}
