//! Copying a whole function into another, which may have other parameters.

use super::slots::fill_slot;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Edit, Graph, Local, Make, Mode, Node, NodeMap, Op, Slot};

/// Fills `g`, which has no code yet, with a copy of `source`. `arguments` stand for the parameters of that.
pub(super) fn copy(g: &mut Edit<'_>, source: &Graph, arguments: &[Node]) {
    if let Err(rule) = check(g, source, arguments) {
        return g.fail(g.start(), rule);
    }
    let cfg = source.cfg();
    let schedule = source.schedule();
    let mut copier = Copier { source, arguments, copies: NodeMap::new(source), slots: Vec::new() };
    let memory = copier.copy_frame(g);
    for &block in cfg.blocks() {
        let copy = if block == source.start_block() {
            g.start_block()
        } else if block == source.end_block() {
            g.end_block()
        } else {
            g.copy_of(source, block, &[])
        };
        copier.copies[block] = Some(copy);
        for &n in schedule.of(block) {
            copier.copies[n] = copier.copy_node(g.in_block(copy), n, memory);
        }
    }
    for &block in cfg.blocks() {
        copier.copy_edges(g, &cfg, block);
    }
    for kept in source.kept_alive().iter().filter_map(|&kept| copier.copies[kept]) {
        g.keep_alive(kept);
    }
}

fn check(g: &Graph, source: &Graph, arguments: &[Node]) -> Result<(), &'static str> {
    let modes = source.signature().params.iter().map(|param| param.mode);
    if g.terminator(g.start_block()).is_some() {
        Err("a function is copied into one that has no code yet")
    } else if !arguments.iter().map(|&argument| g.mode(argument)).eq(modes) {
        Err("a copied function gets an argument of the right mode for each of its parameters")
    } else if source.unmodelled().is_some() {
        Err("a function that is only carried is not copied")
    } else if source.cfg().body().any(|block| source.label(block).is_some()) {
        Err("a copied function has no block whose address is taken")
    } else {
        Ok(())
    }
}

struct Copier<'c> {
    source: &'c Graph,
    arguments: &'c [Node],
    copies: NodeMap<Option<Node>>,
    /// The copy of each slot.
    slots: Vec<Slot>,
}

impl Copier<'_> {
    /// Copies the slots, fills those that hold an argument on entry, and gives the memory after that.
    fn copy_frame(&mut self, g: &mut Edit<'_>) -> Node {
        let start = g.start_block();
        let mut memory = g.in_block(start).initial_memory();
        for original in self.source.slots() {
            let local = self.source.local(original);
            let slot = g.add_slot(Local { parameter: None, ..local });
            self.slots.push(slot);
            if let Some(index) = local.parameter
                && let Some(param) = self.source.signature().params.get(index as usize)
            {
                memory = fill_slot(g, memory, slot, self.arguments[index as usize], param.by_value);
            }
        }
        memory
    }

    /// What stands for a member of a block, if anything does. A Phi gets its operands later.
    fn copy_node(&self, g: &mut Edit<'_>, n: Node, initial_memory: Node) -> Option<Node> {
        let source = self.source;
        if let Some(index) = source.parameter(n) {
            return Some(self.arguments[index as usize]);
        }
        if let Some(slot) = source.slot(n) {
            return Some(g.slot_address(self.slots[slot.index()]));
        }
        match source.op(n) {
            Op::End => None,
            Op::Start => Some(g.start()),
            Op::Phi => Some(g.copy_of(source, n, &[])),
            Op::Proj if source.producer(n) == source.start() && source.mode(n) == Mode::M => Some(initial_memory),
            _ if source.is_leaf(n) => Some(g.leaf(source.op(n), source.mode(n), source.attr(n))),
            _ => {
                let inputs: Option<Vec<Node>> = source.inputs(n).iter().map(|&input| self.copies[input]).collect();
                Some(g.copy_of(source, n, &inputs?))
            }
        }
    }

    /// Gives the copies of a block and of its Phis their operands on the edges that can be taken.
    fn copy_edges(&self, g: &mut Edit<'_>, cfg: &Cfg, block: Node) {
        let source = self.source;
        for index in 0..source.inputs(block).len() {
            if !source.predecessor(block, index).is_some_and(|from| cfg.is_reachable(from)) {
                continue;
            }
            for join in source.phis(block).chain([block]) {
                if let (Some(copy), Some(operand)) = (self.copies[join], self.copies[source.input(join, index)]) {
                    g.push_input(copy, operand);
                }
            }
        }
    }
}
