//! Drawing random recipes.
//!
//! Uniform noise seldom holds what a pass looks for. So constants are mostly small or near a power of two, operands and
//! places repeat earlier ones, and each program uses only some of the features, but those often.

mod loops;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

use super::recipe::{
    Action, Block, Calling, Exit, Expression, Function, Handling, Leaf, Manner, Object, Operation, Place, Recipe,
    SLOTS, Sort, Statement, Variable,
};
use crate::ir::{Builtin, Op};

const ARITHMETIC: [Op; 8] = [Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Mul, Op::And, Op::Or, Op::Eor];
const BUILTINS: [Builtin; 12] = {
    use Builtin::*;
    [Popcount, Clz, Ctz, Bswap, SMin, SMax, UMin, UMax, FunnelLeft, FunnelRight, SAddOverflow, UMulOverflow]
};
const SPECIAL_FLOATS: [f64; 8] = [-0.0, -0.0, 1.0, f64::INFINITY, f64::NAN, 1e-310, 1e-40, 1e300];
/// How often `main` is called.
const CALLS: usize = 8;
/// How many statements of `main` apply one operation straight to its arguments.
const PROBES: usize = 3;

/// How often a program uses each feature. A weight of 0 switches it off.
struct Weights {
    floats: u32,
    records: u32,
    odd_widths: u32,
    memory: u32,
    volatile: u32,
    opaque: u32,
    guards: u32,
    loops: u32,
    unwinding: u32,
}

pub(super) fn recipe(rng: &mut TestRng) -> Recipe {
    let mut dice = Dice { rng };
    let mut weight = |percent: u32| u32::from(dice.chance(percent));
    let weights = Weights {
        floats: weight(35),
        records: weight(20),
        odd_widths: weight(30),
        memory: weight(75),
        volatile: weight(30),
        opaque: weight(20),
        guards: weight(50),
        loops: weight(60),
        unwinding: weight(25),
    };
    let usual_sort = Sort::Int(dice.pick(&[32, 32, 64, 64, 8]));
    let function_count = 1 + dice.below(4);
    Generator {
        dice,
        weights,
        usual_sort,
        function_count,
        expressions: Vec::new(),
        places: Vec::new(),
        arrays: Vec::new(),
    }
    .recipe()
}

struct Dice<'r> {
    rng: &'r mut TestRng,
}

impl Dice<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// One of the choices, each as likely as its weight says.
    fn weighted<T: Clone>(&mut self, choices: &[(u32, T)]) -> T {
        let total: u32 = choices.iter().map(|(weight, _)| weight).sum();
        let mut left = self.below(total as usize) as u32;
        for (weight, choice) in choices {
            if left < *weight {
                return choice.clone();
            }
            left -= weight;
        }
        unreachable!("the draw is below the sum of the weights")
    }

    fn number(&mut self) -> i128 {
        let power_of_two = 1i128 << self.pick(&[7, 8, 15, 16, 31, 32, 63, 64, 127]);
        let choices = [
            (6, self.below(3) as i128),
            (2, -1),
            (4, self.below(26) as i128 - 9),
            (4, 1 << self.below(7)),
            (2, (1 << self.below(7)) - 1),
            (3, power_of_two.wrapping_sub(self.below(2) as i128)),
            (1, (1i128 << self.below(128)).wrapping_add(self.below(3) as i128 - 1)),
            (2, i128::from(self.rng.next_u64()) << 64 | i128::from(self.rng.next_u64())),
        ];
        self.weighted(&choices)
    }

    fn argument(&mut self, floats: u32) -> i64 {
        let choices = [
            (2, 0),
            (5, self.number() as i64),
            (2, self.rng.next_u64() as i64),
            (8 * floats, self.pick(&SPECIAL_FLOATS).to_bits() as i64),
        ];
        self.weighted(&choices)
    }
}

struct Generator<'r> {
    dice: Dice<'r>,
    weights: Weights,
    usual_sort: Sort,
    function_count: usize,
    /// The small expressions of this function so far.
    expressions: Vec<Expression>,
    /// The places of this function so far.
    places: Vec<Place>,
    /// The objects that its loops walk over.
    arrays: Vec<Object>,
}

