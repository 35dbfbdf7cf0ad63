//! Copying a callee's body into its caller.

use smallvec::SmallVec;

use super::exits::Exit;
use super::frame::Frame;
use super::unwinding::Pad;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{CallFlags, Edit, Graph, InlinedPositions, Layout, Make, Mode, Node, NodeMap, Op, Original, Slot, ops};
use crate::transform::fill_slot;

type Operands = SmallVec<[Node; 8]>;

/// A copy of a body that is entered, but that leads nowhere yet.
pub(super) struct Body {
    pub frame: Frame,
    /// The landing pad of the call, if it has one.
    pub pad: Option<Pad>,
    /// A call in the body has got an edge to that pad.
    pub unwinds_to_pad: bool,
    pub returns: Vec<Exit>,
    pub calls: Vec<CopiedCall>,
}

/// A call that has come with a body.
#[derive(Clone, Copy)]
pub(super) struct CopiedCall {
    pub original: Node,
    pub copy: Node,
}

/// Where the copy goes.
pub(super) struct Site {
    pub call: Node,
    /// The block for what lies in the callee's start block.
    pub entry: Node,
    pub pad: Option<Pad>,
    /// The body is one block, and the caller goes on in that. Its Return then needs no edge.
    pub is_straight: bool,
}

pub(super) fn copy_body(g: &mut Edit<'_>, callee: &Graph, site: Site) -> Body {
    let cfg = callee.cfg();
    let frame = Frame::copy(g, callee);
    let mut copier = Copier {
        callee,
        cfg: &cfg,
        is_straight: site.is_straight,
        copies: NodeMap::new(callee),
        positions: InlinedPositions::at(g.position(site.call)),
        unfinished: Vec::new(),
        body: Body { frame, pad: site.pad, unwinds_to_pad: false, returns: Vec::new(), calls: Vec::new() },
    };
    copier.enter(g.in_block(site.entry), site.call);
    copier.copy_blocks(g, site.entry);
    copier.finish(g);
    copier.body
}

struct Copier<'c> {
    callee: &'c Graph,
    cfg: &'c Cfg,
    is_straight: bool,
    copies: NodeMap<Option<Node>>,
    positions: InlinedPositions,
    /// The callee's Blocks and Phis whose copies wait for operands from further on.
    unfinished: Vec<Node>,
    body: Body,
}

/// An argument that goes into a slot: a scalar itself, or with a layout the object that it points to.
struct Spill {
    slot: Slot,
    argument: Node,
    object: Option<Layout>,
}

