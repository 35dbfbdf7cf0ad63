//! What one function does by itself, and how the rest of its summary depends on those of its callees.

use super::pointers::{PointerUse, all_origins, for_each_pointer_use};
use crate::analysis::alias::{BulkAccess, BulkSource, lifetime_marked_by};
use crate::analysis::questions::Analyses;
use crate::ir::ops::{self, MemoryAccess};
use crate::ir::{
    Arguments, Builtin, CallFlags, Effect, Entity, Graph, May, Node, NodeSet, Op, OpFlags, Summary, View, proj,
};

/// What a node may do that we know nothing about, unless it is known not to unwind.
const ANYTHING: May = May::all().difference(May::RETURN).difference(May::RETURN_OLD);

/// A way in which the summary of a callee bears on that of its caller.
#[derive(Clone, Copy)]
pub enum Link {
    /// It is called.
    Calls {
        /// What the caller does if the callee does.
        inherited: May,
        /// The arguments that may point to something other than the caller's parameters and slots.
        foreign: Arguments,
    },
    /// It gets a pointer that is computed from a parameter.
    Passes { parameter: usize, place: usize },
    /// Its result is returned, and no other copy of that is kept.
    Returns,
}

impl Link {
    /// The summary of the caller, with what `callee` adds to it in this way.
    pub fn apply(self, mut caller: Summary, callee: Summary) -> Summary {
        match self {
            Link::Calls { inherited, foreign } => {
                caller.possible |= callee.possible & inherited;
                if !callee.read.and(foreign).is_empty() {
                    caller.possible |= May::READ_OTHER;
                }
                if !callee.written.and(foreign).is_empty() {
                    caller.possible |= May::WRITE_OTHER;
                }
            }
            Link::Passes { parameter, place } => {
                let add = |ours: Arguments, theirs: Arguments| {
                    if theirs.contains(place) { ours.with(parameter) } else { ours }
                };
                caller.read = add(caller.read, callee.read);
                caller.written = add(caller.written, callee.written);
                caller.captured = add(caller.captured, callee.captured);
            }
            Link::Returns => caller.possible |= callee.possible & May::RETURN_OLD,
        }
        caller
    }
}

/// All that inference needs to know about one function.
pub struct Body {
    /// What it does if its inferred callees do nothing.
    pub own: Summary,
    /// Those callees, each with the way in which it matters.
    pub links: Vec<(Entity, Link)>,
    /// It has a loop that is promised to end unless it can be observed.
    pub has_finite_loop: bool,
}

impl Body {
    /// Reads a function. `is_inferred` says whether the summary of a callee is still to be found.
    pub fn of(g: View<'_>, is_inferred: &dyn Fn(Entity) -> bool) -> Body {
        let body = Body { own: Summary::NOTHING, links: Vec::new(), has_finite_loop: false };
        let mut reader = Reader { g, is_inferred, body };
        reader.read_loops();
        reader.read_effects();
        reader.read_parameters();
        reader.body
    }
}

struct Reader<'r> {
    g: View<'r>,
    is_inferred: &'r dyn Fn(Entity) -> bool,
    body: Body,
}

