//! Inferring the summaries of all defined functions.
//!
//! Each graph is read once, in parallel, into a [`Body`]. Then every function starts out with only its own effects, and
//! gains those of its callees until nothing changes. That is the least solution, so cycles of calls cost no precision.
//! A summary can grow only a fixed number of times, and each time looks only at the links to it. So the time is linear.

use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::body::{Body, Link};
use super::mentions::{Usage, Usages};
use crate::analysis::lists::Lists;
use crate::ir::{CallFlags, Entity, May, Program, Summary, View};

/// Gives a [`Summary`] to each function whose calls are sure to run the body that we see, and notes the variables that
/// are [confined](Program::is_confined).
pub fn infer_summaries(program: &mut Program) {
    program.forget_inferred();
    for (function, summary) in solve(program) {
        program.set_summary(function, summary);
    }
    let usages = Usages::of(program);
    let variables: Vec<Entity> =
        program.globals().filter(|(_, it)| it.variable().is_some()).map(|(it, _)| it).collect();
    for variable in variables {
        if !usages.get(variable).contains(Usage::ESCAPES) {
            program.set_confined(variable);
        }
    }
}

fn is_inferable(g: View<'_>) -> bool {
    let has_unseen_effects = g.signature().flags.intersects(Summary::UNSEEN_EFFECTS);
    g.program().has_exact_body(g.entity()) && !has_unseen_effects && g.reason_to_skip().is_none()
}

/// A function while its summary grows.
struct Growing {
    /// What it has been found to do so far.
    found: Summary,
    flags: CallFlags,
    /// It may go round for ever, but then it can be observed doing so.
    must_progress_to_end: bool,
}

impl Growing {
    /// What its callers see.
    fn summary(&self) -> Summary {
        let mut summary = self.found;
        // A pointer that was captured may come back as any other.
        if summary.may(May::READ_OTHER) {
            summary.read = summary.read.or(summary.captured);
        }
        if summary.may(May::WRITE_OTHER) {
            summary.written = summary.written.or(summary.captured);
        }
        if self.must_progress_to_end && !summary.is_repeatable() {
            summary.possible |= May::HANG;
        }
        summary.given(self.flags)
    }
}

/// A link, seen from the callee. Functions go by their numbers here.
#[derive(Clone, Copy)]
struct Dependent {
    caller: usize,
    link: Link,
}

fn solve(program: &Program) -> Vec<(Entity, Summary)> {
    let graphs: Vec<View<'_>> = program.graphs().filter(|&g| is_inferable(g)).collect();
    let numbers: SecondaryMap<Entity, u32> = graphs.iter().map(|g| g.entity()).zip(0..).collect();
    let bodies: Vec<Body> = graphs.par_iter().map(|&g| Body::of(g, &|callee| numbers.contains_key(callee))).collect();

    let mut functions = Vec::with_capacity(graphs.len());
    let mut links = Vec::new();
    for (caller, (g, body)) in graphs.iter().zip(&bodies).enumerate() {
        functions.push(Growing {
            found: body.own,
            flags: g.signature().flags,
            must_progress_to_end: body.has_finite_loop,
        });
        links.extend(body.links.iter().map(|&(callee, link)| (numbers[callee], Dependent { caller, link })));
    }
    let dependents = Lists::group(functions.len(), links.iter().copied());
    note_recursion(&mut functions, &bodies, &dependents);
    propagate(&mut functions, &dependents);
    graphs.iter().zip(functions).map(|(g, function)| (g.entity(), function.summary())).collect()
}

/// Notes that a function which lies on a cycle of calls, or leads to one, may never end.
///
/// Functions are taken away once all their callees are, as in a topological sort. Those that remain are the ones.
fn note_recursion(functions: &mut [Growing], bodies: &[Body], dependents: &Lists<Dependent>) {
    let mut waits_for: Vec<usize> = bodies.iter().map(|body| body.links.len()).collect();
    let mut ready: Vec<usize> = (0..functions.len()).filter(|&number| waits_for[number] == 0).collect();
    while let Some(callee) = ready.pop() {
        for dependent in &dependents[callee as u32] {
            waits_for[dependent.caller] -= 1;
            if waits_for[dependent.caller] == 0 {
                ready.push(dependent.caller);
            }
        }
    }
    for (function, waits_for) in functions.iter_mut().zip(waits_for) {
        if waits_for > 0 && function.flags.contains(CallFlags::MUST_PROGRESS) {
            function.must_progress_to_end = true;
        } else if waits_for > 0 {
            function.found.possible |= May::HANG;
        }
    }
}

fn propagate(functions: &mut [Growing], dependents: &Lists<Dependent>) {
    let mut pending: Vec<usize> = (0..functions.len()).collect();
    let mut is_pending = vec![true; functions.len()];
    while let Some(callee) = pending.pop() {
        is_pending[callee] = false;
        let summary = functions[callee].summary();
        for &Dependent { caller, link } in &dependents[callee as u32] {
            let grown = link.apply(functions[caller].found, summary);
            if grown != functions[caller].found && !is_pending[caller] {
                is_pending[caller] = true;
                pending.push(caller);
            }
            functions[caller].found = grown;
        }
    }
}
