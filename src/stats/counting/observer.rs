//! The observer that counts everything.
//!
//! A node event only bumps a counter in one small table. That table is booked to the function and to the pass when
//! either changes, so the cost of an event does not grow with the number of things that are kept. The three node events
//! are most of the cost of counting, which is why their path is inlined.

use rayon::prelude::*;

use super::describe::Describer;
use super::ledger::Ledger;
use super::rows::{Decision, FunctionRow, KindRow, NodeEvents, PassRow, Statement, Tally};
use super::telling::Teller;
use crate::Result;
use crate::ir::{
    CallSite, Cause, Entity, Fork, Global, Hooks, Kind, Map, Node, NodeMap, Original, Phase, Program, Reason,
    RewriteId, Topics, View, Walk,
};
use crate::stats::entities::{self, Change};
use crate::stats::names::{Address, FunctionFilter, place_among};
use crate::stats::opcode::{ByOpcode, Opcode, OpcodeNames};
use crate::stats::report::{Attempts, Combine, EntityChange, FunctionReport, PassReport, Report, Shapes};
use crate::stats::spot::Spot;
use crate::stats::timers::Timers;

/// The pass to which edits outside of any are booked.
const NO_PASS: &str = "edit";

#[derive(Clone, Default)]
struct Options {
    without_pseudo: bool,
    per_pass: bool,
    pattern_depth: Option<u32>,
    /// There is one if calls are followed.
    ledger: Option<Ledger>,
}

/// Counts what happens to the graphs of one program. Pass it to readers, builders and pipelines, and then ask for a
/// [`report`](Self::report). For several programs use one each, and [`merge`](Report::merge) the reports.
pub struct Stats {
    options: Options,
    functions: Vec<FunctionRow>,
    /// The place in `functions` of each.
    places: Map<Entity, usize>,
    /// [`NO_PASS`] comes first.
    passes: Vec<PassRow>,
    /// The places in `passes` of the names that were asked for.
    known_passes: Map<Address, usize>,
    kinds: Vec<KindRow>,
    attempts: Attempts,
    calls_considered: i64,
    /// What passes have counted outside of any function.
    counters: Tally,
    entities: Vec<EntityChange>,
    /// The removed entities, which rows and remarks still refer to.
    removed: Map<Entity, Global>,
    timers: Timers,

    /// The function of the last event, and its place in `functions`.
    function: Entity,
    function_place: usize,
    /// The place in `passes` of the running pass, and those of the passes around it.
    pass_place: usize,
    outer_passes: Vec<usize>,
    /// The place in `kinds` of the last kind.
    kind_place: usize,
    /// The node events that are not booked yet, and the opcodes that have some.
    pending: ByOpcode<NodeEvents>,
    touched: Vec<Opcode>,
    /// They are those of a new graph, and belong to the pass that fills it, which has not begun yet.
    is_newborn: bool,
}

impl Default for Stats {
    fn default() -> Stats {
        Stats::new(Options::default(), Timers::default())
    }
}

impl Stats {
    fn new(options: Options, timers: Timers) -> Stats {
        Stats {
            options,
            functions: Vec::new(),
            places: Map::default(),
            passes: vec![PassRow::new(NO_PASS)],
            known_passes: Map::default(),
            kinds: vec![KindRow::new(Kind::Dead)],
            attempts: Attempts::default(),
            calls_considered: 0,
            counters: Tally::default(),
            entities: Vec::new(),
            removed: Map::default(),
            timers,
            function: Entity::default(),
            function_place: 0,
            pass_place: 0,
            outer_passes: Vec::new(),
            kind_place: 0,
            pending: ByOpcode::default(),
            touched: Vec::new(),
            is_newborn: false,
        }
    }

