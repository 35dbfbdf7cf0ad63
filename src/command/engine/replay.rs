//! Giving several runs the same standard input.
//!
//! Reading it all beforehand would wait for ever on a pipe that nobody closes. So the first run reads the real one, and
//! the others get what it has read.

use std::io::{self, IsTerminal, Read};
use std::sync::{Arc, Mutex, PoisonError};

/// What has been read from standard input.
#[derive(Clone, Default)]
pub struct Recording {
    bytes: Arc<Mutex<Vec<u8>>>,
}

impl Recording {
    /// Standard input, recorded as it is read. A terminal counts as empty, since nobody sees the program's prompts.
    pub fn of_standard_input(&self) -> Box<dyn Read + Send> {
        if io::stdin().is_terminal() { Box::new(io::empty()) } else { Box::new(Recorder { recording: self.clone() }) }
    }

    pub fn so_far(&self) -> Vec<u8> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

struct Recorder {
    recording: Recording,
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = io::stdin().read(buffer)?;
        self.recording.bytes.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
