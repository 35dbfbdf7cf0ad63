//! Buffered streams, and the sinks behind the standard output and error.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::errno;
use super::files::{Device, OpenMode, Pipe};
use crate::interp::memory::LIMIT;

const BUFFER_SIZE: usize = 4096;

/// Where printed text goes: to a writer, or else into memory.
#[derive(Default)]
pub(in crate::interp) struct Sink<'p> {
    pub kept: Vec<u8>,
    pub writer: Option<Box<dyn Write + 'p>>,
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.writer {
            Some(writer) => writer.write(bytes),
            None if (self.kept.len() + bytes.len()) as u64 > LIMIT => Err(io::ErrorKind::OutOfMemory.into()),
            None => self.kept.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.writer {
            Some(writer) => writer.flush(),
            None => Ok(()),
        }
    }
}

/// What a `FILE` holds. At most one of its two buffers is in use.
pub(super) struct Stream<'p> {
    device: Box<dyn Device + 'p>,
    mode: OpenMode,
    /// What was read ahead, or pushed back.
    unread: VecDeque<u8>,
    unwritten: Vec<u8>,
    pub is_at_end: bool,
    pub has_failed: bool,
    /// The last failure, until `errno` has been set from it.
    pub new_error: Option<i32>,
}

impl<'p> Stream<'p> {
    pub fn new(device: Box<dyn Device + 'p>, mode: OpenMode) -> Stream<'p> {
        Stream {
            device,
            mode,
            unread: VecDeque::new(),
            unwritten: Vec::new(),
            is_at_end: false,
            has_failed: false,
            new_error: None,
        }
    }

    pub fn reading(source: impl Read + 'p) -> Stream<'p> {
        Stream::new(Box::new(Pipe(source)), OpenMode::reading())
    }

    /// Notes a failure, and says whether there was none.
    fn check(&mut self, outcome: io::Result<()>) -> bool {
        if let Err(error) = &outcome {
            self.has_failed = true;
            self.new_error = Some(errno::of(error));
        }
        outcome.is_ok()
    }

    /// Would the next read have to wait for the device?
    pub fn is_drained(&self) -> bool {
        self.unread.is_empty()
    }

    pub fn peek(&mut self) -> Option<u8> {
        if self.unread.is_empty() && !self.is_at_end {
            let outcome = self.read_ahead();
            self.check(outcome);
        }
        self.unread.front().copied()
    }

    fn read_ahead(&mut self) -> io::Result<()> {
        if !self.mode.reads {
            return Err(errno::error(errno::BAD_STREAM));
        }
        self.write_out()?;
        let mut buffer = [0; BUFFER_SIZE];
        let count = self.device.read(&mut buffer)?;
        self.is_at_end = count == 0;
        self.unread.extend(&buffer[..count]);
        Ok(())
    }

    pub fn next_byte(&mut self) -> Option<u8> {
        self.peek()?;
        self.unread.pop_front()
    }

    /// Reads while `is_wanted` holds, but no more than `limit` bytes.
    pub fn take_while(&mut self, limit: usize, is_wanted: impl Fn(u8) -> bool) -> Vec<u8> {
        let mut taken = Vec::new();
        while taken.len() < limit.min(LIMIT as usize) && self.peek().is_some_and(&is_wanted) {
            taken.extend(self.unread.pop_front());
        }
        taken
    }

    /// Reads up to the byte `end` and with it, but no more than `limit` bytes.
    pub fn line(&mut self, end: u8, limit: usize) -> Vec<u8> {
        let mut line = self.take_while(limit, |byte| byte != end);
        if line.len() < limit {
            line.extend(self.next_byte());
        }
        line
    }

    /// Makes these bytes the next that are read.
    pub fn push_back(&mut self, bytes: &[u8]) {
        for &byte in bytes.iter().rev() {
            self.unread.push_front(byte);
            self.is_at_end = false;
        }
    }

    /// Says whether it worked.
    pub fn write(&mut self, bytes: &[u8]) -> bool {
        let outcome = self.buffer(bytes);
        self.check(outcome)
    }

    fn buffer(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.mode.writes {
            return Err(errno::error(errno::BAD_STREAM));
        }
        if !self.unread.is_empty() {
            self.seek(SeekFrom::Current(0))?;
        }
        self.unwritten.extend(bytes);
        if self.unwritten.len() >= BUFFER_SIZE {
            self.write_out()?;
        }
        Ok(())
    }

    /// Says whether it worked.
    pub fn flush(&mut self) -> bool {
        let outcome = self.write_out();
        self.check(outcome)
    }

    pub fn write_out(&mut self) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        if self.mode.appends {
            self.device.seek(SeekFrom::End(0))?;
        }
        self.device.write_all(&std::mem::take(&mut self.unwritten))
    }

    pub fn position(&mut self) -> io::Result<u64> {
        self.write_out()?;
        Ok(self.device.stream_position()?.saturating_sub(self.unread.len() as u64))
    }

    pub fn seek(&mut self, to: SeekFrom) -> io::Result<()> {
        self.write_out()?;
        // The device is ahead of the program by what has not been read yet.
        let to = match to {
            SeekFrom::Current(distance) => SeekFrom::Current(distance.saturating_sub(self.unread.len() as i64)),
            absolute => absolute,
        };
        self.device.seek(to)?;
        self.unread.clear();
        self.is_at_end = false;
        Ok(())
    }
}
