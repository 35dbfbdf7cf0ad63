//! Landing pads that do nothing, or the same as another.

use smallvec::SmallVec;

use super::rewrites::{IDLE_PAD, MERGE_PADS};
use crate::ir::{Attr, Builtin, Edit, Graph, Map, Mode, Node, Op, OpaqueFlags, ops, proj};
use crate::transform::{remove_edge, through_phi};

/// The most blocks between a pad and its Resume.
const MOST_BLOCKS: usize = 4;
/// The most members of each.
const MOST_MEMBERS: usize = 64;

pub fn simplify(g: &mut Edit<'_>) {
    let mut known = Map::default();
    for pad in g.walk_op(Op::LandingPad) {
        if only_resumes(g, pad) {
            remove(g, pad);
        } else if let Some(shape) = Shape::of(g, pad) {
            let kept = *known.entry(shape).or_insert(pad);
            if kept != pad {
                g.rewrite(MERGE_PADS, pad, |g| merge(g, pad, kept));
            }
        }
    }
}

/// Does the pad catch nothing, and does unwinding go on from it before anything happens?
fn only_resumes(g: &Graph, pad: Node) -> bool {
    let ops::LandingPad { clauses, opaque, .. } = g.unpack(pad);
    let only_cleans_up = clauses.is_empty() && g.context()[opaque.text].is_empty();
    let Some(exception) = g.proj(pad, proj::RESULT) else { return false };
    if !only_cleans_up || !opaque.flags.contains(OpaqueFlags::CLEANUP) {
        return false;
    }
    let is_idle = |n: Node| {
        let source = g.producer(n);
        let has_no_effect = matches!(g.op(source), Op::Phi | Op::Jmp | Op::Resume) || g.floats(source);
        source == pad || has_no_effect || g.builtin(source).is_some_and(Builtin::marks_lifetime)
    };
    let mut block = g.block(pad);
    let mut entered = SmallVec::<[(Node, usize); MOST_BLOCKS]>::new();
    while entered.len() < MOST_BLOCKS
        && g.members(block).enumerate().all(|(count, n)| count < MOST_MEMBERS && is_idle(n))
    {
        let Some(last) = g.terminator(block) else { break };
        if let Some(ops::Resume { exception: mut resumed, .. }) = g.parts(last) {
            for &(block, index) in entered.iter().rev() {
                resumed = through_phi(g, resumed, block, index);
            }
            return resumed == exception;
        }
        let Some((next, index)) = g.target(last) else { break };
        entered.push((next, index));
        block = next;
    }
    false
}

/// Lets the calls that unwind to the pad unwind out of the function.
fn remove(g: &mut Edit<'_>, pad: Node) {
    for edge in g.inputs(g.block(pad)).to_vec() {
        let call = g.producer(edge);
        let Some(normal) = g.proj(call, proj::NORMAL).filter(|_| g.op(call) == Op::Call) else { continue };
        g.rewrite(IDLE_PAD, call, |g| {
            remove_edge(g, edge);
            let jump = g.new_jump(g.block(call));
            g.replace(normal, jump);
        });
    }
}

/// What a block does that holds nothing but a pad and a Jmp.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    attribute: Attr,
    /// The personality and the clauses.
    operands: Vec<Node>,
    target: Node,
    /// For each Phi there, its operand.
    passed_on: Vec<Passed>,
}

#[derive(PartialEq, Eq, Hash)]
enum Passed {
    /// The pad's Proj of this number.
    Own(u32),
    Other(Node),
}

impl Shape {
    fn of(g: &Graph, pad: Node) -> Option<Shape> {
        let block = g.block(pad);
        let jump = g.terminator(block).filter(|&last| g.op(last) == Op::Jmp)?;
        let (target, index) = g.target(jump)?;
        let ops::LandingPad { memory, .. } = g.unpack(pad);
        let is_own_memory = |n: Node| n == memory && g.op(n) == Op::Phi && g.only_user(n).is_some();
        let is_bare = g.members(block).all(|n| n == jump || g.producer(n) == pad || is_own_memory(n));
        if !is_bare || g.is_loop_header(block) || g.is_loop_header(target) {
            return None;
        }
        let passed = |operand: Node| match g.proj_number(operand) {
            Some(number) if g.block(operand) == block => Passed::Own(number),
            _ => Passed::Other(operand),
        };
        let passed_on = g.phis(target).map(|phi| passed(g.input(phi, index))).collect();
        let operands = g.inputs(pad)[ops::LandingPad::PERSONALITY..].to_vec();
        Some(Shape { attribute: g.attr(pad), operands, target, passed_on })
    }
}

/// Leads the edges of `pad` to `kept`, and cuts its block off.
fn merge(g: &mut Edit<'_>, pad: Node, kept: Node) {
    let from = g.block(pad);
    let to = g.block(kept);
    let mut phi = g.unpack::<ops::LandingPad>(kept).memory;
    if g.block(phi) != to {
        phi = g.new_phi(to, Mode::M, &vec![phi; g.inputs(to).len()]);
        g.set_input(kept, ops::LandingPad::MEMORY, phi);
    }
    let memory = g.unpack::<ops::LandingPad>(pad).memory;
    for index in (0..g.inputs(from).len()).rev() {
        g.push_input(to, g.input(from, index));
        g.push_input(phi, through_phi(g, memory, from, index));
        g.remove_predecessor(from, index);
    }
    if let Some(jump) = g.terminator(from) {
        remove_edge(g, jump);
    }
    g.drop_unused(|_, _| {});
    g.drop_node(from);
}
