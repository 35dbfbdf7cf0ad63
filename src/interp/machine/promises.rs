//! Checking promises. The registers still hold the operands of a node, so that needs no state of its own.

use super::state::Machine;
use crate::analysis::Pointer;
use crate::interp::memory::Memory;
use crate::interp::plan::{Plan, Registers};
use crate::interp::stop::Stop;
use crate::ir::ops::{self, Binary, Division, Shift};
use crate::ir::{Attr, Builtin, Mode, Node, Op, Promises, Value, ValueFacts, ValueFlags, divide, evaluate, proj};

impl<'p> Machine<'p> {
    /// Stops if `n`, which the innermost call has computed, breaks a promise.
    pub(super) fn check_promises(&mut self, memory: &Memory, plan: &Plan<'p>, n: Node) -> Result<(), Stop> {
        let check = Check { registers: self.frame_registers(), memory, plan, n };
        for (name, promise) in plan.g.promises_where_used(n).iter_names() {
            if !check.keeps(promise) {
                return Err(Stop::BrokenPromise(name.to_lowercase()));
            }
        }
        match check.broken_fact(plan.g.value_facts(n)) {
            Some(name) => Err(Stop::BrokenPromise(name.to_owned())),
            None => Ok(()),
        }
    }
}

struct Check<'c, 'p> {
    registers: Registers<'c>,
    memory: &'c Memory,
    plan: &'c Plan<'p>,
    n: Node,
}

impl Check<'_, '_> {
    fn value(&self, n: Node) -> Value {
        self.registers.get(self.plan.operand(n))
    }

    /// A promise that says nothing about this op is kept.
    fn keeps(&self, promise: Promises) -> bool {
        let g = self.plan.g;
        match promise {
            Promises::IN_BOUNDS => self.stays_in_bounds(),
            Promises::NO_SIGNED_WRAP => self.fits(true),
            Promises::NO_UNSIGNED_WRAP => self.fits(false),
            Promises::EXACT => self.is_exact(),
            Promises::SMALL_COUNT => {
                g.parts(self.n).is_none_or(|Shift { count, .. }| self.value(count).as_count(g.mode(self.n)).is_some())
            }
            Promises::DISJOINT => {
                g.parts(self.n).is_none_or(|ops::Or { left, right }| (self.value(left) & self.value(right)).is_zero())
            }
            Promises::NON_NEGATIVE => {
                g.parts(self.n).is_none_or(|ops::Conv { value, .. }| !self.value(value).is_negative())
            }
            Promises::NO_NANS => self.floats().iter().all(|value| !value.is_nan()),
            Promises::NO_INFINITIES => self.floats().iter().all(|&value| !is_infinite(value)),
            _ => true,
        }
    }

    /// The floats among the node's result and the operands that it depends on.
    fn floats(&self) -> Vec<Value> {
        let g = self.plan.g;
        let operands = if matches!(g.op(self.n), Op::Mux | Op::Phi) { &[] } else { g.inputs(self.n) };
        let result = if g.mode(self.n) == Mode::T { g.proj(self.n, proj::RESULT) } else { Some(self.n) };
        let all = operands.iter().copied().chain(result);
        all.filter(|&n| g.mode(n).is_float()).map(|n| self.value(n)).collect()
    }

    /// Does the true result fit the mode?
    fn fits(&self, signed: bool) -> bool {
        let g = self.plan.g;
        let n = self.n;
        if g.mode(n).is_pointer() {
            return signed || self.stepped_from().is_none_or(|from| from <= self.value(n).bits() as u64);
        }
        if !g.mode(n).is_int() || g.inputs(n).iter().any(|&input| !g.mode(input).is_int()) {
            return true;
        }
        let result = self.value(n);
        if let Some(Binary { left, right }) = g.parts(n) {
            !overflows(g.op(n), self.value(left), self.value(right), signed)
        } else if let Some(ops::Minus { value }) = g.parts(n) {
            !overflows(Op::Sub, Value::zero(result.mode()), self.value(value), signed)
        } else if let Some(ops::Shl { value, count, .. }) = g.parts(n) {
            let shifted_back = |count| if signed { result.shift_right_signed(count) } else { result >> count };
            self.value(count).as_count(result.mode()).is_none_or(|count| shifted_back(count) == self.value(value))
        } else if let Some(ops::Conv { value, .. }) = g.parts(n) {
            g.mode(value).bits() <= result.mode().bits() || result.resize(g.mode(value), signed) == self.value(value)
        } else {
            true
        }
    }

    fn is_exact(&self) -> bool {
        let g = self.plan.g;
        if let Some(Division { dividend, divisor, signed, .. }) = g.parts(self.n) {
            return divide(self.value(dividend), self.value(divisor), signed).is_none_or(|(_, rest)| rest.is_zero());
        }
        let Some(Shift { value, count, .. }) = g.parts(self.n).filter(|_| g.op(self.n) != Op::Shl) else { return true };
        let count = self.value(count).as_count(g.mode(value));
        count.is_none_or(|count| self.value(self.n) << count == self.value(value))
    }

    /// The address from which the node has made a step.
    fn stepped_from(&self) -> Option<u64> {
        let (pointer, _) = Pointer::step(&self.plan.g, self.n)?;
        Some(self.value(pointer).bits() as u64)
    }

    fn stays_in_bounds(&self) -> bool {
        let Some(from) = self.stepped_from() else { return true };
        let to = self.value(self.n).bits() as u64;
        // A dead object has bounds too, but they are no longer known.
        match self.memory.bounds_near(from) {
            Some(bounds) => from == to || bounds.contains(&from) && bounds.contains(&to),
            None => true,
        }
    }

    /// The name of a fact that the node's value contradicts.
    fn broken_fact(&self, facts: ValueFacts) -> Option<&'static str> {
        let facts = facts.fitted_to(self.plan.g.mode(self.n));
        if facts.is_empty() {
            return None;
        }
        let bits = self.value(self.n).bits() as u64;
        if bits == 0 && facts.has(ValueFlags::NON_NULL) {
            Some("non_null")
        } else if facts.align > 0 && !bits.is_multiple_of(facts.align.into()) {
            Some("aligned")
        } else if facts.bounds.is_some_and(|bounds| !bounds.contains(bits)) {
            Some("within")
        } else {
            None
        }
    }
}

fn overflows(op: Op, left: Value, right: Value, signed: bool) -> bool {
    let builtin = match (op, signed) {
        (Op::Add, true) => Builtin::SAddOverflow,
        (Op::Add, false) => Builtin::UAddOverflow,
        (Op::Sub, true) => Builtin::SSubOverflow,
        (Op::Sub, false) => Builtin::USubOverflow,
        (Op::Mul, true) => Builtin::SMulOverflow,
        (Op::Mul, false) => Builtin::UMulOverflow,
        _ => return false,
    };
    matches!(builtin.evaluate(&[left, right]), Some((_, true)))
}

/// Of all numbers, only an infinity less itself is none.
fn is_infinite(value: Value) -> bool {
    !value.is_nan() && evaluate(Op::Sub, value.mode(), Attr::None, &[value, value]).is_some_and(Value::is_nan)
}
