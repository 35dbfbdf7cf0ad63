//! Folding what a pass across functions has made constant, so that the next such pass and the inliner see the outcome.

use crate::ir::{Edit, Graph};
use crate::pass::{Settings, control_flow, memory, simplify};

/// A function with more nodes is not inlined for being small, so its clean-up can wait for the passes that follow.
const MOST_NODES: usize = 500;

/// Does it pay to tidy this function now?
pub fn is_worth_tidying(g: &Graph) -> bool {
    g.node_count() <= MOST_NODES
}

/// Runs the passes that constants give work to.
pub fn tidy(g: &mut Edit<'_>, settings: &Settings) {
    g.run_inner_pass("forward", memory::forward);
    g.run_inner_pass("simplify", |g| simplify::run(g, &settings.rules));
    g.run_inner_pass("control-flow", control_flow::run);
}
