//! A guess at which loops take too little of a program's time to be worth more code.

use super::select::calls_in;
use crate::analysis::{Evolution, Loop, Loops};
use crate::ir::{Graph, Node, Reason, View};
use crate::pass::heat::{HeatMap, UNLIKELY};

/// A loop of `main` that runs fewer rounds in all is cold, and one of any function that runs more is not.
const MANY_ROUNDS: u64 = 100_000;
/// The most loops of a function with which one is compared.
const MOST_COMPARED: usize = 32;
/// The most loops around one whose counts are looked at.
const MOST_LEVELS: u32 = 4;

/// Fails for a loop that only prepares what others work on, or that is a special case inside another.
pub fn unless_cold(g: View<'_>, loops: &Loops, heat: &HeatMap, around: Loop) -> Result<(), Reason> {
    let is_main = g.name().as_bytes() == b"main";
    match total_rounds(&g, loops, around) {
        Some(rounds) if rounds >= MANY_ROUNDS => return Ok(()),
        Some(rounds) if is_main => return Err(Reason::new("runs-seldom").measured(rounds, "rounds", MANY_ROUNDS)),
        _ => {}
    }
    if let Some(outer) = around.parent {
        return unless_seldom_reached(heat, around, outer);
    }
    let does_more = |other: &&Loop| other.parent.is_some() || is_main && calls_in(&g, loops, **other).next().is_some();
    match loops.all().iter().take(MOST_COMPARED).find(does_more) {
        Some(other) => Err(Reason::new("beside-hotter-loop").because_of(other.header)),
        None => Ok(()),
    }
}

/// Fails if few rounds of the loop with the header `outer` get to the one inside it.
fn unless_seldom_reached(heat: &HeatMap, inner: Loop, outer: Node) -> Result<(), Reason> {
    let is_seldom = heat.at(inner.header).likelihood <= UNLIKELY * heat.at(outer).likelihood;
    if is_seldom { Err(Reason::new("seldom-reached").because_of(outer)) } else { Ok(()) }
}

/// The most rounds that a loop runs in one call of its function, if constants decide that.
fn total_rounds(g: &Graph, loops: &Loops, innermost: Loop) -> Option<u64> {
    if innermost.depth > MOST_LEVELS {
        return None;
    }
    let mut total = 1u64;
    let mut next = Some(innermost);
    while let Some(around) = next {
        let exits = Evolution::of(g, around).counted_exits(g);
        let repeats = exits.iter().filter_map(|exit| exit.repeats.constant()).min()?;
        total = total.saturating_mul(repeats.saturating_add(1));
        next = around.parent.and_then(|header| loops.of(header));
    }
    Some(total)
}