impl Reader<'_> {
    fn allow(&mut self, what: May) {
        self.body.own.possible |= what;
    }

    fn link(&mut self, call: Node, link: Link) {
        let g = self.g;
        let own = self.body.own;
        // Most large functions soon do everything, and then no callee can add to it.
        if link.apply(own, Summary::UNKNOWN) == own {
            return;
        }
        match g.callee(call) {
            Some(callee) if (self.is_inferred)(callee) && g.is_summarised_call(call) => {
                self.body.links.push((callee, link));
            }
            _ => self.body.own = link.apply(own, g.summary(call)),
        }
    }

    fn read_loops(&mut self) {
        let g = self.g;
        let must_progress = g.signature().flags.contains(CallFlags::MUST_PROGRESS);
        for header in g.loop_headers() {
            // A loop that was inlined may come from a function that makes no such promise.
            if must_progress && g.loop_hints(header).must_progress {
                self.body.has_finite_loop = true;
            } else {
                self.allow(May::HANG);
            }
        }
    }

    fn read_effects(&mut self) {
        let g = self.g;
        let mut others = Vec::new();
        let mut has_landing_pad = false;
        for n in g.nodes_of_class(OpFlags::MEMORY) {
            match g.parts(n) {
                Some(MemoryAccess { access, .. }) if access.volatile => self.allow(ANYTHING - May::UNWIND),
                Some(MemoryAccess { pointer, .. }) if g.op(n) == Op::Load => self.touch(pointer, May::READ_OTHER),
                Some(MemoryAccess { pointer, .. }) => self.touch(pointer, May::WRITE_OTHER),
                None if g.op(n) == Op::LandingPad => has_landing_pad = true,
                None => others.push(n),
            }
        }
        others.extend(g.nodes_of(Op::Opaque));

        // Code after a landing pad runs only once something before it has unwound, so it need not count again.
        let may_unwind = !g.signature().flags.contains(CallFlags::NO_UNWIND);
        let before_pads = (may_unwind && has_landing_pad).then(|| blocks_before_pads(&g));
        for n in others {
            let counts = may_unwind && before_pads.as_ref().is_none_or(|blocks| blocks.contains(g.block(n)));
            self.read_effect(n, if counts { ANYTHING } else { ANYTHING - May::UNWIND });
        }
    }

    /// Reads a node that is no Load or Store. It adds at most `most`, apart from returning.
    fn read_effect(&mut self, n: Node, most: May) {
        let g = self.g;
        if let Some(BulkAccess { destination, source, .. }) = BulkAccess::of(&g, n) {
            self.touch(destination, May::WRITE_OTHER);
            if let BulkSource::Pointer(source) = source {
                self.touch(source, May::READ_OTHER);
            }
            return;
        }
        if let Some(ops::Opaque { opaque, .. }) = g.parts(n) {
            if opaque.effect == Effect::Any {
                self.allow(if opaque.may_unwind() { most } else { most - May::UNWIND });
            }
            return;
        }
        match g.op(n) {
            Op::Call => self.read_call(n, most),
            Op::Return => self.read_return(n),
            Op::Resume => self.allow(most & May::UNWIND),
            Op::Builtin if stays_in_frame(&g, n) => {}
            Op::Builtin | Op::CopyB => self.allow(most - May::UNWIND),
            Op::Unreachable | Op::Alloc | Op::Free => {}
            op if op.is_division() => {}
            _ => self.allow(most),
        }
    }

    /// Notes an access through `pointer`, which is of the kind `other` unless a parameter or slot accounts for it.
    fn touch(&mut self, pointer: Node, other: May) {
        if !self.body.own.may(other) && !self.is_accounted_for(pointer) {
            self.allow(other);
        }
    }

    /// Does the pointer lead into a parameter's object, into this frame, or into a constant?
    fn is_accounted_for(&self, pointer: Node) -> bool {
        let g = self.g;
        all_origins(&g, pointer, |origin| match g.addressed(origin) {
            Some(entity) => g.program()[entity].variable().is_some_and(|variable| variable.constant),
            None => g.parameter(origin).is_some() || g.slot(origin).is_some() || g.op(g.producer(origin)) == Op::Alloc,
        })
    }

    fn read_call(&mut self, call: Node, most: May) {
        let g = self.g;
        let mut foreign = Arguments::NONE;
        if !self.body.own.possible.contains(May::READ_OTHER | May::WRITE_OTHER) {
            for (place, &argument) in g.args(call).iter().enumerate() {
                if g.mode(argument).is_pointer() && !self.is_accounted_for(argument) {
                    foreign = foreign.with(place);
                }
            }
        }
        let inherited = most & Summary::UNKNOWN.given(g.call_flags(call)).possible;
        self.link(call, Link::Calls { inherited, foreign });
    }

    fn read_return(&mut self, exit: Node) {
        let g = self.g;
        self.allow(May::RETURN);
        let ops::Return { results, .. } = g.unpack(exit);
        let mut calls = Vec::new();
        let is_fresh = |origin: Node| {
            let source = g.producer(origin);
            if g.op(source) == Op::Call && is_only_returned(g, origin) {
                calls.push(source);
                return true;
            }
            g.value(origin).is_some_and(|value| value.is_zero())
        };
        let may_be_fresh = !self.body.own.may(May::RETURN_OLD)
            && matches!(*results, [result] if g.mode(result).is_pointer() && all_origins(&g, result, is_fresh));
        if !may_be_fresh {
            return self.allow(May::RETURN_OLD);
        }
        for call in calls {
            self.link(call, Link::Returns);
        }
    }

    fn read_parameters(&mut self) {
        let g = self.g;
        let signature = g.signature();
        for (argument, parameter) in g.parameters() {
            if g.mode(argument).is_pointer() {
                for_each_pointer_use(&g, argument, |user, kind| self.read_use(parameter, user, kind));
            }
        }
        // These arguments reach the code through memory.
        let captured = &mut self.body.own.captured;
        for parameter in g.slots().filter_map(|slot| g.local(slot).parameter) {
            *captured = captured.with(parameter as usize);
        }
        if signature.fixed.is_some() {
            *captured = captured.or(Arguments::from_place(signature.params.len()));
        }
    }

    fn read_use(&mut self, parameter: usize, user: Node, kind: PointerUse) {
        let own = &mut self.body.own;
        match kind {
            PointerUse::Read => own.read = own.read.with(parameter),
            PointerUse::Write => own.written = own.written.with(parameter),
            PointerUse::Compare | PointerUse::Join => {}
            PointerUse::Argument(place) => self.link(user, Link::Passes { parameter, place }),
            PointerUse::Callee | PointerUse::Return | PointerUse::Escape => own.captured = own.captured.with(parameter),
            PointerUse::Lost => {
                own.read = own.read.with(parameter);
                own.written = own.written.with(parameter);
                own.captured = own.captured.with(parameter);
            }
        }
    }
}

