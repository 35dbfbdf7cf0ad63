//! Replacing a Call by a copy of its callee's body.

use smallvec::{SmallVec, smallvec};

use super::copier::{Body, CopiedCall, Site, copy_body};
use super::exits::{Values, join};
use super::unwinding::Pad;
use crate::analysis::Analyses;
use crate::ir::{Edit, Graph, LoopHints, Make, Mode, Node, Op, ops, proj};
use crate::transform::{Toolkit, fill_slot, redirect, slot_for, split_start_block, take_label};

/// Inlines `callee` at `call`, to which there must be no [`obstacle`](super::obstacle). It returns the copies of the
/// callee's indirect calls, which an argument may have made direct.
pub fn splice(g: &mut Edit<'_>, call: Node, callee: &Graph) -> Vec<Node> {
    let calls = splice_with_calls(g, call, callee);
    calls.iter().filter(|it| callee.callee(it.original).is_none()).map(|it| it.copy).collect()
}

/// Like [`splice`], but it returns all calls that came with the body.
pub(super) fn splice_with_calls(g: &mut Edit<'_>, call: Node, callee: &Graph) -> Vec<CopiedCall> {
    let position = g.position(call);
    g.set_position(position);
    // libFirm takes a call that only reads off the chain of memory, but the effects of its body must be on it.
    let ops::Call { memory, .. } = g.unpack(call);
    let is_off_chain = g.op(memory) == Op::NoMem || g.memory_output(call).is_none();
    g.project(call, proj::MEMORY, Mode::M);
    let pad = Pad::of(g, call);
    let landing = pad.as_ref().map(|pad| pad.node);
    let is_straight = pad.is_none() && callee.cfg().body().count() == 1;

    // A call with a pad ends its block already.
    let mut entry = g.block(call);
    if pad.is_none() && !is_straight {
        entry = g.phase("substitute", |g| split_before(g, call));
    }
    let mut body = g.phase("copy", |g| copy_body(g, callee, Site { call, entry, pad, is_straight }));
    g.set_position(position);
    g.phase("substitute", |g| {
        let values = if is_straight { body.returns.swap_remove(0).values } else { lead_back(g, call, &mut body) };
        substitute(g, call, callee, &body, &values);
        if let Some(landing) = landing.filter(|_| body.unwinds_to_pad) {
            body.frame.leave_at_pad(g, landing);
        }
        if is_off_chain {
            g.repair_memory();
        }
    });
    body.calls
}

/// Leads the ways out of the body to where the call went on, makes that the current block, and gives what the Returns
/// yield there.
fn lead_back(g: &mut Edit<'_>, call: Node, body: &mut Body) -> Values {
    let Some(pad) = body.pad.take() else {
        let rest = g.block(call);
        return join(g.in_block(rest), rest, &body.returns);
    };
    let rest = g.new_block(&[]);
    let values = join(g, rest, &body.returns);
    let jump = g.new_jump(rest);
    g.replace_proj(call, proj::NORMAL, jump);
    pad.finish(g);
    g.in_block(rest);
    values
}

/// Leaves the callee's frame in the current block, gives the users of the call what was returned, and drops the call.
fn substitute(g: &mut Edit<'_>, call: Node, callee: &Graph, body: &Body, returned: &[Node]) {
    let Some((&(mut memory), results)) = returned.split_first() else {
        return g.fail(call, "an inlined function has a path to a Return");
    };
    let mut results = Values::from(results);
    for (result, declared) in results.iter_mut().zip(&callee.signature().results) {
        // The object may lie in the callee's frame, so the caller gets its copy before that ends.
        if let Some(layout) = declared.by_value {
            let slot = slot_for(g, layout);
            memory = fill_slot(g, memory, slot, *result, Some(layout));
            *result = g.slot_address(slot);
        }
    }
    memory = body.frame.leave(g, memory);

    let tuples: Values = g.users(call).filter(|&user| g.proj_number(user) == Some(proj::RESULT)).collect();
    for tuple in tuples {
        for (&result, number) in results.iter().zip(0..) {
            g.replace_proj(tuple, number, result);
        }
        g.drop_node(tuple);
    }
    g.replace_proj(call, proj::MEMORY, memory);
    // libFirm keeps the calls alive that might not return.
    redirect(g, call, memory, |g, user, _| user == g.end());
    g.drop_node(call);
}

/// Splits the block of `call`, and gives the new upper half, which has no way on yet. That gets the predecessors, the
/// Phis and what the call needs. The old block keeps the rest, so a block with many calls is gone through only once.
fn split_before(g: &mut Edit<'_>, call: Node) -> Node {
    let lower = if g.block(call) == g.start_block() { split_start_block(g) } else { g.block(call) };
    let edges = SmallVec::<[Node; 8]>::from(g.inputs(lower));
    let label = take_label(g, lower);
    let upper = g.create(Op::Block, Mode::BB, &edges, label);
    for index in (0..edges.len()).rev() {
        g.swap_remove_input(lower, index);
    }
    let hints = g.loop_hints(lower);
    g.set_loop_hints(upper, hints);
    g.set_loop_hints(lower, LoopHints::default());
    // A loop stays alive through its header. libFirm also keeps a block that has no way on.
    if g.is_loop_header(lower) && g.terminator(lower).is_some() {
        redirect(g, lower, upper, |_, _, _| true);
    }
    let phis: SmallVec<[Node; 8]> = g.phis(lower).collect();
    for phi in phis {
        g.move_keeping_promises(phi, upper);
    }
    move_operands(g, call, upper);
    upper
}

/// Moves all that `call` needs of its own block to `upper`. Operands move before their users, which keeps them in order.
fn move_operands(g: &mut Edit<'_>, call: Node, upper: Node) {
    let lower = g.block(call);
    // Each node, with the number of its operands that have been seen to.
    let mut stack: SmallVec<[(Node, usize); 16]> = smallvec![(call, 0)];
    while let Some((n, done)) = stack.pop() {
        match g.inputs(n).get(done) {
            Some(&input) => {
                stack.push((n, done + 1));
                if g.block(input) == lower {
                    stack.push((g.producer(input), 0));
                }
            }
            None if n != call => g.move_keeping_promises(n, upper),
            None => {}
        }
    }
}
