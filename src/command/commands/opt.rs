//! `opt`: the optimised program.

use std::path::Path;
use std::process::ExitCode;

use crate::Result;
use crate::command::arguments::{OptArguments, ProgramFormat, format_of};
use crate::command::extensions::Extensions;
use crate::command::formats::ReportOutput;
use crate::command::input::Inputs;
use crate::command::output;
use crate::command::session::Session;
use crate::dump::{Json, Simple};
use crate::format::{llvm, text};
use crate::ir::Program;
use crate::stats::Stats;
use crate::toolchain::{self, Product};

pub fn opt(arguments: OptArguments, extensions: &Extensions) -> Result<ExitCode> {
    let path = arguments.output.as_deref();
    let format = arguments.emit.or(path.and_then(format_of)).unwrap_or(ProgramFormat::Ll);
    let mut session = Session::new(arguments.common, extensions)?;
    let inputs = session.gather(&arguments.inputs)?;

    let mut claims = inputs.claims()?;
    // A file may be optimised in place, since it stays the same program in the same format.
    if let [unit] = &inputs.units[..]
        && format_of(&unit.path()) == Some(format)
        && path.is_some_and(|path| path == unit.path())
    {
        claims.release(&unit.path())?;
    }
    claims.write("-o", path)?;
    claims.write_if_given("--stats", arguments.stats.as_deref())?;
    session.protect(claims)?;

    let mut stats = arguments.stats.is_some().then(Stats::default);
    if arguments.remarks {
        stats = stats.map(Stats::follow_calls);
    }
    let source = session.open(&inputs, &mut stats)?;
    if format == ProgramFormat::Ll && stats.is_none() && !session.is_observed() {
        output::write(path, |out| session.optimise_and_write(source, out))?;
        return Ok(ExitCode::SUCCESS);
    }
    let program = match &mut stats {
        Some(stats) => session.optimise(source, stats)?,
        None => session.optimise(source, ())?,
    };
    write_program(&program, &inputs, format, path)?;

    if let Some(stats) = &mut stats {
        let report_output = ReportOutput::new(extensions, arguments.stats.as_deref(), None);
        if report_output.is("json") {
            output::write(report_output.path, |out| Json::stream(stats, &program, &inputs.name(), out))?;
        } else {
            report_output.write(
                &stats.report(&program).of_file(&inputs.name()),
                Some(&program),
                &Simple::default().remarks(arguments.remarks),
            )?;
        }
    }
    // The process is about to end, which frees these faster.
    std::mem::forget(program);
    std::mem::forget(stats);
    Ok(ExitCode::SUCCESS)
}

fn write_program(program: &Program, inputs: &Inputs, format: ProgramFormat, path: Option<&Path>) -> Result<()> {
    let product = match format {
        ProgramFormat::Ll => return output::write(path, |out| llvm::write(program, out)),
        ProgramFormat::Fir => return output::write(path, |out| text::write(program, out)),
        ProgramFormat::O => Product::Object,
        ProgramFormat::S => Product::Assembly,
        ProgramFormat::Bc => Product::Bitcode,
    };
    output::write_bytes(path, toolchain::compile(program, product, &inputs.back_end_flags)?)
}
