//! The words with which LLVM's instructions make promises.

use crate::ir::Promises;

/// The words for integers and pointers, in the order in which they are written.
pub(super) const INTEGER_FLAGS: [(&str, Promises); 6] = [
    ("inbounds", Promises::IN_BOUNDS),
    ("nuw", Promises::NO_UNSIGNED_WRAP),
    ("nsw", Promises::NO_SIGNED_WRAP),
    ("exact", Promises::EXACT),
    ("disjoint", Promises::DISJOINT),
    ("nneg", Promises::NON_NEGATIVE),
];

/// The words for floats. `fast` is short for all of them.
pub(super) const FLOAT_FLAGS: [(&str, Promises); 7] = [
    ("reassoc", Promises::REASSOCIATE),
    ("nnan", Promises::NO_NANS),
    ("ninf", Promises::NO_INFINITIES),
    ("nsz", Promises::NO_SIGNED_ZEROS),
    ("arcp", Promises::RECIPROCAL),
    ("contract", Promises::CONTRACT),
    ("afn", Promises::APPROXIMATE),
];

/// What a word promises, if it is a flag.
#[inline]
pub(super) fn promised_by(word: &[u8]) -> Option<Promises> {
    match word {
        b"" | b"ptr" | b"void" | b"noundef" => None,
        b"fast" => Some(Promises::FAST_MATH),
        b"nusw" | b"samesign" => Some(Promises::empty()),
        _ => meaning_in(&INTEGER_FLAGS, word).or_else(|| meaning_in(&FLOAT_FLAGS, word)),
    }
}

#[inline(always)]
fn meaning_in(table: &[(&str, Promises)], word: &[u8]) -> Option<Promises> {
    table.iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, promises)| promises)
}
