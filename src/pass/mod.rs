//! The pipeline driver, and the built-in passes.
//!
//! A pass is a function of an [`Edit`]. The driver times it, counts what it does, drops what it leaves unreachable,
//! and verifies the result on request. The built-in passes use nothing that yours cannot.

mod bisect;
mod bytes;
mod constant_operations;
mod control_flow;
mod dead_nodes;
mod divmod;
mod driver;
mod gvn;
pub mod inline;
mod lower;
mod memory;
mod pipeline;
mod place;
mod reassociate;
mod scalars;
mod simplify;
mod strength;
mod surgery;
mod tail_recursion;
mod unused;

use std::sync::Arc;

pub use bisect::{Culprit, Finding, bisect};
pub use constant_operations::Costs;
pub use driver::{Outcome, Run};
pub use pipeline::{Pipeline, Settings};

use crate::Result;
use crate::ir::{Edit, Rewrite};

type FunctionWork = dyn Fn(&mut Edit<'_>, &Settings) + Send + Sync;
type ProgramWork = dyn Fn(&mut Run<'_>) -> Result<()> + Send + Sync;

#[derive(Clone)]
enum Work {
    Function(Arc<FunctionWork>),
    Program(Arc<ProgramWork>),
}

/// A named step of a [`Pipeline`].
#[derive(Clone)]
pub struct Pass {
    name: &'static str,
    summary: &'static str,
    rewrites: &'static [Rewrite],
    work: Work,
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

    /// Every built-in pass.
    pub fn built_in() -> Vec<Pass> {
        vec![
            scalars::pass(),
            simplify::pass(),
            control_flow::pass(),
            memory::local_pass(),
            dead_nodes::pass(),
            tail_recursion::pass(),
            inline::pass(),
            unused::pass(),
            lower::pass(),
            reassociate::pass(),
            gvn::pass(),
            memory::global_pass(),
            strength::pass(),
            divmod::pass(),
            constant_operations::pass(),
            place::pass(),
        ]
    }
}

impl std::fmt::Debug for Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
