//! The whole report, and how two of them are merged and compared.

use serde::{Deserialize, Serialize};

use super::combine::{Combine, is_default};
use super::counts::Counts;
use super::function::FunctionReport;
use super::parts::{Attempts, EntityChange, Inlining, KindReport, Numbers, PassReport, Shapes};
use super::times::TimerReport;
use crate::ir::Map;
use crate::{InputError, Result};

/// All statistics of a run. It prints as the summary of [`Simple`](crate::dump::Simple).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    version: Version,
    // `Json` writes the rows into the first list of the text, so no other may come before this one.
    /// A row for each function that has or had a graph.
    pub functions: Vec<FunctionReport>,
    /// The sum over all functions. What the census counts is summed over those that are not deleted.
    pub total: Numbers,
    /// The passes, in the order in which they first ran.
    #[serde(default)]
    pub passes: Vec<PassReport>,
    /// The kinds of optimisation.
    #[serde(default)]
    pub optimisations: Vec<KindReport>,
    /// The functions that pipelines took up.
    #[serde(default)]
    pub attempts: Attempts,
    /// The calls that the inliner considered.
    #[serde(default)]
    pub inlining: Inlining,
    /// The functions and variables that passes added, changed or removed, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entities: Vec<EntityChange>,
    /// Common expressions, constants and calls, on request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shapes: Option<Shapes>,
    /// The names of the files of the reports that the command made this one from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub made_from: Vec<String>,
    /// Where the time went. Nothing else in a report depends on the clock or the number of threads.
    #[serde(default)]
    pub timers: TimerReport,
}

/// The version of the JSON format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> u32 {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(number: u32) -> Result<Version, String> {
        if number != u32::from(Version) {
            return Err(format!("this irscope cannot read reports of version {number}"));
        }
        Ok(Version)
    }
}

