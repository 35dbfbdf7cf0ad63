//! Passes and phases, and what a pass reports beyond its changes.

use super::Edit;
use super::state::Phases;
use super::stray::Strays;
use crate::Result;
use crate::ir::{CallSite, Cause, Fact, Gate, Node, Phase, Reason, View};

/// One run of a pass on a function, as a pipeline sets it up for [`Edit::run_step`].
#[derive(Clone, Copy)]
pub struct PassRun<'a> {
    /// The name of the pass.
    pub name: &'static str,
    /// Its place in the pipeline.
    pub step: u32,
    /// How many rewrites it has made in this function before.
    pub first_rewrite: u32,
    /// What decides which rewrites happen; with `None`, all do.
    pub gate: Option<&'a dyn Gate>,
}

impl<'a> Edit<'a> {
    /// Runs `work` as the pass `name`, at place `step` of its pipeline, and then drops what became unreachable. It
    /// may make changes outside of any rewrite, as a reader does.
    pub fn run_pass<T>(
        &mut self,
        name: &'static str,
        step: u32,
        gate: Option<&'a dyn Gate>,
        work: impl FnOnce(&mut Edit<'a>) -> Result<T>,
    ) -> Result<T> {
        let outer_cause = std::mem::replace(&mut self.cause, Cause { pass: name, ..Cause::default() });
        let outer_gate = std::mem::replace(&mut self.rewriting.gate, gate);
        let outer_next = self.rewriting.next;
        self.rewriting.next.step = step;
        self.rewriting.next.index = 0;
        let result = self.in_phase(name, true, |g| {
            let result = work(g)?;
            g.finish()?;
            Ok(result)
        });
        self.cause = outer_cause;
        self.rewriting.gate = outer_gate;
        self.rewriting.next = outer_next;
        result
    }

    /// Runs `work` as a pass of a pipeline, and then `mend`, unless a rule is broken by then. It says how many rewrites
    /// were made.
    ///
    /// Changes that `work` makes outside of any rewrite become the rewrite [`UNNAMED_EDIT`](crate::ir::UNNAMED_EDIT).
    /// Those of `mend` belong to no rewrite.
    pub fn run_step(
        &mut self,
        run: PassRun<'a>,
        work: impl FnOnce(&mut Edit<'a>),
        mend: impl FnOnce(&mut Edit<'a>),
    ) -> Result<u32> {
        self.run_pass(run.name, run.step, run.gate, |g| {
            g.rewriting.next.index = run.first_rewrite;
            g.strays = Strays::NoneYet;
            work(g);
            g.settle_strays();
            if g.fault().is_none() {
                g.cursor.position = 0;
                mend(g);
            }
            Ok(g.rewriting.next.index - run.first_rewrite)
        })
    }

    /// Runs `work` as the pass `name` inside the running one, whose numbering of rewrites goes on.
    pub fn run_inner_pass(&mut self, name: &'static str, work: impl FnOnce(&mut Edit<'a>)) {
        if self.fault().is_some() {
            return;
        }
        self.end_stray_rewrite();
        let outer = std::mem::replace(&mut self.cause.pass, name);
        self.in_phase(name, true, |g| {
            work(g);
            g.end_stray_rewrite();
            if g.fault().is_none() {
                g.clean_up();
            }
        });
        self.cause.pass = outer;
    }

    /// Runs `work` as a phase, which gets a timer of its own inside that of the running pass.
    pub fn phase<T>(&mut self, name: &'static str, work: impl FnOnce(&mut Edit<'a>) -> T) -> T {
        self.in_phase(name, false, work)
    }

    fn in_phase<T>(&mut self, name: &'static str, is_pass: bool, work: impl FnOnce(&mut Edit<'a>) -> T) -> T {
        let outer = std::mem::replace(&mut self.phases, Phases::InsideOne);
        let phase = Phase { name, is_pass, follows: outer == Phases::AfterOne, graph: None };
        // Phases are reported even where changes are not, so that each one that begins also ends.
        self.hooks.phase_begun(Phase { graph: Some(View::new(self.program, self.graph)), ..phase });
        let result = work(self);
        self.hooks.phase_ended(Phase { graph: Some(View::new(self.program, self.graph)), ..phase });
        if outer != Phases::InsideOne {
            self.phases = Phases::AfterOne;
        }
        result
    }

    /// Reports that the pass leaves `n` alone, and why: by a name, or by a [`Reason`] with its details. A loop is named
    /// by its header, and the whole function by its Start.
    pub fn decline(&mut self, n: Node, reason: impl Into<Reason>) {
        let reason = reason.into();
        if self.check_live(n) && reason.obstacle.is_none_or(|obstacle| self.check_live(obstacle)) {
            self.tell(|hooks, g, cause| hooks.declined_because(g, n, &reason, cause));
        }
    }

    /// Reports that a call is not inlined, and why. It is [`Fact::CallRefused`] with a whole [`Reason`].
    pub fn refuse_call(&mut self, site: &CallSite, reason: impl Into<Reason>) {
        let reason = reason.into();
        self.tell(|hooks, g, cause| hooks.call_refused_because(g, site, &reason, cause));
    }

    /// Adds to a counter of the pass's own, which the report shows under the pass.
    pub fn count(&mut self, name: &'static str, amount: i64) {
        self.tell(|hooks, g, cause| hooks.counted(Some(g), name, amount, cause));
    }

    /// States a fact of the pass's own about `n`, with named numbers such as `[("trips", 8)]`.
    pub fn remark(&mut self, n: Node, name: &'static str, values: &[(&'static str, i64)]) {
        if self.check_live(n) {
            self.tell(|hooks, g, cause| hooks.remarked(g, n, name, values, cause));
        }
    }

    /// Reports one of the facts that have a place of their own in the statistics.
    pub fn announce(&mut self, fact: Fact) {
        self.tell(|hooks, g, cause| match fact {
            Fact::CallConsidered(call) => hooks.call_considered(g, call, cause),
            Fact::CallInlined(site) => hooks.call_inlined(g, &site, cause),
            Fact::CallRefused(site, reason) => hooks.call_refused_because(g, &site, &reason.into(), cause),
            Fact::TailRecursionRemoved(call) => hooks.tail_recursion_removed(g, call, cause),
            Fact::StrengthReduced(n) => hooks.strength_reduced(g, n, cause),
            Fact::ConstantOperationReplaced(n) => hooks.constant_operation_replaced(g, n, cause),
            Fact::FunctionAttempted(skipped) => hooks.function_attempted(g, skipped),
            Fact::FunctionFinished => hooks.function_finished(g),
        });
    }
}
