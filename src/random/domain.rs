//! Testing an analysis: what it claims must hold for the values of real runs.

use super::checker::{Checker, Counterexample};
use super::sample::Sample;
use crate::analysis::Analyses;
use crate::analysis::dataflow::{Domain, Estimator, Facts, Site, Solve};
use crate::interp::Interpreter;
use crate::ir::{Map, Node, Program, Value, View};
use crate::pass::Pipeline;

/// A value that a node had in a run, though an analysis had ruled it out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("function `{function}`: {node} was {value}, but the analysis claims {claim}")]
pub struct Refutation {
    /// The function.
    pub function: String,
    /// The node, such as `n12 Add i32`, with its source position if it has one.
    pub node: String,
    /// The value that it had.
    pub value: Value,
    /// What the analysis says about it.
    pub claim: String,
}

/// Checks a domain on random programs, both as they are built and after [`Pipeline::light`].
///
/// # Panics
///
/// With a small program and the node in it, if that has a value that its fact does not admit.
pub fn check_domain<D: Domain>() {
    if let Some(counterexample) = find_wrong_fact::<D>(&Checker::default()) {
        panic!("`{}` goes wrong: {counterexample}", std::any::type_name::<D>());
    }
}

/// The search of [`check_domain`], with a checker's settings.
pub fn find_wrong_fact<D: Domain>(checker: &Checker) -> Option<Counterexample> {
    checker.find(|sample: &Sample| {
        let check = |program: &Program| check_domain_on::<D, _>(program, |interpreter| sample.run(interpreter));
        let mut program = sample.build(());
        check(&program).map_err(|refutation| refutation.to_string())?;
        Pipeline::light().run(&mut program, ()).map_err(|error| error.to_string())?;
        check(&program).map_err(|refutation| format!("after the pipeline `light`, {refutation}"))?;
        Ok(())
    })
}

/// Checks a domain on a program of your own, which `run` runs with the interpreter that it is given.
///
/// It returns the number of values that it has compared with their facts, or the first that refutes one.
pub fn check_domain_on<D: Domain, T>(
    program: &Program,
    run: impl FnOnce(Interpreter<'_>) -> T,
) -> Result<u64, Refutation> {
    let mut solved = Map::default();
    let mut compared = 0;
    let mut refutation = None;
    run(Interpreter::new(program).watch(|g: View<'_>, n: Node, value: Value| {
        if refutation.is_none() {
            let claims = solved.entry(g.entity()).or_insert_with(|| Claims::<D>::about(g));
            compared += 1;
            refutation = claims.refute(g, n, value);
        }
    }));
    refutation.map_or(Ok(compared), Err)
}

/// What the solver and an estimator say about one function.
struct Claims<D> {
    facts: Facts<D>,
    estimator: Estimator<D>,
    estimates: Map<Node, D>,
}

impl<D: Domain> Claims<D> {
    fn about(g: View<'_>) -> Claims<D> {
        Claims { facts: g.solve(), estimator: Estimator::new(g.dominators()), estimates: Map::default() }
    }

    fn refute(&mut self, g: View<'_>, n: Node, value: Value) -> Option<Refutation> {
        let estimate = self.estimates.entry(n).or_insert_with(|| self.estimator.at(&g, n, Site::In(g.block(n))));
        let claim = match (self.facts.of(n), self.facts.constant(n)) {
            (None, _) => "that it is never computed".to_owned(),
            (Some(fact), _) if !fact.clone().admits(value) => format!("{fact:?}"),
            (_, Some(constant)) if constant != value => format!("that it is always {constant}"),
            _ if !estimate.clone().admits(value) => format!("{estimate:?} on demand"),
            _ => return None,
        };
        let place = g.source(n).map(|source| format!(" at {source}")).unwrap_or_default();
        let node = format!("{n} {}{place}", g.describe(n));
        Some(Refutation { function: g.name().to_string(), node, value, claim })
    }
}
