//! Decimal numbers, read and written eight digits at a time.
//!
//! Programs and reports are mostly small numbers. A loop over their digits has a length that a processor cannot guess, so
//! here all digits lie in one word, the first in its lowest byte.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Appends a number.
#[inline(always)]
pub(crate) fn write(out: &mut Vec<u8>, number: impl itoa::Integer + TryInto<u32>) {
    match number.try_into() {
        Ok(small @ ..100_000_000) => write_small(out, small.into()),
        _ => write_large(out, number),
    }
}

#[cold]
fn write_large(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[inline(always)]
fn write_small(out: &mut Vec<u8>, number: u64) {
    // Each step splits every part in two. Its product and shift divide by 100 or by 10.
    let fours = number / 10_000 + ((number % 10_000) << 32);
    let leading = (fours * 10_486) >> 20 & 0x0000_007F_0000_007F;
    let twos = leading + ((fours - leading * 100) << 16);
    let leading = (twos * 103) >> 10 & 0x000F_000F_000F_000F;
    let digits = leading + ((twos - leading * 10) << 8);

    // The last digit stays even if it is 0.
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    let end = out.len() + 8 - leading_zeros as usize;
    out.extend_from_slice(&((digits + ZEROS) >> (leading_zeros * 8)).to_le_bytes());
    out.truncate(end);
}

/// The number that some text begins with, and how many digits it has. `None` unless those are from 1 to 7.
#[inline(always)]
pub(crate) fn read(text: [u8; 8]) -> Option<(u32, usize)> {
    let bytes = u64::from_le_bytes(text) ^ ZEROS;
    // A byte above 9 has its top bit set here. What it carries into later bytes does not matter.
    let others = (bytes.wrapping_add(0x7676_7676_7676_7676) | bytes) & 0x8080_8080_8080_8080;
    let length = others.trailing_zeros() / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    // Each step joins neighbouring parts.
    let digits = bytes << (64 - length * 8);
    let twos = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    let number = fours.wrapping_mul(10_000) + (fours >> 32);
    Some((number as u32, length as usize))
}

#[cfg(test)]
mod tests {
    fn samples() -> impl Iterator<Item = i64> {
        let near_powers = (0..12).flat_map(|power| [-1, 0, 1].map(|offset| 10i64.pow(power) + offset));
        (-20..20_000).chain((0..100_000_000).step_by(9_973)).chain(near_powers)
    }

    #[test]
    fn numbers_are_written_as_the_standard_library_does() {
        for number in samples() {
            let mut text = b"x".to_vec();
            super::write(&mut text, number);
            assert_eq!(text, format!("x{number}").into_bytes());
        }
    }

    #[test]
    fn numbers_of_up_to_seven_digits_are_read() {
        for number in samples() {
            for after in [b',', b'/', b':', 0, 0xff] {
                let spelling = number.to_string();
                let text = [spelling.as_bytes(), &[after], b"9999999"].concat();
                let expected = (0..10_000_000).contains(&number).then_some((number as u32, spelling.len()));
                assert_eq!(super::read(*text.first_chunk().unwrap()), expected);
            }
        }
    }
}
