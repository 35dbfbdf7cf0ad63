//! The report as aligned text.

use std::io::{self, Write};

use super::table::{self, Table, milliseconds, number, percent, plain, signed};
use super::{Dumper, Subject};
use crate::Result;
use crate::stats::{Counts, FunctionReport, Numbers, Report, Shapes, Timer};

type Chooser<'a> = Box<dyn Fn(&FunctionReport) -> bool + 'a>;

/// Writes a summary of one screen, and more on request.
#[derive(Default)]
pub struct Simple<'a> {
    is_full: bool,
    has_remarks: bool,
    chosen: Option<Chooser<'a>>,
}

impl<'a> Simple<'a> {
    /// Writes every row of every table, and the timers as a tree and flat.
    pub fn full(self, is_full: bool) -> Simple<'a> {
        Simple { is_full, ..self }
    }

    /// Writes a line for each call that the inliner considered.
    pub fn remarks(self, has_remarks: bool) -> Simple<'a> {
        Simple { has_remarks, ..self }
    }

    /// Writes a section for each of the chosen functions.
    pub fn functions(self, chosen: impl Fn(&FunctionReport) -> bool + 'a) -> Simple<'a> {
        Simple { chosen: Some(Box::new(chosen)), ..self }
    }

    fn limit(&self, rows: usize) -> usize {
        if self.is_full { usize::MAX } else { rows }
    }

    fn write(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        headline(report, out)?;
        let flat = report.timers.flat();
        let passes = report.passes.iter().map(|pass| {
            let time = time_of(&report.timers.tree, &pass.name, report);
            [
                pass.name.to_string(),
                number(pass.rules.total()),
                signed(pass.created.less(&pass.removed).total()),
                milliseconds(time),
            ]
        });
        let passes = Table::new(["Pass", "rewrites", "nodes", "ms"], passes, usize::MAX);
        table::write(out, &[opcodes(&report.total, self.limit(report.passes.len().max(12) - 1)), passes])?;

        let kinds: Counts = report.optimisations.iter().map(|kind| (kind.name.clone(), kind.removed.total())).collect();
        let limit = self.limit(7);
        table::write(
            out,
            &[
                ranking(["Optimisation", "removed"], &kinds, limit),
                ranking(["Rule", "fired"], &report.rules(), limit),
                ranking(["Not inlined", "calls"], &report.inlining.refused, limit),
            ],
        )?;
        table::write(
            out,
            &[
                ranking(["Executed", "nodes"], &report.total.executed, self.limit(12)),
                executed_functions(report, self.limit(12)),
            ],
        )?;
        if let Some(shapes) = &report.shapes {
            write_shapes(shapes, if self.is_full { 100 } else { 15 }, out)?;
        }

        let mut times: Vec<_> = report.timers.functions.iter().collect();
        times.sort_by_key(|time| std::cmp::Reverse(time.total_ns));
        let title = |name: &str| format!("{:.60}", crate::stats::demangle(name).as_deref().unwrap_or(name));
        let slowest = times
            .iter()
            .take(if self.is_full { 20 } else { 3 })
            .map(|time| [title(&time.name), milliseconds(time.total_ns), percent(time.total_ns, flat.total())]);
        table::write(out, &[Table::new(["Slowest function", "ms", "share"], slowest, usize::MAX)])?;
        if self.is_full {
            let declined = report
                .passes
                .iter()
                .flat_map(|pass| pass.declined.iter().map(|(why, count)| (format!("{}: {why}", pass.name), count)));
            table::write(out, &[ranking(["Declined", "nodes"], &declined.collect(), usize::MAX)])?;
            let by_self = flat
                .largest()
                .into_iter()
                .map(|(name, time)| [name.to_owned(), milliseconds(time), percent(time, flat.total())]);
            table::write(
                out,
                &[
                    timer_tree(&report.timers.tree),
                    Table::new(["Phase, flat", "self ms", "share"], by_self, usize::MAX),
                ],
            )?;
        }

        let is_chosen = |function: &&FunctionReport| self.chosen.as_ref().is_some_and(|chosen| chosen(function));
        report
            .functions
            .iter()
            .filter(is_chosen)
            .try_for_each(|function| self.write_function(report, function, out))?;
        if self.has_remarks {
            writeln!(out)?;
            for function in report.functions.iter().filter(|function| self.chosen.is_none() || is_chosen(function)) {
                function.remarks.iter().try_for_each(|remark| writeln!(out, "{}", remark.line(&function.name)))?;
            }
        }
        Ok(())
    }

    fn write_function(&self, report: &Report, function: &FunctionReport, out: &mut dyn Write) -> io::Result<()> {
        let linker_name = function.demangled.as_ref().map(|_| format!(" ({})", function.name)).unwrap_or_default();
        let flags: String = function.flags().map(|flag| format!(", {}", flag.replace('_', " "))).collect();
        writeln!(out, "\nFunction {}{flags}", plain(&format!("{}{linker_name}", function.title())))?;
        let scalars = function
            .scalars()
            .into_iter()
            .filter(|row| row.1 != 0)
            .map(|(name, value)| [name.replace('_', " "), number(value)]);
        table::write(out, &[opcodes(function, usize::MAX), Table::new(["Graph", ""], scalars, usize::MAX)])?;
        let blocks = function.blocks.iter().map(|block| {
            let [nodes, internal, incoming, outgoing] =
                [block.nodes, block.internal, block.incoming, block.outgoing].map(|count| number(count.into()));
            let density = format!("{:.2}", f64::from(block.internal) / f64::from(block.nodes.max(1)));
            [format!("n{}", block.id), nodes, internal, incoming, outgoing, density, number(block.executed as i64)]
        });
        let heads = ["Block", "nodes", "internal", "incoming", "outgoing", "internal/node", "executed"];
        table::write(out, &[Table::new(heads, blocks, self.limit(20))])?;
        let changes = function.passes.iter().map(|pass| {
            let change = pass.created.less(&pass.removed);
            let largest: Vec<_> =
                change.largest().iter().take(5).map(|(opcode, count)| format!("{opcode} {}", signed(*count))).collect();
            [pass.name.to_string(), signed(change.total()), largest.join(", ")]
        });
        table::write(out, &[Table::new(["Pass", "nodes", "largest changes"], changes, usize::MAX)])?;
        let time = report.timers.functions.iter().find(|time| time.name == function.name);
        table::write(out, &[timer_tree(time.map_or(&[], |time| &time.tree))])
    }
}

