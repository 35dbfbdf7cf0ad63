//! Rewriting the loads and stores of variables as SSA values.
//!
//! Phis may be needed at the iterated dominance frontier of a variable's stores, which is found without building any
//! frontier (Sreedhar and Gao, "A Linear Time Algorithm for Placing φ-Nodes"). The stores and those places are then
//! merged with the loads in the dominator tree's preorder, where a stack gives the definition that reaches each. A Phi
//! is only created once something reads it. So the work for a variable is about that of its own accesses.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::PROMOTE;
use super::slots::Variable;
use crate::analysis::{Analyses, Base, Dominators, Lists, Pointer};
use crate::ir::{Edit, Graph, Make, Node, NodeMap, NodeSet, Op, Value, Walk};
use crate::transform::{extract, insert};

/// A Load or Store of a variable, with the place of its block in the preorder.
#[derive(Clone, Copy)]
struct Event {
    node: Node,
    place: u32,
    /// From the start of the variable.
    offset: u32,
    reads: bool,
    writes: bool,
}

#[derive(Clone, Copy)]
enum Definition {
    Value(Node),
    /// Nothing was stored.
    Zero,
    /// The Phi of this index, if it is needed.
    Phi(usize),
}

/// What is known about one place in the preorder.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    /// The end of its subtree.
    end: u32,
    /// The least depth that an edge out of the subtree leads to.
    highest_exit: u32,
    /// The last variable for which it was searched, and for which it got a Phi.
    searched: u32,
    has_phi: u32,
}

struct Promoter<'d> {
    dom: &'d Dominators,
    places: Vec<Place>,
    /// The places that may need a Phi, each with its Phi once that is made.
    phis: Vec<(u32, Option<Node>)>,
    unfilled: Vec<Node>,
    /// The definitions that dominate the current place, each with the end of its subtree.
    stack: Vec<(u32, Definition)>,
    /// From each of these places on, this definition reaches the end of the block.
    reaching: Vec<(u32, Definition)>,
    roots: BinaryHeap<(u32, u32)>,
}

/// Promotes the variables, and says whether one of them held the address of a slot.
pub(super) fn promote(g: &mut Edit<'_>, variables: &[Variable<'_>]) -> bool {
    let dom = g.dominators();
    let events = in_order(g, &dom, variables);
    let mut promoter = Promoter::new(&dom);
    let mut has_freed = false;
    for (variable, number) in variables.iter().zip(0u32..) {
        let events = &events[number];
        let holds_address =
            |event: &Event| event.writes && matches!(Pointer::of(g, g.input(event.node, 2)).base, Base::Frame(_));
        has_freed = has_freed || variable.mode.is_pointer() && events.iter().any(holds_address);
        g.rewrite(PROMOTE, variable.address, |g| {
            promoter.place_phis(events, number + 1);
            promoter.rewrite(g, variable, events);
            // The others are in code that cannot run.
            for touch in variable.touches.iter().filter(|_| events.len() < variable.touches.len()) {
                if let Some(mode) = touch.mode.filter(|_| g.is_live(touch.node)) {
                    let zero = g.constant(Value::zero(mode));
                    g.replace_result(touch.node, zero);
                }
            }
        });
    }
    has_freed
}

