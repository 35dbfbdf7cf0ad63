//! A pass: a named function, with what it declares about itself.

use std::sync::Arc;

use super::{Run, Settings};
use crate::Result;
use crate::ir::{Edit, Rewrite};

type FunctionWork = dyn Fn(&mut Edit<'_>, &Settings) + Send + Sync;
type ProgramWork = dyn Fn(&mut Run<'_>) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub(super) enum Work {
    Function(Arc<FunctionWork>),
    Program(Arc<ProgramWork>),
}

/// A named step of a [`Pipeline`].
#[derive(Clone)]
pub struct Pass {
    pub(super) name: &'static str,
    pub(super) summary: &'static str,
    pub(super) rewrites: &'static [Rewrite],
    pub(super) work: Work,
}

/// The [`Pass`](crate::pass::Pass) of a function that takes a `&mut Edit`, named after it.
#[macro_export]
macro_rules! pass {
    ($function:path) => {
        $crate::pass::Pass::new(stringify!($function), $function)
    };
}

impl Pass {
    /// A pass over each function.
    pub fn new(name: &'static str, work: impl Fn(&mut Edit<'_>) + Send + Sync + 'static) -> Pass {
        Pass::with_settings(name, move |g, _| work(g))
    }

    /// A pass over each function that needs the pipeline's rules or costs.
    pub fn with_settings(name: &'static str, work: impl Fn(&mut Edit<'_>, &Settings) + Send + Sync + 'static) -> Pass {
        Pass { name, summary: "", rewrites: &[], work: Work::Function(Arc::new(work)) }
    }

    /// A pass over the whole program.
    pub fn on_program(name: &'static str, work: impl Fn(&mut Run<'_>) -> Result<()> + Send + Sync + 'static) -> Pass {
        Pass { name, summary: "", rewrites: &[], work: Work::Program(Arc::new(work)) }
    }

    /// Says what the pass does and which rewrites it makes, so that [`Pipeline::disable`] knows their names.
    pub fn making(self, rewrites: &'static [Rewrite], summary: &'static str) -> Pass {
        Pass { summary, rewrites, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One sentence on what it does.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The rewrites that it has declared.
    pub fn rewrites(&self) -> &'static [Rewrite] {
        self.rewrites
    }
}

impl std::fmt::Debug for Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
