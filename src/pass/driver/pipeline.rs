//! Pipelines: lists of passes, with what they share.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::pass::{Pass, Work};
use super::settings::Settings;
use crate::ir::{Cause, Edit, Gate, Rewrite, RewriteId, Set, UNNAMED_EDIT};
use crate::pass::Costs;
use crate::pass::inline::Policy;
use crate::rules::Rule;
use crate::{Error, Result};

const HOW_TO_DECLARE: &str = "\nA rewrite of your own has a name here once its pass declares it: list it in `rewrites!`, \
    and give that list to `Pass::making`. `Pipeline::skip` takes any name.";

/// Passes in order. Parse one from text such as `"light,gvn"`, or start from [`Pipeline::standard`].
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(super) passes: Vec<Pass>,
    pub(super) settings: Settings,
    pub(super) verifies: bool,
    disabled: Vec<String>,
    pub(super) gate: Option<Arc<dyn Gate + Send>>,
}

impl From<Pass> for Pipeline {
    fn from(pass: Pass) -> Pipeline {
        Pipeline::of(vec![pass])
    }
}

impl Pipeline {
    /// The pipeline `none`, which has no pass.
    pub fn none() -> Pipeline {
        Pipeline::default()
    }

    /// The pipeline of these passes.
    pub fn of(passes: Vec<Pass>) -> Pipeline {
        Pipeline { passes, ..Pipeline::default() }
    }

    /// Its steps. One may be a [repeated](Pass::repeated) group.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// Its passes, with those of each repeated group in the group's place.
    pub fn all_passes(&self) -> Vec<&Pass> {
        let mut all = Vec::new();
        let mut pending: Vec<&Pass> = self.passes.iter().rev().collect();
        while let Some(pass) = pending.pop() {
            match pass.repeated() {
                Some(group) => pending.extend(group.iter().rev()),
                None => all.push(pass),
            }
        }
        all
    }

    /// Every rewrite that its rules and passes declare, each once.
    pub fn rewrites(&self) -> Vec<Rewrite> {
        let mut rewrites: Vec<Rewrite> = self.settings.rules.rewrites().collect();
        for pass in self.all_passes() {
            rewrites.extend(pass.rewrites());
        }
        let mut seen = Set::default();
        rewrites.retain(|rewrite| seen.insert(rewrite.name));
        rewrites
    }

    /// Adds a pass at the end.
    pub fn then(mut self, pass: Pass) -> Pipeline {
        self.passes.push(pass);
        self
    }

    /// Adds the passes of another pipeline at the start.
    pub fn preceded_by(mut self, other: &Pipeline) -> Pipeline {
        self.passes.splice(..0, other.passes.iter().cloned());
        self
    }

    /// Adds a pass before the first one called `name`.
    pub fn before(self, name: &str, pass: Pass) -> Result<Pipeline> {
        self.insert(name, 0, pass)
    }

    /// Adds a pass after the first one called `name`.
    pub fn after(self, name: &str, pass: Pass) -> Result<Pipeline> {
        self.insert(name, 1, pass)
    }

    fn insert(mut self, name: &str, distance: usize, pass: Pass) -> Result<Pipeline> {
        if !insert_near(&mut self.passes, name, distance, &pass) {
            return Err(self.unknown_pass(name));
        }
        Ok(self)
    }

    fn unknown_pass(&self, name: &str) -> Error {
        Error::unknown_name("pass", name, self.all_passes().into_iter().map(Pass::name))
    }

    /// Sets an option, named as `PASS.OPTION`, wherever that pass stands in the pipeline.
    pub fn set(mut self, option: &str, value: impl Display) -> Result<Pipeline> {
        let Some((pass, option)) = option.rsplit_once('.') else {
            return Err(Error::Misuse(format!("an option is named as PASS.OPTION, not as `{option}`")));
        };
        let mut namesakes = self.all_passes();
        namesakes.retain(|known| known.name() == pass);
        // A pass of your own may have the name of a built-in one, and other options.
        let Some(known) = namesakes.iter().find(|known| has_option(known, option)).or(namesakes.first()) else {
            return Err(self.unknown_pass(pass));
        };
        Pass::clone(known).set(option, &value)?;
        set_in_each(&mut self.passes, pass, option, &value.to_string())?;
        Ok(self)
    }

    /// Adds rules to `simplify`. They are tried before the built-in ones.
    pub fn with_rules(mut self, rules: &[Rule]) -> Pipeline {
        self.settings.rules = self.settings.rules.with(rules);
        self
    }

