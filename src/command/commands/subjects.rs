//! What `stats` and `report` share: one report on all inputs, which are linked or else reported on one by one.

use std::path::Path;
use std::process::ExitCode;

use crate::command::arguments::Subjects;
use crate::command::input::{self, Content, Inputs, Unit};
use crate::command::messages;
use crate::command::overlap::Claims;
use crate::command::session::Session;
use crate::format::{Source, link};
use crate::ir::{Program, Set};
use crate::stats::{Report, Stats};
use crate::{Error, Result};

/// The report of an earlier `run`, for `--profile`.
pub struct SavedRun {
    name: String,
    report: Report,
}

impl SavedRun {
    /// Reads the report if there is one, and notes it as an input.
    pub fn read(path: Option<&Path>, claims: &mut Claims) -> Result<Option<SavedRun>> {
        let Some(path) = path else { return Ok(None) };
        claims.read(path)?;
        let name = path.display().to_string();
        Ok(Some(SavedRun { report: Report::from_json(&name, &input::read(path)?)?, name }))
    }

    /// Adds what was executed to a report on the same program.
    pub fn add_to(&self, report: &mut Report, program: &Program) -> Result<()> {
        report.add_profile(program, &self.report).map_err(|error| Error::Misuse(format!("{}: {error}", self.name)))
    }
}

/// How a command looks at each program.
pub trait Examiner: Sync {
    /// What it learns besides the report.
    type Extra: Send;

    /// The observer that makes the report.
    fn stats(&self) -> Stats;

    /// Optimises one of `count` programs under `stats`.
    fn optimise(&self, source: Source<'_>, count: usize, stats: &mut Stats) -> Result<(Program, Self::Extra)>;
}

/// What is known of one or more inputs.
pub struct Findings<T> {
    pub report: Report,
    /// The [`Examiner::Extra`] of each program, in the order of the inputs.
    pub extras: Vec<T>,
    /// The optimised program, if there was just one.
    pub program: Option<Program>,
    /// A failure if an input is missing from the report.
    pub status: ExitCode,
}

/// The inputs of a command, ready to be examined.
pub struct Survey {
    inputs: Inputs,
    saved_run: Option<SavedRun>,
    links: bool,
}

impl Survey {
    /// Finds the inputs, and checks that `output` is none of them. It `is_json` if it could be taken for an input.
    pub fn new(session: &mut Session<'_>, subjects: &Subjects, output: Option<&Path>, is_json: bool) -> Result<Survey> {
        let inputs = session.gather_without(&subjects.inputs, output.filter(|_| is_json))?;
        let mut claims = inputs.claims()?;
        for other in &subjects.also_read {
            claims.read(other)?;
        }
        let saved_run = SavedRun::read(subjects.profile.as_deref(), &mut claims)?;
        claims.write("-o", output)?;
        session.protect(claims)?;

        let linking = &session.options.linking;
        let links = subjects.link || saved_run.is_some() || linking.whole_program || linking.program.is_some();
        Ok(Survey { inputs, saved_run, links })
    }

    /// The report of `--profile`.
    pub fn profile(&self) -> Option<&Report> {
        self.saved_run.as_ref().map(|saved_run| &saved_run.report)
    }

    pub fn examine<E: Examiner>(&self, session: &Session<'_>, examiner: &E) -> Result<Findings<E::Extra>> {
        let units = self.inputs.distinct_units();
        let findings = if self.links {
            self.examine_program(session, examiner, &self.inputs.name(), self.inputs.compile()?, 1)?
        } else if let [unit] = units[..] {
            self.examine_unit(session, examiner, unit, 1)?
        } else {
            self.examine_each(session, examiner, &units)?
        };
        // A function may well be in an input that has failed.
        if findings.status == ExitCode::SUCCESS {
            let names = findings.report.functions.iter().flat_map(|row| row.aliases.iter().chain([&row.name]));
            session.choice.check("function", names.cloned())?;
        }
        Ok(findings)
    }

    /// Merges the reports on the units. One that fails is named, and fails the status.
    fn examine_each<E: Examiner>(
        &self,
        session: &Session<'_>,
        examiner: &E,
        units: &[&Unit],
    ) -> Result<Findings<E::Extra>> {
        if session.options.watching.is_on() {
            let advice = "`--dump-after`, `--trace` and `--timeline` take one input, or several with `--link`";
            return Err(Error::Misuse(advice.to_owned()));
        }
        let examine = |unit: &Unit| self.examine_unit(session, examiner, unit, units.len());
        let each = input::for_each_unit("Optimising", units, examine);
        let failed = units.len() - each.len();
        let mut each = without_summaries(each).into_iter();
        let Some(mut merged) = each.next() else { return Err(Error::Misuse(format!("all {failed} inputs failed"))) };
        for findings in each {
            merged.report.merge(findings.report);
            merged.extras.extend(findings.extras);
        }
        merged.report.count_copies();
        if failed > 0 {
            messages::say(format_args!("error: {failed} of {} inputs failed, and are not in the report", units.len()));
            merged.status = ExitCode::FAILURE;
        }
        Ok(merged)
    }

    fn examine_unit<E: Examiner>(
        &self,
        session: &Session<'_>,
        examiner: &E,
        unit: &Unit,
        count: usize,
    ) -> Result<Findings<E::Extra>> {
        match unit.content()? {
            Content::Program(text) => self.examine_program(session, examiner, &unit.name, vec![text], count),
            Content::Report(json) => {
                let mut report = Report::from_json(&unit.name, &json)?;
                report.made_from.push(input::file_name(&unit.path()));
                Ok(Findings { report, extras: Vec::new(), program: None, status: ExitCode::SUCCESS })
            }
        }
    }

    fn examine_program<E: Examiner>(
        &self,
        session: &Session<'_>,
        examiner: &E,
        name: &str,
        texts: Vec<link::Unit>,
        count: usize,
    ) -> Result<Findings<E::Extra>> {
        let mut stats = examiner.stats();
        let source = session.open_units(name, texts, &mut stats)?;
        let (program, extra) = examiner.optimise(source, count, &mut stats)?;
        let mut report = stats.report(&program).of_file(name);
        if let Some(saved_run) = &self.saved_run {
            saved_run.add_to(&mut report, &program)?;
        }
        let program = (count == 1).then_some(program);
        Ok(Findings { report, extras: vec![extra], program, status: ExitCode::SUCCESS })
    }
}

/// Leaves out each saved report that was made from another of these, which would otherwise count twice.
fn without_summaries<T>(mut each: Vec<Findings<T>>) -> Vec<Findings<T>> {
    // The last name of a saved report is that of its own file.
    let files: Set<String> = each.iter().filter_map(|findings| findings.report.made_from.last().cloned()).collect();
    each.retain(|findings| {
        let Some((own, earlier)) = findings.report.made_from.split_last() else { return true };
        let Some(part) = earlier.iter().find(|&name| name != own && files.contains(name)) else { return true };
        messages::say(format_args!("note: {own} is left out, since it was made from {part}"));
        false
    });
    each
}
