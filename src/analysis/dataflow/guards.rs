//! The tests that control has passed on its way to a place.
//!
//! There is no table. The tests of a value are among its users, and one of them holds where its way dominates.

use super::conditions::{Bound, Condition, Conditions, can_refine};
use crate::analysis::Dominators;
use crate::ir::{Comparison, Graph, Mode, Node, Op, SwitchTable, Value, ops, proj};

/// The most users of a value that are searched for tests.
const MOST_USERS: usize = 16;
/// The most Nots, Ands and Ors between a test and its branch.
const MOST_CONNECTIVES: u32 = 2;
/// A way into a block with more edges tells nothing.
const MOST_EDGES: usize = 8;
/// A Switch with more cases tells nothing.
const MOST_CASES: usize = 256;
/// The default of a Switch tells that its selector is none of the first so many cases.
const MOST_EXCLUDED: usize = 8;

/// Where a question about a value is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// Anywhere in a block.
    In(Node),
    /// At the end of a block, when all its nodes have run.
    EndOf(Node),
    /// On a control edge.
    Along(Node),
    /// In a block that was entered by one of its edges. Each of its Phis then is the operand for that edge.
    Entered {
        /// The block.
        block: Node,
        /// The place of the edge among its predecessors.
        index: usize,
    },
}

impl Site {
    /// Where operand `index` of `user` is needed.
    pub fn of_use(g: &Graph, user: Node, index: usize) -> Site {
        if g.op(user) == Op::Phi { Site::Along(g.input(g.block(user), index)) } else { Site::In(g.block(user)) }
    }

    /// The block in which the site lies. An edge lies in the block that it leaves.
    pub fn block(self, g: &Graph) -> Node {
        match self {
            Site::In(block) | Site::EndOf(block) | Site::Entered { block, .. } => block,
            Site::Along(edge) => g.block(edge),
        }
    }

    /// The same question about `n`, asked before an [`Entered`](Site::Entered) block unless that computes `n`.
    #[inline]
    pub(super) fn step_out(self, g: &Graph, n: Node) -> (Node, Site) {
        let Site::Entered { block, index } = self else { return (n, self) };
        let before = Site::Along(g.input(block, index));
        if g.block(n) != block {
            (n, before)
        } else if g.op(n) == Op::Phi {
            (g.input(n, index), before)
        } else {
            (n, self)
        }
    }
}

/// The tests that hold at one site.
#[derive(Clone, Copy)]
pub(super) struct Guards<'a> {
    pub g: &'a Graph,
    pub dom: &'a Dominators,
    pub site: Site,
}

impl Guards<'_> {
    /// What they say about a value.
    pub fn on(self, value: Node) -> Conditions {
        let g = self.g;
        let mut conditions = Conditions::new();
        if g.mode(value) == Mode::B {
            if let Some(holds) = self.outcome(value) {
                conditions.push(Condition { value, comparison: Comparison::EQ, bound: Bound::Constant(holds.into()) });
            }
            return conditions;
        }
        for user in g.users(value).take(MOST_USERS) {
            match g.op(user) {
                Op::Cmp => conditions.extend(self.of_comparison(user, value)),
                Op::Switch => self.add_case(user, &mut conditions),
                _ => {}
            }
        }
        conditions
    }

    /// The outcome of a truth value, if a branch has tested it.
    #[inline]
    pub fn outcome(self, test: Node) -> Option<bool> {
        self.outcome_within(test, MOST_CONNECTIVES)
    }

    fn outcome_within(self, test: Node, connectives: u32) -> Option<bool> {
        self.g.users(test).take(MOST_EDGES).find_map(|user| match self.g.op(user) {
            Op::Cond => Some(self.way_of(user)? == proj::TRUE),
            _ if connectives == 0 => None,
            Op::Not => Some(!self.outcome_within(user, connectives - 1)?),
            Op::And => self.outcome_within(user, connectives - 1).filter(|&holds| holds),
            Op::Or => self.outcome_within(user, connectives - 1).filter(|&holds| !holds),
            _ => None,
        })
    }

    fn of_comparison(self, cmp: Node, value: Node) -> Option<Condition> {
        let holds = self.outcome(cmp)?;
        let ops::Cmp { left, right, comparison } = self.g.unpack(cmp);
        let mode = self.g.mode(left);
        let comparison = if holds { comparison } else { comparison.negated(mode) };
        if !can_refine(self.g, mode) {
            None
        } else if left == value {
            Some(Condition { value, comparison, bound: Bound::Node(right) })
        } else {
            Some(Condition { value, comparison: comparison.swapped(), bound: Bound::Node(left) })
        }
    }

    fn add_case(self, switch: Node, conditions: &mut Conditions) {
        let Some(way) = self.way_of(switch) else { return };
        let ops::Switch { selector, table } = self.g.unpack(switch);
        let table: &SwitchTable = &self.g.context()[table];
        let mode = self.g.mode(selector);
        let greatest = Value::all_ones(mode).bits();
        if table.cases().len() > MOST_CASES || table.cases().last().is_some_and(|case| case.high > greatest) {
            return;
        }
        let mut add = |comparison, bits| {
            let bound = Bound::Constant(Value::from_bits(mode, bits));
            conditions.push(Condition { value: selector, comparison, bound });
        };
        if way == proj::DEFAULT {
            for case in table.cases().iter().filter(|case| case.proj != way).take(MOST_EXCLUDED) {
                add(Comparison::NE, case.low);
            }
            return;
        }
        let Some(first) = table.cases().iter().find(|case| case.proj == way) else { return };
        let last = table.cases().iter().rfind(|case| case.proj == way).unwrap_or(first);
        if first.low == last.high {
            add(Comparison::EQ, first.low);
        } else {
            add(Comparison::UGE, first.low);
            add(Comparison::ULE, last.high);
        }
    }

    /// The number of the Proj by which control has left a branch, if no other leads here.
    fn way_of(self, branch: Node) -> Option<u32> {
        let g = self.g;
        if let Site::Along(edge) = self.site
            && g.producer(edge) == branch
        {
            return g.proj_number(edge);
        }
        let below = self.dom.child_towards(g.block(branch), self.site.block(g))?;
        let edge = g.inputs(below).iter().take(MOST_EDGES).find(|&&edge| g.producer(edge) == branch)?;
        if g.inputs(below).len() > MOST_EDGES {
            return None;
        }
        // An edge from a block that it dominates cannot be the first to enter it.
        let entries = self.dom.cfg().predecessors(below).filter(|&source| !self.dom.dominates(below, source));
        if entries.count() != 1 {
            return None;
        }
        g.proj_number(*edge)
    }
}
