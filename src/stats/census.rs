//! The census: what one graph holds now. The definitions are those of libFirm's statistics.

use super::counts::add;
use super::opcode;
use super::{BlockReport, Counts, FunctionReport};
use crate::analysis::{AddressMarks, Base, CallProfile, Mark, Pointer};
use crate::ir::{Analysis, Entity, Graph, Node, NodeMap, Op};

/// In the order of their names.
const BASES: [&str; 4] = ["frame", "global", "other", "parameter"];

#[derive(Default)]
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

/// The nodes and edges of each block. `visit` gets each node, which spares the caller a sweep of its own.
fn blocks(g: &Graph, mut visit: impl FnMut(Node)) -> Vec<BlockReport> {
    let (blocks, mut rows) = (g.nodes_of(Op::Block), NodeMap::<u32>::new(g));
    blocks.iter().zip(1..).for_each(|(&block, row)| rows[block] = row);
    // By row: the nodes, the Block included, and their operands; the uses of them from outside and from inside.
    let (mut sizes, mut uses) = (vec![[0u32; 2]; blocks.len() + 1], vec![[0u32; 2]; blocks.len() + 1]);
    for n in g.nodes_where(|_, _| true) {
        visit(n);
        let row = rows[g.block(n)];
        rows[n] = row;
        add(&mut sizes[row as usize], [1, g.inputs(n).len() as u32]);
    }
    // A Block's predecessor comes from outside even if it lies in that block, so here a Block is in no row.
    blocks.iter().for_each(|&block| rows[block] = 0);
    for (user, input) in g.all_uses() {
        uses[rows[input] as usize][usize::from(rows[user] == rows[input])] += 1;
    }
    // The edge to a Block that End keeps alive is of neither kind.
    for _ in g.inputs(g.end()).iter().filter(|&&kept| g.op(kept) == Op::Block) {
        sizes[rows[g.end()] as usize][1] -= 1;
    }
    let report = |(block, (&[nodes, operands], &[outgoing, internal])): (&Node, (&[u32; 2], &[u32; 2]))| {
        let (id, nodes, incoming) = (block.index() as u32, nodes - 1, operands - internal);
        BlockReport { id, nodes, internal, incoming, outgoing, executed: 0 }
    };
    blocks.iter().zip(sizes.iter().zip(&uses).skip(1)).map(report).collect()
}

impl Census {
    pub fn take(g: &Graph, pseudo: bool) -> Census {
        // A graph that nobody is editing holds just the nodes that End reaches.
        let (marks, mut alive, mut edges) = (AddressMarks::compute(g), opcode::table(g.context()), 0);
        let blocks = blocks(g, |n| {
            alive[opcode::of(g, n, false)] += 1;
            edges += g.inputs(n).len() as i64;
        });
        if pseudo {
            opcode::relabel(g, &mut alive);
        }
        let marked = [Mark::Address, Mark::AddressOnly].map(|mark| marks.count(mark) as i64);
        let mut census = Census { alive, edges, marked, blocks, ..Census::default() };
        let mut effects = g.nodes_where(|op, _| matches!(op, Op::Load | Op::Store | Op::Call));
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

    /// Fills in all but the opcodes.
    pub fn fill(&self, row: &mut FunctionReport, is_defined: impl Fn(Entity) -> bool) {
        let (numbers, calls) = (&mut row.numbers, &self.calls);
        numbers.edges = self.edges;
        numbers.calls = (calls.direct.len() + calls.indirect) as i64;
        numbers.indirect_calls = calls.indirect as i64;
        numbers.external_calls = calls.direct.iter().filter(|&&callee| !is_defined(callee)).count() as i64;
        [numbers.address_nodes, numbers.address_only_nodes] = self.marked;
        [numbers.loads, numbers.stores] = self.accesses.map(|counts| {
            Counts::from_sorted(
                BASES
                    .into_iter()
                    .zip(counts)
                    .filter(|row| row.1 != 0)
                    .map(|(base, count)| (base.into(), count))
                    .collect(),
            )
        });
        row.blocks.clone_from(&self.blocks);
        (row.leaf, row.recursive, row.chain_call) = (numbers.calls == 0, calls.recursive, calls.chain_call);
    }
}
