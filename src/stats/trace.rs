//! Every event, in order, as JSON Lines.

use std::io::{self, Write};

use super::FunctionFilter;
use crate::ir::{
    Attr, CallSite, Cause, Entity, Fork, Hooks, Node, NodeMap, Op, OpInfo, Phase, RewriteId, Slot, View, Walk,
};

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

/// Writes an object for each event, with the keys `event`, `function`, `pass`, `rule`, `kind`, `node` and `op`, as far
/// as they apply, and some of its own. The text does not depend on the number of threads.
pub struct Trace<'w> {
    lines: Lines,
    out: Box<dyn Write + 'w>,
    result: io::Result<()>,
}

/// The part of a trace that can go to another thread.
#[derive(Clone, Default)]
struct Lines {
    filter: TraceFilter,
    text: Vec<u8>,
    /// The function of the last event, and its key and value if it is chosen.
    function: (Entity, Option<String>),
    /// The cause of the last event, its keys and values if its pass is chosen, and whether its kind or rule is.
    cause: Option<(Cause, Option<String>, bool)>,
}

/// The value of a key.
enum Field<'a> {
    Number(usize),
    Text(&'a str),
    Nodes(&'a [Node]),
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Lines {
    fn event(&mut self, event: &str, g: Option<View<'_>>, cause: Cause, n: Option<Node>, fields: &[(&str, Field<'_>)]) {
        let TraceFilter { functions, passes, kinds } = &self.filter;
        if let Some(g) = g.filter(|g| g.entity() != self.function.0) {
            let is_chosen = functions.as_ref().is_none_or(|chosen| chosen(g.name()));
            self.function = (g.entity(), is_chosen.then(|| format!(",\"function\":{}", quoted(&g.name().to_string()))));
        }
        let Some(function) = g.map_or(functions.is_none().then_some(""), |_| self.function.1.as_deref()) else {
            return;
        };
        let has = |list: &[String], name: &str| list.is_empty() || list.iter().any(|listed| listed == name);
        // Comparing the names by address is much faster, and a false alarm only spells them again.
        let identity = |cause: Cause| (std::ptr::from_ref(cause.pass), std::ptr::from_ref(cause.rule), cause.kind);
        self.cause.take_if(|known| identity(known.0) != identity(cause));
        let (_, keys, is_of_kind) = self.cause.get_or_insert_with(|| {
            let kind = if cause.kind == Default::default() { "" } else { cause.kind.name() };
            let keys = [("pass", cause.pass), ("rule", cause.rule), ("kind", kind)]
                .into_iter()
                .filter(|key| !key.1.is_empty());
            let keys = has(passes, cause.pass)
                .then(|| keys.map(|(key, name)| format!(",\"{key}\":{}", quoted(name))).collect());
            (cause, keys, has(kinds, kind) || has(kinds, cause.rule))
        });
        let Some(keys) = keys.as_deref().filter(|_| *is_of_kind || has(kinds, event)) else { return };
        let text = &mut self.text;
        ["{\"event\":\"", event, "\"", function, keys]
            .into_iter()
            .for_each(|part| text.extend_from_slice(part.as_bytes()));
        let node =
            g.as_ref().zip(n).map(|(g, n)| [("node", Field::Number(n.index())), ("op", Field::Text(&g.info(n).name))]);
        for (key, field) in node.iter().flatten().chain(fields) {
            [",\"", key, "\":"].into_iter().for_each(|part| text.extend_from_slice(part.as_bytes()));
            let _ = match field {
                Field::Number(number) => serde_json::to_writer(&mut *text, number),
                Field::Text(name) => serde_json::to_writer(&mut *text, name),
                Field::Nodes(nodes) => serde::Serializer::collect_seq(
                    &mut serde_json::Serializer::new(&mut *text),
                    nodes.iter().map(|n| n.index()),
                ),
            };
        }
        text.extend_from_slice(b"}\n");
    }

    fn site(&mut self, event: &str, g: View<'_>, site: &CallSite, outcome: &str, cause: Cause) {
        let callee = site.callee.map(|callee| g.program()[callee].name.to_string()).unwrap_or_default();
        let sizes = [("callee_size", Field::Number(site.callee_size)), ("budget", Field::Number(site.budget))];
        let fields: Vec<_> =
            [("callee", Field::Text(&callee)), ("outcome", Field::Text(outcome))].into_iter().chain(sizes).collect();
        self.event(event, Some(g), cause, Some(site.call), &fields);
    }
}

/// Implements each event for `Lines`, and passes it on to those from `Trace`.
macro_rules! traced {
    (|$lines:ident, $name:ident| $($event:ident($($arg:ident: $ty:ty),*) => $body:expr;)*) => {
        impl Hooks for Lines {
            $(#[allow(unused_variables)]
            fn $event(&mut self, $($arg: $ty),*) {
                let ($lines, $name) = (self, stringify!($event));
                $body;
            })*
        }

        impl Trace<'_> {
            /// The names of the events, which are those of the methods of [`Hooks`].
            pub const EVENTS: &'static [&'static str] = &[$(stringify!($event)),*];
        }

        impl Hooks for Trace<'_> {
            $(fn $event(&mut self, $($arg: $ty),*) {
                self.lines.$event($($arg),*);
                self.write(1 << 16);
            })*

            fn fork(&self) -> Option<Fork> {
                Some(Fork::new(Lines { filter: self.lines.filter.clone(), ..Lines::default() }))
            }

            fn merge(&mut self, fork: Fork) {
                self.write(0);
                self.lines.text = fork.into_inner::<Lines>().text;
                self.write(0);
            }
        }
    };
}

