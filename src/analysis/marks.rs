//! Address marks: which nodes take part in computing addresses.
//!
//! This is the order-free form of libFirm's marking. Let A be the largest set of numeric nodes that holds all pointer
//! nodes, and in which every other member has all its numeric users in A and leads to a pointer through numeric users.

use crate::ir::{Analysis, Depends, Graph, Node, NodeMap};

/// The part that a node plays in computing addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It has pointer mode. Dumps show it purple.
    Address,
    /// Address computations use it, and no others do. Dumps show it light blue.
    AddressOnly,
}

const POINTER: u8 = 1;
/// It has a user in A.
const FEEDS_ADDRESS: u8 = 2;
/// It has a numeric user outside of A.
const FEEDS_OTHER: u8 = 4;
/// It is a pointer, or leads to one through numeric users.
const LEADS: u8 = 8;

/// The [`Mark`] of each node.
#[derive(Debug)]
pub struct AddressMarks(NodeMap<u8>);

impl Analysis for AddressMarks {
    const DEPENDS: Depends = Depends::Everything;

    fn compute(g: &Graph) -> AddressMarks {
        let mut bits = NodeMap::<u8>::new(g);
        let mut pending = Vec::new();
        // Gives `bit` to the operands of `root`, and goes on through those that are numeric but not pointers.
        let mut spread = |bits: &mut NodeMap<u8>, root: Node, bit: u8, inner: u8| {
            let mut next = Some(root);
            while let Some(n) = next {
                for &input in g.inputs(n) {
                    let (mode, before) = (g.mode(input), bits[input]);
                    let goes_on = mode.is_numeric() && !mode.is_pointer();
                    bits[input] = before | bit | if goes_on { inner } else { 0 };
                    if goes_on && before & bit == 0 {
                        pending.push(input);
                    }
                }
                next = pending.pop();
            }
        };
        for n in g.nodes().filter(|&n| g.mode(n).is_pointer()) {
            bits[n] |= POINTER | LEADS;
            spread(&mut bits, n, FEEDS_ADDRESS, LEADS);
        }
        // What does not lead to a pointer is outside of A, and so is every non-pointer that it uses. A node that was
        // wrongly given FEEDS_ADDRESS through one of these also gets FEEDS_OTHER, so its colour is right.
        for n in g.nodes().filter(|&n| g.mode(n).is_numeric()) {
            if bits[n] & (LEADS | FEEDS_OTHER) == 0 {
                spread(&mut bits, n, FEEDS_OTHER, 0);
            }
        }
        AddressMarks(bits)
    }
}

impl AddressMarks {
    /// The mark of a node, if it has one.
    #[inline]
    pub fn of(&self, n: Node) -> Option<Mark> {
        match self.0[n] {
            bits if bits & POINTER != 0 => Some(Mark::Address),
            bits if bits & (FEEDS_ADDRESS | FEEDS_OTHER) == FEEDS_ADDRESS => Some(Mark::AddressOnly),
            _ => None,
        }
    }
}
