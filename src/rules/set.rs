//! A set of rules, and how one node is simplified.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxBuildHasher;

use super::cse::CSE;
use super::form::Family;
use super::inherit::inherit_no_wrap;
use super::matcher::{Features, Matcher};
use super::phis::PHI_OF_ONE_VALUE;
use super::rule::{Pattern, Rule};
use super::{algebra, structural};
use crate::analysis::dataflow::has_plain_floats;
use crate::ir::{Edit, Node, Op, Rewrite};

/// The list of the rules whose root is an op of your own. It follows those of the built-in ops.
const OWN_OPS: usize = Op::BUILT_IN;

/// Constant folding, the structural rewrites, and any number of [`Rule`]s. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct RuleSet {
    /// By the op of their root, in the order in which they are tried.
    by_op: Arc<Vec<Vec<Matcher>>>,
    /// A hash of the equations.
    fingerprint: u64,
}

/// Sets with the same rules have the same hash.
impl Hash for RuleSet {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

impl RuleSet {
    /// Folding and the structural rewrites alone.
    pub fn empty() -> RuleSet {
        RuleSet { by_op: Arc::new(vec![Vec::new(); OWN_OPS + 1]), fingerprint: 0 }
    }

    /// Those, and all built-in rules.
    pub fn standard() -> RuleSet {
        static STANDARD: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::empty().with(&algebra::ALL.concat()));
        STANDARD.clone()
    }

    /// Adds rules, which are tried before those that the set has.
    pub fn with(mut self, rules: &[Rule]) -> RuleSet {
        let by_op = Arc::make_mut(&mut self.by_op);
        for &rule in rules.iter().rev() {
            let root = match rule.pattern {
                Pattern::Form { form, .. } => form.built_in_op().map_or(OWN_OPS, Op::index),
                _ => Op::Const.index(),
            };
            by_op[root].insert(0, Matcher::new(rule));
            self.fingerprint = FxBuildHasher.hash_one((self.fingerprint, rule.rewrite.summary));
        }
        self
    }

    /// Every rewrite that [`simplify`](Self::simplify) and [`Cse`](super::Cse) can make.
    pub fn rewrites(&self) -> impl Iterator<Item = Rewrite> + '_ {
        let rules = self.by_op.iter().flatten().map(|matcher| matcher.rule.rewrite);
        structural::ALL.into_iter().flatten().copied().chain([CSE, PHI_OF_ONE_VALUE]).chain(rules)
    }

    /// Makes the first rewrite that applies to `n`, and says whether there was one. `n` is then replaced, or changed
    /// in place. Control flow stays as it is.
    pub fn simplify(&self, g: &mut Edit<'_>, n: Node) -> bool {
        structural::simplify(g, n) || self.apply_rule(g, n)
    }

    fn apply_rule(&self, g: &mut Edit<'_>, n: Node) -> bool {
        let matchers = &self.by_op[g.op(n).index().min(OWN_OPS)];
        if matchers.is_empty() || g.mode(n).is_pointer() {
            return false;
        }
        let features = Features::of_node(g, n);
        for matcher in matchers {
            if !features.contains(matcher.needs) {
                continue;
            }
            // Rules on floats are checked in the default floating-point environment only.
            if matcher.rule.family == Family::Float && !has_plain_floats(g) {
                continue;
            }
            let Some(term) = matcher.apply(g, n) else { continue };
            let is_made = g.rewrite(matcher.rule.rewrite, n, |g| {
                let first_new = g.id_bound();
                let new = term.emit(g, g.mode(n));
                if new.index() >= first_new {
                    inherit_no_wrap(g, n, new);
                }
                g.replace(n, new);
            });
            if is_made {
                return true;
            }
        }
        false
    }
}
