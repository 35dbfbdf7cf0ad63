//! Dumping functions between passes.

use std::io::Write;
use std::sync::Arc;

use super::{Dumper, Subject};
use crate::Result;
use crate::ir::{Fork, Hooks, Name, Phase};
use crate::stats::{FunctionFilter, PassBoundaries};

/// Writes each function as `.fir`, with the node numbers of dumps and events.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fir;

impl Dumper for Fir {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        subject.graphs.iter().try_for_each(|&g| crate::format::text::write_graph(g, &mut *out))
    }
}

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

/// The part of [`AfterPasses`] that can go to another thread.
struct Taker {
    dumper: Arc<dyn Dumper + Send + Sync>,
    passes: Vec<String>,
    functions: FunctionFilter,
    boundaries: PassBoundaries,
    taken: Vec<Result<Snapshot>>,
}

impl Taker {
    fn take(&mut self, phase: Phase<'_>, changed: Option<&'static str>) {
        let pass = changed.filter(|&pass| self.passes.iter().any(|wanted| wanted == pass || wanted == "all"));
        if let Some((pass, g)) = pass.zip(phase.graph).filter(|(_, g)| (self.functions)(g.name())) {
            let mut text = Vec::new();
            self.taken.push(self.dumper.dump((&g).into(), &mut text).map(|()| Snapshot {
                function: g.name().clone(),
                pass,
                text,
            }));
        }
    }
}

impl Hooks for Taker {
    fn phase_begun(&mut self, phase: Phase<'_>) {
        let changed = self.boundaries.begun(phase);
        self.take(phase, changed);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        let changed = self.boundaries.ended(phase);
        self.take(phase, changed);
    }
}

/// The observer that dumps a function after each of some passes, unless the pass has changed nothing.
pub struct AfterPasses<'s> {
    taker: Taker,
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
            taker: Taker { dumper, passes, functions, boundaries: PassBoundaries::default(), taken: Vec::new() },
            sink: Box::new(sink),
            result: Ok(()),
        }
    }

    fn deliver(&mut self) {
        let mut taken = self.taker.taken.drain(..);
        if self.result.is_ok() {
            self.result = taken.try_for_each(|snapshot| (self.sink)(snapshot?));
        }
    }

    /// The first error of the dumper or the sink.
    pub fn finish(self) -> Result<()> {
        self.result
    }
}

impl Hooks for AfterPasses<'_> {
    fn phase_begun(&mut self, phase: Phase<'_>) {
        self.taker.phase_begun(phase);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        self.taker.phase_ended(phase);
        self.deliver();
    }

    fn fork(&self) -> Option<Fork> {
        let Taker { dumper, passes, functions, .. } = &self.taker;
        let (boundaries, taken) = Default::default();
        Some(Fork::new(Taker {
            dumper: dumper.clone(),
            passes: passes.clone(),
            functions: functions.clone(),
            boundaries,
            taken,
        }))
    }

    fn merge(&mut self, fork: Fork) {
        self.taker.taken.extend(fork.into_inner::<Taker>().taken);
        self.deliver();
    }
}

/// A file name for a function's name, whatever that holds. Different names give different ones.
pub fn file_name(name: &Name) -> String {
    const LONGEST: usize = 120;
    let spell = |&byte: &u8| {
        if byte.is_ascii_alphanumeric() || byte == b'_' { char::from(byte).to_string() } else { format!("%{byte:02X}") }
    };
    let spelt: String = name.as_bytes().iter().map(spell).collect();
    let hash = || std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, name);
    if spelt.len() <= LONGEST { spelt } else { format!("{}~{:016x}", &spelt[..LONGEST], hash()) }
}
