//! Loads and stores that are not needed, found by walking the memory chain with
//! [`Aliasing`](crate::analysis::Aliasing).
//!
//! A search up the chain finds what a place holds (`search`), which replaces Loads and shows Stores that change
//! nothing (`loads`). A search down the chain finds stores that nothing reads (`stores`). Shorter walks serve
//! Calls that only read (`calls`), copies (`copies`, `temporaries`), and Stores before a join (`arms`). The pass for
//! loops is in `in_loops`.

mod arms;
mod calls;
mod constant;
mod copies;
mod course;
mod facts;
mod in_loops;
mod loads;
mod places;
mod rewrites;
mod search;
mod stores;
mod temporaries;
mod touched;
mod work;

use self::copies::BulkCopy;
use self::facts::{Facts, Reach};
use self::places::Places;
use self::rewrites::ALL;
use self::search::Search;
use self::touched::Touched;
use self::work::Work;
use crate::analysis::{Analyses, Effects, Object, Range, frees};
use crate::ir::{Builtin, CallFlags, Edit, Graph, Node, Op, View};
use crate::pass::{Pass, Settings, scalars};

pub(super) fn passes() -> Vec<Pass> {
    vec![local_pass(), global_pass(), in_loops::pass()]
}

fn local_pass() -> Pass {
    let run_as_set = |g: &mut Edit<'_>, settings: &Settings| {
        if is_worth_forwarding_early(g) || !settings.option::<bool>("quick") {
            forward(g);
        }
    };
    Pass::with_settings("forward", run_as_set)
        .making(ALL, "Removes needless loads and stores where no paths join between them.")
        .option("quick", false, "Look only at functions that ask to be inlined. `load-store` sees to the others.")
}

/// Does the function ask to be inlined? Layers of such wrappers pass their values through memory, and each copy would
/// repeat that.
pub(super) fn is_worth_forwarding_early(g: &Graph) -> bool {
    g.signature().flags.intersects(CallFlags::INLINE_HINT | CallFlags::ALWAYS_INLINE)
}

fn global_pass() -> Pass {
    Pass::with_settings("load-store", load_store)
        .making(ALL, "Removes needless loads and stores, across joins and loops.")
        .option("edges", 2usize, "The most edges into a block from which a partly redundant load is moved.")
        .option("only-changes", false, "Look only at the accesses that have changed since the pass last ran.")
        .option("quick", false, "Do not look for Stores of what a place holds already.")
}

/// How one run works.
#[derive(Clone, Copy)]
struct Choices {
    reach: Reach,
    most_edges: usize,
    only_changes: bool,
    /// It looks for Stores of what a place holds already.
    tries_stores: bool,
}

pub(super) fn forward(g: &mut Edit<'_>) {
    run(g, Choices { reach: Reach::UpToJoins, most_edges: 0, only_changes: false, tries_stores: true });
}

/// Like [`forward`], for just the accesses that have changed since that last ran.
pub(super) fn forward_changes(g: &mut Edit<'_>) {
    run(g, Choices { reach: Reach::UpToJoins, most_edges: 0, only_changes: true, tries_stores: true });
}

fn load_store(g: &mut Edit<'_>, settings: &Settings) {
    let most_edges = settings.option("edges");
    let only_changes = settings.option("only-changes");
    let tries_stores = !settings.option::<bool>("quick");
    run(g, Choices { reach: Reach::AcrossJoins, most_edges, only_changes, tries_stores });
}