/// The accesses of each variable that can run, by the preorder of their blocks and then as they run.
fn in_order(g: &mut Edit<'_>, dom: &Dominators, variables: &[Variable<'_>]) -> Lists<Event> {
    // For an access: one more than the number of its variable, and its offset and whether it covers the variable.
    let mut owners = NodeMap::<(u32, u8, bool)>::new(g);
    for (variable, number) in variables.iter().zip(1..) {
        let size = g.context().access_size(variable.mode);
        for touch in variable.touches {
            owners[touch.node] = (number, (touch.offset - variable.offset) as u8, touch.size == size);
        }
    }
    let event = |&node: &Node| {
        let ((owner, offset, is_whole), writes) = (owners[node], g.op(node) == Op::Store);
        let (owner, place) = (owner.checked_sub(1)?, dom.subtree(g.block(node)).next()? as u32);
        Some((owner, Event { node, place, offset: offset.into(), reads: !writes || !is_whole, writes }))
    };
    let accesses = accesses_in_order(g, |n| owners[n].0 > 0);
    let mut events = Vec::with_capacity(accesses.len());
    events.extend(accesses.iter().filter_map(event));
    g.note_walk(Walk::BlockWise);
    let by_place = Lists::group(dom.preorder().len(), events.iter().map(|&event| (event.1.place, event)));
    Lists::group(variables.len(), by_place.items().iter().copied())
}

/// Some nodes that include the wanted accesses, those of one block in the order in which they run.
fn accesses_in_order(g: &Graph, is_wanted: impl Fn(Node) -> bool) -> Vec<Node> {
    // A reader leaves each node after its operands.
    let is_backward =
        |(user, input): (Node, Node)| user < input && !matches!(g.op(user), Op::Phi | Op::Block | Op::End);
    let accesses = g.nodes_where(|op, _| matches!(op, Op::Load | Op::Store));
    if !g.all_uses().any(is_backward) {
        return accesses;
    }
    let (mut seen, mut placed, mut ordered) = (NodeSet::new(g), NodeSet::new(g), Vec::new());
    for block in accesses.into_iter().filter(|&n| is_wanted(n)).map(|n| g.block(n)) {
        if seen.insert(block) {
            g.order_block(block, &mut placed, &mut ordered);
        }
    }
    ordered
}

