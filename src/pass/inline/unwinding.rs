//! Inlining at a call that has a landing pad.
//!
//! Each call in the body that may unwind gets an edge to that pad. The body's own pads must stop the unwinder for
//! whatever the outer one would, so they take on its clauses; and where they resume, they jump to just after it.

use smallvec::{SmallVec, smallvec};

use super::exits::{Exit, join};
use crate::ir::{Attr, Edit, Make, Mode, Node, Op, ops, proj};
use crate::transform::{add_predecessor, landing_pad, redirect};

/// The landing pad of the call that is being inlined.
pub(super) struct Pad {
    /// The LandingPad node.
    pub node: Node,
    /// The call's unwind edge, and memory on it.
    edge: Node,
    memory: Node,
    caught: Vec<Caught>,
    /// The Resumes of the body, each with its memory and exception.
    resumes: Vec<Exit>,
}

/// A new unwind edge, and memory on it.
struct Caught {
    edge: Node,
    memory: Node,
}

impl Pad {
    pub fn of(g: &Edit<'_>, call: Node) -> Option<Pad> {
        let edge = g.proj(call, proj::UNWIND)?;
        let (block, _) = g.target(edge)?;
        let node = landing_pad(g, block)?;
        Some(Pad { node, edge, memory: g.memory_output(call)?, caught: Vec::new(), resumes: Vec::new() })
    }

    /// Lets `call` unwind to the pad, goes on in a new block, and gives the memory after the call.
    pub fn catch(&mut self, g: &mut Edit<'_>, call: Node) -> Node {
        let memory = g.new_proj(call, proj::MEMORY, Mode::M);
        let normal = g.new_proj(call, proj::NORMAL, Mode::X);
        let edge = g.new_proj(call, proj::UNWIND, Mode::X);
        self.caught.push(Caught { edge, memory });
        let next = g.new_block(&[normal]);
        g.in_block(next);
        memory
    }

    /// Stands for a Resume with these operands.
    pub fn resume(&mut self, g: &mut Edit<'_>, inputs: &[Node]) {
        let edge = g.new_jump(g.current_block());
        let values = smallvec![inputs[ops::Resume::MEMORY], inputs[ops::Resume::EXCEPTION]];
        self.resumes.push(Exit { edge, values });
    }

    /// Copies a LandingPad of the body, with the clauses of this one after its own.
    pub fn copy_inner(&self, g: &mut Edit<'_>, mut attr: Attr, mut inputs: SmallVec<[Node; 8]>) -> Node {
        let ops::LandingPad { clauses, opaque: outer, .. } = g.unpack(self.node);
        inputs.extend_from_slice(clauses);
        if let Attr::Opaque(inner) = attr {
            attr = Attr::Opaque(inner.with_clauses_of(outer, g.context()));
        }
        g.create(Op::LandingPad, Mode::T, &inputs, attr)
    }

    /// Replaces the call's own unwind edge by those of the body.
    pub fn finish(self, g: &mut Edit<'_>) {
        let Some((block, index)) = g.target(self.edge) else { return };
        // Each new edge brings memory of its own, so the pad needs a Phi.
        if g.memory_input(self.node) == Some(self.memory) {
            let phi = g.new_phi(block, Mode::M, &vec![self.memory; g.inputs(block).len()]);
            g.set_input(self.node, ops::LandingPad::MEMORY, phi);
        }
        for &Caught { edge, memory } in &self.caught {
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
    let [_, exception] = exits[0].values[..] else { return };
    let block = g.block(pad);
    let phis: Vec<Node> = g.phis(block).filter(|&phi| g.mode(phi) != Mode::M).collect();
    // A clause may be a constant expression, which the LandingPad still needs.
    let stays = |n: Node| n == pad || matches!(g.op(n), Op::Phi | Op::Proj) || g.inputs(pad).contains(&n);
    let code: Vec<Node> = g.members(block).filter(|&n| !stays(n)).collect();
    let after = g.new_block(&[]);
    for n in code {
        g.move_to(n, after);
    }

    let mut landed: SmallVec<[Node; 2]> = SmallVec::new();
    landed.push(g.project(pad, proj::MEMORY, Mode::M));
    landed.push(g.project(pad, proj::RESULT, g.mode(exception)));
    landed.extend_from_slice(&phis);
    for exit in &mut exits {
        exit.values.extend(phis.iter().map(|&phi| g.input(phi, index)));
    }
    exits.push(Exit { edge: g.new_jump(block), values: landed.clone() });
    let joined = join(g, after, &exits);
    for (old, new) in landed.into_iter().zip(joined) {
        redirect(g, old, new, |g, user, _| g.op(user) != Op::Phi || g.block(user) != after);
    }
}
