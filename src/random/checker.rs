//! Checking that a pass keeps programs valid, and keeps what they do.

use std::cell::RefCell;

use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

use super::behaviour::Behaviour;
use super::changes::Changes;
use super::sample::{Sample, programs};
use crate::format::text;
use crate::interp::{Interpreter, Stop};
use crate::ir::{Map, Program, Value};
use crate::pass::{Pass, Pipeline};

/// The search goes on until each pass has changed so many programs.
const ENOUGH_CHANGED: u32 = 30;
/// But it gives up after so many times the usual number of cases.
const MOST_ROUNDS: u64 = 10;

/// A program on which something goes wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}\n\n{program}")]
#[non_exhaustive]
pub struct Counterexample {
    /// What goes wrong.
    pub reason: String,
    /// The program as `.fir`. A random one is shrunk, and its calls stand in comments.
    pub program: String,
}

/// Why a check has failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// A program no longer verifies, or no longer behaves the same.
    #[error(transparent)]
    Wrong(#[from] Counterexample),
    /// This pass changed no program, so nothing is known about it.
    #[error("`{0}` changed none of the programs; give it one to work on with `Checker::with_function` or `with_main`")]
    NeverFired(String),
    /// One of your own programs does not run to its end even before the pass.
    #[error("a program that was given to the checker stops before any pass has run: {0}")]
    CannotJudge(Stop),
}

/// How to run one of the user's programs.
#[derive(Clone)]
enum Entry {
    Main,
    Function { name: String, calls: Vec<Vec<Value>> },
}

impl Entry {
    fn run(&self, interpreter: Interpreter<'_>) -> Behaviour {
        match self {
            Entry::Main => Behaviour::of_main(interpreter),
            Entry::Function { name, calls } => Behaviour::of_calls(interpreter, name, calls, &[]),
        }
    }
}

/// Tries passes on random programs, and on programs of your own.
#[derive(Clone)]
pub struct Checker {
    cases: u32,
    seed: u64,
    own: Vec<(Program, Entry)>,
}

impl Default for Checker {
    fn default() -> Checker {
        Checker { cases: 200, seed: 1, own: Vec::new() }
    }
}

impl Checker {
    /// Tries so many random programs at least, instead of 200.
    pub fn cases(self, cases: u32) -> Checker {
        Checker { cases, ..self }
    }

    /// Tries other random programs. They depend on the seed alone.
    pub fn seed(self, seed: u64) -> Checker {
        Checker { seed, ..self }
    }

    /// Also tries this program, whose `main` runs as in C, without arguments or input.
    pub fn with_main(mut self, program: Program) -> Checker {
        self.own.push((program, Entry::Main));
        self
    }

    /// Also tries this program, by calling one of its functions with each list of arguments.
    pub fn with_function(mut self, program: Program, name: &str, calls: &[&[Value]]) -> Checker {
        let calls = calls.iter().map(|arguments| arguments.to_vec()).collect();
        self.own.push((program, Entry::Function { name: name.to_owned(), calls }));
        self
    }

    /// Looks for a random program on which `test` gives a reason or panics, and shrinks it.
    pub fn find(&self, test: impl Fn(&Sample) -> Result<(), String>) -> Option<Counterexample> {
        search(self.cases, self.seed, test).err()
    }

    /// Checks a pass or a pipeline, on programs as they are and after [`Pipeline::light`].
    ///
    /// Each pass of your own must change some program. If all passes are built in, one of them must.
    pub fn check(&self, pipeline: impl Into<Pipeline>) -> Result<(), Failure> {
        let trial = Trial::new(pipeline.into());
        for (program, entry) in &self.own {
            let before = entry.run(Interpreter::new(program).checking(true));
            if let Some(stop) = before.stop.filter(|stop| !is_defined(stop)) {
                return Err(Failure::CannotJudge(stop));
            }
            for start in [Start::AsItIs, Start::AfterLight] {
                let outcome = trial.compare(program.clone(), start, |interpreter| entry.run(interpreter));
                outcome.map_err(|reason| Counterexample { reason, program: text::to_string(program) })?;
            }
        }
        for round in 0..MOST_ROUNDS {
            for start in [Start::AsItIs, Start::AfterLight] {
                let seed = self.seed.wrapping_mul(2 * MOST_ROUNDS).wrapping_add(2 * round + start as u64);
                search(self.cases.div_ceil(2), seed, |sample| trial.compare_sample(sample, start))?;
            }
            if trial.rarest_pass().changed >= ENOUGH_CHANGED {
                break;
            }
        }
        match trial.rarest_pass() {
            Rarest { name, changed: 0 } => Err(Failure::NeverFired(name)),
            _ => Ok(()),
        }
    }
}

