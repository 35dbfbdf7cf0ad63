//! Testing rules: each must fire, and keep the value of what it matches.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::matcher::Matcher;
use super::{Domain, Form, Pattern, Rule};
use crate::ir::{Attr, Comparison, Edit, Graph, Make, Mode, Node, Op, Program, Signature, Value};

/// Why a rule does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule `{rule}` {reason}")]
pub struct RuleFailure {
    /// The name of the rule.
    pub rule: &'static str,
    /// What went wrong, with the inputs for which it did.
    pub reason: String,
}

/// Runs [`check_rule`] on each rule, with every input of up to 16 bits.
///
/// # Panics
///
/// If a rule fails, with the inputs for which it does.
pub fn check_rules(rules: &[Rule]) {
    let failures: Vec<String> =
        rules.par_iter().filter_map(|rule| Some(check_rule(rule, 16).err()?.to_string())).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Checks that a rule fires, and that both of its sides agree wherever it does. It returns how many inputs it tried.
///
/// It tries each comparison, and each choice of the widths 1, 4, 8, 32 and 128 (or the formats `f32` and `f64`). Where
/// the rule's variables and constants have no more than `exhaustive_bits` together, it tries every input: 16 covers
/// two of 8 bits, and 24 three. Otherwise it tries all combinations of edge values.
pub fn check_rule(rule: &Rule, exhaustive_bits: u32) -> Result<u64, RuleFailure> {
    let fail = |reason| RuleFailure { rule: rule.rewrite.name, reason };
    let modes = match rule.domain {
        Domain::Int => [1, 4, 8, 32, 128].into_iter().filter_map(Mode::int).collect(),
        Domain::Float => vec![Mode::F32, Mode::F64],
    };
    let (matcher, mut tried) = (Matcher::new(*rule), 0);
    let mut places = 1;
    count_places(&rule.pattern, &mut places);
    let outcome = each_combination(&vec![modes; places], |modes| {
        let mut unknowns = Vec::new();
        let (root, mut rest) = (modes[0], modes[1..].iter().copied());
        match Shape::of(&rule.pattern, root, &mut rest, &mut unknowns) {
            Some(shape) => Trial { matcher: &matcher, shape, unknowns, exhaustive_bits }.run(&mut tried),
            None => ControlFlow::Continue(()),
        }
    });
    match outcome {
        ControlFlow::Break(reason) => Err(fail(reason)),
        ControlFlow::Continue(()) if tried == 0 => Err(fail("never fires".to_owned())),
        ControlFlow::Continue(()) => Ok(tried),
    }
}

/// Counts the operations whose operands have a mode of their own.
fn count_places(pattern: &Pattern, places: &mut usize) {
    if let Pattern::Form(form, _, operands) = pattern {
        *places += usize::from(matches!(form.op(), Op::Conv | Op::Cmp));
        operands.iter().for_each(|operand| count_places(operand, places));
    }
}

/// Calls `visit` with each way to pick one item from every list.
fn each_combination<T: Copy, B>(lists: &[Vec<T>], mut visit: impl FnMut(&[T]) -> ControlFlow<B>) -> ControlFlow<B> {
    let mut picks = vec![0; lists.len()];
    let mut items: Vec<T> = lists.iter().map(|list| list[0]).collect();
    loop {
        visit(&items)?;
        let Some(turning) = (0..lists.len()).find(|&at| picks[at] + 1 < lists[at].len()) else {
            return ControlFlow::Continue(());
        };
        picks[..turning].fill(0);
        picks[turning] += 1;
        (0..=turning).for_each(|at| items[at] = lists[at][picks[at]]);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Variable,
    Constant,
    /// Its value is a relation, with 16 added if it is signed.
    Comparison,
}

struct Unknown {
    name: &'static str,
    role: Role,
    mode: Mode,
}

/// A pattern with a mode for each node, and a number for each name.
enum Shape {
    Unknown(usize),
    Literal(Value),
    Form(Form, Mode, Option<usize>, Vec<Shape>),
}

impl Shape {
    /// `None` if these modes do not fit the pattern.
    fn of(
        pattern: &Pattern,
        mode: Mode,
        modes: &mut dyn Iterator<Item = Mode>,
        unknowns: &mut Vec<Unknown>,
    ) -> Option<Shape> {
        let mut number = |name, role, mode| {
            let known = unknowns.iter().position(|unknown| unknown.name == name).unwrap_or_else(|| {
                unknowns.push(Unknown { name, role, mode });
                unknowns.len() - 1
            });
            (unknowns[known].mode == mode).then_some(known)
        };
        Some(match *pattern {
            Pattern::Any(name) => Shape::Unknown(number(name, Role::Variable, mode)?),
            Pattern::Const(name) => Shape::Unknown(number(name, Role::Constant, mode)?),
            Pattern::Literal(value) => Shape::Literal(Value::int(mode, value)),
            Pattern::Form(form, name, operands) => {
                let inner = if matches!(form.op(), Op::Conv | Op::Cmp) { modes.next()? } else { mode };
                let fits = match form {
                    Form::Zext | Form::Sext => inner < mode,
                    Form::Trunc => inner > mode,
                    _ => form.op() != Op::Cmp || mode == Mode::B || mode == Mode::F32,
                };
                let test = if form == Form::Cmp { Some(number(name, Role::Comparison, inner)?) } else { None };
                let place = |index| if form == Form::Mux && index == 0 { Mode::B } else { inner };
                let operands =
                    (0..).zip(operands).map(|(index, operand)| Shape::of(operand, place(index), modes, unknowns));
                Shape::Form(form, mode, test, operands.collect::<Option<_>>().filter(|_| fits)?)
            }
        })
    }
}

/// The check of one rule in one choice of modes.
struct Trial<'a> {
    matcher: &'a Matcher,
    shape: Shape,
    unknowns: Vec<Unknown>,
    exhaustive_bits: u32,
}

impl Trial<'_> {
    /// For each unknown the values to try, or a placeholder if its role is not `wanted`.
    fn candidates(&self, wanted: impl Fn(Role) -> bool) -> Vec<Vec<Value>> {
        let data = self.unknowns.iter().filter(|unknown| unknown.role != Role::Comparison);
        let (bits, count) = data.fold((0, 0), |(bits, count), unknown| (bits + unknown.mode.bits(), count + 1));
        let number = |test: Comparison| Value::from(test.relation() as i8 + 16 * i8::from(test.is_signed()));
        let values = |unknown: &Unknown| match unknown.role {
            role if !wanted(role) => vec![Value::zero(unknown.mode)],
            Role::Comparison if unknown.mode.is_float() => (0..16i8).map(Value::from).collect(),
            Role::Comparison => Comparison::INTEGER.map(number).to_vec(),
            _ if bits <= self.exhaustive_bits || unknown.mode == Mode::B => {
                (0..1 << unknown.mode.bits()).map(|bits| Value::from_bits(unknown.mode, bits)).collect()
            }
            _ => edge_values(unknown.mode).into_iter().take(if count > 3 { 8 } else { usize::MAX }).collect(),
        };
        self.unknowns.iter().map(values).collect()
    }

    fn run(&self, tried: &mut u64) -> ControlFlow<String> {
        let mut program = Program::default();
        let modes: Vec<Mode> = self.unknowns.iter().map(|unknown| unknown.mode).collect();
        let variables = self.candidates(|role| role == Role::Variable);
        let check = |g: &mut Edit<'_>| {
            each_combination(&self.candidates(|role| role != Role::Variable), |fixed| {
                if g.id_bound() > 1000 {
                    g.compact();
                }
                let before = self.build(g, &self.shape, fixed);
                let Some(term) = self.matcher.apply(g, before) else { return ControlFlow::Continue(()) };
                let after = term.emit(g, g.mode(before));
                if g.fault().is_some() || g.mode(after) != g.mode(before) {
                    return ControlFlow::Break(format!("mixes modes for {}", self.describe(fixed, fixed)));
                }
                each_combination(&variables, |arguments| {
                    *tried += 1;
                    let (old, new) = (value_of(g, before, arguments), value_of(g, after, arguments));
                    match old == new || old.is_nan() && new.is_nan() {
                        true => ControlFlow::Continue(()),
                        false => ControlFlow::Break(format!(
                            "turns {old} into {new} for {}",
                            self.describe(fixed, arguments)
                        )),
                    }
                })
            })
        };
        let function = program.declare("rule", &Signature::new(&modes, &[]));
        let outcome = function.and_then(|function| program.edit(function, (), check));
        outcome.unwrap_or_else(|error| ControlFlow::Break(format!("makes an invalid graph: {error}")))
    }

    fn build(&self, g: &mut Edit<'_>, shape: &Shape, fixed: &[Value]) -> Node {
        let (form, mode, test, operands) = match *shape {
            Shape::Unknown(number) if self.unknowns[number].role == Role::Variable => return g.param(number),
            Shape::Unknown(number) => return g.constant(fixed[number]),
            Shape::Literal(value) => return g.constant(value),
            Shape::Form(form, mode, test, ref operands) => (form, mode, test, operands),
        };
        let inputs: Vec<Node> = operands.iter().map(|operand| self.build(g, operand, fixed)).collect();
        match (form.op(), form.comparison().or(test.map(|number| comparison(fixed[number])))) {
            (_, Some(comparison)) => g.cmp(comparison, inputs[0], inputs[1]),
            (Op::Conv, _) => g.conv(inputs[0], mode, form == Form::Sext),
            (op @ (Op::Shl | Op::Shr | Op::Shrs), _) => g.create(op, mode, &inputs, Attr::Shift(None)),
            (op, _) => g.create(op, mode, &inputs, Attr::None),
        }
    }

    fn describe(&self, fixed: &[Value], arguments: &[Value]) -> String {
        let each = self.unknowns.iter().enumerate().map(|(number, unknown)| match unknown.role {
            Role::Variable => format!("{} = {:?}", unknown.name, arguments[number]),
            Role::Constant => format!("{} = {:?}", unknown.name, fixed[number]),
            Role::Comparison => format!("{} = {}", unknown.name, comparison(fixed[number]).name()),
        });
        each.collect::<Vec<_>>().join(", ")
    }
}

