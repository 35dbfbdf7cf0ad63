//! Many short lists in two arrays.

use std::ops::Index;

/// A list for each number below a bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups items by their numbers, keeping their order. `pairs` is gone through twice.
    pub fn group(bound: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Lists<T> {
        let mut starts = vec![0u32; bound + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        starts.iter_mut().fold(0, |before, count| (*count += before, *count).1);
        let mut items = pairs.clone().next().map_or(Vec::new(), |first| vec![first.1; starts[bound + 1] as usize]);
        // Filling a list moves its start, kept one place further on, to that of the next.
        pairs.for_each(|(list, item)| {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Lists { starts, items }
    }

    /// The items of all lists, one list after the other.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

/// A depth-first search over numbered vertices.
#[derive(Debug)]
pub(crate) struct Search {
    /// The vertices in the order in which they were entered, each with its parent's place in this list.
    pub entered: Vec<(u32, u32)>,
    /// The vertices in the order in which they were left.
    pub left: Vec<u32>,
}

impl Search {
    /// Searches from `root`; `nth(v, k)` is neighbour `k` of `v`.
    pub fn from(root: u32, vertices: usize, nth: impl Fn(u32, usize) -> Option<u32>) -> Search {
        let mut search = Search { entered: Vec::with_capacity(vertices), left: Vec::with_capacity(vertices) };
        let mut seen = vec![false; vertices];
        let mut stack = Vec::with_capacity(vertices);
        stack.push((root, 0, 0));
        seen[root as usize] = true;
        search.entered.push((root, 0));
        while let Some((vertex, place, tried)) = stack.last_mut() {
            *tried += 1;
            match nth(*vertex, *tried - 1) {
                Some(next) if std::mem::replace(&mut seen[next as usize], true) => {}
                Some(next) => {
                    search.entered.push((next, *place));
                    stack.push((next, search.entered.len() as u32 - 1, 0));
                }
                None => search.left.extend(stack.pop().map(|done| done.0)),
            }
        }
        search
    }
}