/// The time of a pass with its phases, but without the passes inside it.
fn time_of(tree: &[Timer], pass: &str, report: &Report) -> i64 {
    fn own(timer: &Timer, report: &Report) -> i64 {
        timer
            .parts
            .iter()
            .filter(|part| report.pass(&part.name).is_none())
            .fold(timer.self_ns, |sum, part| sum.wrapping_add(own(part, report)))
    }
    let time = |timer: &Timer| {
        time_of(&timer.parts, pass, report).wrapping_add(if timer.name == pass { own(timer, report) } else { 0 })
    };
    tree.iter().map(time).fold(0, i64::wrapping_add)
}

fn headline(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (total, attempts, inlining) = (&report.total, &report.attempts, &report.inlining);
    let live = || report.functions.iter().filter(|function| !function.deleted);
    let count =
        |wanted: fn(&FunctionReport) -> bool| number(live().filter(|&function| wanted(function)).count() as i64);
    let deleted = number((report.functions.len() - live().count()) as i64);
    let (all, leaf, recursive, chain) =
        (count(|_| true), count(|f| f.leaf), count(|f| f.recursive), count(|f| f.chain_call));
    let mutual = count(|f| f.mutually_recursive);
    writeln!(
        out,
        "Functions  {all} ({leaf} leaf, {recursive} recursive, {mutual} mutually recursive, {chain} chain call), and {deleted} deleted"
    )?;
    let [alive, created, removed] = [&total.alive, &total.created, &total.removed].map(|counts| number(counts.total()));
    let (blocks, edges) = (number(total.alive["Block"]), number(total.edges));
    writeln!(out, "Nodes      {alive} alive = {created} created - {removed} removed; {blocks} blocks, {edges} edges")?;
    let bases = total.loads.less(&Counts::default().less(&total.stores));
    let bases: Vec<String> = bases.largest().iter().map(|(base, count)| format!("{} {base}", number(*count))).collect();
    let (pointers, feeding) = (number(total.address_nodes), number(total.address_only_nodes));
    let accesses = if bases.is_empty() { "none".to_owned() } else { bases.join(", ") };
    writeln!(out, "Addresses  {pointers} pointers, {feeding} nodes only for them; accesses: {accesses}")?;
    let attempt = |attempted, done| {
        format!("attempted {}, done {} ({})", number(attempted), number(done), percent(done, attempted))
    };
    if attempts.attempted > 0 {
        let skipped: String =
            attempts.skipped.iter().map(|(why, count)| format!("; {} {why}", number(count))).collect();
        writeln!(out, "Optimised  functions {}{skipped}", attempt(attempts.attempted, attempts.optimised))?;
    }
    if inlining.attempted > 0 {
        writeln!(out, "Inlined    calls {}", attempt(inlining.attempted, inlining.inlined))?;
    }
    if !total.executed.is_empty() {
        writeln!(out, "Executed   {} nodes", number(total.executed.total()))?;
    }
    writeln!(out, "Time       {} ms in all threads", milliseconds(report.timers.total_ns()))
}

