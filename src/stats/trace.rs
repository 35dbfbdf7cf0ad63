//! Every event, in order, as JSON Lines.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::entities::{self, Change};
use super::names::{FunctionFilter, is_surely_same};
use super::report::Remark;
use crate::ir::{
    Attr, CallSite, Cause, Entity, Fork, Global, Hooks, Kind, Node, NodeMap, Op, OpInfo, Original, Phase, Program,
    Reason, RewriteId, Slot, View, Walk,
};

/// So many bytes are gathered before they are written.
const BUFFER: usize = 1 << 16;

/// Which events a [`Trace`] writes. An empty list lets all through.
#[derive(Clone, Default)]
pub struct TraceFilter {
    /// The functions.
    pub functions: Option<FunctionFilter>,
    /// The passes.
    pub passes: Vec<String>,
    /// The names of events ([`Trace::EVENTS`]), of kinds of optimisation, or of rules.
    pub kinds: Vec<String>,
}

fn lets_through(list: &[String], name: &str) -> bool {
    list.is_empty() || list.iter().any(|listed| listed == name)
}

/// Writes an object for each event, with the keys `event`, `function`, `pass`, `rule`, `kind`, `node` and `op`, as far
/// as they apply, and some of its own. The text does not depend on the number of threads.
pub struct Trace<'w> {
    lines: Lines,
    out: Box<dyn Write + 'w>,
    result: io::Result<()>,
}

impl<'w> Trace<'w> {
    /// Writes the events that pass the filter.
    pub fn new(out: impl Write + 'w, filter: TraceFilter) -> Trace<'w> {
        Trace { lines: Lines::new(filter), out: Box::new(out), result: Ok(()) }
    }

    /// Writes what is left, and gives the first error that writing met.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_lines();
        self.result?;
        self.out.flush()
    }

    fn write_lines(&mut self) {
        if self.result.is_ok() {
            self.result = self.out.write_all(&self.lines.text);
        }
        self.lines.text.clear();
    }
}

/// Appends a comma, a key that needs no escapes, and its value.
fn append(text: &mut Vec<u8>, key: &str, value: &(impl Serialize + ?Sized)) {
    text.extend_from_slice(b",\"");
    text.extend_from_slice(key.as_bytes());
    text.extend_from_slice(b"\":");
    serde_json::to_writer(text, value).expect("a Vec takes any bytes");
}

/// The line of one event, which ends when this is dropped. For an event that is filtered out it writes nothing.
struct Line<'l> {
    text: Option<&'l mut Vec<u8>>,
}

impl Line<'_> {
    fn with(mut self, key: &str, value: impl Serialize) -> Self {
        if let Some(text) = &mut self.text {
            append(text, key, &value);
        }
        self
    }

    fn node(self, g: View<'_>, n: Node) -> Self {
        self.with("node", n.index()).with("op", &g.info(n).name)
    }

    fn rewrite(self, id: RewriteId) -> Self {
        self.with("step", id.step).with("index", id.index)
    }

    fn details(mut self, reason: &Reason) -> Self {
        if let Some(quantity) = reason.quantity {
            self = self.with("found", quantity.found).with("unit", quantity.unit).with("limit", quantity.limit);
        }
        if let Some(remedy) = reason.remedy {
            self = self.with("option", format_args!("{}={}", remedy.option, remedy.value));
        }
        if let Some(obstacle) = reason.obstacle {
            self = self.with("obstacle", obstacle.index());
        }
        self
    }

    fn site(self, g: View<'_>, site: &CallSite, outcome: &str) -> Self {
        self.node(g, site.call)
            .with("callee", name_of(g.program(), site.callee))
            .with("outcome", outcome)
            .with("callee_size", site.callee_size)
            .with("budget", site.budget)
    }
}

impl Drop for Line<'_> {
    fn drop(&mut self) {
        if let Some(text) = &mut self.text {
            text.extend_from_slice(b"}\n");
        }
    }
}

fn name_of(program: &Program, entity: Option<Entity>) -> String {
    let global = entity.and_then(|entity| program.get(entity));
    global.map(|global| global.name.to_string()).unwrap_or_default()
}

