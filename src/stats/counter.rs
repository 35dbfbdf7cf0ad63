//! The observer that counts everything.
//!
//! A node event only bumps a counter in a small table. That table is booked to the function and to the pass when
//! either changes, so the cost of an event does not grow with the number of things that are kept.

use rayon::prelude::*;

use super::counts::{Combine, add, named, place_among};
use super::opcode::{self, Names};
use super::rows::{Events, PassRow, Row, add_flow, flow_of};
use super::{Attempts, FunctionFilter, FunctionReport, KindReport, Report, Shapes, Timers, functions};
use crate::Result;
use crate::ir::{CallSite, Cause, Entity, Fork, Hooks, Kind, Map, Node, Phase, Program, RewriteId, View, Walk};

/// The pass to which edits outside of any are booked.
const NO_PASS: &str = "edit";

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
        // Most stages take the functions in the order of the first.
        let is_next = self.rows.get(self.row + 1).is_some_and(|row| row.function == function);
        self.row = if is_next { self.row + 1 } else { *self.places.entry(function).or_insert(self.rows.len()) };
        self.rows.extend((self.row == self.rows.len()).then(|| Row { function, ..Row::default() }));
    }

    #[inline]
    fn row(&mut self, g: View<'_>) -> &mut Row {
        self.turn_to(g.entity());
        &mut self.rows[self.row]
    }

    /// Takes a census of the program, and reports that and all that was counted. Doing so twice gives the same report.
    pub fn report(&mut self, program: &Program) -> Report {
        let mut functions = Vec::with_capacity(self.rows.len());
        let report = self.report_in_parts(program, |rows| rows, |rows| (functions.extend(rows), Ok(())).1);
        let mut report = report.expect("collecting cannot fail");
        report.functions = functions;
        report
    }

    /// Like [`report`](Self::report), but the rows of the functions never all exist at once, and are not in the result.
    /// `prepare` gets a few at a time, on any thread, and `take` gets what it makes of them, in order.
    pub fn report_in_parts<T: Send>(
        &mut self,
        program: &Program,
        prepare: impl Fn(Vec<FunctionReport>) -> T + Sync,
        take: impl FnMut(T) -> Result<()>,
    ) -> Result<Report> {
        self.book();
        program.graphs().for_each(|g| _ = self.row(g));
        self.rows.par_iter_mut().for_each(|row| {
            program.graph(row.function).into_iter().for_each(|g| _ = row.census_of(&g, self.options.pseudo_opcodes));
        });
        let names = Names::of(program.context());
        let mut report = functions::report(&self.rows, program, &names, prepare, take)?;
        report.passes = self.passes.iter().map(|pass| pass.report(&names)).collect();
        for (kind, (rewrites, removed)) in
            Kind::ALL.iter().zip(&self.kinds).filter(|(_, row)| row.0 > 0 || !row.1.is_empty())
        {
            let row: &mut KindReport = named(&mut report.optimisations, &kind.name().into());
            (row.rewrites, [row.removed]) = (*rewrites, names.columns(removed.as_chunks().0));
        }
        report.attempts = self.attempts.clone();
        report.shapes = self.options.pattern_depth.map(|depth| Shapes::of(program, depth));
        report.timers = self.timers.report();
        Ok(report)
    }
}

impl Hooks for Stats {
    fn graph_created(&mut self, g: View<'_>) {
        self.leave_for(g.entity());
        self.is_newborn = true;
    }

    fn graph_freed(&mut self, g: View<'_>, cause: Cause) {
        self.book();
        g.prefetch();
        let pseudo_opcodes = self.options.pseudo_opcodes;
        let alive = self.row(g).census_of(&g, pseudo_opcodes).alive.clone();
        let (flow, place) = (
            alive.iter().map(|&alive| [0, alive]).collect(),
            self.place_of(Some(cause.pass).filter(|pass| !pass.is_empty()).unwrap_or(NO_PASS)),
        );
        add_flow(&mut self.passes[place].flow, &flow);
        opcode::add_table(&mut self.kinds[Kind::Dead as usize].1, &alive, |sum, alive| *sum += alive);
        let (pass, per_pass, row) = (self.passes[place].name, self.options.per_pass, self.row(g));
        if per_pass {
            add_flow(flow_of(&mut row.passes, pass), &flow);
        }
        row.name = g.name().clone();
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
        self.row(g).sites.push((*site, None));
    }

    fn call_refused(&mut self, g: View<'_>, site: &CallSite, reason: &'static str, _: Cause) {
        self.row(g).sites.push((*site, Some(reason)));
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

    fn function_finished(&mut self, g: View<'_>) {
        let pseudo_opcodes = self.options.pseudo_opcodes;
        self.row(g).census_of(&g, pseudo_opcodes);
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
            self.passes[place].merge(&row);
        }
        for (kind, (rewrites, removed)) in self.kinds.iter_mut().zip(other.kinds) {
            kind.0 += rewrites;
            opcode::add_table(&mut kind.1, &removed, |sum, count| *sum += count);
        }
        self.attempts.combine(&other.attempts, 1);
        self.timers.absorb(other.timers);
    }
}
