//! What must hold for a branch to take a way.

use smallvec::SmallVec;

use super::folding::has_plain_floats;
use crate::ir::{Comparison, Graph, Map, Mode, Node, Op, SwitchTable, Value, ops, proj};

/// The most truth values that are taken apart for one way.
const MOST_TESTS: usize = 8;

/// What a value is compared with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Bound {
    Node(Node),
    Constant(Value),
}

impl Bound {
    pub fn constant(self, g: &Graph) -> Option<Value> {
        match self {
            Bound::Node(bound) => g.value(bound),
            Bound::Constant(bound) => Some(bound),
        }
    }
}

/// `value` stands in a relation to `bound`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub value: Node,
    pub comparison: Comparison,
    pub bound: Bound,
}

pub(super) type Conditions = SmallVec<[Condition; 4]>;

/// Does a comparison of this mode mean what it says? A denormal may compare equal to zero.
pub(super) fn can_refine(g: &Graph, mode: Mode) -> bool {
    !mode.is_float() || has_plain_floats(g)
}

/// What holds when the truth value `selector` has this outcome.
pub(super) fn conditions_of(g: &Graph, selector: Node, outcome: bool) -> Conditions {
    let mut conditions = Conditions::new();
    let mut pending: SmallVec<[(Node, bool); 4]> = smallvec::smallvec![(selector, outcome)];
    for _ in 0..MOST_TESTS {
        let Some((test, holds)) = pending.pop() else { break };
        conditions.push(Condition { value: test, comparison: Comparison::EQ, bound: Bound::Constant(holds.into()) });
        match (g.op(test), holds) {
            (Op::Not, _) => pending.push((g.unpack::<ops::Not>(test).value, !holds)),
            (Op::And, true) | (Op::Or, false) => pending.extend(g.inputs(test).iter().rev().map(|&part| (part, holds))),
            (Op::Cmp, _) => add_comparison(g, g.unpack(test), holds, &mut conditions),
            _ => {}
        }
    }
    conditions
}

/// Adds what the outcome of a Cmp says about each of its operands.
fn add_comparison(g: &Graph, cmp: ops::Cmp, holds: bool, conditions: &mut Conditions) {
    let ops::Cmp { left, right, comparison } = cmp;
    if !can_refine(g, g.mode(left)) {
        return;
    }
    let comparison = if holds { comparison } else { comparison.negated(g.mode(left)) };
    if !g.is_const(left) {
        conditions.push(Condition { value: left, comparison, bound: Bound::Node(right) });
    }
    if !g.is_const(right) {
        conditions.push(Condition { value: right, comparison: comparison.swapped(), bound: Bound::Node(left) });
    }
}

/// The conditions of the ways out of one block.
pub(super) enum Ways {
    /// Nothing is known about any.
    Open,
    Cond {
        selector: Node,
    },
    /// For each Proj but the default, the least and the greatest value that takes it.
    Switch {
        selector: Node,
        spans: Map<u32, Span>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Span {
    low: u128,
    high: u128,
}

impl Ways {
    pub fn out_of(g: &Graph, block: Node) -> Ways {
        let Some(last) = g.terminator(block) else { return Ways::Open };
        let Some(ops::Branch { selector }) = g.parts(last) else { return Ways::Open };
        match g.table(last) {
            Some(table) => Ways::Switch { selector, spans: spans_of(table, g.mode(selector)) },
            None => Ways::Cond { selector },
        }
    }

    /// What holds when control takes `edge`.
    pub fn conditions(&self, g: &Graph, edge: Node) -> Conditions {
        match (self, g.proj_number(edge)) {
            (Ways::Cond { selector }, Some(number)) => conditions_of(g, *selector, number == proj::TRUE),
            (Ways::Switch { selector, spans }, Some(number)) if let Some(span) = spans.get(&number) => {
                let condition = |comparison, bits| {
                    let bound = Bound::Constant(Value::from_bits(g.mode(*selector), bits));
                    Condition { value: *selector, comparison, bound }
                };
                if span.low == span.high {
                    smallvec::smallvec![condition(Comparison::EQ, span.low)]
                } else {
                    smallvec::smallvec![condition(Comparison::UGE, span.low), condition(Comparison::ULE, span.high)]
                }
            }
            _ => Conditions::new(),
        }
    }
}

fn spans_of(table: &SwitchTable, mode: Mode) -> Map<u32, Span> {
    let greatest = Value::all_ones(mode).bits();
    let mut spans = Map::default();
    for case in table.cases() {
        if case.proj != proj::DEFAULT && case.low <= greatest {
            let high = case.high.min(greatest);
            // The cases are in ascending order.
            spans.entry(case.proj).or_insert(Span { low: case.low, high }).high = high;
        }
    }
    spans
}
