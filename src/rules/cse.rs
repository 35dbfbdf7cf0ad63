//! Common subexpressions: a node is replaced by an equal one that is computed before it.

use smallvec::SmallVec;

use crate::analysis::Dominators;
use crate::ir::{Edit, Graph, Kind, Mode, Node, Op, Rewrite, ValueNumbers};

/// A node is replaced by an equal one that is computed before it.
pub const CSE: Rewrite =
    Rewrite::new("cse", Kind::Cse, "A node is replaced by an equal one that is computed before it.");

/// Remembers the nodes that it is shown, and merges each with an equal one that it was shown before.
///
/// Show it the blocks in the preorder of the dominator tree. A node that cannot be merged then takes the place of its
/// equal, since that one dominates none of the nodes to come.
pub struct Cse {
    numbers: ValueNumbers,
}

impl Cse {
    /// A table with room for the computations of a graph of so many nodes.
    pub fn for_nodes(count: usize) -> Cse {
        Cse { numbers: ValueNumbers::with_capacity(count / 3) }
    }

    /// Merges `n` with an equal node that dominates it, and says whether it did.
    pub fn merge(&mut self, g: &mut Edit<'_>, dom: &Dominators, n: Node) -> bool {
        self.merge_or(g, dom, n, |_, _| false)
    }

    /// Like [`merge`](Self::merge), but an equal node that may not be computed before `n` goes to `otherwise`, which
    /// says whether it has merged the two in some way of its own.
    pub fn merge_or(
        &mut self,
        g: &mut Edit<'_>,
        dom: &Dominators,
        n: Node,
        otherwise: impl FnOnce(&mut Edit<'_>, Node) -> bool,
    ) -> bool {
        self.with_equal(g, n, |g, equal| {
            if comes_first_in_block(g, equal, n) || dom.strictly_dominates(g.block(equal), g.block(n)) {
                g.rewrite(CSE, n, |g| merge_equal(g, n, equal))
            } else {
                otherwise(g, equal)
            }
        })
    }

    /// Merges `n` with an equal node of its own block. This needs no dominators, so control flow may be unfinished.
    pub fn merge_in_block(&mut self, g: &mut Edit<'_>, n: Node) -> bool {
        self.with_equal(g, n, |g, equal| {
            comes_first_in_block(g, equal, n) && g.rewrite(CSE, n, |g| merge_equal(g, n, equal))
        })
    }

    /// Offers the known equal of `n` to `merge`. If there is none, or that declines, `n` is remembered.
    fn with_equal(&mut self, g: &mut Edit<'_>, n: Node, merge: impl FnOnce(&mut Edit<'_>, Node) -> bool) -> bool {
        if !is_mergeable(g, n) {
            return false;
        }
        let known = self.numbers.representative(g, n);
        if *known != n && merge(g, *known) {
            return true;
        }
        *known = n;
        false
    }
}

/// Merges `n` with an equal node if one of the two dominates the other, and says whether it did. It needs no table, so
/// it suits a pass that looks at few nodes. The block of `n` must be one that can run.
pub fn merge_nearby(g: &mut Edit<'_>, dom: &Dominators, n: Node) -> bool {
    if !is_mergeable(g, n) {
        return false;
    }
    let later_and_earlier = |equal: Node| {
        if !is_mergeable(g, equal) {
            None
        } else if comes_first_in_block(g, equal, n) || dom.strictly_dominates(g.block(equal), g.block(n)) {
            Some((n, equal))
        } else {
            dom.strictly_dominates(g.block(n), g.block(equal)).then_some((equal, n))
        }
    };
    let Some((later, earlier)) = g.equal_nodes(n).find_map(later_and_earlier) else { return false };
    g.rewrite(CSE, later, |g| merge_equal(g, later, earlier))
}

/// Does `equal` lie in the block of `n`, and may it stand for `n` there?
#[inline]
fn comes_first_in_block(g: &Graph, equal: Node, n: Node) -> bool {
    // Two divisions of one block may wait for different effects, and we do not know which comes first.
    g.block(equal) == g.block(n) && (!g.op(n).is_division() || g.memory_input(n) == g.memory_input(equal))
}

/// May `n` be replaced by an equal node that is computed before it?
#[inline]
fn is_mergeable(g: &Graph, n: Node) -> bool {
    match g.op(n) {
        Op::Phi => g.mode(n) != Mode::M,
        // If the first of two divisions does not trap, neither does the second.
        op => g.floats(n) || op.is_division() && g.memory_output(n).is_none(),
    }
}

/// Replaces `old` by the equal node `new`, and each Proj of `old` by the one that `new` has of that number.
pub fn merge_equal(g: &mut Edit<'_>, old: Node, new: Node) {
    if g.mode(old) == Mode::T {
        let projs: SmallVec<[Node; 2]> = g.users(old).collect();
        for proj in projs {
            if let Some(number) = g.proj_number(proj)
                && let Some(twin) = g.proj(new, number)
            {
                g.replace(proj, twin);
            }
        }
    }
    g.replace(old, new);
}
