//! Numbers and names as people read them.

use crate::ir::Name;
use crate::stats::{Chronicle, Life, short_title, title};

/// A number with commas between its thousands.
pub(super) fn number(value: impl Into<i128>) -> String {
    let value: i128 = value.into();
    let digits = value.unsigned_abs().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let sign = if value < 0 { "-" } else { "" };
    format!("{sign}{}", groups.join(","))
}

/// The same with its sign.
pub(super) fn signed(value: i64) -> String {
    let sign = if value > 0 { "+" } else { "" };
    format!("{sign}{}", number(value))
}

pub(super) fn percent(part: i64, whole: i64) -> String {
    if whole == 0 {
        return "-".to_owned();
    }
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}

pub(super) fn milliseconds(nanoseconds: i64) -> String {
    format!("{:.2}", nanoseconds as f64 / 1e6)
}

/// A user's name on one line, and with nothing that a terminal would obey.
pub(super) fn plain(name: &str) -> String {
    let mut text = String::with_capacity(name.len());
    for c in name.chars() {
        if c.is_control() {
            text.extend(c.escape_default());
        } else {
            text.push(c);
        }
    }
    text
}

/// The author's name of a function, whole if that fits into a table.
pub(super) fn fitting_title(symbol: &str) -> String {
    const LONGEST: usize = 60;
    let whole = title(symbol);
    if whole.len() <= LONGEST { whole } else { short_title(symbol) }
}

/// The same, on one line.
pub(super) fn readable(name: &Name) -> String {
    plain(&fitting_title(&name.to_string()))
}

/// What [`View::describe`](crate::ir::View::describe) says of a node, with the author's name after an `@`.
pub(super) fn readable_label(label: &str) -> String {
    match label.split_once(" @") {
        Some((words, symbol)) if !label.starts_with("Opaque") => format!("{words} @{}", short_title(symbol)),
        _ => label.to_owned(),
    }
}

/// A position that begins with a path. Of a long one, such as that of a system header, only the end is kept.
pub(super) fn short_position(position: &str) -> String {
    const LONGEST: usize = 32;
    match position.rmatch_indices('/').nth(1) {
        Some((slash, _)) if position.len() > LONGEST => format!("…{}", &position[slash..]),
        _ => position.to_owned(),
    }
}

/// The author's name of the function that a call names. An indirect call names none.
pub(super) fn callee(name: &str) -> String {
    if name.is_empty() { "(indirect)".to_owned() } else { fitting_title(name) }
}

/// The copies of a node that are still in the program, if there are any.
pub(super) fn survivors(chronicle: &Chronicle, life: &Life) -> Option<String> {
    const MOST_NAMED: usize = 8;
    if life.survivors.is_empty() {
        return None;
    }
    let mut named = Vec::new();
    for survivor in life.survivors.iter().take(MOST_NAMED) {
        if survivor.function == chronicle.name {
            named.push(format!("n{}", survivor.index));
        } else {
            named.push(format!("n{} in {}", survivor.index, readable(&survivor.function)));
        }
    }
    if life.survivors.len() > MOST_NAMED {
        named.push("and more".to_owned());
    }
    Some(match life.survivors.len() {
        1 => format!("lives on in 1 copy: {}", named.join(", ")),
        count => format!("lives on in {count} copies: {}", named.join(", ")),
    })
}
