//! Jump threading: an edge that decides the branch after it goes straight on, through a copy of what lies between.
//!
//! Every path through the new graph does what one through the old graph did. So the dominators from before still say
//! what has happened on the way to a block, and the oracle stays right as long as no Phi is removed. Only a block that
//! was threaded through no longer dominates what it did. Blocks are taken in reverse postorder, so those below the
//! current one are still as they were.
//!
//! The header of a loop is never copied, so no loop gets a second entry.

use std::sync::Arc;

use smallvec::SmallVec;

use super::branches::{branch_of, evaluate, way_taken};
use super::detour::{self, Detour};
use super::focus::Focus;
use super::rewrites::{THREAD_JUMP, UNFOLD_CHOICE};
use super::straighten::has_room_for;
use crate::analysis::Dominators;
use crate::analysis::dataflow::{Oracle, Site, fold};
use crate::ir::ops::{self, Branch};
use crate::ir::{Edit, Graph, Make, Map, Mode, Node, Op, OpFlags, Reason, Value, View};
use crate::transform::{Toolkit, keep_only};

/// The most nodes between the Phis and the branch.
const MOST_STEPS: u32 = 4;
/// The most users of a value that are searched for another test of it.
const MOST_USERS: usize = 16;

/// In a chain of such blocks, the same edges and uses are passed on from each to the next. So one run looks at only so
/// many of them for each node of the function, and so many more.
const WORK_PER_NODE: usize = 2;
const SPARE_WORK: usize = 4096;

/// How far threading goes.
#[derive(Clone, Copy, Hash)]
pub struct Effort {
    /// In operations.
    pub most_copied: usize,
    /// Otherwise only the constants on an edge count.
    pub asks_oracle: bool,
}

impl Effort {
    pub const QUICK: Effort = Effort { most_copied: 6, asks_oracle: false };
}

/// The edges into a block that all lead on along one way of its branch.
struct Group {
    way: Node,
    edges: SmallVec<[Node; 2]>,
}

struct Threader<'a> {
    dom: &'a Dominators,
    oracle: Option<Oracle>,
    most_copied: usize,
    work_left: usize,
}

/// Threads the edges into the blocks in `focus`, and gives those that have lost any.
pub fn run(g: &mut Edit<'_>, dom: &Arc<Dominators>, focus: &Focus, effort: Effort) -> Vec<Node> {
    let mut threader = Threader {
        dom,
        oracle: effort.asks_oracle.then(|| Oracle::shallow(Arc::clone(dom))),
        most_copied: effort.most_copied,
        work_left: WORK_PER_NODE * g.node_count() + SPARE_WORK,
    };
    let mut threaded = Vec::new();
    for &block in dom.cfg().blocks().iter().filter(|&&block| focus.contains(block)) {
        let Some(branch) = candidate(g, block, effort.asks_oracle) else { continue };
        if dom.cfg().is_loop_entry(block) {
            continue;
        }
        if threader.work_left == 0 {
            g.decline(block, "too-much-threading");
            break;
        }
        let before = g.epoch();
        if let Err(reason) = threader.thread(g, branch) {
            g.decline(branch, reason);
        }
        if g.epoch() != before {
            threaded.push(block);
        }
    }
    threaded
}

/// Could a constant on an edge into the block be threaded? This is a cheap sign that another run will pay.
pub fn has_deciding_constant(g: View<'_>, block: Node, effort: Effort) -> bool {
    let Some(branch) = candidate(&g, block, false) else { return false };
    (0..g.inputs(block).len()).any(|index| way_by_constants(&g, branch, index).is_some())
        && Detour::of(g, branch, effort.most_copied).is_ok()
}

