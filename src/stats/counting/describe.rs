//! The report's rows of functions and their totals, from the counted events and a census.

use std::ops::AddAssign;

use super::calls::CallLedger;
use super::rows::{Decision, FunctionRow, Statement, Tally};
use crate::Result;
use crate::analysis::CallGraph;
use crate::ir::{Entity, Map, Name, Node, Op, Position, Program, View};
use crate::parallel::map_in_order;
use crate::stats::names::demangle;
use crate::stats::opcode::{ByOpcode, OpcodeNames};
use crate::stats::report::{CallReport, Combine, FunctionReport, Key, Numbers, PassRemark, Remark, Report};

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
    last_names: &'d Map<Entity, Name>,
    names: &'d OpcodeNames,
    ledger: Option<&'d CallLedger>,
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
        program: &'d Program,
        last_names: &'d Map<Entity, Name>,
        names: &'d OpcodeNames,
        ledger: Option<&'d CallLedger>,
    ) -> Describer<'d> {
        let mut rows: Vec<&FunctionRow> = rows.iter().collect();
        rows.sort_unstable_by_key(|row| row.function);

        let mut times_inlined = Map::default();
        let mut refused = Tally::default();
        let mut callees = Vec::new();
        for row in &rows {
            for Decision { site, refusal } in &row.decisions {
                if let Some(reason) = refusal {
                    refused.add(reason, 1);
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
        Describer { program, last_names, names, ledger, rows, times_inlined, refused, call_graph }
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

    /// The name that an entity has, or had last.
    fn name_of(&self, entity: Entity) -> String {
        let name = self.program.get(entity).map(|global| &global.name);
        name.or_else(|| self.last_names.get(&entity)).map(Name::to_string).unwrap_or_default()
    }

    /// Does a function have a body? One that was removed counts if it ever had one.
    fn is_defined(&self, function: Entity) -> bool {
        if self.program.get(function).is_some() {
            return self.program.is_defined(function);
        }
        self.rows.binary_search_by_key(&function, |row| row.function).is_ok()
    }

    fn name_of_callee(&self, callee: Option<Entity>) -> String {
        callee.map(|callee| self.name_of(callee)).unwrap_or_default()
    }

    fn place(&self, position: Option<Position>) -> String {
        position.map(|position| position.describe(self.program.context())).unwrap_or_default()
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
        if let Some(g) = graph
            && let Some(ledger) = self.ledger
        {
            let calls = g.nodes_of(Op::Call);
            report.calls_left = calls.into_iter().map(|call| self.describe_call(g, call, ledger)).collect();
        }
        sum.numbers.combine(&report.share_of_total(), 1);

        let mut books = ByOpcode::<Book>::default();
        books.add_with(&row.nodes, |book, events| {
            book.created = events.created.into();
            book.replaced = events.replaced.into();
            book.removed = events.removed();
        });
        books.add_with(&row.freed, |book, freed| book.removed += freed);
        let no_nodes = ByOpcode::default();
        let alive = row.census.as_ref().map_or(&no_nodes, |census| &census.alive);
        if report.deleted {
            // The total counts the nodes of the last graph as removed, and the row still shows them as alive.
            sum.books.add(&books);
            books.add_with(alive, |book, alive| {
                book.alive = alive;
                book.removed -= alive;
            });
        } else {
            books.add_with(alive, |book, alive| book.alive = alive);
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
        let name = self.name_of(row.function);
        FunctionReport {
            demangled: demangle(&name),
            name,
            skipped: row.skipped.map(Key::Borrowed),
            numbers,
            remarks: decisions.into_iter().map(|decision| self.describe_decision(decision)).collect(),
            pass_remarks: row.statements.iter().map(|statement| self.describe_statement(statement)).collect(),
            passes: row.passes.iter().map(|pass| pass.report(self.names)).collect(),
            ..FunctionReport::default()
        }
    }

    fn describe_decision(&self, Decision { site, refusal }: &Decision) -> Remark {
        Remark {
            node: site.call.index() as u32,
            callee: self.name_of_callee(site.callee),
            outcome: refusal.unwrap_or(Remark::INLINED).into(),
            caller_size: site.caller_size as u64,
            callee_size: site.callee_size as u64,
            budget: site.budget as u64,
            frame_bytes: site.frame_bytes,
            position: self.place(site.position),
        }
    }

    fn describe_statement(&self, statement: &Statement) -> PassRemark {
        PassRemark {
            node: statement.node.index() as u32,
            pass: statement.pass.into(),
            name: statement.name.into(),
            values: statement.values.clone(),
            position: self.place(statement.position),
        }
    }

    fn describe_call(&self, g: View<'_>, call: Node, ledger: &CallLedger) -> CallReport {
        let followed = ledger.get(g.entity(), call);
        let mut report = CallReport {
            node: call.index() as u32,
            callee: self.name_of_callee(g.callee(call)),
            reason: CallReport::NOT_CONSIDERED.into(),
            position: self.place(g.position(call)),
            ..CallReport::default()
        };
        if followed.written_in != g.entity() {
            report.written_in = self.name_of(followed.written_in);
        }
        if let Some(refusal) = followed.refusal {
            report.reason = refusal.reason.into();
            report.callee_size = refusal.site.callee_size as u64;
            report.budget = refusal.site.budget as u64;
        }
        report
    }
}
