//! Parallel work whose results are taken in order.

use std::sync::{Mutex, PoisonError, mpsc};

use crate::Result;

/// Applies `work` to the items on the threads of the current rayon pool, and gives the results to `take` in order.
///
/// The calling thread works too, and between two items takes what is ready. So results do not pile up, and taking them
/// overlaps with the work.
///
/// Every item is worked on and taken, whatever fails. The error is the first that `take` returns.
pub(crate) fn map_in_order<T: Send, R: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let mut error = None;
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let (queue, (sender, receiver)) = (Mutex::new(items.into_iter().enumerate()), mpsc::channel());
    let work_on_one = || {
        let next = queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        next.is_some_and(|(index, item)| sender.send((index, work(item))).is_ok())
    };
    let (helpers, mut taken) = (rayon::current_num_threads().min(results.len()).saturating_sub(1), 0);
    let mut take_ready = || {
        receiver.try_iter().for_each(|(index, result)| results[index] = Some(result));
        while let Some(result) = results.get_mut(taken).and_then(Option::take) {
            error = error.take().or(take(result).err());
            taken += 1;
        }
    };
    rayon::in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| while work_on_one() {}));
        while work_on_one() {
            take_ready();
        }
    });
    take_ready();
    error.map_or(Ok(()), Err)
}
