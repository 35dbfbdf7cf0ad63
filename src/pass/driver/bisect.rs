//! Finding the first rewrite that breaks a program.
//!
//! The rewrites of a run have an order that does not depend on the threads, and none depends on a later one. So the
//! run can be cut off after any of them, and a binary search finds the first that does harm.

use super::Pipeline;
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
    /// The function that it changed.
    pub function: String,
    /// The node that it is about, such as `n12 Add i32`, with its source position if it has one.
    pub node: String,
    /// The function before it, as `.fir`.
    pub before: String,
    /// The function after it.
    pub after: String,
}

impl std::fmt::Display for Culprit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Culprit { number, cause: Cause { pass, rule, .. }, function, node, before, after } = self;
        writeln!(
            f,
            "The first bad rewrite is number {number}: rule `{rule}` of pass `{pass}`, in function `{function}`, on {node}."
        )?;
        write!(f, "\nBefore:\n{before}\nAfter:\n{after}")
    }
}

/// Notes the order of the rewrites, and describes one of them.
#[derive(Default)]
struct Recorder {
    /// The last rewrite of each stretch of one pass in one function.
    stretches: Vec<RewriteId>,
    wanted: Option<RewriteId>,
    culprit: Option<Culprit>,
}

fn text(g: View<'_>) -> String {
    let mut out = Vec::new();
    write_graph(g, &mut out).map(|()| String::from_utf8_lossy(&out).into_owned()).unwrap_or_default()
}

impl Hooks for Recorder {
    fn rewrite_begun(&mut self, g: View<'_>, subject: Node, id: RewriteId, cause: Cause) {
        self.stretches.pop_if(|last| (last.step, last.function) == (id.step, id.function));
        self.stretches.push(id);
        if self.wanted == Some(id) {
            let node = format!(
                "{subject} {}{}",
                g.describe(subject),
                g.source(subject).map(|source| format!(" at {source}")).unwrap_or_default()
            );
            self.culprit =
                Some(Culprit { cause, function: g.name().to_string(), node, before: text(g), ..Culprit::default() });
        }
    }

    fn rewrite_ended(&mut self, g: View<'_>, _: Cause) {
        self.culprit.iter_mut().filter(|culprit| culprit.after.is_empty()).for_each(|culprit| culprit.after = text(g));
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Recorder { wanted: self.wanted, ..Recorder::default() }))
    }

    fn merge(&mut self, fork: Fork) {
        let other: Recorder = fork.into_inner();
        self.stretches.extend(other.stretches);
        self.culprit = self.culprit.take().or(other.culprit);
    }
}

/// The pipeline that makes only the first `count` rewrites, and the last of them.
fn cut_off(pipeline: &Pipeline, stretches: &[RewriteId], mut count: u64) -> (Pipeline, Option<RewriteId>) {
    let (mut limits, mut last) = (Map::<(u32, Entity), u32>::default(), None);
    for stretch in stretches {
        let Some(index) = count.checked_sub(1).map(|most| most.min(stretch.index.into()) as u32) else { break };
        limits.insert((stretch.step, stretch.function), index);
        (count, last) = (count - u64::from(index) - 1, Some(RewriteId { index, ..*stretch }));
    }
    let outer = pipeline.gate.clone();
    let gate = move |id: RewriteId, cause| {
        limits.get(&(id.step, id.function)).is_some_and(|&last| id.index <= last)
            && outer.as_ref().is_none_or(|gate| gate.allows(id, cause))
    };
    (pipeline.clone().gated(gate), last)
}

/// Finds the first rewrite of `pipeline` after which `program` is not good. A program that does not verify is bad;
/// `is_good` judges the others, about log2 of the number of rewrites times.
pub fn bisect(
    pipeline: &Pipeline,
    program: &Program,
    mut is_good: impl FnMut(&Program) -> Result<bool>,
) -> Result<Finding> {
    let run = |pipeline: &Pipeline, recorder: Option<&mut Recorder>| {
        let mut copy = program.clone();
        pipeline.run(&mut copy, recorder).and_then(|_| verify_program(&copy)).ok().map(|()| copy)
    };
    let mut judge = |outcome: Option<Program>| outcome.map_or(Ok(false), |program| is_good(&program));
    let mut all = Recorder::default();
    let outcome = run(pipeline, Some(&mut all));
    let (mut good, mut bad) = (0, all.stretches.iter().map(|stretch| u64::from(stretch.index) + 1).sum());
    if judge(outcome)? {
        return Ok(Finding::Good(bad));
    }
    if !judge(run(&cut_off(pipeline, &all.stretches, 0).0, None))? {
        return Ok(Finding::BadAlready);
    }
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *if judge(run(&cut_off(pipeline, &all.stretches, middle).0, None))? { &mut good } else { &mut bad } = middle;
    }
    let (pipeline, wanted) = cut_off(pipeline, &all.stretches, bad);
    let mut last = Recorder { wanted, ..Recorder::default() };
    run(&pipeline, Some(&mut last));
    Ok(last
        .culprit
        .map_or(Finding::BadAlready, |culprit| Finding::Culprit(Box::new(Culprit { number: bad, ..culprit }))))
}
