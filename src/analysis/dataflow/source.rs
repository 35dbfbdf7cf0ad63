//! Facts as text, for dumps and explanations.

use std::fmt;
use std::sync::Arc;

use super::domain::Domain;
use super::known_bits::KnownBits;
use super::ranges::ValueRange;
use super::sparse::solve;
use crate::ir::{NodeMap, Op, View};

type Describe = dyn Fn(View<'_>) -> NodeMap<Option<String>> + Send + Sync;

/// A named analysis whose facts can be shown on the nodes of a graph. It is cheap to clone.
#[derive(Clone)]
pub struct FactSource {
    name: &'static str,
    summary: &'static str,
    describe: Arc<Describe>,
}

impl FactSource {
    /// Any analysis. `describe` gives a short text for each node about which it knows something.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        describe: impl Fn(View<'_>) -> NodeMap<Option<String>> + Send + Sync + 'static,
    ) -> FactSource {
        FactSource { name, summary, describe: Arc::new(describe) }
    }

    /// The facts of a [`Domain`], as they debug-print. Constants, and nodes that may have any value, get no text.
    pub fn of<D: Domain + 'static>(name: &'static str, summary: &'static str) -> FactSource {
        FactSource::new(name, summary, describe_domain::<D>)
    }

    /// `known-bits` and `ranges`.
    pub fn built_in() -> Vec<FactSource> {
        vec![
            FactSource::of::<KnownBits>("known-bits", "The bits of each integer that are the same in every run."),
            FactSource::of::<ValueRange>("ranges", "The least and the greatest value of each integer."),
        ]
    }

    /// Its name, as `--facts` takes it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One sentence on what it knows.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Analyses a function, and gives a short text for each node about which something is known.
    pub fn describe(&self, g: View<'_>) -> NodeMap<Option<String>> {
        (self.describe)(g)
    }
}

impl fmt::Debug for FactSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

fn describe_domain<D: Domain>(g: View<'_>) -> NodeMap<Option<String>> {
    let facts = solve::<D>(&g);
    let mut texts = NodeMap::new(&g);
    for n in g.nodes() {
        texts[n] = match facts.of(n) {
            Some(fact) if !g.is_const(n) && fact != D::any(g.mode(n)) => Some(format!("{fact:?}")),
            None if g.op(n) == Op::Block && !facts.can_run(n) => Some("never runs".to_owned()),
            _ => None,
        };
    }
    texts
}