    /// Counts every node under the name of its op, and none as Phi0, PhiM, MulC, DivC, ModC or DivModC.
    pub fn without_pseudo_opcodes(mut self) -> Stats {
        self.options.without_pseudo = true;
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

    /// Also reports each Call that is left, with the reason why it was not inlined. A call that arrived by inlining has
    /// the reason from the function in which the inliner decided on it. Likewise it reports each loop, access or other
    /// node that a pass has declined and that is still there.
    pub fn follow_calls(mut self) -> Stats {
        self.options.ledger = Some(Ledger::default());
        self
    }

    /// Also reports a tree of timers for each of the chosen functions.
    pub fn focus(mut self, chosen: FunctionFilter) -> Stats {
        self.timers = self.timers.focus(chosen);
        self
    }

    /// Takes a census of the program, and reports that and all that was counted. Doing so twice gives the same report.
    pub fn report(&mut self, program: &Program) -> Report {
        let mut functions = Vec::with_capacity(self.functions.len());
        let collect = |rows| {
            functions.extend(rows);
            Ok(())
        };
        let mut report = self.report_in_parts(program, |rows| rows, collect).expect("collecting cannot fail");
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
        self.take_census(program);
        let names = OpcodeNames::of(program.context());
        let teller = Teller { program, removed: &self.removed };
        let describer = Describer::new(&self.functions, teller, &names, self.options.ledger.as_ref());
        let mut report = describer.report(prepare, take)?;
        report.total.counters.combine(&self.counters.counts(), 1);
        report.passes = self.report_passes(&names);
        let mut kinds: Vec<&KindRow> = self.kinds.iter().collect();
        kinds.retain(|row| row.rewrites > 0 || !row.removed.is_empty());
        kinds.sort_by_key(|row| row.kind);
        // An own kind may have the name of a built-in one, and is then counted with it.
        report.optimisations.combine(&kinds.iter().map(|row| row.report(&names)).collect(), 1);
        report.attempts = self.attempts.clone();
        report.inlining.attempted = self.calls_considered;
        report.entities = self.entities.clone();
        report.shapes = self.options.pattern_depth.map(|depth| Shapes::of(program, depth));
        report.timers = self.timers.report();
        Ok(report)
    }

    fn take_census(&mut self, program: &Program) {
        for g in program.graphs() {
            self.row_of(g.entity());
        }
        let with_pseudo = !self.options.without_pseudo;
        self.functions.par_iter_mut().for_each(|row| {
            if let Some(g) = program.graph(row.function) {
                row.census_of(&g, with_pseudo);
            }
        });
    }

    /// The passes in the order in which they first ran, and then the edits outside of any, if there were some.
    fn report_passes(&self, names: &OpcodeNames) -> Vec<PassReport> {
        let mut passes: Vec<PassReport> = self.passes.iter().map(|pass| pass.report(names)).collect();
        let outside = passes.remove(0);
        if outside != PassRow::new(NO_PASS).report(names) {
            passes.push(outside);
        }
        passes
    }

    fn row_of(&mut self, function: Entity) -> &mut FunctionRow {
        if function != self.function {
            self.turn_to(function);
        }
        &mut self.functions[self.function_place]
    }

    #[inline(never)]
    fn turn_to(&mut self, function: Entity) {
        self.book();
        self.function = function;
        self.function_place = *self.places.entry(function).or_insert(self.functions.len());
        if self.function_place == self.functions.len() {
            self.functions.push(FunctionRow::new(function));
        }
    }

    fn pass_row(&mut self) -> &mut PassRow {
        &mut self.passes[self.pass_place]
    }

    fn place_of_pass(&mut self, name: &'static str) -> usize {
        *self.known_passes.entry(Address::of(name)).or_insert_with(|| {
            let place = place_among(self.passes.iter().map(|pass| pass.name), name).unwrap_or(self.passes.len());
            if place == self.passes.len() {
                self.passes.push(PassRow::new(name));
            }
            place
        })
    }

    #[inline(always)]
    fn kind_row(&mut self, kind: Kind) -> &mut KindRow {
        if self.kinds[self.kind_place].kind != kind {
            self.turn_to_kind(kind);
        }
        &mut self.kinds[self.kind_place]
    }

    #[inline(never)]
    fn turn_to_kind(&mut self, kind: Kind) {
        self.kind_place = self.kinds.iter().position(|row| row.kind == kind).unwrap_or(self.kinds.len());
        if self.kind_place == self.kinds.len() {
            self.kinds.push(KindRow::new(kind));
        }
    }

    /// Adds 1 to one of the pending counters of a node's opcode, and gives that opcode.
    #[inline(always)]
    fn note_event(&mut self, g: View<'_>, n: Node, counter: impl Fn(&mut NodeEvents) -> &mut u32) -> Opcode {
        if g.entity() != self.function {
            self.turn_to(g.entity());
        }
        let opcode = Opcode::of(&g, n, !self.options.without_pseudo);
        let count = counter(self.pending.entry(opcode));
        *count += 1;
        if *count == 1 {
            self.touched.push(opcode);
        }
        opcode
    }

    /// The pending events of a node's opcode, if one more creation needs nothing but an increment: the function is that
    /// of the last event, the opcode is plain, and it was created before. This path calls nothing, which keeps it short.
    #[inline(always)]
    fn at_hand(&mut self, g: View<'_>, n: Node) -> Option<&mut NodeEvents> {
        if g.entity() != self.function {
            return None;
        }
        let opcode = Opcode::if_plain(g.op(n))?;
        self.pending.get_mut(opcode).filter(|events| events.created > 0)
    }

    #[inline(never)]
    fn note_created(&mut self, g: View<'_>, n: Node) {
        self.note_event(g, n, |events| &mut events.created);
    }

    /// Books the pending events to their function and to the running pass.
    fn book(&mut self) {
        self.is_newborn = false;
        if self.touched.is_empty() {
            return;
        }
        let function = &mut self.functions[self.function_place];
        let pass = &mut self.passes[self.pass_place];
        for &opcode in &self.touched {
            let events = std::mem::take(self.pending.entry(opcode));
            *function.nodes.entry(opcode) += events;
            *pass.flow.entry(opcode) += events;
            if self.options.per_pass {
                *function.flow_of(pass.name).entry(opcode) += events;
            }
        }
        self.touched.clear();
    }

    fn count_rewrite(&mut self, cause: Cause) {
        self.kind_row(cause.kind).rewrites += 1;
        self.pass_row().rules.add(cause.rule, 1);
    }
}

impl Hooks for Stats {
    fn topics(&self) -> Topics {
        let for_ledger = if self.options.ledger.is_some() { Topics::COPIES } else { Topics::empty() };
        Topics::NODES | Topics::OTHER | for_ledger
    }

