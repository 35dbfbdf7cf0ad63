//! Passes that use a tool wherever they can. None changes what a program does.

use irscope::ir::{Access, Layout, Set};
use irscope::prelude::*;
use irscope::transform::{Definitions, Known, LoopBody, LoopTools, landing_pad, slot_for, through_phi};

/// Each of the passes below.
pub fn all() -> Vec<Pass> {
    vec![
        pass!(split_edges),
        pass!(gather_edges),
        pass!(split_blocks),
        pass!(rethread_memory),
        pass!(redirect_edges),
        pass!(redefine_values),
        pass!(peel),
        pass!(unroll),
        pass!(version_loops),
        pass!(duplicate_tails),
        pass!(copy_at_random),
        pass!(make_preheaders),
        pass!(skip_joins),
        pass!(load_on_edges),
        pass!(rotate_all),
        pass!(peel_two_rounds),
    ]
}

/// A choice that looks random, and that is the same in every run.
fn coin(n: Node, salt: usize) -> bool {
    ((n.index() * 31 + salt) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 63 == 1
}

/// The edges that can be taken, but for those that leave the function.
pub fn inner_edges(g: &Graph) -> Vec<Node> {
    let cfg = g.cfg();
    let successors = cfg.body().flat_map(|block| cfg.successors(block));
    successors.filter(|successor| successor.block != g.end_block()).map(|successor| successor.edge).collect()
}

fn split_edges(g: &mut Edit) {
    for edge in inner_edges(g) {
        g.rewrite("split", edge, |g| {
            let block = g.split_edge(edge);
            assert!(block.is_none_or(|block| g.inputs(block) == [edge]));
        });
    }
}

fn gather_edges(g: &mut Edit) {
    for block in g.cfg().body() {
        let edges: Vec<Node> = g.inputs(block).iter().copied().filter(|&edge| coin(edge, 1)).collect();
        g.rewrite("gather", block, |g| {
            g.gather_edges(block, &edges);
        });
    }
}

fn split_blocks(g: &mut Edit) {
    let mut nodes = g.schedule().nodes().to_vec();
    nodes.retain(|&n| n != g.end() && n.index() % 5 == 0);
    for n in nodes {
        let can_follow = g.mode(n) != Mode::X && !g.is(g.producer(n), OpFlags::JUMP) && g.op(n) != Op::Opaque;
        let point = if can_follow && coin(n, 2) { Point::After(n) } else { Point::Before(n) };
        g.rewrite("split", n, |g| {
            g.split_block(point);
        });
    }
}

/// Cuts every memory operand that comes from another block, and all that End keeps of loops.
fn rethread_memory(g: &mut Edit) {
    g.rewrite("rethread", g.start(), |g| {
        let initial = g.initial_memory();
        for n in g.nodes().collect::<Vec<_>>() {
            let comes_from_afar = |memory: Node| g.op(memory) == Op::Phi || g.block(memory) != g.block(n);
            if n != g.end() && g.memory_input(n).is_some_and(|it| comes_from_afar(it) && g.op(it) != Op::NoMem) {
                g.set_input(n, 0, initial);
            }
        }
        g.remove_predecessors_if(g.end(), |g, kept| matches!(g.mode(kept), Mode::BB | Mode::M));
        g.repair_memory();
    });
}

/// Leads edges through a new block that is made by hand.
fn redirect_edges(g: &mut Edit) {
    for edge in inner_edges(g).into_iter().filter(|&edge| coin(edge, 3)).take(20) {
        let (target, index) = g.target(edge).unwrap();
        if !g.is_plain_edge(edge) {
            continue;
        }
        g.rewrite("redirect", edge, |g| {
            let detour = g.new_block(&[]);
            let jump = g.new_jump(detour);
            irscope::transform::add_predecessor(g, target, jump, index, |_, value| value);
            g.redirect_edge(edge, detour, |_, _| unreachable!("the new block has no Phi"));
        });
    }
}

/// Defines each sum again in some of the blocks that it dominates.
fn redefine_values(g: &mut Edit) {
    let dom = g.dominators();
    for sum in g.walk_op(Op::Add) {
        let below = &dom.preorder()[dom.subtree(g.block(sum))];
        let blocks = below.iter().copied().skip(1).filter(|&it| it != g.end_block() && coin(it, sum.index()));
        let blocks: Vec<Node> = blocks.take(3).collect();
        g.rewrite("redefine", sum, |g| {
            let Binary { left, right } = g.unpack(sum);
            let mut values = vec![sum];
            for &block in &blocks {
                values.push(g.in_block(block).add(left, right));
            }
            g.repair_ssa(&values);
        });
    }
    // Without any definition, nothing reaches.
    let value = Definitions::new(Mode::I8).on_entry(g, g.start_block());
    assert_eq!(g.op(value), Op::Unknown);
}

/// The loops that can be copied, the inner ones first.
fn copyable_loops(g: &Edit) -> Vec<Loop> {
    let mut loops = g.loops().all().to_vec();
    loops.retain(|around| g.obstacle_to_copy(around).is_none());
    loops.reverse();
    loops
}

pub fn peel(g: &mut Edit) {
    for around in copyable_loops(g) {
        g.rewrite("peel", around.header, |g| {
            let copy = g.copy_region(&around);
            g.enter_through(&copy, &around);
        });
    }
}

pub fn unroll(g: &mut Edit) {
    for around in copyable_loops(g) {
        g.rewrite("unroll", around.header, |g| {
            let copy = g.copy_region(&around);
            g.alternate_with(&copy, &around);
        });
    }
}

/// Lets the lowest bit of the first argument choose between two versions of each loop.
fn version_loops(g: &mut Edit) {
    let has_number = g.signature().params.first().is_some_and(|param| param.mode.is_int());
    for around in copyable_loops(g) {
        g.rewrite("version", around.header, |g| {
            let Some(preheader) = g.make_preheader(&around) else { return };
            let number = if has_number { g.param(0) } else { g.int(Mode::I8, 1) };
            let condition = g.in_block(preheader).conv(number, Mode::B, false);
            let ways = g.branch_on_edge(g.terminator(preheader).unwrap(), condition).unwrap();
            let copy = g.copy_region(&around);
            g.enter_copy(&copy, &[ways.if_true]);
        });
    }
}

fn duplicate_tails(g: &mut Edit) {
    let joins: Vec<Node> = g.cfg().body().filter(|&block| g.inputs(block).len() > 1).take(20).collect();
    for block in joins {
        if g.cfg().is_reachable(block) && g.obstacle_to_copy(&block).is_none() {
            g.rewrite("duplicate", block, |g| {
                let edge = g.input(block, 0);
                let copy = g.copy_region(&block);
                g.enter_copy(&copy, &[edge]);
            });
        }
    }
}

/// Copies any blocks, and leads each edge to either side.
fn copy_at_random(g: &mut Edit) {
    for salt in 0..2 {
        let is_chosen = |&block: &Node| (coin(block, salt) || coin(block, 7)) && g.obstacle_to_copy(&block).is_none();
        let blocks: Vec<Node> = g.cfg().body().filter(is_chosen).collect();
        g.rewrite("copy", g.start(), |g| {
            let copy = g.copy_region(&blocks);
            g.connect_copy(&copy, |link| coin(link.edge, salt + 100 * usize::from(link.is_copy)));
        });
    }
}

fn make_preheaders(g: &mut Edit) {
    for &around in g.loops().all() {
        let blocks: Set<Node> = g.blocks_of(&around).into_iter().collect();
        g.rewrite("preheader", around.header, |g| {
            let made = g.make_preheader(&around);
            assert_eq!(made, g.preheader(&around));
            assert!(made.is_some() || g.label(around.header).is_some() || landing_pad(g, around.header).is_some());
            assert!(blocks.iter().all(|&block| g.loops().contains(around, block)));
        });
    }
}

/// Leads edges past blocks that only pass memory on and jump.
fn skip_joins(g: &mut Edit) {
    let joins: Vec<Node> = g.cfg().body().filter(|&block| g.inputs(block).len() > 1).collect();
    for join in joins {
        let edges: Vec<Node> = g.inputs(join).iter().copied().filter(|&edge| g.is_plain_edge(edge)).collect();
        if edges.len() < 2 || g.is_loop_header(join) {
            continue;
        }
        g.rewrite("skip", join, |g| {
            let Some(block) = g.gather_edges(join, &edges) else { return };
            let (_, like) = g.target(g.terminator(block).unwrap()).unwrap();
            let edge = g.input(block, 0);
            g.redirect_edge(edge, join, |g, phi| through_phi(g, g.input(phi, like), block, 0));
        });
    }
}

/// Puts Loads of a new slot on edges and at the ends of blocks, one at a time.
fn load_on_edges(g: &mut Edit) {
    let mut points: Vec<Point> =
        inner_edges(g).into_iter().filter(|&it| g.is_plain_edge(it)).map(Point::Edge).collect();
    points.extend(g.cfg().body().flat_map(|block| [Point::Entry(block), Point::Exit(block)]));
    points.retain(|point| coin(point.node(), 4) && coin(point.node(), 5));
    g.rewrite("load", g.start(), |g| {
        let slot = slot_for(g, Layout { size: 1, align: 1 });
        let pointer = g.in_block(g.start_block()).slot_address(slot);
        let access = Access { mode: Mode::I8, align: 1, volatile: false };
        for point in points {
            g.insert_effect(point, |g, memory| g.load_from(memory, pointer, access).0);
        }
    });
}

/// Rotates every loop whose header can leave it, on one analysis.
fn rotate_all(g: &mut Edit) {
    let loops = g.loops();
    for &around in loops.all() {
        let body = LoopBody::of(&loops, around);
        g.rewrite("rotate", around.header, |g| {
            let header = g.rotate_loop(&body, &Known::default());
            assert!(header.is_none_or(|header| g.loops().of(header).is_some_and(|new| new.header == header)));
        });
    }
}

fn peel_two_rounds(g: &mut Edit) {
    let loops = g.loops();
    for around in loops.innermost() {
        let body = LoopBody::of(&loops, around);
        if body.obstacle_to_peeling(g.view()).is_none() {
            let entry = body.entries(g)[0].edge;
            g.rewrite("peel", around.header, |g| {
                g.peel_rounds(&body, &[entry], &[Known::default(), Known::default()]);
            });
        }
    }
}
