//! A function's calls of itself whose results it returns at once become jumps back to its start.
//!
//! A call may also be followed by an associative and commutative operation on integers, as in `n * factorial(n - 1)`.
//! The loop then gathers the other operands in an accumulator, which is applied to whatever is returned in the end.
//!
//! All activations then share one frame and one entry. So nothing may be able to tell them apart.

use crate::analysis::has_required_tail_call;
use crate::ir::{Attr, CallFlags, Edit, Fact, Graph, Make, Mode, Node, Op, OpFlags, View, ops, proj};
use crate::pass::Pass;
use crate::rewrites;
use crate::transform::{redirect, remove_edge, split_start_block, through_phi};

rewrites! { ALL:
    TO_LOOP "tail-recursion-to-loop" Other "A function's tail calls of itself become a loop.";
    ACCUMULATE "recursion-to-accumulator" Other "So do calls whose result is only added to, multiplied or the like.";
}

/// The most operations between a call and its Return.
const MOST_OPERATIONS: usize = 8;

pub(super) fn pass() -> Pass {
    Pass::new("tail-recursion", run).making(ALL, "Turns a function's tail calls of itself into a loop.")
}

/// A call, and the edge by which its block leaves: a Return, or a Jmp to a block that only returns.
struct TailCall {
    call: Node,
    edge: Node,
    /// What is done to the result before it is returned.
    pending: Option<Pending>,
}

/// One operation, applied to the result of a call and each of some other values.
struct Pending {
    op: Op,
    steps: Vec<Step>,
}

/// A node of that operation, and the place of its other value. That is read late, since a Phi may replace it.
struct Step {
    node: Node,
    other: usize,
}

fn run(g: &mut Edit<'_>) {
    let mut sites = Vec::new();
    let mut accumulation = None;
    for site in tail_calls(g) {
        if g.view().call_flags(site.call).intersects(CallFlags::NO_TAIL | CallFlags::OBSERVED_ENTRY) {
            g.decline(site.call, "must-stay-a-call");
        } else if site.pending.is_some() && has_required_tail_call(g.view()) {
            g.decline(site.call, "musttail");
        } else if site.pending.as_ref().is_some_and(|pending| *accumulation.get_or_insert(pending.op) != pending.op) {
            g.decline(site.call, "another-accumulation");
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
    let rewrite = if accumulation.is_some() { ACCUMULATE } else { TO_LOOP };
    g.rewrite(rewrite, first.call, |g| make_loop(g, &sites, accumulation));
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
    let mut pending = None;
    for (index, &returned) in results.iter().enumerate() {
        let result = g.call_result(call, index as u32)?;
        let returned = on_edge(returned);
        g.only_user(returned)?;
        if result != returned {
            pending = Some(operations_between(g, result, returned).filter(|_| results.len() == 1)?);
        }
    }
    Some(TailCall { call, edge, pending })
}

/// How `returned` is computed from `result`, if that is by one associative op, and nothing else needs any of the steps.
///
/// The other operands then depend neither on the result nor on the memory after the call, which has one user too.
fn operations_between(g: &Graph, result: Node, returned: Node) -> Option<Pending> {
    let op = g.op(returned);
    if !g.mode(returned).is_int() || !op.is(OpFlags::ASSOCIATIVE) || !op.is(OpFlags::COMMUTATIVE) {
        return None;
    }
    let mut steps = Vec::new();
    let mut value = result;
    while value != returned {
        let user = g.only_user(value).filter(|&user| g.op(user) == op && g.block(user) == g.block(result))?;
        let ops::Binary { left, .. } = g.unpack(user);
        steps.push(Step { node: user, other: if left == value { ops::Binary::RIGHT } else { ops::Binary::LEFT } });
        if steps.len() > MOST_OPERATIONS {
            return None;
        }
        value = user;
    }
    Some(Pending { op, steps })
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
    for (value, index) in g.parameters() {
        carried.push(Carried { value, operand: ops::Call::ARGUMENTS + index });
    }
    for value in g.users(g.start()) {
        if g.mode(value) == Mode::M {
            carried.push(Carried { value, operand: ops::Call::MEMORY });
        }
    }
    carried
}

fn make_loop(g: &mut Edit<'_>, sites: &[TailCall], accumulation: Option<Op>) {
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

    let accumulator = accumulation.map(|op| Accumulator::new(g, header, op));
    for &TailCall { call, edge, ref pending } in sites {
        if let Some(accumulator) = accumulator {
            accumulator.go_round(g.at(call), pending.as_ref());
        }
        g.announce(Fact::TailRecursionRemoved(call));
        remove_edge(g, edge);
        let jump = g.new_jump(g.block(call));
        g.push_input(header, jump);
        for phi in &phis {
            g.push_input(phi.value, g.input(call, phi.operand));
        }
    }
    if let Some(accumulator) = accumulator {
        accumulator.apply_to_returns(g);
    }
    g.drop_unreachable();
}

/// What the rounds so far would still have done to the result.
#[derive(Clone, Copy)]
struct Accumulator {
    op: Op,
    phi: Node,
}

impl Accumulator {
    fn new(g: &mut Edit<'_>, header: Node, op: Op) -> Accumulator {
        let mode = g.signature().results[0].mode;
        let neutral = match op {
            Op::Mul => g.int(mode, 1),
            Op::And => g.int(mode, -1),
            _ => g.int(mode, 0),
        };
        Accumulator { op, phi: g.new_phi(header, mode, &[neutral]) }
    }

    fn combine(self, g: &mut Edit<'_>, left: Node, right: Node) -> Node {
        g.make(self.op, g.mode(self.phi), &[left, right], Attr::None)
    }

    /// Gives the Phi its operand for one more jump back.
    fn go_round(self, g: &mut Edit<'_>, pending: Option<&Pending>) {
        let mut value = self.phi;
        for step in pending.iter().flat_map(|pending| &pending.steps) {
            value = self.combine(g, value, g.input(step.node, step.other));
        }
        g.push_input(self.phi, value);
    }

    fn apply_to_returns(self, g: &mut Edit<'_>) {
        for exit in g.inputs(g.end_block()).to_vec() {
            if let Some(ops::Return { results: &[result], .. }) = g.parts(exit) {
                let total = self.combine(g.at(exit), self.phi, result);
                g.set_input(exit, ops::Return::RESULTS, total);
            }
        }
    }
}
