//! The ways out of a copied body, and where they meet.

use smallvec::SmallVec;

use crate::ir::{Edit, Node};
use crate::transform::merged;

/// Memory, and then some values.
pub(super) type Values = SmallVec<[Node; 2]>;

/// A way out of the copied body: the edge, and the operands of the Return or Resume that it stands for.
pub(super) struct Exit {
    pub edge: Node,
    pub values: Values,
}

/// Makes the exits the predecessors of `block`, which has none, and gives their values there.
pub(super) fn join(g: &mut Edit<'_>, block: Node, exits: &[Exit]) -> Values {
    for exit in exits {
        g.push_input(block, exit.edge);
    }
    let count = exits.first().map_or(0, |exit| exit.values.len());
    let mut joined = Values::new();
    for index in 0..count {
        let values: SmallVec<[Node; 8]> = exits.iter().map(|exit| exit.values[index]).collect();
        joined.push(merged(g, block, &values));
    }
    joined
}
