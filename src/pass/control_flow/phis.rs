//! Phis that are not needed: those with one value, alone or in a cycle of Phis.

use smallvec::{SmallVec, smallvec};

use super::rewrites::PHI_CYCLE;
use crate::ir::{Edit, Graph, Node, Op};
use crate::rules::remove_trivial_phis_of;

/// The most Phis in a cycle.
const LARGEST_CYCLE: usize = 16;

/// Phis whose operands are each other and one more value. Whichever way control takes, they all have that value.
struct Cycle {
    phis: SmallVec<[Node; LARGEST_CYCLE]>,
    value: Node,
}

pub fn remove_needless(g: &mut Edit<'_>, blocks: &[Node]) {
    for &block in blocks {
        if g.phis(block).any(|phi| may_be_trivial(g, phi)) {
            remove_trivial_phis_of(g, block);
        }
    }
    // Every cycle passes the header of a loop.
    let candidates: Vec<Node> =
        blocks.iter().filter(|&&block| g.is_loop_header(block)).flat_map(|&header| g.phis(header)).collect();
    for phi in candidates {
        if g.is_live(phi)
            && let Some(Cycle { phis, value }) = cycle_of(g, phi)
        {
            g.rewrite(PHI_CYCLE, phi, |g| {
                for member in phis {
                    g.replace(member, value);
                }
            });
        }
    }
}

/// A look at two operands rules out most Phis.
fn may_be_trivial(g: &Graph, phi: Node) -> bool {
    match *g.inputs(phi) {
        [first, second, ..] => first == second || first == phi || second == phi,
        _ => true,
    }
}

/// The Phis that `first` reaches through Phis, if only one other value enters them.
fn cycle_of(g: &Graph, first: Node) -> Option<Cycle> {
    let mut phis: SmallVec<[Node; LARGEST_CYCLE]> = smallvec![first];
    let mut entering = None;
    let mut searched = 0;
    while let Some(&phi) = phis.get(searched) {
        for &operand in g.inputs(phi) {
            if g.op(operand) != Op::Phi {
                if entering.is_some_and(|other| other != operand) {
                    return None;
                }
                entering = Some(operand);
            } else if !phis.contains(&operand) {
                if phis.len() == LARGEST_CYCLE {
                    return None;
                }
                phis.push(operand);
            }
        }
        searched += 1;
    }
    Some(Cycle { phis, value: entering? })
}
