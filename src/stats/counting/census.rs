//! The census: what one graph holds now. The definitions are those of libFirm's statistics.

use crate::analysis::{AddressMarks, Base, CallProfile, Mark, Pointer};
use crate::ir::ops::MemoryAccess;
use crate::ir::{Analysis, Entity, Graph, Node, NodeMap, Op};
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

/// The nodes and edges of each block, while they are being counted.
struct Blocks {
    rows: Vec<BlockReport>,
    /// For each Block, its place in `rows`.
    places: NodeMap<u32>,
}

impl Blocks {
    fn new(g: &Graph) -> Blocks {
        let blocks = g.nodes_of(Op::Block);
        let mut places = NodeMap::new(g);
        let mut rows = Vec::with_capacity(blocks.len());
        for block in blocks {
            places[block] = rows.len() as u32;
            rows.push(BlockReport { id: block.index() as u32, ..BlockReport::default() });
        }
        Blocks { rows, places }
    }

    fn row(&mut self, block: Node) -> &mut BlockReport {
        &mut self.rows[self.places[block] as usize]
    }

    fn add(&mut self, g: &Graph, n: Node, operands: &[Node]) {
        let block = g.block(n);
        let is_member = n != block;
        let mut internal = 0;
        let mut incoming = 0;
        for &operand in operands {
            let home = g.block(operand);
            if home == operand {
                // The edge to a Block that End keeps alive is of neither kind.
                continue;
            }
            // A Block's predecessor comes from outside even if it lies in that block.
            if home == block && is_member {
                internal += 1;
            } else {
                incoming += 1;
                self.row(home).outgoing += 1;
            }
        }
        let row = self.row(block);
        row.nodes += u32::from(is_member);
        row.internal += internal;
        row.incoming += incoming;
    }
}

#[derive(Default)]
pub(super) struct Census {
    pub alive: ByOpcode<i64>,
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
        let mut blocks = Blocks::new(g);
        let mut calls = Vec::new();
        for n in g.nodes() {
            *census.alive.entry(Opcode::of(g, n, with_pseudo)) += 1;
            let operands = g.inputs(n);
            census.edges += operands.len();
            blocks.add(g, n, operands);
            match g.op(n) {
                Op::Load => census.loads.add(g, n),
                Op::Store => census.stores.add(g, n),
                Op::Call => calls.push(n),
                _ => {}
            }
        }
        let marks = AddressMarks::compute(g);
        census.address_nodes = marks.count(Mark::Address);
        census.address_only_nodes = marks.count(Mark::AddressOnly);
        census.calls = CallProfile::of(g, &calls);
        census.blocks = blocks.rows;
        census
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
