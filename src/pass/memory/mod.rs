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
mod rewrites;
mod search;
mod stores;
mod temporaries;
mod touched;

use self::copies::BulkCopy;
use self::facts::{Facts, Reach};
use self::rewrites::ALL;
use self::search::Search;
use self::touched::Touched;
use crate::analysis::{Analyses, BulkAccess, Effects, Object, Range, frees};
use crate::ir::{Edit, Node, Op, OpFlags, View};
use crate::pass::{Pass, scalars};

pub(super) fn passes() -> Vec<Pass> {
    vec![local_pass(), global_pass(), in_loops::pass()]
}

fn local_pass() -> Pass {
    Pass::new("forward", forward).making(ALL, "Removes needless loads and stores where no paths join between them.")
}

fn global_pass() -> Pass {
    Pass::with_settings("load-store", |g, settings| run(g, Reach::AcrossJoins, settings.option("edges")))
        .making(ALL, "Removes needless loads and stores, across joins and loops.")
        .option("edges", 2usize, "The most edges into a block from which a partly redundant load is moved.")
}

pub(super) fn forward(g: &mut Edit<'_>) {
    run(g, Reach::UpToJoins, 0);
}

fn run(g: &mut Edit<'_>, reach: Reach, most_edges: usize) {
    // The memory chain does not show the way from `longjmp` back to `setjmp`.
    if g.view().calls_returns_twice() {
        g.decline(g.start(), "returns-twice");
        return;
    }
    let dom = g.dominators();
    let mut facts = Facts::new(g, &dom, reach, most_edges);
    let accesses = g.walk_class_in(dom.preorder(), OpFlags::ACCESS | OpFlags::BULK_ACCESS);
    let calls = if reach == Reach::AcrossJoins { g.walk_op(Op::Call) } else { Vec::new() };

    // Readers go first: one that is gone no longer keeps a store alive.
    let writers = use_known_contents(g, &facts, &accesses);
    for &call in &calls {
        calls::merge_if_repeated(g, &facts, call);
    }
    improve_copies(g, &mut facts, &writers);
    remove_dead_stores(g, &facts, &writers, &calls);
    if reach == Reach::AcrossJoins {
        for &n in writers.iter().rev() {
            if g.op(n) == Op::Store {
                arms::join_stores(g, n);
            }
        }
    }
    scalars::drop_idle_markers(g);
}

/// Removes the Loads and Stores whose place is known to hold their value. Gives the Stores, copies and fills.
fn use_known_contents(g: &mut Edit<'_>, facts: &Facts<'_>, accesses: &[Node]) -> Vec<Node> {
    let mut search = Search::new(g, facts);
    let mut touched = Touched::new(g);
    let mut writers = Vec::new();
    for &n in accesses {
        match g.op(n) {
            Op::Load => {
                let place = search.places.add(g, n);
                if touched.note(&place) || may_be_known_otherwise(g.view(), facts, n, &place) {
                    loads::forward(g, &mut search, n, place);
                }
            }
            Op::Store => {
                let place = search.places.add(g, n);
                if touched.note(&place) {
                    loads::remove_store_if_unchanged(g, &mut search, n, place);
                }
                writers.push(n);
            }
            _ => {
                if let Some(BulkAccess { destination, size, .. }) = BulkAccess::of(g, n) {
                    touched.note(&Range::at(g, destination, size));
                    writers.push(n);
                }
            }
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
fn remove_dead_stores(g: &mut Edit<'_>, facts: &Facts<'_>, writers: &[Node], calls: &[Node]) {
    let mut touched = Touched::new(g);
    for &call in calls {
        if let Some(freed) = frees(g.view(), call) {
            touched.note_all(freed);
        }
    }
    for &n in writers.iter().rev() {
        if g.is_live(n)
            && let Effects::Ranges { writes: Some(place), .. } = Effects::of(g.view(), n)
            && touched.note(&place)
        {
            stores::remove_if_dead(g, facts, n, place);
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
