//! Single functions in the text format.

use std::io::Write;

use super::facts::{NodeFacts, ShowsFacts};
use crate::Result;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::words::plain;
use crate::format::text::write_graph;
use crate::ir::{Node, View};
use crate::stats::demangle;

/// Writes each function as `.fir`, with the node numbers of dumps and events. A comment gives the author's name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fir;

impl Dumper for Fir {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        for &g in subject.graphs {
            if let Some(title) = demangle(&g.name().to_string()) {
                writeln!(out, "; {}", plain(&title))?;
            }
            write_graph(g, &mut *out)?;
        }
        Ok(())
    }
}

/// The facts on a node are a comment at the end of its line.
impl ShowsFacts for Fir {
    fn dump_with_facts(&self, subject: Subject<'_>, sources: &[FactSource], out: &mut dyn Write) -> Result<()> {
        if sources.is_empty() {
            return self.dump(subject, out);
        }
        for g in subject.graphs {
            let facts = NodeFacts::new(*g, sources);
            for line in self.text(g)?.lines() {
                write!(out, "{line}")?;
                for fact in node_of_line(*g, line).map(|n| facts.of(n)).unwrap_or_default() {
                    write!(out, "  ; {fact}")?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

/// The node that a line defines. Its name comes first.
fn node_of_line(g: View<'_>, line: &str) -> Option<Node> {
    match line.trim_start().split([' ', ':']).next()? {
        "start" => Some(g.start_block()),
        "end" => Some(g.end_block()),
        name => g.node(name.strip_prefix('n')?.parse().ok()?),
    }
}
