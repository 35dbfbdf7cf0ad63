//! The census: what one graph holds now. The definitions are those of libFirm's statistics.

use super::counts::add;
use super::opcode::{self, Names};
use super::{BlockReport, FunctionReport};
use crate::analysis::{AddressMarks, Base, CallProfile, Mark, Pointer};
use crate::ir::{Analysis, Entity, Graph, Node, NodeMap, Op, push_if};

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

/// The nodes and edges of each block.
fn blocks(g: &Graph, nodes: &[Node]) -> Vec<BlockReport> {
    let (blocks, mut rows) = (g.nodes_of(Op::Block), NodeMap::<u32>::new(g));
    blocks.iter().zip(0..).for_each(|(&block, row)| rows[block] = row);
    // By row: the nodes, the Block included, and their operands; the uses of them from outside and from inside.
    let (mut sizes, mut uses) = (vec![[0u32; 2]; blocks.len()], vec![[0u32; 2]; blocks.len()]);
    for &n in nodes {
        rows[n] = rows[g.block(n)];
        add(&mut sizes[rows[n] as usize], [1, g.inputs(n).len() as u32]);
    }
    // A Block's predecessor comes from outside even if it lies in that block, so as a user a Block is in no row.
    blocks.iter().for_each(|&block| rows[block] = u32::MAX);
    for (user, input) in g.all_uses() {
        if let Some(uses) = uses.get_mut(rows[input] as usize) {
            uses[usize::from(rows[user] == rows[input])] += 1;
        }
    }
    // The edge to a Block that End keeps alive is of neither kind.
    for _ in g.inputs(g.end()).iter().filter(|&&kept| g.op(kept) == Op::Block) {
        sizes[rows[g.end()] as usize][1] -= 1;
    }
    let report = |((block, [nodes, operands]), [outgoing, internal]): ((Node, [u32; 2]), [u32; 2])| {
        let (id, nodes, incoming) = (block.index() as u32, nodes - 1, operands - internal);
        BlockReport { id, nodes, internal, incoming, outgoing, executed: 0 }
    };
    blocks.into_iter().zip(sizes).zip(uses).map(report).collect()
}

impl Census {
    pub fn take(g: &Graph, pseudo: bool) -> Census {
        g.prefetch();
        // A graph that nobody is editing holds just the nodes that End reaches.
        let (nodes, marks, mut census) = (g.nodes_where(|_, _| true), AddressMarks::compute(g), Census::default());
        census.marked = [Mark::Address, Mark::AddressOnly].map(|mark| marks.count(mark) as i64);
        census.blocks = blocks(g, &nodes);
        let mut effects = Vec::with_capacity(nodes.len());
        for n in nodes {
            *opcode::entry(&mut census.alive, opcode::of(g, n, pseudo)) += 1;
            census.edges += g.inputs(n).len() as i64;
            push_if(&mut effects, n, matches!(g.op(n), Op::Load | Op::Store | Op::Call));
        }
        for n in effects.extract_if(.., |n| g.op(*n) != Op::Call) {
            let base = match Pointer::of(g, g.input(n, 1)).base {
                Base::Frame(_) => 0,
                Base::Global(_) => 1,
                Base::Other => 2,
                Base::Parameter => 3,
            };
            census.accesses[usize::from(g.op(n) == Op::Store)][base] += 1;
        }
        Census { calls: CallProfile::of(g, &effects), ..census }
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
