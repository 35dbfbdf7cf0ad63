//! Threading memory through a whole function, and telling End what to keep alive.
//!
//! Control flow orders the blocks, and operands order the effects inside a block. That decides every memory operand:
//! it is the memory after the last effect that has run. One sweep in reverse postorder gives each node just that, so it
//! repairs whatever an edit has left, and can make new effects on its way.

use super::point::{Point, Timeline};
use super::steps::merged;
use crate::analysis::{Analyses, Cfg, Lists};
use crate::ir::{Edit, Graph, Make, Mode, Node, NodeMap, NodeSet, Op, OpFlags, ops, proj};

/// Makes the effect for the point of this index, from the memory before it, and gives the memory after it.
pub(super) type MakeEffect<'m, 'g> = dyn FnMut(&mut Edit<'g>, usize, Node) -> Node + 'm;

/// Gives each effect the memory of the one before it, and makes End keep just what the loops need.
pub(super) fn repair(g: &mut Edit<'_>) {
    thread(g, &[], &mut |_, _, memory| memory);
}

/// Like [`repair`], with a new effect at each of the points that can be reached. All of them lie inside blocks.
pub(super) fn thread<'g>(g: &mut Edit<'g>, points: &[Point], make: &mut MakeEffect<'_, 'g>) {
    let cfg = g.cfg();
    let numbered = points.iter().enumerate();
    let by_number = numbered.filter_map(|(index, point)| Some((cfg.number(g.block(point.node()))?, index)));
    let points_by_block = Lists::group(cfg.blocks().len(), by_number);

    let mut sweep = Sweep { cfg: &cfg, on_exit: NodeMap::new(g), phis: Vec::new(), to_keep: Vec::new() };
    let mut placed = NodeSet::new(g);
    for (&block, number) in cfg.blocks().iter().zip(0..) {
        if block == g.end_block() {
            continue;
        }
        let mut memory = sweep.on_entry(g, block);
        let timeline = Timeline::of(g.view(), block, &mut placed);
        let mut done = 0;
        for Stop { place, index } in stops(g, &timeline, points, &points_by_block[number]) {
            memory = pass_through(g, &timeline.nodes[done..place], memory);
            done = place;
            let next = timeline.nodes.get(place).copied().unwrap_or(block);
            memory = make(g.at(next), index, memory);
        }
        memory = pass_through(g, &timeline.nodes[done..], memory);
        sweep.leave(g, block, memory);
    }
    sweep.fill_phis(g);
    keep_just(g, &cfg, &sweep.to_keep);
}

/// A place in a block, and the index of a point there.
struct Stop {
    place: usize,
    index: usize,
}

/// The points of these indices, in the order in which the block reaches them.
fn stops(g: &mut Edit<'_>, timeline: &Timeline, points: &[Point], indices: &[usize]) -> Vec<Stop> {
    let here: Vec<Point> = indices.iter().map(|&index| points[index]).collect();
    let places = timeline.places(g, &here);
    let mut stops: Vec<Stop> = places.into_iter().zip(indices).map(|(place, &index)| Stop { place, index }).collect();
    stops.sort_by_key(|stop| stop.place);
    stops
}

/// Must this node wait for the effects before it? A Sync or a Pin only passes memory on, and loses its users here.
pub(super) fn takes_memory(g: &Graph, n: Node) -> bool {
    let Some(memory) = g.memory_input(n) else { return false };
    if !g.is(n, OpFlags::MEMORY) && g.op(n) != Op::Opaque || g.floats(n) {
        return false;
    }
    g.op(memory) != Op::NoMem || g.memory_output(n).is_some() || g.mode(n) == Mode::X
}

/// Threads `memory` through some nodes of a block, and gives the memory after them.
fn pass_through(g: &mut Edit<'_>, nodes: &[Node], mut memory: Node) -> Node {
    for &n in nodes {
        if !takes_memory(g, n) {
            continue;
        }
        g.set_input(n, MEMORY_OPERAND, memory);
        if g.has_control_projs(n) {
            memory = g.project(n, proj::MEMORY, Mode::M);
        } else if let Some(after) = g.memory_output(n) {
            memory = after;
        }
    }
    memory
}