impl Report {
    /// Reads a report that [`Json`](crate::dump::Json) wrote. `file` names it in errors.
    pub fn from_json(file: &str, text: &[u8]) -> Result<Report> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        serde_json::from_slice(text).map_err(|error| locate(&error, file, text).into())
    }

    /// The row of the function of this linker's or author's name. One that is still there comes before a deleted one.
    pub fn function(&self, name: &str) -> Option<&FunctionReport> {
        let rows = self.functions.iter().filter(|function| function.name == name || function.title() == name);
        rows.min_by_key(|function| function.deleted)
    }

    /// The rows of the functions that are not deleted.
    pub fn live_functions(&self) -> impl Iterator<Item = &FunctionReport> {
        self.functions.iter().filter(|function| !function.deleted)
    }

    /// The row of a pass.
    pub fn pass(&self, name: &str) -> Option<&PassReport> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    /// How often each rewrite was made, in any pass.
    pub fn rules(&self) -> Counts {
        let mut rules = Counts::default();
        for pass in &self.passes {
            rules.combine(&pass.rules, 1);
        }
        rules
    }

    /// The changes to functions and variables, by names such as `function added`.
    pub fn entity_changes(&self) -> Counts {
        self.entities.iter().map(|it| (format!("{} {}", it.entity, it.change), 1)).collect()
    }

    /// Says of each function without an input that it is from this one, which tells equal names apart after a merge.
    pub fn of_file(mut self, file: &str) -> Report {
        let of_functions = self.functions.iter_mut().map(|function| &mut function.file);
        let of_entities = self.entities.iter_mut().map(|change| &mut change.file);
        for own in of_functions.chain(of_entities) {
            if own.is_empty() {
                file.clone_into(own);
            }
        }
        self
    }

    /// A copy without the rows of the functions.
    pub fn without_functions(&self) -> Report {
        let mut copy = Report::default();
        copy.combine_totals(self, 1);
        copy.entities.clone_from(&self.entities);
        copy.made_from.clone_from(&self.made_from);
        copy.timers.functions.clone_from(&self.timers.functions);
        copy
    }

    fn combine_totals(&mut self, other: &Report, sign: i64) {
        self.total.combine(&other.total, sign);
        self.passes.combine(&other.passes, sign);
        self.optimisations.combine(&other.optimisations, sign);
        self.attempts.combine(&other.attempts, sign);
        self.inlining.combine(&other.inlining, sign);
        self.shapes.combine(&other.shapes, sign);
        self.timers.tree.combine(&other.timers.tree, sign);
    }

    /// Adds the report of another program. Every number adds up exactly, and the functions are listed after ours.
    pub fn merge(&mut self, mut other: Report) {
        self.name_files_of_times();
        other.name_files_of_times();
        self.combine_totals(&other, 1);
        self.entities.extend(other.entities);
        self.made_from.extend(other.made_from);
        self.timers.functions.extend(other.timers.functions);
        self.functions.extend(other.functions);
    }

    /// Gives the time of each function the input of its row, while a name still has only one row.
    fn name_files_of_times(&mut self) {
        let is_done = self.timers.functions.first().is_none_or(|time| !time.file.is_empty());
        let has_files = self.functions.first().is_some_and(|function| !function.file.is_empty());
        if is_done || !has_files {
            return;
        }
        let files: Map<&str, &String> = self.functions.iter().map(|row| (row.name.as_str(), &row.file)).collect();
        for time in &mut self.timers.functions {
            if let Some(file) = files.get(time.name.as_str()) {
                time.file.clone_from(file);
            }
        }
    }

    /// What has changed since `before`, a report on the same program. A deleted function has no alive nodes. Blocks,
    /// remarks, loops, calls and the times of single functions are left out.
    pub fn since(&self, before: &Report) -> Report {
        let mut change = Report::default();
        change.combine_totals(self, 1);
        change.combine_totals(before, -1);
        for Pair { ours: now, theirs: earlier } in self.paired_with(before) {
            let mut row = now.or(earlier).map(FunctionReport::without_numbers).unwrap_or_default();
            for (function, sign) in [(now, 1), (earlier, -1)] {
                if let Some(function) = function {
                    row.numbers.combine(&function.share_of_total(), sign);
                    row.passes.combine(&function.passes, sign);
                    row.lines.combine(&function.lines, sign);
                }
            }
            change.functions.push(row);
        }
        change
    }

    /// Each of our rows with its counterpart in `other`, and then the rows that only `other` has. The counterpart has
    /// the same name and input. If there is none, as when the inputs have moved, it is the first left of that name.
    pub fn paired_with<'r>(&'r self, other: &'r Report) -> Vec<Pair<'r>> {
        let mut pairs: Vec<Pair<'r>> =
            self.functions.iter().map(|row| Pair { ours: Some(row), theirs: None }).collect();
        let mut unpaired: Vec<Option<&FunctionReport>> = other.functions.iter().map(Some).collect();
        pair_by(&mut pairs, &mut unpaired, |function| (&function.name, &function.file));
        pair_by(&mut pairs, &mut unpaired, |function| (&function.name, ""));
        pairs.extend(unpaired.into_iter().flatten().map(|row| Pair { ours: None, theirs: Some(row) }));
        pairs
    }
}

/// The rows of one function in two reports.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'r> {
    /// Its row in the one report, if that has it.
    pub ours: Option<&'r FunctionReport>,
    /// Its row in the other.
    pub theirs: Option<&'r FunctionReport>,
}

/// Completes each pair that lacks its second row with the first of the `unpaired` that has the same key.
fn pair_by<'r>(
    pairs: &mut [Pair<'r>],
    unpaired: &mut [Option<&'r FunctionReport>],
    key: impl Fn(&'r FunctionReport) -> (&'r str, &'r str),
) {
    let mut places = Map::<_, Vec<usize>>::default();
    for (place, function) in unpaired.iter().enumerate().rev() {
        if let Some(function) = function {
            places.entry(key(function)).or_default().push(place);
        }
    }
    for Pair { ours, theirs } in pairs {
        if theirs.is_none()
            && let Some(ours) = ours
            && let Some(place) = places.get_mut(&key(ours)).and_then(Vec::pop)
        {
            *theirs = unpaired[place].take();
        }
    }
}

/// The parser's error, at its place in the text.
fn locate(error: &serde_json::Error, file: &str, text: &[u8]) -> InputError {
    let earlier_lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let line_start: usize = earlier_lines.map(<[u8]>::len).sum();
    let offset = line_start + error.column().saturating_sub(1);
    let message = error.to_string();
    let without_place = message.split(" at line ").next().unwrap_or_default();
    InputError::at(file, text, offset, format!("not a report: {without_place}"))
}
