//! What the commands that run a pipeline share: its set-up, and the choice of functions.

use std::sync::Arc;

use crate::format::Source;
use crate::ir::Name;
use crate::pass::inline::Budgets;
use crate::prelude::*;
use crate::stats::{FunctionFilter, demangle};
use crate::{Error, Result};
use wildmatch::WildMatch;

use crate::command::arguments::Common;
use crate::command::input::Input;

/// The functions that `--function` chooses.
#[derive(Clone)]
pub struct Choice(Vec<(String, WildMatch)>);

impl Choice {
    pub fn is_given(&self) -> bool {
        !self.0.is_empty()
    }

    /// A C++ function is also known by its name without its parameters.
    pub fn has(&self, name: &str) -> bool {
        let matches = |name: &str| self.0.iter().any(|(text, glob)| text == name || glob.matches(name));
        let is_authors = |name: String| matches(&name) || name.split_once('(').is_some_and(|(bare, _)| matches(bare));
        matches(name) || self.is_given() && demangle(name).is_some_and(is_authors)
    }

    /// The filter for observers; without `--function`, it takes all.
    pub fn filter(&self) -> FunctionFilter {
        let choice = self.clone();
        Arc::new(move |name: &Name| !choice.is_given() || choice.has(&name.to_string()))
    }

    /// Fails, with a suggestion, if one of the globs matches none of the names.
    pub fn check(&self, names: &[String]) -> Result<()> {
        match self.0.iter().find(|&glob| !names.iter().any(|name| Choice(vec![glob.clone()]).has(name))) {
            Some((text, _)) => Err(Error::unknown_name(
                "function",
                text,
                names.iter().map(|name| demangle(name).unwrap_or(name.clone())),
            )),
            None => Ok(()),
        }
    }
}

pub struct Session {
    pub pipeline: Pipeline,
    pub choice: Choice,
    pub common: Common,
}

impl Session {
    pub fn new(common: Common) -> Result<Session> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(common.jobs.map_or(0, |jobs| jobs.get().min(256)));
        threads.use_current_thread().build_global().map_err(std::io::Error::other)?;
        common.check_watched_names()?;
        let budgets = Budgets {
            caller: common.inline_caller,
            callee: common.inline_callee,
            tiny: common.inline_tiny,
            recursion: common.inline_recursion,
            frame: common.inline_frame,
        };
        let pipeline = common.pipeline.parse::<Pipeline>()?.verifying(common.verify).with_inlining(budgets);
        let pipeline = common.disable.iter().try_fold(pipeline, |pipeline, name| pipeline.disable(name))?;
        let choice = Choice(common.function.iter().map(|glob| (glob.clone(), WildMatch::new(glob))).collect());
        Ok(Session { pipeline, choice, common })
    }

    pub fn read(&self, path: &std::path::Path) -> Result<Input> {
        Input::read(path, &self.common.flags)
    }

    /// Reads a program and runs the pipeline. With `--function`, it also gives the names of the functions as read.
    pub fn optimise(&self, input: Input, mut hooks: impl Hooks) -> Result<(Program, Vec<String>)> {
        let source = input.open(&mut hooks)?;
        let functions = source.bodies.functions().iter().filter(|_| self.choice.is_given());
        let names = functions.map(|&function| source.program[function].name.to_string()).collect();
        Ok((self.optimise_source(source, hooks)?, names))
    }

    pub fn optimise_source(&self, source: Source<'_>, hooks: impl Hooks) -> Result<Program> {
        let name = source.bodies.file().to_owned();
        let (program, outcome) = match self.common.is_watched() {
            true => {
                crate::command::watch::watched(self, |watchers| self.pipeline.read_and_run(source, (hooks, watchers)))
            }
            false => self.pipeline.read_and_run(source, hooks),
        }?;
        if outcome.unmarked > 0 {
            let count = outcome.unmarked;
            crate::command::note(format_args!(
                "note: {name}: removed `optnone` and `noinline`, which clang adds at -O0, from {count} functions"
            ));
        }
        Ok(program)
    }
}
