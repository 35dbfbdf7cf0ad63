//! Which nodes are not worth sharing or hoisting.

use crate::ir::{Graph, Node, Op, ops};

/// Is this node as cheap to compute again as to keep in a register? Machines fold such nodes into their users.
pub fn is_nearly_free(g: &Graph, n: Node) -> bool {
    match g.op(n) {
        Op::Cmp | Op::Member => true,
        Op::Conv => {
            let ops::Conv { value, .. } = g.unpack(n);
            g.mode(n).is_int() && g.mode(value).is_int()
        }
        Op::Add | Op::Sub | Op::And | Op::Or | Op::Shl | Op::Shr | Op::Shrs | Op::Sel => {
            g.mode(n).is_pointer() || g.inputs(n).iter().any(|&input| g.is_const(input))
        }
        _ => false,
    }
}
