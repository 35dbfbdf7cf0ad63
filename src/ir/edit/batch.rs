//! Opening graphs for editing: one, or many in parallel.

use super::Edit;
use crate::Result;
use crate::ir::{Cause, Entity, Fork, Graph, Hooks, Program, Sig, Topics};
use crate::parallel::map_in_order;

/// Functions differ widely in size, so each thread needs many shares of them to even out.
const SHARES_PER_THREAD: usize = 32;

/// A function on its way through an edit.
struct Job {
    function: Entity,
    signature: Sig,
    /// A new graph is made only when its turn comes, in memory that the last one has left in the cache.
    graph: Option<Box<Graph>>,
    /// Observers have heard that the graph is freed.
    is_freed: bool,
}

/// Neighbouring jobs, and the observer of them all.
struct Share<'j> {
    jobs: &'j mut [Job],
    /// The index of the first among all jobs.
    first: usize,
    fork: Fork,
}

impl Job {
    fn run<'a, T>(
        &'a mut self,
        program: &'a Program,
        hooks: &'a mut dyn Hooks,
        cause: Cause,
        work: impl FnOnce(&mut Edit<'a>) -> Result<T>,
    ) -> Result<T> {
        let is_new = self.graph.is_none();
        let empty = || Box::new(Graph::new(program.shared_context(), self.function, self.signature));
        let graph = self.graph.get_or_insert_with(empty);
        graph.prefetch();
        let mut g = Edit::new(graph, program, hooks, cause);
        if is_new {
            g.tell_created();
        }
        let epoch = g.epoch();
        let result = work(&mut g);
        if !is_new && !g.vouches {
            g.withdraw_doubtful_promises();
        }
        let result = result.and_then(|result| g.put_away().map(|()| result));
        if g.epoch() != epoch && (!g.vouches || result.is_err()) {
            g.graph.is_vouched_for = false;
        }
        if g.is_last || is_new && result.is_err() {
            g.tell(|hooks, g, cause| hooks.graph_freed(g, cause));
            self.is_freed = true;
        }
        result
    }

    fn drop_freed_graph(&mut self) {
        if self.is_freed {
            self.graph = None;
        }
    }
}

impl Edit<'_> {
    /// Reports a new graph with all that it holds.
    pub(super) fn tell_created(&mut self) {
        self.tell_about(Topics::all(), |hooks, g, cause| {
            hooks.graph_created(g);
            for slot in g.slots() {
                hooks.slot_changed(g, slot, cause);
            }
            for n in g.nodes() {
                hooks.node_created(g, n, cause);
            }
        });
    }

    fn put_away(&mut self) -> Result<()> {
        if self.is_in_rewrite() {
            self.tell_merged();
        }
        self.finish()?;
        // A pipeline vouches for its graphs, and searches each once when it is done with it.
        if !self.vouches {
            self.drop_unreachable();
        }
        self.cache.drop_expired();
        Ok(())
    }
}

impl Program {
    fn check_out(&mut self, function: Entity) -> Result<Job> {
        let signature = self.signature_handle(function)?;
        Ok(Job { function, signature, graph: self.take_graph(function)?, is_freed: false })
    }

    fn check_in(&mut self, mut job: Job) {
        job.drop_freed_graph();
        self.put_graph(job.function, job.graph);
    }

    /// Edits the graph of `function`, which gets an empty one if it has none. Afterwards what became unreachable is
    /// dropped. It fails if an edit broke a rule of the IR. A new graph is then freed again, and an old one is as the
    /// edits left it.
    pub fn edit<T>(&mut self, function: Entity, hooks: impl Hooks, work: impl FnOnce(&mut Edit<'_>) -> T) -> Result<T> {
        self.try_edit(function, hooks, |g| Ok(work(g)))
    }

    /// Like [`edit`](Self::edit), for work that can fail by itself.
    pub fn try_edit<T>(
        &mut self,
        function: Entity,
        mut hooks: impl Hooks,
        work: impl FnOnce(&mut Edit<'_>) -> Result<T>,
    ) -> Result<T> {
        self.edit_for(Cause::default(), function, &mut hooks, work)
    }

    pub(super) fn edit_for<T>(
        &mut self,
        cause: Cause,
        function: Entity,
        hooks: &mut dyn Hooks,
        work: impl FnOnce(&mut Edit<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut job = self.check_out(function)?;
        let result = job.run(self, hooks, cause, |g| work(g));
        self.check_in(job);
        result
    }

    /// Like [`try_edit`](Self::try_edit) for each of several different functions, on the threads of the current rayon
    /// pool if the observer can [fork](Hooks::fork). `work` gets the function's index in `functions`, and `shared`.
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
        let mut result = self.check_out_each(functions, &mut jobs);
        if result.is_ok() {
            let program = &*self;
            result = run_each(&mut jobs, hooks, |job, index, hooks| {
                job.run(program, hooks, Cause::default(), |g| work(g, index, shared))
            });
        }
        for job in jobs {
            self.check_in(job);
        }
        result
    }

    fn check_out_each(&mut self, functions: &[Entity], jobs: &mut Vec<Job>) -> Result<()> {
        for &function in functions {
            jobs.push(self.check_out(function)?);
        }
        Ok(())
    }
}

/// Does `work` on each job, with its index and an observer, in parallel if that is possible.
fn run_each(
    jobs: &mut [Job],
    hooks: &mut dyn Hooks,
    work: impl Fn(&mut Job, usize, &mut dyn Hooks) -> Result<()> + Sync,
) -> Result<()> {
    let run_in_turn = |jobs: &mut [Job], first: usize, hooks: &mut dyn Hooks| {
        for (offset, job) in jobs.iter_mut().enumerate() {
            work(job, first + offset, hooks)?;
            job.drop_freed_graph();
        }
        Ok(())
    };
    let Some(shares) = split_into_shares(jobs, hooks) else { return run_in_turn(jobs, 0, hooks) };
    let run = |mut share: Share<'_>| {
        let outcome = run_in_turn(share.jobs, share.first, &mut share.fork);
        (share.fork, outcome)
    };
    map_in_order(shares, run, |(fork, outcome)| {
        hooks.merge(fork);
        outcome
    })
}

/// `None` if there is one job or one thread, or if the observer cannot fork.
fn split_into_shares<'j>(jobs: &'j mut [Job], hooks: &dyn Hooks) -> Option<Vec<Share<'j>>> {
    let threads = rayon::current_num_threads();
    if jobs.len() < 2 || threads < 2 {
        return None;
    }
    let length = jobs.len().div_ceil(threads * SHARES_PER_THREAD);
    let mut shares = Vec::new();
    for (number, jobs) in jobs.chunks_mut(length).enumerate() {
        shares.push(Share { jobs, first: number * length, fork: hooks.fork()? });
    }
    Some(shares)
}
