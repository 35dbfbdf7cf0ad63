//! What a pass over the whole program works with.

use std::sync::{Mutex, PoisonError};

use super::checks::{check_after, keep_loops_alive, settle_promises, verify_after};
use super::settings::Settings;
use crate::Result;
use crate::analysis::infer_summaries;
use crate::ir::{Cause, Edit, Entity, Gate, Hooks, Map, PassRun, Program, ProgramEdit, Reason, Rewrite, RewriteId};

/// How the driver runs one pass at one place of a pipeline.
#[derive(Clone, Copy)]
pub(super) struct Terms<'p> {
    pub name: &'static str,
    pub step: u32,
    pub gate: Option<&'p dyn Gate>,
    /// What the pass leaves is mended and checked.
    pub is_checked: bool,
    /// It breaks no promise.
    pub keeps_promises: bool,
    /// The whole verifier runs after it.
    pub verifies: bool,
}

impl<'p> Terms<'p> {
    /// Runs the pass on one function, in which it has made `first_rewrite` rewrites so far, and says how many it adds.
    pub fn run_on(self, g: &mut Edit<'p>, first_rewrite: u32, work: impl FnOnce(&mut Edit<'p>)) -> Result<u32> {
        if g.reason_to_skip().is_some() {
            return Ok(0);
        }
        self.run_and_adapt(g, first_rewrite, work, |_| {})
    }

    /// Runs `work` as the pass, and then `adapt`, whose changes belong to no rewrite.
    fn run_and_adapt(
        self,
        g: &mut Edit<'p>,
        first_rewrite: u32,
        work: impl FnOnce(&mut Edit<'p>),
        adapt: impl FnOnce(&mut Edit<'p>),
    ) -> Result<u32> {
        let before = g.epoch();
        let mend = |g: &mut Edit<'p>| {
            adapt(g);
            if self.is_checked && g.epoch() != before {
                keep_loops_alive(g);
            }
            settle_promises(g, self.keeps_promises);
        };
        let made =
            g.run_step(PassRun { name: self.name, step: self.step, first_rewrite, gate: self.gate }, work, mend)?;
        if g.epoch() != before {
            self.check(g)?;
        }
        g.trust_promises();
        Ok(made)
    }

    /// What follows each edit of a function inside a rewrite of the whole program.
    fn mending(self) -> fn(&mut Edit<'_>) {
        match (self.is_checked, self.keeps_promises) {
            (true, true) => |g| {
                keep_loops_alive(g);
                g.trust_promises();
            },
            (true, false) => keep_loops_alive,
            (false, true) => |g| g.trust_promises(),
            (false, false) => |_| {},
        }
    }

    /// Checks a graph that the pass has changed.
    fn check(self, g: &mut Edit<'_>) -> Result<()> {
        if self.verifies {
            verify_after(g, self.name)
        } else if self.is_checked {
            check_after(g, self.name)
        } else {
            Ok(())
        }
    }
}

/// What a pass over the whole program works with. See [`Pass::on_program`](super::Pass::on_program).
///
/// ```
/// use irscope::ir::Linkage;
/// use irscope::prelude::*;
///
/// fn hide_all_but_main(run: &mut Run) -> irscope::Result<()> {
///     for function in run.program().functions() {
///         let global = &run.program()[function];
///         if global.linkage == Linkage::External && global.name.as_bytes() != b"main" {
///             run.rewrite("hide", function, |program| program.set_linkage(function, Linkage::Internal))?;
///         }
///     }
///     Ok(())
/// }
///
/// let text = "define void @helper() { ret void }  define i32 @main() { ret i32 0 }";
/// let mut program = Format::Llvm.read("a.ll", text, ())?;
/// Pipeline::standard().before("inline", pass!(hide_all_but_main))?.run(&mut program, ())?;
/// assert_eq!(program.lookup("helper"), None);
/// # Ok::<(), irscope::Error>(())
/// ```
pub struct Run<'r> {
    program: &'r mut Program,
    hooks: &'r mut dyn Hooks,
    settings: &'r Settings,
    terms: Terms<'r>,
    /// How many rewrites the pass has made in, or about, each entity.
    made: Map<Entity, u32>,
}

