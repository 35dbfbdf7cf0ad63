//! Calls, and exceptions.

use super::body::Body;
use super::memory::writable;
use crate::ir::{Comparison, Effect, Make, Mode, Node, Op, OpaqueFlags, Signature, Type, Value, proj};
use crate::random::recipe::{Calling, Expression, Handling, Object, Statement};

/// How deep calls may nest below `main` in a recursive program.
const DEPTH: i32 = 2;

impl Body<'_, '_, '_> {
    /// The depth to which this function's calls may go, in a recursive program.
    fn depth(&mut self) -> Node {
        let last = self.b.graph().signature().params.len() - 1;
        self.b.param(last)
    }

    /// Whether this function may call another; `None` if it always may.
    pub(super) fn may_go_deeper(&mut self) -> Option<Node> {
        if !self.shared.takes_depth(self.index) {
            return None;
        }
        let depth = self.depth();
        let zero = self.b.constant(0);
        Some(self.b.cmp(Comparison::SGT, depth, zero))
    }

    /// The arguments for the function of this index. Its parameters take the values in turn.
    pub(super) fn arguments(&mut self, callee: usize, values: &[&Expression], object: Object) -> Vec<Node> {
        let function = &self.shared.recipe.functions[callee];
        let mut arguments = Vec::new();
        for (&sort, value) in function.parameters.iter().zip(values.iter().cycle()) {
            arguments.push(self.value(value, self.shared.mode(sort)));
        }
        if function.takes_pointer {
            arguments.push(self.object(writable(object)));
        }
        if self.shared.takes_depth(self.index) {
            let depth = self.depth();
            let one = self.b.constant(1);
            arguments.push(self.b.sub(depth, one));
        } else if self.shared.takes_depth(callee) {
            arguments.push(self.b.constant(DEPTH));
        }
        arguments
    }

    pub(super) fn call(&mut self, calling: Calling, statement: &Statement) {
        let first = if self.shared.recipe.is_recursive { 1 } else { self.index + 1 };
        let candidates = self.shared.functions.len() - first;
        if candidates == 0 {
            return;
        }
        let callee = first + calling.callee % candidates;
        match self.may_go_deeper() {
            Some(may_call) => self.only_if(may_call, |body| body.call_function(callee, calling, statement)),
            None => self.call_function(callee, calling, statement),
        }
    }

    fn call_function(&mut self, callee: usize, calling: Calling, statement: &Statement) {
        let arguments = self.arguments(callee, &[&statement.value, &statement.other], calling.object);
        let signature = Signature { flags: Default::default(), ..self.shared.signature(callee) };
        let mut address = self.b.address(self.shared.functions[callee]);
        if calling.is_indirect {
            let cell = self.b.local("callee", Type::of(Mode::P));
            self.b.store(cell, address);
            address = self.b.load(cell, Mode::P);
        }
        // No exception leaves `main`.
        let handling = if self.index == 0 && self.shared.may_throw { Handling::Catch } else { calling.handling };
        if handling == Handling::None {
            let results = self.b.call_pointer(address, &signature, &arguments);
            return self.deliver(statement, results[0]);
        }
        let returned = self.b.new_block();
        let pad = self.b.new_block();
        let results = self.b.invoke(address, &signature, &arguments, returned, pad);
        self.b.switch_to(returned);
        self.deliver(statement, results[0]);
        let after = self.b.new_block();
        self.b.jump(after);

        self.b.switch_to(pad);
        let exception = self.land(handling);
        self.statements(&statement.body);
        if handling == Handling::Catch {
            self.b.jump(after);
        } else {
            self.unwind_with(exception);
        }
        self.b.switch_to(after);
    }

    /// Begins a landing pad, and gives the exception.
    fn land(&mut self, handling: Handling) -> Node {
        let attr = match handling {
            Handling::Catch => self.opaque("catch ptr null", Effect::Any, OpaqueFlags::empty()),
            _ => self.opaque("", Effect::Any, OpaqueFlags::CLEANUP),
        };
        let personality = self.b.address(self.shared.personality);
        let pad = self.b.effect(Op::LandingPad, &[personality], attr);
        self.b.new_proj(pad, proj::RESULT, self.shared.exception)
    }

    fn unwind_with(&mut self, exception: Node) {
        let personality = self.b.address(self.shared.personality);
        self.b.resume(personality, exception);
    }

    /// A Resume of an exception that nobody threw. The program so needs no C++ library.
    pub(super) fn throw_if(&mut self, condition: &Expression) {
        if self.index == 0 {
            return;
        }
        let selector = self.condition(condition);
        self.leave_if(selector, |body| {
            let exception = body.b.constant(Value::zero(body.shared.exception));
            body.unwind_with(exception);
        });
    }
}