    fn entity_added(&mut self, program: &Program, entity: Entity, cause: Cause) {
        self.entities.push(entities::describe(&program[entity], Change::Added, cause));
    }

    fn entity_changed(&mut self, program: &Program, entity: Entity, old: &Global, cause: Cause) {
        for change in Change::between(old, &program[entity], program.context()) {
            self.entities.push(entities::describe(&program[entity], change, cause));
        }
        self.timers.entity_changed(program, entity, old, cause);
    }

    fn entity_removed(&mut self, program: &Program, entity: Entity, cause: Cause) {
        self.entities.push(entities::describe(&program[entity], Change::Removed, cause));
        self.removed.insert(entity, program[entity].clone());
    }

    fn program_rewrite_begun(&mut self, _: &Program, subject: Entity, _: RewriteId, cause: Cause) {
        self.count_rewrite(cause);
        if let Some(ledger) = &mut self.options.ledger {
            ledger.rewritten(subject, None, cause);
        }
    }

    fn entity_declined(&mut self, program: &Program, entity: Entity, reason: &'static str, cause: Cause) {
        self.entity_declined_because(program, entity, &reason.into(), cause);
    }

    fn entity_declined_because(&mut self, _: &Program, entity: Entity, reason: &Reason, cause: Cause) {
        self.pass_row().declined.add(reason.name, 1);
        if let Some(ledger) = &mut self.options.ledger {
            ledger.function_declined(entity, reason, cause);
        }
    }

