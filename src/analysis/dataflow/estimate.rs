//! The fact about one value, found on demand by looking back from it.
//!
//! Where the sparse solver goes through a whole function, this looks at a few nodes, and takes what lies beyond them
//! for any value. The Phi of a loop is solved by induction: a fact is true of it if it holds on entry, and if a round
//! that begins with it also ends with it.

use std::cell::RefCell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::conditions::Bound;
use super::domain::Domain;
use super::guards::{Guards, Site};
use super::known_bits::KnownBits;
use crate::analysis::Dominators;
use crate::ir::{Graph, Map, Node, Op, ops, proj};

/// The longest chain of operands that is followed.
const MOST_DEPTH: u32 = 4;
const SHALLOW_DEPTH: u32 = 2;
/// The most nodes that are looked at for one question, and for each guess about a loop's Phi.
const MOST_STEPS: usize = 32;
/// A Phi with more operands may have any value.
const MOST_OPERANDS: usize = 8;
/// The most guesses about a loop's Phi.
const MOST_GUESSES: usize = 4;
/// The most Phis about which guesses are open at once.
const MOST_OPEN_GUESSES: u32 = 2;

/// The bits of an integer that follow from the few nodes before it. It needs no analysis, and holds wherever `n` lies.
pub fn known_bits(g: &Graph, n: Node) -> KnownBits {
    Search::new(g, None, 0).fact(n, Site::In(g.block(n)), MOST_DEPTH)
}

/// How far an estimator looks back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// Two nodes, and not through Phis.
    Shallow,
    /// Through Phis, but not those of loops.
    Joins,
    Loops,
}

/// Answers questions about single values in a [`Domain`], each in bounded time.
///
/// It stays right while nodes are added or replaced by others of the same value, and while edges are removed.
#[derive(Debug)]
pub struct Estimator<D> {
    dom: Arc<Dominators>,
    reach: Reach,
    /// What is proved about Phis, or is guessed just now.
    phis: RefCell<Map<Node, D>>,
}

impl<D: Domain> Estimator<D> {
    /// An estimator for the function that has these dominators.
    pub fn new(dom: Arc<Dominators>) -> Estimator<D> {
        Estimator::reaching(dom, Reach::Loops)
    }

    pub(super) fn reaching(dom: Arc<Dominators>, reach: Reach) -> Estimator<D> {
        Estimator { dom, reach, phis: RefCell::default() }
    }

    /// The fact about the scalar `n` at a site that it dominates, refined by the branches that lead there.
    pub fn at(&self, g: &Graph, n: Node, site: Site) -> D {
        Search::new(g, Some(self), 0).fact(
            n,
            site,
            if self.reach == Reach::Shallow { SHALLOW_DEPTH } else { MOST_DEPTH },
        )
    }
}

/// A fact that a search has found. Transfer functions ask for one operand several times.
struct Found<D> {
    node: Node,
    site: Site,
    fact: D,
}

/// The work on one question.
struct Search<'a, D> {
    g: &'a Graph,
    /// Without it, branches and loops tell nothing.
    estimator: Option<&'a Estimator<D>>,
    /// How many guesses this search takes for true.
    open_guesses: u32,
    found: RefCell<SmallVec<[Found<D>; 8]>>,
}

impl<'a, D: Domain> Search<'a, D> {
    fn new(g: &'a Graph, estimator: Option<&'a Estimator<D>>, open_guesses: u32) -> Self {
        Search { g, estimator, open_guesses, found: RefCell::default() }
    }

    fn fact(&self, n: Node, site: Site, depth: u32) -> D {
        let (n, site) = site.step_out(self.g, n);
        if let Some(value) = self.g.value(n) {
            return D::exactly(value);
        }
        if let Some(found) = self.found.borrow().iter().find(|found| found.node == n && found.site == site) {
            return found.fact.clone();
        }
        if depth == 0 || self.found.borrow().len() >= MOST_STEPS || !self.g.mode(n).is_scalar() {
            return D::any(self.g.mode(n));
        }
        let computed = self.compute(n, site, depth - 1);
        let fact = self.refine(computed, n, site, depth - 1);
        self.found.borrow_mut().push(Found { node: n, site, fact: fact.clone() });
        fact
    }

    /// An operand is computed before its user, so the tests at the site are about the value that the user took.
    fn compute(&self, n: Node, site: Site, depth: u32) -> D {
        match self.g.op(n) {
            Op::Phi => self.of_phi(n, depth).unwrap_or_else(|| D::any(self.g.mode(n))),
            Op::Confirm => self.fact(self.g.unpack::<ops::Confirm>(n).value, site, depth),
            _ => D::transfer(self.g, n, |operand| self.fact(operand, site, depth)),
        }
    }

