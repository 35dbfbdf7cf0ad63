//! Showing what analyses know on the nodes of a graph.

use std::io::Write;

use crate::Result;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::words::plain;
use crate::ir::{Node, NodeMap, View};

/// A dumper of graphs that has room for facts on the nodes. See [`WithFacts`].
pub trait ShowsFacts {
    /// Writes the dump, with what these analyses know.
    fn dump_with_facts(&self, subject: Subject<'_>, facts: &[FactSource], out: &mut dyn Write) -> Result<()>;
}

/// Dumps graphs with what some analyses know about each node, as `name: fact`.
#[derive(Clone)]
pub struct WithFacts<D> {
    dumper: D,
    facts: Vec<FactSource>,
}

impl<D: ShowsFacts> WithFacts<D> {
    /// Adds the facts of these analyses to the graphs of `dumper`.
    pub fn new(dumper: D, facts: &[FactSource]) -> WithFacts<D> {
        WithFacts { dumper, facts: facts.to_vec() }
    }
}

impl<D: ShowsFacts> Dumper for WithFacts<D> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.dumper.dump_with_facts(subject, &self.facts, out)
    }
}

/// What some analyses know about one graph.
pub(in crate::dump) struct NodeFacts {
    analyses: Vec<(&'static str, NodeMap<Option<String>>)>,
}

impl NodeFacts {
    pub fn new(g: View<'_>, sources: &[FactSource]) -> NodeFacts {
        NodeFacts { analyses: sources.iter().map(|source| (source.name(), source.describe(g))).collect() }
    }

    /// A line of `name: fact` for each analysis that knows something about the node.
    pub fn of(&self, n: Node) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, facts) in &self.analyses {
            if let Some(fact) = &facts[n] {
                lines.push(plain(&format!("{name}: {fact}")));
            }
        }
        lines
    }
}
