//! What a report says about one function beyond its row in the overview, as `scripts/dossier.js` reads it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::stats::{self, Counts, FindingKind, FunctionReport, short_title};

#[derive(Serialize)]
struct Line {
    file: String,
    line: u32,
}

#[derive(Serialize)]
struct Finding<'r> {
    kind: &'static str,
    pass: &'r str,
    node: u32,
    subject: String,
    outcome: &'r str,
    details: String,
    chain: Vec<Line>,
}

impl<'r> Finding<'r> {
    fn of(finding: stats::Finding<'r>) -> Finding<'r> {
        let stats::Finding { kind, pass, node, subject, outcome, details, chain, .. } = finding;
        let chain = chain.into_iter().map(|link| Line { file: link.file, line: link.line }).collect();
        Finding { kind: kind_name(kind), pass, node, subject, outcome, details, chain }
    }
}

pub(super) fn kind_name(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Inlined => "inlined",
        FindingKind::CallLeft => "left",
        FindingKind::Declined => "declined",
        FindingKind::Remark => "remark",
    }
}

#[derive(Serialize)]
struct BlockCount {
    id: u32,
    executed: u64,
}

/// What is compared of a function. One that a run lacks has nothing.
#[derive(Default, Serialize)]
struct Side {
    alive: Counts,
    /// The inliner's decisions, by names such as `square: inlined`.
    outcomes: Counts,
}

impl Side {
    fn of(function: &FunctionReport) -> Side {
        let mut outcomes = Counts::default();
        for remark in &function.remarks {
            let callee = if remark.callee.is_empty() { "call".to_owned() } else { short_title(&remark.callee) };
            outcomes.add(format!("{callee}: {}", remark.outcome), 1);
        }
        Side { alive: function.share_of_total().alive.clone(), outcomes }
    }
}

#[derive(Serialize)]
struct Comparison {
    before: Side,
    after: Side,
}

#[derive(Serialize)]
pub(super) struct Facts<'r> {
    findings: Vec<Finding<'r>>,
    /// The blocks that ran.
    blocks: Vec<BlockCount>,
    /// The number of each file whose text is on the page.
    pub sources: BTreeMap<&'r str, usize>,
    comparison: Option<Comparison>,
}

impl<'r> Facts<'r> {
    pub fn of(function: &'r FunctionReport) -> Facts<'r> {
        let ran = function.blocks.iter().filter(|block| block.executed > 0);
        Facts {
            findings: function.findings().into_iter().map(Finding::of).collect(),
            blocks: ran.map(|block| BlockCount { id: block.id, executed: block.executed }).collect(),
            sources: BTreeMap::new(),
            comparison: None,
        }
    }

    /// Adds how `function` differs from its row in another run, if it has one there.
    pub fn compare(&mut self, function: &FunctionReport, earlier: Option<&FunctionReport>) {
        self.comparison =
            Some(Comparison { before: earlier.map(Side::of).unwrap_or_default(), after: Side::of(function) });
    }
}
