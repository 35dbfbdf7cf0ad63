//! Taking away a way in which a call cannot end. The blocks that lose their last predecessor stay for the caller to cut.

use crate::ir::{Attr, Edit, Graph, Make, Mode, Node, Op, proj};
use crate::transform::{Point, Toolkit, remove_edge};

/// Turns a call that ends its block into one that does not, as if it never unwound.
pub fn make_plain(g: &mut Edit<'_>, call: Node) {
    if !g.has_control_projs(call) {
        return;
    }
    if let Some(unwinding) = g.proj(call, proj::UNWIND) {
        remove_edge(g, unwinding);
    }
    match g.proj(call, proj::NORMAL) {
        Some(normal) => {
            let jump = g.new_jump(g.block(call));
            g.replace(normal, jump);
        }
        None => end_block_after(g, g.block(call), call),
    }
}

/// Does the graph let anything happen after the call has returned?
pub fn has_code_after(g: &Graph, call: Node) -> bool {
    let Some(memory) = g.memory_output(call) else { return false };
    let mut block = g.block(call);
    if g.has_control_projs(call) {
        let Some((next, _)) = g.proj(call, proj::NORMAL).and_then(|normal| g.target(normal)) else { return false };
        block = next;
    }
    let Some(last) = g.terminator(block) else { return false };
    // Several calls that may unwind often share one block that is never reached.
    let follows_at_once = |before: Node| before == memory || block != g.block(call) && g.op(before) == Op::Phi;
    g.op(last) != Op::Unreachable || !g.memory_input(last).is_some_and(follows_at_once)
}

/// Lets control end where the call would return.
pub fn cut_after(g: &mut Edit<'_>, call: Node) {
    if let Some(normal) = g.proj(call, proj::NORMAL) {
        if let Some((next, index)) = g.target(normal) {
            g.remove_predecessor(next, index);
        }
        let dead_end = g.new_block(&[normal]);
        return end_block_after(g, dead_end, call);
    }
    let rest = g.split_block(Point::After(call));
    remove_edge(g, g.input(rest, 0));
    end_block_after(g, g.block(call), call);
}

/// Ends `block` with an Unreachable that takes the memory after `call`.
fn end_block_after(g: &mut Edit<'_>, block: Node, call: Node) {
    let memory = g.project(call, proj::MEMORY, Mode::M);
    let end = g.at(block).create(Op::Unreachable, Mode::X, &[memory], Attr::None);
    g.keep_alive(end);
}
