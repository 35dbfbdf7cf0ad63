//! What an analysis of values must say: its lattice, and what each op does to it.

use std::fmt::Debug;

use super::conditions::{Bound, can_refine, conditions_of};
use super::folding::fold;
use crate::ir::{Comparison, Graph, Mode, Node, Op, Value, ops};

/// A fact about a scalar node, which stands for the set of values that the node may have.
///
/// The set is never empty: the solver itself keeps track of the nodes that are never computed. Every method may answer
/// with a larger set than it has to, but never with a smaller one. The first four are all that an analysis needs.
pub trait Domain: Clone + PartialEq + Debug {
    /// The fact that holds for every value of `mode`.
    fn any(mode: Mode) -> Self;

    /// A fact that holds for the values of both.
    fn join(self, other: Self) -> Self;

    /// The fact about the scalar node `n`, which is no Phi and no Confirm.
    ///
    /// `of` gives what is known where `n` lies about any node that is computed before it, such as an operand or an
    /// operand's operand. End the match with [`Domain::any`] or with [`generic_transfer`].
    fn transfer(g: &Graph, n: Node, of: impl Fn(Node) -> Self) -> Self;

    /// Is `value` in the set? The solver asks this to learn which ways a branch can take.
    fn admits(self, value: Value) -> bool;

    /// The best fact about a constant.
    fn exactly(value: Value) -> Self {
        Self::any(value.mode())
    }

    /// The value, if the set has only one.
    fn constant(self) -> Option<Value> {
        None
    }

    /// The fact about those of its values that stand in a relation to some value of `bound`; `None` if none does.
    ///
    /// The solver applies this behind a branch and at a Confirm. Both facts have the same mode, which may be a pointer
    /// or a float.
    fn refine(self, _comparison: Comparison, _bound: Self) -> Option<Self> {
        Some(self)
    }

    /// A fact that holds for the values of `larger`, and leaps ahead in the direction in which `self` has grown to it.
    ///
    /// The solver applies this to a loop's Phi from its third change on. After 16 changes the Phi gets
    /// [`any`](Self::any), so a lattice of any height is safe without this.
    fn widen(self, larger: Self) -> Self {
        larger
    }
}

/// What follows about `n` in any domain, from its [`constant`](Domain::constant), [`exactly`](Domain::exactly),
/// [`refine`](Domain::refine) and [`join`](Domain::join): it folds constants, decides a Cmp, and chooses in a Mux.
pub fn generic_transfer<D: Domain>(g: &Graph, n: Node, of: impl Fn(Node) -> D) -> D {
    if let Some(value) = fold(g, n, |operand| of(operand).constant()) {
        return D::exactly(value);
    }
    let fact = match g.op(n) {
        Op::Cmp => decide(g, n, &of).map(|holds| D::exactly(holds.into())),
        Op::Mux => {
            let ops::Mux { selector, if_false, if_true } = g.unpack(n);
            let choices = [choose(g, selector, false, if_false, &of), choose(g, selector, true, if_true, &of)];
            choices.into_iter().flatten().reduce(D::join)
        }
        Op::Pin => Some(of(g.unpack::<ops::Pin>(n).value)),
        _ => None,
    };
    fact.unwrap_or_else(|| D::any(g.mode(n)))
}

/// The outcome of a Cmp, if only one is possible.
fn decide<D: Domain>(g: &Graph, n: Node, of: &impl Fn(Node) -> D) -> Option<bool> {
    let ops::Cmp { left, right, comparison } = g.unpack(n);
    if can_refine(g, g.mode(left)) { comparison_of(comparison, g.mode(left), of(left), of(right)) } else { None }
}

/// The outcome of comparing values of `mode` about which these facts hold, if only one is possible.
pub(super) fn comparison_of<D: Domain>(comparison: Comparison, mode: Mode, left: D, right: D) -> Option<bool> {
    if left.clone().refine(comparison, right.clone()).is_none() {
        Some(false)
    } else if left.refine(comparison.negated(mode), right).is_none() {
        Some(true)
    } else {
        None
    }
}

/// The fact about the `choice` of a Mux when its selector has this outcome; `None` if it never has.
fn choose<D: Domain>(g: &Graph, selector: Node, outcome: bool, choice: Node, of: &impl Fn(Node) -> D) -> Option<D> {
    if !of(selector).admits(outcome.into()) {
        return None;
    }
    let conditions = conditions_of(g, selector, outcome);
    let refined = |n: Node| {
        let mut fact = of(n);
        for condition in conditions.iter().filter(|condition| condition.value == n) {
            let bound = match condition.bound {
                Bound::Node(bound) => of(bound),
                Bound::Constant(bound) => D::exactly(bound),
            };
            fact = fact.refine(condition.comparison, bound)?;
        }
        Some(fact)
    };
    // Tests are made in the narrowest mode, so the choice may be an extension of what was tested.
    match g.parts(choice) {
        Some(ops::Conv { value, .. }) if conditions.iter().any(|condition| condition.value == value) => {
            let narrow = refined(value)?;
            let operand: &dyn Fn(Node) -> D = &|n| if n == value { narrow.clone() } else { of(n) };
            Some(D::transfer(g, choice, operand))
        }
        _ => refined(choice),
    }
}
