//! Running a Load on an edge into its block, with the address that it has when it is reached that way.

use smallvec::SmallVec;

use crate::ir::{Edit, Graph, Make, Mode, Node, Op, Value, ops, proj};
use crate::transform::{Point, Toolkit};

/// The most nodes of its own block that the address of such a Load is computed from.
const MOST_COPIES: usize = 12;

/// Can the edge of this index into the block of `load` hold code, and can the address be computed there?
pub fn can_load_on_edge(g: &Graph, load: Node, index: usize) -> bool {
    let ops::Load { pointer, .. } = g.unpack(load);
    let block = g.block(load);
    let mut parts = SmallVec::<[Node; MOST_COPIES]>::from_slice(&[pointer]);
    let mut copies = 0;
    while let Some(n) = parts.pop() {
        if g.block(n) != block || g.op(n) == Op::Phi {
            continue;
        }
        copies += 1;
        if copies > MOST_COPIES || !g.floats(n) {
            return false;
        }
        parts.extend_from_slice(g.inputs(n));
    }
    g.is_plain_edge(g.input(block, index))
}

/// Puts a copy of `load` on an edge for which [`can_load_on_edge`] holds, and gives its value.
///
/// The copy keeps its promises, so the Load must be sure to run once its block is entered.
pub fn load_on_edge(g: &mut Edit<'_>, load: Node, index: usize) -> Node {
    let ops::Load { pointer, access, .. } = g.unpack(load);
    let block = g.block(load);
    let edge = g.input(block, index);
    let point = if g.op(edge) == Op::Jmp { Point::Exit(g.block(edge)) } else { Point::Edge(edge) };
    let mut value = None;
    g.insert_effect(point, |g, memory| {
        let address = translate(g, pointer, block, index);
        let copy = g.copy(load, &[memory, address]);
        value = Some(g.new_proj(copy, proj::RESULT, access.mode));
        g.new_proj(copy, proj::MEMORY, Mode::M)
    });
    // An edge that is never taken gets no effect.
    value.unwrap_or_else(|| g.constant(Value::zero(access.mode)))
}

/// Computes in the current block what `n` will be once `block` is entered by the edge of this index.
fn translate(g: &mut Edit<'_>, n: Node, block: Node, index: usize) -> Node {
    if g.block(n) != block {
        return n;
    }
    if g.op(n) == Op::Phi {
        return g.input(n, index);
    }
    let mut operands = SmallVec::<[Node; 3]>::from_slice(g.inputs(n));
    for operand in &mut operands {
        *operand = translate(g, *operand, block, index);
    }
    g.copy(n, &operands)
}
