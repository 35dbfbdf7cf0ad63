//! Addresses of three parts: a pointer and two offsets, which can be added in either order.

use crate::analysis::{Analyses, Evolution};
use crate::ir::{Edit, Graph, Make, Node, Op, OpFlags, Promises, ops};

/// An offset in bytes: a signed integer times a constant.
#[derive(Clone, Copy)]
struct Part {
    index: Node,
    scale: i64,
}

/// `(base + first) + last`, the order in which an address should be computed.
pub struct Address {
    base: Node,
    first: Part,
    last: Part,
    /// What both steps promise in that order.
    promises: Promises,
}

impl Address {
    /// The better order for the address `n`, if there is one.
    pub fn worth_regrouping(g: &Graph, n: Node) -> Option<Address> {
        let (pointer, offset) = g.pointer_and_offset(n)?;
        if g.is_const(offset) || g.mode(offset) != g.mode(n).as_int() {
            return None;
        }
        let address =
            Address::with_split_offset(g, n, pointer, offset).or_else(|| Address::swapped(g, n, pointer, offset))?;
        // In code that cannot run, a sum may be its own operand.
        (g.cfg().is_reachable(g.block(n)) && !follows_counter(g, n)).then_some(address)
    }

    /// `(p + a) + b` becomes `(p + b) + a` if `a` is a constant, or if only `a` changes in the loop.
    fn swapped(g: &Graph, n: Node, pointer: Node, offset: Node) -> Option<Address> {
        let (base, inner) = g.pointer_and_offset(pointer)?;
        g.only_user(pointer)?;
        let gains = if g.is_const(inner) {
            // The address of a global plus a constant is a constant to the linker.
            g.op(base) != Op::Address
        } else {
            is_invariant_at(g, n, &[base, offset]) && !is_invariant_at(g, n, &[inner])
        };
        // Two steps forward that stay in an object do so in either order.
        let forward = Promises::IN_BOUNDS | Promises::NO_UNSIGNED_WRAP;
        let keeps_promises = (g.promises(n) & g.promises(pointer)).contains(forward);
        let promises = if keeps_promises { forward } else { Promises::empty() };
        let first = Part { index: offset, scale: 1 };
        let last = Part { index: inner, scale: 1 };
        gains.then_some(Address { base, first, last, promises })
    }

    /// `p + (a + b) * s` becomes `(p + a * s) + b * s` if `b` is a constant, or if only `b` changes in the loop.
    fn with_split_offset(g: &Graph, n: Node, base: Node, offset: Node) -> Option<Address> {
        let mut part = Part { index: offset, scale: 1 };
        if let Some(ops::Mul { left, right }) = g.parts(offset) {
            part = Part { index: left, scale: g.offset_value(right)? };
        }
        // A narrower sum must not wrap before it is extended.
        if let Some(ops::Conv { value, how }) = g.parts(part.index)
            && how.signed
            && g.mode(value).is_int()
            && g.promises(value).contains(Promises::NO_SIGNED_WRAP)
        {
            part.index = value;
        }
        let ops::Add { mut left, mut right } = g.parts(part.index)?;
        // If the sum stays, nothing is saved.
        g.only_user(part.index)?;
        if g.is_const(right) {
            // Only an access adds a constant for nothing.
            let takes_constant = |user: Node| g.is(user, OpFlags::ACCESS) || g.pointer_and_offset(user).is_some();
            if !g.users(n).all(takes_constant) {
                return None;
            }
        } else {
            g.only_user(offset)?;
            if is_invariant_at(g, n, &[right]) {
                std::mem::swap(&mut left, &mut right);
            }
            if !is_invariant_at(g, n, &[base, left]) || is_invariant_at(g, n, &[right]) {
                return None;
            }
        }
        let first = Part { index: left, ..part };
        let last = Part { index: right, ..part };
        Some(Address { base, first, last, promises: Promises::empty() })
    }

    pub fn ends_in_constant(&self, g: &Graph) -> bool {
        g.is_const(self.last.index)
    }

    /// Replaces `n` by the new order. Gives the inner sum, which may have more parts.
    pub fn regroup(&self, g: &mut Edit<'_>, n: Node) -> Node {
        let inner = self.step(g, self.base, self.first);
        let outer = self.step(g, inner, self.last);
        g.replace(n, outer);
        inner
    }

    fn step(&self, g: &mut Edit<'_>, pointer: Node, Part { index, scale }: Part) -> Node {
        let mode = g.mode(pointer).as_int();
        let offset = if let Some(constant) = g.offset_value(index) {
            g.int(mode, constant.wrapping_mul(scale).into())
        } else if scale == 1 {
            g.conv(index, mode, true)
        } else {
            let index = g.conv(index, mode, true);
            let scale = g.int(mode, scale.into());
            g.mul(index, scale)
        };
        let sum = g.add(pointer, offset);
        g.promise(sum, self.promises);
        sum
    }
}

/// Are all `operands` computed outside of the innermost loop around `n`?
fn is_invariant_at(g: &Graph, n: Node, operands: &[Node]) -> bool {
    if operands.iter().any(|&operand| g.block(operand) == g.block(n)) || !g.has_loops() {
        return false;
    }
    let loops = g.loops();
    loops.of(g.block(n)).is_some_and(|around| operands.iter().all(|&operand| !loops.contains(around, g.block(operand))))
}

/// Does the address move by the same amount in each round? A back end gives such addresses pointers of their own,
/// whatever their grouping, and a vectoriser needs the promises that regrouping would lose.
fn follows_counter(g: &Graph, n: Node) -> bool {
    if !g.has_loops() {
        return false;
    }
    let Some(around) = g.loops().of(g.block(n)).filter(|around| around.is_innermost()) else { return false };
    Evolution::of(g, around).affine(g, n).is_some_and(|address| address.constant_step() != Some(0))
}
