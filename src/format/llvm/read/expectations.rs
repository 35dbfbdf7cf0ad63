//! From `llvm.expect` to the edges that are unlikely.

use super::body::{Action, Body, LocalId, Source};
use crate::ir::{Attr, Comparison, Op};

/// A value, and what the author expects it to be.
#[derive(Clone, Copy)]
struct Expectation {
    id: LocalId,
    bits: u64,
}

/// Marks the other way of each branch that tests an expected value of its own block.
pub(super) fn mark_unlikely_edges(body: &mut Body<'_>) {
    for first in std::mem::take(&mut body.expectations) {
        let mut known = None;
        for instruction in &body.instructions[first..] {
            let operands = body.operands_of(instruction);
            let tested = operands.first().map(|operand| operand.source);
            let expected = known.filter(|it: &Expectation| matches!(tested, Some(Source::Local(id)) if id == it.id));
            let bits = match (instruction.action, expected) {
                (Action::Expect(bits), _) if known.is_none() => bits,
                (Action::Pure(Op::Cmp, attr), Some(expected)) => {
                    let is_equal = operands[1].bits().map(|bits| bits == expected.bits);
                    match (body.attrs[attr as usize], is_equal) {
                        (Attr::Compare(Comparison::EQ), Some(is_equal)) => is_equal.into(),
                        (Attr::Compare(Comparison::NE), Some(is_equal)) => (!is_equal).into(),
                        _ => break,
                    }
                }
                (Action::Branch, Some(expected)) => {
                    // The way for false comes first.
                    let other_way = instruction.targets.start as usize + usize::from(expected.bits == 0);
                    body.targets[other_way].is_unlikely = true;
                    break;
                }
                (Action::Nothing | Action::Lifetime { .. }, _) => continue,
                _ => break,
            };
            known = instruction.result.map(|result| Expectation { id: result.id, bits });
        }
    }
}