/// Nodes as a list of their indices.
struct Indices<'n>(&'n [Node]);

impl Serialize for Indices<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Indices(nodes) = self;
        serializer.collect_seq(nodes.iter().map(|n| n.index()))
    }
}

/// Named numbers as an object.
struct Values<'v>(&'v [(&'static str, i64)]);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Values(values) = self;
        serializer.collect_map(values.iter().copied())
    }
}

/// The key of the function or other entity that events are about. It is spelt once for all events in a row.
struct SubjectKey {
    entity: Option<Entity>,
    text: Vec<u8>,
    is_chosen: bool,
}

impl SubjectKey {
    fn new(subject: Option<(&Program, Entity)>, filter: &TraceFilter) -> SubjectKey {
        let Some((program, entity)) = subject else {
            return SubjectKey { entity: None, text: Vec::new(), is_chosen: filter.functions.is_none() };
        };
        let global = &program[entity];
        let mut text = Vec::new();
        append(&mut text, entities::sort_of(global), &global.name.to_string());
        let is_chosen = filter.functions.as_ref().is_none_or(|chosen| chosen(&global.name));
        SubjectKey { entity: Some(entity), text, is_chosen }
    }
}

/// The keys of a cause, likewise.
struct CauseKeys {
    cause: Cause,
    text: Vec<u8>,
    is_pass_chosen: bool,
    is_kind_or_rule_chosen: bool,
}

impl CauseKeys {
    fn new(cause: Cause, filter: &TraceFilter) -> CauseKeys {
        let kind = if cause.kind == Kind::default() { "" } else { cause.kind.name() };
        let mut text = Vec::new();
        for (key, name) in [("pass", cause.pass), ("rule", cause.rule), ("kind", kind)] {
            if !name.is_empty() {
                append(&mut text, key, name);
            }
        }
        CauseKeys {
            cause,
            text,
            is_pass_chosen: lets_through(&filter.passes, cause.pass),
            is_kind_or_rule_chosen: lets_through(&filter.kinds, kind) || lets_through(&filter.kinds, cause.rule),
        }
    }

    /// A false "no" only spells them again.
    fn are_of(&self, cause: Cause) -> bool {
        is_surely_same(self.cause, cause)
    }
}

/// The part of a trace that can go to another thread.
struct Lines {
    filter: TraceFilter,
    text: Vec<u8>,
    subject: SubjectKey,
    cause: CauseKeys,
    /// The name of the event that is being traced.
    event: &'static str,
}

impl Lines {
    fn new(filter: TraceFilter) -> Lines {
        let subject = SubjectKey::new(None, &filter);
        let cause = CauseKeys::new(Cause::default(), &filter);
        Lines { filter, text: Vec::new(), subject, cause, event: "" }
    }

    /// Begins the line of an event in a graph, or in none.
    fn begin<'g>(&mut self, g: impl Into<Option<View<'g>>>, cause: Cause) -> Line<'_> {
        let g: Option<View<'_>> = g.into();
        if self.subject.entity != g.map(|g| g.entity()) {
            self.subject = SubjectKey::new(g.map(|g| (g.program(), g.entity())), &self.filter);
        }
        self.begin_line(cause)
    }

    /// Begins the line of an event about an entity. Its name is spelt anew, since it may have changed.
    fn about(&mut self, program: &Program, entity: Entity, cause: Cause) -> Line<'_> {
        self.subject = SubjectKey::new(Some((program, entity)), &self.filter);
        self.begin_line(cause)
    }

    fn in_phase(&mut self, phase: Phase<'_>) -> Line<'_> {
        self.begin(phase.graph, Cause { pass: phase.name, ..Cause::default() })
    }

    fn begin_line(&mut self, cause: Cause) -> Line<'_> {
        if !self.subject.is_chosen {
            return Line { text: None };
        }
        if !self.cause.are_of(cause) {
            self.cause = CauseKeys::new(cause, &self.filter);
        }
        let is_of_kind = self.cause.is_kind_or_rule_chosen || lets_through(&self.filter.kinds, self.event);
        if !self.cause.is_pass_chosen || !is_of_kind {
            return Line { text: None };
        }
        for part in [b"{\"event\":\"", self.event.as_bytes(), b"\"", &self.subject.text, &self.cause.text] {
            self.text.extend_from_slice(part);
        }
        Line { text: Some(&mut self.text) }
    }
}

