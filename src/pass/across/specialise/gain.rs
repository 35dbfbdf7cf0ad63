//! For which parameters a constant is worth a copy of the function.
//!
//! A parameter that is called is one: the call becomes direct, and may then be inlined. So is one that alone decides a
//! branch in a loop, or that is a divisor there. And so is a pointer that is handed on to such a parameter.

use crate::analysis::Analyses;
use crate::ir::{Arguments, Entity, Graph, Map, Node, Op, OpFlags, Program, View, ops};
use crate::pass::across::entry::parameter_nodes;

/// The most calls through which a pointer is followed.
const MOST_CALLS: usize = 3;

/// The most nodes that are looked at for one parameter.
const MOST_NODES: usize = 64;

/// The answers so far.
#[derive(Default)]
pub struct Gains(Map<Entity, Arguments>);

impl Gains {
    /// The parameters of a function for which a constant pays.
    pub fn parameters_of(&mut self, program: &Program, function: Entity) -> Arguments {
        *self.0.entry(function).or_insert_with(|| program.graph(function).map_or(Arguments::NONE, gainful_parameters))
    }
}

fn gainful_parameters(g: View<'_>) -> Arguments {
    let mut gainful = Arguments::NONE;
    if g.reason_to_skip().is_some() || g.signature().fixed.is_some() {
        return gainful;
    }
    let has_loops = g.loop_headers().next().is_some();
    let parameters = parameter_nodes(&g).unwrap_or_default();
    // All later places count as one, so they cannot be told apart.
    for (place, (param, parameter)) in g.signature().params.iter().zip(parameters).enumerate().take(Arguments::LAST) {
        let pays = match parameter {
            _ if param.by_value.is_some() => false,
            Some(parameter) if param.mode.is_pointer() => is_called(g, parameter),
            Some(parameter) => has_loops && decides_in_a_loop(&g, parameter),
            None => false,
        };
        if pays {
            gainful = gainful.with(place);
        }
    }
    gainful
}

/// A parameter that a pointer arrives as.
struct Arrival<'p> {
    g: View<'p>,
    parameter: Node,
    calls_passed: usize,
}

/// Is the pointer called, here or in a function that it is handed on to?
fn is_called(g: View<'_>, parameter: Node) -> bool {
    let mut pending = vec![Arrival { g, parameter, calls_passed: 0 }];
    let mut budget = MOST_NODES;
    while let Some(Arrival { g, parameter, calls_passed }) = pending.pop() {
        for (user, index) in g.uses(parameter) {
            // A pointer to a function is only called, compared, stored or passed. Any other is most likely read soon.
            if budget == 0 || g.op(user) == Op::Load || g.is(user, OpFlags::MOVES_POINTER) {
                return false;
            }
            budget -= 1;
            if g.op(user) != Op::Call {
                continue;
            }
            if index == ops::Call::CALLEE {
                return true;
            }
            if calls_passed < MOST_CALLS
                && let Some(callee) = g.callee(user).and_then(|callee| g.program().graph(callee))
                && let Some(&Some(parameter)) =
                    parameter_nodes(&callee).unwrap_or_default().get(index - ops::Call::ARGUMENTS)
            {
                pending.push(Arrival { g: callee, parameter, calls_passed: calls_passed + 1 });
            }
        }
    }
    false
}

/// Is a divisor or the selector of a branch in some loop computed from this parameter and constants alone?
fn decides_in_a_loop(g: &Graph, parameter: Node) -> bool {
    let mut pending = vec![parameter];
    let mut budget = MOST_NODES;
    while let Some(value) = pending.pop() {
        for user in g.users(value).take(budget) {
            budget -= 1;
            let divides = g.division(user).is_some_and(|division| division.divisor == value && g.mode(value).is_int());
            if (divides || g.is(user, OpFlags::BRANCH)) && g.loops().depth(g.block(user)) > 0 {
                return true;
            }
            if g.is(user, OpFlags::PURE) && g.inputs(user).iter().all(|&input| input == value || g.is_const(input)) {
                pending.push(user);
            }
        }
    }
    false
}
