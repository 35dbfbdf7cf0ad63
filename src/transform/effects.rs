//! Putting new effects, or the border of a block, at a [`Point`].

use super::chain::{self, Followers};
use super::memory::{self, MEMORY_OPERAND, MakeEffect, takes_memory};
use super::point::{Point, is_tail_call};
use super::steps::landing_pad;
use super::{blocks, edges};
use crate::ir::{Edit, Entity, Global, Graph, Make, Mode, Node, Op, OpFlags, Param, Signature, View, proj};

/// The same moment as a point inside a block. An edge gets a block for it.
fn inside_a_block(g: &mut Edit<'_>, point: Point) -> Option<Point> {
    let n = point.node();
    if !g.is_live(n) || g.block(n) == g.end_block() {
        g.fail(n, "a point names a live node outside of the end block");
        return None;
    }
    let edge = match point {
        Point::Edge(edge) => Some(edge),
        Point::After(n) if g.has_control_projs(g.producer(n)) && takes_memory(g, g.producer(n)) => {
            g.proj(g.producer(n), proj::NORMAL)
        }
        _ => return Some(point),
    };
    let block = edge.and_then(|edge| edges::split(g, edge));
    if block.is_none() {
        g.fail(n, "a point lies only on an edge that `split_edge` can split");
    }
    block.map(Point::Entry)
}

/// Moves what comes after `point` to a new block, which is returned.
pub(super) fn split_block(g: &mut Edit<'_>, point: Point) -> Node {
    match inside_a_block(g, point) {
        Some(point) => blocks::split_at(g, point),
        None => g.end_block(),
    }
}

/// Makes an effect at each point, in one sweep over the function.
pub(super) fn insert_all<'g>(g: &mut Edit<'g>, points: &[Point], make: &mut MakeEffect<'_, 'g>) {
    let inside: Option<Vec<Point>> = points.iter().map(|&point| inside_a_block(g, point)).collect();
    if let Some(points) = inside {
        memory::thread(g, &points, make);
    }
}

/// Makes an effect at one point. Next to another effect that needs no sweep.
pub(super) fn insert<'g>(g: &mut Edit<'g>, point: Point, make: impl FnOnce(&mut Edit<'g>, Node) -> Node) {
    let neighbour = point.node();
    let (memory, uses) = match (point, link_in_chain(g.view(), neighbour)) {
        (Point::Before(_), Some(link)) => (link.before, vec![(neighbour, MEMORY_OPERAND)]),
        (Point::After(_), Some(link)) => (link.after, g.uses(link.after).collect()),
        _ => return insert_apart(g, point, make),
    };
    let after = make(g.at(neighbour), memory);
    for (user, index) in uses {
        g.set_input(user, index, after);
    }
}

/// Makes an effect at a point that is not next to another. At either end of a block that mostly needs no sweep.
fn insert_apart<'g>(g: &mut Edit<'g>, point: Point, make: impl FnOnce(&mut Edit<'g>, Node) -> Node) {
    let Some(point) = inside_a_block(g, point) else { return };
    let block = g.block(point.node());
    let Some(Gap { before, next }) = gap_at(g, point) else {
        let mut make = Some(make);
        return memory::thread(g, &[point], &mut |g, _, memory| make.take().map_or(memory, |make| make(g, memory)));
    };
    let followers = Followers::of(g, before);
    let after = make(g.at(next), before);
    if after != before {
        followers.follow(g, after, block, matches!(point, Point::Entry(_)));
    }
}

/// The memory at a point, and the node before which new ones go.
struct Gap {
    before: Node,
    next: Node,
}

fn gap_at(g: &Graph, point: Point) -> Option<Gap> {
    let block = g.block(point.node());
    match point {
        Point::Entry(_) if landing_pad(g, block).is_none() => {
            let next = g.members(block).find(|&n| g.op(n) != Op::Phi)?;
            Some(Gap { before: chain::on_entry(g, block)?, next })
        }
        Point::Exit(_) => {
            let next = g.terminator(block).filter(|&last| g.is(last, OpFlags::JUMP))?;
            Some(Gap { before: chain::on_exit(g, block)?, next })
        }
        _ => None,
    }
}

/// Calls `function`, and gives the memory after that.
pub(super) fn call_function(g: &mut Edit<'_>, memory: Node, function: Entity, arguments: &[Node]) -> Node {
    let Some(declared) = g.program().get(function).and_then(Global::signature) else {
        g.fail(memory, "a called entity is a function of the program");
        return memory;
    };
    // A Call lists its actual arguments, and takes none of the attributes that are about a whole function.
    let declared = &g.context()[declared];
    let mut params = declared.params.clone();
    if declared.fixed.is_some() {
        params.extend(arguments.iter().skip(params.len()).map(|&argument| Param::from(g.mode(argument))));
    }
    let signature = g.context().signature(&Signature {
        params,
        results: declared.results.clone(),
        fixed: declared.fixed,
        convention: declared.convention,
        ..Signature::default()
    });
    let callee = g.address(function);
    let call = g.new_call(memory, callee, arguments, signature);
    g.new_proj(call, proj::MEMORY, Mode::M)
}

/// The memory before and after an effect.
struct ChainLink {
    before: Node,
    after: Node,
}

/// The memory around `n`, if that is an effect on the chain and other code may go on both sides of it.
fn link_in_chain(g: View<'_>, n: Node) -> Option<ChainLink> {
    if !g.is_live(n) || !takes_memory(&g, n) {
        return None;
    }
    let before = g.memory_input(n)?;
    let after = g.memory_output(n)?;
    let is_at_a_border = g.op(n) == Op::LandingPad || g.has_control_projs(n) || is_tail_call(g, n);
    let is_chained = g.op(before) != Op::NoMem && g.is_used(after);
    (is_chained && !is_at_a_border).then_some(ChainLink { before, after })
}
