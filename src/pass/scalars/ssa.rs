//! Rewriting the loads and stores of variables as SSA values.
//!
//! A variable may need Phis at the iterated dominance frontier of its stores. The stores and those places are merged
//! with the loads in the dominator tree's preorder, where a stack gives the definition that reaches each load. A Phi
//! is only created once something reads it. So the work for a variable is about that of its own accesses.

use smallvec::SmallVec;

use super::events::{self, Event};
use super::frontier::Frontiers;
use super::lifetimes::block_of_start;
use super::rewrites::PROMOTE;
use super::slots::Variable;
use crate::analysis::{Analyses, Dominators};
use crate::ir::ops::MemoryAccess;
use crate::ir::{Edit, Graph, Make, Map, Mode, Node, Value, Walk};
use crate::transform::{extract, insert};

/// The frontiers of all variables together may have so many edges for each node of the function, and so many more.
const EDGES_PER_NODE: usize = 16;
const SPARE_EDGES: usize = 100_000;

/// Replaces the Loads of each variable by the values that they read, and removes its Stores.
pub fn promote(g: &mut Edit<'_>, variables: &[Variable<'_>]) {
    if variables.is_empty() {
        return;
    }
    let dom = g.dominators();
    g.note_walk(Walk::BlockWise);
    let events = events::in_order(g, &dom, variables);
    let mut placer = PhiPlacer::new(&dom, EDGES_PER_NODE * g.node_count() + SPARE_EDGES);
    let mut renamer = Renamer::new(&dom);
    for (number, variable) in variables.iter().enumerate() {
        let events = &events[number as u32];
        let Some(phi_places) = placer.places(g, variable.address, events) else {
            g.decline(variable.address, "too-many-joins");
            continue;
        };
        g.rewrite(PROMOTE, variable.address, |g| {
            renamer.rewrite(g, variable.mode, events, phi_places);
            if events.len() < variable.touches.len() {
                remove_unreachable_accesses(g, variable);
            }
        });
    }
}

/// Removes the accesses that are left, which lie in code that cannot run.
fn remove_unreachable_accesses(g: &mut Edit<'_>, variable: &Variable<'_>) {
    for touch in variable.touches {
        if let Some(access) = g.access(touch.node) {
            let zero = g.constant(Value::zero(access.mode));
            g.replace_result(touch.node, zero);
        }
    }
}

/// The value of `mode` that lies `offset` bytes into `whole`. A vector is only ever taken whole.
fn part_of(g: &mut Edit<'_>, whole: Node, offset: u64, mode: Mode) -> Node {
    if mode.is_opaque() || g.mode(whole).is_opaque() { g.bitcast(whole, mode) } else { extract(g, whole, offset, mode) }
}

/// The place just after those of the blocks that the block at `place` dominates.
fn subtree_end(dom: &Dominators, place: u32) -> u32 {
    dom.subtree(dom.preorder()[place as usize]).end as u32
}

/// Finds where variables may need Phis.
struct PhiPlacer<'d> {
    dom: &'d Dominators,
    /// Made when the first variable needs it.
    frontiers: Option<Frontiers<'d>>,
    budget: usize,
    /// By the address of a slot, the block where its lifetime starts.
    starts: Map<Node, Option<Node>>,
    pending: Vec<u32>,
    places: Vec<u32>,
}

impl<'d> PhiPlacer<'d> {
    fn new(dom: &'d Dominators, budget: usize) -> PhiPlacer<'d> {
        PhiPlacer { dom, frontiers: None, budget, starts: Map::default(), pending: Vec::new(), places: Vec::new() }
    }

    /// The places at which a variable with these accesses may need a Phi, in order; `None` if they are too many.
    fn places(&mut self, g: &Graph, address: Node, events: &[Event]) -> Option<&[u32]> {
        self.places.clear();
        let [first, .., last] = events else { return Some(&[]) };
        if !is_read_from_another_block(events) {
            return Some(&[]);
        }
        // If the first access is a store that dominates all the others, every path to a load passes it after any
        // block at or above its depth. So nothing there needs a Phi.
        let mut floor = 0;
        let mut others = events;
        if !first.reads && last.place < subtree_end(self.dom, first.place) {
            floor = self.dom.depth(self.dom.preorder()[first.place as usize]);
            others = &events[1..];
        } else if let Some(block) = *self.starts.entry(address).or_insert_with(|| block_of_start(g, address))
            && [first, last].iter().all(|event| self.dom.subtree(block).contains(&(event.place as usize)))
        {
            // The start of a lifetime overwrites the variable just as well.
            floor = self.dom.depth(block);
        }
        self.pending.extend(others.iter().filter(|event| event.writes).map(|event| event.place));
        if self.pending.is_empty() {
            return Some(&[]);
        }
        let frontiers = self.frontiers.get_or_insert_with(|| Frontiers::new(self.dom, self.budget));
        if !frontiers.iterate(&mut self.pending, floor, last.place, &mut self.places) {
            return None;
        }
        self.places.sort_unstable();
        self.places.dedup();
        Some(&self.places)
    }
}

/// Does some access read the variable before its own block has written it?
fn is_read_from_another_block(events: &[Event]) -> bool {
    let mut written_in = None;
    for event in events {
        if event.reads && written_in != Some(event.place) {
            return true;
        }
        if event.writes {
            written_in = Some(event.place);
        }
    }
    false
}

/// What a variable holds.
#[derive(Clone, Copy)]
enum Definition {
    Value(Node),
    /// Nothing was stored, so any value will do.
    Zero,
    /// The Phi of this index in `Renamer::phis`.
    Phi(usize),
}

/// A Phi that is made once something reads it.
#[derive(Clone, Copy)]
struct PossiblePhi {
    place: u32,
    node: Option<Node>,
}

/// A definition that dominates the current place.
#[derive(Clone, Copy)]
struct Open {
    definition: Definition,
    /// The first place that it does not dominate.
    end: u32,
}

/// From `start` on, up to the next stretch, this definition reaches the end of each block.
#[derive(Clone, Copy)]
struct Stretch {
    start: u32,
    definition: Definition,
}

/// Rewrites one variable after the other.
struct Renamer<'d> {
    dom: &'d Dominators,
    mode: Mode,
    phis: Vec<PossiblePhi>,
    /// The number of `phis` that the walk has passed.
    passed: usize,
    /// The Phis that have no operands yet.
    unfilled: Vec<Node>,
    /// The nearest is last.
    open: Vec<Open>,
    stretches: Vec<Stretch>,
}

