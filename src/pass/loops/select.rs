//! Which loops the passes look at.

use std::sync::Arc;

use crate::analysis::{Analyses, Loop, Loops};
use crate::ir::{CallFlags, Edit, Graph, Node, Op, Reason};
use crate::transform::LoopBody;

/// The most blocks of a loop that is changed. It keeps the time for deep nests of loops linear.
const MOST_BLOCKS: usize = 256;

/// The most loops of a function in which loops are copied. It bounds what one pass adds to a function.
const MOST_LOOPS: usize = 1000;

/// The loops of a function. Most functions have none, which is seen without an analysis.
pub fn loops_if_any(g: &Graph) -> Option<Arc<Loops>> {
    g.has_loops().then(|| g.loops())
}

/// Like [`loops_if_any`], for a pass that copies whole loops.
pub fn loops_to_copy(g: &mut Edit<'_>) -> Option<Arc<Loops>> {
    let loops = loops_if_any(g)?;
    let count = loops.all().len();
    if count > MOST_LOOPS {
        g.decline(g.start(), Reason::new("too-many-loops").measured(count, "loops", MOST_LOOPS));
        return None;
    }
    Some(loops)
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
