//! The check of one rule in one choice of modes.
//!
//! For each choice of constants and comparisons, the left side is built in a graph and the real matcher is run on it.
//! If the rule fires, both sides are evaluated for each choice of the variables, which are the function's parameters.

use smallvec::SmallVec;

use super::samples::{all_values, each_combination, edge_values};
use super::shape::{Part, Role, Shape, Unknown};
use crate::ir::{Attr, Comparison, Edit, Graph, Make, Mode, Node, Op, OpFlags, Program, Signature, Value};
use crate::rules::form::Form;
use crate::rules::matcher::Matcher;
use crate::rules::term::make_operation;

/// With more than three unknowns, only so many edge values are tried for each.
const FEW_EDGE_VALUES: usize = 8;

/// The graph is compacted when it has so many nodes.
const MOST_NODES: usize = 1000;

/// What a name stands for while the left side is built.
#[derive(Clone, Copy)]
enum Choice {
    Parameter,
    Constant(Value),
    Comparison(Comparison),
}

/// Why a trial ends early.
enum Stop {
    /// The rule is wrong, for this reason.
    Wrong(String),
    /// The right side has an op of your own that is not registered yet.
    Needs(Form),
}

pub(super) struct Trial<'a> {
    matcher: &'a Matcher,
    shape: Shape,
    /// For each unknown, what it stands for in turn.
    choices: Vec<Vec<Choice>>,
    /// For each unknown, the arguments for its parameter. Those that are no variables have one, which nothing reads.
    arguments: Vec<Vec<Value>>,
}