fn opcodes(numbers: &Numbers, limit: usize) -> Table {
    let gone = numbers
        .created
        .largest()
        .into_iter()
        .filter(|(opcode, _)| numbers.alive[opcode] == 0)
        .map(|(opcode, _)| (opcode, 0));
    let row = |(opcode, alive): (&str, i64)| {
        [opcode.to_owned(), number(alive), number(numbers.created[opcode]), number(numbers.removed[opcode])]
    };
    Table::new(
        ["Opcode", "alive", "created", "removed"],
        numbers.alive.largest().into_iter().chain(gone).map(row),
        limit,
    )
}

pub(super) fn ranking(heads: [&str; 2], counts: &Counts, limit: usize) -> Table {
    Table::new(heads, counts.largest().into_iter().map(|(name, count)| [name.to_owned(), number(count)]), limit)
}

fn executed_functions(report: &Report, limit: usize) -> Table {
    let busy = report.functions.iter().filter(|function| !function.executed.is_empty());
    ranking(
        ["In function", "nodes"],
        &busy.map(|function| (function.title().to_owned(), function.executed.total())).collect(),
        limit,
    )
}

fn timer_tree(tree: &[Timer]) -> Table {
    let whole = tree.iter().map(|timer| timer.total_ns).fold(0, i64::wrapping_add);
    let mut pending: Vec<(usize, &Timer)> = tree.iter().rev().map(|timer| (0, timer)).collect();
    let rows = std::iter::from_fn(|| {
        let (depth, timer) = pending.pop()?;
        pending.extend(timer.parts.iter().rev().map(|part| (depth + 1, part)));
        let name = format!("{}{}", "  ".repeat(depth), timer.name);
        Some([
            name,
            number(timer.runs),
            milliseconds(timer.total_ns),
            milliseconds(timer.self_ns),
            percent(timer.total_ns, whole),
        ])
    });
    Table::new(["Phase", "runs", "total ms", "self ms", "share"], rows, usize::MAX)
}

fn write_shapes(shapes: &Shapes, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    table::write(out, &[ranking(["Pattern", "roots"], &shapes.patterns, limit)])?;
    let dags = &shapes.dags;
    writeln!(
        out,
        "\nDAGs       {} with {} nodes; {} are trees",
        number(dags.count),
        number(dags.nodes),
        percent(dags.trees, dags.count)
    )?;
    let histogram = |heads, counts: &Counts| {
        let mut rows: Vec<_> = counts.iter().collect();
        rows.sort_by_key(|row| (row.0.len(), row.0));
        Table::new(heads, rows.into_iter().map(|(size, count)| [size.to_owned(), number(count)]), limit)
    };
    let (sizes, per_block) =
        (histogram(["DAG nodes", "DAGs"], &dags.by_size), histogram(["DAGs", "blocks"], &dags.per_block));
    table::write(
        out,
        &[
            sizes,
            per_block,
            histogram(["Bits", "Consts"], &shapes.constant_bits),
            histogram(["Arguments", "Calls"], &shapes.call_arguments),
        ],
    )
}

impl Dumper for Simple<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        Ok(self.write(subject.report, out)?)
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Simple::default().text(self).map_err(|_| std::fmt::Error)?)
    }
}
