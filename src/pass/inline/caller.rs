//! Inlining into one function: choosing among its calls, splicing those, and optimising the result.

use super::functions::{Functions, callee_of};
use super::legality::{self, Refusal, Traits, obstacle};
use super::limits::Limits;
use super::policy::Candidate;
use super::splice::splice;
use crate::analysis::{Analyses, Loops};
use crate::ir::{CallFlags, CallSite, Edit, Entity, Fact, Graph, Node, Op, View};
use crate::pass::{Settings, control_flow, dead_nodes, memory, scalars, simplify};
use crate::rewrites;

rewrites! { pub(super) ALL:
    INLINE "inline-call" Inlining "A call is replaced by a copy of the callee's body.";
}

/// A caller is optimised at once so that its own callers see its true size. Beyond this size that rarely decides
/// anything, and the clean-up is left to the passes after the inliner, unless the caller is sure to be copied itself.
const WORTH_MEASURING: usize = 400;

/// Inlining a call can make another one direct, and so on. Each round looks at the whole caller.
const MOST_ROUNDS: usize = 16;

/// A callee beyond this size counts for [`Candidate::callee_nesting`].
const COSTLY_TO_COPY: usize = 50;

/// What all callers of a group share.
pub(super) struct Inliner<'i> {
    pub functions: &'i Functions,
    pub limits: &'i Limits,
    pub settings: &'i Settings,
}

/// What a caller has spent so far.
struct Account {
    initial_size: usize,
    growth: usize,
    /// The part of `growth` that recursive calls brought.
    recursion: usize,
    frame: u64,
    personality: Option<Entity>,
    nesting: u32,
}

/// The calls that are decided on together.
struct Round<'r> {
    calls: &'r [Node],
    /// Inlining other calls has made them direct.
    is_revealed: bool,
    /// The caller as it was at first, if it calls itself.
    original: Option<&'r Graph>,
}

/// A call that is to be inlined.
struct Chosen<'c> {
    site: CallSite,
    callee: &'c Graph,
}

