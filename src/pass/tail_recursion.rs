//! A function's calls of itself whose results it returns at once become jumps back to its start.

use super::Pass;
use crate::ir::{Edit, Fact, Mode, Node, Op, proj};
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
    for &exit in g.inputs(g.end_block()).iter().filter(|&&exit| g.op(exit) == Op::Return) {
        let block = g.block(exit);
        sites.extend(tail_call(g, exit, exit, |value| value));
        if g.members(block).all(|n| n == exit || g.op(n) == Op::Phi) {
            let jumps = g.inputs(block).iter().enumerate().filter(|&(_, &edge)| g.op(edge) == Op::Jmp);
            sites
                .extend(jumps.filter_map(|(index, &edge)| {
                    tail_call(g, exit, edge, |value| through_phi(g, value, block, index))
                }));
        }
    }
    let Some(first) = sites.first() else { return };
    let signature = g.signature();
    let has_frame = g.proj(g.start(), proj::FRAME).is_some() || !g.nodes_of(Op::Alloc).is_empty();
    let reason = if g.program()[g.entity()].linkage.is_interposable() {
        "interposable"
    } else if signature.fixed.is_some()
        || signature.params.iter().chain(&signature.results).any(|p| p.by_value.is_some())
    {
        "variadic-or-by-value"
    } else if has_frame {
        "has-frame"
    } else {
        g.rewrite(TO_LOOP, first.call, |g| make_loop(g, &sites));
        return;
    };
    sites.iter().for_each(|site| g.decline(site.call, reason));
}

/// The tail call before `edge`. `on_edge` says what an operand of `exit` is there.
fn tail_call(g: &Edit<'_>, exit: Node, edge: Node, on_edge: impl Fn(Node) -> Node) -> Option<TailCall> {
    let memory = on_edge(g.input(exit, 0));
    let call = g.producer(memory);
    let is_result = |(&value, index): (&Node, u32)| {
        g.call_result(call, index).is_some_and(|result| result == on_edge(value) && g.only_user(result).is_some())
    };
    (g.callee(call) == Some(g.entity())
        && g.block(call) == g.block(edge)
        && g.only_user(memory).is_some()
        && g.signature().accepts(g.call_signature(call)?)
        && g.inputs(exit)[1..].iter().zip(0..).all(is_result))
    .then_some(TailCall { call, edge })
}

fn make_loop(g: &mut Edit<'_>, sites: &[TailCall]) {
    let header = split_start_block(g);
    // What Start yields, each with the operand of a Call that it gets on the way round.
    let arguments =
        g.users(g.start()).flat_map(|tuple| g.users(tuple)).filter_map(|n| Some((n, g.parameter(n)? as usize + 2)));
    let memories = g.users(g.start()).filter(|&n| g.mode(n) == Mode::M).map(|n| (n, 0));
    let mut phis: Vec<(Node, usize)> = arguments.chain(memories).collect();
    for (value, operand) in &mut phis {
        let phi = g.new_phi(header, g.mode(*value), &[*value]);
        redirect(g, *value, phi, |_, user, _| user != phi);
        if *operand == 0 {
            g.keep_alive(phi);
        }
        *value = phi;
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
        phis.iter().for_each(|&(phi, operand)| g.push_input(phi, g.input(call, operand)));
    }
    g.drop_unreachable();
}
