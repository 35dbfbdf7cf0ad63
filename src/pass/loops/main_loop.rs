//! The main loop of partial unrolling. It runs several rounds at a time, and the old loop runs those that are left.
//!
//! ```text
//!     if (rounds >= 4) {
//!         left = rounds - rounds % 4;
//!         do { body; body; body; body; left -= 4; } while (left != 0);
//!         if (rounds % 4 == 0) goto done;
//!     }
//!     do body while (test);
//! done:
//! ```
//!
//! The old loop is right for any number of rounds. So the new one is also skipped if LLVM's optimiser runs over the code
//! again, which [`Builtin::OptimisedAgain`] tells: its vectoriser does better on the old loop.

use super::forecast::selector_for;
use crate::analysis::CountedExit;
use crate::ir::{Builtin, Comparison, Edit, LoopHints, Make, Mode, Node, Unroll, ops, proj};
use crate::transform::{Known, LoopBody, LoopTools, Point, Toolkit, branch_instead, memory_phi};

/// A loop, and how it is to be unrolled.
pub struct Plan {
    pub body: LoopBody,
    /// The exit at the bottom of the loop.
    pub exit: CountedExit,
    /// The rounds at a time: a power of two, unless the number of rounds is constant.
    pub factor: usize,
    /// What is known in each of them.
    pub rounds: Vec<Known>,
}

/// How the rounds are shared out between the two loops.
struct Shares {
    /// There are too few for the new loop.
    are_few: Node,
    /// The number for the new loop. It is 0 if that is one more than the mode holds.
    unrolled: Node,
    /// Some are left for the old loop.
    are_left: Node,
    is_one_left_at_most: bool,
}

impl Shares {
    fn build(g: &mut Edit<'_>, plan: &Plan) -> Shares {
        let mode = plan.exit.repeats.mode;
        let factor = plan.factor as i128;
        if let Some(repeats) = plan.exit.repeats.constant() {
            let rounds = i128::from(repeats) + 1;
            let left = rounds % factor;
            return Shares {
                are_few: g.constant(false),
                unrolled: g.int(mode, rounds - left),
                are_left: g.constant(left != 0),
                is_one_left_at_most: left == 1,
            };
        }
        let repeats = plan.exit.repeats.build(g);
        let zero = g.int(mode, 0);
        let one = g.int(mode, 1);
        let low_bits = g.int(mode, factor - 1);
        let high_bits = g.int(mode, -factor);
        let rounds = g.add(repeats, one);
        let left = g.and(rounds, low_bits);
        Shares {
            are_few: g.cmp(Comparison::ULT, repeats, low_bits),
            unrolled: g.and(rounds, high_bits),
            are_left: g.cmp(Comparison::NE, left, zero),
            is_one_left_at_most: factor == 2,
        }
    }
}

/// Makes the new loop, and gives its header. With `defers`, LLVM's optimiser will skip it.
pub fn build(g: &mut Edit<'_>, plan: &Plan, defers: bool) -> Option<Node> {
    let Plan { body, exit, factor, rounds } = plan;
    let preheader = g.make_preheader(body)?;
    let shares = Shares::build(g.in_block(preheader), plan);
    let is_deferred = if defers { optimised_again(g) } else { g.constant(false) };
    let skips = g.or(shares.are_few, is_deferred);
    let ways = branch_instead(g, g.terminator(preheader)?, skips)?;

    // Until the jump back is made, the new loop is a row of peeled rounds that begins with Phis of one operand.
    let header = g.split_edge(ways.if_false)?;
    let entry = g.terminator(header)?;
    let mut phis = add_phis(g, header, entry)?;
    let left = g.new_phi(header, exit.repeats.mode, &[shares.unrolled]);
    let last = g.peel_rounds(body, &[entry], rounds);

    // Another branch on the same test may have ended the row early.
    let old_branch = g.producer(exit.exit);
    let branch = Some(last.of(old_branch)).filter(|&copy| copy != old_branch)?;
    let goes_on = g.users(branch).find(|&edge| edge != last.of(exit.exit))?;
    let (old_header, index) = g.target(goes_on)?;
    let mut values: Vec<Node> = g.phis(old_header).map(|phi| g.input(phi, index)).collect();
    let step = g.at(branch).int(exit.repeats.mode, -(*factor as i128));
    let still_left = g.add(left, step);
    phis.push(left);
    values.push(still_left);
    jump_back(g, branch, still_left, &phis, &values)?;
    if !exit.repeats.may_miss {
        go_on_if(g, last.of(exit.exit), shares.are_left);
        // The back end makes less code of a single round than of a loop.
        if shares.is_one_left_at_most {
            let goes_on = goes_on_when_deferred(g, exit, is_deferred);
            go_on_if(g, exit.exit, goes_on);
        }
    }

    let hints = g.loop_hints(old_header);
    let unrolled = LoopHints { unroll: Unroll::Disable, ..hints };
    g.set_loop_hints(header, unrolled);
    if !defers {
        g.set_loop_hints(old_header, unrolled);
    }
    Some(header)
}

/// Lets the Cond of `exit` take its other way just if `condition` holds.
fn go_on_if(g: &mut Edit<'_>, exit: Node, condition: Node) {
    let branch = g.producer(exit);
    let selector = if selector_for(g, exit).is_zero() { condition } else { g.at(branch).not(condition) };
    g.set_input(branch, ops::Cond::SELECTOR, selector);
}

/// The old loop's own test, but only if the new loop is skipped for LLVM's sake.
fn goes_on_when_deferred(g: &mut Edit<'_>, exit: &CountedExit, is_deferred: Node) -> Node {
    g.at(g.producer(exit.exit));
    let goes_on = g.cmp(exit.goes_on_while, exit.tested, exit.bound);
    g.and(goes_on, is_deferred)
}

fn optimised_again(g: &mut Edit<'_>) -> Node {
    let memory = g.no_memory();
    let question = g.new_builtin(Builtin::OptimisedAgain, memory, &[]);
    g.project(question, proj::RESULT, Mode::B)
}

/// Passes each value that goes along `jump` into a Phi through a new Phi of `block`, and gives those.
fn add_phis(g: &mut Edit<'_>, block: Node, jump: Node) -> Option<Vec<Node>> {
    let (target, index) = g.target(jump)?;
    let mut phis = Vec::new();
    for old in g.phis(target).collect::<Vec<_>>() {
        let phi = g.new_phi(block, g.mode(old), &[g.input(old, index)]);
        g.set_equal_input(old, index, phi);
        phis.push(phi);
    }
    Some(phis)
}

/// Just before `branch`, goes back to the block of `phis` with these `values` unless `left` is 0. It gives the edge.
fn jump_back(g: &mut Edit<'_>, branch: Node, left: Node, phis: &[Node], values: &[Node]) -> Option<Node> {
    let header = g.block(*phis.first()?);
    let latch = g.block(branch);
    let mode = g.mode(left);
    let zero = g.int(mode, 0);
    let repeats = g.at(branch).cmp(Comparison::NE, left, zero);
    let after = g.split_block(Point::Exit(latch));
    let back = branch_instead(g, g.terminator(latch)?, repeats)?.if_true;
    g.remove_predecessors_if(after, |_, edge| edge == back);
    g.push_input(header, back);
    for (&phi, &value) in phis.iter().zip(values) {
        g.push_input(phi, value);
    }
    g.keep_alive(header);
    if let Some(memory) = memory_phi(g, header) {
        g.keep_alive(memory);
    }
    Some(back)
}
