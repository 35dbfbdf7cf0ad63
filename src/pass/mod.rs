//! The pipeline driver, and the built-in passes.
//!
//! A pass is a function of an [`Edit`](crate::ir::Edit). The driver times it, counts what it does, drops what it
//! leaves unreachable, and verifies the result on request. The built-in passes use nothing that yours cannot.

mod across;
mod cheap;
mod constant_operations;
mod control_flow;
mod dead_nodes;
mod divmod;
mod driver;
mod facts;
mod gvn;
mod heat;
mod inductions;
pub mod inline;
mod loops;
mod lower;
mod memory;
mod place;
mod reassociate;
mod scalars;
mod simplify;
mod tail_recursion;

pub use constant_operations::Costs;
pub use driver::*;

/// The named pipelines.
const PIPELINES: [(&str, &str); 3] = [
    ("none", ""),
    ("light", "scalars,forward,simplify,control-flow(implied=false),dead-nodes(quick=true)"),
    ("default", DEFAULT),
];

const DEFAULT: &str = concat!(
    // Each function on its own, as it is read. Lowering comes before the compaction, which closes its gaps.
    "scalars,simplify,forward(quick=true),lower,control-flow(implied=false),dead-nodes(quick=true),tail-recursion,",
    // Across functions.
    "constant-variables,constant-arguments,specialise,inline,unused-functions,",
    "constant-arguments,parameters,constant-variables,effects,",
    // What inlining has brought together.
    "calls,scalars,constant-operations(only-shifts=true),simplify,load-store(quick=true),simplify,propagate(quick=true),control-flow,",
    // Loops lose what does not change in them, and then what their counters decide.
    "rotate,loop-memory,simplify,invariants,widen,counters,simplify,idioms,exit-values,empty-loops,",
    "unroll-fully,unswitch,",
    // What the copies of loops have in common.
    "simplify,control-flow(implied=false),scalars,gvn(quick=true),load-store(only-changes=true,quick=true),calls,narrow(quick=true),",
    // The shape that a back end wants.
    "simplify,reassociate,invariants,unroll-partly,simplify,control-flow(implied=false),merge-tests,dead-nodes(quick=true),",
    "strength-reduce,divmod,place(quick=true),tail-calls,switch-tables,unused-functions",
);

impl Pass {
    /// Every built-in pass.
    pub fn built_in() -> Vec<Pass> {
        let mut passes = vec![scalars::pass(), simplify::pass(), control_flow::pass(), dead_nodes::pass()];
        passes.extend(memory::passes());
        passes.extend(facts::passes());
        passes.extend([tail_recursion::pass(), inline::pass()]);
        passes.extend(across::passes());
        passes.extend([lower::pass(), reassociate::pass(), gvn::pass()]);
        passes.extend(loops::passes());
        passes.extend(inductions::passes());
        passes.extend([divmod::pass(), constant_operations::pass(), place::pass()]);
        // The tests verify after each of these, so a user's run need not.
        passes
            .into_iter()
            .map(|pass| pass.unchecked().self_contained().adding_no_effects().keeping_promises())
            .collect()
    }
}
