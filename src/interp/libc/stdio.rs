//! `<stdio.h>`, apart from the formatted functions.

use std::io::{self, SeekFrom};

use super::call::{Call, NOTHING, Outcome, Table, number, truth, word};
use super::errno;
use super::files::OpenMode;
use super::stream::Stream;
use crate::interp::stop::Stop;
use crate::ir::Mode;

pub(super) const FUNCTIONS: Table = &[
    ("fopen", fopen),
    ("freopen", freopen),
    ("tmpfile", tmpfile),
    ("tmpnam", tmpnam),
    ("fclose", fclose),
    ("remove", remove),
    ("rename", rename),
    ("fflush", fflush),
    // Our buffers are our own, and the program cannot tell.
    ("setvbuf setbuf", |_| number(0)),
    ("fputc putc", |c| put_byte(c, c.word(1)?, c.byte(0)?)),
    ("__overflow", |c| put_byte(c, c.word(0)?, c.byte(1)?)),
    ("putchar", |c| put_byte(c, c.process.stdout, c.byte(0)?)),
    ("fputs", fputs),
    ("puts", puts),
    ("fwrite", fwrite),
    ("perror", perror),
    ("fgetc getc __uflow", |c| get_byte(c, c.word(0)?)),
    ("getchar", |c| get_byte(c, c.process.stdin)),
    ("ungetc", ungetc),
    ("fgets", fgets),
    ("getline", |c| getdelim(c, b'\n', c.word(2)?)),
    ("getdelim __getdelim", |c| getdelim(c, c.byte(2)?, c.word(3)?)),
    ("fread", fread),
    ("fseek fseeko", fseek),
    ("ftell ftello", ftell),
    ("rewind", rewind),
    ("fgetpos", fgetpos),
    ("fsetpos", fsetpos),
    ("feof", |c| truth(on_first(c, |stream| stream.is_at_end)?)),
    ("ferror", |c| truth(on_first(c, |stream| stream.has_failed)?)),
    ("clearerr", clearerr),
];

pub(super) const EOF: i64 = -1;

