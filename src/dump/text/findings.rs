//! The tables of what passes have decided in a function: calls left, things declined, remarks, and calls inlined.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::table::Table;
use crate::dump::words::short_position;
use crate::stats::{Finding, FindingKind, Grounds, Link};

const NO_BODY: &str = "no-body";

/// How much of a chain of inlined calls is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chains {
    /// The names of the functions, and the position in the innermost.
    Brief,
    /// The position in each function.
    Whole,
}

/// Writes up to `limit` findings of each kind: the most executed first, and else in the order of the source. Calls of
/// functions without a body come last, since there was nothing to decide.
pub(super) fn write(
    mut findings: Vec<Finding<'_>>,
    chains: Chains,
    limit: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    findings.sort_by_key(|finding| {
        let place = finding.chain.last().map(|link| (link.line, link.column));
        (Reverse(finding.executed), finding.outcome == NO_BODY, place)
    });
    let mut left = Table::new(&["Not inlined", "reason", "admitted by", "at", "by way of"], limit).with_names(5);
    let mut declined =
        Table::new(&["Declined", "by", "reason", "admitted by", "at", "because of", "by way of"], limit).with_names(7);
    let mut remarks = Table::new(&["Remark on", "by", "says", "at", "by way of"], limit).with_names(5);
    let mut inlined = Table::new(&["Inlined", "with", "at", "by way of"], limit).with_names(4);
    for finding in &findings {
        let Finding { pass, node, subject, outcome, grounds, details, .. } = finding;
        let Some((here, inner)) = finding.chain.split_last() else { continue };
        let at = short_position(&here.position());
        let way = way(inner, chains);
        // Only what is still there has the number that `dump` and `--node` know.
        let numbered = format!("n{node} {subject}");
        let reason = with_quantity(outcome, grounds);
        let option = if grounds.option.is_empty() { String::new() } else { format!("--set {}", grounds.option) };
        match finding.kind {
            FindingKind::CallLeft => left.row(&[&numbered, &reason, &option, &at, &way]),
            FindingKind::Declined => declined.row(&[&numbered, pass, &reason, &option, &at, &obstacle(grounds), &way]),
            FindingKind::Remark => remarks.row(&[subject, pass, &format!("{outcome} {details}"), &at, &way]),
            FindingKind::Inlined => inlined.row(&[subject, details, &at, &way]),
        }
    }
    for table in [left, declined, remarks, inlined] {
        table.write(out)?;
    }
    Ok(())
}

pub(super) fn with_quantity(reason: &str, grounds: &Grounds) -> String {
    if grounds.unit.is_empty() { reason.to_owned() } else { format!("{reason} ({})", grounds.quantity()) }
}

fn obstacle(grounds: &Grounds) -> String {
    match grounds.obstacle.rsplit_once(" at ") {
        Some((subject, position)) => format!("{subject} at {}", short_position(position)),
        None => grounds.obstacle.clone(),
    }
}

/// The inlined functions from the outermost to the one in which the code was written.
fn way(inner: &[Link], chains: Chains) -> String {
    let mut steps = Vec::new();
    for (depth, link) in inner.iter().enumerate().rev() {
        if !link.file.is_empty() && (depth == 0 || chains == Chains::Whole) {
            steps.push(format!("{} at {}", link.function, short_position(&link.position())));
        } else {
            let name = if depth == 0 || chains == Chains::Whole { &link.function } else { last_part(&link.function) };
            steps.push(name.to_owned());
        }
    }
    steps.join(" → ")
}

/// A function's name without its namespace and its type. A closure keeps the function that it stands in.
fn last_part(name: &str) -> &str {
    let is_whole = |part: &str| !part.starts_with('{') && part.matches('<').count() == part.matches('>').count();
    let mut parts = name.rmatch_indices("::").map(|(place, _)| &name[place + 2..]);
    parts.find(|part| part.starts_with("operator") || is_whole(part)).unwrap_or(name)
}
