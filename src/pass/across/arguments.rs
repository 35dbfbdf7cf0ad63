//! Constant arguments and results.
//!
//! A parameter is a constant if every call passes that constant, or a parameter of its own which is that constant. This
//! is the propagation of Callahan, Cooper, Kennedy and Torczon ("Interprocedural constant propagation", 1986), with
//! their pass-through jump functions. It is optimistic, so a function that hands a parameter on to itself is no obstacle.
//!
//! Signatures stay as they are. The pass `parameters` removes what is unused afterwards.

use std::collections::BTreeMap;

use super::constant::{Binding, Constant};
use super::entry::parameter_nodes;
use super::tidy::{is_worth_tidying, tidy};
use crate::analysis::{Caller, Callers, REQUIRED_TAIL};
use crate::ir::{Arguments, Edit, Entity, Map, Node, Program, View, ops};
use crate::pass::{Pass, Run};
use crate::{Result, rewrites};

rewrites! { ALL:
    ARGUMENT "constant-argument" ConstantEvaluation "A parameter that is one constant in every call becomes that.";
    RESULT "constant-result" ConstantEvaluation "The result of a call becomes the constant that its callee returns.";
}

pub(super) fn pass() -> Pass {
    Pass::on_program("constant-arguments", run).making(
        ALL,
        "Moves constants into the functions that always get them, and out of those that always return them.",
    )
}

/// What is to become constant in one function.
#[derive(Default)]
struct Findings {
    parameters: Vec<Binding>,
    /// Calls, each with its result.
    results: Vec<(Node, Constant)>,
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let program = run.program();
    let callers = Callers::of(program);
    let mut findings = BTreeMap::<Entity, Findings>::new();
    for (function, binding) in Solver::solve(program, &callers) {
        findings.entry(function).or_default().parameters.push(binding);
    }
    for g in program.graphs() {
        let mut needing = callers.direct(g.entity()).iter().filter(|caller| caller.has_used_result).peekable();
        let Some(constant) = needing.peek().and_then(|_| constant_result(g)) else { continue };
        for caller in needing {
            findings.entry(caller.function).or_default().results.push((caller.call, constant));
        }
    }

    let functions: Vec<Entity> = findings.keys().copied().collect();
    for &function in &functions {
        // What it did to an argument, it now does to a variable.
        if !findings[&function].parameters.is_empty() {
            run.forget_summary(function);
        }
    }
    let settings = run.settings();
    run.edit_each(&functions, |g| {
        apply(g, &findings[&g.entity()]);
        if g.rewrites_made() > 0 && is_worth_tidying(g) {
            tidy(g, settings);
        }
    })
}

fn apply(g: &mut Edit<'_>, findings: &Findings) {
    for &binding in &findings.parameters {
        g.rewrite(ARGUMENT, binding.parameter, |g| binding.apply(g));
    }
    for &(call, constant) in &findings.results {
        // A call that must be a tail call has its own result returned.
        let is_bound = g.view().call_flags(call).intersects(REQUIRED_TAIL);
        if let Some(result) = g.call_result(call, 0)
            && g.view().is_summarised_call(call)
            && !is_bound
        {
            g.rewrite(RESULT, call, |g| {
                let constant = constant.node_in(g);
                g.replace(result, constant);
            });
        }
    }
}

/// The one constant that a function returns, if its calls are sure to run this body.
fn constant_result(g: View<'_>) -> Option<Constant> {
    let mut common = None;
    for &exit in g.inputs(g.end_block()) {
        let Some(ops::Return { results, .. }) = g.parts(exit) else { continue };
        let &[result] = results else { return None };
        let constant = Constant::of(g, result)?;
        if *common.get_or_insert(constant) != constant {
            return None;
        }
    }
    let is_copied = g.signature().results.iter().any(|result| result.by_value.is_some());
    common.filter(|_| g.program().has_exact_body(g.entity()) && g.reason_to_skip().is_none() && !is_copied)
}

