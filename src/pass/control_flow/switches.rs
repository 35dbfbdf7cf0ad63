//! Switches that take only two ways.

use smallvec::SmallVec;

use super::rewrites::SWITCH_TO_COND;
use crate::analysis::dataflow::fold;
use crate::ir::{Attr, Case, Comparison, Edit, Graph, Make, Mode, Node, Op, Value, ops, proj};
use crate::pass::facts::cases::remove_way;

/// Turns a Switch that ends `block` into a Cond, if one test tells its way.
pub fn simplify(g: &mut Edit<'_>, block: Node) {
    let Some(switch) = g.terminator(block).filter(|&last| g.op(last) == Op::Switch) else { return };
    let ops::Branch { selector } = g.unpack(switch);
    if let Some((test, numbers)) = choice_of_two(g, switch) {
        g.rewrite(SWITCH_TO_COND, switch, |g| replace_by_cond(g, switch, test, numbers));
    } else if let Some(case) = only_case(g, switch) {
        g.rewrite(SWITCH_TO_COND, switch, |g| {
            let test = is_in_case(g, selector, case);
            replace_by_cond(g, switch, test, Numbers { if_false: proj::DEFAULT, if_true: case.proj });
        });
    }
}

/// The Projs of a Switch that a Cond takes over.
#[derive(Clone, Copy)]
struct Numbers {
    if_false: u32,
    if_true: u32,
}

/// The truth value from which the selector is made, if its two outcomes take different ways.
fn choice_of_two(g: &Graph, switch: Node) -> Option<(Node, Numbers)> {
    let ops::Branch { selector } = g.unpack(switch);
    let test = *g.inputs(selector).first().filter(|&&test| g.mode(test) == Mode::B && g.floats(selector))?;
    let way_if = |holds: bool| {
        let value = fold(g, selector, |operand| if operand == test { Some(holds.into()) } else { g.value(operand) })?;
        Some(g.table(switch)?.lookup(value))
    };
    let numbers = Numbers { if_false: way_if(false)?, if_true: way_if(true)? };
    (numbers.if_false != numbers.if_true).then_some((test, numbers))
}

/// The cases of a Switch as one, if they take one way and have no gap.
fn only_case(g: &Graph, switch: Node) -> Option<Case> {
    let ops::Branch { selector } = g.unpack(switch);
    let (&first, others) = g.table(switch)?.cases().split_first()?;
    let mut joined = first;
    for case in others {
        if case.proj != joined.proj || case.low - 1 != joined.high {
            return None;
        }
        joined.high = case.high;
    }
    (joined.proj != proj::DEFAULT && joined.high <= Value::all_ones(g.mode(selector)).bits()).then_some(joined)
}

/// The test whether a value lies in a case.
pub fn is_in_case(g: &mut Edit<'_>, value: Node, case: Case) -> Node {
    let mode = g.mode(value);
    let low = Value::from_bits(mode, case.low);
    if case.low == case.high {
        let only = g.constant(low);
        return g.cmp(Comparison::EQ, value, only);
    }
    let back = g.constant(-low);
    let distance = if low.is_zero() { value } else { g.add(value, back) };
    let span = g.constant(Value::from_bits(mode, case.high - case.low));
    g.cmp(Comparison::ULE, distance, span)
}

fn replace_by_cond(g: &mut Edit<'_>, switch: Node, test: Node, numbers: Numbers) {
    let cond = g.create(Op::Cond, Mode::T, &[test], Attr::None);
    let ways: SmallVec<[Node; 4]> = g.users(switch).collect();
    for way in ways {
        let number = match g.proj_number(way) {
            Some(number) if number == numbers.if_false => proj::FALSE,
            Some(number) if number == numbers.if_true => proj::TRUE,
            _ => {
                remove_way(g, way);
                continue;
            }
        };
        let new = g.new_proj(cond, number, Mode::X);
        g.replace(way, new);
    }
    g.drop_node(switch);
}
