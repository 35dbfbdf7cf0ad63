//! Finding the first rewrite that breaks a program.
//!
//! The rewrites of a run have an order that does not depend on the threads, and none depends on a later one. So the
//! run can be cut off after any of them, and a binary search finds the first that does harm.

use std::fmt;

use super::pipeline::Pipeline;
use crate::Result;
use crate::analysis::verify_program;
use crate::format::text::write_graph;
use crate::ir::{Cause, Entity, Fork, Hooks, Map, Node, Program, RewriteId, View};

/// What [`bisect`] has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The program is good after all of these rewrites.
    Good(u64),
    /// The program is bad before any rewrite.
    BadAlready,
    /// This rewrite turns it bad.
    Culprit(Box<Culprit>),
}

/// The first rewrite after which a program is bad.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Culprit {
    /// Its place in the run, from 1.
    pub number: u64,
    /// Its pass and name.
    pub cause: Cause,
    /// The function that it changed; for a rewrite of the whole program, the entity that it is about.
    pub function: String,
    /// The node that it is about, such as `n12 Add i32`, with its source position if it has one. It is empty for a
    /// rewrite of the whole program.
    pub node: String,
    /// The function before it, as `.fir`; empty if it has no body.
    pub before: String,
    /// The function after it.
    pub after: String,
    /// The error with which the pipeline then fails, if it does.
    pub error: Option<String>,
}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Culprit { number, cause: Cause { pass, rule, .. }, function, node, before, after, error } = self;
        write!(f, "The first bad rewrite is number {number}: rule `{rule}` of pass `{pass}`, ")?;
        if node.is_empty() {
            writeln!(f, "about `{function}`.")?;
        } else {
            writeln!(f, "in function `{function}`, on {node}.")?;
        }
        if let Some(error) = error {
            writeln!(f, "It leaves an invalid program: {error}")?;
        }
        if !before.is_empty() || !after.is_empty() {
            write!(f, "\nBefore:\n{before}\nAfter:\n{after}")?;
        }
        Ok(())
    }
}

/// Rewrites that follow each other in one pass and one function.
#[derive(Clone, Copy)]
struct Stretch {
    first: RewriteId,
    length: u32,
}

impl Stretch {
    fn nth(self, count: u32) -> RewriteId {
        RewriteId { index: self.first.index + count, ..self.first }
    }
}

/// Notes the order of the rewrites, and describes one of them.
#[derive(Default)]
struct Recorder {
    stretches: Vec<Stretch>,
    wanted: Option<RewriteId>,
    /// The running rewrite is the wanted one, and about this entity.
    describing: Option<Entity>,
    culprit: Option<Culprit>,
}

fn text_of(g: Option<View<'_>>) -> String {
    let mut text = Vec::new();
    match g.map(|g| write_graph(g, &mut text)) {
        Some(Ok(())) => String::from_utf8_lossy(&text).into_owned(),
        _ => String::new(),
    }
}

impl Recorder {
    /// Notes a rewrite, and says whether it is the wanted one.
    fn note(&mut self, id: RewriteId) -> bool {
        match self.stretches.last_mut() {
            Some(last) if last.nth(last.length) == id => last.length += 1,
            _ => self.stretches.push(Stretch { first: id, length: 1 }),
        }
        if self.wanted == Some(id) {
            self.describing = Some(id.function);
        }
        self.describing.is_some()
    }

    fn count(&self) -> u64 {
        self.stretches.iter().map(|stretch| u64::from(stretch.length)).sum()
    }
}

impl Hooks for Recorder {
    fn rewrite_begun(&mut self, g: View<'_>, subject: Node, id: RewriteId, cause: Cause) {
        if !self.note(id) {
            return;
        }
        let mut node = format!("{subject} {}", g.describe(subject));
        if let Some(source) = g.source(subject) {
            node += &format!(" at {source}");
        }
        let function = g.name().to_string();
        self.culprit = Some(Culprit { cause, function, node, before: text_of(Some(g)), ..Culprit::default() });
    }

