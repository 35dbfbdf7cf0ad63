//! A dumper of your own, beside a built-in one that draws nodes your way.

use std::io::{Write, stdout};
use std::sync::Arc;

use irscope::dump::{Dot, Dumpers, NodeStyle, default_style};
use irscope::prelude::*;

/// The size of each function, as a Markdown table.
struct Markdown;

impl Dumper for Markdown {
    fn dump(&self, subject: Subject, out: &mut dyn Write) -> irscope::Result<()> {
        writeln!(out, "| Function | Nodes |\n|---|---|")?;
        for function in &subject.report.functions {
            writeln!(out, "| {} | {} |", function.title(), function.alive.total())?;
        }
        Ok(())
    }
}

fn loads_in_orange(g: View, n: Node) -> NodeStyle {
    NodeStyle { colour: (g.op(n) == Op::Load).then_some("orange"), ..default_style(g, n) }
}

fn main() -> irscope::Result<()> {
    let mut stats = Stats::default();
    let program = load("examples/sample.ll", &mut stats)?;
    let subject = Subject { report: &stats.report(&program), graphs: &[program.function("square")?] };
    Dumpers::default()
        .with(Markdown, stdout())
        .with(Dot { styler: Some(Arc::new(loads_in_orange)) }, stdout())
        .dump(subject)
}
