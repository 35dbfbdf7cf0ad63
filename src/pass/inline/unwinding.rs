//! Inlining at a call that has a landing pad.
//!
//! Each call in the body that may unwind gets an edge to that pad. The body's own pads must stop the unwinder for
//! whatever the outer one would, so they take on its clauses; and where they resume, they jump to just after it.

use smallvec::SmallVec;

use super::splice::{Exit, join};
use crate::ir::{Attr, Edit, Make, Mode, Node, Op, Opaque, proj};
use crate::transform::{add_predecessor, redirect};

/// The landing pad of the call that is being inlined.
pub(super) struct Pad {
    /// The LandingPad node.
    node: Node,
    /// The call's unwind edge, and memory on it.
    edge: Node,
    memory: Node,
    /// The new unwind edges, each with its memory.
    caught: Vec<(Node, Node)>,
    /// The Resumes of the body, each with its memory and exception.
    resumes: Vec<Exit>,
}

impl Pad {
    pub fn of(g: &Edit<'_>, call: Node) -> Option<Pad> {
        let edge = g.proj(call, proj::UNWIND)?;
        let node = g.members(g.target(edge)?.0).find(|&n| g.op(n) == Op::LandingPad)?;
        Some(Pad { node, edge, memory: g.memory_output(call)?, caught: Vec::new(), resumes: Vec::new() })
    }

    /// Lets `call` unwind to the pad, goes on in a new block, and gives the memory after the call.
    pub fn catch(&mut self, g: &mut Edit<'_>, call: Node) -> Node {
        let memory = g.new_proj(call, proj::MEMORY, Mode::M);
        let (normal, unwind) = (g.new_proj(call, proj::NORMAL, Mode::X), g.new_proj(call, proj::UNWIND, Mode::X));
        self.caught.push((unwind, memory));
        let next = g.new_block(&[normal]);
        g.in_block(next);
        memory
    }

    /// Stands for a Resume with these operands.
    pub fn resume(&mut self, g: &mut Edit<'_>, inputs: &[Node]) {
        self.resumes
            .push(Exit { edge: g.new_jump(g.current_block()), values: smallvec::smallvec![inputs[0], inputs[2]] });
    }

    /// Copies a LandingPad of the body, with the clauses of this one after its own.
    pub fn copy_inner(&self, g: &mut Edit<'_>, mut attr: Attr, mut inputs: SmallVec<[Node; 8]>) -> Node {
        if let (Attr::Opaque(inner), Attr::Opaque(outer)) = (attr, g.attr(self.node)) {
            let texts = [inner, outer].map(|pad| &g.context()[pad.text]);
            let cleanup = texts.iter().any(|text| text.starts_with(b"cleanup")).then_some(&b"cleanup"[..]);
            let clauses = texts.map(|text| text.strip_prefix(b"cleanup").unwrap_or(text).trim_ascii());
            let parts: Vec<&[u8]> = cleanup.into_iter().chain(clauses).filter(|part| !part.is_empty()).collect();
            attr = Attr::Opaque(Opaque { text: g.context().text(parts.join(&b' ')), ..inner });
        }
        inputs.extend_from_slice(&g.inputs(self.node)[2..]);
        g.create(Op::LandingPad, Mode::T, &inputs, attr)
    }

    /// Replaces the call's own unwind edge by those of the body.
    pub fn finish(self, g: &mut Edit<'_>) {
        let Some((block, index)) = g.target(self.edge) else { return };
        if g.input(self.node, 0) == self.memory {
            let phi = g.new_phi(block, Mode::M, &vec![self.memory; g.inputs(block).len()]);
            g.set_input(self.node, 0, phi);
        }
        for &(edge, memory) in &self.caught {
            add_predecessor(g, block, edge, index, |_, value| if value == self.memory { memory } else { value });
        }
        if !self.resumes.is_empty() {
            join_resumes(g, self.node, index, self.resumes);
        }
        g.remove_predecessor(block, index);
        g.drop_node(self.edge);
    }
}

/// Splits the block of a LandingPad after it, and leads the resumes there. They stand for its predecessor `index`.
fn join_resumes(g: &mut Edit<'_>, pad: Node, index: usize, mut exits: Vec<Exit>) {
    let block = g.block(pad);
    let phis: Vec<Node> = g.phis(block).filter(|&phi| g.mode(phi) != Mode::M).collect();
    let code: Vec<Node> = g.members(block).filter(|&n| !matches!(g.op(n), Op::Phi | Op::Proj) && n != pad).collect();
    let after = g.new_block(&[]);
    // A clause may be a constant expression, which the LandingPad still needs.
    code.into_iter()
        .filter(|&n| !g.inputs(pad).contains(&n))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|n| g.move_to(n, after));

    let landed = [g.project(pad, proj::MEMORY, Mode::M), g.project(pad, proj::RESULT, g.mode(exits[0].values[1]))];
    let own: SmallVec<[Node; 2]> = landed.into_iter().chain(phis.iter().copied()).collect();
    exits.iter_mut().for_each(|exit| exit.values.extend(phis.iter().map(|&phi| g.input(phi, index))));
    exits.push(Exit { edge: g.new_jump(block), values: own.clone() });
    for (old, new) in own.into_iter().zip(join(g, after, &exits)) {
        redirect(g, old, new, |g, user, _| g.op(user) != Op::Phi || g.block(user) != after);
    }
}
