//! What the graph dumpers draw, whatever their format.

use std::sync::Arc;

use super::Subject;
use super::table::{number, plain};
use crate::analysis::{Analyses, Mark};
use crate::ir::{EdgeKind, Node, Op, View};
use crate::stats::demangle;

/// The most patterns that are drawn.
const PATTERNS: usize = 20;

/// How a node is drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeStyle {
    /// Its text.
    pub label: String,
    /// The name of its colour. DOT and VCG both know `red`, `green`, `yellow`, `orange`, `purple`, `lightblue` and more.
    pub colour: Option<&'static str>,
    /// More text, shown on demand.
    pub note: String,
}

/// Decides how each node is drawn.
pub type Styler = Arc<dyn Fn(View<'_>, Node) -> NodeStyle + Send + Sync>;

/// Describes the node, and colours it by its address mark: purple for a pointer, and light blue for a node that only
/// serves to compute one.
pub fn default_style(g: View<'_>, n: Node) -> NodeStyle {
    let colour = g.address_marks().of(n).map(|mark| if mark == Mark::Address { "purple" } else { "lightblue" });
    NodeStyle { label: format!("{n} {}", g.describe(n)), colour, note: g.source(n).unwrap_or_default() }
}

pub(super) struct Arrow {
    pub user: usize,
    pub operand: usize,
    /// The operand's place, where that matters.
    pub index: Option<usize>,
    pub kind: EdgeKind,
    pub is_in_one_block: bool,
}

/// A block or a pattern: its number and title, and its nodes.
pub(super) struct Cluster {
    pub id: usize,
    pub title: String,
    pub nodes: Vec<(usize, NodeStyle)>,
}

/// One graph. No text in it has a control character.
pub(super) struct Drawing {
    pub title: String,
    pub clusters: Vec<Cluster>,
    pub arrows: Vec<Arrow>,
}

impl Drawing {
    /// A drawing of each function; without any, one of the report's most frequent patterns.
    pub fn all<'s>(subject: Subject<'s>, styler: &'s Option<Styler>) -> impl Iterator<Item = Drawing> + 's {
        let shapes = subject.report.shapes.as_ref().filter(|_| subject.graphs.is_empty());
        let style = move |g: View<'_>, n| styler.as_ref().map_or_else(|| default_style(g, n), |styler| styler(g, n));
        subject
            .graphs
            .iter()
            .map(move |&g| Drawing::of(g, style))
            .chain(shapes.map(|shapes| Drawing::of_patterns(&shapes.patterns.largest())))
    }

    fn of(g: View<'_>, style: impl Fn(View<'_>, Node) -> NodeStyle) -> Drawing {
        let name = g.name().to_string();
        let title = plain(&demangle(&name).map_or(name.clone(), |demangled| format!("{demangled} ({name})")));
        let mut drawing = Drawing { title, clusters: Vec::new(), arrows: Vec::new() };
        for n in g.block_wise() {
            if g.op(n) == Op::Block {
                let title = if n == g.start_block() {
                    "start"
                } else if n == g.end_block() {
                    "end"
                } else {
                    ""
                };
                drawing.clusters.push(Cluster { id: n.index(), title: title.to_owned(), nodes: Vec::new() });
            }
            let NodeStyle { label, colour, note } = style(g, n);
            let drawn = (n.index(), NodeStyle { label: plain(&label), colour, note: plain(&note) });
            drawing.clusters.last_mut().into_iter().zip([drawn]).for_each(|(cluster, drawn)| cluster.nodes.push(drawn));
            drawing.arrows.extend(g.edges_of(n).map(|edge| Arrow {
                user: n.index(),
                operand: edge.operand.index(),
                index: (g.inputs(n).len() > 1 && edge.kind != EdgeKind::KeepAlive).then_some(edge.index),
                kind: edge.kind,
                is_in_one_block: g.block(n) == g.block(edge.operand),
            }));
        }
        drawing
    }

    fn of_patterns(patterns: &[(&str, i64)]) -> Drawing {
        let mut drawing =
            Drawing { title: "The most frequent patterns".to_owned(), clusters: Vec::new(), arrows: Vec::new() };
        let mut ids = 0..;
        for (rank, (text, count)) in patterns.iter().take(PATTERNS).enumerate() {
            // The nodes whose operands are being read, each with the number read so far.
            let (mut nodes, mut open) = (Vec::new(), Vec::<(usize, usize)>::new());
            for piece in text.split_inclusive(['(', ')', ',']) {
                let name = piece.trim_matches([' ', '(', ')', ',']);
                if let Some(id) = (!name.is_empty()).then(|| ids.next()).flatten() {
                    nodes.push((id, NodeStyle { label: plain(name), ..NodeStyle::default() }));
                    if let Some((user, index)) = open.last_mut() {
                        drawing.arrows.push(Arrow {
                            user: *user,
                            operand: id,
                            index: Some(*index),
                            kind: EdgeKind::Data,
                            is_in_one_block: true,
                        });
                        *index += 1;
                    }
                    open.extend(piece.ends_with('(').then_some((id, 0)));
                }
                open.truncate(open.len().saturating_sub(usize::from(piece.ends_with(')'))));
            }
            drawing.clusters.push(Cluster { id: rank, title: format!("{} times", number(*count)), nodes });
        }
        drawing
    }
}
