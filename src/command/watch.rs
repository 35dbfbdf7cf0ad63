//! The observers that any command can add to its run: dumps between passes, the trace and the timeline.

use std::io::{self, Write};
use std::path::Path;

use super::arguments::Watching;
use super::choice::Choice;
use super::extensions::{Extensions, SharedDumper};
use super::output::{self, Output, Patient};
use super::overlap::Claims;
use crate::dump::{AfterPasses, Snapshot, file_name};
use crate::format::READ;
use crate::ir::{Hooks, Kind, Map, Name};
use crate::pass::Pass;
use crate::stats::{Timeline, Trace, TraceFilter, title};
use crate::{Error, Result};

/// Fails, with a suggestion, on a name that nothing will ever match.
pub fn check_names(options: &Watching, extensions: &Extensions) -> Result<()> {
    if !options.is_on() {
        return Ok(());
    }
    let everything = extensions.everything();
    let mut passes: Vec<&str> = everything.passes().iter().map(Pass::name).collect();
    passes.push(READ);
    check_known("pass", &options.trace_pass, &passes)?;
    passes.push("all");
    check_known("pass", &options.dump_after, &passes)?;

    let mut kinds = Trace::EVENTS.to_vec();
    kinds.extend(Kind::ALL.iter().map(|kind| kind.name()));
    for rewrite in everything.rewrites() {
        kinds.extend([rewrite.name, rewrite.kind.name()]);
    }
    check_known("event, kind or rule", &options.trace_kind, &kinds)
}

fn check_known(what: &'static str, names: &[String], known: &[&str]) -> Result<()> {
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(Error::unknown_name(what, name, known)),
        None => Ok(()),
    }
}

/// What the watching options ask for.
pub struct Watch<'a> {
    pub options: &'a Watching,
    pub choice: &'a Choice,
    /// The dumper of `--dump-format`.
    pub dumper: SharedDumper,
    /// The files that no dump may replace.
    pub claims: &'a Claims,
}

impl Watch<'_> {
    /// Runs `work` with the observers, and then writes their files.
    pub fn over<T>(&self, work: impl FnOnce(&mut dyn Hooks) -> Result<T>) -> Result<T> {
        let options = self.options;
        let mut dumps = (!options.dump_after.is_empty()).then(|| self.dumps());
        let mut timeline = options.timeline.is_some().then(Timeline::default);
        let mut trace_file = match &options.trace {
            Some(path) => Some(Output::create(Some(path))?),
            None => None,
        };
        let mut trace = trace_file.as_mut().map(|file| Trace::new(file, self.trace_filter()));

        let result = work(&mut (&mut dumps, &mut trace, &mut timeline))?;

        if let Some(dumps) = dumps {
            dumps.finish()?;
        }
        trace.map(Trace::finish).transpose()?;
        if let Some(file) = trace_file {
            file.finish()?;
        }
        if let Some(timeline) = timeline {
            output::write(options.timeline.as_deref(), |out| Ok(timeline.write(out)?))?;
        }
        Ok(result)
    }

    fn trace_filter(&self) -> TraceFilter {
        TraceFilter {
            functions: self.choice.is_given().then(|| self.choice.filter()),
            passes: self.options.trace_pass.clone(),
            kinds: self.options.trace_kind.clone(),
        }
    }

    fn dumps(&self) -> AfterPasses<'_> {
        let mut dumps_of_function = Map::<Name, usize>::default();
        let deliver = move |snapshot: Snapshot| {
            let Some(folder) = &self.options.dump_dir else { return self.print(&snapshot) };
            let earlier = dumps_of_function.entry(snapshot.function.clone()).or_default();
            self.save(&snapshot, folder, *earlier)?;
            *earlier += 1;
            Ok(())
        };
        AfterPasses::new(&self.options.dump_after, self.choice.filter(), self.dumper.clone(), deliver)
    }

    fn print(&self, snapshot: &Snapshot) -> Result<()> {
        let comment = if self.options.dump_format == "fir" { ";" } else { "//" };
        let head = format!("{comment} {:?} after {}\n", title(&snapshot.function.to_string()), snapshot.pass);
        Ok(Patient(io::stderr()).write_all(&[head.as_bytes(), &snapshot.text].concat())?)
    }

    fn save(&self, snapshot: &Snapshot, folder: &Path, number: usize) -> Result<()> {
        let function = file_name(&snapshot.function);
        let pass = snapshot.pass.replace('/', "%2F");
        let path = folder.join(format!("{function}.{number:02}.{pass}.{}", self.options.dump_format));
        self.claims.check("--dump-dir", &path)?;
        output::write_bytes(Some(&path), &snapshot.text)
    }
}
