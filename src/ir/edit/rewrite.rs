//! Rewrites: the named, numbered door through which every optional change goes.

use std::fmt;

use crate::ir::{Edit, Entity, Kind, Node};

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
}

/// Defines a [`Rewrite`] constant for each row, and a slice of them all for [`Pass::making`](crate::pass::Pass::making).
///
/// ```
/// irscope::rewrites! { ALL:
///     DROP_RECHECK "drop-recheck" Other "A pointer was checked before.";
/// }
/// assert_eq!(ALL, [DROP_RECHECK]);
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
    /// The place of the pass in its pipeline.
    pub step: u32,
    /// The function.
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

impl<'a> Edit<'a> {
    /// Makes an optional change about the node `subject`, unless the driver skips it; says whether it was made.
    ///
    /// `change` must leave a valid graph. Its events carry the rewrite as their cause, and new nodes go to the
    /// subject's block. A rewrite inside another is a part of that one, and is never skipped.
    #[inline]
    pub fn rewrite(&mut self, rewrite: impl Into<Rewrite>, subject: Node, change: impl FnOnce(&mut Edit<'a>)) -> bool {
        let is_outermost = self.cause.rule.is_empty();
        if !self.check_live(subject) || is_outermost && !self.begin_rewrite(rewrite.into(), subject) {
            return false;
        }
        change(self.at(subject));
        if is_outermost {
            self.end_rewrite();
        }
        true
    }

    /// The rewrite that replaces `old` by the existing node `new`.
    #[inline]
    pub fn merge(&mut self, rewrite: impl Into<Rewrite>, old: Node, new: Node) -> bool {
        self.rewrite(rewrite, old, |g| g.replace(old, new))
    }

    /// The users of the nodes that the last rewrite has replaced: those to look at again. Some may be deleted by now.
    pub fn rewired(&self) -> &[Node] {
        &self.rewired
    }

    fn begin_rewrite(&mut self, rewrite: Rewrite, subject: Node) -> bool {
        let cause = Cause { rule: rewrite.name, kind: rewrite.kind, ..self.cause };
        let id = self.next_rewrite;
        if self.gate.is_some_and(|gate| !gate.allows(id, cause)) {
            return false;
        }
        self.next_rewrite.index += 1;
        self.cause = cause;
        self.merged.0.clear();
        self.merged.1.clear();
        self.rewired.clear();
        self.tell(|hooks, g, cause| hooks.rewrite_begun(g, subject, id, cause));
        if cause.kind == Kind::Lowered {
            self.tell(|hooks, g, cause| hooks.node_lowered(g, subject, cause));
        }
        true
    }

    fn end_rewrite(&mut self) {
        let g = crate::ir::View::new(self.program, self.graph);
        if !self.merged.0.is_empty() {
            self.hooks.nodes_merged(g, &self.merged.0, &self.merged.1, self.cause);
        }
        self.hooks.rewrite_ended(g, self.cause);
        (self.cause, self.subject) = (Cause { pass: self.cause.pass, ..Cause::default() }, None);
    }
}
