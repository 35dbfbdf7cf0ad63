//! Parallel work whose results are taken in order.

use std::sync::{Mutex, PoisonError, mpsc};

use crate::{Error, Result};

/// Results that arrive in any order, and leave in the order of their items.
struct InOrder<R, F> {
    waiting: Vec<Option<R>>,
    taken: usize,
    take: F,
    first_error: Option<Error>,
}

impl<R, F: FnMut(R) -> Result<()>> InOrder<R, F> {
    fn take_ready(&mut self, arrivals: &mpsc::Receiver<(usize, R)>) {
        for (index, result) in arrivals.try_iter() {
            self.waiting[index] = Some(result);
        }
        while let Some(result) = self.waiting.get_mut(self.taken).and_then(Option::take) {
            self.taken += 1;
            if let Err(error) = (self.take)(result) {
                self.first_error.get_or_insert(error);
            }
        }
    }
}

/// Applies `work` to the items on the threads of the current rayon pool, and gives the results to `take` in order.
///
/// The calling thread works too, and between two items takes what is ready. So results do not pile up, and taking them
/// overlaps with the work.
///
/// Every item is worked on and taken, whatever fails. The error is the first that `take` returns.
pub(crate) fn map_in_order<T: Send, R: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> R + Sync,
    take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let helpers = rayon::current_num_threads().min(items.len()).saturating_sub(1);
    let mut results = InOrder { waiting: items.iter().map(|_| None).collect(), taken: 0, take, first_error: None };
    let queue = Mutex::new(items.into_iter().enumerate());
    let (sender, arrivals) = mpsc::channel();
    // Says whether there was an item left.
    let work_on_one = || {
        let next = queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let Some((index, item)) = next else { return false };
        sender.send((index, work(item))).is_ok()
    };
    rayon::in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| while work_on_one() {});
        }
        while work_on_one() {
            results.take_ready(&arrivals);
        }
    });
    results.take_ready(&arrivals);
    match results.first_error {
        Some(error) => Err(error),
        None => Ok(()),
    }
}
