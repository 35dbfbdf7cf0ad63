//! The block that each path from an area to the distant parts of its function passes, if there is one nearby.
//!
//! A value of the area is the same there as at a distant use. So SSA repair need not search the blocks between, which
//! would take quadratic time for a row of loops whose results are all used at its end.

use std::cell::OnceCell;

use super::area::Area;
use super::steps::successors;
use crate::ir::{Graph, Node};

/// The most blocks that are tried as the neck.
const MOST_TRIED: usize = 12;
/// The most blocks beside the neck that paths from the area may reach.
const MOST_BESIDE: usize = 48;

/// The search for the neck, which is made when it is first needed.
pub(super) struct Funnel<'a> {
    area: &'a Area,
    neck: OnceCell<Option<Neck>>,
}

struct Neck {
    block: Node,
    /// What the area reaches without passing that block.
    beside: Area,
}

impl<'a> Funnel<'a> {
    pub fn after(area: &'a Area) -> Funnel<'a> {
        Funnel { area, neck: OnceCell::new() }
    }

    pub fn is_explored(&self) -> bool {
        self.neck.get().is_some()
    }

    /// A block that begins with the same values of the area as `block` does.
    pub fn nearest_like(&self, g: &Graph, block: Node) -> Node {
        match self.neck.get_or_init(|| self.find_neck(g)) {
            Some(neck) if !self.area.contains(block) && !neck.beside.contains(block) => neck.block,
            _ => block,
        }
    }

    fn find_neck(&self, g: &Graph) -> Option<Neck> {
        let first: Vec<Node> = self.area.exits(g).iter().map(|exit| exit.block).collect();
        let candidates = self.reached(g, &first, None);
        candidates.blocks().iter().take(MOST_TRIED).find_map(|&block| {
            let beside = self.reached(g, &first, Some(block));
            (beside.blocks().len() <= MOST_BESIDE).then_some(Neck { block, beside })
        })
    }

    /// The blocks outside of the area that paths from the `first` reach without entering `avoided`, the nearest first.
    /// The search ends once they are more than [`MOST_BESIDE`].
    fn reached(&self, g: &Graph, first: &[Node], avoided: Option<Node>) -> Area {
        let is_open = |&block: &Node| Some(block) != avoided && block != g.end_block() && !self.area.contains(block);
        let mut reached = Area::default();
        for block in first.iter().copied().filter(is_open) {
            reached.add(block);
        }
        let mut done = 0;
        while let Some(&block) = reached.blocks().get(done)
            && reached.blocks().len() <= MOST_BESIDE
        {
            for next in successors(g, block).iter().map(|successor| successor.block).filter(is_open) {
                reached.add(next);
            }
            done += 1;
        }
        reached
    }
}
