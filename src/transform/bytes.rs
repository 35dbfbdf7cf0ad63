//! Reading and replacing some bytes of a scalar, as a narrower Load or Store at the same place would.

use crate::ir::{Edit, Make, Mode, Node, Op, Value};

/// The integer mode of so many bytes, if there is one.
pub fn int_of_bytes(bytes: u64) -> Option<Mode> {
    Mode::int(u32::try_from(bytes.checked_mul(8)?).ok()?)
}

/// The integer that holds all the bytes of a scalar.
fn to_bytes(g: &mut Edit<'_>, value: Node) -> Node {
    let mode = g.mode(value);
    let bits = g.bitcast(value, mode.as_int());
    g.conv(bits, int_of_bytes(mode.bytes()).unwrap_or(mode), false)
}

fn from_bytes(g: &mut Edit<'_>, bytes: Node, mode: Mode) -> Node {
    let bits = g.conv(bytes, mode.as_int(), false);
    g.bitcast(bits, mode)
}

/// The lowest bit of `whole` that a `part` at byte `offset` occupies.
fn first_bit(g: &Edit<'_>, whole: Mode, part: Mode, offset: u64) -> u32 {
    let is_big_endian = g.context().target().big_endian;
    let lower_bytes = if is_big_endian { whole.bytes() - part.bytes() - offset } else { offset };
    8 * lower_bytes as u32
}

/// The value of `mode` that lies `offset` bytes into `whole`.
pub fn extract(g: &mut Edit<'_>, whole: Node, offset: u64, mode: Mode) -> Node {
    if g.mode(whole) == mode {
        return whole;
    }
    let shift = first_bit(g, g.mode(whole), mode, offset);
    let bytes = to_bytes(g, whole);
    let low = g.shift_by(Op::Shr, bytes, shift);
    from_bytes(g, low, mode)
}

/// `whole`, with `part` in place of the bytes from `offset` on.
pub fn insert(g: &mut Edit<'_>, whole: Node, offset: u64, part: Node) -> Node {
    let mode = g.mode(whole);
    let shift = first_bit(g, mode, g.mode(part), offset);
    let old = to_bytes(g, whole);
    let new = to_bytes(g, part);
    let covered = Value::int(g.mode(new), -1).resize(g.mode(old), false) << shift;
    let mask = g.constant(!covered);
    let wide = g.conv(new, g.mode(old), false);
    let kept = g.and(old, mask);
    let placed = g.shift_by(Op::Shl, wide, shift);
    let joined = g.or(kept, placed);
    from_bytes(g, joined, mode)
}

/// The scalar of `mode` whose every byte is `byte`.
pub fn splat(byte: Value, mode: Mode) -> Value {
    Value::from_bits(mode, u128::MAX / 0xFF * byte.bits())
}