/// Implements each event for `Lines`, lists it in `Trace::EVENTS`, and passes it on from `Trace`. The detailed
/// form of an event comes after `details:`, and has the name of the plain one.
macro_rules! traced {
    (
        $(fn $event:ident(&mut $this:ident $(, $arg:ident: $ty:ty)*) $body:block)*
        details: $($plain:ident => fn $detailed:ident $arguments:tt $details:block)*
    ) => {
        impl Trace<'_> {
            /// The names of the events, which are those of the methods of [`Hooks`].
            pub const EVENTS: &'static [&'static str] = &[$(stringify!($event)),*];
        }

        traced!($($event => fn $event(&mut $this $(, $arg: $ty)*) $body)* $($plain => fn $detailed $arguments $details)*);
    };
    ($($name:ident => fn $event:ident(&mut $this:ident $(, $arg:ident: $ty:ty)*) $body:block)*) => {
        impl Hooks for Lines {
            $(fn $event(&mut $this $(, $arg: $ty)*) {
                $this.event = stringify!($name);
                $body
            })*
        }

        impl Hooks for Trace<'_> {
            $(fn $event(&mut self $(, $arg: $ty)*) {
                self.lines.$event($($arg),*);
                if self.lines.text.len() >= BUFFER {
                    self.write_lines();
                }
            })*

            fn fork(&self) -> Option<Fork> {
                Some(Fork::new(Lines::new(self.lines.filter.clone())))
            }

            fn merge(&mut self, fork: Fork) {
                self.write_lines();
                self.lines.text = fork.into_inner::<Lines>().text;
                self.write_lines();
            }
        }
    };
}

