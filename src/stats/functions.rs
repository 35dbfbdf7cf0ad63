//! The report's rows of functions and their totals, from the counted events and a census.

use super::counts::{Combine, add};
use super::opcode::{self, Names};
use super::rows::{Row, Tally};
use super::{Changes, FunctionReport, Numbers, Remark, Report, demangle};
use crate::Result;
use crate::analysis::CallGraph;
use crate::ir::{CallSite, Entity, Map, Name, Program};
use crate::parallel::map_in_order;

/// The functions that are described together. Their rows stay in the cache until they are passed on.
const PART: usize = 32;

/// By opcode, the nodes that are alive, and those that were created, replaced and removed.
type Books = Vec<[i64; 4]>;

/// What some functions add up to. Their opcodes are added by number, which is much faster than by name.
#[derive(Default)]
struct Sum {
    numbers: Numbers,
    books: Books,
}

struct Describer<'d> {
    program: &'d Program,
    names: &'d Names,
    rows: Map<Entity, &'d Row>,
    times_inlined: Map<Option<Entity>, i64>,
    calls: CallGraph,
}

/// A report with the total and the inlining. For `prepare` and `take`, see [`Stats::report_in_parts`](super::Stats::report_in_parts).
pub(super) fn report<T: Send>(
    rows: &[Row],
    program: &Program,
    names: &Names,
    prepare: impl Fn(Vec<FunctionReport>) -> T + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<Report> {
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
    let callees = |&(function, row): &(Entity, &Row)| {
        program.graph(function).and(row.census.as_ref()).map(|census| (function, census.0.calls.direct.clone()))
    };
    let calls = CallGraph::from_calls(rows.iter().filter_map(callees).collect());
    let describer = Describer { program, names, rows: rows.iter().copied().collect(), times_inlined, calls };

    let (mut books, describe) = (Books::new(), |rows: &[(Entity, &Row)]| {
        let mut sum = Sum::default();
        (prepare(rows.iter().map(|row| describer.describe(row.1, &mut sum)).collect()), sum)
    });
    map_in_order(rows.chunks(PART).collect(), describe, |(part, sum)| {
        report.total.combine(&sum.numbers, 1);
        opcode::add_table(&mut books, &sum.books, add);
        take(part)
    })?;
    describer.name_books(&books, &mut report.total);
    (report.inlining.inlined, report.inlining.refused) = (report.total.calls_inlined, refused.entries().collect());
    Ok(report)
}

impl Describer<'_> {
    fn name_of(&self, entity: Entity) -> String {
        let name = self.program.get(entity).map(|global| &global.name);
        name.or_else(|| Some(&self.rows.get(&entity)?.name)).map(Name::to_string).unwrap_or_default()
    }

    fn name_books(&self, books: &Books, numbers: &mut Numbers) {
        [numbers.alive, numbers.created, numbers.replaced, numbers.removed] = self.names.columns(books);
    }

    /// The row of a function, which is also added to `sum`.
    fn describe(&self, row: &Row, sum: &mut Sum) -> FunctionReport {
        let (mut report, mut books) = (self.describe_events(row), Books::new());
        report.deleted = self.program.graph(row.function).is_none();
        report.mutually_recursive = self.calls.is_mutually_recursive(row.function);
        if let Some((census, _)) = &row.census {
            census.fill(&mut report, |callee| self.rows.contains_key(&callee));
            opcode::add_table(&mut books, &census.alive, |book, alive| book[0] = alive);
        }
        sum.numbers.combine(&report.numbers.counted(report.deleted), 1);
        opcode::add_table(&mut books, &row.events, |book, events| {
            let [created, replaced, dropped] = events.map(i64::from);
            *book = [book[0], created, replaced, replaced + dropped];
        });
        self.name_books(&books, &mut report.numbers);
        opcode::add_table(&mut sum.books, &books, |sums, [alive, created, replaced, removed]| match report.deleted {
            true => add(sums, [0, created, replaced, removed + alive]),
            false => add(sums, [alive, created, replaced, removed]),
        });
        report
    }

    /// All that the events of a function say, but for its opcodes.
    fn describe_events(&self, row: &Row) -> FunctionReport {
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
