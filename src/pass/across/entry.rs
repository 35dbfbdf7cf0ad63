//! The nodes that stand for the parameters of a function.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Graph, Node};

/// For each parameter its node, unless it is unused.
pub type ParameterNodes = SmallVec<[Option<Node>; 8]>;

/// The nodes for the parameters. `None` if one has several, which `simplify` would merge.
pub fn parameter_nodes(g: &Graph) -> Option<ParameterNodes> {
    let mut nodes: ParameterNodes = smallvec![None; g.signature().params.len()];
    for (n, place) in g.parameters() {
        if nodes[place].replace(n).is_some() {
            return None;
        }
    }
    Some(nodes)
}
