//! Matching a pattern against a node.
//!
//! A pattern is flattened into steps over a few registers. A step for a commutative operation runs the remaining
//! steps once for each order of its operands, which is all the backtracking there is.

use super::{Form, Pattern, Rule, Term};
use crate::ir::{Comparison, Graph, Mode, Node, Op, OpFlags, Value};

/// The most nodes in a pattern.
const REGISTERS: usize = 24;

/// A node that a name in a pattern has matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    node: Node,
    mode: Mode,
}

impl Operand {
    /// The node.
    pub fn node(self) -> Node {
        self.node
    }

    /// Its mode.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// The width of its mode.
    pub fn bits(self) -> u32 {
        self.mode.bits()
    }
}

/// What the names of a pattern have matched.
pub struct Bindings<'a> {
    g: &'a Graph,
    names: &'a [(&'static str, usize)],
    registers: &'a [Node; REGISTERS],
}

impl Bindings<'_> {
    #[inline]
    fn node(&self, name: &str) -> Node {
        self.registers[self.names.iter().find(|bound| bound.0 == name).expect("the name is in the pattern").1]
    }

    /// The node of a name.
    #[inline]
    pub fn operand(&self, name: &str) -> Operand {
        let node = self.node(name);
        Operand { node, mode: self.g.mode(node) }
    }

    /// The value of a name in `Const(..)`.
    #[inline]
    pub fn value(&self, name: &str) -> Value {
        self.g.value(self.node(name)).expect("the name matches a Const")
    }

    /// The comparison of a name in `Cmp[..]`.
    #[inline]
    pub fn comparison(&self, name: &str) -> Comparison {
        self.g.comparison(self.node(name)).expect("the name matches a Cmp")
    }
}

/// A test of one register.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// It is this operation, whose operands go to the registers from `operands` on.
    Form {
        form: Form,
        op: Op,
        commutes: bool,
        operands: usize,
    },
    Const,
    Literal(i128),
    SameAs(usize),
    SameComparisonAs(usize),
}

/// A rule, ready to be matched.
#[derive(Clone, Debug)]
pub(super) struct Matcher {
    pub rule: Rule,
    /// The op of the pattern's root.
    pub op: Op,
    /// The [`features`] that the root must have.
    pub needs: u64,
    steps: Vec<(usize, Step)>,
    names: Vec<(&'static str, usize)>,
}

/// The bit of an op in [`Matcher::needs`].
#[inline]
fn op_bit(op: Op) -> u64 {
    1 << op.index().min(62)
}

/// The bit for two operands that are one node.
const TWINS: u64 = 1 << 63;

/// What a node's operands have of that which a [`Matcher`] may need; `None` if one is outside of every domain.
#[inline]
pub(super) fn features(g: &Graph, n: Node) -> Option<u64> {
    let inputs = g.inputs(n);
    let add = |has, &input: &Node| (!g.mode(input).is_pointer()).then(|| has | op_bit(g.op(input)));
    inputs.iter().try_fold(if matches!(inputs, [a, b] if a == b) { TWINS } else { 0 }, add)
}

impl Matcher {
    pub fn new(rule: Rule) -> Matcher {
        let mut matcher = Matcher { rule, op: Op::Const, needs: 0, steps: Vec::new(), names: Vec::new() };
        // Breadth first, so that a pattern's place in this list is its register.
        let mut patterns = vec![rule.pattern];
        let mut register = 0;
        while let Some(&pattern) = patterns.get(register) {
            match pattern {
                Pattern::Any(name) => matcher.bind(name, register, Step::SameAs),
                Pattern::Const(name) => {
                    matcher.steps.push((register, Step::Const));
                    matcher.bind(name, register, Step::SameAs);
                }
                Pattern::Literal(number) => matcher.steps.push((register, Step::Literal(number))),
                Pattern::Form(form, name, operands) => {
                    let op = form.op();
                    let commutes = form.comparison().is_some()
                        || op.built_in().is_some_and(|info| info.flags.contains(OpFlags::COMMUTATIVE));
                    matcher.steps.push((register, Step::Form { form, op, commutes, operands: patterns.len() }));
                    if !name.is_empty() {
                        matcher.bind(name, register, Step::SameComparisonAs);
                    }
                    patterns.extend(operands);
                }
            }
            register += 1;
        }
        assert!(patterns.len() <= REGISTERS, "rule `{}` has more than {REGISTERS} nodes", rule.rewrite.name);
        if let Pattern::Form(form, _, operands) = rule.pattern {
            matcher.op = form.op();
            matcher.needs = operands.iter().fold(0, |needs, operand| match operand {
                Pattern::Any(_) => needs,
                Pattern::Const(_) | Pattern::Literal(_) => needs | op_bit(Op::Const),
                Pattern::Form(form, ..) => needs | op_bit(form.op()),
            });
            if matches!(operands, [Pattern::Any(a), Pattern::Any(b)] if a == b) {
                matcher.needs |= TWINS;
            }
        }
        matcher
    }

    fn bind(&mut self, name: &'static str, register: usize, repeat: fn(usize) -> Step) {
        match self.names.iter().find(|bound| bound.0 == name) {
            Some(&(_, first)) => self.steps.push((register, repeat(first))),
            None => self.names.push((name, register)),
        }
    }

    /// What the rule makes of `n`, if it applies.
    #[inline]
    pub fn apply(&self, g: &Graph, n: Node) -> Option<Term> {
        self.run(g, 0, &mut [n; REGISTERS])
    }

    fn run(&self, g: &Graph, first: usize, registers: &mut [Node; REGISTERS]) -> Option<Term> {
        for (at, &(register, step)) in self.steps.iter().enumerate().skip(first) {
            let n = registers[register];
            let holds = match step {
                Step::Const => g.is_const(n),
                Step::Literal(number) => g.mode(n).is_int() && g.value(n) == Some(Value::int(g.mode(n), number)),
                Step::SameAs(other) => n == registers[other],
                Step::SameComparisonAs(other) => g.comparison(n) == g.comparison(registers[other]),
                Step::Form { form, op, commutes, operands } => {
                    if g.op(n) != op || !form.describes(g, n, self.rule.domain) {
                        return None;
                    }
                    registers[operands..].iter_mut().zip(g.inputs(n)).for_each(|(register, &input)| *register = input);
                    if commutes {
                        if let Some(term) = self.run(g, at + 1, registers) {
                            return Some(term);
                        }
                        registers.swap(operands, operands + 1);
                    }
                    true
                }
            };
            if !holds {
                return None;
            }
        }
        let term = (self.rule.result)(&Bindings { g, names: &self.names, registers })?;
        let inner = || self.steps[1..].iter().filter(|step| matches!(step.1, Step::Form { .. }));
        let dying = inner().filter(|step| g.only_user(registers[step.0]).is_some()).count();
        (term.size() <= dying + 1 || dying == inner().count()).then_some(term)
    }
}
