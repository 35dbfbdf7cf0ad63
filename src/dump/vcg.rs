//! VCG, with the constructs that yComp reads.

use std::io::{self, Write};

use super::drawing::Drawing;
use super::{Dumper, Styler, Subject};
use crate::Result;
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
orientation: bottom_to_top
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

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn write(drawing: &Drawing, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "graph: {{ title: \"{prefix}function\" label: {} status:clustered color:100",
        quoted(&drawing.title)
    )?;
    for cluster in &drawing.clusters {
        writeln!(
            out,
            "graph: {{ title: \"{prefix}b{}\" label: {} status:clustered color:101",
            cluster.id,
            quoted(&cluster.title)
        )?;
        for (id, style) in &cluster.nodes {
            // The colour comes before any text of the user's.
            write!(
                out,
                "node: {{title: \"{prefix}n{id}\" color: {} label: {}",
                style.colour.unwrap_or("white"),
                quoted(&style.label)
            )?;
            writeln!(out, " info1: {}}}", quoted(&style.note))?;
        }
        writeln!(out, "}}")?;
    }
    for arrow in &drawing.arrows {
        let look = match (arrow.kind, arrow.is_in_one_block) {
            (EdgeKind::Data, true) => "class:1 priority:50",
            (EdgeKind::Data, false) => "class:16 priority:10",
            (EdgeKind::Memory, true) => "class:14 priority:50 color:blue",
            (EdgeKind::Memory, false) => "class:17 priority:10 color:blue",
            (EdgeKind::Control, _) => "class:13 priority:60 color:red",
            (EdgeKind::KeepAlive, _) => "class:20 priority:10 color:purple",
        };
        let (user, operand, index) = (arrow.user, arrow.operand, arrow.index.unwrap_or(0));
        writeln!(
            out,
            "edge: {{sourcename: \"{prefix}n{user}\" targetname: \"{prefix}n{operand}\" label: \"{index}\" {look}}}"
        )?;
    }
    writeln!(out, "}}")
}

impl Dumper for Vcg {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        write!(out, "graph: {{ title: \"irscope\"\n{HEAD}")?;
        for (index, drawing) in Drawing::all(subject, &self.styler).enumerate() {
            write(&drawing, &if index == 0 { String::new() } else { format!("f{index}") }, out)?;
        }
        Ok(writeln!(out, "}}")?)
    }
}