impl<'d> Renamer<'d> {
    fn new(dom: &'d Dominators) -> Renamer<'d> {
        Renamer {
            dom,
            mode: Mode::M,
            phis: Vec::new(),
            passed: 0,
            unfilled: Vec::new(),
            open: Vec::with_capacity(32),
            stretches: Vec::with_capacity(64),
        }
    }

    fn rewrite(&mut self, g: &mut Edit<'_>, mode: Mode, events: &[Event], phi_places: &[u32]) {
        self.mode = mode;
        self.passed = 0;
        self.stretches.clear();
        self.phis.clear();
        self.phis.extend(phi_places.iter().map(|&place| PossiblePhi { place, node: None }));
        for event in events {
            self.walk_to(event.place);
            self.rewrite_access(g.at(event.node), event);
        }
        self.walk_to(u32::MAX);
        // An operand may be a Phi that nothing has read before.
        while let Some(phi) = self.unfilled.pop() {
            self.fill(g, phi);
        }
    }

    /// Goes on to `place`, past the Phis up to there.
    fn walk_to(&mut self, place: u32) {
        while let Some(&phi) = self.phis.get(self.passed)
            && phi.place <= place
        {
            self.close_before(phi.place);
            self.define(phi.place, Definition::Phi(self.passed));
            self.passed += 1;
        }
        self.close_before(place);
    }

    /// Forgets the definitions that do not dominate `place`.
    fn close_before(&mut self, place: u32) {
        while let Some(closed) = self.open.pop_if(|nearest| nearest.end <= place) {
            self.stretches.push(Stretch { start: closed.end, definition: self.current() });
        }
    }

    /// The definition that reaches the current place.
    fn current(&self) -> Definition {
        self.open.last().map_or(Definition::Zero, |nearest| nearest.definition)
    }

    fn define(&mut self, place: u32, definition: Definition) {
        self.open.push(Open { definition, end: subtree_end(self.dom, place) });
        self.stretches.push(Stretch { start: place, definition });
    }

    fn rewrite_access(&mut self, g: &mut Edit<'_>, event: &Event) {
        let MemoryAccess { stored, access, .. } = g.unpack(event.node);
        let Some(&stored) = stored.first() else {
            let whole = self.value(g, self.current());
            let value = part_of(g, whole, event.offset.into(), access.mode);
            g.replace_result(event.node, value);
            return;
        };
        let value = if event.reads {
            let before = self.value(g, self.current());
            insert(g, before, event.offset.into(), stored)
        } else {
            part_of(g, stored, 0, self.mode)
        };
        self.define(event.place, Definition::Value(value));
        g.bypass(event.node);
    }

    /// The node for a definition, made if there is none.
    fn value(&mut self, g: &mut Edit<'_>, definition: Definition) -> Node {
        match definition {
            Definition::Value(value) => value,
            Definition::Zero => g.constant(Value::zero(self.mode)),
            Definition::Phi(index) => {
                let PossiblePhi { place, node } = self.phis[index];
                if let Some(phi) = node {
                    return phi;
                }
                let phi = g.new_phi(self.dom.preorder()[place as usize], self.mode, &[]);
                self.phis[index].node = Some(phi);
                self.unfilled.push(phi);
                phi
            }
        }
    }

    fn fill(&mut self, g: &mut Edit<'_>, phi: Node) {
        let block = g.block(phi);
        let mut values = SmallVec::<[Option<Node>; 8]>::new();
        for index in 0..g.inputs(block).len() {
            values.push(match g.predecessor(block, index).map(|source| self.at_end_of(source)) {
                None | Some(Definition::Zero) => None,
                Some(definition) => Some(self.value(g, definition)),
            });
        }
        // Where nothing was stored, a value of another edge may spare the Phi.
        let mut filler = None;
        if values.contains(&None) {
            filler = values
                .iter()
                .flatten()
                .copied()
                .find(|&value| self.dom.strictly_dominates(g.block(value), block) && !g.arrives_after_block(value));
        }
        for value in values {
            let value = value.or(filler).unwrap_or_else(|| self.value(g, Definition::Zero));
            g.push_input(phi, value);
        }
    }

    /// The definition that reaches the end of a block. The walk must be over.
    fn at_end_of(&self, block: Node) -> Definition {
        let Some(place) = self.dom.subtree(block).next() else { return Definition::Zero };
        let begun = self.stretches.partition_point(|stretch| stretch.start as usize <= place);
        self.stretches[..begun].last().map_or(Definition::Zero, |stretch| stretch.definition)
    }
}
