//! Removal of loops that do nothing.
//!
//! A loop that has no effect and leaves no value behind only takes time. It goes if it is sure to end, or if the language
//! lets us assume so.

use super::select::{body_of, loops_if_any, unless};
use crate::analysis::{Evolution, Loop, Loops};
use crate::ir::{Edit, Graph, Mode, Node, Op, OpFlags, Reason, Set, View};
use crate::pass::Pass;
use crate::rewrites;
use crate::transform::{LoopBody, LoopTools};

rewrites! { ALL:
    REMOVE "remove-empty-loop" Dead "A loop that ends, has no effect and leaves no value behind is removed.";
}

pub(super) fn pass() -> Pass {
    Pass::new("empty-loops", run).making(ALL, "Removes loops that end, have no effect and leave no value behind.")
}

fn run(g: &mut Edit<'_>) {
    if g.loop_headers().all(|header| has_effects(g.view(), header)) {
        return;
    }
    let Some(loops) = loops_if_any(g) else { return };
    let mut plans = Vec::new();
    // The headers of the loops that will go. A loop comes before those inside it, which go with it.
    let mut gone = Set::default();
    for &around in loops.all() {
        if around.parent.is_some_and(|parent| gone.contains(&parent)) {
            gone.insert(around.header);
        } else if let Some(plan) = plan_if_empty(g.view(), &loops, around) {
            match check_that_it_ends(g, &loops, &plan.body) {
                Ok(()) => {
                    gone.insert(around.header);
                    plans.push(plan);
                }
                Err(reason) => g.decline(around.header, reason),
            }
        }
    }
    for Plan { body, exit } in plans {
        g.rewrite(REMOVE, body.header(), |g| g.skip_loop(&body, exit));
    }
}

struct Plan {
    body: LoopBody,
    exit: Node,
}

fn plan_if_empty(g: View<'_>, loops: &Loops, around: Loop) -> Option<Plan> {
    if has_effects(g, around.header) {
        return None;
    }
    let body = body_of(loops, around).ok()?;
    if body.blocks().iter().any(|&block| has_effects(g, block)) || body.members(&g).any(|n| is_used_after(&g, &body, n))
    {
        return None;
    }
    let exit = any_of_like_exits(&g, &body)?;
    Some(Plan { body, exit })
}

/// Does the block do anything but compute and branch? A division that nothing needs does not have to trap.
fn has_effects(g: View<'_>, block: Node) -> bool {
    g.members(block).any(|n| match g.op(n) {
        Op::Phi | Op::Proj | Op::Pin | Op::Confirm | Op::Sync | Op::Tuple => false,
        Op::Load => g.access(n).is_some_and(|access| access.volatile),
        Op::Call => g.has_control_projs(n) || !g.summary(n).is_removable(),
        op => !g.floats(n) && !op.is_division() && !g.is(n, OpFlags::JUMP),
    })
}

fn is_used_after(g: &Graph, body: &LoopBody, n: Node) -> bool {
    g.mode(n).is_data() && g.users(n).any(|user| !body.contains(g, user))
}

/// An exit of the loop, if it makes no difference which is taken.
fn any_of_like_exits(g: &Graph, body: &LoopBody) -> Option<Node> {
    let exits = body.exits(g);
    let first = *exits.first()?;
    for exit in &exits {
        let differs = |phi: Node| g.input(phi, exit.index as usize) != g.input(phi, first.index as usize);
        if exit.block != first.block || g.phis(first.block).any(|phi| g.mode(phi) != Mode::M && differs(phi)) {
            return None;
        }
    }
    Some(first.edge)
}

/// Fails unless the loop and all those inside it end.
fn check_that_it_ends(g: &Graph, loops: &Loops, body: &LoopBody) -> Result<(), Reason> {
    unless(body.obstacle(g))?;
    for &block in body.blocks().iter().filter(|&&block| loops.cfg().is_loop_entry(block)) {
        let is_natural = |around: &Loop| around.header == block && loops.is_reducible();
        let ends = |around: Loop| g.loop_hints(block).must_progress || Evolution::of(g, around).is_finite(g);
        if !loops.of(block).filter(is_natural).is_some_and(ends) {
            return Err(Reason::new("may-not-end").because_of(block));
        }
    }
    Ok(())
}
