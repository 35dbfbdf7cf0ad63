//! The commands that write programs and their parts: `opt`, `dump` and `explain`.

use std::io::Write;

use crate::dump::{Explanation, Json, Simple};
use crate::prelude::*;
use crate::stats::History;
use crate::{Error, Result};

use super::reports::write_report;
use crate::command::arguments::{
    DumpArguments, ExplainArguments, GraphFormat, OptArguments, ProgramFormat, ReportFormat,
};
use crate::command::output;
use crate::command::session::Session;

pub fn opt(arguments: OptArguments) -> Result<()> {
    let (session, path) = (Session::new(arguments.common)?, arguments.output.as_deref());
    let (input, mut stats) = (session.read(&arguments.input)?, arguments.stats.is_some().then(Stats::default));
    let name = input.name.clone();
    let (program, _) = match &mut stats {
        Some(stats) => session.optimise(input, stats),
        None => session.optimise(input, ()),
    }?;
    output::write(path, |out| match output::format(arguments.emit, path).unwrap_or(ProgramFormat::Ll) {
        ProgramFormat::Ll => crate::format::llvm::write(&program, out),
        ProgramFormat::Fir => crate::format::text::write(&program, out),
    })?;
    if let Some(stats) = &mut stats {
        match arguments.stats.as_deref() {
            path if matches!(output::format(None, path), Some(ReportFormat::Json)) => {
                output::write(path, |out| Json::stream(stats, &program, &name, out))
            }
            path => write_report(&stats.report(&program).of_file(&name), path, None, Simple::default()),
        }?;
    }
    // The process is about to end, which frees these faster.
    std::mem::forget((program, stats));
    Ok(())
}

pub fn dump(arguments: DumpArguments) -> Result<()> {
    let (session, path) = (Session::new(arguments.common)?, arguments.output.as_deref());
    let (program, names) = session.optimise(session.read(&arguments.input)?, ())?;
    session.choice.check(&names)?;
    let graphs: Vec<View<'_>> = program.graphs().filter(|g| session.choice.has(&g.name().to_string())).collect();
    if graphs.is_empty() {
        return Err(Error::Misuse(
            "the pipeline removed that function as unused; add `--disable unused-functions`".to_owned(),
        ));
    }
    let (dumper, _) = output::format(arguments.format, path).unwrap_or(GraphFormat::Dot).dumper();
    output::write(path, |out| dumper.dump(graphs[..].into(), out))
}

pub fn explain(arguments: ExplainArguments) -> Result<()> {
    let session = Session::new(arguments.common)?;
    let (mut stats, mut history) = (Stats::default(), History::new(session.choice.filter()));
    let (program, names) = session.optimise(session.read(&arguments.input)?, (&mut stats, &mut history))?;
    session.choice.check(&names)?;
    let (report, chronicles) = (stats.report(&program), history.into_chronicles());
    let rows: Vec<_> = report.functions.iter().filter(|row| session.choice.has(&row.name)).collect();
    let explanations = || chronicles.iter().map(|chronicle| Explanation { chronicle, context: program.context() });
    if let Some(node) =
        arguments.node.filter(|&node| chronicles.iter().all(|chronicle| chronicle.life_of(node).is_none()))
    {
        return Err(Error::Misuse(format!(
            "the optimised function has no node n{node}; `irscope dump` with the same options shows its nodes"
        )));
    }
    if let Some(line) =
        arguments.line.filter(|&line| explanations().all(|explanation| explanation.on_line(line).is_empty()))
    {
        return Err(Error::Misuse(format!(
            "no node of the function comes from line {line}; LLVM assembly needs `-g` to have lines"
        )));
    }
    output::write(arguments.output.as_deref(), |out| {
        for (explanation, row) in explanations().zip(rows) {
            let fate = if row.deleted { "removed as unused" } else { "optimised" };
            writeln!(
                out,
                "Function {}: {fate}, with {} nodes; inlined {} times",
                row.title().escape_debug(),
                row.alive.total(),
                row.times_inlined
            )?;
            let mut remarks = row.remarks.iter().collect::<Vec<_>>();
            match (arguments.node, arguments.line) {
                (Some(node), _) => {
                    explanation.chronicle.life_of(node).map_or(Ok(()), |life| explanation.origin(life, out))?;
                    let callee = program
                        .function(&row.name)
                        .ok()
                        .and_then(|g| Some(program[g.callee(g.node(node)?)?].name.to_string()));
                    remarks.retain(|remark| Some(&remark.callee) == callee.as_ref());
                }
                (_, Some(line)) => {
                    explanation.on_line(line).into_iter().try_for_each(|life| explanation.fate(life, out))?;
                    remarks.retain(|remark| remark.position.rsplit(':').nth(1) == Some(&line.to_string()));
                }
                _ => explanation.summary(out)?,
            }
            writeln!(out)?;
            remarks.iter().try_for_each(|remark| writeln!(out, "{}", remark.line(&row.name)))?;
        }
        Ok(())
    })
}
