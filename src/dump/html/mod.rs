//! One self-contained HTML page: the report, and some functions pass by pass.
//!
//! The page's markup, style and scripts are the files beside this one. The data is JSON inside the page, with each
//! function in an element of its own that is parsed only when it is shown.

use std::io::Write;
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::{Dumper, Subject};
use crate::Result;
use crate::format::Source;
use crate::ir::{Context, Map, Mode, Name, Set};
use crate::stats::{Chronicle, FunctionFilter, FunctionReport};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// In the order in which they need each other.
const SCRIPTS: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("overview.js"),
    include_str!("history.js"),
    include_str!("layout.js"),
    include_str!("graph.js"),
    include_str!("page.js"),
];

/// Writes a page that needs no network. It shows the subject's report, and the graphs of the functions that were given
/// [`with_history`](Self::with_history).
#[derive(Clone, Debug, Default)]
pub struct Html {
    /// For each function its file, its name, and its history as JSON.
    functions: Vec<(String, String, String)>,
}

/// JSON in which nothing can end or change a `script` element.
fn inert(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

/// Numbers the different texts of a page.
#[derive(Default)]
struct Texts(Map<String, usize>, Vec<String>);

impl Texts {
    fn number(&mut self, text: &str) -> usize {
        *self.0.entry_ref(text).or_insert_with(|| (self.1.push(text.to_owned()), self.1.len() - 1).1)
    }
}

/// Columns rather than rows, since keys would be most of the text. -1 stands for nothing.
fn history(chronicle: &Chronicle, cx: &Context) -> String {
    let mut texts = Texts::default();
    let Chronicle { nodes, steps, frames, .. } = chronicle;
    let column = |cell: &dyn Fn(&crate::stats::Life) -> Option<u32>| {
        nodes.iter().map(|life| cell(life).map_or(-1, i64::from)).collect::<Vec<_>>()
    };
    let modes: String = nodes
        .iter()
        .map(|life| match life.mode {
            Mode::M => 'M',
            Mode::X => 'X',
            Mode::BB => 'B',
            _ => 'D',
        })
        .collect();
    let labels: Vec<usize> = nodes.iter().map(|life| texts.number(&life.label)).collect();
    let sources: Vec<i64> =
        nodes.iter().map(|life| life.position.map_or(-1, |at| texts.number(&at.describe(cx)) as i64)).collect();
    let causes: Vec<usize> = steps.iter().map(|step| texts.number(&step.cause.to_string())).collect();
    let subjects: Vec<i64> = steps.iter().map(|step| step.subject.map_or(-1, i64::from)).collect();
    let changes: Vec<(usize, &[u32])> = nodes
        .iter()
        .enumerate()
        .filter(|(_, life)| !life.changes.is_empty())
        .map(|(id, life)| (id, &life.changes[life.changes.len().saturating_sub(8)..]))
        .collect();
    let declined = nodes
        .iter()
        .enumerate()
        .flat_map(|(id, life)| life.declined.iter().map(move |(cause, reason)| (id, format!("{cause}: {reason}"))));
    let frames: Vec<_> = frames.iter().map(|frame| (frame.pass, frame.steps, &frame.nodes, &frame.marks)).collect();
    let lives = (
        column(&|life| Some(life.index)),
        column(&|life| Some(life.born)),
        column(&|life| Some(life.end?.0)),
        column(&|life| life.end?.1),
    );
    inert(&(texts.1, modes, labels, sources, lives, (causes, subjects), changes, declined.collect::<Vec<_>>(), frames))
}

impl Html {
    /// Adds the functions of one input, which a [`History`](crate::stats::History) with frames has followed.
    pub fn with_history(mut self, file: &str, chronicles: &[Chronicle], cx: &Context) -> Html {
        let framed = chronicles.iter().filter(|chronicle| !chronicle.frames.is_empty());
        self.functions
            .extend(framed.map(|chronicle| (file.to_owned(), chronicle.name.to_string(), history(chronicle, cx))));
        self
    }

    /// Adds the functions of another page.
    pub fn join(mut self, other: Html) -> Html {
        self.functions.extend(other.functions);
        self
    }

    /// All functions of a small program; otherwise `main` and the largest few. The page has so many `inputs`.
    pub fn sensible_few(source: &Source<'_>, inputs: usize) -> FunctionFilter {
        /// The bytes of text whose history makes a page of a few megabytes.
        const BUDGET: usize = 1_800_000;
        let (budget, bodies) = (BUDGET / inputs.max(1), &source.bodies);
        let mut functions: Vec<(&Name, usize)> =
            bodies.functions().iter().map(|&f| &source.program[f].name).zip(bodies.lengths().iter().copied()).collect();
        functions.sort_by_key(|&(name, length)| (name.as_bytes() != b"main", std::cmp::Reverse(length)));
        let most = if bodies.lengths().iter().sum::<usize>() <= budget / 2 { usize::MAX } else { 8 };
        let mut left = budget;
        let fits = |&(_, length): &(&Name, usize)| left.checked_sub(length).map(|rest| left = rest).is_some();
        let chosen: Set<Name> = functions.into_iter().filter(fits).take(most).map(|(name, _)| name.clone()).collect();
        Arc::new(move |name| chosen.contains(name))
    }
}

impl Dumper for Html {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let report = subject.report;
        let times: Map<&str, i64> =
            report.timers.functions.iter().map(|time| (time.name.as_str(), time.total_ns)).collect();
        let histories: Map<(&str, &str), usize> =
            self.functions.iter().enumerate().map(|(index, it)| ((&*it.0, &*it.1), index)).collect();
        let row = |f: &FunctionReport| {
            let history = histories.get(&(&*f.file, &*f.name)).or_else(|| {
                self.functions
                    .iter()
                    .position(|it| f.file.is_empty() && it.1 == f.name)
                    .and_then(|at| histories.get(&(&*self.functions[at].0, &*f.name)))
            });
            json!({
                "name": f.name, "title": f.title(), "file": f.file, "flags": f.flags().collect::<Vec<_>>(), "history": history,
                "nodes": f.alive.total(), "created": f.created.total(), "blocks": f.blocks.len(), "calls": f.calls,
                "inlinedInto": f.calls_inlined, "timesInlined": f.times_inlined, "ns": times.get(&*f.name).unwrap_or(&0),
            })
        };
        let functions: Vec<_> = report.functions.iter().map(row).collect();
        let Some((head, tail)) = PAGE.split_once("<!-- content -->") else { return Ok(()) };
        write!(out, "{head}<style>\n{STYLE}</style>\n")?;
        let overview = json!({
            "total": report.total, "passes": report.passes, "inlining": report.inlining, "timers": report.timers.tree, "functions": functions,
        });
        writeln!(out, "<script type=\"application/json\" id=\"report\">{}</script>", inert(&overview))?;
        for (index, (_, _, history)) in self.functions.iter().enumerate() {
            writeln!(out, "<script type=\"application/json\" id=\"history{index}\">{history}</script>")?;
        }
        // Each file is a module of its own, for its linter and type checker. Here they are one.
        let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
        let script: Vec<&str> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
        Ok(write!(out, "<script type=\"module\">\n{}\n</script>{tail}", script.join("\n"))?)
    }
}
