//! Statements.

use super::body::{Body, Home};
use super::memory::writable;
use super::shared::WORDS;
use crate::ir::{Attr, Builtin, Comparison, Make, Mode, Node, Op, Promises, Value};
use crate::random::recipe::{Action, Object, Place, Statement};

impl Body<'_, '_, '_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let mode = self.shared.mode(statement.sort);
        match statement.action {
            Action::Compute => {
                let value = self.value(&statement.value, self.target_mode(statement).unwrap_or(mode));
                self.deliver(statement, value);
            }
            Action::Print => {
                let value = self.value(&statement.value, Mode::I32);
                self.b.call(self.shared.putchar, &[value]);
            }
            Action::Store(place, manner) => {
                let value = self.value(&statement.value, mode);
                self.store(place, value, manner);
            }
            Action::StoreElement(element) => {
                let value = self.value(&statement.value, mode);
                self.store_element(element, value);
            }
            Action::Checksum(object) => self.checksum(object, statement),
            Action::Copy { to, from, size } => self.copy(to, from, size),
            Action::Fill { to, size, is_volatile } => {
                let byte = self.value(&statement.value, Mode::I8);
                self.fill(to, byte, size, is_volatile);
            }
            Action::Point(object) => self.point(object),
            Action::Call(calling) => self.call(calling, statement),
            Action::Throw => self.throw_if(&statement.value),
            Action::If => self.branch(statement),
            Action::Loop(counting) => self.counted_loop(counting, statement),
            Action::Break => self.break_if(&statement.value),
            Action::Continue => self.continue_if(&statement.value),
            Action::Scope => self.scope(&statement.body),
            Action::GuardedDivision { op, is_signed } => self.guarded_division(op, is_signed, statement),
            Action::GuardedStep { is_signed } => self.guarded_step(is_signed, statement),
            Action::GuardedLoad(place) => self.guarded_load(place, statement),
            Action::CheckedIndex(object) => self.checked_index(object, statement),
            Action::Assert => self.assert(statement),
        }
    }

    fn target_index(&self, statement: &Statement) -> Option<usize> {
        statement.target?.checked_rem(self.variables.len())
    }

    fn target_mode(&self, statement: &Statement) -> Option<Mode> {
        Some(self.shared.mode(self.function.variables[self.target_index(statement)?].sort))
    }

    /// Does with a value what the statement that yields it wants.
    pub(super) fn deliver(&mut self, statement: &Statement, value: Node) {
        let (Some(index), Some(mode)) = (self.target_index(statement), self.target_mode(statement)) else {
            return self.show(value);
        };
        let value = self.convert(value, mode, false);
        match self.variables[index] {
            Home::Register(variable) => self.b.set(variable, value),
            Home::Slot(address, _) => self.b.store(address, value),
        }
    }

    /// The pointer variable outlives every scope, so it never points into one.
    fn point(&mut self, object: Object) {
        if let Some(pointer) = self.pointer
            && object != Object::Scoped
        {
            let address = self.object(writable(object));
            self.b.set(pointer, address);
        }
    }

    fn scope(&mut self, statements: &[Statement]) {
        let slot = self.new_object();
        self.b.effect(Op::Builtin, &[slot], Attr::Builtin(Builtin::LifetimeStart));
        self.fill_object(slot, 3);
        let outer = self.scoped.replace(slot);
        self.statements(statements);
        self.scoped = outer;
        self.b.effect(Op::Builtin, &[slot], Attr::Builtin(Builtin::LifetimeEnd));
    }

    /// The statement's mode if that is an integer which can be divided, and else `i32`.
    fn integer_mode(&self, statement: &Statement) -> Mode {
        let mode = self.shared.mode(statement.sort);
        if mode.is_int() && mode.bits() >= 8 { mode } else { Mode::I32 }
    }

    /// The operands are ready before the test, so only the test keeps the division in its place.
    fn guarded_division(&mut self, op: Op, is_signed: bool, statement: &Statement) {
        let mode = self.integer_mode(statement);
        let dividend = self.value(&statement.value, mode);
        let divisor = self.value(&statement.other, mode);
        let zero = self.b.int(mode, 0);
        let is_safe = self.b.cmp(if is_signed { Comparison::SGT } else { Comparison::NE }, divisor, zero);
        self.only_if(is_safe, |body| {
            let result = body.divide(op, dividend, divisor, is_signed);
            body.deliver(statement, result);
        });
    }

    /// Only the test makes the promise true, so it is lost where the sum is speculated or merged with the second one.
    fn guarded_step(&mut self, is_signed: bool, statement: &Statement) {
        let mode = self.integer_mode(statement);
        let value = self.value(&statement.value, mode);
        let one = self.b.int(mode, 1);
        let greatest = self.b.constant(Value::greatest(mode, is_signed));
        let has_room = self.b.cmp(Comparison::NE, value, greatest);
        self.only_if(has_room, |body| {
            let next = body.b.add(value, one);
            body.promise(next, if is_signed { Promises::NO_SIGNED_WRAP } else { Promises::NO_UNSIGNED_WRAP });
            let wide = body.b.conv(next, Mode::I64, is_signed);
            body.deliver(statement, wide);
        });
        let next = self.b.add(value, one);
        let wide = self.b.conv(next, Mode::I64, is_signed);
        self.show(wide);
    }

    fn checksum(&mut self, object: Object, statement: &Statement) {
        let start = self.object(object);
        let mut sum = self.load_from(start, Mode::I64, false);
        for offset in [8, 16, 24, 32] {
            let address = self.b.offset(start, offset);
            let word = self.load_from(address, Mode::I64, false);
            let factor = self.like(sum, 31);
            let scaled = self.b.mul(sum, factor);
            sum = self.b.add(scaled, word);
        }
        self.deliver(statement, sum);
    }

    fn guarded_load(&mut self, place: Place, statement: &Statement) {
        let selector = self.condition(&statement.value);
        let null = self.b.int(Mode::P, 0);
        let address = self.address(place);
        let pointer = self.b.mux(selector, null, address);
        let is_valid = self.b.cmp(Comparison::NE, pointer, null);
        self.only_if(is_valid, |body| {
            let value = body.load_from(pointer, body.shared.mode(statement.sort), false);
            body.deliver(statement, value);
        });
    }

    fn checked_index(&mut self, object: Object, statement: &Statement) {
        let index = self.value(&statement.value, Mode::I64);
        let start = self.object(object);
        let address = self.word_at(start, index);
        let length = self.b.constant(WORDS as i64);
        let is_inside = self.b.cmp(Comparison::ULT, index, length);
        self.only_if(is_inside, |body| {
            let value = body.load_from(address, Mode::I32, false);
            body.deliver(statement, value);
        });
    }

    /// The second bit of a square is never set.
    fn assert(&mut self, statement: &Statement) {
        let value = self.value(&statement.value, self.integer_mode(statement));
        let square = self.b.mul(value, value);
        let bit = self.masked(square, 2);
        let zero = self.like(bit, 0);
        let fails = self.b.cmp(Comparison::NE, bit, zero);
        self.trap_if(fails);
    }
}
