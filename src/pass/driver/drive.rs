//! Running a pipeline.
//!
//! Self-contained passes that follow each other form a stage: one function goes through all of them while it is in
//! the cache, and different functions go in parallel. The first stage also reads each function and takes it up. Every
//! other pass runs on its own, between two stages.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};

use super::alone::run_on_program;
use super::checks::{check_after, keep_loops_alive, verify_after, verify_unmended};
use super::pass::{Pass, Work};
use super::pipeline::Pipeline;
use super::plan::{Step, plan};
use super::run::{Run, Terms};
use crate::Result;
use crate::analysis::{Cfg, Mentions, infer_summaries, may_have_dead_nodes};
use crate::format::{Bodies, READ, Source, llvm};
use crate::ir::{Definition, Edit, Entity, Fact, Hooks, Order, Program, Signature};

/// The number of the first step. Reading has 0.
const FIRST_STEP: u32 = 1;

/// What a user should be told about a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The functions that lost the marks which clang puts on every function at `-O0`. Those are not the author's wish,
    /// so a pipeline that has any pass removes them.
    pub unmarked: usize,
}

impl Pipeline {
    /// Runs the passes on every defined function, on the threads of the current rayon pool if the observer can
    /// [fork](Hooks::fork). The result does not depend on the number of threads.
    pub fn run(&self, program: &mut Program, mut hooks: impl Hooks) -> Result<Outcome> {
        drive(self, program, Beginning::Graphs, &mut hooks)
    }

    /// Reads the bodies of `source` and runs the passes. It gives what [`Source::finish`] and [`run`](Self::run) give,
    /// in less time and memory.
    pub fn read_and_run(&self, source: Source<'_>, mut hooks: impl Hooks) -> Result<(Program, Outcome)> {
        let Source { mut program, bodies } = source;
        let outcome = drive(self, &mut program, Beginning::Text(bodies), &mut hooks)?;
        Ok((program, outcome))
    }

    /// Does what [`read_and_run`](Self::read_and_run) and [`llvm::write`] do without an observer.
    ///
    /// If each function goes through the pipeline on its own, it is printed and freed before the next is read. That takes
    /// a fraction of the memory. Nothing is written unless all functions could be read.
    pub fn read_run_and_write(&self, source: Source<'_>, out: impl Write) -> Result<Outcome> {
        let Source { mut program, bodies } = source;
        let mut nobody = ();
        let mut driver = Driver::new(self, &mut program, Beginning::Text(bodies), &mut nobody);
        let outcome = driver.prepare()?;
        let steps = plan(self, &self.passes);
        // A broken promise in one function would take back those in the signatures of all.
        if steps.iter().all(|step| driver.fits_stage(step) && step.keeps_promises()) {
            let writer = llvm::Writer::new(driver.program);
            driver.run_stage(&steps, FIRST_STEP, |g| finish_and_hand_over(g, &writer))?;
            writer.write(&program, out)?;
        } else {
            driver.run_steps(&steps)?;
            llvm::write(&program, out)?;
        }
        Ok(outcome)
    }
}

/// What the first stage starts from.
enum Beginning<'t> {
    Text(Bodies<'t>),
    Graphs,
}

struct Driver<'d, 't> {
    pipeline: &'d Pipeline,
    program: &'d mut Program,
    hooks: &'d mut dyn Hooks,
    /// `None` once the first stage is over.
    beginning: Option<Beginning<'t>>,
    /// The number of rewrites so far.
    rewrites: u64,
}

fn drive(
    pipeline: &Pipeline,
    program: &mut Program,
    beginning: Beginning<'_>,
    hooks: &mut dyn Hooks,
) -> Result<Outcome> {
    let mut driver = Driver::new(pipeline, program, beginning, hooks);
    let outcome = driver.prepare()?;
    driver.run_steps(&plan(pipeline, &pipeline.passes))?;
    Ok(outcome)
}

