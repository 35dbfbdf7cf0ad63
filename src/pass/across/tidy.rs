//! Folding what a pass across functions has made constant, so that the next such pass and the inliner see the outcome.

use crate::ir::Edit;
use crate::pass::{Settings, control_flow, memory, simplify};

/// Runs the passes that constants give work to.
pub fn tidy(g: &mut Edit<'_>, settings: &Settings) {
    g.run_inner_pass("forward", memory::forward);
    g.run_inner_pass("simplify", |g| simplify::run(g, &settings.rules));
    g.run_inner_pass("control-flow", control_flow::run);
}
