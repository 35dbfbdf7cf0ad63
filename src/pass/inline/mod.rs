//! The inliner.
//!
//! Callees come before their callers, so a callee has had its own calls inlined, and has been optimised, by the time
//! it is measured. Every call that is considered ends as inlined or with a [`Refusal`]. Whether a call *can* be inlined
//! is decided by [`obstacle`], whether it *should* by a [`Policy`], and [`splice`] does it.

mod legality;
mod policy;
mod splice;
mod unwinding;

use std::sync::OnceLock;

pub use legality::{Refusal, Traits, obstacle};
pub use policy::{Budgets, Candidate, Policy, Verdict};
use rayon::prelude::*;
use slotmap::SecondaryMap;
pub use splice::splice;

use super::{Pass, Run, Settings, control_flow, dead_nodes, memory, scalars, simplify};
use crate::analysis::{Analyses, CallGraph};
use crate::ir::{CallFlags, CallSite, Definition, Edit, Entity, Fact, Graph, Node, Op, Program, View};
use crate::{Result, rewrites};

rewrites! { ALL:
    INLINE "inline-call" Inlining "A call is replaced by a copy of the callee's body.";
}

/// A caller is optimised at once so that its own callers see its true size. Beyond this size that rarely decides
/// anything, and the clean-up is left to the passes after the inliner, unless the caller is sure to be copied itself.
const WORTH_MEASURING: usize = 400;

/// A cycle of calls is cut at a function beyond this size, so that the small ones on it are done before their callers.
const RARELY_INLINED: usize = 90;

pub(super) fn pass() -> Pass {
    Pass::on_program("inline", run).making(ALL, "Inlines calls, callees first, and optimises each small caller again.")
}

/// What is known about a defined function.
#[derive(Default)]
struct Known {
    /// How often the program names it.
    uses: usize,
    /// Its own calls have been considered.
    is_done: bool,
    traits: OnceLock<Traits>,
}

struct Inliner<'i> {
    known: &'i SecondaryMap<Entity, Known>,
    settings: &'i Settings,
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let program = run.program();
    let graphs: Vec<View<'_>> = program.graphs().collect();
    let uses: Vec<Vec<(Entity, bool)>> = graphs.par_iter().map(|&g| uses_in(g)).collect();
    let mut known: SecondaryMap<Entity, Known> = graphs.iter().map(|g| (g.entity(), Known::default())).collect();
    let in_data = program.globals().flat_map(|(_, global)| global.references());
    for entity in uses.iter().flatten().map(|used| used.0).chain(in_data) {
        known.get_mut(entity).into_iter().for_each(|known| known.uses += 1);
    }
    let callees = |uses: Vec<(Entity, bool)>| uses.into_iter().filter(|used| used.1).map(|used| used.0).collect();
    let calls = CallGraph::from_calls(graphs.iter().map(|g| g.entity()).zip(uses.into_iter().map(callees)).collect());
    let is_large = |function| program.graph(function).is_some_and(|g| g.node_count() > RARELY_INLINED);
    for group in calls.bottom_up(|function| is_large(function) && known[function].uses > 1) {
        let inliner = Inliner { known: &known, settings: run.settings() };
        run.edit_each(&group, |g| inliner.inline_into(g))?;
        for function in group {
            known[function] = Known { uses: known[function].uses, is_done: true, traits: OnceLock::new() };
        }
    }
    Ok(())
}

/// The entity behind any aliases that the linker cannot replace.
fn resolve(program: &Program, entity: Entity) -> Entity {
    let target = |&entity: &Entity| match program[entity].definition {
        Definition::Alias(target) if !program[entity].linkage.is_interposable() => Some(target),
        _ => None,
    };
    std::iter::successors(Some(entity), target).take(16).last().unwrap_or(entity)
}

/// Each use of an entity in a graph, and whether it is as a callee.
fn uses_in(g: View<'_>) -> Vec<(Entity, bool)> {
    let graph = g.graph();
    graph.prefetch();
    let addresses =
        graph.nodes_of(Op::Address).into_iter().filter_map(|n| Some((n, resolve(g.program(), g.addressed(n)?))));
    addresses
        .flat_map(|(n, entity)| graph.uses(n).map(move |(user, index)| (entity, g.op(user) == Op::Call && index == 1)))
        .collect()
}

/// What a caller has spent so far.
struct Account {
    initial_size: usize,
    size: usize,
    frame: u64,
    recursion: usize,
    personality: Option<Entity>,
}

