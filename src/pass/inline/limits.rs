//! The limits of growth, beyond which inlining is an error.
//!
//! The default budgets stay far below them. But `always_inline` knows no budget, and a tree of such calls doubles the
//! code at each level.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::functions::Functions;
use crate::ir::{Graph, Program};
use crate::{Error, Result};

/// The most nodes that inlining adds to one function.
const MOST_GROWTH: usize = Graph::NODE_LIMIT / 8;

/// To the whole program, `always_inline` may add [`MOST_GROWTH`] and so many nodes for each that it had.
const DEMANDED_PER_NODE: usize = 32;

/// Whether the limits were passed does not depend on the order in which threads come here, since the sums only grow.
pub(super) struct Limits {
    most_demanded: usize,
    demanded: AtomicUsize,
    is_passed: AtomicBool,
}

impl Limits {
    pub fn of(program: &Program) -> Limits {
        let size: usize = program.graphs().map(|g| g.node_count()).sum();
        let most_demanded = MOST_GROWTH.saturating_add(size.saturating_mul(DEMANDED_PER_NODE));
        Limits { most_demanded, demanded: AtomicUsize::new(0), is_passed: AtomicBool::new(false) }
    }

    /// Takes a callee of `size` nodes into a caller that has grown by `growth`, and says whether the limits allow that.
    pub fn admit(&self, size: usize, growth: usize, is_demanded: bool) -> bool {
        let fits_program =
            !is_demanded || self.demanded.fetch_add(size, Ordering::Relaxed) + size <= self.most_demanded;
        let fits = fits_program && growth + size <= MOST_GROWTH;
        if !fits {
            self.is_passed.store(true, Ordering::Relaxed);
        }
        fits
    }

    /// Fails if a callee was not admitted.
    pub fn check(&self, program: &Program, functions: &Functions) -> Result<()> {
        if !self.is_passed.load(Ordering::Relaxed) {
            return Ok(());
        }
        let mut message = format!(
            "inlining exceeds its limit: it may add {MOST_GROWTH} nodes to one function, and through `always_inline` \
             {} nodes to this program",
            self.most_demanded
        );
        let done = program.graphs().filter(|g| functions[g.entity()].is_done);
        if let Some(largest) = done.max_by_key(|g| g.node_count()) {
            message += &format!("; the largest function so far is `{}`, with {}", largest.name(), largest.node_count());
        }
        Err(Error::Limit(message))
    }
}
