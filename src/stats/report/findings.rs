//! All remarks on a function in one form, for people to read.

use std::fmt::{self, Display};

use super::function::FunctionReport;
use super::remarks::{CallReport, Declined, Grounds, Link, PassRemark, Remark};
use crate::stats::names::{fold_arguments, short_title};

/// The pass that decides on calls.
const INLINER: &str = "inline";

/// What a [`Finding`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// A call was inlined.
    Inlined,
    /// A call is still there.
    CallLeft,
    /// A pass has left something alone.
    Declined,
    /// A pass has stated a fact of its own.
    Remark,
}

/// One thing that a pass has decided or said about a place in a function. All its names are [short](short_title).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding<'r> {
    /// The pass.
    pub pass: &'r str,
    /// What it tells.
    pub kind: FindingKind,
    /// The index of the node: in the final graph if the node is left or declined, and else the one that it had then.
    pub node: u32,
    /// What the node is, such as `call of n::twice<int>`, `loop` or `Load`.
    pub subject: String,
    /// `inlined`, a reason, or the name of a remark.
    pub outcome: &'r str,
    /// The details of a reason.
    pub grounds: Grounds,
    /// Those in words, or the numbers of a remark.
    pub details: String,
    /// Where the code was written, and then each call by which it was inlined. There is always a first link.
    pub chain: Vec<Link>,
    /// How often a call that is left was executed in a run.
    pub executed: u64,
}

impl Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { pass, subject, outcome, details, .. } = self;
        match self.kind {
            FindingKind::Inlined => write!(f, "{subject}: inlined")?,
            FindingKind::CallLeft => write!(f, "{subject}: not inlined, {outcome}")?,
            FindingKind::Declined => write!(f, "{subject}: left alone by {pass}, {outcome}")?,
            FindingKind::Remark => write!(f, "{subject}: remark of {pass}, {outcome}")?,
        }
        if details.is_empty() { Ok(()) } else { write!(f, " ({details})") }
    }
}

/// How a call of the function of this linker's name is called. An indirect call names none.
pub(in crate::stats) fn call_of(callee: &str) -> String {
    if callee.is_empty() { "indirect call".to_owned() } else { format!("call of {}", short_title(callee)) }
}

impl FunctionReport {
    /// Its calls that are left, what passes have declined, their remarks, and its calls that were inlined.
    ///
    /// If calls were not [followed](crate::stats::Stats::follow_calls), or the function is deleted, the calls that the
    /// inliner refused here stand in for those that are left.
    pub fn findings(&self) -> Vec<Finding<'_>> {
        let mut findings: Vec<Finding<'_>> = self.calls_left.iter().map(|call| self.of_call(call)).collect();
        let (inlined, refused): (Vec<&Remark>, Vec<&Remark>) =
            self.remarks.iter().partition(|remark| remark.outcome == Remark::INLINED);
        if self.refusals_stand_in() {
            findings.extend(refused.into_iter().map(|remark| self.of_decision(remark, FindingKind::CallLeft)));
        }
        findings.extend(self.declined.iter().map(|declined| self.of_declined(declined)));
        findings.extend(self.pass_remarks.iter().map(|remark| self.of_remark(remark)));
        findings.extend(inlined.into_iter().map(|remark| self.of_decision(remark, FindingKind::Inlined)));
        findings
    }

    /// Does it have calls that [`calls_left`](Self::calls_left) does not list?
    pub fn refusals_stand_in(&self) -> bool {
        self.calls_left.is_empty() && self.calls > 0
    }

    fn of_call<'r>(&self, call: &'r CallReport) -> Finding<'r> {
        let written_in = if call.written_in.is_empty() { &self.name } else { &call.written_in };
        let grounds = call.all_grounds();
        Finding {
            pass: INLINER,
            kind: FindingKind::CallLeft,
            node: call.node,
            subject: call_of(&call.callee),
            outcome: &call.reason,
            details: grounds.to_string(),
            grounds,
            chain: readable(&call.chain, written_in, &call.position),
            executed: call.executed,
        }
    }

    fn of_decision<'r>(&self, remark: &'r Remark, kind: FindingKind) -> Finding<'r> {
        let grounds = match kind {
            FindingKind::Inlined => Grounds::default(),
            _ => or_sizes(&remark.grounds, remark.callee_size, remark.budget),
        };
        Finding {
            pass: INLINER,
            kind,
            node: remark.node,
            subject: call_of(&remark.callee),
            outcome: &remark.outcome,
            details: if kind == FindingKind::Inlined {
                format!("size {}", remark.callee_size)
            } else {
                grounds.to_string()
            },
            grounds,
            chain: readable(&remark.chain, &self.name, &remark.position),
            executed: 0,
        }
    }

    fn of_declined<'r>(&self, declined: &'r Declined) -> Finding<'r> {
        Finding {
            pass: &declined.pass,
            kind: FindingKind::Declined,
            node: declined.node,
            subject: declined.subject.clone(),
            outcome: &declined.reason,
            grounds: declined.grounds.clone(),
            details: declined.grounds.to_string(),
            chain: readable(&declined.chain, &self.name, &declined.position),
            executed: 0,
        }
    }

    fn of_remark<'r>(&self, remark: &'r PassRemark) -> Finding<'r> {
        let values: Vec<String> = remark.values.iter().map(|(key, value)| format!("{key}={value}")).collect();
        Finding {
            pass: &remark.pass,
            kind: FindingKind::Remark,
            node: remark.node,
            subject: if remark.subject.is_empty() { "node".to_owned() } else { remark.subject.clone() },
            outcome: &remark.name,
            grounds: Grounds::default(),
            details: values.join(" "),
            chain: readable(&remark.chain, &self.name, &remark.position),
            executed: 0,
        }
    }
}

impl CallReport {
    /// Its [`grounds`](Self::grounds), with the callee's size if they name no quantity and that is beyond the budget.
    pub fn all_grounds(&self) -> Grounds {
        or_sizes(&self.grounds, self.callee_size, self.budget)
    }
}

/// An own policy, like an older report, gives no quantity. A size beyond the budget is one.
fn or_sizes(grounds: &Grounds, callee_size: u64, budget: u64) -> Grounds {
    let mut grounds = grounds.clone();
    if grounds.unit.is_empty() && budget > 0 && callee_size > budget {
        grounds.found = callee_size;
        grounds.unit = "in size".into();
        grounds.limit = budget;
    }
    grounds
}

/// The chain with short names; without one, the single place.
fn readable(chain: &[Link], function: &str, position: &str) -> Vec<Link> {
    if chain.is_empty() {
        return vec![Link::at(&short_title(function), position)];
    }
    chain.iter().map(|link| Link { function: fold_arguments(&short_title(&link.function)), ..link.clone() }).collect()
}
