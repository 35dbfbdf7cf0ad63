//! Exit values: what a counter is after its loop follows from the number of rounds. Once nothing after a loop needs
//! the loop's own values, a loop without effects can be removed.

use smallvec::SmallVec;

use super::visit::{MOST_PHIS, block_before, followers, is_stepped, loops_with, memory_phi};
use crate::analysis::{Affine, Evolution, Number, Repeats, Sum};
use crate::ir::{Edit, Graph, Make, Node};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    EXIT_VALUE "exit-value" Algebraic "A counter's value after its loop is computed from the number of rounds.";
}

/// The most blocks of a loop that is searched for its exits.
const MOST_BLOCKS: usize = 256;

pub(super) fn pass() -> Pass {
    Pass::new("exit-values", run).making(ALL, "Computes what counters are after their loops.")
}

fn run(g: &mut Edit<'_>) {
    for evolution in loops_with(g, is_stepped) {
        for value in exit_values(g, &evolution) {
            g.rewrite(EXIT_VALUE, value.node, |g| value.replace_uses(g, &evolution));
        }
    }
}

/// A value that is used after its loop, and that can be computed before it.
struct ExitValue {
    node: Node,
    affine: Affine,
    repeats: Repeats,
    /// Where it is computed.
    before: Node,
}

/// The exit values of the counters, and of their followers, that are worth computing.
fn exit_values(g: &Graph, evolution: &Evolution) -> Vec<ExitValue> {
    let mut needed = Vec::new();
    for phi in g.phis(evolution.around().header).take(MOST_PHIS).filter(|&phi| is_stepped(g, phi)) {
        for n in followers(g, phi) {
            if !is_after(g, evolution, n) && g.users(n).any(|user| is_after(g, evolution, user)) && !needed.contains(&n)
            {
                needed.push(n);
            }
        }
    }
    let mut values = Vec::new();
    if !needed.is_empty()
        && evolution.loops().blocks(evolution.around()).len() <= MOST_BLOCKS
        && let Some(exit) = evolution.only_counted_exit(g)
        && let Some(before) = block_before(g, evolution)
    {
        let loop_stays = has_effects(g, evolution.around().header);
        for node in needed {
            let Some(affine) = evolution.affine(g, node) else { continue };
            let value = ExitValue { node, affine, repeats: exit.repeats.clone(), before };
            // A loop that stays computes the value anyway, so only a trifle may take its place.
            if !loop_stays || value.formula(g).is_some_and(|formula| formula.terms().len() <= 1) {
                values.push(value);
            }
        }
    }
    values
}

fn is_after(g: &Graph, evolution: &Evolution, n: Node) -> bool {
    !evolution.contains(g.block(n))
}

/// Is anything on the memory chain of the loop with this header?
fn has_effects(g: &Graph, header: Node) -> bool {
    memory_phi(g, header).is_some_and(|phi| !g.inputs(phi).contains(&phi))
}

impl ExitValue {
    /// Gives the users after the loop the computed value.
    fn replace_uses(&self, g: &mut Edit<'_>, evolution: &Evolution) {
        g.in_block(self.before);
        let formula = self.formula(g).unwrap_or_else(|| self.formula_with_new_node(g));
        let value = formula.build(g, self.affine.mode);
        let uses: SmallVec<[(Node, usize); 4]> = g.uses(self.node).collect();
        for (user, index) in uses {
            if is_after(g, evolution, user) {
                g.set_equal_input(user, index, value);
            }
        }
    }

    /// The value in the last round, if it is linear in what is known before the loop.
    fn formula(&self, g: &Graph) -> Option<Sum> {
        let Affine { mode, start, step } = &self.affine;
        let rounds = match self.repeats.constant() {
            Some(constant) => Sum::from(i128::from(constant)),
            // The form has only the bits of its own mode right.
            None => self.repeats.as_sum().filter(|_| self.repeats.mode.bits() >= mode.bits())?.clone(),
        };
        let sum = start.clone().plus(&step.product(&rounds)?)?.modulo(g, *mode);
        // A count from pointers could make another pointer the base, which may point into another object.
        let has_pointer = |sum: &Sum| sum.terms().iter().any(|term| g.mode(term.number.node).is_pointer());
        if mode.is_pointer() && has_pointer(&rounds) { None } else { Some(sum) }
    }

    /// The value in the last round, with a new node for the way from the start.
    fn formula_with_new_node(&self, g: &mut Edit<'_>) -> Sum {
        let mode = self.affine.mode.as_int();
        let rounds = self.repeats.build(g);
        let rounds = g.conv(rounds, mode, false);
        let step = self.affine.step.build(g, mode);
        let way = Number { node: g.mul(rounds, step), signed: false };
        self.affine.start.clone().plus(&way.into()).expect("a new node has the factor 1")
    }
}
