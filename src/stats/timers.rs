//! Where the time went: a tree of phases.
//!
//! Time is charged to the innermost open phase. On several threads the times of all of them add up, so that a phase is
//! never shorter than its parts, and waiting for them is not counted.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::counts::{add, combined, place_among};
use super::{Counts, FunctionFilter};
use crate::ir::{Entity, Fork, Hooks, Map, Name, Phase};

combined! {
    /// The time of a phase, in all its runs inside the same other phases.
    Timer named {
        /// How often it ran.
        runs: i64,
        /// Its nanoseconds with those of its parts.
        total_ns: i64,
        /// Its nanoseconds without them.
        self_ns: i64,
        /// The phases inside it.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        parts: Vec<Timer>,
    }
}

/// The time spent on one function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FunctionTime {
    /// The linker's name.
    pub name: String,
    /// Its nanoseconds in all phases.
    pub total_ns: i64,
    /// Its own tree of phases, if it was in [focus](Timers::focus).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tree: Vec<Timer>,
}

/// All times of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TimerReport {
    /// The outermost phases.
    pub tree: Vec<Timer>,
    /// The functions.
    pub functions: Vec<FunctionTime>,
}

impl TimerReport {
    /// The nanoseconds of each phase without its parts, wherever in the tree it ran.
    pub fn flat(&self) -> Counts {
        let (mut flat, mut pending) = (Counts::default(), self.tree.iter().collect::<Vec<_>>());
        while let Some(timer) = pending.pop() {
            flat.add(timer.name.clone(), timer.self_ns);
            pending.extend(&timer.parts);
        }
        flat
    }

    /// The nanoseconds of all phases.
    pub fn total_ns(&self) -> i64 {
        self.flat().total()
    }
}

#[derive(Clone, Default)]
struct Branch {
    name: &'static str,
    parts: Vec<usize>,
    /// Runs and nanoseconds.
    spent: [i64; 2],
}

struct Function {
    entity: Entity,
    name: Name,
    total_ns: i64,
    /// By branch, if it is in focus.
    spent: Option<Vec<[i64; 2]>>,
}

/// Times every phase. [`Stats`](super::Stats) has one of these.
pub struct Timers {
    /// The root comes first, and each branch before its parts.
    branches: Vec<Branch>,
    open: Vec<usize>,
    last: Instant,
    functions: Vec<Function>,
    /// The place in `functions` of each.
    places: Map<Entity, usize>,
    /// The place of the function of the open phases, and how many were open before its first.
    current: Option<(usize, usize)>,
    /// What `current` was, if the last phase that ended was the outermost of its function.
    previous: Option<(usize, usize)>,
    focus: Option<FunctionFilter>,
}

