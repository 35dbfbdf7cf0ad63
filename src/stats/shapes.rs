//! Which shapes are common: expression patterns, DAGs, constants and calls.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use smallvec::SmallVec;
use typed_arena::Arena;

use super::report::{Combine, Counts, Dags, Shapes};
use crate::ir::{Graph, Map, Mode, Node, NodeSet, Op, OpFlags, Program, Value};

/// The functions whose patterns share one table.
const PART: usize = 512;

/// The most operands that a pattern shows.
const MOST_OPERANDS: usize = 8;

impl Shapes {
    /// The deepest patterns that are looked for.
    pub const DEEPEST: u32 = 5;

    /// The shapes of a program as it is now, with patterns of up to `depth` levels.
    pub fn of(program: &Program, depth: u32) -> Shapes {
        let depth = depth.clamp(1, Shapes::DEEPEST);
        let graphs: Vec<&Graph> = program.graphs().map(|g| g.graph()).collect();
        let parts = graphs.par_chunks(PART).map(|graphs| shapes_of(graphs, depth));
        parts.reduce(Shapes::default, |mut all, part| {
            all.combine(&part, 1);
            all
        })
    }
}

fn shapes_of(graphs: &[&Graph], depth: u32) -> Shapes {
    let arena = Arena::new();
    let mut patterns = Patterns { arena: &arena, known: Map::default() };
    let mut dags = DagCounter::default();
    let mut constant_bits = Histogram::default();
    let mut call_arguments = Histogram::default();
    for &g in graphs {
        dags.add(g);
        for n in g.nodes() {
            if is_part(g, n) {
                patterns.of(g, n, depth).roots += 1;
            } else if let Some(value) = g.value(n)
                && value.mode().is_int()
            {
                constant_bits.add(bits_needed(value));
            } else if g.op(n) == Op::Call {
                call_arguments.add(g.args(n).len());
            }
        }
    }
    Shapes {
        patterns: patterns.known.into_values().map(|pattern| (pattern.text.to_owned(), pattern.roots)).collect(),
        dags: dags.finish(),
        constant_bits: constant_bits.counts(),
        call_arguments: call_arguments.counts(),
    }
}

/// The bits of an integer, with a sign bit only if it is negative.
fn bits_needed(value: Value) -> usize {
    let magnitude = if value.is_negative() { (!value).bits() << 1 | 1 } else { value.bits() };
    (u128::BITS - magnitude.leading_zeros()) as usize
}

/// Is this one of the nodes that patterns and DAGs are made of?
fn is_part(g: &Graph, n: Node) -> bool {
    g.floats(n) && !g.is_leaf(n) || g.is(n, OpFlags::ACCESS) || g.is(n, OpFlags::DIVISION)
}

/// The node whose value an operand of `user` is, if that is a part in the same block.
fn part_behind(g: &Graph, operand: Node, user: Node) -> Option<Node> {
    let producer = g.producer(operand);
    let is_joined = is_part(g, producer) && g.mode(operand).is_data() && g.block(producer) == g.block(user);
    is_joined.then_some(producer)
}

/// How often each number occurs.
#[derive(Default)]
struct Histogram {
    counts: Map<usize, i64>,
}

impl Histogram {
    fn add(&mut self, number: usize) {
        *self.counts.entry(number).or_default() += 1;
    }

    fn counts(self) -> Counts {
        self.counts.into_iter().map(|(number, count)| (number.to_string(), count)).collect()
    }
}

/// An op and the texts of its operands.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Expression<'a> {
    op: &'a str,
    operands: SmallVec<[&'a str; 3]>,
}

struct Pattern<'a> {
    text: &'a str,
    roots: i64,
}

/// The patterns that were seen. Each is spelt once, and larger ones refer to that text.
struct Patterns<'a> {
    arena: &'a Arena<u8>,
    known: Map<Expression<'a>, Pattern<'a>>,
}

impl<'a> Patterns<'a> {
    /// The pattern of `depth` levels whose root is `n`. The recursion ends after [`Shapes::DEEPEST`] levels.
    fn of(&mut self, g: &'a Graph, n: Node, depth: u32) -> &mut Pattern<'a> {
        let mut operands = SmallVec::new();
        let values = g.inputs(n).iter().filter(|&&input| g.mode(input) != Mode::M);
        for &input in values.take(MOST_OPERANDS) {
            let text: &str = match part_behind(g, input, n) {
                _ if g.is_leaf(input) => &g.info(input).name,
                Some(inner) if depth > 1 => self.of(g, inner, depth - 1).text,
                _ => "_",
            };
            operands.push(text);
        }
        if g.is(n, OpFlags::COMMUTATIVE) {
            operands.sort_unstable();
        }
        let expression = Expression { op: &g.info(n).name, operands };
        self.known.entry(expression).or_insert_with_key(|Expression { op, operands }| {
            let text = self.arena.alloc_str(&format!("{op}({})", operands.join(", ")));
            Pattern { text, roots: 0 }
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Dag {
    nodes: usize,
    has_shared_node: bool,
}

#[derive(Default)]
struct DagCounter {
    totals: Dags,
    by_size: Histogram,
    per_block: Histogram,
}

impl DagCounter {
    fn add(&mut self, g: &Graph) {
        let dags = find_dags(g);
        for block in g.nodes_of(Op::Block) {
            let mut count = 0;
            for dag in g.members(block).map(|n| dags[n.index()]).filter(|dag| dag.nodes > 0) {
                self.by_size.add(dag.nodes);
                self.totals.trees += i64::from(!dag.has_shared_node);
                self.totals.nodes += dag.nodes as i64;
                count += 1;
            }
            self.totals.count += count as i64;
            self.per_block.add(count);
        }
    }

    fn finish(self) -> Dags {
        Dags { by_size: self.by_size.counts(), per_block: self.per_block.counts(), ..self.totals }
    }
}

/// Each DAG, at the index of one of its nodes. At all other indices stands one without nodes.
fn find_dags(g: &Graph) -> Vec<Dag> {
    let parts: Vec<Node> = g.nodes().filter(|&n| is_part(g, n)).collect();
    let mut pieces = UnionFind::<usize>::new(g.id_bound());
    let mut used = NodeSet::new(g);
    let mut used_twice = NodeSet::new(g);
    for &n in &parts {
        for inner in g.inputs(n).iter().filter_map(|&input| part_behind(g, input, n)) {
            pieces.union(n.index(), inner.index());
            if !used.insert(inner) {
                used_twice.insert(inner);
            }
        }
    }
    let mut dags = vec![Dag::default(); g.id_bound()];
    for n in parts {
        let dag = &mut dags[pieces.find_mut(n.index())];
        dag.nodes += 1;
        dag.has_shared_node |= used_twice.contains(n);
    }
    dags
}
