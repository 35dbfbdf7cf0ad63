//! Unswitching: a branch whose way is the same in every round is taken once, before the loop.
//!
//! Each way gets its own version of the loop. If one way leaves the loop, its version is only the part of the first
//! round that leads there.

use super::forecast::Forecast;
use super::select::{body_of, loops_to_copy, unless, unless_calling, unless_optimised_for_size};
use super::size::size_of;
use crate::analysis::{Loop, Loops};
use crate::ir::{Attr, Edit, Graph, Make, Mode, Node, Op, Reason, Value, ops};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::transform::{Known, LoopBody, LoopTools, Toolkit, branch_instead, keep_only, way_taken};

rewrites! { ALL:
    HOIST_EXIT "hoist-exit" IfSimplification "An exit that is taken in the first round or never is tested before the loop.";
    VERSION "version-loop" IfSimplification "A loop gets a version for each way of a branch that no round changes.";
}

/// The most branches that one run takes out of a loop.
const MOST_BRANCHES: usize = 4;
/// The most nodes in the loop between a branch and the values from before it.
const MOST_STEPS: usize = 4;

pub(super) fn pass() -> Pass {
    Pass::with_settings("unswitch", run)
        .making(ALL, "Takes branches that no round changes out of innermost loops.")
        .option("size", 24usize, "The most operations that the versions of a loop add to it.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let Some(loops) = loops_to_copy(g) else { return };
    let most_growth = settings.option("size");
    let mut candidates = loops.innermost();
    candidates.retain(|&around| has_invariant_branch(g, &loops, around));
    for around in candidates {
        if let Err(reason) = unswitch_all(g, &loops, around, most_growth) {
            g.decline(around.header, reason);
        }
    }
}

fn has_invariant_branch(g: &Graph, loops: &Loops, around: Loop) -> bool {
    let is_inside = |n: Node| loops.contains(around, g.block(n));
    loops.blocks(around).iter().any(|&block| invariant_condition(g, block, &is_inside).is_some())
}

/// The selector of the Cond that ends a block, if no round changes it.
fn invariant_condition(g: &Graph, block: Node, is_inside: &impl Fn(Node) -> bool) -> Option<Node> {
    let ops::Cond { selector } = g.parts(g.terminator(block)?)?;
    (!g.is_const(selector) && is_invariant(g, selector, is_inside, MOST_STEPS)).then_some(selector)
}

fn is_invariant(g: &Graph, n: Node, is_inside: &impl Fn(Node) -> bool, steps: usize) -> bool {
    if !is_inside(n) {
        return true;
    }
    steps > 0 && g.floats(n) && g.inputs(n).iter().all(|&operand| is_invariant(g, operand, is_inside, steps - 1))
}

/// How a loop is split on a condition.
#[derive(Clone, Copy)]
struct Plan {
    condition: Node,
    /// The value with which the loop ends in its first round, if there is one.
    leaves_on: Option<Value>,
    /// The operations that are added.
    growth: usize,
}

/// Takes out the exits, and then the one other branch that costs least.
fn unswitch_all(g: &mut Edit<'_>, loops: &Loops, around: Loop, most_growth: usize) -> Result<(), Reason> {
    unless_optimised_for_size(g)?;
    unless_calling(g, loops, around)?;
    let mut body = body_of(loops, around)?;
    for _ in 0..MOST_BRANCHES {
        unless(body.obstacle_to_peeling(g.view()))?;
        let Some(plan) = best_plan(g, &body) else { break };
        if plan.growth > most_growth {
            let reason = Reason::new("too-large").measured(plan.growth, "operations", most_growth);
            return Err(reason.admitted_by("unswitch.size", plan.growth).because_of(plan.condition));
        }
        let Some(leaves_on) = plan.leaves_on else {
            g.rewrite(VERSION, body.header(), |g| make_versions(g, &body, plan.condition));
            break;
        };
        let is_hoisted = g.rewrite(HOIST_EXIT, body.header(), |g| hoist_exit(g, &body, plan.condition, leaves_on));
        if !is_hoisted || !body.shrink(g) {
            break;
        }
    }
    Ok(())
}

fn best_plan(g: &Edit<'_>, body: &LoopBody) -> Option<Plan> {
    let members = body.members_in_order(g);
    let is_inside = |n: Node| body.contains(g, n);
    let conditions = body.blocks().iter().filter_map(|&block| invariant_condition(g, block, &is_inside));
    let plans = conditions.take(MOST_BRANCHES).filter_map(|condition| plan_for(g, body, &members, condition));
    plans.min_by_key(|plan| (plan.leaves_on.is_none(), plan.growth))
}

fn plan_for(g: &Edit<'_>, body: &LoopBody, members: &[Node], condition: Node) -> Option<Plan> {
    let mut size = 0;
    let mut leaves_on = None;
    for value in [false, true].map(Value::from) {
        let round = Forecast::of(g.view(), members, Known::from_iter([(condition, value)]));
        size += round.size;
        // If neither value lets it go on, it is no loop.
        if round.next(g, body).is_none() && leaves_on.replace(value).is_some() {
            return None;
        }
    }
    let growth = size.saturating_sub(size_of(g, members.iter().copied()));
    Some(Plan { condition, leaves_on, growth })
}

/// Branches on the condition before the loop, and gives the edge that is taken if it has this value.
fn branch_before(g: &mut Edit<'_>, body: &LoopBody, condition: Node, value: Value) -> Option<Node> {
    let preheader = g.make_preheader(body)?;
    let jump = g.terminator(preheader)?;
    hoist(g, body, condition, preheader);
    // The loop may never have come to the branch. LLVM lets nothing branch on memory that was not initialised, unless a
    // Pin has fixed some value for it.
    let is_sure_to_be_tested = g.users(condition).any(|user| g.terminator(body.header()) == Some(user));
    let selector =
        if is_sure_to_be_tested { condition } else { g.at(jump).create(Op::Pin, Mode::B, &[condition], Attr::None) };
    let ways = branch_instead(g, jump, selector)?;
    Some(if value.is_zero() { ways.if_false } else { ways.if_true })
}

/// Moves an invariant node out of the loop, after its operands.
fn hoist(g: &mut Edit<'_>, body: &LoopBody, n: Node, preheader: Node) {
    if body.contains(g, n) {
        for operand in g.inputs(n).to_vec() {
            hoist(g, body, operand, preheader);
        }
        g.move_to(n, preheader);
    }
}

fn hoist_exit(g: &mut Edit<'_>, body: &LoopBody, condition: Node, leaves_on: Value) {
    let Some(edge) = branch_before(g, body, condition, leaves_on) else { return };
    g.peel_rounds(body, &[edge], &[Known::from_iter([(condition, leaves_on)])]);
    assume(g, body.blocks(), condition, !leaves_on);
}

fn make_versions(g: &mut Edit<'_>, body: &LoopBody, condition: Node) {
    let Some(edge) = branch_before(g, body, condition, true.into()) else { return };
    let copy = g.copy_region(body);
    g.enter_copy(&copy, &[edge]);
    assume(g, &copy.blocks(), condition, true.into());
    assume(g, body.blocks(), condition, false.into());
}

/// Lets some blocks take `value` for the condition, and removes the ways that they cannot go then.
fn assume(g: &mut Edit<'_>, blocks: &[Node], condition: Node, value: Value) {
    let constant = g.constant(value);
    let users: Vec<Node> =
        blocks.iter().flat_map(|&block| g.members(block)).filter(|&n| g.inputs(n).contains(&condition)).collect();
    for user in users {
        if g.op(user) == Op::Cond {
            if let Some(taken) = way_taken(g, user, value) {
                keep_only(g, user, taken);
            }
        } else if g.op(user) == Op::Mux {
            let ops::Mux { selector, .. } = g.unpack(user);
            if selector == condition {
                g.set_equal_input(user, ops::Mux::SELECTOR, constant);
            }
        }
    }
    g.cut_unentered(blocks);
}
