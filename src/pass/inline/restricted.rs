//! Using `restrict` before it is lost.
//!
//! That a parameter aliases nothing is a promise about one call. The copy of the body in a caller has no parameters, so
//! the loops of such a function are improved while it still has its own.

use super::choice::Inliner;
use crate::ir::{CallFlags, Edit, Graph, Op, ValueFlags};

/// A function with more nodes is rarely inlined.
const MOST_NODES: usize = 600;

pub(super) fn use_promises(g: &mut Edit<'_>, inliner: &Inliner<'_>) {
    let may_be_inlined = inliner.functions[g.entity()].uses > 0
        && g.node_count() <= MOST_NODES
        && !g.signature().flags.contains(CallFlags::NO_INLINE);
    if may_be_inlined && has_restricted_loop(g) {
        for pass in inliner.loop_passes {
            pass.run_on(g, inliner.settings);
        }
    }
}

/// Has the function a loop, a Store, and a parameter that aliases nothing?
fn has_restricted_loop(g: &Graph) -> bool {
    let params = &g.signature().params;
    params.iter().any(|param| param.facts.has(ValueFlags::NO_ALIAS))
        && g.has_loops()
        && !g.nodes_of(Op::Store).is_empty()
}
