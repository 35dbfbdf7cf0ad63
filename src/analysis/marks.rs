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

/// The [`Mark`] of each node.
#[derive(Debug)]
pub struct AddressMarks {
    marks: NodeMap<Option<Mark>>,
    addresses: usize,
    address_only: usize,
}

/// Is this a numeric node other than a pointer? Marks spread through these.
fn is_number(g: &Graph, n: Node) -> bool {
    g.mode(n).is_numeric() && !g.mode(n).is_pointer()
}

impl Analysis for AddressMarks {
    const DEPENDS: Depends = Depends::Everything;

    fn compute(g: &Graph) -> AddressMarks {
        let mut marks = NodeMap::new(g);
        let mut marked = g.nodes_where(|_, mode| mode.is_pointer());
        for &pointer in &marked {
            marks[pointer] = Some(Mark::Address);
        }
        let addresses = marked.len();

        // First mark whatever leads to a pointer.
        let mut next = 0;
        while let Some(&n) = marked.get(next) {
            next += 1;
            if !g.mode(n).is_numeric() {
                continue;
            }
            for &input in g.inputs(n) {
                if marks[input].is_none() {
                    marks[input] = Some(Mark::AddressOnly);
                    marked.push(input);
                }
            }
        }

        // A number without a mark is outside of A, and so in turn is every number that it uses.
        let mut outside = marked.split_off(addresses);
        let mut address_only = outside.len();
        outside.retain(|&n| g.users(n).any(|user| marks[user].is_none() && is_number(g, user)));
        while let Some(n) = outside.pop() {
            if marks[n] == Some(Mark::AddressOnly) {
                marks[n] = None;
                address_only -= 1;
                if is_number(g, n) {
                    outside.extend(g.inputs(n));
                }
            }
        }
        AddressMarks { marks, addresses, address_only }
    }
}

impl AddressMarks {
    /// The mark of a node, if it has one.
    pub fn of(&self, n: Node) -> Option<Mark> {
        self.marks[n]
    }

    /// The number of nodes that have a mark.
    pub fn count(&self, mark: Mark) -> usize {
        match mark {
            Mark::Address => self.addresses,
            Mark::AddressOnly => self.address_only,
        }
    }
}
