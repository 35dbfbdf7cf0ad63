//! Natural loops. A cycle with several entries has no header that dominates it, and is no loop here.

use std::sync::Arc;

use super::{Analyses, Cfg};
use crate::ir::{Analysis, Depends, Graph, Node};

/// One loop: its header, and every block that reaches a jump back to the header without passing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The block that dominates all of the loop.
    pub header: Node,
    /// The header of the next loop around it.
    pub parent: Option<Node>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The loops inside it are the next so many, itself included, in [`Loops::all`].
    span: u32,
}

/// The forest of a graph's loops.
#[derive(Debug)]
pub struct Loops {
    cfg: Arc<Cfg>,
    loops: Vec<Loop>,
    /// By block number, the place in `loops` of the innermost loop.
    innermost: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Analysis for Loops {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> Loops {
        let (cfg, dom) = (g.cfg(), g.dominators());
        let blocks = cfg.blocks();
        // Inner loops come first, and each collapses into its header (Tarjan's union-find method).
        let mut collapsed: Vec<u32> = (0..blocks.len() as u32).collect();
        // For each block, the header of the innermost loop that it is in but not the header of.
        let mut around = vec![NONE; blocks.len()];
        let (mut spans, mut pending) = (vec![0u32; blocks.len()], Vec::new());
        for header in (0..blocks.len() as u32).rev() {
            let closes =
                |&&tail: &&u32| tail >= header && dom.dominates(blocks[header as usize], blocks[tail as usize]);
            pending.extend(cfg.predecessors[header].iter().filter(closes));
            spans[header as usize] = u32::from(!pending.is_empty());
            while let Some(mut v) = pending.pop() {
                while collapsed[v as usize] != v {
                    collapsed[v as usize] = collapsed[collapsed[v as usize] as usize];
                    v = collapsed[v as usize];
                }
                if v != header {
                    (collapsed[v as usize], around[v as usize]) = (header, header);
                    spans[header as usize] += spans[v as usize];
                    pending.extend(&cfg.predecessors[v]);
                }
            }
        }

        let count = spans.iter().filter(|&&span| span > 0).count();
        let mut loops = vec![Loop { header: blocks[0], parent: None, depth: 0, span: 0 }; count];
        // `next_free` has the place for the next child of each loop, and last that for the next outermost one.
        let (mut innermost, mut next_free) = (vec![NONE; blocks.len()], vec![0; count + 1]);
        for (v, &span) in spans.iter().enumerate() {
            let outer = innermost.get(around[v] as usize).copied().unwrap_or(NONE);
            innermost[v] = outer;
            if span > 0 {
                let free = &mut next_free[(outer as usize).min(count)];
                let place = std::mem::replace(free, *free + span);
                let parent = loops.get(outer as usize).copied();
                let depth = parent.map_or(1, |parent| parent.depth + 1);
                loops[place as usize] = Loop { header: blocks[v], parent: parent.map(|p| p.header), depth, span };
                (innermost[v], next_free[place as usize]) = (place, place + 1);
            }
        }
        Loops { cfg, loops, innermost }
    }
}

impl Loops {
    /// Every loop, each before those inside it.
    pub fn all(&self) -> &[Loop] {
        &self.loops
    }

    #[inline]
    fn place(&self, block: Node) -> u32 {
        self.cfg.number(block).map_or(NONE, |number| self.innermost[number as usize])
    }

    /// The innermost loop that holds a block.
    #[inline]
    pub fn of(&self, block: Node) -> Option<Loop> {
        self.loops.get(self.place(block) as usize).copied()
    }

    /// The number of loops that hold a block.
    #[inline]
    pub fn depth(&self, block: Node) -> u32 {
        self.of(block).map_or(0, |innermost| innermost.depth)
    }

    /// Does the loop hold this block?
    #[inline]
    pub fn contains(&self, outer: Loop, block: Node) -> bool {
        self.place(block).wrapping_sub(self.place(outer.header)) < outer.span
    }
}
