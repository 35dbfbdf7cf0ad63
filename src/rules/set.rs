//! A set of rules, and how one node is simplified.

use std::sync::{Arc, LazyLock};

use super::matcher::{Matcher, features};
use super::{CSE, PHI_OF_ONE_VALUE, Rule, algebra, structural};
use crate::ir::{Edit, Node, Op, Rewrite};

/// Constant folding, the structural rewrites, and any number of [`Rule`]s. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct RuleSet {
    /// By the op of their root, in the order in which they are tried.
    by_op: Arc<Vec<Vec<Matcher>>>,
}

impl RuleSet {
    /// Folding and the structural rewrites alone.
    pub fn empty() -> RuleSet {
        RuleSet { by_op: Arc::new(vec![Vec::new(); Op::BUILT_IN]) }
    }

    /// Those, and all built-in rules.
    pub fn standard() -> RuleSet {
        static STANDARD: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::empty().with(&algebra::ALL.concat()));
        STANDARD.clone()
    }

    /// Adds rules, which are tried before those that the set has.
    pub fn with(mut self, rules: &[Rule]) -> RuleSet {
        let by_op = Arc::make_mut(&mut self.by_op);
        for matcher in rules.iter().rev().copied().map(Matcher::new) {
            by_op[matcher.op.index()].insert(0, matcher);
        }
        self
    }

    /// Every rewrite that [`simplify`](Self::simplify) can make.
    pub fn rewrites(&self) -> impl Iterator<Item = Rewrite> + '_ {
        structural::ALL
            .iter()
            .copied()
            .chain([CSE, PHI_OF_ONE_VALUE])
            .chain(self.by_op.iter().flatten().map(|matcher| matcher.rule.rewrite))
    }

    /// Makes the first rewrite that applies to `n`, and says whether there was one. `n` is then replaced, or changed
    /// in place. Control flow stays as it is.
    #[inline]
    pub fn simplify(&self, g: &mut Edit<'_>, n: Node) -> bool {
        if structural::simplify(g, n) {
            return true;
        }
        let matchers = self.by_op.get(g.op(n).index()).map_or(&[][..], Vec::as_slice);
        let Some(has) = matchers.first().and_then(|_| features(g, n)) else { return false };
        matchers.iter().filter(|matcher| matcher.needs & !has == 0).any(|matcher| {
            matcher.apply(g, n).is_some_and(|term| {
                g.rewrite(matcher.rule.rewrite, n, |g| {
                    let new = term.emit(g, g.mode(n));
                    g.replace(n, new);
                })
            })
        })
    }
}
