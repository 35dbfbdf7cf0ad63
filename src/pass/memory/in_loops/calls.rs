//! Hoisting Calls that only read, such as `strlen` in the test of a loop.

use super::invariant::Invariant;
use super::rewrites::HOIST_CALL;
use super::round::{Link, Round};
use crate::analysis::Aliasing;
use crate::ir::{CallFlags, Edit, Make, Mode, Reason, View, ops, proj};
use crate::pass::memory::calls::replace_call;
use crate::transform::{Point, Toolkit};

pub fn try_call(g: &mut Edit<'_>, aliasing: &Aliasing, round: &Round, link: Link) {
    let call = link.node;
    if !g.view().summary(call).is_repeatable() || g.proj(call, proj::RESULT).is_none() {
        return;
    }
    let Some(operands) = Invariant::of(g, &round.body, &g.inputs(call)[ops::Call::CALLEE..]) else { return };
    if let Err(reason) = check(g.view(), aliasing, round, link) {
        g.decline(call, reason);
        return;
    }
    g.rewrite(HOIST_CALL, call, |g| {
        let Some(preheader) = g.make_preheader(&round.body) else { return };
        operands.hoist(g, preheader, true);
        let mut inputs = g.inputs(call).to_vec();
        let mut hoisted = call;
        g.insert_effect(Point::Exit(preheader), |g, memory| {
            inputs[ops::Call::MEMORY] = memory;
            hoisted = g.copy(call, &inputs);
            g.new_proj(hoisted, proj::MEMORY, Mode::M)
        });
        replace_call(g, call, hoisted);
    });
}

fn check(g: View<'_>, aliasing: &Aliasing, round: &Round, Link { node: call, is_certain }: Link) -> Result<(), Reason> {
    if let Some(writer) = round.live_writers(&g).find(|&writer| aliasing.may_disturb(g, writer, call)) {
        return Err(Reason::new("may-be-written").because_of(writer));
    }
    // The effects before it in the first round must still happen.
    if !g.summary(call).always_returns() || g.has_control_projs(call) {
        return Err("may-not-return".into());
    }
    if g.call_flags(call).contains(CallFlags::NO_DUPLICATE) {
        return Err("must-stay-in-place".into());
    }
    // Even a function that only reads may trap on arguments that it was not meant to get.
    if !is_certain {
        return Err("may-not-run".into());
    }
    round.check_entry(&g)
}
