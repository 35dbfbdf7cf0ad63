//! Choosing among the calls of one function.

use super::functions::{Functions, callee_of};
use super::legality::{self, Refusal, Traits, obstacle};
use super::limits::Limits;
use super::policy::{Candidate, Policy};
use super::savings::points_to_local;
use crate::analysis::operations_in;
use crate::ir::{CallSite, Edit, Entity, Fact, Graph, Node, Reason, View};
use crate::pass::heat::Heat;
use crate::pass::{Pass, Settings};

/// A callee beyond this size counts for [`Candidate::callee_nesting`].
const COSTLY_TO_COPY: usize = 60;

/// What all callers of a group share.
pub(super) struct Inliner<'i> {
    pub functions: &'i Functions,
    pub limits: &'i Limits,
    pub policy: &'i dyn Policy,
    pub settings: &'i Settings,
    /// The passes that use what the parameters of a function promise about its loops.
    pub loop_passes: &'i [Pass],
}

/// What a caller has spent so far.
pub(super) struct Account {
    initial_size: usize,
    growth: usize,
    /// The part of `growth` that recursive calls brought.
    recursion: usize,
    /// The nodes that have been copied, those that cost nothing included.
    nodes: usize,
    frame: u64,
    personality: Option<Entity>,
    pub nesting: u32,
}

impl Account {
    pub fn open(g: &Graph) -> Account {
        Account {
            initial_size: operations_in(g),
            growth: 0,
            recursion: 0,
            nodes: 0,
            frame: legality::frame_size(g),
            personality: legality::personality(g),
            nesting: 0,
        }
    }

    fn charge(&mut self, candidate: &Candidate<'_>, traits: &Traits) {
        let size = candidate.callee_size;
        self.growth += size;
        self.nodes += candidate.callee.node_count();
        self.frame = candidate.frame_with_callee();
        self.personality = self.personality.or(traits.personality);
        if candidate.is_recursive {
            self.recursion += size;
        }
        if size > COSTLY_TO_COPY {
            self.nesting = self.nesting.max(candidate.callee_nesting + 1);
        }
    }
}

/// A call that is to be decided on.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub call: Node,
    pub heat: Heat,
}

/// The calls that are decided on together.
pub(super) struct Round<'r> {
    pub calls: &'r [Open],
    /// Inlining other calls has brought them, or made them direct.
    pub is_revealed: bool,
    /// The caller as it is before this round, if the calls are of itself.
    pub original: Option<&'r Graph>,
}

/// A call that is to be inlined.
pub(super) struct Chosen<'c> {
    pub site: CallSite,
    pub heat: Heat,
    pub callee: &'c Graph,
}

impl Inliner<'_> {
    /// Decides on each call, the smallest callees first, and gives those to inline in their first order.
    pub fn select<'r, 'e: 'r>(&self, g: &mut Edit<'e>, round: &Round<'r>, account: &mut Account) -> Vec<Chosen<'r>> {
        let program = g.program();
        let caller = g.entity();
        let body_of = |callee: Entity| {
            if callee == caller { round.original.map(|graph| View::new(program, graph)) } else { program.graph(callee) }
        };
        // What was found out about the caller before its other calls were inlined does not hold any more.
        let own_traits = round.original.map(|graph| Traits::of(View::new(program, graph)));
        let traits_of = |callee: View<'_>| own_traits.unwrap_or_else(|| *self.traits(callee));
        let mut sites = Vec::with_capacity(round.calls.len());
        for &Open { call, heat } in round.calls {
            g.announce(Fact::CallConsidered(call));
            let callee = callee_of(program, g, call);
            let callee_size = callee.and_then(body_of).map_or(0, |body| traits_of(body).size);
            sites.push((CallSite { callee, callee_size, ..CallSite::new(call, g.position(call)) }, heat));
        }
        sites.sort_by_key(|(site, _)| site.callee_size);

        let mut chosen = Vec::new();
        for (mut site, heat) in sites {
            site.caller_size = account.initial_size + account.growth;
            let body = match site.callee {
                None => Err(Refusal::Indirect.into()),
                Some(callee) if program[callee].signature().is_none() => Err(Refusal::Unresolved.into()),
                Some(callee) => body_of(callee).ok_or(Refusal::NoBody.into()),
            };
            let outcome = body.and_then(|callee| -> Result<&Graph, Reason> {
                let traits = traits_of(callee);
                let open = Open { call: site.call, heat };
                let candidate = self.candidate(g.view(), open, callee, &traits, account, round)?;
                self.judge(&candidate, account, &mut site)?;
                account.charge(&candidate, &traits);
                Ok(callee.graph())
            });
            match outcome {
                Ok(callee) => chosen.push(Chosen { site, heat, callee }),
                Err(reason) => g.refuse_call(&site, reason),
            }
        }
        chosen.sort_by_key(|it| it.site.call);
        chosen
    }

    pub fn traits(&self, callee: View<'_>) -> &Traits {
        self.functions[callee.entity()].traits.get_or_init(|| Traits::of(callee))
    }

    /// What the policy gets to know about a call of a defined function; or why that cannot be inlined.
    fn candidate<'c>(
        &self,
        g: View<'c>,
        open: Open,
        callee: View<'c>,
        traits: &Traits,
        account: &Account,
        round: &Round<'_>,
    ) -> Result<Candidate<'c>, Refusal> {
        if let Some(refusal) = obstacle(g, open.call, account.personality, callee, traits) {
            return Err(refusal);
        }
        let known = &self.functions[callee.entity()];
        let global = &g.program()[callee.entity()];
        let goes_if_unused = global.linkage.is_local() && global.is_discardable();
        Ok(Candidate {
            caller: g,
            call: open.call,
            callee,
            callee_size: traits.size,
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
            callee_calls_itself: traits.calls_itself,
            passes_local: g.args(open.call).iter().any(|&argument| points_to_local(&g, argument)),
            callee_uses: known.uses,
            is_discardable: global.is_discardable(),
            is_revealed: round.is_revealed,
            loop_depth: open.heat.loop_depth,
            is_rare: open.heat.is_rare,
            likelihood: open.heat.likelihood,
        })
    }

    /// Asks the policy and the limits, and notes the budget and the frame in `site`.
    fn judge(&self, candidate: &Candidate<'_>, account: &Account, site: &mut CallSite) -> Result<(), Reason> {
        let verdict = self.policy.judge(candidate);
        site.budget = verdict.budget;
        if verdict.refusal == Some(Refusal::FrameBudget) {
            site.frame_bytes = candidate.frame_with_callee();
        }
        if let Some(refusal) = verdict.refusal {
            return Err(self.policy.explain(candidate, refusal, verdict.budget));
        }
        if !self.limits.admit(candidate.callee.node_count(), account.nodes, candidate.is_demanded()) {
            return Err(Refusal::NodeBudget.into());
        }
        Ok(())
    }
}
