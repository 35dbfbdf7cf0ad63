//! What a call may do, said without the callee's graph.
//!
//! A summary is an upper bound, so [`Summary::UNKNOWN`] is true of every call. It divides memory into four parts: what
//! the pointer arguments point into, `errno`, state that no pointer of the program reaches, and everything else.

use super::signature::{CallFlags, Signature};
use crate::ir::{Node, View};

bitflags::bitflags! {
    /// What a call may do, apart from what it does through its arguments.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct May: u16 {
        /// Read global variables, and whatever has escaped.
        const READ_OTHER = 1;
        /// Write or free those.
        const WRITE_OTHER = 1 << 1;
        /// Write `errno`. That is an `int` which is no slot, no variable of this module and no fresh object.
        const WRITE_ERRNO = 1 << 2;
        /// Read state that no pointer of the program reaches, such as that of the allocator.
        const READ_HIDDEN = 1 << 3;
        /// Change such state.
        const WRITE_HIDDEN = 1 << 4;
        /// Unwind.
        const UNWIND = 1 << 5;
        /// Return normally.
        const RETURN = 1 << 6;
        /// Neither return nor unwind: run for ever, jump away or end the program.
        const HANG = 1 << 7;
        /// Return something other than null or the only pointer to a new object.
        const RETURN_OLD = 1 << 8;
    }
}

/// Some places among the arguments of a call. All places from 31 on count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Arguments(u32);

impl Arguments {
    /// No argument.
    pub const NONE: Arguments = Arguments(0);
    /// Every argument.
    pub const ALL: Arguments = Arguments(u32::MAX);

    /// The place from which on all count as one.
    pub const LAST: usize = 31;

    /// The arguments at these places.
    pub const fn at(places: &[usize]) -> Arguments {
        let mut arguments = Arguments::NONE;
        let mut next = 0;
        while next < places.len() {
            arguments = arguments.with(places[next]);
            next += 1;
        }
        arguments
    }

    /// The arguments from this place on.
    pub const fn from_place(first: usize) -> Arguments {
        Arguments(!(Arguments::bit(first) - 1))
    }

    const fn bit(place: usize) -> u32 {
        if place < Arguments::LAST { 1 << place } else { 1 << Arguments::LAST }
    }

    /// These and one more.
    pub const fn with(self, place: usize) -> Arguments {
        Arguments(self.0 | Arguments::bit(place))
    }

    /// These but one. A place from 31 on stays, since it stands for others too.
    pub const fn without(self, place: usize) -> Arguments {
        if place < Arguments::LAST { Arguments(self.0 & !Arguments::bit(place)) } else { self }
    }

    /// Those that are in either set.
    pub const fn or(self, other: Arguments) -> Arguments {
        Arguments(self.0 | other.0)
    }

    /// Those that are in both sets.
    pub const fn and(self, other: Arguments) -> Arguments {
        Arguments(self.0 & other.0)
    }

    /// Is this place among them?
    pub const fn contains(self, place: usize) -> bool {
        self.0 & Arguments::bit(place) != 0
    }

    /// Is no place among them?
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// All that a call may do. Ask [`View::summary`] for a Call, or [`Program::summary`](super::Program::summary) for a
/// function.
///
/// A call may write an object if an argument in `written` may point into it, or if the object has escaped and the call
/// [may](Self::may) [`WRITE_OTHER`](May::WRITE_OTHER). The same goes for reading.
///
/// ```
/// use irscope::prelude::*;
///
/// let text = "declare void @stop() noreturn  define void @f() { call void @stop()  ret void }";
/// let program = Format::Llvm.read("f.ll", text, ())?;
/// let g = program.function("f")?;
/// assert!(g.summary(g.calls_to("stop")[0]).never_returns());
/// # Ok::<(), irscope::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    /// What it may do apart from its arguments.
    pub possible: May,
    /// The pointer arguments whose objects it may read, at any offset.
    pub read: Arguments,
    /// The pointer arguments whose objects it may write or free.
    pub written: Arguments,
    /// The pointer arguments of which something may outlive the call, if only in its result.
    pub captured: Arguments,
}

impl Summary {
    /// A call that may do anything.
    pub const UNKNOWN: Summary =
        Summary { possible: May::all(), read: Arguments::ALL, written: Arguments::ALL, captured: Arguments::ALL };

    /// A call that does nothing, not even return. Other summaries are built up from it.
    pub const NOTHING: Summary =
        Summary { possible: May::empty(), read: Arguments::NONE, written: Arguments::NONE, captured: Arguments::NONE };

