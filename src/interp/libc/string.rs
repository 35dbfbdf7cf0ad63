//! `<string.h>`. A search reads no further than its answer needs.

use super::call::{Call, NOTHING, Outcome, Table, WHOLE, number, word};
use super::errno;
use crate::interp::memory::{Memory, Origin};
use crate::interp::stop::Stop;
use crate::ir::Mode;

pub(super) const FUNCTIONS: Table = &[
    ("memcpy memmove llvm.memcpy llvm.memmove llvm.memcpy.inline", memmove),
    ("mempcpy", mempcpy),
    ("memset memset_explicit llvm.memset llvm.memset.inline", memset),
    ("bzero", bzero),
    ("memcmp bcmp", memcmp),
    ("memchr", memchr),
    ("strlen", |c| word(c.text(0)?.len() as u64)),
    ("strnlen", |c| word(c.process.memory.string(c.word(0)?, c.word(1)?)?.len() as u64)),
    ("wcslen", |c| word(wide_string(&c.process.memory, c.word(0)?, WHOLE)?.len() as u64)),
    ("strcmp strcoll", |c| compare(c, WHOLE, |byte| *byte)),
    ("strncmp", |c| compare(c, c.word(2)?, |byte| *byte)),
    ("strcasecmp", |c| compare(c, WHOLE, u8::to_ascii_lowercase)),
    ("strncasecmp", |c| compare(c, c.word(2)?, u8::to_ascii_lowercase)),
    ("strcpy", strcpy),
    ("stpcpy", |c| word(copy_string(c, c.word(0)?, WHOLE)?)),
    ("strncpy", strncpy),
    ("strcat", |c| append(c, WHOLE)),
    ("strncat", |c| append(c, c.word(2)?)),
    ("strxfrm", strxfrm),
    ("strdup", |c| duplicate(c, WHOLE)),
    ("strndup", |c| duplicate(c, c.word(1)?)),
    ("strchr", strchr),
    ("strrchr", strrchr),
    ("strstr", |c| found(c, memchr::memmem::find(c.text(0)?, c.text(1)?))),
    ("strspn", |c| word(span(c, c.word(0)?, Bytes::InSet)?)),
    ("strcspn", |c| word(span(c, c.word(0)?, Bytes::NotInSet)?)),
    ("strpbrk", strpbrk),
    ("strtok", strtok),
    ("strtok_r", strtok_r),
    ("strerror", strerror),
];

/// The characters of a string of `wchar_t` up to a zero, but no more than `limit`.
pub(super) fn wide_string(memory: &Memory, address: u64, limit: u64) -> Result<Vec<u32>, Stop> {
    let mut characters = Vec::new();
    for index in 0..limit {
        match memory.load(address + 4 * index, Mode::I32)?.bits() {
            0 => break,
            character => characters.push(character as u32),
        }
    }
    Ok(characters)
}

/// The first byte of a string, with its zero, for which `is_wanted` holds: its index, or the length if there is none.
fn position(memory: &Memory, address: u64, is_wanted: impl Fn(u8) -> bool) -> Result<u64, Stop> {
    let rest = memory.rest(address);
    match rest.iter().position(|&byte| byte == 0 || is_wanted(byte)) {
        Some(index) => Ok(index as u64),
        None => Err(Stop::WildAccess { address, size: rest.len() as u64 + 1 }),
    }
}

fn byte_at(memory: &Memory, address: u64) -> Result<u8, Stop> {
    Ok(memory.read(address, 1)?[0])
}

/// The address of a place in the first argument, or null.
fn found(c: &Call, place: Option<usize>) -> Outcome {
    match place {
        Some(place) => word(c.word(0)? + place as u64),
        None => word(0),
    }
}

fn memmove(c: &mut Call) -> Outcome {
    let destination = c.word(0)?;
    let source = c.word(1)?;
    let size = c.word(2)?;
    c.memory().copy(destination, source, size)?;
    c.first_argument()
}

fn mempcpy(c: &mut Call) -> Outcome {
    memmove(c)?;
    word(c.word(0)? + c.word(2)?)
}

fn fill(c: &mut Call, byte: u8, size: u64) -> Result<(), Stop> {
    let destination = c.word(0)?;
    c.memory().write(destination, size)?.fill(byte);
    Ok(())
}

fn memset(c: &mut Call) -> Outcome {
    fill(c, c.byte(1)?, c.word(2)?)?;
    c.first_argument()
}

fn bzero(c: &mut Call) -> Outcome {
    fill(c, 0, c.word(1)?)?;
    NOTHING
}

fn memcmp(c: &mut Call) -> Outcome {
    let left = c.process.memory.read(c.word(0)?, c.word(2)?)?;
    let right = c.process.memory.read(c.word(1)?, c.word(2)?)?;
    match left.iter().zip(right).find(|(a, b)| a != b) {
        Some((&a, &b)) => number(i64::from(a) - i64::from(b)),
        None => number(0),
    }
}

