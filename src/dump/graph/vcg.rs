//! VCG, with the constructs that yComp reads.

use std::io::{self, Write};

use super::drawing::{Arrow, Cluster, Direction, Drawing, Figure, Styler};
use super::facts::ShowsFacts;
use crate::Result;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::ir::EdgeKind;

/// Writes one VCG graph, with a cluster for each function and each of its blocks. Edge classes and colours are those
/// of libFirm's dumps. Titles must be unique in a file, so from the second function on they begin with `f<number>`.
#[derive(Clone, Default)]
pub struct Vcg {
    /// Replaces [`default_style`](super::default_style).
    pub styler: Option<Styler>,
}

const HEAD: &str = "\
display_edge_labels: yes
layoutalgorithm: mindepth
manhattan_edges: yes
port_sharing: no
classname 1: \"Data within a block\"
classname 13: \"Control\"
classname 14: \"Memory within a block\"
classname 16: \"Data between blocks\"
classname 17: \"Memory between blocks\"
classname 20: \"Keep-alive\"
infoname 1: \"Note\"
colorentry 100: 214 220 226
colorentry 101: 241 245 248
";

impl Dumper for Vcg {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.dump_with_facts(subject, &[], out)
    }
}

impl ShowsFacts for Vcg {
    fn dump_with_facts(&self, subject: Subject<'_>, facts: &[FactSource], out: &mut dyn Write) -> Result<()> {
        Ok(write_drawings(Drawing::all(subject, self.styler.as_ref(), facts), out)?)
    }
}

pub(super) fn write_drawings(drawings: impl Iterator<Item = Drawing>, out: &mut dyn Write) -> io::Result<()> {
    let mut drawings = drawings.peekable();
    let orientation = match drawings.peek().map(|drawing| drawing.direction) {
        Some(Direction::Down) => "top_to_bottom",
        Some(Direction::Right) => "left_to_right",
        _ => "bottom_to_top",
    };
    write!(out, "graph: {{ title: \"irscope\"\norientation: {orientation}\n{HEAD}")?;
    for (index, drawing) in drawings.enumerate() {
        let prefix = if index == 0 { String::new() } else { format!("f{index}") };
        write_drawing(&drawing, &prefix, out)?;
    }
    writeln!(out, "}}")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn write_drawing(drawing: &Drawing, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    let label = quoted(&drawing.title);
    writeln!(out, "graph: {{ title: \"{prefix}function\" label: {label} status:clustered color:100")?;
    for cluster in &drawing.clusters {
        write_cluster(cluster, prefix, out)?;
    }
    for figure in &drawing.figures {
        write_figure(figure, prefix, out)?;
    }
    for arrow in &drawing.arrows {
        write_arrow(arrow, prefix, out)?;
    }
    writeln!(out, "}}")
}

fn write_cluster(cluster: &Cluster, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    let label = quoted(&cluster.title);
    writeln!(out, "graph: {{ title: \"{prefix}b{}\" label: {label} status:clustered color:101", cluster.id)?;
    for figure in &cluster.figures {
        write_figure(figure, prefix, out)?;
    }
    writeln!(out, "}}")
}

fn write_figure(figure: &Figure, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    let colour = figure.colour.unwrap_or(if figure.is_faint { "lightgrey" } else { "white" });
    let label = quoted(&figure.lines.join("\n"));
    let note = quoted(&figure.note);
    // The colour comes before any text of the user's.
    writeln!(out, "node: {{title: \"{prefix}n{}\" color: {colour} label: {label} info1: {note}}}", figure.id)
}

fn write_arrow(arrow: &Arrow, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    let Arrow { from, to, kind, is_in_one_block, .. } = *arrow;
    let look = match kind {
        EdgeKind::Data if is_in_one_block => "class:1 priority:50",
        EdgeKind::Data => "class:16 priority:10",
        EdgeKind::Memory if is_in_one_block => "class:14 priority:50 color:blue",
        EdgeKind::Memory => "class:17 priority:10 color:blue",
        EdgeKind::Control => "class:13 priority:60 color:red",
        EdgeKind::KeepAlive => "class:20 priority:10 color:purple",
    };
    let colour = arrow.colour.map(|colour| format!(" color:{colour}")).unwrap_or_default();
    let label = quoted(if arrow.label.is_empty() && arrow.colour.is_none() { "0" } else { &arrow.label });
    writeln!(
        out,
        "edge: {{sourcename: \"{prefix}n{from}\" targetname: \"{prefix}n{to}\" label: {label} {look}{colour}}}"
    )
}