/// Every op that takes memory has it at the same place.
pub(super) const MEMORY_OPERAND: usize = ops::Load::MEMORY;

struct Sweep<'c> {
    cfg: &'c Cfg,
    /// The memory at the end of each block so far.
    on_exit: NodeMap<Option<Node>>,
    /// The memory Phis, which get their operands when all blocks are done.
    phis: Vec<Node>,
    to_keep: Vec<Node>,
}

impl Sweep<'_> {
    /// The memory as a block begins.
    fn on_entry(&mut self, g: &mut Edit<'_>, block: Node) -> Node {
        if block == g.start_block() {
            return g.initial_memory();
        }
        let is_loop_entry = self.cfg.is_loop_entry(block);
        let phi = match only_memory_phi(g, block) {
            Some(phi) => phi,
            None if is_loop_entry => g.new_phi(block, Mode::M, &[]),
            None => return self.join(g, block),
        };
        self.phis.push(phi);
        if is_loop_entry {
            self.to_keep.extend([block, phi]);
        }
        phi
    }

    /// The memory where some blocks meet, all of which are done or cannot run.
    fn join(&self, g: &mut Edit<'_>, block: Node) -> Node {
        let known: Vec<Option<Node>> = (0..g.inputs(block).len()).map(|index| self.on_edge(g, block, index)).collect();
        let any = known.iter().flatten().next().copied().expect("a block follows one of its predecessors");
        let values: Vec<Node> = known.iter().map(|memory| memory.unwrap_or(any)).collect();
        merged(g, block, &values)
    }

    /// The memory on an edge into a block, unless that edge is never taken.
    fn on_edge(&self, g: &Graph, block: Node, index: usize) -> Option<Node> {
        self.on_exit[g.predecessor(block, index)?]
    }

    fn leave(&mut self, g: &Graph, block: Node, memory: Node) {
        self.on_exit[block] = Some(memory);
        // libFirm ends the block of a call that does not return by keeping it alive.
        if g.terminator(block).is_none() && g.is_used(block) {
            self.to_keep.extend([block, memory]);
        }
    }

    fn fill_phis(&self, g: &mut Edit<'_>) {
        for &phi in &self.phis {
            let block = g.block(phi);
            for index in 0..g.inputs(block).len() {
                let is_missing = index >= g.inputs(phi).len();
                match self.on_edge(g, block, index) {
                    Some(memory) if is_missing => g.push_input(phi, memory),
                    Some(memory) => g.set_input(phi, index, memory),
                    None if is_missing => g.push_input(phi, phi),
                    None => {}
                }
            }
        }
    }
}

/// The memory Phi of a block. If there are several, the first replaces the others.
fn only_memory_phi(g: &mut Edit<'_>, block: Node) -> Option<Node> {
    let phis: Vec<Node> = g.phis(block).filter(|&phi| g.mode(phi) == Mode::M).collect();
    let (&first, others) = phis.split_first()?;
    for &other in others {
        g.replace(other, first);
    }
    Some(first)
}

/// Makes `wanted` the only blocks and memories that End keeps of the code that can run.
fn keep_just(g: &mut Edit<'_>, cfg: &Cfg, wanted: &[Node]) {
    let mut missing = NodeSet::default();
    for &n in wanted {
        missing.insert(n);
    }
    for index in (0..g.kept_alive().len()).rev() {
        let kept = g.kept_alive()[index];
        if missing.contains(kept) {
            missing.remove(kept);
        } else if matches!(g.mode(kept), Mode::BB | Mode::M) && cfg.is_reachable(g.block(kept)) {
            g.swap_remove_input(g.end(), index);
        }
    }
    for &n in wanted {
        if missing.contains(n) {
            missing.remove(n);
            g.keep_alive(n);
        }
    }
}
