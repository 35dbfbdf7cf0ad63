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
    /// By mark.
    counts: [usize; 2],
}

/// Is this a numeric node other than a pointer? Marks spread through these.
#[inline]
fn is_number(g: &Graph, n: Node) -> bool {
    g.mode(n).is_numeric() && !g.mode(n).is_pointer()
}

impl Analysis for AddressMarks {
    const DEPENDS: Depends = Depends::Everything;

    fn compute(g: &Graph) -> AddressMarks {
        let (mut marks, mut marked) = (NodeMap::new(g), g.nodes_where(|_, mode| mode.is_pointer()));
        marked.iter().for_each(|&n| marks[n] = Some(Mark::Address));
        // First mark whatever leads to a pointer.
        let (pointers, mut next) = (marked.len(), 0);
        while let Some(&n) = marked.get(next) {
            for &input in g.inputs(n).iter().filter(|_| g.mode(n).is_numeric()) {
                if marks[input].is_none() {
                    marks[input] = Some(Mark::AddressOnly);
                    marked.push(input);
                }
            }
            next += 1;
        }
        // A number without a mark is outside of A, and so in turn is every number that it uses.
        let mut shared = marked.split_off(pointers);
        let mut counts = [pointers, shared.len()];
        shared.retain(|&n| g.users(n).any(|user| marks[user].is_none() && is_number(g, user)));
        while let Some(n) = shared.pop() {
            if marks[n].take_if(|mark| *mark == Mark::AddressOnly).is_some() {
                counts[Mark::AddressOnly as usize] -= 1;
                shared.extend(g.inputs(n).iter().filter(|_| is_number(g, n)));
            }
        }
        AddressMarks { marks, counts }
    }
}

impl AddressMarks {
    /// The mark of a node, if it has one.
    #[inline]
    pub fn of(&self, n: Node) -> Option<Mark> {
        self.marks[n]
    }

    /// The number of nodes that have a mark.
    pub fn count(&self, mark: Mark) -> usize {
        self.counts[mark as usize]
    }
}