impl<'d, 't> Driver<'d, 't> {
    fn new(pipeline: &'d Pipeline, program: &'d mut Program, from: Beginning<'t>, hooks: &'d mut dyn Hooks) -> Self {
        Driver { pipeline, program, hooks, beginning: Some(from), rewrites: 0 }
    }

    fn prepare(&mut self) -> Result<Outcome> {
        let functions = self.functions();
        let unmarked = if self.pipeline.passes.is_empty() { 0 } else { unmark(self.program, &functions)? };
        self.program.settle_promises()?;
        Ok(Outcome { unmarked })
    }

    fn run_steps(&mut self, steps: &[Step<'_>]) -> Result<()> {
        let last_stage = self.run_up_to_last_stage(steps, FIRST_STEP)?;
        self.run_stage(last_stage, FIRST_STEP, finish)
    }

    fn functions(&self) -> Vec<Entity> {
        match &self.beginning {
            Some(Beginning::Text(bodies)) => bodies.functions().to_vec(),
            _ => self.program.functions(),
        }
    }

    /// Runs steps whose numbers begin at `base`, but for the local ones at their end, which it gives back.
    fn run_up_to_last_stage<'s, 'p>(&mut self, mut steps: &'s [Step<'p>], base: u32) -> Result<&'s [Step<'p>]> {
        while let Some(place) = steps.iter().position(|step| !self.fits_stage(step)) {
            if place > 0 || self.beginning.is_some() {
                let is_last_stage = !steps[place..].iter().any(Step::is_local);
                self.run_stage(&steps[..place], base, |g| prepare_for_program_pass(g, is_last_stage))?;
            }
            let step = &steps[place];
            self.run_alone(step, base.wrapping_add(step.offset))?;
            steps = &steps[place + 1..];
        }
        Ok(steps)
    }

    /// A pass that may add effects runs alone while there are summaries, so that the next one gets true ones.
    fn fits_stage(&self, step: &Step<'_>) -> bool {
        step.is_local() && !(step.may_add_effects() && self.program.has_inferred_summaries())
    }

    /// Takes each function through local steps, and then through `at_end`.
    fn run_stage(
        &mut self,
        steps: &[Step<'_>],
        base: u32,
        at_end: impl Fn(&mut Edit<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let functions = self.functions();
        // The text is freed when this stage ends.
        let beginning = self.beginning.take();
        let rewrites = AtomicU64::new(0);
        self.program.keeping_summaries(|program| {
            program.edit_each(&functions, self.hooks, self.pipeline, |g, index, pipeline| {
                if let Some(Beginning::Text(bodies)) = &beginning {
                    bodies.read(g, index)?;
                }
                if beginning.is_some() {
                    take_up(pipeline, g)?;
                    g.trust_promises();
                }
                rewrites.fetch_add(run_locally(pipeline, steps, base, g)?, Ordering::Relaxed);
                if !pipeline.passes.is_empty() {
                    g.vouch();
                }
                at_end(g)
            })
        })?;
        self.rewrites += rewrites.into_inner();
        self.program.settle_promises()
    }

    /// Runs a step that is not local.
    fn run_alone(&mut self, step: &Step<'_>, number: u32) -> Result<()> {
        if step.pass.repeated().is_some() {
            return self.repeat(step, number);
        }
        let had_summaries = self.program.has_inferred_summaries();
        let terms = terms(self.pipeline, step, number);
        let mut run = |program: &mut Program| run_on_program(program, self.hooks, step, terms);
        self.rewrites +=
            if step.may_add_effects() { run(self.program)? } else { self.program.keeping_summaries(run)? };
        self.program.settle_promises()?;
        if had_summaries && !self.program.has_inferred_summaries() {
            infer_summaries(self.program);
        }
        Ok(())
    }

    fn repeat(&mut self, step: &Step<'_>, number: u32) -> Result<()> {
        for base in step.rounds(number) {
            let before = self.rewrites;
            let last_stage = self.run_up_to_last_stage(&step.group, base)?;
            self.run_stage(last_stage, base, |_| Ok(()))?;
            if self.rewrites == before {
                return Ok(());
            }
        }
        // It is said once, in the first function that passes may touch.
        let first = self.program.graphs().find(|g| g.reason_to_skip().is_none()).map(|g| g.entity());
        let mut run = Run::new(self.program, self.hooks, &step.settings, terms(self.pipeline, step, number));
        run.edit_each(first.as_slice(), |g| g.decline(g.end(), Pass::UNSETTLED))
    }
}

fn terms<'p>(pipeline: &'p Pipeline, step: &Step<'_>, number: u32) -> Terms<'p> {
    Terms {
        name: step.pass.name(),
        step: number,
        gate: pipeline.as_gate(),
        is_checked: step.pass.is_checked,
        keeps_promises: step.pass.keeps_promises,
        verifies: pipeline.verifies,
    }
}

/// Announces a function, and makes sure that the first pass finds a valid graph.
fn take_up(pipeline: &Pipeline, g: &mut Edit<'_>) -> Result<()> {
    if pipeline.passes.is_empty() {
        return if pipeline.verifies { verify_unmended(g, READ) } else { Ok(()) };
    }
    g.announce(Fact::FunctionAttempted(g.reason_to_skip()));
    g.forget_bookmarks();
    let is_doubtful = !g.is_vouched_for();
    if is_doubtful {
        keep_loops_alive(g);
    }
    if pipeline.verifies {
        verify_after(g, READ)
    } else if is_doubtful {
        check_after(g, "")
    } else {
        Ok(())
    }
}

/// Takes one function through local steps whose numbers begin at `base`, and says how many rewrites they made.
fn run_locally<'p>(pipeline: &'p Pipeline, steps: &[Step<'_>], base: u32, g: &mut Edit<'p>) -> Result<u64> {
    let mut rewrites = 0;
    for step in steps {
        let number = base.wrapping_add(step.offset);
        rewrites += match &step.pass.work {
            Work::Function(work) => terms(pipeline, step, number).run_on(g, 0, |g| work(g, &step.settings))?.into(),
            _ => repeat_locally(pipeline, step, number, g)?,
        };
    }
    Ok(rewrites)
}

fn repeat_locally<'p>(pipeline: &'p Pipeline, step: &Step<'_>, number: u32, g: &mut Edit<'p>) -> Result<u64> {
    let mut rewrites = 0;
    for base in step.rounds(number) {
        match run_locally(pipeline, &step.group, base, g)? {
            0 => return Ok(rewrites),
            more => rewrites += more,
        }
    }
    terms(pipeline, step, number).run_on(g, 0, |g| g.decline(g.end(), Pass::UNSETTLED))?;
    Ok(rewrites)
}

