//! The control flow of a function, without its nodes.

use std::io::Write;

use super::canvas::Canvas;
use super::drawing::{Arrow, Direction, Drawing, Figure, blocks_in_order, title_of_block};
use crate::Result;
use crate::analysis::{Analyses, Loops};
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::words::{plain, short_position};
use crate::ir::{Name, Node, Op, View, proj};
use crate::stats::short_title;

/// The most calls that a block lists.
const MOST_CALLS: usize = 3;

/// Draws the blocks of each function, with their sizes, source lines and calls. An edge leads the way that control
/// flows. The header of a loop is yellow, and the jump back to it blue.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockPicture {
    /// The format.
    pub canvas: Canvas,
}

impl Dumper for BlockPicture {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.canvas.paint(subject.graphs.iter().map(|&g| draw(g)).collect(), out)
    }
}

fn draw(g: View<'_>) -> Drawing {
    let mut drawing = Drawing::for_function(g, Direction::Down);
    let loops = g.loops();
    // In this order Graphviz takes the right edges for those that lead back.
    for block in blocks_in_order(g) {
        drawing.figures.push(figure(g, &loops, block));
        for &edge in g.inputs(block) {
            let from = g.block(edge);
            let is_back = loops.of(block).is_some_and(|it| it.header == block && loops.contains(it, from));
            let colour = if is_back { "blue" } else { "black" };
            let arrow = Arrow::new(from.index(), block.index(), condition(g, edge));
            drawing.arrows.push(Arrow { colour: Some(colour), ..arrow });
        }
    }
    drawing
}

fn figure(g: View<'_>, loops: &Loops, block: Node) -> Figure {
    let is_header = loops.of(block).is_some_and(|around| around.header == block);
    let role =
        if is_header { format!("loop of depth {}", loops.depth(block)) } else { title_of_block(g, block).into() };
    let mut lines =
        vec![format!("{block} {role}").trim_end().to_owned() + &format!(": {} nodes", g.members(block).count())];
    lines.extend(source_lines(g, block));
    let calls: Vec<Node> = g.members(block).filter(|&n| g.op(n) == Op::Call).collect();
    for &call in calls.iter().take(MOST_CALLS) {
        match g.callee(call).and_then(|callee| g.program().get(callee)) {
            Some(callee) => lines.push(plain(&format!("calls {}", short_title(&callee.name.to_string())))),
            None => lines.push("calls indirectly".to_owned()),
        }
    }
    if calls.len() > MOST_CALLS {
        lines.push(format!("and {} more", calls.len() - MOST_CALLS));
    }
    Figure { id: block.index(), lines, colour: is_header.then_some("yellow"), ..Figure::default() }
}

/// Such as `a.c:12-15`. Inlined code counts for the line of its call.
fn source_lines(g: View<'_>, block: Node) -> Option<String> {
    let cx = g.context();
    let code = g.members(block).filter(|&n| !g.is_leaf(n) && g.op(n) != Op::Phi);
    let positions: Vec<_> = code.filter_map(|n| g.position(n)?.chain(cx).last()).filter(|it| it.line > 0).collect();
    let file = positions.first()?.file;
    let lines = positions.iter().filter(|position| position.file == file).map(|position| position.line);
    let first = lines.clone().min()?;
    let last = lines.max()?;
    let range = if first == last { first.to_string() } else { format!("{first}-{last}") };
    Some(plain(&short_position(&format!("{}:{range}", Name::from(&cx[file])))))
}

/// When an edge is taken, if its block has others.
fn condition(g: View<'_>, edge: Node) -> String {
    let Some(number) = g.proj_number(edge) else { return String::new() };
    match g.op(g.producer(edge)) {
        Op::Cond if number == proj::TRUE => "true".to_owned(),
        Op::Cond => "false".to_owned(),
        Op::Call if number == proj::UNWIND => "unwinds".to_owned(),
        _ => String::new(),
    }
}
