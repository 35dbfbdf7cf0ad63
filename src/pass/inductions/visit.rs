//! What the passes on induction variables share: finding their loops, and the values that follow a counter.

use smallvec::{SmallVec, smallvec};

use crate::analysis::{Analyses, Evolution};
use crate::ir::{Edit, Graph, Mode, Node, Op, OpFlags, Walk};

/// The most Phis of one header that are looked at.
pub const MOST_PHIS: usize = 64;
/// The most nodes that count as followers of one counter.
const MOST_FOLLOWERS: usize = 64;

/// The loops whose header has an integer or pointer Phi that is `wanted`, the inner ones first.
///
/// Most functions have none, and then no analysis is computed.
pub fn loops_with(g: &mut Edit<'_>, wanted: impl Fn(&Graph, Node) -> bool) -> Vec<Evolution> {
    let may_count = |phi: Node| (g.mode(phi).is_int() || g.mode(phi).is_pointer()) && wanted(g, phi);
    let has_wanted = |header: Node| g.phis(header).take(MOST_PHIS).any(may_count);
    // After the second return of `setjmp`, a counter is not what the graph says.
    if !g.loop_headers().any(has_wanted) || g.view().calls_returns_twice() {
        return Vec::new();
    }
    let loops = g.loops();
    let chosen = loops.all().iter().rev().filter(|around| has_wanted(around.header));
    let evolutions = chosen.map(|&around| Evolution::of(g, around)).collect();
    g.note_walk(Walk::Blocks);
    evolutions
}

/// Could this Phi be a counter, going by the ops of its operands?
pub fn is_stepped(g: &Graph, phi: Node) -> bool {
    g.inputs(phi)
        .iter()
        .any(|&input| is_arithmetic(g, input) || g.is(input, OpFlags::MOVES_POINTER) || g.op(input) == Op::Conv)
}

/// A block before the loop in which all that is computed before the loop can be used.
///
/// There is none if a Call ends that block, since its results come too late.
pub fn block_before(g: &Graph, evolution: &Evolution) -> Option<Node> {
    let block = g.block(evolution.entry());
    g.terminator(block).filter(|&last| g.is_plain_edge(last)).map(|_| block)
}

/// A Phi, and the nodes that are computed from it by sums, products, shifts to the left and changes of width.
pub fn followers(g: &Graph, phi: Node) -> SmallVec<[Node; 16]> {
    let mut found: SmallVec<[Node; 16]> = smallvec![phi];
    let mut next = 0;
    while let Some(&n) = found.get(next) {
        for user in g.users(n).take(MOST_FOLLOWERS) {
            let keeps_kind = g.mode(user).is_pointer() == g.mode(phi).is_pointer() && !g.mode(user).is_float();
            let follows = is_arithmetic(g, user) || g.op(user) == Op::Conv;
            if follows && keeps_kind && found.len() < MOST_FOLLOWERS && !found.contains(&user) {
                found.push(user);
            }
        }
        next += 1;
    }
    found
}

/// Is `n` a sum, difference, product or shift to the left? The low bits of these need only those of their operands.
pub fn is_arithmetic(g: &Graph, n: Node) -> bool {
    matches!(g.op(n), Op::Add | Op::Sub | Op::Mul | Op::Shl)
}

/// The Phi of the memory in a loop's header, if there is just one.
pub fn memory_phi(g: &Graph, header: Node) -> Option<Node> {
    let mut phis = g.phis(header).filter(|&phi| g.mode(phi) == Mode::M);
    let first = phis.next()?;
    if phis.next().is_none() { Some(first) } else { None }
}
