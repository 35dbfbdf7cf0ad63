//! Matching a pattern against a node.
//!
//! A pattern is flattened into steps over a few registers. A step for a commutative operation runs the remaining
//! steps once for each order of its operands, which is all the backtracking there is.

use super::bindings::{Bindings, Names};
use super::form::{Family, Form};
use super::rule::{Pattern, Rule};
use super::term::Term;
use crate::ir::{Comparison, Graph, Node, Op, Value};

/// The most nodes in a pattern.
const REGISTERS: usize = 24;

type Registers = [Node; REGISTERS];

/// A test of the node in one register.
#[derive(Clone, Copy, Debug)]
struct Step {
    register: usize,
    test: Test,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    /// It is this operation, whose `arity` operands go to the registers from `operands` on.
    Form {
        form: Form,
        commutes: bool,
        operands: usize,
        arity: usize,
    },
    Const,
    Literal(i128),
    SameAs(usize),
    SameComparisonAs(usize),
}

/// What a node and its operands are like. Most rules need some feature that the node lacks, and one test of bits then
/// saves running them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Features {
    /// A bit for the op of each operand. All ops of your own share one, since their numbers differ between programs.
    ops: u64,
    others: u16,
}

impl Features {
    const OWN_OP: usize = 63;
    /// The two operands are one node.
    const TWINS: u16 = 1;
    /// The last operand is a float.
    const FLOAT: u16 = 1 << 4;
    const EQUAL: u16 = 1 << 5;
    const UNEQUAL: u16 = 1 << 6;
    const TRUNCATES: u16 = 1 << 7;
    const EXTENDS: u16 = 1 << 8;
    /// The constants that rules name most, each with its bit.
    const LITERALS: [(i128, u16); 3] = [(0, 2), (1, 4), (-1, 8)];

    pub fn of_node(g: &Graph, n: Node) -> Features {
        let mut features = Features::default();
        for &input in g.inputs(n) {
            features.add_op(Some(g.op(input)));
            if let Some(value) = g.value(input) {
                features.add_literals(|number| match number {
                    -1 => value.is_all_ones(),
                    _ => value.bits() == number as u128,
                });
            }
        }
        if matches!(g.inputs(n), [left, right] if left == right) {
            features.others |= Features::TWINS;
        }
        let last = g.inputs(n).last().map_or(g.mode(n), |&last| g.mode(last));
        if last.is_float() {
            features.others |= Features::FLOAT;
        }
        features.others |= match (g.op(n), g.comparison(n)) {
            (Op::Conv, _) if g.mode(n) < last => Features::TRUNCATES,
            (Op::Conv, _) => Features::EXTENDS,
            (_, Some(Comparison::EQ)) => Features::EQUAL,
            (_, Some(Comparison::NE)) => Features::UNEQUAL,
            _ => 0,
        };
        features
    }

    fn of_root(form: Form, operands: &[Pattern], family: Family) -> Features {
        let mut features = Features::of_patterns(operands);
        if family == Family::Float {
            features.others |= Features::FLOAT;
        }
        features.others |= match form {
            Form::Trunc => Features::TRUNCATES,
            Form::Zext | Form::Sext => Features::EXTENDS,
            Form::Eq => Features::EQUAL,
            Form::Ne => Features::UNEQUAL,
            _ => 0,
        };
        features
    }

    fn of_patterns(operands: &[Pattern]) -> Features {
        let mut features = Features::default();
        for operand in operands {
            match *operand {
                Pattern::Any(_) => {}
                Pattern::Const(_) => features.add_op(Some(Op::Const)),
                Pattern::Literal(literal) => {
                    features.add_op(Some(Op::Const));
                    features.add_literals(|number| number == literal);
                }
                Pattern::Form { form, .. } => features.add_op(form.built_in_op()),
            }
        }
        if matches!(operands, [Pattern::Any(left), Pattern::Any(right)] if left == right) {
            features.others |= Features::TWINS;
        }
        features
    }

    fn add_op(&mut self, op: Option<Op>) {
        let built_in = op.map(Op::index).filter(|&index| index < Op::BUILT_IN);
        self.ops |= 1 << built_in.unwrap_or(Features::OWN_OP);
    }

    fn add_literals(&mut self, is_there: impl Fn(i128) -> bool) {
        for (number, bit) in Features::LITERALS {
            if is_there(number) {
                self.others |= bit;
            }
        }
    }

