//! Replacing a Call by a copy of its callee's body.

use smallvec::SmallVec;

use super::unwinding::Pad;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Attr, CallFlags, Edit, Graph, Local, Make, Mode, Node, NodeMap, Op, Slot, proj};
use crate::transform::{fill_slot, slot_for, split_start_block, take_label};

/// A way out of the copied body: the edge, and the operands of the Return or Resume that it stands for.
pub(super) struct Exit {
    pub edge: Node,
    pub values: SmallVec<[Node; 2]>,
}

/// Makes the exits the predecessors of `block`, which has none, and gives their values there.
pub(super) fn join(g: &mut Edit<'_>, block: Node, exits: &[Exit]) -> SmallVec<[Node; 2]> {
    exits.iter().for_each(|exit| g.push_input(block, exit.edge));
    let merged = |index: usize| {
        let values: SmallVec<[Node; 8]> = exits.iter().map(|exit| exit.values[index]).collect();
        if values.iter().all(|&value| value == values[0]) {
            values[0]
        } else {
            g.new_phi(block, g.mode(values[0]), &values)
        }
    };
    (0..exits.first().map_or(0, |exit| exit.values.len())).map(merged).collect()
}

/// Inlines `callee` at `call`, to which there must be no [`obstacle`](super::obstacle). It returns the copies of the
/// callee's indirect calls, which an argument may have made direct.
pub fn splice(g: &mut Edit<'_>, call: Node, callee: &Graph) -> Vec<Node> {
    let (cfg, pad) = (callee.cfg(), Pad::of(g, call));
    // A body of one block goes into that of the call.
    let is_straight = cfg.blocks().len() == 2 && pad.is_none();
    let halves = (!is_straight && pad.is_none()).then(|| g.phase("substitute", |g| split_before(g, call)));
    let (entry, rest) = halves.map_or((g.block(call), None), |(upper, lower)| (upper, Some(lower)));
    let mut copier = Copier {
        callee,
        cfg: &cfg,
        copies: NodeMap::new(callee),
        slots: vec![None; callee.slots().len()],
        pad,
        is_straight,
        returns: Vec::new(),
        unfinished: Vec::new(),
        indirect: Vec::new(),
    };
    g.phase("copy", |g| copier.copy(g, call, entry));
    g.phase("substitute", |g| {
        let mut values = match (rest, copier.pad.take()) {
            (Some(rest), _) => join(g.in_block(rest), rest, &copier.returns),
            (None, Some(pad)) => {
                let rest = g.new_block(&[]);
                let (values, jump) = (join(g, rest, &copier.returns), g.new_jump(rest));
                g.replace_proj(call, proj::NORMAL, jump);
                pad.finish(g);
                g.in_block(rest);
                values
            }
            (None, None) => std::mem::take(&mut copier.returns[0].values),
        };
        for (result, index) in callee.signature().results.iter().zip(1..) {
            if let Some(layout) = result.by_value {
                let slot = slot_for(g, layout);
                values[0] = fill_slot(g, values[0], slot, values[index], Some(layout));
                values[index] = g.slot_address(slot);
            }
        }
        while let Some(results) = g.proj(call, proj::RESULT).filter(|_| g.fault().is_none()) {
            values[1..].iter().zip(0..).for_each(|(&value, index)| g.replace_proj(results, index, value));
            g.drop_node(results);
        }
        g.replace_proj(call, proj::MEMORY, values[0]);
        // libFirm keeps the calls alive that might not return.
        crate::transform::redirect(g, call, values[0], |g, user, _| g.op(user) == Op::End);
        g.drop_node(call);
    });
    copier.indirect
}

/// Splits the block of `call`. A new upper half gets the predecessors, the Phis and what the call needs; the old block
/// keeps the rest, so that a block with many calls is gone through only once.
fn split_before(g: &mut Edit<'_>, call: Node) -> (Node, Node) {
    let lower = if g.block(call) == g.start_block() { split_start_block(g) } else { g.block(call) };
    let (edges, label) = (SmallVec::<[Node; 8]>::from(g.inputs(lower)), take_label(g, lower));
    let upper = g.create(Op::Block, Mode::BB, &edges, label);
    (0..edges.len()).rev().for_each(|index| g.swap_remove_input(lower, index));
    // A loop stays alive through its header.
    crate::transform::redirect(g, lower, upper, |_, _, _| true);
    while let Some(phi) = { g.phis(lower).next() } {
        g.move_to(phi, upper);
    }
    // Operands move before their users, so that the members of the new block are in order.
    let mut stack: SmallVec<[(Node, usize); 16]> = smallvec::smallvec![(call, 0)];
    while let Some((n, next)) = stack.last_mut() {
        *next += 1;
        match g.inputs(*n).get(*next - 1) {
            Some(&input) if g.block(input) == lower => stack.push((g.producer(input), 0)),
            Some(_) => {}
            None => stack.pop().into_iter().filter(|done| done.0 != call).for_each(|done| g.move_to(done.0, upper)),
        }
    }
    (upper, lower)
}

struct Copier<'c> {
    callee: &'c Graph,
    cfg: &'c Cfg,
    copies: NodeMap<Option<Node>>,
    slots: Vec<Option<Slot>>,
    /// The landing pad of the call, if it has one.
    pad: Option<Pad>,
    is_straight: bool,
    returns: Vec<Exit>,
    /// The callee's Blocks and Phis whose copies wait for operands from further on.
    unfinished: Vec<(Node, Node)>,
    indirect: Vec<Node>,
}

