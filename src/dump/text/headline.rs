//! The first lines of the summary.

use std::io::{self, Write};

use crate::dump::words::{milliseconds, number, percent, plain};
use crate::stats::{Attempts, Counts, FunctionReport, Inlining, Numbers, Report};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Functions  {}", functions(report))?;
    let repeated = report.repeated_functions().len() as u64;
    if repeated > 0 {
        let rows = number(report.functions.iter().filter(|function| function.copies > 1).count() as u64);
        writeln!(out, "Repeated   {rows} of these are {} functions that several units define", number(repeated))?;
    }
    writeln!(out, "Nodes      {}", nodes(&report.total))?;
    writeln!(out, "Addresses  {}", addresses(&report.total))?;
    let Attempts { attempted, optimised, skipped } = &report.attempts;
    if *attempted > 0 {
        write!(out, "Optimised  functions {}", success(*attempted, *optimised))?;
        for (reason, count) in skipped.iter() {
            write!(out, "; {} {}", number(count), plain(reason))?;
        }
        writeln!(out)?;
    }
    let Inlining { attempted, inlined, .. } = report.inlining;
    if attempted > 0 {
        writeln!(out, "Inlined    calls {}", success(attempted, inlined))?;
    }
    if !report.entities.is_empty() {
        writeln!(out, "Program    {}", list(&report.entity_changes(), |change, count| format!("{change} {count}")))?;
    }
    if !report.total.executed.is_empty() {
        writeln!(out, "Executed   {} nodes", number(report.total.executed.total()))?;
    }
    writeln!(out, "Time       {} ms in all threads", milliseconds(report.timers.total_ns()))
}

fn functions(report: &Report) -> String {
    let count = |is_wanted: fn(&FunctionReport) -> bool| {
        number(report.live_functions().filter(|&function| is_wanted(function)).count() as u64)
    };
    let all = count(|_| true);
    let leaf = count(|function| function.leaf);
    let recursive = count(|function| function.recursive);
    let mutual = count(|function| function.mutually_recursive);
    let chain = count(|function| function.chain_call);
    let deleted = number(report.functions.iter().filter(|function| function.deleted).count() as u64);
    format!(
        "{all} ({leaf} leaf, {recursive} recursive, {mutual} mutually recursive, {chain} chain call), and {deleted} deleted"
    )
}

fn nodes(total: &Numbers) -> String {
    let alive = number(total.alive.total());
    let created = number(total.created.total());
    let removed = number(total.removed.total());
    let blocks = number(total.alive["Block"]);
    let edges = number(total.edges);
    format!("{alive} alive = {created} created - {removed} removed; {blocks} blocks, {edges} edges")
}

fn addresses(total: &Numbers) -> String {
    let pointers = number(total.address_nodes);
    let feeding = number(total.address_only_nodes);
    let accesses = list(&total.loads.plus(&total.stores), |base, count| format!("{count} {base}"));
    format!("{pointers} pointers, {feeding} nodes only for them; accesses: {accesses}")
}

fn success(attempted: i64, done: i64) -> String {
    format!("attempted {}, done {} ({})", number(attempted), number(done), percent(done, attempted))
}

/// The counts, the largest first, each as `spell` puts its name and number.
fn list(counts: &Counts, spell: fn(&str, &str) -> String) -> String {
    if counts.is_empty() {
        return "none".to_owned();
    }
    let items: Vec<String> = counts.largest().into_iter().map(|(name, count)| spell(name, &number(count))).collect();
    plain(&items.join(", "))
}
