//! Phis that have only one value.

use smallvec::SmallVec;

use crate::ir::{Edit, Graph, Kind, Node, Op, Rewrite};

/// A Phi whose operands are one value, or the Phi itself, is that value.
pub const PHI_OF_ONE_VALUE: Rewrite = Rewrite::new(
    "phi-of-one-value",
    Kind::Phi,
    "A Phi whose operands are one value, or the Phi itself, is that value.",
);

/// The one value, other than itself, that a Phi has on every edge that is not Bad. `None` while it lacks operands.
pub(super) fn sole_operand(g: &Graph, phi: Node) -> Option<Node> {
    let values = g.inputs(phi);
    let edges = g.inputs(g.block(phi));
    if values.len() != edges.len() {
        return None;
    }
    let mut sole = None;
    for (&value, &edge) in values.iter().zip(edges) {
        if value == phi || g.op(edge) == Op::Bad {
            continue;
        }
        if sole.is_some_and(|first| first != value) {
            return None;
        }
        sole = Some(value);
    }
    sole
}

/// Removes those of `phis` that have one value, and in turn the Phis that are left with one value by that.
pub fn remove_trivial_phis(g: &mut Edit<'_>, phis: &[Node]) {
    remove_pending(g, phis.into());
}

/// [`remove_trivial_phis`] for the Phis of a block.
pub fn remove_trivial_phis_of(g: &mut Edit<'_>, block: Node) {
    let phis = g.phis(block).collect();
    remove_pending(g, phis);
}

fn remove_pending(g: &mut Edit<'_>, mut pending: SmallVec<[Node; 16]>) {
    while let Some(phi) = pending.pop() {
        // It may have been on the list twice, and be gone.
        if g.op(phi) != Op::Phi {
            continue;
        }
        let Some(value) = sole_operand(g, phi) else { continue };
        let others = pending.len();
        pending.extend(g.users(phi).filter(|&user| g.op(user) == Op::Phi && user != phi));
        if !g.merge(PHI_OF_ONE_VALUE, phi, value) {
            pending.truncate(others);
        }
    }
}
