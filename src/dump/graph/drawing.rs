//! What the graph dumpers draw, whatever their format.

use std::sync::Arc;

use super::facts::NodeFacts;
use crate::analysis::dataflow::FactSource;
use crate::analysis::{Analyses, Mark};
use crate::dump::dumper::Subject;
use crate::dump::words::{number, plain, readable_label};
use crate::ir::{EdgeKind, Node, Op, View};
use crate::stats::{Counts, demangle};

/// The most patterns that are drawn.
const MOST_PATTERNS: usize = 20;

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
    let colour = match g.address_marks().of(n) {
        Some(Mark::Address) => Some("purple"),
        Some(Mark::AddressOnly) => Some("lightblue"),
        None => None,
    };
    NodeStyle {
        label: format!("{n} {}", readable_label(&g.describe(n))),
        colour,
        note: g.source(n).unwrap_or_default(),
    }
}

/// A node of a drawing.
pub(super) struct Figure {
    pub id: usize,
    /// Its label, and then what analyses know about it.
    pub lines: Vec<String>,
    pub colour: Option<&'static str>,
    pub note: String,
}

pub(super) struct Arrow {
    pub user: usize,
    pub operand: usize,
    /// The operand's place, where that matters.
    pub index: Option<usize>,
    pub kind: EdgeKind,
    pub is_in_one_block: bool,
}

/// A block or a pattern.
pub(super) struct Cluster {
    pub id: usize,
    pub title: String,
    pub figures: Vec<Figure>,
}

/// One graph. No text in it has a control character.
pub(super) struct Drawing {
    pub title: String,
    pub clusters: Vec<Cluster>,
    pub arrows: Vec<Arrow>,
}

/// A node of a pattern whose operands are being read.
struct OpenNode {
    id: usize,
    operands_read: usize,
}

impl Drawing {
    /// A drawing of each function; without any, one of the report's most frequent patterns.
    pub fn all<'s>(
        subject: Subject<'s>,
        styler: Option<&'s Styler>,
        facts: &'s [FactSource],
    ) -> impl Iterator<Item = Drawing> + 's {
        let functions = subject.graphs.iter().map(move |&g| Drawing::of_function(g, styler, facts));
        let shapes = subject.report.shapes.as_ref().filter(|_| subject.graphs.is_empty());
        functions.chain(shapes.map(|shapes| Drawing::of_patterns(&shapes.patterns)))
    }

    fn new(title: &str) -> Drawing {
        Drawing { title: plain(title), clusters: Vec::new(), arrows: Vec::new() }
    }

    /// Adds a node to the last cluster.
    fn add(&mut self, figure: Figure) {
        if let Some(cluster) = self.clusters.last_mut() {
            cluster.figures.push(figure);
        }
    }

    fn of_function(g: View<'_>, styler: Option<&Styler>, facts: &[FactSource]) -> Drawing {
        let name = g.name().to_string();
        let mut drawing = match demangle(&name) {
            Some(demangled) => Drawing::new(&format!("{demangled} ({name})")),
            None => Drawing::new(&name),
        };
        let facts = NodeFacts::new(g, facts);
        // Each Block comes before its members.
        for n in g.block_wise() {
            if g.op(n) == Op::Block {
                let title = title_of_block(g, n).to_owned();
                drawing.clusters.push(Cluster { id: n.index(), title, figures: Vec::new() });
            }
            let style = match styler {
                Some(styler) => styler(g, n),
                None => default_style(g, n),
            };
            let mut lines = vec![plain(&style.label)];
            lines.extend(facts.of(n));
            drawing.add(Figure { id: n.index(), lines, colour: style.colour, note: plain(&style.note) });
            for edge in g.edges_of(n) {
                let has_place = g.inputs(n).len() > 1 && edge.kind != EdgeKind::KeepAlive;
                drawing.arrows.push(Arrow {
                    user: n.index(),
                    operand: edge.operand.index(),
                    index: has_place.then_some(edge.index),
                    kind: edge.kind,
                    is_in_one_block: g.block(n) == g.block(edge.operand),
                });
            }
        }
        drawing
    }

    fn of_patterns(patterns: &Counts) -> Drawing {
        let mut drawing = Drawing::new("The most frequent patterns");
        let mut next_id = 0;
        for (rank, (text, count)) in patterns.largest().into_iter().take(MOST_PATTERNS).enumerate() {
            let title = format!("{} times", number(count));
            drawing.clusters.push(Cluster { id: rank, title, figures: Vec::new() });
            drawing.add_pattern(text, &mut next_id);
        }
        drawing
    }

    /// Adds the tree of a text such as `Add(Mul(Const, _), _)`.
    fn add_pattern(&mut self, text: &str, next_id: &mut usize) {
        let mut open: Vec<OpenNode> = Vec::new();
        for piece in text.split_inclusive(['(', ')', ',']) {
            let name = piece.trim_matches([' ', '(', ')', ',']);
            if !name.is_empty() {
                let id = *next_id;
                *next_id += 1;
                self.add(Figure { id, lines: vec![plain(name)], colour: None, note: String::new() });
                if let Some(user) = open.last_mut() {
                    let index = Some(user.operands_read);
                    self.arrows.push(Arrow {
                        user: user.id,
                        operand: id,
                        index,
                        kind: EdgeKind::Data,
                        is_in_one_block: true,
                    });
                    user.operands_read += 1;
                }
                if piece.ends_with('(') {
                    open.push(OpenNode { id, operands_read: 0 });
                }
            }
            if piece.ends_with(')') {
                open.pop();
            }
        }
    }
}

fn title_of_block(g: View<'_>, block: Node) -> &'static str {
    if block == g.start_block() {
        "start"
    } else if block == g.end_block() {
        "end"
    } else {
        ""
    }
}
