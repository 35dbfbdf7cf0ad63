//! Keeping a place in an SSA value while a loop runs (Lu and Cooper, "Register Promotion in C Programs").
//!
//! If only the place's own Stores write it, one Load before the loop serves for all of its Loads. If nothing else reads
//! it either, one Store on each exit serves for all of its Stores.

use super::invariant::Invariant;
use super::rewrites::{CARRY_PLACE, HOIST_LOAD, PROMOTE_PLACE};
use super::round::{Link, Round};
use crate::analysis::{Aliasing, Object, Range, Successor};
use crate::ir::ops::{self, MemoryAccess};
use crate::ir::{Access, Attr, Edit, Graph, Make, Mode, Node, Op, Reason, View, proj};
use crate::transform::{Definitions, Point, Toolkit};

/// The most exits that get a Store each.
const MOST_EXITS: usize = 8;

/// Some bytes at an invariant address, with the Loads and Stores of just those in a loop.
struct Place {
    pointer: Node,
    range: Range,
    /// Its alignment is the least of all accesses.
    access: Access,
    /// In the order of the loop's chain.
    accesses: Vec<Link>,
}

impl Place {
    fn of(g: &Graph, round: &Round, first: Node) -> Place {
        let MemoryAccess { pointer, access, .. } = g.unpack(first);
        let mut place = Place { pointer, range: Range::of_access(g, first), access, accesses: Vec::new() };
        for &link in &round.chain {
            let Some(other) = g.access(link.node).filter(|other| other.mode == access.mode && !other.volatile) else {
                continue;
            };
            let range = Range::of_access(g, link.node);
            if place.range.offset_of(g, &range) == Some(0) {
                place.range.tag = place.range.tag.zip(range.tag).and_then(|(ours, theirs)| ours.common(theirs));
                place.access.align = place.access.align.min(other.align);
                place.accesses.push(link);
            }
        }
        place
    }

    fn has(&self, n: Node) -> bool {
        self.accesses.iter().any(|link| link.node == n)
    }

    fn links_of<'a>(&'a self, g: &'a Graph, op: Op) -> impl Iterator<Item = Link> + 'a {
        self.accesses.iter().copied().filter(move |link| g.op(link.node) == op)
    }
}

/// Tries the place of a Load or Store, and adds all of its accesses to `tried`.
pub fn try_place(g: &mut Edit<'_>, aliasing: &Aliasing, round: &Round, first: Link, tried: &mut Vec<Node>) {
    let MemoryAccess { pointer, access, .. } = g.unpack(first.node);
    let Some(address) = Invariant::of(g, &round.body, &[pointer]) else { return };
    if access.volatile {
        g.decline(first.node, "volatile");
        return;
    }
    // Most often a call decides, and the other accesses of the place need not be found.
    if let Some(&writer) = round.writers.first().filter(|&&writer| g.op(writer) == Op::Call)
        && aliasing.may_write(g.view(), writer, &Range::of_access(g, first.node))
    {
        g.decline(first.node, Reason::new("may-be-written").because_of(writer));
        return;
    }
    let mut place = Place::of(g, round, first.node);
    tried.extend(place.accesses.iter().map(|link| link.node));
    match check_loading(g.view(), aliasing, round, &place) {
        Ok(align) => place.access.align = place.access.align.min(align),
        Err(reason) => return g.decline(first.node, reason),
    }

    let mut rewrite = HOIST_LOAD;
    let mut exits = Vec::new();
    let first_store = place.links_of(g, Op::Store).next();
    if let Some(store) = first_store {
        match check_sinking(g.view(), aliasing, round, &place) {
            Ok(found) => {
                rewrite = PROMOTE_PLACE;
                exits = found;
            }
            Err(reason) => {
                rewrite = CARRY_PLACE;
                g.decline(store.node, reason);
            }
        }
    }
    let first_load = place.links_of(g, Op::Load).next();
    let Some(subject) = (if exits.is_empty() { first_load } else { Some(first) }) else { return };
    g.rewrite(rewrite, subject.node, |g| {
        let Some(preheader) = g.make_preheader(&round.body) else { return };
        address.hoist(g, preheader, first.is_certain);
        promote(g, &place, preheader, &exits);
    });
}

/// If the place can be loaded before the loop instead of in it: the alignment that it has there.
fn check_loading(g: View<'_>, aliasing: &Aliasing, round: &Round, place: &Place) -> Result<u32, Reason> {
    let is_in_the_way = |&writer: &Node| !place.has(writer) && aliasing.may_write(g, writer, &place.range);
    if let Some(writer) = round.live_writers(&g).find(is_in_the_way) {
        return Err(Reason::new("may-be-written").because_of(writer));
    }
    round.check_entry(&g)?;
    let mut align = place.access.align;
    if !place.accesses.iter().any(|link| link.is_certain) {
        for memory in round.memories_on_entry(&g) {
            align = align.min(aliasing.readable_alignment(g, &place.range, memory).ok_or("may-trap")?);
        }
    }
    Ok(align)
}