impl Inliner<'_> {
    fn inline_into(&self, g: &mut Edit<'_>) {
        let mut calls = g.walk_op(Op::Call);
        if calls.is_empty() {
            return;
        }
        let cfg = g.cfg();
        calls.retain(|&call| cfg.is_reachable(g.block(call)));
        let (epoch, slots) = (g.epoch(), g.slots().len());
        let is_recursive =
            calls.iter().any(|&call| g.callee(call).map(|f| resolve(g.program(), f)) == Some(g.entity()));
        let original = is_recursive.then(|| Graph::clone(g));
        let (size, (frame, personality)) = (g.node_count(), (legality::frame_size(g), legality::personality(g)));
        let mut account = Account { initial_size: size, size, frame, recursion: 0, personality };
        let (mut is_revealed, mut passes_locals) = (false, false);
        while !calls.is_empty() {
            let chosen = g.phase("select", |g| self.select(g, &calls, original.as_ref(), &mut account, is_revealed));
            calls.clear();
            // The later passes add a few nodes too.
            let growth: usize = chosen.iter().map(|(site, _)| site.callee_size + 4).sum();
            g.reserve(if growth > 0 { growth + (g.node_count() + growth) / 32 } else { 0 });
            for (site, callee) in chosen {
                passes_locals |= g.args(site.call).iter().any(|&argument| g.mode(argument).is_pointer()) && slots > 0;
                let is_made = g.rewrite(INLINE, site.call, |g| {
                    g.announce(Fact::CallInlined(site));
                    calls.extend(splice(g, site.call, callee));
                });
                if !is_made {
                    g.announce(Fact::CallRefused(site, Refusal::Disabled.name()));
                }
            }
            // A function that was passed as an argument has made these calls direct. One that is being worked on just
            // now cannot be looked at.
            let is_at_hand = |f: Entity| !self.known.contains_key(f) || g.program().graph(f).is_some();
            calls.retain(|&call| g.callee(call).is_some_and(|callee| is_at_hand(resolve(g.program(), callee))));
            is_revealed = true;
        }
        if g.epoch() != epoch {
            g.phase("optimise", |g| self.optimise(g, passes_locals || g.slots().len() > slots));
        }
    }

    fn optimise(&self, g: &mut Edit<'_>, has_locals: bool) {
        g.drop_unused(|_, _| {});
        if has_locals {
            g.run_inner_pass("scalars", scalars::run);
        }
        if g.node_count() > WORTH_MEASURING && !g.signature().flags.contains(CallFlags::ALWAYS_INLINE) {
            return;
        }
        g.run_inner_pass("simplify", |g| simplify::run(g, &self.settings.rules));
        g.run_inner_pass("control-flow", control_flow::run);
        g.run_inner_pass("forward", memory::forward);
        if g.node_count() < g.id_bound() / 3 * 2 {
            g.run_inner_pass("dead-nodes", dead_nodes::run);
        }
    }

    /// Decides on each call, the smallest callees first, and gives those to inline in their first order.
    fn select<'g, 'e: 'g>(
        &self,
        g: &mut Edit<'e>,
        calls: &[Node],
        original: Option<&'g Graph>,
        account: &mut Account,
        is_revealed: bool,
    ) -> Vec<(CallSite, &'g Graph)> {
        let (program, caller) = (g.program(), g.entity());
        let body = |callee: Entity| {
            if callee == caller { original.map(|graph| View::new(program, graph)) } else { program.graph(callee) }
        };
        let site = |&call: &Node| {
            let callee = g.callee(call).map(|callee| resolve(program, callee));
            let callee_size = callee.and_then(body).map_or(0, |body| body.node_count());
            CallSite { call, callee, caller_size: 0, callee_size, budget: 0, position: g.position(call) }
        };
        let mut sites: Vec<CallSite> = calls.iter().map(site).collect();
        sites.sort_by_key(|site| site.callee_size);
        let (mut chosen, loops) = (Vec::new(), (!g.inputs(g.end()).is_empty()).then(|| g.loops()));
        for mut site in sites {
            site.caller_size = account.size;
            let outcome = match site.callee.map(|callee| (program[callee].signature(), body(callee))) {
                None => Err(Refusal::Indirect),
                Some((None, _)) => Err(Refusal::Unresolved),
                Some((_, None)) => Err(Refusal::NoBody),
                Some((_, Some(callee))) => {
                    let loop_depth = loops.as_ref().map_or(0, |loops| loops.depth(g.block(site.call)));
                    self.judge(g.view(), &mut site, callee, account, loop_depth, is_revealed).map(|()| callee.graph())
                }
            };
            match outcome {
                Ok(callee) => chosen.push((site, callee)),
                Err(refusal) => g.announce(Fact::CallRefused(site, refusal.name())),
            }
        }
        chosen.sort_by_key(|(site, _)| site.call);
        chosen
    }

    /// Decides on a call of a defined function, and charges it to the account.
    fn judge(
        &self,
        g: View<'_>,
        site: &mut CallSite,
        callee: View<'_>,
        account: &mut Account,
        loop_depth: u32,
        is_revealed: bool,
    ) -> Result<(), Refusal> {
        let known = &self.known[callee.entity()];
        let traits = known.traits.get_or_init(|| Traits::of(callee));
        obstacle(g, site.call, account.personality, callee, traits).map_or(Ok(()), Err)?;
        let candidate = Candidate {
            caller: g,
            call: site.call,
            callee,
            callee_frame: traits.frame,
            is_leaf: traits.is_leaf,
            caller_size: account.initial_size,
            caller_uses: self.known[g.entity()].uses,
            caller_growth: account.size - account.initial_size,
            caller_frame: account.frame,
            recursion_so_far: account.recursion,
            is_recursive: !known.is_done,
            is_only_use: known.uses == 1 && !is_revealed && g.program()[callee.entity()].linkage.is_local(),
            is_revealed,
            loop_depth,
        };
        let verdict = self.settings.inlining.judge(&candidate);
        site.budget = verdict.budget;
        verdict.refusal.map_or(Ok(()), Err)?;
        account.size += site.callee_size;
        account.frame = account.frame.saturating_add(traits.frame);
        account.recursion += if candidate.is_recursive { site.callee_size } else { 0 };
        account.personality = account.personality.or(traits.personality);
        Ok(())
    }
}