use Field::{Nodes, Number, Text};

fn in_phase(phase: Phase<'_>) -> Cause {
    Cause { pass: phase.name, ..Cause::default() }
}

traced! { |it, name|
    op_registered(op: Op, info: &OpInfo) => it.event(name, None, Cause::default(), None, &[("op", Text(&info.name))]);
    op_freed(op: Op, info: &OpInfo) => it.event(name, None, Cause::default(), None, &[("op", Text(&info.name))]);
    graph_created(g: View<'_>) => it.event(name, Some(g), Cause::default(), None, &[]);
    graph_freed(g: View<'_>, cause: Cause) => it.event(name, Some(g), cause, None, &[]);
    graph_compacted(g: View<'_>, new: &NodeMap<Option<Node>>, cause: Cause) => it.event(name, Some(g), cause, None, &[("nodes", Number(g.node_count()))]);
    slot_changed(g: View<'_>, slot: Slot, cause: Cause) => it.event(name, Some(g), cause, None, &[("slot", Number(slot.index()))]);
    node_created(g: View<'_>, n: Node, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[("block", Number(g.block(n).index())), ("inputs", Nodes(g.inputs(n)))]);
    node_moved(g: View<'_>, n: Node, from: Node, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[("block", Number(g.block(n).index()))]);
    input_changed(g: View<'_>, n: Node, index: usize, old: Option<Node>, cause: Cause)
        => it.event(name, Some(g), cause, Some(n), &[("index", Number(index)), ("old", Nodes(old.as_slice())), ("new", Nodes(g.inputs(n).get(index..=index).unwrap_or_default()))]);
    attr_changed(g: View<'_>, n: Node, old: Attr, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[("now", Text(&g.describe(n)))]);
    node_replaced(g: View<'_>, old: Node, new: Node, cause: Cause) => it.event(name, Some(g), cause, Some(old), &[("by", Number(new.index()))]);
    nodes_merged(g: View<'_>, old: &[Node], new: &[Node], cause: Cause) => it.event(name, Some(g), cause, None, &[("old", Nodes(old)), ("new", Nodes(new))]);
    node_lowered(g: View<'_>, n: Node, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[]);
    node_dropped(g: View<'_>, n: Node, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[]);
    walked(g: View<'_>, walk: Walk, cause: Cause) => it.event(name, Some(g), cause, None, &[("walk", Text(&format!("{walk:?}")))]);
    rewrite_begun(g: View<'_>, subject: Node, id: RewriteId, cause: Cause)
        => it.event(name, Some(g), cause, Some(subject), &[("step", Number(id.step as usize)), ("index", Number(id.index as usize))]);
    rewrite_ended(g: View<'_>, cause: Cause) => it.event(name, Some(g), cause, None, &[]);
    declined(g: View<'_>, n: Node, reason: &'static str, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[("reason", Text(reason))]);
    call_inlined(g: View<'_>, site: &CallSite, cause: Cause) => it.site(name, g, site, "inlined", cause);
    call_refused(g: View<'_>, site: &CallSite, reason: &'static str, cause: Cause) => it.site(name, g, site, reason, cause);
    tail_recursion_removed(g: View<'_>, call: Node, cause: Cause) => it.event(name, Some(g), cause, Some(call), &[]);
    strength_reduced(g: View<'_>, n: Node, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[]);
    constant_operation_replaced(g: View<'_>, n: Node, cause: Cause) => it.event(name, Some(g), cause, Some(n), &[]);
    function_attempted(g: View<'_>, skipped: Option<&'static str>)
        => it.event(name, Some(g), Cause::default(), None, skipped.map(|reason| ("reason", Text(reason))).as_slice());
    function_finished(g: View<'_>) => it.event(name, Some(g), Cause::default(), None, &[]);
    phase_begun(phase: Phase<'_>) => it.event(name, phase.graph, in_phase(phase), None, &[]);
    phase_ended(phase: Phase<'_>) => it.event(name, phase.graph, in_phase(phase), None, &[]);
}

impl<'w> Trace<'w> {
    /// Writes the events that pass the filter.
    pub fn new(out: impl Write + 'w, filter: TraceFilter) -> Trace<'w> {
        Trace { lines: Lines { filter, ..Lines::default() }, out: Box::new(out), result: Ok(()) }
    }

    #[inline]
    fn write(&mut self, at_least: usize) {
        if self.lines.text.len() >= at_least {
            if self.result.is_ok() {
                self.result = self.out.write_all(&self.lines.text);
            }
            self.lines.text.clear();
        }
    }

    /// Writes what is left, and gives the first error that writing met.
    pub fn finish(mut self) -> io::Result<()> {
        self.write(0);
        self.result.and_then(|()| self.out.flush())
    }
}