impl Copier<'_> {
    fn copy(&mut self, g: &mut Edit<'_>, call: Node, entry: Node) {
        let (callee, schedule) = (self.callee, self.callee.schedule());
        self.bind_arguments(g.in_block(entry), call);
        for &block in self.cfg.blocks().iter().filter(|&&block| block != callee.end_block()) {
            let copy = if block == callee.start_block() { entry } else { self.copy_join(g, block) };
            self.copies[block] = Some(copy);
            g.in_block(copy);
            for &n in schedule.of(block) {
                if self.copies[n].is_none() {
                    self.copies[n] = self.copy_node(g, n);
                }
            }
        }
        for (n, copy) in std::mem::take(&mut self.unfinished) {
            self.live_inputs(n).flatten().for_each(|input| g.push_input(copy, input));
        }
        callee.inputs(callee.end()).iter().filter_map(|&kept| self.copies[kept]).for_each(|kept| g.keep_alive(kept));
    }

    /// Gives what the callee's Start yields its counterpart, and copies the objects that are passed by value.
    fn bind_arguments(&mut self, g: &mut Edit<'_>, call: Node) {
        let (callee, mut memory) = (self.callee, g.input(call, 0));
        let mut arguments = SmallVec::<[Node; 8]>::from(g.args(call));
        let params = &callee.signature().params;
        for slot in callee.slots() {
            if let Some(index) = callee.local(slot).parameter.map(|index| index as usize).filter(|&i| i < params.len())
            {
                let copy = self.slot(g, slot);
                memory = fill_slot(g, memory, copy, arguments[index], params[index].by_value);
            }
        }
        for n in callee.users(callee.start()).flat_map(|tuple| callee.users(tuple)) {
            let Some(index) = callee.parameter(n).map(|index| index as usize) else { continue };
            if let Some(layout) = params[index].by_value.filter(|_| arguments[index] == g.arg(call, index)) {
                let slot = slot_for(g, layout);
                memory = fill_slot(g, memory, slot, arguments[index], Some(crate::ir::Layout { align: 1, ..layout }));
                arguments[index] = g.slot_address(slot);
            }
            self.copies[n] = Some(arguments[index]);
        }
        for n in callee.users(callee.start()).filter(|&n| callee.mode(n) == Mode::M) {
            self.copies[n] = Some(memory);
        }
    }

    fn slot(&mut self, g: &mut Edit<'_>, slot: Slot) -> Slot {
        *self.slots[slot.index()]
            .get_or_insert_with(|| g.add_slot(Local { parameter: None, ..self.callee.local(slot) }))
    }

    /// The copies, as far as they exist, of the operands of a Block or Phi on the edges that can be taken.
    fn live_inputs(&self, n: Node) -> impl Iterator<Item = Option<Node>> + '_ {
        let is_taken =
            move |index| self.callee.predecessor(self.callee.block(n), index).is_some_and(|b| self.cfg.is_reachable(b));
        self.callee
            .inputs(n)
            .iter()
            .enumerate()
            .filter(move |&(index, _)| is_taken(index))
            .map(|(_, &input)| self.copies[input])
    }

    fn copy_join(&mut self, g: &mut Edit<'_>, n: Node) -> Node {
        let inputs: Option<SmallVec<[Node; 8]>> = self.live_inputs(n).collect();
        let copy = g.create_like(self.callee, n, inputs.as_deref().unwrap_or_default());
        self.unfinished.extend(inputs.is_none().then_some((n, copy)));
        copy
    }

    #[inline]
    fn copy_node(&mut self, g: &mut Edit<'_>, n: Node) -> Option<Node> {
        let (callee, op) = (self.callee, self.callee.op(n));
        match op {
            Op::Phi => return Some(self.copy_join(g, n)),
            Op::Member if let Some(slot) = callee.slot(n) => {
                let slot = self.slot(g, slot);
                return Some(g.slot_address(slot));
            }
            Op::Start => return None,
            _ if callee.is_leaf(n) => return Some(g.leaf(op, callee.mode(n), callee.attr(n))),
            _ => {}
        }
        // Only Start's Projs have operands without a copy.
        let inputs: SmallVec<[Node; 8]> =
            callee.inputs(n).iter().map(|&input| self.copies[input]).collect::<Option<_>>()?;
        match (op, &mut self.pad) {
            (Op::Return, _) => {
                let edge =
                    if self.is_straight { g.current_block() } else { g.create(Op::Jmp, Mode::X, &[], Attr::None) };
                self.returns.push(Exit { edge, values: inputs[..].into() });
                return None;
            }
            (Op::Resume, Some(pad)) => return (pad.resume(g, &inputs), None).1,
            (Op::LandingPad, Some(pad)) => return Some(pad.copy_inner(g, callee.attr(n), inputs)),
            _ => {}
        }
        let copy = g.create_like(callee, n, &inputs);
        if op == Op::Resume {
            g.push_input(g.end_block(), copy);
        } else if op == Op::Call {
            self.indirect.extend(callee.callee(n).is_none().then_some(copy));
            let may_unwind =
                || !callee.has_control_projs(n) && !g.view().call_flags(copy).contains(CallFlags::NO_UNWIND);
            if let Some(pad) = self.pad.as_mut().filter(|_| may_unwind()) {
                let memory = pad.catch(g, copy);
                callee.memory_output(n).into_iter().for_each(|original| self.copies[original] = Some(memory));
            }
        }
        Some(copy)
    }
}
