//! Value numbering: finding a node that computes the same as another.

use hashbrown::HashTable;

use crate::ir::ops::Division;
use crate::ir::{Graph, Mode, Node, Op, OpFlags, spread};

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

impl<'g> Key<'g> {
    fn of(g: &'g Graph, n: Node) -> Key<'g> {
        let data = g.data(n);
        let first = if data.op.is_division() { Division::DIVIDEND } else { 0 };
        let detail = if data.op == Op::Phi { data.block.raw().into() } else { data.attr };
        Key { op: data.op, mode: data.mode, detail, inputs: &g.inputs(n)[first..] }
    }

    fn hash(&self) -> u32 {
        // A sum does not depend on the order of the operands.
        let mut operands = 0u64;
        for input in self.inputs {
            operands = operands.wrapping_add(mix(1 << 40, input.raw().into()));
        }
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
    pub fn representative(&mut self, g: &Graph, n: Node) -> &mut Node {
        let key = Key::of(g, n);
        let hash = key.hash();
        let is_same = |entry: &Entry| entry.hash == hash && key.describes(g, entry.node);
        let entry = self.entries.entry(spread(hash), is_same, |entry| spread(entry.hash));
        &mut entry.or_insert(Entry { hash, node: n }).into_mut().node
    }
}

/// The most users of one operand that [`Graph::equal_nodes`] looks at.
const MOST_USERS: usize = 48;

impl Graph {
    /// Other nodes that compute the same as `n`, as [`ValueNumbers`] compares them. This needs no table: it looks among
    /// the users of an operand. So it may miss some where that operand has very many.
    pub fn equal_nodes(&self, n: Node) -> impl Iterator<Item = Node> + '_ {
        let key = Key::of(self, n);
        let operand = key.inputs.iter().copied().find(|&input| !self.is_leaf(input)).or(key.inputs.first().copied());
        let users = operand.into_iter().flat_map(|operand| self.users(operand).take(MOST_USERS));
        users.filter(move |&user| user != n && self.op(user) == key.op && key.describes(self, user))
    }

    /// The leaf of this op, mode and packed attribute, if the graph has one.
    pub(in crate::ir) fn find_leaf(&self, op: Op, mode: Mode, attr: u64) -> Option<Node> {
        let key = Key { op, mode, detail: attr, inputs: &[] };
        let hash = key.hash();
        let is_same = |entry: &Entry| entry.hash == hash && key.describes(self, entry.node);
        Some(self.leaves.entries.find(spread(hash), is_same)?.node)
    }

    /// Lets later requests for the same constant find the leaf `n`.
    pub(in crate::ir) fn remember_leaf(&mut self, n: Node) {
        let mut leaves = std::mem::take(&mut self.leaves);
        self.repeats_leaves |= *leaves.representative(self, n) != n;
        self.leaves = leaves;
    }

    /// May two leaves, such as Consts, be equal? They never are if all come from [`Edit::leaf`](crate::ir::Edit::leaf).
    pub fn may_repeat_leaves(&self) -> bool {
        self.repeats_leaves
    }
}
