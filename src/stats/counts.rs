//! Numbers by name, and how the parts of reports add up.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name of an opcode, rule, pass or reason.
pub type Key = Cow<'static, str>;

/// Numbers by name, in the order of the names. A name that is not there counts 0, so `counts["Load"]` always works.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(Vec<(Key, i64)>);

impl Counts {
    /// The counts of entries that are in order, and not 0.
    pub(super) fn from_sorted(entries: Vec<(Key, i64)>) -> Counts {
        Counts(entries)
    }

    /// Adds to the number of a name.
    pub fn add(&mut self, name: impl Into<Key>, amount: i64) {
        let name = name.into();
        let place = match self.0.last() {
            Some(last) if last.0 < name => Err(self.0.len()),
            _ => self.0.binary_search_by(|entry| entry.0.cmp(&name)),
        };
        match place {
            Ok(at) if self.0[at].1.wrapping_add(amount) == 0 => drop(self.0.remove(at)),
            Ok(at) => self.0[at].1.combine(&amount, 1),
            Err(at) if amount != 0 => self.0.insert(at, (name, amount)),
            Err(_) => {}
        }
    }

    /// The names whose number is not 0, with it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.0.iter().map(|(name, count)| (&**name, *count))
    }

    /// The same, the largest in magnitude first.
    pub fn largest(&self) -> Vec<(&str, i64)> {
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.1.unsigned_abs()));
        entries
    }

    /// The sum of all numbers.
    pub fn total(&self) -> i64 {
        self.0.iter().fold(0, |sum, entry| sum.wrapping_add(entry.1))
    }

    /// Are all numbers 0?
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These numbers less those of `other`.
    pub fn less(&self, other: &Counts) -> Counts {
        let mut difference = self.clone();
        difference.combine(other, -1);
        difference
    }

    /// Opcode counts with each pseudo-opcode added to its op. Only these balance, since a Mul may die as a MulC.
    pub fn real(&self) -> Counts {
        let real = |name: &Key| match &**name {
            "Phi0" | "PhiM" => "Phi".into(),
            "MulC" | "DivC" | "ModC" | "DivModC" => name[..name.len() - 1].to_owned().into(),
            _ => name.clone(),
        };
        self.0.iter().map(|(name, count)| (real(name), *count)).collect()
    }
}

impl Index<&str> for Counts {
    type Output = i64;

    fn index(&self, name: &str) -> &i64 {
        self.0.binary_search_by(|entry| (*entry.0).cmp(name)).map_or(&0, |at| &self.0[at].1)
    }
}

impl<K: Into<Key>> FromIterator<(K, i64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (K, i64)>>(entries: I) -> Counts {
        let mut all: Vec<(Key, i64)> = entries.into_iter().map(|(name, count)| (name.into(), count)).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.dedup_by(|later, first| (later.0 == first.0).then(|| first.1.combine(&later.1, 1)).is_some());
        all.retain(|entry| entry.1 != 0);
        Counts(all)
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

/// The place of a name in a list. It is nearly always the very same string, whose text need not be compared.
#[inline]
pub(super) fn place_among<'n>(names: impl Iterator<Item = &'n str> + Clone, name: &str) -> Option<usize> {
    names.clone().position(|known| std::ptr::eq(known, name)).or_else(|| { names }.position(|known| known == name))
}

/// Adds each counter to its counterpart.
#[inline]
pub(super) fn add<T: std::ops::AddAssign, const N: usize>(sums: &mut [T; N], amounts: [T; N]) {
    sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
}

/// A part of a report that can be added to, or subtracted from, another.
pub(super) trait Combine {
    /// `sign` is 1 or -1.
    fn combine(&mut self, other: &Self, sign: i64);
}

impl Combine for i64 {
    fn combine(&mut self, other: &i64, sign: i64) {
        *self = self.wrapping_add(other.wrapping_mul(sign));
    }
}

impl Combine for Counts {
    fn combine(&mut self, other: &Counts, sign: i64) {
        let signed = other.0.iter().map(|(name, count)| (name, count.wrapping_mul(sign)));
        if other.0.len() < 100 {
            // Most names are the very same strings, in the same order, so their text need not be compared.
            let mut from = 0;
            for (name, count) in signed {
                match self.0.iter_mut().enumerate().skip(from).find(|(_, entry)| std::ptr::eq(&*entry.0, &**name)) {
                    Some((at, entry)) if entry.1.wrapping_add(count) != 0 => {
                        (from, entry.1) = (at + 1, entry.1.wrapping_add(count))
                    }
                    _ => self.add(name.clone(), count),
                }
            }
        } else {
            *self = self.0.drain(..).chain(signed.map(|(name, count)| (name.clone(), count))).collect();
        }
    }
}

impl<T: Combine + Default> Combine for Option<T> {
    fn combine(&mut self, other: &Option<T>, sign: i64) {
        other.iter().for_each(|other| self.get_or_insert_default().combine(other, sign));
    }
}

/// A part of a report that stands in a list under a name.
pub(super) trait Named: Combine + Default {
    fn name(&self) -> &Key;
    fn name_mut(&mut self) -> &mut Key;
}

/// The item of this name, which is added at the end if there is none.
pub(super) fn named<'l, T: Named>(list: &'l mut Vec<T>, name: &Key) -> &'l mut T {
    let at = list.iter().position(|item| item.name() == name).unwrap_or_else(|| {
        list.push(T::default());
        list.len() - 1
    });
    list[at].name_mut().clone_from(name);
    &mut list[at]
}

impl<T: Named> Combine for Vec<T> {
    fn combine(&mut self, other: &Vec<T>, sign: i64) {
        other.iter().for_each(|item| named(self, item.name()).combine(item, sign));
    }
}

/// Defines a struct of a report whose fields all add up; with `named`, it has a name as well.
macro_rules! combined {
    ($(#[$doc:meta])* $name:ident named { $($fields:tt)* }) => {
        combined!($(#[$doc])* $name [#[doc = "Its name."] pub name: $crate::stats::Key,] { $($fields)* });

        impl $crate::stats::counts::Named for $name {
            fn name(&self) -> &$crate::stats::Key {
                &self.name
            }

            fn name_mut(&mut self) -> &mut $crate::stats::Key {
                &mut self.name
            }
        }
    };
    ($(#[$doc:meta])* $name:ident $([$($other:tt)*])? { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($($other)*)?
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl $crate::stats::counts::Combine for $name {
            fn combine(&mut self, other: &$name, sign: i64) {
                $(self.$field.combine(&other.$field, sign);)*
            }
        }
    };
}
pub(super) use combined;
