//! Following what passes have left alone to the end of the run, through copies, replacements and compactions.
//!
//! A Call keeps the inliner's last word on it, or on the Call of which it is a copy. Any other node keeps the last
//! word of each pass, until that pass rewrites it after all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::ir::{CallSite, Cause, Entity, Kind, Map, Node, NodeMap, Op, Original, Position, Reason, ScopeInfo, View};
use crate::stats::spot::Spot;

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A reason, with its obstacle as it was then.
#[derive(Clone)]
pub(super) struct Why {
    pub reason: Reason,
    pub obstacle: Option<Spot>,
}

impl Why {
    pub fn of(g: View<'_>, reason: &Reason) -> Why {
        let obstacle = reason.obstacle.filter(|&obstacle| g.is_live(obstacle));
        Why { reason: *reason, obstacle: obstacle.map(|obstacle| Spot::of(&g, obstacle)) }
    }
}

pub(super) struct Refusal {
    pub site: CallSite,
    pub why: Why,
}

/// A call that was inlined.
#[derive(Clone, Copy)]
pub(super) struct Inlining {
    /// The function in which it was written.
    pub function: Entity,
    pub position: Option<Position>,
}

/// What is known about one Call.
#[derive(Clone)]
pub(super) struct Followed {
    /// The function that had the first of this line of copies.
    pub written_in: Entity,
    pub refusal: Option<Arc<Refusal>>,
    /// The calls by which it came from there, the innermost first.
    pub way: Vec<Inlining>,
}

/// What a pass has said when it left a node alone.
pub(super) struct Word {
    pub pass: &'static str,
    /// The [`Page::passes_begun`] at that time.
    run: u32,
    pub spot: Spot,
    pub why: Why,
}

/// The entries of one function.
#[derive(Default)]
pub(super) struct Page {
    calls: Map<Node, Followed>,
    /// `None` stands for the function as a whole.
    pub words: Map<Option<Node>, Vec<Word>>,
    passes_begun: u32,
}

impl Page {
    pub fn call(&self, function: Entity, call: Node) -> Followed {
        let known = self.calls.get(&call).cloned();
        known.unwrap_or(Followed { written_in: function, refusal: None, way: Vec::new() })
    }

    /// One run of a pass may give several reasons for a node. They replace those of its earlier runs.
    fn note(&mut self, n: Option<Node>, pass: &'static str, spot: Spot, why: Why) {
        let run = self.passes_begun;
        let words = self.words.entry(n).or_default();
        words.retain(|word| word.pass != pass || word.run == run && word.why.reason.name != why.reason.name);
        words.push(Word { pass, run, spot, why });
    }

    fn take_back(&mut self, n: Option<Node>, pass: &'static str) {
        if let Some(words) = self.words.get_mut(&n) {
            words.retain(|word| word.pass != pass);
        }
    }
}

type SharedPage = Arc<Mutex<Page>>;

/// The pages of all functions. Forks share them, since a copy comes from a function that another fork has seen.
///
/// Only one thread works on a function at a time, and none on a function that is being copied from. So the content
/// does not depend on the order in which threads come.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    pages: Arc<Mutex<Map<Entity, SharedPage>>>,
    /// The function of the last event, and its page.
    function: Entity,
    open_page: SharedPage,
    /// The calls by which the body that is being inlined comes here.
    way_in: Vec<Inlining>,
}

impl Ledger {
    fn shared_page(&self, function: Entity) -> SharedPage {
        lock(&self.pages).entry(function).or_default().clone()
    }

    fn page(&mut self, function: Entity) -> MutexGuard<'_, Page> {
        if function != self.function {
            self.function = function;
            self.open_page = self.shared_page(function);
        }
        lock(&self.open_page)
    }

    pub fn read<T>(&self, function: Entity, look: impl FnOnce(&Page) -> T) -> T {
        look(&lock(&self.shared_page(function)))
    }

    pub fn pass_begun(&mut self, function: Entity) {
        self.page(function).passes_begun += 1;
    }

    pub fn declined(&mut self, g: View<'_>, n: Node, reason: &Reason, cause: Cause) {
        self.page(g.entity()).note(Some(n), cause.pass, Spot::of(&g, n), Why::of(g, reason));
    }

    pub fn function_declined(&mut self, function: Entity, reason: &Reason, cause: Cause) {
        self.page(function).note(None, cause.pass, Spot::FUNCTION, Why { reason: *reason, obstacle: None });
    }

    /// A pass rewrites a node, or with `None` the function as a whole.
    pub fn rewritten(&mut self, function: Entity, subject: Option<Node>, cause: Cause) {
        self.way_in.clear();
        self.page(function).take_back(subject, cause.pass);
    }

    pub fn refused(&mut self, g: View<'_>, site: &CallSite, reason: &Reason) {
        let mut page = self.page(g.entity());
        let refusal = Some(Arc::new(Refusal { site: *site, why: Why::of(g, reason) }));
        let followed = Followed { refusal, ..page.call(g.entity(), site.call) };
        page.calls.insert(site.call, followed);
    }

    pub fn inlined(&mut self, function: Entity, site: &CallSite) {
        let Followed { written_in, way, .. } = self.page(function).call(function, site.call);
        self.way_in = vec![Inlining { function: written_in, position: site.position }];
        self.way_in.extend(way);
    }

    pub fn copied(&mut self, g: View<'_>, copy: Node, original: Original, cause: Cause) {
        if g.op(copy) != Op::Call {
            return;
        }
        let mut followed = self.read(original.function, |page| page.call(original.function, original.node));
        if cause.kind == Kind::Inlining {
            followed.way.extend(&self.way_in);
            // A very long chain loses its inner links.
            let excess = followed.way.len().saturating_sub(ScopeInfo::DEPTH_LIMIT);
            followed.way.drain(..excess);
        }
        self.page(g.entity()).calls.insert(copy, followed);
    }

    /// A node that replaces another of its op, or that spells it out, stands for it, unless it has a past of its own.
    pub fn replaced(&mut self, g: View<'_>, old: Node, new: Node, cause: Cause) {
        if g.op(old) != g.op(new) && cause.kind != Kind::Lowered {
            return;
        }
        let mut page = self.page(g.entity());
        if let Some(followed) = page.calls.remove(&old) {
            page.calls.entry(new).or_insert(followed);
        }
        if let Some(words) = page.words.remove(&Some(old)) {
            page.words.entry(Some(new)).or_insert(words);
        }
    }

    pub fn compacted(&mut self, function: Entity, new: &NodeMap<Option<Node>>) {
        let mut page = self.page(function);
        for (call, followed) in std::mem::take(&mut page.calls) {
            if let Some(renumbered) = new[call] {
                page.calls.insert(renumbered, followed);
            }
        }
        for (subject, words) in std::mem::take(&mut page.words) {
            let renumbered = subject.and_then(|n| new[n]);
            if subject.is_none() || renumbered.is_some() {
                page.words.insert(renumbered, words);
            }
        }
    }

    /// Keeps the words on the nodes that a graph has as it is freed.
    pub fn freed(&mut self, g: View<'_>) {
        self.page(g.entity()).words.retain(|subject, _| subject.is_none_or(|n| g.is_live(n)));
    }

    /// The handles of a new graph have nothing to do with those of an earlier one of the same function.
    pub fn forget(&mut self, function: Entity) {
        *self.page(function) = Page::default();
    }
}