/// The branch of a block, if it may matter for its way which edge has entered the block.
fn candidate(g: &Graph, block: Node, tests_count: bool) -> Option<Node> {
    if g.inputs(block).len() < 2 || g.is_loop_header(block) {
        return None;
    }
    if !tests_count && g.phis(block).all(|phi| g.mode(phi) == Mode::M) {
        return None;
    }
    let branch = branch_of(g, block)?;
    let Branch { selector } = g.unpack(branch);
    let differs = |n: Node| {
        if g.block(n) == block { g.op(n) == Op::Phi } else { tests_count && is_tested_elsewhere(g, n, block) }
    };
    hinges_on(g, selector, block, MOST_STEPS, &differs).then_some(branch)
}

/// Is `n` a node that `differs` between the edges, or does `block` compute it from one?
fn hinges_on(g: &Graph, n: Node, block: Node, steps: u32, differs: &impl Fn(Node) -> bool) -> bool {
    if g.is_leaf(n) {
        return false;
    }
    let is_looked_through = steps > 0 && g.floats(n) && (g.block(n) == block || g.op(n) == Op::Cmp);
    differs(n)
        || is_looked_through && g.inputs(n).iter().any(|&operand| hinges_on(g, operand, block, steps - 1, differs))
}

fn is_tested_elsewhere(g: &Graph, n: Node, block: Node) -> bool {
    let is_test = |user: Node| g.op(user) == Op::Cmp || g.is(user, OpFlags::BRANCH);
    g.users(n).take(MOST_USERS).any(|user| g.block(user) != block && is_test(user))
}

/// The number of the Proj that `branch` takes after predecessor `index`, if the constants on that edge decide it.
fn way_by_constants(g: &Graph, branch: Node, index: usize) -> Option<u32> {
    way_if(g, branch, index, |operand| g.value(operand))
}

/// The same, where `value_of` gives the values of the operands of the Phis.
fn way_if(g: &Graph, branch: Node, index: usize, value_of: impl Fn(Node) -> Option<Value>) -> Option<u32> {
    let block = g.block(branch);
    if !g.is_plain_edge(g.input(block, index)) {
        return None;
    }
    let Branch { selector } = g.unpack(branch);
    let on_edge = |phi: Node| if g.block(phi) == block { value_of(g.input(phi, index)) } else { None };
    Some(way_taken(g, branch, evaluate(g, selector, &on_edge)?))
}

impl Threader<'_> {
    /// Leads each edge into the block of `branch` that decides it straight to where that goes.
    fn thread(&mut self, g: &mut Edit<'_>, branch: Node) -> Result<(), Reason> {
        let block = g.block(branch);
        let count = g.inputs(block).len();
        self.work_left = self.work_left.saturating_sub(count);
        let detour = match Detour::of(g.view(), branch, self.most_copied) {
            Ok(detour) => detour,
            // The reason is of interest only where there is something to gain.
            Err(reason) if (0..count).any(|index| way_by_constants(g, branch, index).is_some()) => return Err(reason),
            Err(_) => return Ok(()),
        };
        let mut ways: Vec<Option<u32>> = (0..count).map(|index| self.way_after(g.view(), branch, index)).collect();
        // For a last open edge, the block's own branch will test the choice.
        let may_unfold = ways.iter().filter(|way| way.is_none()).count() > 1;
        for index in 0..count {
            if may_unfold && ways[index].is_none() && unfold_choice(g, branch, index) {
                ways[index] = way_by_constants(g, branch, index);
                ways.push(way_by_constants(g, branch, ways.len()));
            }
        }

        let groups = group_by_way(g, branch, &ways);
        let mut is_closed = false;
        let mut edges_left = ways.len();
        for Group { way, edges } in &groups {
            let Some((target, _)) = g.target(*way) else { continue };
            if edges.len() == edges_left {
                // The block itself is the copy for the last of its edges.
                g.rewrite(THREAD_JUMP, branch, |g| keep_only(g, branch, *way));
            } else if has_room_for(g, target, edges.len()) {
                g.rewrite(THREAD_JUMP, branch, |g| {
                    if !is_closed {
                        self.work_left = self.work_left.saturating_sub(detour::close(g, self.dom, block));
                        is_closed = true;
                    }
                    detour.lead(g, edges, *way);
                    edges_left -= edges.len();
                });
            }
        }
        Ok(())
    }

    fn way_after(&self, g: View<'_>, branch: Node, index: usize) -> Option<u32> {
        let block = g.block(branch);
        if !g.is_plain_edge(g.input(block, index)) {
            return None;
        }
        way_by_constants(&g, branch, index)
            .or_else(|| self.oracle.as_ref()?.way(g, branch, Site::Entered { block, index }))
    }
}

