//! Where the time went: a tree of phases.
//!
//! Time is charged to the innermost open phase. On several threads the times of all of them add up, so that a phase is
//! never shorter than its parts, and waiting for them is not counted.

use std::ops::AddAssign;
use std::time::Instant;

use super::names::{Address, FunctionFilter, place_among};
use super::report::{FunctionTime, Timer, TimerReport};
use crate::ir::{Cause, Entity, Fork, Global, Hooks, Map, Name, Phase, Program};

/// The place of the branch that holds the outermost phases.
const ROOT: usize = 0;

#[derive(Clone, Copy, Default)]
struct Spent {
    runs: i64,
    nanoseconds: i64,
}

impl AddAssign for Spent {
    fn add_assign(&mut self, other: Spent) {
        self.runs += other.runs;
        self.nanoseconds += other.nanoseconds;
    }
}

/// A phase inside certain others.
#[derive(Clone, Default)]
struct Branch {
    name: &'static str,
    parts: Vec<usize>,
    /// The parts by their names, as far as those were asked for.
    known_parts: Map<Address, usize>,
    spent: Spent,
}

struct Function {
    entity: Entity,
    name: Name,
    total_ns: i64,
    /// What each branch spent on it, if it is in focus.
    by_branch: Option<Map<usize, Spent>>,
}

/// The function that the open phases work on.
#[derive(Clone, Copy)]
struct Current {
    /// Its place in [`Timers::functions`].
    place: usize,
    /// How many phases were open before its first.
    depth: usize,
}

/// Times every phase. [`Stats`](super::Stats) has one of these.
pub struct Timers {
    /// The root comes first, and each branch before its parts.
    branches: Vec<Branch>,
    open: Vec<usize>,
    /// Up to here the time has been charged.
    last: Instant,
    functions: Vec<Function>,
    /// The place in `functions` of each.
    places: Map<Entity, usize>,
    current: Option<Current>,
    /// What `current` was, if the last phase that ended was the outermost of its function.
    previous: Option<Current>,
    focus: Option<FunctionFilter>,
}

impl Default for Timers {
    fn default() -> Timers {
        Timers {
            branches: vec![Branch::default()],
            open: vec![ROOT],
            last: Instant::now(),
            functions: Vec::new(),
            places: Map::default(),
            current: None,
            previous: None,
            focus: None,
        }
    }
}

impl Timers {
    /// Also keeps a tree for each of the chosen functions.
    pub fn focus(self, chosen: FunctionFilter) -> Timers {
        Timers { focus: Some(chosen), ..self }
    }

    /// The times so far.
    pub fn report(&self) -> TimerReport {
        let mut functions: Vec<&Function> = self.functions.iter().collect();
        functions.sort_unstable_by_key(|function| function.entity);
        TimerReport {
            tree: self.tree(ROOT, &|branch| self.branches[branch].spent),
            functions: functions.into_iter().map(|function| self.describe(function)).collect(),
        }
    }

    fn describe(&self, function: &Function) -> FunctionTime {
        let tree = match &function.by_branch {
            Some(spent) => self.tree(ROOT, &|branch| spent.get(&branch).copied().unwrap_or_default()),
            None => Vec::new(),
        };
        FunctionTime { name: function.name.to_string(), file: String::new(), total_ns: function.total_ns, tree }
    }

    /// The parts of a branch that ran. The depth is that of the phases in the passes' code.
    fn tree(&self, parent: usize, spent_by: &dyn Fn(usize) -> Spent) -> Vec<Timer> {
        let mut timers = Vec::new();
        for &branch in &self.branches[parent].parts {
            let parts = self.tree(branch, spent_by);
            let Spent { runs, nanoseconds: self_ns } = spent_by(branch);
            let total_ns = self_ns + parts.iter().map(|part| part.total_ns).sum::<i64>();
            if runs > 0 || total_ns > 0 {
                timers.push(Timer { name: self.branches[branch].name.into(), runs, total_ns, self_ns, parts });
            }
        }
        timers
    }

    /// The part of this name of a branch, which is added if it is new.
    fn part(&mut self, parent: usize, name: &'static str) -> usize {
        if let Some(&part) = self.branches[parent].known_parts.get(&Address::of(name)) {
            return part;
        }
        let part = self.find_or_add_part(parent, name);
        self.branches[parent].known_parts.insert(Address::of(name), part);
        part
    }

