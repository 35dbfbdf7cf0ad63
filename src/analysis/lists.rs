//! Many short lists in two arrays.

use std::ops::{Index, Range};

/// A list for each number below a bound. All of them take just two allocations.
#[derive(Clone, Debug, Default)]
pub struct Lists<T> {
    /// Where each list begins in `items`; and last, where they all end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups items by their numbers, and keeps their order. `pairs` is gone through twice.
    pub fn group(bound: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Lists<T> {
        // The length of each list goes two places further on, so that the sums put its start one place further on.
        let mut starts = vec![0u32; bound + 2];
        for (list, _) in pairs.clone() {
            starts[list as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }

        let mut items = match pairs.clone().next() {
            Some((_, filler)) => vec![filler; total as usize],
            None => Vec::new(),
        };
        // Filling a list moves its start to its end, which is the start of the next list, now in the right place.
        for (list, item) in pairs {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Lists { starts, items }
    }
}

impl<T> Lists<T> {
    /// No lists yet, and room for so many lists and items.
    pub fn with_capacity(lists: usize, items: usize) -> Lists<T> {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Lists { starts, items: Vec::with_capacity(items) }
    }

    /// Adds a list with the next number.
    #[inline]
    pub fn push(&mut self, list: impl Iterator<Item = T>) {
        if self.starts.is_empty() {
            self.starts.push(0);
        }
        self.items.extend(list);
        self.end_list();
    }

    /// Adds an item to the list that the next call of `end_list` ends.
    #[inline(always)]
    pub(super) fn push_item(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline(always)]
    pub(super) fn end_list(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    /// The items of all lists, one list after the other.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The items of some neighbouring lists, one list after the other.
    #[inline]
    pub fn joined(&self, lists: Range<u32>) -> &[T] {
        let start = self.starts[lists.start as usize] as usize;
        let end = self.starts[lists.end as usize] as usize;
        &self.items[start..end]
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// Is there no list at all?
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        self.joined(list..list + 1)
    }
}
