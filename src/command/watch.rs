//! The observers that any command can add to its run: dumps between passes, the trace and the timeline.

use std::io::Write;
use std::sync::Arc;

use crate::dump::{AfterPasses, Dot, Fir, Snapshot, Svg, Vcg, file_name};
use crate::prelude::*;
use crate::stats::{Timeline, Trace, TraceFilter};
use crate::{Error, Result};

use crate::command::arguments::{Common, GraphFormat};
use crate::command::output::{self, Output, about};
use crate::command::session::Session;

impl GraphFormat {
    pub fn dumper(self) -> (Arc<dyn Dumper + Send + Sync>, &'static str) {
        match self {
            GraphFormat::Dot => (Arc::new(Dot::default()), "dot"),
            GraphFormat::Vcg => (Arc::new(Vcg::default()), "vcg"),
            GraphFormat::Svg => (Arc::new(Svg::default()), "svg"),
            GraphFormat::Fir => (Arc::new(Fir), "fir"),
        }
    }
}

impl Common {
    pub fn is_watched(&self) -> bool {
        !self.dump_after.is_empty() || self.trace.is_some() || self.timeline.is_some()
    }

    /// Fails, with a suggestion, on a name that nothing will ever match.
    pub fn check_watched_names(&self) -> Result<()> {
        let check = |what, names: &[String], known: Vec<&str>| match names
            .iter()
            .find(|name| !known.contains(&name.as_str()))
        {
            Some(name) => Err(Error::unknown_name(what, name, known)),
            None => Ok(()),
        };
        if !self.is_watched() {
            return Ok(());
        }
        let passes = || Pass::built_in().into_iter().map(|pass| pass.name()).chain([crate::format::READ]);
        check("pass", &self.dump_after, passes().chain(["all"]).collect())?;
        check("pass", &self.trace_pass, passes().collect())?;
        let rules = Pipeline::standard().rewrites().into_iter().map(|rule| rule.name);
        check(
            "event, kind or rule",
            &self.trace_kind,
            Trace::EVENTS.iter().copied().chain(Kind::ALL.iter().map(|kind| kind.name())).chain(rules).collect(),
        )
    }
}

/// Runs `work` with the observers that the options ask for, and then writes their files.
pub fn watched<T>(session: &Session, work: impl FnOnce(&mut dyn Hooks) -> Result<T>) -> Result<T> {
    let (common, (dumper, extension)) = (&session.common, session.common.dump_format.dumper());
    let mut numbers = std::collections::HashMap::new();
    let deliver = |Snapshot { function, pass, text, .. }: Snapshot| match &common.dump_dir {
        None => {
            let mark = if extension == "fir" { ";" } else { "//" };
            let head = format!("{mark} {:?} after {pass}\n", function.to_string());
            Ok(std::io::stderr().write_all(&[head.as_bytes(), &text].concat())?)
        }
        Some(folder) => {
            let stem = file_name(&function);
            let number = *numbers.entry(function).and_modify(|number| *number += 1).or_insert(0);
            std::fs::create_dir_all(folder).map_err(about(folder))?;
            output::write(Some(&folder.join(format!("{stem}.{number:02}.{pass}.{extension}"))), |out| {
                Ok(out.write_all(&text)?)
            })
        }
    };
    let mut dumps = (!common.dump_after.is_empty())
        .then(|| AfterPasses::new(&common.dump_after, session.choice.filter(), dumper, deliver));
    let mut trace_file = common.trace.as_deref().map(|path| Output::create(Some(path))).transpose()?;
    let functions = session.choice.is_given().then(|| session.choice.filter());
    let mut trace = trace_file.as_mut().map(|file| {
        Trace::new(file, TraceFilter { functions, passes: common.trace_pass.clone(), kinds: common.trace_kind.clone() })
    });
    let mut timeline = common.timeline.is_some().then(Timeline::default);

    let result = work(&mut (&mut dumps, &mut trace, &mut timeline))?;
    dumps.map_or(Ok(()), AfterPasses::finish)?;
    trace.map_or(Ok(()), Trace::finish)?;
    trace_file.map_or(Ok(()), Output::finish)?;
    timeline.map_or(Ok(()), |timeline| output::write(common.timeline.as_deref(), |out| Ok(timeline.write(out)?)))?;
    Ok(result)
}
