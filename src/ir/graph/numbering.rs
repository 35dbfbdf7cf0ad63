//! Value numbering: finding a node that computes the same as another.

use hashbrown::HashTable;

use crate::ir::{Graph, Mode, Node, Op, OpFlags, spread};

/// A table of nodes by op, mode, attribute and operands.
///
/// Edits need not tell it anything: a lookup compares what its nodes are now, so an entry whose node has changed or
/// died is merely never found again.
#[derive(Clone, Default)]
pub struct ValueNumbers {
    entries: HashTable<(u32, Node)>,
}

/// Folds one more word into a hash.
#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn hash(op: Op, mode: Mode, attr: u64, inputs: &[Node]) -> u32 {
    // A sum does not depend on the order of the operands.
    let term = |n: &Node| mix(1 << 40, n.raw().into());
    let operands = match inputs {
        [a, b] => term(a).wrapping_add(term(b)),
        _ => inputs.iter().map(term).fold(0, u64::wrapping_add),
    };
    mix(mix(attr, u64::from(op.0) << 48 | u64::from(mode.0) << 32), operands) as u32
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
        let data = g.data(n);
        let skip = usize::from(data.op.is_division());
        let inputs = &g.inputs(n)[skip..];
        let attr = if data.op == Op::Phi { data.block.raw().into() } else { data.attr };
        let hash = hash(data.op, data.mode, attr, inputs);
        let is_same = |&(other_hash, other): &(u32, Node)| {
            other_hash == hash && {
                let it = g.data(other);
                (it.op, it.mode, it.attr) == (data.op, data.mode, data.attr)
                    && (data.op != Op::Phi || it.block == data.block)
                    && match (&g.inputs(other)[skip..], inputs) {
                        (&[a, b], &[c, d]) => {
                            (a, b) == (c, d) || (a, b) == (d, c) && g.info(n).flags.contains(OpFlags::COMMUTATIVE)
                        }
                        (theirs, ours) => theirs.iter().eq(ours),
                    }
            }
        };
        &mut self.entries.entry(spread(hash), is_same, |entry| spread(entry.0)).or_insert((hash, n)).into_mut().1
    }

    #[inline]
    pub(in crate::ir) fn find_leaf(&self, g: &Graph, op: Op, mode: Mode, attr: u64) -> Option<Node> {
        let hash = hash(op, mode, attr, &[]);
        let is_same = |&(other_hash, other): &(u32, Node)| {
            let it = g.data(other);
            (other_hash, it.op, it.mode, it.attr) == (hash, op, mode, attr)
        };
        self.entries.find(spread(hash), is_same).map(|entry| entry.1)
    }
}

impl Graph {
    /// Lets later requests for the same constant find the leaf `n`.
    #[inline]
    pub(in crate::ir) fn remember_leaf(&mut self, n: Node) {
        let mut leaves = std::mem::take(&mut self.leaves);
        self.repeats_leaves |= *leaves.representative(self, n) != n;
        self.leaves = leaves;
    }

    /// May two leaves, such as Consts, be equal? They never are if all come from [`Edit::leaf`](crate::ir::Edit::leaf).
    #[inline]
    pub fn may_repeat_leaves(&self) -> bool {
        self.repeats_leaves
    }
}
