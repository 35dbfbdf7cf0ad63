//! For which parameters a constant is worth a copy of the function.
//!
//! Two uses gain much from a constant. A call becomes direct, and may then be inlined; and a division becomes a
//! multiplication. Such a use counts if it is repeated, by a loop or by recursion. It may lie in a function that the
//! parameter is handed on to. A branch does not count, since unswitching takes that out of its loop for any caller.

use crate::analysis::Analyses;
use crate::ir::{Entity, Graph, Map, Node, Op, OpFlags, Program, View, ops};
use crate::pass::across::entry::parameter_nodes;

/// The most calls through which a parameter is followed.
const MOST_CALLS: usize = 3;

/// The most uses that are looked at for one parameter.
const MOST_USES: usize = 64;

/// The answers so far.
#[derive(Default)]
pub struct Gains(Map<(Entity, usize), bool>);

impl Gains {
    /// Does it pay to know the parameter at this place of a function?
    pub fn pays(&mut self, program: &Program, function: Entity, place: usize) -> bool {
        *self
            .0
            .entry((function, place))
            .or_insert_with(|| Arrival::at(program, function, place).is_some_and(has_costly_use))
    }
}

/// A node that has the value of the parameter, in its own function or in another.
#[derive(Clone, Copy)]
struct Arrival<'p> {
    g: View<'p>,
    value: Node,
    calls_passed: usize,
    /// This function may run many times for one call of the first.
    is_repeated: bool,
}

impl<'p> Arrival<'p> {
    fn at(program: &'p Program, function: Entity, place: usize) -> Option<Arrival<'p>> {
        let g = program.graph(function).filter(|g| g.reason_to_skip().is_none() && g.signature().fixed.is_none())?;
        let value = parameter_nodes(&g)?.get(place).copied().flatten()?;
        if g.signature().params[place].by_value.is_some() {
            return None;
        }
        let is_recursive = g.users(value).take(MOST_USES).any(|user| g.callee(user) == Some(function));
        Some(Arrival { g, value, calls_passed: 0, is_repeated: is_recursive })
    }

    fn repeats(&self, user: Node) -> bool {
        let g = self.g;
        self.is_repeated || g.has_loops() && g.loops().depth(g.block(user)) > 0
    }
}

fn has_costly_use(first: Arrival<'_>) -> bool {
    let mut pending = vec![first];
    let mut budget = MOST_USES;
    while let Some(here) = pending.pop() {
        let g = here.g;
        for (user, index) in g.uses(here.value) {
            // A pointer that is read through points to no function.
            if budget == 0 || g.op(user) == Op::Load || g.mode(user).is_pointer() && g.is(user, OpFlags::MOVES_POINTER)
            {
                return false;
            }
            budget -= 1;
            if is_costly(&g, user, index) {
                if here.repeats(user) {
                    return true;
                }
            } else if g.op(user) == Op::Conv {
                pending.push(Arrival { value: user, ..here });
            } else if let Some(callee) = g.callee(user).filter(|&callee| callee != g.entity())
                && here.calls_passed < MOST_CALLS
                && let Some(there) = Arrival::at(g.program(), callee, index - ops::Call::ARGUMENTS)
            {
                let is_repeated = there.is_repeated || here.repeats(user);
                pending.push(Arrival { calls_passed: here.calls_passed + 1, is_repeated, ..there });
            }
        }
    }
    false
}

/// Is operand `index` of `user` a callee, or the divisor of an integer?
fn is_costly(g: &Graph, user: Node, index: usize) -> bool {
    match g.division(user) {
        Some(division) => index == ops::Division::DIVISOR && g.mode(division.divisor).is_int(),
        None => g.op(user) == Op::Call && index == ops::Call::CALLEE,
    }
}
