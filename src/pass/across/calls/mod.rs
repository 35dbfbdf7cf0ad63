//! Using what is known about callees: how they can end, whether they have effects, and what the library computes.
//!
//! The pass reads no other graph. It asks each call for its [`Summary`], so it knows more after `effects`.

mod building;
mod endings;
mod heap;
mod library;
mod rewrites;
mod strings;

use self::library::Outcome;
use self::rewrites::{ALL, CONSTANT_CALL, DEAD_CODE, EXPAND_CALL, NO_RETURN, NO_UNWIND, UNUSED_CALL};
use crate::analysis::{Analyses, REQUIRED_TAIL, has_required_tail_call, library_call};
use crate::ir::{Edit, May, Node, Op, Summary, proj};
use crate::pass::Pass;
use crate::transform::cut_unreachable;

/// Splitting a block takes time for all its nodes, so one run makes only so many splits.
const MOST_SPLITS: usize = 64;

pub(super) fn pass() -> Pass {
    Pass::new("calls", run).making(ALL, "Removes needless calls and landing pads, and folds calls of the library.")
}

pub(in crate::pass) fn run(g: &mut Edit<'_>) {
    let mut sweep = Sweep::default();
    let has_required_tail = has_required_tail_call(g.view());
    // Backwards, so that a call whose result only a needless call takes goes too.
    for call in g.walk_op(Op::Call).into_iter().rev() {
        if g.is_live(call) && !(has_required_tail && g.view().call_flags(call).intersects(REQUIRED_TAIL)) {
            sweep.visit(g, call);
        }
    }
    if sweep.has_cut_edges {
        remove_dead_code(g);
    }
}

#[derive(Default)]
struct Sweep {
    has_cut_edges: bool,
    splits: usize,
}

impl Sweep {
    fn visit(&mut self, g: &mut Edit<'_>, call: Node) {
        let summary = g.view().summary(call);
        self.settle_endings(g, call, summary);
        if summary.is_removable() && !has_used_result(g, call) && !g.has_control_projs(call) {
            g.rewrite(UNUSED_CALL, call, |g| {
                g.bypass(call);
                g.drop_unused(|_, _| {});
            });
            return;
        }
        if library_call(g.view(), call).is_none() {
            return;
        }
        self.has_cut_edges |= heap::remove_if_needless(g, call);
        if g.is_live(call) && !g.has_control_projs(call) {
            self.fold(g, call);
        }
    }

    fn fold(&mut self, g: &mut Edit<'_>, call: Node) {
        let Some(outcome) = library::outcome_of(g.view(), call) else { return };
        let rewrite = match outcome {
            Outcome::Number(_) | Outcome::Moved { .. } => CONSTANT_CALL,
            Outcome::FirstDifference { .. } if !self.may_split() => return,
            _ => EXPAND_CALL,
        };
        g.rewrite(rewrite, call, |g| building::replace_call(g, call, outcome));
    }

    /// Counts one more split of a block, and says whether that is within the bound.
    fn may_split(&mut self) -> bool {
        self.splits += 1;
        self.splits <= MOST_SPLITS
    }

    fn settle_endings(&mut self, g: &mut Edit<'_>, call: Node, summary: Summary) {
        if !summary.may(May::UNWIND) && g.has_control_projs(call) {
            self.has_cut_edges |= g.rewrite(NO_UNWIND, call, |g| endings::make_plain(g, call));
        }
        if summary.never_returns() && endings::has_code_after(g, call) && self.may_split() {
            self.has_cut_edges |= g.rewrite(NO_RETURN, call, |g| endings::cut_after(g, call));
        }
    }
}

fn has_used_result(g: &Edit<'_>, call: Node) -> bool {
    g.proj(call, proj::RESULT).is_some_and(|results| g.users(results).any(|result| g.is_used(result)))
}

fn remove_dead_code(g: &mut Edit<'_>) {
    let cfg = g.cfg();
    if let Some(&first) = cfg.unreachable().first() {
        g.rewrite(DEAD_CODE, first, |g| {
            cut_unreachable(g, &cfg);
            g.drop_unreachable();
        });
    }
}
