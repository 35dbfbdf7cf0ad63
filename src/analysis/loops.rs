//! Natural loops. A cycle with several entries has no header that dominates it, and is no loop here.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use crate::ir::{Analysis, Depends, Graph, Node};

/// One loop: its header, and every block that reaches a jump back to the header without passing it.
///
/// Whatever takes a `Loop` goes by its header alone. So you may keep one while you change other parts of the graph.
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

impl Loop {
    /// Is there no other loop inside it?
    pub fn is_innermost(&self) -> bool {
        self.span == 1
    }
}

/// The forest of a graph's loops.
#[derive(Debug)]
pub struct Loops {
    cfg: Arc<Cfg>,
    loops: Vec<Loop>,
    /// By block number, the place in `loops` of the innermost loop.
    innermost: Vec<u32>,
    is_reducible: bool,
    /// By place in `loops`, the blocks whose innermost loop that is. Most passes never ask.
    blocks: OnceLock<Lists<Node>>,
}

const NONE: u32 = u32::MAX;

/// How the loops nest, by block number.
struct Nesting {
    /// The header of the innermost loop that a block is in but not the header of.
    around: Vec<u32>,
    /// For a header, the number of loops in its loop, itself included. For other blocks 0.
    spans: Vec<u32>,
    /// Each edge that leads back enters the header of a loop around it.
    is_reducible: bool,
}

impl Nesting {
    /// Inner loops come first, and each collapses into its header (Tarjan's union-find method).
    fn of(cfg: &Cfg, dom: &Dominators) -> Nesting {
        let blocks = cfg.blocks();
        let mut nesting =
            Nesting { around: vec![NONE; blocks.len()], spans: vec![0; blocks.len()], is_reducible: true };
        let mut collapsed_into: Vec<u32> = (0..blocks.len() as u32).collect();
        let mut pending = Vec::new();
        for header in (0..blocks.len() as u32).rev() {
            for &source in &cfg.predecessors[header] {
                if source < header {
                    continue;
                }
                if dom.dominates(blocks[header as usize], blocks[source as usize]) {
                    pending.push(source);
                } else {
                    nesting.is_reducible = false;
                }
            }
            if !pending.is_empty() {
                nesting.spans[header as usize] = 1;
            }
            while let Some(block) = pending.pop() {
                let member = representative(&mut collapsed_into, block);
                if member != header {
                    collapsed_into[member as usize] = header;
                    nesting.around[member as usize] = header;
                    nesting.spans[header as usize] += nesting.spans[member as usize];
                    pending.extend(&cfg.predecessors[member]);
                }
            }
        }
        nesting
    }
}

/// The block into which `block` has collapsed so far. The path to it is halved on the way.
fn representative(collapsed_into: &mut [u32], mut block: u32) -> u32 {
    while collapsed_into[block as usize] != block {
        let parent = collapsed_into[block as usize];
        let grandparent = collapsed_into[parent as usize];
        collapsed_into[block as usize] = grandparent;
        block = grandparent;
    }
    block
}

impl Analysis for Loops {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> Loops {
        let cfg = g.analysis::<Cfg>();
        let Nesting { around, spans, is_reducible } = Nesting::of(&cfg, &g.analysis::<Dominators>());
        let count = spans.iter().filter(|&&span| span > 0).count();
        let mut loops = vec![Loop { header: g.start_block(), parent: None, depth: 0, span: 0 }; count];
        let mut innermost = vec![NONE; spans.len()];
        // The place for the next child of each loop, and that for the next outermost loop.
        let mut next_child = vec![0; count];
        let mut next_outermost = 0;
        // A header has a lower number than the rest of its loop, so it has its place by the time that is needed.
        for (number, &block) in cfg.blocks().iter().enumerate() {
            let outer = if around[number] == NONE { NONE } else { innermost[around[number] as usize] };
            let span = spans[number];
            if span == 0 {
                innermost[number] = outer;
                continue;
            }
            let next_free = next_child.get_mut(outer as usize).unwrap_or(&mut next_outermost);
            let place = *next_free;
            *next_free += span;
            loops[place as usize] = match loops.get(outer as usize) {
                Some(parent) => Loop { header: block, parent: Some(parent.header), depth: parent.depth + 1, span },
                None => Loop { header: block, parent: None, depth: 1, span },
            };
            innermost[number] = place;
            next_child[place as usize] = place + 1;
        }
        Loops { cfg, loops, innermost, is_reducible, blocks: OnceLock::new() }
    }
}

impl Loops {
    /// Every loop, each before those inside it.
    pub fn all(&self) -> &[Loop] {
        &self.loops
    }

    /// The loops that have no other inside them.
    pub fn innermost(&self) -> Vec<Loop> {
        self.loops.iter().copied().filter(Loop::is_innermost).collect()
    }

    /// Is every cycle of blocks part of a loop whose header it passes?
    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }

    /// The control-flow graph in which the loops were found.
    pub fn cfg(&self) -> &Arc<Cfg> {
        &self.cfg
    }

    /// The place in `loops` of the innermost loop that holds a block.
    fn place(&self, block: Node) -> u32 {
        self.cfg.number(block).map_or(NONE, |number| self.innermost[number as usize])
    }

    /// The places of a loop and of those inside it; none if its header is not one any more.
    fn places(&self, outer: Loop) -> Range<u32> {
        let place = self.place(outer.header);
        match self.loops.get(place as usize) {
            Some(found) if found.header == outer.header => place..place + found.span,
            _ => 0..0,
        }
    }

    /// The innermost loop that holds a block.
    pub fn of(&self, block: Node) -> Option<Loop> {
        self.loops.get(self.place(block) as usize).copied()
    }

    /// The blocks that lie in any loop, in reverse postorder.
    pub fn blocks_in_loops(&self) -> Vec<Node> {
        let placed = self.cfg.blocks().iter().zip(&self.innermost);
        let mut blocks = Vec::with_capacity(self.innermost.len());
        blocks.extend(placed.filter(|&(_, &place)| place != NONE).map(|(&block, _)| block));
        blocks
    }

    /// The number of loops that hold a block.
    pub fn depth(&self, block: Node) -> u32 {
        self.of(block).map_or(0, |innermost| innermost.depth)
    }

    /// Does the loop hold this block?
    pub fn contains(&self, outer: Loop, block: Node) -> bool {
        self.places(outer).contains(&self.place(block))
    }

    /// The blocks of a loop, with those of the loops inside it. The header comes first.
    pub fn blocks(&self, outer: Loop) -> &[Node] {
        let lists = self.blocks.get_or_init(|| {
            let placed = self.innermost.iter().copied().zip(self.cfg.blocks().iter().copied());
            Lists::group(self.loops.len(), placed.filter(|&(place, _)| place != NONE))
        });
        lists.joined(self.places(outer))
    }

    /// The blocks of a loop that jump back to its header, each once.
    pub fn latches(&self, outer: Loop) -> Vec<Node> {
        let mut latches: Vec<Node> = self.cfg.predecessors(outer.header).collect();
        latches.retain(|&source| self.contains(outer, source));
        latches.sort_unstable();
        latches.dedup();
        latches
    }
}
