//! Writing a body that is carried whole. The reader's `whole` says how its graph holds the text.

use super::drafts::{Filling, Location};
use super::module::{function_head, open_body};
use super::operands::fill;
use super::printer::{Printer, put};
use crate::format::llvm::holes::{HOLE, NAME_SEPARATOR};
use crate::ir::{Node, View, ops};

pub(super) fn write(p: &mut Printer<'_>, g: View<'_>) {
    let stretches = stretches(g);
    for (index, &n) in stretches.iter().enumerate() {
        let ops::Opaque { operands, opaque } = g.unpack(n);
        let mut text = &g.context()[opaque.text];
        // The first operand is memory.
        let mut addresses = &operands[1..];
        if index == 0 {
            (text, addresses) = head(p, g, text, addresses);
        }
        fill(p, &g, text, addresses, None);
        // Each stretch but the last ends where the input had a position.
        if p.has_lines && index + 1 < stretches.len() {
            p.leave_gap(Filling::Location(Location { position: g.position(n), is_needed: true }));
        }
    }
    put!(p, "\n");
}

/// The nodes that hold the text, in order.
fn stretches(g: View<'_>) -> Vec<Node> {
    let before = |&n: &Node| Some(g.producer(g.memory_input(n)?));
    let exit = g.inputs(g.end_block()).first().copied();
    let chain = std::iter::successors(exit, before).skip(1);
    let mut stretches: Vec<Node> = chain.take_while(|&n| g.parts::<ops::Opaque<'_>>(n).is_some()).collect();
    stretches.reverse();
    stretches
}

/// Writes the head from the first two lines of the text, and gives the rest of the text and of the operands.
fn head<'a>(p: &mut Printer<'_>, g: View<'_>, text: &'a [u8], operands: &'a [Node]) -> (&'a [u8], &'a [Node]) {
    let mut parts = text.splitn(3, |&byte| byte == b'\n');
    let names: Vec<&[u8]> = parts.next().unwrap_or_default().split(|&byte| byte == NAME_SEPARATOR).collect();
    let personality = parts.next().unwrap_or_default();
    let addresses = operands.get(g.signature().params.len()..).unwrap_or_default();

    put!(p, "\ndefine");
    function_head(p, g.entity(), g.signature(), |p, index| put!(p, " ", names.get(index).copied().unwrap_or_default()));
    fill(p, &g, personality, addresses, None);
    open_body(p, g.entity());
    let used = personality.iter().filter(|&&byte| byte == HOLE).count();
    (parts.next().unwrap_or_default(), addresses.get(used..).unwrap_or_default())
}