impl Default for Timers {
    fn default() -> Timers {
        Timers {
            branches: vec![Branch::default()],
            open: vec![0],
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

    #[inline]
    fn part(&mut self, parent: usize, name: &'static str) -> usize {
        let parts = &self.branches[parent].parts;
        if let Some(at) = place_among(parts.iter().map(|&part| self.branches[part].name), name) {
            return parts[at];
        }
        let part = self.branches.len();
        self.branches[parent].parts.push(part);
        self.branches.push(Branch { name, ..Branch::default() });
        part
    }

    #[inline]
    fn innermost(&self) -> usize {
        self.open.last().copied().unwrap_or(0)
    }

    /// Charges the time since the last event, and some runs, to the innermost phase.
    #[inline]
    fn charge(&mut self, runs: i64) {
        let (now, branch) = (Instant::now(), self.innermost());
        let amount = [runs, now.duration_since(std::mem::replace(&mut self.last, now)).as_nanos() as i64];
        add(&mut self.branches[branch].spent, amount);
        if let Some(function) = self.current.map(|current| &mut self.functions[current.0]) {
            function.total_ns += amount[1];
            function.spent.iter_mut().for_each(|spent| add(at(spent, branch), amount));
        }
    }

    #[inline]
    fn place_of<'n>(&mut self, entity: Entity, name: impl FnOnce() -> &'n Name) -> usize {
        *self.places.entry(entity).or_insert_with(|| {
            let name = name();
            let is_chosen = self.focus.as_ref().is_some_and(|chosen| chosen(name));
            self.functions.push(Function { entity, name: name.clone(), total_ns: 0, spent: is_chosen.then(Vec::new) });
            self.functions.len() - 1
        })
    }

    pub(super) fn forked(&self) -> Timers {
        let mut fork = Timers { focus: self.focus.clone(), ..Timers::default() };
        for pair in self.open.windows(2).filter(|pair| pair[0] != pair[1]) {
            let part = fork.part(fork.innermost(), self.branches[pair[1]].name);
            fork.open.push(part);
        }
        fork
    }

    pub(super) fn absorb(&mut self, other: Timers) {
        let mut places = vec![0; other.branches.len()];
        for (index, branch) in other.branches.iter().enumerate() {
            add(&mut self.branches[places[index]].spent, branch.spent);
            branch.parts.iter().for_each(|&part| places[part] = self.part(places[index], other.branches[part].name));
        }
        for function in other.functions {
            let place = self.place_of(function.entity, || &function.name);
            let ours = &mut self.functions[place];
            ours.total_ns += function.total_ns;
            for (&place, amount) in places.iter().zip(function.spent.into_iter().flatten()) {
                add(at(ours.spent.get_or_insert_default(), place), amount);
            }
        }
        self.last = Instant::now();
    }

    fn tree(&self, parent: usize, spent: &dyn Fn(usize) -> [i64; 2]) -> Vec<Timer> {
        let timer = |&branch: &usize| {
            let (parts, [runs, self_ns]) = (self.tree(branch, spent), spent(branch));
            let total_ns = self_ns + parts.iter().map(|part| part.total_ns).sum::<i64>();
            Timer { name: self.branches[branch].name.into(), runs, total_ns, self_ns, parts }
        };
        self.branches[parent].parts.iter().map(timer).filter(|timer| timer.runs > 0 || timer.total_ns > 0).collect()
    }

    /// The times so far.
    pub fn report(&self) -> TimerReport {
        let mut functions: Vec<_> = self.functions.iter().collect();
        functions.sort_unstable_by_key(|function| function.entity);
        let describe = |function: &Function| {
            let tree = function
                .spent
                .as_ref()
                .map(|spent| self.tree(0, &|branch| spent.get(branch).copied().unwrap_or_default()));
            FunctionTime {
                name: function.name.to_string(),
                total_ns: function.total_ns,
                tree: tree.unwrap_or_default(),
            }
        };
        TimerReport {
            tree: self.tree(0, &|branch| self.branches[branch].spent),
            functions: functions.into_iter().map(describe).collect(),
        }
    }
}

fn at(spent: &mut Vec<[i64; 2]>, branch: usize) -> &mut [i64; 2] {
    spent.resize(spent.len().max(branch + 1), [0; 2]);
    &mut spent[branch]
}

impl Hooks for Timers {
    fn phase_begun(&mut self, phase: Phase<'_>) {
        match phase.graph.filter(|_| self.current.is_none()) {
            // Reading the clock takes longer than what lies between two passes.
            Some(_) if phase.follows && self.previous.is_some() => self.current = self.previous,
            // Between two functions a fork may have been waiting for a thread.
            Some(g) => {
                self.current = Some((self.place_of(g.entity(), || g.name()), self.open.len()));
                self.last = Instant::now();
            }
            None => self.charge(0),
        }
        // A pass over the program and its runs on functions are one phase.
        let parent = self.innermost();
        let branch = if self.branches[parent].name == phase.name { parent } else { self.part(parent, phase.name) };
        self.open.push(branch);
    }

    fn phase_ended(&mut self, _: Phase<'_>) {
        self.charge(1);
        self.open.pop();
        self.previous = self.current.take_if(|current| current.1 == self.open.len());
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(self.forked()))
    }

    fn merge(&mut self, fork: Fork) {
        self.absorb(fork.into_inner());
    }
}