/// `ways` has the number of the Proj for each edge into the block of `branch` that decides it.
fn group_by_way(g: &Graph, branch: Node, ways: &[Option<u32>]) -> Vec<Group> {
    let mut edges_of = Map::<u32, SmallVec<[Node; 2]>>::default();
    for (&edge, way) in g.inputs(g.block(branch)).iter().zip(ways) {
        if let Some(number) = *way {
            edges_of.entry(number).or_default().push(edge);
        }
    }
    let mut groups = Vec::new();
    for way in g.users(branch) {
        if let Some(edges) = g.proj_number(way).and_then(|number| edges_of.remove(&number)) {
            groups.push(Group { way, edges });
        }
    }
    groups
}

/// Splits an edge in two by a Cond, if a Phi gets a choice on it whose outcome decides the branch. The edge for false
/// keeps the place `index`, and that for true comes last.
fn unfold_choice(g: &mut Edit<'_>, branch: Node, index: usize) -> bool {
    let block = g.block(branch);
    let is_worth_it = |&test: &Node| {
        let decides = |holds: bool| way_if(g, branch, index, |operand| value_if(g, operand, test, holds)).is_some();
        decides(false) && decides(true)
    };
    let mut tests = g.phis(block).filter_map(|phi| test_behind(g, g.input(phi, index)));
    let Some(test) = tests.find(is_worth_it) else { return false };
    drop(tests);
    g.rewrite(UNFOLD_CHOICE, branch, |g| {
        let Some(ways) = g.branch_on_edge(g.input(block, index), test) else { return };
        let phis: SmallVec<[Node; 8]> = g.phis(block).collect();
        for (edge, holds) in [(ways.if_false, false), (ways.if_true, true)] {
            let Some((_, place)) = g.target(edge) else { continue };
            for &phi in &phis {
                let operand = node_if(g, g.input(phi, place), test, holds);
                g.set_input(phi, place, operand);
            }
        }
    })
}

/// The truth value that `n` is, or that chooses it.
fn test_behind(g: &Graph, n: Node) -> Option<Node> {
    let test = match g.op(n) {
        Op::Mux => g.unpack::<ops::Mux>(n).selector,
        Op::Conv => g.unpack::<ops::Conv>(n).value,
        _ => n,
    };
    (g.mode(test) == Mode::B && !g.is_const(test)).then_some(test)
}

/// The constant that `n` is if `test` has this outcome.
fn value_if(g: &Graph, n: Node, test: Node, holds: bool) -> Option<Value> {
    let known = |operand: Node| if operand == test { Some(holds.into()) } else { g.value(operand) };
    let chosen = choice_if(g, n, test, holds);
    known(chosen).or_else(|| if g.op(chosen) == Op::Conv { fold(g, chosen, known) } else { None })
}

/// The operand that `n` chooses if it is a Mux on `test`, and else `n`.
fn choice_if(g: &Graph, n: Node, test: Node, holds: bool) -> Node {
    match g.parts(n) {
        Some(ops::Mux { selector, if_true, .. }) if selector == test && holds => if_true,
        Some(ops::Mux { selector, if_false, .. }) if selector == test => if_false,
        _ => n,
    }
}

/// The simplest node that equals `n` if `test` has this outcome.
fn node_if(g: &mut Edit<'_>, n: Node, test: Node, holds: bool) -> Node {
    match value_if(g, n, test, holds) {
        Some(value) => g.constant(value),
        None => choice_if(g, n, test, holds),
    }
}
