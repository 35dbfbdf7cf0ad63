//! Changes that a pass makes outside of any rewrite.
//!
//! Each stretch of them becomes a rewrite of its own, so that it is counted and can be blamed. A pass does not expect
//! such a change to be skipped. So if the gate refuses the first one, the pass goes on unobserved, and afterwards the
//! graph is put back as it was. Making a node is no such change, since that does nothing until something uses it.

use super::sweep::Litter;
use super::{Edit, Rewrite};
use crate::ir::{Graph, Kind, Node, Topics};

/// The rewrite that the changes of a pass belong to if it makes them outside of [`Edit::rewrite`].
pub const UNNAMED_EDIT: Rewrite =
    Rewrite::new("unnamed-edit", Kind::Other, "A pass makes a change outside of any rewrite.");

pub(super) enum Strays {
    /// This is no pass of a pipeline, so such changes are in order.
    Ignored,
    /// The pass has made none.
    NoneYet,
    /// The running rewrite is a stretch of them.
    Running,
    /// The gate has allowed the first, and so all.
    Allowed,
    /// The gate has refused the first. This is the graph from before it.
    Undone(Box<Checkpoint>),
}

pub(super) struct Checkpoint {
    graph: Graph,
    litter: Litter,
    rewrites_made: u32,
}

impl Edit<'_> {
    /// Each primitive calls this before it changes `subject`.
    #[inline(always)]
    pub(super) fn note_change(&mut self, subject: Node) {
        if !self.is_in_rewrite() && !matches!(self.strays, Strays::Ignored) {
            self.begin_stray_rewrite(subject);
        }
    }

    #[cold]
    fn begin_stray_rewrite(&mut self, subject: Node) {
        match self.strays {
            Strays::NoneYet if !self.gate_allows(UNNAMED_EDIT) => {
                let checkpoint = Checkpoint {
                    graph: self.graph.clone(),
                    litter: self.litter.clone(),
                    rewrites_made: self.rewrites_made(),
                };
                self.strays = Strays::Undone(Box::new(checkpoint));
                self.topics = Topics::empty();
            }
            Strays::NoneYet | Strays::Allowed => {
                self.strays = Strays::Running;
                self.begin_rewrite(UNNAMED_EDIT, subject);
            }
            Strays::Ignored | Strays::Running | Strays::Undone(_) => {}
        }
    }

    /// Ends the running stretch of such changes, if there is one.
    #[inline(always)]
    pub(super) fn end_stray_rewrite(&mut self) {
        if matches!(self.strays, Strays::Running) {
            self.strays = Strays::Allowed;
            self.end_rewrite();
        }
    }

    /// Ends the watch for such changes when the pass is over, and undoes those that the gate has refused.
    pub(super) fn settle_strays(&mut self) {
        self.end_stray_rewrite();
        let Strays::Undone(checkpoint) = std::mem::replace(&mut self.strays, Strays::Ignored) else { return };
        self.topics = self.hooks.topics();
        *self.graph = checkpoint.graph;
        self.litter = checkpoint.litter;
        self.rewriting.next.index = checkpoint.rewrites_made;
        self.rewriting.forget_nodes();
        self.cursor.block = self.start_block();
        self.cursor.before = None;
        self.fault = None;
        // The nodes that the pass had made in preparation may include blocks and jumps.
        self.drop_unreachable();
    }
}
