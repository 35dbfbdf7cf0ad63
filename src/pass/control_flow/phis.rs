//! Phis that are not needed: those with one value, alone or in a cycle of Phis.

use smallvec::SmallVec;

use super::PHI_CYCLE;
use crate::ir::{Edit, Graph, Node, Op};
use crate::rules::{PHI_OF_ONE_VALUE, sole_operand};

/// The most Phis in a cycle.
const LARGEST_CYCLE: usize = 16;

type Phis = SmallVec<[Node; LARGEST_CYCLE]>;

/// Removes the Phis of a block that have one value, and in turn the Phis that used them.
#[inline]
pub(super) fn remove_trivial(g: &mut Edit<'_>, block: Node) {
    let mut pending: Phis = g.phis(block).collect();
    while let Some(phi) = pending.pop() {
        if let Some(value) = (g.op(phi) == Op::Phi).then(|| sole_operand(g, phi)).flatten() {
            let count = pending.len();
            pending.extend(g.users(phi).filter(|&user| g.op(user) == Op::Phi && user != phi));
            if !g.merge(PHI_OF_ONE_VALUE, phi, value) {
                pending.truncate(count);
            }
        }
    }
}

pub(super) fn remove_cycles(g: &mut Edit<'_>, blocks: &[Node]) {
    for &block in blocks {
        remove_trivial(g, block);
    }
    // Every cycle passes a block that End keeps alive.
    let headers: Vec<Node> = g.inputs(g.end()).iter().copied().filter(|&kept| g.op(kept) == Op::Block).collect();
    for phi in headers.into_iter().flat_map(|header| g.phis(header)).collect::<Vec<_>>() {
        if let Some((cycle, value)) = g.is_live(phi).then(|| cycle_of(g, phi)).flatten() {
            g.rewrite(PHI_CYCLE, phi, |g| cycle.into_iter().for_each(|member| g.replace(member, value)));
        }
    }
}

/// The Phis that `first` reaches through Phis, if only one other value enters them.
fn cycle_of(g: &Graph, first: Node) -> Option<(Phis, Node)> {
    let (mut cycle, mut entering): (Phis, Option<Node>) = (smallvec::smallvec![first], None);
    let mut next = 0;
    while let Some(&phi) = cycle.get(next) {
        for &value in g.inputs(phi) {
            if g.op(value) != Op::Phi {
                entering.replace(value).is_none_or(|known| known == value).then_some(())?;
            } else if !cycle.contains(&value) {
                cycle.push(Some(value).filter(|_| cycle.len() < LARGEST_CYCLE)?);
            }
        }
        next += 1;
    }
    Some((cycle, entering?))
}
