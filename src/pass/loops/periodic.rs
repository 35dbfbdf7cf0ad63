//! Values that repeat with the rounds of an unrolled loop, such as `i & 3`, and so are constants in each copy.

use crate::analysis::{Evolution, Loop};
use crate::ir::{Graph, Mode, Node, Op, Value, ops};
use crate::transform::{Known, LoopBody};

/// For each of `factor` copies, the values that it has in every round that it runs.
pub fn known_in_copies(g: &Graph, body: &LoopBody, around: Loop, factor: usize) -> Vec<Known> {
    let mut copies = vec![Known::default(); factor];
    for n in body.members(g) {
        let Some(LowBits { value, mask }) = LowBits::of(g, n) else { continue };
        let Some(affine) = Evolution::of(g, around).affine(g, value) else { continue };
        let Some(start) = affine.start.as_constant() else { continue };
        let Some(step) = affine.constant_step() else { continue };
        // All copies together add a number that leaves the bits of the mask, and those below them, alone.
        let stride = i128::from(step) * factor as i128;
        if stride.trailing_zeros() < u128::BITS - mask.leading_zeros() {
            continue;
        }
        for (known, round) in copies.iter_mut().zip(0..) {
            let bits = start.wrapping_add(i128::from(step) * round) as u128 & mask;
            known.insert(n, Value::from_bits(g.mode(n), bits));
        }
    }
    copies
}

/// A node that keeps some bits of an integer.
struct LowBits {
    value: Node,
    mask: u128,
}

impl LowBits {
    fn of(g: &Graph, n: Node) -> Option<LowBits> {
        match g.op(n) {
            Op::And => {
                let ops::And { left, right } = g.unpack(n);
                Some(LowBits { value: left, mask: g.value(right)?.bits() })
            }
            Op::Conv if g.mode(n) == Mode::B => {
                let ops::Conv { value, .. } = g.unpack(n);
                g.mode(value).is_int().then_some(LowBits { value, mask: 1 })
            }
            _ => None,
        }
    }
}
