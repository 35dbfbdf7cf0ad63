//! How much of a callee the arguments of one call would fold away.

use smallvec::SmallVec;

use crate::analysis::dataflow::fold;
use crate::analysis::{Analyses, Base, Pointer, is_constant_step, weight};
use crate::ir::{Graph, Map, Node, NodeSet, Op, OpFlags, Set, Value, ops, proj};

/// The part of the size of `callee` that goes away if it is inlined at `call` of `caller`.
///
/// That is what constant arguments fold, the code behind the branches that they decide, and the accesses of the
/// caller's locals, which may become values.
pub(super) fn savings(caller: &Graph, call: Node, callee: &Graph) -> usize {
    let mut folding = Folding { callee, values: Map::default(), dead_edges: Set::default(), gone: Vec::new() };
    for (parameter, index) in callee.parameters() {
        let argument = caller.arg(call, index);
        if let Some(value) = caller.value(argument) {
            folding.spread(parameter, value);
        } else if points_to_local(caller, argument) {
            folding.note_accesses(parameter);
        }
    }
    folding.total()
}

pub(super) fn points_to_local(g: &Graph, n: Node) -> bool {
    g.mode(n).is_pointer() && matches!(Pointer::of(g, n).base, Base::Frame(_))
}

/// What the arguments of one call do to a callee. It takes time only for the nodes that they reach.
struct Folding<'f> {
    callee: &'f Graph,
    values: Map<Node, Value>,
    dead_edges: Set<Node>,
    gone: Vec<Node>,
}

impl Folding<'_> {
    /// Notes that `first` has this value, and folds what follows from that.
    fn spread(&mut self, first: Node, value: Value) {
        let g = self.callee;
        self.values.insert(first, value);
        let mut pending: SmallVec<[(Node, Value); 8]> = SmallVec::from_slice(&[(first, value)]);
        while let Some((n, value)) = pending.pop() {
            for user in g.users(n) {
                if g.is(user, OpFlags::BRANCH) {
                    self.decide(user, value);
                } else if !self.values.contains_key(&user)
                    && let Some(result) = fold(g, user, |input| g.value(input).or(self.values.get(&input).copied()))
                {
                    self.values.insert(user, result);
                    self.gone.push(user);
                    pending.push((user, result));
                }
            }
        }
    }

    fn decide(&mut self, branch: Node, selector: Value) {
        let g = self.callee;
        let taken = match g.table(branch) {
            Some(table) => table.lookup(selector),
            None if selector.is_zero() => proj::FALSE,
            None => proj::TRUE,
        };
        self.gone.push(branch);
        self.dead_edges.extend(g.users(branch).filter(|&way| g.proj_number(way) != Some(taken)));
    }

    /// Notes the Loads and Stores at constant offsets from a pointer.
    fn note_accesses(&mut self, pointer: Node) {
        let g = self.callee;
        let fields = g.users(pointer).filter(|&user| g.op(user) == Op::Member || is_constant_step(g, user));
        for address in fields.chain([pointer]) {
            for user in g.users(address) {
                if g.parts(user).is_some_and(|access: ops::MemoryAccess| access.pointer == address) {
                    self.gone.push(user);
                }
            }
        }
    }

    fn total(&self) -> usize {
        let g = self.callee;
        let mut total = 0;
        let mut dead_blocks = NodeSet::default();
        if !self.dead_edges.is_empty() {
            let cfg = g.cfg();
            for block in cfg.body().skip(1) {
                // An edge from a later block closes a loop, which does not run unless it is entered.
                let is_taken = |&edge: &Node| {
                    let source = g.block(edge);
                    cfg.number(source) < cfg.number(block)
                        && !dead_blocks.contains(source)
                        && !self.dead_edges.contains(&edge)
                };
                if !g.inputs(block).iter().any(is_taken) {
                    dead_blocks.insert(block);
                    total += g.members(block).map(|n| weight(g, n)).sum::<usize>();
                }
            }
        }
        let elsewhere = self.gone.iter().filter(|&&n| !dead_blocks.contains(g.block(n)));
        total + elsewhere.map(|&n| weight(g, n)).sum::<usize>()
    }
}