    /// Describes the target to `constant-operations`.
    pub fn with_costs(mut self, costs: Costs) -> Pipeline {
        self.settings.costs = costs;
        self
    }

    /// Lets `inline` follow other [`Budgets`](crate::pass::inline::Budgets), or a [`Policy`] of your own.
    pub fn with_inlining(mut self, policy: impl Policy + 'static) -> Pipeline {
        self.settings.inlining = Arc::new(policy);
        self
    }

    /// Runs the whole verifier on each function after it is read, and after every pass.
    pub fn verifying(self, verifies: bool) -> Pipeline {
        Pipeline { verifies, ..self }
    }

    /// Makes only the rewrites that `gate` allows.
    pub fn gated(self, gate: impl Gate + Send + 'static) -> Pipeline {
        Pipeline { gate: Some(Arc::new(gate)), ..self }
    }

    /// Skips a pass, or every rewrite of a name. The name must be that of a built-in pass or rewrite, or one that
    /// this pipeline has or declares; see [`skip`](Self::skip) for others.
    pub fn disable(self, name: &str) -> Result<Pipeline> {
        let mut everything = self.clone();
        everything.passes.extend(Pass::built_in());
        let mut known: Vec<&str> = everything.all_passes().into_iter().map(Pass::name).collect();
        known.extend(everything.rewrites().iter().map(|rewrite| rewrite.name));
        known.push(UNNAMED_EDIT.name);
        if known.contains(&name) {
            return Ok(self.skip(name));
        }
        let mut error = Error::unknown_name("pass or rule", name, known);
        if let Error::UnknownName { advice, .. } = &mut error
            && self.has_own_pass()
        {
            *advice = HOW_TO_DECLARE;
        }
        Err(error)
    }

    fn has_own_pass(&self) -> bool {
        let built_in: Set<&str> = Pass::built_in().iter().map(Pass::name).collect();
        self.all_passes().iter().any(|pass| !built_in.contains(pass.name()))
    }

    /// Like [`disable`](Self::disable), for any name.
    pub fn skip(mut self, name: &str) -> Pipeline {
        self.disabled.push(name.to_owned());
        self
    }

    /// Has the pipeline been told to skip this pass or rewrite?
    pub fn is_disabled(&self, name: &str) -> bool {
        self.disabled.iter().any(|disabled| disabled == name)
    }

    /// The pipeline as a gate, unless it allows everything.
    pub(super) fn as_gate(&self) -> Option<&dyn Gate> {
        if self.gate.is_none() && self.disabled.is_empty() { None } else { Some(self) }
    }

    /// Runs its passes on one function from inside another pass. See [`Pass::run_on`].
    pub fn run_on(&self, g: &mut Edit<'_>) {
        for pass in self.passes.iter().filter(|pass| !self.is_disabled(pass.name())) {
            pass.run_on(g, &self.settings);
        }
    }
}

impl Gate for Pipeline {
    fn allows(&self, id: RewriteId, cause: Cause) -> bool {
        if self.is_disabled(cause.rule) || self.is_disabled(cause.pass) {
            return false;
        }
        self.gate.as_ref().is_none_or(|gate| gate.allows(id, cause))
    }
}

/// Its text, as a [`Catalog`](super::Catalog) reads it.
impl Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items: Vec<String> = self.passes.iter().map(Pass::to_string).collect();
        f.write_str(&items.join(","))
    }
}

/// Puts `new` so many places after the first pass called `name`, and says whether there is one.
fn insert_near(passes: &mut Vec<Pass>, name: &str, distance: usize, new: &Pass) -> bool {
    for place in 0..passes.len() {
        if passes[place].name() == name {
            passes.insert(place + distance, new.clone());
            return true;
        }
        if let Work::Repeat(group) = &mut passes[place].work
            && insert_near(group, name, distance, new)
        {
            return true;
        }
    }
    false
}

fn has_option(pass: &Pass, name: &str) -> bool {
    pass.options().iter().any(|option| option.name == name)
}

fn set_in_each(passes: &mut [Pass], name: &str, option: &str, value: &str) -> Result<()> {
    for pass in passes {
        if let Work::Repeat(group) = &mut pass.work {
            set_in_each(group, name, option, value)?;
        } else if pass.name() == name && has_option(pass, option) {
            *pass = pass.clone().set(option, value)?;
        }
    }
    Ok(())
}
