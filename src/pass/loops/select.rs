//! Which loops the passes look at.

use std::sync::Arc;

use crate::analysis::{Analyses, Loop, Loops};
use crate::ir::{CallFlags, Graph, Node, Op, Reason};
use crate::transform::LoopBody;

/// The most blocks of a loop that is changed. It keeps the time for deep nests of loops linear.
const MOST_BLOCKS: usize = 256;

/// The loops of a function. Most functions have none, which is seen without an analysis.
pub fn loops_if_any(g: &Graph) -> Option<Arc<Loops>> {
    g.loop_headers().next().map(|_| g.loops())
}

/// The body of a loop that is not too large to look at.
pub fn body_of(loops: &Loops, around: Loop) -> Result<LoopBody, Reason> {
    let blocks = loops.blocks(around).len();
    if blocks > MOST_BLOCKS {
        return Err(Reason::new("too-many-blocks").measured(blocks, "blocks", MOST_BLOCKS));
    }
    Ok(LoopBody::of(loops, around))
}

/// Fails with an obstacle that the toolkit has found.
pub fn unless(obstacle: Option<&'static str>) -> Result<(), Reason> {
    obstacle.map_or(Ok(()), |name| Err(name.into()))
}

/// Fails if the function is to be small rather than fast.
pub fn unless_optimised_for_size(g: &Graph) -> Result<(), Reason> {
    if g.signature().flags.contains(CallFlags::OPT_SIZE) { Err("optimised-for-size".into()) } else { Ok(()) }
}

/// Fails for a loop that calls a function. The call takes so long that a test less is hardly a gain.
pub fn unless_calling(g: &Graph, loops: &Loops, around: Loop) -> Result<(), Reason> {
    match calls_in(g, loops, around).next() {
        Some(call) => Err(Reason::new("has-call").because_of(call)),
        None => Ok(()),
    }
}

/// The Calls in a loop.
pub fn calls_in<'a>(g: &'a Graph, loops: &'a Loops, around: Loop) -> impl Iterator<Item = Node> + 'a {
    let blocks = loops.blocks(around).iter().take(MOST_BLOCKS);
    blocks.flat_map(|&block| g.members(block)).filter(|&n| g.op(n) == Op::Call)
}