/// Nearly every pass over the whole program asks what each function names. The graph is still in the cache now.
fn prepare_for_program_pass(g: &mut Edit<'_>, is_last_stage: bool) -> Result<()> {
    if is_last_stage {
        // The next function can then have their memory. Writers still need the order of the blocks.
        g.forget_analyses_but::<Cfg>();
    }
    g.analysis::<Mentions>();
    Ok(())
}

fn finish(g: &mut Edit<'_>) -> Result<()> {
    if !g.is_vouched_for() || may_have_dead_nodes(g) {
        g.drop_unreachable();
    }
    debug_assert!(g.depth_first(Order::Pre).len() == g.node_count(), "a finished function has no dead nodes");
    g.announce(Fact::FunctionFinished);
    Ok(())
}

fn finish_and_hand_over(g: &mut Edit<'_>, writer: &llvm::Writer) -> Result<()> {
    finish(g)?;
    if writer.take(g.view())? {
        g.free_when_done();
    }
    Ok(())
}

/// Removes the marks that clang puts on every function at `-O0`, and says from how many.
fn unmark(program: &mut Program, functions: &[Entity]) -> Result<usize> {
    let mut count = 0;
    for &function in functions {
        let Some(plain) = program.signature(function).and_then(Signature::without_default_marks) else { continue };
        let plain = program.context().signature(&plain);
        program.update(function, |global| global.definition = Definition::Function(plain))?;
        count += 1;
    }
    Ok(count)
}