traced! {
    fn op_registered(&mut self, _op: Op, info: &OpInfo) {
        self.begin(None, Cause::default()).with("op", &info.name);
    }

    fn op_freed(&mut self, _op: Op, info: &OpInfo) {
        self.begin(None, Cause::default()).with("op", &info.name);
    }

    fn entity_added(&mut self, program: &Program, entity: Entity, cause: Cause) {
        self.about(program, entity, cause);
    }

    fn entity_changed(&mut self, program: &Program, entity: Entity, old: &Global, cause: Cause) {
        let changes = Change::between(old, &program[entity], program.context());
        let changes: Vec<&str> = changes.into_iter().map(Change::name).collect();
        self.about(program, entity, cause).with("changes", changes).with("old_name", old.name.to_string());
    }

    fn entity_removed(&mut self, program: &Program, entity: Entity, cause: Cause) {
        self.about(program, entity, cause);
    }

    fn program_rewrite_begun(&mut self, program: &Program, subject: Entity, id: RewriteId, cause: Cause) {
        self.about(program, subject, cause).rewrite(id);
    }

    fn program_rewrite_ended(&mut self, _program: &Program, cause: Cause) {
        self.begin(None, cause);
    }

    fn entity_declined(&mut self, program: &Program, entity: Entity, reason: &'static str, cause: Cause) {
        self.about(program, entity, cause).with("reason", reason);
    }

    fn graph_created(&mut self, g: View<'_>) {
        self.begin(g, Cause::default());
    }

    fn graph_freed(&mut self, g: View<'_>, cause: Cause) {
        self.begin(g, cause);
    }

    fn graph_compacted(&mut self, g: View<'_>, _new: &NodeMap<Option<Node>>, cause: Cause) {
        self.begin(g, cause).with("nodes", g.node_count());
    }

    fn slot_changed(&mut self, g: View<'_>, slot: Slot, cause: Cause) {
        self.begin(g, cause).with("slot", slot.index());
    }

    fn node_created(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.begin(g, cause).node(g, n).with("block", g.block(n).index()).with("inputs", Indices(g.inputs(n)));
    }

    fn node_copied(&mut self, g: View<'_>, copy: Node, original: Original, cause: Cause) {
        let from = name_of(g.program(), Some(original.function));
        self.begin(g, cause).node(g, copy).with("from", from).with("original", original.node.index());
    }

    fn node_moved(&mut self, g: View<'_>, n: Node, _from: Node, cause: Cause) {
        self.begin(g, cause).node(g, n).with("block", g.block(n).index());
    }

    fn input_changed(&mut self, g: View<'_>, n: Node, index: usize, old: Option<Node>, cause: Cause) {
        let new = g.inputs(n).get(index).copied();
        let line = self.begin(g, cause).node(g, n).with("index", index);
        line.with("old", Indices(old.as_slice())).with("new", Indices(new.as_slice()));
    }

    fn attr_changed(&mut self, g: View<'_>, n: Node, _old: Attr, cause: Cause) {
        self.begin(g, cause).node(g, n).with("now", g.describe(n));
    }

    fn node_replaced(&mut self, g: View<'_>, old: Node, new: Node, cause: Cause) {
        self.begin(g, cause).node(g, old).with("by", new.index());
    }

    fn nodes_merged(&mut self, g: View<'_>, old: &[Node], new: &[Node], cause: Cause) {
        self.begin(g, cause).with("old", Indices(old)).with("new", Indices(new));
    }

    fn node_lowered(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.begin(g, cause).node(g, n);
    }

    fn node_dropped(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.begin(g, cause).node(g, n);
    }

    fn walked(&mut self, g: View<'_>, walk: Walk, cause: Cause) {
        self.begin(g, cause).with("walk", format_args!("{walk:?}"));
    }

    fn rewrite_begun(&mut self, g: View<'_>, subject: Node, id: RewriteId, cause: Cause) {
        self.begin(g, cause).node(g, subject).rewrite(id);
    }

    fn rewrite_ended(&mut self, g: View<'_>, cause: Cause) {
        self.begin(g, cause);
    }

    fn declined(&mut self, g: View<'_>, n: Node, reason: &'static str, cause: Cause) {
        self.begin(g, cause).node(g, n).with("reason", reason);
    }

    fn counted(&mut self, g: Option<View<'_>>, name: &'static str, amount: i64, cause: Cause) {
        self.begin(g, cause).with("name", name).with("amount", amount);
    }

    fn remarked(&mut self, g: View<'_>, n: Node, name: &'static str, values: &[(&'static str, i64)], cause: Cause) {
        self.begin(g, cause).node(g, n).with("name", name).with("values", Values(values));
    }

    fn call_considered(&mut self, g: View<'_>, call: Node, cause: Cause) {
        self.begin(g, cause).node(g, call);
    }

    fn call_inlined(&mut self, g: View<'_>, site: &CallSite, cause: Cause) {
        self.begin(g, cause).site(g, site, Remark::INLINED);
    }

    fn call_refused(&mut self, g: View<'_>, site: &CallSite, reason: &'static str, cause: Cause) {
        self.begin(g, cause).site(g, site, reason);
    }

    fn tail_recursion_removed(&mut self, g: View<'_>, call: Node, cause: Cause) {
        self.begin(g, cause).node(g, call);
    }

    fn strength_reduced(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.begin(g, cause).node(g, n);
    }

    fn constant_operation_replaced(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.begin(g, cause).node(g, n);
    }

    fn function_attempted(&mut self, g: View<'_>, skipped: Option<&'static str>) {
        let line = self.begin(g, Cause::default());
        if let Some(reason) = skipped {
            line.with("reason", reason);
        }
    }

    fn function_finished(&mut self, g: View<'_>) {
        self.begin(g, Cause::default());
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        self.in_phase(phase);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        self.in_phase(phase);
    }

    details:
    entity_declined => fn entity_declined_because(&mut self, program: &Program, it: Entity, why: &Reason, cause: Cause) {
        self.about(program, it, cause).with("reason", why.name).details(why);
    }

    declined => fn declined_because(&mut self, g: View<'_>, n: Node, why: &Reason, cause: Cause) {
        self.begin(g, cause).node(g, n).with("reason", why.name).details(why);
    }

    call_refused => fn call_refused_because(&mut self, g: View<'_>, site: &CallSite, why: &Reason, cause: Cause) {
        self.begin(g, cause).site(g, site, why.name).details(why);
    }
}
