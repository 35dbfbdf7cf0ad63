//! Switches that are simpler than they look.

use smallvec::SmallVec;

use super::rewrites::{JOIN_CASES, NARROW_SWITCH, SWITCH_TO_COND};
use crate::analysis::dataflow::fold;
use crate::ir::{Attr, Case, Edit, Graph, Make, Map, Mode, Node, Op, Set, Value, ops, proj};
use crate::pass::facts::cases::{Destination, cases_of, is_between, set_cases};
use crate::transform::remove_edge;

/// Simplifies a Switch, and gives the branch that ends its block then.
pub fn simplify(g: &mut Edit<'_>, switch: Node) -> Node {
    let block = g.block(switch);
    join_cases(g, switch);
    narrow(g, switch);
    to_cond(g, switch);
    g.terminator(block).unwrap_or(switch)
}

/// Keeps one of the ways that lead to one block with the same values.
fn join_cases(g: &mut Edit<'_>, switch: Node) {
    let mut targets = Set::default();
    if g.users(switch).all(|way| targets.insert(g.target(way).map(|(block, _)| block))) {
        return;
    }
    // The default comes first, so that it stays.
    let mut ways: Vec<(u32, Node)> = g.users(switch).filter_map(|way| Some((g.proj_number(way)?, way))).collect();
    ways.sort_unstable();
    let mut numbers = Map::default();
    let mut renumbered = Map::default();
    for &(number, way) in &ways {
        let kept = *numbers.entry(Destination::of(g, way)).or_insert(number);
        if kept != number {
            renumbered.insert(number, kept);
        }
    }
    if renumbered.is_empty() {
        return;
    }
    g.rewrite(JOIN_CASES, switch, |g| {
        let mut cases = cases_of(g, switch);
        for case in &mut cases {
            case.proj = renumbered.get(&case.proj).copied().unwrap_or(case.proj);
        }
        cases.retain(|case| case.proj != proj::DEFAULT);
        set_cases(g, switch, cases);
        for &(_, way) in ways.iter().filter(|(number, _)| renumbered.contains_key(number)) {
            remove_edge(g, way);
        }
    });
}

/// Lets a Switch on an extended value test the value itself, as comparisons do. So each tells about the other.
fn narrow(g: &mut Edit<'_>, switch: Node) {
    let ops::Branch { selector } = g.unpack(switch);
    let Some(ops::Conv { value, how }) = g.parts(selector) else { return };
    let wide = g.mode(selector);
    let narrow = g.mode(value);
    if !narrow.is_int() || narrow == Mode::B || narrow.bits() >= wide.bits() {
        return;
    }
    let mut cases = cases_of(g, switch);
    for case in &mut cases {
        let only = Value::from_bits(wide, case.low);
        if case.high != only.bits() || !only.fits(narrow, how.signed) {
            return;
        }
        case.low = only.resize(narrow, false).bits();
        case.high = case.low;
    }
    g.rewrite(NARROW_SWITCH, switch, |g| {
        set_cases(g, switch, cases);
        g.set_input(switch, ops::Branch::SELECTOR, value);
    });
}

fn to_cond(g: &mut Edit<'_>, switch: Node) {
    let ops::Branch { selector } = g.unpack(switch);
    if let Some((test, numbers)) = choice_of_two(g, switch) {
        g.rewrite(SWITCH_TO_COND, switch, |g| replace_by_cond(g, switch, test, numbers));
    } else if let Some(case) = only_case(g, switch) {
        g.rewrite(SWITCH_TO_COND, switch, |g| {
            let [first, last] = [case.low, case.high].map(|bits| Value::from_bits(g.mode(selector), bits));
            let test = is_between(g, selector, first, last);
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

fn replace_by_cond(g: &mut Edit<'_>, switch: Node, test: Node, numbers: Numbers) {
    let cond = g.create(Op::Cond, Mode::T, &[test], Attr::None);
    let ways: SmallVec<[Node; 4]> = g.users(switch).collect();
    for way in ways {
        let number = match g.proj_number(way) {
            Some(number) if number == numbers.if_false => proj::FALSE,
            Some(number) if number == numbers.if_true => proj::TRUE,
            _ => {
                remove_edge(g, way);
                continue;
            }
        };
        let new = g.new_proj(cond, number, Mode::X);
        g.replace(way, new);
    }
    g.drop_node(switch);
}
