//! The accesses of each variable, in an order in which a definition comes before the uses that it dominates.

use super::slots::Variable;
use crate::analysis::{Dominators, Lists};
use crate::ir::{Graph, Node, NodeMap, NodeSet, Op, OpFlags};

/// A Load or Store of a variable.
#[derive(Clone, Copy)]
pub struct Event {
    pub node: Node,
    /// The place of its block in the preorder of the dominator tree.
    pub place: u32,
    /// From the start of the variable.
    pub offset: u8,
    /// It needs the value before it. So does a Store of only a part.
    pub reads: bool,
    pub writes: bool,
}

/// What an access is to its variable.
#[derive(Clone, Copy)]
struct Membership {
    variable: u32,
    /// Only a variable of one scalar is accessed at several offsets, so this is small.
    offset: u8,
    is_whole: bool,
}

/// For each variable, its accesses that can run: by the preorder of their blocks, and in a block as they run.
pub fn in_order(g: &Graph, dom: &Dominators, variables: &[Variable<'_>]) -> Lists<Event> {
    let mut memberships = NodeMap::<Option<Membership>>::new(g);
    for (number, variable) in variables.iter().enumerate() {
        let size = g.context().access_size(variable.mode);
        for touch in variable.touches {
            let offset = (touch.offset - variable.offset) as u8;
            memberships[touch.node] =
                Some(Membership { variable: number as u32, offset, is_whole: touch.size == size });
        }
    }

    let accesses = accesses_as_they_run(g, |n| memberships[n].is_some());
    let mut events = Vec::with_capacity(accesses.len());
    for node in accesses {
        let Some(Membership { variable, offset, is_whole }) = memberships[node] else { continue };
        let Some(place) = dom.subtree(g.block(node)).next() else { continue };
        let writes = g.op(node) == Op::Store;
        events.push((variable, Event { node, place: place as u32, offset, reads: !writes || !is_whole, writes }));
    }

    // Grouping keeps the order, so grouping twice sorts by variable, then by place, and then as they run.
    let with_places = events.iter().map(|&(variable, event)| (event.place, (variable, event)));
    let by_place = Lists::group(dom.preorder().len(), with_places);
    Lists::group(variables.len(), by_place.items().iter().copied())
}

/// Some nodes that include the wanted accesses, those of one block in the order in which they run.
fn accesses_as_they_run(g: &Graph, is_wanted: impl Fn(Node) -> bool) -> Vec<Node> {
    let accesses = g.nodes_of_class(OpFlags::ACCESS);
    if is_numbered_in_order(g) {
        return accesses;
    }
    let mut seen_blocks = NodeSet::new(g);
    let mut placed = NodeSet::new(g);
    let mut ordered = Vec::new();
    for n in accesses {
        if is_wanted(n) && seen_blocks.insert(g.block(n)) {
            g.order_block(g.block(n), &mut placed, &mut ordered);
        }
    }
    ordered
}

/// Does each node come after its operands, as a reader leaves them? Those that join paths need not.
fn is_numbered_in_order(g: &Graph) -> bool {
    g.all_uses().all(|(user, input)| input <= user || matches!(g.op(user), Op::Phi | Op::Block | Op::End))
}
