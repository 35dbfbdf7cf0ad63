//! Dataflow analysis: what is known about a function before it runs.
//!
//! An analysis of values is a [`Domain`], such as [`KnownBits`] or [`ValueRange`]. One that has a state for each block
//! is a [`BlockAnalysis`]. [`Solve`] runs both kinds, and a [`FactSource`] shows facts in dumps. An
//! [`Oracle`] answers questions about single values without solving the whole function.
//!
//! ```
//! use irscope::analysis::dataflow::{Solve, ValueRange};
//! use irscope::prelude::*;
//!
//! let text = "define i32 @f(i32 %x) { %r = urem i32 %x, 10  %s = add i32 %r, 1  ret i32 %s }";
//! let program = Format::Llvm.read("f.ll", text, ())?;
//! let g = program.function("f")?;
//! let sum = g.nodes_of(Op::Add)[0];
//! assert_eq!(g.solve::<ValueRange>().of(sum), Some(ValueRange::between(1.into(), 10.into())));
//! # Ok::<(), irscope::Error>(())
//! ```

mod blocks;
mod conditions;
mod domain;
mod estimate;
mod facts;
mod folding;
mod guards;
mod known_bits;
mod nulls;
mod oracle;
mod order;
mod plan;
mod ranges;
mod source;
mod sparse;
mod worklist;

pub use blocks::{BlockAnalysis, BlockFacts, Direction, Unsettled};
pub use domain::{Domain, generic_transfer};
pub use estimate::{Estimator, known_bits};
pub use facts::Facts;
pub use folding::{fold, has_plain_floats, is_second_result};
pub use guards::Site;
pub use known_bits::KnownBits;
pub use nulls::is_never_null;
pub use oracle::Oracle;
pub use ranges::ValueRange;
pub use source::FactSource;

use crate::ir::Graph;

/// The two solvers, as methods of a [`Graph`]. Each call solves afresh.
pub trait Solve {
    /// Finds a fact for each scalar node.
    ///
    /// It is optimistic about loops, and follows only the ways that a branch can take. Its time is about in proportion
    /// to the function. If the facts do not settle in that time, it gives weaker ones, which are still true.
    fn solve<D: Domain>(&self) -> Facts<D>;

    /// Finds the state at both ends of each block.
    fn solve_blocks<A: BlockAnalysis>(&self, analysis: &A) -> Result<BlockFacts<A::State>, Unsettled>;
}

impl Solve for Graph {
    fn solve<D: Domain>(&self) -> Facts<D> {
        sparse::solve(self)
    }

    fn solve_blocks<A: BlockAnalysis>(&self, analysis: &A) -> Result<BlockFacts<A::State>, Unsettled> {
        blocks::solve(self, analysis)
    }
}
