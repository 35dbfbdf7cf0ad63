//! Drawing counted loops. Many walk over arrays in the ways that loop passes look for.

use super::Generator;
use crate::ir::Op;
use crate::random::recipe::{
    Action, Counting, Element, Expression, Leaf, LoopShape, Manner, Operation, Sort, Statement,
};

fn applied(operation: Operation, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression { operation, operands: operands.into() }
}

fn sum(left: Expression, right: Expression) -> Expression {
    applied(Operation::Arithmetic(Op::Add), [left, right])
}

impl Generator<'_> {
    pub(super) fn counting(&mut self) -> Counting {
        use LoopShape::{Down, TestedLast, UntilEqual, Up, UpTo};
        Counting {
            shape: self.dice.pick(&[Up, Up, Up, UpTo, Down, TestedLast, UntilEqual]),
            bits: self.dice.pick(&[32, 32, 64, 8]),
            is_signed: self.dice.chance(60),
            start: self.dice.pick(&[0, 0, 1, 3]),
            step: self.dice.pick(&[1, 1, 1, 2, 3]),
        }
    }

    /// Adds to the body of a loop what loops often do, or lets it do nothing else.
    pub(super) fn fill_loop(&mut self, counting: Counting, body: &mut Vec<Statement>) {
        if self.dice.chance(40) {
            body.clear();
        }
        for _ in 0..self.dice.pick(&[0, 1, 1, 1, 2, 3]) {
            body.push(self.loop_statement(counting));
        }
    }

    fn loop_statement(&mut self, counting: Counting) -> Statement {
        let bytes = self.dice.pick(&[4, 4, 2, 1]);
        let sort = Sort::Int(8 * u32::from(bytes));
        match self.dice.below(12) {
            0 => self.fill(bytes),
            1 => {
                let value = self.load_element(bytes);
                self.store_element(bytes, value)
            }
            2 | 3 => self.map(bytes),
            4 => {
                let value = self.load_element(bytes);
                self.accumulate(value)
            }
            5 | 6 => {
                let product = applied(Operation::Arithmetic(Op::Mul), [Leaf::Counter.into(), self.constant()]);
                self.accumulate(product)
            }
            7 => {
                let operands = [self.load_element(bytes), self.invariant()];
                Statement::new(Action::Break, sort, applied(Operation::Compare(self.dice.below(10), sort), operands))
            }
            8 => self.accumulate_in_memory(bytes),
            9 => {
                let first = Leaf::Constant(counting.start.into()).into();
                let relation = Operation::Compare(self.dice.below(10), Sort::Int(counting.bits));
                self.map_if(applied(relation, [Leaf::Counter.into(), first]), bytes)
            }
            _ => {
                let test = applied(Operation::Compare(self.dice.below(10), sort), [self.invariant(), self.constant()]);
                if self.dice.chance(30) { Statement::new(Action::Break, sort, test) } else { self.map_if(test, bytes) }
            }
        }
    }

    fn invariant(&mut self) -> Expression {
        Leaf::Parameter(self.dice.below(4)).into()
    }

    fn element(&mut self, bytes: u8) -> Element {
        let object = self.object();
        self.show_later(object);
        let is_checked = self.dice.chance(25 * self.weights.guards);
        Element { object, bytes, shift: self.dice.pick(&[0, 0, 0, 1, 2]), is_checked }
    }

    fn load_element(&mut self, bytes: u8) -> Expression {
        applied(Operation::LoadElement(self.element(bytes)), [])
    }

    fn store_element(&mut self, bytes: u8, value: Expression) -> Statement {
        Statement::new(Action::StoreElement(self.element(bytes)), Sort::Int(8 * u32::from(bytes)), value)
    }

    /// `a[i] = 0`
    fn fill(&mut self, bytes: u8) -> Statement {
        let choices = [Leaf::Constant(0).into(), Leaf::Constant(-1).into(), self.constant(), self.invariant()];
        let value = self.dice.pick(&choices);
        self.store_element(bytes, value)
    }

    /// `a[i] = b[i] + x`
    fn map(&mut self, bytes: u8) -> Statement {
        let other = if self.dice.chance(50) { self.load_element(bytes) } else { self.leaf() };
        let value = sum(self.load_element(bytes), other);
        self.store_element(bytes, value)
    }

    /// `if (test) a[i] = b[i] + x`
    fn map_if(&mut self, test: Expression, bytes: u8) -> Statement {
        let body = vec![self.map(bytes)];
        let alternative = self.several(1, |it| it.fill(bytes));
        Statement { body, alternative, ..Statement::new(Action::If, Sort::TRUTH, test) }
    }

    /// `sum += value`
    fn accumulate(&mut self, value: Expression) -> Statement {
        let variable = self.dice.below(4);
        let value = sum(Leaf::Variable(variable).into(), value);
        Statement { target: Some(variable), ..Statement::new(Action::Compute, Sort::Int(32), value) }
    }

    /// `*p += a[i]`
    fn accumulate_in_memory(&mut self, bytes: u8) -> Statement {
        let place = self.place();
        let so_far = applied(Operation::Load(place, self.usual_sort, Manner::Plain), []);
        Statement::new(Action::Store(place, Manner::Plain), self.usual_sort, sum(so_far, self.load_element(bytes)))
    }
}
