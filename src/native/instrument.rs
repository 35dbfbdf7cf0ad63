//! The pass that makes one function count its blocks.
//!
//! Each thread has an array of counters of its own, so no increment need be atomic. A thread-local variable points to
//! it, and a function that finds the pointer null has the runtime set it.

use super::flow::may_leak;
use crate::analysis::{Analyses, Loop};
use crate::ir::{Access, Attr, Comparison, Edit, Entity, Make, Map, Mode, Node, Op, Set, Sig, ops, proj};
use crate::transform::{Definitions, Point, Toolkit};

/// The most counters that one loop keeps in registers. More would push out the loop's own values.
const MOST_IN_REGISTERS: usize = 3;

const COUNTER: Access = Access { mode: Mode::I64, align: 8, volatile: false };

/// What the instrumentation refers to.
#[derive(Clone, Copy)]
pub(super) struct Runtime {
    /// The thread-local pointer to the counters.
    pub counters: Entity,
    /// The function that sets it.
    pub attach: Entity,
    pub attach_signature: Sig,
}

#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub block: Node,
    /// Its place in the array.
    pub index: usize,
}

/// An addition to a counter in memory, as a block begins.
struct Increment {
    block: Node,
    index: usize,
    amount: Node,
}

/// A loop that counts in registers, and adds them to memory when it is left.
///
/// A counter in memory would make each round wait for the store of the round before. Nothing is lost by keeping it
/// back, since the loop has no call that could end the program.
struct QuietLoop {
    header: Node,
    blocks: Set<Node>,
    exits: Vec<Node>,
    counters: Vec<Counter>,
}

/// Counts each entry into the blocks of `counters`, which come in the order of their frequency.
pub(super) fn count_blocks(g: &mut Edit<'_>, counters: &[Counter], runtime: Runtime) {
    g.rewrite("count-blocks", g.start(), |g| {
        let (quiet_loops, in_memory) = divide(g, counters);
        let exit_blocks: Vec<Vec<Node>> = quiet_loops.iter().map(|quiet| split_exits(g, quiet)).collect();
        let first_block = attach_on_entry(g, runtime);

        let one = g.int(Mode::I64, 1);
        let mut increments = Vec::new();
        for Counter { block, index } in in_memory {
            let block = if block == g.start_block() { first_block } else { block };
            increments.push(Increment { block, index, amount: one });
        }
        for (quiet, exit_blocks) in quiet_loops.iter().zip(exit_blocks) {
            for counter in &quiet.counters {
                let mut count = count_in_register(g, quiet, counter.block);
                for &block in &exit_blocks {
                    increments.push(Increment { block, index: counter.index, amount: count.on_entry(g, block) });
                }
            }
        }
        let points: Vec<Point> = increments.iter().map(|increment| Point::Entry(increment.block)).collect();
        g.insert_effects(&points, |g, index, memory| add_to_memory(g, memory, &increments[index], runtime));
    });
}

/// Divides the counters into those that loops keep in registers, and the others.
fn divide(g: &Edit<'_>, counters: &[Counter]) -> (Vec<QuietLoop>, Vec<Counter>) {
    let loops = g.loops();
    let mut quiet_loops: Vec<QuietLoop> = loops.innermost().iter().filter_map(|around| quiet_loop(g, around)).collect();
    let by_header: Map<Node, usize> = quiet_loops.iter().map(|quiet| quiet.header).zip(0..).collect();
    let mut in_memory = Vec::new();
    for &counter in counters {
        let quiet = loops.of(counter.block).and_then(|around| by_header.get(&around.header));
        match quiet.map(|&index| &mut quiet_loops[index].counters) {
            Some(in_registers) if in_registers.len() < MOST_IN_REGISTERS => in_registers.push(counter),
            _ => in_memory.push(counter),
        }
    }
    (quiet_loops, in_memory)
}

fn quiet_loop(g: &Edit<'_>, around: &Loop) -> Option<QuietLoop> {
    let blocks = g.blocks_of(around);
    let exits: Vec<Node> = g.exits(around).iter().map(|exit| exit.edge).collect();
    let can_flush = !exits.is_empty() && exits.iter().all(|&edge| g.is_plain_edge(edge));
    if !can_flush || blocks.iter().any(|&block| may_leak(g, block)) {
        return None;
    }
    Some(QuietLoop { header: around.header, blocks: blocks.into_iter().collect(), exits, counters: Vec::new() })
}

/// Gives each exit of a loop a block of its own.
fn split_exits(g: &mut Edit<'_>, quiet: &QuietLoop) -> Vec<Node> {
    quiet.exits.iter().map(|&edge| g.split_edge(edge).expect("the edge is plain")).collect()
}

/// Begins the function with `if (!counters) attach()`, and gives the block in which its own code now begins.
fn attach_on_entry(g: &mut Edit<'_>, runtime: Runtime) -> Node {
    let start = g.start_block();
    let first_block = g.split_block(Point::Entry(start));
    g.in_block(start);
    let memory = g.initial_memory();
    let (_, counters) = load_counters(g, memory, runtime);
    let null = g.int(g.mode(counters), 0);
    let is_missing = g.cmp(Comparison::EQ, counters, null);
    let jump = g.terminator(start).expect("the split block jumps");
    let ways = g.branch_on_edge(jump, is_missing).expect("the edge is plain");
    g.insert_effect(Point::Edge(ways.if_true), |g, memory| {
        let attach = g.address(runtime.attach);
        let call = g.new_call(memory, attach, &[], runtime.attach_signature);
        g.project(call, proj::MEMORY, Mode::M)
    });
    first_block
}

/// A variable that is 0 when the loop is entered, and that `block` increments.
fn count_in_register(g: &mut Edit<'_>, quiet: &QuietLoop, block: Node) -> Definitions {
    let zero = g.int(Mode::I64, 0);
    let one = g.int(Mode::I64, 1);
    let mut count = Definitions::new(Mode::I64);
    for index in 0..g.inputs(quiet.header).len() {
        if let Some(before) = g.predecessor(quiet.header, index).filter(|before| !quiet.blocks.contains(before)) {
            count.define(before, zero);
        }
    }
    // The sum must exist before we can ask for its own operand, which depends on it.
    let sum = g.in_block(block).create(Op::Add, Mode::I64, &[zero, one], Attr::None);
    count.define(block, sum);
    count.rewire(g, sum, ops::Add::LEFT);
    count
}

/// The pointer is loaded anew each time. That keeps no register busy, and is right after a `fork` too.
fn load_counters(g: &mut Edit<'_>, memory: Node, runtime: Runtime) -> (Node, Node) {
    let target = g.context().target();
    let access = Access { mode: target.pointer, align: target.align_of(target.pointer), volatile: false };
    let variable = g.address(runtime.counters);
    g.load_from(memory, variable, access)
}

fn add_to_memory(g: &mut Edit<'_>, memory: Node, increment: &Increment, runtime: Runtime) -> Node {
    let (memory, counters) = load_counters(g, memory, runtime);
    let counter = g.offset(counters, increment.index as i64 * Mode::I64.bytes() as i64);
    let (memory, old) = g.load_from(memory, counter, COUNTER);
    let new = g.add(old, increment.amount);
    g.store_to(memory, counter, new, COUNTER)
}
