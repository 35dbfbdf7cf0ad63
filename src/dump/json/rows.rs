//! The rows of functions as JSON, which are nearly all of a report.
//!
//! The text is that of their `Serialize`, in a third of the time: serde searches every key for what to escape. A test
//! compares the two, and a field that is missing here does not compile.

use crate::stats::{BlockReport, Changes, Counts, FunctionReport, Numbers, Remark, is_default};

pub(super) trait Value {
    fn write(&self, text: &mut Vec<u8>);
}

/// Writes the fields of a struct, each after a comma. One after `?` is left out if it has its default value, and the
/// one in parentheses is flattened.
macro_rules! fields {
    ($text:ident, $value:expr, $name:ident { $($field:ident $(? $optional:ident)* $(($inner:ident))?),* }) => {
        let $name { $($field, $($optional,)* $($inner,)?)* } = $value;
        $(
            fields!($text, $field);
            $(if !is_default($optional) {
                fields!($text, $optional);
            })*
            $(write_numbers($inner, $text);)?
        )*
    };
    ($text:ident, $field:ident) => {
        $text.extend_from_slice(concat!(",\"", stringify!($field), "\":").as_bytes());
        $field.write($text);
    };
}

macro_rules! objects {
    ($($name:ident $fields:tt)*) => {$(
        impl Value for $name {
            #[inline]
            fn write(&self, text: &mut Vec<u8>) {
                enclose(text, *b"{}", |text| {
                    fields!(text, self, $name $fields);
                });
            }
        }
    )*};
}

objects! {
    FunctionReport {
        name ?demangled ?file, deleted, leaf, recursive, mutually_recursive, chain_call (numbers), blocks ?remarks ?passes
    }
    BlockReport { id, nodes, internal, incoming, outgoing ?executed }
    Remark { node, callee, outcome, caller_size ?callee_size ?budget ?position }
    Changes { name, created, removed }
}

fn write_numbers(numbers: &Numbers, text: &mut Vec<u8>) {
    fields!(text, numbers, Numbers {
        alive, created, replaced, removed, edges, calls, indirect_calls, external_calls, address_nodes,
        address_only_nodes ?loads ?stores, walks, block_wise_walks,
        block_walks ?times_inlined ?calls_inlined ?strength_reductions ?tail_recursions ?constant_operations ?executed
    });
}

/// Puts brackets around items that each begin with a comma.
#[inline(always)]
fn enclose(text: &mut Vec<u8>, [open, close]: [u8; 2], items: impl FnOnce(&mut Vec<u8>)) {
    let start = text.len();
    items(text);
    match text.get_mut(start) {
        Some(comma) => *comma = open,
        None => text.push(open),
    }
    text.push(close);
}

impl<T: Value> Value for Vec<T> {
    fn write(&self, text: &mut Vec<u8>) {
        enclose(text, *b"[]", |text| self.iter().for_each(|item| (text.push(b','), item.write(text)).1));
    }
}

impl Value for Counts {
    fn write(&self, text: &mut Vec<u8>) {
        enclose(text, *b"{}", |text| {
            for (name, count) in self.iter() {
                text.push(b',');
                name.write(text);
                text.push(b':');
                count.write(text);
            }
        });
    }
}

impl Value for str {
    #[inline]
    fn write(&self, text: &mut Vec<u8>) {
        serde_json::to_writer(text, self).expect("a Vec takes any bytes");
    }
}

impl Value for Option<String> {
    fn write(&self, text: &mut Vec<u8>) {
        self.as_deref().unwrap_or_default().write(text);
    }
}

impl Value for bool {
    #[inline]
    fn write(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(if *self { b"true" } else { b"false" });
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Value for $integer {
            #[inline(always)]
            fn write(&self, text: &mut Vec<u8>) {
                // Whether a number has one digit or two is hard to guess, so the second is taken back without a branch.
                if let small @ 0..100 = *self {
                    let digits = [b'0' + small as u8 / 10, b'0' + small as u8 % 10];
                    let length = text.len() + 1 + usize::from(small >= 10);
                    text.extend_from_slice(&[digits[usize::from(small < 10)], digits[1]]);
                    text.truncate(length);
                } else {
                    text.extend_from_slice(itoa::Buffer::new().format(*self).as_bytes());
                }
            }
        }
    )*};
}

integers!(u32, u64, i64);