    #[cold]
    fn find_or_add_part(&mut self, parent: usize, name: &'static str) -> usize {
        let parts = &self.branches[parent].parts;
        if let Some(place) = place_among(parts.iter().map(|&part| self.branches[part].name), name) {
            return parts[place];
        }
        let part = self.branches.len();
        self.branches[parent].parts.push(part);
        self.branches.push(Branch { name, ..Branch::default() });
        part
    }

    fn innermost(&self) -> usize {
        self.open.last().copied().unwrap_or(ROOT)
    }

    /// Charges the time since the last event, and some runs, to the innermost phase.
    fn charge(&mut self, runs: i64) {
        let now = Instant::now();
        let spent = Spent { runs, nanoseconds: now.duration_since(self.last).as_nanos() as i64 };
        self.last = now;
        let branch = self.innermost();
        self.branches[branch].spent += spent;
        if let Some(current) = self.current {
            let function = &mut self.functions[current.place];
            function.total_ns += spent.nanoseconds;
            if let Some(by_branch) = &mut function.by_branch {
                *by_branch.entry(branch).or_default() += spent;
            }
        }
    }

    /// The place of a function in `functions`. Its name is looked up only if it is new.
    fn place_of<'n>(&mut self, entity: Entity, name: impl FnOnce() -> &'n Name) -> usize {
        if let Some(&place) = self.places.get(&entity) {
            return place;
        }
        let name = name().clone();
        let is_in_focus = self.focus.as_ref().is_some_and(|chosen| chosen(&name));
        self.places.insert(entity, self.functions.len());
        self.functions.push(Function { entity, name, total_ns: 0, by_branch: is_in_focus.then(Map::default) });
        self.functions.len() - 1
    }

    /// Timers without any time, inside the same open phases.
    pub(super) fn forked(&self) -> Timers {
        let mut fork = Timers { focus: self.focus.clone(), ..Timers::default() };
        let mut path = self.open.clone();
        path.dedup();
        for &branch in &path[1..] {
            let part = fork.part(fork.innermost(), self.branches[branch].name);
            fork.open.push(part);
        }
        fork
    }

    pub(super) fn absorb(&mut self, other: Timers) {
        // For each branch of the other, our own. A parent comes first, so its place is known when its parts need it.
        let mut ours = vec![ROOT; other.branches.len()];
        for (index, branch) in other.branches.iter().enumerate() {
            self.branches[ours[index]].spent += branch.spent;
            for &part in &branch.parts {
                ours[part] = self.part(ours[index], other.branches[part].name);
            }
        }
        for theirs in other.functions {
            let place = self.place_of(theirs.entity, || &theirs.name);
            let function = &mut self.functions[place];
            function.total_ns += theirs.total_ns;
            for (branch, spent) in theirs.by_branch.unwrap_or_default() {
                *function.by_branch.get_or_insert_default().entry(ours[branch]).or_default() += spent;
            }
        }
        self.last = Instant::now();
    }
}

impl Hooks for Timers {
    fn entity_changed(&mut self, program: &Program, entity: Entity, _: &Global, _: Cause) {
        if let Some(&place) = self.places.get(&entity) {
            self.functions[place].name = program[entity].name.clone();
        }
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        if let Some(g) = phase.graph
            && self.current.is_none()
        {
            if phase.follows && self.previous.is_some() {
                // Reading the clock takes longer than what lies between two passes.
                self.current = self.previous;
            } else {
                let place = self.place_of(g.entity(), || g.name());
                self.current = Some(Current { place, depth: self.open.len() });
                // Between two functions a fork may have been waiting for a thread.
                self.last = Instant::now();
            }
        } else {
            self.charge(0);
        }
        // A pass over the program and its runs on functions are one phase.
        let parent = self.innermost();
        let branch = if self.branches[parent].name == phase.name { parent } else { self.part(parent, phase.name) };
        self.open.push(branch);
    }

    fn phase_ended(&mut self, _: Phase<'_>) {
        self.charge(1);
        self.open.pop();
        self.previous = self.current.take_if(|current| current.depth == self.open.len());
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(self.forked()))
    }

    fn merge(&mut self, fork: Fork) {
        self.absorb(fork.into_inner());
    }
}
