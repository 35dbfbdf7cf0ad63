//! One self-contained HTML page: the report, and some functions pass by pass.
//!
//! The page's markup, style and scripts are the files beside this one. The data is JSON inside the page, with each
//! function in an element of its own that is parsed only when it is shown.

mod history;
mod overview;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;

use self::history::Packed;
use self::overview::Overview;
use super::dumper::{Dumper, Subject};
use crate::Result;
use crate::format::Source;
use crate::ir::{Context, Map, Name, Set};
use crate::stats::{Chronicle, FunctionFilter, FunctionReport, Hotness, Report};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// In the order in which they need each other.
const SCRIPTS: [&str; 9] = [
    include_str!("dom.js"),
    include_str!("functions.js"),
    include_str!("overview.js"),
    include_str!("history.js"),
    include_str!("layout.js"),
    include_str!("picture.js"),
    include_str!("graph.js"),
    include_str!("details.js"),
    include_str!("page.js"),
];

/// The bytes of input whose history makes a page of a few megabytes.
const TEXT_BUDGET: usize = 1_800_000;
/// So many functions of a large program get a history.
const FEW: usize = 8;

#[derive(Clone, Debug)]
struct FunctionHistory {
    file: String,
    name: String,
    json: String,
}

/// Writes a page that needs no network. It shows the subject's report, and the graphs of the functions that were given
/// [`with_history`](Self::with_history).
#[derive(Clone, Debug, Default)]
pub struct Html {
    histories: Vec<FunctionHistory>,
}

impl Html {
    /// Adds the functions of one input, which a [`History`](crate::stats::History) with frames has followed.
    pub fn with_history(mut self, file: &str, chronicles: &[Chronicle], cx: &Context) -> Html {
        for chronicle in chronicles.iter().filter(|chronicle| !chronicle.frames.is_empty()) {
            let json = inert_json(&Packed::of(chronicle, cx));
            self.histories.push(FunctionHistory { file: file.to_owned(), name: chronicle.name.to_string(), json });
        }
        self
    }

    /// Adds the functions of another page.
    pub fn join(mut self, other: Html) -> Html {
        self.histories.extend(other.histories);
        self
    }

    /// All functions of a small program, with those that passes add to it; otherwise `main` and the largest few. The
    /// page has so many `inputs`.
    pub fn sensible_few(source: &Source<'_>, inputs: usize) -> FunctionFilter {
        choose(source, TEXT_BUDGET / inputs.max(1), |name| i64::from(name.as_bytes() == b"main"))
    }

    /// All functions of a small program; otherwise the few in which a run executed most.
    pub fn hottest_few(source: &Source<'_>, run: &Report) -> FunctionFilter {
        let hot = Hotness::of(&run.functions).functions;
        let executed: Map<&[u8], i64> = hot.iter().map(|row| (row.name.as_bytes(), row.executed.total())).collect();
        choose(source, TEXT_BUDGET, |name| executed.get(name.as_bytes()).copied().unwrap_or(0))
    }

    fn write(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let mut numbers = Map::<(&str, &str), usize>::default();
        for (number, history) in self.histories.iter().enumerate() {
            numbers.insert((&history.file, &history.name), number);
            // A report need not name its file.
            numbers.entry(("", &history.name)).or_insert(number);
        }
        let history_of = |function: &FunctionReport| numbers.get(&(&*function.file, &*function.name)).copied();

        let (head, tail) = PAGE.split_once("<!-- content -->").expect("the page has a place for its content");
        writeln!(out, "{head}<style>\n{STYLE}</style>")?;
        let overview = inert_json(&Overview::of(report, history_of));
        writeln!(out, "<script type=\"application/json\" id=\"report\">{overview}</script>")?;
        for (number, history) in self.histories.iter().enumerate() {
            writeln!(out, "<script type=\"application/json\" id=\"history{number}\">{}</script>", history.json)?;
        }
        writeln!(out, "<script type=\"module\">")?;
        // Each file is a module of its own, for its linter and type checker. Here they are one.
        for line in SCRIPTS.iter().flat_map(|script| script.lines()) {
            if !line.starts_with("import ") {
                writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
            }
        }
        write!(out, "</script>{tail}")
    }
}

impl Dumper for Html {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        Ok(self.write(subject.report, out)?)
    }
}

/// JSON in which nothing can end or change a `script` element.
fn inert_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are strings").replace('<', "\\u003c")
}

/// Chooses every function if their text takes half of the budget at most. Otherwise it chooses a few that fit, by
/// their `priority` and then by their length.
fn choose(source: &Source<'_>, budget: usize, priority: impl Fn(&Name) -> i64) -> FunctionFilter {
    let lengths = source.bodies.lengths();
    if lengths.iter().sum::<usize>() <= budget / 2 {
        return Arc::new(|_| true);
    }
    let names = source.bodies.functions().iter().map(|&function| &source.program[function].name);
    let mut functions: Vec<(&Name, usize)> = names.zip(lengths.iter().copied()).collect();
    functions.sort_by_key(|&(name, length)| Reverse((priority(name), length)));
    let mut chosen = Set::<Name>::default();
    let mut left = budget;
    for (name, length) in functions {
        if length <= left && chosen.len() < FEW {
            left -= length;
            chosen.insert(name.clone());
        }
    }
    Arc::new(move |name| chosen.contains(name))
}