/// The size may reach beyond the object, if the byte is found before its end.
fn memchr(c: &mut Call) -> Outcome {
    let address = c.word(0)?;
    let size = c.word(2)?;
    let rest = c.process.memory.rest(address);
    let searched = &rest[..size.min(rest.len() as u64) as usize];
    let place = memchr::memchr(c.byte(1)?, searched);
    if place.is_none() && size > rest.len() as u64 {
        return Err(Stop::WildAccess { address, size });
    }
    found(c, place)
}

fn compare(c: &Call, limit: u64, key: fn(&u8) -> u8) -> Outcome {
    let left = c.word(0)?;
    let right = c.word(1)?;
    for index in 0..limit {
        let a = key(&byte_at(&c.process.memory, left + index)?);
        let b = key(&byte_at(&c.process.memory, right + index)?);
        if a != b || a == 0 {
            return number(i64::from(a) - i64::from(b));
        }
    }
    number(0)
}

/// Copies at most `limit` bytes of the second argument and then a zero, and gives the address of that zero.
fn copy_string(c: &mut Call, destination: u64, limit: u64) -> Result<u64, Stop> {
    let source = c.word(1)?;
    let length = c.memory().string(source, limit)?.len() as u64;
    c.memory().copy(destination, source, length)?;
    c.memory().put(destination + length, &[0])?;
    Ok(destination + length)
}

fn strcpy(c: &mut Call) -> Outcome {
    copy_string(c, c.word(0)?, WHOLE)?;
    c.first_argument()
}

fn strncpy(c: &mut Call) -> Outcome {
    let destination = c.word(0)?;
    let size = c.word(2)?;
    let text = c.process.memory.string(c.word(1)?, size)?.to_vec();
    fill(c, 0, size)?;
    c.memory().put(destination, &text)?;
    c.first_argument()
}

fn append(c: &mut Call, limit: u64) -> Outcome {
    let end = c.word(0)? + c.text(0)?.len() as u64;
    copy_string(c, end, limit)?;
    c.first_argument()
}

fn strxfrm(c: &mut Call) -> Outcome {
    let length = c.text(1)?.len() as u64;
    if length < c.word(2)? {
        strcpy(c)?;
    }
    word(length)
}

fn duplicate(c: &mut Call, limit: u64) -> Outcome {
    let text = c.process.memory.string(c.word(0)?, limit)?.to_vec();
    match c.memory().create_string(&text, Origin::Heap) {
        Ok(copy) => word(copy),
        Err(_) => c.fail(errno::NO_MEMORY, 0),
    }
}

fn strchr(c: &mut Call) -> Outcome {
    let wanted = c.byte(1)?;
    let start = c.word(0)?;
    let place = start + position(&c.process.memory, start, |byte| byte == wanted)?;
    word(if byte_at(&c.process.memory, place)? == wanted { place } else { 0 })
}

fn strrchr(c: &mut Call) -> Outcome {
    let with_zero = c.process.memory.read(c.word(0)?, c.text(0)?.len() as u64 + 1)?;
    found(c, memchr::memrchr(c.byte(1)?, with_zero))
}

/// Which bytes to skip, given the set in the second argument.
#[derive(Clone, Copy, PartialEq)]
enum Bytes {
    InSet,
    NotInSet,
}

fn span(c: &Call, start: u64, skipped: Bytes) -> Result<u64, Stop> {
    let set = c.text(1)?;
    position(&c.process.memory, start, |byte| set.contains(&byte) != (skipped == Bytes::InSet))
}

fn strpbrk(c: &mut Call) -> Outcome {
    let place = c.word(0)? + span(c, c.word(0)?, Bytes::NotInSet)?;
    word(if byte_at(&c.process.memory, place)? == 0 { 0 } else { place })
}

/// The next token of the first argument, or else of the text at `rest`, which is moved past it.
fn next_token(c: &mut Call, rest: &mut u64) -> Outcome {
    let from = if c.word(0)? == 0 { *rest } else { c.word(0)? };
    let start = from + span(c, from, Bytes::InSet)?;
    let end = start + span(c, start, Bytes::NotInSet)?;
    *rest = end;
    if byte_at(c.memory(), end)? != 0 {
        c.memory().put(end, &[0])?;
        *rest += 1;
    }
    word(if start == end { 0 } else { start })
}

fn strtok(c: &mut Call) -> Outcome {
    let mut rest = c.process.next_token;
    let token = next_token(c, &mut rest)?;
    c.process.next_token = rest;
    Ok(token)
}

fn strtok_r(c: &mut Call) -> Outcome {
    let state = c.word(2)?;
    let mut rest = c.memory().load_pointer(state)?;
    let token = next_token(c, &mut rest)?;
    c.memory().store_pointer(state, rest)?;
    Ok(token)
}

fn strerror(c: &mut Call) -> Outcome {
    let text = errno::describe(c.int(0)? as i32);
    word(c.process.static_string(text.as_bytes())?)
}