impl Generator<'_> {
    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.dice.below(most + 1);
        (0..count).map(|_| make(self)).collect()
    }

    fn recipe(mut self) -> Recipe {
        let mut functions: Vec<Function> = (0..self.function_count).map(|_| self.function()).collect();
        let main = &mut functions[0];
        main.parameters = vec![Sort::WORD; 2];
        main.result_sort = Sort::WORD;
        main.takes_pointer = false;
        main.is_exported = true;
        if self.function_count > 1 {
            let calling = Calling { callee: 0, ..self.calling() };
            main.ending.insert(0, self.statement_of(Action::Call(calling), 1));
        }
        for _ in 0..PROBES {
            main.ending.push(self.probe());
        }
        let floats = self.weights.floats;
        let calls = (0..CALLS).map(|_| [self.dice.argument(floats), self.dice.argument(floats)]).collect();
        Recipe {
            functions,
            is_recursive: self.dice.chance(35),
            makes_promises: self.dice.chance(60),
            has_unused_entities: true,
            calls,
        }
    }

    /// Shows one operation on the arguments. Deeper in a program, values are seldom at the edge of their range.
    fn probe(&mut self) -> Statement {
        let is_float = self.dice.chance(70 * self.weights.floats);
        let sort = if is_float { self.dice.pick(&[Sort::F32, Sort::F64]) } else { self.sort() };
        let operation = self.operation();
        let mut value = self.applied(operation, 0);
        if let Some(first) = value.operands.first_mut() {
            *first = Leaf::Parameter(2 + self.dice.below(2)).into();
        }
        Statement::new(Action::Compute, sort, value)
    }

    fn function(&mut self) -> Function {
        self.expressions.clear();
        self.places.clear();
        self.arrays.clear();
        let variables = self.several(4, |it| Variable { sort: it.sort(), is_in_memory: it.dice.chance(20) });
        let blocks = self.several(4, Self::block);
        let mut ending = self.several(2, |it| it.statement(2));
        // What is never shown need not be computed, and could be computed wrongly without harm.
        for (index, variable) in variables.iter().enumerate() {
            ending.push(Statement::new(Action::Compute, variable.sort, Leaf::Variable(index).into()));
        }
        for place in self.places.clone().into_iter().take(3) {
            let load =
                Expression { operation: Operation::Load(place, self.usual_sort, Manner::Plain), operands: vec![] };
            ending.push(Statement::new(Action::Compute, self.usual_sort, load));
        }
        for &object in &self.arrays {
            ending.push(Statement::new(Action::Checksum(object), Sort::WORD, Leaf::Constant(0).into()));
        }
        let mut parameters = self.several(3, Self::sort);
        parameters.push(self.usual_sort);
        Function {
            parameters,
            takes_pointer: self.dice.chance(60),
            is_exported: self.dice.chance(15),
            is_never_inlined: self.dice.chance(25),
            variables,
            blocks,
            ending,
            result_sort: self.sort(),
            result: self.expression(2),
        }
    }

    fn block(&mut self) -> Block {
        let statements = self.several(3, |it| it.statement(2));
        let mut cases = self.several(3, |it| it.dice.below(8));
        cases.push(self.dice.below(8));
        let branch = Exit::Branch([self.dice.below(8), self.dice.below(8)]);
        let exit = self.dice.weighted(&[(4, Exit::Next), (1, Exit::TailCall), (5, branch), (2, Exit::Switch(cases))]);
        let value = if matches!(exit, Exit::Branch(_)) { self.condition() } else { self.expression(1) };
        Block { statements, exit, value }
    }

    fn sort(&mut self) -> Sort {
        let Weights { floats, records, odd_widths, .. } = self.weights;
        let choices = [
            (10, self.usual_sort),
            (4, Sort::Int(self.dice.pick(&[8, 16, 32, 64]))),
            (2 * odd_widths, Sort::Int(self.dice.pick(&[1, 128]))),
            (2 * odd_widths, Sort::Int(1 + self.dice.below(128) as u32)),
            (4 * floats, Sort::F32),
            (8 * floats, Sort::F64),
            (6 * records, Sort::Record),
        ];
        self.dice.weighted(&choices)
    }

    fn object(&mut self) -> Object {
        let slot = Object::Slot(self.dice.below(SLOTS));
        self.dice.weighted(&[
            (2, Object::Exported),
            (1, Object::Internal),
            (1, Object::Constant),
            (4, slot),
            (2, Object::Scoped),
            (2, Object::Passed),
            (2, Object::Pointed),
        ])
    }

    /// Makes the function show all of an object as it ends.
    fn show_later(&mut self, object: Object) {
        if !self.arrays.contains(&object) {
            self.arrays.push(object);
        }
    }

    fn place(&mut self) -> Place {
        if !self.places.is_empty() && self.dice.chance(50) {
            return self.dice.pick(&self.places);
        }
        let offset = if self.dice.chance(80) { self.dice.pick(&[0, 0, 4, 8]) } else { self.dice.below(16) as u8 };
        let index = if self.dice.chance(15) { Some(self.varying_leaf()) } else { None };
        let place = Place { object: self.object(), offset, index };
        self.places.push(place);
        place
    }

    fn manner(&mut self) -> Manner {
        let Weights { volatile, opaque, .. } = self.weights;
        self.dice.weighted(&[(4, Manner::Plain), (2 * volatile, Manner::Volatile), (opaque, Manner::Atomic)])
    }

    fn varying_leaf(&mut self) -> Leaf {
        let index = self.dice.below(4);
        self.dice.weighted(&[(3, Leaf::Parameter(index)), (4, Leaf::Variable(index)), (2, Leaf::Counter)])
    }

    fn constant(&mut self) -> Expression {
        Leaf::Constant(self.dice.number()).into()
    }

    fn leaf(&mut self) -> Expression {
        if self.dice.chance(20 * self.weights.memory) {
            let operation = Operation::Load(self.place(), self.sort(), self.manner());
            return Expression { operation, operands: Vec::new() };
        }
        if self.dice.chance(12) { self.constant() } else { self.varying_leaf().into() }
    }

    fn operation(&mut self) -> Operation {
        let is_signed = self.dice.chance(50);
        let division = self.dice.pick(&[Op::Div, Op::Div, Op::Mod, Op::Mod, Op::DivMod]);
        let choices = [
            (20, Operation::Arithmetic(self.dice.pick(&ARITHMETIC))),
            (5, Operation::Shift(self.dice.pick(&[Op::Shl, Op::Shr, Op::Shrs]))),
            (6, Operation::Division { op: division, is_signed }),
            (1, Operation::HighProduct { is_signed }),
            (3, Operation::Widened { op: self.dice.pick(&[Op::Add, Op::Sub, Op::Mul]), is_signed }),
            (1, Operation::Minus),
            (1, Operation::Not),
            (2, Operation::Builtin(self.dice.pick(&BUILTINS))),
            (2 * self.weights.opaque, Operation::ReverseBits),
            (2, Operation::Select),
            (2, Operation::Compare(self.dice.below(70), self.sort())),
            (3, Operation::Convert { from: self.sort(), is_signed }),
            (4 * self.weights.floats, Operation::Reinterpret),
        ];
        self.dice.weighted(&choices)
    }

    fn expression(&mut self, depth: u32) -> Expression {
        if !self.expressions.is_empty() && self.dice.chance(15) {
            return self.dice.pick(&self.expressions);
        }
        if depth == 0 || self.dice.chance(25) {
            return self.leaf();
        }
        let operation = self.operation();
        let expression = self.applied(operation, depth - 1);
        if depth == 1 {
            self.expressions.push(expression.clone());
        }
        expression
    }

    /// An operation on new operands.
    fn applied(&mut self, operation: Operation, depth: u32) -> Expression {
        let count = match operation {
            Operation::Leaf(_) | Operation::Load(..) | Operation::LoadElement(_) | Operation::ComparePointers(..) => 0,
            Operation::Minus | Operation::Not | Operation::ReverseBits => 1,
            Operation::Convert { .. } | Operation::Reinterpret => 1,
            Operation::Builtin(builtin) => builtin.arity(),
            Operation::Select => 3,
            _ => 2,
        };
        let mut operands: Vec<Expression> = Vec::new();
        for index in 0..count {
            let operand = if index == 0 && operation == Operation::Select {
                self.condition()
            } else if index == 0 && count == 2 && depth > 0 && self.dice.chance(12) {
                // As in `(x + 1) + 2`.
                self.applied(operation.clone(), depth - 1)
            } else if index > 0 && self.dice.chance(45) {
                self.constant()
            } else if index > 0 && self.dice.chance(20) {
                // As in `x - x` and `(x + y) - y`.
                let mut earlier = operands[0].operands.clone();
                earlier.push(operands[0].clone());
                self.dice.pick(&earlier)
            } else {
                self.expression(depth)
            };
            operands.push(operand);
        }
        Expression { operation, operands }
    }

    fn condition(&mut self) -> Expression {
        let relation = self.dice.below(70);
        if self.dice.chance(15 * self.weights.memory) {
            let operation = Operation::ComparePointers(relation, [self.place(), self.place()]);
            return Expression { operation, operands: Vec::new() };
        }
        if self.dice.chance(10) {
            let operation = Operation::Arithmetic(self.dice.pick(&[Op::And, Op::Or]));
            return Expression { operation, operands: vec![self.condition(), self.condition()] };
        }
        let operation = Operation::Compare(relation, self.sort());
        let depth = self.dice.below(2) as u32;
        self.applied(operation, depth)
    }

    fn calling(&mut self) -> Calling {
        let unwinding = self.weights.unwinding;
        let handlings = [(1, Handling::None), (unwinding, Handling::Cleanup), (unwinding, Handling::Catch)];
        Calling {
            callee: self.dice.below(6),
            is_indirect: self.dice.chance(15),
            object: self.object(),
            handling: self.dice.weighted(&handlings),
        }
    }

    fn memory_action(&mut self) -> Action {
        let size = self.dice.pick(&[1, 4, 8, 8, 11, 16]);
        match self.dice.below(10) {
            0 => Action::Copy { to: self.place(), from: self.place(), size },
            1 => Action::Fill { to: self.place(), size, is_volatile: self.dice.chance(50 * self.weights.opaque) },
            2 => Action::Point(self.object()),
            _ => Action::Store(self.place(), self.manner()),
        }
    }

    fn guarded_action(&mut self) -> Action {
        match self.dice.below(8) {
            0 => Action::GuardedLoad(self.place()),
            1 => Action::CheckedIndex(self.object()),
            2 => Action::Assert,
            3 | 4 => Action::GuardedStep { is_signed: self.dice.chance(70) },
            _ => Action::GuardedDivision { op: self.dice.pick(&[Op::Div, Op::Mod]), is_signed: self.dice.chance(50) },
        }
    }

    fn statement(&mut self, depth: u32) -> Statement {
        type Maker = fn(&mut Generator<'_>) -> Action;
        let Weights { memory, guards, loops, unwinding, .. } = self.weights;
        let nests = u32::from(depth > 0);
        let is_nested = u32::from(depth < 2);
        let makers: [(u32, Maker); 10] = [
            (12, |_| Action::Compute),
            (1, |_| Action::Print),
            (12 * memory, |it| it.memory_action()),
            (4 * guards, |it| it.guarded_action()),
            (4 * u32::from(self.function_count > 1), |it| Action::Call(it.calling())),
            (3 * unwinding, |_| Action::Throw),
            (4 * nests, |_| Action::If),
            (8 * nests * loops, |it| Action::Loop(it.counting())),
            (2 * is_nested * loops, |it| it.dice.pick(&[Action::Break, Action::Continue])),
            (2 * nests * memory, |_| Action::Scope),
        ];
        let action = self.dice.weighted(&makers)(self);
        self.statement_of(action, depth)
    }

    fn statement_of(&mut self, action: Action, depth: u32) -> Statement {
        let value = match action {
            Action::If | Action::Throw | Action::Break | Action::Continue | Action::GuardedLoad(_) => self.condition(),
            Action::Loop(_) if self.dice.chance(50) => Leaf::Constant(self.dice.below(8) as i128).into(),
            Action::Compute => self.expression(3),
            _ => self.expression(1),
        };
        let mut statement = Statement::new(action, self.sort(), value);
        if self.dice.chance(65) {
            statement.target = Some(self.dice.below(4));
        }
        if matches!(action, Action::Call(_) | Action::GuardedDivision { .. }) {
            statement.other = self.leaf();
        }
        let has_body = match action {
            Action::Call(calling) => calling.handling != Handling::None,
            _ => matches!(action, Action::If | Action::Loop(_) | Action::Scope),
        };
        if has_body && depth > 0 {
            statement.body = self.several(2, |it| it.statement(depth - 1));
            statement.body.push(self.statement(depth - 1));
        }
        if action == Action::If {
            statement.alternative = self.several(1, |it| it.statement(depth - 1));
        }
        if let Action::Loop(counting) = action {
            self.fill_loop(counting, &mut statement.body);
        }
        statement
    }
}
