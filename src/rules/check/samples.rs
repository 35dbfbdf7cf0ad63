//! The inputs with which a rule is tried.

use crate::ir::{Mode, Value};

/// Calls `visit` with each way to pick one item from every list, until it fails. No list is empty.
pub(super) fn each_combination<T: Copy, E>(
    lists: &[Vec<T>],
    mut visit: impl FnMut(&[T]) -> Result<(), E>,
) -> Result<(), E> {
    let mut picks = vec![0; lists.len()];
    let mut items: Vec<T> = lists.iter().map(|list| list[0]).collect();
    loop {
        visit(&items)?;
        // As in counting, the first pick that can go on does, and those before it start again.
        let Some(turning) = (0..lists.len()).find(|&at| picks[at] + 1 < lists[at].len()) else { return Ok(()) };
        picks[..turning].fill(0);
        picks[turning] += 1;
        for at in 0..=turning {
            items[at] = lists[at][picks[at]];
        }
    }
}

/// Every value of a narrow mode.
pub(super) fn all_values(mode: Mode) -> Vec<Value> {
    (0..1 << mode.bits()).map(|bits| Value::from_bits(mode, bits)).collect()
}

/// Values at which arithmetic tends to go wrong, the likeliest first.
pub(super) fn edge_values(mode: Mode) -> Vec<Value> {
    const INFINITY: f64 = f64::INFINITY;
    const FLOATS: [f64; 13] =
        [0.0, -0.0, 1.0, -1.0, f64::NAN, INFINITY, -INFINITY, 0.1, 2.0, 3.0, 1e38, 1e-45, f64::MAX];
    const STRIPES: i128 = 0x5A5A_5A5A_5A5A_5A5A_5A5A_5A5A_5A5A_5A5A;
    match mode {
        Mode::F32 => return FLOATS.map(|float| Value::from(float as f32)).to_vec(),
        Mode::F64 => return FLOATS.map(Value::from).to_vec(),
        _ => {}
    }
    let min = Value::signed_min(mode).signed();
    let last_bit = i128::from(mode.bits()) - 1;
    let numbers =
        [0, 1, -1, min, !min, 2, STRIPES, -2, 3, 7, 8, 15, 16, 127, 128, 255, 256, -128, last_bit, min + 1, !STRIPES];
    let mut values = Vec::new();
    for number in numbers {
        let value = Value::int(mode, number);
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}
