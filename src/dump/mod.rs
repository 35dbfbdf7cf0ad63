//! Dumpers: reports as text, CSV and JSON, and graphs as DOT, SVG and VCG.

mod after;
mod csv;
mod diff;
mod dot;
mod drawing;
mod explain;
mod html;
mod json;
mod simple;
mod table;
mod vcg;

use std::io::Write;

pub use self::csv::Csv;
pub use after::{AfterPasses, Fir, Snapshot, file_name};
pub use diff::Diff;
pub use dot::{Dot, Svg};
pub use drawing::{NodeStyle, Styler, default_style};
pub use explain::Explanation;
pub use html::Html;
pub use json::Json;
pub use simple::Simple;
pub use vcg::Vcg;

use crate::Result;
use crate::ir::View;
use crate::stats::Report;

/// What is dumped. Each dumper takes the part that it shows.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The statistics.
    pub report: &'a Report,
    /// The functions to draw.
    pub graphs: &'a [View<'a>],
}

impl<'a> From<&'a Report> for Subject<'a> {
    fn from(report: &'a Report) -> Subject<'a> {
        Subject { report, graphs: &[] }
    }
}

impl<'a> From<&'a [View<'a>]> for Subject<'a> {
    fn from(graphs: &'a [View<'a>]) -> Subject<'a> {
        static EMPTY: std::sync::LazyLock<Report> = std::sync::LazyLock::new(Report::default);
        Subject { report: &EMPTY, graphs }
    }
}

impl<'a> From<&'a View<'a>> for Subject<'a> {
    fn from(graph: &'a View<'a>) -> Subject<'a> {
        std::slice::from_ref(graph).into()
    }
}

/// Writes statistics or graphs in some format.
pub trait Dumper {
    /// Writes the dump.
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()>;

    /// The dump of a report, a graph or several graphs, as a string.
    fn text<'a>(&self, subject: impl Into<Subject<'a>>) -> Result<String>
    where
        Self: Sized,
    {
        let mut out = Vec::new();
        self.dump(subject.into(), &mut out)?;
        Ok(String::from_utf8_lossy(&out).into_owned())
    }
}

/// Several dumpers, each with its own output.
#[derive(Default)]
pub struct Dumpers<'a>(Vec<(Box<dyn Dumper + 'a>, Box<dyn Write + 'a>)>);

impl<'a> Dumpers<'a> {
    /// Adds a dumper.
    pub fn with(mut self, dumper: impl Dumper + 'a, out: impl Write + 'a) -> Dumpers<'a> {
        self.0.push((Box::new(dumper), Box::new(out)));
        self
    }

    /// Lets each dumper write.
    pub fn dump<'s>(&mut self, subject: impl Into<Subject<'s>>) -> Result<()> {
        let subject = subject.into();
        self.0.iter_mut().try_for_each(|(dumper, out)| dumper.dump(subject, out).and_then(|()| Ok(out.flush()?)))
    }
}
