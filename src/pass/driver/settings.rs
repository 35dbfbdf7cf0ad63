//! What a pass is told: the settings that a pipeline shares, and the pass's own options.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use crate::pass::Costs;
use crate::pass::inline::{Budgets, Policy};
use crate::rules::RuleSet;
use crate::{Error, Result};

/// What the passes of a pipeline share, and the options of the one that runs.
#[derive(Clone)]
pub struct Settings {
    /// The rules of `simplify`.
    pub rules: RuleSet,
    /// What operations cost on the target.
    pub costs: Costs,
    /// Which calls to inline.
    pub inlining: Arc<dyn Policy>,
    pub(super) options: Vec<PassOption>,
    /// The pass that runs keeps promises.
    pub(super) keeps_promises: bool,
    /// What it leaves is mended and checked.
    pub(super) is_checked: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            rules: RuleSet::standard(),
            costs: Costs::default(),
            inlining: Arc::new(Budgets::default()),
            options: Vec::new(),
            keeps_promises: false,
            is_checked: true,
        }
    }
}

impl Settings {
    /// The value of an option of the running pass.
    ///
    /// # Panics
    ///
    /// If the pass has not declared it with [`Pass::option`](super::Pass::option), or with a value that is no `T`.
    #[track_caller]
    pub fn option<T: FromStr>(&self, name: &str) -> T {
        let Some(option) = self.options.iter().find(|option| option.name == name) else {
            panic!("the pass has no option `{name}`; declare it with `Pass::option`");
        };
        match option.value.parse() {
            Ok(value) => value,
            Err(_) => panic!("the option `{name}` is `{}`, which is no {}", option.value, std::any::type_name::<T>()),
        }
    }
}

/// An option that a pass has declared, with its value.
#[derive(Clone, Debug)]
pub struct PassOption {
    /// Its name.
    pub name: &'static str,
    /// One sentence on what it does.
    pub summary: &'static str,
    /// Its value unless it is set.
    pub default: String,
    value: String,
    /// Says why a text is no value of the option's type.
    complain: fn(&str) -> Option<String>,
}

impl PassOption {
    pub(super) fn new<T>(name: &'static str, default: T, summary: &'static str) -> PassOption
    where
        T: Display + FromStr<Err: Display>,
    {
        let complain = |text: &str| Some(text.parse::<T>().err()?.to_string());
        PassOption { name, summary, default: default.to_string(), value: default.to_string(), complain }
    }

    /// Its value, as text.
    pub fn value(&self) -> &str {
        &self.value
    }

    pub(super) fn set(&mut self, value: &str) -> Result<()> {
        if let Some(complaint) = (self.complain)(value) {
            return Err(Error::Misuse(format!("`{value}` is no value for the option `{}`: {complaint}", self.name)));
        }
        self.value = value.to_owned();
        Ok(())
    }
}