impl Copier<'_> {
    /// Does what entering the callee would, and gives what its Start yields a counterpart.
    fn enter(&mut self, g: &mut Edit<'_>, call: Node) {
        let callee = self.callee;
        let ops::Call { memory, arguments, .. } = g.unpack(call);
        let mut arguments = Operands::from(arguments);
        let mut spills = self.parameter_slots(&arguments);
        for (index, param) in callee.signature().params.iter().enumerate() {
            let Some(layout) = param.by_value else { continue };
            if callee.parameters().any(|(_, used)| used == index) {
                let slot = self.body.frame.add_object(g, layout);
                // Only the callee's copy is promised to be aligned.
                spills.push(Spill { slot, argument: arguments[index], object: Some(Layout { align: 1, ..layout }) });
                arguments[index] = g.slot_address(slot);
            }
        }
        for (n, index) in callee.parameters() {
            self.copies[n] = Some(arguments[index]);
        }

        let mut memory = self.body.frame.enter(g, memory);
        for Spill { slot, argument, object } in spills {
            memory = fill_slot(g, memory, slot, argument, object);
        }
        for n in callee.users(callee.start()).filter(|&n| callee.mode(n) == Mode::M) {
            self.copies[n] = Some(memory);
        }
    }

    /// The slots that hold an argument on entry, as libFirm has them.
    fn parameter_slots(&self, arguments: &[Node]) -> Vec<Spill> {
        let mut spills = Vec::new();
        for original in self.callee.slots() {
            if let Some(index) = self.callee.local(original).parameter
                && let Some(param) = self.callee.signature().params.get(index as usize)
                && let Some(slot) = self.body.frame.slot(original)
            {
                spills.push(Spill { slot, argument: arguments[index as usize], object: param.by_value });
            }
        }
        spills
    }

    /// Copies the blocks that can run, in an order in which only Blocks and Phis come before their operands.
    fn copy_blocks(&mut self, g: &mut Edit<'_>, entry: Node) {
        let schedule = self.callee.schedule();
        for block in self.cfg.body() {
            let copy = if block == self.callee.start_block() { entry } else { self.copy_join(g, block) };
            self.copies[block] = Some(copy);
            g.in_block(copy);
            for &n in schedule.of(block) {
                if self.copies[n].is_none() {
                    self.copies[n] = self.copy_node(g, n);
                }
            }
        }
    }

    /// Closes the loops, and keeps alive what the callee does.
    fn finish(&self, g: &mut Edit<'_>) {
        for &n in &self.unfinished {
            let Some(copy) = self.copies[n] else { continue };
            for input in self.live_inputs(n).flatten() {
                g.push_input(copy, input);
            }
        }
        for copy in self.callee.kept_alive().iter().filter_map(|&kept| self.copies[kept]) {
            g.keep_alive(copy);
        }
    }

    /// The copies, as far as they exist, of the operands of a Block or Phi on the edges that can be taken.
    fn live_inputs(&self, n: Node) -> impl Iterator<Item = Option<Node>> + '_ {
        let block = self.callee.block(n);
        let is_taken = move |index| self.callee.predecessor(block, index).is_some_and(|it| self.cfg.is_reachable(it));
        let inputs = self.callee.inputs(n).iter().enumerate();
        inputs.filter(move |&(index, _)| is_taken(index)).map(|(_, &input)| self.copies[input])
    }

    /// Copies a Block or a Phi.
    fn copy_join(&mut self, g: &mut Edit<'_>, n: Node) -> Node {
        let mut inputs = Operands::new();
        let mut is_complete = true;
        for copy in self.live_inputs(n) {
            match copy {
                Some(copy) => inputs.push(copy),
                None => is_complete = false,
            }
        }
        if !is_complete {
            inputs.clear();
            self.unfinished.push(n);
        }
        self.copy_with(g, n, &inputs)
    }

    /// Copies a node with other operands, and adds the call to its source position.
    fn copy_with(&mut self, g: &mut Edit<'_>, n: Node, inputs: &[Node]) -> Node {
        let position = self.positions.of(g.context(), self.callee.position(n));
        g.copy_to_position(self.callee, n, inputs, position)
    }

    /// What stands for a member of a block in the caller, if anything does.
    fn copy_node(&mut self, g: &mut Edit<'_>, n: Node) -> Option<Node> {
        let callee = self.callee;
        let op = callee.op(n);
        match op {
            Op::Start => return None,
            Op::Proj => {
                // Only Start's Projs have an operand without a copy.
                let tuple = self.copies[callee.unpack::<ops::Proj>(n).tuple]?;
                return Some(self.copy_with(g, n, &[tuple]));
            }
            Op::Phi => return Some(self.copy_join(g, n)),
            Op::Member if let Some(slot) = callee.slot(n) => return Some(g.slot_address(self.body.frame.slot(slot)?)),
            _ if callee.is_leaf(n) => return Some(g.leaf(op, callee.mode(n), callee.attr(n))),
            _ => {}
        }
        let mut inputs = Operands::new();
        for &input in callee.inputs(n) {
            inputs.push(self.copies[input]?);
        }
        match (op, &self.body.pad) {
            (Op::Return, _) => {
                self.copy_return(g, &inputs);
                None
            }
            (Op::Resume, _) => self.copy_resume(g, n, inputs),
            (Op::Call, _) => Some(self.copy_call(g, n, &inputs)),
            (Op::LandingPad, Some(pad)) => {
                let copy = pad.copy_inner(g, callee.attr(n), inputs);
                g.note_copy(copy, Original { function: callee.entity(), node: n });
                Some(copy)
            }
            _ => Some(self.copy_with(g, n, &inputs)),
        }
    }

    fn copy_return(&mut self, g: &mut Edit<'_>, inputs: &[Node]) {
        let block = g.current_block();
        let edge = if self.is_straight { block } else { g.new_jump(block) };
        self.body.returns.push(Exit { edge, values: inputs.into() });
    }

    fn copy_resume(&mut self, g: &mut Edit<'_>, n: Node, mut inputs: Operands) -> Option<Node> {
        inputs[ops::Resume::MEMORY] = self.body.frame.leave(g, inputs[ops::Resume::MEMORY]);
        if let Some(pad) = &mut self.body.pad {
            pad.resume(g, &inputs);
            return None;
        }
        let copy = self.copy_with(g, n, &inputs);
        g.push_input(g.end_block(), copy);
        Some(copy)
    }

    fn copy_call(&mut self, g: &mut Edit<'_>, n: Node, inputs: &[Node]) -> Node {
        let copy = self.copy_with(g, n, inputs);
        self.body.calls.push(CopiedCall { original: n, copy });
        let Some(pad) = &mut self.body.pad else { return copy };
        if !self.callee.has_control_projs(n) && !g.view().call_flags(copy).contains(CallFlags::NO_UNWIND) {
            let memory = pad.catch(g, copy);
            self.body.unwinds_to_pad = true;
            if let Some(original) = self.callee.memory_output(n) {
                self.copies[original] = Some(memory);
            }
        }
        copy
    }
}
