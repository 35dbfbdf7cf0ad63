//! The text of functions with gaps for the numbers of their metadata.
//!
//! Those numbers run through the whole module. With gaps, a function can be printed on any thread and at any time, and
//! the gaps are filled in the order of the module.

use std::cell::Cell;

use super::lines::LineNumbers;
use super::printer::{Mentioned, Printer, put};
use super::promises::PromiseNumbers;
use crate::ir::{AccessWord, Entity, LoopHints, Node, Position, Program};

/// What belongs into a gap. Each is a whole attachment, and may turn out to be none.
#[derive(Clone, Copy)]
pub(super) enum Filling {
    /// The `!dbg` of a function. It comes before all other gaps in that function.
    Function(Entity),
    /// The `!dbg` of an instruction.
    Location(Location),
    /// The `!tbaa` of an access.
    Tag(AccessWord),
    /// The `!llvm.loop` of a jump back to this header.
    Loop(Node, LoopHints),
}

/// Where an instruction comes from.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub position: Option<Position>,
    /// It needs a location even if it has no position.
    pub is_needed: bool,
}

pub(super) struct Gap {
    /// Its place in the text.
    pub at: usize,
    pub filling: Filling,
}

/// One function or several.
pub(super) struct Draft {
    text: Vec<u8>,
    gaps: Vec<Gap>,
    mentioned: Mentioned,
}

impl Draft {
    pub fn of(p: Printer<'_>) -> Draft {
        Draft { text: p.out, gaps: p.gaps, mentioned: p.mentioned }
    }

    /// The same without spare room, for a draft that has to wait.
    pub fn shrunk(self) -> Draft {
        Draft { text: self.text.to_vec(), gaps: self.gaps.into_boxed_slice().into(), ..self }
    }
}

/// Fills gaps, and gathers the definitions of what it fills them with.
pub(super) struct Filler<'f> {
    lines: LineNumbers<'f>,
    promises: PromiseNumbers<'f>,
}

impl<'f> Filler<'f> {
    /// `next` is the first number that is free.
    pub fn new(program: &'f Program, next: &'f Cell<u32>) -> Filler<'f> {
        Filler { lines: LineNumbers::new(program, next), promises: PromiseNumbers::new(program, next) }
    }

    /// Prints the finished text.
    pub fn fill(&mut self, draft: Draft, p: &mut Printer<'_>) {
        let mut done = 0;
        for Gap { at, filling } in draft.gaps {
            put!(p, &draft.text[done..at]);
            done = at;
            match filling {
                Filling::Function(function) => {
                    self.promises.begin_function();
                    self.lines.attach_to_function(p, function);
                }
                Filling::Location(location) => self.lines.attach_to_instruction(p, location),
                Filling::Tag(word) => self.promises.attach_to_access(p, word),
                Filling::Loop(header, hints) => self.promises.attach_to_jump(p, header, hints),
            }
        }
        put!(p, &draft.text[done..]);
        p.mentioned.add(draft.mentioned);
    }

    pub fn definitions(self) -> [Vec<u8>; 2] {
        [self.lines.finish(), self.promises.finish()]
    }
}
