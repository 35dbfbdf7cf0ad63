//! A function's calls of itself whose results it returns at once become jumps back to its start.
//!
//! All activations then share one frame and one entry. So nothing may be able to tell them apart.

use crate::ir::{CallFlags, Edit, Fact, Graph, Mode, Node, Op, View, ops, proj};
use crate::pass::Pass;
use crate::rewrites;
use crate::transform::{redirect, split_start_block, through_phi};

rewrites! { ALL:
    TO_LOOP "tail-recursion-to-loop" Other "A function's tail calls of itself become a loop.";
}

pub(super) fn pass() -> Pass {
    Pass::new("tail-recursion", run).making(ALL, "Turns a function's tail calls of itself into a loop.")
}

/// A call, and the edge by which its block leaves: a Return, or a Jmp to a block that only returns.
#[derive(Clone, Copy)]
struct TailCall {
    call: Node,
    edge: Node,
}

fn run(g: &mut Edit<'_>) {
    let mut sites = Vec::new();
    for site in tail_calls(g) {
        if g.view().call_flags(site.call).intersects(CallFlags::NO_TAIL | CallFlags::OBSERVED_ENTRY) {
            g.decline(site.call, "must-stay-a-call");
        } else {
            sites.push(site);
        }
    }
    let Some(first) = sites.first() else { return };
    if let Some(reason) = obstacle(g.view()) {
        for site in sites {
            g.decline(site.call, reason);
        }
        return;
    }
    g.rewrite(TO_LOOP, first.call, |g| make_loop(g, &sites));
}

/// Why each call of this function needs an activation of its own.
fn obstacle(g: View<'_>) -> Option<&'static str> {
    let signature = g.signature();
    let passes_objects = signature.params.iter().chain(&signature.results).any(|param| param.by_value.is_some());
    if g.program()[g.entity()].is_interposable() {
        // The call may reach another definition.
        Some("interposable")
    } else if signature.fixed.is_some() || passes_objects {
        Some("variadic-or-by-value")
    } else if g.calls_returns_twice() {
        Some("returns-twice")
    } else if g.proj(g.start(), proj::FRAME).is_some() || !g.nodes_of(Op::Alloc).is_empty() {
        // An argument may point into the frame of the activation before.
        Some("has-frame")
    } else if g.has_observable_activations() {
        Some("observable-activations")
    } else {
        None
    }
}

fn tail_calls(g: &Edit<'_>) -> Vec<TailCall> {
    let mut sites = Vec::new();
    for &exit in g.inputs(g.end_block()) {
        if g.op(exit) != Op::Return {
            continue;
        }
        sites.extend(tail_call_before(g, exit, exit, |value| value));
        let block = g.block(exit);
        let only_returns = g.members(block).all(|n| n == exit || g.op(n) == Op::Phi);
        for (index, &edge) in g.inputs(block).iter().enumerate() {
            if only_returns && g.op(edge) == Op::Jmp {
                sites.extend(tail_call_before(g, exit, edge, |value| through_phi(g, value, block, index)));
            }
        }
    }
    sites
}

/// The tail call just before `edge`, which is or leads to the Return `exit`. `on_edge` says what an operand of that
/// Return is on this edge.
fn tail_call_before(g: &Graph, exit: Node, edge: Node, on_edge: impl Fn(Node) -> Node) -> Option<TailCall> {
    let ops::Return { memory, results } = g.unpack(exit);
    let memory = on_edge(memory);
    let call = g.producer(memory);
    if g.callee(call) != Some(g.entity()) || g.block(call) != g.block(edge) || g.only_user(memory).is_none() {
        return None;
    }
    if !g.signature().accepts(g.call_signature(call)?) {
        return None;
    }
    for (index, &returned) in results.iter().enumerate() {
        let result = g.call_result(call, index as u32)?;
        if result != on_edge(returned) || g.only_user(result).is_none() {
            return None;
        }
    }
    Some(TailCall { call, edge })
}

/// Memory or an argument, which the loop carries from round to round.
struct Carried {
    value: Node,
    /// The operand of a Call that it becomes in the next round.
    operand: usize,
}

/// What the function gets from Start.
fn entry_values(g: &Graph) -> Vec<Carried> {
    let mut carried = Vec::new();
    for value in g.users(g.start()).flat_map(|tuple| g.users(tuple)) {
        if let Some(index) = g.parameter(value) {
            carried.push(Carried { value, operand: ops::Call::ARGUMENTS + index as usize });
        }
    }
    for value in g.users(g.start()) {
        if g.mode(value) == Mode::M {
            carried.push(Carried { value, operand: ops::Call::MEMORY });
        }
    }
    carried
}

fn make_loop(g: &mut Edit<'_>, sites: &[TailCall]) {
    let header = split_start_block(g);
    let mut phis = Vec::new();
    for Carried { value, operand } in entry_values(g) {
        let phi = g.new_phi(header, g.mode(value), &[value]);
        redirect(g, value, phi, |_, user, _| user != phi);
        if g.mode(phi) == Mode::M {
            g.keep_alive(phi);
        }
        phis.push(Carried { value: phi, operand });
    }
    g.keep_alive(header);

    for &TailCall { call, edge } in sites {
        g.announce(Fact::TailRecursionRemoved(call));
        if let Some((block, index)) = g.target(edge) {
            g.remove_predecessor(block, index);
        }
        g.drop_node(edge);
        let jump = g.new_jump(g.block(call));
        g.push_input(header, jump);
        for phi in &phis {
            g.push_input(phi.value, g.input(call, phi.operand));
        }
    }
    g.drop_unreachable();
}
