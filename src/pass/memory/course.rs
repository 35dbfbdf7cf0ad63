//! Following an address up through a join, where its Phis stand for other values.

use super::facts::Facts;
use crate::analysis::{Number, Pointer, Sum};
use crate::ir::{Graph, Node, Op, ops};

/// How an address depends on the edge by which a block was entered.
pub enum Course {
    /// It does not.
    Fixed,
    /// Its root is a Phi of the block.
    Chosen,
    /// Its root is this form, whose terms are Phis of the block or come before it. So is `a[i - 1]` in a loop.
    Indexed(Sum),
}

impl Course {
    /// `None` if the address depends on something else that happens in the block or after it.
    pub fn of(g: &Graph, facts: &Facts<'_>, pointer: &Pointer, block: Node) -> Option<Course> {
        if facts.is_fixed_at(g, pointer, block) {
            return Some(Course::Fixed);
        }
        if is_phi_of(g, pointer.root, block) {
            return Some(Course::Chosen);
        }
        let is_known = |n: Node| is_phi_of(g, n, block) || facts.comes_before(g, n, block);
        if pointer.root == pointer.origin || !is_known(pointer.origin) {
            return None;
        }
        let sum = Sum::of(g, pointer.root);
        sum.terms().iter().all(|term| is_known(term.number.node)).then_some(Course::Indexed(sum))
    }

    /// The same address in terms of the values that nodes have on an edge into the block, if it can be named so.
    pub fn on_edge(&self, g: &Graph, pointer: &Pointer, block: Node, edge: usize) -> Option<Pointer> {
        match self {
            Course::Fixed => Some(*pointer),
            Course::Chosen => Some(Pointer::of(g, g.input(pointer.root, edge)).moved_by(pointer.offset)),
            Course::Indexed(sum) => {
                // What is `a[i - 1]` after the step `i + 1` was `a[i]` before it.
                let mut distance = 0i64;
                for term in sum.terms().iter().filter(|term| is_phi_of(g, term.number.node, block)) {
                    let step = step_on_edge(g, term.number, edge, g.mode(pointer.root).bits())?;
                    distance = distance.wrapping_add(step.wrapping_mul(term.factor as i64));
                }
                i32::try_from(distance).ok().map(|distance| pointer.moved_by(distance.into()))
            }
        }
    }
}

fn is_phi_of(g: &Graph, n: Node, block: Node) -> bool {
    g.op(n) == Op::Phi && g.block(n) == block
}

/// The constant that an edge adds to a Phi, when that is read as a number of so many bits.
fn step_on_edge(g: &Graph, phi: Number, edge: usize, bits: u32) -> Option<i64> {
    let next = g.input(phi.node, edge);
    let ops::Add { left, right } = g.parts(next)?;
    let step = g.value(right).filter(|_| left == phi.node)?;
    if g.mode(next).bits() >= bits {
        return Some(step.signed() as i64);
    }
    let step = if phi.signed { step.signed() as i64 } else { step.bits() as i64 };
    Number { node: next, ..phi }.is_promised_to_fit(g).then_some(step)
}