/// A parameter of some function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Parameter {
    function: Entity,
    node: Node,
}

/// What the calls seen so far pass for a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Passed {
    Nothing,
    Always(Constant),
    Several,
}

impl Passed {
    fn and(self, other: Passed) -> Passed {
        match (self, other) {
            (Passed::Nothing, only) | (only, Passed::Nothing) => only,
            _ if self == other => self,
            _ => Passed::Several,
        }
    }
}

/// A parameter for which every call passes a constant or a parameter.
struct Cell {
    parameter: Parameter,
    passed: Passed,
    /// The parameters that some calls pass for it.
    sources: Vec<Parameter>,
    /// The cells for which it is passed.
    targets: Vec<usize>,
}

#[derive(Default)]
struct Solver {
    cells: Vec<Cell>,
}

impl Solver {
    /// Each parameter that is a constant, with its function.
    fn solve(program: &Program, callers: &Callers) -> Vec<(Entity, Binding)> {
        let mut solver = Solver::default();
        for function in program.functions() {
            if let Ok(calls @ [_, ..]) = callers.all(function) {
                solver.add_cells(program, function, calls);
            }
        }
        solver.connect();
        solver.propagate();
        let mut bindings = Vec::new();
        for Cell { parameter, passed, .. } in solver.cells {
            if let Passed::Always(constant) = passed {
                bindings.push((parameter.function, Binding { parameter: parameter.node, constant }));
            }
        }
        bindings
    }

    fn add_cells(&mut self, program: &Program, function: Entity, calls: &[Caller]) {
        // This rules out most parameters without a look at any graph.
        let mut hopeful = Arguments::ALL;
        for caller in calls {
            hopeful = hopeful.and(caller.constants.or(caller.forwarded));
        }
        let Some(g) = program.graph(function).filter(|_| !hopeful.is_empty()) else { return };
        for (place, node) in parameter_nodes(&g).unwrap_or_default().into_iter().enumerate() {
            if let Some(node) = node
                && hopeful.contains(place)
                && g.signature().params[place].by_value.is_none()
            {
                self.cells.extend(Cell::of(program, Parameter { function, node }, place, calls));
            }
        }
    }

    /// Tells each cell where it is passed. A parameter that has no cell may be anything.
    fn connect(&mut self) {
        let numbers: Map<Parameter, usize> = self.cells.iter().map(|cell| cell.parameter).zip(0..).collect();
        for target in 0..self.cells.len() {
            for source in std::mem::take(&mut self.cells[target].sources) {
                match numbers.get(&source) {
                    Some(&source) => self.cells[source].targets.push(target),
                    None => self.cells[target].passed = Passed::Several,
                }
            }
        }
    }

    /// Each cell changes at most twice, so this takes linear time.
    fn propagate(&mut self) {
        let mut pending: Vec<usize> = (0..self.cells.len()).collect();
        while let Some(source) = pending.pop() {
            for index in 0..self.cells[source].targets.len() {
                let target = self.cells[source].targets[index];
                let passed = self.cells[target].passed.and(self.cells[source].passed);
                if passed != self.cells[target].passed {
                    self.cells[target].passed = passed;
                    pending.push(target);
                }
            }
        }
    }
}

impl Cell {
    /// `None` if the calls pass several values.
    fn of(program: &Program, parameter: Parameter, place: usize, calls: &[Caller]) -> Option<Cell> {
        let mut cell = Cell { parameter, passed: Passed::Nothing, sources: Vec::new(), targets: Vec::new() };
        for caller in calls {
            let g = program.graph(caller.function)?;
            let argument = g.arg(caller.call, place);
            if g.parameter(argument).is_some() {
                cell.sources.push(Parameter { function: caller.function, node: argument });
            } else {
                cell.passed = cell.passed.and(Passed::Always(Constant::of(g, argument)?));
            }
            if cell.passed == Passed::Several {
                return None;
            }
        }
        Some(cell)
    }
}