    fn graph_created(&mut self, g: View<'_>) {
        self.turn_to(g.entity());
        self.is_newborn = true;
        if let Some(ledger) = &mut self.options.ledger {
            ledger.forget(g.entity());
        }
    }

    fn graph_freed(&mut self, g: View<'_>, cause: Cause) {
        self.book();
        g.prefetch();
        if let Some(ledger) = &mut self.options.ledger {
            ledger.freed(g);
        }
        let Options { without_pseudo, per_pass, .. } = self.options;
        let pass = if cause.pass.is_empty() { NO_PASS } else { cause.pass };
        let row = self.row_of(g.entity());
        let freed = row.free(&g, !without_pseudo);
        if per_pass {
            row.flow_of(pass).add_with(&freed, |flow, freed| flow.dropped += freed);
        }
        let place = self.place_of_pass(pass);
        self.passes[place].flow.add_with(&freed, |flow, freed| flow.dropped += freed);
        self.kind_row(Kind::Dead).removed.add_with(&freed, |removed, freed| *removed += i64::from(freed));
    }

    fn graph_compacted(&mut self, g: View<'_>, new: &NodeMap<Option<Node>>, _: Cause) {
        if let Some(ledger) = &mut self.options.ledger {
            ledger.compacted(g.entity(), new);
        }
    }

    #[inline]
    fn node_created(&mut self, g: View<'_>, n: Node, _: Cause) {
        match self.at_hand(g, n) {
            Some(events) => events.created += 1,
            None => self.note_created(g, n),
        }
    }

    #[inline]
    fn node_copied(&mut self, g: View<'_>, copy: Node, original: Original, cause: Cause) {
        if let Some(ledger) = &mut self.options.ledger {
            ledger.copied(g, copy, original, cause);
        }
    }

    #[inline]
    fn node_replaced(&mut self, g: View<'_>, old: Node, new: Node, cause: Cause) {
        let opcode = self.note_event(g, old, |events| &mut events.replaced);
        *self.kind_row(cause.kind).removed.entry(opcode) += 1;
        if let Some(ledger) = &mut self.options.ledger {
            ledger.replaced(g, old, new, cause);
        }
    }

    #[inline]
    fn node_dropped(&mut self, g: View<'_>, n: Node, cause: Cause) {
        let opcode = self.note_event(g, n, |events| &mut events.dropped);
        *self.kind_row(cause.kind).removed.entry(opcode) += 1;
    }

    fn walked(&mut self, g: View<'_>, walk: Walk, _: Cause) {
        let occurrences = &mut self.row_of(g.entity()).occurrences;
        match walk {
            Walk::Graph => occurrences.walks += 1,
            Walk::BlockWise => occurrences.block_wise_walks += 1,
            Walk::Blocks => occurrences.block_walks += 1,
        }
    }

    fn rewrite_begun(&mut self, g: View<'_>, subject: Node, _: RewriteId, cause: Cause) {
        self.count_rewrite(cause);
        if let Some(ledger) = &mut self.options.ledger {
            ledger.rewritten(g.entity(), Some(subject), cause);
        }
    }

    fn declined(&mut self, g: View<'_>, n: Node, reason: &'static str, cause: Cause) {
        self.declined_because(g, n, &reason.into(), cause);
    }

    fn declined_because(&mut self, g: View<'_>, n: Node, reason: &Reason, cause: Cause) {
        self.pass_row().declined.add(reason.name, 1);
        if let Some(ledger) = &mut self.options.ledger {
            ledger.declined(g, n, reason, cause);
        }
    }

    fn counted(&mut self, g: Option<View<'_>>, name: &'static str, amount: i64, _: Cause) {
        self.pass_row().counters.add(name, amount);
        match g {
            Some(g) => self.row_of(g.entity()).counters.add(name, amount),
            None => self.counters.add(name, amount),
        }
    }

