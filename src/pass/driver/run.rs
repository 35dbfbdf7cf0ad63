//! Running a pipeline.
//!
//! Passes over functions that follow each other form a stage: one function goes through all of them while it is in
//! the cache, and different functions go in parallel.

use super::pass::Work;
use super::{Pass, Pipeline, Settings};
use crate::analysis::verify;
use crate::format::{Bodies, READ, Source};
use crate::ir::{
    CallFlags, Cause, Definition, Edit, Entity, Fact, Gate, Hooks, Phase, Program, Rewrite, RewriteId, Signature,
};
use crate::{Result, Violation};

/// What a user should be told about a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The functions that lost `optnone` and `noinline`. Plain `clang -S -emit-llvm` marks every function so, which
    /// is not the author's wish; so if most have the marks, a pipeline that has any pass removes them.
    pub unmarked: usize,
}

impl Gate for Pipeline {
    fn allows(&self, id: RewriteId, cause: Cause) -> bool {
        !self.is_disabled(cause.rule)
            && !self.is_disabled(cause.pass)
            && self.gate.as_ref().is_none_or(|gate| gate.allows(id, cause))
    }
}

/// Why a function is left as it is.
fn reason_to_skip(signature: &Signature) -> Option<&'static str> {
    let marks = [(CallFlags::NAKED, "naked"), (CallFlags::OPT_NONE, "optnone")];
    marks.into_iter().find(|mark| signature.flags.contains(mark.0)).map(|mark| mark.1)
}

impl Pipeline {
    /// Runs the passes on every defined function, on the threads of the current rayon pool if the observer can
    /// [fork](Hooks::fork). The result does not depend on the number of threads.
    pub fn run(&self, program: &mut Program, mut hooks: impl Hooks) -> Result<Outcome> {
        self.drive(program, None, &mut hooks)
    }

    /// Reads the bodies of `source` and runs the passes. It gives what [`Source::finish`] and [`run`](Self::run) give,
    /// in less time and memory.
    pub fn read_and_run(&self, source: Source<'_>, mut hooks: impl Hooks) -> Result<(Program, Outcome)> {
        let Source { mut program, bodies } = source;
        let outcome = self.drive(&mut program, Some(bodies), &mut hooks)?;
        Ok((program, outcome))
    }

    fn is_disabled(&self, name: &str) -> bool {
        self.disabled.iter().any(|disabled| disabled == name)
    }

    fn drive(&self, program: &mut Program, mut bodies: Option<Bodies<'_>>, hooks: &mut dyn Hooks) -> Result<Outcome> {
        let mut functions = bodies.as_ref().map_or_else(|| program.functions(), |bodies| bodies.functions().to_vec());
        let unmarked = if self.passes.is_empty() { 0 } else { unmark(program, &functions)? };
        let steps: Vec<(&Pass, u32)> =
            self.passes.iter().zip(1..).filter(|step| !self.is_disabled(step.0.name)).collect();
        let (mut rest, mut is_first) = (&steps[..], true);
        loop {
            let stage;
            (stage, rest) =
                rest.split_at(rest.iter().take_while(|step| matches!(step.0.work, Work::Function(_))).count());
            if is_first || !stage.is_empty() || rest.is_empty() {
                program.edit_each(&functions, hooks, self, |g, index, pipeline| {
                    if is_first {
                        bodies.as_ref().map_or(Ok(()), |bodies| bodies.read(g, index))?;
                        pipeline.take_up(g)?;
                    }
                    stage.iter().try_for_each(|&(pass, step)| match &pass.work {
                        Work::Function(work) => pipeline.run_on(g, pass.name, step, |g| work(g, &pipeline.settings)),
                        Work::Program(_) => Ok(()),
                    })?;
                    if rest.is_empty() {
                        g.drop_unreachable();
                        g.announce(Fact::FunctionFinished);
                    }
                    Ok(())
                })?;
            }
            (bodies, is_first) = (None, false);
            let Some((&(Pass { name, work: Work::Program(work), .. }, step), later)) = rest.split_first() else {
                return Ok(Outcome { unmarked });
            };
            let phase = Phase { name, is_pass: true, follows: false, graph: None };
            hooks.phase_begun(phase);
            let result = work(&mut Run { pipeline: self, program, hooks, name, step });
            hooks.phase_ended(phase);
            result?;
            (rest, functions) = (later, program.functions());
        }
    }

