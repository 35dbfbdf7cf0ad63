//! Numbers by name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::combine::{Combine, Key};

/// From this many names on, sorting two lists together is faster than inserting one name after the other.
const LONG_LIST: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    name: Key,
    count: i64,
}

/// Numbers by name, in the order of the names. A name that is not there counts 0, so `counts["Load"]` always works.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Sorted by name. No count is 0.
    entries: Vec<Entry>,
}

impl Counts {
    /// Empty counts with room for so many names.
    pub(in crate::stats) fn with_capacity(names: usize) -> Counts {
        Counts { entries: Vec::with_capacity(names) }
    }

    /// Like [`add`](Self::add), for a name that sorts after all that are there.
    #[inline]
    pub(in crate::stats) fn push(&mut self, name: &Key, count: i64) {
        if count != 0 {
            self.entries.push(Entry { name: name.clone(), count });
        }
    }

    /// Adds to the number of a name.
    pub fn add(&mut self, name: impl Into<Key>, amount: i64) {
        if amount == 0 {
            return;
        }
        let name = name.into();
        match self.search(&name) {
            Ok(place) => {
                self.entries[place].count.combine(&amount, 1);
                if self.entries[place].count == 0 {
                    self.entries.remove(place);
                }
            }
            Err(place) => self.entries.insert(place, Entry { name, count: amount }),
        }
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|entry| entry.name.as_ref().cmp(name))
    }

    /// The names whose number is not 0, with it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.entries.iter().map(|entry| (entry.name.as_ref(), entry.count))
    }

    /// The same, the largest in magnitude first.
    pub fn largest(&self) -> Vec<(&str, i64)> {
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_by_key(|(_, count)| Reverse(count.unsigned_abs()));
        entries
    }

    /// The sum of all numbers.
    pub fn total(&self) -> i64 {
        self.entries.iter().map(|entry| entry.count).fold(0, i64::wrapping_add)
    }

    /// Are all numbers 0?
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// These numbers and those of `other` together.
    pub fn plus(&self, other: &Counts) -> Counts {
        let mut sum = self.clone();
        sum.combine(other, 1);
        sum
    }

    /// These numbers less those of `other`.
    pub fn less(&self, other: &Counts) -> Counts {
        let mut difference = self.clone();
        difference.combine(other, -1);
        difference
    }

    /// Opcode counts with each pseudo-opcode added to its op. Only these balance, since a Mul may die as a MulC.
    pub fn real(&self) -> Counts {
        let mut real = Counts::default();
        for Entry { name, count } in &self.entries {
            let op: Key = match name.as_ref() {
                "Phi0" | "PhiM" => "Phi".into(),
                "MulC" | "DivC" | "ModC" | "DivModC" => name.trim_end_matches('C').to_owned().into(),
                _ => name.clone(),
            };
            real.add(op, *count);
        }
        real
    }

    /// Sorts the entries, adds up those of one name, and leaves out what is 0.
    fn from_entries(mut unsorted: Vec<Entry>) -> Counts {
        unsorted.sort_by(|a, b| a.name.cmp(&b.name));
        let mut entries: Vec<Entry> = Vec::with_capacity(unsorted.len());
        for entry in unsorted {
            match entries.last_mut() {
                Some(last) if last.name == entry.name => last.count.combine(&entry.count, 1),
                _ => entries.push(entry),
            }
        }
        entries.retain(|entry| entry.count != 0);
        Counts { entries }
    }
}

impl Combine for Counts {
    fn combine(&mut self, other: &Counts, sign: i64) {
        if other.entries.len() < LONG_LIST {
            for Entry { name, count } in &other.entries {
                self.add(name.clone(), count.wrapping_mul(sign));
            }
            return;
        }
        let mut all = std::mem::take(&mut self.entries);
        for Entry { name, count } in &other.entries {
            all.push(Entry { name: name.clone(), count: count.wrapping_mul(sign) });
        }
        *self = Counts::from_entries(all);
    }
}

impl Index<&str> for Counts {
    type Output = i64;

    fn index(&self, name: &str) -> &i64 {
        match self.search(name) {
            Ok(place) => &self.entries[place].count,
            Err(_) => &0,
        }
    }
}

impl<K: Into<Key>> FromIterator<(K, i64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (K, i64)>>(entries: I) -> Counts {
        let entries = entries.into_iter().map(|(name, count)| Entry { name: name.into(), count });
        Counts::from_entries(entries.collect())
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Counts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Counts, D::Error> {
        BTreeMap::<String, i64>::deserialize(deserializer).map(Counts::from_iter)
    }
}
