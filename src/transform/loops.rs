//! Giving a loop a preheader, and computing there how often it will repeat.

use super::edges;
use crate::analysis::{Analyses, Loop, Successor};
use crate::ir::{Comparison, Edit, Make, Node};

/// The block whose Jmp is the only way into the loop. It is made if there is none.
pub(super) fn make_preheader(g: &mut Edit<'_>, entries: &[Successor]) -> Option<Node> {
    let header = entries.first()?.block;
    if entries.iter().any(|entry| entry.block != header) {
        return None;
    }
    let edges: Vec<Node> = entries.iter().map(|entry| entry.edge).collect();
    edges::common_jump(g, header, &edges)
}

/// Computes in the preheader how often the loop will jump back, if it counts by one towards a bound.
pub(super) fn compute_repeats(g: &mut Edit<'_>, around: &Loop) -> Option<Node> {
    let test = g.only_exit_test(around)?;
    let step = test.variable.constant_step(g)?;
    let mode = g.mode(test.variable.phi);
    // With a step of one, the variable meets the bound before it can wrap round.
    let counts_up = match test.goes_on_while.unsigned() {
        Comparison::NE | Comparison::ULT if step.bits() == 1 => true,
        Comparison::NE | Comparison::UGT if step.is_all_ones() => false,
        _ => return None,
    };
    if !mode.is_int() {
        return None;
    }
    let preheader = make_preheader(g, &g.entries(around))?;
    g.in_block(preheader);
    let mut first = test.variable.start;
    if test.tests_next {
        let step = g.constant(step);
        first = g.add(first, step);
    }
    let distance = if counts_up { g.sub(test.bound, first) } else { g.sub(first, test.bound) };
    if test.goes_on_while == Comparison::NE {
        return Some(distance);
    }
    let repeats_at_all = g.cmp(test.goes_on_while, first, test.bound);
    let zero = g.int(mode, 0);
    Some(g.mux(repeats_at_all, zero, distance))
}
