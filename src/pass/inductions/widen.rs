//! Widening: a counter that is extended in its loop counts in the mode of offsets from the start.
//!
//! The old counter becomes a truncation of the new one, with the promise that no bit is lost. That truncation then
//! moves past each operation that does not wrap, until it meets an extension and cancels with it. So `sext(i * n + j)`
//! becomes `I * sext(n) + J`, which is linear in both counters.

use smallvec::SmallVec;

use super::visit::{block_before, is_arithmetic, is_stepped, loops_with};
use crate::analysis::{Counter, Evolution, Number, Sum};
use crate::ir::{Attr, Edit, Graph, Make, Mode, Node, Op, Promises, Reason, ops};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    WIDEN "widen-counter" StrengthReduction "A counter that is extended in its loop counts in the wide mode.";
}

/// The most operations between a counter and its extension.
const MOST_STEPS: u32 = 4;
/// The most users of each that are searched for the extension.
const MOST_USERS: usize = 16;

pub(super) fn pass() -> Pass {
    Pass::new("widen", run).making(ALL, "Lets counters that index memory count in the mode of offsets.")
}

fn run(g: &mut Edit<'_>) {
    let wide = g.context().target().offset();
    let is_narrow =
        |g: &Graph, phi: Node| g.mode(phi).is_int() && g.mode(phi).bits() * 2 <= wide.bits() && is_stepped(g, phi);
    for evolution in loops_with(g, is_narrow) {
        let Some(before) = block_before(g, &evolution) else { continue };
        let widener = Widener { evolution: &evolution, before, wide };
        let phis: SmallVec<[Node; 8]> = g.phis(evolution.around().header).filter(|&phi| is_narrow(g, phi)).collect();
        for phi in phis {
            if let Some(extension) = widener.extension_of(g, phi, MOST_STEPS)
                && let Some(counter) = evolution.counter(g, phi)
                && counter.step.as_constant() != Some(0)
            {
                match widener.plan(g, counter, g.is_signed(extension)) {
                    Some(plan) => _ = g.rewrite(WIDEN, phi, |g| widener.widen(g, &plan)),
                    None => g.decline(phi, Reason::new("may-wrap").because_of(extension)),
                }
            }
        }
    }
}

/// How a counter is widened.
struct Plan {
    counter: Counter,
    /// The wide counter is the signed reading of the narrow one.
    signed: bool,
    /// What each round adds to that.
    step: Sum,
    /// The readings in which the wide counter fits the narrow mode.
    phi_fits: Promises,
    /// The same for its next value, which is computed also in the last round.
    next_fits: Promises,
}

struct Widener<'e> {
    evolution: &'e Evolution,
    /// Where invariants are extended.
    before: Node,
    wide: Mode,
}