fn run(g: &mut Edit<'_>, Choices { reach, most_edges, only_changes, tries_stores }: Choices) {
    let key = ("memory", reach);
    let changed = if only_changes { g.changed_since(key) } else { None };
    if changed.as_ref().is_some_and(Vec::is_empty) {
        return;
    }
    // The memory chain does not show the way from `longjmp` back to `setjmp`.
    if g.view().calls_returns_twice() {
        g.decline(g.start(), "returns-twice");
        return;
    }
    let dom = g.dominators();
    let mut facts = Facts::new(g, &dom, reach, most_edges);
    let mut places = Places::new(g);
    let is_global = reach == Reach::AcrossJoins;
    let work = match changed {
        Some(changed) => Work::near(g, &dom, changed, is_global),
        None => Work::all(g, &dom, is_global),
    };

    // Readers go first: one that is gone no longer keeps a store alive.
    let writers = use_known_contents(g, &facts, &mut places, &work, tries_stores);
    for &call in &work.calls {
        calls::merge_if_repeated(g, &facts, call);
    }
    improve_copies(g, &mut facts, &writers);
    remove_dead_stores(g, &facts, &mut places, &writers, &work.calls);
    for &n in writers.iter().rev() {
        if is_global && g.op(n) == Op::Store {
            arms::join_stores(g, n);
        }
    }
    scalars::drop_idle_markers(g);
    g.bookmark(key);
}

/// The bytes that `n` writes, or else those that it reads, if it is an access that may be removed.
fn place_of(g: View<'_>, places: &mut Places, n: Node) -> Option<Range> {
    if let Some(place) = places.of(&g, n) {
        return Some(*place);
    }
    match Effects::of(g, n) {
        Effects::Ranges { reads, writes } => writes.or(reads),
        _ => None,
    }
}

/// Removes the Loads and Stores whose place is known to hold their value. Gives the Stores, copies and fills.
fn use_known_contents(
    g: &mut Edit<'_>,
    facts: &Facts<'_>,
    places: &mut Places,
    work: &Work,
    tries_stores: bool,
) -> Vec<Node> {
    let mut search = Search::new(facts, places);
    let mut touched = Touched::default();
    let mut writers = Vec::with_capacity(work.accesses.len());
    for &n in &work.accesses {
        if g.builtin(n).is_some_and(Builtin::marks_lifetime) {
            continue;
        }
        let Some(place) = place_of(g.view(), search.places, n) else { continue };
        let may_be_repeated = !work.is_complete || touched.note(&place);
        if g.op(n) == Op::Load {
            if may_be_repeated || may_be_known_otherwise(g.view(), facts, n, &place) {
                loads::forward(g, &mut search, n, place);
            }
            continue;
        }
        writers.push(n);
        if tries_stores && g.op(n) == Op::Store && may_be_repeated {
            loads::remove_store_if_unchanged(g, &mut search, n, place);
        }
    }
    writers
}

/// Can the value of a Load come from a constant, through a Phi of addresses, or from the round before?
fn may_be_known_otherwise(g: View<'_>, facts: &Facts<'_>, load: Node, place: &Range) -> bool {
    let start = &place.start;
    let is_carried = start.root != start.origin && g.is_loop_header(g.block(load));
    let is_constant = start.is_exact && Object::of(g, start).is_read_only(g);
    is_constant || facts.reach == Reach::AcrossJoins && (g.op(start.root) == Op::Phi || is_carried)
}

/// Going backwards, a store can only be dead if it lies in a slot, or if its bytes have been written or freed.
fn remove_dead_stores(g: &mut Edit<'_>, facts: &Facts<'_>, places: &mut Places, writers: &[Node], calls: &[Node]) {
    let mut touched = Touched::default();
    for &call in calls {
        if let Some(freed) = frees(g.view(), call) {
            touched.note_all(freed);
        }
    }
    for &n in writers.iter().rev() {
        if g.is_live(n)
            && let Some(place) = place_of(g.view(), places, n)
            && touched.note(&place)
        {
            stores::remove_if_dead(g, facts, places, n, place);
        }
    }
}

fn improve_copies(g: &mut Edit<'_>, facts: &mut Facts<'_>, writers: &[Node]) {
    for &n in writers {
        if g.op(n) == Op::Store {
            continue;
        }
        if let Some(copy) = BulkCopy::of(g.view(), n) {
            temporaries::read_in_place(g, &facts.aliasing, copy);
        }
        if let Some(copy) = BulkCopy::of(g.view(), n) {
            temporaries::build_in_place(g, &mut facts.aliasing, copy);
        }
        if let Some(copy) = BulkCopy::of(g.view(), n) {
            copies::forward(g, &facts.aliasing, copy);
        }
    }
}
