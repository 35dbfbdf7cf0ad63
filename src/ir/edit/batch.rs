//! Opening graphs for editing: one, or many in parallel.

use crate::ir::graph::ANCHORS;
use crate::ir::program::stale;
use crate::ir::{Cause, Edit, Entity, Fork, Graph, Hooks, Program};
use crate::parallel::map_in_order;
use crate::{Error, Result};

/// Neighbouring functions share a fork. Their sizes differ widely, so each thread needs many such runs to even out.
const RUNS_PER_THREAD: usize = 32;

/// A graph on its way through an edit.
struct Job {
    graph: Box<Graph>,
    is_new: bool,
}

impl Job {
    fn run<'a, T>(
        &'a mut self,
        program: &'a Program,
        hooks: &'a mut dyn Hooks,
        work: impl FnOnce(&mut Edit<'a>) -> Result<T>,
    ) -> Result<T> {
        self.graph.prefetch();
        let mut g = Edit::new(&mut self.graph, program, hooks);
        if std::mem::take(&mut self.is_new) {
            g.tell(|hooks, g, _| {
                hooks.graph_created(g);
                (0..ANCHORS.len()).for_each(|index| hooks.node_created(g, g.handle(index), Cause::default()));
            });
        }
        let result = work(&mut g)?;
        g.finish()?;
        g.drop_unreachable();
        g.cache.drop_expired();
        Ok(result)
    }
}

impl Program {
    fn check_out(&mut self, function: Entity) -> Result<Job> {
        let global = self.get(function).ok_or_else(stale)?;
        let signature = global.signature().ok_or_else(|| Error::Misuse(format!("`{}` is no function", global.name)))?;
        Ok(match self.graphs.remove(function) {
            Some(graph) => Job { graph, is_new: false },
            None => Job { graph: Box::new(Graph::new(self.cx.clone(), function, signature)), is_new: true },
        })
    }

    fn check_in(&mut self, job: Job) {
        // A new graph that was never worked on, after a failure elsewhere, was never announced either.
        if !job.is_new {
            self.graphs.insert(job.graph.entity(), job.graph);
        }
    }

    /// Edits the graph of `function`, which gets an empty one if it has none. Afterwards what became unreachable is
    /// dropped. It fails if an edit broke a rule of the IR; the graph is then as the edits left it.
    pub fn edit<T>(
        &mut self,
        function: Entity,
        mut hooks: impl Hooks,
        work: impl FnOnce(&mut Edit<'_>) -> T,
    ) -> Result<T> {
        let mut job = self.check_out(function)?;
        let result = job.run(self, &mut hooks, |g| Ok(work(g)));
        self.check_in(job);
        result
    }

    /// Like [`edit`](Self::edit) for each of several different functions, on the threads of the current rayon pool if
    /// the observer can [fork](Hooks::fork). `work` gets the function's index in `functions`, and `shared`.
    ///
    /// None of these functions has a graph in the program while this runs, so the outcome does not depend on the
    /// number of threads. The error is that of the first function that fails.
    pub fn edit_each<S: Sync + ?Sized>(
        &mut self,
        functions: &[Entity],
        hooks: &mut dyn Hooks,
        shared: &S,
        work: impl for<'a> Fn(&mut Edit<'a>, usize, &'a S) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut jobs = Vec::with_capacity(functions.len());
        let mut result = functions.iter().try_for_each(|&function| self.check_out(function).map(|job| jobs.push(job)));
        if result.is_ok() {
            let program = &*self;
            let run = |job: &mut Job, index, hooks: &mut dyn Hooks| job.run(program, hooks, |g| work(g, index, shared));
            let threads = rayon::current_num_threads();
            let (is_parallel, length) =
                (jobs.len() > 1 && threads > 1, jobs.len().div_ceil(threads * RUNS_PER_THREAD).max(1));
            let forks: Option<Vec<Fork>> = jobs.chunks(length).map(|_| is_parallel.then(|| hooks.fork())?).collect();
            result = match forks {
                Some(forks) => {
                    let runs = jobs.chunks_mut(length).zip(forks).zip((0..).step_by(length)).collect();
                    map_in_order(
                        runs,
                        |((jobs, mut fork), first): ((&mut [Job], Fork), usize)| {
                            (jobs.iter_mut().zip(first..).try_for_each(|(job, index)| run(job, index, &mut fork)), fork)
                        },
                        |(outcome, fork)| {
                            hooks.merge(fork);
                            outcome
                        },
                    )
                }
                None => jobs.iter_mut().enumerate().try_for_each(|(index, job)| run(job, index, hooks)),
            };
        }
        jobs.into_iter().for_each(|job| self.check_in(job));
        result
    }
}
