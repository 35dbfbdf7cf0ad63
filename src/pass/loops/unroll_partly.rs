//! Partial unrolling: a new loop runs several rounds at a time, and the old one runs those that are left.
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
use super::heat::unless_cold;
use super::periodic::known_in_copies;
use super::select::{body_of, loops_to_copy, unless, unless_calling, unless_optimised_for_size};
use super::size::size_of;
use crate::analysis::{CountedExit, Evolution, Loop, Loops, Successor};
use crate::ir::{Builtin, Comparison, Edit, Graph, LoopHints, Make, Mode, Node, Reason, Unroll, ops, proj};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::transform::{Known, LoopBody, LoopTools, Point, Toolkit, branch_instead, memory_phi};

rewrites! { ALL:
    UNROLL "unroll-loop" Other "A new loop runs several rounds at a time, and the old one those that are left.";
}

/// The operations that the copies share: the step of the counter, its test, and the branch.
const SHARED: usize = 3;
/// The limits for a loop whose author asks for unrolling.
const ASKED: Limits = Limits { factor: 64, size: 8192, exits: usize::MAX };

pub(super) fn pass() -> Pass {
    Pass::with_settings("unroll-partly", run)
        .making(ALL, "Lets small counted loops run several rounds for each test.")
        .option("size", 32usize, "The most operations of the unrolled loop.")
        .option("factor", 8usize, "The most rounds at a time.")
        .option("exits", 1usize, "The most edges out of the loop. Each copy repeats all but one.")
        .option("defer", true, "Whether LLVM's optimiser, if it runs afterwards, finds the loop as it was.")
}

#[derive(Clone, Copy)]
struct Limits {
    factor: usize,
    size: usize,
    exits: usize,
}

struct Plan {
    body: LoopBody,
    /// The exit at the bottom of the loop.
    exit: CountedExit,
    /// The rounds at a time: a power of two, unless the number of rounds is constant.
    factor: usize,
    /// What is known in each of them.
    rounds: Vec<Known>,
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let Some(loops) = loops_to_copy(g) else { return };
    let limits = Limits {
        factor: settings.option::<usize>("factor").min(ASKED.factor),
        size: settings.option("size"),
        exits: settings.option("exits"),
    };
    let defers = settings.option("defer");
    let mut plans = Vec::new();
    for around in loops.innermost() {
        match plan(g, &loops, around, limits) {
            Ok(plan) => plans.push(plan),
            Err(reason) => g.decline(around.header, reason),
        }
    }
    // A count may name values of earlier loops, so those are changed later.
    for plan in plans.iter().rev() {
        g.rewrite(UNROLL, plan.body.header(), |g| {
            unroll(g, plan, defers);
        });
    }
}

fn plan(g: &Edit<'_>, loops: &Loops, around: Loop, limits: Limits) -> Result<Plan, Reason> {
    let hint = g.loop_hints(around.header).unroll;
    if matches!(hint, Unroll::Disable | Unroll::Count(0 | 1)) {
        return Err("disabled-by-hint".into());
    }
    if hint == Unroll::Unspecified {
        unless_optimised_for_size(g)?;
        unless_calling(g, loops, around)?;
    }
    let body = body_of(loops, around)?;
    let most = match hint {
        Unroll::Count(factor) => most_factor(g, &body, Limits { factor: ASKED.factor.min(factor as usize), ..ASKED })?,
        Unroll::Enable | Unroll::Full => most_factor(g, &body, Limits { factor: limits.factor, ..ASKED })?,
        _ => most_factor(g, &body, limits)?,
    };
    let exits = body.exits(g);
    if exits.len() > limits.exits && hint == Unroll::Unspecified {
        let reason = Reason::new("several-exits").measured(exits.len(), "exits", limits.exits);
        return Err(reason.admitted_by("unroll-partly.exits", exits.len()));
    }
    let exit = exit_at_bottom(g, &body, around, &exits)?;
    if is_remainder(g, &body) {
        return Err("already-unrolled".into());
    }
    if hint == Unroll::Unspecified {
        unless_cold(g.view(), loops, around)?;
    }
    unless(body.obstacle_to_peeling(g.view()))?;
    let factor = fitting_factor(most, exit.repeats.constant()).ok_or("too-few-rounds")?;
    let mut rounds = known_in_copies(g, &body, around, factor);
    // The last copy keeps its branch.
    for known in &mut rounds[..factor - 1] {
        known.insert(exit.test, !selector_for(g, exit.exit));
    }
    Ok(Plan { body, exit, factor, rounds })
}

/// The most copies that the limits allow.
fn most_factor(g: &Graph, body: &LoopBody, limits: Limits) -> Result<usize, Reason> {
    let each = size_of(g, body.members(g)).saturating_sub(SHARED).max(1);
    let least = 2 * each + SHARED;
    if least > limits.size {
        return Err(Reason::new("too-large")
            .measured(least, "operations", limits.size)
            .admitted_by("unroll-partly.size", least));
    }
    Ok(limits.factor.min((limits.size - SHARED) / each))
}

/// The counted exit whose other way is the only one back to the header.
fn exit_at_bottom(g: &Graph, body: &LoopBody, around: Loop, exits: &[Successor]) -> Result<CountedExit, Reason> {
    let [back] = body.back_edges(g)[..] else { return Err("not-rotated".into()) };
    let branch = g.producer(back.edge);
    let exit = exits.iter().find(|exit| g.producer(exit.edge) == branch).ok_or("not-rotated")?;
    let counted = Evolution::of(g, around).counted_exit(g, exit.edge);
    // The mode must hold the factor.
    counted.filter(|exit| exit.repeats.mode.bits() >= Mode::I8.bits()).ok_or("unknown-count".into())
}

/// Is this the old loop behind one that an earlier run has made?
fn is_remainder(g: &Graph, body: &LoopBody) -> bool {
    let asks = |n: Node| g.builtin(g.producer(n)) == Some(Builtin::OptimisedAgain);
    body.entries(g).iter().any(|entry| {
        let Some(ops::Cond { selector }) = g.parts(g.producer(entry.edge)) else { return false };
        asks(selector) || g.inputs(selector).iter().any(|&operand| asks(operand))
    })
}

/// The factor, up to `most`, for a loop that repeats so often. One that leaves no rounds over is best.
fn fitting_factor(most: usize, repeats: Option<u64>) -> Option<usize> {
    let rounds = repeats.map(|repeats| u128::from(repeats) + 1);
    let most = rounds.map_or(most, |rounds| rounds.min(most as u128) as usize);
    if most < 2 {
        return None;
    }
    let power_of_two = 1 << most.ilog2();
    let divisor =
        rounds.and_then(|rounds| ((power_of_two / 2).max(2)..=most).rfind(|&factor| rounds % factor as u128 == 0));
    Some(divisor.unwrap_or(power_of_two))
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

/// Makes the new loop, and gives its header.
fn unroll(g: &mut Edit<'_>, plan: &Plan, defers: bool) -> Option<Node> {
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
