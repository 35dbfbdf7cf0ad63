//! How data gets into the page. `scripts/packs.js` reads it.
//!
//! All data is JSON. What is not needed at once is deflated and written in Base64. Long tables are stored as columns of
//! numbers, and most columns as differences, which repeat far more than the numbers do.

use std::hash::Hash;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use crate::ir::Map;

/// In a column, this stands for no entry.
pub(super) const NONE: i64 = -1;

/// Higher levels take twice as long or more, and gain a few percent.
const DEFLATE_LEVEL: u8 = 4;

/// So many functions share a pack. Alone, a small one is too short to be deflated well.
pub(super) const FUNCTIONS_IN_PACK: usize = 32;

/// Where something lies on the page.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Shelf {
    /// The number of its pack.
    pub pack: usize,
    /// Its place in the list that the pack holds.
    pub place: usize,
}

/// JSON in which nothing can end or change a `script` element.
pub(super) fn inert_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are strings").replace('<', "\\u003c")
}

/// JSON, deflated and in Base64.
pub(super) fn packed(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("all keys are strings");
    STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, DEFLATE_LEVEL))
}

pub(super) fn or_none(number: Option<u32>) -> i64 {
    number.map_or(NONE, i64::from)
}

/// Numbers as one string, in which a small number is one character.
///
/// A number's sign becomes its lowest bit. It is then written in digits of five bits, the lowest first. The last digit
/// is counted from `]`, and the others from `<`. So no digit needs an escape in JSON.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Column(String);

impl Column {
    pub fn push(&mut self, number: impl Into<i64>) {
        let number = number.into();
        let mut rest = number.unsigned_abs() * 2 - u64::from(number < 0);
        while rest >= 32 {
            self.0.push(char::from(b'<' + (rest % 32) as u8));
            rest /= 32;
        }
        self.0.push(char::from(b']' + rest as u8));
    }
}

/// A column that holds the difference of each number to the one before.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Differences {
    column: Column,
    #[serde(skip)]
    last: i64,
}

impl Differences {
    pub fn push(&mut self, number: impl Into<i64>) {
        let number = number.into();
        self.column.push(number - self.last);
        self.last = number;
    }
}

/// A list with one entry for each different key. Columns hold the numbers of the entries.
#[derive(Serialize)]
#[serde(transparent, bound = "Entry: Serialize")]
pub(super) struct Table<Key, Entry> {
    entries: Vec<Entry>,
    #[serde(skip)]
    numbers: Map<Key, i64>,
}

impl<Key, Entry> Default for Table<Key, Entry> {
    fn default() -> Self {
        Table { entries: Vec::new(), numbers: Map::default() }
    }
}

impl<Key: Eq + Hash, Entry> Table<Key, Entry> {
    /// The number of the key's entry, which is made if the key is new.
    pub fn number_of(&mut self, key: Key, make: impl FnOnce() -> Entry) -> i64 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.entries.push(make());
            self.entries.len() as i64 - 1
        })
    }
}
