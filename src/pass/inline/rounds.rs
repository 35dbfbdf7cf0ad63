//! Inlining into one function: rounds of choosing calls, splicing them, and optimising the result.
//!
//! The first round is about the function's own calls. A later one is about calls that have become direct, and about
//! those that came with a body and now stand in a loop for the first time. Its calls of itself come
//! last, so that the copies have their other calls inlined already.

use super::choice::{Account, Chosen, Inliner, Open, Round};
use super::copier::CopiedCall;
use super::functions::callee_of;
use super::legality::Refusal;
use super::splice::splice_with_calls;
use crate::analysis::Analyses;
use crate::ir::{CallFlags, Edit, Entity, Fact, Graph, Node, Op};
use crate::pass::heat::HeatMap;
use crate::pass::{across, control_flow, dead_nodes, memory, scalars, simplify};
use crate::rewrites;

rewrites! { pub(super) ALL:
    INLINE "inline-call" Inlining "A call is replaced by a copy of the callee's body.";
}

/// A caller is optimised at once so that its own callers see its true size. With more nodes that rarely decides
/// anything, and the clean-up is left to the passes after the inliner.
const WORTH_MEASURING: usize = 300;

/// A call that came with a body is not looked at again if its callee is larger.
const WORTH_A_SECOND_LOOK: usize = 200;

/// A call of so small a function is looked at again anywhere. It has probably become direct while that function was
/// in the same group as its caller, and was never considered.
const SMALL: usize = 10;

/// Inlining a call can make another one direct, and so on.
const MOST_ROUNDS: usize = 16;

pub(super) fn inline_into(g: &mut Edit<'_>, inliner: &Inliner<'_>) {
    let mut calls = own_calls(g);
    if calls.is_empty() {
        return;
    }
    let mut of_itself: Vec<Open> =
        calls.extract_if(.., |open| callee_of(g.program(), g, open.call) == Some(g.entity())).collect();
    let mut caller = Caller::new(g, inliner, &calls);
    let at_start = g.epoch();
    for number in 0..MOST_ROUNDS {
        calls = caller.round(g, Round { calls: &calls, is_revealed: number > 0, original: None });
        if calls.is_empty() {
            break;
        }
    }
    of_itself.retain(|open| g.op(open.call) == Op::Call && g.cfg().is_reachable(g.block(open.call)));
    if !of_itself.is_empty() {
        g.drop_unreachable();
        let original = Graph::clone(g);
        caller.round(g, Round { calls: &of_itself, is_revealed: false, original: Some(&original) });
    }
    inliner.functions[g.entity()].nesting.get_or_init(|| caller.account.nesting);
    if g.epoch() != at_start && dead_nodes::has_many_gaps(g) {
        g.run_inner_pass("dead-nodes", dead_nodes::run_quickly);
    }
}

/// The calls that can run.
fn own_calls(g: &mut Edit<'_>) -> Vec<Open> {
    let calls = g.walk_op(Op::Call);
    if calls.is_empty() {
        return Vec::new();
    }
    let cfg = g.cfg();
    let heat = HeatMap::of(g);
    let reachable = calls.into_iter().filter(|&call| cfg.is_reachable(g.block(call)));
    reachable.map(|call| Open { call, heat: heat.at(g.block(call)) }).collect()
}

/// What is kept about a caller from one round to the next.
struct Caller<'c> {
    inliner: &'c Inliner<'c>,
    account: Account,
    /// The calls that may yet become direct.
    indirect: Vec<Open>,
    /// A body has come since it was last optimised.
    is_untidy: bool,
    /// Such a body has locals, or may have got the address of one.
    may_promote: bool,
    /// Such a body has an indirect call, and has got the address of a function or of a table.
    may_reveal: bool,
}