/// If the place can be stored on the loop's exits instead of in it: those exits.
fn check_sinking(g: View<'_>, aliasing: &Aliasing, round: &Round, place: &Place) -> Result<Vec<Successor>, Reason> {
    let mut others = round.chain.iter().map(|link| link.node).filter(|&n| g.is_live(n) && !place.has(n));
    if let Some(reader) = others.find(|&n| aliasing.may_read(g, n, &place.range)) {
        return Err(Reason::new("may-be-read").because_of(reader));
    }
    // Where a node leaves the function, nobody can miss the content of a slot.
    if let Some(stopper) = round.stopper
        && !matches!(Object::of(g, &place.range.start), Object::Slot(_))
    {
        return Err(Reason::new("may-not-return").because_of(stopper));
    }
    let exits = round.body.exits(&g);
    if exits.is_empty() || !exits.iter().all(|exit| g.is_plain_edge(exit.edge)) {
        return Err("no-plain-exit".into());
    }
    if exits.len() > MOST_EXITS {
        return Err(Reason::new("too-many-exits").measured(exits.len(), "exits", MOST_EXITS));
    }
    let is_sure_to_store = place.links_of(&g, Op::Store).any(|store| store.is_certain);
    let is_writable = |&memory: &Node| aliasing.is_writable(g, &place.range, memory);
    if !is_sure_to_store && !round.memories_on_entry(&g).iter().all(is_writable) {
        return Err("may-race".into());
    }
    Ok(exits)
}

/// Replaces the Loads of the place. If there are `exits`, its Stores move there.
fn promote(g: &mut Edit<'_>, place: &Place, preheader: Node, exits: &[Successor]) {
    let initial = load_before_loop(g, place, preheader);
    let mut definitions = Definitions::new(place.access.mode);
    definitions.define(preheader, initial);
    let stores: Vec<Node> = place.links_of(g, Op::Store).map(|link| link.node).collect();
    for &store in &stores {
        definitions.define(g.block(store), g.unpack::<ops::Store>(store).value);
    }

    // All values are found first, since a Store may store the result of one of the Loads.
    let mut loaded = Vec::new();
    let mut last_store = None;
    for &Link { node, .. } in &place.accesses {
        if g.op(node) == Op::Store {
            last_store = Some(node);
            continue;
        }
        let value = match last_store {
            Some(store) if g.block(store) == g.block(node) => g.unpack::<ops::Store>(store).value,
            _ if stores.is_empty() => initial,
            _ => definitions.on_entry(g, g.block(node)),
        };
        loaded.push((node, value));
    }
    let final_values: Vec<Node> = exits.iter().map(|exit| definitions.on_exit(g, g.block(exit.edge))).collect();

    for (exit, value) in exits.iter().zip(final_values) {
        g.insert_effect(Point::Edge(exit.edge), |g, memory| {
            let value = g.resolve(value).unwrap_or(value);
            let after = g.store_to(memory, place.pointer, value, place.access);
            g.set_alias_tag(g.producer(after), place.range.tag);
            after
        });
    }
    for (load, value) in loaded {
        g.replace_result(load, g.resolve(value).unwrap_or(value));
    }
    if !exits.is_empty() {
        for store in stores {
            g.bypass(store);
        }
    }
    if !g.is_used(initial) {
        g.bypass(g.producer(initial));
    }
}

fn load_before_loop(g: &mut Edit<'_>, place: &Place, preheader: Node) -> Node {
    // A copy keeps what is promised about the value, which holds only for a Load that was sure to run.
    let model = place.accesses.first().filter(|first| first.is_certain && g.op(first.node) == Op::Load);
    let position = g.position(place.accesses[0].node);
    let mut initial = place.pointer;
    g.insert_effect(Point::Exit(preheader), |g, memory| {
        g.set_position(position);
        let load = match model {
            Some(model) => g.copy(model.node, &[memory, place.pointer]),
            None => g.create(Op::Load, Mode::T, &[memory, place.pointer], Attr::Access(place.access)),
        };
        g.set_alias_tag(load, place.range.tag);
        initial = g.new_proj(load, proj::RESULT, place.access.mode);
        g.new_proj(load, proj::MEMORY, Mode::M)
    });
    initial
}
