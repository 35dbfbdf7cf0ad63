//! Random programs as a proptest strategy.

use std::fmt;

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::behaviour::Behaviour;
use super::building::{self, EXPORTED, OBJECT_SIZE};
use super::recipe::Recipe;
use super::{generate, shrink};
use crate::format::text;
use crate::interp::Interpreter;
use crate::ir::{Hooks, Program, Value};

/// Enough for any random program, and little enough to notice an endless loop.
const FUEL: u64 = 100_000_000;

/// A random program, with arguments to try it with. It debug-prints as `.fir`.
///
/// Its function `main` takes two `i64` and returns one. It shows what else it computes by volatile Stores, by `putchar`,
/// and in the variable `state`. It needs no host function.
#[derive(Clone)]
pub struct Sample {
    recipe: Recipe,
    /// The arguments of the first of its [`calls`](Self::calls).
    pub arguments: [Value; 2],
}

impl Sample {
    fn new(recipe: Recipe) -> Sample {
        Sample { arguments: recipe.calls[0].map(Value::from), recipe }
    }

    /// Builds the program, with nothing folded.
    pub fn build(&self, hooks: impl Hooks) -> Program {
        building::build(&self.recipe, hooks).expect("every recipe makes a valid program")
    }

    /// The arguments for each call of `main`.
    pub fn calls(&self) -> Vec<Vec<Value>> {
        self.recipe.calls.iter().map(|arguments| arguments.map(Value::from).into()).collect()
    }

    /// What this program, or one made from it, does in the sample's calls.
    pub fn behaviour(&self, program: &Program) -> Behaviour {
        self.run(Interpreter::new(program).fuel(FUEL))
    }

    /// Makes the sample's calls in an interpreter of your own, such as one that watches the values.
    pub fn run(&self, interpreter: Interpreter<'_>) -> Behaviour {
        Behaviour::of_calls(interpreter, "main", &self.calls(), &[(EXPORTED, OBJECT_SIZE)])
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for [first, second] in &self.recipe.calls {
            writeln!(f, "; main({first}, {second})")?;
        }
        f.write_str(&text::to_string(&self.build(())))
    }
}

/// Random programs.
pub fn programs() -> impl Strategy<Value = Sample> {
    Programs
}

#[derive(Debug)]
struct Programs;

impl Strategy for Programs {
    type Tree = Shrinking;
    type Value = Sample;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let recipe = generate::recipe(runner.rng());
        Ok(Shrinking { failing: recipe, trial: None, next_change: 0, has_progressed: false })
    }
}

/// Tries each change in turn and keeps those after which the test still fails, until a whole round keeps none.
struct Shrinking {
    failing: Recipe,
    trial: Option<Recipe>,
    next_change: usize,
    has_progressed: bool,
}

impl Shrinking {
    /// Says whether there is anything left to try.
    fn make_trial(&mut self) -> bool {
        self.trial = shrink::simpler(&self.failing, self.next_change);
        if self.trial.is_none() && self.has_progressed {
            self.has_progressed = false;
            self.next_change = 0;
            self.trial = shrink::simpler(&self.failing, 0);
        }
        self.trial.is_some()
    }
}

impl ValueTree for Shrinking {
    type Value = Sample;

    fn current(&self) -> Sample {
        Sample::new(self.trial.as_ref().unwrap_or(&self.failing).clone())
    }

    /// The test has failed on the current recipe.
    fn simplify(&mut self) -> bool {
        if let Some(trial) = self.trial.take() {
            self.failing = trial;
            self.has_progressed = true;
        }
        self.make_trial()
    }

    /// The test has passed on the current recipe.
    fn complicate(&mut self) -> bool {
        if self.trial.is_none() {
            return false;
        }
        self.next_change += 1;
        self.make_trial()
    }
}
