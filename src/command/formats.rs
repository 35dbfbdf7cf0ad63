//! The formats of reports and graphs, by their names. An own dumper adds one to both kinds.

use std::path::Path;
use std::sync::Arc;

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::extensions::{Extensions, SharedDumper};
use super::output;
use crate::analysis::dataflow::FactSource;
use crate::dump::{Csv, Dot, Dumper, Fir, Json, Simple, Subject, Svg, Vcg, WithFacts};
use crate::ir::{Program, View};
use crate::stats::Report;
use crate::{Error, Result};

/// The built-in formats for one kind of thing.
pub struct Formats {
    /// Each name, with its help.
    built_in: &'static [(&'static str, &'static str)],
    default: &'static str,
}

pub const REPORTS: Formats = Formats {
    built_in: &[
        ("simple", "Aligned text"),
        ("csv", "One tidy table"),
        ("json", "The whole report"),
        ("dot", "The most frequent patterns, for Graphviz"),
        ("vcg", "The most frequent patterns, for yComp"),
    ],
    default: "simple",
};

pub const GRAPHS: Formats = Formats {
    built_in: &[
        ("dot", "For Graphviz"),
        ("vcg", "For yComp"),
        ("svg", "A picture; needs Graphviz"),
        ("fir", "Our text format"),
    ],
    default: "dot",
};

impl Formats {
    /// What an option for such a format accepts.
    pub fn parser(&self, extensions: &Extensions) -> PossibleValuesParser {
        let built_in = self.built_in.iter().map(|&(name, help)| PossibleValue::new(name).help(help));
        PossibleValuesParser::new(built_in.chain(extensions.formats.iter().map(|own| PossibleValue::new(own.name))))
    }

    /// The format that was asked for, or else that the extension of the output names.
    pub fn choose<'a>(&self, extensions: &Extensions, asked: Option<&'a str>, output: Option<&Path>) -> &'a str {
        let extension = output.and_then(Path::extension).unwrap_or_default();
        let own = extensions.formats.iter().map(|own| own.name);
        let mut names = own.chain(self.built_in.iter().map(|&(name, _help)| name));
        asked.or(names.find(|name| extension.eq_ignore_ascii_case(name))).unwrap_or(self.default)
    }
}

/// The dumper for one of the [`GRAPHS`] formats, which shows what the analyses know of each node.
pub fn graph_dumper(extensions: &Extensions, format: &str, analyses: &[FactSource]) -> SharedDumper {
    if let Some(own) = extensions.dumper(format) {
        return own;
    }
    match format {
        "vcg" => Arc::new(WithFacts::new(Vcg::default(), analyses)),
        "svg" => Arc::new(WithFacts::new(Svg::default(), analyses)),
        "fir" => Arc::new(WithFacts::new(Fir, analyses)),
        _ => Arc::new(WithFacts::new(Dot::default(), analyses)),
    }
}

/// Where a report goes, and in which format.
pub struct ReportOutput<'a> {
    extensions: &'a Extensions,
    pub path: Option<&'a Path>,
    pub format: &'a str,
}

impl<'a> ReportOutput<'a> {
    pub fn new(extensions: &'a Extensions, path: Option<&'a Path>, asked: Option<&'a str>) -> ReportOutput<'a> {
        ReportOutput { extensions, path, format: REPORTS.choose(extensions, asked, path) }
    }

    /// Is the format this built-in one?
    pub fn is(&self, built_in: &str) -> bool {
        self.format == built_in && self.extensions.dumper(built_in).is_none()
    }

    /// Writes the report. `simple` has the options of the text format. An own dumper also gets the program's graphs.
    pub fn write(&self, report: &Report, program: Option<&Program>, simple: &Simple<'_>) -> Result<()> {
        if let Some(own) = self.extensions.dumper(self.format) {
            let graphs: Vec<View<'_>> = program.into_iter().flat_map(Program::graphs).collect();
            return output::write(self.path, |out| own.dump(Subject { report, graphs: &graphs }, out));
        }
        let dumper: &dyn Dumper = match self.format {
            "csv" => &Csv,
            "json" => &Json,
            "dot" | "vcg" if report.shapes.is_none() => {
                return Err(Error::Misuse("DOT and VCG show the patterns of `stats --shapes`".to_owned()));
            }
            "dot" => &Dot::default(),
            "vcg" => &Vcg::default(),
            _ => simple,
        };
        output::write(self.path, |out| dumper.dump(report.into(), out))
    }
}
