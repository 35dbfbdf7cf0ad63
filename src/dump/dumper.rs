//! What every dumper has in common.

use std::io::Write;
use std::sync::{Arc, LazyLock};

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
        static EMPTY: LazyLock<Report> = LazyLock::new(Report::default);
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

impl<D: Dumper + ?Sized> Dumper for Box<D> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        D::dump(self, subject, out)
    }
}

impl<D: Dumper + ?Sized> Dumper for Arc<D> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        D::dump(self, subject, out)
    }
}

struct Job<'a> {
    dumper: Box<dyn Dumper + 'a>,
    out: Box<dyn Write + 'a>,
}

/// Several dumpers, each with its own output.
#[derive(Default)]
pub struct Dumpers<'a> {
    jobs: Vec<Job<'a>>,
}

impl<'a> Dumpers<'a> {
    /// Adds a dumper.
    pub fn with(mut self, dumper: impl Dumper + 'a, out: impl Write + 'a) -> Dumpers<'a> {
        self.jobs.push(Job { dumper: Box::new(dumper), out: Box::new(out) });
        self
    }

    /// Lets each dumper write.
    pub fn dump<'s>(&mut self, subject: impl Into<Subject<'s>>) -> Result<()> {
        let subject = subject.into();
        for Job { dumper, out } in &mut self.jobs {
            dumper.dump(subject, out)?;
            out.flush()?;
        }
        Ok(())
    }
}
