//! Choosing entities by the linker's or the author's name, with wildcards.

use std::sync::Arc;

use wildmatch::WildMatch;

use crate::ir::Name;
use crate::stats::{FunctionFilter, bare_name, demangle};
use crate::{Error, Result};

#[derive(Clone)]
struct Glob {
    text: String,
    pattern: WildMatch,
}

impl Glob {
    /// A C++ function is also known by its name without its parameters and its result.
    fn matches(&self, name: &str) -> bool {
        if self.matches_as_spelt(name) {
            return true;
        }
        let Some(demangled) = demangle(name) else { return false };
        self.matches_as_spelt(&demangled) || bare_name(name).is_some_and(|bare| self.matches_as_spelt(&bare))
    }

    fn matches_as_spelt(&self, name: &str) -> bool {
        self.text == name || self.pattern.matches(name)
    }
}

/// The names that the globs of an option such as `--function` choose.
#[derive(Clone)]
pub struct Choice {
    globs: Vec<Glob>,
}

impl Choice {
    pub fn new(globs: &[String]) -> Choice {
        Choice { globs: globs.iter().map(|text| Glob { text: text.clone(), pattern: WildMatch::new(text) }).collect() }
    }

    pub fn is_given(&self) -> bool {
        !self.globs.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.globs.iter().any(|glob| glob.matches(name))
    }

    /// The filter for observers; without any glob, it takes all.
    pub fn filter(&self) -> FunctionFilter {
        let choice = self.clone();
        Arc::new(move |name: &Name| !choice.is_given() || choice.has(&name.to_string()))
    }

    /// Fails, with a suggestion, if one of the globs matches none of the names. `what` says what those are.
    pub fn check(&self, what: &'static str, names: impl Iterator<Item = String>) -> Result<()> {
        if !self.is_given() {
            return Ok(());
        }
        let names: Vec<String> = names.collect();
        for glob in &self.globs {
            if !names.iter().any(|name| glob.matches(name)) {
                let known = names.into_iter().map(|name| demangle(&name).unwrap_or(name));
                return Err(Error::unknown_name(what, &glob.text, known));
            }
        }
        Ok(())
    }
}