    fn remarked(&mut self, g: View<'_>, n: Node, name: &'static str, values: &[(&'static str, i64)], _: Cause) {
        let pass = self.pass_row();
        pass.remarks.add(name, 1);
        let statement = Statement { node: n, pass: pass.name, name, values: values.to_vec(), spot: Spot::of(&g, n) };
        self.row_of(g.entity()).statements.push(statement);
    }

    fn call_considered(&mut self, _: View<'_>, _: Node, _: Cause) {
        self.calls_considered += 1;
    }

    fn call_inlined(&mut self, g: View<'_>, site: &CallSite, _: Cause) {
        self.row_of(g.entity()).decisions.push(Decision { site: *site, refusal: None });
        if let Some(ledger) = &mut self.options.ledger {
            ledger.inlined(g.entity(), site);
        }
    }

    fn call_refused(&mut self, g: View<'_>, site: &CallSite, reason: &'static str, cause: Cause) {
        self.call_refused_because(g, site, &reason.into(), cause);
    }

    fn call_refused_because(&mut self, g: View<'_>, site: &CallSite, reason: &Reason, _: Cause) {
        self.row_of(g.entity()).decisions.push(Decision { site: *site, refusal: Some(Box::new(*reason)) });
        if let Some(ledger) = &mut self.options.ledger {
            ledger.refused(g, site, reason);
        }
    }

    fn tail_recursion_removed(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.row_of(g.entity()).occurrences.tail_recursions += 1;
    }

    fn strength_reduced(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.row_of(g.entity()).occurrences.strength_reductions += 1;
    }

    fn constant_operation_replaced(&mut self, g: View<'_>, _: Node, _: Cause) {
        self.row_of(g.entity()).occurrences.constant_operations += 1;
    }

    fn function_attempted(&mut self, g: View<'_>, skipped: Option<&'static str>) {
        self.attempts.attempted += 1;
        match skipped {
            Some(reason) => {
                self.attempts.skipped.add(reason, 1);
                self.row_of(g.entity()).skipped = Some(reason);
            }
            None => self.attempts.optimised += 1,
        }
    }

    fn function_finished(&mut self, g: View<'_>) {
        let with_pseudo = !self.options.without_pseudo;
        self.row_of(g.entity()).census_of(&g, with_pseudo);
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        if phase.is_pass {
            if !self.is_newborn {
                self.book();
            }
            self.is_newborn = false;
            self.outer_passes.push(self.pass_place);
            self.pass_place = self.place_of_pass(phase.name);
            if let Some(g) = phase.graph {
                self.pass_row().runs += 1;
                if let Some(ledger) = &mut self.options.ledger {
                    ledger.pass_begun(g.entity());
                }
            }
        }
        self.timers.phase_begun(phase);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        self.timers.phase_ended(phase);
        if phase.is_pass {
            self.book();
            self.pass_place = self.outer_passes.pop().unwrap_or(0);
        }
    }

    fn fork(&self) -> Option<Fork> {
        let mut fork = Stats::new(self.options.clone(), self.timers.forked());
        // What happens between two of its passes belongs to the pass that is running here, as in a serial run.
        fork.pass_place = fork.place_of_pass(self.passes[self.pass_place].name);
        Some(Fork::new(fork))
    }

    fn merge(&mut self, fork: Fork) {
        let mut other: Stats = fork.into_inner();
        self.book();
        other.book();
        for row in other.functions {
            self.row_of(row.function).merge(row);
        }
        for row in other.passes {
            let place = self.place_of_pass(row.name);
            self.passes[place].merge(&row);
        }
        for row in other.kinds {
            let ours = self.kind_row(row.kind);
            ours.rewrites += row.rewrites;
            ours.removed.add(&row.removed);
        }
        self.attempts.combine(&other.attempts, 1);
        self.calls_considered += other.calls_considered;
        self.counters.merge(&other.counters);
        self.entities.extend(other.entities);
        self.removed.extend(other.removed);
        self.timers.absorb(other.timers);
    }
}
