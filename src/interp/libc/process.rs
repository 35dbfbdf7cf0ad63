//! The state that the library keeps for a running program.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::time::Instant;

use super::files::FileSystem;
use super::random::Generator;
use super::stream::{Sink, Stream};
use crate::interp::memory::{Memory, Origin};
use crate::interp::stop::Stop;
use crate::ir::{Map, Program, Target, Value};

/// The size of glibc's `FILE`. Code from its headers finds no buffer in our zeros, and so calls the library.
const FILE_SIZE: u64 = 216;
/// The bits of a `FILE`'s first field that code from glibc's headers tests.
const AT_END_FLAG: i32 = 0x10;
const FAILED_FLAG: i32 = 0x20;

pub(in crate::interp) fn is_standard_stream(name: &[u8]) -> bool {
    matches!(name, b"stdin" | b"stdout" | b"stderr")
}

/// What a `FILE` stands for.
enum Channel<'p> {
    Output,
    Errors,
    Buffered(Stream<'p>),
}

/// A function to call when the program exits.
pub(in crate::interp) struct ExitHandler {
    pub function: u64,
    pub argument: u64,
}

pub(in crate::interp) struct Process<'p> {
    pub memory: Memory,
    pub output: Sink<'p>,
    pub errors: Sink<'p>,
    pub files: FileSystem,
    /// Each entry is `NAME=value`.
    pub environment: Vec<Vec<u8>>,
    /// When the run began, if the clock is real.
    pub started: Option<Instant>,
    /// The last runs first.
    pub exit_handlers: Vec<ExitHandler>,
    pub(super) target: &'p Target,
    pub(super) stdin: u64,
    pub(super) stdout: u64,
    pub(super) stderr: u64,
    pub(super) quick_exit_handlers: Vec<ExitHandler>,
    pub(super) signal_handlers: Map<i64, u64>,
    pub(super) random: Generator,
    pub(super) clock_readings: u64,
    pub(super) temporary_names: u64,
    /// Where `strtok` goes on.
    pub(super) next_token: u64,
    /// By the address of the `FILE`.
    channels: BTreeMap<u64, Channel<'p>>,
    statics: Map<&'static str, u64>,
    strings: Map<Vec<u8>, u64>,
}

