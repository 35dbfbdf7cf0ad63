//! Operations that change only bits which their user ignores.
//!
//! Splitting a local leaves these where several fields share a word: one field is put in with a shift and an Or, and
//! the other is taken out again.

use crate::analysis::dataflow::known_bits;
use crate::ir::{Edit, Graph, Node, Op, Value, ops};
use crate::rewrites;

rewrites! { pub(super) ALL:
    UNNEEDED_BITS "unneeded-bits" Algebraic "A mask, shift or truncation skips what changes only bits that it drops.";
}

/// An operand of which a node reads only some bits.
struct Demand {
    index: usize,
    bits: Value,
}

pub(super) fn skip_unneeded(g: &mut Edit<'_>, n: Node) -> bool {
    let Some(Demand { index, bits }) = demand_of(g, n) else { return false };
    let Some(simpler) = same_in(g, g.input(n, index), bits) else { return false };
    g.rewrite(UNNEEDED_BITS, n, |g| g.set_input(n, index, simpler))
}

fn demand_of(g: &Graph, n: Node) -> Option<Demand> {
    let mode = g.mode(n);
    if !mode.is_int() {
        return None;
    }
    let all = Value::all_ones(mode);
    if let Some(ops::Conv { value, .. }) = g.parts(n) {
        let truncates = g.mode(value).is_int() && g.mode(value) > mode;
        return truncates.then(|| Demand { index: ops::Conv::VALUE, bits: all.resize(g.mode(value), false) });
    }
    if let Some(ops::And { left, right }) = g.parts(n) {
        return match g.value(right) {
            Some(bits) => Some(Demand { index: ops::And::LEFT, bits }),
            None => Some(Demand { index: ops::And::RIGHT, bits: g.value(left)? }),
        };
    }
    let ops::Shift { count, modulus: None, .. } = g.parts(n)? else { return None };
    let count = g.value(count)?.as_count(mode)?;
    let bits = if g.op(n) == Op::Shl { all >> count } else { all << count };
    Some(Demand { index: ops::Shift::VALUE, bits })
}

/// An operand of `n` that equals it in these bits.
fn same_in(g: &Graph, n: Node, bits: Value) -> Option<Node> {
    let op = g.op(n);
    if !matches!(op, Op::And | Op::Or | Op::Eor) {
        return None;
    }
    let ops::Binary { left, right, .. } = g.unpack(n);
    let is_neutral = |operand: Node| {
        // Nothing is known of most nodes, and these tests cost less than finding that out.
        if g.op(operand) == Op::Proj || g.op(operand) == Op::Phi {
            return false;
        }
        let known = known_bits(g, operand);
        let neutral = if op == Op::And { known.ones() } else { known.zeros() };
        (bits & !neutral).is_zero()
    };
    if is_neutral(right) {
        Some(left)
    } else if is_neutral(left) {
        Some(right)
    } else {
        None
    }
}
