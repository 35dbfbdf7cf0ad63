//! Whether a test holds at a place, from all that is known there.

use std::sync::Arc;

use super::conditions::Bound;
use super::domain::{Domain, comparison_of};
use super::estimate::{Estimator, Reach};
use super::guards::{Guards, Site};
use super::known_bits::KnownBits;
use super::nulls;
use super::order::Orders;
use super::ranges::ValueRange;
use crate::analysis::Dominators;
use crate::ir::{Comparison, Graph, Mode, Node, Op, Value, View, ops, proj};

/// The most Nots, Ands and Ors that a test is taken apart at.
const MOST_CONNECTIVES: u32 = 3;
/// A value with more users is not taken for untested.
const MOST_USERS: usize = 8;
/// A Switch with more cases is decided only by a constant.
const MOST_CASES: usize = 64;

/// Answers questions about single values, each in bounded time.
///
/// It knows ranges and bits, the branches that lead to a [`Site`], the order of two variables, and which pointers are
/// not null. It stays right while nodes are added or replaced by others of the same value, and while edges are removed.
#[derive(Debug)]
pub struct Oracle {
    dom: Arc<Dominators>,
    ranges: Estimator<ValueRange>,
    /// The ranges that decide comparisons. Solving a loop for each of its tests would decide few, and take long.
    compared: Estimator<ValueRange>,
    bits: Estimator<KnownBits>,
}

impl Oracle {
    /// An oracle for the function that has these dominators. Making one costs nothing.
    pub fn new(dom: Arc<Dominators>) -> Oracle {
        Oracle::reaching(dom, Reach::Loops, Reach::Joins)
    }

    /// One that is several times as fast: it looks back only two nodes, and not through Phis.
    pub fn shallow(dom: Arc<Dominators>) -> Oracle {
        Oracle::reaching(dom, Reach::Shallow, Reach::Shallow)
    }

    fn reaching(dom: Arc<Dominators>, for_ranges: Reach, for_others: Reach) -> Oracle {
        Oracle {
            ranges: Estimator::reaching(Arc::clone(&dom), for_ranges),
            compared: Estimator::reaching(Arc::clone(&dom), for_others),
            bits: Estimator::reaching(Arc::clone(&dom), for_others),
            dom,
        }
    }

    /// The values that an integer may have at a site that it dominates.
    pub fn range(&self, g: &Graph, n: Node, site: Site) -> ValueRange {
        self.ranges.at(g, n, site)
    }

    /// The bits that an integer is sure to have at a site that it dominates.
    pub fn bits(&self, g: &Graph, n: Node, site: Site) -> KnownBits {
        self.bits.at(g, n, site)
    }

    /// The outcome of a truth value, if a branch on it or on its operands leads to the site. This is the cheapest part of
    /// [`truth`](Self::truth).
    pub fn tested_outcome(&self, g: &Graph, test: Node, site: Site) -> Option<bool> {
        self.guards(g, site).outcome(test).or_else(|| self.compare_as_tested(g, g.parts(test)?, site))
    }

    /// The outcome of a truth value, if only one is possible.
    pub fn truth(&self, g: View<'_>, test: Node, site: Site) -> Option<bool> {
        self.truth_within(g, test, site, MOST_CONNECTIVES)
    }

    /// The number of the Proj by which a Cond or Switch leaves, if only one is possible.
    pub fn way(&self, g: View<'_>, branch: Node, site: Site) -> Option<u32> {
        let ops::Branch { selector } = g.unpack(branch);
        let Some(table) = g.table(branch) else {
            return Some(if self.truth(g, selector, site)? { proj::TRUE } else { proj::FALSE });
        };
        let range = self.range(&g, selector, site);
        if let Some(value) = range.constant() {
            return Some(table.lookup(value));
        }
        let misses_all = table.cases().len() <= MOST_CASES && !table.cases().iter().any(|case| range.meets(case));
        misses_all.then_some(proj::DEFAULT)
    }

    /// Whether the operands of a Cmp, which need not exist, stand in its relation.
    pub fn compare(&self, g: View<'_>, cmp: ops::Cmp, site: Site) -> Option<bool> {
        let mode = g.mode(cmp.left);
        let (left, left_site) = site.step_out(&g, cmp.left);
        let (right, right_site) = site.step_out(&g, cmp.right);
        let stepped = ops::Cmp { left, right, ..cmp };
        let is_at_one_site = left_site == right_site || g.is_const(right);
        if is_at_one_site && let Some(holds) = self.compare_as_tested(&g, stepped, left_site) {
            return Some(holds);
        }
        if mode.is_pointer() {
            let tests_null = cmp.comparison.is_equality() && g.value(right).is_some_and(Value::is_zero);
            return if tests_null { self.compare_with_null(g, stepped, left_site) } else { None };
        }
        if !mode.is_int() {
            return None;
        }
        let by_values = self.compare_values(&g, cmp, site);
        if by_values.is_some() || !is_at_one_site || g.is_const(right) {
            return by_values;
        }
        Orders::new(self.guards(&g, left_site), &self.compared).decide(stepped)
    }

    /// Is this pointer sure not to be null?
    pub fn is_non_null(&self, g: View<'_>, pointer: Node, site: Site) -> bool {
        nulls::is_non_null(g, &self.dom, pointer, site)
    }

    fn guards<'a>(&'a self, g: &'a Graph, site: Site) -> Guards<'a> {
        Guards { g, dom: &self.dom, site }
    }

