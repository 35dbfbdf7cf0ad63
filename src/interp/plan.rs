//! A function as lists of steps on registers, so that running it looks little up in the graph.

use std::cell::Cell;
use std::ops::Range;

use super::Memory;
use crate::analysis::Analyses;
use crate::ir::{Attr, Entity, Graph, Map, Mode, Node, NodeMap, Op, Slot, Value, proj};

/// The index of a value in its function's frame.
pub(super) type Register = u32;

pub(super) struct Step {
    pub node: Node,
    pub op: Op,
    pub mode: Mode,
    pub attr: Attr,
    /// The registers of its operands but memory, in [`Plan::operands`].
    pub operands: Range<usize>,
    /// The register of its result. Further results follow it.
    pub result: Register,
}

pub(super) struct Edge {
    /// The number of the Proj, if the edge is one.
    pub number: u32,
    pub label: Option<Entity>,
    pub target: usize,
    /// For each Phi of the target, its register and that of its value.
    pub moves: Vec<(Register, Register)>,
}

pub(super) struct Block {
    pub node: Node,
    pub steps: Range<usize>,
    /// By number.
    pub edges: Vec<Edge>,
    /// Its nodes, with itself.
    pub size: u64,
    pub entered: Cell<u64>,
}

/// The arguments are in the first registers.
pub(super) struct Plan {
    pub blocks: Vec<Block>,
    pub steps: Vec<Step>,
    pub operands: Vec<Register>,
    /// The registers on entry, with the constants in place.
    pub registers: Vec<Value>,
    /// The slots that are used, each with the register of its address.
    pub slots: Vec<(Slot, Register)>,
}

impl Plan {
    pub fn new(g: &Graph, memory: &Memory) -> Plan {
        let (cfg, schedule) = (g.cfg(), g.schedule());
        let registers = g.signature().params.iter().map(|param| Value::zero(param.mode)).collect();
        let mut plan =
            Plan { blocks: Vec::new(), steps: Vec::new(), operands: Vec::new(), registers, slots: Vec::new() };
        let (mut places, mut slots) = (NodeMap::<Register>::new(g), Map::<Slot, Register>::default());
        for &block in cfg.blocks() {
            let first = plan.steps.len();
            for &n in schedule.of(block) {
                places[n] = match g.slot(n) {
                    Some(slot) => *slots.entry(slot).or_insert_with(|| {
                        let register = plan.reserve(1, Value::zero(g.mode(n)));
                        plan.slots.push((slot, register));
                        register
                    }),
                    None => plan.place(g, n, &places, memory),
                };
            }
            let size = schedule.of(block).len() as u64 + 1;
            plan.blocks.push(Block {
                node: block,
                steps: first..plan.steps.len(),
                edges: Vec::new(),
                size,
                entered: Cell::new(0),
            });
        }
        for block in &mut plan.blocks {
            block.edges.extend(cfg.successors(block.node).iter().map(|successor| {
                let values = g.phis(successor.block).filter(|&phi| g.mode(phi) != Mode::M);
                let moves = values.map(|phi| (places[phi], places[g.input(phi, successor.index as usize)])).collect();
                let target = cfg.number(successor.block).unwrap_or(0) as usize;
                Edge {
                    number: g.proj_number(successor.edge).unwrap_or(0),
                    label: g.label(successor.block),
                    target,
                    moves,
                }
            }));
            block.edges.sort_by_key(|edge| edge.number);
        }
        plan
    }

    fn reserve(&mut self, count: usize, value: Value) -> Register {
        self.registers.resize(self.registers.len() + count, value);
        (self.registers.len() - count) as Register
    }

    /// Adds the step for a node, if it needs one, and gives the register of its value.
    fn place(&mut self, g: &Graph, n: Node, places: &NodeMap<Register>, memory: &Memory) -> Register {
        let (op, mode) = (g.op(n), g.mode(n));
        match (op, g.proj_number(n), g.inputs(n)) {
            (_, Some(number), &[tuple]) => match g.op(tuple) {
                Op::Tuple => places[g.input(tuple, number as usize)],
                Op::Start => 0,
                Op::Proj => places[tuple] + number,
                _ => places[tuple] + number.saturating_sub(proj::RESULT) * u32::from(mode.is_data()),
            },
            (Op::Pin | Op::Confirm, _, &[value, ..]) => places[value],
            (Op::Start | Op::End | Op::Sync | Op::Tuple | Op::NoMem | Op::Free, ..) => 0,
            (Op::Address, ..) => {
                self.reserve(1, memory.pointer(g.addressed(n).map_or(0, |entity| memory.address_of(entity))))
            }
            (Op::Phi | Op::Bad | Op::Const | Op::Unknown | Op::Offset | Op::Size | Op::Align, ..) => {
                self.reserve(1, g.evaluate(n, &[]).unwrap_or(Value::zero(mode)))
            }
            (_, _, inputs) => {
                let first = self.operands.len();
                self.operands
                    .extend(inputs.iter().filter(|&&input| g.mode(input) != Mode::M).map(|&input| places[input]));
                let count = match op {
                    Op::Call => g.call_signature(n).map_or(0, |signature| signature.results.len()),
                    Op::DivMod | Op::Builtin => 2,
                    _ => usize::from(!matches!(op, Op::Store | Op::Cond | Op::Jmp)),
                };
                let result = self.reserve(count, Value::zero(Mode::B));
                // A Builtin's result may have another mode than its arguments.
                let mode =
                    if mode == Mode::T { g.proj(n, proj::RESULT).map_or(mode, |result| g.mode(result)) } else { mode };
                self.steps.push(Step {
                    node: n,
                    op,
                    mode,
                    attr: g.attr(n),
                    operands: first..self.operands.len(),
                    result,
                });
                result
            }
        }
    }

    pub fn entered(&self) -> Vec<(Node, u64)> {
        self.blocks.iter().map(|block| (block.node, block.entered.get())).filter(|block| block.1 > 0).collect()
    }
}
