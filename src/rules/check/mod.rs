//! Testing rules: each must fire, and keep the value of what it matches.

mod samples;
mod shape;
mod trial;

use rayon::prelude::*;

use self::samples::each_combination;
use self::shape::{Shape, count_modes};
use self::trial::Trial;
use super::form::Family;
use super::matcher::Matcher;
use super::rule::Rule;
use crate::ir::Mode;

/// Why a rule does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule `{rule}` {reason}")]
pub struct RuleFailure {
    /// The name of the rule.
    pub rule: &'static str,
    /// What went wrong, with the inputs for which it did.
    pub reason: String,
}

/// Runs [`check_rule`] on each rule, with every input of up to 16 bits.
///
/// # Panics
///
/// If a rule fails, with the inputs for which it does.
pub fn check_rules(rules: &[Rule]) {
    let failures = rules.par_iter().filter_map(|rule| check_rule(rule, 16).err());
    let messages: Vec<String> = failures.map(|failure| failure.to_string()).collect();
    assert!(messages.is_empty(), "{}", messages.join("\n"));
}

/// Checks that a rule fires, and that both of its sides agree wherever it does. It returns how many inputs it tried.
///
/// It tries each comparison, and each choice of the widths 1, 3, 4, 8, 32 and 128 (or the formats `f32` and `f64`).
/// Where the rule's variables and constants have no more than `exhaustive_bits` together, it tries every input: 16
/// covers two of 8 bits, and 24 three. Otherwise it tries all combinations of edge values.
pub fn check_rule(rule: &Rule, exhaustive_bits: u32) -> Result<u64, RuleFailure> {
    let failure = |reason| RuleFailure { rule: rule.rewrite.name, reason };
    let modes = match rule.family {
        Family::Int => [1, 3, 4, 8, 32, 128].into_iter().filter_map(Mode::int).collect(),
        Family::Float => vec![Mode::F32, Mode::F64],
    };
    let matcher = Matcher::new(*rule);
    let mut tried = 0;
    let outcome = each_combination(&vec![modes; count_modes(&rule.pattern)], |chosen| {
        if let Some(shape) = Shape::new(&rule.pattern, chosen) {
            tried += Trial::new(&matcher, shape, exhaustive_bits).run()?;
        }
        Ok(())
    });
    match outcome {
        Err(reason) => Err(failure(reason)),
        Ok(()) if tried == 0 => Err(failure("never fires".to_owned())),
        Ok(()) => Ok(tried),
    }
}
