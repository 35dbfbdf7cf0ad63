//! Rotation: `while (test) body` becomes `if (test) do body while (test)`.
//!
//! A round then takes one branch instead of two. And the body is sure to run once the guard is passed, so other passes
//! can move its loads in front of it.

use super::forecast::{self, Forecast};
use super::select::{body_of, calls_in, loops_if_any, unless};
use super::size::size_of;
use crate::analysis::{Loop, Loops};
use crate::ir::{Edit, Graph, Node, Op, Reason, Unroll};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::transform::{Known, LoopBody, LoopTools, Toolkit, successors};

rewrites! { ALL:
    ROTATE "rotate-loop" Other "The test at the top of a loop moves to its bottom, and a copy of it guards the loop.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("rotate", run)
        .making(ALL, "Moves the test of a loop to its bottom, behind a guard and a preheader.")
        .option("size", 16usize, "The most operations of a header, which the guard repeats.")
        .option("calls", false, "Whether a loop is rotated even if it has a call that writes memory.")
}

#[derive(Clone, Copy)]
struct Options {
    size: usize,
    calls: bool,
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let Some(loops) = loops_if_any(g) else { return };
    let options = Options { size: settings.option("size"), calls: settings.option("calls") };
    // Outer loops come first, so the blocks of those that are still to come stay as they are.
    let mut candidates = loops.all().to_vec();
    candidates.retain(|&around| tests_at_top(g, &loops, around));
    for around in candidates {
        match plan(g, &loops, around, options) {
            Ok(body) => rotate(g, &body),
            Err(reason) => g.decline(around.header, reason),
        }
    }
}

/// Does the header end in a Cond that can leave the loop, while the jump back does not come from such a test?
fn tests_at_top(g: &Graph, loops: &Loops, around: Loop) -> bool {
    let can_leave = |block: Node| successors(g, block).iter().any(|way| !loops.contains(around, way.block));
    let ends_in_cond = g.terminator(around.header).is_some_and(|last| g.op(last) == Op::Cond);
    if !ends_in_cond || !can_leave(around.header) {
        return false;
    }
    match loops.latches(around)[..] {
        [latch] => !can_leave(last_with_code(g, latch)),
        _ => true,
    }
}

/// The block itself, or the one before it if it only lies on an edge.
fn last_with_code(g: &Graph, block: Node) -> Node {
    match *g.inputs(block) {
        [edge] if g.members(block).all(|n| g.op(n) == Op::Jmp) => g.block(edge),
        _ => block,
    }
}

fn plan(g: &Edit<'_>, loops: &Loops, around: Loop, options: Options) -> Result<LoopBody, Reason> {
    let is_to_be_unrolled = !matches!(g.loop_hints(around.header).unroll, Unroll::Unspecified | Unroll::Disable);
    // Few loads can leave such a loop, and the back end puts its test last without a guard.
    if !options.calls
        && !is_to_be_unrolled
        && let Some(call) = calls_in(g, loops, around).find(|&call| g.view().summary(call).writes())
    {
        return Err(Reason::new("has-call").because_of(call));
    }
    let size = size_of(g, g.members(around.header));
    if size > options.size {
        let reason = Reason::new("header-too-large").measured(size, "operations", options.size);
        return Err(reason.admitted_by("rotate.size", size));
    }
    let body = body_of(loops, around)?;
    unless(body.obstacle(g))?;
    unless(g.obstacle_to_copy(&around.header))?;
    Ok(body)
}

fn rotate(g: &mut Edit<'_>, body: &LoopBody) {
    let header = body.header();
    let members: Vec<Node> = g.members(header).collect();
    let guard = Forecast::of(g.view(), &members, forecast::on_entry(g, body));
    let is_entered = successors(g, header).iter().any(|way| guard.may_take(way.edge) && body.contains(g, way.block));
    // A loop that is left at once keeps a guard with a constant test, which `control-flow` removes with the loop.
    let known = if is_entered { guard.known } else { Known::default() };
    g.rewrite(ROTATE, header, |g| {
        g.rotate_loop(body, &known);
    });
}
