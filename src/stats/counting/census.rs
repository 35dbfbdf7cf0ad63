//! The census: what one graph holds now. The definitions are those of libFirm's statistics.

use crate::analysis::{AddressMarks, Base, CallProfile, Mark, Pointer};
use crate::ir::ops::MemoryAccess;
use crate::ir::{Analysis, Entity, Graph, Node, Op};
use crate::stats::opcode::{ByOpcode, Opcode};
use crate::stats::report::{BlockReport, Counts, FunctionReport};

/// Loads or Stores, by what their address visibly points into.
#[derive(Default)]
struct ByBase {
    frame: i64,
    global: i64,
    other: i64,
    parameter: i64,
}

impl ByBase {
    fn add(&mut self, g: &Graph, access: Node) {
        let MemoryAccess { pointer, .. } = g.unpack(access);
        match Pointer::of(g, pointer).base {
            Base::Frame(_) => self.frame += 1,
            Base::Global(_) => self.global += 1,
            Base::Parameter => self.parameter += 1,
            _ => self.other += 1,
        }
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        counts.push(&"frame".into(), self.frame);
        counts.push(&"global".into(), self.global);
        counts.push(&"other".into(), self.other);
        counts.push(&"parameter".into(), self.parameter);
        counts
    }
}

/// What is gathered on the way through the blocks.
struct Sweep {
    with_pseudo: bool,
    /// By the index of a Block, the edges that leave it.
    outgoing: Vec<u32>,
    calls: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Census {
    pub alive: ByOpcode<u32>,
    pub calls: CallProfile,
    edges: usize,
    address_nodes: usize,
    address_only_nodes: usize,
    loads: ByBase,
    stores: ByBase,
    blocks: Vec<BlockReport>,
}

impl Census {
    /// Counts the nodes of a graph. One that nobody is editing holds just those that End reaches.
    pub fn take(g: &Graph, with_pseudo: bool) -> Census {
        let mut census = Census::default();
        let mut sweep = Sweep { with_pseudo, outgoing: vec![0; g.id_bound()], calls: Vec::new() };
        let blocks = g.nodes_of(Op::Block);
        census.blocks.reserve_exact(blocks.len());
        for block in blocks {
            let row = census.add_block(g, block, &mut sweep);
            census.blocks.push(row);
        }
        for block in &mut census.blocks {
            block.outgoing = sweep.outgoing[block.id as usize];
        }
        let marks = AddressMarks::compute(g);
        census.address_nodes = marks.count(Mark::Address);
        census.address_only_nodes = marks.count(Mark::AddressOnly);
        census.calls = CallProfile::of(g, &sweep.calls);
        census
    }

    /// Counts a Block and its members, and gives its row without the outgoing edges.
    fn add_block(&mut self, g: &Graph, block: Node, sweep: &mut Sweep) -> BlockReport {
        let mut row = BlockReport { id: block.index() as u32, ..BlockReport::default() };
        *self.alive.entry(Opcode::of(g, block, false)) += 1;
        self.edges += g.inputs(block).len();
        // A predecessor comes from outside even if it lies in this block.
        for &predecessor in g.inputs(block) {
            row.incoming += 1;
            sweep.outgoing[g.block(predecessor).index()] += 1;
        }
        for n in g.members(block) {
            let op = g.op(n);
            let operands = g.inputs(n);
            *self.alive.entry(Opcode::of(g, n, sweep.with_pseudo)) += 1;
            row.nodes += 1;
            match op {
                Op::Load => self.loads.add(g, n),
                Op::Store => self.stores.add(g, n),
                Op::Call => sweep.calls.push(n),
                _ => {}
            }
            self.edges += operands.len();
            for &operand in operands {
                let home = g.block(operand);
                if home == block {
                    row.internal += 1;
                } else if home != operand {
                    // The edge to a Block that End keeps alive is of neither kind.
                    row.incoming += 1;
                    sweep.outgoing[home.index()] += 1;
                }
            }
        }
        row
    }

    /// Fills in all but the opcodes.
    pub fn fill(&self, row: &mut FunctionReport, is_defined: impl Fn(Entity) -> bool) {
        let CallProfile { direct, indirect, recursive, chain_call } = &self.calls;
        let numbers = &mut row.numbers;
        numbers.edges = self.edges as i64;
        numbers.calls = (direct.len() + indirect) as i64;
        numbers.indirect_calls = *indirect as i64;
        numbers.external_calls = direct.iter().filter(|&&callee| !is_defined(callee)).count() as i64;
        numbers.address_nodes = self.address_nodes as i64;
        numbers.address_only_nodes = self.address_only_nodes as i64;
        numbers.loads = self.loads.counts();
        numbers.stores = self.stores.counts();
        row.leaf = numbers.calls == 0;
        row.recursive = *recursive;
        row.chain_call = *chain_call;
        row.blocks.clone_from(&self.blocks);
    }
}
