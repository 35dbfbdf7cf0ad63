//! Graphviz's DOT.

use std::io::{self, Write};

use super::drawing::{Arrow, Cluster, Direction, Drawing, Figure, Styler};
use super::facts::ShowsFacts;
use super::stubs::cut_long_edges;
use crate::Result;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::ir::EdgeKind;

/// A drawing with more figures gets stubs for its long edges.
const SMALL: usize = 50;

/// A drawing with more figures gets less effort from Graphviz.
const LARGE: usize = 400;

/// Writes a `digraph` for each function. Blocks are clusters; data edges are grey, memory edges blue and control
/// edges red. An edge leads from a user to its operand, and control flows down the page.
///
/// In a function of more than 50 nodes, an operand that is far from its user is repeated there with a dashed border.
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
            write_drawing(drawing, out)?;
        }
        Ok(())
    }
}

/// Graphviz reads entities in labels, and gives a backslash a meaning.
fn quoted(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "&quot;").replace('\n', "\\n");
    format!("\"{escaped}\"")
}

const HEAD: &str = "  graph[labelloc=b,ranksep=0.3,fontname=Helvetica]
  node[shape=box,style=filled,fillcolor=white,height=0.3,fontsize=11,fontname=Helvetica]
  edge[color=grey35,arrowsize=0.6,fontsize=8,fontname=Helvetica]";

/// Bounds the rounds in which Graphviz orders and places the nodes.
const LESS_EFFORT: &str = "  graph[nslimit=1,mclimit=0.3,remincross=false]";

/// Graphviz cannot put a call graph with more arrows into ranks in good time.
const MOST_RANKED_CALLS: usize = 1000;

/// Lets edges pull their ends together instead.
const SPRINGS: &str = "  graph[layout=sfdp,overlap=false,outputorder=edgesfirst]";

pub(super) fn write_drawing(mut drawing: Drawing, out: &mut dyn Write) -> io::Result<()> {
    let title = quoted(&drawing.title);
    let direction = match drawing.direction {
        Direction::Up => "BT",
        Direction::Down => "TB",
        Direction::Right => "LR",
    };
    writeln!(out, "digraph {title} {{\n  graph[label={title},rankdir={direction},newrank=true]\n{HEAD}")?;
    if drawing.size() > SMALL {
        cut_long_edges(&mut drawing);
    }
    if drawing.size() > LARGE {
        writeln!(out, "{LESS_EFFORT}")?;
    }
    for cluster in &drawing.clusters {
        write_cluster(&drawing, cluster, out)?;
    }
    for figure in &drawing.figures {
        write_figure(&drawing, figure, out)?;
    }
    let label_key = match drawing.direction {
        Direction::Right if drawing.arrows.len() > MOST_RANKED_CALLS => {
            writeln!(out, "{SPRINGS}")?;
            "tooltip"
        }
        Direction::Right => "label",
        Direction::Up | Direction::Down => "taillabel",
    };
    for guide in &drawing.guides {
        writeln!(out, "  n{} -> n{}[style=invis]", guide.from, guide.to)?;
    }
    for arrow in &drawing.arrows {
        write_arrow(&drawing, arrow, label_key, out)?;
    }
    writeln!(out, "}}")
}

fn write_cluster(drawing: &Drawing, cluster: &Cluster, out: &mut dyn Write) -> io::Result<()> {
    let look = r##"style="rounded,filled",color="#b8c4ce",fillcolor="#f1f5f8""##;
    writeln!(out, "  subgraph cluster_{} {{\n    graph[label={},{look}]", cluster.id, quoted(&cluster.title))?;
    for figure in &cluster.figures {
        write_figure(drawing, figure, out)?;
    }
    writeln!(out, "  }}")
}

fn write_figure(drawing: &Drawing, figure: &Figure, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "    {}[label={}", drawing.name(figure.id), quoted(&figure.lines.join("\n")))?;
    if let Some(colour) = figure.colour {
        write!(out, ",fillcolor={}", quoted(colour))?;
    }
    if figure.colour == Some("purple") {
        write!(out, ",fontcolor=white")?;
    }
    if figure.is_faint {
        write!(out, ",style=dashed,color=grey60,fontcolor=grey40,fontsize=9")?;
    }
    if !figure.note.is_empty() {
        write!(out, ",tooltip={}", quoted(&figure.note))?;
    }
    writeln!(out, "]")
}

fn write_arrow(drawing: &Drawing, arrow: &Arrow, label_key: &str, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "  n{} -> {}", arrow.from, drawing.name(arrow.to))?;
    match arrow.kind {
        EdgeKind::Data => {}
        EdgeKind::Memory => write!(out, "[color=blue,style=dashed]")?,
        EdgeKind::Control => write!(out, "[color=red,penwidth=2]")?,
        EdgeKind::KeepAlive => write!(out, "[color=grey70,style=dotted]")?,
    }
    if arrow.leads_back {
        write!(out, "[constraint=false]")?;
    }
    if let Some(colour) = arrow.colour {
        write!(out, "[color={colour},fontcolor={colour}]")?;
    }
    if !arrow.label.is_empty() {
        write!(out, "[{label_key}={}]", quoted(&arrow.label))?;
    }
    writeln!(out)
}
