//! The size of code in a loop: its [`weight`], without what the back end folds into addresses there.

use crate::analysis::weight;
use crate::ir::ops::Division;
use crate::ir::{Graph, Node, Op, ops};

/// The most users of a node that are looked at to tell whether it is a part of addresses.
const MOST_USERS: usize = 8;

/// What a division of integers counts: it is slow, or else it becomes a product with some shifts.
const DIVISION: usize = 6;

/// The operations of some nodes.
pub fn size_of(g: &Graph, nodes: impl IntoIterator<Item = Node>) -> usize {
    nodes.into_iter().map(|n| operations(g, n)).sum()
}

/// The operations of one node.
pub fn operations(g: &Graph, n: Node) -> usize {
    match g.op(n) {
        Op::Conv if extends_load(g, n) => 0,
        Op::Add | Op::Sel if is_addressing(g, n) => 0,
        Op::Mul | Op::Shl if is_scaled_index(g, n) => 0,
        op if op.is_division() && divides_integers(g, n) => DIVISION,
        _ => weight(g, n),
    }
}

fn divides_integers(g: &Graph, n: Node) -> bool {
    let Division { divisor, .. } = g.unpack(n);
    g.mode(divisor).is_int()
}

/// Machines extend an integer as they load it.
fn extends_load(g: &Graph, n: Node) -> bool {
    let ops::Conv { value, .. } = g.unpack(n);
    g.mode(value).is_int() && g.mode(n).is_int() && g.op(g.producer(value)) == Op::Load
}

/// Does `n` move a pointer for accesses alone? Machines do that as a part of the access.
fn is_addressing(g: &Graph, n: Node) -> bool {
    let is_move = g.op(n) == Op::Sel || g.pointer_and_offset(n).is_some();
    is_move && g.users(n).take(MOST_USERS).all(|user| g.access(user).is_some() || is_pointer_sum(g, user))
}

fn is_pointer_sum(g: &Graph, n: Node) -> bool {
    g.pointer_and_offset(n).is_some()
}

/// Is `n` a multiple of an index that is only added to pointers? The back end steps through those instead.
fn is_scaled_index(g: &Graph, n: Node) -> bool {
    let is_multiple = g.inputs(n).iter().any(|&operand| g.is_const(operand));
    is_multiple && g.users(n).take(MOST_USERS).all(|user| is_pointer_sum(g, user))
}
