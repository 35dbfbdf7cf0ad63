//! `diff`: what differs between two reports.

use std::path::Path;
use std::process::ExitCode;

use crate::Result;
use crate::command::arguments::DiffArguments;
use crate::command::extensions::Extensions;
use crate::command::formats::ReportOutput;
use crate::command::overlap::Claims;
use crate::command::{input, output};
use crate::dump::{Diff, Dumper, Html, Simple};
use crate::stats::Report;

/// The rows of each table without `--full`.
const FEW_ROWS: usize = 12;

pub fn diff(arguments: &DiffArguments, extensions: &Extensions) -> Result<ExitCode> {
    let path = arguments.output.as_deref();
    let mut claims = Claims::default();
    claims.read(&arguments.before)?;
    claims.read(&arguments.after)?;
    claims.write("-o", path)?;

    let (before, after) = rayon::join(|| read_report(&arguments.before), || read_report(&arguments.after));
    let before = before?;
    let after = after?;

    let report_output = ReportOutput::new(extensions, path, arguments.report_format.as_deref());
    if arguments.report_format.is_none() && path.is_some_and(|path| path.extension() == Some("html".as_ref())) {
        output::write(path, |out| Html::default().against(before).dump((&after).into(), out))?;
    } else if report_output.is("simple") {
        let diff = Diff { before: &before, rows: if arguments.full { usize::MAX } else { FEW_ROWS } };
        output::write(path, |out| diff.dump((&after).into(), out))?;
    } else {
        let mut change = after.since(&before);
        change.made_from = vec![input::file_name(&arguments.before), input::file_name(&arguments.after)];
        report_output.write(&change, None, &Simple::default())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn read_report(path: &Path) -> Result<Report> {
    Report::from_json(&path.display().to_string(), &input::read(path)?)
}
