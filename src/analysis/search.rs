//! A depth-first search over numbered vertices.

/// The orders in which a search has entered and left the vertices that it reached.
#[derive(Debug, Default)]
pub(crate) struct Search {
    pub entered: Vec<Entered>,
    pub left: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entered {
    pub vertex: u32,
    /// The place in [`Search::entered`] of the vertex from which this one was reached.
    pub parent: u32,
}

/// A vertex that has been entered and not yet left.
struct Open<N> {
    vertex: u32,
    /// Its place in [`Search::entered`].
    place: u32,
    /// The neighbours that are still to be tried.
    untried: N,
}

impl Search {
    /// Searches from `root` through vertices with numbers below `bound`.
    pub fn from<N: Iterator<Item = u32>>(root: u32, bound: usize, neighbours: impl Fn(u32) -> N) -> Search {
        let mut search = Search { entered: Vec::with_capacity(bound), left: Vec::with_capacity(bound) };
        let mut is_seen = vec![false; bound];
        let mut stack = Vec::with_capacity(bound);
        is_seen[root as usize] = true;
        search.entered.push(Entered { vertex: root, parent: 0 });
        let mut top = Open { vertex: root, place: 0, untried: neighbours(root) };
        loop {
            if let Some(next) = top.untried.find(|&next| !is_seen[next as usize]) {
                is_seen[next as usize] = true;
                let place = search.entered.len() as u32;
                search.entered.push(Entered { vertex: next, parent: top.place });
                stack.push(std::mem::replace(&mut top, Open { vertex: next, place, untried: neighbours(next) }));
            } else {
                search.left.push(top.vertex);
                let Some(below) = stack.pop() else { return search };
                top = below;
            }
        }
    }

    /// Gives each vertex the number that `new_numbers` has for it.
    pub fn renumber(&mut self, new_numbers: &[u32]) {
        for entered in &mut self.entered {
            entered.vertex = new_numbers[entered.vertex as usize];
        }
        for vertex in &mut self.left {
            *vertex = new_numbers[*vertex as usize];
        }
    }
}