    pub fn contains(self, other: Features) -> bool {
        self.ops & other.ops == other.ops && self.others & other.others == other.others
    }
}

/// A rule, ready to be matched.
#[derive(Clone, Debug)]
pub(super) struct Matcher {
    pub rule: Rule,
    /// What the root must have.
    pub needs: Features,
    steps: Vec<Step>,
    names: Names,
}

impl Matcher {
    pub fn new(rule: Rule) -> Matcher {
        let needs = match rule.pattern {
            Pattern::Form { form, operands, .. } => Features::of_root(form, operands, rule.family),
            _ => Features::default(),
        };
        let mut matcher = Matcher { rule, needs, steps: Vec::new(), names: Names::default() };
        // Breadth first, so that a pattern's place in this list is its register.
        let mut patterns = vec![rule.pattern];
        let mut register = 0;
        while register < patterns.len() {
            matcher.add_steps(register, &mut patterns);
            register += 1;
        }
        assert!(patterns.len() <= REGISTERS, "rule `{}` has more than {REGISTERS} nodes", rule.rewrite.name);
        matcher
    }

    /// Adds the tests for the pattern of `register`, and gives its operands the next free registers.
    fn add_steps(&mut self, register: usize, patterns: &mut Vec<Pattern>) {
        match patterns[register] {
            Pattern::Any(name) => self.bind(name, register, Test::SameAs),
            Pattern::Const(name) => {
                self.steps.push(Step { register, test: Test::Const });
                self.bind(name, register, Test::SameAs);
            }
            Pattern::Literal(number) => self.steps.push(Step { register, test: Test::Literal(number) }),
            Pattern::Form { form, comparison, operands } => {
                let commutes = form.commutes();
                let test = Test::Form { form, commutes, operands: patterns.len(), arity: operands.len() };
                self.steps.push(Step { register, test });
                if !comparison.is_empty() {
                    self.bind(comparison, register, Test::SameComparisonAs);
                }
                patterns.extend(operands);
            }
        }
    }

    /// Notes the register of a new name. For a name that is repeated, it adds the test `same`.
    fn bind(&mut self, name: &'static str, register: usize, same: fn(usize) -> Test) {
        match self.names.register(name) {
            Some(first) => self.steps.push(Step { register, test: same(first) }),
            None => self.names.add(name, register),
        }
    }

    /// What the rule makes of `n`, if it applies.
    pub fn apply(&self, g: &Graph, n: Node) -> Option<Term> {
        self.run(g, 0, &mut [n; REGISTERS])
    }

    /// Runs the steps from `first` on.
    fn run(&self, g: &Graph, first: usize, registers: &mut Registers) -> Option<Term> {
        for (at, step) in self.steps.iter().enumerate().skip(first) {
            let n = registers[step.register];
            let holds = match step.test {
                Test::Form { form, arity, .. } => form.describes(g, n, self.rule.family) && g.inputs(n).len() == arity,
                Test::Const => g.is_const(n),
                Test::Literal(number) => g.mode(n).is_int() && g.value(n) == Some(Value::int(g.mode(n), number)),
                Test::SameAs(other) => n == registers[other],
                Test::SameComparisonAs(other) => g.comparison(n) == g.comparison(registers[other]),
            };
            if !holds {
                return None;
            }
            if let Test::Form { commutes, operands, arity, .. } = step.test {
                registers[operands..operands + arity].copy_from_slice(g.inputs(n));
                if commutes {
                    if let Some(term) = self.run(g, at + 1, registers) {
                        return Some(term);
                    }
                    registers.swap(operands, operands + 1);
                }
            }
        }
        let term = (self.rule.result)(&Bindings { g, names: &self.names, registers })?;
        if self.is_worthwhile(g, registers, &term) { Some(term) } else { None }
    }

    /// Do all the operations that were matched go away, or at least as many as `term` makes?
    fn is_worthwhile(&self, g: &Graph, registers: &Registers, term: &Term) -> bool {
        let mut going = 0;
        let mut staying = 0;
        for step in self.steps.iter().filter(|step| matches!(step.test, Test::Form { .. })) {
            let is_root = step.register == 0;
            if is_root || g.only_user(registers[step.register]).is_some() {
                going += 1;
            } else {
                staying += 1;
            }
        }
        staying == 0 || term.size() <= going
    }
}
