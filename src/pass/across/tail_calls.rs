//! Marking the calls after which a function has no further effect, so that the back end may turn them into jumps.
//!
//! The mark is only a hint. The back end checks that the result is returned as it is, and the writer leaves the mark
//! out wherever the callee could reach the caller's frame.

use crate::analysis::REQUIRED_TAIL;
use crate::ir::{Attr, CallFlags, Edit, Graph, Node, Op, Signature, ops};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    MARK "mark-tail-call" Other "A function's last call is allowed to become a jump.";
}

/// A call with one of these flags is marked already, or must keep its caller's frame.
const SETTLED: CallFlags = CallFlags::MAY_TAIL
    .union(REQUIRED_TAIL)
    .union(CallFlags::NO_TAIL)
    .union(CallFlags::RETURNS_TWICE)
    .union(CallFlags::INSPECTS_STACK)
    .union(CallFlags::OBSERVED_ENTRY);

pub(super) fn pass() -> Pass {
    Pass::new("tail-calls", run).making(ALL, "Allows the back end to turn a function's last calls into jumps.")
}

fn run(g: &mut Edit<'_>) {
    if g.frame_users().next().is_some()
        || g.signature().flags.intersects(CallFlags::NO_TAIL | CallFlags::OBSERVED_ENTRY)
    {
        return;
    }
    for call in last_calls(g) {
        if g.has_control_projs(call) || g.view().call_flags(call).intersects(SETTLED) {
            continue;
        }
        let ops::Call { signature, .. } = g.unpack(call);
        let old = &g.context()[signature];
        let marked = g.context().signature(&Signature { flags: old.flags | CallFlags::MAY_TAIL, ..old.clone() });
        g.rewrite(MARK, call, |g| g.set_attr(call, Attr::Call(marked)));
    }
}

/// The Calls whose memory goes to a Return and nowhere else, perhaps through Phis.
fn last_calls(g: &Graph) -> Vec<Node> {
    let returns = g.inputs(g.end_block()).iter().filter(|&&exit| g.op(exit) == Op::Return);
    let mut pending: Vec<Node> = returns.filter_map(|&exit| g.memory_input(exit)).collect();
    let mut calls = Vec::new();
    // With one user each, these memories form trees, so none comes twice.
    while let Some(memory) = pending.pop() {
        if g.only_user(memory).is_none() {
            continue;
        }
        if let Some(ops::Phi { values }) = g.parts(memory) {
            pending.extend_from_slice(values);
        } else if g.op(g.producer(memory)) == Op::Call {
            calls.push(g.producer(memory));
        }
    }
    calls
}
