//! How the parts of reports add up.
//!
//! Sums wrap around, since a stored report may hold any number.

use std::borrow::Cow;

/// The name of an opcode, rule, pass or reason.
pub type Key = Cow<'static, str>;

/// Says which fields are left out of the JSON text.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A part of a report that can be added to, or subtracted from, another.
pub trait Combine {
    /// Adds `other` times `sign`, which is 1 or -1.
    fn combine(&mut self, other: &Self, sign: i64);
}

impl Combine for i64 {
    fn combine(&mut self, other: &i64, sign: i64) {
        *self = self.wrapping_add(other.wrapping_mul(sign));
    }
}

impl<T: Combine + Default> Combine for Option<T> {
    fn combine(&mut self, other: &Option<T>, sign: i64) {
        if let Some(other) = other {
            self.get_or_insert_default().combine(other, sign);
        }
    }
}

/// A part of a report that stands in a list under a name.
pub trait Named: Combine {
    /// One whose numbers are all 0.
    fn empty(name: Key) -> Self;
    /// Its name.
    fn name(&self) -> &Key;
}

/// Items of the same name add up, and new names go to the end.
impl<T: Named> Combine for Vec<T> {
    fn combine(&mut self, other: &Vec<T>, sign: i64) {
        for item in other {
            if let Some(ours) = self.iter_mut().find(|ours| ours.name() == item.name()) {
                ours.combine(item, sign);
            } else {
                let mut ours = T::empty(item.name().clone());
                ours.combine(item, sign);
                self.push(ours);
            }
        }
    }
}

/// Defines a struct of a report whose fields all add up. With `named`, it has a name as well.
macro_rules! combined {
    ($(#[$doc:meta])* $name:ident named { $($fields:tt)* }) => {
        combined!($(#[$doc])* $name [#[doc = "Its name."] pub name: Key,] { $($fields)* });

        impl Named for $name {
            fn empty(name: Key) -> $name {
                $name { name, ..$name::default() }
            }

            fn name(&self) -> &Key {
                &self.name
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

        impl Combine for $name {
            fn combine(&mut self, other: &$name, sign: i64) {
                $(self.$field.combine(&other.$field, sign);)*
            }
        }
    };
}
pub(super) use combined;
