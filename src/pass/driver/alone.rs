//! Running a pass that needs the rest of the program to stand still.

use super::checks::{Signatures, verify_after};
use super::pass::Work;
use super::plan::Step;
use super::run::{Run, Terms};
use crate::Result;
use crate::analysis::{CallGraph, verify_references};
use crate::ir::{Entity, Hooks, Phase, Program};

/// Runs a step that is no repeated group, and says how many rewrites it made.
pub fn run_on_program(program: &mut Program, hooks: &mut dyn Hooks, step: &Step<'_>, terms: Terms<'_>) -> Result<u64> {
    match &step.pass.work {
        Work::Function(work) => {
            let groups = CallGraph::of(program).bottom_up(|_| false);
            let mut run = Run::new(program, hooks, &step.settings, terms);
            for group in groups {
                run.edit_each(&group, |g| work(g, &step.settings))?;
            }
            Ok(run.rewrites_made())
        }
        Work::Program(work) => {
            let signatures = (terms.is_checked || terms.verifies).then(|| Signatures::of(program));
            let phase = Phase { name: terms.name, is_pass: true, follows: false, graph: None };
            hooks.phase_begun(phase);
            let mut run = Run::new(program, hooks, &step.settings, terms);
            let result = work(&mut run);
            let rewrites = run.rewrites_made();
            hooks.phase_ended(phase);
            result?;
            if let Some(before) = signatures {
                program.keeping_summaries(|program| check_program(program, hooks, &before, terms.name))?;
            }
            Ok(rewrites)
        }
        Work::Repeat(_) => unreachable!("the driver runs the steps of a group one by one"),
    }
}

/// Checks what the rewrites of a pass over the whole program have left.
fn check_program(program: &mut Program, hooks: &mut dyn Hooks, before: &Signatures, pass: &'static str) -> Result<()> {
    verify_references(program).map_err(|error| error.in_pass(pass))?;
    before.check_calls(program, pass)?;
    let edited: Vec<Entity> = program.graphs().filter(|g| !g.is_vouched_for()).map(|g| g.entity()).collect();
    program.edit_each(&edited, hooks, &(), |g, _, ()| {
        verify_after(g, pass)?;
        g.vouch();
        Ok(())
    })
}
