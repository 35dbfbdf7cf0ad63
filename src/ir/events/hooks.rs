//! The events, and the trait through which observers hear of them.

use std::any::Any;

use crate::ir::{
    Attr, CallSite, Cause, Entity, Global, Node, NodeMap, Op, OpInfo, Original, Phase, Program, Reason, RewriteId,
    Slot, View, Walk,
};

bitflags::bitflags! {
    /// Groups of events, for [`Hooks::topics`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Topics: u8 {
        /// `node_created`, `node_replaced` and `node_dropped`.
        const NODES = 1;
        /// `input_changed`, `node_moved` and `nodes_merged`.
        const EDGES = 1 << 1;
        /// `node_copied`.
        const COPIES = 1 << 2;
        /// All other events.
        const OTHER = 1 << 3;
    }
}

trait SendHooks: Hooks + Any + Send {}

impl<H: Hooks + Any + Send> SendHooks for H {}

/// An observer of a few functions, on its way to a worker thread and back. See [`Hooks::fork`].
pub struct Fork(Box<dyn SendHooks>);

impl Fork {
    /// Wraps an observer.
    pub fn new(observer: impl Hooks + Send + 'static) -> Fork {
        Fork(Box::new(observer))
    }

    /// Unwraps the observer.
    ///
    /// # Panics
    ///
    /// If `H` is not the type that was wrapped.
    pub fn into_inner<H: Any>(self) -> H {
        *(self.0 as Box<dyn Any>).downcast().expect("`merge` must unwrap the type that `fork` wrapped")
    }
}