impl<'a> Trial<'a> {
    pub fn new(matcher: &'a Matcher, shape: Shape, exhaustive_bits: u32) -> Trial<'a> {
        let numbers: Vec<&Unknown> = shape.unknowns.iter().filter(|it| it.role != Role::Comparison).collect();
        let is_exhaustive = numbers.iter().map(|it| it.mode.bits()).sum::<u32>() <= exhaustive_bits;
        let most_values = if numbers.len() > 3 { FEW_EDGE_VALUES } else { usize::MAX };
        let values = |mode| {
            if is_exhaustive { all_values(mode) } else { edge_values(mode).into_iter().take(most_values).collect() }
        };
        let mut choices = Vec::new();
        let mut arguments = Vec::new();
        for &Unknown { role, mode, .. } in &shape.unknowns {
            choices.push(match role {
                Role::Variable => vec![Choice::Parameter],
                Role::Constant => values(mode).into_iter().map(Choice::Constant).collect(),
                Role::Comparison => comparisons(mode).into_iter().map(Choice::Comparison).collect(),
            });
            arguments.push(if role == Role::Variable { values(mode) } else { vec![Value::zero(mode)] });
        }
        Trial { matcher, shape, choices, arguments }
    }

    /// The number of inputs on which both sides agree, or why the rule is wrong.
    pub fn run(&self) -> Result<u64, String> {
        let invalid = |error| format!("makes an invalid graph: {error}");
        // The ops on the right side show only when the rule fires. The trial then starts again with one more.
        let mut forms = self.shape.forms.clone();
        loop {
            let mut program = program_with(&forms)?;
            let modes: Vec<Mode> = self.shape.unknowns.iter().map(|unknown| unknown.mode).collect();
            let function = program.declare("rule", &Signature::new(&modes, &[])).map_err(invalid)?;
            match program.edit(function, (), |g| self.try_all(g)).map_err(invalid)? {
                Ok(tried) => return Ok(tried),
                Err(Stop::Wrong(reason)) => return Err(reason),
                Err(Stop::Needs(form)) => forms.push(form),
            }
        }
    }

    fn try_all(&self, g: &mut Edit<'_>) -> Result<u64, Stop> {
        let mut tried = 0;
        each_combination(&self.choices, |chosen| {
            if g.id_bound() > MOST_NODES {
                g.compact();
            }
            tried += self.try_one(g, chosen)?;
            Ok(())
        })?;
        Ok(tried)
    }

    fn try_one(&self, g: &mut Edit<'_>, chosen: &[Choice]) -> Result<u64, Stop> {
        let before = build(g, &self.shape.root, chosen);
        let Some(term) = self.matcher.apply(g, before) else { return Ok(0) };
        let mut forms = Vec::new();
        term.list_forms(&mut forms);
        if let Some(&missing) = forms.iter().find(|form| form.op(g.context()).is_none()) {
            return Err(Stop::Needs(missing));
        }
        let after = term.emit(g, g.mode(before));
        let mut tried = 0;
        each_combination(&self.arguments, |arguments| {
            let wrong = |what: &str| Err(Stop::Wrong(format!("{what} for {}", self.describe(chosen, arguments))));
            if g.fault().is_some() || g.mode(after) != g.mode(before) {
                return wrong("mixes modes");
            }
            tried += 1;
            let old = value_of(g, before, arguments);
            let new = value_of(g, after, arguments);
            if old == new || old.is_nan() && new.is_nan() { Ok(()) } else { wrong(&format!("turns {old} into {new}")) }
        })?;
        Ok(tried)
    }

    fn describe(&self, chosen: &[Choice], arguments: &[Value]) -> String {
        let mut parts = Vec::new();
        for (place, Unknown { name, .. }) in self.shape.unknowns.iter().enumerate() {
            parts.push(match chosen[place] {
                Choice::Parameter => format!("{name} = {:?}", arguments[place]),
                Choice::Constant(value) => format!("{name} = {value:?}"),
                Choice::Comparison(comparison) => format!("{name} = {}", comparison.name()),
            });
        }
        parts.join(", ")
    }
}

fn comparisons(mode: Mode) -> Vec<Comparison> {
    if mode.is_float() {
        (0..16).map(|relation| Comparison::new(relation, false)).collect()
    } else {
        Comparison::INTEGER.to_vec()
    }
}

/// An empty program in which the ops of your own among `forms` are registered.
fn program_with(forms: &[Form]) -> Result<Program, String> {
    let mut program = Program::default();
    for form in forms {
        let Form::Own { name, info } = *form else { continue };
        let info = info();
        if info.name != name {
            return Err(format!("has the op `{name}`, whose row calls it `{}`", info.name));
        }
        if !info.flags.contains(OpFlags::PURE) || info.eval.is_none() {
            return Err(format!("cannot be checked, since the op `{name}` is not pure or has no evaluator"));
        }
        if program.context().op_named(name).is_none() {
            program.register_op(info, ()).map_err(|error| format!("cannot be checked: {error}"))?;
        }
    }
    Ok(program)
}

fn build(g: &mut Edit<'_>, part: &Part, chosen: &[Choice]) -> Node {
    match part {
        Part::Unknown(place) => match chosen[*place] {
            Choice::Constant(value) => g.constant(value),
            _ => g.param(*place),
        },
        Part::Literal(value) => g.constant(*value),
        Part::Form { form, mode, comparison, operands } => {
            let inputs: Vec<Node> = operands.iter().map(|operand| build(g, operand, chosen)).collect();
            let comparison = match comparison.map(|place| chosen[place]) {
                Some(Choice::Comparison(comparison)) => Some(comparison),
                _ => form.comparison(),
            };
            match comparison {
                Some(comparison) => g.make(Op::Cmp, Mode::B, &inputs, Attr::Compare(comparison)),
                None => make_operation(g, *form, *mode, &inputs),
            }
        }
    }
}

/// The depth of this recursion is that of the rule.
fn value_of(g: &Graph, n: Node, arguments: &[Value]) -> Value {
    if let Some(index) = g.proj_number(n) {
        return arguments[index as usize];
    }
    let mut operands = SmallVec::<[Value; 3]>::new();
    for &input in g.inputs(n) {
        operands.push(value_of(g, input, arguments));
    }
    g.evaluate(n, &operands).expect("every form can be evaluated")
}
