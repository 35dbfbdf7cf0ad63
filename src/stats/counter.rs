//! The observer that counts everything.
//!
//! A node event only bumps a counter in a small table. That table is booked to the function and to the pass when
//! either changes, so the cost of an event does not grow with the number of things that are kept.

use rayon::prelude::*;

use super::census::Census;
use super::counts::{Combine, add, named, place_among};
use super::opcode::{self, Names};
use super::{
    Attempts, Changes, FunctionFilter, FunctionReport, KindReport, Numbers, PassReport, Remark, Report, Shapes, Timers,
    demangle,
};
use crate::analysis::CallGraph;
use crate::ir::{CallSite, Cause, Entity, Fork, Hooks, Kind, Map, Name, Node, Phase, Program, RewriteId, View, Walk};

const INLINED: &str = "inlined";
/// The pass to which edits outside of any are booked.
const NO_PASS: &str = "edit";

/// Nodes that were created, replaced and dropped.
type Events = [u32; 3];

/// By opcode, the nodes that were created and removed.
type Flow = Vec<[i64; 2]>;

#[derive(Default)]
struct Row {
    function: Entity,
    name: Name,
    /// By opcode.
    events: Vec<Events>,
    /// By kind of walk.
    walks: [u32; 3],
    /// Tail recursions, strength reductions and constant operations.
    facts: [u32; 3],
    sites: Vec<(CallSite, &'static str)>,
    passes: Vec<(&'static str, Flow)>,
    /// Taken when the graph was freed.
    last_census: Option<Box<Census>>,
}

#[derive(Default)]
struct PassRow {
    name: &'static str,
    runs: i64,
    flow: Flow,
    rules: Tally,
    declined: Tally,
}

/// Counts of names, found by their address rather than their text. Frequent names move to the front.
#[derive(Default)]
struct Tally(Vec<(&'static str, i64)>);

impl Tally {
    #[inline]
    fn add(&mut self, name: &'static str, count: i64) {
        let Some(at) = self.0.iter().position(|entry| std::ptr::eq(entry.0, name)) else {
            return self.0.push((name, count));
        };
        self.0[at].1 += count;
        if at > 0 && self.0[at].1 > self.0[at - 1].1 {
            self.0.swap(at, at - 1);
        }
    }

    fn entries(&self) -> impl Iterator<Item = (&'static str, i64)> + '_ {
        self.0.iter().copied()
    }
}

#[derive(Clone)]
struct Options {
    pseudo_opcodes: bool,
    per_pass: bool,
    pattern_depth: Option<u32>,
}

/// Counts what happens to the graphs of one program. Pass it to readers, builders and pipelines, and then ask for a
/// [`report`](Self::report). For several programs use one each, and [`merge`](Report::merge) the reports.
pub struct Stats {
    options: Options,
    rows: Vec<Row>,
    /// The place in `rows` of each function.
    places: Map<Entity, usize>,
    passes: Vec<PassRow>,
    /// By kind, its rewrites and, by opcode, the nodes that they removed.
    kinds: Vec<(i64, Vec<i64>)>,
    attempts: Attempts,
    timers: Timers,
    /// The places in `passes` of those that are running.
    running: Vec<usize>,
    /// What has not been booked yet: the function and its row, its events by opcode, and a bit for each opcode that may have any.
    /// Opcodes that are 64 apart share a bit.
    function: Entity,
    row: usize,
    pending: Vec<Events>,
    touched: u64,
    /// The pending events are those of a new graph, which belong to the pass that fills it.
    is_newborn: bool,
}

impl Default for Stats {
    fn default() -> Stats {
        Stats::new(Options { pseudo_opcodes: true, per_pass: false, pattern_depth: None }, Timers::default())
    }
}

fn add_flow(into: &mut Flow, flow: &Flow) {
    for (opcode, counts) in flow.iter().enumerate() {
        add(opcode::entry(into, opcode), *counts);
    }
}

fn flow_of<'f>(passes: &'f mut Vec<(&'static str, Flow)>, pass: &'static str) -> &'f mut Flow {
    let at = passes.iter().position(|row| row.0 == pass).unwrap_or_else(|| {
        passes.push((pass, Flow::new()));
        passes.len() - 1
    });
    &mut passes[at].1
}

impl Stats {
    fn new(options: Options, timers: Timers) -> Stats {
        Stats {
            options,
            rows: Vec::new(),
            places: Map::default(),
            passes: Vec::new(),
            kinds: vec![Default::default(); Kind::ALL.len()],
            attempts: Attempts::default(),
            timers,
            running: Vec::new(),
            function: Entity::default(),
            row: 0,
            pending: Vec::new(),
            touched: 0,
            is_newborn: false,
        }
    }

    /// Counts every node under the name of its op, and none as Phi0, PhiM, MulC, DivC, ModC or DivModC.
    pub fn without_pseudo_opcodes(mut self) -> Stats {
        self.options.pseudo_opcodes = false;
        self
    }

    /// Also reports what each pass did to each function.
    pub fn per_pass(mut self) -> Stats {
        self.options.per_pass = true;
        self
    }

    /// Also reports the [`Shapes`], with expression patterns of up to `depth` levels.
    pub fn with_shapes(mut self, depth: u32) -> Stats {
        self.options.pattern_depth = Some(depth);
        self
    }

    /// Also reports a tree of timers for each of the chosen functions.
    pub fn focus(mut self, chosen: FunctionFilter) -> Stats {
        self.timers = self.timers.focus(chosen);
        self
    }

    fn place_of(&mut self, name: &'static str) -> usize {
        place_among(self.passes.iter().map(|pass| pass.name), name).unwrap_or_else(|| {
            self.passes.push(PassRow { name, ..PassRow::default() });
            self.passes.len() - 1
        })
    }

    #[inline]
    fn running_pass(&mut self) -> &mut PassRow {
        let place = self.running.last().copied().unwrap_or_else(|| self.place_of(NO_PASS));
        &mut self.passes[place]
    }

    /// Books the pending events to their function and to the running pass.
    fn book(&mut self) {
        self.is_newborn = false;
        if self.touched == 0 {
            return;
        }
        let place = self.running.last().copied().unwrap_or_else(|| self.place_of(NO_PASS));
        let (row, pass) = (&mut self.rows[self.row], &mut self.passes[place]);
        let mut own_flow = self.options.per_pass.then(|| flow_of(&mut row.passes, pass.name));
        let rests =
            std::iter::successors(Some(std::mem::take(&mut self.touched)), |bits| Some(bits & bits.wrapping_sub(1)));
        let (bits, opcodes) = (rests.take_while(|&bits| bits != 0).map(u64::trailing_zeros), self.pending.len());
        for opcode in bits.flat_map(|bit| (bit as usize..opcodes).step_by(64)) {
            let events = std::mem::take(&mut self.pending[opcode]);
            add(opcode::entry(&mut row.events, opcode), events);
            for flow in own_flow.as_deref_mut().into_iter().chain([&mut pass.flow]) {
                let [created, removed] = opcode::entry(flow, opcode);
                (*created, *removed) = (*created + i64::from(events[0]), *removed + i64::from(events[1] + events[2]));
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, g: View<'_>, n: Node, event: usize) -> usize {
        self.turn_to(g.entity());
        let opcode = opcode::of(&g, n, self.options.pseudo_opcodes);
        opcode::entry(&mut self.pending, opcode)[event] += 1;
        self.touched |= 1 << (opcode % 64);
        opcode
    }

    #[inline]
    fn count_removal(&mut self, g: View<'_>, n: Node, event: usize, cause: Cause) {
        let opcode = self.count(g, n, event);
        *opcode::entry(&mut self.kinds[cause.kind as usize].1, opcode) += 1;
    }

    #[inline(always)]
    fn turn_to(&mut self, function: Entity) {
        if function != self.function {
            self.leave_for(function);
        }
    }

    #[inline(never)]
    fn leave_for(&mut self, function: Entity) {
        self.book();
        self.function = function;
        self.row = *self.places.entry(function).or_insert(self.rows.len());
        self.rows.extend((self.row == self.rows.len()).then(|| Row { function, ..Row::default() }));
    }

    #[inline]
    fn row(&mut self, g: View<'_>) -> &mut Row {
        self.turn_to(g.entity());
        &mut self.rows[self.row]
    }

    /// Takes a census of the program, and reports that and all that was counted. Doing so twice gives the same report.
    pub fn report(&mut self, program: &Program) -> Report {
        self.book();
        program.graphs().for_each(|g| _ = self.row(g));
        let mut rows: Vec<(Entity, &Row)> = self.rows.iter().map(|row| (row.function, row)).collect();
        rows.sort_unstable_by_key(|row| row.0);
        let (names, all, pseudo) = (Names::of(program.context()), &self.places, self.options.pseudo_opcodes);
        let name_of = |entity: Entity| {
            program.get(entity).map(|global| &global.name).or(all.get(&entity).map(|&at| &self.rows[at].name))
        };
        let describe = |&(function, row): &(Entity, &Row)| {
            let graph = program.graph(function);
            let census = graph
                .map(|g| Census::take(&g, pseudo))
                .or_else(|| row.last_census.as_deref().cloned())
                .unwrap_or_default();
            let name = name_of(function).map(Name::to_string).unwrap_or_default();
            let mut report = FunctionReport {
                demangled: demangle(&name),
                name,
                deleted: graph.is_none(),
                ..FunctionReport::default()
            };
            row.fill(&mut report, &names, program, &name_of);
            let callees = graph.map(|_| (function, census.calls.direct.clone()));
            census.fill(&mut report, &names, |callee| all.contains_key(&callee));
            (report, callees)
        };
        let mut report = Report::default();
        let callees: Vec<_>;
        (report.functions, callees) = rows.par_iter().map(describe).unzip();

        let (calls, mut times_inlined) =
            (CallGraph::from_calls(callees.into_iter().flatten().collect()), Map::default());
        let mut outcomes = Tally::default();
        for (site, outcome) in rows.iter().flat_map(|row| &row.1.sites) {
            outcomes.add(outcome, 1);
            if *outcome == INLINED {
                *times_inlined.entry(site.callee).or_insert(0) += 1;
            }
        }
        for (row, &(function, _)) in report.functions.iter_mut().zip(&rows) {
            row.mutually_recursive = calls.is_mutually_recursive(function);
            row.numbers.times_inlined = times_inlined.get(&Some(function)).copied().unwrap_or(0);
        }
        let sum = |mut total: Numbers, part: &Numbers| (total.combine(part, 1), total).1;
        let sums = report
            .functions
            .par_iter()
            .fold(Numbers::default, |total, row| sum(total, &row.numbers.counted(row.deleted)));
        report.total = sums.reduce(Numbers::default, |total, part| sum(total, &part));
        report.inlining.refused = outcomes.entries().filter(|outcome| outcome.0 != INLINED).collect();
        report.inlining.inlined = report.total.calls_inlined;
        report.inlining.attempted = rows.iter().map(|row| row.1.sites.len() as i64).sum();
        self.fill_totals(&mut report, &names);
        report.shapes = self.options.pattern_depth.map(|depth| Shapes::of(program, depth));
        report.timers = self.timers.report();
        report
    }

    fn fill_totals(&self, report: &mut Report, names: &Names) {
        let pass = |row: &PassRow| PassReport {
            name: row.name.into(),
            runs: row.runs,
            rules: row.rules.entries().collect(),
            declined: row.declined.entries().collect(),
            created: names.counts(&row.flow, |flow| flow[0]),
            removed: names.counts(&row.flow, |flow| flow[1]),
        };
        report.passes = self.passes.iter().map(pass).collect();
        for (kind, (rewrites, removed)) in
            Kind::ALL.iter().zip(&self.kinds).filter(|(_, row)| row.0 > 0 || !row.1.is_empty())
        {
            let row: &mut KindReport = named(&mut report.optimisations, &kind.name().into());
            (row.rewrites, row.removed) = (*rewrites, names.counts(removed, |&count| count));
        }
        report.attempts = self.attempts.clone();
    }
}

impl Row {
    fn fill<'n>(
        &self,
        report: &mut FunctionReport,
        names: &Names,
        program: &Program,
        name_of: &impl Fn(Entity) -> Option<&'n Name>,
    ) {
        report.numbers = Numbers {
            created: names.counts(&self.events, |events| events[0].into()),
            replaced: names.counts(&self.events, |events| events[1].into()),
            removed: names.counts(&self.events, |events| i64::from(events[1]) + i64::from(events[2])),
            calls_inlined: self.sites.iter().filter(|site| site.1 == INLINED).count() as i64,
            ..Numbers::default()
        };
        let numbers = &mut report.numbers;
        [numbers.walks, numbers.block_wise_walks, numbers.block_walks] = self.walks.map(i64::from);
        [numbers.tail_recursions, numbers.strength_reductions, numbers.constant_operations] = self.facts.map(i64::from);
        let remark = |&(site, outcome): &(CallSite, &'static str)| Remark {
            node: site.call.index() as u32,
            callee: site.callee.and_then(name_of).map(Name::to_string).unwrap_or_default(),
            outcome: outcome.into(),
            caller_size: site.caller_size as u64,
            callee_size: site.callee_size as u64,
            budget: site.budget as u64,
            position: site.position.map(|position| position.describe(program.context())).unwrap_or_default(),
        };
        report.remarks = self.sites.iter().map(remark).collect();
        report.remarks.sort_by_key(|remark| remark.node);
        let changes = |(pass, flow): &(&'static str, Flow)| Changes {
            name: (*pass).into(),
            created: names.counts(flow, |flow| flow[0]),
            removed: names.counts(flow, |flow| flow[1]),
        };
        report.passes = self.passes.iter().map(changes).collect();
    }

    fn merge(&mut self, mut other: Row) {
        if self.events.is_empty() {
            self.events = std::mem::take(&mut other.events);
        }
        for (opcode, events) in other.events.into_iter().enumerate() {
            add(opcode::entry(&mut self.events, opcode), events);
        }
        add(&mut self.walks, other.walks);
        add(&mut self.facts, other.facts);
        self.sites.extend(other.sites);
        other.passes.iter().for_each(|(pass, flow)| add_flow(flow_of(&mut self.passes, pass), flow));
    }
}

impl Hooks for Stats {
    fn graph_created(&mut self, g: View<'_>) {
        self.leave_for(g.entity());
        self.is_newborn = true;
    }

    fn graph_freed(&mut self, g: View<'_>, cause: Cause) {
        self.book();
        let census = Census::take(&g, self.options.pseudo_opcodes);
        let (flow, place) = (
            census.alive.iter().map(|&alive| [0, alive]).collect(),
            self.place_of(Some(cause.pass).filter(|pass| !pass.is_empty()).unwrap_or(NO_PASS)),
        );
        add_flow(&mut self.passes[place].flow, &flow);
        let removed = &mut self.kinds[Kind::Dead as usize].1;
        census.alive.iter().enumerate().for_each(|(opcode, alive)| *opcode::entry(removed, opcode) += alive);
        let (pass, per_pass, row) = (self.passes[place].name, self.options.per_pass, self.row(g));
        if per_pass {
            add_flow(flow_of(&mut row.passes, pass), &flow);
        }
        (row.name, row.last_census) = (g.name().clone(), Some(Box::new(census)));
    }

    fn node_created(&mut self, g: View<'_>, n: Node, _: Cause) {
        self.count(g, n, 0);
    }

    fn node_replaced(&mut self, g: View<'_>, old: Node, _: Node, cause: Cause) {
        self.count_removal(g, old, 1, cause);
    }

    fn node_dropped(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.count_removal(g, n, 2, cause);
    }

    fn walked(&mut self, g: View<'_>, walk: Walk, _: Cause) {
        self.row(g).walks[walk as usize] += 1;
    }

    fn rewrite_begun(&mut self, _: View<'_>, _: Node, _: RewriteId, cause: Cause) {
        self.kinds[cause.kind as usize].0 += 1;
        self.running_pass().rules.add(cause.rule, 1);
    }

    fn declined(&mut self, _: View<'_>, _: Node, reason: &'static str, _: Cause) {
        self.running_pass().declined.add(reason, 1);
    }

    fn call_inlined(&mut self, g: View<'_>, site: &CallSite, _: Cause) {
        self.row(g).sites.push((*site, INLINED));
    }

    fn call_refused(&mut self, g: View<'_>, site: &CallSite, reason: &'static str, _: Cause) {
        self.row(g).sites.push((*site, reason));
    }

    fn tail_recursion_removed(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.row(g).facts[0] += 1;
    }

    fn strength_reduced(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.row(g).facts[1] += 1;
    }

    fn constant_operation_replaced(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.row(g).facts[2] += 1;
    }

    fn function_attempted(&mut self, _: View<'_>, skipped: Option<&'static str>) {
        self.attempts.attempted += 1;
        match skipped {
            Some(reason) => self.attempts.skipped.add(reason, 1),
            None => self.attempts.optimised += 1,
        }
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        if phase.is_pass {
            if !std::mem::take(&mut self.is_newborn) {
                self.book();
            }
            let place = self.place_of(phase.name);
            self.passes[place].runs += i64::from(phase.graph.is_some());
            self.running.push(place);
        }
        self.timers.phase_begun(phase);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        self.timers.phase_ended(phase);
        if phase.is_pass {
            self.book();
            self.running.pop();
        }
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Stats::new(self.options.clone(), self.timers.forked())))
    }

    fn merge(&mut self, fork: Fork) {
        let mut other: Stats = fork.into_inner();
        self.book();
        other.book();
        for row in other.rows {
            self.turn_to(row.function);
            self.rows[self.row].merge(row);
        }
        for row in other.passes {
            let place = self.place_of(row.name);
            let pass = &mut self.passes[place];
            pass.runs += row.runs;
            add_flow(&mut pass.flow, &row.flow);
            row.rules.entries().for_each(|(name, count)| pass.rules.add(name, count));
            row.declined.entries().for_each(|(name, count)| pass.declined.add(name, count));
        }
        for (kind, (rewrites, removed)) in self.kinds.iter_mut().zip(other.kinds) {
            kind.0 += rewrites;
            removed.into_iter().enumerate().for_each(|(opcode, count)| *opcode::entry(&mut kind.1, opcode) += count);
        }
        self.attempts.combine(&other.attempts, 1);
        self.timers.absorb(other.timers);
    }
}
