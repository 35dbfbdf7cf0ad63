//! Fitting the signature of a local function to what it needs.
//!
//! It loses the parameters that it does not use, and the results that no caller does. A pointer through which it only
//! reads a few values is replaced by those, so that the caller's object need not lie in memory.
//!
//! The rewrite gives the function its new signature. Its body and its calls are then made to fit, in one edit for each
//! function however many of its callees have changed.

mod adapt;
mod plan;
mod values;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::plan::Plan;
use crate::analysis::Callers;
use crate::ir::{Entity, Map, Node};
use crate::pass::{Pass, Run};
use crate::{Result, rewrites};

rewrites! { ALL:
    UNUSED_PARAMETERS "unused-parameters" Dead "A local function loses the parameters that it does not use.";
    UNUSED_RESULTS "unused-results" Dead "A local function loses the results that no caller uses.";
    PASS_VALUES "pass-values" ScalarReplacement "A local function gets the values behind a pointer instead of that.";
}

pub(super) fn pass() -> Pass {
    Pass::on_program("parameters", run)
        .making(ALL, "Removes the unused parameters and results of local functions, and passes values for pointers.")
        .option("values", 3usize, "The most values that are passed in place of one pointer.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let program = run.program();
    let callers = Callers::of(program);
    let most_values = run.settings().option("values");
    let plan_for =
        |function| Some((function, Plan::of(program.graph(function)?, callers.all(function).ok()?, most_values)?));
    let proposals: Vec<(Entity, Plan)> = program.functions().into_par_iter().filter_map(plan_for).collect();

    let mut plans = Map::default();
    // For each function that must be edited, its calls of those that have a plan.
    let mut concerned = BTreeMap::<Entity, Vec<Node>>::new();
    for (function, plan) in proposals {
        if !retype(run, function, &plan)? {
            continue;
        }
        concerned.entry(function).or_default();
        for caller in callers.direct(function) {
            concerned.entry(caller.function).or_default().push(caller.call);
        }
        plans.insert(function, plan);
    }

    let functions: Vec<Entity> = concerned.keys().copied().collect();
    run.adapt_each(&functions, |g| adapt::function(g, &concerned[&g.entity()], &plans))
}

/// Gives a function the signature of its plan, unless the driver skips that.
fn retype(run: &mut Run<'_>, function: Entity, plan: &Plan) -> Result<bool> {
    let Some(signature) = run.program().signature(function).map(|old| plan.applied_to(old)) else { return Ok(false) };
    let rewrite = if plan.passes_values() {
        PASS_VALUES
    } else if plan.drops_results {
        UNUSED_RESULTS
    } else {
        UNUSED_PARAMETERS
    };
    run.rewrite(rewrite, function, |program| program.retype(function, &signature))
}
