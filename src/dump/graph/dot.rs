//! Graphviz's DOT.

use std::io::{self, Write};

use super::drawing::{Arrow, Cluster, Drawing, Figure, Styler};
use super::facts::ShowsFacts;
use crate::Result;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::ir::EdgeKind;

/// Writes a `digraph` for each function. Blocks are clusters; data edges are grey, memory edges blue and control
/// edges red. An edge leads from a user to its operand, and control flows down the page.
#[derive(Clone, Default)]
pub struct Dot {
    /// Replaces [`default_style`](super::default_style).
    pub styler: Option<Styler>,
}

impl Dumper for Dot {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.dump_with_facts(subject, &[], out)
    }
}

impl ShowsFacts for Dot {
    fn dump_with_facts(&self, subject: Subject<'_>, facts: &[FactSource], out: &mut dyn Write) -> Result<()> {
        for drawing in Drawing::all(subject, self.styler.as_ref(), facts) {
            write_drawing(&drawing, out)?;
        }
        Ok(())
    }
}

/// Graphviz reads entities in labels, and gives a backslash a meaning.
fn quoted(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "&quot;").replace('\n', "\\n");
    format!("\"{escaped}\"")
}

const HEAD: &str = "  graph[labelloc=b,rankdir=BT,ranksep=0.3,fontname=Helvetica]
  node[shape=box,style=filled,fillcolor=white,height=0.3,fontsize=11,fontname=Helvetica]
  edge[color=grey35,arrowsize=0.6,fontsize=8,fontname=Helvetica]";

fn write_drawing(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let title = quoted(&drawing.title);
    writeln!(out, "digraph {title} {{\n  label={title}\n{HEAD}")?;
    for cluster in &drawing.clusters {
        write_cluster(cluster, out)?;
    }
    for arrow in &drawing.arrows {
        write_arrow(arrow, out)?;
    }
    writeln!(out, "}}")
}

fn write_cluster(cluster: &Cluster, out: &mut dyn Write) -> io::Result<()> {
    let look = r##"style="rounded,filled",color="#b8c4ce",fillcolor="#f1f5f8""##;
    writeln!(out, "  subgraph cluster_{} {{\n    graph[label={},{look}]", cluster.id, quoted(&cluster.title))?;
    for figure in &cluster.figures {
        write_figure(figure, out)?;
    }
    writeln!(out, "  }}")
}

fn write_figure(figure: &Figure, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "    n{}[label={}", figure.id, quoted(&figure.lines.join("\n")))?;
    if let Some(colour) = figure.colour {
        write!(out, ",fillcolor={}", quoted(colour))?;
    }
    if figure.colour == Some("purple") {
        write!(out, ",fontcolor=white")?;
    }
    if !figure.note.is_empty() {
        write!(out, ",tooltip={}", quoted(&figure.note))?;
    }
    writeln!(out, "]")
}

fn write_arrow(arrow: &Arrow, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "  n{} -> n{}", arrow.user, arrow.operand)?;
    match arrow.kind {
        EdgeKind::Data => {}
        EdgeKind::Memory => write!(out, "[color=blue,style=dashed]")?,
        EdgeKind::Control => write!(out, "[color=red,penwidth=2]")?,
        EdgeKind::KeepAlive => write!(out, "[color=grey70,style=dotted]")?,
    }
    if let Some(index) = arrow.index {
        write!(out, "[taillabel={index}]")?;
    }
    writeln!(out)
}
