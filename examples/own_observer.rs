//! An observer names only the events that it wants.

use std::collections::BTreeMap;

use irscope::prelude::*;

/// Which passes and rules turn computations into constants?
#[derive(Default)]
struct Folds(BTreeMap<Cause, u64>);

impl Hooks for Folds {
    fn node_replaced(&mut self, g: View, _old: Node, new: Node, cause: Cause) {
        if g.is_const(new) {
            *self.0.entry(cause).or_default() += 1;
        }
    }

    // Without these two the run is serial.
    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Folds::default()))
    }

    fn merge(&mut self, fork: Fork) {
        fork.into_inner::<Folds>().0.into_iter().for_each(|(cause, count)| *self.0.entry(cause).or_default() += count);
    }
}

fn main() -> irscope::Result<()> {
    let (mut folds, mut stats) = (Folds::default(), Stats::default());
    let mut program = load("examples/sample.ll", &mut stats)?;
    Pipeline::standard().run(&mut program, (&mut folds, &mut stats))?;

    assert!(!folds.0.is_empty());
    folds.0.iter().for_each(|(cause, count)| println!("{count:3} {cause}"));
    Ok(())
}
