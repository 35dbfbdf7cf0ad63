//! How much code a function becomes.
//!
//! The unit is the *operation*: a node that becomes an instruction. Blocks, Projs, Phis, constants and the like are more
//! than half of a graph and cost nothing, and their share differs much between languages.

use crate::ir::{Builtin, Graph, Node, Op, OpFlags, ops};

/// What a call counts beside its arguments: it also costs registers, and hides what happens to memory.
const CALL: usize = 3;

/// The operations of a function.
pub fn operations_in(g: &Graph) -> usize {
    let nodes = g.nodes_where(|op, _| !is_always_free(op) & !op.is(OpFlags::LEAF));
    nodes.into_iter().map(|n| weight(g, n)).sum()
}

#[inline]
fn is_always_free(op: Op) -> bool {
    let only_structures = matches!(op, Op::Proj | Op::Block | Op::Phi | Op::Jmp | Op::Start | Op::End);
    only_structures | matches!(op, Op::Return | Op::Unreachable | Op::Member | Op::Bitcast | Op::Extract | Op::Insert)
}

/// How many operations a node counts for.
#[inline]
pub fn weight(g: &Graph, n: Node) -> usize {
    match g.op(n) {
        op if is_always_free(op) => 0,
        Op::Call => CALL + g.args(n).len(),
        Op::Builtin if g.builtin(n).is_some_and(Builtin::marks_lifetime) => 0,
        Op::Switch => g.users(n).count(),
        Op::Conv => {
            let ops::Conv { value, .. } = g.unpack(n);
            let is_free =
                !g.mode(value).is_float() && !g.mode(n).is_float() && g.mode(n).bits() <= g.mode(value).bits();
            usize::from(!is_free)
        }
        _ => usize::from(!g.is_leaf(n) && !is_constant_step(g, n)),
    }
}

/// Does `n` move a pointer by a constant? That becomes a part of the access.
pub fn is_constant_step(g: &Graph, n: Node) -> bool {
    g.pointer_and_offset(n).is_some_and(|(_, offset)| g.is_const(offset))
}