impl<'c> Caller<'c> {
    fn new(g: &Graph, inliner: &'c Inliner<'c>, calls: &[Open]) -> Caller<'c> {
        let indirect = calls.iter().copied().filter(|open| g.callee(open.call).is_none()).collect();
        Caller { inliner, account: Account::open(g), indirect, is_untidy: false, may_promote: false, may_reveal: false }
    }

    /// Decides on some calls and inlines the chosen ones. It gives the calls for the next round.
    fn round(&mut self, g: &mut Edit<'_>, round: Round<'_>) -> Vec<Open> {
        let chosen = g.phase("select", |g| self.inliner.select(g, &round, &mut self.account));
        let mut next = self.inline_all(g, &chosen);
        next.extend(self.take_direct(g));
        if next.is_empty() && self.is_untidy {
            g.phase("optimise", |g| self.optimise(g));
            return self.take_direct(g);
        }
        next
    }

    /// Inlines the chosen calls, and gives the direct calls in their bodies that deserve a second look.
    fn inline_all(&mut self, g: &mut Edit<'_>, chosen: &[Chosen<'_>]) -> Vec<Open> {
        let mut again = Vec::new();
        if chosen.is_empty() {
            return again;
        }
        // A callee's anchors and parameters get no copies.
        g.reserve(chosen.iter().map(|it| it.callee.node_count().saturating_sub(4)).sum());
        for it in chosen {
            let is_made = g.rewrite(INLINE, it.site.call, |g| {
                g.announce(Fact::CallInlined(it.site));
                self.inline(g, it, &mut again);
            });
            if !is_made {
                g.refuse_call(&it.site, Refusal::Disabled);
            }
        }
        again
    }

    fn inline(&mut self, g: &mut Edit<'_>, it: &Chosen<'_>, again: &mut Vec<Open>) {
        let call = it.site.call;
        let passes_pointer = g.args(call).iter().any(|&argument| g.mode(argument).is_pointer());
        let passes_address = g.args(call).iter().any(|&argument| is_address(g, argument));
        let slots_before = g.slots().len();
        for CopiedCall { original, copy } in splice_with_calls(g, call, it.callee) {
            let heat_in_callee = || {
                let known = &self.inliner.functions[it.callee.entity()];
                known.heat.get_or_init(|| HeatMap::of(it.callee)).at(it.callee.block(original))
            };
            let is_hot = it.heat.loop_depth > 0 && !it.heat.is_rare;
            match callee_of(g.program(), it.callee, original) {
                None => {
                    self.indirect.push(Open { call: copy, heat: it.heat.around(heat_in_callee()) });
                    self.may_reveal |= passes_address;
                }
                Some(callee) => {
                    let Some(size) = self.size_for_second_look(g, callee) else { continue };
                    if size > SMALL && !is_hot {
                        continue;
                    }
                    let inner = heat_in_callee();
                    if !inner.is_rare && (size <= SMALL || inner.loop_depth == 0) {
                        again.push(Open { call: copy, heat: it.heat.around(inner) });
                    }
                }
            }
        }
        self.is_untidy = true;
        self.may_promote |= g.slots().len() > slots_before || slots_before > 0 && passes_pointer;
    }

    /// The size of a function, if another look at a call of it may end in inlining.
    fn size_for_second_look(&self, g: &Edit<'_>, function: Entity) -> Option<usize> {
        let body = g.program().graph(function)?;
        let known = &self.inliner.functions[function];
        if known.is_on_cycle || body.signature().flags.intersects(CallFlags::NO_INLINE | CallFlags::COLD) {
            return None;
        }
        let traits = self.inliner.traits(body);
        (traits.refusal.is_none() && traits.size <= WORTH_A_SECOND_LOOK).then_some(traits.size)
    }

    /// The calls that were indirect and are not any more. One whose callee another thread may be editing stays out.
    fn take_direct(&mut self, g: &Edit<'_>) -> Vec<Open> {
        self.indirect.retain(|open| g.op(open.call) == Op::Call);
        let functions = self.inliner.functions;
        let has_callee_at_hand = |open: &mut Open| {
            callee_of(g.program(), g, open.call).is_some_and(|callee| !functions.is_checked_out(g.program(), callee))
        };
        self.indirect.extract_if(.., has_callee_at_hand).collect()
    }

    fn optimise(&mut self, g: &mut Edit<'_>) {
        self.is_untidy = false;
        g.drop_unused(|_, _| {});
        if std::mem::take(&mut self.may_promote) {
            g.run_inner_pass("scalars", scalars::run);
        }
        let is_named = self.inliner.functions[g.entity()].uses > 0;
        let is_measured = is_named && g.node_count() <= WORTH_MEASURING;
        let is_copied = g.signature().flags.contains(CallFlags::ALWAYS_INLINE);
        if std::mem::take(&mut self.may_reveal) || is_measured || is_copied {
            g.run_inner_pass("simplify", |g| simplify::run(g, &self.inliner.settings.rules));
            g.run_inner_pass("calls", across::calls::run);
            g.run_inner_pass("control-flow", control_flow::run);
            if memory::is_worth_forwarding_early(g) || !self.indirect.is_empty() {
                g.run_inner_pass("forward", memory::forward_changes);
            }
            g.run_inner_pass("simplify", |g| simplify::run(g, &self.inliner.settings.rules));
        }
    }
}

/// Is this the address of an entity or of a local?
fn is_address(g: &Graph, n: Node) -> bool {
    g.op(n) == Op::Address || g.slot(n).is_some()
}
