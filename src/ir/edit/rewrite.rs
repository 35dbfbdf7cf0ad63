//! Rewrites: the named, numbered door through which every optional change goes.

use std::fmt;

use super::Edit;
use crate::ir::{Entity, Kind, Node, Topics, View};

/// The name and kind of a rewrite. A plain `&'static str` converts to one of kind [`Kind::Other`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// Its name in counts, traces and `--disable`.
    pub name: &'static str,
    /// Its class.
    pub kind: Kind,
    /// What it does, for `irscope list rules`.
    pub summary: &'static str,
}

impl Rewrite {
    /// Describes a rewrite.
    pub const fn new(name: &'static str, kind: Kind, summary: &'static str) -> Rewrite {
        Rewrite { name, kind, summary }
    }

    /// The cause of the events of this rewrite in a pass.
    pub fn cause_in(self, pass: &'static str) -> Cause {
        // An empty name in a cause means that no rewrite runs.
        let rule = if self.name.is_empty() { "unnamed" } else { self.name };
        Cause { pass, rule, kind: self.kind }
    }
}

/// Defines a [`Rewrite`] constant for each row, and a slice of them all for [`Pass::making`](crate::pass::Pass::making).
///
/// ```
/// irscope::rewrites! { ALL:
///     DROP_RECHECK "drop-recheck" Other "A pointer was checked before.";
///     PEEL "peel" Own("peeling") "The first round of a loop runs on its own.";
/// }
/// assert_eq!(ALL, [DROP_RECHECK, PEEL]);
/// ```
#[macro_export]
macro_rules! rewrites {
    ($all_visibility:vis $all:ident: $($visibility:vis $constant:ident $name:literal $kind:ident $(($own:literal))? $summary:literal;)*) => {
        $(
            #[doc = $summary]
            $visibility const $constant: $crate::ir::Rewrite = $crate::ir::Rewrite::new($name, $crate::ir::Kind::$kind $(($own))?, $summary);
        )*
        $all_visibility const $all: &[$crate::ir::Rewrite] = &[$($constant),*];
    };
}

impl From<&'static str> for Rewrite {
    fn from(name: &'static str) -> Rewrite {
        Rewrite::new(name, Kind::Other, "")
    }
}

/// Why an event happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cause {
    /// The running pass: `read` in a reader, and empty outside of any.
    pub pass: &'static str,
    /// The running rewrite; empty outside of any.
    pub rule: &'static str,
    /// The kind of that rewrite.
    pub kind: Kind,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.pass.is_empty() || self.rule.is_empty() { "" } else { "/" };
        write!(f, "{}{separator}{}", self.pass, self.rule)
    }
}

/// The number of a rewrite. It is the same in every run of a pipeline on a program, whatever the thread count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RewriteId {
    /// The place of the pass in its pipeline. Each round of a repeated group has places of its own.
    pub step: u32,
    /// The function; for a rewrite of the whole program, the entity that it is about.
    pub function: Entity,
    /// How many rewrites that pass has made in this function before.
    pub index: u32,
}

/// Decides which rewrites may happen.
pub trait Gate: Sync {
    /// May this rewrite happen?
    fn allows(&self, id: RewriteId, cause: Cause) -> bool;
}

impl<F: Fn(RewriteId, Cause) -> bool + Sync> Gate for F {
    fn allows(&self, id: RewriteId, cause: Cause) -> bool {
        self(id, cause)
    }
}

/// What an [`Edit`] knows about its rewrites.
pub(super) struct Rewriting<'a> {
    pub gate: Option<&'a dyn Gate>,
    /// The number that the next one gets.
    pub next: RewriteId,
    /// What the running one has replaced.
    pub replaced: Vec<Node>,
    /// For each of those nodes, its replacement.
    pub replacements: Vec<Node>,
    /// The users that got another operand through those replacements.
    pub rewired: Vec<Node>,
}

