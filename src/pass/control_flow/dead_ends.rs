//! Ways of a branch that lead straight to an Unreachable, and so are never taken.

use super::rewrites::DEAD_END;
use crate::ir::{Builtin, Edit, Graph, Node, Op, proj};
use crate::pass::facts::cases::{leave_out, make_default};
use crate::transform::keep_only;

/// A Switch with more ways keeps a default that is never taken. The back end then leaves out its test of the range.
const MOST_WAYS_WITHOUT_TABLE: usize = 4;
/// A Switch with more ways keeps its cases, since each one that goes takes a new table.
const MOST_WAYS: usize = 64;

/// Gives the blocks whose branches have lost such a way.
pub fn cut_all(g: &mut Edit<'_>) -> Vec<Node> {
    let mut forks = Vec::new();
    let dead_ends: Vec<Node> = g.kept_alive().iter().copied().filter(|&kept| is_bare_dead_end(g, kept)).collect();
    for unreachable in dead_ends {
        let edges = g.inputs(g.block(unreachable)).to_vec();
        for edge in edges {
            if !g.is_live(edge) {
                continue;
            }
            let fork = g.block(edge);
            if cut(g, edge) {
                forks.push(fork);
            }
        }
    }
    forks
}

/// Is `n` an Unreachable before which its block does nothing that could end the program?
fn is_bare_dead_end(g: &Graph, n: Node) -> bool {
    let is_idle = |member: Node| {
        let source = g.producer(member);
        source == n
            || g.op(source) == Op::Phi
            || g.floats(source)
            || g.builtin(source).is_some_and(Builtin::marks_lifetime)
    };
    g.op(n) == Op::Unreachable && g.members_backwards(g.block(n)).all(is_idle)
}

fn cut(g: &mut Edit<'_>, edge: Node) -> bool {
    let branch = g.producer(edge);
    let Some(other) = g.users(branch).find(|&way| way != edge) else { return false };
    let is_default = g.proj_number(edge) == Some(proj::DEFAULT);
    let has_at_most = |ways: usize| g.users(branch).nth(ways).is_none();
    match g.op(branch) {
        Op::Cond => g.rewrite(DEAD_END, branch, |g| keep_only(g, branch, other)),
        Op::Switch if is_default && has_at_most(MOST_WAYS_WITHOUT_TABLE) => {
            g.rewrite(DEAD_END, branch, |g| make_default(g, branch, other))
        }
        Op::Switch if !is_default && has_at_most(MOST_WAYS) => {
            g.rewrite(DEAD_END, branch, |g| leave_out(g, branch, &[edge]))
        }
        _ => false,
    }
}
