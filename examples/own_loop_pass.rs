//! A loop transformation says what it wants, and the toolkit repairs Phis, memory and keep-alives.
//!
//! It runs on the file that its argument names: `cargo run --example own_loop_pass -- program.ll`.

use irscope::prelude::*;
use irscope::random::check_pass;

/// The most nodes of a loop that is worth a second copy.
const LARGEST: usize = 60;

/// Runs the first round of each small innermost loop on its own.
fn peel(g: &mut Edit) {
    let loops = g.loops();
    for around in loops.innermost() {
        // With its body at hand, no loop needs another analysis.
        let body = LoopBody::of(&loops, around);
        if g.size_of(&body) > LARGEST {
            g.decline(around.header, "too-large");
        } else if let Some(reason) = g.obstacle_to_copy(&body) {
            g.decline(around.header, reason);
        } else {
            g.rewrite("peel", around.header, |g| {
                let first = g.copy_region(&body);
                g.enter_through(&first, &around);
            });
        }
    }
}

fn main() -> irscope::Result<()> {
    check_pass(pass!(peel));

    let path = std::env::args().nth(1).unwrap_or_else(|| "examples/sample.ll".to_owned());
    let mut stats = Stats::default();
    let mut program = load(&path, &mut stats)?;
    let pipeline = Pipeline::standard().after("unused-functions", pass!(peel))?;
    pipeline.verifying(true).run(&mut program, &mut stats)?;

    println!("peeled {} loops of {path}", stats.report(&program).rules()["peel"]);
    Ok(())
}
