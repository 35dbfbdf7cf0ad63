//! The report's rows of functions and their totals, from the counted events and a census.

use std::ops::AddAssign;
use std::path::Path;

use super::ledger::Ledger;
use super::rows::{Decision, FunctionRow, Tally};
use super::telling::Teller;
use crate::Result;
use crate::analysis::CallGraph;
use crate::ir::{Definition, Entity, Linkage, Map, Program};
use crate::parallel::map_in_order;
use crate::stats::names::demangle;
use crate::stats::opcode::{ByOpcode, OpcodeNames};
use crate::stats::report::{Combine, FunctionReport, Key, Numbers, Report};

/// The functions that are described together. Their rows stay in the cache until they are passed on.
const PART: usize = 32;

/// The nodes of one opcode.
#[derive(Clone, Copy, Default, PartialEq)]
struct Book {
    alive: i64,
    created: i64,
    replaced: i64,
    removed: i64,
}

impl AddAssign for Book {
    fn add_assign(&mut self, other: Book) {
        self.alive += other.alive;
        self.created += other.created;
        self.replaced += other.replaced;
        self.removed += other.removed;
    }
}

/// What some functions add up to. Their opcodes are added by number, which is much faster than by name.
#[derive(Default)]
struct Sum {
    numbers: Numbers,
    books: ByOpcode<Book>,
}

pub(super) struct Describer<'d> {
    program: &'d Program,
    teller: Teller<'d>,
    names: &'d OpcodeNames,
    ledger: Option<&'d Ledger>,
    /// The names of the aliases of each function.
    aliases: Map<Entity, Vec<String>>,
    /// In the order of their functions.
    rows: Vec<&'d FunctionRow>,
    times_inlined: Map<Entity, i64>,
    refused: Tally,
    call_graph: CallGraph,
}

impl<'d> Describer<'d> {
    /// The row of each function that has a graph must have a current census.
    pub fn new(
        rows: &'d [FunctionRow],
        teller: Teller<'d>,
        names: &'d OpcodeNames,
        ledger: Option<&'d Ledger>,
    ) -> Describer<'d> {
        let program = teller.program;
        let mut rows: Vec<&FunctionRow> = rows.iter().collect();
        rows.sort_unstable_by_key(|row| row.function);