    /// A function or call with one of these flags does more than its code or its declaration says.
    pub const UNSEEN_EFFECTS: CallFlags = CallFlags::RETURNS_TWICE
        .union(CallFlags::OBSERVED_ENTRY)
        .union(CallFlags::INSPECTS_STACK)
        .union(CallFlags::STRICT_FP);

    /// What is left possible if both summaries are true.
    pub fn and(self, other: Summary) -> Summary {
        Summary {
            possible: self.possible & other.possible,
            read: self.read.and(other.read),
            written: self.written.and(other.written),
            captured: self.captured.and(other.captured),
        }
    }

    /// All that either summary allows.
    pub fn or(self, other: Summary) -> Summary {
        Summary {
            possible: self.possible | other.possible,
            read: self.read.or(other.read),
            written: self.written.or(other.written),
            captured: self.captured.or(other.captured),
        }
    }

    /// What is left possible for a function or call that has these flags.
    pub fn given(mut self, flags: CallFlags) -> Summary {
        if flags.contains(CallFlags::NO_UNWIND) {
            self.possible -= May::UNWIND;
        }
        if flags.contains(CallFlags::NO_RETURN) {
            self.possible -= May::RETURN;
        }
        if flags.contains(CallFlags::READ_ONLY) {
            self.possible -= May::WRITE_OTHER | May::WRITE_ERRNO | May::WRITE_HIDDEN;
            self.written = Arguments::NONE;
        }
        self
    }

    /// May it do any of these?
    pub fn may(self, any: May) -> bool {
        self.possible.intersects(any)
    }

    /// May it read something that a Store can write?
    pub fn reads(self) -> bool {
        self.may(May::READ_OTHER) || !self.read.is_empty()
    }

    /// May it write something that a Load can read?
    pub fn writes(self) -> bool {
        self.may(May::WRITE_OTHER | May::WRITE_ERRNO) || !self.written.is_empty()
    }

    /// Of all that a Load or Store can reach, does it touch only what its arguments point into?
    pub fn only_touches_arguments(self) -> bool {
        !self.may(May::READ_OTHER | May::WRITE_OTHER | May::WRITE_ERRNO)
    }

    /// Does control always go on after it? It may still trap on arguments that the program never passes.
    pub fn always_returns(self) -> bool {
        self.may(May::RETURN) && !self.may(May::UNWIND | May::HANG)
    }

    /// Does control never go on after it? It may still unwind.
    pub fn never_returns(self) -> bool {
        !self.may(May::RETURN)
    }

    /// Is its result null, or the only pointer to a new object?
    pub fn returns_fresh(self) -> bool {
        self.may(May::RETURN) && !self.may(May::RETURN_OLD)
    }

    /// Does a second call with the same arguments and memory give the same result, and do nothing more?
    pub fn is_repeatable(self) -> bool {
        !self.writes() && !self.may(May::READ_HIDDEN | May::WRITE_HIDDEN)
    }

    /// May the call go if nothing needs its result?
    pub fn is_removable(self) -> bool {
        self.always_returns() && !self.writes() && !self.may(May::WRITE_HIDDEN)
    }
}

impl View<'_> {
    /// What a Call may do. It needs no other graph, so a self-contained pass can ask.
    pub fn summary(self, call: Node) -> Summary {
        let Some(passed) = self.call_signature(call) else { return Summary::UNKNOWN };
        let callee = self.callee(call).and_then(|callee| Some((callee, self.program().signature(callee)?)));
        let Some((callee, declared)) = callee else { return Summary::UNKNOWN.given(passed.flags) };
        let stored = self.program().stored_summary(callee).filter(|_| is_summarised(passed, declared));
        stored.unwrap_or(Summary::UNKNOWN).given(passed.flags | declared.flags)
    }

    /// Is this a Call that does no more than its callee does? It names that, and passes just what it takes.
    pub fn is_summarised_call(self, call: Node) -> bool {
        let Some(passed) = self.call_signature(call) else { return false };
        let Some(declared) = self.callee(call).and_then(|callee| self.program().signature(callee)) else {
            return false;
        };
        is_summarised(passed, declared)
    }
}

fn is_summarised(passed: &Signature, declared: &Signature) -> bool {
    !(passed.flags | declared.flags).intersects(Summary::UNSEEN_EFFECTS) && declared.accepts(passed)
}
