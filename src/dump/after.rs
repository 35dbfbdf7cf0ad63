//! Dumping functions between passes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::dumper::Dumper;
use crate::Result;
use crate::ir::{Attr, Cause, Entity, Fork, Hooks, Name, Node, Phase, Program, RewriteId, View};
use crate::stats::{EditedFunctions, FunctionFilter, PassBoundaries};

/// One function after a pass that changed it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The function.
    pub function: Name,
    /// The pass.
    pub pass: &'static str,
    /// What the dumper wrote.
    pub text: Vec<u8>,
}

/// Which snapshots are taken, and how.
#[derive(Clone)]
struct Wanted {
    passes: Vec<String>,
    functions: FunctionFilter,
    dumper: Arc<dyn Dumper + Send + Sync>,
}

impl Wanted {
    /// The snapshot of a function after a pass, if it is wanted.
    fn snapshot(&self, g: View<'_>, pass: &'static str) -> Option<Result<Snapshot>> {
        let is_pass_wanted = self.passes.iter().any(|wanted| wanted == pass || wanted == "all");
        if !is_pass_wanted || !(self.functions)(g.name()) {
            return None;
        }
        let mut text = Vec::new();
        let dumped = self.dumper.dump((&g).into(), &mut text);
        Some(dumped.map(|()| Snapshot { function: g.name().clone(), pass, text }))
    }
}

/// The part of [`AfterPasses`] that can go to another thread.
struct Taker {
    wanted: Wanted,
    boundaries: PassBoundaries,
    taken: Vec<Result<Snapshot>>,
}

impl Taker {
    fn new(wanted: Wanted) -> Taker {
        Taker { wanted, boundaries: PassBoundaries::default(), taken: Vec::new() }
    }

    fn take(&mut self, phase: Phase<'_>, changed_by: Option<&'static str>) {
        if let Some(pass) = changed_by
            && let Some(g) = phase.graph
        {
            self.taken.extend(self.wanted.snapshot(g, pass));
        }
    }
}

impl Hooks for Taker {
    fn phase_begun(&mut self, phase: Phase<'_>) {
        let changed_by = self.boundaries.begun(phase);
        self.take(phase, changed_by);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        let changed_by = self.boundaries.ended(phase);
        self.take(phase, changed_by);
    }
}

/// The observer that dumps a function after each of some passes, unless the pass has changed nothing.
pub struct AfterPasses<'s> {
    taker: Taker,
    edited: EditedFunctions,
    /// The last snapshot of each function that rewrites of the whole program have changed since the last phase.
    rewritten: BTreeMap<Entity, Result<Snapshot>>,
    sink: Box<dyn FnMut(Snapshot) -> Result<()> + 's>,
    result: Result<()>,
}

impl<'s> AfterPasses<'s> {
    /// Gives `sink` the snapshots of the chosen functions, in the order of a serial run. The pass `all` is every pass.
    pub fn new(
        passes: &[impl AsRef<str>],
        functions: FunctionFilter,
        dumper: Arc<dyn Dumper + Send + Sync>,
        sink: impl FnMut(Snapshot) -> Result<()> + 's,
    ) -> AfterPasses<'s> {
        let passes = passes.iter().map(|pass| pass.as_ref().to_owned()).collect();
        AfterPasses {
            taker: Taker::new(Wanted { passes, functions, dumper }),
            edited: EditedFunctions::default(),
            rewritten: BTreeMap::new(),
            sink: Box::new(sink),
            result: Ok(()),
        }
    }

    /// The first error of the dumper or the sink.
    pub fn finish(self) -> Result<()> {
        self.result
    }

    fn deliver(&mut self) {
        let rewritten = std::mem::take(&mut self.rewritten).into_values();
        for snapshot in rewritten.chain(self.taker.taken.drain(..)) {
            if self.result.is_ok() {
                self.result = snapshot.and_then(&mut self.sink);
            }
        }
    }
}

impl Hooks for AfterPasses<'_> {
    fn program_rewrite_begun(&mut self, _: &Program, _: Entity, _: RewriteId, cause: Cause) {
        self.edited.begun(cause);
    }

    fn program_rewrite_ended(&mut self, program: &Program, cause: Cause) {
        for function in self.edited.ended() {
            if let Some(g) = program.graph(function)
                && let Some(snapshot) = self.taker.wanted.snapshot(g, cause.pass)
            {
                self.rewritten.insert(function, snapshot);
            }
        }
    }

    fn node_created(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.edited.changed(g.entity());
    }

    fn node_moved(&mut self, g: View<'_>, _: Node, _: Node, _: Cause) {
        self.edited.changed(g.entity());
    }

    fn input_changed(&mut self, g: View<'_>, _: Node, _: usize, _: Option<Node>, _: Cause) {
        self.edited.changed(g.entity());
    }

    fn attr_changed(&mut self, g: View<'_>, _: Node, _: Attr, _: Cause) {
        self.edited.changed(g.entity());
    }

    fn node_replaced(&mut self, g: View<'_>, _: Node, _: Node, _: Cause) {
        self.edited.changed(g.entity());
    }

    fn node_dropped(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.edited.changed(g.entity());
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        self.taker.phase_begun(phase);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        self.taker.phase_ended(phase);
        self.deliver();
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Taker::new(self.taker.wanted.clone())))
    }

    fn merge(&mut self, fork: Fork) {
        self.taker.taken.extend(fork.into_inner::<Taker>().taken);
        self.deliver();
    }
}

/// A file name for a function's name, whatever that holds. Different names give different ones.
pub fn file_name(name: &Name) -> String {
    const LONGEST: usize = 120;
    let mut spelt = String::new();
    for &byte in name.as_bytes() {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            spelt.push(char::from(byte));
        } else {
            spelt += &format!("%{byte:02X}");
        }
    }
    if spelt.len() <= LONGEST {
        return spelt;
    }
    format!("{}~{:016x}", &spelt[..LONGEST], FxBuildHasher.hash_one(name))
}
