//! An observer names only the events that it wants.

use std::collections::BTreeMap;

use irscope::prelude::*;

/// Which passes and rules turn computations into constants?
#[derive(Default)]
struct Folds {
    by_cause: BTreeMap<Cause, u64>,
}

impl Hooks for Folds {
    fn node_replaced(&mut self, g: View, _old: Node, new: Node, cause: Cause) {
        if g.is_const(new) {
            *self.by_cause.entry(cause).or_default() += 1;
        }
    }

    // Without these two the run is serial.
    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Folds::default()))
    }

    fn merge(&mut self, fork: Fork) {
        let other: Folds = fork.into_inner();
        for (cause, count) in other.by_cause {
            *self.by_cause.entry(cause).or_default() += count;
        }
    }
}

fn main() -> irscope::Result<()> {
    let mut folds = Folds::default();
    let mut stats = Stats::default();
    let mut program = load("examples/sample.ll", &mut stats)?;
    Pipeline::standard().run(&mut program, (&mut folds, &mut stats))?;

    assert!(!folds.by_cause.is_empty());
    for (cause, count) in &folds.by_cause {
        println!("{count:3} {cause}");
    }
    Ok(())
}