/// Does something with the stream in the first argument.
fn on_first<T>(c: &mut Call, action: impl FnOnce(&mut Stream<'_>) -> T) -> Result<T, Stop> {
    c.process.with_stream(c.word(0)?, |stream, _| action(stream))
}

/// 0, or else -1 with `errno` set.
fn status(c: &mut Call, outcome: io::Result<()>) -> Outcome {
    match outcome {
        Ok(()) => number(0),
        Err(error) => c.fail(errno::of(&error), -1),
    }
}

/// Writes bytes, and gives `result`, or `EOF` on a failure.
pub(super) fn write(c: &mut Call, file: u64, bytes: &[u8], result: i64) -> Outcome {
    number(if c.process.write(file, bytes)? { result } else { EOF })
}

/// Opens the file that the first two arguments name and describe. On a failure it sets `errno`.
fn open<'p>(c: &mut Call<'_, 'p>) -> Result<Option<Stream<'p>>, Stop> {
    let name = c.text(0)?.to_vec();
    let opened = OpenMode::parse(c.text(1)?).and_then(|mode| {
        let mut stream = Stream::new(c.process.files.open(&name, mode)?, mode);
        if mode.appends && !mode.reads {
            // A terminal or a pipe has no end to go to.
            stream.seek(SeekFrom::End(0)).ok();
        }
        Ok(stream)
    });
    if let Err(error) = &opened {
        c.process.set_errno(errno::of(error))?;
    }
    Ok(opened.ok())
}

fn fopen(c: &mut Call) -> Outcome {
    match open(c)? {
        Some(stream) => word(c.process.open(stream)?),
        None => word(0),
    }
}

fn freopen(c: &mut Call) -> Outcome {
    let file = c.word(2)?;
    c.process.flush(file)?;
    // Without a name, it only switches between text and binary, which are the same here.
    if c.word(0)? != 0 {
        let Some(stream) = open(c)? else { return word(0) };
        c.process.reopen(file, stream);
    }
    word(file)
}

fn tmpfile(c: &mut Call) -> Outcome {
    let stream = Stream::new(c.process.files.temporary(), OpenMode::updating());
    word(c.process.open(stream)?)
}

fn tmpnam(c: &mut Call) -> Outcome {
    /// `L_tmpnam`.
    const ROOM: u64 = 20;
    const TRIES: usize = 1000;
    // Real runs share a folder, and the others must be repeatable.
    let run = if c.process.started.is_some() { std::process::id() & 0xFF_FFFF } else { 0 };
    for _ in 0..TRIES {
        c.process.temporary_names += 1;
        let name = format!("/tmp/t{run:06x}{:06x}", c.process.temporary_names & 0xFF_FFFF);
        if c.process.files.open(name.as_bytes(), OpenMode::reading()).is_err() {
            let room = if c.word(0)? == 0 { c.process.static_object("tmpnam", ROOM)? } else { c.word(0)? };
            c.memory().put_string(room, name.as_bytes())?;
            return word(room);
        }
    }
    word(0)
}

fn fclose(c: &mut Call) -> Outcome {
    number(if c.process.close(c.word(0)?)? { 0 } else { EOF })
}

fn remove(c: &mut Call) -> Outcome {
    let name = c.text(0)?.to_vec();
    let outcome = c.process.files.remove(&name);
    status(c, outcome)
}

fn rename(c: &mut Call) -> Outcome {
    let old = c.text(0)?.to_vec();
    let new = c.text(1)?.to_vec();
    let outcome = c.process.files.rename(&old, &new);
    status(c, outcome)
}

fn fflush(c: &mut Call) -> Outcome {
    if c.word(0)? == 0 {
        let outcome = c.process.flush_all();
        return status(c, outcome);
    }
    number(if c.process.flush(c.word(0)?)? { 0 } else { EOF })
}

fn put_byte(c: &mut Call, file: u64, byte: u8) -> Outcome {
    write(c, file, &[byte], byte.into())
}

fn fputs(c: &mut Call) -> Outcome {
    let text = c.text(0)?.to_vec();
    write(c, c.word(1)?, &text, 1)
}

fn puts(c: &mut Call) -> Outcome {
    let line = [c.text(0)?, b"\n"].concat();
    write(c, c.process.stdout, &line, line.len() as i64)
}

fn fwrite(c: &mut Call) -> Outcome {
    let count = c.word(2)?;
    let bytes = c.process.memory.read(c.word(0)?, c.word(1)?.saturating_mul(count))?.to_vec();
    let is_written = !bytes.is_empty() && c.process.write(c.word(3)?, &bytes)?;
    word(if is_written { count } else { 0 })
}

fn perror(c: &mut Call) -> Outcome {
    let mut message = if c.word(0)? == 0 { Vec::new() } else { c.text(0)?.to_vec() };
    if !message.is_empty() {
        message.extend(b": ");
    }
    let address = c.process.errno_address()?;
    let error = c.memory().load(address, Mode::I32)?.signed() as i32;
    message.extend(errno::describe(error).bytes());
    message.push(b'\n');
    write(c, c.process.stderr, &message, 0)
}

fn get_byte(c: &mut Call, file: u64) -> Outcome {
    let byte = c.process.with_stream(file, |stream, _| stream.next_byte())?;
    number(byte.map_or(EOF, i64::from))
}

fn ungetc(c: &mut Call) -> Outcome {
    if c.int(0)? == EOF {
        return number(EOF);
    }
    let byte = c.byte(0)?;
    c.process.with_stream(c.word(1)?, |stream, _| stream.push_back(&[byte]))?;
    number(byte.into())
}

fn fgets(c: &mut Call) -> Outcome {
    let room = c.word(0)?;
    let Ok(limit) = usize::try_from(c.int(1)? - 1) else { return word(0) };
    let line = c.process.with_stream(c.word(2)?, |stream, _| stream.line(b'\n', limit))?;
    if line.is_empty() && limit > 0 {
        return word(0);
    }
    c.memory().put_string(room, &line)?;
    word(room)
}

/// The first two arguments point to the address and the size of a buffer from `malloc`, which grows as needed.
fn getdelim(c: &mut Call, end: u8, file: u64) -> Outcome {
    let line = c.process.with_stream(file, |stream, _| stream.line(end, usize::MAX))?;
    if line.is_empty() {
        return number(EOF);
    }
    let buffer_place = c.word(0)?;
    let size_place = c.word(1)?;
    let needed = line.len() as u64 + 1;
    let memory = c.memory();
    let mut buffer = memory.load_pointer(buffer_place)?;
    if buffer == 0 || memory.load_pointer(size_place)? < needed {
        if buffer != 0 {
            memory.free(buffer)?;
        }
        buffer = memory.allocate(needed)?;
        memory.store_pointer(buffer_place, buffer)?;
        memory.store_pointer(size_place, needed)?;
    }
    memory.put_string(buffer, &line)?;
    word(line.len() as u64)
}

fn fread(c: &mut Call) -> Outcome {
    let room = c.word(0)?;
    let size = c.word(1)?;
    let limit = usize::try_from(size.saturating_mul(c.word(2)?)).unwrap_or(usize::MAX);
    let bytes = c.process.with_stream(c.word(3)?, |stream, _| stream.take_while(limit, |_| true))?;
    c.memory().put(room, &bytes)?;
    word((bytes.len() as u64).checked_div(size).unwrap_or(0))
}

fn seek(c: &mut Call, to: SeekFrom) -> Outcome {
    let outcome = on_first(c, |stream| stream.seek(to))?;
    status(c, outcome)
}

fn fseek(c: &mut Call) -> Outcome {
    let distance = c.int(1)?;
    match c.int(2)? {
        0 if distance >= 0 => seek(c, SeekFrom::Start(distance.cast_unsigned())),
        1 => seek(c, SeekFrom::Current(distance)),
        2 => seek(c, SeekFrom::End(distance)),
        _ => c.fail(errno::INVALID, -1),
    }
}

fn ftell(c: &mut Call) -> Outcome {
    match on_first(c, |stream| stream.position())? {
        Ok(position) => word(position),
        Err(error) => c.fail(errno::of(&error), -1),
    }
}

fn rewind(c: &mut Call) -> Outcome {
    seek(c, SeekFrom::Start(0))?;
    clearerr(c)
}

fn fgetpos(c: &mut Call) -> Outcome {
    let room = c.word(1)?;
    match on_first(c, |stream| stream.position())? {
        Ok(position) => {
            c.memory().store(room, position.cast_signed().into())?;
            number(0)
        }
        Err(error) => c.fail(errno::of(&error), -1),
    }
}

fn fsetpos(c: &mut Call) -> Outcome {
    let position = c.process.memory.load(c.word(1)?, Mode::I64)?;
    seek(c, SeekFrom::Start(position.bits() as u64))
}

fn clearerr(c: &mut Call) -> Outcome {
    on_first(c, |stream| {
        stream.is_at_end = false;
        stream.has_failed = false;
    })?;
    NOTHING
}
