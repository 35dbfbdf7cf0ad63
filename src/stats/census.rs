//! The census: what one graph holds now. The definitions are those of libFirm's statistics.

use super::opcode::{self, Names};
use super::{BlockReport, FunctionReport};
use crate::analysis::{AddressMarks, Base, CallProfile, Mark, Pointer};
use crate::ir::{Analysis, Entity, Graph, Node, NodeMap, Op};

const BASES: [&str; 4] = ["frame", "global", "other", "parameter"];

#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    /// By opcode.
    pub alive: Vec<i64>,
    pub calls: CallProfile,
    edges: i64,
    /// Purple and light blue.
    marked: [i64; 2],
    /// Loads and stores, by base.
    accesses: [[i64; 4]; 2],
    blocks: Vec<BlockReport>,
}

impl Census {
    pub fn take(g: &Graph, pseudo: bool) -> Census {
        // A graph that nobody is editing holds just the nodes that End reaches.
        let marks = AddressMarks::compute(g);
        let (mut census, mut calls, mut rows) = (Census::default(), Vec::new(), NodeMap::<u32>::new(g));
        for block in g.nodes_of(Op::Block) {
            rows[block] = census.blocks.len() as u32;
            census.blocks.push(BlockReport { id: block.index() as u32, ..BlockReport::default() });
        }
        for n in g.nodes() {
            *opcode::entry(&mut census.alive, opcode::of(g, n, pseudo)) += 1;
            census.count_edges(g, n, &rows);
            if let Some(mark) = marks.of(n) {
                census.marked[usize::from(mark == Mark::AddressOnly)] += 1;
            }
            match g.op(n) {
                Op::Call => calls.push(n),
                op @ (Op::Load | Op::Store) => {
                    let base = match Pointer::of(g, g.input(n, 1)).base {
                        Base::Frame(_) => 0,
                        Base::Global(_) => 1,
                        Base::Other => 2,
                        Base::Parameter => 3,
                    };
                    census.accesses[usize::from(op == Op::Store)][base] += 1;
                }
                _ => {}
            }
        }
        Census { calls: CallProfile::of(g, &calls), ..census }
    }

    #[inline]
    fn count_edges(&mut self, g: &Graph, n: Node, rows: &NodeMap<u32>) {
        let block = g.block(n);
        let (row, is_block, mut internal, mut incoming) = (rows[block] as usize, block == n, 0, 0);
        for &input in g.inputs(n) {
            match g.block(input) {
                // A Block that End keeps alive.
                source if source == input => {}
                source if source == block && !is_block => internal += 1,
                source => {
                    incoming += 1;
                    self.blocks[rows[source] as usize].outgoing += 1;
                }
            }
        }
        let row = &mut self.blocks[row];
        (row.nodes, row.internal, row.incoming) =
            (row.nodes + u32::from(!is_block), row.internal + internal, row.incoming + incoming);
        self.edges += g.inputs(n).len() as i64;
    }

    pub fn fill(self, row: &mut FunctionReport, names: &Names, is_defined: impl Fn(Entity) -> bool) {
        let (numbers, calls) = (&mut row.numbers, &self.calls);
        numbers.alive = names.counts(&self.alive, |&count| count);
        numbers.edges = self.edges;
        numbers.calls = (calls.direct.len() + calls.indirect) as i64;
        numbers.indirect_calls = calls.indirect as i64;
        numbers.external_calls = calls.direct.iter().filter(|&&callee| !is_defined(callee)).count() as i64;
        [numbers.address_nodes, numbers.address_only_nodes] = self.marked;
        [numbers.loads, numbers.stores] = self.accesses.map(|counts| BASES.into_iter().zip(counts).collect());
        (row.leaf, row.recursive, row.chain_call) = (numbers.calls == 0, calls.recursive, calls.chain_call);
        row.blocks = self.blocks;
    }
}
