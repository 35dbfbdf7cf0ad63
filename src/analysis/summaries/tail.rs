//! Calls that must be compiled as jumps. Nothing may come between one and its Return, which returns just its results.

use crate::ir::{CallFlags, Op, View};

/// The flags of which each makes a call such a one.
pub const REQUIRED_TAIL: CallFlags = CallFlags::MUST_TAIL.union(CallFlags::GUARANTEED_TAIL);

/// Has the function a call that must be a tail call?
pub fn has_required_tail_call(g: View<'_>) -> bool {
    // Most programs have no such call at all.
    g.context().has_signature_with(REQUIRED_TAIL)
        && g.nodes_of(Op::Call).into_iter().any(|call| g.call_flags(call).intersects(REQUIRED_TAIL))
}
