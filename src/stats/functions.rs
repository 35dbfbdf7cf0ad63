//! The report's rows of functions and their totals, from the counted events and a census.

use std::borrow::Cow;

use rayon::prelude::*;

use super::census::Census;
use super::counts::{Combine, add};
use super::opcode::{self, Names};
use super::rows::{Row, Tally};
use super::{Changes, FunctionReport, Numbers, Remark, Report, demangle};
use crate::analysis::CallGraph;
use crate::ir::{CallSite, Entity, Map, Name, Program};

/// By opcode, the nodes that are alive, and those that were created, replaced and removed.
type Books = Vec<[i64; 4]>;

/// What some functions add up to. Their opcodes are added by number, which is much faster than by name.
#[derive(Default)]
struct Sum {
    rows: Vec<FunctionReport>,
    /// The direct calls of each function that has a graph.
    calls: Vec<(Entity, Vec<Entity>)>,
    numbers: Numbers,
    books: Books,
}

impl Sum {
    fn join(mut self, mut other: Sum) -> Sum {
        self.rows.append(&mut other.rows);
        self.calls.append(&mut other.calls);
        self.numbers.combine(&other.numbers, 1);
        opcode::add_table(&mut self.books, &other.books, add);
        self
    }
}

struct Describer<'d> {
    program: &'d Program,
    names: &'d Names,
    pseudo_opcodes: bool,
    rows: Map<Entity, &'d Row>,
    times_inlined: Map<Option<Entity>, i64>,
}

/// A report with the functions, their total and the inlining.
pub(super) fn report(rows: &[Row], program: &Program, names: &Names, pseudo_opcodes: bool) -> Report {
    let (mut report, mut refused, mut times_inlined) = (Report::default(), Tally::default(), Map::default());
    for (site, refusal) in rows.iter().flat_map(|row| &row.sites) {
        report.inlining.attempted += 1;
        match refusal {
            Some(reason) => refused.add(reason, 1),
            None => *times_inlined.entry(site.callee).or_insert(0) += 1,
        }
    }
    let mut rows: Vec<(Entity, &Row)> = rows.iter().map(|row| (row.function, row)).collect();
    rows.sort_unstable_by_key(|row| row.0);
    let describer = Describer { program, names, pseudo_opcodes, rows: rows.iter().copied().collect(), times_inlined };
    let sums = rows.par_iter().fold(Sum::default, |sum, row| describer.add(sum, row.1));
    let sum = sums.reduce_with(Sum::join).unwrap_or_default();

    (report.functions, report.total) = (sum.rows, sum.numbers);
    describer.name_books(&sum.books, &mut report.total);
    (report.inlining.inlined, report.inlining.refused) = (report.total.calls_inlined, refused.entries().collect());
    let calls = CallGraph::from_calls(sum.calls);
    for (row, &(function, _)) in report.functions.iter_mut().zip(&rows) {
        row.mutually_recursive = calls.is_mutually_recursive(function);
    }
    report
}

impl Describer<'_> {
    fn name_of(&self, entity: Entity) -> String {
        let name = self.program.get(entity).map(|global| &global.name);
        name.or_else(|| Some(&self.rows.get(&entity)?.name)).map(Name::to_string).unwrap_or_default()
    }

    fn name_books(&self, books: &Books, numbers: &mut Numbers) {
        [numbers.alive, numbers.created, numbers.replaced, numbers.removed] = self.names.columns(books);
    }

    fn add(&self, mut sum: Sum, row: &Row) -> Sum {
        let graph = self.program.graph(row.function);
        let census = match graph {
            Some(g) => Cow::Owned(Census::take(&g, self.pseudo_opcodes)),
            None => row.last_census.as_deref().map(Cow::Borrowed).unwrap_or_default(),
        };
        let mut report = FunctionReport { deleted: graph.is_none(), ..self.describe(row) };
        census.fill(&mut report, |callee| self.rows.contains_key(&callee));
        sum.numbers.combine(&report.numbers.counted(report.deleted), 1);

        let mut books = Books::new();
        opcode::add_table(&mut books, &census.alive, |book, alive| book[0] = alive);
        opcode::add_table(&mut books, &row.events, |book, events| {
            let [created, replaced, dropped] = events.map(i64::from);
            *book = [book[0], created, replaced, replaced + dropped];
        });
        self.name_books(&books, &mut report.numbers);
        opcode::add_table(&mut sum.books, &books, |sums, [alive, created, replaced, removed]| match report.deleted {
            true => add(sums, [0, created, replaced, removed + alive]),
            false => add(sums, [alive, created, replaced, removed]),
        });
        match census {
            Cow::Borrowed(census) => report.blocks.clone_from(&census.blocks),
            Cow::Owned(census) => {
                report.blocks = census.blocks;
                sum.calls.extend(graph.map(|_| (row.function, census.calls.direct)));
            }
        }
        sum.rows.push(report);
        sum
    }

    /// All that the events of a function say, but for its opcodes.
    fn describe(&self, row: &Row) -> FunctionReport {
        let name = self.name_of(row.function);
        let mut report = FunctionReport { demangled: demangle(&name), name, ..FunctionReport::default() };
        let numbers = &mut report.numbers;
        numbers.times_inlined = self.times_inlined.get(&Some(row.function)).copied().unwrap_or(0);
        numbers.calls_inlined = row.sites.iter().filter(|site| site.1.is_none()).count() as i64;
        [numbers.walks, numbers.block_wise_walks, numbers.block_walks] = row.walks.map(i64::from);
        [numbers.tail_recursions, numbers.strength_reductions, numbers.constant_operations] = row.facts.map(i64::from);
        let mut sites: Vec<_> = row.sites.iter().collect();
        sites.sort_by_key(|site| site.0.call.index());
        report.remarks = sites.into_iter().map(|(site, refusal)| self.remark(site, *refusal)).collect();
        for (pass, flow) in &row.passes {
            let [created, removed] = self.names.columns(flow);
            report.passes.push(Changes { name: (*pass).into(), created, removed });
        }
        report
    }

    fn remark(&self, site: &CallSite, refusal: Option<&'static str>) -> Remark {
        Remark {
            node: site.call.index() as u32,
            callee: site.callee.map(|callee| self.name_of(callee)).unwrap_or_default(),
            outcome: refusal.unwrap_or("inlined").into(),
            caller_size: site.caller_size as u64,
            callee_size: site.callee_size as u64,
            budget: site.budget as u64,
            position: site.position.map(|position| position.describe(self.program.context())).unwrap_or_default(),
        }
    }
}
