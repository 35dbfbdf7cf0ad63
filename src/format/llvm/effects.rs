//! Between the attributes of a function and the summary of what a call of it may do.

use super::attributes::Attribute;
use crate::ir::{Arguments, CallFlags, Context, Entity, May, Program, Signature, Summary, ValueFlags};

/// What a function may do to one part of memory.
#[derive(Clone, Copy)]
struct Touch {
    reads: bool,
    writes: bool,
}

impl Touch {
    const NONE: Touch = Touch { reads: false, writes: false };
    const READ: Touch = Touch { reads: true, writes: false };
    const WRITE: Touch = Touch { reads: false, writes: true };
    const ANY: Touch = Touch { reads: true, writes: true };

    fn named(word: &[u8]) -> Touch {
        match word.trim_ascii() {
            b"none" => Touch::NONE,
            b"read" => Touch::READ,
            b"write" => Touch::WRITE,
            _ => Touch::ANY,
        }
    }

    fn or(self, other: Touch) -> Touch {
        Touch { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

/// What it may do to each part.
#[derive(Clone, Copy)]
struct Memory {
    arguments: Touch,
    hidden: Touch,
    errno: Touch,
    other: Touch,
}

impl Memory {
    fn all(touch: Touch) -> Memory {
        Memory { arguments: touch, hidden: touch, errno: touch, other: touch }
    }

    /// From the brackets of `memory(read, argmem: readwrite)`.
    fn parse(brackets: &[u8]) -> Memory {
        let mut memory = Memory::all(Touch::NONE);
        for part in brackets.split(|byte| b"(,)".contains(byte)).filter(|part| !part.trim_ascii().is_empty()) {
            let Some(colon) = memchr::memchr(b':', part) else {
                memory = Memory::all(Touch::named(part));
                continue;
            };
            let touch = Touch::named(&part[colon + 1..]);
            match part[..colon].trim_ascii() {
                b"argmem" => memory.arguments = touch,
                b"errnomem" => memory.errno = touch,
                // A target may name further parts, which no pointer reaches.
                b"inaccessiblemem" | b"target_mem0" | b"target_mem1" => memory.hidden = memory.hidden.or(touch),
                _ => memory = Memory::all(Touch::ANY),
            }
        }
        memory
    }

    fn of(attribute: Attribute<'_>) -> Option<Memory> {
        let none = Memory::all(Touch::NONE);
        Some(match attribute.name {
            b"memory" => Memory::parse(attribute.value),
            b"readnone" => none,
            b"readonly" => Memory::all(Touch::READ),
            b"writeonly" => Memory::all(Touch::WRITE),
            b"argmemonly" => Memory { arguments: Touch::ANY, ..none },
            b"inaccessiblememonly" => Memory { hidden: Touch::ANY, ..none },
            b"inaccessiblemem_or_argmemonly" => Memory { arguments: Touch::ANY, hidden: Touch::ANY, ..none },
            _ => return None,
        })
    }

    fn summary(self) -> Summary {
        let all_if = |holds| if holds { Arguments::ALL } else { Arguments::NONE };
        let mut possible = May::all();
        possible.set(May::READ_OTHER, self.other.reads || self.errno.reads);
        possible.set(May::WRITE_OTHER, self.other.writes);
        possible.set(May::WRITE_ERRNO, self.other.writes || self.errno.writes);
        possible.set(May::READ_HIDDEN, self.hidden.reads);
        possible.set(May::WRITE_HIDDEN, self.hidden.writes);
        Summary {
            possible,
            read: all_if(self.arguments.reads),
            written: all_if(self.arguments.writes),
            captured: Arguments::ALL,
        }
    }
}

/// What a call of a declared function may do.
pub(super) fn declared_summary(cx: &Context, signature: &Signature) -> Summary {
    let mut summary = Summary::UNKNOWN;
    for attribute in Attribute::all_in(&cx[signature.attributes]) {
        if attribute.name == b"willreturn" {
            summary.possible -= May::HANG;
        } else if let Some(memory) = Memory::of(attribute) {
            summary = summary.and(memory.summary());
        }
    }
    if signature.results.iter().any(|result| result.facts.has(ValueFlags::NO_ALIAS)) {
        summary.possible -= May::RETURN_OLD;
    }
    for (place, param) in signature.params.iter().enumerate() {
        if param.facts.has(ValueFlags::NO_CAPTURE) {
            summary.captured = summary.captured.without(place);
        }
        if param.facts.has(ValueFlags::READ_ONLY) {
            summary.written = summary.written.without(place);
        }
        if param.facts.has(ValueFlags::WRITE_ONLY) {
            summary.read = summary.read.without(place);
        }
    }
    summary
}

/// The signature of a defined function, with the attributes for what has been inferred about it. Their spelling is that
/// of LLVM 14, which later versions still read.
pub(super) fn with_inferred_effects(program: &Program, function: Entity, signature: &Signature) -> Signature {
    let mut signature = signature.clone();
    let summary = program.summary(function);
    if summary == Summary::UNKNOWN.given(signature.flags) || !program.has_exact_body(function) {
        return signature;
    }
    signature.flags.set(CallFlags::NO_UNWIND, !summary.may(May::UNWIND));
    signature.flags.set(CallFlags::NO_RETURN, summary.never_returns());
    for (place, param) in signature.params.iter_mut().enumerate() {
        if !summary.written.contains(place) && !summary.captured.contains(place) {
            param.facts.flags |= ValueFlags::READ_ONLY;
        }
    }

    let cx = program.context();
    let mut words = cx[signature.attributes].to_vec();
    if !summary.may(May::HANG) && summary.may(May::RETURN) {
        words.extend(b" willreturn");
    }
    // To LLVM, a call that may end the program writes memory.
    let only_reads = !summary.writes() && !summary.may(May::WRITE_HIDDEN | May::HANG | May::UNWIND);
    if only_reads {
        words.extend(if summary.reads() || summary.may(May::READ_HIDDEN) { b" readonly" } else { b" readnone" });
    }
    signature.attributes = cx.text(words);
    signature
}