/// Must every correct pass keep this way of ending?
fn is_defined(stop: &Stop) -> bool {
    matches!(stop, Stop::Exit(_) | Stop::Aborted | Stop::Exception(_))
}

fn search(cases: u32, seed: u64, test: impl Fn(&Sample) -> Result<(), String>) -> Result<(), Counterexample> {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..Config::default()
    };
    match TestRunner::new(config).run(&programs(), |sample| test(&sample).map_err(TestCaseError::fail)) {
        Err(TestError::Fail(reason, sample)) => {
            Err(Counterexample { reason: reason.to_string(), program: format!("{sample:?}") })
        }
        // Nothing rejects a case, so the search is never aborted.
        Ok(()) | Err(TestError::Abort(_)) => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    AsItIs,
    AfterLight,
}

/// The pass that has changed the fewest programs.
struct Rarest {
    name: String,
    changed: u32,
}

/// A pipeline under test.
struct Trial {
    pipeline: Pipeline,
    light: Pipeline,
    /// For each pass, how many programs it has changed.
    changed: RefCell<Map<&'static str, u32>>,
}

impl Trial {
    fn new(pipeline: Pipeline) -> Trial {
        Trial { pipeline: pipeline.verifying(true), light: Pipeline::light(), changed: RefCell::default() }
    }

    fn compare_sample(&self, sample: &Sample, start: Start) -> Result<(), String> {
        self.compare(sample.build(()), start, |interpreter| sample.run(interpreter))
    }

    /// Runs a program before and after the pipeline, and says what differs.
    fn compare(
        &self,
        mut program: Program,
        start: Start,
        run: impl Fn(Interpreter<'_>) -> Behaviour,
    ) -> Result<(), String> {
        if start == Start::AfterLight {
            self.light.run(&mut program, ()).map_err(|error| error.to_string())?;
        }
        let when = if start == Start::AfterLight { "after the pipeline `light`, " } else { "" };
        let mut changed = program.clone();
        let mut changes = Changes::default();
        self.pipeline.run(&mut changed, &mut changes).map_err(|error| format!("{when}{error}"))?;
        for &pass in &changes.passes {
            *self.changed.borrow_mut().entry(pass).or_default() += 1;
        }
        let before = run(Interpreter::new(&program).checking(true));
        // A wrong pass may make a loop endless. One that adds work, such as counters, needs a few times the fuel.
        let fuel = before.executed.saturating_mul(50).saturating_add(100_000);
        let after = run(Interpreter::new(&changed).checking(true).fuel(fuel));
        match before.difference(&after) {
            Some(difference) => Err(format!("{when}{difference}")),
            None => Ok(()),
        }
    }

    fn rarest_pass(&self) -> Rarest {
        let changed = self.changed.borrow();
        let built_in = Pass::built_in();
        let names: Vec<&str> = self.pipeline.all_passes().into_iter().map(Pass::name).collect();
        let own = names.iter().filter(|&&name| built_in.iter().all(|pass| pass.name() != name));
        let own = own.map(|&name| Rarest { name: name.to_owned(), changed: changed.get(name).copied().unwrap_or(0) });
        own.min_by_key(|pass| pass.changed)
            .unwrap_or_else(|| Rarest { name: names.join(","), changed: changed.values().copied().max().unwrap_or(0) })
    }
}

/// Runs a pipeline on `cases` random programs, which depend on `seed` alone. It looks for one that no longer verifies,
/// or no longer behaves the same.
pub fn find_counterexample(pipeline: &Pipeline, cases: u32, seed: u64) -> Option<Counterexample> {
    let trial = Trial::new(pipeline.clone());
    search(cases, seed, |sample| trial.compare_sample(sample, Start::AsItIs)).err()
}

/// Checks a pass or a pipeline with the default [`Checker`].
///
/// # Panics
///
/// With a small program, if one no longer verifies or no longer behaves the same. Also if the pass changed no program.
pub fn check_pass(pipeline: impl Into<Pipeline>) {
    let pipeline = pipeline.into();
    if let Err(failure) = Checker::default().check(pipeline.clone()) {
        panic!("`{pipeline}` fails the check: {failure}");
    }
}