        let mut times_inlined = Map::default();
        let mut refused = Tally::default();
        let mut callees = Vec::new();
        for row in &rows {
            for Decision { site, refusal } in &row.decisions {
                if let Some(reason) = refusal {
                    refused.add(reason.name, 1);
                } else if let Some(callee) = site.callee {
                    *times_inlined.entry(callee).or_insert(0) += 1;
                }
            }
            if let Some(census) = &row.census
                && program.graph(row.function).is_some()
            {
                callees.push((row.function, census.calls.direct.clone()));
            }
        }
        let call_graph = CallGraph::from_calls(callees);
        Describer { program, teller, names, ledger, aliases: aliases(teller), rows, times_inlined, refused, call_graph }
    }

    /// A report with the total and the outcomes of inlining. For `prepare` and `take`, see
    /// [`Stats::report_in_parts`](super::Stats::report_in_parts).
    pub fn report<T: Send>(
        &self,
        prepare: impl Fn(Vec<FunctionReport>) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<Report> {
        let describe_part = |rows: &[&FunctionRow]| {
            let mut sum = Sum::default();
            let functions = rows.iter().map(|row| self.describe(row, &mut sum)).collect();
            (prepare(functions), sum)
        };
        let mut total = Sum::default();
        map_in_order(self.rows.chunks(PART).collect(), describe_part, |(part, sum)| {
            total.numbers.combine(&sum.numbers, 1);
            total.books.add(&sum.books);
            take(part)
        })?;
        self.enter_books(&total.books, &mut total.numbers);

        let mut report = Report::default();
        report.inlining.inlined = total.numbers.calls_inlined;
        report.inlining.refused = self.refused.counts();
        report.total = total.numbers;
        Ok(report)
    }

    /// Does a function have a body? One that was removed counts if it ever had one.
    fn is_defined(&self, function: Entity) -> bool {
        if self.program.get(function).is_some() {
            return self.program.is_defined(function);
        }
        self.rows.binary_search_by_key(&function, |row| row.function).is_ok()
    }

    fn enter_books(&self, books: &ByOpcode<Book>, numbers: &mut Numbers) {
        let books = self.names.used(books);
        numbers.alive = books.counts(|book| book.alive);
        numbers.created = books.counts(|book| book.created);
        numbers.replaced = books.counts(|book| book.replaced);
        numbers.removed = books.counts(|book| book.removed);
    }

    /// The row of a function, which is also added to `sum`.
    fn describe(&self, row: &FunctionRow, sum: &mut Sum) -> FunctionReport {
        let mut report = self.describe_events(row);
        let graph = self.program.graph(row.function);
        report.deleted = graph.is_none();
        report.mutually_recursive = self.call_graph.is_mutually_recursive(row.function);
        if let Some(census) = &row.census {
            census.fill(&mut report, |callee| self.is_defined(callee));
        }
        if let Some(ledger) = self.ledger {
            ledger.read(row.function, |page| match graph {
                Some(g) => {
                    report.calls_left = self.teller.calls_left(g, page);
                    report.declined = self.teller.declined(g, page);
                }
                None => report.declined = self.teller.declined_in_deleted(row.function, page),
            });
        }
        sum.numbers.combine(&report.share_of_total(), 1);

        let mut books = ByOpcode::<Book>::default();
        books.add_with(&row.nodes, |book, events| {
            book.created = events.created.into();
            book.replaced = events.replaced.into();
            book.removed = events.removed();
        });
        books.add_with(&row.freed, |book, freed| book.removed += i64::from(freed));
        let no_nodes = ByOpcode::default();
        let alive = row.census.as_ref().map_or(&no_nodes, |census| &census.alive);
        if report.deleted {
            // The total counts the nodes of the last graph as removed, and the row still shows them as alive.
            sum.books.add(&books);
            books.add_with(alive, |book, alive| {
                book.alive = alive.into();
                book.removed -= book.alive;
            });
        } else {
            books.add_with(alive, |book, alive| book.alive = alive.into());
            sum.books.add(&books);
        }
        self.enter_books(&books, &mut report.numbers);
        report
    }

    /// All that the events of a function say, but for its opcodes.
    fn describe_events(&self, row: &FunctionRow) -> FunctionReport {
        let occurrences = row.occurrences;
        let numbers = Numbers {
            walks: occurrences.walks.into(),
            block_wise_walks: occurrences.block_wise_walks.into(),
            block_walks: occurrences.block_walks.into(),
            tail_recursions: occurrences.tail_recursions.into(),
            strength_reductions: occurrences.strength_reductions.into(),
            constant_operations: occurrences.constant_operations.into(),
            times_inlined: self.times_inlined.get(&row.function).copied().unwrap_or(0),
            calls_inlined: row.decisions.iter().filter(|decision| decision.refusal.is_none()).count() as i64,
            counters: row.counters.counts(),
            ..Numbers::default()
        };
        let mut decisions: Vec<&Decision> = row.decisions.iter().collect();
        decisions.sort_by_key(|decision| decision.site.call.index());
        FunctionReport {
            skipped: row.skipped.map(Key::Borrowed),
            numbers,
            remarks: decisions.into_iter().map(|decision| self.teller.decision(row.function, decision)).collect(),
            pass_remarks: row.statements.iter().map(|it| self.teller.statement(row.function, it)).collect(),
            passes: row.passes.iter().map(|pass| pass.report(self.names)).collect(),
            ..self.identify(row.function)
        }
    }

    /// A row that only says which function it is.
    fn identify(&self, function: Entity) -> FunctionReport {
        let mut row = FunctionReport::default();
        let Some(global) = self.teller.global(function) else { return row };
        row.name = global.name.to_string();
        row.demangled = demangle(&row.name);
        row.aliases = self.aliases.get(&function).cloned().unwrap_or_default();
        row.shared = matches!(global.linkage, Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally);
        if let Some(source) = global.spelling.source {
            let file = self.teller.text(source.file.name);
            let unit = self.teller.text(source.unit.file.name);
            row.shared |= global.linkage.is_local() && Path::new(&file).file_name() != Path::new(&unit).file_name();
            row.source = format!("{file}:{}", source.line);
        }
        row
    }
}

/// The names of the aliases that each entity has or had, in order.
fn aliases(teller: Teller<'_>) -> Map<Entity, Vec<String>> {
    let mut aliases = Map::<Entity, Vec<String>>::default();
    for global in teller.program.globals().map(|(_, global)| global).chain(teller.removed.values()) {
        if let Definition::Alias(target) = global.definition {
            aliases.entry(target).or_default().push(global.name.to_string());
        }
    }
    for names in aliases.values_mut() {
        names.sort();
    }
    aliases
}
