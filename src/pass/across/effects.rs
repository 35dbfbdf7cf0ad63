//! Finding out what each function may do, for the passes that come later.
//!
//! The pass changes no graph. What it finds stays with the program, where each pass over a single function can ask
//! for it, and the writer gives it to LLVM as attributes.

use crate::Result;
use crate::ir::{May, Summary};
use crate::pass::{Pass, Run};

/// A counter of the pass, and the functions that it counts.
struct Counter {
    name: &'static str,
    holds: fn(Summary) -> bool,
}

const COUNTERS: [Counter; 6] = [
    Counter { name: "functions-that-write-nothing", holds: Summary::is_repeatable },
    Counter { name: "functions-that-touch-only-arguments", holds: Summary::only_touches_arguments },
    Counter { name: "functions-that-always-return", holds: Summary::always_returns },
    Counter { name: "functions-that-never-return", holds: Summary::never_returns },
    Counter { name: "functions-that-never-unwind", holds: |summary| !summary.may(May::UNWIND) },
    Counter { name: "functions-that-return-fresh-objects", holds: Summary::returns_fresh },
];

pub(super) fn pass() -> Pass {
    Pass::on_program("effects", run).making(&[], "Infers what each function reads and writes, and how it can end.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    run.infer_summaries();
    let program = run.program();
    let summaries: Vec<Summary> = program.functions().into_iter().map(|function| program.summary(function)).collect();
    for Counter { name, holds } in COUNTERS {
        run.count(name, summaries.iter().filter(|&&summary| holds(summary)).count() as i64);
    }
    Ok(())
}