    fn refine(&self, mut fact: D, n: Node, site: Site, depth: u32) -> D {
        let Some(estimator) = self.estimator else { return fact };
        for condition in &(Guards { g: self.g, dom: &estimator.dom, site }).on(n) {
            let bound = match condition.bound {
                Bound::Node(bound) => self.fact(bound, site, depth.min(2)),
                Bound::Constant(bound) => D::exactly(bound),
            };
            // Where the tests contradict each other, control never comes, and any fact will do.
            fact = fact.clone().refine(condition.comparison, bound).unwrap_or(fact);
        }
        fact
    }

    fn of_phi(&self, phi: Node, depth: u32) -> Option<D> {
        let block = self.g.block(phi);
        let count = self.g.inputs(phi).len();
        if count > MOST_OPERANDS || count != self.g.inputs(block).len() {
            return None;
        }
        let is_in_header = self.g.is_loop_header(block);
        let Some(estimator) = self.estimator else {
            return if is_in_header { None } else { self.arriving(phi, depth, |_| true) };
        };
        if estimator.reach == Reach::Shallow || estimator.reach == Reach::Joins && is_in_header {
            return None;
        }
        if let Some(known) = estimator.phis.borrow().get(&phi) {
            return Some(known.clone());
        }
        let found = if !is_in_header {
            self.arriving(phi, depth, |_| true)
        } else if self.open_guesses < MOST_OPEN_GUESSES {
            self.induce(estimator, phi)
        } else {
            None
        };
        // What rests on a guess about another Phi is not kept, and neither is what a search had no depth left for.
        if self.open_guesses == 0 && (is_in_header || depth >= SHALLOW_DEPTH) {
            let fact = found.clone().unwrap_or_else(|| D::any(self.g.mode(phi)));
            estimator.phis.borrow_mut().insert(phi, fact);
        } else if is_in_header {
            estimator.phis.borrow_mut().remove(&phi);
        }
        found
    }

    /// The fact about the operands of a Phi that come over the `wanted` edges; `None` if none can.
    fn arriving(&self, phi: Node, depth: u32, wanted: impl Fn(Node) -> bool) -> Option<D> {
        let g = self.g;
        let anything = D::any(g.mode(phi));
        let mut joined: Option<D> = None;
        for (&operand, &edge) in g.inputs(phi).iter().zip(g.inputs(g.block(phi))) {
            if g.op(edge) == Op::Bad || !wanted(edge) || self.is_ruled_out(edge, depth) {
                continue;
            }
            let fact = self.fact(operand, Site::Along(edge), depth);
            joined = Some(match joined {
                Some(others) => others.join(fact),
                None => fact,
            });
            if joined.as_ref() == Some(&anything) {
                break;
            }
        }
        joined
    }

    /// Do the open guesses decide the last Cond before `edge` against it? That makes the guesses conditional.
    fn is_ruled_out(&self, edge: Node, depth: u32) -> bool {
        let g = self.g;
        if self.open_guesses == 0 {
            return false;
        }
        let way = match g.inputs(g.block(edge)) {
            &[only] if g.op(edge) == Op::Jmp => only,
            _ => edge,
        };
        let branch = g.producer(way);
        let Some(ops::Cond { selector }) = g.parts(branch) else { return false };
        // Only a test of a Phi against a constant is worth the time.
        let tests_phi =
            |cmp: ops::Cmp| g.op(cmp.left) == Op::Phi && g.is_const(cmp.right) && cmp.comparison.is_equality();
        if g.op(selector) != Op::Phi && !g.parts(selector).is_some_and(tests_phi) {
            return false;
        }
        let outcome = g.proj_number(way) == Some(proj::TRUE);
        !self.fact(selector, Site::In(g.block(branch)), depth).admits(outcome.into())
    }

    /// Guesses ever larger facts about a loop's Phi, until a round keeps one.
    fn induce(&self, estimator: &Estimator<D>, phi: Node) -> Option<D> {
        let g = self.g;
        let anything = D::any(g.mode(phi));
        let leads_back = |edge: Node| estimator.dom.dominates(g.block(phi), g.block(edge));
        let arriving_if = |guess: &D, is_back: bool| {
            estimator.phis.borrow_mut().insert(phi, guess.clone());
            let search = Search::new(g, Some(estimator), self.open_guesses + 1);
            search.arriving(phi, MOST_DEPTH, |edge| leads_back(edge) == is_back)
        };
        let entering = arriving_if(&anything, false)?;
        let mut guess = entering.clone();
        for _ in 0..MOST_GUESSES {
            if guess == anything {
                break;
            }
            let Some(returning) = arriving_if(&guess, true) else { return Some(entering) };
            let larger = guess.clone().join(returning.clone());
            if larger == guess {
                return Some(entering.join(returning));
            }
            guess = guess.widen(larger);
        }
        None
    }
}