impl Widener<'_> {
    /// An extension in the loop to which `n` leads by operations that may well not wrap.
    fn extension_of(&self, g: &Graph, n: Node, steps: u32) -> Option<Node> {
        g.users(n).take(MOST_USERS).find_map(|user| {
            if !self.evolution.contains(g.block(user)) {
                None
            } else if g.op(user) == Op::Conv && g.mode(user) == self.wide {
                Some(user)
            } else if may_pass_on(g, user) {
                self.extension_of(g, user, steps.checked_sub(1)?)
            } else {
                None
            }
        })
    }

    /// The plan that makes an extension of this kind needless, if the counter does not wrap.
    fn plan(&self, g: &Graph, counter: Counter, extends_sign: bool) -> Option<Plan> {
        let prover = self.evolution.prover();
        let (signed, step) = match prover.exact_step(g, &counter, extends_sign) {
            Some(step) => (extends_sign, step),
            None => (!extends_sign, prover.exact_step(g, &counter, !extends_sign)?),
        };
        let own = Number { node: counter.phi, signed };
        let mut phi_fits = no_wrap(signed);
        let only_grows = step.as_constant().is_some_and(|step| step > 0);
        let starts_natural = g.value(counter.start).is_some_and(|start| !start.is_negative());
        if signed && only_grows && starts_natural
            || prover.fits(g, &own.into(), Number { signed: !signed, ..own }, g.block(counter.phi))
        {
            phi_fits = Promises::NO_WRAP;
        } else if signed != extends_sign {
            return None;
        }
        let next = Sum::from(own).plus(&step)?;
        let mut next_fits = Promises::empty();
        if counter.promised_step(g, prover.dominators(), signed).is_some() {
            // Above a number that is not negative, the signed reading is the unsigned one.
            next_fits = if signed && only_grows { phi_fits } else { no_wrap(signed) };
        }
        for reading in [true, false] {
            let number = Number { signed: reading, ..own };
            if !next_fits.contains(no_wrap(reading)) && prover.fits(g, &next, number, g.block(counter.next)) {
                next_fits |= no_wrap(reading);
            }
        }
        Some(Plan { counter, signed, step, phi_fits, next_fits })
    }

    fn widen(&self, g: &mut Edit<'_>, plan: &Plan) {
        let Counter { phi, start, next, .. } = plan.counter;
        g.in_block(self.before);
        let wide_start = self.extend(g, start, plan.signed);
        let step = plan.step.build(g, self.wide);
        let wide_phi = g.new_phi(g.block(phi), self.wide, &vec![wide_start; g.inputs(phi).len()]);
        let wide_next = g.at(next).add(wide_phi, step);
        for index in 0..g.inputs(phi).len() {
            if g.input(phi, index) == next {
                g.set_input(wide_phi, index, wide_next);
            }
        }
        // A narrow value and a narrow step are far from the ends of the wide mode.
        if let Some(step) = plan.step.as_constant().filter(|step| step.unsigned_abs() <= 1 << g.mode(phi).bits()) {
            let only_grows = step > 0 && plan.phi_fits.contains(Promises::NO_UNSIGNED_WRAP);
            g.promise(wide_next, if only_grows { Promises::NO_WRAP } else { Promises::NO_SIGNED_WRAP });
        } else if !plan.next_fits.is_empty() {
            g.promise(wide_next, Promises::NO_SIGNED_WRAP);
        }
        let narrow_next = truncate(g, wide_next, next);
        g.promise(narrow_next, plan.next_fits);
        let narrow_phi = truncate(g.at(phi), wide_phi, phi);
        g.promise(narrow_phi, plan.phi_fits);

        // The tests go first, since proofs about the wide counter need them.
        let mut truncations = vec![narrow_next, narrow_phi];
        for &truncation in &truncations {
            self.widen_tests(g, truncation);
        }
        while let Some(truncation) = truncations.pop() {
            let users: SmallVec<[Node; 8]> = g.users(truncation).collect();
            for user in users {
                if let Some(moved) = self.widen_user(g, truncation, user) {
                    self.widen_tests(g, moved);
                    truncations.push(moved);
                }
            }
        }
    }

    /// Lets the comparisons of a truncation compare wide values.
    fn widen_tests(&self, g: &mut Edit<'_>, truncation: Node) {
        let tests: SmallVec<[Node; 4]> = g.users(truncation).filter(|&user| g.op(user) == Op::Cmp).collect();
        for test in tests {
            let Some(ops::Cmp { left, right, comparison }) = g.parts(test) else { continue };
            let is_in_loop = self.evolution.contains(g.block(test));
            // Extending with the sign keeps the unsigned order as well.
            let signed = comparison.is_signed() || comparison.is_equality() || !fits(g, truncation, false);
            let signed = signed && (comparison.is_signed() || fits(g, truncation, true));
            if is_in_loop && fits(g, truncation, signed) {
                g.at(test);
                let left = self.extend(g, left, signed);
                let right = self.extend(g, right, signed);
                let wide_test = g.cmp(comparison, left, right);
                g.replace(test, wide_test);
            }
        }
    }

    /// Cancels a truncation with its user, or moves it past that. Gives the truncation in its new place.
    fn widen_user(&self, g: &mut Edit<'_>, truncation: Node, user: Node) -> Option<Node> {
        if let Some(ops::Conv { how, .. }) = g.parts(user) {
            let takes_either = g.promises_where_used(user).contains(Promises::NON_NEGATIVE);
            let cancels = fits(g, truncation, how.signed) || takes_either && fits(g, truncation, true);
            if cancels && g.mode(user) == self.wide {
                let ops::Conv { value, .. } = g.unpack(truncation);
                g.replace(user, value);
            }
            return None;
        }
        if !may_pass_on(g, user) {
            return None;
        }
        let extends_sign = g.is_signed(self.extension_of(g, user, MOST_STEPS)?);
        let is_exact = |&signed: &bool| {
            let is_proved = || self.evolution.prover().exact_definition(g, Number { node: user, signed }).is_some();
            fits(g, truncation, signed) && (fits(g, user, signed) || is_proved())
        };
        let signed = [extends_sign, !extends_sign].into_iter().find(is_exact)?;
        Some(self.widen_operation(g, user, signed))
    }

    /// Replaces an operation that does not wrap by the truncation of a wide one.
    fn widen_operation(&self, g: &mut Edit<'_>, n: Node, signed: bool) -> Node {
        let is_promised = fits(g, n, signed);
        let mut operands = SmallVec::<[Node; 2]>::from(g.inputs(n));
        g.at(n);
        for operand in &mut operands {
            // A proof takes a constant with its top bit set for a negative one.
            let signed = signed || !is_promised && g.is_const(*operand);
            *operand = self.extend(g, *operand, signed);
        }
        let attr = if g.op(n) == Op::Shl { Attr::Shift(None) } else { Attr::None };
        let wide = g.create(g.op(n), self.wide, &operands, attr);
        let narrow = g.conv(wide, g.mode(n), false);
        if is_promised {
            g.promise_like(wide, n, no_wrap(signed));
            g.promise_like(narrow, n, no_wrap(signed));
        } else {
            g.promise(wide, Promises::NO_SIGNED_WRAP);
            g.promise(narrow, no_wrap(signed));
        }
        g.replace(n, narrow);
        narrow
    }

    /// `n` in the wide mode. An invariant is extended before the loop.
    fn extend(&self, g: &mut Edit<'_>, n: Node, signed: bool) -> Node {
        if let Some(value) = g.value(n) {
            return g.constant(value.resize(self.wide, signed));
        }
        let block = g.current_block();
        if let Some(ops::Conv { value, .. }) = g.parts(n)
            && g.mode(value) == self.wide
            && fits(g, n, signed)
        {
            return value;
        }
        if self.evolution.is_invariant(g, n) {
            g.in_block(self.before);
        }
        let extended = g.conv(n, self.wide, signed);
        g.in_block(block);
        extended
    }
}

fn no_wrap(signed: bool) -> Promises {
    if signed { Promises::NO_SIGNED_WRAP } else { Promises::NO_UNSIGNED_WRAP }
}

/// Is the true result of `n` promised to fit its mode, for the users that it has?
fn fits(g: &Graph, n: Node, signed: bool) -> bool {
    g.promises_where_used(n).contains(no_wrap(signed))
}

/// Is `n` an operation of which it is promised, or may be proved, that it does not wrap?
fn may_pass_on(g: &Graph, n: Node) -> bool {
    if let Some(ops::Shl { count, modulus, .. }) = g.parts(n) {
        return modulus.is_none() && g.value(count).is_some_and(|count| count.as_count(g.mode(n)).is_some());
    }
    is_arithmetic(g, n) && g.mode(n).is_int()
}

/// Replaces `old` by the low bits of `wide`.
fn truncate(g: &mut Edit<'_>, wide: Node, old: Node) -> Node {
    let narrow = g.conv(wide, g.mode(old), false);
    g.replace(old, narrow);
    narrow
}