impl<'p> Process<'p> {
    pub fn new(program: &'p Program, memory: Memory) -> Process<'p> {
        let mut process = Process {
            memory,
            output: Sink::default(),
            errors: Sink::default(),
            files: FileSystem::default(),
            environment: Vec::new(),
            started: None,
            exit_handlers: Vec::new(),
            target: program.context().target(),
            stdin: 0,
            stdout: 0,
            stderr: 0,
            quick_exit_handlers: Vec::new(),
            signal_handlers: Map::default(),
            random: Generator::new(1),
            clock_readings: 0,
            temporary_names: 0,
            next_token: 0,
            channels: BTreeMap::new(),
            statics: Map::default(),
            strings: Map::default(),
        };
        process.stdin = process.open_standard(program, "stdin", Channel::Buffered(Stream::reading(io::empty())));
        process.stdout = process.open_standard(program, "stdout", Channel::Output);
        process.stderr = process.open_standard(program, "stderr", Channel::Errors);
        process
    }

    /// Opens a standard stream, and sets the program's variable for it. A failure shows when the program uses it.
    fn open_standard(&mut self, program: &Program, name: &str, channel: Channel<'p>) -> u64 {
        let file = self.memory.create(FILE_SIZE, 1, Origin::Library).unwrap_or(0);
        self.channels.insert(file, channel);
        if let Some(entity) = program.lookup(name)
            && program[entity].variable().is_some_and(|variable| variable.init.is_none())
        {
            self.memory.store_pointer(self.memory.address_of(entity), file).ok();
        }
        file
    }

    pub fn set_input(&mut self, source: impl Read + 'p) {
        self.reopen(self.stdin, Stream::reading(source));
    }

    /// The address of a new `FILE`.
    pub(super) fn open(&mut self, stream: Stream<'p>) -> Result<u64, Stop> {
        let file = self.memory.create(FILE_SIZE, 1, Origin::Library)?;
        self.reopen(file, stream);
        Ok(file)
    }

    pub(super) fn reopen(&mut self, file: u64, stream: Stream<'p>) {
        self.channels.insert(file, Channel::Buffered(stream));
    }

    /// Says whether all that was written has arrived.
    pub(super) fn close(&mut self, file: u64) -> Result<bool, Stop> {
        let has_arrived = self.flush(file)?;
        self.channels.remove(&file);
        self.memory.release(file, Origin::Library)?;
        Ok(has_arrived)
    }

    /// Does something with a `FILE`, and then brings `errno` and its flags up to date. To `action`, the standard output
    /// and error look like a pipe that has nothing to read.
    pub(super) fn with_stream<T>(
        &mut self,
        file: u64,
        action: impl FnOnce(&mut Stream<'p>, &mut Memory) -> T,
    ) -> Result<T, Stop> {
        let stream = match self.channels.get_mut(&file) {
            Some(Channel::Buffered(stream)) => stream,
            Some(Channel::Output | Channel::Errors) => &mut Stream::reading(io::empty()),
            None => return Err(Stop::WildAccess { address: file, size: FILE_SIZE }),
        };
        if file == self.stdin && stream.is_drained() {
            // The user must see the question before the program waits for the answer.
            self.output.flush().map_err(output_failed)?;
        }
        let result = action(stream, &mut self.memory);
        let flags = i32::from(stream.is_at_end) * AT_END_FLAG + i32::from(stream.has_failed) * FAILED_FLAG;
        if let Some(error) = stream.new_error.take() {
            self.set_errno(error)?;
        }
        self.memory.store(file, flags.into())?;
        Ok(result)
    }

    fn sink(&mut self, file: u64) -> Option<&mut Sink<'p>> {
        match self.channels.get(&file)? {
            Channel::Output => Some(&mut self.output),
            Channel::Errors => Some(&mut self.errors),
            Channel::Buffered(_) => None,
        }
    }

    /// Says whether it worked. A failure of the standard output or error stops the run, so that it cannot go unseen.
    pub(super) fn write(&mut self, file: u64, bytes: &[u8]) -> Result<bool, Stop> {
        let Some(sink) = self.sink(file) else { return self.with_stream(file, |stream, _| stream.write(bytes)) };
        sink.write_all(bytes).map_err(output_failed)?;
        Ok(true)
    }

    /// Says whether it worked.
    pub(super) fn flush(&mut self, file: u64) -> Result<bool, Stop> {
        let Some(sink) = self.sink(file) else { return self.with_stream(file, |stream, _| stream.flush()) };
        sink.flush().map_err(output_failed)?;
        Ok(true)
    }

    /// Flushes every stream, and gives the first failure.
    pub fn flush_all(&mut self) -> io::Result<()> {
        let mut outcome = self.output.flush().and(self.errors.flush());
        for channel in self.channels.values_mut() {
            if let Channel::Buffered(stream) = channel {
                outcome = outcome.and(stream.write_out());
            }
        }
        outcome
    }

    /// The address of a static object of the library, which is made of zeros when it is first needed.
    pub(super) fn static_object(&mut self, name: &'static str, size: u64) -> Result<u64, Stop> {
        self.static_filled(name, size, |_, _| Ok(()))
    }

    /// The address of a static object of the library, which `fill` sets up when it is first needed.
    pub(super) fn static_filled(
        &mut self,
        name: &'static str,
        size: u64,
        fill: impl FnOnce(&mut Self, u64) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        if let Some(&address) = self.statics.get(name) {
            return Ok(address);
        }
        let address = self.memory.create(size, 1, Origin::Library)?;
        fill(self, address)?;
        self.statics.insert(name, address);
        Ok(address)
    }

    /// The address of a string that the library keeps for good.
    pub(super) fn static_string(&mut self, text: &[u8]) -> Result<u64, Stop> {
        if let Some(&address) = self.strings.get(text) {
            return Ok(address);
        }
        let address = self.memory.create_string(text, Origin::Library)?;
        self.strings.insert(text.to_vec(), address);
        Ok(address)
    }

    pub(super) fn errno_address(&mut self) -> Result<u64, Stop> {
        self.static_object("errno", 4)
    }

    pub(super) fn set_errno(&mut self, error: i32) -> Result<(), Stop> {
        let address = self.errno_address()?;
        self.memory.store(address, error.into())
    }

    /// A number as C's `long`.
    pub(super) fn long(&self, number: i64) -> Value {
        Value::int(self.target.offset(), number.into())
    }
}

fn output_failed(error: io::Error) -> Stop {
    Stop::Output(error.kind())
}
