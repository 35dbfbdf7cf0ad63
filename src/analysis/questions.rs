//! The built-in analyses, as methods of a graph.

use std::sync::Arc;

use super::cfg::{Cfg, Successor};
use super::dominators::{Dominators, PostDominators};
use super::induction::{self, ExitTest, Induction};
use super::loops::{Loop, Loops};
use super::marks::AddressMarks;
use super::region::{self, Region};
use super::schedule::Schedule;
use crate::ir::{Graph, Node, Op};

/// The built-in analyses of a [`Graph`]. Each result is a snapshot of the graph as it is now.
pub trait Analyses {
    /// The blocks that can run, with their edges.
    fn cfg(&self) -> Arc<Cfg>;
    /// Which blocks lie on every path from the start to a block.
    fn dominators(&self) -> Arc<Dominators>;
    /// Which blocks lie on every path from a block to the end.
    fn post_dominators(&self) -> Arc<PostDominators>;
    /// The natural loops.
    fn loops(&self) -> Arc<Loops>;
    /// An order in which the nodes of each block can run.
    fn schedule(&self) -> Arc<Schedule>;
    /// Which nodes take part in computing addresses.
    fn address_marks(&self) -> Arc<AddressMarks>;

    /// The blocks of a region. A loop's header comes first.
    fn blocks_of(&self, region: &(impl Region + ?Sized)) -> Vec<Node>;
    /// The number of nodes in a region, its Blocks included.
    fn size_of(&self, region: &(impl Region + ?Sized)) -> usize;
    /// The edges that lead into a region.
    fn entries(&self, region: &(impl Region + ?Sized)) -> Vec<Successor>;
    /// The edges that lead out of a region.
    fn exits(&self, region: &(impl Region + ?Sized)) -> Vec<Successor>;

    /// The blocks of a loop that jump back to its header.
    fn latches(&self, around: &Loop) -> Vec<Node>;
    /// The block whose Jmp is the only way into a loop, if there is one.
    /// [`make_preheader`](crate::transform::Toolkit::make_preheader) makes one.
    fn preheader(&self, around: &Loop) -> Option<Node>;
    /// The induction variables of a loop.
    fn inductions(&self, around: &Loop) -> Vec<Induction>;
    /// The tests of induction variables that each round makes, and that can end the loop.
    fn exit_tests(&self, around: &Loop) -> Vec<ExitTest>;
    /// The exit test of a loop that has no other edge out.
    fn only_exit_test(&self, around: &Loop) -> Option<ExitTest>;
    /// How often the header runs each time that the loop is entered, if constants decide that. A call that does not
    /// return can still cut the loop short.
    fn trip_count(&self, around: &Loop) -> Option<u128>;
}

impl Analyses for Graph {
    fn cfg(&self) -> Arc<Cfg> {
        self.analysis()
    }

    fn dominators(&self) -> Arc<Dominators> {
        self.analysis()
    }

    fn post_dominators(&self) -> Arc<PostDominators> {
        self.analysis()
    }

    fn loops(&self) -> Arc<Loops> {
        self.analysis()
    }

    fn schedule(&self) -> Arc<Schedule> {
        self.analysis()
    }

    fn address_marks(&self) -> Arc<AddressMarks> {
        self.analysis()
    }

    fn blocks_of(&self, region: &(impl Region + ?Sized)) -> Vec<Node> {
        region.blocks_in(self)
    }

    fn size_of(&self, region: &(impl Region + ?Sized)) -> usize {
        region.blocks_in(self).iter().map(|&block| 1 + self.members(block).count()).sum()
    }

    fn entries(&self, region: &(impl Region + ?Sized)) -> Vec<Successor> {
        region::entries(self, &region.blocks_in(self))
    }

    fn exits(&self, region: &(impl Region + ?Sized)) -> Vec<Successor> {
        region::exits(self, &region.blocks_in(self))
    }

    fn latches(&self, around: &Loop) -> Vec<Node> {
        self.loops().latches(*around)
    }

    fn preheader(&self, around: &Loop) -> Option<Node> {
        match self.entries(around)[..] {
            [only] if self.op(only.edge) == Op::Jmp => Some(self.block(only.edge)),
            _ => None,
        }
    }

    fn inductions(&self, around: &Loop) -> Vec<Induction> {
        let loops = self.loops();
        self.phis(around.header).filter_map(|phi| Induction::of(self, &loops, *around, phi)).collect()
    }

    fn exit_tests(&self, around: &Loop) -> Vec<ExitTest> {
        induction::exit_tests(self, *around)
    }

    fn only_exit_test(&self, around: &Loop) -> Option<ExitTest> {
        induction::only_exit_test(self, *around)
    }

    fn trip_count(&self, around: &Loop) -> Option<u128> {
        self.only_exit_test(around)?.last_round(self)
    }
}
