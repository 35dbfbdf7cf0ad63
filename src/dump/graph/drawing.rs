//! What the graph dumpers draw, whatever their format.

use std::sync::Arc;

use super::facts::NodeFacts;
use crate::analysis::dataflow::FactSource;
use crate::analysis::{Analyses, Mark};
use crate::dump::dumper::Subject;
use crate::dump::words::{fitting_title, number, plain, readable_label};
use crate::ir::{EdgeKind, Node, NodeSet, Op, View};
use crate::stats::{Counts, demangle};

/// The most patterns that are drawn.
const MOST_PATTERNS: usize = 20;

/// The most guides at either end of a block. Each takes Graphviz as long as an edge across the block.
const MOST_GUIDES: usize = 8;

/// A longer title would make the picture wider than its graph.
const LONGEST_TITLE: usize = 160;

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
#[derive(Default)]
pub(super) struct Figure {
    pub id: usize,
    /// Its label, and then what else is known about it.
    pub lines: Vec<String>,
    pub colour: Option<&'static str>,
    pub note: String,
    /// It stands for something that is elsewhere, or gone.
    pub is_faint: bool,
}

/// An edge of a drawing. In a function it leads from a user to its operand.
pub(super) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// In a function, the operand's place where that matters.
    pub label: String,
    pub kind: EdgeKind,
    pub is_in_one_block: bool,
    /// It closes a loop, and so points against the direction of the drawing.
    pub leads_back: bool,
    /// Replaces the colour of its kind.
    pub colour: Option<&'static str>,
}

impl Arrow {
    /// An arrow like that for data within a block.
    pub fn new(from: usize, to: usize, label: String) -> Arrow {
        Arrow { from, to, label, kind: EdgeKind::Data, is_in_one_block: true, leads_back: false, colour: None }
    }
}

/// A block or a pattern.
pub(super) struct Cluster {
    pub id: usize,
    pub title: String,
    pub figures: Vec<Figure>,
}

/// The way in which most arrows of a drawing point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Up,
    Down,
    Right,
}

/// One graph. No text in it has a control character.
pub(super) struct Drawing {
    pub title: String,
    pub direction: Direction,
    pub clusters: Vec<Cluster>,
    /// The figures outside of any cluster.
    pub figures: Vec<Figure>,
    pub arrows: Vec<Arrow>,
    /// Arrows that are not drawn. They keep a Block above its members, and those above its jump.
    pub guides: Vec<Arrow>,
    /// The figures from this id on only repeat others.
    pub first_stub: usize,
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

    pub fn new(title: &str, direction: Direction) -> Drawing {
        Drawing {
            title: plain(title),
            direction,
            clusters: Vec::new(),
            figures: Vec::new(),
            arrows: Vec::new(),
            guides: Vec::new(),
            first_stub: usize::MAX,
        }
    }

    /// An empty drawing with both names of a function.
    pub fn for_function(g: View<'_>, direction: Direction) -> Drawing {
        let name = g.name().to_string();
        match demangle(&name) {
            Some(demangled) if demangled.len() + name.len() <= LONGEST_TITLE => {
                Drawing::new(&format!("{demangled} ({name})"), direction)
            }
            _ => Drawing::new(&fitting_title(&name), direction),
        }
    }

    /// The name of a figure. Only a real node has one like `n12`.
    pub fn name(&self, id: usize) -> String {
        if id < self.first_stub { format!("n{id}") } else { format!("stub{}", id - self.first_stub) }
    }

    /// The number of its figures.
    pub fn size(&self) -> usize {
        self.figures.len() + self.clusters.iter().map(|cluster| cluster.figures.len()).sum::<usize>()
    }

    /// Adds a node to the last cluster.
    fn add(&mut self, figure: Figure) {
        if let Some(cluster) = self.clusters.last_mut() {
            cluster.figures.push(figure);
        }
    }

    fn of_function(g: View<'_>, styler: Option<&Styler>, facts: &[FactSource]) -> Drawing {
        let mut drawing = Drawing::for_function(g, Direction::Up);
        let facts = NodeFacts::new(g, facts);
        let mut entered = NodeSet::new(&g);
        let mut placed = NodeSet::new(&g);
        for block in blocks_in_order(g) {
            let mut nodes = vec![block];
            g.order_block(block, &mut placed, &mut nodes);
            let mut figures = Vec::new();
            for n in nodes {
                let style = match styler {
                    Some(styler) => styler(g, n),
                    None => default_style(g, n),
                };
                let mut lines = vec![plain(&style.label)];
                lines.extend(facts.of(n));
                let note = plain(&style.note);
                figures.push(Figure { id: n.index(), lines, colour: style.colour, note, is_faint: false });
                drawing.add_operands(g, n, &entered);
            }
            drawing.clusters.push(Cluster { id: block.index(), title: title_of_block(g, block).to_owned(), figures });
            drawing.add_guides(g, block);
            entered.insert(block);
        }
        drawing
    }

    /// Adds the arrows of a node. The blocks before its own have been `entered`.
    fn add_operands(&mut self, g: View<'_>, n: Node, entered: &NodeSet) {
        let is_join = matches!(g.op(n), Op::Phi | Op::Block);
        for edge in g.edges_of(n) {
            let has_place = g.inputs(n).len() > 1 && edge.kind != EdgeKind::KeepAlive;
            self.arrows.push(Arrow {
                from: n.index(),
                to: edge.operand.index(),
                label: if has_place { edge.index.to_string() } else { String::new() },
                kind: edge.kind,
                is_in_one_block: g.block(n) == g.block(edge.operand),
                leads_back: is_join && !entered.contains(g.block(edge.operand)),
                colour: None,
            });
        }
    }

    fn add_guides(&mut self, g: View<'_>, block: Node) {
        let guide = |below: Node, above: Node| Arrow::new(below.index(), above.index(), String::new());
        let is_here = |n: Node| g.block(n) == block;
        let members = || g.members(block).filter(|&n| !g.is_leaf(n));
        let firsts = members().filter(|&n| g.op(n) == Op::Phi || !g.inputs(n).iter().any(|&operand| is_here(operand)));
        self.guides.extend(firsts.take(MOST_GUIDES).map(|first| guide(first, block)));
        // What a call yields stays below it, even if that call ends the block.
        if let Some(jump) = g.terminator(block) {
            let is_last = |&n: &Node| g.producer(n) != jump && !g.users(n).any(|it| is_here(it) && g.op(it) != Op::Phi);
            self.guides.extend(members().filter(is_last).take(MOST_GUIDES).map(|last| guide(jump, last)));
        }
    }

    fn of_patterns(patterns: &Counts) -> Drawing {
        let mut drawing = Drawing::new("The most frequent patterns", Direction::Up);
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
                self.add(Figure { id, lines: vec![plain(name)], ..Figure::default() });
                if let Some(user) = open.last_mut() {
                    self.arrows.push(Arrow::new(user.id, id, user.operands_read.to_string()));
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

/// Every block, each after its predecessors unless a loop leads back to it.
pub(super) fn blocks_in_order(g: View<'_>) -> Vec<Node> {
    let cfg = g.cfg();
    let mut blocks = cfg.blocks().to_vec();
    blocks.extend(g.nodes_of(Op::Block).into_iter().filter(|&block| !cfg.is_reachable(block)));
    blocks.sort_by_key(|&block| block == g.end_block());
    blocks
}

pub(super) fn title_of_block(g: View<'_>, block: Node) -> &'static str {
    if block == g.start_block() {
        "start"
    } else if block == g.end_block() {
        "end"
    } else {
        ""
    }
}
