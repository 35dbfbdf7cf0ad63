//! The comparisons of a value that control has passed on every way to some place.
//!
//! A place is a block or a control edge. The search starts from the value's users, so it needs no table.

use smallvec::SmallVec;

use crate::analysis::dominators::Dominators;
use crate::ir::{Comparison, Graph, Node, Op, ops, proj};

/// The most users of a node that are looked at.
pub(super) const MOST_USERS: usize = 24;
/// The most Ands, Ors and Nots between a comparison and its branch.
const MOST_CONNECTIVES: u32 = 2;
/// The most edges into a loop's header, if one of them is to be a guard.
const MOST_EDGES: usize = 4;

/// A value stands in a relation to `bound`.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub comparison: Comparison,
    pub bound: Node,
}

/// What branches have found out about `n` when control is at `place`.
pub(super) fn guards(g: &Graph, dom: &Dominators, n: Node, place: Node) -> SmallVec<[Guard; 4]> {
    let mut guards = SmallVec::new();
    for user in g.users(n).take(MOST_USERS) {
        let Some(ops::Cmp { left, right, comparison }) = g.parts(user) else { continue };
        if !dom.dominates(g.block(user), g.block(place)) {
            continue;
        }
        let Some(holds) = outcome(g, dom, user, place, MOST_CONNECTIVES) else { continue };
        let comparison = if holds { comparison } else { comparison.negated(g.mode(n)) };
        if left == n {
            guards.push(Guard { comparison, bound: right });
        } else {
            guards.push(Guard { comparison: comparison.swapped(), bound: left });
        }
    }
    guards
}

/// What the truth value `test` must be when control is at `place`.
fn outcome(g: &Graph, dom: &Dominators, test: Node, place: Node, connectives: u32) -> Option<bool> {
    let outcome_of = |user: Node| outcome(g, dom, user, place, connectives.checked_sub(1)?);
    g.users(test).take(MOST_USERS).find_map(|user| match g.op(user) {
        Op::Cond => {
            let taken = g.users(user).find(|&edge| leads_to(g, dom, edge, place))?;
            Some(g.proj_number(taken) == Some(proj::TRUE))
        }
        Op::And => outcome_of(user).filter(|&holds| holds),
        Op::Or => outcome_of(user).filter(|&holds| !holds),
        Op::Not => outcome_of(user).map(|holds| !holds),
        _ => None,
    })
}

/// Does every way to `place` take `edge`?
fn leads_to(g: &Graph, dom: &Dominators, edge: Node, place: Node) -> bool {
    if edge == place {
        return true;
    }
    let Some((target, _)) = g.target(edge) else { return false };
    let edges = g.inputs(target);
    let comes_back = |other: Node| dom.dominates(target, g.block(other));
    dom.dominates(target, g.block(place))
        && edges.len() <= MOST_EDGES
        && edges.iter().all(|&other| other == edge || comes_back(other))
}