impl Inliner<'_> {
    pub fn inline_into(&self, g: &mut Edit<'_>) {
        let mut calls = g.walk_op(Op::Call);
        if calls.is_empty() {
            return;
        }
        let cfg = g.cfg();
        calls.retain(|&call| cfg.is_reachable(g.block(call)));
        let calls_itself = calls.iter().any(|&call| callee_of(g.program(), g, call) == Some(g.entity()));
        let original = calls_itself.then(|| Graph::clone(g));
        let mut account = Account {
            initial_size: g.node_count(),
            growth: 0,
            recursion: 0,
            frame: legality::frame_size(g),
            personality: legality::personality(g),
            nesting: 0,
        };

        let epoch = g.epoch();
        let own_slots = g.slots().len();
        let mut passes_pointers = false;
        for number in 0..MOST_ROUNDS {
            for &call in &calls {
                g.announce(Fact::CallConsidered(call));
            }
            let round = Round { calls: &calls, is_revealed: number > 0, original: original.as_ref() };
            let chosen = g.phase("select", |g| self.select(g, &round, &mut account));
            passes_pointers |= chosen.iter().any(|it| has_pointer_argument(g, it.site.call));
            calls = inline_all(g, &chosen);
            // A function that was passed as an argument has made some of these calls direct.
            calls.retain(|&call| self.has_callee_at_hand(g.view(), call));
            if calls.is_empty() {
                break;
            }
        }
        self.functions[g.entity()].nesting.get_or_init(|| account.nesting);

        if g.epoch() != epoch {
            let may_promote = g.slots().len() > own_slots || own_slots > 0 && passes_pointers;
            g.phase("optimise", |g| self.optimise(g, may_promote));
        }
    }

    fn has_callee_at_hand(&self, g: View<'_>, call: Node) -> bool {
        callee_of(g.program(), &g, call).is_some_and(|callee| !self.functions.is_checked_out(g.program(), callee))
    }

    fn optimise(&self, g: &mut Edit<'_>, may_promote: bool) {
        g.drop_unused(|_, _| {});
        if may_promote {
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
    fn select<'r, 'e: 'r>(&self, g: &mut Edit<'e>, round: &Round<'r>, account: &mut Account) -> Vec<Chosen<'r>> {
        let program = g.program();
        let caller = g.entity();
        let body_of = |callee: Entity| {
            if callee == caller { round.original.map(|graph| View::new(program, graph)) } else { program.graph(callee) }
        };
        let mut sites = Vec::with_capacity(round.calls.len());
        for &call in round.calls {
            let callee = callee_of(program, g, call);
            let callee_size = callee.and_then(body_of).map_or(0, |body| body.node_count());
            sites.push(CallSite { callee, callee_size, ..CallSite::new(call, g.position(call)) });
        }
        sites.sort_by_key(|site| site.callee_size);

        let has_loops = g.loop_headers().next().is_some();
        let loops = has_loops.then(|| g.loops());
        let mut chosen = Vec::new();
        for mut site in sites {
            site.caller_size = account.initial_size + account.growth;
            let body = match site.callee {
                None => Err(Refusal::Indirect),
                Some(callee) if program[callee].signature().is_none() => Err(Refusal::Unresolved),
                Some(callee) => body_of(callee).ok_or(Refusal::NoBody),
            };
            let outcome = body.and_then(|callee| {
                let candidate = self.candidate(g.view(), site.call, callee, account, loops.as_deref(), round)?;
                self.judge(&candidate, &mut site)?;
                self.charge(account, &candidate);
                Ok(callee.graph())
            });
            match outcome {
                Ok(callee) => chosen.push(Chosen { site, callee }),
                Err(refusal) => g.announce(Fact::CallRefused(site, refusal.name())),
            }
        }
        chosen.sort_by_key(|it| it.site.call);
        chosen
    }

    fn traits(&self, callee: View<'_>) -> &Traits {
        self.functions[callee.entity()].traits.get_or_init(|| Traits::of(callee))
    }

    /// What the policy gets to know about a call of a defined function; or why that cannot be inlined.
    fn candidate<'c>(
        &self,
        g: View<'c>,
        call: Node,
        callee: View<'c>,
        account: &Account,
        loops: Option<&Loops>,
        round: &Round<'_>,
    ) -> Result<Candidate<'c>, Refusal> {
        let traits = self.traits(callee);
        if let Some(refusal) = obstacle(g, call, account.personality, callee, traits) {
            return Err(refusal);
        }
        let known = &self.functions[callee.entity()];
        let global = &g.program()[callee.entity()];
        let goes_if_unused = global.linkage.is_local() && global.is_discardable();
        Ok(Candidate {
            caller: g,
            call,
            callee,
            callee_frame: traits.frame,
            callee_nesting: known.nesting.get().copied().unwrap_or(0),
            is_leaf: traits.is_leaf,
            caller_size: account.initial_size,
            caller_uses: self.functions[g.entity()].uses,
            caller_growth: account.growth,
            caller_frame: account.frame,
            recursion_so_far: account.recursion,
            is_recursive: !known.is_done,
            is_only_use: goes_if_unused && known.uses == 1 && !round.is_revealed,
            is_revealed: round.is_revealed,
            loop_depth: loops.map_or(0, |loops| loops.depth(g.block(call))),
        })
    }

    /// Asks the policy and the limits, and notes the budget and the frame in `site`.
    fn judge(&self, candidate: &Candidate<'_>, site: &mut CallSite) -> Result<(), Refusal> {
        let verdict = self.settings.inlining.judge(candidate);
        site.budget = verdict.budget;
        if verdict.refusal == Some(Refusal::FrameBudget) {
            site.frame_bytes = candidate.caller_frame.saturating_add(candidate.callee_frame);
        }
        if let Some(refusal) = verdict.refusal {
            return Err(refusal);
        }
        if !self.limits.admit(site.callee_size, candidate.caller_growth, candidate.is_demanded()) {
            return Err(Refusal::NodeBudget);
        }
        Ok(())
    }

    fn charge(&self, account: &mut Account, candidate: &Candidate<'_>) {
        let size = candidate.callee.node_count();
        account.growth += size;
        account.frame = account.frame.saturating_add(candidate.callee_frame);
        account.personality = account.personality.or(self.traits(candidate.callee).personality);
        if candidate.is_recursive {
            account.recursion += size;
        }
        if size > COSTLY_TO_COPY {
            account.nesting = account.nesting.max(candidate.callee_nesting + 1);
        }
    }
}

fn has_pointer_argument(g: &Graph, call: Node) -> bool {
    g.args(call).iter().any(|&argument| g.mode(argument).is_pointer())
}

/// Inlines the chosen calls, and gives the indirect calls that came with their bodies.
fn inline_all(g: &mut Edit<'_>, chosen: &[Chosen<'_>]) -> Vec<Node> {
    let mut indirect = Vec::new();
    if chosen.is_empty() {
        return indirect;
    }
    // Each splice adds a few nodes of its own, and so do the later passes.
    let growth: usize = chosen.iter().map(|it| it.site.callee_size + 4).sum();
    g.reserve(growth + (g.node_count() + growth) / 32);
    for &Chosen { site, callee } in chosen {
        let is_made = g.rewrite(INLINE, site.call, |g| {
            g.announce(Fact::CallInlined(site));
            indirect.extend(splice(g, site.call, callee));
        });
        if !is_made {
            g.announce(Fact::CallRefused(site, Refusal::Disabled.name()));
        }
    }
    indirect
}
