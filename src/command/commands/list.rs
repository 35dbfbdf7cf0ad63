//! `list`: the passes, rules, ops and analyses that the command knows.

use std::io::Write;
use std::process::ExitCode;

use crate::Result;
use crate::command::arguments::Listing;
use crate::command::extensions::Extensions;
use crate::command::output;
use crate::ir::Program;

pub fn list(what: Listing, extensions: &Extensions) -> Result<ExitCode> {
    output::write(None, |out| match what {
        Listing::Passes => passes(extensions, out),
        Listing::Rules => rules(extensions, out),
        Listing::Ops => ops(extensions, out),
        Listing::Facts => facts(extensions, out),
    })?;
    Ok(ExitCode::SUCCESS)
}

/// A name in a column of its own, and what is to be said about it.
fn row(out: &mut dyn Write, name: &str, width: usize, text: &str) -> Result<()> {
    let line = format!("{name:<width$} {text}");
    Ok(writeln!(out, "{}", line.trim_end())?)
}

fn passes(extensions: &Extensions, out: &mut dyn Write) -> Result<()> {
    for pass in extensions.catalog.passes() {
        row(out, pass.name(), 20, pass.summary())?;
        for option in pass.options() {
            row(out, &format!("  --set {}.{}={}", pass.name(), option.name, option.default), 36, option.summary)?;
        }
    }
    writeln!(out, "\nPipelines:")?;
    for (name, pipeline) in extensions.catalog.pipelines() {
        row(out, name, 20, &pipeline.to_string())?;
    }
    Ok(())
}

fn rules(extensions: &Extensions, out: &mut dyn Write) -> Result<()> {
    for rule in extensions.everything().rewrites() {
        let summary: Vec<&str> = rule.summary.split_whitespace().collect();
        row(out, rule.name, 23, &format!("{:<23} {}", rule.kind.name(), summary.join(" ")))?;
    }
    Ok(())
}

fn ops(extensions: &Extensions, out: &mut dyn Write) -> Result<()> {
    let mut program = Program::default();
    for op in &extensions.ops {
        program.register_op(op.clone(), ())?;
    }
    for op in program.context().ops() {
        let info = program.context().op_info(op);
        let more = if info.inputs.len() > info.arity { ".." } else { "" };
        row(out, &format!("{}({}{more})", info.name, info.inputs.join(", ")), 43, info.summary)?;
    }
    Ok(())
}

fn facts(extensions: &Extensions, out: &mut dyn Write) -> Result<()> {
    for analysis in &extensions.analyses {
        row(out, analysis.name(), 20, analysis.summary())?;
    }
    Ok(())
}
