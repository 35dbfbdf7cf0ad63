//! The tools that give a loop another shape, as methods of an [`Edit`].

use super::area::Area;
use super::body::LoopBody;
use super::rounds::{self, Known, Round};
use super::toolkit::in_place;
use super::{kept, region, rotation, skipping};
use crate::analysis::Region;
use crate::ir::{Edit, Node};

/// Changes of a loop's shape that leave a valid graph. They ask for no analysis, and take time for the loop alone.
///
/// Afterwards the [`LoopBody`] is out of date, unless the method says otherwise.
pub trait LoopTools {
    /// Moves the test of a loop from its top to its bottom, and puts a copy of the header in front as a guard. The
    /// values that are known in the `first_round` become constants there; they must not say that it leaves at once.
    ///
    /// It gives the new header, which has a preheader and the loop's hints. `None`, and no change, if the header does
    /// not end in a Cond that can leave the loop, if it cannot be copied, or if there is an
    /// [`obstacle`](LoopBody::obstacle).
    fn rotate_loop(&mut self, body: &LoopBody, first_round: &Known) -> Option<Node>;

    /// Copies the first rounds after some of a loop's `entries`, one for each item of `rounds`, and gives the last.
    ///
    /// A value that is known in a round becomes a constant there, and a branch on it a jump. What goes on after the
    /// last copy enters the loop, and `body` stays right. If nothing enters it any more, the loop is removed.
    ///
    /// It fails the pass if there is an [`obstacle_to_peeling`](LoopBody::obstacle_to_peeling).
    fn peel_rounds(&mut self, body: &LoopBody, entries: &[Node], rounds: &[Known]) -> Round;

    /// Removes a loop with all its effects: its entries lead to where its `exit` does.
    ///
    /// No value of the loop but its memory may be used after it, and all its exits must enter one block. It fails the
    /// pass if there is an [`obstacle`](LoopBody::obstacle).
    fn skip_loop(&mut self, body: &LoopBody, exit: Node);

    /// Cuts off those blocks of a region to which no path leads from outside of it, as after
    /// [`keep_only`](super::keep_only).
    fn cut_unentered(&mut self, region: &(impl Region + ?Sized));
}

impl LoopTools for Edit<'_> {
    fn rotate_loop(&mut self, body: &LoopBody, first_round: &Known) -> Option<Node> {
        if body.obstacle(self).is_some() || region::obstacle(self.view(), &[body.header()]).is_some() {
            return None;
        }
        in_place(self, |g| rotation::rotate(g, body, first_round))
    }

    fn peel_rounds(&mut self, body: &LoopBody, entries: &[Node], rounds: &[Known]) -> Round {
        in_place(self, |g| rounds::peel(g, body, entries, rounds))
    }

    fn skip_loop(&mut self, body: &LoopBody, exit: Node) {
        in_place(self, |g| skipping::skip(g, body, exit));
    }

    fn cut_unentered(&mut self, region: &(impl Region + ?Sized)) {
        let area: Area = region.blocks_in(self).into_iter().collect();
        kept::cut_off(self, &area.unentered(self));
    }
}