impl<'r> Run<'r> {
    pub(super) fn new(
        program: &'r mut Program,
        hooks: &'r mut dyn Hooks,
        settings: &'r Settings,
        terms: Terms<'r>,
    ) -> Run<'r> {
        Run { program, hooks, settings, terms, made: Map::default() }
    }

    /// The program.
    pub fn program(&self) -> &Program {
        self.program
    }

    /// The settings of the pipeline, and the options of the pass.
    pub fn settings(&self) -> &'r Settings {
        self.settings
    }

    /// How many rewrites the pass has made so far.
    pub fn rewrites_made(&self) -> u64 {
        self.made.values().map(|&count| u64::from(count)).sum()
    }

    /// Edits several different functions as a pass over functions does, in parallel where that is possible. Meanwhile
    /// the graphs of all other functions can be read.
    pub fn edit_each(&mut self, functions: &[Entity], work: impl Fn(&mut Edit<'_>) + Sync) -> Result<()> {
        let made_before = &self.made;
        let made_now = Mutex::new(Vec::new());
        let result = self.program.edit_each(functions, self.hooks, &self.terms, |g, _, terms| {
            let first = made_before.get(&g.entity()).copied().unwrap_or(0);
            let was_vouched_for = g.is_vouched_for();
            let count = terms.run_on(g, first, &work)?;
            if was_vouched_for {
                g.vouch();
            }
            if count > 0 {
                made_now.lock().unwrap_or_else(PoisonError::into_inner).push((g.entity(), first + count));
            }
            Ok(())
        });
        self.made.extend(made_now.into_inner().unwrap_or_else(PoisonError::into_inner));
        result
    }

    /// Edits several different functions to fit the rewrites that the pass has made, such as the callers of a function
    /// that has lost a parameter. These changes are not optional, so they belong to no rewrite.
    ///
    /// Each function is edited once, however many rewrites concern it.
    pub fn adapt_each(&mut self, functions: &[Entity], work: impl Fn(&mut Edit<'_>) + Sync) -> Result<()> {
        self.program.edit_each(functions, self.hooks, &self.terms, |g, _, terms| {
            terms.run_and_adapt(g, 0, |_| {}, &work)?;
            g.vouch();
            Ok(())
        })
    }

    /// Makes an optional change to the whole program, about the entity `subject`, unless the driver skips it; says
    /// whether it was made. `change` must leave a valid program.
    pub fn rewrite(
        &mut self,
        rewrite: impl Into<Rewrite>,
        subject: Entity,
        change: impl FnOnce(&mut ProgramEdit<'_>) -> Result<()>,
    ) -> Result<bool> {
        let cause = rewrite.into().cause_in(self.terms.name);
        let made = self.made.entry(subject).or_default();
        let id = RewriteId { step: self.terms.step, function: subject, index: *made };
        if self.terms.gate.is_some_and(|gate| !gate.allows(id, cause)) {
            return Ok(false);
        }
        *made += 1;
        self.program.rewrite(id, cause, self.hooks, self.terms.mending(), change)?;
        Ok(true)
    }

    /// Removes entities that nothing else names, as one rewrite about the first function among them.
    pub fn remove(&mut self, rewrite: impl Into<Rewrite>, entities: &[Entity]) -> Result<bool> {
        let first_function = entities.iter().find(|&&entity| self.program.is_defined(entity));
        let Some(&subject) = first_function.or(entities.first()) else { return Ok(false) };
        self.rewrite(rewrite, subject, |program| {
            for &entity in entities {
                program.remove(entity)?;
            }
            Ok(())
        })
    }

    /// Finds out what each defined function may do. See [`infer_summaries`].
    pub fn infer_summaries(&mut self) {
        infer_summaries(self.program);
    }

    /// Forgets the summary of one function, whose effects its callers see as before. See [`Program::forget_summary`].
    pub fn forget_summary(&mut self, function: Entity) {
        self.program.forget_summary(function);
    }

    /// Reports that the pass leaves an entity alone, and why.
    pub fn decline(&mut self, entity: Entity, reason: impl Into<Reason>) {
        let cause = self.cause();
        self.hooks.entity_declined_because(self.program, entity, &reason.into(), cause);
    }

    /// Adds to a counter of the pass's own, which the report shows under the pass.
    pub fn count(&mut self, name: &'static str, amount: i64) {
        let cause = self.cause();
        self.hooks.counted(None, name, amount, cause);
    }

    fn cause(&self) -> Cause {
        Cause { pass: self.terms.name, ..Cause::default() }
    }
}