impl Rewriting<'_> {
    pub fn new(function: Entity) -> Self {
        Rewriting {
            gate: None,
            next: RewriteId { step: 0, function, index: 0 },
            replaced: Vec::new(),
            replacements: Vec::new(),
            rewired: Vec::with_capacity(128),
        }
    }

    pub fn forget_nodes(&mut self) {
        self.replaced.clear();
        self.replacements.clear();
        self.rewired.clear();
    }
}

impl<'a> Edit<'a> {
    /// Makes an optional change about the node `subject`, unless the driver skips it; says whether it was made.
    ///
    /// `change` must leave a valid graph. Its events carry the rewrite as their cause, and new nodes go to the
    /// subject's block. A rewrite inside another is a part of that one, and is never skipped. After a change has broken
    /// a rule of the IR, no further rewrite is made.
    pub fn rewrite(&mut self, rewrite: impl Into<Rewrite>, subject: Node, change: impl FnOnce(&mut Edit<'a>)) -> bool {
        if !self.check_live(subject) || self.fault.is_some() {
            return false;
        }
        self.end_stray_rewrite();
        let is_outermost = !self.is_in_rewrite();
        let outer_cursor = self.cursor;
        if is_outermost {
            let rewrite = rewrite.into();
            if !self.gate_allows(rewrite) {
                return false;
            }
            self.begin_rewrite(rewrite, subject);
        }
        change(self.at(subject));
        if is_outermost {
            self.end_rewrite();
            self.cursor.before = None;
            self.cursor.position = outer_cursor.position;
        } else {
            self.cursor = outer_cursor;
        }
        true
    }

    /// The rewrite that replaces `old` by the existing node `new`.
    pub fn merge(&mut self, rewrite: impl Into<Rewrite>, old: Node, new: Node) -> bool {
        self.rewrite(rewrite, old, |g| g.replace(old, new))
    }

    /// The users of the nodes that the last rewrite has replaced: those to look at again. Some may be deleted by now.
    pub fn rewired(&self) -> &[Node] {
        &self.rewriting.rewired
    }

    /// How many rewrites the running pass has made in this function.
    pub fn rewrites_made(&self) -> u32 {
        self.rewriting.next.index
    }

    pub(super) fn is_in_rewrite(&self) -> bool {
        !self.cause.rule.is_empty()
    }

    pub(super) fn gate_allows(&self, rewrite: Rewrite) -> bool {
        self.rewriting.gate.is_none_or(|gate| gate.allows(self.rewriting.next, rewrite.cause_in(self.cause.pass)))
    }

    pub(super) fn begin_rewrite(&mut self, rewrite: Rewrite, subject: Node) {
        let id = self.rewriting.next;
        self.rewriting.next.index += 1;
        self.rewriting.forget_nodes();
        self.cause = rewrite.cause_in(self.cause.pass);
        self.tell(|hooks, g, cause| hooks.rewrite_begun(g, subject, id, cause));
        if matches!(rewrite.kind, Kind::Lowered) {
            self.tell(|hooks, g, cause| hooks.node_lowered(g, subject, cause));
        }
    }

    pub(super) fn end_rewrite(&mut self) {
        self.tell_merged();
        self.tell(|hooks, g, cause| hooks.rewrite_ended(g, cause));
        self.cause = Cause { pass: self.cause.pass, ..Cause::default() };
    }

    /// Reports all that the running rewrite has replaced.
    #[inline]
    pub(super) fn tell_merged(&mut self) {
        let Rewriting { replaced, replacements, .. } = &self.rewriting;
        if !replaced.is_empty() && self.topics.contains(Topics::EDGES) {
            self.hooks.nodes_merged(View::new(self.program, self.graph), replaced, replacements, self.cause);
        }
    }

    /// Notes for the running rewrite that `old` is about to be replaced.
    #[inline]
    pub(super) fn note_replacement(&mut self, old: Node, new: Node) {
        if !self.is_in_rewrite() {
            self.rewriting.rewired.clear();
        } else if self.topics.contains(Topics::EDGES) {
            self.rewriting.replaced.push(old);
            self.rewriting.replacements.push(new);
        }
    }
}
