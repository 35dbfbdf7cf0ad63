//! The rest of `<stdlib.h>`, with `errno` and the one locale.

use super::call::{Call, NOTHING, Outcome, Returned, Table, number, truth, word};
use super::errno;
use super::numbers::{self, Parsed};
use super::random::Generator;
use crate::interp::stop::Stop;
use crate::ir::{Mode, Value};

pub(super) const FUNCTIONS: Table = &[
    ("__errno_location", |c| word(c.process.errno_address()?)),
    ("strtol strtoll strtoimax", |c| string_to_integer(c, true)),
    ("strtoul strtoull strtoumax", |c| string_to_integer(c, false)),
    ("strtod strtof strtold", string_to_float),
    ("atoi atol atoll", |c| Ok(Returned::Scalar(numbers::integer(text_at(c)?, 10, Mode::I64, true).value))),
    ("atof", |c| Ok(Returned::Scalar(numbers::float(text_at(c)?, Mode::F64).value))),
    ("abs labs llabs imaxabs", |c| number(c.int(0)?.wrapping_abs())),
    ("div ldiv lldiv imaxdiv", divide),
    ("rand random", |c| number(c.process.random.draw().into())),
    ("srand srandom", srand),
    ("qsort", qsort),
    ("bsearch", bsearch),
    ("getenv", getenv),
    ("system", system),
    ("setlocale", setlocale),
    ("localeconv", localeconv),
    ("__ctype_get_mb_cur_max", |_| number(1)),
];

/// All bytes from the first argument on. A number ends at the string's zero at the latest, so none is looked for.
fn text_at<'c>(c: &'c Call) -> Result<&'c [u8], Stop> {
    let address = c.word(0)?;
    c.process.memory.read(address, 1)?;
    Ok(c.process.memory.rest(address))
}

fn string_to_integer(c: &mut Call, is_signed: bool) -> Outcome {
    let base = c.int(2)?;
    if !matches!(base, 0 | 2..=36) {
        return c.fail(errno::INVALID, 0);
    }
    let parsed = numbers::integer(text_at(c)?, base as u32, c.result.unwrap_or(Mode::I64), is_signed);
    report(c, parsed)
}

fn string_to_float(c: &mut Call) -> Outcome {
    let parsed = numbers::float(text_at(c)?, c.result.unwrap_or(Mode::F64));
    report(c, parsed)
}

/// Tells the caller of a `strto` function where the number ended, and whether it was in range.
fn report(c: &mut Call, parsed: Parsed) -> Outcome {
    let end = c.word(0)? + parsed.length as u64;
    let place_for_end = c.word(1)?;
    if place_for_end != 0 {
        c.memory().store_pointer(place_for_end, end)?;
    }
    if parsed.is_out_of_range {
        c.process.set_errno(errno::RANGE)?;
    }
    Ok(Returned::Scalar(parsed.value))
}

/// Some targets return the struct through a pointer, which then comes first.
fn divide(c: &mut Call) -> Outcome {
    let returns_in_memory = c.value(0)?.mode().is_pointer();
    let first = usize::from(returns_in_memory);
    let mode = c.value(first)?.mode();
    let dividend = c.value(first)?.signed();
    let divisor = c.value(first + 1)?.signed();
    let quotient = dividend.checked_div(divisor).ok_or(Stop::Division)?;
    let fields = [Value::int(mode, quotient), Value::int(mode, dividend % divisor)];
    if !returns_in_memory {
        return Ok(Returned::Pair(fields));
    }
    let address = c.word(0)?;
    for (index, field) in (0..).zip(fields) {
        c.memory().store(address + index * mode.bytes(), field)?;
    }
    NOTHING
}

fn srand(c: &mut Call) -> Outcome {
    c.process.random = Generator::new(c.word(0)? as u32);
    NOTHING
}

/// What the program's comparison says about the elements at two addresses.
fn compare(c: &mut Call, comparison: u64, left: u64, right: u64) -> Result<i128, Stop> {
    let arguments = [c.memory().pointer(left), c.memory().pointer(right)];
    Ok(c.call(comparison, &arguments)?.map_or(0, Value::signed))
}

fn qsort(c: &mut Call) -> Outcome {
    let start = c.word(0)?;
    let count = c.word(1)?;
    let size = c.word(2)?;
    c.memory().write(start, count.saturating_mul(size))?;
    if size > 0 {
        merge_sort(c, start, count, size)?;
    }
    NOTHING
}

/// It makes the same comparisons as glibc's, so that both engines count the same calls. It recurses 30 deep at most.
fn merge_sort(c: &mut Call, start: u64, count: u64, size: u64) -> Result<(), Stop> {
    if count < 2 {
        return Ok(());
    }
    let middle = start + count / 2 * size;
    let end = start + count * size;
    merge_sort(c, start, count / 2, size)?;
    merge_sort(c, middle, count - count / 2, size)?;

    let mut merged = Vec::new();
    let mut left = start;
    let mut right = middle;
    while left < middle && right < end {
        if compare(c, c.word(3)?, left, right)? <= 0 {
            merged.extend(c.memory().read(left, size)?);
            left += size;
        } else {
            merged.extend(c.memory().read(right, size)?);
            right += size;
        }
    }
    // What is left of the right half is in its place already.
    merged.extend(c.memory().read(left, middle - left)?);
    c.memory().put(start, &merged)
}

fn bsearch(c: &mut Call) -> Outcome {
    let mut candidates = 0..c.word(2)?;
    while !candidates.is_empty() {
        let middle = candidates.start.midpoint(candidates.end);
        let element = c.word(1)?.wrapping_add(middle.wrapping_mul(c.word(3)?));
        match compare(c, c.word(4)?, c.word(0)?, element)? {
            ..0 => candidates.end = middle,
            0 => return word(element),
            1.. => candidates.start = middle + 1,
        }
    }
    word(0)
}

fn getenv(c: &mut Call) -> Outcome {
    let prefix = [c.text(0)?, b"="].concat();
    match c.process.environment.iter().find_map(|entry| entry.strip_prefix(&prefix[..])) {
        Some(value) => {
            let value = value.to_vec();
            word(c.process.static_string(&value)?)
        }
        None => word(0),
    }
}

/// With a null pointer, the program asks whether there is a shell.
fn system(c: &mut Call) -> Outcome {
    if c.word(0)? == 0 { truth(false) } else { Err(Stop::lacking("a shell for `system`")) }
}

fn setlocale(c: &mut Call) -> Outcome {
    let is_ours = c.word(1)? == 0 || matches!(c.text(1)?, b"" | b"C" | b"POSIX");
    word(if is_ours { c.process.static_string(b"C")? } else { 0 })
}

/// A `struct lconv` has ten strings, of which the first is the decimal point, and then small numbers.
fn localeconv(c: &mut Call) -> Outcome {
    const STRINGS: u64 = 10;
    const NOT_AVAILABLE: [u8; 14] = [127; 14];
    let stride = c.memory().pointer_mode().bytes();
    let size = STRINGS * stride + NOT_AVAILABLE.len().next_multiple_of(8) as u64;
    let address = c.process.static_filled("lconv", size, |process, address| {
        for index in 0..STRINGS {
            let text = process.static_string(if index == 0 { b"." } else { b"" })?;
            process.memory.store_pointer(address + index * stride, text)?;
        }
        process.memory.put(address + STRINGS * stride, &NOT_AVAILABLE)
    })?;
    word(address)
}