impl<'d> Promoter<'d> {
    fn new(dom: &'d Dominators) -> Promoter<'d> {
        let describe = |&block: &Node| {
            let exits = dom.cfg().successors(block).iter().map(|successor| dom.depth(successor.block));
            let (depth, end) = (dom.depth(block), dom.subtree(block).end as u32);
            Place { depth, end, highest_exit: exits.min().unwrap_or(u32::MAX), searched: 0, has_phi: 0 }
        };
        let mut places: Vec<Place> = dom.preorder().iter().map(describe).collect();
        for (place, &block) in dom.preorder().iter().enumerate().rev() {
            if let Some(parent) = dom.parent(block).map(|parent| dom.subtree(parent).start) {
                places[parent].highest_exit = places[parent].highest_exit.min(places[place].highest_exit);
            }
        }
        Promoter {
            dom,
            places,
            phis: Vec::new(),
            unfilled: Vec::new(),
            stack: Vec::new(),
            reaching: Vec::new(),
            roots: BinaryHeap::new(),
        }
    }

    fn subtree(&self, place: u32) -> Range<u32> {
        place..self.places[place as usize].end
    }

    /// Finds the places that may need a Phi. `stamp` differs from variable to variable.
    fn place_phis(&mut self, events: &[Event], stamp: u32) {
        self.phis.clear();
        let mut written_in = None;
        let is_read_from_afar = events.iter().any(|event| {
            let is_exposed = event.reads && written_in != Some(event.place);
            written_in = if event.writes { Some(event.place) } else { written_in };
            is_exposed
        });
        let (Some(first), Some(last), true) = (events.first(), events.last(), is_read_from_afar) else { return };
        // If the first access is a store that dominates all the others, nothing at or above its depth needs a Phi.
        let is_confined = !first.reads && self.subtree(first.place).contains(&last.place);
        let floor = if is_confined { self.places[first.place as usize].depth } else { 0 };
        let stores = events
            .iter()
            .filter(|event| event.writes)
            .map(|event| (self.places[event.place as usize].depth, event.place));
        self.roots.extend(stores.filter(|&(depth, _)| depth > floor));

        // An edge from a root's subtree to no greater depth than the root's leaves the region that the root dominates.
        // Deeper roots come first, and what they have searched holds nothing more for the later ones.
        while let Some((depth, root)) = self.roots.pop() {
            let Range { start: mut at, end } = self.subtree(root);
            while at < end {
                let place = &mut self.places[at as usize];
                if place.searched == stamp || place.highest_exit > depth {
                    at = place.end;
                    continue;
                }
                place.searched = stamp;
                for successor in self.dom.cfg().successors(self.dom.preorder()[at as usize]) {
                    let target = self.dom.subtree(successor.block).start;
                    let place = &mut self.places[target];
                    if place.depth <= depth && place.depth > floor && place.has_phi != stamp {
                        place.has_phi = stamp;
                        self.phis.push((target as u32, None));
                        self.roots.push((place.depth, target as u32));
                    }
                }
                at += 1;
            }
        }
        self.phis.sort_unstable_by_key(|phi| phi.0);
    }

    /// Forgets the definitions whose subtrees end before `place`, and gives the one that is left on top.
    #[inline]
    fn advance(&mut self, place: u32) -> Definition {
        loop {
            let popped = self.stack.pop_if(|top| top.0 <= place);
            let top = self.stack.last().map_or(Definition::Zero, |top| top.1);
            match popped {
                Some((end, _)) => self.reaching.push((end, top)),
                None => return top,
            }
        }
    }

    #[inline]
    fn define(&mut self, place: u32, definition: Definition) {
        self.advance(place);
        self.stack.push((self.subtree(place).end, definition));
        self.reaching.push((place, definition));
    }

    #[inline]
    fn value(&mut self, g: &mut Edit<'_>, variable: &Variable<'_>, definition: Definition) -> Node {
        match definition {
            Definition::Value(value) => value,
            Definition::Zero => g.constant(Value::zero(variable.mode)),
            Definition::Phi(index) => {
                let (place, phi) = &mut self.phis[index];
                *phi.get_or_insert_with(|| {
                    let phi = g.new_phi(self.dom.preorder()[*place as usize], variable.mode, &[]);
                    self.unfilled.push(phi);
                    phi
                })
            }
        }
    }

    fn rewrite(&mut self, g: &mut Edit<'_>, variable: &Variable<'_>, events: &[Event]) {
        self.stack.clear();
        self.reaching.clear();
        let mut next_phi = 0;
        for event in events.iter().map(Some).chain([None]) {
            let place = event.map_or(u32::MAX, |event| event.place);
            while let Some(&(at, _)) = self.phis.get(next_phi).filter(|phi| phi.0 <= place) {
                self.define(at, Definition::Phi(next_phi));
                next_phi += 1;
            }
            let reaching = self.advance(place);
            let Some(&Event { node, offset, reads, writes, .. }) = event else { break };
            let old = reads.then(|| self.value(g.at(node), variable, reaching));
            match old {
                Some(old) if !writes => {
                    let value =
                        extract(g, old, offset.into(), g.access(node).map_or(variable.mode, |access| access.mode));
                    g.replace_result(node, value);
                }
                _ => {
                    let stored = g.at(node).input(node, 2);
                    let value = match old {
                        Some(old) => insert(g, old, offset.into(), stored),
                        None => extract(g, stored, 0, variable.mode),
                    };
                    self.define(place, Definition::Value(value));
                    g.bypass(node);
                }
            }
        }
        while let Some(phi) = self.unfilled.pop() {
            let block = g.block(phi);
            for index in 0..g.inputs(block).len() {
                let places = g.predecessor(block, index).map_or(0..0, |source| self.dom.subtree(source));
                let known =
                    self.reaching.partition_point(|entry| !places.is_empty() && entry.0 as usize <= places.start);
                let definition = known.checked_sub(1).map_or(Definition::Zero, |last| self.reaching[last].1);
                let value = self.value(g, variable, definition);
                g.push_input(phi, value);
            }
        }
    }
}