fn comparison(number: Value) -> Comparison {
    Comparison::new(number.bits() as u8, number.bits() >= 16)
}

/// The depth of this recursion is that of the rule.
fn value_of(g: &Graph, n: Node, arguments: &[Value]) -> Value {
    if let Some(index) = g.proj_number(n) {
        return arguments[index as usize];
    }
    let (inputs, mut operands) = (g.inputs(n), [Value::zero(Mode::B); 3]);
    operands.iter_mut().zip(inputs).for_each(|(operand, &input)| *operand = value_of(g, input, arguments));
    g.evaluate(n, &operands[..inputs.len()]).expect("every form can be evaluated")
}

/// Values at which arithmetic tends to go wrong, the likeliest first.
fn edge_values(mode: Mode) -> Vec<Value> {
    if mode.is_float() {
        let floats =
            [0.0, -0.0, 1.0, -1.0, f64::NAN, f64::INFINITY, -f64::INFINITY, 0.1, 2.0, 3.0, 1e38, 1e-45, f64::MAX];
        return floats.map(|x| if mode == Mode::F32 { Value::from(x as f32) } else { Value::from(x) }).to_vec();
    }
    let (min, width) = (Value::signed_min(mode).signed(), i128::from(mode.bits()));
    let pattern = 0x5A5A_5A5A_5A5A_5A5A_5A5A_5A5A_5A5A_5A5A;
    let numbers =
        [0, 1, -1, min, !min, 2, pattern, -2, 3, 7, 8, 15, 16, 127, 128, 255, 256, -128, width - 1, min + 1, !pattern];
    let mut values: Vec<Value> = Vec::new();
    for value in numbers.map(|number| Value::int(mode, number)) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}