    fn truth_within(&self, g: View<'_>, test: Node, site: Site, connectives: u32) -> Option<bool> {
        let (test, site) = site.step_out(&g, test);
        if let Some(value) = g.value(test) {
            return Some(!value.is_zero());
        }
        if let Some(holds) = self.guards(&g, site).outcome(test) {
            return Some(holds);
        }
        let truth_of = |part: Node| self.truth_within(g, part, site, connectives - 1);
        match g.op(test) {
            Op::Cmp if is_open(g, test, site) => None,
            Op::Cmp => self.compare(g, g.unpack(test), site),
            Op::Not if connectives > 0 => Some(!truth_of(g.unpack::<ops::Not>(test).value)?),
            op @ (Op::And | Op::Or) if connectives > 0 => {
                let ops::Binary { left, right } = g.unpack(test);
                let decisive = op == Op::Or;
                match (truth_of(left), truth_of(right)) {
                    (Some(holds), _) | (_, Some(holds)) if holds == decisive => Some(decisive),
                    (Some(_), Some(_)) => Some(!decisive),
                    _ => None,
                }
            }
            _ => Some(!self.range(&g, test, site).constant()?.is_zero()),
        }
    }

    /// What the tests of the same two operands say.
    fn compare_as_tested(&self, g: &Graph, cmp: ops::Cmp, site: Site) -> Option<bool> {
        let ops::Cmp { left, right, comparison } = cmp;
        let mode = g.mode(left);
        if let (Some(left), Some(right)) = (g.value(left), g.value(right)) {
            return (!mode.is_float()).then(|| comparison.holds(Some(left.order(right, comparison.is_signed()))));
        }
        if g.is_const(left) {
            return None;
        }
        let mut possible = every_outcome(mode);
        if left == right && !mode.is_float() {
            possible = Comparison::EQ.relation();
        }
        for condition in self.guards(g, site).on(left) {
            let is_same_bound = match condition.bound {
                Bound::Node(bound) => bound == right,
                Bound::Constant(bound) => g.value(right) == Some(bound),
            };
            if is_same_bound {
                possible &= outcomes_in_order(condition.comparison, comparison.is_signed());
            }
        }
        if possible & comparison.relation() == 0 {
            Some(false)
        } else if possible & !comparison.relation() == 0 {
            Some(true)
        } else {
            None
        }
    }

    fn compare_with_null(&self, g: View<'_>, cmp: ops::Cmp, site: Site) -> Option<bool> {
        self.is_non_null(g, cmp.left, site).then_some(cmp.comparison == Comparison::NE)
    }

    fn compare_values(&self, g: &Graph, cmp: ops::Cmp, site: Site) -> Option<bool> {
        let ops::Cmp { left, right, comparison } = cmp;
        let of_left = self.compared.at(g, left, site);
        let tells_nothing = of_left.is_any() && (comparison.is_equality() || g.is_const(right));
        let by_ranges = if tells_nothing {
            None
        } else {
            comparison_of(comparison, g.mode(left), of_left, self.compared.at(g, right, site))
        };
        // Bits tell more than ranges only about the equality of what is made bit by bit.
        if by_ranges.is_some() || !comparison.is_equality() || !is_made_of_bits(g, left) {
            return by_ranges;
        }
        comparison_of(comparison, g.mode(left), self.bits(g, left, site), self.bits(g, right, site))
    }
}

/// Does the Cmp test a value, or some of its bits, about which nothing at all is known? Most do.
fn is_open(g: View<'_>, cmp: Node, site: Site) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(cmp);
    let (left, _) = site.step_out(&g, left);
    let (right, _) = site.step_out(&g, right);
    let is_untested = |n: Node| {
        // An access tells that a pointer is not null.
        let tells =
            |user: Node| matches!(g.op(user), Op::Cmp | Op::Switch) || g.mode(n).is_pointer() && g.op(user) != Op::Phi;
        g.users(n).enumerate().all(|(count, user)| count < MOST_USERS && (user == cmp || !tells(user)))
    };
    let is_fresh =
        |n: Node| matches!(g.op(g.producer(n)), Op::Load | Op::Call | Op::Start) && g.value_facts(n).is_empty();
    match g.parts(left) {
        Some(ops::And { left: bits, right: mask }) if g.is_const(mask) && is_fresh(bits) => {
            comparison.is_equality() && g.value(right).is_some_and(Value::is_zero) && is_untested(left)
        }
        _ => left != right && is_fresh(left) && is_untested(left) && (g.is_const(right) || is_fresh(right)),
    }
}

/// Is `n` an Or or Shl, or a mask of something that is computed too?
fn is_made_of_bits(g: &Graph, n: Node) -> bool {
    match g.parts(n) {
        Some(ops::And { left, .. }) => g.op(left) != Op::Proj,
        None => g.op(n) == Op::Or || g.op(n) == Op::Shl,
    }
}

/// The outcomes that comparing two values of a mode can have, as in [`Comparison::relation`].
fn every_outcome(mode: Mode) -> u8 {
    Comparison::EQ.relation() | Comparison::EQ.negated(mode).relation()
}

/// The outcomes in the signed or the unsigned order of two values for which `known` holds. What is less in one order
/// may be less or greater in the other.
fn outcomes_in_order(known: Comparison, signed: bool) -> u8 {
    let unequal = Comparison::NE.relation();
    let may_be_unequal = known.relation() & unequal != 0;
    if known.is_signed() != signed && may_be_unequal { known.relation() | unequal } else { known.relation() }
}
