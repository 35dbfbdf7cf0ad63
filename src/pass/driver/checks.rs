//! What the driver mends and checks between passes, so that no pass starts from a graph that breaks the rules.

use slotmap::SecondaryMap;

use crate::analysis::{missing_keep_alives, verify, verify_keep_alives, verify_structure};
use crate::ir::{Edit, Entity, Op, Program, Sig};
use crate::{Result, Violation};

/// Makes End keep what the loops of a graph need.
pub fn keep_loops_alive(g: &mut Edit<'_>) {
    for n in missing_keep_alives(g.view()) {
        g.keep_alive(n);
    }
}

/// Keeps or withdraws the promises of a graph, after a pass that says it keeps them or does not.
pub fn settle_promises(g: &mut Edit<'_>, are_kept: bool) {
    if are_kept {
        g.trust_promises();
    } else {
        g.withdraw_doubtful_promises();
    }
}

/// Runs the verifier, as a phase of its own, and blames `pass`.
pub fn verify_unmended(g: &mut Edit<'_>, pass: &'static str) -> Result<()> {
    g.phase("verify", |g| Ok(verify(g.view()).map_err(|violation| Violation { pass, ..violation })?))
}

/// The same for a graph whose loops must be kept alive by now.
pub fn verify_after(g: &mut Edit<'_>, pass: &'static str) -> Result<()> {
    verify_unmended(g, pass)?;
    Ok(verify_keep_alives(g.view()).map_err(|violation| Violation { pass, ..violation })?)
}

/// Checks the rules that no single edit can, and blames `pass`.
pub fn check_after(g: &mut Edit<'_>, pass: &'static str) -> Result<()> {
    g.drop_unreachable();
    g.phase("verify", |g| Ok(verify_structure(g.view()).map_err(|violation| Violation { pass, ..violation })?))
}

/// Mends and checks what a pass has done so far, before another runs inside it.
pub fn check_before_inner_pass(g: &mut Edit<'_>) {
    if g.fault().is_some() {
        return;
    }
    keep_loops_alive(g);
    g.drop_unreachable();
    if let Err(violation) = verify_structure(g.view()) {
        g.fail_with(violation);
    }
}

/// The signatures of all functions at one time.
pub struct Signatures(SecondaryMap<Entity, Sig>);

impl Signatures {
    pub fn of(program: &Program) -> Signatures {
        Signatures(program.globals().filter_map(|(entity, global)| Some((entity, global.signature()?))).collect())
    }

    /// Checks that each Call which fitted its callee then still does, and blames `pass`.
    pub fn check_calls(&self, program: &Program, pass: &'static str) -> Result<()> {
        for g in program.graphs() {
            for call in g.nodes_of(Op::Call) {
                let Some(callee) = g.callee(call) else { continue };
                let (Some(&old), Some(new)) = (self.0.get(callee), program.signature(callee)) else { continue };
                let Some(passed) = g.call_signature(call) else { continue };
                if program.context()[old].accepts(passed) && !new.accepts(passed) {
                    let violation = g.violation(call, "a Call fits the new signature of its callee");
                    return Err(Violation { pass, ..violation }.into());
                }
            }
        }
        Ok(())
    }
}
