//! Pipelines: lists of passes, with what they share.

use std::sync::Arc;

use super::Pass;
use crate::ir::{Gate, Rewrite};
use crate::pass::inline::{Budgets, Policy};
use crate::pass::{Costs, PIPELINES};
use crate::rules::{Rule, RuleSet};
use crate::{Error, Result};

/// What the passes of a pipeline share.
#[derive(Clone)]
pub struct Settings {
    /// The rules of `simplify`.
    pub rules: RuleSet,
    /// What operations cost on the target.
    pub costs: Costs,
    /// Which calls to inline.
    pub inlining: Arc<dyn Policy>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { rules: RuleSet::standard(), costs: Costs::default(), inlining: Arc::new(Budgets::default()) }
    }
}

/// Passes in order. Parse one from text such as `"light,gvn"`, or start from [`Pipeline::standard`].
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(super) passes: Vec<Pass>,
    pub(super) settings: Settings,
    pub(super) verifies: bool,
    pub(super) disabled: Vec<String>,
    pub(super) gate: Option<Arc<dyn Gate + Send>>,
}

impl std::str::FromStr for Pipeline {
    type Err = Error;

    /// Parses a comma-separated list of built-in passes and pipelines.
    fn from_str(list: &str) -> Result<Pipeline> {
        let (known, mut pipeline) = (Pass::built_in(), Pipeline::none());
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            if let Some((_, list)) = PIPELINES.iter().find(|row| row.0 == name) {
                pipeline.passes.extend(list.parse::<Pipeline>()?.passes);
            } else if let Some(pass) = known.iter().find(|pass| pass.name == name) {
                pipeline.passes.push(pass.clone());
            } else {
                return Err(Error::unknown_name("pass", name, known.iter().map(Pass::name).chain(Pipeline::names())));
            }
        }
        Ok(pipeline)
    }
}

impl From<Pass> for Pipeline {
    fn from(pass: Pass) -> Pipeline {
        Pipeline::none().then(pass)
    }
}

impl Pipeline {
    /// The names of the built-in pipelines.
    pub fn names() -> impl Iterator<Item = &'static str> {
        PIPELINES.iter().map(|row| row.0)
    }

    /// The pipeline `none`, which has no pass.
    pub fn none() -> Pipeline {
        Pipeline::default()
    }

    /// The pipeline `light`: locals to SSA, folding, rules, CSE, local forwarding, control flow and dead nodes.
    pub fn light() -> Pipeline {
        "light".parse().expect("the table names built-in passes")
    }

    /// The pipeline `default`: the whole optimiser.
    pub fn standard() -> Pipeline {
        "default".parse().expect("the table names built-in passes")
    }

    /// Its passes.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// Every rewrite that its rules and passes declare, each once.
    pub fn rewrites(&self) -> Vec<Rewrite> {
        let mut seen = crate::ir::Set::default();
        let of_passes = self.passes.iter().flat_map(|pass| pass.rewrites.iter().copied());
        self.settings.rules.rewrites().chain(of_passes).filter(|rewrite| seen.insert(rewrite.name)).collect()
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
        let place = self.passes.iter().position(|pass| pass.name == name);
        let place = place.ok_or_else(|| Error::unknown_name("pass", name, self.passes.iter().map(Pass::name)))?;
        self.passes.insert(place + distance, pass);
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

    /// Lets `inline` follow other [`Budgets`], or a [`Policy`] of your own.
    pub fn with_inlining(mut self, policy: impl Policy + 'static) -> Pipeline {
        self.settings.inlining = Arc::new(policy);
        self
    }

    /// Runs the verifier on each function after it is read, and after every pass.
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
        let all = Pipeline { passes: [&self.passes[..], &Pass::built_in()].concat(), ..self.clone() };
        let known: Vec<_> = all.passes.iter().map(Pass::name).chain(all.rewrites().iter().map(|r| r.name)).collect();
        if known.contains(&name) { Ok(self.skip(name)) } else { Err(Error::unknown_name("pass or rule", name, known)) }
    }

    /// Like [`disable`](Self::disable), for any name.
    pub fn skip(mut self, name: &str) -> Pipeline {
        self.disabled.push(name.to_owned());
        self
    }
}