/// Declares the trait, and passes each event on in the types that hold other observers. An event with `=>` is the
/// detailed form of a plain one, which an observer hears unless it asks for the details.
macro_rules! events {
    ($($(#[$doc:meta])* fn $event:ident($($arg:ident: $ty:ty),*) $(=> $plain:ident($($part:expr),*))?;)*) => {
        /// An observer. Every event has a method, which does nothing unless you write it.
        ///
        /// An observer sees a read-only [`View`], so it cannot edit or re-enter. `()` observes nothing; tuples, `Vec`s
        /// and `Option`s of observers are observers, and so are `&mut` and `Box`.
        #[allow(unused_variables)]
        pub trait Hooks {
            $($(#[$doc])* fn $event(&mut self, $($arg: $ty),*) { $(self.$plain($($part),*))? })*

            /// The events that it needs; by default, all. A run is faster if it may leave the others out. They still come
            /// if another observer needs them.
            fn topics(&self) -> Topics {
                Topics::all()
            }

            /// A fresh observer for a few functions, so that functions can be worked on in parallel. With `None`, the
            /// default, the run is serial and every event comes to `self`.
            fn fork(&self) -> Option<Fork> {
                None
            }

            /// Takes in what a fork has seen. Forks come back in the order of a serial run.
            fn merge(&mut self, fork: Fork) {}
        }

        /// Writes every event method of a type that holds observers. In `$send`, `$this` is that holder, and `$each`
        /// tells one observer of the event.
        macro_rules! pass_on {
            (|$this:ident, $each:ident| $send:expr) => {$(
                fn $event(&mut self, $($arg: $ty),*) {
                    let $this = self;
                    let $each = |observer: &mut dyn Hooks| observer.$event($($arg),*);
                    $send
                }
            )*};
        }
    };
}

events! {
    /// An op was registered.
    fn op_registered(op: Op, info: &OpInfo);
    /// A registered op was freed.
    fn op_freed(op: Op, info: &OpInfo);
    /// A pass has added an entity.
    fn entity_added(program: &Program, entity: Entity, cause: Cause);
    /// A pass has changed an entity, which was `old`: its name, linkage, flags, signature or content.
    fn entity_changed(program: &Program, entity: Entity, old: &Global, cause: Cause);
    /// An entity is about to be removed. If it has a graph, `graph_freed` comes first.
    fn entity_removed(program: &Program, entity: Entity, cause: Cause);
    /// A rewrite of the whole program begins, about the entity `subject`. The graphs that it edits report their
    /// changes with this cause, and no `rewrite_begun` of their own.
    fn program_rewrite_begun(program: &Program, subject: Entity, id: RewriteId, cause: Cause);
    /// That rewrite has ended.
    fn program_rewrite_ended(program: &Program, cause: Cause);
    /// A pass leaves an entity alone, for a reason.
    fn entity_declined(program: &Program, entity: Entity, reason: &'static str, cause: Cause);
    /// The same with the whole [`Reason`]. An observer that has this method does not hear `entity_declined`.
    fn entity_declined_because(program: &Program, entity: Entity, reason: &Reason, cause: Cause)
        => entity_declined(program, entity, reason.name, cause);
    /// A function got a graph. Its two blocks, Start and End are reported as created next.
    fn graph_created(g: View<'_>);
    /// A graph is about to be freed.
    fn graph_freed(g: View<'_>, cause: Cause);
    /// The nodes were renumbered, in the same order; `new` is indexed by the old handles.
    fn graph_compacted(g: View<'_>, new: &NodeMap<Option<Node>>, cause: Cause);
    /// A frame slot was added or changed.
    fn slot_changed(g: View<'_>, slot: Slot, cause: Cause);
    /// A node was created.
    fn node_created(g: View<'_>, n: Node, cause: Cause);
    /// The node `copy`, just reported as created, is a copy of another.
    fn node_copied(g: View<'_>, copy: Node, original: Original, cause: Cause);
    /// A node moved out of the block `from`.
    fn node_moved(g: View<'_>, n: Node, from: Node, cause: Cause);
    /// An operand changed. `old` is `None` if it was appended; `index` is past the end if it was removed.
    fn input_changed(g: View<'_>, n: Node, index: usize, old: Option<Node>, cause: Cause);
    /// An attribute changed.
    fn attr_changed(g: View<'_>, n: Node, old: Attr, cause: Cause);
    /// The users of `old` are about to get `new` instead, and `old` to be deleted.
    fn node_replaced(g: View<'_>, old: Node, new: Node, cause: Cause);
    /// A rewrite has replaced each node of `old`, now deleted, by the one of `new` at the same index.
    fn nodes_merged(g: View<'_>, old: &[Node], new: &[Node], cause: Cause);
    /// A high-level node is about to be spelt out.
    fn node_lowered(g: View<'_>, n: Node, cause: Cause);
    /// A node that nothing needs is about to be deleted.
    fn node_dropped(g: View<'_>, n: Node, cause: Cause);
    /// A pass walks the graph.
    fn walked(g: View<'_>, walk: Walk, cause: Cause);
    /// A rewrite about `subject` begins.
    fn rewrite_begun(g: View<'_>, subject: Node, id: RewriteId, cause: Cause);
    /// The rewrite has ended.
    fn rewrite_ended(g: View<'_>, cause: Cause);
    /// A pass leaves a node alone, for a reason.
    fn declined(g: View<'_>, n: Node, reason: &'static str, cause: Cause);
    /// The same with the whole [`Reason`]. An observer that has this method does not hear `declined`.
    fn declined_because(g: View<'_>, n: Node, reason: &Reason, cause: Cause) => declined(g, n, reason.name, cause);
    /// A pass adds to a counter of its own, in a function or for the whole program.
    fn counted(g: Option<View<'_>>, name: &'static str, amount: i64, cause: Cause);
    /// A pass states a fact of its own about a node, with some named numbers.
    fn remarked(g: View<'_>, n: Node, name: &'static str, values: &[(&'static str, i64)], cause: Cause);
    /// The inliner takes a call up. Exactly one `call_inlined` or `call_refused` follows for it.
    fn call_considered(g: View<'_>, call: Node, cause: Cause);
    /// A call is about to be inlined.
    fn call_inlined(g: View<'_>, site: &CallSite, cause: Cause);
    /// A call is not inlined, for a reason.
    fn call_refused(g: View<'_>, site: &CallSite, reason: &'static str, cause: Cause);
    /// The same with the whole [`Reason`]. An observer that has this method does not hear `call_refused`.
    fn call_refused_because(g: View<'_>, site: &CallSite, reason: &Reason, cause: Cause)
        => call_refused(g, site, reason.name, cause);
    /// A recursive tail call is about to become a jump.
    fn tail_recursion_removed(g: View<'_>, call: Node, cause: Cause);
    /// A multiplication is about to become an induction variable.
    fn strength_reduced(g: View<'_>, n: Node, cause: Cause);
    /// A Mul, Div, Mod or DivMod by a constant is about to be replaced.
    fn constant_operation_replaced(g: View<'_>, n: Node, cause: Cause);
    /// A pipeline takes a function up, or skips it for a reason.
    fn function_attempted(g: View<'_>, skipped: Option<&'static str>);
    /// A pipeline is done with a function. Its graph is still in the cache, so this is the cheapest time to look at it.
    fn function_finished(g: View<'_>);
    /// A phase begins.
    fn phase_begun(phase: Phase<'_>);
    /// The innermost phase ends.
    fn phase_ended(phase: Phase<'_>);
}

impl Hooks for () {
    fn topics(&self) -> Topics {
        Topics::empty()
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(()))
    }
}

impl Hooks for Fork {
    pass_on!(|this, send| send(&mut *this.0));

    fn topics(&self) -> Topics {
        self.0.topics()
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<H: Hooks> Hooks for $pointer {
            pointers!(@methods);
        }
    )*};
    (@methods) => {
        pass_on!(|this, send| send(&mut **this));

        fn topics(&self) -> Topics {
            (**self).topics()
        }

        fn fork(&self) -> Option<Fork> {
            (**self).fork()
        }

        fn merge(&mut self, fork: Fork) {
            (**self).merge(fork);
        }
    };
}

pointers!(&mut H, Box<H>);

impl Hooks for &mut (dyn Hooks + '_) {
    pointers!(@methods);
}

impl Hooks for Box<dyn Hooks + '_> {
    pointers!(@methods);
}

impl<H: Hooks> Hooks for Option<H> {
    pass_on!(|this, send| if let Some(observer) = this {
        send(observer);
    });

    fn topics(&self) -> Topics {
        self.as_ref().map_or(Topics::empty(), H::topics)
    }

    fn fork(&self) -> Option<Fork> {
        match self {
            Some(observer) => observer.fork(),
            None => ().fork(),
        }
    }

    fn merge(&mut self, fork: Fork) {
        if let Some(observer) = self {
            observer.merge(fork);
        }
    }
}

impl<H: Hooks> Hooks for Vec<H> {
    pass_on!(|this, send| for observer in this {
        send(observer);
    });

    fn topics(&self) -> Topics {
        self.iter().map(H::topics).collect()
    }

    fn fork(&self) -> Option<Fork> {
        let forks: Vec<Fork> = self.iter().map(H::fork).collect::<Option<_>>()?;
        Some(Fork::new(forks))
    }

    fn merge(&mut self, fork: Fork) {
        let forks: Vec<Fork> = fork.into_inner();
        for (observer, fork) in self.iter_mut().zip(forks) {
            observer.merge(fork);
        }
    }
}

macro_rules! tuples {
    ($(($($H:ident $index:tt),*))*) => {$(
        impl<$($H: Hooks),*> Hooks for ($($H,)*) {
            pass_on!(|this, send| { $(send(&mut this.$index);)* });

            fn topics(&self) -> Topics {
                $(self.$index.topics())|*
            }

            fn fork(&self) -> Option<Fork> {
                Some(Fork::new(vec![$(self.$index.fork()?),*]))
            }

            fn merge(&mut self, fork: Fork) {
                let mut forks = fork.into_inner::<Vec<Fork>>().into_iter();
                $(if let Some(fork) = forks.next() {
                    self.$index.merge(fork);
                })*
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
