//! The `list` command.

use std::io::Write;

use crate::prelude::*;

use crate::command::arguments::Listing;

pub fn list(what: Listing, out: &mut dyn Write) -> std::io::Result<()> {
    match what {
        Listing::Passes => {
            Pass::built_in().iter().try_for_each(|pass| writeln!(out, "{:<21}{}", pass.name(), pass.summary()))?;
            writeln!(out, "\nPipelines:")?;
            Pipeline::names().filter_map(|name| Some((name, name.parse::<Pipeline>().ok()?))).try_for_each(
                |(name, pipeline)| {
                    let passes: Vec<_> = pipeline.passes().iter().map(Pass::name).collect();
                    writeln!(out, "{}", format!("{name:<21}{}", passes.join(",")).trim_end())
                },
            )
        }
        Listing::Rules => Pipeline::standard().rewrites().iter().try_for_each(|rule| {
            let summary: Vec<&str> = rule.summary.split_whitespace().collect();
            writeln!(out, "{:<24}{:<24}{}", rule.name, rule.kind.name(), summary.join(" "))
        }),
        Listing::Ops => {
            let program = Program::default();
            program.context().ops().map(|op| program.context().op_info(op)).try_for_each(|info| {
                let more = if info.inputs.len() > info.arity { ".." } else { "" };
                writeln!(out, "{:<44}{}", format!("{}({}{more})", info.name, info.inputs.join(", ")), info.summary)
            })
        }
    }
}
