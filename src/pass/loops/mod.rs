//! Passes that change the shape of loops.
//!
//! They decide what is worth doing, and [`LoopTools`](crate::transform::LoopTools) does it. Each asks for the loops of a
//! function once, and then works on one [`LoopBody`](crate::transform::LoopBody) after another.

mod cold;
mod empty;
mod forecast;
mod main_loop;
mod peel;
mod periodic;
mod rotate;
mod select;
mod size;
mod unroll_fully;
mod unroll_partly;
mod unswitch;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![rotate::pass(), empty::pass(), unroll_fully::pass(), unswitch::pass(), peel::pass(), unroll_partly::pass()]
}
