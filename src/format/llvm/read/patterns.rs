//! The *pattern* of an instruction: its text without the digits of names like `%12`.
//!
//! A front end writes the same few patterns again and again; of twenty lines, about one is new. This file finds patterns
//! and stores their meanings, and `repeats` uses them.

use std::ops::Range;

use hashbrown::HashTable;

use super::body::{Action, Source};
use crate::digits;
use crate::format::scan::is_word;
use crate::ir::{AccessWord, Attr, Mode, Promises, spread};

/// A longer line hardly comes twice.
const MOST_WORDS: usize = 24;
const MOST_HOLES: usize = 8;

/// With so many patterns, all are forgotten. The frequent ones soon come back. They fill a table of 4096 places.
const MOST_PATTERNS: usize = 3584;

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// It follows a `%` that stays in the pattern, such as that of a type. No text of one line makes this word.
const NO_HOLE: u64 = EACH_BYTE * b'\n' as u64;

/// A name like `%12` in a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Hole {
    pub number: u32,
    pub at: usize,
}

/// One instruction as its pattern and what stands in the holes of that.
#[derive(Default)]
pub(super) struct Line {
    /// The text, eight bytes at a time. A word ends early after a `%`.
    words: [u64; MOST_WORDS],
    word_count: usize,
    hash: u32,
    holes: [Hole; MOST_HOLES],
    hole_count: usize,
    /// Where the next instruction begins, or else the attachments that the pattern leaves out.
    pub end: usize,
}

/// The top bit of each byte of `word` that is `byte`. Only the lowest of those bits is sure to be right.
#[inline(always)]
fn places_of(byte: u8, word: u64) -> u64 {
    let differences = word ^ (EACH_BYTE * u64::from(byte));
    differences.wrapping_sub(EACH_BYTE) & !differences & (EACH_BYTE << 7)
}

#[inline(always)]
pub(super) fn eight_at(text: &[u8], at: usize) -> Option<[u8; 8]> {
    text.get(at..)?.first_chunk().copied()
}

impl Line {
    /// Splits the instruction that begins at `at`, unless it is not laid out as compilers do it.
    ///
    /// Source positions make each line differ, so where there are any the pattern ends before the attachments.
    #[inline]
    pub fn split(&mut self, text: &[u8], at: usize, has_positions: bool) -> Option<()> {
        if has_positions { self.split_up_to::<b'!'>(text, at) } else { self.split_up_to::<b'\n'>(text, at) }
    }

    #[inline(never)]
    fn split_up_to<const LAST: u8>(&mut self, text: &[u8], mut at: usize) -> Option<()> {
        let mut hash = 0u64;
        let mut count = 0;
        self.hole_count = 0;
        loop {
            let eight = eight_at(text, at)?;
            let whole = u64::from_le_bytes(eight);
            let stops = places_of(b'%', whole) | places_of(b'\n', whole) | places_of(LAST, whole);
            // This keeps the bytes up to the first stop, and all if there is none.
            let word = whole & (stops ^ stops.wrapping_sub(1));
            *self.words.get_mut(count)? = word;
            count += 1;
            hash = hash.wrapping_add(word).wrapping_mul(0xf135_7aea_2e62_a9c5).rotate_left(26);
            if stops == 0 {
                at += 8;
                continue;
            }
            at += stops.trailing_zeros() as usize / 8;
            if text[at] != b'%' {
                break;
            }
            let after = eight_at(text, at + 1)?;
            match digits::read(after) {
                Some((number, length)) if !is_word(after[length]) => {
                    *self.holes.get_mut(self.hole_count)? = Hole { number, at };
                    self.hole_count += 1;
                    at += 1 + length;
                }
                _ => {
                    *self.words.get_mut(count)? = NO_HOLE;
                    count += 1;
                    at += 1;
                }
            }
        }
        self.word_count = count;
        self.hash = hash as u32;
        // Any other word on the next line might still belong to this instruction.
        let rest = &text[at..];
        let begins_with = |start: &str| rest.starts_with(start.as_bytes());
        if begins_with("\n  %") || begins_with("\n  store ") || begins_with("\n  br ") || begins_with("\n  call ") {
            self.end = at + 3;
        } else if begins_with("!") && text[..at].ends_with(b", ") {
            self.end = at - 2;
        } else {
            return None;
        }
        Some(())
    }

    fn words(&self) -> &[u64] {
        &self.words[..self.word_count]
    }

    pub fn holes(&self) -> &[Hole] {
        &self.holes[..self.hole_count]
    }
}

/// An operand of a pattern. [`Source::Local`] has the index of a hole.
#[derive(Clone, Copy)]
pub(super) struct KnownOperand {
    pub source: Source<'static>,
    pub mode: Mode,
}

/// All that parsing a pattern yields, but for its operands.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub action: Action,
    /// That of an [`Action::Pure`], whose own index holds for one body only.
    pub attr: Attr,
    /// The mode of its value, if it has one.
    pub result: Option<Mode>,
    pub promises: Promises,
    pub access: AccessWord,
    pub rejects_poison: bool,
}

/// Where the parts of a pattern lie in [`Patterns`]. The processor can then fetch all three at once.
struct Pattern {
    hash: u32,
    words: Range<u32>,
    operands: Range<u32>,
    meaning: u32,
}

/// The patterns that one thread has met in one module.
pub(super) struct Patterns {
    table: HashTable<Pattern>,
    words: Vec<u64>,
    operands: Vec<KnownOperand>,
    meanings: Vec<Known>,
}

fn part<'i, T>(items: &'i [T], range: &Range<u32>) -> &'i [T] {
    &items[range.start as usize..range.end as usize]
}

/// `==` would call `memcmp`, which takes longer than these few words do.
#[inline(always)]
fn are_equal(a: &[u64], b: &[u64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

impl Patterns {
    /// An empty table for a module of so many bytes.
    pub fn for_module(bytes: usize) -> Patterns {
        let count = (bytes / 512).min(MOST_PATTERNS);
        Patterns {
            table: HashTable::with_capacity(count),
            words: Vec::with_capacity(count * 12),
            operands: Vec::with_capacity(count * 4),
            meanings: Vec::with_capacity(count),
        }
    }

    /// What the pattern of a line means, if it has come before.
    #[inline(always)]
    pub fn find(&self, line: &Line) -> Option<(&Known, &[KnownOperand])> {
        let is_it = |pattern: &Pattern| are_equal(part(&self.words, &pattern.words), line.words());
        let pattern = self.table.find(spread(line.hash), is_it)?;
        Some((&self.meanings[pattern.meaning as usize], part(&self.operands, &pattern.operands)))
    }

    /// Remembers the meaning of a new pattern.
    pub fn add(&mut self, line: &Line, known: Known, operands: &[KnownOperand]) {
        if self.table.len() == MOST_PATTERNS {
            self.table.clear();
            self.words.clear();
            self.operands.clear();
            self.meanings.clear();
        }
        let words = append(&mut self.words, line.words());
        let operands = append(&mut self.operands, operands);
        let pattern = Pattern { hash: line.hash, words, operands, meaning: self.meanings.len() as u32 };
        self.meanings.push(known);
        self.table.insert_unique(spread(line.hash), pattern, |other| spread(other.hash));
    }
}

/// Gives the places at which the new items lie.
fn append<T: Copy>(items: &mut Vec<T>, new: &[T]) -> Range<u32> {
    let start = items.len() as u32;
    items.extend_from_slice(new);
    start..items.len() as u32
}
