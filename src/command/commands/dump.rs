//! `dump`: functions as graphs.

use std::process::ExitCode;
use std::sync::Arc;

use crate::command::arguments::DumpArguments;
use crate::command::choice::{self, Choice};
use crate::command::extensions::{Extensions, SharedDumper};
use crate::command::formats::GRAPHS;
use crate::command::output;
use crate::command::session::Session;
use crate::dump::{BlockPicture, CallPicture, Canvas, Dumper, Subject};
use crate::ir::View;
use crate::stats::Stats;
use crate::{Error, Result};

pub fn dump(arguments: DumpArguments, extensions: &Extensions) -> Result<ExitCode> {
    let path = arguments.output.as_deref();
    let format = GRAPHS.choose(extensions, arguments.graph_format.as_deref(), path);
    let mut session = Session::new(arguments.common, extensions)?;
    let inputs = session.gather(&arguments.inputs)?;
    let mut claims = inputs.claims()?;
    claims.write("-o", path)?;
    session.protect(claims)?;

    let canvas = if arguments.blocks || arguments.calls { Some(canvas(format)?) } else { None };
    // An own dumper may want the report beside the graphs.
    let needs_report = arguments.calls || extensions.dumper(format).is_some();
    let mut stats = needs_report.then(|| Stats::default().follow_calls());
    let source = session.open(&inputs, &mut stats)?;
    let choice = session.chosen_in(&source)?;
    let program = session.optimise(source, &mut stats)?;
    let report = stats.map(|mut stats| stats.report(&program).of_file(&inputs.name())).unwrap_or_default();

    if let Some(canvas) = canvas.filter(|_| arguments.calls) {
        let mut picture = CallPicture::new(canvas);
        if choice.is_given() {
            picture = picture.around(|function| choice.has(&function.name));
        }
        output::write(path, |out| picture.dump((&report).into(), out))?;
        return Ok(ExitCode::SUCCESS);
    }

    let mut graphs: Vec<View<'_>> = program.graphs().filter(|g| choice.has(&g.name().to_string())).collect();
    if graphs.is_empty() {
        let advice = "the pipeline removed that function as unused; add `--disable unused-functions`";
        return Err(Error::Misuse(advice.to_owned()));
    }
    if format == "svg" && graphs.len() > 1 {
        graphs = vec![only_one(&graphs, &choice)?];
    }
    let dumper: SharedDumper = match canvas {
        Some(canvas) => Arc::new(BlockPicture { canvas }),
        None => session.graph_dumper(format),
    };
    output::write(path, |out| dumper.dump(Subject { report: &report, graphs: &graphs }, out))?;
    Ok(ExitCode::SUCCESS)
}

fn canvas(format: &str) -> Result<Canvas> {
    match format {
        "dot" => Ok(Canvas::Dot),
        "vcg" => Ok(Canvas::Vcg),
        "svg" => Ok(Canvas::Svg),
        _ => Err(Error::Misuse(format!("`--blocks` and `--calls` draw dot, svg or vcg, and not {format}"))),
    }
}

/// The one function for a picture. Its linker's name also chooses its clones, which then give way.
fn only_one<'g>(graphs: &[View<'g>], choice: &Choice) -> Result<View<'g>> {
    let spelt: Vec<View<'_>> = graphs.iter().copied().filter(|g| choice.spells(&g.name().to_string())).collect();
    if let [only] = spelt[..] {
        return Ok(only);
    }
    let symbols: Vec<String> = graphs.iter().map(|g| g.name().to_string()).collect();
    let several = choice::list(symbols.iter().map(String::as_str));
    Err(Error::Misuse(format!("an SVG file holds one function, and {} were chosen:{several}", graphs.len())))
}
