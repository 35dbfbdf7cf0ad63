//! Graphviz's DOT, and SVG through its `dot` command.

use std::io::{self, Write};

use graphviz_rust::cmd::Format;
use graphviz_rust::dot_structures::{
    Attribute, Edge, EdgeTy, Graph, GraphAttributes, Id, Node, NodeId, Stmt, Subgraph, Vertex,
};
use graphviz_rust::printer::{DotPrinter, PrinterContext};

use super::drawing::{Arrow, Cluster, Drawing};
use super::{Dumper, NodeStyle, Styler, Subject};
use crate::ir::EdgeKind;
use crate::{Error, Result};

/// Writes a `digraph` for each function. Blocks are clusters; data edges are grey, memory edges blue and control
/// edges red. An edge leads from a user to its operand, and control flows down the page.
#[derive(Clone, Default)]
pub struct Dot {
    /// Replaces [`default_style`](super::default_style).
    pub styler: Option<Styler>,
}

/// Draws one function as [`Dot`] describes it, with Graphviz's `dot` command.
#[derive(Clone, Default)]
pub struct Svg(pub Dot);

/// Graphviz reads entities in labels, and gives a backslash a meaning.
fn quoted(text: &str) -> Id {
    Id::Escaped(format!("\"{}\"", text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "&quot;")))
}

fn attributes<const N: usize>(pairs: [(&str, &str); N]) -> Vec<Attribute> {
    pairs
        .into_iter()
        .filter(|pair| !pair.1.is_empty())
        .map(|(key, value)| Attribute(Id::Plain(key.to_owned()), quoted(value)))
        .collect()
}

fn node_id(id: usize) -> NodeId {
    NodeId(Id::Plain(format!("n{id}")), None)
}

fn cluster(cluster: &Cluster) -> Stmt {
    let node = |(id, style): &(usize, NodeStyle)| {
        let ink = if style.colour == Some("purple") { "white" } else { "" };
        let look = [
            ("label", &*style.label),
            ("fillcolor", style.colour.unwrap_or("")),
            ("fontcolor", ink),
            ("tooltip", &style.note),
        ];
        Stmt::Node(Node { id: node_id(*id), attributes: attributes(look) })
    };
    let title = Stmt::Attribute(Attribute(Id::Plain("label".to_owned()), quoted(&cluster.title)));
    let look = attributes([("style", "rounded,filled"), ("color", "#b8c4ce"), ("fillcolor", "#f1f5f8")])
        .into_iter()
        .map(Stmt::Attribute);
    let stmts = look.chain([title]).chain(cluster.nodes.iter().map(node)).collect();
    Stmt::Subgraph(Subgraph { id: Id::Plain(format!("cluster_{}", cluster.id)), stmts })
}

fn edge(arrow: &Arrow) -> Stmt {
    let (colour, style, width) = match arrow.kind {
        EdgeKind::Data => ("", "", ""),
        EdgeKind::Memory => ("blue", "dashed", ""),
        EdgeKind::Control => ("red", "", "2"),
        EdgeKind::KeepAlive => ("grey70", "dotted", ""),
    };
    let index = arrow.index.map(|index| index.to_string()).unwrap_or_default();
    let ty = EdgeTy::Pair(Vertex::N(node_id(arrow.user)), Vertex::N(node_id(arrow.operand)));
    Stmt::Edge(Edge {
        ty,
        attributes: attributes([("color", colour), ("style", style), ("penwidth", width), ("taillabel", &index)]),
    })
}

fn digraph(drawing: &Drawing) -> Graph {
    let font = ("fontname", "Helvetica");
    let defaults = [
        GraphAttributes::Graph(attributes([
            ("label", &drawing.title),
            ("labelloc", "b"),
            ("rankdir", "BT"),
            ("ranksep", "0.3"),
            ("newrank", "true"),
            font,
        ])),
        GraphAttributes::Node(attributes([
            ("shape", "box"),
            ("style", "filled"),
            ("fillcolor", "white"),
            ("height", "0.3"),
            ("fontsize", "11"),
            font,
        ])),
        GraphAttributes::Edge(attributes([("color", "grey35"), ("arrowsize", "0.6"), ("fontsize", "8"), font])),
    ];
    let stmts = defaults
        .into_iter()
        .map(Stmt::GAttribute)
        .chain(drawing.clusters.iter().map(cluster))
        .chain(drawing.arrows.iter().map(edge));
    Graph::DiGraph { id: quoted(&drawing.title), strict: false, stmts: stmts.collect() }
}

impl Dumper for Dot {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut drawings = Drawing::all(subject, &self.styler);
        Ok(drawings
            .try_for_each(|drawing| writeln!(out, "{}", digraph(&drawing).print(&mut PrinterContext::default())))?)
    }
}

impl Dumper for Svg {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        if subject.graphs.len() > 1 {
            return Err(Error::Unwritable(format!(
                "an SVG file holds one function, and {} were chosen",
                subject.graphs.len()
            )));
        }
        let picture = graphviz_rust::exec_dot(self.0.text(subject)?, vec![Format::Svg.into()]).map_err(|error| {
            match error.kind() {
                io::ErrorKind::NotFound => {
                    Error::Unwritable("SVG needs the `dot` command; install Graphviz".to_owned())
                }
                _ => error.into(),
            }
        })?;
        Ok(out.write_all(&picture)?)
    }
}
