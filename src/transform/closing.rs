//! Loop-closed form: a value leaves a loop only as the operand of a Phi on an exit edge.
//!
//! A copy of an exit then only adds an operand to those Phis, however many copies there are and however far away the
//! users lie. The form is made for one change, and its needless Phis are removed after that.

use super::area::Area;
use super::funnel::Funnel;
use super::kept::{blocks_served, keep};
use super::region::is_value;
use super::ssa::{Definitions, Guide, far_uses};
use super::{chain, memory};
use crate::ir::{Edit, Mode, Node, Set};
use crate::rules::remove_trivial_phis;

/// The Phis that closing has made.
#[must_use = "the needless Phis stay until `reopen` is called"]
pub(super) struct Closed(Vec<Node>);

impl Closed {
    /// Removes those that have only one value by now.
    pub fn reopen(self, g: &mut Edit<'_>) {
        remove_trivial_phis(g, &self.0);
    }
}

/// Closes `area` for the values that are defined in some of its `blocks`.
pub(super) fn close(g: &mut Edit<'_>, area: &Area, blocks: &[Node]) -> Closed {
    let mut closer = Closer { area, funnel: Funnel::after(area), exit_blocks: None, phis: Vec::new(), is_plain: true };
    closer.close_members(g, blocks);
    if !closer.is_plain {
        memory::repair(g);
        closer.close_members(g, blocks);
    }
    Closed(closer.phis)
}

struct Closer<'a> {
    area: &'a Area,
    funnel: Funnel<'a>,
    /// The blocks that the exits enter, once a value needs them.
    exit_blocks: Option<Set<Node>>,
    phis: Vec<Node>,
    /// The chain of memory is a single line so far.
    is_plain: bool,
}

impl Closer<'_> {
    fn close_members(&mut self, g: &mut Edit<'_>, blocks: &[Node]) {
        let values: Vec<Node> = blocks.iter().flat_map(|&block| g.members(block)).filter(|&n| is_value(g, n)).collect();
        for value in values {
            self.close_value(g, value);
        }
    }

    fn close_value(&mut self, g: &mut Edit<'_>, value: Node) {
        let is_memory = g.mode(value) == Mode::M;
        let uses = far_uses(g, value, |block| self.area.contains(block));
        let mut served = if is_memory { blocks_served(g, value) } else { Vec::new() };
        served.retain(|&block| !self.area.contains(block));
        if uses.is_empty() && served.is_empty() {
            return;
        }
        let exit_blocks =
            self.exit_blocks.get_or_insert_with(|| self.area.exits(g).iter().map(|it| it.block).collect());
        let guide = Guide { funnel: Some(&self.funnel), phi_blocks: Some(exit_blocks) };
        let mut definitions = Definitions::new(g.mode(value));
        definitions.define(g.block(value), value);
        definitions.rewire_equal(g, &uses, guide);
        for block in served {
            let memory = definitions.guided_on_entry(g, block, guide);
            keep(g, memory);
        }
        if is_memory {
            self.is_plain &= chain::adopt_phis(g, &definitions);
        }
        self.phis.extend(definitions.new_phis(g));
    }
}