    fn take_up(&self, g: &mut Edit<'_>) -> Result<()> {
        if !self.passes.is_empty() {
            g.announce(Fact::FunctionAttempted(reason_to_skip(g.signature())));
        }
        self.check(g, READ)
    }

    fn run_on<'a>(
        &'a self,
        g: &mut Edit<'a>,
        name: &'static str,
        step: u32,
        work: impl FnOnce(&mut Edit<'a>),
    ) -> Result<()> {
        if reason_to_skip(g.signature()).is_some() {
            return Ok(());
        }
        let (gate, before) =
            ((self.gate.is_some() || !self.disabled.is_empty()).then_some(self as &dyn Gate), g.epoch());
        g.run_pass(name, step, gate, |g| {
            work(g);
            Ok(())
        })?;
        if g.epoch() == before { Ok(()) } else { self.check(g, name) }
    }

    fn check(&self, g: &mut Edit<'_>, pass: &'static str) -> Result<()> {
        if self.verifies {
            g.phase("verify", |g| {
                verify(g.view()).map_err(|violation| crate::Error::from(Violation { pass, ..violation }))
            })?;
        }
        Ok(())
    }
}

/// Removes `optnone` and `noinline` if most functions are `optnone`, and says from how many.
fn unmark(program: &mut Program, functions: &[Entity]) -> Result<usize> {
    let cx = program.shared_context();
    let signature = |function: Entity| Some((function, &cx[program.get(function)?.signature()?]));
    let marked = functions.iter().filter_map(|&function| signature(function));
    let marked: Vec<_> = marked.filter(|(_, signature)| signature.flags.contains(CallFlags::OPT_NONE)).collect();
    if marked.len() * 2 <= functions.len() {
        return Ok(0);
    }
    for &(function, signature) in &marked {
        let flags = signature.flags - CallFlags::OPT_NONE - CallFlags::NO_INLINE;
        let plain = cx.signature(&Signature { flags, ..signature.clone() });
        program.update(function, |global| global.definition = Definition::Function(plain))?;
    }
    Ok(marked.len())
}

/// What a pass over the whole program works with. See [`Pass::on_program`].
pub struct Run<'r> {
    pipeline: &'r Pipeline,
    program: &'r mut Program,
    hooks: &'r mut dyn Hooks,
    name: &'static str,
    step: u32,
}

impl<'r> Run<'r> {
    /// The program.
    pub fn program(&self) -> &Program {
        self.program
    }

    /// The settings of the pipeline.
    pub fn settings(&self) -> &'r Settings {
        &self.pipeline.settings
    }

    /// Has the pipeline been told to skip this pass or rewrite?
    pub fn is_disabled(&self, name: &str) -> bool {
        self.pipeline.is_disabled(name)
    }

    /// Edits several different functions, in parallel where that is possible. Meanwhile the graphs of all other
    /// functions can be read. A pass edits each function at most once, or its rewrites get ambiguous numbers.
    pub fn edit_each(&mut self, functions: &[Entity], work: impl Fn(&mut Edit<'_>) + Sync) -> Result<()> {
        let (name, step) = (self.name, self.step);
        self.program
            .edit_each(functions, self.hooks, self.pipeline, |g, _, pipeline| pipeline.run_on(g, name, step, &work))
    }

    /// Removes entities that nothing else names, as one rewrite that is numbered in the first function among them.
    pub fn remove(&mut self, rewrite: Rewrite, entities: &[Entity]) -> Result<bool> {
        let (name, step) = (self.name, self.step);
        let is_allowed = std::sync::atomic::AtomicBool::new(!self.is_disabled(rewrite.name));
        if let Some(&function) = entities.iter().find(|&&entity| self.program.graph(entity).is_some()) {
            self.program.edit_each(&[function], self.hooks, self.pipeline, |g, _, pipeline| {
                let is_made = g.run_pass(name, step, Some(pipeline), |g| Ok(g.rewrite(rewrite, g.end(), |_| {})))?;
                is_allowed.store(is_made, std::sync::atomic::Ordering::Relaxed);
                Ok(())
            })?;
        }
        let (is_allowed, cause) =
            (is_allowed.into_inner(), Cause { pass: name, rule: rewrite.name, kind: rewrite.kind });
        for &entity in entities.iter().filter(|_| is_allowed) {
            self.program.remove(entity, cause, &mut self.hooks)?;
        }
        Ok(is_allowed)
    }
}
