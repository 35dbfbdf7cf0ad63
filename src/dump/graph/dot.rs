//! Graphviz's DOT, and SVG through its `dot` command.

use std::io::{self, Write};

use graphviz_rust::cmd::Format;
use graphviz_rust::dot_structures::{
    Attribute, Edge, EdgeTy, Graph, GraphAttributes, Id, Node, NodeId, Stmt, Subgraph, Vertex,
};
use graphviz_rust::printer::{DotPrinter, PrinterContext};

use super::drawing::{Arrow, Cluster, Drawing, Figure, Styler};
use super::facts::ShowsFacts;
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::ir::EdgeKind;
use crate::{Error, Result};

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
            writeln!(out, "{}", digraph(&drawing).print(&mut PrinterContext::default()))?;
        }
        Ok(())
    }
}

/// Draws one function as [`Dot`] describes it, with Graphviz's `dot` command.
#[derive(Clone, Default)]
pub struct Svg(pub Dot);

impl Dumper for Svg {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.dump_with_facts(subject, &[], out)
    }
}

impl ShowsFacts for Svg {
    fn dump_with_facts(&self, subject: Subject<'_>, facts: &[FactSource], out: &mut dyn Write) -> Result<()> {
        let count = subject.graphs.len();
        if count > 1 {
            return Err(Error::Unwritable(format!("an SVG file holds one function, and {count} were chosen")));
        }
        let Svg(dot) = self;
        let mut source = Vec::new();
        dot.dump_with_facts(subject, facts, &mut source)?;
        let source = String::from_utf8_lossy(&source).into_owned();
        match graphviz_rust::exec_dot(source, vec![Format::Svg.into()]) {
            Ok(picture) => Ok(out.write_all(&picture)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(Error::Unwritable("SVG needs the `dot` command; install Graphviz".to_owned()))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Graphviz reads entities in labels, and gives a backslash a meaning.
fn quoted(text: &str) -> Id {
    let escaped = text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "&quot;").replace('\n', "\\n");
    Id::Escaped(format!("\"{escaped}\""))
}

fn attribute(key: &str, value: &str) -> Attribute {
    Attribute(Id::Plain(key.to_owned()), quoted(value))
}

/// The attributes whose value is not empty.
fn attributes(pairs: &[(&str, &str)]) -> Vec<Attribute> {
    pairs.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| attribute(key, value)).collect()
}

fn node_id(id: usize) -> NodeId {
    NodeId(Id::Plain(format!("n{id}")), None)
}

fn node(figure: &Figure) -> Stmt {
    let ink = if figure.colour == Some("purple") { "white" } else { "" };
    let attributes = attributes(&[
        ("label", &figure.lines.join("\n")),
        ("fillcolor", figure.colour.unwrap_or("")),
        ("fontcolor", ink),
        ("tooltip", &figure.note),
    ]);
    Stmt::Node(Node { id: node_id(figure.id), attributes })
}

fn subgraph(cluster: &Cluster) -> Stmt {
    let mut stmts = vec![
        Stmt::Attribute(attribute("style", "rounded,filled")),
        Stmt::Attribute(attribute("color", "#b8c4ce")),
        Stmt::Attribute(attribute("fillcolor", "#f1f5f8")),
        Stmt::Attribute(attribute("label", &cluster.title)),
    ];
    stmts.extend(cluster.figures.iter().map(node));
    Stmt::Subgraph(Subgraph { id: Id::Plain(format!("cluster_{}", cluster.id)), stmts })
}

fn edge(arrow: &Arrow) -> Stmt {
    let mut attributes = match arrow.kind {
        EdgeKind::Data => Vec::new(),
        EdgeKind::Memory => attributes(&[("color", "blue"), ("style", "dashed")]),
        EdgeKind::Control => attributes(&[("color", "red"), ("penwidth", "2")]),
        EdgeKind::KeepAlive => attributes(&[("color", "grey70"), ("style", "dotted")]),
    };
    if let Some(index) = arrow.index {
        attributes.push(attribute("taillabel", &index.to_string()));
    }
    let ty = EdgeTy::Pair(Vertex::N(node_id(arrow.user)), Vertex::N(node_id(arrow.operand)));
    Stmt::Edge(Edge { ty, attributes })
}

fn digraph(drawing: &Drawing) -> Graph {
    let font = ("fontname", "Helvetica");
    let of_graph = attributes(&[
        ("label", &drawing.title),
        ("labelloc", "b"),
        ("rankdir", "BT"),
        ("ranksep", "0.3"),
        ("newrank", "true"),
        font,
    ]);
    let of_nodes = attributes(&[
        ("shape", "box"),
        ("style", "filled"),
        ("fillcolor", "white"),
        ("height", "0.3"),
        ("fontsize", "11"),
        font,
    ]);
    let of_edges = attributes(&[("color", "grey35"), ("arrowsize", "0.6"), ("fontsize", "8"), font]);
    let mut stmts = vec![
        Stmt::GAttribute(GraphAttributes::Graph(of_graph)),
        Stmt::GAttribute(GraphAttributes::Node(of_nodes)),
        Stmt::GAttribute(GraphAttributes::Edge(of_edges)),
    ];
    stmts.extend(drawing.clusters.iter().map(subgraph));
    stmts.extend(drawing.arrows.iter().map(edge));
    Graph::DiGraph { id: quoted(&drawing.title), strict: false, stmts }
}
