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

use self::copies::BulkCopy;
use self::facts::{Facts, Reach};
use self::rewrites::ALL;
use self::search::Search;
use crate::analysis::Analyses;
use crate::ir::{Edit, Node, Op, OpFlags};
use crate::pass::{Pass, scalars};

pub(super) fn passes() -> Vec<Pass> {
    vec![local_pass(), global_pass(), in_loops::pass()]
}

fn local_pass() -> Pass {
    Pass::new("forward", forward).making(ALL, "Removes needless loads and stores where no paths join between them.")
}

fn global_pass() -> Pass {
    Pass::new("load-store", |g| run(g, Reach::AcrossJoins))
        .making(ALL, "Removes needless loads and stores, across joins and loops.")
}

pub(super) fn forward(g: &mut Edit<'_>) {
    run(g, Reach::UpToJoins);
}

fn run(g: &mut Edit<'_>, reach: Reach) {
    // The memory chain does not show the way from `longjmp` back to `setjmp`.
    if g.view().calls_returns_twice() {
        g.decline(g.start(), "returns-twice");
        return;
    }
    let dom = g.dominators();
    let mut facts = Facts::new(g, &dom, reach);
    let accesses = g.walk_class_in(dom.preorder(), OpFlags::ACCESS | OpFlags::BULK_ACCESS);

    // Readers go first: one that is gone no longer keeps a store alive.
    let mut search = Search::new(&facts);
    let mut has_copies = false;
    for &n in &accesses {
        match g.op(n) {
            Op::Load => loads::forward(g, &mut search, n),
            Op::Store => loads::remove_store_if_unchanged(g, &mut search, n),
            _ => has_copies = has_copies || BulkCopy::of(g.view(), n).is_some(),
        }
    }
    if reach == Reach::AcrossJoins {
        for call in g.walk_op(Op::Call) {
            calls::merge_if_repeated(g, &facts, call);
        }
    }
    if has_copies {
        improve_copies(g, &mut facts, &accesses);
    }
    for &n in &accesses {
        if g.is_live(n) && g.op(n) != Op::Load {
            stores::remove_if_dead(g, &facts, n);
        }
    }
    if reach == Reach::AcrossJoins {
        for &n in accesses.iter().rev() {
            if g.op(n) == Op::Store {
                arms::join_stores(g, n);
            }
        }
    }
    scalars::drop_idle_markers(g);
}

fn improve_copies(g: &mut Edit<'_>, facts: &mut Facts<'_>, accesses: &[Node]) {
    for &n in accesses {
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
