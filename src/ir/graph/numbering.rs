//! Value numbering: finding a node that computes the same as another.

use hashbrown::HashTable;

use super::storage::NodeData;
use crate::ir::ops::Division;
use crate::ir::{Graph, Mode, Node, NodeMap, Op, OpFlags, spread};

/// A table of nodes by op, mode, attribute and operands.
///
/// Edits need not tell it anything: a lookup compares what its nodes are now, so an entry whose node has changed or
/// died is merely never found again.
#[derive(Clone, Default)]
pub struct ValueNumbers {
    entries: HashTable<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The hash that the node had when it was entered.
    hash: u32,
    node: Node,
}

/// All that decides what a node computes.
struct Key<'g> {
    op: Op,
    mode: Mode,
    /// The packed attribute, or for a Phi its block.
    detail: u64,
    inputs: &'g [Node],
}

/// Folds one more word into a hash.
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn is_leaf_with(data: &NodeData, op: Op, mode: Mode, attr: u64) -> bool {
    data.attr == attr && data.op == op && data.mode == mode
}

impl<'g> Key<'g> {
    #[inline(always)]
    fn of_leaf(op: Op, mode: Mode, attr: u64) -> Key<'g> {
        Key { op, mode, detail: attr, inputs: &[] }
    }

    #[inline(always)]
    fn of(g: &'g Graph, n: Node) -> Key<'g> {
        let data = g.data(n);
        let first = if data.op.is_division() { Division::DIVIDEND } else { 0 };
        let detail = if data.op == Op::Phi { data.block.raw().into() } else { data.attr };
        Key { op: data.op, mode: data.mode, detail, inputs: &g.inputs(n)[first..] }
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        // A sum does not depend on the order of the operands.
        let of_operand = |input: Node| mix(1 << 40, input.raw().into());
        let operands = match *self.inputs {
            [only] => of_operand(only),
            [left, right] => of_operand(left).wrapping_add(of_operand(right)),
            _ => self.inputs.iter().fold(0, |sum: u64, &input| sum.wrapping_add(of_operand(input))),
        };
        let kind = u64::from(self.op.0) << 48 | u64::from(self.mode.0) << 32;
        mix(mix(self.detail, kind), operands) as u32
    }

    /// Does the node `n` compute this?
    fn describes(&self, g: &Graph, n: Node) -> bool {
        let other = Key::of(g, n);
        if other.op != self.op || other.mode != self.mode || other.detail != self.detail {
            return false;
        }
        match (self.inputs, other.inputs) {
            (&[a, b], &[c, d]) if a == d && b == c && g.is(n, OpFlags::COMMUTATIVE) => true,
            (&[a, b], &[c, d]) => a == c && b == d,
            (ours, theirs) => ours.iter().eq(theirs),
        }
    }
}

impl ValueNumbers {
    /// A table with room for `nodes` entries.
    pub fn with_capacity(nodes: usize) -> ValueNumbers {
        ValueNumbers { entries: HashTable::with_capacity(nodes) }
    }

    /// The node that stands for everything that computes the same as `n`; `n` itself if it is the first. Assign to
    /// the result to make another the representative. Blocks are not compared, except that of a Phi, and neither is
    /// the memory operand of a division.
    #[inline]
    pub fn representative(&mut self, g: &Graph, n: Node) -> &mut Node {
        let key = Key::of(g, n);
        let hash = key.hash();
        let is_same = |entry: &Entry| entry.hash == hash && key.describes(g, entry.node);
        let entry = self.entries.entry(spread(hash), is_same, |entry| spread(entry.hash));
        &mut entry.or_insert(Entry { hash, node: n }).into_mut().node
    }
}

/// The most users of one operand that [`Graph::equal_nodes`] looks at.
const MOST_USERS: usize = 16;

impl Graph {
    /// Other nodes that compute the same as `n`, as [`ValueNumbers`] compares them. This needs no table: it looks among
    /// the users of an operand. So it may miss some where that operand has very many.
    #[inline]
    pub fn equal_nodes(&self, n: Node) -> impl Iterator<Item = Node> + '_ {
        let key = Key::of(self, n);
        let op = key.op;
        let operand = key.inputs.iter().copied().find(|&input| !self.is_leaf(input)).or(key.inputs.first().copied());
        let users = self.users(operand.unwrap_or(n)).take(if operand.is_some() { MOST_USERS } else { 0 });
        // Most users are ruled out by their op, or since they do not have the last operand.
        let last = key.inputs.last().copied().unwrap_or(n);
        let is_alike = move |user: Node| self.op(user) == op && self.inputs(user).contains(&last);
        users.filter(move |&user| user != n && is_alike(user) && key.describes(self, user))
    }

    /// The leaf of this op, mode and packed attribute, if the graph has one.
    #[inline]
    pub(in crate::ir) fn find_leaf(&self, op: Op, mode: Mode, attr: u64) -> Option<Node> {
        let hash = Key::of_leaf(op, mode, attr).hash();
        let is_same = |entry: &Entry| entry.hash == hash && is_leaf_with(self.data(entry.node), op, mode, attr);
        Some(self.leaves.entries.find(spread(hash), is_same)?.node)
    }

    /// Lets later requests for the same constant find the leaf `n`.
    pub(in crate::ir) fn remember_leaf(&mut self, n: Node) {
        let NodeData { op, mode, attr, .. } = *self.data(n);
        let hash = Key::of_leaf(op, mode, attr).hash();
        let is_same =
            |entry: &Entry| entry.hash == hash && is_leaf_with(&self.nodes[entry.node.index()], op, mode, attr);
        let entry = self.leaves.entries.entry(spread(hash), is_same, |entry| spread(entry.hash));
        self.repeats_leaves |= entry.or_insert(Entry { hash, node: n }).get().node != n;
    }

    /// Makes the table of leaves fit the graph after a compaction.
    pub(super) fn renumber_leaves(&mut self, new_handles: &NodeMap<Option<Node>>) {
        self.leaves.entries.retain(|entry| new_handles[entry.node].map(|new| entry.node = new).is_some());
        if std::mem::take(&mut self.repeats_leaves) {
            for leaf in self.nodes_of_class(OpFlags::LEAF) {
                self.remember_leaf(leaf);
            }
        }
    }

    /// May two leaves, such as Consts, be equal? They never are if all come from [`Edit::leaf`](crate::ir::Edit::leaf).
    pub fn may_repeat_leaves(&self) -> bool {
        self.repeats_leaves
    }
}