    fn rewrite_ended(&mut self, g: View<'_>, _: Cause) {
        if let (Some(_), Some(culprit)) = (self.describing.take(), &mut self.culprit) {
            culprit.after = text_of(Some(g));
        }
    }

    fn program_rewrite_begun(&mut self, program: &Program, subject: Entity, id: RewriteId, cause: Cause) {
        if self.note(id) {
            let function = program[subject].name.to_string();
            self.culprit =
                Some(Culprit { cause, function, before: text_of(program.graph(subject)), ..Culprit::default() });
        }
    }

    fn program_rewrite_ended(&mut self, program: &Program, _: Cause) {
        if let (Some(subject), Some(culprit)) = (self.describing.take(), &mut self.culprit) {
            culprit.after = text_of(program.graph(subject));
        }
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Recorder { wanted: self.wanted, ..Recorder::default() }))
    }

    fn merge(&mut self, fork: Fork) {
        let other: Recorder = fork.into_inner();
        self.stretches.extend(other.stretches);
        if self.culprit.is_none() {
            self.culprit = other.culprit;
        }
    }
}

/// A pipeline that stops making rewrites after some.
struct CutOff {
    pipeline: Pipeline,
    /// The last rewrite that it makes.
    last: Option<RewriteId>,
}

/// The pipeline that makes only the first `count` of these rewrites.
fn cut_off(pipeline: &Pipeline, stretches: &[Stretch], mut count: u64) -> CutOff {
    // For each step and function, the index of the last rewrite to make.
    let mut limits = Map::<(u32, Entity), u32>::default();
    let mut last = None;
    for stretch in stretches {
        if count == 0 {
            break;
        }
        let taken = count.min(stretch.length.into());
        count -= taken;
        let id = stretch.nth(taken as u32 - 1);
        limits.insert((id.step, id.function), id.index);
        last = Some(id);
    }
    let outer = pipeline.gate.clone();
    let gate = move |id: RewriteId, cause| {
        let is_early_enough = limits.get(&(id.step, id.function)).is_some_and(|&last| id.index <= last);
        is_early_enough && outer.as_ref().is_none_or(|gate| gate.allows(id, cause))
    };
    CutOff { pipeline: pipeline.clone().gated(gate), last }
}

/// A copy of `program` after the pipeline, if that is valid.
fn run_on_copy(pipeline: &Pipeline, program: &Program, hooks: impl Hooks) -> Result<Program> {
    let mut copy = program.clone();
    pipeline.run(&mut copy, hooks)?;
    verify_program(&copy)?;
    Ok(copy)
}

/// Finds the first rewrite of `pipeline` after which `program` is not good. A program that does not verify is bad;
/// `is_good` judges the others, about log2 of the number of rewrites times.
///
/// If the pipeline fails even when it makes no rewrite, that error is returned.
pub fn bisect(
    pipeline: &Pipeline,
    program: &Program,
    mut is_good: impl FnMut(&Program) -> Result<bool>,
) -> Result<Finding> {
    let mut judge = |outcome: Result<Program>| match outcome {
        Ok(program) => is_good(&program),
        Err(_) => Ok(false),
    };
    let mut whole_run = Recorder::default();
    if judge(run_on_copy(pipeline, program, &mut whole_run))? {
        return Ok(Finding::Good(whole_run.count()));
    }
    let first = |count: u64| cut_off(pipeline, &whole_run.stretches, count);
    let untouched = run_on_copy(&first(0).pipeline, program, ())?;
    if !judge(Ok(untouched))? {
        return Ok(Finding::BadAlready);
    }

    let mut good = 0;
    let mut bad = whole_run.count();
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if judge(run_on_copy(&first(middle).pipeline, program, ()))? {
            good = middle;
        } else {
            bad = middle;
        }
    }

    let CutOff { pipeline, last } = first(bad);
    let mut last_run = Recorder { wanted: last, ..Recorder::default() };
    let error = run_on_copy(&pipeline, program, &mut last_run).err().map(|error| error.to_string());
    Ok(match last_run.culprit {
        Some(culprit) => Finding::Culprit(Box::new(Culprit { number: bad, error, ..culprit })),
        None => Finding::BadAlready,
    })
}
