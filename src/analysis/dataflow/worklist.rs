//! The order in which both solvers work.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A set of numbered tasks, which are handed out in rounds, each in ascending order.
///
/// A task that comes up behind the current one waits for the next round. So a loop's header sees all its back edges
/// at once, however many it has.
pub(super) struct Worklist {
    this_round: BinaryHeap<Reverse<usize>>,
    next_round: BinaryHeap<Reverse<usize>>,
    is_listed: Vec<bool>,
    /// The tasks below this have had their turn in this round.
    passed: usize,
}

impl Worklist {
    /// An empty list for the tasks below `count`.
    pub fn new(count: usize) -> Worklist {
        let is_listed = vec![false; count];
        Worklist { this_round: BinaryHeap::new(), next_round: BinaryHeap::new(), is_listed, passed: 0 }
    }

    pub fn push(&mut self, task: usize) {
        if self.is_listed[task] {
            return;
        }
        self.is_listed[task] = true;
        if task < self.passed {
            self.next_round.push(Reverse(task));
        } else {
            self.this_round.push(Reverse(task));
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        if self.this_round.is_empty() {
            std::mem::swap(&mut self.this_round, &mut self.next_round);
        }
        let Reverse(task) = self.this_round.pop()?;
        self.is_listed[task] = false;
        self.passed = task + 1;
        Some(task)
    }
}
