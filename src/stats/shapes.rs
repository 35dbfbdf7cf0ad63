//! Which shapes are common: expression patterns, DAGs, constants and calls.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use smallvec::SmallVec;
use typed_arena::Arena;

use super::Counts;
use super::counts::{Combine, combined};
use crate::ir::{Graph, Map, Mode, Node, Op, OpFlags, Program};

combined! {
    /// The connected pieces that the computations of each block fall into. Constants, Phis, memory and control
    /// connect nothing.
    Dags {
        /// How many there are.
        count: i64,
        /// Those in which no node is used twice.
        trees: i64,
        /// Their nodes.
        nodes: i64,
        /// The DAGs by their number of nodes.
        by_size: Counts,
        /// The blocks by their number of DAGs.
        per_block: Counts,
    }
}

combined! {
    /// The common shapes of a program.
    Shapes {
        /// The expressions, such as `Add(Mul(Const, _), _)`, by how many nodes are their root. A `_` is a value from
        /// deeper down, from another block, or from a Phi, call or parameter.
        patterns: Counts,
        /// The DAGs.
        dags: Dags,
        /// The integer Consts by the bits that they need, a sign bit included if they are negative.
        constant_bits: Counts,
        /// The Calls by their number of arguments.
        call_arguments: Counts,
    }
}

/// An expression whose parts are shared with all equal ones.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pattern<'a> {
    name: &'a str,
    operands: SmallVec<[&'a str; 3]>,
}

struct Patterns<'a> {
    arena: &'a Arena<u8>,
    /// The text of each pattern, and the number of its roots.
    known: Map<Pattern<'a>, (&'a str, i64)>,
}

/// The node whose value an operand is, if that is a computation of `block`.
fn computation(g: &Graph, operand: Node, block: Node) -> Option<Node> {
    let n = g.producer(operand);
    let computes = g.floats(n) && !g.is_leaf(n) || g.op(n) == Op::Load || g.op(n).is_division();
    (computes && g.mode(operand).is_data() && g.block(n) == block).then_some(n)
}

/// The nodes that patterns and DAGs are made of.
fn is_part(g: &Graph, n: Node) -> bool {
    g.floats(n) && !g.is_leaf(n) || matches!(g.op(n), Op::Load | Op::Store | Op::Div | Op::Mod | Op::DivMod)
}

impl<'a> Patterns<'a> {
    fn entry(&mut self, g: &'a Graph, n: Node, depth: u32) -> &mut (&'a str, i64) {
        let mut operand = |&input: &Node| match computation(g, input, g.block(n)) {
            _ if g.is_leaf(input) => &*g.info(input).name,
            Some(inner) if depth > 1 => self.entry(g, inner, depth - 1).0,
            _ => "_",
        };
        let values = g.inputs(n).iter().filter(|&&input| g.mode(input) != Mode::M);
        let mut pattern = Pattern { name: &g.info(n).name, operands: values.take(8).map(&mut operand).collect() };
        if g.info(n).flags.contains(OpFlags::COMMUTATIVE) {
            pattern.operands.sort_unstable();
        }
        let spell = |pattern: &Pattern<'a>| {
            (&*self.arena.alloc_str(&format!("{}({})", pattern.name, pattern.operands.join(", "))), 0)
        };
        self.known.entry(pattern).or_insert_with_key(spell)
    }
}

impl Shapes {
    /// The deepest patterns that are looked for.
    pub const DEEPEST: u32 = 5;

    /// The shapes of a program as it is now, with patterns of up to `depth` levels.
    pub fn of(program: &Program, depth: u32) -> Shapes {
        let graphs: Vec<&Graph> = program.graphs().map(|g| g.graph()).collect();
        let sum = |mut all: Shapes, part: Shapes| (all.combine(&part, 1), all).1;
        graphs
            .par_chunks(512)
            .map(|graphs| Shapes::of_graphs(graphs, depth.clamp(1, Shapes::DEEPEST)))
            .reduce(Shapes::default, sum)
    }

    fn of_graphs(graphs: &[&Graph], depth: u32) -> Shapes {
        let arena = Arena::new();
        let (mut patterns, mut shapes) = (Patterns { arena: &arena, known: Map::default() }, Shapes::default());
        let [mut bits, mut arguments, mut sizes, mut per_block] = std::array::from_fn(|_| Map::<usize, i64>::default());
        for &g in graphs {
            let (mut pieces, mut inner_uses) = (UnionFind::<usize>::new(g.id_bound()), Vec::new());
            for n in g.nodes() {
                if is_part(g, n) {
                    patterns.entry(g, n, depth).1 += 1;
                    for inner in g.inputs(n).iter().filter_map(|&input| computation(g, input, g.block(n))) {
                        pieces.union(n.index(), inner.index());
                        inner_uses.push(inner);
                    }
                } else if let Some(value) = g.value(n).filter(|value| value.mode().is_int()) {
                    let magnitude = if value.is_negative() { (!value).bits() << 1 | 1 } else { value.bits() };
                    *bits.entry(128 - magnitude.leading_zeros() as usize).or_default() += 1;
                } else if g.op(n) == Op::Call {
                    *arguments.entry(g.args(n).len()).or_default() += 1;
                }
            }
            // For the representative of each DAG, its nodes and whether one is shared.
            let mut dags = vec![(0, false); g.id_bound()];
            inner_uses.sort_unstable();
            inner_uses
                .windows(2)
                .filter(|pair| pair[0] == pair[1])
                .for_each(|pair| dags[pieces.find_mut(pair[0].index())].1 = true);
            g.nodes().filter(|&n| is_part(g, n)).for_each(|n| dags[pieces.find_mut(n.index())].0 += 1);
            for block in g.nodes_of(Op::Block) {
                let mut count = 0;
                for (size, is_shared) in g.members(block).map(|n| dags[n.index()]).filter(|dag| dag.0 > 0) {
                    *sizes.entry(size).or_default() += 1;
                    shapes.dags.trees += i64::from(!is_shared);
                    shapes.dags.nodes += size as i64;
                    count += 1;
                }
                shapes.dags.count += count as i64;
                *per_block.entry(count).or_default() += 1;
            }
        }
        let named =
            |counts: Map<usize, i64>| counts.into_iter().map(|(number, count)| (number.to_string(), count)).collect();
        shapes.patterns = patterns.known.into_values().map(|(text, count)| (text.to_owned(), count)).collect();
        (shapes.constant_bits, shapes.call_arguments) = (named(bits), named(arguments));
        (shapes.dags.by_size, shapes.dags.per_block) = (named(sizes), named(per_block));
        shapes
    }
}