/// Is this a Builtin that no caller can notice?
fn stays_in_frame(g: &Graph, n: Node) -> bool {
    let ops::Builtin { builtin, .. } = g.unpack(n);
    builtin.is_pure()
        || matches!(builtin, Builtin::StackSave | Builtin::StackRestore)
        || lifetime_marked_by(g, n).is_some()
}

/// Does no copy of this pointer outlive the function, except as its result?
fn is_only_returned(g: View<'_>, pointer: Node) -> bool {
    let mut is_kept = false;
    for_each_pointer_use(&g, pointer, |user, kind| {
        is_kept |= match kind {
            // What is inferred about a defined callee is not final yet.
            PointerUse::Argument(place) => {
                g.callee(user).is_none_or(|callee| g.program().is_defined(callee))
                    || g.summary(user).captured.contains(place)
            }
            PointerUse::Callee | PointerUse::Escape | PointerUse::Lost => true,
            _ => false,
        };
    });
    !is_kept
}

/// The blocks that control can reach without any unwinding.
fn blocks_before_pads(g: &Graph) -> NodeSet {
    let cfg = g.cfg();
    let mut reached = NodeSet::new(g);
    let mut pending = vec![g.start_block()];
    reached.insert(g.start_block());
    while let Some(block) = pending.pop() {
        let unwinding =
            g.terminator(block).filter(|&last| g.op(last) == Op::Call).and_then(|call| g.proj(call, proj::UNWIND));
        for successor in cfg.successors(block) {
            if Some(successor.edge) != unwinding && !reached.contains(successor.block) {
                reached.insert(successor.block);
                pending.push(successor.block);
            }
        }
    }
    reached
}
